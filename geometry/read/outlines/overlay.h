/* The boundary of what closed paths fill together. They may cross, touch and overlap in any way. All
 * decisions are exact, on a grid of integers. */
#ifndef ZS_GEOMETRY_READ_OUTLINES_OVERLAY_H
#define ZS_GEOMETRY_READ_OUTLINES_OVERLAY_H

#include "geometry/read/outlines/drawing.h"

/* Coordinates on the grid are from -1 to 1 more than this, so floats hold them, and their products fit in 64
 * bits. */
enum { ZS_OVERLAY_SIDE = 16000000 };

typedef struct zs_grid_point {
    int32_t x, y;
} zs_grid_point;

typedef struct zs_grid_edge {
    zs_grid_point from, to;
    uint32_t path;
} zs_grid_edge;

typedef ZS_ARRAY(zs_grid_edge) zs_grid_edges;

/* A point p is at p scale - origin on the grid. */
typedef struct zs_overlay {
    double scale;
    zs_xy origin;
    const zs_filled_path *paths;
    uint32_t path_count;
    zs_grid_edges edges; /* The caller frees these. */
} zs_overlay;

zs_status zs_overlay_add(zs_overlay *overlay, zs_xy from, zs_xy to, uint32_t path);
zs_status zs_overlay_outline(zs_data **out, zs_overlay *overlay);

/* In boundary.c. Links edges that meet only at their ends, and have the inside on their left. */
zs_status zs_overlay_link(zs_data **out, const zs_overlay *overlay, zs_grid_edge *edges, uint32_t count);

/* Orders points by y, and then by x. */
static inline int zs_grid_compare(zs_grid_point a, zs_grid_point b) {
    return a.y != b.y ? (a.y > b.y) - (a.y < b.y) : (a.x > b.x) - (a.x < b.x);
}

/* Positive if a, b, c turn left. */
static inline int64_t zs_grid_turn(zs_grid_point a, zs_grid_point b, zs_grid_point c) {
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

static inline int64_t zs_grid_dot(zs_grid_point a, zs_grid_point b, zs_grid_point c) {
    return (int64_t)(b.x - a.x) * (c.x - a.x) + (int64_t)(b.y - a.y) * (c.y - a.y);
}

#endif
