/* The kernel that classifies each parent's children with the whole tape. */
#include "engine/backend/cuda/kernels/masks.cu"

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const uint64_t *__restrict__ parents, uint64_t count, int keep_faces,
              uint8_t *__restrict__ active, uint8_t *__restrict__ inside) {
    const uint64_t parent = zs_thread_index() / ZS_THREADS_PER_PARENT;
    unsigned stays, within;
    zs_classify(frame, parents[min(parent, count - 1)], keep_faces, &stays, &within);
    if (parent >= count || threadIdx.x % ZS_THREADS_PER_PARENT) return;
    active[parent] = (uint8_t)stays;
    if (inside) inside[parent] = (uint8_t)within;
}
