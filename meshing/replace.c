/* Giving a mesh new arrays, for the steps that work on the host. */
#include <stdlib.h>

#include "base/error.h"
#include "meshing/uniform/mesher.h"

static zs_status send(zs_backend *backend, const void *host, uint64_t count, size_t size, zs_buffer *to) {
    ZS_TRY(zs_memory_take(backend, count, size, to));
    return count ? backend->ops->upload(backend, to->data, host, count * size) : ZS_OK;
}

void zs_mesh_release_arrays(zs_mesh *mesh) {
    zs_memory_give(mesh->backend, &mesh->vertices);
    zs_memory_give(mesh->backend, &mesh->normals);
    zs_memory_give(mesh->backend, &mesh->triangles);
    free(mesh->host_vertices);
    free(mesh->host_normals);
    free(mesh->host_triangles);
    mesh->host_vertices = mesh->host_normals = mesh->host_triangles = NULL;
}

zs_status zs_mesh_replace(zs_mesh *mesh, const void *vertices, const float *normals, uint64_t vertex_count,
                          const uint32_t *triangles, uint64_t triangle_count) {
    zs_backend *backend = mesh->backend;
    zs_mesh_release_arrays(mesh);
    mesh->info.vertices = vertex_count;
    mesh->info.triangles = triangle_count;
    ZS_TRY(send(backend, vertices, vertex_count, zs_vertex_size(mesh), &mesh->vertices));
    if (normals) ZS_TRY(send(backend, normals, vertex_count, 3 * sizeof *normals, &mesh->normals));
    ZS_TRY(send(backend, triangles, triangle_count, 3 * sizeof *triangles, &mesh->triangles));
    return backend->ops->finish(backend);
}
