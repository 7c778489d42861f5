/* Puts the boxes of a large union's parts in device memory, for the pruner. */
#include "base/clock.h"
#include "engine/grid.h"
#include "engine/prune/pruning.h"
#include "geometry/eval/evaluate.h"
#include "geometry/tape/parts.h"

/* The slope is lowered by more than the rounding of a gap in f32. */
static zs_part_box box_of(const zs_part *part) {
    zs_part_box box = {.slope = (float)(part->slope * (1 - 0x1p-20)), .root = part->root};
    for (int k = 0; k < 3; k++) {
        box.lo[k] = zs_constant32_from(zs_point(part->lo[k])).lo;
        box.hi[k] = zs_constant32_from(zs_point(part->hi[k])).hi;
    }
    return box;
}

static zs_status send(zs_backend *backend, const void *host, size_t bytes, zs_buffer *buffer) {
    ZS_TRY(zs_memory_take(backend, bytes, 1, buffer));
    return backend->ops->upload(backend, buffer->data, host, bytes);
}

static zs_status send_parts(zs_prunable *to, zs_backend *backend, const zs_parts *parts) {
    const uint32_t count = parts->list.count;
    zs_part_box *boxes = calloc(count, sizeof *boxes);
    if (!boxes) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++) boxes[i] = box_of(&parts->list.items[i]);
    const zs_status status = send(backend, boxes, count * sizeof *boxes, &to->boxes);
    free(boxes);
    ZS_TRY(status);
    return send(backend, parts->part_of, to->seed.link_count * sizeof *parts->part_of, &to->part_of);
}

zs_status zs_prunable_index(zs_prunable *to, zs_backend *backend) {
    if (backend->dimension < 3 || !zs_prunable_is_large(to) ||
        to->index_version == backend->constants_version)
        return ZS_OK;
    to->index_version = 0;
    zs_memory_give(backend, &to->boxes);
    zs_memory_give(backend, &to->part_of);
    const zs_tape *tape = zs_backend_tape(backend, (zs_method){.aa = backend->aa_tape.length});
    zs_enclosure *values = zs_tape_values(tape, sizeof *values);
    if (!values) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < tape->constant_count; i++) {
        const zs_constant64 *c = &backend->constants64[i];
        values[3 + i] = (zs_enclosure){c->lo, c->hi, c->flags};
    }
    const double began = zs_now_ms();
    zs_parts parts;
    zs_status status = zs_tape_find_parts(&parts, tape, &backend->model->graph, values);
    backend->setup_ms += zs_now_ms() - began;
    if (status == ZS_OK && parts.list.count) status = send_parts(to, backend, &parts);
    if (status == ZS_OK) to->index_version = backend->constants_version;
    zs_parts_release(&parts);
    free(values);
    return status;
}
