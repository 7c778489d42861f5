/* Bounding boxes of triangles, for finding those that may cross. */
#ifndef ZS_MESHING_EDIT_BOUNDS_H
#define ZS_MESHING_EDIT_BOUNDS_H

#include "meshing/edit/surface.h"

typedef struct aabb {
    vec lo, hi;
} aabb;

static inline aabb bounds_empty(void) {
    return (aabb){{{INFINITY, INFINITY, INFINITY}}, {{-INFINITY, -INFINITY, -INFINITY}}};
}

static inline vec bounds_centre(const aabb *box) {
    return vec_step(vec_scale(0.5, box->lo), 0.5, box->hi);
}

static inline aabb bounds_hull(aabb a, const aabb *b) {
    for (int axis = 0; axis < 3; axis++) {
        if (b->lo.at[axis] < a.lo.at[axis]) a.lo.at[axis] = b->lo.at[axis];
        if (b->hi.at[axis] > a.hi.at[axis]) a.hi.at[axis] = b->hi.at[axis];
    }
    return a;
}

static inline aabb bounds_of(const zs_surface *s, uint32_t triangle) {
    const uint32_t *v = zs_surface_triangle(s, triangle);
    aabb box = {s->points[v[0]], s->points[v[0]]};
    for (int k = 1; k < 3; k++) box = bounds_hull(box, &(aabb){s->points[v[k]], s->points[v[k]]});
    return box;
}

static inline bool bounds_overlap(const aabb *a, const aabb *b) {
    bool apart = false;
    for (int axis = 0; axis < 3; axis++)
        apart |= (a->hi.at[axis] < b->lo.at[axis]) | (b->hi.at[axis] < a->lo.at[axis]);
    return !apart;
}

#endif
