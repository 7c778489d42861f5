/* Spreading uneven work over the lanes of a warp. */

/* A warp takes `share` items of a list, a power of two up to ZS_MOST_SHARE. Each lane minds one or two. */
enum { ZS_MOST_SHARE = 64 };

struct zs_portion {
    uint64_t first;      /* the warp's */
    unsigned own, count; /* the lane's, counted from there */

    __device__ __forceinline__ zs_portion(unsigned share, uint64_t items) {
        const unsigned each = share > 32 ? 2 : 1;
        first = zs_thread_index() / 32 * share, own = threadIdx.x % 32 * each;
        count = own >= share || first + own >= items ? 0 : (unsigned)min((uint64_t)each, items - first - own);
    }
};

/* The whole warp calls this. Each item has a task for each bit of mask(item), and work(item, bit) is called
 * once for each of them, 32 at a time. */
template <class Mask, class Work> ZS_INLINE void zs_spread_tasks(zs_portion portion, Mask mask, Work work) {
    const unsigned lane = threadIdx.x % 32;
    uint64_t masks = 0;
#pragma unroll 1
    for (unsigned i = 0; i < portion.count; i++) masks |= (uint64_t)(unsigned)mask(portion.own + i) << 32 * i;
    unsigned up_to = __popcll(masks);
#pragma unroll
    for (unsigned distance = 1; distance < 32; distance *= 2) {
        const unsigned before = __shfl_up_sync(~0u, up_to, distance);
        if (lane >= distance) up_to += before;
    }
    const unsigned total = __shfl_sync(~0u, up_to, 31);
    __syncwarp();
#pragma unroll 1
    for (unsigned task = lane; task - lane < total; task += 32) {
        unsigned owner = 0;
#pragma unroll
        for (unsigned step = 16; step; step /= 2)
            if (__shfl_sync(~0u, up_to, owner + step - 1) <= task) owner += step;
        uint64_t rest = __shfl_sync(~0u, masks, owner);
        const unsigned first = __shfl_sync(~0u, up_to, owner) - __popcll(rest);
        const unsigned item = __shfl_sync(~0u, portion.own, owner);
        if (task < total) {
            for (unsigned skipped = first; skipped < task; skipped++) rest &= rest - 1;
            work(item + zs_lowest_bit(rest) / 32, zs_lowest_bit(rest) % 32);
        }
        __syncwarp();
    }
}

/* A word of shared memory for each of the warp's items. */
#define ZS_ITEM_WORDS(type, name)                                                                            \
    __shared__ type name##_of_block[ZS_THREADS / 32][ZS_MOST_SHARE];                                         \
    type *const name = name##_of_block[threadIdx.x / 32]

#define ZS_OWN_ITEMS(item, portion)                                                                          \
    _Pragma("unroll 1") for (unsigned item = (portion).own; item < (portion).own + (portion).count; item++)
