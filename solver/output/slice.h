/* A solution on a plane, in the pixels of a picture's box: from its top left corner, rightward and down. */
#ifndef ZS_SOLVER_OUTPUT_SLICE_H
#define ZS_SOLVER_OUTPUT_SLICE_H

#include "render/plot/figure.h"
#include "solver/solution.h"

typedef struct zs_slice_pixel {
    double value; /* NaN outside the solid */
    float slope;  /* how much that changes from pixel to pixel, over the solution's range */
    float cover;  /* how much of the pixel is in the solid */
} zs_slice_pixel;

typedef struct zs_slice {
    zs_solution *solution;
    zs_slice_options options;
    int axes[2]; /* rightward and upward */
    zs_area area;
    zs_slice_pixel *pixels;
    double least, greatest;
} zs_slice;

/* Of a pixel along each of the two, with its sign. */
static inline double zs_slice_step(const zs_slice *slice, int k) {
    const zs_solution_info *info = &slice->solution->info;
    return (info->hi[slice->axes[k]] - info->lo[slice->axes[k]]) /
           (k ? -slice->area.height : slice->area.width);
}

static inline void zs_slice_point(const zs_slice *slice, double x, double y, double *point) {
    const zs_solution_info *info = &slice->solution->info;
    if (info->dimension == 3) point[slice->options.axis] = slice->options.at;
    point[slice->axes[0]] = info->lo[slice->axes[0]] + x * zs_slice_step(slice, 0);
    point[slice->axes[1]] = info->hi[slice->axes[1]] + y * zs_slice_step(slice, 1);
}

/* streamlines.c: adds them to the layer that was begun last. */
zs_status zs_slice_add_streamlines(const zs_slice *slice, zs_figure *figure);

#endif
