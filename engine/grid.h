/* The box and its division into cells. */
#ifndef ZS_ENGINE_GRID_H
#define ZS_ENGINE_GRID_H

#include "engine/kernels/lattice.h"
#include "geometry/eval/fine.h"
#include "zerosieve/engine.h"

typedef struct zs_grid {
    int dimension;
    int level;                                    /* The target level. */
    zs_enclosure lo[3], hi[3];                    /* The ends of the box along each axis. */
    zs_enclosure root[3];                         /* The side lengths of the root cell. */
    bool padded;                                  /* The root cell extends beyond the box. */
    zs_enclosure side[3];                         /* The side lengths of the box. */
    zs_fine fine_lo[3], fine_hi[3], fine_root[3]; /* The same as lo, hi and root, in f64x2. */
    bool past_f64;                                /* f64 cannot tell the two ends of some side apart. */
} zs_grid;

bool zs_box_is_unset(const zs_options *options);

/* Reads the box, the dimension and the level. With allow_flat, a side may have length zero. */
zs_status zs_grid_init(zs_grid *grid, const zs_options *options, int model_dimension, bool allow_flat);

zs_status zs_grid_check_level(const zs_grid *grid, int level);

/* Returns the number of cells of that level that lie wholly or partly in the box. */
double zs_grid_cells(const zs_grid *grid, int level);

/* Returns a lower bound on the length of the last cell along an axis, which the box may cut short. */
double zs_grid_last_length(const zs_grid *grid, int axis, int level);

/* Returns the minimum over the axes of the shortest cell's length divided by zs_grid_magnitude. */
double zs_grid_resolution(const zs_grid *grid, int level);

/* The same, but a last cell that the box cuts short counts with its full length. */
double zs_grid_uncut_resolution(const zs_grid *grid, int level);

void zs_grid_frame(const zs_grid *grid, int level, zs_precision precision, zs_rounding rounding,
                   zs_frame *frame);

/* These round an enclosure outward to each precision. */
zs_constant32 zs_constant32_from(zs_enclosure value);
zs_constant64 zs_constant64_from(zs_enclosure value);

/* Returns the largest absolute coordinate in the box along an axis. */
double zs_grid_magnitude(const zs_grid *grid, int axis);

#endif
