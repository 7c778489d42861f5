/* The normal at a hit. Shared by both back ends. */
#ifndef ZS_RENDER_RAYS_NORMAL_H
#define ZS_RENDER_RAYS_NORMAL_H

#include "render/rays/view.h"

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

/* The way along the surface from a pixel's hit to that of the neighbour at (dx, dy) or the opposite one. The
 * neighbour whose own next hit continues the line best is on the same face. Returns by how much that bends,
 * in tolerances; or ZS_FAR if neither has a hit. */
ZS_INLINE double zs_find_tangent(const zs_pass *pass, int x, int y, int dx, int dy, const double direction[3],
                                 double tangent[3]) {
    const zs_layer *layer = &pass->layer;
    const double depth = zs_hit_at(layer, x, y)->depth;
    double least = ZS_FAR;
    for (int way = -1; way <= 1; way += 2) {
        const zs_hit *near = zs_hit_at(layer, x + way * dx, y + way * dy),
                     *far = zs_hit_at(layer, x + 2 * way * dx, y + 2 * way * dy);
        if (!near) continue;
        const double bend =
            fabs(far ? depth - 2 * near->depth + far->depth : depth - near->depth) / pass->tolerance;
        if (!(bend < least)) continue;
        least = bend;
        zs_pixel_direction(&pass->view, layer->left + x + way * dx, layer->top + y + way * dy, tangent);
        SVNA_UNROLL for (int k = 0; k < 3; k++) tangent[k] =
            (near->depth * tangent[k] - depth * direction[k]) / pass->tolerance;
    }
    return least;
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
        const double bend =
            zs_find_tangent(pass, x, y, 1, 0, direction, a) + zs_find_tangent(pass, x, y, 0, 1, direction, b);
        zs_cross(a, b, plane);
        zs_turn_to_eye(direction, plane);
        if (bend < (trust == ZS_GRADIENT_TURNING ? 0.25 : ZS_FAR) && zs_dot(plane, n) < 0.9997)
            SVNA_UNROLL for (int k = 0; k < 3; k++) n[k] = plane[k];
    }
    SVNA_UNROLL for (int k = 0; k < 3; k++) hit->normal[k] = (float)n[k];
}

#endif
