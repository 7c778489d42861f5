/* Meshes as STL. The binary form is an 80-byte header that must not begin with "solid", a 32-bit count, and
 * 50 bytes a triangle: the unit normal and three vertices as little-endian floats, and two zero bytes. */
#include "meshing/write.h"

#include <endian.h>
#include <math.h>
#include <string.h>

#include "base/caption.h"
#include "base/error.h"

enum { HEADER_BYTES = 80, FACET_BYTES = 50, RUN = 16 };
_Static_assert(RUN <= ZS_OUTPUT_PIECE / FACET_BYTES, "a run of facets is one piece of the file");

typedef struct stl_facet {
    float normal[3];
    const float *corner[3];
} stl_facet;

/* In doubles, which hold the fourth power of any float, so nothing overflows or underflows. */
static inline stl_facet facet_of(const float *vertices, const uint32_t triangle[3]) {
    const float *p = vertices + 3 * (size_t)triangle[0], *q = vertices + 3 * (size_t)triangle[1],
                *r = vertices + 3 * (size_t)triangle[2];
    const double ax = (double)q[0] - p[0], ay = (double)q[1] - p[1], az = (double)q[2] - p[2];
    const double bx = (double)r[0] - p[0], by = (double)r[1] - p[1], bz = (double)r[2] - p[2];
    const double x = ay * bz - az * by, y = az * bx - ax * bz, z = ax * by - ay * bx;
    const double square = x * x + y * y + z * z, scale = square > 0 ? 1 / sqrt(square) : 0;
    return (stl_facet){{(float)(x * scale), (float)(y * scale), (float)(z * scale)}, {p, q, r}};
}

static char *store_vector(char *at, const float v[3]) {
    uint32_t words[3];
    memcpy(words, v, sizeof words);
    for (int k = 0; k < 3; k++) words[k] = htole32(words[k]);
    return (char *)memcpy(at, words, sizeof words) + sizeof words;
}

static zs_status put_binary(const zs_mesh_view *mesh, zs_output *file) {
    const zs_mesh_info info = mesh->info;
    const float *vertices = mesh->vertices;
    const uint32_t *triangles = mesh->triangles, count = htole32((uint32_t)info.triangles);
    ZS_TRY(zs_check_count("binary STL", info.triangles, UINT32_MAX, "triangles"));
    zs_output_text(file, "%-*.*s", HEADER_BYTES, HEADER_BYTES,
                   zs_caption_of("mesh", info.level, info.rounding).text);
    zs_output_bytes(file, &count, sizeof count);
    for (uint64_t first = 0; first < info.triangles; first += RUN) {
        char *at = zs_output_room(file);
        for (uint64_t i = first; i < first + RUN && i < info.triangles; i++) {
            const stl_facet facet = facet_of(vertices, triangles + 3 * i);
            at = store_vector(at, facet.normal);
            for (int k = 0; k < 3; k++) at = store_vector(at, facet.corner[k]);
            *at++ = 0, *at++ = 0;
        }
        zs_output_advance(file, at);
        if (first % ZS_RECORDS_PER_CHECK == 0) ZS_TRY(zs_output_status(file));
    }
    return ZS_OK;
}

/* The format asks for exponents. */
static char *text_vector(char *at, const float v[3]) {
    for (int k = 0; k < 3; k++) at = zs_put_scientific(zs_put_text(at, " "), v[k]);
    return at;
}

static zs_status put_text(const zs_mesh_view *mesh, zs_output *file) {
    zs_output_text(file, "solid zerosieve\n");
    for (uint64_t i = 0; i < mesh->info.triangles; i++) {
        const stl_facet facet = facet_of(mesh->vertices, mesh->triangles + 3 * i);
        char *at = text_vector(zs_put_text(zs_output_room(file), "facet normal"), facet.normal);
        at = zs_put_text(at, "\n outer loop");
        for (int k = 0; k < 3; k++) at = text_vector(zs_put_text(at, "\n  vertex"), facet.corner[k]);
        zs_output_advance(file, zs_put_text(at, "\n endloop\nendfacet\n"));
        if (i % ZS_RECORDS_PER_CHECK == 0) ZS_TRY(zs_output_status(file));
    }
    zs_output_text(file, "endsolid zerosieve\n");
    return ZS_OK;
}

zs_status zs_mesh_write_stl(const zs_mesh_view *mesh, zs_output *file, const zs_write_options *options) {
    if (mesh->doubles)
        return ZS_FAIL(ZS_UNSUPPORTED,
                       "STL holds only 32-bit floats, which are too coarse for cells of this size "
                       "at this place; write .3mf, .obj, .ply or .vtk, which hold doubles");
    return options->ascii ? put_text(mesh, file) : put_binary(mesh, file);
}
