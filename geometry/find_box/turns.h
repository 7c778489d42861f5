/* Finds where a model turns vectors, as a twist or a bend does. This only chooses where effort goes. */
#ifndef ZS_GEOMETRY_FIND_BOX_TURNS_H
#define ZS_GEOMETRY_FIND_BOX_TURNS_H

#include "geometry/tape/tape.h"

enum { ZS_SINE = 1, ZS_COSINE = 2 };

/* One of those, or 0. */
static inline unsigned zs_wave_kind(zs_op op) {
    if (op == ZS_OP_SIN || op == ZS_OP_SINPI) return ZS_SINE;
    return op == ZS_OP_COS || op == ZS_OP_COSPI ? ZS_COSINE : 0;
}

/* Marks each atan2, and each sine or cosine that turns a vector together with the other of the two. */
zs_status zs_tape_mark_turns(zs_tape *tape, bool *any);

/* The mark is in the instruction's integer, which those operations do not use, so it survives pruning. */
static inline bool zs_is_turn(const zs_instruction *step) {
    return step->integer == 1 && (zs_wave_kind(step->op) || step->op == ZS_OP_ATAN2);
}

#endif
