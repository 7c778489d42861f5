/* Prefix sums, the kernels that turn masks of children into lists of cells, and the device's probe. */
#include "engine/backend/vulkan/kernels/group.h"

/* Returns four parents' masks, a byte each. An array of masks has room for whole words. */
ZS_INLINE uint32_t masks_from(const zs_list_job *job, uint64_t first) {
    if (first >= ZS_LAUNCH.items) return 0;
    const uint64_t left = ZS_LAUNCH.items - first;
    return *(const uint32_t *)(job->masks + first) & (left < 4 ? (1u << 8 * left) - 1 : ~0u);
}

/* The threads of a tile each take an equal run of its masks. */
ZS_ENTRY(count_children) {
    ZS_TAKE_JOB(zs_list_job);
    enum { THREADS = ZS_LIST_THREADS / ZS_COUNTED_TILES, RUN = ZS_LIST_TILE / THREADS };
    static uint32_t counts[ZS_LIST_THREADS];
    uint32_t count = 0;
    SVNA_UNROLL for (uint32_t i = 0; i < RUN; i += 4) count +=
        zs_popcount(masks_from(job, zs_thread_index() * RUN + i));
    counts[zs_thread()] = count;
    zs_spirv_barrier();
    const uint64_t tile = zs_group_index() * ZS_COUNTED_TILES + zs_thread();
    if (zs_thread() >= ZS_COUNTED_TILES || tile * ZS_LIST_TILE >= ZS_LAUNCH.items) return;
    count = 0;
    SVNA_UNROLL for (uint32_t i = 0; i < THREADS; i++) count += counts[zs_thread() * THREADS + i];
    job->starts[tile] = count;
}

/* Each child is first noted in shared memory, as its parent's place in the tile and its own number. All
 * threads then share out the notes, so that they write adjacent keys. A gap after every 32 notes spreads them
 * over the memory's banks. A list of one tile may have no `starts`, and then gives its total here. */
ZS_ENTRY(list_children) {
    ZS_TAKE_JOB(zs_list_job);
    static uint32_t notes[ZS_LIST_TILE * 8 / 32 * 33];
    static uint64_t keys[ZS_LIST_TILE];
    const uint64_t tile = zs_group_index() * ZS_LIST_TILE,
                   start = job->starts ? job->starts[zs_group_index()] : 0;
    const uint32_t size =
        ZS_LAUNCH.items - tile < ZS_LIST_TILE ? (uint32_t)(ZS_LAUNCH.items - tile) : ZS_LIST_TILE;
    const uint32_t own = 4 * zs_thread(), masks = masks_from(job, tile + own);
    uint64_t loaded[4];
    SVNA_UNROLL for (uint32_t i = 0, at = zs_thread(); i < 4; i++, at += ZS_LIST_THREADS) loaded[i] =
        at < size ? job->parents[tile + at] : 0;
    uint32_t all, place = zs_group_scan32(zs_popcount(masks), &all);
    SVNA_UNROLL for (uint32_t i = 0; i < 4; i++) if (job->first && own + i < size)
        job->first[tile + own + i] = (uint32_t)start + place + zs_popcount(masks & ((1u << 8 * i) - 1));
    SVNA_UNROLL for (uint32_t bit = 0; bit < 32; bit++) {
        if (bit % 8 >= 1u << zs_dimension) continue;
        if (masks >> bit & 1) notes[place + place / 32] = 8 * own + bit;
        place += masks >> bit & 1;
    }
    SVNA_UNROLL for (uint32_t i = 0; i < 4; i++) keys[zs_thread() + i * ZS_LIST_THREADS] = loaded[i]
                                                                                           << zs_dimension;
    zs_spirv_barrier();
    uint64_t *children = job->children + start;
    for (uint32_t i = zs_thread(); i < all && start + all <= job->room; i += ZS_LIST_THREADS) {
        const uint32_t note = notes[i + i / 32];
        children[i] = keys[note / 8] | note % 8;
    }
    if (!job->starts && zs_thread() == 0) *job->total = all;
}

/* An exclusive prefix sum over the workgroup's range. Each thread takes a run of the range. */
ZS_ENTRY(scan) {
    ZS_TAKE_JOB(zs_scan_job);
    const uint64_t range = zs_group_index(), run = job->each / ZS_LIST_THREADS;
    const uint64_t first = range * job->each + zs_thread() * run;
    const uint64_t end = first + run < ZS_LAUNCH.items ? first + run : ZS_LAUNCH.items;
    for (uint32_t k = 0; k < job->width; k++) {
        const uint64_t start = job->starts ? job->starts[range * job->width + k] : 0;
        uint64_t sum = 0, all;
        for (uint64_t i = first; i < end; i++) sum += job->entries[i * job->width + k];
        sum = start + zs_group_scan64(sum, &all);
        for (uint64_t i = first; i < end && job->writes; i++) {
            const uint64_t entry = job->entries[i * job->width + k];
            job->entries[i * job->width + k] = sum;
            sum += entry;
        }
        if (job->ends && zs_thread() == 0) job->ends[range * job->width + k] = start + all;
    }
}

ZS_ENTRY(digest) {
    ZS_TAKE_JOB(zs_list_job);
    uint64_t sum = 0, all;
    SVNA_UNROLL for (uint64_t round = 0; round < ZS_LIST_TILE / ZS_LIST_THREADS; round++) {
        const uint64_t cell = zs_group_index() * ZS_LIST_TILE + round * ZS_LIST_THREADS + zs_thread();
        if (cell < ZS_LAUNCH.items) sum += zs_cell_mix(job->parents[cell]);
    }
    (void)zs_group_scan64(sum, &all);
    if (zs_thread() == 0) zs_atomic_add(job->total, all);
}

typedef zs_trial *probe_job;

ZS_ENTRY(probe) {
    ZS_TAKE_JOB(probe_job);
    zs_trial *trial = *job + zs_thread_index();
    uint32_t all;
    trial->scanned = zs_group_scan32(zs_thread(), &all);
    {
        const float a = trial->in32[0], b = trial->in32[1], c = trial->in32[2];
        const uint32_t half = (union {
                                  float value;
                                  uint32_t bits;
                              }){b / 2}
                                  .bits;
        if (!isnan(b)) zs_atomic_extremum(&(*job)->least, half, false);
        if (!isnan(b)) zs_atomic_extremum(&(*job)->most, half, true);
#define ZS_PROBED(name) name##f
#define TRY(name, value) trial->out32[ZS_PROBE_##name] = (float)(value);
        ZS_PROBES(TRY)
#undef TRY
#undef ZS_PROBED
    }
    const double a = trial->in64[0], b = trial->in64[1], c = trial->in64[2];
#define ZS_PROBED(name) name
#define TRY(name, value) trial->out64[ZS_PROBE_##name] = (double)(value);
    ZS_PROBES(TRY)
}
