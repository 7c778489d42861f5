#include "geometry/graph/copy.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

/* How many entries of node->in are operands that must be copied too. */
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
        zs_op_has(node->op, SVNA_DATA) ? zs_graph_add_data(graph, from->data[node->integer]) : node->integer;
    return zs_graph_reapply(graph, node->op, in, integer);
}

zs_node_id zs_graph_copy(zs_graph *graph, const zs_graph *from, zs_node_id root, const zs_node_id p[3],
                         const zs_settings *settings) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    /* First a mark for each node that the root needs, and then its copy. */
    zs_node_id *copies = calloc(from->count, sizeof *copies);
    if (!copies) return zs_graph_fail(graph, ZS_FAIL_MEMORY());
    copies[root] = 1;
    for (zs_node_id id = root; id >= 3; id--)
        for (int k = 0; copies[id] && k < needs(&from->nodes[id]); k++) copies[from->nodes[id].in[k]] = 1;
    for (int k = 0; k < 3; k++) copies[k] = p ? p[k] : zs_graph_axis(k);
    for (zs_node_id id = 3; id <= root && graph->status == ZS_OK; id++) {
        const zs_node *node = &from->nodes[id];
        if (!copies[id]) continue;
        zs_node_id in[3] = {0};
        for (int k = 0; k < needs(node); k++) in[k] = copies[node->in[k]];
        const bool settled = settings && node->kind == ZS_NODE_PARAMETER;
        const zs_setting *set = settled ? zs_setting_of(settings, id) : NULL;
        copies[id] = set       ? zs_graph_number(graph, set->value)
                     : settled ? in[0]
                               : copy_node(graph, from, node, in);
        if (graph->status == ZS_OK) graph->nodes[copies[id]].fixed |= node->fixed;
    }
    const zs_node_id result = graph->status == ZS_OK ? copies[root] : ZS_NO_NODE;
    free(copies);
    return result;
}

zs_node_id zs_graph_rewrite(zs_graph *graph, zs_node_id root, zs_rewriter *rewriter, void *context) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    uint8_t *uses = zs_graph_count_uses(graph, root);
    zs_node_id *images = calloc((size_t)root + 1, sizeof *images);
    if (!uses || !images) graph->status = ZS_FAIL_MEMORY();
    for (zs_node_id id = 0; id <= root && graph->status == ZS_OK; id++) {
        if (!uses[id]) continue;
        const zs_node node = graph->nodes[id];
        const zs_node_id in[3] = {images[node.in[0]], images[node.in[1]], images[node.in[2]]};
        const bool changed = node.kind == ZS_NODE_OPERATION && memcmp(in, node.in, sizeof in) != 0;
        const zs_node_id rebuilt = changed ? zs_graph_reapply(graph, node.op, in, node.integer) : id;
        if (graph->status == ZS_OK) images[id] = rewriter(graph, id, rebuilt, context);
    }
    const zs_node_id result = graph->status == ZS_OK ? images[root] : ZS_NO_NODE;
    free(uses);
    free(images);
    return result;
}
