/* Budgets the scratch memory of running blocks: that of the pruner, and large stack frames. It counts towards
 * the memory cap, and fewer blocks run at once when it is short. */
#include "engine/backend/gpu/effort.h"

enum {
    MOST_PRUNER_BYTES = 128 << 20,
    MOST_FRAMES_BYTES = 768 << 20,
    FEWEST_THREADS = 256 /* If fewer threads have room for their frames, the GPU is far slower than a CPU. */
};

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t within_cap(const zs_backend *backend, uint64_t bytes) {
    return backend->memory.cap ? least(bytes, backend->memory.cap / 8) : bytes;
}

uint64_t zs_pruner_room(const zs_backend *backend) {
    return within_cap(backend, MOST_PRUNER_BYTES);
}

/* The GPU is queried only once, so that the buffer keeps its size and can be reused. */
uint64_t zs_frames_room(zs_backend *backend, zs_gpu_size *gpu) {
    if (!gpu->spare_memory) gpu->spare_memory = backend->ops->free_memory(backend) / 4;
    return within_cap(backend, least(MOST_FRAMES_BYTES, gpu->spare_memory));
}

bool zs_has_room_for_frames(zs_backend *backend, zs_gpu_size *gpu, uint64_t bytes) {
    return !bytes || FEWEST_THREADS * bytes <= zs_frames_room(backend, gpu);
}

zs_status zs_scratch_take(zs_backend *backend, uint64_t room, uint64_t each, uint64_t *blocks,
                          zs_buffer *scratch) {
    /* All but small requests are rounded to one size, so that they reuse the same buffer. */
    const uint64_t needed = *blocks * each;
    uint64_t bytes = needed < room / 8 ? needed : each > room ? each : room;
    for (;;) {
        *blocks = least(*blocks, bytes / each);
        const zs_status status = zs_memory_take(backend, bytes, 1, scratch);
        if (status == ZS_OK || bytes == each) return status;
        bytes = (*blocks + 1) / 2 * each;
    }
}
