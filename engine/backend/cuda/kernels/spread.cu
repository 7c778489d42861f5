/* Balances uneven work over the lanes of a warp. */
#include "engine/backend/cuda/kernels/warp.h"

/* A warp takes `share` items of a list, at most one for each lane. */
struct zs_warp_items {
    uint64_t first; /* The warp's first item. */
    unsigned own;   /* The lane's item, counted from `first`. */
    bool has_own;

    __device__ __forceinline__ zs_warp_items(unsigned share, uint64_t items)
        : first(zs_thread_index() / 32 * share), own(threadIdx.x % 32),
          has_own(own < share && first + own < items) {}
};

/* The whole warp calls this. It calls work(item, bit) for each set bit of each mask(item), 32 at a time. */
template <class Mask, class Work>
ZS_INLINE void zs_spread_tasks(zs_warp_items warp_items, Mask mask, Work work) {
    const unsigned lane = warp_items.own, tasks = warp_items.has_own ? mask(lane) : 0;
    const unsigned up_to = zs_warp_inclusive_sum(__popc(tasks));
    const unsigned total = __shfl_sync(~0u, up_to, 31);
    __syncwarp();
#pragma unroll 1
    for (unsigned task = lane; task - lane < total; task += 32) {
        unsigned owner = 0;
#pragma unroll
        for (unsigned step = 16; step; step /= 2)
            if (__shfl_sync(~0u, up_to, owner + step - 1) <= task) owner += step;
        unsigned rest = __shfl_sync(~0u, tasks, owner);
        const unsigned first = __shfl_sync(~0u, up_to, owner) - __popc(rest);
        if (task < total) {
            for (unsigned skipped = first; skipped < task; skipped++) rest &= rest - 1;
            work(owner, zs_lowest_bit(rest));
        }
        __syncwarp();
    }
}

/* Declares an array in shared memory with one element for each of the warp's items. */
#define ZS_SHARED_PER_ITEM(type, name)                                                                       \
    __shared__ type name##_of_block[ZS_THREADS / 32][32];                                                    \
    type *const name = name##_of_block[threadIdx.x / 32]

#define ZS_IF_OWN(item, warp_items) if (const unsigned item = (warp_items).own; (warp_items).has_own)
