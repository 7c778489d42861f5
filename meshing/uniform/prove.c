/* Runs the topology proof of kernels/proof.h, and lists the unresolved and stray cells that it leaves. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "meshing/uniform/mesher.h"

/* Counts and bounds the cells of the mesh's level that contain those of the list, `deeper` levels down. */
static zs_status count_strays(zs_mesh *mesh, zs_cell_list list, int deeper) {
    zs_strays *strays = &mesh->strays[deeper];
    void *copy = NULL;
    const void *host = NULL;
    ZS_TRY(zs_memory_on_host(mesh->backend, list.keys, list.count * sizeof(zs_cell), &copy, &host));
    const zs_cell *keys = host;
    uint64_t least[3] = {UINT64_MAX, UINT64_MAX, UINT64_MAX}, most[3] = {0};
    for (uint64_t i = 0; i < list.count; i++) {
        if (i && !((keys[i] ^ keys[i - 1]) >> 3 * deeper)) continue;
        uint64_t index[3];
        zs_cell_coordinates(keys[i] >> 3 * deeper, 3, index);
        for (int axis = 0; axis < 3; axis++) {
            if (index[axis] < least[axis]) least[axis] = index[axis];
            if (index[axis] > most[axis]) most[axis] = index[axis];
        }
        strays->cells++;
    }
    free(copy);
    for (int axis = 0; axis < 3; axis++) {
        const double lo = mesh->grid.lo[axis], side = ldexp(mesh->grid.root[axis], -mesh->info.level);
        strays->lo[axis] = lo + (double)least[axis] * side;
        strays->hi[axis] = fmin(lo + (double)(most[axis] + 1) * side, mesh->grid.hi[axis]);
    }
    return ZS_OK;
}

/* Whether subdividing the stray cells at that depth is cheap compared with making the mesh. */
static bool may_subdivide(const zs_mesh *mesh, int deeper) {
    return deeper + 1 < ZS_STRAY_DEPTHS && mesh->info.level + deeper + 1 < ZS_TREE_LEVELS &&
           mesh->strays[deeper].listed <= mesh->info.cells / 16 + 20000;
}

/* Replaces the list with its active children, which are at `level`. */
static zs_status subdivide(const zs_proof_inputs *m, int level, zs_cell_list *list) {
    zs_backend *backend = m->engine->backend;
    zs_batch batch =
        zs_descent_batch(m->engine, m->descent, level, zs_plan_cells(m->engine, level, m->descent->rounding));
    batch.parents = list->keys.data;
    batch.count = list->count;
    zs_buffer masks;
    zs_cell_list next = {0};
    ZS_TRY(zs_memory_take(backend, list->count + ZS_MASK_GROUP, 1, &masks));
    zs_status status = backend->ops->classify(backend, &batch, false, masks.data, NULL);
    if (status == ZS_OK)
        status = backend->ops->expand(backend, batch.parents, batch.count, masks.data, &next.keys, NULL,
                                      &next.count);
    zs_memory_give(backend, &masks);
    zs_memory_give(backend, &list->keys);
    *list = next;
    return status;
}

/* Loose enclosures leave stray cells that subdivision clears, so the list is subdivided while that is cheap.
 * A piece counts its stray cells at every depth, since the joined mesh may have too many to go as deep. The
 * caller releases the list, after a failure too. */
static zs_status refine_strays(zs_mesh *mesh, const zs_proof_inputs *m, zs_cell_list *list) {
    for (int deeper = 0; list->count; deeper++) {
        zs_strays *strays = &mesh->strays[deeper];
        strays->listed = list->count;
        strays->is_last = !may_subdivide(mesh, deeper);
        if (strays->is_last || mesh->only) ZS_TRY(count_strays(mesh, *list, deeper));
        if (strays->is_last) break;
        ZS_TRY(subdivide(m, mesh->info.level + deeper + 1, list));
    }
    zs_mesh_report_strays(mesh);
    return ZS_OK;
}

void zs_mesh_report_strays(zs_mesh *mesh) {
    int deeper = 0;
    while (!mesh->strays[deeper].is_last && may_subdivide(mesh, deeper)) deeper++;
    const zs_strays *strays = &mesh->strays[deeper];
    mesh->info.stray_cells = strays->cells;
    memcpy(mesh->info.stray_lo, strays->lo, sizeof strays->lo);
    memcpy(mesh->info.stray_hi, strays->hi, sizeof strays->hi);
}

/* Lists the cells in the masks. Counting first avoids an allocation for the usual, empty list. */
static zs_status list_cells(zs_backend *backend, const zs_blocks *blocks, const uint8_t *masks,
                            zs_buffer *list, uint64_t *count) {
    ZS_TRY(backend->ops->expand(backend, blocks->keys, blocks->count, masks, NULL, NULL, count));
    return *count ? backend->ops->expand(backend, blocks->keys, blocks->count, masks, list, NULL, count)
                  : ZS_OK;
}

/* Clears the masks of the halo's blocks, which another piece reports. */
static zs_status clear_halo(zs_backend *backend, const zs_blocks *blocks, uint8_t *masks) {
    const uint64_t begin = blocks->own[0], end = blocks->own[1];
    if (begin) ZS_TRY(backend->ops->fill(backend, masks, 0, begin));
    return end < blocks->count ? backend->ops->fill(backend, masks + end, 0, blocks->count - end) : ZS_OK;
}

enum { UNRESOLVED, STRAY, OUT_OF_RANGE, MASKS };

static zs_status prove_with(zs_mesh *mesh, const zs_proof_inputs *m, zs_buffer masks[MASKS],
                            zs_cell_list *strays) {
    zs_backend *backend = mesh->backend;
    const zs_blocks *blocks = m->blocks;
    const int level = mesh->info.level;
    for (int i = 0; i < MASKS; i++)
        ZS_TRY(zs_memory_take(backend, (uint64_t)blocks->count + ZS_MASK_GROUP, 1, &masks[i]));
    zs_proof proof = {
        blocks->slack, masks[OUT_OF_RANGE].data, masks[UNRESOLVED].data, masks[STRAY].data, {0}, {0}};
    /* A box that is one cell thick may be any amount thinner than a whole cell. */
    for (int axis = 0; axis < 3; axis++) {
        proof.half[axis] =
            fmin(ldexp(mesh->grid.root[axis], -level), mesh->grid.hi[axis] - mesh->grid.lo[axis]) / 2;
        proof.shortening[axis] = 2 * proof.half[axis] / zs_grid_last_length(&m->engine->grid, axis, level);
    }
    const zs_batch batch = zs_descent_batch(m->engine, m->descent, level, m->method);
    const zs_proof_job job = {zs_batch_context(backend, &batch), *blocks, m->tree, proof};
    ZS_TRY(zs_backend_launch(backend, (zs_launch){ZS_JOB(prove_blocks, &job), .items = blocks->count,
                                                  .method = batch.method, .questions = 9, .grain = 512}));
    for (int i = 0; i < MASKS; i++) ZS_TRY(clear_halo(backend, blocks, masks[i].data));
    ZS_TRY(list_cells(backend, blocks, proof.unresolved, &mesh->buffers[ZS_MESH_UNRESOLVED],
                      &mesh->info.unresolved_cells));
    if (!mesh->info.unresolved_cells) return ZS_OK;
    if (isfinite(m->descent->exact_range_factor))
        ZS_TRY(backend->ops->expand(backend, blocks->keys, blocks->count, proof.out_of_range, NULL, NULL,
                                    &mesh->blocks_out_of_range));
    if (mesh->blocks_out_of_range) return ZS_OK;
    ZS_TRY(list_cells(backend, blocks, proof.stray, &strays->keys, &strays->count));
    return refine_strays(mesh, m, strays);
}

zs_status zs_mesh_prove(zs_mesh *mesh, const zs_proof_inputs *inputs) {
    zs_buffer masks[MASKS] = {{0}};
    zs_cell_list strays = {0};
    const zs_status status = prove_with(mesh, inputs, masks, &strays);
    for (int i = 0; i < MASKS; i++) zs_memory_give(mesh->backend, &masks[i]);
    zs_memory_give(mesh->backend, &strays.keys);
    return status;
}

zs_status zs_mesh_unresolved_cells(zs_mesh *mesh, const zs_cell **cells, uint64_t *count) {
    if (cells) *cells = NULL;
    if (count) *count = 0;
    if (!mesh || !cells || !count) return ZS_FAIL(ZS_BAD_INPUT, "zs_mesh_unresolved_cells was given NULL");
    if (!mesh->info.unresolved_cells || mesh->on_worker_rank) return ZS_OK;
    const int array = ZS_MESH_UNRESOLVED;
    if (!mesh->buffers[array].data && !mesh->spills[array].size && !mesh->host_copies[array])
        return ZS_FAIL(
            ZS_UNSUPPORTED,
            "a plain mesh, or one of a direct callback, has no proof and so no list of unresolved cells");
    const void *host = NULL;
    ZS_TRY(zs_mesh_on_host(mesh, array, &host));
    *cells = host;
    *count = mesh->info.unresolved_cells;
    return ZS_OK;
}
