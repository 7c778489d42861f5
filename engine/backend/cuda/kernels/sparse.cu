/* The kernel for sparse classification, with a long tape or pruned tapes. Pass 0 predicts the children from
 * their parent's enclosure, and pass 1 evaluates those that stay undecided. A warp takes `share` parents,
 * which is few while the list is short, so that its lanes run the same tape. */
#include "engine/backend/cuda/kernels/spread.cu"
#include "engine/kernels/child_prediction.inl"
#include "engine/kernels/sparse.h"

/* With few warps in flight, each step would stall twice, for itself and for its constant. So the lanes first
 * prefetch them in parallel. */
ZS_INLINE void prefetch_program(zs_program program, unsigned share) {
#ifdef ZS_SLOTS
    for (unsigned i = threadIdx.x % 32 / share; i < min(program.length, 512u); i += 32 / share)
        zs_prefetch_step(program.steps + i);
#endif
}

/* This bit keeps a cached prediction from being 0, which means that none is cached. */
enum : unsigned { CACHED = 1u << 31 };

/* Looks up the prediction that the previous level cached for a parent, by binary search. */
ZS_INLINE unsigned cached_prediction(const zs_child_predictions &predicted, uint64_t key) {
    if (!predicted.parents) return 0;
    uint64_t place = 0;
    for (uint64_t left = predicted.count; left > 1; left -= left / 2)
        if (predicted.parents[place + left / 2] <= key >> ZS_DIMENSION) place += left / 2;
    return predicted.verdicts[place << ZS_DIMENSION | key % (1 << ZS_DIMENSION)];
}

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const zs_regions regions, const zs_child_predictions predicted,
              const uint64_t *__restrict__ parents, uint64_t count, unsigned share, int predicts,
              int keep_faces, uint8_t *__restrict__ active, uint8_t *__restrict__ inside) {
    ZS_SHARED_PER_ITEM(unsigned, verdicts);
    const zs_warp_items warp_items(share, count);
    parents += warp_items.first;
    const int level = zs_parent_level(&frame);
    const bool settled = zs_is_settled(regions, level);
    ZS_IF_OWN(item, warp_items) {
        verdicts[item] = settled ? zs_settled_verdicts(regions, ZS_DIMENSION, parents[item], level)
                                 : cached_prediction(predicted, parents[item]);
    }
    uint32_t *const next_verdicts = predicted.next_verdicts + (warp_items.first << ZS_DIMENSION);
    for (int child = 0; predicted.next_verdicts && warp_items.has_own && child < 1 << ZS_DIMENSION; child++)
        next_verdicts[warp_items.own << ZS_DIMENSION | child] = 0;
    if (share <= 8 && !settled && warp_items.first + threadIdx.x % share < count)
        prefetch_program(zs_program_at(regions, parents[threadIdx.x % share], level), share);
#pragma unroll 1
    for (int pass = settled ? 2 : !predicts; pass < 2; pass++) {
        const auto tasks = [&](unsigned item) {
            return pass ? zs_open_children(&frame, ZS_DIMENSION, parents[item], verdicts[item])
                        : !verdicts[item];
        };
        zs_spread_tasks(warp_items, tasks, [&](unsigned owner, unsigned child) {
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
                const unsigned prediction =
                    !pass || predicted.next_verdicts ? ZS_KIND(_predict_children)(f, ZS_DIMENSION) : 0;
                atomicOr(&verdicts[owner], pass ? verdict << child : prediction);
                if (pass && predicted.next_verdicts)
                    next_verdicts[owner << ZS_DIMENSION | child] = prediction | CACHED;
            });
        });
    }
    ZS_IF_OWN(item, warp_items) {
        zs_store_verdicts(&frame, ZS_DIMENSION, parents[item], keep_faces, verdicts[item],
                          active + warp_items.first + item,
                          inside ? inside + warp_items.first + item : nullptr);
    }
}
