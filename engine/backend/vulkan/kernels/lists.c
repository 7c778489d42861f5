/* Prefix sums, the kernels that turn masks of children into lists of cells, and the device's probe. */
#include "engine/backend/vulkan/kernels/group.h"

/* Returns the masks of the thread's ZS_LIST_ROUNDS parents, a byte each. An array of masks has room for whole
 * words. */
ZS_INLINE uint32_t masks_of_thread(const zs_list_job *job) {
    _Static_assert(ZS_LIST_ROUNDS == 4, "the masks of a thread are one word");
    const uint64_t first = zs_thread_index() * ZS_LIST_ROUNDS;
    if (first >= ZS_LAUNCH.items) return 0;
    const uint64_t left = ZS_LAUNCH.items - first;
    return *(const uint32_t *)(job->masks + first) & (left < 4 ? (1u << 8 * left) - 1 : ~0u);
}

ZS_ENTRY(count_children) {
    ZS_TAKE_JOB(zs_list_job);
    uint32_t all;
    (void)zs_group_scan32(zs_popcount(masks_of_thread(job)), &all);
    if (zs_thread() == 0) job->starts[zs_group_index()] = all;
}

/* Each child is first noted in shared memory, as its parent's place in the tile and its own number. All
 * threads then share out the notes, so that they write adjacent keys. Two notes fill a word. A list of one
 * tile has no `starts`, and gives its total here. */
ZS_ENTRY(list_children) {
    ZS_TAKE_JOB(zs_list_job);
    enum { TILE = ZS_LIST_THREADS * ZS_LIST_ROUNDS };
    static uint32_t notes[TILE * 8 / 2];
    const uint64_t tile = zs_group_index() * TILE, start = job->starts ? job->starts[zs_group_index()] : 0;
    const uint32_t masks = masks_of_thread(job), own = zs_thread() * ZS_LIST_ROUNDS;
    uint32_t all, place = zs_group_scan32(zs_popcount(masks), &all);
    SVNA_UNROLL for (uint32_t i = 0; i < ZS_LIST_ROUNDS; i++) if (job->first && tile + own + i < ZS_LAUNCH.items)
        job->first[tile + own + i] = (uint32_t)start + place + zs_popcount(masks & ((1u << 8 * i) - 1));
    for (uint32_t i = zs_thread(); 2 * i < all; i += ZS_LIST_THREADS) notes[i] = 0;
    zs_spirv_barrier();
    for (uint32_t rest = masks; rest; rest &= rest - 1, place++)
        (void)zs_spirv_atomic32(SpvOpAtomicOr, &notes[place / 2], (8 * own + (uint32_t)__builtin_ctz(rest)) << place % 2 * 16);
    zs_spirv_barrier();
    for (uint32_t i = zs_thread(); i < all; i += ZS_LIST_THREADS) {
        const uint32_t note = notes[i / 2] >> i % 2 * 16 & 0xffff;
        job->children[start + i] = job->parents[tile + note / 8] << zs_dimension | note % 8;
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
    SVNA_UNROLL for (uint64_t round = 0; round < ZS_LIST_ROUNDS; round++) {
        const uint64_t cell = (zs_group_index() * ZS_LIST_ROUNDS + round) * ZS_LIST_THREADS + zs_thread();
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
        const uint32_t half = (union { float value; uint32_t bits; }){b / 2}.bits;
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
