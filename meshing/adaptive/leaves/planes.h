/* Where the distance to a polyhedron has creases, a leaf takes it as a combination of a few planes. Its
 * tetrahedra are cut wherever two of those change their order, so that each interpolates one plane. */
#ifndef ZS_MESHING_ADAPTIVE_PLANES_H
#define ZS_MESHING_ADAPTIVE_PLANES_H

#include "meshing/adaptive/csg/polyhedra.h"

enum { ZS_MOST_PLANES = 4 };

/* The signed distance normal . p - offset, in the expression's units. */
typedef struct zs_tangent {
    vec normal;
    double offset;
    double error; /* from the tangent planes that it stands for */
} zs_tangent;

typedef struct zs_planes {
    const zs_polyhedron *polyhedron;
    double width; /* Two planes may count as in either order where they differ by no more than this. */
    /* Two planes need no order in a tetrahedron where both are `far` beyond the level, on one side. If either
     * gives the function its value there, the corners and the ends of all steps are on that side too. */
    double level, far;
    int count;
    zs_tangent items[ZS_MOST_PLANES];
} zs_planes;

static inline double zs_tangent_at(const zs_tangent *plane, vec point) {
    return vec_dot(plane->normal, point) - plane->offset;
}

static inline double zs_planes_error(const zs_planes *planes) {
    double error = 0;
    for (int i = 0; i < planes->count; i++) error = fmax(error, planes->items[i].error);
    return error;
}

/* Sets the count and the items, with errors up to `exact` if it can, and otherwise up to `most`. `range`
 * encloses the polyhedron's function on the box. */
bool zs_planes_find(zs_planes *planes, const zs_polyhedron *p, vec centre, vec half, zs_enclosure range,
                    double exact, double most);

#endif
