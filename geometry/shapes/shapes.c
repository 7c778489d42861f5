/* The table's rows, and the checks that builders share. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "geometry/exact/constants.h"
#include "geometry/shapes/build.h"
#include "svna/config.h"

#define MAX_STEPS (1u << 23)

static const struct row {
    uint32_t fewest, most, stride;
    const char *kinds, *signature;
    zs_node_id (*build)(zs_graph *graph, const zs_shape_call *call);
} rows[] = {
#define ROW(name, fewest, most, stride, kinds, arguments)                                                    \
    {fewest, most, stride, kinds, #name "(" arguments ")", zs_build_##name},
    ZS_SHAPES(ROW)
#undef ROW
};

const char *zs_shape_signature(zs_shape_code code) {
    return rows[code].signature;
}

zs_node_id zs_shape_refuse(zs_graph *graph, const zs_shape_call *call, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (graph->status == ZS_OK)
        graph->status = ZS_FAIL(ZS_BAD_INPUT, "%s: %s", rows[call->code].signature, cause);
    return ZS_NO_NODE;
}

bool zs_shape_spend(zs_graph *graph, uint32_t steps) {
    if (graph->status != ZS_OK) return false;
    if (steps > MAX_STEPS - graph->shape_steps)
        graph->status =
            ZS_FAIL(ZS_LIMIT, "with every copy of its shapes made, the model is past the limit of %u steps",
                    MAX_STEPS);
    else
        graph->shape_steps += steps;
    return graph->status == ZS_OK;
}

void zs_shape_fix(zs_graph *graph, zs_node_id constant) {
    ZS_ARRAY(zs_node_id) waiting = {0};
    for (zs_node_id id = constant; graph->status == ZS_OK; id = waiting.items[--waiting.count]) {
        zs_node *node = &graph->nodes[id];
        if (node->has_parameters && !node->fixed) {
            node->fixed = true;
            for (int k = 0; k < 3 && graph->status == ZS_OK; k++)
                graph->status = ZS_PUSH(waiting, node->in[k]);
        }
        if (!waiting.count) break;
    }
    free(waiting.items);
}

zs_node_id zs_shape_normalise(zs_graph *graph, const zs_shape_call *call, zs_node_id vector[3],
                              const char *if_zero) {
    int zeros = 0, other = 0;
    for (int k = 0; k < 3; k++) {
        if (zs_shape_is_zero(graph, vector[k]))
            zeros++;
        else
            other = k;
    }
    const zs_node_id length = zeros == 2 ? ABS(vector[other]) : TERNARY(HYPOT3, vector);
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    const zs_node known = graph->nodes[length];
    if (!known.axes && !(known.value.lo > 0)) return zs_shape_refuse(graph, call, "%s", if_zero);
    if (zeros == 2 && !known.axes && !known.has_parameters) {
        vector[other] = UNARY(SIGN, vector[other]); /* exact, as 0.1 / 0.1 is not */
        return length;
    }
    for (int k = 0; k < 3; k++)
        if (!zs_shape_is_zero(graph, vector[k])) vector[k] = DIV(vector[k], length);
    return length;
}

/* Refuses an argument by its name in the signature, or else by its number. */
static void refuse_argument(zs_graph *graph, const zs_shape_call *call, uint32_t index, const char *why) {
    const struct row *row = &rows[call->code];
    if (row->most == UINT32_MAX) {
        (void)zs_shape_refuse(graph, call, "argument %u %s", index + 1, why);
        return;
    }
    const char *name = strchr(row->signature, '(') + 1;
    for (uint32_t i = 0; i < index; i++) name = strchr(name, ' ') + 1;
    (void)zs_shape_refuse(graph, call, "%.*s %s", (int)strcspn(name, ",[])"), name, why);
}

static void check_argument(zs_graph *graph, const zs_shape_call *call, uint32_t index) {
    const zs_node *node = &graph->nodes[ARGUMENT(index)];
    if (node->axes) return;
    const char *kinds = rows[call->code].kinds;
    const int kind = index < strlen(kinds) ? kinds[index] : '.';
    const zs_enclosure value = zs_constant_on_jumps(graph, ARGUMENT(index));
    if (kind == 's' && graph->nodes[ARGUMENT(call->count - 1)].axes)
        refuse_argument(graph, call, index, "must come first");
    else if (value.flags & SVNA_NOWHERE_DEFINED)
        refuse_argument(graph, call, index, "is undefined");
    else if (value.flags & SVNA_MAYBE_UNDEFINED || !isfinite(value.lo) || !isfinite(value.hi))
        refuse_argument(graph, call, index, "may be undefined or infinite in double precision");
    else if (kind == 'p' && value.lo <= 0)
        refuse_argument(graph, call, index, "must be positive");
    else if (kind == 'n' && value.hi < 0)
        refuse_argument(graph, call, index, "must not be negative");
}

/* What is done to a shape keeps its sense, but for making a solid of a plain formula. */
static zs_sense usual_sense(const zs_shape_call *call) {
    if (call->code == ZS_SHAPE_radians) return ZS_SENSE_NUMBER;
    if (rows[call->code].kinds[0] != 's') return ZS_SENSE_SHAPE;
    return zs_sense_as_shape(call->arguments[0].sense);
}

zs_value zs_shape_build(zs_graph *graph, zs_shape_code code, const zs_value *arguments, uint32_t count) {
    const struct row *row = &rows[code];
    zs_value result = {ZS_NO_NODE, ZS_SENSE_SHAPE};
    const zs_shape_call call = {code, arguments, count, &result.sense};
    if (count < row->fewest || count > row->most || (count - row->fewest) % row->stride)
        (void)zs_shape_refuse(graph, &call, "it cannot take %u arguments", count);
    for (uint32_t i = 0; i < count && graph->status == ZS_OK; i++) check_argument(graph, &call, i);
    if (graph->status != ZS_OK) return result;
    result.sense = usual_sense(&call);
    result.node = row->build(graph, &call);
    return result;
}
