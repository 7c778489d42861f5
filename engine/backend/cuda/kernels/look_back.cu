/* Where a tile's results start, from the counts of the tiles before it (Merrill and Garland, "Single-pass
 * Parallel Prefix Scan with Decoupled Look-back", 2016). The whole block calls both functions.
 *
 * A tile's word has a count in its low bits: its own, or with ZS_SUMMED that of all tiles up to and with it.
 * Above that is the number of the launch, so that the words need no clearing in between. */
#include "engine/backend/cuda/kernels/listing.h"
#include "engine/backend/cuda/kernels/warp.h"

#define ZS_SUMMED (1ull << 39)

/* Other work between this and the look back gives slower tiles time to announce theirs. */
ZS_INLINE void zs_announce(volatile uint64_t *words, unsigned launch, int tile, uint64_t count) {
    if (threadIdx.x == 0) words[tile] = (uint64_t)launch << 40 | count;
}

/* Tiles are numbered as they start, so those waited for are running. */
ZS_INLINE uint64_t zs_look_back(volatile uint64_t *words, unsigned launch, int tile, unsigned own) {
    __shared__ uint64_t sums[ZS_LISTING_WARPS];
    const unsigned lane = threadIdx.x % 32;
    uint64_t before = 0;
    for (int theirs = tile - 1 - (int)threadIdx.x; !(before & ZS_SUMMED); theirs -= (int)blockDim.x) {
        uint64_t word = ZS_SUMMED;
        while (theirs >= 0 && (word = words[theirs]) >> 40 != launch) __nanosleep(200);
        /* Short of the nearest tile that is summed, counts are those of single tiles, and so small. */
        const unsigned summed = __ballot_sync(~0u, (word & ZS_SUMMED) != 0), nearer = ~summed & (summed - 1);
        const uint64_t nearest = __shfl_sync(~0u, word, __popc(nearer)) & (2 * ZS_SUMMED - 1);
        const uint64_t sum = zs_warp_sum(nearer >> lane & 1 ? (unsigned)word : 0) + (summed ? nearest : 0);
        __syncthreads();
        if (lane == 0) sums[threadIdx.x / 32] = sum;
        __syncthreads();
#pragma unroll 1
        for (unsigned warp = 0; warp < blockDim.x / 32 && !(before & ZS_SUMMED); warp++) before += sums[warp];
    }
    zs_announce(words, launch, tile, before + own);
    return before - ZS_SUMMED;
}
