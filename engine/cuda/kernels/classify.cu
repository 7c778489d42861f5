/* The masks of each parent's children and, if asked, the list of those that stay.
 *
 * Classifying is bound by arithmetic and listing by memory, so in one kernel each hides the other. A block
 * takes a tile of parents and learns where its children go by looking back over the tiles before it (Merrill
 * and Garland, "Single-pass Parallel Prefix Scan with Decoupled Look-back", 2016). */
#include "engine/cuda/kernels/children.cu"
#include "engine/cuda/kernels/listing.h"
#include "engine/cuda/kernels/warp_list.cu"

enum { WARPS = ZS_THREADS / 32 };

/* A tile's word is 0, or its own count with COUNTED, or the count up to and with it with both flags. */
#define COUNTED (1ull << 62)
#define SUMMED (1ull << 63)
#define FLAGS (COUNTED | SUMMED)

ZS_INLINE uint64_t warp_sum(uint64_t value) {
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) value += __shfl_xor_sync(~0u, value, distance);
    return value;
}

/* The children of all earlier tiles. Tiles are numbered as they start, so those waited for are running. */
ZS_INLINE uint64_t look_back(volatile uint64_t *words, uint64_t tile, uint64_t own) {
    __shared__ uint64_t sums[WARPS];
    if (threadIdx.x == 0) words[tile] = own | COUNTED;
    uint64_t before = 0, found = 0;
    for (int64_t nearest = (int64_t)tile - 1; !found; nearest -= ZS_THREADS) {
        uint64_t word = FLAGS;
        while (nearest >= threadIdx.x && !(word = words[nearest - threadIdx.x])) __nanosleep(200);
        const unsigned summed = __ballot_sync(~0u, word >> 63), lane = threadIdx.x % 32;
        const uint64_t sum = warp_sum(summed & ((1u << lane) - 1) ? 0 : word & ~FLAGS);
        __syncthreads();
        if (lane == 0) sums[threadIdx.x / 32] = sum | (summed ? SUMMED : 0);
        __syncthreads();
        for (int warp = 0; warp < WARPS && !found; warp++)
            before += sums[warp] & ~FLAGS, found = sums[warp] & SUMMED;
    }
    if (threadIdx.x == 0) words[tile] = (before + own) | FLAGS;
    return before;
}

/* All the threads of a parent get its masks. */
ZS_INLINE void classify(const zs_frame &frame, uint64_t key, int keep_faces, unsigned *stays,
                        unsigned *within) {
    uint64_t index[3] = {0, 0, 0};
    unsigned proven = 0; /* inside in the low byte, and outside in the next */
    zs_evaluate_children(frame, key, index, [&](unsigned child, const zs_number &f) {
        if (ZS_KIND(_is_inside)(f)) proven |= 1u << child;
        if (ZS_KIND(_is_outside)(f)) proven |= 0x100u << child;
    });
#pragma unroll
    for (int distance = 1; distance < ZS_THREADS_A_PARENT; distance *= 2)
        proven |= __shfl_xor_sync(~0u, proven, distance);
    *within = proven & 0xff, *stays = ~(proven | proven >> 8) & ((1u << ZS_CHILDREN) - 1);
    if (frame.clipped | keep_faces) zs_finish_masks(&frame, ZS_DIMENSION, index, keep_faces, stays, within);
}

extern "C" __global__ void __launch_bounds__(ZS_THREADS)
    zs_kernel(const zs_frame frame, const uint64_t *__restrict__ parents, uint64_t count, int keep_faces,
              uint8_t *__restrict__ active, uint8_t *__restrict__ inside, const zs_listing listing) {
    __shared__ uint64_t stage[WARPS][ZS_WARP_STAGE];
    __shared__ uint8_t masks[WARPS][ZS_LONGEST_RUN];
    __shared__ unsigned tile, warp_counts[WARPS];
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    if (threadIdx.x == 0) tile = listing.children ? atomicAdd((unsigned *)listing.status, 1u) : blockIdx.x;
    __syncthreads();
    const uint64_t begin = min(((uint64_t)tile * WARPS + warp) * listing.run, count);
    const unsigned size = (unsigned)min(count - begin, (uint64_t)listing.run),
                   own = lane / ZS_THREADS_A_PARENT;
    parents += begin;

    unsigned kept = 0;
    uint64_t next = own < size ? parents[own] : 0;
#pragma unroll 1
    for (unsigned i = own; i - own < size; i += 32 / ZS_THREADS_A_PARENT) {
        const uint64_t key = next;
        if (i + 32 / ZS_THREADS_A_PARENT < size) next = parents[i + 32 / ZS_THREADS_A_PARENT];
        unsigned stays, within;
        classify(frame, key, keep_faces, &stays, &within);
        if (i >= size || lane % ZS_THREADS_A_PARENT) continue;
        active[begin + i] = masks[warp][i] = (uint8_t)stays;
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
    uint64_t start = look_back(listing.status + 1, tile, in_tile);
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
