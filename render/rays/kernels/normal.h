/* Computes the surface normal at a hit, on either back end. */
#ifndef ZS_RENDER_RAYS_KERNELS_NORMAL_H
#define ZS_RENDER_RAYS_KERNELS_NORMAL_H

#include "render/rays/kernels/view.h"

/* The gradient is evaluated just before the hit, because it vanishes on a surface where f only touches 0. */
ZS_INLINE void zs_normal_point(const zs_pass *pass, const double direction[3], double depth,
                               double point[3]) {
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const double p = pass->view.eye[k] + (depth - pass->tolerance / 64) * direction[k];
        point[k] = p < pass->lo[k] ? pass->lo[k] : p < pass->hi[k] ? p : pass->hi[k];
    }
}

/* Returns NULL if the pixel is outside the layer or its ray did not hit. */
ZS_INLINE const zs_hit *zs_hit_at(const zs_layer *layer, int x, int y) {
    if (x < 0 || y < 0 || x >= layer->width || y >= layer->height) return 0;
    const zs_hit *hit = &layer->hits[(uint64_t)y * layer->width + x];
    return hit->outcome == ZS_HIT ? hit : 0;
}

/* The position of a pixel's hit, which must exist, relative to the eye and in units of the tolerance. */
ZS_INLINE void zs_hit_position(const zs_pass *pass, int x, int y, double place[3]) {
    zs_pixel_direction(&pass->view, pass->layer.left + x, pass->layer.top + y, place);
    SVNA_UNROLL for (int k = 0; k < 3; k++) place[k] *=
        zs_hit_at(&pass->layer, x, y)->depth / pass->tolerance;
}

/* The absolute second difference of the depth at a pixel, along (dx, dy) and in tolerances. Returns ZS_FAR
 * unless all three pixels have hits. */
ZS_INLINE double zs_depth_bend(const zs_pass *pass, int x, int y, int dx, int dy) {
    const zs_hit *before = zs_hit_at(&pass->layer, x - dx, y - dy), *own = zs_hit_at(&pass->layer, x, y),
                 *after = zs_hit_at(&pass->layer, x + dx, y + dy);
    return before && own && after ? fabs(before->depth - 2 * own->depth + after->depth) / pass->tolerance
                                  : ZS_FAR;
}

/* Estimates the surface's tangent along (dx, dy) by a central difference of hits, or at a crease by a
 * one-sided difference on the smoother side. Returns the bend of the hits used, or ZS_FAR if too few
 * exist. */
ZS_INLINE double zs_find_tangent(const zs_pass *pass, int x, int y, int dx, int dy, double tangent[3]) {
    const double before = zs_depth_bend(pass, x - dx, y - dy, dx, dy),
                 own = zs_depth_bend(pass, x, y, dx, dy), after = zs_depth_bend(pass, x + dx, y + dy, dx, dy);
    const double least = fmin(before, after);
    if (!(fmin(own, least) < ZS_FAR)) return ZS_FAR;
    const int is_smooth = own <= 2 * least + 0.1, back = is_smooth || before == least,
              on = is_smooth || !back;
    double from[3];
    zs_hit_position(pass, x - back * dx, y - back * dy, from);
    zs_hit_position(pass, x + on * dx, y + on * dy, tangent);
    SVNA_UNROLL for (int k = 0; k < 3; k++) tangent[k] -= from[k];
    return is_smooth ? own : least;
}

ZS_INLINE double zs_sum_of_magnitudes(const double v[3]) {
    return fabs(v[0]) + fabs(v[1]) + fabs(v[2]);
}

ZS_INLINE int zs_has_direction(const double v[3]) {
    return zs_sum_of_magnitudes(v) > 1e-300 && zs_sum_of_magnitudes(v) < 1e300;
}

/* Normalises n and flips it toward the eye. If n is zero or not finite, it points straight at the eye. */
ZS_INLINE void zs_turn_to_eye(const double direction[3], double n[3]) {
    const int known = zs_has_direction(n);
    const double size = zs_sum_of_magnitudes(n);
    SVNA_UNROLL for (int k = 0; k < 3; k++) n[k] = known ? n[k] * (1 / size) : direction[k];
    const double scale = (zs_dot(n, direction) > 0 ? -1 : 1) / sqrt(zs_dot(n, n));
    SVNA_UNROLL for (int k = 0; k < 3; k++) n[k] *= scale;
}

/* Sets the normal of a pixel's hit. An unreliable gradient is replaced by the normal of the plane through the
 * neighbouring hits, if the two differ by over a degree. ZS_GRADIENT_TURNING also requires flat
 * neighbours. */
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
