/* Bounding boxes of triangles, for finding those that may cross. */
#ifndef ZS_MESHING_EDIT_BOUNDS_H
#define ZS_MESHING_EDIT_BOUNDS_H

#include "meshing/edit/surface.h"

typedef struct bounds {
    vec lo, hi;
} bounds;

static inline bounds bounds_hull(bounds a, const bounds *b) {
    for (int axis = 0; axis < 3; axis++) {
        if (b->lo.at[axis] < a.lo.at[axis]) a.lo.at[axis] = b->lo.at[axis];
        if (b->hi.at[axis] > a.hi.at[axis]) a.hi.at[axis] = b->hi.at[axis];
    }
    return a;
}

static inline bounds bounds_of(const zs_surface *s, uint32_t triangle) {
    const uint32_t *v = zs_surface_triangle(s, triangle);
    bounds box = {s->points[v[0]], s->points[v[0]]};
    for (int k = 1; k < 3; k++) box = bounds_hull(box, &(bounds){s->points[v[k]], s->points[v[k]]});
    return box;
}

static inline bool bounds_overlap(const bounds *a, const bounds *b) {
    bool apart = false;
    for (int axis = 0; axis < 3; axis++)
        apart |= (a->hi.at[axis] < b->lo.at[axis]) | (b->hi.at[axis] < a->lo.at[axis]);
    return !apart;
}

#endif
