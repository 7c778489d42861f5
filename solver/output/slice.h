/* A solution on a plane, sampled at pixels. Coordinates run right and down from the box's top left corner. */
#ifndef ZS_SOLVER_OUTPUT_SLICE_H
#define ZS_SOLVER_OUTPUT_SLICE_H

#include "render/plot/figure.h"
#include "solver/solution.h"

typedef struct zs_slice_pixel {
    double value;   /* NaN outside the solid */
    float slope;    /* the change of the value per pixel, divided by the solution's range */
    float coverage; /* how much of the pixel is in the solid */
} zs_slice_pixel;

typedef struct zs_slice_view {
    zs_solution *solution;
    zs_slice_options options;
    int axes[2]; /* the model's axes that point right and up */
    zs_area area;
    zs_slice_pixel *pixels;
    double least, greatest;
} zs_slice_view;

/* The signed length of a pixel in the model's units: rightward for k = 0, and downward for k = 1. */
static inline double zs_slice_step(const zs_slice_view *slice, int k) {
    const zs_solution_info *info = &slice->solution->info;
    return (info->hi[slice->axes[k]] - info->lo[slice->axes[k]]) /
           (k ? -slice->area.height : slice->area.width);
}

static inline void zs_slice_point(const zs_slice_view *slice, double x, double y, double *point) {
    const zs_solution_info *info = &slice->solution->info;
    if (info->dimension == 3) point[slice->options.axis] = slice->options.at;
    point[slice->axes[0]] = info->lo[slice->axes[0]] + x * zs_slice_step(slice, 0);
    point[slice->axes[1]] = info->hi[slice->axes[1]] + y * zs_slice_step(slice, 1);
}

/* streamlines.c: adds streamlines to the layer that was begun last. */
zs_status zs_slice_add_streamlines(const zs_slice_view *slice, zs_figure *figure);

#endif
