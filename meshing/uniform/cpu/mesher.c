/* Meshing on the CPU. */
#include <stdatomic.h>
#include <string.h>

#include "base/error.h"
#include "engine/backend/cpu/cpu.h"
#include "meshing/uniform/cpu/place.h"
#include "meshing/uniform/cpu/prove.h"
#include "meshing/uniform/cpu/signs.h"

enum { PIECE = 8 * ZS_TILE };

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

typedef struct sharing {
    const zs_blocks *blocks;
    const zs_tree *tree;
    uint32_t *negative;
} sharing;

ZS_CLONED static void share_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    (void)worker;
    const sharing work = *(const sharing *)context;
    const zs_blocks blocks = *work.blocks;
    for (uint64_t i = begin; i < end; i++)
        work.negative[i] = zs_shared_corners(&blocks, work.tree, (uint32_t)i);
}

static zs_status share_corners(zs_backend *backend, const zs_blocks *blocks, const zs_tree *tree,
                               uint32_t *negative) {
    zs_cpu_for(backend, blocks->count, PIECE, share_piece, &(sharing){blocks, tree, negative});
    return ZS_OK;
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
    zs_placer_run(&work->placer, &blocks, begin, end, worker);
}

static zs_status emit_blocks(zs_backend *backend, const zs_blocks *blocks, const zs_placement *placement,
                             uint32_t *triangles, bool *whole) {
    emitting work = {.blocks = blocks, .triangles = triangles};
    ZS_TRY(zs_placer_init(&work.placer, backend, placement));
    const zs_status status = zs_cpu_run(backend, blocks->count, PIECE, emit_piece, &work);
    zs_placer_release(&work.placer, backend);
    *whole = !atomic_load(&work.torn);
    return status;
}

static void shade_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    const emitting *work = context;
    zs_placer_run(&work->placer, work->blocks, begin, end, worker);
}

static zs_status shade(zs_backend *backend, const zs_blocks *blocks, const zs_placement *placement) {
    emitting work = {.blocks = blocks};
    ZS_TRY(zs_placer_init(&work.placer, backend, placement));
    const zs_status status = zs_cpu_run(backend, blocks->count, PIECE, shade_piece, &work);
    zs_placer_release(&work.placer, backend);
    return status;
}

const zs_mesher_ops zs_cpu_mesher = {
    link_level, zs_cpu_sign_corners, share_corners, count_blocks, emit_blocks, shade, zs_cpu_prove, NULL};
