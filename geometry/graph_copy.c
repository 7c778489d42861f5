#include "geometry/graph_copy.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "geometry/field/field.h"

/* How many of its `in` are nodes that it needs. */
static int needs(const zs_node *node) {
    return node->kind == ZS_NODE_OPERATION ? zs_op_operands(node->op) : node->kind == ZS_NODE_PARAMETER;
}

static zs_node_id copy_node(zs_graph *graph, const zs_graph *from, const zs_node *node,
                            const zs_node_id in[3]) {
    if (node->kind == ZS_NODE_NUMBER)
        return node->text
                   ? zs_graph_literal(graph, node->text, strlen(node->text), node->value.lo, node->value.hi)
                   : zs_graph_number(graph, node->value.lo);
    if (node->kind == ZS_NODE_PARAMETER) return zs_graph_parameter(graph, node->text, in[0]);
    const int32_t integer =
        node->op == ZS_OP_SAMPLE ? zs_graph_enrol_field(graph, from->fields[node->integer]) : node->integer;
    return zs_graph_reapply(graph, node->op, in, integer);
}

zs_node_id zs_graph_copy(zs_graph *graph, const zs_graph *from, zs_node_id root, const zs_node_id p[3]) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    /* First a mark for each node that the root needs, and then its copy. */
    zs_node_id *copies = calloc(from->count, sizeof *copies);
    if (!copies) return graph->status = ZS_FAIL_MEMORY(), ZS_NO_NODE;
    copies[root] = 1;
    for (zs_node_id id = root; id >= 3; id--)
        for (int k = 0; copies[id] && k < needs(&from->nodes[id]); k++) copies[from->nodes[id].in[k]] = 1;
    memcpy(copies, p, 3 * sizeof *copies);
    for (zs_node_id id = 3; id <= root && graph->status == ZS_OK; id++) {
        const zs_node *node = &from->nodes[id];
        if (!copies[id]) continue;
        zs_node_id in[3] = {0};
        for (int k = 0; k < needs(node); k++) in[k] = copies[node->in[k]];
        copies[id] = copy_node(graph, from, node, in);
        if (graph->status == ZS_OK) graph->nodes[copies[id]].fixed |= node->fixed;
    }
    const zs_node_id result = graph->status == ZS_OK ? copies[root] : ZS_NO_NODE;
    free(copies);
    return result;
}
