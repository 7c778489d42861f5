/* The box and its division into cells. */
#ifndef ZS_ENGINE_GRID_H
#define ZS_ENGINE_GRID_H

#include "engine/kernels/lattice.h"
#include "geometry/eval/fine.h"
#include "zerosieve/engine.h"

typedef struct zs_grid {
    int dimension;
    int level;                 /* the one that the options ask for */
    zs_enclosure lo[3], hi[3]; /* the ends of the box */
    zs_enclosure root[3];      /* the root cell's sides */
    bool padded;               /* the root reaches past the box */
    zs_enclosure side[3];      /* the box's own sides */
    zs_fine fine_lo[3], fine_hi[3], fine_root[3];
    bool past_f64; /* only f64x2 tells the ends of some side apart */
} zs_grid;

bool zs_box_is_unset(const zs_options *options);

/* Reads the box, the dimension and the level. With flat_ok a side may have length zero. */
zs_status zs_grid_init(zs_grid *grid, const zs_options *options, int model_dimension, bool flat_ok);

zs_status zs_grid_check_level(const zs_grid *grid, int level);

/* How many cells of that level the box has, in whole or in part. */
double zs_grid_cells(const zs_grid *grid, int level);

/* The length of the shortest cell along an axis, over the largest magnitude of a coordinate there: the least
 * over the axes. */
double zs_grid_resolution(const zs_grid *grid, int level);

/* The same, as if the box cut no cell. */
double zs_grid_uncut_resolution(const zs_grid *grid, int level);

void zs_grid_frame(const zs_grid *grid, int level, zs_precision precision, zs_rounding rounding,
                   zs_frame *frame);

/* An enclosure rounded outward to each precision. */
zs_constant32 zs_constant32_from(zs_enclosure value);
zs_constant64 zs_constant64_from(zs_enclosure value);

/* The largest coordinate along an axis, without its sign. */
double zs_grid_magnitude(const zs_grid *grid, int axis);

#endif
