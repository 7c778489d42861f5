/* The masks of each parent's children, by a long tape or by the tapes of regions. A warp takes `share`
 * parents: few while the list is short, so that its lanes run the same tape. */
#include "engine/backend/cuda/kernels/spread.cu"
#include "engine/kernels/child_prediction.inl"
#include "engine/kernels/sparse.h"

/* With few warps about, each step would wait for memory twice: for itself, and for its constant. So the lanes
 * first fetch them side by side. */
ZS_INLINE void warm_up(zs_program program, unsigned share) {
#ifdef ZS_SLOTS
    for (unsigned i = threadIdx.x % 32 / share; i < min(program.length, 512u); i += 32 / share)
        zs_touch_step(program.steps + i);
#endif
}

enum : unsigned { SEEN = 1u << 31 };

ZS_INLINE unsigned recall(const zs_foreseen &foreseen, uint64_t key) {
    if (!foreseen.parents) return 0;
    uint64_t place = 0;
    for (uint64_t left = foreseen.count; left > 1; left -= left / 2)
        if (foreseen.parents[place + left / 2] <= key >> ZS_DIMENSION) place += left / 2;
    return foreseen.words[place << ZS_DIMENSION | key % (1 << ZS_DIMENSION)];
}

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const zs_regions regions, const zs_foreseen foreseen,
              const uint64_t *__restrict__ parents, uint64_t count, unsigned share, int foresees,
              int keep_faces, uint8_t *__restrict__ active, uint8_t *__restrict__ inside) {
    ZS_ITEM_WORDS(unsigned, verdicts);
    const zs_portion portion(share, count);
    parents += portion.first;
    const int level = zs_parent_level(&frame);
    const bool settled = zs_is_settled(regions, level);
    ZS_IF_OWN(item, portion)
    verdicts[item] = settled ? zs_settled_verdicts(regions, ZS_DIMENSION, parents[item], level)
                             : recall(foreseen, parents[item]);
    uint32_t *const next_words = foreseen.next_words + (portion.first << ZS_DIMENSION);
    for (int child = 0; foreseen.next_words && portion.has_own && child < 1 << ZS_DIMENSION; child++)
        next_words[portion.own << ZS_DIMENSION | child] = 0;
    if (share <= 8 && !settled && portion.first + threadIdx.x % share < count)
        warm_up(zs_program_at(regions, parents[threadIdx.x % share], level), share);
#pragma unroll 1
    for (int pass = settled ? 2 : !foresees; pass < 2; pass++) {
        const auto tasks = [&](unsigned item) {
            return pass ? zs_open_children(&frame, ZS_DIMENSION, parents[item], verdicts[item])
                        : !verdicts[item];
        };
        zs_spread_tasks(portion, tasks, [&](unsigned owner, unsigned child) {
            const uint64_t key = parents[owner];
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
                const unsigned ahead = !pass || foreseen.next_words ? ZS_KIND(_foresee)(f, ZS_DIMENSION) : 0;
                atomicOr(&verdicts[owner], pass ? verdict << child : ahead);
                if (pass && foreseen.next_words) next_words[owner << ZS_DIMENSION | child] = ahead | SEEN;
            });
        });
    }
    ZS_IF_OWN(item, portion)
    zs_store_verdicts(&frame, ZS_DIMENSION, parents[item], keep_faces, verdicts[item],
                      active + portion.first + item, inside ? inside + portion.first + item : nullptr);
}
