/* Points and directions in space, and the distances between simple shapes. */
#ifndef ZS_MESHING_EDIT_VECTOR_H
#define ZS_MESHING_EDIT_VECTOR_H

#include <math.h>
#include <stdbool.h>

typedef struct vec {
    double at[3];
} vec;

/* a + t b */
static inline vec vec_step(vec a, double t, vec b) {
    return (vec){{a.at[0] + t * b.at[0], a.at[1] + t * b.at[1], a.at[2] + t * b.at[2]}};
}

static inline vec vec_add(vec a, vec b) {
    return vec_step(a, 1, b);
}

static inline vec vec_sub(vec a, vec b) {
    return vec_step(a, -1, b);
}

static inline vec vec_scale(double t, vec a) {
    return (vec){{t * a.at[0], t * a.at[1], t * a.at[2]}};
}

static inline double vec_dot(vec a, vec b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline double vec_square(vec a) {
    return vec_dot(a, a);
}

static inline double vec_length(vec a) {
    return sqrt(vec_square(a));
}

static inline vec vec_cross(vec a, vec b) {
    return (vec){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                  a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static inline double vec_median(vec a) {
    return fmax(fmin(a.at[0], a.at[1]), fmin(fmax(a.at[0], a.at[1]), a.at[2]));
}

/* Zero stays zero. */
static inline vec vec_unit(vec a) {
    const double length = vec_length(a);
    return length > 0 ? vec_scale(1 / length, a) : a;
}

/* Whether the angle between two vectors has a cosine above that positive value. */
static inline bool vec_agree(vec a, vec b, double cosine) {
    const double along = vec_dot(a, b);
    return along > 0 && along * along > cosine * cosine * vec_square(a) * vec_square(b);
}

/* True for one of a and -a. The dividing plane is oblique, so that no usual direction is near it. */
static inline bool vec_leans_forward(vec a) {
    return vec_dot(a, (vec){{1, 0.7548776662466927, 0.5698402909980532}}) > 0;
}

/* A triangle's normal, as long as twice its area. */
static inline vec triangle_normal(vec a, vec b, vec c) {
    return vec_cross(vec_sub(b, a), vec_sub(c, a));
}

static inline double longest_side_squared(vec a, vec b, vec c) {
    const double ab = vec_square(vec_sub(b, a)), bc = vec_square(vec_sub(c, b)),
                 ca = vec_square(vec_sub(a, c));
    return ab > bc ? (ab > ca ? ab : ca) : bc > ca ? bc : ca;
}

/* ---- Squared distances. Each is measured between actual points of the two shapes, so an ill-conditioned
 * case can only make it too large. Shapes start at the origin. ---- */

/* Clamps t to [0, 1]. NaN gives 0. */
static inline double within_unit(double t) {
    return t > 0 ? (t < 1 ? t : 1) : 0;
}

/* From p to the segment that ends at a. */
static inline double point_to_segment(vec p, vec a) {
    return vec_square(vec_step(p, -within_unit(vec_dot(p, a) / vec_square(a)), a));
}

/* From the segment between p and q to the one that ends at a. */
static inline double segment_to_segment(vec p, vec q, vec a) {
    const vec d = vec_sub(q, p), across = vec_cross(d, a);
    const double on_line = within_unit(vec_dot(vec_cross(a, p), across) / vec_square(across));
    const vec nearest = vec_scale(within_unit(vec_dot(vec_step(p, on_line, d), a) / vec_square(a)), a);
    return point_to_segment(vec_sub(nearest, p), d);
}

/* From p to its foot in the triangle with the other corners a and b; infinite if the foot is outside. */
static inline double point_over_triangle(vec p, vec a, vec b) {
    const vec normal = vec_cross(a, b);
    const double whole = vec_square(normal), s = vec_dot(vec_cross(p, b), normal),
                 t = vec_dot(vec_cross(a, p), normal);
    if (!(s >= 0 && t >= 0 && s + t <= whole && whole > 0)) return INFINITY;
    return vec_square(vec_step(vec_step(p, -s / whole, a), -t / whole, b));
}

#endif
