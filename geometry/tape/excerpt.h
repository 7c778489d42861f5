/* A value of a tape as short formula text, by which a user can find it in the model. */
#ifndef ZS_GEOMETRY_TAPE_EXCERPT_H
#define ZS_GEOMETRY_TAPE_EXCERPT_H

#include "geometry/tape/tape.h"

typedef struct zs_excerpt {
    char text[64];
} zs_excerpt;

/* As many levels of its operands as fit, with "..." for the deeper ones. Text without that is a formula for
 * the value, unless it samples a field. */
zs_excerpt zs_tape_excerpt(const zs_tape *tape, const zs_graph *graph, uint32_t value);

#endif
