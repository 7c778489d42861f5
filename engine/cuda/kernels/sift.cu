/* The masks of each parent's children, by a long tape or by the tapes of regions. A warp takes `share`
 * parents: few while the list is short, so that its lanes run the same tape. */
#include "engine/cuda/kernels/tasks.cu"
#include "engine/foresight.inl"
#include "engine/sift.h"

enum { WHOLE = 8 }; /* the parent itself, as a task beside its children */

/* With few warps about, each step would wait for memory twice: for itself, and for its constant. So the lanes
 * first fetch them side by side. */
ZS_INLINE void warm_up(zs_regions regions, uint64_t key, int level, bool mine, unsigned share) {
#ifdef ZS_SLOTS
    const unsigned lane = threadIdx.x % 32, owner = lane % share;
    key = __shfl_sync(~0u, key, owner);
    if (!__shfl_sync(~0u, mine, owner)) return;
    const zs_program program = zs_program_at(regions, key, level);
    for (unsigned i = lane / share; i < min(program.length, 512u); i += 32 / share)
        zs_touch_step(program.steps + i);
#endif
}

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const zs_regions regions, const uint64_t *__restrict__ parents,
              uint64_t count, unsigned share, int foresees, int keep_faces, uint8_t *__restrict__ active,
              uint8_t *__restrict__ inside) {
    __shared__ unsigned all_verdicts[ZS_THREADS];
    const unsigned lane = threadIdx.x % 32;
    unsigned *verdicts = all_verdicts + (threadIdx.x - lane);
    const uint64_t first = zs_thread_index() / 32 * share;
    const bool mine = lane < share && first + lane < count;
    const uint64_t own_key = mine ? parents[first + lane] : 0;
    const int level = zs_parent_level(&frame);
    const bool settled = zs_is_settled(regions, level);
    verdicts[lane] = mine && settled ? zs_settled_verdicts(regions, ZS_DIMENSION, own_key, level) : 0;
    if (share <= 8 && !settled) warm_up(regions, own_key, level, mine, share);
    __syncwarp();
#pragma unroll 1
    for (int pass = settled ? 2 : !foresees; pass < 2; pass++) {
        const unsigned tasks =
            pass ? zs_open_children(&frame, ZS_DIMENSION, own_key, verdicts[lane]) : 1u << WHOLE;
        zs_spread_tasks(mine ? tasks : 0, [&](unsigned owner, unsigned child) {
            const uint64_t key = parents[first + owner];
            zs_inputs in;
#pragma unroll
            for (int axis = 0; axis < ZS_DIMENSION; axis++) {
                const SV(axis) *along = SV(frame_axis)(&frame, axis);
                const SV(real) offset =
                    SV(parent_offset)(&frame, ZS_DIMENSION, zs_parent_index(key, ZS_DIMENSION, axis));
                in[axis][0] = ZS_KIND(_from)(pass ? SV(child_operand)(along, axis, offset, child >> axis & 1)
                                                  : SV(parent_operand)(along, axis, offset));
            }
            zs_evaluate(zs_program_at(regions, key, level), in, [&](int, const zs_number &f) {
                const unsigned verdict =
                    (ZS_KIND(_is_inside)(f) ? ZS_INSIDE : 0) | (ZS_KIND(_is_outside)(f) ? ZS_OUTSIDE : 0);
                atomicOr(&verdicts[owner], pass ? verdict << child : ZS_KIND(_foresee)(f, ZS_DIMENSION));
            });
        });
    }
    if (mine)
        zs_store_verdicts(&frame, ZS_DIMENSION, own_key, keep_faces, verdicts[lane], active + first + lane,
                          inside ? inside + first + lane : nullptr);
}
