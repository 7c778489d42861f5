#include "engine/backend/memory.h"

#include <assert.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "engine/backend/backend.h"

#define MIB ((size_t)1 << 20)

uint64_t zs_memory_room(zs_backend *backend) {
    const zs_memory *memory = &backend->memory;
    if (memory->cap) return memory->cap;
    return memory->held + backend->ops->free_memory(backend);
}

bool zs_memory_has_room(zs_backend *backend, double bytes) {
    zs_memory *memory = &backend->memory;
    if (bytes < 256 * MIB || (!memory->cap && bytes < (double)memory->last_room / 2)) return true;
    memory->last_room = zs_memory_room(backend);
    return bytes <= (double)memory->last_room;
}

void zs_memory_trim(zs_backend *backend) {
    ZS_BACKEND_SCOPE(backend);
    zs_memory *memory = &backend->memory;
    while (memory->spare_count) {
        const zs_buffer spare = memory->spare[--memory->spare_count];
        backend->ops->release(backend, spare.data);
        memory->held -= spare.size;
    }
}

void zs_memory_give(zs_backend *backend, zs_buffer *buffer) {
    zs_memory *memory = &backend->memory;
    if (!buffer->data) return;
    assert(buffer->size <= memory->held);
    for (int i = 0; i < memory->spare_count; i++) assert(memory->spare[i].data != buffer->data);
    if (memory->spare_count == ZS_SPARE_BUFFERS) zs_memory_trim(backend);
    memory->spare[memory->spare_count++] = *buffer;
    *buffer = (zs_buffer){0};
}

static bool take_spare(zs_memory *memory, size_t bytes, zs_buffer *buffer) {
    const size_t most = memory->cap && !memory->spare_limit ? bytes : bytes + bytes / 2;
    int best = -1;
    for (int i = 0; i < memory->spare_count; i++) {
        const size_t size = memory->spare[i].size;
        if (size >= bytes && size <= most && (best < 0 || size < memory->spare[best].size)) best = i;
    }
    if (best < 0) return false;
    *buffer = memory->spare[best];
    memory->spare[best] = memory->spare[--memory->spare_count];
    return true;
}

static bool fits(const zs_memory *memory, size_t bytes) {
    return !memory->cap || memory->held + bytes <= memory->cap;
}

static zs_status take_new(zs_backend *backend, size_t bytes, zs_buffer *buffer) {
    zs_memory *memory = &backend->memory;
    /* A little slack lets the buffer be reused after a parameter has changed the cell counts. */
    size_t size = memory->cap && !memory->spare_limit ? bytes : bytes + bytes / 16;
    if (memory->spare_limit && memory->held + size > memory->spare_limit) zs_memory_trim(backend);
    void *data = fits(memory, size) ? backend->ops->allocate(backend, size) : NULL;
    if (!data) {
        zs_memory_trim(backend);
        size = bytes;
        if (!fits(memory, size))
            return ZS_FAIL(ZS_LIMIT, "the work needs at least %.4g MiB, and the memory cap is %.4g MiB",
                           (double)(memory->held + size) / MIB, (double)memory->cap / MIB);
        data = backend->ops->allocate(backend, size);
    }
    if (!data)
        return ZS_FAIL(ZS_OUT_OF_MEMORY, "out of %s memory: no room for %.0f MiB beside the %.0f MiB in use",
                       zs_memory_name(backend), (double)size / MIB, (double)memory->held / MIB);
    *buffer = (zs_buffer){data, size};
    memory->held += size;
    if (memory->held > memory->peak) memory->peak = memory->held;
    return ZS_OK;
}

zs_status zs_memory_take(zs_backend *backend, uint64_t count, size_t item_size, zs_buffer *buffer) {
    *buffer = (zs_buffer){0};
    if (count > SIZE_MAX / 4 / item_size) return ZS_FAIL_MEMORY();
    const size_t bytes = (count * item_size + 256) / 256 * 256;
    if (take_spare(&backend->memory, bytes, buffer)) return ZS_OK;
    ZS_TRY(backend->ops->finish(backend)); /* Queued work must not be timed as allocation. */
    const double start = zs_now_ms();
    const zs_status status = take_new(backend, bytes, buffer);
    backend->setup_ms += zs_now_ms() - start;
    backend->memory.refused |= status != ZS_OK;
    return status;
}

zs_status zs_memory_on_host(zs_backend *backend, zs_buffer buffer, size_t bytes, void **copy,
                            const void **host) {
    if (!backend->can.host_memory && !*copy) {
        ZS_BACKEND_SCOPE(backend);
        if (!(*copy = zs_host_allocate(bytes)))
            return ZS_FAIL(ZS_OUT_OF_MEMORY, "out of host memory: no room for %.0f MiB from the GPU",
                           (double)bytes / MIB);
        const zs_status status = backend->ops->download(backend, *copy, buffer.data, bytes);
        if (status != ZS_OK) {
            free(*copy);
            *copy = NULL;
            return status;
        }
    }
    *host = backend->can.host_memory ? buffer.data : *copy;
    return ZS_OK;
}
