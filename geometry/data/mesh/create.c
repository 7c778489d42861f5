/* Makes the signed distance to a mesh, by the steps of surface.h. */
#include "zerosieve/mesh_distance.h"

#include <float.h>
#include <math.h>

#include "base/fpenv.h"
#include "geometry/data/mesh/surface.h"
#include "geometry/read/meshes/soup.h"

/* Of one enclosure, as zs_op_cost counts. */
enum { COST = 2000 };

typedef struct given {
    const double *vertices;
    const uint32_t *triangles;
    size_t vertex_count, triangle_count;
} given;

typedef struct extent {
    zs_vec lo, hi;
    bool is_f32; /* Every coordinate is a float. */
} extent;

/* Only the vertices that are used count. */
static zs_status measure(const given *g, extent *box) {
    *box = (extent){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}, true};
    for (size_t i = 0; i < 3 * g->triangle_count; i++) {
        const size_t vertex = g->triangles[i];
        if (vertex >= g->vertex_count)
            return ZS_FAIL(ZS_BAD_INPUT, "triangle %zu of the mesh uses vertex %zu, but there are only %zu",
                           i / 3, vertex, g->vertex_count);
        for (int k = 0; k < 3; k++) {
            const double at = g->vertices[3 * vertex + k];
            if (!(fabs(at) <= 1e100))
                return ZS_FAIL(ZS_BAD_INPUT, "vertex %zu of the mesh has a coordinate that is %s", vertex,
                               isfinite(at) ? "beyond 1e100" : "not finite");
            box->lo.at[k] = zs_lesser(box->lo.at[k], at);
            box->hi.at[k] = zs_greater(box->hi.at[k], at);
            box->is_f32 = box->is_f32 && fabs(at) <= FLT_MAX && at == (float)at;
        }
    }
    return ZS_OK;
}

static double greatest(zs_vec a) {
    return fmax(fabs(a.at[0]), fmax(fabs(a.at[1]), fabs(a.at[2])));
}

/* The unit of the last digit of the largest coordinate, if all have at most eight significant digits, as
 * those from text often do. Otherwise it is 0. */
static double decimal_step(const given *g, double largest) {
    uint32_t unit = 10000000; /* among eight digits */
    for (size_t i = 0; i < 9 * g->triangle_count; i++) {
        double digits = fabs(g->vertices[3 * (size_t)g->triangles[i / 3] + i % 3]);
        while (digits > 0 && digits < 1e7) digits *= 10;
        if (digits > 1e8 || fabs(digits - (uint32_t)(digits + 0.5)) > 1e-5) return 0;
        while ((uint32_t)(digits + 0.5) % unit) unit /= 10;
    }
    return unit * pow(10, floor(log10(largest)) - 7);
}

/* Floats that are far from the origin have coarser steps, so the resolution follows those up to a limit. */
static zs_status place(zs_surface *s, zs_facet_tree *frame, const extent *box, const given *g) {
    const double size = greatest(zs_vec_sub(box->hi, box->lo));
    if (size < 1e-100)
        return ZS_FAIL(ZS_BAD_INPUT, "the mesh has no inside: it is %s",
                       size > 0 ? "smaller than 1e-100" : "a single point");
    const double largest = fmax(greatest(box->lo), greatest(box->hi)),
                 step = box->is_f32 ? 0x1p-22 * largest : 0;
    frame->centre = zs_vec_step(zs_vec_scale(0.5, box->lo), 0.5, box->hi);
    const double reach =
        fmax(greatest(zs_vec_sub(box->lo, frame->centre)), greatest(zs_vec_sub(box->hi, frame->centre)));
    frame->unit = ldexp(1, ilogb(reach) + 1);
    frame->per_unit = 1 / frame->unit;
    s->size = size * frame->per_unit;
    s->resolution = fmin(fmax(0x1p-20 * size, step), 0x1p-16 * size) * frame->per_unit;
    const double digit = decimal_step(g, largest); /* A coarse one means round numbers, and not rounding. */
    s->rounding = digit < 0x1p-13 * size ? fmin(2 * digit, 0x1p-15 * size) * frame->per_unit : 0;
    return ZS_OK;
}

/* Adding 1 to the size of a coordinate rounds it to a multiple of 2^-52. Unused vertices may be anything. */
static zs_status copy(zs_surface *s, const zs_facet_tree *frame, const given *g) {
    s->points.items = calloc(g->vertex_count, sizeof(zs_vec));
    s->faces.items = calloc(g->triangle_count, sizeof(zs_face));
    if (!s->points.items || !s->faces.items) return ZS_FAIL_MEMORY();
    s->points.count = s->points.capacity = (uint32_t)g->vertex_count;
    s->faces.count = s->faces.capacity = (uint32_t)g->triangle_count;
    for (size_t i = 0; i < g->vertex_count; i++)
        for (int k = 0; k < 3; k++) {
            const double at = (g->vertices[3 * i + k] - frame->centre.at[k]) * frame->per_unit;
            s->points.items[i].at[k] = fabs(at) <= 1 ? copysign(fabs(at) + 1 - 1, at) : 0;
        }
    for (size_t i = 0; i < g->triangle_count; i++)
        s->faces.items[i] =
            (zs_face){{g->triangles[3 * i], g->triangles[3 * i + 1], g->triangles[3 * i + 2]}, .sense = 1};
    return ZS_OK;
}

static zs_status find_boundary(zs_surface *s, zs_boundary *boundary, zs_facet_tree *frame, const given *g) {
    extent box;
    ZS_TRY(measure(g, &box));
    ZS_TRY(place(s, frame, &box, g));
    ZS_TRY(copy(s, frame, g));
    ZS_TRY(zs_surface_weld(s));
    ZS_TRY(zs_surface_tidy(s));
    ZS_TRY(zs_surface_stitch(s));
    if (!s->faces.count)
        return ZS_FAIL(ZS_BAD_INPUT, "the mesh has no inside: none of its triangles has an area");
    ZS_TRY(zs_surface_orient(s));
    ZS_TRY(zs_surface_expose(s, boundary));
    if (boundary->triangles.count) return ZS_OK;
    return ZS_FAIL(ZS_BAD_INPUT, "the mesh has no inside: its faces enclose no volume");
}

static zs_status create(zs_data **out, const given *g) {
    if (!g->triangle_count) return ZS_FAIL(ZS_BAD_INPUT, "the mesh has no inside: it has no triangles");
    if (g->triangle_count > ZS_SOUP_MAX_TRIANGLES || g->vertex_count > ZS_SOUP_MAX_VERTICES)
        return ZS_FAIL(ZS_LIMIT, "the mesh has %zu triangles and %zu vertices, and the limits are %d and %d",
                       g->triangle_count, g->vertex_count, ZS_SOUP_MAX_TRIANGLES, ZS_SOUP_MAX_VERTICES);
    if (!g->vertices || !g->triangles) return ZS_FAIL(ZS_BAD_INPUT, "zs_data_create_mesh was given NULL");
    zs_surface s = {0};
    zs_boundary boundary = {0};
    zs_facet_tree frame = {0};
    zs_status status = find_boundary(&s, &boundary, &frame, g);
    free(s.points.items);
    free(s.faces.items);
    free(s.ring);
    free(s.tree.items);
    free(s.items);
    free(s.hulls);
    if (status == ZS_OK) status = zs_facet_tree_create(out, &boundary, frame);
    free(boundary.triangles.items);
    if (status != ZS_OK) return status;
    (*out)->cost = COST;
    (*out)->is_shape = true;
    (*out)->exceeds_f32 = frame.unit < 0x1p-80 || frame.unit > 0x1p80;
    return ZS_OK;
}

zs_status zs_data_create_mesh(zs_data **out, const double *vertices, size_t vertex_count,
                              const uint32_t *triangles, size_t triangle_count) {
    if (!out) return ZS_FAIL(ZS_BAD_INPUT, "zs_data_create_mesh was given NULL");
    *out = NULL;
    ZS_FPENV_SCOPE;
    return create(out, &(given){vertices, triangles, vertex_count, triangle_count});
}

static zs_status load(zs_data **out, zs_soup *soup, const char *path) {
    ZS_TRY(zs_soup_load(soup, path));
    if (!soup->corners.count && soup->ends.count)
        return ZS_FAIL(ZS_BAD_INPUT, "%s: the mesh has no inside: it has lines, but no faces", path);
    const zs_status status = zs_data_create_mesh(out, soup->coordinates.items, soup->coordinates.count / 3,
                                                 soup->corners.items, soup->corners.count / 3);
    return status == ZS_OK ? zs_input_files_add(&(*out)->inputs, path)
                           : ZS_FAIL(status, "%s: %s", path, zs_error_message());
}

zs_status zs_data_load_mesh(zs_data **out, const char *path) {
    if (out) *out = NULL;
    if (!out || !path) return ZS_FAIL(ZS_BAD_INPUT, "zs_data_load_mesh was given NULL");
    zs_soup soup = {0};
    const zs_status status = load(out, &soup, path);
    zs_soup_release(&soup);
    if (status == ZS_OK) return ZS_OK;
    zs_data_destroy(*out);
    *out = NULL;
    return status;
}
