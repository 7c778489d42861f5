/* The proof of a mesh's topology: running it, and listing what it leaves open. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "meshing/mesher.h"

static zs_status bound_strays(zs_mesh *mesh, zs_buffer list) {
    void *copy = NULL;
    const void *host = NULL;
    ZS_TRY(zs_memory_on_host(mesh->backend, list, mesh->info.stray_cells * sizeof(zs_cell), &copy, &host));
    uint64_t least[3] = {UINT64_MAX, UINT64_MAX, UINT64_MAX}, most[3] = {0};
    for (uint64_t i = 0; i < mesh->info.stray_cells; i++) {
        uint64_t index[3];
        zs_cell_coordinates(((const zs_cell *)host)[i], 3, index);
        for (int axis = 0; axis < 3; axis++) {
            if (index[axis] < least[axis]) least[axis] = index[axis];
            if (index[axis] > most[axis]) most[axis] = index[axis];
        }
    }
    free(copy);
    for (int axis = 0; axis < 3; axis++) {
        const double lo = mesh->grid.lo[axis], side = ldexp(mesh->grid.root[axis], -mesh->info.level);
        mesh->info.stray_lo[axis] = lo + (double)least[axis] * side;
        mesh->info.stray_hi[axis] = fmin(lo + (double)(most[axis] + 1) * side, mesh->grid.hi[axis]);
    }
    return ZS_OK;
}

/* Counting first spares the usual, empty list its memory. */
static zs_status list_cells(zs_backend *backend, const zs_blocks *blocks, const uint8_t *masks,
                            zs_buffer *list, uint64_t *count) {
    ZS_TRY(backend->ops->expand(backend, blocks->keys, blocks->count, masks, NULL, NULL, count));
    return *count ? backend->ops->expand(backend, blocks->keys, blocks->count, masks, list, NULL, count)
                  : ZS_OK;
}

enum { UNRESOLVED, STRAY, STRAY_LIST, BUFFERS };

static zs_status prove_with(zs_mesh *mesh, const zs_mesher_ops *ops, const zs_batch *batch,
                            const zs_tree *tree, const zs_blocks *blocks, zs_buffer buffers[BUFFERS]) {
    zs_backend *backend = mesh->backend;
    ZS_TRY(zs_memory_take(backend, (uint64_t)blocks->count + ZS_MASK_GROUP, 1, &buffers[UNRESOLVED]));
    ZS_TRY(zs_memory_take(backend, (uint64_t)blocks->count + ZS_MASK_GROUP, 1, &buffers[STRAY]));
    zs_proof proof = {blocks->slack, buffers[UNRESOLVED].data, buffers[STRAY].data, {0}};
    for (int axis = 0; axis < 3; axis++)
        proof.half[axis] = ldexp(mesh->grid.root[axis], -mesh->info.level - 1);
    ZS_TRY(ops->prove(backend, batch, tree, blocks, &proof));
    ZS_TRY(list_cells(backend, blocks, proof.unresolved, &mesh->unresolved, &mesh->info.unresolved_cells));
    if (!mesh->info.unresolved_cells) return ZS_OK;
    ZS_TRY(list_cells(backend, blocks, proof.stray, &buffers[STRAY_LIST], &mesh->info.stray_cells));
    return mesh->info.stray_cells ? bound_strays(mesh, buffers[STRAY_LIST]) : ZS_OK;
}

zs_status zs_mesh_prove(zs_mesh *mesh, const zs_mesher_ops *ops, const zs_batch *batch, const zs_tree *tree,
                        const zs_blocks *blocks) {
    zs_buffer buffers[BUFFERS] = {0};
    const zs_status status = prove_with(mesh, ops, batch, tree, blocks, buffers);
    for (int i = 0; i < BUFFERS; i++) zs_memory_give(mesh->backend, &buffers[i]);
    return status;
}

zs_status zs_mesh_unresolved_cells(zs_mesh *mesh, const zs_cell **cells, uint64_t *count) {
    if (cells) *cells = NULL;
    if (count) *count = 0;
    if (!mesh || !cells || !count) return ZS_FAIL(ZS_BAD_INPUT, "zs_mesh_unresolved_cells was given NULL");
    if (!mesh->info.unresolved_cells) return ZS_OK;
    if (!mesh->unresolved.data)
        return ZS_FAIL(
            ZS_UNSUPPORTED,
            "a plain mesh, or one of a direct callback, has no proof and so no list of unresolved cells");
    const void *host = NULL;
    ZS_TRY(zs_memory_on_host(mesh->backend, mesh->unresolved, mesh->info.unresolved_cells * sizeof **cells,
                             &mesh->host_unresolved, &host));
    *cells = host, *count = mesh->info.unresolved_cells;
    return ZS_OK;
}
