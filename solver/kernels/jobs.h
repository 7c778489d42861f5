/* What the solver's kernels are given. list.h lists them. No item of work writes what another reads. Pointers
 * are to the device's memory. */
#ifndef ZS_SOLVER_KERNELS_JOBS_H
#define ZS_SOLVER_KERNELS_JOBS_H

#include "engine/kernels/kernel.h"
#include "solver/kernels/bricks.h"

typedef struct zs_sweep_job {
    zs_stage stage;
    double *u, *out;
    const double *b;
    int colour;
    double relaxation;
} zs_sweep_job;

typedef struct zs_vector_job {
    double *to;
    const double *from;
    double keep, add;
} zs_vector_job;

typedef struct zs_transfer_job {
    zs_stage fine, coarse;
    double *u, *coarse_vector;
    const double *b;
    bool whole; /* it moves the problem and its solution, and not a residual and a correction */
} zs_transfer_job;

typedef struct zs_stage_job {
    zs_stage stage, other; /* the finer one for coarsen, and the coarser for adopt */
    const uint32_t *owns;
    uint8_t *marks;
} zs_stage_job;

/* Of a cell of the finest grid. One that is cut may have its centre outside the solid. */
enum { ZS_CENTRE_OUTSIDE = 0, ZS_CENTRE_INSIDE = 1, ZS_NOT_PROVEN = 2 };

/* What `mark` says of a cell, beside a bit for each axis along which it has a link to the next. */
enum { ZS_MARK_PRESENT = 8, ZS_MARK_SINK = 16 };

/* The finest grid while its equations are put together. Until `link`, its links are the open parts of the
 * cells' sides. Areas and volumes are in those of a whole cell, and each equation is divided by that volume.
 */
typedef struct zs_body {
    zs_stage stage;
    zs_spacing spacing;
    uint32_t mixed;  /* the first so many stored bricks have cells that are not proven inside */
    uint8_t *states; /* by `own`, as are the volumes */
    double *volumes;
    double *b, *conductivities; /* vectors; the second is NULL where k is a constant */
    double conductivity;        /* that constant, which the weights hold too */
} zs_body;

typedef enum zs_rule { ZS_FINITE, ZS_POSITIVE, ZS_NOT_NEGATIVE } zs_rule;

ZS_INLINE bool zs_obeys(zs_rule rule, double value) {
    return fabs(value) < HUGE_VAL &&
           (rule == ZS_FINITE || value > 0 || (value == 0 && rule == ZS_NOT_NEGATIVE));
}

/* Points at which a quantity is wanted, unless their `wanted` is 0. */
typedef struct zs_samples {
    double *points, *values;
    uint8_t *wanted;
    zs_rule rule;
} zs_samples;

typedef enum zs_use { ZS_AS_SOURCE, ZS_AS_CONDUCTIVITY, ZS_AS_EXACT } zs_use;

typedef struct zs_centres_job {
    zs_body body;
    zs_samples samples; /* without values, all are `number` */
    double number;
    uint64_t first; /* slot */
    zs_use use;
    double *to;
    const double *u;
} zs_centres_job;

typedef struct zs_cut_cell {
    uint64_t slot;
    double volume, open[6], conductivity, source;
    bool centre_inside;
} zs_cut_cell;

/* A piece of boundary gives its cell supply - sink u. */
typedef struct zs_exchange {
    double sink, supply;
} zs_exchange;

/* The value is had at that distance from the cell's centre along the normal. For a centre beyond the boundary
 * that is negative, and counts only as far as keeps the sink within twice transfer times area. */
ZS_INLINE zs_exchange zs_exchange_of(bool dirichlet, double area, double distance, double k, double transfer,
                                     double value) {
    const double resistance = 1 + transfer * distance / k;
    const double factor = dirichlet ? area * k / distance : area / (resistance > 0.5 ? resistance : 0.5);
    const zs_exchange exchange = {dirichlet ? factor : factor * transfer, factor * value};
    return exchange;
}

/* Patches of one cell have different turns. */
typedef struct zs_patch {
    uint64_t slot;
    double sinks[3], supply;
    int turn;
} zs_patch;

typedef struct zs_surface_job {
    zs_body body;
    const zs_cut_cell *cells;
    const zs_patch *patches;
    int turn;
} zs_surface_job;

/* An item is a cell in the outer layer of one of the bricks on a face of the box. */
typedef struct zs_face_job {
    zs_body body;
    int face;
    bool dirichlet;
    const uint32_t *bricks;
    zs_samples samples;
    const double *transfers, *u;
    zs_exchange *exchanges;
} zs_face_job;

/* The cells of one brick that belong to one connected part of the solid. */
typedef struct zs_fragment {
    uint32_t brick, part;
    double sum, magnitude, largest, volume, shift;
} zs_fragment;

typedef struct zs_parts_job {
    zs_body body;
    const uint32_t *parts; /* by `own`; NULL if there is only one */
    zs_fragment *fragments;
    double *vector;
    bool extensive;    /* it holds an amount for each cell, and not a value */
    bool centres_only; /* cells whose centre is outside do not count */
} zs_parts_job;

typedef struct zs_window_job {
    const uint64_t *keys;
    uint32_t count;
    uint64_t first[3], counts[3];
    const double *u;
    double *values;
} zs_window_job;

#endif
