/* Meshes as PLY: a header in text, then a record for each vertex and for each face. The format allows either
 * byte order, so binary numbers are the machine's own. */
#include "meshing/write/write.h"

#include <endian.h>

#include "base/caption.h"

enum { NORMAL_BYTES = 3 * sizeof(float), INDEX_BYTES = 3 * sizeof(uint32_t) };

/* How many binary records fit in one zs_output_room. */
enum { RUN = ZS_OUTPUT_PIECE / (3 * sizeof(double) + NORMAL_BYTES) };

static void put_header(const zs_mesh_view *mesh, zs_output *file, bool ascii) {
    const char *binary = BYTE_ORDER == LITTLE_ENDIAN ? "binary_little_endian" : "binary_big_endian";
    zs_output_text(
        file, "ply\nformat %s 1.0\ncomment %s\nelement vertex %" PRIu64 "\n", ascii ? "ascii" : binary,
        zs_caption_within("mesh", mesh->info.tolerance, mesh->info.level, mesh->info.rounding).text,
        mesh->info.vertices);
    for (const char *axis = "xyz"; *axis; axis++)
        zs_output_text(file, "property %s %c\n", mesh->doubles ? "double" : "float", *axis);
    if (mesh->normals) zs_output_text(file, "property float nx\nproperty float ny\nproperty float nz\n");
    zs_output_text(file, "element face %" PRIu64 "\nproperty list uchar int vertex_indices\nend_header\n",
                   mesh->info.triangles);
}

static char *text_vertex(char *at, const zs_mesh_view *mesh, uint64_t i) {
    at = zs_put_vector(at, mesh->vertices, mesh->doubles, i, "", " ", " ");
    if (mesh->normals) at = zs_put_vector(at, mesh->normals, false, i, " ", " ", " ");
    return zs_put_text(at, "\n");
}

static char *text_face(char *at, const zs_mesh_view *mesh, uint64_t i) {
    *at++ = '3';
    for (int k = 0; k < 3; k++) at = zs_put_integer(zs_put_text(at, " "), mesh->triangles[3 * i + k]);
    return zs_put_text(at, "\n");
}

static char *copy_item(char *at, const void *array, uint64_t i, size_t size) {
    return (char *)memcpy(at, (const char *)array + i * size, size) + size;
}

static char *binary_vertex(char *at, const zs_mesh_view *mesh, uint64_t i) {
    at = mesh->doubles ? copy_item(at, mesh->vertices, i, 3 * sizeof(double))
                       : copy_item(at, mesh->vertices, i, 3 * sizeof(float));
    return mesh->normals ? copy_item(at, mesh->normals, i, NORMAL_BYTES) : at;
}

static char *binary_face(char *at, const zs_mesh_view *mesh, uint64_t i) {
    *at++ = 3;
    return copy_item(at, mesh->triangles, i, INDEX_BYTES);
}

/* The mesh is passed by value, so that the compiler knows that writing a record cannot change it. */
static inline __attribute__((always_inline)) zs_status
put_records(zs_mesh_view mesh, zs_output *file, uint64_t count, uint64_t run,
            char *(*put)(char *at, const zs_mesh_view *mesh, uint64_t i)) {
    for (uint64_t first = 0; first < count; first += run) {
        char *at = zs_output_room(file);
        for (uint64_t i = first; i < first + run && i < count; i++) at = put(at, &mesh, i);
        zs_output_advance(file, at);
        if (first % ZS_RECORDS_PER_CHECK == 0) ZS_TRY(zs_output_status(file));
    }
    return ZS_OK;
}

zs_status zs_ply_check_mesh(const zs_counts *counts) {
    return zs_check_count("PLY", counts->vertices, INT32_MAX, "vertices");
}

zs_status zs_mesh_write_ply(const zs_mesh_view *mesh, zs_output *file, const zs_write_options *options) {
    ZS_TRY(zs_check_view(mesh, zs_ply_check_mesh));
    put_header(mesh, file, options->ascii);
    if (options->ascii) {
        ZS_TRY(put_records(*mesh, file, mesh->info.vertices, 1, text_vertex));
        return put_records(*mesh, file, mesh->info.triangles, 1, text_face);
    }
    ZS_TRY(put_records(*mesh, file, mesh->info.vertices, RUN, binary_vertex));
    return put_records(*mesh, file, mesh->info.triangles, RUN, binary_face);
}
