#define SVNA_SHARE_CODE
#include "geometry/graph.h"
#include "svna/svna.h"

static const struct {
    const char *name;
    uint8_t operands, cost;
} table[] = {
#define ROW(code, name, shape, cost) {#name, ZS_OPERANDS_##shape, cost},
    ZS_OPS(ROW)
#undef ROW
};

const char *zs_op_name(zs_op op) {
    return table[op].name;
}

int zs_op_operands(zs_op op) {
    return table[op].operands;
}

unsigned zs_op_cost(zs_op op) {
    return table[op].cost;
}

zs_enclosure zs_op_enclose(zs_op op, const zs_enclosure operands[3], int integer) {
    svna_f64_interval x[3], z = {0};
    for (int i = 0; i < 3; i++) x[i] = (svna_f64_interval){operands[i].lo, operands[i].hi, operands[i].flags};
    switch (op) {
#define CASE(code, name, shape, cost)                                                                        \
    case ZS_OP_##code: z = SVNA_CALL_##shape(svna_f64_interval_##name, x[0], x[1], x[2], integer); break;
        SVNA_OPS(CASE)
#undef CASE
    case ZS_OP_SAMPLE: return (zs_enclosure){-svna_f64_infinity(), svna_f64_infinity(), SVNA_MAYBE_UNDEFINED};
    }
    /* A constant does not jump. */
    return (zs_enclosure){z.lo, z.hi, z.flags & ~SVNA_MAYBE_JUMPS};
}
