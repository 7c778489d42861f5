/* Copies a model's data to the device: a table of views, followed on a GPU by their blocks. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "engine/backend/backend.h"
#include "geometry/data/data.h"

static size_t aligned(size_t bytes) {
    return (bytes + 255) / 256 * 256;
}

static zs_status send(zs_backend *backend, zs_data_view *table) {
    const zs_graph *graph = &backend->model->graph;
    const bool copied = !backend->can.host_memory;
    const size_t table_size = graph->data_count * sizeof *table;
    size_t size = aligned(table_size);
    for (uint32_t i = 0; i < graph->data_count && copied; i++) size += aligned(graph->data[i]->bytes);
    if (!(backend->items = backend->ops->allocate(backend, size)))
        return ZS_FAIL(ZS_OUT_OF_MEMORY, "out of %s memory: no room for the %.0f MiB of the model's data",
                       zs_memory_name(backend), (double)size / 0x1p20);
    char *next = (char *)backend->items + aligned(table_size);
    for (uint32_t i = 0; i < graph->data_count; i++) {
        const zs_data *data = graph->data[i];
        table[i] = data->view;
        if (!copied) continue;
        ZS_TRY(backend->ops->upload(backend, next, data->view.block, data->bytes));
        table[i].block = next;
        table[i].first_of_kind = zs_graph_first_of_kind(graph, i);
        next += aligned(data->bytes);
    }
    ZS_TRY(backend->ops->upload(backend, backend->items, table, table_size));
    return backend->ops->finish(backend);
}

zs_status zs_backend_send_data(zs_backend *backend) {
    if (!backend->model->graph.data_count) return ZS_OK;
    ZS_BACKEND_SCOPE(backend);
    const double start = zs_now_ms();
    zs_data_view *table = calloc(backend->model->graph.data_count, sizeof *table);
    const zs_status status = table ? send(backend, table) : ZS_FAIL_MEMORY();
    free(table);
    backend->setup_ms += zs_now_ms() - start;
    return status;
}
