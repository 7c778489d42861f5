#include "geometry/graph/graph.h"

static const struct {
    const char *name;
    uint8_t operands, cost;
    uint16_t traits;
} table[] = {
#define ROW(code, name, shape, cost, traits) {#name, ZS_OPERANDS_##shape, cost, traits},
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

bool zs_op_has(zs_op op, unsigned traits) {
    return table[op].traits & traits;
}
