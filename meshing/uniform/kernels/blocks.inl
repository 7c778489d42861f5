/* The mesher's kernels that do not evaluate f. */
#include "meshing/uniform/kernels/jobs.h"

ZS_KERNEL(link_children, zs_link_job) {
    zs_link_children(&job->level, job->parent_links, (uint32_t)item, job->links);
}

ZS_KERNEL(share_corners, zs_share_job) {
    job->negative[item] = zs_shared_corners(&job->blocks, job->tree, (uint32_t)item);
}

/* An item is a tile. The kernel fills in the records of its blocks, and the tile's own counts. */
ZS_KERNEL(count_blocks, zs_blocks) {
    const uint32_t first = (uint32_t)item * ZS_TILE;
    zs_mesh_counts counts = {0, 0, 0};
    for (uint32_t block = first; block < first + ZS_TILE && block < job->count; block++) {
        const zs_block_record own = zs_block_count(job, block);
        const zs_block_record record = {own.edges, own.corners, (uint16_t)counts.vertices,
                                        (uint16_t)counts.triangles};
        job->records[block] = record;
        counts.vertices += own.first_vertex;
        counts.triangles += own.first_triangle;
        counts.cells += zs_block_active_cells(job, block);
    }
    job->tiles[item] = counts;
}

ZS_KERNEL(emit_blocks, zs_emit_job) {
    const zs_blocks *blocks = &job->blocks;
    const uint32_t block = (uint32_t)item;
    const uint64_t triangle =
        blocks->tiles[block / ZS_TILE].triangles + blocks->records[block].first_triangle;
    uint32_t *sites = job->sites + (uint64_t)job->stride * zs_first_vertex(blocks, block);
    if (!zs_block_emit(blocks, block, sites, job->stride, job->triangles + 3 * triangle))
        zs_store_shared_byte(job->missing_vertex, 1);
}
