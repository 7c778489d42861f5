/* Runs the topology proof of kernels/proof.h, lists the unresolved cells, and finds the stray ones among
 * them. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "geometry/data/data.h"
#include "meshing/uniform/mesher.h"

void zs_mesh_add_strays(zs_mesh_info *info, uint64_t cells, const double lo[3], const double hi[3]) {
    for (int axis = 0; axis < 3 && cells; axis++) {
        info->stray_lo[axis] = info->stray_cells ? fmin(info->stray_lo[axis], lo[axis]) : lo[axis];
        info->stray_hi[axis] = info->stray_cells ? fmax(info->stray_hi[axis], hi[axis]) : hi[axis];
    }
    info->stray_cells += cells;
}

/* Records the number and the bounding box of the cells in a list that is not empty. */
static zs_status record_strays(zs_mesh *mesh, zs_cell_list list) {
    void *copy = NULL;
    const void *host = NULL;
    ZS_TRY(zs_memory_on_host(mesh->backend, list.keys, list.count * sizeof(zs_cell), &copy, &host));
    const zs_cell *keys = host;
    /* The bits of one axis in a Morton key are in the order of that coordinate. */
    zs_cell least[3] = {UINT64_MAX, UINT64_MAX, UINT64_MAX}, most[3] = {0};
    for (uint64_t i = 0; i < list.count; i++)
        for (int axis = 0; axis < 3; axis++) {
            const zs_cell bits = keys[i] & 0x1249249249249249u << axis;
            if (bits < least[axis]) least[axis] = bits;
            if (bits > most[axis]) most[axis] = bits;
        }
    free(copy);
    uint64_t first[3], last[3];
    zs_cell_coordinates(least[0] | least[1] | least[2], 3, first);
    zs_cell_coordinates(most[0] | most[1] | most[2], 3, last);
    double lo[3], hi[3];
    for (int axis = 0; axis < 3; axis++) {
        const double start = mesh->grid.lo[axis], side = ldexp(mesh->grid.root[axis], -mesh->info.level);
        lo[axis] = start + (double)first[axis] * side;
        hi[axis] = fmin(start + (double)(last[axis] + 1) * side, mesh->grid.hi[axis]);
    }
    zs_mesh_add_strays(&mesh->info, list.count, lo, hi);
    return ZS_OK;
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

/* The masks have a byte for each block, except that the last has four. */
enum { UNRESOLVED, STRAY, OUT_OF_RANGE, TURNING, MASKS };

/* Sums and networks cost several times more in f64, and most of their unresolved cells have only loose
 * enclosures. For other models, screening would save less than a GPU takes to compile it. */
static bool screens_in_f32(const zs_proof_inputs *m) {
    const zs_graph *graph = &m->engine->backend->model->graph;
    bool is_costly = false;
    for (uint32_t i = 0; i < graph->data_count; i++)
        is_costly |= !graph->data[i]->is_shape && graph->data[i]->cost > zs_op_cost(ZS_OP_SAMPLE);
    return is_costly && m->method.precision == ZS_PRECISION_F32;
}

static zs_status search_groups(zs_mesh *mesh, const zs_proof_inputs *m, zs_method method,
                               const zs_proof *proof, uint8_t *masks) {
    const zs_batch batch = zs_descent_batch(m->engine, m->descent, mesh->info.level, method);
    const zs_stray_job job = {zs_batch_context(mesh->backend, &batch), *m->blocks, m->tree, *proof, masks};
    return zs_backend_launch(mesh->backend,
                             (zs_launch){ZS_JOB(find_strays, &job), .items = m->blocks->count,
                                         .method = batch.method, .questions = 32, .grain = 1024});
}

/* The caller releases the list, after a failure too. */
static zs_status find_strays(zs_mesh *mesh, const zs_proof_inputs *m, const zs_proof *proof, uint8_t *masks,
                             zs_cell_list *strays) {
    zs_backend *backend = mesh->backend;
    ZS_TRY(backend->ops->fill(backend, masks, 0, m->blocks->count));
    if (screens_in_f32(m))
        ZS_TRY(search_groups(mesh, m, zs_plan_values(m->engine, ZS_PRECISION_F32), proof, masks));
    ZS_TRY(search_groups(mesh, m, m->stray_method, proof, masks));
    ZS_TRY(list_cells(backend, m->blocks, masks, &strays->keys, &strays->count));
    return strays->count ? record_strays(mesh, *strays) : ZS_OK;
}

static zs_status prove_with(zs_mesh *mesh, const zs_proof_inputs *m, zs_buffer masks[MASKS],
                            zs_cell_list *strays) {
    zs_backend *backend = mesh->backend;
    const zs_blocks *blocks = m->blocks;
    const int level = mesh->info.level;
    for (int i = 0; i < MASKS; i++)
        ZS_TRY(zs_memory_take(backend, (uint64_t)blocks->count + ZS_MASK_GROUP,
                              i == TURNING ? sizeof(uint32_t) : 1, &masks[i]));
    zs_proof proof = {
        blocks->slack, masks[OUT_OF_RANGE].data, masks[UNRESOLVED].data, masks[TURNING].data, {0}, {0}};
    /* A box that is one cell thick may be any amount thinner than a whole cell. */
    for (int axis = 0; axis < 3; axis++) {
        proof.half[axis] =
            fmin(ldexp(mesh->grid.root[axis], -level), mesh->grid.hi[axis] - mesh->grid.lo[axis]) / 2;
        proof.shortening[axis] = 2 * proof.half[axis] / zs_grid_last_length(&m->engine->grid, axis, level);
    }
    const zs_batch batch = zs_descent_batch(m->engine, m->descent, level, m->method);
    const zs_proof_job job = {zs_batch_context(backend, &batch), *blocks, proof};
    ZS_TRY(zs_backend_launch(backend, (zs_launch){ZS_JOB(prove_blocks, &job), .items = blocks->count,
                                                  .method = batch.method, .questions = 9, .grain = 512}));
    ZS_TRY(clear_halo(backend, blocks, proof.unresolved));
    ZS_TRY(clear_halo(backend, blocks, proof.out_of_range));
    ZS_TRY(list_cells(backend, blocks, proof.unresolved, &mesh->buffers[ZS_MESH_UNRESOLVED],
                      &mesh->info.unresolved_cells));
    if (!mesh->info.unresolved_cells) return ZS_OK;
    if (isfinite(m->descent->exact_range_factor))
        ZS_TRY(backend->ops->expand(backend, blocks->keys, blocks->count, proof.out_of_range, NULL, NULL,
                                    &mesh->blocks_out_of_range));
    return mesh->blocks_out_of_range ? ZS_OK : find_strays(mesh, m, &proof, masks[STRAY].data, strays);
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
