/* The mesh object: its lifetime, and access to its arrays. */
#include <stdlib.h>

#include "base/error.h"
#include "meshing/uniform/mesher.h"

zs_status zs_mesh_start(zs_mesh **out, zs_engine *engine) {
    if (!(*out = calloc(1, sizeof **out))) return ZS_FAIL_MEMORY();
    (*out)->backend = engine->backend;
    engine->backend->references++;
    return ZS_OK;
}

static void release_array(zs_mesh *mesh, int array) {
    zs_memory_give(mesh->backend, &mesh->buffers[array]);
    free(mesh->host_copies[array]);
    mesh->host_copies[array] = NULL;
    zs_spill_close(&mesh->spills[array]);
}

void zs_mesh_destroy(zs_mesh *mesh) {
    if (!mesh) return;
    for (int array = 0; array < ZS_MESH_ARRAYS; array++) release_array(mesh, array);
    zs_backend_drop(mesh->backend);
    free(mesh);
}

const zs_mesh_info *zs_mesh_get_info(const zs_mesh *mesh) {
    return mesh ? &mesh->info : NULL;
}

const zs_level_stats *zs_mesh_level_stats(const zs_mesh *mesh, int level) {
    return mesh && level >= 0 && level <= mesh->info.level ? &mesh->stats[level] : NULL;
}

size_t zs_mesh_bytes(const zs_mesh *mesh, int array) {
    if (array == ZS_MESH_TRIANGLES) return mesh->info.triangles * 3 * sizeof(uint32_t);
    if (array == ZS_MESH_UNRESOLVED) return mesh->info.unresolved_cells * sizeof(zs_cell);
    return mesh->info.vertices * (array == ZS_MESH_NORMALS ? 3 * sizeof(float) : zs_vertex_size(mesh));
}

zs_status zs_mesh_allocate(zs_mesh *mesh, int array) {
    return zs_memory_take(mesh->backend, zs_mesh_bytes(mesh, array), 1, &mesh->buffers[array]);
}

zs_status zs_mesh_upload(zs_mesh *mesh, int array, const void *host) {
    const size_t bytes = zs_mesh_bytes(mesh, array);
    if (!mesh->buffers[array].data) ZS_TRY(zs_mesh_allocate(mesh, array));
    return bytes ? mesh->backend->ops->upload(mesh->backend, mesh->buffers[array].data, host, bytes) : ZS_OK;
}

zs_status zs_mesh_on_host(zs_mesh *mesh, int array, const void **host) {
    if (mesh->buffers[array].data)
        return zs_memory_on_host(mesh->backend, mesh->buffers[array], zs_mesh_bytes(mesh, array),
                                 &mesh->host_copies[array], host);
    *host = mesh->spills[array].data ? mesh->spills[array].data : mesh->host_copies[array];
    return ZS_OK;
}

static zs_status check_kept(const zs_mesh *mesh) {
    if (!mesh->info.in_pieces || mesh->spills[ZS_MESH_VERTICES].data) return ZS_OK;
    return ZS_FAIL(ZS_LIMIT,
                   "the mesh was made in pieces, and its arrays were not kept: see the option keep_beside");
}

zs_status zs_mesh_arrays(zs_mesh *mesh, const void **vertices, const uint32_t **triangles) {
    if (vertices) *vertices = NULL;
    if (triangles) *triangles = NULL;
    if (!mesh) return ZS_FAIL(ZS_BAD_INPUT, "the mesh is NULL");
    ZS_TRY(check_kept(mesh));
    const void *indices = NULL;
    if (triangles) ZS_TRY(zs_mesh_on_host(mesh, ZS_MESH_TRIANGLES, &indices));
    if (vertices) ZS_TRY(zs_mesh_on_host(mesh, ZS_MESH_VERTICES, vertices));
    if (triangles) *triangles = indices;
    return ZS_OK;
}

zs_status zs_mesh_normals(zs_mesh *mesh, const float **normals) {
    if (normals) *normals = NULL;
    if (!mesh || !normals) return ZS_FAIL(ZS_BAD_INPUT, "zs_mesh_normals was given NULL");
    ZS_TRY(check_kept(mesh));
    const void *host = NULL;
    ZS_TRY(zs_mesh_on_host(mesh, ZS_MESH_NORMALS, &host));
    *normals = host;
    return ZS_OK;
}

zs_status zs_mesh_device_arrays(zs_mesh *mesh, const void **vertices, const uint32_t **triangles) {
    const bool on_gpu = mesh && mesh->backend->can.lends_memory && !mesh->info.in_pieces;
    if (vertices) *vertices = on_gpu ? mesh->buffers[ZS_MESH_VERTICES].data : NULL;
    if (triangles) *triangles = on_gpu ? mesh->buffers[ZS_MESH_TRIANGLES].data : NULL;
    if (!mesh) return ZS_FAIL(ZS_BAD_INPUT, "the mesh is NULL");
    return on_gpu
               ? ZS_OK
               : ZS_FAIL(ZS_UNSUPPORTED,
                         "the mesh was not made whole on CUDA, so it is not in GPU memory that you can use");
}

zs_status zs_mesh_device_normals(zs_mesh *mesh, const float **normals) {
    if (!normals) return ZS_FAIL(ZS_BAD_INPUT, "zs_mesh_device_normals was given NULL");
    *normals = NULL;
    ZS_TRY(zs_mesh_device_arrays(mesh, NULL, NULL));
    *normals = mesh->buffers[ZS_MESH_NORMALS].data;
    return ZS_OK;
}

zs_status zs_mesh_replace(zs_mesh *mesh, const void *vertices, const float *normals, uint64_t vertex_count,
                          const uint32_t *triangles, uint64_t triangle_count) {
    for (int array = 0; array < ZS_MESH_UNRESOLVED; array++) release_array(mesh, array);
    mesh->info.vertices = vertex_count;
    mesh->info.triangles = triangle_count;
    ZS_TRY(zs_mesh_upload(mesh, ZS_MESH_VERTICES, vertices));
    if (normals) ZS_TRY(zs_mesh_upload(mesh, ZS_MESH_NORMALS, normals));
    ZS_TRY(zs_mesh_upload(mesh, ZS_MESH_TRIANGLES, triangles));
    return mesh->backend->ops->finish(mesh->backend);
}
