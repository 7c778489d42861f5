/* The plane geometry of a polygon's rings, in doubles. It chooses the layout of the polygon's formula, whose
 * numbers stay exact. A point is in the polygon if it is inside an odd number of rings. */
#ifndef ZS_GEOMETRY_SHAPES_RINGS_H
#define ZS_GEOMETRY_SHAPES_RINGS_H

#include "zerosieve/core.h"

/* A polygon's value is this multiple of the S below, clamped to plus or minus the distance to its edges. */
#define ZS_POLYGON_STEEPNESS 0x1p20

typedef struct zs_ring_vertex {
    double x, y;
    uint32_t index; /* as it was given */
} zs_ring_vertex;

/* Edge i runs from vertex i to the next, and the last edge to vertex 0. */
typedef struct zs_ring {
    zs_ring_vertex *vertices;
    uint32_t count;
} zs_ring;

/* Scales the vertices to within 1 of the origin, and drops those that repeat the one before or lie on a
 * straight stretch. What is left of a ring runs counter-clockwise from a corner of its hull, if it is
 * simple. */
void zs_rings_normalise(zs_ring *rings, uint32_t count);

/* Whether two edges of normalised rings cross, touch or overlap. If so it gives the indices of their ends. */
bool zs_rings_find_crossing(const zs_ring *rings, uint32_t count, uint32_t ends[4]);

/* Returns the name of min(a, b), of max(a, b) or of max(a, -b). */
typedef enum zs_join { ZS_JOIN_UNION, ZS_JOIN_INTERSECTION, ZS_JOIN_DIFFERENCE } zs_join;
typedef uint32_t zs_joiner(void *context, zs_join how, uint32_t a, uint32_t b);

/* Makes a formula S that is negative in the polygon and 0 on its edges alone. The rings must be normalised
 * and simple, and may touch each other at points. For each edge of each ring in turn, `sides` names a linear
 * function that is negative on its left. They are overwritten, and the first becomes the name of S. */
zs_status zs_rings_join(const zs_ring *rings, uint32_t count, uint32_t *sides, zs_joiner *join,
                        void *context);

#endif
