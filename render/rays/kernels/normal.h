/* The normal at a hit. Shared by both back ends. */
#ifndef ZS_RENDER_RAYS_KERNELS_NORMAL_H
#define ZS_RENDER_RAYS_KERNELS_NORMAL_H

#include "render/rays/kernels/view.h"

/* Where the gradient is taken: a little before the hit, since a surface that f only touches has none. */
ZS_INLINE void zs_normal_place(const zs_pass *pass, const double direction[3], double depth,
                               double point[3]) {
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const double p = pass->view.eye[k] + (depth - pass->tolerance / 64) * direction[k];
        point[k] = p < pass->lo[k] ? pass->lo[k] : p < pass->hi[k] ? p : pass->hi[k];
    }
}

/* NULL unless the layer has that pixel, and its ray has hit. */
ZS_INLINE const zs_hit *zs_hit_at(const zs_layer *layer, int x, int y) {
    if (x < 0 || y < 0 || x >= layer->width || y >= layer->height) return 0;
    const zs_hit *hit = &layer->hits[(uint64_t)y * layer->width + x];
    return hit->outcome == ZS_HIT ? hit : 0;
}

/* The place of the hit of a pixel that has one, from the eye and in tolerances. */
ZS_INLINE void zs_hit_place(const zs_pass *pass, int x, int y, double place[3]) {
    zs_pixel_direction(&pass->view, pass->layer.left + x, pass->layer.top + y, place);
    SVNA_UNROLL for (int k = 0; k < 3; k++) place[k] *=
        zs_hit_at(&pass->layer, x, y)->depth / pass->tolerance;
}

/* By how many tolerances the depth bends at a pixel, between its neighbours at (dx, dy) and opposite; ZS_FAR
 * unless all three have hits. */
ZS_INLINE double zs_bend_at(const zs_pass *pass, int x, int y, int dx, int dy) {
    const zs_hit *before = zs_hit_at(&pass->layer, x - dx, y - dy), *own = zs_hit_at(&pass->layer, x, y),
                 *after = zs_hit_at(&pass->layer, x + dx, y + dy);
    return before && own && after ? fabs(before->depth - 2 * own->depth + after->depth) / pass->tolerance
                                  : ZS_FAR;
}

/* The way along the surface at a pixel's hit, from one of those neighbours to the other; or at a crease, to
 * the one where the depth bends least. Returns that bend, or ZS_FAR if there is no way to tell. */
ZS_INLINE double zs_find_tangent(const zs_pass *pass, int x, int y, int dx, int dy, double tangent[3]) {
    const double before = zs_bend_at(pass, x - dx, y - dy, dx, dy), own = zs_bend_at(pass, x, y, dx, dy),
                 after = zs_bend_at(pass, x + dx, y + dy, dx, dy);
    const double least = fmin(before, after);
    if (!(fmin(own, least) < ZS_FAR)) return ZS_FAR;
    const int is_smooth = own <= 2 * least + 0.1, back = is_smooth || before == least,
              on = is_smooth || !back;
    double from[3];
    zs_hit_place(pass, x - back * dx, y - back * dy, from);
    zs_hit_place(pass, x + on * dx, y + on * dy, tangent);
    SVNA_UNROLL for (int k = 0; k < 3; k++) tangent[k] -= from[k];
    return is_smooth ? own : least;
}

ZS_INLINE double zs_sum_of_magnitudes(const double v[3]) {
    return fabs(v[0]) + fabs(v[1]) + fabs(v[2]);
}

ZS_INLINE int zs_has_direction(const double v[3]) {
    return zs_sum_of_magnitudes(v) > 1e-300 && zs_sum_of_magnitudes(v) < 1e300;
}

/* The unit vector on the eye's side. With no direction, it faces the eye. */
ZS_INLINE void zs_turn_to_eye(const double direction[3], double n[3]) {
    const int known = zs_has_direction(n);
    const double size = zs_sum_of_magnitudes(n);
    SVNA_UNROLL for (int k = 0; k < 3; k++) n[k] = known ? n[k] * (1 / size) : direction[k];
    const double scale = (zs_dot(n, direction) > 0 ? -1 : 1) / sqrt(zs_dot(n, n));
    SVNA_UNROLL for (int k = 0; k < 3; k++) n[k] *= scale;
}

/* Sets the normal of a pixel's hit. A gradient that is in doubt gives way to the plane through the
 * neighbours' hits, if that is over a degree away. One that only turns does so just where those hits lie
 * flat. */
ZS_INLINE void zs_set_normal(const zs_pass *pass, int x, int y, const double direction[3],
                             const double gradient[3]) {
    zs_hit *hit = &pass->layer.hits[(uint64_t)y * pass->layer.width + x];
    const unsigned trust = zs_has_direction(gradient) ? hit->gradient : (unsigned)ZS_GRADIENT_AT_BREAK;
    double n[3] = {gradient[0], gradient[1], gradient[2]};
    zs_turn_to_eye(direction, n);
    if (trust != ZS_GRADIENT_STEADY) {
        double a[3] = {0, 0, 0}, b[3] = {0, 0, 0}, plane[3];
        const double bend = zs_find_tangent(pass, x, y, 1, 0, a) + zs_find_tangent(pass, x, y, 0, 1, b);
        zs_cross(a, b, plane);
        zs_turn_to_eye(direction, plane);
        if (bend < (trust == ZS_GRADIENT_TURNING ? 1 : ZS_FAR) && zs_dot(plane, n) < 0.9997)
            SVNA_UNROLL for (int k = 0; k < 3; k++) n[k] = plane[k];
    }
    SVNA_UNROLL for (int k = 0; k < 3; k++) hit->normal[k] = (float)n[k];
}

#endif
