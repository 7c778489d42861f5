#define SVNA_SHARE_CODE
#include "geometry/data/field/enclose.h"
#include "geometry/data/field/field.h"
#include "geometry/graph/graph.h"
#include "svna/svna.h"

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

static zs_enclosure enclose(zs_op op, const zs_enclosure operands[3], int integer) {
    svna_f64_interval x[3], z = {0};
    for (int i = 0; i < 3; i++) x[i] = (svna_f64_interval){operands[i].lo, operands[i].hi, operands[i].flags};
    switch (op) {
#define CASE(code, name, shape, ...)                                                                         \
    case ZS_OP_##code: z = SVNA_CALL_##shape(svna_f64_interval_##name, x[0], x[1], x[2], integer); break;
        SVNA_OPS(CASE)
#undef CASE
    case ZS_OP_SAMPLE: return (zs_enclosure){-svna_f64_infinity(), svna_f64_infinity(), SVNA_MAYBE_UNDEFINED};
    }
    return (zs_enclosure){z.lo, z.hi, z.flags};
}

static zs_enclosure without_jumps(zs_enclosure x) {
    x.flags &= ~SVNA_MAYBE_JUMPS;
    return x;
}

zs_enclosure zs_op_enclose(zs_op op, const zs_enclosure operands[3], int integer) {
    return without_jumps(enclose(op, operands, integer));
}

zs_enclosure zs_graph_enclose_with_jumps(const zs_graph *graph, zs_op op, const zs_enclosure operands[3],
                                         int integer) {
    return op == ZS_OP_SAMPLE ? zs_field_enclose(&graph->fields[integer]->data, operands)
                              : enclose(op, operands, integer);
}

zs_enclosure zs_graph_enclose(const zs_graph *graph, zs_op op, const zs_enclosure operands[3], int integer) {
    return without_jumps(zs_graph_enclose_with_jumps(graph, op, operands, integer));
}
