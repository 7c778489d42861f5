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

static void release_arrays(zs_mesh *mesh) {
    zs_memory_give(mesh->backend, &mesh->vertices);
    zs_memory_give(mesh->backend, &mesh->normals);
    zs_memory_give(mesh->backend, &mesh->triangles);
    free(mesh->host_vertices);
    free(mesh->host_normals);
    free(mesh->host_triangles);
    mesh->host_vertices = mesh->host_normals = mesh->host_triangles = NULL;
}

void zs_mesh_destroy(zs_mesh *mesh) {
    if (!mesh) return;
    release_arrays(mesh);
    zs_memory_give(mesh->backend, &mesh->unresolved);
    free(mesh->host_unresolved);
    for (int i = 0; i < ZS_SPILLS; i++) zs_spill_close(&mesh->spills[i]);
    zs_backend_drop(mesh->backend);
    free(mesh);
}

const zs_mesh_info *zs_mesh_get_info(const zs_mesh *mesh) {
    return mesh ? &mesh->info : NULL;
}

const zs_level_stats *zs_mesh_level_stats(const zs_mesh *mesh, int level) {
    return mesh && level >= 0 && level <= mesh->info.level ? &mesh->stats[level] : NULL;
}

static zs_status check_kept(const zs_mesh *mesh) {
    if (!mesh->info.in_pieces || mesh->spills[ZS_SPILL_VERTICES].data) return ZS_OK;
    return ZS_FAIL(ZS_LIMIT,
                   "the mesh was made in pieces, and its arrays were not kept: see the option keep_beside");
}

zs_status zs_mesh_arrays(zs_mesh *mesh, const void **vertices, const uint32_t **triangles) {
    if (vertices) *vertices = NULL;
    if (triangles) *triangles = NULL;
    if (!mesh) return ZS_FAIL(ZS_BAD_INPUT, "the mesh is NULL");
    ZS_TRY(check_kept(mesh));
    if (mesh->info.in_pieces) {
        if (vertices) *vertices = mesh->spills[ZS_SPILL_VERTICES].data;
        if (triangles) *triangles = mesh->spills[ZS_SPILL_TRIANGLES].data;
        return ZS_OK;
    }
    const void *indices = NULL;
    if (triangles)
        ZS_TRY(zs_memory_on_host(mesh->backend, mesh->triangles, mesh->info.triangles * 3 * sizeof(uint32_t),
                                 &mesh->host_triangles, &indices));
    if (vertices)
        ZS_TRY(zs_memory_on_host(mesh->backend, mesh->vertices, mesh->info.vertices * zs_vertex_size(mesh),
                                 &mesh->host_vertices, vertices));
    if (triangles) *triangles = indices;
    return ZS_OK;
}

zs_status zs_mesh_normals(zs_mesh *mesh, const float **normals) {
    if (normals) *normals = NULL;
    if (!mesh || !normals) return ZS_FAIL(ZS_BAD_INPUT, "zs_mesh_normals was given NULL");
    ZS_TRY(check_kept(mesh));
    if (!mesh->normals.data) {
        *normals = mesh->spills[ZS_SPILL_NORMALS].data;
        return ZS_OK;
    }
    const void *host = NULL;
    ZS_TRY(zs_memory_on_host(mesh->backend, mesh->normals, mesh->info.vertices * 3 * sizeof(float),
                             &mesh->host_normals, &host));
    *normals = host;
    return ZS_OK;
}

zs_status zs_mesh_device_arrays(zs_mesh *mesh, const void **vertices, const uint32_t **triangles) {
    const bool on_gpu = mesh && !mesh->backend->can.host_memory && !mesh->info.in_pieces;
    if (vertices) *vertices = on_gpu ? mesh->vertices.data : NULL;
    if (triangles) *triangles = on_gpu ? mesh->triangles.data : NULL;
    if (!mesh) return ZS_FAIL(ZS_BAD_INPUT, "the mesh is NULL");
    return on_gpu ? ZS_OK
                  : ZS_FAIL(ZS_UNSUPPORTED,
                            "the mesh was made on the CPU or in pieces, so it is not in GPU memory");
}

zs_status zs_mesh_device_normals(zs_mesh *mesh, const float **normals) {
    if (!normals) return ZS_FAIL(ZS_BAD_INPUT, "zs_mesh_device_normals was given NULL");
    *normals = NULL;
    ZS_TRY(zs_mesh_device_arrays(mesh, NULL, NULL));
    *normals = mesh->normals.data;
    return ZS_OK;
}

static zs_status upload_array(zs_backend *backend, const void *host, uint64_t count, size_t size,
                              zs_buffer *to) {
    ZS_TRY(zs_memory_take(backend, count, size, to));
    return count ? backend->ops->upload(backend, to->data, host, count * size) : ZS_OK;
}

zs_status zs_mesh_replace(zs_mesh *mesh, const void *vertices, const float *normals, uint64_t vertex_count,
                          const uint32_t *triangles, uint64_t triangle_count) {
    zs_backend *backend = mesh->backend;
    release_arrays(mesh);
    mesh->info.vertices = vertex_count;
    mesh->info.triangles = triangle_count;
    ZS_TRY(upload_array(backend, vertices, vertex_count, zs_vertex_size(mesh), &mesh->vertices));
    if (normals) ZS_TRY(upload_array(backend, normals, vertex_count, 3 * sizeof *normals, &mesh->normals));
    ZS_TRY(upload_array(backend, triangles, triangle_count, 3 * sizeof *triangles, &mesh->triangles));
    return backend->ops->finish(backend);
}
