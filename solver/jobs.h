/* The solver's kernels, listed once, and what each is given. A kernel is a function of one item of work, in
 * kernels/. No item writes what another reads. Pointers are to the device's memory. */
#ifndef ZS_SOLVER_JOBS_H
#define ZS_SOLVER_JOBS_H

#include "solver/bricks.h"

/* What the items of a kernel add up to, in an order that depends only on their number and the kind of device.
 */
typedef struct zs_tally {
    double sum[2], least, most;
} zs_tally;

ZS_INLINE zs_tally zs_tally_empty(void) {
    const zs_tally tally = {{0, 0}, HUGE_VAL, -HUGE_VAL};
    return tally;
}

ZS_INLINE void zs_tally_add(zs_tally *tally, zs_tally more) {
    tally->sum[0] += more.sum[0], tally->sum[1] += more.sum[1];
    tally->least = more.least < tally->least ? more.least : tally->least;
    tally->most = more.most > tally->most ? more.most : tally->most;
}

/* The kernels of a cycle take a run of cells of one colour in one row: an AVX vector, or a 16-byte load. */
enum { ZS_CPU_RUN = 4, ZS_GPU_RUN = 2 };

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

typedef struct zs_fold_job {
    const zs_tally *tallies;
} zs_fold_job;

/* X(name, its job, whether it tallies) */
#define ZS_SOLVER_KERNELS(X)                                                                                 \
    X(relax, zs_sweep_job, false)                                                                            \
    X(residual, zs_sweep_job, true)                                                                          \
    X(balance, zs_sweep_job, true)                                                                           \
    X(product, zs_sweep_job, true)                                                                           \
    X(dot, zs_vector_job, true)                                                                              \
    X(combine, zs_vector_job, false)                                                                         \
    X(clear, zs_vector_job, false)                                                                           \
    X(gather, zs_transfer_job, false)                                                                        \
    X(interpolate, zs_transfer_job, false)                                                                   \
    X(connect, zs_stage_job, false)                                                                          \
    X(adopt, zs_stage_job, false)                                                                            \
    X(coarsen, zs_stage_job, true)                                                                           \
    X(settle, zs_stage_job, false)                                                                           \
    X(compare, zs_stage_job, false)                                                                          \
    X(mark, zs_stage_job, false)                                                                             \
    X(open, zs_body, false)                                                                                  \
    X(centres, zs_centres_job, false)                                                                        \
    X(vet, zs_samples, true)                                                                                 \
    X(take, zs_centres_job, true)                                                                            \
    X(cut, zs_surface_job, false)                                                                            \
    X(patch, zs_surface_job, false)                                                                          \
    X(face_points, zs_face_job, false)                                                                       \
    X(face, zs_face_job, true)                                                                               \
    X(face_flow, zs_face_job, true)                                                                          \
    X(link, zs_body, false)                                                                                  \
    X(weed, zs_body, true)                                                                                   \
    X(weigh, zs_parts_job, false)                                                                            \
    X(shift, zs_parts_job, false)                                                                            \
    X(range, zs_parts_job, true)                                                                             \
    X(hide, zs_parts_job, false)                                                                             \
    X(window, zs_window_job, false)                                                                          \
    X(fold, zs_fold_job, true)

#define ZS_KERNEL_CODE(name, job, tallies) ZS_SOLVER_##name,
typedef enum zs_solver_kernel { ZS_SOLVER_KERNELS(ZS_KERNEL_CODE) } zs_solver_kernel;
#undef ZS_KERNEL_CODE

/* Begins the body of one. */
#define ZS_KERNEL(name, type)                                                                                \
    ZS_INLINE void zs_kernel_##name(const type *job, const int dimension __attribute__((unused)),            \
                                    const uint64_t item, zs_tally *tally __attribute__((unused)))

#endif
