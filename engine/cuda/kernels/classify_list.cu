/* For short tapes, in the stencil layout: the masks of each parent's children and, if asked, the list of
 * those that stay.
 *
 * Classifying is bound by arithmetic and listing by memory, so in one kernel each hides the other. A block
 * takes a tile of parents and learns where its children go by looking back over the tiles before it (Merrill
 * and Garland, "Single-pass Parallel Prefix Scan with Decoupled Look-back", 2016). Until then each child is a
 * note of two bytes in shared memory: where its parent's key is kept, plus its own number. */
#include "engine/cuda/kernels/masks.cu"
#include "engine/cuda/kernels/listing.h"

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
    __shared__ uint64_t sums[ZS_LISTING_WARPS];
    if (threadIdx.x == 0) words[tile] = launch << 40 | own;
    uint64_t before = 0, found = 0;
    for (int64_t nearest = (int64_t)tile - 1; !found; nearest -= blockDim.x) {
        uint64_t word = SUMMED;
        while (nearest >= threadIdx.x && (word = words[nearest - threadIdx.x]) >> 40 != launch)
            __nanosleep(200);
        const unsigned summed = __ballot_sync(~0u, (word & SUMMED) != 0), lane = threadIdx.x % 32;
        const uint64_t sum = warp_sum(summed & ((1u << lane) - 1) ? 0 : word & COUNT_BITS);
        __syncthreads();
        if (lane == 0) sums[threadIdx.x / 32] = sum | (summed ? SUMMED : 0);
        __syncthreads();
#pragma unroll 1
        for (unsigned warp = 0; warp < blockDim.x / 32 && !found; warp++)
            before += sums[warp] & COUNT_BITS, found = sums[warp] & SUMMED;
    }
    if (threadIdx.x == 0) words[tile] = launch << 40 | SUMMED | (before + own);
    return before;
}

/* The sum over this lane and those below it. */
ZS_INLINE unsigned sum_through(unsigned value) {
#pragma unroll
    for (unsigned distance = 1; distance < 32; distance *= 2) {
        const unsigned below = __shfl_up_sync(~0u, value, distance);
        if (threadIdx.x % 32 >= distance) value += below;
    }
    return value;
}

extern "C" __global__ void __launch_bounds__(32 * ZS_LISTING_WARPS)
    zs_kernel(const zs_frame frame, const uint64_t *__restrict__ parents, uint64_t count, int keep_faces,
              uint8_t *__restrict__ active, uint8_t *__restrict__ inside, const zs_listing listing) {
    /* For all the tile's parents: the key of the first child; then both masks; then room for the notes. */
    extern __shared__ uint64_t keys[];
    __shared__ unsigned tile, warp_counts[ZS_LISTING_WARPS];
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32, warps = blockDim.x / 32;
    const unsigned own = warp * listing.run, all = warps * listing.run;
    uint8_t *const masks = (uint8_t *)(keys + all);
    uint16_t *const notes = (uint16_t *)(masks + 2 * all) + own * ZS_CHILDREN;
    if (threadIdx.x == 0)
        tile = listing.children ? atomicInc((unsigned *)listing.status, gridDim.x - 1) : blockIdx.x;
    __syncthreads();
    const uint64_t begin = min((uint64_t)tile * all + own, count);
    const unsigned size = (unsigned)min(count - begin, (uint64_t)listing.run), end = own + size;
    parents += begin + lane;
    uint64_t loaded[ZS_LONGEST_RUN / 32];
#pragma unroll
    for (int i = 0; i < ZS_LONGEST_RUN; i += 32) loaded[i / 32] = i < (int)(size - lane) ? parents[i] : 0;
#pragma unroll
    for (unsigned i = 0; i < ZS_LONGEST_RUN; i += 32)
        if (i < size) keys[own + lane + i] = loaded[i / 32] << ZS_DIMENSION;

    unsigned kept = 0;
#pragma unroll 1
    for (unsigned round = own; round < end; round += 32) {
        const unsigned parent = round + lane;
        unsigned stays, within;
        zs_classify(frame, keys[parent] >> ZS_DIMENSION, keep_faces, &stays, &within);
        if (parent >= end) stays = 0;
        masks[parent] = (uint8_t)stays, masks[all + parent] = (uint8_t)within;
        if (!listing.children) continue;
        const unsigned through = kept + sum_through(__popc(stays));
        uint16_t *next = notes + (through - __popc(stays));
#pragma unroll
        for (unsigned child = 0; child < ZS_CHILDREN; child++)
            if (stays >> child & 1) *next++ = (uint16_t)(8 * parent + child);
        kept = __shfl_sync(~0u, through, 31);
    }
    __syncwarp();
    if (8 * lane < size) { /* see ZS_MASK_GROUP */
        ((uint64_t *)(active + begin))[lane] = ((const uint64_t *)(masks + own))[lane];
        if (inside) ((uint64_t *)(inside + begin))[lane] = ((const uint64_t *)(masks + all + own))[lane];
    }
    if (!listing.children) return;

    if (lane == 0) warp_counts[warp] = kept;
    __syncthreads();
    unsigned in_tile = 0, before_warp = 0;
#pragma unroll 1
    for (unsigned w = 0; w < warps; w++)
        in_tile += warp_counts[w], before_warp += w < warp ? warp_counts[w] : 0;
    uint64_t start = look_back(listing.status + 1, listing.launch, tile, in_tile);
    if (tile == gridDim.x - 1 && threadIdx.x == 0) *listing.total = start + in_tile;
    if (start + in_tile > listing.room) return;

    /* Lanes are matched to addresses, so that each store fills whole sectors. */
    start += before_warp;
    uint64_t *const children = listing.children + start;
#pragma unroll 4
    for (int i = (int)lane - (int)(start % 4); i < (int)kept; i += 32) {
        if (i < 0) continue;
        const unsigned note = notes[i];
        children[i] = *(const uint64_t *)((const char *)keys + (note & ~7u)) | (note & 7u);
    }
    if (!listing.first) return;
    unsigned place = (unsigned)start;
#pragma unroll 1
    for (unsigned i = lane; i - lane < size; i += 32) {
        const unsigned many = __popc(masks[own + i]), through = place + sum_through(many);
        if (i < size) listing.first[begin + i] = through - many;
        place = __shfl_sync(~0u, through, 31);
    }
}
