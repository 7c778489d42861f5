/* Where the distance to a polyhedron has creases, a leaf takes it as a combination of a few planes. Its
 * tetrahedra are cut wherever two of those change their order, so that each interpolates one plane. */
#ifndef ZS_MESHING_ADAPTIVE_PLANES_H
#define ZS_MESHING_ADAPTIVE_PLANES_H

#include "meshing/adaptive/csg/polyhedra.h"

enum { ZS_MOST_PLANES = 4 };

/* The signed distance normal . p - offset, in the expression's units. */
typedef struct zs_plane {
    vec normal;
    double offset;
    double error;    /* from the tangent planes that it stands for */
} zs_plane;

typedef struct zs_planes {
    const zs_polyhedron *polyhedron;
    double width; /* Two planes may count as in either order where they differ by no more than this. */
    int count;
    zs_plane items[ZS_MOST_PLANES];
} zs_planes;

static inline double zs_plane_at(const zs_plane *plane, vec point) {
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
