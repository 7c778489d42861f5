/* From censuses of cells to brackets on the solid. */
#ifndef ZS_MESHING_MEASURE_TOTALS_H
#define ZS_MESHING_MEASURE_TOTALS_H

#include "engine/engine.h"
#include "meshing/measure/kernels/census.h"
#include "zerosieve/measure.h"

/* The sums of censuses of any levels, in units that make the root cell [0, 1] along each axis. Starts at
 * zero. */
typedef struct zs_totals {
    zs_enclosure sure, doubt, sure_moment[3], doubt_moment[3], wobble[3];
    bool occupied;          /* some cell is not proven empty */
    zs_enclosure extent[3]; /* of those cells */
} zs_totals;

/* Says where the box cuts the cells of the batch's level. */
void zs_find_cuts(zs_fill_job *job, const zs_grid *grid, const zs_batch *cells);

void zs_census_merge(zs_census *census, const zs_census *other);

void zs_totals_add(zs_totals *totals, const zs_grid *grid, const zs_frame *frame, const zs_census *census);

/* Adds the totals of other cells. */
void zs_totals_merge(zs_totals *totals, const zs_totals *other);

/* The cells of the totals must hold the whole solid. */
void zs_totals_bracket(const zs_totals *totals, const zs_grid *grid, zs_bracket *volume,
                       zs_bracket centre[3]);

#endif
