/* The equations together, and the stages of solving them. */
#ifndef ZS_QUERIES_ROOTS_SYSTEM_H
#define ZS_QUERIES_ROOTS_SYSTEM_H

#include "base/array.h"
#include "geometry/eval/equation.h"
#include "zerosieve/roots.h"

/* A box that may hold roots. */
typedef struct zs_cluster {
    zs_box box;
    zs_root_status status;
    bool judged; /* no more can be proven of it */
} zs_cluster;

typedef ZS_ARRAY(zs_cluster) zs_clusters;

typedef struct zs_system {
    int dimension;
    zs_equation equations[3];
    zs_box box;           /* where to look, rounded outward */
    zs_clusters clusters; /* they hold every root of the part that has been searched */
} zs_system;

static inline uint64_t zs_system_work(const zs_system *system) {
    return system->equations[0].work + system->equations[1].work + system->equations[2].work;
}

/* The longest side, as a part of that side of the system's box. */
static inline double zs_system_extent(const zs_system *system, const zs_box *box) {
    double extent = 0;
    for (int k = 0; k < system->dimension; k++)
        extent = fmax(extent, zs_width(box->side[k]) / zs_width(system->box.side[k]));
    return extent;
}

/* Whether each side is within that part of the system's, or that part of its own coordinates. */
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
    ZS_NARROWED, /* by enough to try again */
    ZS_STUCK,
    ZS_BLURRED /* stuck, and a combination of the equations varies by no more than its rounding error */
} zs_narrowing;

/* Narrows the box, and keeps all its roots. */
zs_narrowing zs_newton_narrow(zs_system *system, zs_box *box);

/* Whether one simple root was proven to be all that a neighbourhood of the box holds. The box then becomes a
 * narrow one around that root, which may lie beside the old one. */
bool zs_newton_prove(zs_system *system, zs_box *box);

/* ---- search.c ---- */

enum { ZS_DEFAULT_ROOT_WORK = 1 << 26 };

/* Adds the clusters in a part of the system's box. It tries most_boxes at most, or with 0 stops when the
 * system's work reaches the limit. */
zs_status zs_search(zs_system *system, const zs_box *box, uint64_t most_boxes, uint64_t work_limit);

/* ---- refine.c ---- */

/* Searches and settles, first in f64 and then, where that is not enough, in high precision. */
zs_status zs_system_solve(zs_system *system, uint64_t most_boxes);

/* ---- clusters.c ---- */

/* Joins the clusters that belong together, proves what it can of each, and sorts them. */
zs_status zs_clusters_settle(zs_system *system);

/* Such as "x = 0.5, y from 1 to 2", for messages. */
typedef struct zs_place_text {
    char text[200];
} zs_place_text;

zs_place_text zs_describe_place(const zs_system *system, const zs_box *box);

static inline const char *zs_describe_continuum(const zs_system *system) {
    return system->dimension == 1 ? "interval" : system->dimension == 2 ? "curve" : "curve or surface";
}

#endif
