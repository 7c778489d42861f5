/* Finds where a tile's results start, from the counts of the tiles before it (Merrill and Garland,
 * "Single-pass Parallel Prefix Scan with Decoupled Look-back", 2016). The whole block calls both functions.
 *
 * The low bits of a tile's status hold its own count or, with ZS_INCLUSIVE_PREFIX, the sum up to and
 * including it. The bits above hold the launch's number, so that the array needs no clearing between
 * launches. */
#include "engine/backend/cuda/kernels/listing.h"
#include "engine/backend/cuda/kernels/warp.h"

#define ZS_INCLUSIVE_PREFIX (1ull << 39)

/* Doing other work between this and the look-back gives slower tiles time to publish their counts. */
ZS_INLINE void zs_publish_count(volatile uint64_t *statuses, unsigned launch, int tile, uint64_t count) {
    if (threadIdx.x == 0) statuses[tile] = (uint64_t)launch << 40 | count;
}

/* Tiles are numbered in the order in which they start, so those that this waits for are already running. */
ZS_INLINE uint64_t zs_look_back(volatile uint64_t *statuses, unsigned launch, int tile, unsigned own) {
    __shared__ uint64_t sums[ZS_LISTING_WARPS];
    const unsigned lane = threadIdx.x % 32;
    uint64_t before = 0;
    for (int theirs = tile - 1 - (int)threadIdx.x; !(before & ZS_INCLUSIVE_PREFIX);
         theirs -= (int)blockDim.x) {
        uint64_t status = ZS_INCLUSIVE_PREFIX;
        while (theirs >= 0 && (status = statuses[theirs]) >> 40 != launch) __nanosleep(200);
        /* Tiles nearer than the first inclusive prefix hold only their own counts, which fit in 32 bits. */
        const unsigned summed = __ballot_sync(~0u, (status & ZS_INCLUSIVE_PREFIX) != 0),
                       nearer = ~summed & (summed - 1);
        const uint64_t nearest = __shfl_sync(~0u, status, __popc(nearer)) & (2 * ZS_INCLUSIVE_PREFIX - 1);
        const uint64_t sum = zs_warp_sum(nearer >> lane & 1 ? (unsigned)status : 0) + (summed ? nearest : 0);
        __syncthreads();
        if (lane == 0) sums[threadIdx.x / 32] = sum;
        __syncthreads();
#pragma unroll 1
        for (unsigned warp = 0; warp < blockDim.x / 32 && !(before & ZS_INCLUSIVE_PREFIX); warp++)
            before += sums[warp];
    }
    zs_publish_count(statuses, launch, tile, before + own);
    return before - ZS_INCLUSIVE_PREFIX;
}
