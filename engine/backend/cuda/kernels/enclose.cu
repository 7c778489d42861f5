/* The kernel that encloses f on each child of each parent. */
#include "engine/backend/cuda/kernels/children.cu"

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const uint64_t *__restrict__ parents, uint64_t count,
              zs_enclosure *enclosures) {
    const uint64_t parent = zs_thread_index() / ZS_THREADS_PER_PARENT;
    if (parent >= count) return;
    uint64_t index[3];
    zs_evaluate_children(frame, parents[parent], index, [&](unsigned child, const zs_number &f) {
        const SV(interval) range = ZS_KIND(_range)(f);
        enclosures[parent * ZS_CHILDREN + child] = {range.lo, range.hi, range.flags};
    });
}
