/* Meshes as STL. The binary form is an 80-byte header that must not begin with "solid", a 32-bit count, and
 * 50 bytes a triangle: the unit normal and three vertices as little-endian floats, and two zero bytes. */
#include "meshing/write.h"

#include <endian.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/caption.h"
#include "base/error.h"

enum { HEADER_BYTES = 80, FACET_BYTES = 50 };

typedef struct stl_facet {
    float normal[3];
    const float *corner[3];
} stl_facet;

/* In doubles, which hold the fourth power of any float, so nothing overflows or underflows. */
static stl_facet facet_of(const float *vertices, const uint32_t triangle[3]) {
    const float *p = vertices + 3 * (size_t)triangle[0], *q = vertices + 3 * (size_t)triangle[1],
                *r = vertices + 3 * (size_t)triangle[2];
    const double ax = (double)q[0] - p[0], ay = (double)q[1] - p[1], az = (double)q[2] - p[2];
    const double bx = (double)r[0] - p[0], by = (double)r[1] - p[1], bz = (double)r[2] - p[2];
    const double x = ay * bz - az * by, y = az * bx - ax * bz, z = ax * by - ay * bx;
    const double square = x * x + y * y + z * z, scale = square > 0 ? 1 / sqrt(square) : 0;
    return (stl_facet){{(float)(x * scale), (float)(y * scale), (float)(z * scale)}, {p, q, r}};
}

static unsigned char *store_vector(unsigned char *at, const float v[3]) {
    for (int k = 0; k < 3; k++, at += sizeof(float)) {
        uint32_t word;
        memcpy(&word, &v[k], sizeof word);
        word = htole32(word);
        memcpy(at, &word, sizeof word);
    }
    return at;
}

static void put_binary(zs_output *file, const stl_facet *facet) {
    unsigned char *at = store_vector(zs_output_claim(file, FACET_BYTES), facet->normal);
    for (int k = 0; k < 3; k++) at = store_vector(at, facet->corner[k]);
    at[0] = at[1] = 0;
}

/* The format asks for exponents. Nine digits tell any two floats apart. */
static void put_text(zs_output *file, const stl_facet *facet) {
    const float *n = facet->normal, *const *v = facet->corner;
    zs_output_text(file, "facet normal %.8e %.8e %.8e\n outer loop\n", n[0], n[1], n[2]);
    for (int k = 0; k < 3; k++) zs_output_text(file, "  vertex %.8e %.8e %.8e\n", v[k][0], v[k][1], v[k][2]);
    zs_output_text(file, " endloop\nendfacet\n");
}

zs_status zs_mesh_write_stl(zs_mesh *mesh, zs_output *file, const zs_write_options *options) {
    const zs_mesh_info info = *zs_mesh_get_info(mesh);
    if (info.vertex_type != ZS_PRECISION_F32)
        return ZS_FAIL(ZS_UNSUPPORTED,
                       "STL holds only 32-bit floats, which are too coarse for cells of this size "
                       "at this place; write .vtk, which holds doubles");
    if (!options->ascii && info.triangles > UINT32_MAX)
        return ZS_FAIL(ZS_LIMIT, "binary STL holds at most %" PRIu32 " triangles, and the mesh has %" PRIu64,
                       UINT32_MAX, info.triangles);
    const void *vertices;
    const uint32_t *triangles;
    ZS_TRY(zs_mesh_arrays(mesh, &vertices, &triangles));

    if (options->ascii) {
        zs_output_text(file, "solid zerosieve\n");
    } else {
        const zs_caption caption = zs_caption_of("mesh", info.level, info.rounding);
        const uint32_t count = htole32((uint32_t)info.triangles);
        zs_output_text(file, "%-*.*s", HEADER_BYTES, HEADER_BYTES, caption.text);
        zs_output_bytes(file, &count, sizeof count);
    }
    for (uint64_t i = 0; i < info.triangles; i++) {
        const stl_facet facet = facet_of(vertices, triangles + 3 * i);
        if (options->ascii)
            put_text(file, &facet);
        else
            put_binary(file, &facet);
        if (i % ZS_RECORDS_PER_CHECK == 0) ZS_TRY(zs_output_status(file));
    }
    if (options->ascii) zs_output_text(file, "endsolid zerosieve\n");
    return ZS_OK;
}
