/* Runs the kernels that do not evaluate f, with one thread for each item. */
#include "engine/backend/launch.h"
#include "engine/backend/vulkan/kernels/group.h"

enum { RUN = ZS_VULKAN_RUN_LENGTH };
#define LANES(a, b, c, d) a, b
typedef double run __attribute__((ext_vector_type(RUN)));

ZS_INLINE run if_positive(run test, run a, run b) {
    return (run){test.x > 0 ? a.x : b.x, test.y > 0 ? a.y : b.y};
}

ZS_INLINE void fetch_soon(ZS_UNUSED const double *at, ZS_UNUSED int ahead) {}

#include "engine/backend/plain_bodies.inl"

/* Stores the workgroup's total, which is added up in a fixed order. */
ZS_INLINE void reduce(zs_reduction total) {
    static zs_reduction totals[ZS_PLAIN_THREADS / 2];
    const uint32_t own = zs_thread();
    SVNA_NO_UNROLL for (uint32_t half = ZS_PLAIN_THREADS / 2; half; half /= 2) {
        if (own - half < half) totals[own - half] = total;
        zs_spirv_barrier();
        if (own < half) zs_reduction_add(&total, totals[own]);
        zs_spirv_barrier();
    }
    if (own == 0) ZS_LAUNCH.totals[zs_group_index()] = total;
}

/* This kernel reduces the workgroups' totals of an earlier launch. */
typedef const zs_reduction *fold_job;
ZS_KERNEL(fold, fold_job) {
    zs_reduction_add(total, (*job)[item]);
}

#define RUN_PLAIN(name, type, traits)                                                                        \
    ZS_ENTRY(name) {                                                                                         \
        ZS_TAKE_JOB(type);                                                                                   \
        const uint64_t item = zs_thread_index();                                                             \
        zs_reduction total = zs_reduction_empty();                                                           \
        if (item < ZS_LAUNCH.items && (traits)&ZS_BY_DIMENSION && zs_dimension == 2)                         \
            zs_kernel_##name(job, 2, item, &total);                                                          \
        else if (item < ZS_LAUNCH.items)                                                                     \
            zs_kernel_##name(job, 3, item, &total);                                                          \
        if ((traits)&ZS_REDUCES) reduce(total);                                                              \
    }
ZS_PLAIN_KERNELS(RUN_PLAIN)
RUN_PLAIN(fold, fold_job, ZS_REDUCES)

/* Replaces count_blocks, with a workgroup for each tile. The three counts are packed for one scan. */
ZS_ENTRY(count_tiles) {
    ZS_TAKE_JOB(zs_blocks);
    const uint32_t block = (uint32_t)zs_thread_index();
    zs_block_record record = {0, 0, 0, 0};
    uint64_t own = 0, all;
    if (block < job->count) {
        record = zs_block_count(job, block);
        own = record.first_vertex | (uint64_t)record.first_triangle << 16 |
              (uint64_t)zs_block_active_cells(job, block) << 32;
    }
    const uint64_t before = zs_group_scan64(own, &all);
    if (block < job->count)
        job->records[block] =
            (zs_block_record){record.edges, record.corners, (uint16_t)before, (uint16_t)(before >> 16)};
    if (zs_thread() == 0)
        job->tiles[zs_group_index()] = (zs_mesh_counts){all & 0xffff, all >> 16 & 0xffff, all >> 32};
}

/* Shared memory is made of whole words. */
typedef uint32_t zs_short_note;
#define ZS_GROUP_INLINE ZS_INLINE
#define ZS_READ_QUAD(quad) (*(quad))
#include "engine/backend/gpu/emit_tile.inl"

ZS_ENTRY(emit_tiles) {
    ZS_TAKE_JOB(zs_emit_job);
    static zs_tile_notes notes;
    zs_emit_tile(job, &notes, (uint32_t)zs_group_index(), zs_thread());
}
