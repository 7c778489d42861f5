/* Cutting a region into rectangular tiles, each with few enough vertices for one path of a drawing. */
#ifndef ZS_MESHING_WRITE_TILES_H
#define ZS_MESHING_WRITE_TILES_H

#include "meshing/contour/tracer.h"

/* Closed loops, and the region that they enclose. */
typedef struct zs_loops {
    double (*vertices)[2];
    const zs_polyline *loops;
    uint32_t vertex_count, loop_count;
} zs_loops;

typedef zs_status (*zs_tile_visitor)(const zs_loops *tile, void *user);

/* Visits the region's part in each tile that is not empty. A point in a tile has the same winding number as
 * in the region, so either fill rule gives what it gave before. A tile's loops may overlap along its border,
 * and so are good only for filling.
 *
 * Each loop that encloses a whole tile leaves a few vertices in it, so most_vertices must be well above the
 * depth to which loops nest. */
zs_status zs_visit_tiles(const zs_loops *region, uint32_t most_vertices, zs_tile_visitor visit, void *user);

#endif
