/* Where a step finds its operands. Shared with the kernels that NVRTC compiles. */
#ifndef ZS_GEOMETRY_TAPE_ROUTE_H
#define ZS_GEOMETRY_TAPE_ROUTE_H

#include "geometry/graph/ops.h"
#include "svna/config.h"

SVNA_INLINE int zs_value_is_constant(unsigned value, unsigned first_result) {
    return value - 3 < first_result - 3;
}

/* An interpreter's operand is either a slot or the bitwise complement of a constant's index. The first three
 * slots hold the axes. */
SVNA_INLINE int zs_operand_is_constant(unsigned operand) {
    return (int)operand < 0;
}

/* The operand for an axis or a constant. */
SVNA_INLINE unsigned zs_operand_for(unsigned value) {
    return value < 3 ? value : ~(value - 3);
}

/* The flags of a route. They serve an interpreter that keeps the latest result in a register, and updates it
 * in place. */
enum {
    ZS_REVERSED = 1,      /* it works on the second operand, and the first is the other */
    ZS_LOADS = 2,         /* the operand that it works on is not the latest result */
    ZS_WITH_CONSTANT = 4, /* the other operand is a constant */
    ZS_REREADS = 8,       /* it needs the latest result in its slot */
    ZS_STORES = 16        /* a later step needs this one's result in its slot */
};

/* zs_op_has(op, SVNA_CHOICE), in a form that kernels can use. */
SVNA_INLINE int zs_op_is_choice(int op) {
#define ZS_IS_CHOICE(code, name, shape, cost, traits) || (((traits)&SVNA_CHOICE) && op == ZS_OP_##code)
    return 0 ZS_OPS(ZS_IS_CHOICE);
#undef ZS_IS_CHOICE
}

#define ZS_OP_IS_REVERSIBLE(op)                                                                              \
    (((op) >= ZS_OP_ADD && (op) <= ZS_OP_MUL) || (op) == ZS_OP_MIN || (op) == ZS_OP_MAX)

/* Returns the route, except for ZS_STORES, of an instruction that follows the one whose result is
 * `latest`. */
SVNA_INLINE unsigned zs_route(int op, int paired, const unsigned in[3], unsigned latest,
                              unsigned first_result) {
#define ZS_COUNT(code, name, shape, ...) op == ZS_OP_##code ? ZS_OPERANDS_##shape:
    const int operands = paired ? 3 : ZS_OPS(ZS_COUNT) 0;
#undef ZS_COUNT
    const int reversed = ZS_OP_IS_REVERSIBLE(op) && !paired && in[0] != latest &&
                         (in[1] == latest || zs_value_is_constant(in[0], first_result));
    const unsigned own = reversed ? in[1] : in[0], other = reversed ? in[0] : in[1];
    const int rereads = (operands > 1 && other == latest) || (operands > 2 && in[2] == latest);
    return (reversed ? ZS_REVERSED : 0) | (own != latest ? ZS_LOADS : 0) |
           (zs_value_is_constant(other, first_result) ? ZS_WITH_CONSTANT : 0) | (rereads ? ZS_REREADS : 0);
}

#endif
