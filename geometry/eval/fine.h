/* "Fine" enclosures are intervals of double words (f64x2). This file computes them for constants, from their
 * exact source. */
#ifndef ZS_GEOMETRY_EVAL_FINE_H
#define ZS_GEOMETRY_EVAL_FINE_H

#include "geometry/eval/evaluate.h"
#include "geometry/exact/constants.h"

/* Each end is the sum of two doubles, as in svna/words.h, high word first. */
typedef struct zs_fine {
    double lo[2], hi[2];
    unsigned flags;
} zs_fine;

static inline zs_fine zs_fine_from(zs_enclosure x) {
    return (zs_fine){{x.lo, 0}, {x.hi, 0}, x.flags};
}

/* Rounded outward to f64. */
zs_enclosure zs_fine_enclosure(zs_fine x);

/* The step for zs_fine. It is meant for constants and points, so it clears SVNA_MAYBE_JUMPS. It needs no
 * context. */
zs_tape_step zs_step_fine;

static inline zs_fine zs_fine_binary(zs_op op, zs_fine a, zs_fine b) {
    zs_fine z;
    zs_step_fine(NULL, &(zs_instruction){.op = op}, (const void *const[]){&a, &b, &a}, &z);
    return z;
}

/* Encloses `count` constant nodes. */
zs_status zs_fine_constants(const zs_graph *graph, const zs_settings *settings, const zs_node_id *nodes,
                            size_t count, zs_fine *values);

/* zs_constant_parse, with a fine enclosure too unless `fine` is NULL. */
zs_status zs_constant_enclose(const char *text, zs_enclosure *value, zs_fine *fine);

#endif
