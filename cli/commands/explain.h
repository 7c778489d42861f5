/* --explain. A command makes the explanation before it prints anything, and its report then includes it. */
#ifndef ZS_CLI_COMMANDS_EXPLAIN_H
#define ZS_CLI_COMMANDS_EXPLAIN_H

#include "cli/options.h"

/* These do nothing without --explain. The level is the one that the work reached. */
zs_status explain_level(const request *r, zs_engine *engine, int level);
zs_status explain_bound(const request *r, const zs_model *model, const zs_options *options);

/* The end of a text report, or the field "explain" of an open object, if there is an explanation. They use it
 * up. */
void print_explanation(void);
void json_explanation(void);

#endif
