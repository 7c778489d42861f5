/* Turns the integer sums over lists of cells into brackets on the solid's volume and centre. */
#ifndef ZS_MESHING_MEASURE_TOTALS_H
#define ZS_MESHING_MEASURE_TOTALS_H

#include "engine/engine.h"
#include "meshing/measure/kernels/fill_sums.h"
#include "zerosieve/measure.h"

/* Sums over cells of any levels, scaled so that the root cell is [0, 1] on each axis. They start at zero. */
typedef struct zs_totals {
    zs_enclosure sure, doubt, sure_moment[3], doubt_moment[3], moment_error[3];
    bool occupied;          /* Some cell is not proven empty. */
    zs_enclosure extent[3]; /* The bounding box of those cells. */
} zs_totals;

/* Tells the job where the box cuts the cells of the batch's level. */
void zs_find_cuts(zs_fill_job *job, const zs_grid *grid, const zs_batch *cells);

void zs_totals_add(zs_totals *totals, const zs_grid *grid, const zs_frame *frame,
                   const zs_list_sums *list_sums);

void zs_totals_merge(zs_totals *totals, const zs_totals *other);

/* The cells in the totals must cover the whole solid. */
void zs_totals_bracket(const zs_totals *totals, const zs_grid *grid, zs_bracket *volume,
                       zs_bracket centre[3]);

#endif
