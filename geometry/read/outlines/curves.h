/* Points, affine maps and cubic curves in the plane. */
#ifndef ZS_GEOMETRY_READ_OUTLINES_CURVES_H
#define ZS_GEOMETRY_READ_OUTLINES_CURVES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct zs_xy {
    double x, y;
} zs_xy;

/* It takes (x, y) to (a x + c y + e, b x + d y + f). */
typedef struct zs_affine {
    double a, b, c, d, e, f;
} zs_affine;

/* A cubic Bézier curve. A line has its control points at its ends. */
typedef struct zs_curve {
    zs_xy at[4];
    uint32_t path;
    bool ends, closes; /* whether it is the last of its contour, and whether that is closed */
} zs_curve;

/* The map that applies q first. */
static inline zs_affine zs_affine_product(zs_affine p, zs_affine q) {
    return (zs_affine){p.a * q.a + p.c * q.b, p.b * q.a + p.d * q.b,       p.a * q.c + p.c * q.d,
                       p.b * q.c + p.d * q.d, p.a * q.e + p.c * q.f + p.e, p.b * q.e + p.d * q.f + p.f};
}

static inline zs_xy zs_affine_image(zs_affine m, zs_xy p) {
    return (zs_xy){m.a * p.x + m.c * p.y + m.e, m.b * p.x + m.d * p.y + m.f};
}

/* The most by which it multiplies a length, which is its larger singular value. */
static inline double zs_affine_stretch(zs_affine m) {
    return (hypot(m.a + m.d, m.b - m.c) + hypot(m.a - m.d, m.b + m.c)) / 2;
}

static inline zs_xy zs_xy_between(zs_xy a, zs_xy b, double t) {
    return (zs_xy){a.x + t * (b.x - a.x), a.y + t * (b.y - a.y)};
}

static inline double zs_xy_distance(zs_xy a, zs_xy b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}

/* De Casteljau's construction. Returns the part before t, and leaves the rest. */
static inline zs_curve zs_curve_cut_off(zs_curve *curve, double t) {
    zs_curve before = *curve;
    for (int round = 1; round < 4; round++) {
        for (int k = 0; k + round < 4; k++) curve->at[k] = zs_xy_between(curve->at[k], curve->at[k + 1], t);
        before.at[round] = curve->at[0];
    }
    return before;
}

/* The distance to a segment is convex, and the two control points never weigh more than 3/4 together. That
 * bounds how far the curve is from its chord. It runs from end to end, so the chord is no further from it. */
static inline double zs_curve_chord_error(const zs_curve *curve) {
    const zs_xy a = curve->at[0], b = curve->at[3];
    const double square = (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
    double most = 0;
    for (const zs_xy *p = curve->at + 1; p < curve->at + 3; p++) {
        const double t = square > 0 ? ((p->x - a.x) * (b.x - a.x) + (p->y - a.y) * (b.y - a.y)) / square : 0;
        most = fmax(most, zs_xy_distance(*p, zs_xy_between(a, b, fmin(fmax(t, 0), 1))));
    }
    return 0.75 * most;
}

/* Into how many parts to cut what has too large an error, which falls as the square of their number. */
static inline int zs_curve_parts(double error, double tolerance) {
    return (int)fmin(floor(sqrt(error / tolerance)) + 1, 1024);
}

#endif
