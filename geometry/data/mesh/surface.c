/* Measures a surface's faces, and counts how often it winds around a point. */
#include "geometry/data/mesh/surface.h"

#include <math.h>

#include "base/clones.h"

/* a b - c d, within 2 u of itself, by Kahan's method. So its sign is exact. */
static inline double determinant(double a, double b, double c, double d) {
    const double product = c * d;
    return fma(a, b, -product) - fma(c, d, -product);
}

ZS_WITH_FMA static zs_vec accurate_cross(zs_vec u, zs_vec v) {
    return zs_vec_of(determinant(u.at[1], v.at[2], u.at[2], v.at[1]),
                     determinant(u.at[2], v.at[0], u.at[0], v.at[2]),
                     determinant(u.at[0], v.at[1], u.at[1], v.at[0]));
}

zs_vec zs_face_normal(const zs_surface *s, uint32_t face) {
    const zs_vec a = zs_corner(s, face, 0);
    return accurate_cross(zs_vec_sub(zs_corner(s, face, 1), a), zs_vec_sub(zs_corner(s, face, 2), a));
}

/* Local coordinates are below 2, so rounding one to f32 moves it by at most 2^-24. */
zs_bvh_item zs_item_around(const zs_vec *points, int count, double margin, uint32_t name) {
    zs_bvh_item item = {.name = name};
    for (int k = 0; k < 3; k++) {
        double lo = points[0].at[k], hi = lo;
        for (int i = 1; i < count; i++) {
            lo = zs_lesser(lo, points[i].at[k]);
            hi = zs_greater(hi, points[i].at[k]);
        }
        item.lo[k] = (float)(lo - margin - 0x1p-23);
        item.hi[k] = (float)(hi + margin + 0x1p-23);
    }
    return item;
}

/* Twice the area of the triangle of 0, a and b, as seen along an axis, and its sign. A line through 0 counts
 * as passing it on one side, as if 0 were moved a little. The two faces at an edge then never disagree. */
static int turn_about(zs_vec a, zs_vec b, int axis, double *area) {
    const int i = (axis + 1) % 3, j = (axis + 2) % 3;
    *area = determinant(a.at[i], b.at[j], a.at[j], b.at[i]);
    const double side = *area != 0 ? *area : a.at[j] != b.at[j] ? a.at[j] - b.at[j] : b.at[i] - a.at[i];
    return (side > 0) - (side < 0);
}

/* A ray from a point along an axis, which counts the faces beyond two places on its line. */
typedef struct ray {
    const zs_surface *s;
    const int8_t *weights;
    zs_vec point;
    int axis;
    double out, places[2];
    int windings[2][2]; /* of the parts and of the cavities, at each place */
} ray;

static zs_status count_crossing(void *context, uint32_t face) {
    ray *r = context;
    const int axis = r->axis, weight = r->weights ? r->weights[face] : r->s->faces.items[face].sense;
    if (!weight) return ZS_OK;
    zs_vec corners[3];
    double areas[3];
    int turns = 0;
    for (int i = 0; i < 3; i++) corners[i] = zs_vec_sub(zs_corner(r->s, face, i), r->point);
    for (int i = 0; i < 3; i++)
        turns += turn_about(corners[(i + 1) % 3], corners[(i + 2) % 3], axis, &areas[i]);
    if (turns != 3 && turns != -3) return ZS_OK;
    const double at =
        (areas[0] * corners[0].at[axis] + areas[1] * corners[1].at[axis] + areas[2] * corners[2].at[axis]) /
        (areas[0] + areas[1] + areas[2]);
    for (int i = 0; i < 2; i++)
        if (r->out * (at - r->places[i]) > 0)
            r->windings[r->s->faces.items[face].is_in_cavity][i] += turns * r->out > 0 ? weight : -weight;
    return ZS_OK;
}

void zs_surface_windings(const zs_surface *s, const int8_t *weights, zs_vec point, zs_vec normal,
                         int windings[2]) {
    const zs_vec size = zs_vec_abs(normal);
    const int wider = size.at[1] > size.at[0], axis = size.at[2] > size.at[wider] ? 2 : wider;
    const double reach = s->resolution / normal.at[axis];
    const double out = point.at[axis] < 0 ? -1 : 1; /* towards the nearer end of the mesh */
    zs_vec ends[3] = {point, point, point};
    ends[0].at[axis] -= out * fabs(reach);
    ends[1].at[axis] = ends[2].at[axis] = 1.5 * out;
    ray r = {s, weights, point, axis, out, .places = {-reach, reach}};
    (void)zs_surface_search(s, ends, (zs_vec){{0}}, count_crossing, &r);
    for (int i = 0; i < 2; i++) {
        const int parts = r.windings[0][i], left = abs(parts) - abs(r.windings[1][i]);
        windings[i] = left <= 0 ? 0 : parts < 0 ? -left : left;
    }
}
