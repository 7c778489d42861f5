/* Meshing on the CPU. */
#include <stdatomic.h>
#include <string.h>

#include "base/error.h"
#include "engine/cpu/cpu.h"
#include "meshing/cpu/place.h"
#include "meshing/mesher.h"

enum { PIECE = 8 * ZS_TILE, AHEAD = 8 };

typedef struct linking {
    const zs_tree_level *level;
    const uint32_t *parent_links;
    uint32_t *links;
} linking;

ZS_CLONED static void link_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    (void)worker;
    const linking work = *(const linking *)context;
    const zs_tree_level level = *work.level;
    for (uint64_t i = begin; i < end; i++)
        zs_link_children(&level, work.parent_links, (uint32_t)i, work.links);
}

static zs_status link_level(zs_backend *backend, const zs_tree_level *level, const uint32_t *parent_links,
                            uint32_t *links) {
    zs_cpu_for(backend, level->parents, PIECE, link_piece, &(linking){level, parent_links, links});
    return ZS_OK;
}

typedef struct signing {
    zs_cpu_job job;
    const zs_batch *batch;
    const zs_tree *tree;
    uint32_t *negative, *doubtful;
} signing;

static void quick_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    const signing *work = context;
    const zs_evaluator evaluator = zs_cpu_evaluator(&work->job, worker);
    work->job.interpreter->corners(&evaluator, &work->batch->frame, work->batch->parents + begin, end - begin,
                                   work->negative + begin, work->doubtful + begin);
}

enum { DOUBTS = 128 };

/* Corners waiting to fill the lanes: for each, a probe at it and one beside it. */
typedef struct doubts {
    zs_probe probes[2 * DOUBTS];
    uint64_t blocks[DOUBTS];
    uint8_t bits[DOUBTS];
    size_t count;
} doubts;

static zs_probe beside_corner(const zs_tree *tree, zs_probe probe, int attempt) {
    for (int axis = 0; axis < 3; axis++)
        probe.nudge[axis] = zs_nudge(tree, axis, probe.corner[axis], attempt);
    return probe;
}

static void settle(const signing *work, int worker, doubts *d) {
    const zs_evaluator evaluator = zs_cpu_evaluator(&work->job, worker);
    zs_enclosure f[2 * DOUBTS];
    work->job.interpreter->probe(&evaluator, &work->batch->frame, d->probes, 2 * d->count, f);
    for (int attempt = 1; attempt < ZS_NUDGES; attempt++) {
        zs_probe again[DOUBTS];
        zs_enclosure *open[DOUBTS], further[DOUBTS];
        size_t count = 0;
        for (size_t i = 1; i < 2 * d->count; i += 2)
            if (!zs_nudge_tells(f[i].lo, f[i].hi, f[i].flags))
                again[count] = beside_corner(work->tree, d->probes[i], attempt), open[count++] = &f[i];
        if (!count) break;
        work->job.interpreter->probe(&evaluator, &work->batch->frame, again, count, further);
        for (size_t i = 0; i < count; i++) *open[i] = further[i];
    }
    for (size_t i = 0; i < d->count; i++) {
        const zs_enclosure at = f[2 * i], beside = f[2 * i + 1];
        if (zs_corner_is_negative(work->tree, d->probes[2 * i].corner, at.lo, at.hi, at.flags, beside.hi,
                                  beside.flags))
            work->negative[d->blocks[i]] |= 1u << d->bits[i];
    }
    d->count = 0;
}

static void careful_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    const signing *work = context;
    doubts d;
    d.count = 0;
    for (uint64_t block = begin; block < end; block++)
        for (uint32_t rest = work->doubtful[block]; rest; rest &= rest - 1) {
            zs_probe probe = {0};
            if (!zs_block_corner(work->tree, work->batch->parents[block], zs_lowest_bit(rest), probe.corner))
                continue;
            d.probes[2 * d.count] = probe;
            d.probes[2 * d.count + 1] = beside_corner(work->tree, probe, 0);
            d.blocks[d.count] = block, d.bits[d.count] = (uint8_t)zs_lowest_bit(rest);
            if (++d.count == DOUBTS) settle(work, worker, &d);
        }
    if (d.count) settle(work, worker, &d);
}

static zs_status sign_corners(zs_backend *backend, const zs_batch *quick, const zs_batch *careful,
                              const zs_tree *tree, uint32_t *negative) {
    zs_buffer doubtful;
    ZS_TRY(zs_memory_take(backend, quick->count, sizeof(uint32_t), &doubtful));
    signing work = {.batch = quick, .tree = tree, .negative = negative, .doubtful = doubtful.data};
    zs_status status = zs_cpu_prepare(backend, quick->method, &work.job);
    if (status == ZS_OK) {
        zs_cpu_for(backend, quick->count, zs_cpu_piece(backend, 3), quick_piece, &work);
        work.batch = careful;
        status = zs_cpu_prepare(backend, careful->method, &work.job);
    }
    if (status == ZS_OK) zs_cpu_for(backend, careful->count, (uint64_t)4 * PIECE, careful_piece, &work);
    zs_memory_give(backend, &doubtful);
    return status;
}

/* Leaves each tile's own tally in the entry after it. */
ZS_CLONED static void count_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    (void)worker;
    const zs_blocks blocks = *(const zs_blocks *)context;
    for (uint64_t first = begin; first < end; first += ZS_TILE) {
        zs_tally tally = {0};
        for (uint32_t block = (uint32_t)first; block < first + ZS_TILE && block < end; block++) {
            const zs_block_record own = zs_block_count(&blocks, block);
            blocks.records[block] = (zs_block_record){own.edges, own.corners, (uint16_t)tally.vertices,
                                                      (uint16_t)tally.triangles};
            tally.vertices += own.first_vertex, tally.triangles += own.first_triangle;
            tally.cells += zs_block_active_cells(&blocks, block);
        }
        blocks.tiles[first / ZS_TILE + 1] = tally;
    }
}

static zs_status count_blocks(zs_backend *backend, const zs_blocks *blocks, zs_tally *total) {
    zs_cpu_for(backend, blocks->count, PIECE, count_piece, (void *)blocks);
    *total = blocks->tiles[0] = (zs_tally){0};
    for (uint64_t tile = 0; tile * ZS_TILE < blocks->count; tile++) {
        const zs_tally own = blocks->tiles[tile + 1];
        total->vertices += own.vertices, total->triangles += own.triangles, total->cells += own.cells;
        blocks->tiles[tile + 1] = *total;
    }
    return ZS_OK;
}

typedef struct emitting {
    const zs_blocks *blocks;
    zs_placer placer;
    uint32_t *triangles;
    atomic_bool torn;
} emitting;

ZS_CLONED static void emit_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    emitting *work = context;
    const zs_blocks blocks = *work->blocks;
    uint32_t *const sites = work->placer.placement->vertices, *const triangles = work->triangles;
    const unsigned stride = work->placer.placement->doubles ? 6 : 3;
    unsigned whole = 1;
    for (uint32_t block = (uint32_t)begin; block < end; block++) {
        const uint64_t triangle =
            blocks.tiles[block / ZS_TILE].triangles + blocks.records[block].first_triangle;
        whole &= zs_block_emit(&blocks, block, sites + (size_t)stride * zs_first_vertex(&blocks, block),
                               stride, triangles + 3 * triangle);
    }
    if (!whole) atomic_store(&work->torn, true);
    /* While the sites are still in the cache. */
    zs_placer_run(&work->placer, blocks.tiles[begin / ZS_TILE].vertices,
                  blocks.tiles[(end + ZS_TILE - 1) / ZS_TILE].vertices, worker);
}

static zs_status emit_blocks(zs_backend *backend, const zs_blocks *blocks, const zs_placement *placement,
                             uint32_t *triangles, bool *whole) {
    emitting work = {.blocks = blocks, .triangles = triangles};
    ZS_TRY(zs_placer_init(&work.placer, backend, placement));
    zs_cpu_for(backend, blocks->count, PIECE, emit_piece, &work);
    zs_placer_release(&work.placer, backend);
    *whole = !atomic_load(&work.torn);
    return ZS_OK;
}

const zs_mesher_ops zs_cpu_mesher = {link_level, sign_corners, count_blocks, emit_blocks};
