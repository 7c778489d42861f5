#include "geometry/graph.h"
#include "svna/svna.h"

enum { UNARY, BINARY, INTEGER };

static const struct {
    const char *name;
    uint8_t shape, cost;
} table[] = {
#define ROW(code, name, shape, cost) {#name, shape, cost},
    ZS_OPS(ROW)
#undef ROW
};

const char *zs_op_name(zs_op op) {
    return table[op].name;
}

bool zs_op_is_binary(zs_op op) {
    return table[op].shape == BINARY;
}

unsigned zs_op_cost(zs_op op) {
    return table[op].cost;
}

zs_enclosure zs_op_enclose(zs_op op, zs_enclosure a, zs_enclosure b, int integer) {
    const svna_f64_interval x = {a.lo, a.hi, a.flags}, y = {b.lo, b.hi, b.flags};
    svna_f64_interval z = {0};
    switch (op) {
#define CASE(code, name, shape, cost)                                                                        \
    case ZS_OP_##code: z = ZS_CALL_##shape(svna_f64_interval_##name, x, y, integer); break;
        ZS_OPS(CASE)
#undef CASE
    }
    /* A constant does not jump. */
    return (zs_enclosure){z.lo, z.hi, z.flags & ~SVNA_MAYBE_JUMPS};
}
