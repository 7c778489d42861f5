/* The arguments of the solver's kernels, which point to device memory. No item writes what another reads. */
#ifndef ZS_SOLVER_KERNELS_JOBS_H
#define ZS_SOLVER_KERNELS_JOBS_H

#include "engine/kernels/kernel.h"
#include "solver/kernels/bricks.h"

typedef struct zs_sweep_job {
    zs_brick_matrix matrix;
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
    zs_brick_matrix fine, coarse;
    double *u, *coarse_vector;
    const double *b;
    bool is_solution; /* transfer b and u, as full multigrid does, and not a residual and a correction */
} zs_transfer_job;

typedef struct zs_matrix_job {
    zs_brick_matrix matrix,
        other; /* `other` is the finer grid for coarsen, and the coarser for find_parents */
    const uint32_t *stored_at;
    uint8_t *marks;
} zs_matrix_job;

/* The state of a cell of the finest grid. A cut cell may have its centre outside the solid. */
enum { ZS_CENTRE_OUTSIDE = 0, ZS_CENTRE_INSIDE = 1, ZS_NOT_PROVEN = 2 };

/* Flags that mark_links sets. Bits 0 to 2 say that the cell has a link to the next cell along that axis. */
enum { ZS_MARK_PRESENT = 8, ZS_MARK_SINK = 16 };

/* The solid on the finest grid, as assembly needs it. Until make_links runs, the links hold the open areas of
 * the cells' sides. Areas and volumes are relative to a whole cell, and each equation is divided by its
 * volume. */
typedef struct zs_solver_domain {
    zs_brick_matrix matrix;
    zs_spacing spacing;
    uint32_t mixed;  /* this many stored bricks come first and have cells that are not proven inside */
    uint8_t *states; /* one per cell of each stored brick, as are the volumes */
    double *volumes;
    double *b, *conductivities; /* vectors; the second is NULL where k is a constant */
    double conductivity;        /* k where it is constant; the weights already include it */
} zs_solver_domain;

typedef enum zs_rule { ZS_FINITE, ZS_POSITIVE, ZS_NOT_NEGATIVE } zs_rule;

ZS_INLINE bool zs_obeys(zs_rule rule, double value) {
    return fabs(value) < HUGE_VAL &&
           (rule == ZS_FINITE || value > 0 || (value == 0 && rule == ZS_NOT_NEGATIVE));
}

/* Points at which to evaluate a quantity. Points whose `wanted` is 0 may be skipped. */
typedef struct zs_samples {
    double *points, *values;
    uint8_t *wanted;
    zs_rule rule;
} zs_samples;

typedef enum zs_use { ZS_AS_SOURCE, ZS_AS_CONDUCTIVITY, ZS_AS_EXACT } zs_use;

typedef struct zs_centres_job {
    zs_solver_domain domain;
    zs_samples samples; /* if its values are NULL, every value is `number` */
    double number;
    uint64_t first; /* the slot of the first sample */
    zs_use use;
    double *to;
    const double *u;
} zs_centres_job;

typedef struct zs_cut_cell {
    uint64_t slot;
    double volume, open[6], conductivity, source; /* `open` is the area of each side within the solid */
    bool centre_inside;
} zs_cut_cell;

/* A piece of boundary adds the flux supply - sink * u to its cell. */
typedef struct zs_exchange {
    double sink, supply;
} zs_exchange;

/* The condition applies at that distance from the cell's centre along the normal. If the centre is beyond the
 * boundary, the distance is negative, and is limited so that the sink is at most 2 * transfer * area. */
ZS_INLINE zs_exchange zs_exchange_of(bool dirichlet, double area, double distance, double k, double transfer,
                                     double value) {
    const double resistance = 1 + transfer * distance / k;
    const double factor = dirichlet ? area * k / distance : area / (resistance > 0.5 ? resistance : 0.5);
    const zs_exchange exchange = {dirichlet ? factor : factor * transfer, factor * value};
    return exchange;
}

/* What a piece of surface adds to a cell. A cell's patches have different phases, so they cannot race. */
typedef struct zs_patch {
    uint64_t slot;
    double sinks[3], supply;
    int phase;
} zs_patch;

typedef struct zs_surface_job {
    zs_solver_domain domain;
    const zs_cut_cell *cells;
    const zs_patch *patches;
    int phase;
} zs_surface_job;

/* An item is a cell in the outer layer of one of the bricks on a face of the box. */
typedef struct zs_face_job {
    zs_solver_domain domain;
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
    zs_solver_domain domain;
    const uint32_t *parts; /* the part of each stored cell; NULL if there is only one part */
    zs_fragment *fragments;
    double *vector;
    bool extensive;    /* the vector holds an amount per cell, like b, and not a point value, like u */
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
