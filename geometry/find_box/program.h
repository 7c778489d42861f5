/* f as a list of steps, for a search that asks only for its sign and shortens it as regions shrink. */
#ifndef ZS_GEOMETRY_FIND_BOX_PROGRAM_H
#define ZS_GEOMETRY_FIND_BOX_PROGRAM_H

#include "geometry/find_box/growth.h"
#include "geometry/model.h"

typedef enum zs_sign_step_kind {
    ZS_SIGN_AXIS,
    ZS_SIGN_CONSTANT,
    ZS_SIGN_OPERATION,
    ZS_SIGN_TURN /* a sine or cosine that turns a vector, together with the other of the two; or an atan2 */
} zs_sign_step_kind;

typedef struct zs_sign_step {
    uint8_t kind, op;
    int32_t integer; /* an axis, a constant's node in the graph, or the integer of an operation */
    uint32_t in[3];  /* earlier steps, the first repeated for operands that it does not take */
} zs_sign_step;

/* The last step is the result. Release it with free. */
typedef struct zs_sign_program {
    uint32_t length;
    unsigned axes; /* a bit for each that it reads */
    bool turns;    /* whether it may have a ZS_SIGN_TURN */
    zs_sign_step steps[];
} zs_sign_program;

static inline bool zs_sign_step_has_operands(const zs_sign_step *step) {
    return step->kind >= ZS_SIGN_OPERATION;
}

/* f as it was written, or |f|. NULL when out of memory. */
zs_sign_program *zs_sign_program_create(const zs_graph *graph, zs_node_id root, bool absolute);

/* Writes a program with the same sign and domain in a region where value[i] plainly encloses step i. `out`
 * has room for as many steps, and scratch has two entries for each. */
void zs_sign_program_prune(zs_sign_program *out, const zs_sign_program *program, const zs_growth *value,
                           uint32_t *scratch);

/* A copy of a pruned program, if it is enough shorter than `whole` to be worth the memory; else NULL. */
zs_sign_program *zs_sign_program_keep(const zs_sign_program *pruned, const zs_sign_program *whole);

static inline size_t zs_sign_program_bytes(uint32_t length) {
    return sizeof(zs_sign_program) + length * sizeof(zs_sign_step);
}

#endif
