/* Removes triangles on the host: those in the halo of a piece, and those of an open mesh at a pole, a jump or
 * the edge of f's domain. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "engine/breaks.h"
#include "meshing/uniform/mesher.h"

/* Compacts the arrays in place. new_index has an element for each vertex, and starts as zeros. */
static void compact(zs_mesh *mesh, const uint8_t *marks, const zs_mesh_counts range[2], char *vertices,
                    float *normals, uint32_t *triangles, uint32_t *new_index) {
    uint64_t indices = 0;
    for (const uint32_t *t = triangles + 3 * range[0].triangles; t < triangles + 3 * range[1].triangles;
         t += 3) {
        if (marks && (marks[t[0]] || marks[t[1]] || marks[t[2]])) continue;
        for (int corner = 0; corner < 3; corner++) new_index[triangles[indices++] = t[corner]] = 1;
    }
    const size_t size = zs_vertex_size(mesh);
    uint32_t kept = 0;
    for (uint64_t v = range[0].vertices; v < mesh->info.vertices; v++) {
        if (!new_index[v]) continue;
        memmove(vertices + kept * size, vertices + v * size, size);
        if (normals) memmove(normals + 3 * (size_t)kept, normals + 3 * v, 3 * sizeof *normals);
        new_index[v] = kept++;
        if (v < range[1].vertices) mesh->own_vertices = kept;
    }
    for (uint64_t i = 0; i < indices; i++) triangles[i] = new_index[triangles[i]];
    mesh->info.vertices = kept;
    mesh->info.triangles = indices / 3;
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

/* Adds the vertices at poles and jumps to the marks, if there are marks, and then drops the triangles. */
static zs_status drop(zs_mesh *mesh, const zs_engine *engine, uint8_t *marks, const zs_mesh_counts range[2]) {
    vertex_array array = {NULL, mesh->info.vertex_type == ZS_PRECISION_F64};
    const uint32_t *triangles = NULL;
    const float *normals = NULL;
    ZS_TRY(zs_mesh_arrays(mesh, &array.vertices, &triangles));
    if (marks)
        ZS_TRY(zs_mark_breaks(engine, mesh->info.level, read_vertex, &array, mesh->info.vertices, marks));
    if (!mesh->only && !(marks && memchr(marks, 1, mesh->info.vertices))) return ZS_OK;
    ZS_TRY(zs_mesh_normals(mesh, &normals));
    uint32_t *new_index = calloc(mesh->info.vertices, sizeof *new_index);
    if (!new_index) return ZS_FAIL_MEMORY();
    compact(mesh, marks, range, (char *)array.vertices, (float *)normals, (uint32_t *)triangles, new_index);
    free(new_index);
    if (mesh->backend->can.host_memory || mesh->only) return ZS_OK; /* Only the host reads a piece. */
    ZS_TRY(zs_mesh_upload(mesh, ZS_MESH_VERTICES, array.vertices));
    ZS_TRY(zs_mesh_upload(mesh, ZS_MESH_TRIANGLES, triangles));
    if (normals) ZS_TRY(zs_mesh_upload(mesh, ZS_MESH_NORMALS, normals));
    return mesh->backend->ops->finish(mesh->backend);
}

zs_status zs_mesh_drop(zs_mesh *mesh, const zs_engine *engine, zs_buffer undefined,
                       const zs_mesh_counts range[2]) {
    void *copy = NULL;
    const void *marks = NULL;
    if (undefined.data)
        ZS_TRY(zs_memory_on_host(mesh->backend, undefined, mesh->info.vertices, &copy, &marks));
    const zs_status status = marks || mesh->only ? drop(mesh, engine, (uint8_t *)marks, range) : ZS_OK;
    free(copy);
    return status;
}
