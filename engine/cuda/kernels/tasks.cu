/* Spreading uneven work over the lanes of a warp. */

/* The whole warp calls this. Each lane has a task for each bit of its mask, and work(lane, bit) is called
 * once for each of them, 32 at a time. */
template <class Work> ZS_INLINE void zs_spread_tasks(unsigned mask, Work work) {
    const unsigned lane = threadIdx.x % 32;
    unsigned up_to = __popc(mask);
#pragma unroll
    for (unsigned distance = 1; distance < 32; distance *= 2) {
        const unsigned before = __shfl_up_sync(~0u, up_to, distance);
        if (lane >= distance) up_to += before;
    }
    const unsigned total = __shfl_sync(~0u, up_to, 31);
#pragma unroll 1
    for (unsigned task = lane; task - lane < total; task += 32) {
        unsigned owner = 0;
#pragma unroll
        for (unsigned step = 16; step; step /= 2)
            if (__shfl_sync(~0u, up_to, owner + step - 1) <= task) owner += step;
        unsigned rest = __shfl_sync(~0u, mask, owner);
        const unsigned first = __shfl_sync(~0u, up_to, owner) - __popc(rest);
        if (task < total) {
            for (unsigned skipped = first; skipped < task; skipped++) rest &= rest - 1;
            work(owner, zs_lowest_bit(rest));
        }
        __syncwarp();
    }
}
