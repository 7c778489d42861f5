/* Finds where a model rotates vectors, as a twist or a bend does. This affects only effort and tightness. */
#ifndef ZS_GEOMETRY_FIND_BOX_ROTATIONS_H
#define ZS_GEOMETRY_FIND_BOX_ROTATIONS_H

#include "geometry/tape/tape.h"

enum { ZS_SINE = 1, ZS_COSINE = 2 };

/* Returns ZS_SINE, ZS_COSINE, or 0 for any other operation. */
static inline unsigned zs_trig_kind(zs_op op) {
    if (op == ZS_OP_SIN || op == ZS_OP_SINPI) return ZS_SINE;
    return op == ZS_OP_COS || op == ZS_OP_COSPI ? ZS_COSINE : 0;
}

/* Marks each atan2, and each pair of a sine and a cosine that rotates a vector. */
zs_status zs_tape_mark_rotations(zs_tape *tape, bool *any);

/* The mark is in the instruction's integer, which those operations do not use, so it survives pruning. */
static inline bool zs_is_rotation(const zs_instruction *step) {
    return step->integer == 1 && (zs_trig_kind(step->op) || step->op == ZS_OP_ATAN2);
}

#endif
