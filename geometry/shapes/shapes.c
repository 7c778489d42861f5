/* Checks a call against its row of the table, and hands it to that row's builder. */
#include <string.h>

#include "geometry/exact/constants.h"
#include "geometry/shapes/build.h"
#include "svna/config.h"

static const struct row {
    uint32_t fewest, most, stride;
    const char *kinds, *signature;
    zs_node_id (*build)(zs_graph *graph, const zs_shape_call *call);
} rows[] = {
#define ROW(name, builder, fewest, most, stride, kinds, arguments)                                           \
    {fewest, most, stride, kinds, #name "(" arguments ")", zs_build_##builder},
    ZS_SHAPES(ROW)
#undef ROW
};

const char *zs_shape_signature(zs_shape_code code) {
    return rows[code].signature;
}

/* Refuses an argument by its name in the signature, or else by its number. */
static zs_node_id refuse_argument(zs_graph *graph, const zs_shape_call *call, uint32_t index,
                                  const char *why) {
    const struct row *row = &rows[call->code];
    if (row->most == UINT32_MAX) return zs_shape_refuse(graph, call, "argument %u %s", index + 1, why);
    const char *name = strchr(row->signature, '(') + 1;
    for (uint32_t i = 0; i < index; i++) name = strchr(name, ' ') + 1;
    return zs_shape_refuse(graph, call, "%.*s %s", (int)strcspn(name, ",[])"), name, why);
}

static void check_argument(zs_graph *graph, const zs_shape_call *call, uint32_t index) {
    if (graph->nodes[ARGUMENT(index)].axes) return;
    const char *kinds = rows[call->code].kinds;
    const int kind = index < strlen(kinds) ? kinds[index] : '.';
    const zs_enclosure value = zs_constant_on_jumps(graph, ARGUMENT(index));
    if (kind == 's' && graph->nodes[ARGUMENT(call->count - 1)].axes)
        refuse_argument(graph, call, index, "must come first");
    else if (value.flags & SVNA_NOWHERE_DEFINED)
        refuse_argument(graph, call, index, "is undefined");
    else if (value.flags & SVNA_MAYBE_UNDEFINED || !zs_is_bounded(value))
        refuse_argument(graph, call, index, "may be undefined or infinite in double precision");
    else if (kind == 'p' && value.lo <= 0)
        refuse_argument(graph, call, index, "must be positive");
    else if (kind == 'n' && value.hi < 0)
        refuse_argument(graph, call, index, "must not be negative");
}

/* An operation on a shape keeps its sense, except that a plain formula becomes a solid. */
static zs_sense usual_sense(const zs_shape_call *call) {
    if (call->code == ZS_SHAPE_radians) return ZS_SENSE_NUMBER;
    if (rows[call->code].kinds[0] != 's') return ZS_SENSE_SHAPE;
    return zs_sense_as_shape(call->arguments[0].sense);
}

zs_value zs_shape_build(zs_graph *graph, zs_shape_code code, const zs_value *arguments, uint32_t count) {
    const struct row *row = &rows[code];
    zs_value result = {ZS_NO_NODE, ZS_SENSE_SHAPE};
    const zs_shape_call call = {code, row->signature, arguments, count, &result.sense};
    if (count < row->fewest || count > row->most || (count - row->fewest) % row->stride)
        (void)zs_shape_refuse(graph, &call, "it cannot take %u arguments", count);
    for (uint32_t i = 0; i < count && graph->status == ZS_OK; i++) check_argument(graph, &call, i);
    if (graph->status != ZS_OK) return result;
    result.sense = usual_sense(&call);
    result.node = row->build(graph, &call);
    return result;
}
