/* The kernel that classifies each parent's children and, if asked, lists the active ones in the same pass. It
 * is for short tapes in the stencil layout.
 *
 * Classifying is compute-bound and listing is memory-bound, so in one kernel they overlap. A block takes a
 * tile of parents, and each warp a run of those. The block finds its place in the list by decoupled
 * look-back. */
#include "engine/backend/cuda/kernels/masks.cu"
#include "engine/backend/cuda/kernels/look_back.cu"

/* A warp's shared memory. Until its place in the list is known, a child is kept as a note: the byte offset of
 * its parent in `keys`, plus its child number. */
struct stage {
    uint64_t keys[ZS_LONGEST_RUN]; /* The key of each parent's first child. */
    uint8_t active[ZS_LONGEST_RUN], inside[ZS_LONGEST_RUN];
    uint16_t notes[ZS_LONGEST_RUN * ZS_CHILDREN];
};
static_assert(sizeof(stage) == ZS_STAGE_BYTES(ZS_DIMENSION), "the host sets this much aside");
static_assert(ZS_LONGEST_RUN == 8 * 32, "the masks of a run are a word for each lane");

ZS_INLINE void classify_run(stage &own, const zs_frame &frame, const uint64_t *__restrict__ parents,
                            unsigned size, int keep_faces) {
    const unsigned lane = threadIdx.x % 32;
    uint64_t loaded[ZS_LONGEST_RUN / 32];
#pragma unroll
    for (int i = 0; i < ZS_LONGEST_RUN; i += 32)
        loaded[i / 32] = i < (int)(size - lane) ? (parents + lane)[i] : 0;
#pragma unroll
    for (int i = 0; i < ZS_LONGEST_RUN; i += 32) own.keys[lane + i] = loaded[i / 32] << ZS_DIMENSION;
#pragma unroll 1
    for (unsigned round = 0; round < size; round += 32) {
        const unsigned parent = round + lane;
        unsigned stays, within;
        zs_classify(frame, own.keys[parent] >> ZS_DIMENSION, keep_faces, &stays, &within);
        own.active[parent] = parent < size ? (uint8_t)stays : 0;
        own.inside[parent] = (uint8_t)within;
    }
    __syncwarp();
}

/* Writes the notes for the lane's eight parents, whose children start at `place` in the warp's run. */
ZS_INLINE void note_children(stage &own, uint64_t masks, unsigned place) {
    uint16_t *next = own.notes + place;
#pragma unroll 1
    for (unsigned i = 0, note = threadIdx.x % 32 * 64; i < 8; i++, note += 8, masks >>= 8) {
#pragma unroll
        for (unsigned child = 0; child < ZS_CHILDREN; child++)
            if ((unsigned)masks >> child & 1) *next++ = (uint16_t)(note + child);
    }
    __syncwarp();
}

ZS_INLINE uint64_t noted_child(const stage &own, unsigned note) {
    return *(const uint64_t *)((const char *)own.keys + (note & ~7u)) | (note & 7u);
}

/* The first few stores align the pointer, so that the rest fill whole 32-byte sectors. */
ZS_INLINE void write_children(const stage &own, unsigned kept, uint64_t *list, uint64_t start) {
    const unsigned lane = threadIdx.x % 32, head = min((unsigned)-start % 4, kept);
    uint64_t *to = list + start + lane;
    const uint16_t *from = own.notes + lane;
    if (lane < head) *to = noted_child(own, *from);
    to += head;
    from += head;
#pragma unroll 1
    for (unsigned left = (kept - head) / 128; left; left--, from += 128, to += 128) {
        uint64_t batch[4];
#pragma unroll
        for (int k = 0; k < 4; k++) batch[k] = noted_child(own, from[32 * k]);
#pragma unroll
        for (int k = 0; k < 4; k++) to[32 * k] = batch[k];
    }
#pragma unroll 1
    for (; from < own.notes + kept; from += 32, to += 32) *to = noted_child(own, *from);
}

ZS_INLINE void write_firsts(const stage &own, unsigned size, uint32_t *first, unsigned place) {
#pragma unroll 1
    for (unsigned round = 0; round < size; round += 32) {
        const unsigned parent = round + threadIdx.x % 32, many = __popc(own.active[parent]);
        const unsigned through = place + zs_warp_inclusive_sum(many);
        if (parent < size) first[parent] = through - many;
        place = __shfl_sync(~0u, through, 31);
    }
}

extern "C" __global__ void __launch_bounds__(32 * ZS_LISTING_WARPS)
    zs_kernel(const zs_frame frame, const uint64_t *__restrict__ parents, uint64_t count, int keep_faces,
              uint8_t *__restrict__ active, uint8_t *__restrict__ inside, const zs_listing listing) {
    extern __shared__ stage stages[];
    __shared__ unsigned tile, warp_counts[ZS_LISTING_WARPS];
    const unsigned lane = threadIdx.x % 32, warp = zs_warp_uniform(threadIdx.x / 32), warps = blockDim.x / 32;
    stage &own = stages[warp];
    if (threadIdx.x == 0)
        tile = listing.children ? atomicInc((unsigned *)listing.status, listing.tiles - 1) : zs_block_index();
    __syncthreads();
    const uint64_t begin = min(((uint64_t)tile * warps + warp) * listing.run, count);
    const unsigned size = zs_warp_uniform((unsigned)min(count - begin, (uint64_t)listing.run));
    classify_run(own, frame, parents + begin, size, keep_faces);

    uint64_t masks = 0;
    if (8 * lane < size) { /* ZS_MASK_GROUP leaves room for whole uint64. */
        ((uint64_t *)(active + begin))[lane] = masks = ((const uint64_t *)own.active)[lane];
        if (inside) ((uint64_t *)(inside + begin))[lane] = ((const uint64_t *)own.inside)[lane];
    }
    if (!listing.children) return;

    const unsigned through = zs_warp_inclusive_sum(__popcll(masks)), kept = __shfl_sync(~0u, through, 31);
    if (lane == 0) warp_counts[warp] = kept;
    __syncthreads();
    const unsigned theirs = lane < warps ? warp_counts[lane] : 0;
    const unsigned in_tile = zs_warp_sum(theirs), before_warp = zs_warp_sum(lane < warp ? theirs : 0);
    zs_publish_count(listing.status + 1, listing.launch, (int)tile, in_tile);
    note_children(own, masks, through - __popcll(masks));
    const uint64_t start = zs_look_back(listing.status + 1, listing.launch, (int)tile, in_tile);
    if (tile == listing.tiles - 1 && threadIdx.x == 0) *listing.total = start + in_tile;
    if (start + in_tile > listing.room) return;
    write_children(own, kept, listing.children, start + before_warp);
    if (listing.first) write_firsts(own, size, listing.first + begin, (unsigned)start + before_warp);
}
