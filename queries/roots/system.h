/* A system of equations, and the stages of solving it. */
#ifndef ZS_QUERIES_ROOTS_SYSTEM_H
#define ZS_QUERIES_ROOTS_SYSTEM_H

#include "base/array.h"
#include "geometry/eval/equation.h"
#include "zerosieve/roots.h"

/* A box that may hold roots. */
typedef struct zs_cluster {
    zs_box box;
    zs_root_status status;
    bool is_final; /* Every proof has been tried on it. */
} zs_cluster;

typedef ZS_ARRAY(zs_cluster) zs_clusters;

typedef struct zs_system {
    int dimension;
    zs_equation equations[3];
    zs_box box;           /* The box to search, rounded outward. */
    zs_clusters clusters; /* These contain every root in the part that has been searched. */
} zs_system;

static inline uint64_t zs_system_work(const zs_system *system) {
    return system->equations[0].work + system->equations[1].work + system->equations[2].work;
}

/* Returns the largest ratio of a side of the box to the same side of the system's box. */
static inline double zs_system_extent(const zs_system *system, const zs_box *box) {
    double extent = 0;
    for (int k = 0; k < system->dimension; k++)
        extent = fmax(extent, zs_width(box->side[k]) / zs_width(system->box.side[k]));
    return extent;
}

/* Returns whether every side is at most of_side times the system's side, or of_magnitude times the magnitude
 * of its own coordinates. */
static inline bool zs_system_fits(const zs_system *system, const zs_box *box, double of_side,
                                  double of_magnitude) {
    for (int k = 0; k < system->dimension; k++)
        if (zs_width(box->side[k]) >
            fmax(of_side * zs_width(system->box.side[k]), of_magnitude * zs_magnitude(box->side[k])))
            return false;
    return true;
}

/* ---- newton.c ---- */

typedef enum zs_narrowing {
    ZS_NO_ROOT,
    ZS_NARROWED, /* The box shrank enough to try again. */
    ZS_STUCK,
    ZS_IN_NOISE /* Stuck, and some combination of the equations varies within its rounding error. */
} zs_narrowing;

/* Narrows the box without losing any root. */
zs_narrowing zs_newton_narrow(zs_system *system, zs_box *box);

/* Returns whether a neighbourhood of the box is proven to hold exactly one root, which is simple. If so, the
 * box becomes a narrow one around that root, which may lie just outside the old box. */
bool zs_newton_prove(zs_system *system, zs_box *box);

/* ---- search.c ---- */

/* Searches a part of the system's box and appends its clusters. It tries at most max_boxes boxes or, if that
 * is 0, stops when the system's work reaches work_limit. */
zs_status zs_search(zs_system *system, const zs_box *box, uint64_t max_boxes, uint64_t work_limit);

/* ---- refine.c ---- */

/* Finds the final clusters, first in f64 and then, where that is not enough, in high precision. */
zs_status zs_system_solve(zs_system *system, uint64_t max_boxes);

/* ---- clusters.c ---- */

/* Merges the clusters that belong together, proves what it can about each, and sorts them. */
zs_status zs_clusters_finish(zs_system *system);

/* The description of a box for messages, such as "x = 0.5, y from 1 to 2". */
typedef struct zs_place_text {
    char text[200];
} zs_place_text;

zs_place_text zs_describe_place(const zs_system *system, const zs_box *box);

static inline const char *zs_describe_continuum(const zs_system *system) {
    return system->dimension == 1 ? "interval" : system->dimension == 2 ? "curve" : "curve or surface";
}

#endif
