#include "geometry/shapes/build.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/array.h"

#define MAX_STEPS (1u << 23)

zs_node_id zs_shape_refuse(zs_graph *graph, const zs_shape_call *call, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (graph->status == ZS_OK) graph->status = ZS_FAIL(ZS_BAD_INPUT, "%s: %s", call->signature, cause);
    return ZS_NO_NODE;
}

bool zs_shape_count_steps(zs_graph *graph, uint32_t steps) {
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
        if (zs_graph_is_number(graph, vector[k], 0))
            zeros++;
        else
            other = k;
    }
    const zs_node_id length =
        zeros == 2 ? ABS(vector[other]) : TERNARY(HYPOT3, vector[0], vector[1], vector[2]);
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    const zs_node known = graph->nodes[length];
    if (!known.axes && !(known.value.lo > 0)) return zs_shape_refuse(graph, call, "%s", if_zero);
    if (zeros == 2 && !known.axes && !known.has_parameters) {
        vector[other] = UNARY(SIGN, vector[other]); /* exact, as 0.1 / 0.1 is not */
        return length;
    }
    for (int k = 0; k < 3; k++)
        if (!zs_graph_is_number(graph, vector[k], 0)) vector[k] = DIV(vector[k], length);
    return length;
}
