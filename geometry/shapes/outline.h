/* The plane geometry of a polygon's vertices, in doubles. It chooses the layout of the polygon's formula,
 * whose numbers stay exact. */
#ifndef ZS_GEOMETRY_SHAPES_OUTLINE_H
#define ZS_GEOMETRY_SHAPES_OUTLINE_H

#include "zerosieve/core.h"

typedef struct zs_outline_vertex {
    double x, y;
    uint32_t index; /* as it was given */
} zs_outline_vertex;

/* Edge i runs from vertex i to the next, and the last edge to vertex 0. */
typedef struct zs_outline {
    zs_outline_vertex *vertices;
    uint32_t count;
} zs_outline;

/* Scales the vertices to within 1 of the origin, and drops those that repeat the one before or lie on a
 * straight stretch. What is left runs counter-clockwise from a corner of its hull, if it is simple. */
void zs_outline_normalise(zs_outline *outline);

/* Whether two edges of a normalised outline cross, touch or overlap, and if so which. */
bool zs_outline_find_crossing(const zs_outline *outline, uint32_t edges[2]);

/* A vertex strictly between first and last that is a corner of the hull of the chain of edges between them,
 * with its two end edges prolonged without end. The whole outline is the chain from 0 to count, and is
 * not prolonged. */
uint32_t zs_outline_split(const zs_outline *outline, uint32_t first, uint32_t last);

bool zs_outline_turns_left(const zs_outline *outline, uint32_t vertex);

#endif
