#include "geometry/data/data.h"

#include <stdlib.h>

#include "base/os/host.h"

zs_data *zs_data_create(const zs_data_kind *kind, size_t size, size_t bytes) {
    zs_data *data = calloc(1, size);
    void *block = zs_host_allocate(bytes);
    if (!data || !block) {
        free(data);
        free(block);
        return NULL;
    }
    *data =
        (zs_data){{.block = block, .kind = kind}, bytes, .references = 1, .cost = zs_op_cost(ZS_OP_SAMPLE)};
    return data;
}

zs_data *zs_data_retain(const zs_data *data) {
    zs_data *shared = (zs_data *)data; /* Only the count changes. */
    atomic_fetch_add(&shared->references, 1);
    return shared;
}

void zs_data_destroy(zs_data *data) {
    if (!data || atomic_fetch_sub(&data->references, 1) > 1) return;
    free((void *)data->view.block);
    zs_input_files_release(&data->inputs);
    free(data);
}

zs_node_id zs_graph_data_at(zs_graph *graph, const zs_data *data, const zs_node_id p[3]) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    return zs_graph_operation(graph, ZS_OP_SAMPLE, p, zs_graph_add_data(graph, data));
}

uint32_t zs_graph_first_of_kind(const zs_graph *graph, uint32_t item) {
    uint32_t first = 0;
    while (graph->data[first]->view.kind != graph->data[item]->view.kind) first++;
    return first;
}
