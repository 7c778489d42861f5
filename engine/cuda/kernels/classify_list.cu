/* For short tapes, in the stencil layout: the masks of each parent's children and, if asked, the list of
 * those that stay.
 *
 * Classifying is bound by arithmetic and listing by memory, so in one kernel each hides the other. A block
 * takes a tile of parents and learns where its children go by looking back over the tiles before it (Merrill
 * and Garland, "Single-pass Parallel Prefix Scan with Decoupled Look-back", 2016). */
#include "engine/cuda/kernels/masks.cu"
#include "engine/cuda/kernels/listing.h"
#include "engine/cuda/kernels/warp_list.cu"

enum { WARPS = ZS_THREADS / 32 };

/* A tile's word has a count in its low bits: its own, or with SUMMED that of all tiles up to and with it.
 * Above that is the number of the launch, so that the words need no clearing in between. */
#define SUMMED (1ull << 39)
#define COUNT_BITS (SUMMED - 1)

ZS_INLINE uint64_t warp_sum(uint64_t value) {
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) value += __shfl_xor_sync(~0u, value, distance);
    return value;
}

/* The children of all earlier tiles. Tiles are numbered as they start, so those waited for are running. */
ZS_INLINE uint64_t look_back(volatile uint64_t *words, uint64_t launch, uint64_t tile, uint64_t own) {
    __shared__ uint64_t sums[WARPS];
    if (threadIdx.x == 0) words[tile] = launch << 40 | own;
    uint64_t before = 0, found = 0;
    for (int64_t nearest = (int64_t)tile - 1; !found; nearest -= ZS_THREADS) {
        uint64_t word = SUMMED;
        while (nearest >= threadIdx.x && (word = words[nearest - threadIdx.x]) >> 40 != launch)
            __nanosleep(200);
        const unsigned summed = __ballot_sync(~0u, (word & SUMMED) != 0), lane = threadIdx.x % 32;
        const uint64_t sum = warp_sum(summed & ((1u << lane) - 1) ? 0 : word & COUNT_BITS);
        __syncthreads();
        if (lane == 0) sums[threadIdx.x / 32] = sum | (summed ? SUMMED : 0);
        __syncthreads();
        for (int warp = 0; warp < WARPS && !found; warp++)
            before += sums[warp] & COUNT_BITS, found = sums[warp] & SUMMED;
    }
    if (threadIdx.x == 0) words[tile] = launch << 40 | SUMMED | (before + own);
    return before;
}

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const uint64_t *__restrict__ parents, uint64_t count, int keep_faces,
              uint8_t *__restrict__ active, uint8_t *__restrict__ inside, const zs_listing listing) {
    __shared__ uint64_t stage[WARPS][ZS_WARP_STAGE];
    __shared__ uint8_t masks[WARPS][ZS_LONGEST_RUN];
    __shared__ unsigned tile, warp_counts[WARPS];
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    if (threadIdx.x == 0)
        tile = listing.children ? atomicInc((unsigned *)listing.status, gridDim.x - 1) : blockIdx.x;
    __syncthreads();
    const uint64_t begin = min(((uint64_t)tile * WARPS + warp) * listing.run, count);
    const unsigned size = (unsigned)min(count - begin, (uint64_t)listing.run);
    parents += begin, active += begin;

    unsigned kept = 0;
    uint64_t next = lane < size ? parents[lane] : 0;
#pragma unroll 1
    for (unsigned i = lane; i - lane < size; i += 32) {
        const uint64_t key = next;
        if (i + 32 < size) next = parents[i + 32];
        unsigned stays, within;
        zs_classify(frame, key, keep_faces, &stays, &within);
        if (i >= size) continue;
        active[i] = masks[warp][i] = (uint8_t)stays;
        if (inside) inside[begin + i] = (uint8_t)within;
        kept += __popc(stays);
    }
    if (!listing.children) return;

    kept = (unsigned)warp_sum(kept);
    if (lane == 0) warp_counts[warp] = kept;
    __syncthreads();
    unsigned in_tile = 0, before_warp = 0;
    for (unsigned w = 0; w < WARPS; w++)
        in_tile += warp_counts[w], before_warp += w < warp ? warp_counts[w] : 0;
    next = lane < size ? parents[lane] : 0;
    uint64_t start = look_back(listing.status + 1, listing.launch, tile, in_tile);
    if (tile == gridDim.x - 1 && threadIdx.x == 0) *listing.total = start + in_tile;
    if (start + in_tile > listing.room) return;

    start += before_warp;
#pragma unroll 1
    for (unsigned i = lane; i - lane < size; i += 32) {
        const uint64_t key = next << ZS_DIMENSION;
        if (i + 32 < size) next = parents[i + 32];
        unsigned place;
        const unsigned written = zs_warp_list(key, i < size ? masks[warp][i] : 0, ZS_DIMENSION, stage[warp],
                                              listing.children + start, &place);
        if (listing.first && i < size) listing.first[begin + i] = (uint32_t)start + place;
        start += written;
    }
}
