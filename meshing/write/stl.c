/* Meshes as STL. The binary form is an 80-byte header that must not begin with "solid", a 32-bit count, and
 * 50 bytes a triangle: the unit normal and three vertices as little-endian floats, and two zero bytes. */
#include "meshing/write/write.h"

#include <endian.h>
#include <float.h>
#include <math.h>
#include <string.h>

#include "base/caption.h"
#include "engine/backend/host.h"

enum { HEADER_BYTES = 80, FACET_BYTES = 50, RUN = 16, LANES = 4 };
_Static_assert(RUN <= ZS_OUTPUT_PIECE / FACET_BYTES, "a run of facets is one piece of the file");

typedef float floats __attribute__((vector_size(LANES * sizeof(float))));
typedef double doubles __attribute__((vector_size(LANES * sizeof(double))));

/* The normals and corners of LANES triangles, one in each SIMD lane. */
typedef struct stl_facets {
    floats normal[3];
    const float *corner[3][LANES];
} stl_facets;

/* Gathers the triangles from `first` on, repeating the last in any lanes past the end. The normals are
 * computed in doubles, which can hold the fourth power of any float, so nothing overflows or underflows. */
SVNA_INLINE void find_facets(stl_facets *f, const zs_mesh_view *mesh, uint64_t first) {
    doubles p[3][3], n[3], scale;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const float **c = f->corner[k];
        SVNA_UNROLL for (uint64_t lane = 0; lane < LANES; lane++) {
            const uint64_t i = first + lane < mesh->info.triangles ? first + lane : mesh->info.triangles - 1;
            c[lane] = (const float *)mesh->vertices + 3 * (size_t)mesh->triangles[3 * i + k];
        }
        SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
            p[k][axis] = (doubles){c[0][axis], c[1][axis], c[2][axis], c[3][axis]};
        }
    }
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        const int u = (axis + 1) % 3, v = (axis + 2) % 3;
        n[axis] = (p[1][u] - p[0][u]) * (p[2][v] - p[0][v]) - (p[1][v] - p[0][v]) * (p[2][u] - p[0][u]);
    }
    const doubles square = n[0] * n[0] + n[1] * n[1] + n[2] * n[2] + DBL_MIN;
    for (int lane = 0; lane < LANES; lane++) scale[lane] = 1 / sqrt(square[lane]);
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) f->normal[axis] =
        __builtin_convertvector(n[axis] * scale, floats);
}

SVNA_INLINE char *store_floats(char *at, const float *values, size_t count) {
    memcpy(at, values, count * sizeof *values);
    for (size_t k = 0; BYTE_ORDER != LITTLE_ENDIAN && k < count; k++) {
        uint32_t word;
        memcpy(&word, &values[k], sizeof word);
        memcpy(at + k * sizeof word, &(uint32_t){htole32(word)}, sizeof word);
    }
    return at + count * sizeof *values;
}

/* Stores RUN facets, even if some are past the last triangle. */
ZS_CLONED static void store_run(char *restrict at, const zs_mesh_view *mesh, uint64_t first) {
    for (uint64_t i = first; i < first + RUN; i += LANES) {
        stl_facets f;
        find_facets(&f, mesh, i);
        SVNA_UNROLL for (int lane = 0; lane < LANES; lane++) {
            SVNA_UNROLL for (int k = 0; k < 3; k++) at = store_floats(at, &(float){f.normal[k][lane]}, 1);
            SVNA_UNROLL for (int k = 0; k < 3; k++) at = store_floats(at, f.corner[k][lane], 3);
            *at++ = 0;
            *at++ = 0;
        }
    }
}

static zs_status put_binary(const zs_mesh_view *mesh, zs_output *file) {
    const zs_mesh_info info = mesh->info;
    zs_output_text(file, "%-*.*s", HEADER_BYTES, HEADER_BYTES,
                   zs_caption_within("mesh", info.tolerance, info.level, info.rounding).text);
    zs_output_bytes(file, &(uint32_t){htole32((uint32_t)info.triangles)}, sizeof(uint32_t));
    for (uint64_t first = 0; first < info.triangles; first += RUN) {
        char *at = zs_output_room(file);
        store_run(at, mesh, first);
        zs_output_advance(file,
                          at + FACET_BYTES * (info.triangles - first < RUN ? info.triangles - first : RUN));
        if (first % ZS_RECORDS_PER_CHECK == 0) ZS_TRY(zs_output_status(file));
    }
    return ZS_OK;
}

/* The text format requires scientific notation. */
static char *text_vector(char *at, const float v[3]) {
    for (int k = 0; k < 3; k++) at = zs_put_scientific(zs_put_text(at, " "), v[k]);
    return at;
}

static zs_status put_text(const zs_mesh_view *mesh, zs_output *file) {
    zs_output_text(file, "solid zerosieve\n");
    stl_facets f;
    for (uint64_t i = 0; i < mesh->info.triangles; i++) {
        const int lane = (int)(i % LANES);
        if (lane == 0) find_facets(&f, mesh, i);
        char *at = zs_put_text(zs_output_room(file), "facet normal");
        at = text_vector(at, (float[3]){f.normal[0][lane], f.normal[1][lane], f.normal[2][lane]});
        at = zs_put_text(at, "\n outer loop");
        for (int k = 0; k < 3; k++) at = text_vector(zs_put_text(at, "\n  vertex"), f.corner[k][lane]);
        zs_output_advance(file, zs_put_text(at, "\n endloop\nendfacet\n"));
        if (i % ZS_RECORDS_PER_CHECK == 0) ZS_TRY(zs_output_status(file));
    }
    zs_output_text(file, "endsolid zerosieve\n");
    return ZS_OK;
}

zs_status zs_text_stl_check_mesh(const zs_counts *counts) {
    if (!counts->doubles) return ZS_OK;
    return ZS_FAIL(ZS_UNSUPPORTED,
                   "STL holds only 32-bit floats, which are too coarse for cells of this size "
                   "at this place; write .3mf, .obj, .ply or .vtk, which hold doubles");
}

zs_status zs_stl_check_mesh(const zs_counts *counts) {
    ZS_TRY(zs_text_stl_check_mesh(counts));
    return zs_check_count("binary STL", counts->triangles, UINT32_MAX, "triangles");
}

zs_status zs_mesh_write_stl(const zs_mesh_view *mesh, zs_output *file, const zs_write_options *options) {
    ZS_TRY(zs_check_view(mesh, options->ascii ? zs_text_stl_check_mesh : zs_stl_check_mesh));
    return options->ascii ? put_text(mesh, file) : put_binary(mesh, file);
}
