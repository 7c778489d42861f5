/* Classifies the children of one parent into masks of active and inside children. */
#include "engine/backend/cuda/kernels/children.cu"

/* The whole warp calls this, and all the threads of a parent get its masks. */
ZS_INLINE void zs_classify(const zs_frame &frame, uint64_t key, int keep_faces, unsigned *stays,
                           unsigned *within) {
    uint64_t index[3] = {0, 0, 0};
    unsigned proven = 0; /* The low byte marks the inside children, and the next the outside ones. */
    zs_evaluate_children(frame, key, index, [&](unsigned child, const zs_number &f) {
        if (ZS_KIND(_is_inside)(f)) proven |= 1u << child;
        if (ZS_KIND(_is_outside)(f)) proven |= 0x100u << child;
    });
#pragma unroll
    for (int distance = 1; distance < ZS_THREADS_PER_PARENT; distance *= 2)
        proven |= __shfl_xor_sync(~0u, proven, distance);
    *within = proven & 0xff;
    *stays = ~(proven | proven >> 8) & ((1u << ZS_CHILDREN) - 1);
    if (frame.clipped | keep_faces) zs_finish_masks(&frame, ZS_DIMENSION, index, keep_faces, stays, within);
}
