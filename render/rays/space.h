/* Vectors and boxes on the host. Nothing here calls a library function whose rounding varies by machine. */
#ifndef ZS_RENDER_RAYS_SPACE_H
#define ZS_RENDER_RAYS_SPACE_H

#include "base/array.h"
#include "render/rays/kernels/view.h"

static inline double zs_length(const double v[3]) {
    const double size = fmax(fmax(fabs(v[0]), fabs(v[1])), fabs(v[2]));
    if (!(size > 0)) return 0;
    const double scaled[3] = {v[0] / size, v[1] / size, v[2] / size};
    return size * sqrt(zs_dot(scaled, scaled));
}

static inline void zs_normalise(double v[3]) {
    const double length = zs_length(v);
    for (int k = 0; k < 3; k++) v[k] /= length;
}

static inline void zs_subtract(const double a[3], const double b[3], double difference[3]) {
    for (int k = 0; k < 3; k++) difference[k] = a[k] - b[k];
}

typedef struct zs_bounds {
    double lo[3], hi[3];
} zs_bounds;

typedef ZS_ARRAY(zs_bounds) zs_bounds_list;

static inline zs_bounds zs_empty_bounds(void) {
    return (zs_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline void zs_bounds_include(zs_bounds *all, const zs_bounds *part) {
    for (int k = 0; k < 3; k++) {
        all->lo[k] = fmin(all->lo[k], part->lo[k]);
        all->hi[k] = fmax(all->hi[k], part->hi[k]);
    }
}

static inline double zs_bounds_diagonal(const zs_bounds *bounds) {
    double sides[3];
    zs_subtract(bounds->hi, bounds->lo, sides);
    return zs_length(sides);
}

static inline double zs_bounds_longest_side(const zs_bounds *box) {
    return fmax(fmax(box->hi[0] - box->lo[0], box->hi[1] - box->lo[1]), box->hi[2] - box->lo[2]);
}

/* The largest absolute coordinate. */
static inline double zs_bounds_magnitude(const zs_bounds *bounds) {
    double most = 0;
    for (int k = 0; k < 3; k++) most = fmax(most, fmax(fabs(bounds->lo[k]), fabs(bounds->hi[k])));
    return most;
}

/* The camera works in f64, so each side of the box must be long enough for f64 to resolve its pixels. */
static inline int zs_bounds_suit_rays(const zs_bounds *box) {
    const double magnitude = zs_bounds_magnitude(box);
    for (int k = 0; k < 3; k++)
        if (!(box->hi[k] - box->lo[k] > 0x1p-36 * magnitude)) return 0;
    return magnitude > 1e-100 && magnitude < 1e100;
}

/* The minimum of dot(p - origin, direction) over the points p of the box. */
static inline double zs_least_along(const zs_bounds *box, const double origin[3], const double direction[3]) {
    double least = 0;
    for (int k = 0; k < 3; k++)
        least += ((direction[k] > 0 ? box->lo[k] : box->hi[k]) - origin[k]) * direction[k];
    return least;
}

#endif
