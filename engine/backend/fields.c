/* Copies a model's fields to the device: a table of zs_field_data, followed on a GPU by the samples. */
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "engine/backend/backend.h"
#include "geometry/data/field/field.h"

static size_t aligned(size_t bytes) {
    return (bytes + 255) / 256 * 256;
}

static zs_status send(zs_backend *backend, zs_field_data *table) {
    const zs_graph *graph = &backend->model->graph;
    const bool copied = !backend->can.host_memory;
    const size_t table_size = graph->field_count * sizeof *table;
    size_t size = aligned(table_size);
    for (uint32_t i = 0; i < graph->field_count && copied; i++) size += aligned(graph->fields[i]->bytes);
    if (!(backend->fields = backend->ops->allocate(backend, size)))
        return ZS_FAIL(ZS_OUT_OF_MEMORY, "out of %s memory: no room for the %.0f MiB of the model's fields",
                       zs_memory_name(backend), (double)size / 0x1p20);
    char *next = (char *)backend->fields + aligned(table_size);
    for (uint32_t i = 0; i < graph->field_count; i++) {
        const zs_field *field = graph->fields[i];
        table[i] = field->data;
        if (!copied) continue;
        ZS_TRY(backend->ops->upload(backend, next, field->data.numbers, field->bytes));
        table[i].numbers = next;
        next += aligned(field->bytes);
    }
    ZS_TRY(backend->ops->upload(backend, backend->fields, table, table_size));
    return backend->ops->finish(backend);
}

zs_status zs_backend_send_fields(zs_backend *backend) {
    if (!backend->model->graph.field_count) return ZS_OK;
    ZS_BACKEND_SCOPE(backend);
    const double start = zs_now_ms();
    zs_field_data *table = calloc(backend->model->graph.field_count, sizeof *table);
    const zs_status status = table ? send(backend, table) : ZS_FAIL_MEMORY();
    free(table);
    backend->setup_ms += zs_now_ms() - start;
    return status;
}
