#include "geometry/data/structure.h"

#include <math.h>

#include "geometry/data/beams/graphs.h"

static const zs_data *data_of(const zs_graph *graph, const zs_node *node) {
    return node->axes && zs_node_is(node, ZS_OP_SAMPLE) ? graph->data[node->integer] : NULL;
}

zs_node_id zs_graph_spell_data(zs_graph *graph, zs_node_id root, uint32_t room) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    uint8_t *uses = zs_graph_count_uses(graph, root);
    zs_node_id *image = calloc((size_t)root + 1, sizeof *image);
    if (!uses || !image) graph->status = ZS_FAIL_MEMORY();
    for (zs_node_id id = 0; uses && image && id <= root && graph->status == ZS_OK; id++) {
        if (!uses[id]) continue;
        const zs_node node = graph->nodes[id];
        const zs_data *data = data_of(graph, &node);
        image[id] = ZS_NO_NODE;
        if (data && zs_structure_of(data).spell)
            image[id] = zs_structure_of(data).spell(
                graph, data, (zs_node_id[]){image[node.in[0]], image[node.in[1]], image[node.in[2]]}, &room);
        if (image[id] == ZS_NO_NODE) image[id] = zs_graph_with_images(graph, id, image);
    }
    root = image && graph->status == ZS_OK ? image[root] : ZS_NO_NODE;
    free(uses);
    free(image);
    return root;
}

zs_status zs_graph_find_cell(const zs_graph *graph, zs_node_id root, double *cell) {
    *cell = 0;
    if (!graph->data_count) return ZS_OK;
    uint8_t *uses = zs_graph_count_uses(graph, root);
    if (!uses) return ZS_FAIL_MEMORY();
    for (zs_node_id id = 0; id <= root; id++) {
        const zs_data *data = uses[id] ? data_of(graph, &graph->nodes[id]) : NULL;
        double own = data && zs_structure_of(data).cell ? zs_structure_of(data).cell(data) : 0;
        double steepness = 0; /* A warp is taken to keep lengths. */
        for (int k = 0; k < 3 && own > 0; k++)
            steepness = fmax(steepness, zs_affine_steepness(graph, graph->nodes[id].in[k]));
        if (steepness > 0) own /= steepness;
        if (own > 0 && (*cell == 0 || own < *cell)) *cell = own;
    }
    free(uses);
    return ZS_OK;
}
