/* Taking triangles out of a mesh: those of an open mesh at a pole, a jump or the edge of f's domain, and
 * those of a piece's halo. It is done on the host. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "engine/breaks.h"
#include "meshing/uniform/mesher.h"

/* Closes up the arrays in place. places starts zeroed, with an entry for each vertex. */
static void close_up(zs_mesh *mesh, const uint8_t *marks, const zs_mesh_counts range[2], char *vertices,
                     float *normals, uint32_t *triangles, uint32_t *places) {
    uint64_t indices = 0;
    for (const uint32_t *t = triangles + 3 * range[0].triangles; t < triangles + 3 * range[1].triangles;
         t += 3) {
        if (marks && (marks[t[0]] || marks[t[1]] || marks[t[2]])) continue;
        for (int corner = 0; corner < 3; corner++) places[triangles[indices++] = t[corner]] = 1;
    }
    const size_t size = zs_vertex_size(mesh);
    uint32_t kept = 0;
    for (uint64_t v = range[0].vertices; v < mesh->info.vertices; v++) {
        if (!places[v]) continue;
        memmove(vertices + kept * size, vertices + v * size, size);
        if (normals) memmove(normals + 3 * (size_t)kept, normals + 3 * v, 3 * sizeof *normals);
        places[v] = kept++;
        if (v < range[1].vertices) mesh->own_vertices = kept;
    }
    for (uint64_t i = 0; i < indices; i++) triangles[i] = places[triangles[i]];
    mesh->info.vertices = kept;
    mesh->info.triangles = indices / 3;
}

static zs_status drop(zs_mesh *mesh, const uint8_t *marks, const zs_mesh_counts range[2]) {
    const void *vertices = NULL;
    const uint32_t *triangles = NULL;
    ZS_TRY(zs_mesh_arrays(mesh, &vertices, &triangles));
    const float *normals = NULL;
    ZS_TRY(zs_mesh_normals(mesh, &normals));
    uint32_t *places = calloc(mesh->info.vertices, sizeof *places);
    if (!places) return ZS_FAIL_MEMORY();
    close_up(mesh, marks, range, (char *)vertices, (float *)normals, (uint32_t *)triangles, places);
    free(places);
    zs_backend *backend = mesh->backend;
    if (backend->can.host_memory || mesh->only) return ZS_OK; /* a piece is read only on the host */
    ZS_TRY(backend->ops->upload(backend, mesh->vertices.data, vertices,
                                mesh->info.vertices * zs_vertex_size(mesh)));
    ZS_TRY(backend->ops->upload(backend, mesh->triangles.data, triangles,
                                mesh->info.triangles * 3 * sizeof *triangles));
    if (normals)
        ZS_TRY(backend->ops->upload(backend, mesh->normals.data, normals,
                                    mesh->info.vertices * 3 * sizeof *normals));
    return backend->ops->finish(backend);
}

typedef struct vertex_array {
    const void *vertices;
    bool doubles;
} vertex_array;

static bool read_vertex(const void *context, uint64_t index, double vertex[3]) {
    const vertex_array *array = context;
    zs_vertex_at(array->vertices, array->doubles, index, vertex);
    return true;
}

static zs_status mark_breaks(zs_mesh *mesh, const zs_engine *engine, uint8_t *marks) {
    vertex_array array = {NULL, mesh->info.vertex_type == ZS_PRECISION_F64};
    const uint32_t *triangles = NULL;
    ZS_TRY(zs_mesh_arrays(mesh, &array.vertices, &triangles));
    return zs_mark_breaks(engine, mesh->info.level, read_vertex, &array, mesh->info.vertices, marks);
}

zs_status zs_mesh_drop(zs_mesh *mesh, const zs_engine *engine, zs_buffer undefined,
                       const zs_mesh_counts range[2]) {
    void *copy = NULL;
    const void *marks = NULL;
    if (undefined.data)
        ZS_TRY(zs_memory_on_host(mesh->backend, undefined, mesh->info.vertices, &copy, &marks));
    zs_status status = marks ? mark_breaks(mesh, engine, (uint8_t *)marks) : ZS_OK;
    if (status == ZS_OK && (mesh->only || (marks && memchr(marks, 1, mesh->info.vertices))))
        status = drop(mesh, marks, range);
    free(copy);
    return status;
}
