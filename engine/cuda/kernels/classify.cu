/* The masks of each parent's children. */
#include "engine/cuda/kernels/children.cu"

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const uint64_t *__restrict__ parents, uint64_t count, int keep_faces,
              uint8_t *__restrict__ active, uint8_t *__restrict__ inside) {
    const uint64_t parent = zs_thread_index() / ZS_THREADS_A_PARENT;
    /* Threads past the end stay for the shuffles. */
    const uint64_t key = parents[parent < count ? parent : count - 1];
    uint64_t index[3] = {0, 0, 0};
    unsigned proven = 0; /* inside in the low byte, and outside in the next */
    zs_evaluate_children(frame, key, index, [&](unsigned child, const zs_number &f) {
        if (ZS_KIND(_is_inside)(f)) proven |= 1u << child;
        if (ZS_KIND(_is_outside)(f)) proven |= 0x100u << child;
    });
#pragma unroll
    for (int distance = 1; distance < ZS_THREADS_A_PARENT; distance *= 2)
        proven |= __shfl_xor_sync(~0u, proven, distance);
    if (parent >= count || threadIdx.x % ZS_THREADS_A_PARENT) return;

    unsigned within = proven & 0xff, stays = ~(proven | proven >> 8) & ((1u << ZS_CHILDREN) - 1);
    if (frame.clipped | keep_faces) zs_finish_masks(&frame, ZS_DIMENSION, index, keep_faces, &stays, &within);
    active[parent] = (uint8_t)stays;
    if (inside) inside[parent] = (uint8_t)within;
}
