/* A likely reason for an empty mesh or contour. */
#ifndef ZS_CLI_COMMANDS_ZERO_REGION_H
#define ZS_CLI_COMMANDS_ZERO_REGION_H

#include "zerosieve/engine.h"

/* Looks at points that are scattered over the box. If f is 0 at some, it says so in a note and returns true.
 */
bool note_zero_region(const zs_model *model, zs_engine *engine, const char *result);

#endif
