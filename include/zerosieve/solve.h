/* Poisson's equation, -div(k grad u) = s, on the solid {f < 0} within the box, in 2D and 3D. The model -1 is
 * the whole box. See docs/solver.md.
 *
 * Unlike the enclosures, a solution is an approximation and proves nothing. Where the shape and the data are
 * smooth, each level makes its error about four times smaller. */
#ifndef ZEROSIEVE_SOLVE_H
#define ZEROSIEVE_SOLVE_H

#include <math.h>

#include "zerosieve/engine.h"
#include "zerosieve/files.h"
#include "zerosieve/picture.h"

typedef struct zs_solution zs_solution;

/* ---- Quantities: k, s and the boundary values, as functions of place. ---- */

/* Fills in count values. points, and normals unless that is NULL, have `dimension` numbers each. On a
 * boundary the normals are given, and point out of the solid. It is called on the thread that solves, at
 * points in the solid or within a cell of it. Return false to stop with ZS_CANCELLED. */
typedef bool (*zs_quantity_function)(const double *points, const double *normals, size_t count,
                                     double *values, void *user);

typedef enum zs_quantity_kind {
    ZS_QUANTITY_NUMBER = 0,
    ZS_QUANTITY_FORMULA = 1, /* data is text that ends in a zero; on a boundary it may use nx, ny and nz */
    ZS_QUANTITY_MODEL = 2, /* data is a zs_model; on a boundary its parameters nx, ny and nz are the normal */
    ZS_QUANTITY_CALLBACK = 3, /* data is the function's `user` */
    /* data is `count` doubles in host memory: one for each cell of zs_solve_grid, with x running fastest and
     * z slowest. In a condition of one face it may instead be one for each cell of that face, in that order.
     * NaN stands for the mean of the values around it. */
    ZS_QUANTITY_ARRAY = 4
} zs_quantity_kind;

/* All zero is the number 0. */
typedef struct zs_quantity {
    zs_quantity_kind kind;
    double number;
    const void *data;
    size_t count;
    zs_quantity_function function;
} zs_quantity;

static inline zs_quantity zs_quantity_number(double number) {
    zs_quantity quantity = {ZS_QUANTITY_NUMBER, number, NULL, 0, NULL};
    return quantity;
}

static inline zs_quantity zs_quantity_formula(const char *text) {
    zs_quantity quantity = {ZS_QUANTITY_FORMULA, 0, text, 0, NULL};
    return quantity;
}

static inline zs_quantity zs_quantity_model(const zs_model *model) {
    zs_quantity quantity = {ZS_QUANTITY_MODEL, 0, model, 0, NULL};
    return quantity;
}

static inline zs_quantity zs_quantity_callback(zs_quantity_function function, void *user) {
    zs_quantity quantity = {ZS_QUANTITY_CALLBACK, 0, user, 0, function};
    return quantity;
}

static inline zs_quantity zs_quantity_array(const double *values, size_t count) {
    zs_quantity quantity = {ZS_QUANTITY_ARRAY, 0, values, count, NULL};
    return quantity;
}

/* The number of the engine's cells along each axis of the box at its target level; 1 past the dimension. */
ZS_API zs_status zs_solve_grid(const zs_engine *engine, uint64_t counts[3]);

/* ---- The problem. ---- */

/* The faces of the box, where the solid meets them, and the surface f = 0. */
typedef enum zs_boundary {
    ZS_BOUNDARY_X_MIN = 0,
    ZS_BOUNDARY_X_MAX = 1,
    ZS_BOUNDARY_Y_MIN = 2,
    ZS_BOUNDARY_Y_MAX = 3,
    ZS_BOUNDARY_Z_MIN = 4,
    ZS_BOUNDARY_Z_MAX = 5,
    ZS_BOUNDARY_SURFACE = 6
} zs_boundary;
#define ZS_BOUNDARIES 7

/* n is the normal that points out of the solid, so k du/dn is the heat that enters through a unit of area. */
typedef enum zs_condition_kind {
    ZS_CONDITION_NONE = 0,
    ZS_CONDITION_DIRICHLET = 1, /* u = value */
    ZS_CONDITION_NEUMANN = 2,   /* k du/dn = value */
    ZS_CONDITION_ROBIN = 3,     /* k du/dn + transfer u = value, where transfer is not negative */
    ZS_CONDITION_PERIODIC = 4   /* for a face, and with it the opposite one */
} zs_condition_kind;

typedef struct zs_condition {
    zs_condition_kind kind;
    zs_quantity value, transfer;
} zs_condition;

typedef enum zs_solve_method {
    ZS_SOLVE_AUTO =
        0, /* full multigrid on a whole box with a constant k, and otherwise conjugate gradients */
    ZS_SOLVE_V_CYCLES = 1,
    ZS_SOLVE_FULL_MULTIGRID = 2,     /* one pass up from the coarsest grid, and then V-cycles */
    ZS_SOLVE_CONJUGATE_GRADIENTS = 3 /* the same pass, and then V-cycles as the preconditioner */
} zs_solve_method;

typedef enum zs_norm { ZS_NORM_L2 = 0, ZS_NORM_L1 = 1, ZS_NORM_MAX = 2 } zs_norm;

typedef struct zs_solve_options {
    uint32_t initialised;
    zs_quantity source;                     /* s; 0 by default */
    zs_quantity conductivity;               /* k, which must be positive; 1 by default */
    zs_condition conditions[ZS_BOUNDARIES]; /* by zs_boundary */
    zs_condition otherwise;                 /* wherever those are NONE; if it is NONE too, u = 0 */
    const zs_quantity *exact;               /* a solution to compare with, or NULL */
    /* The relative residual to reach, with each equation divided by its diagonal. The default, 0, is 1e-8, or
     * as near to that as the rounding of u allows. */
    double tolerance;
    zs_norm norm;
    zs_solve_method method;
    uint64_t max_cycles; /* 0 for 200 */
} zs_solve_options;

static inline zs_solve_options zs_default_solve_options(void) {
    const zs_quantity zero = zs_quantity_number(0);
    const zs_condition none = {ZS_CONDITION_NONE, zero, zero};
    zs_solve_options options = {ZS_INITIALISED,
                                zero,
                                zs_quantity_number(1),
                                {none, none, none, none, none, none, none},
                                none,
                                NULL,
                                0,
                                ZS_NORM_L2,
                                ZS_SOLVE_AUTO,
                                0};
    return options;
}

/* ---- The solution. One thread at a time may use it, together with its engine. ---- */

/* Solves on the cells of the engine's target level, on its device and in f64, within its memory cap and with
 * its progress callback. The engine's own list is left as it was. Borrows options, and all that they point
 * to, for the call.
 *
 * A part of the solid that has only Neumann and periodic conditions gets the solution whose mean is 0, or
 * ZS_BAD_INPUT if its sources and fluxes do not balance. ZS_LIMIT if the tolerance is not reached.
 * Release *out with zs_solution_destroy. It may outlive the engine. */
ZS_API zs_status zs_solution_create(zs_solution **out, zs_engine *engine, const zs_solve_options *options);
ZS_API void zs_solution_destroy(zs_solution *solution);

typedef struct zs_solution_info {
    int dimension, level;
    /* Cell i along an axis starts at lo + i spacing. With a cell size, the last one is cut off at hi. */
    uint64_t counts[3];
    double lo[3], hi[3], spacing[3];
    uint64_t unknowns;
    zs_solve_method method; /* never auto */
    int cycles;
    double residual;         /* relative, at the end */
    const double *residuals; /* the same after each cycle */
    double least, greatest, mean;
    /* By zs_boundary: its area (length in 2D), and the integral of k du/dn over it, which is the heat that
     * enters there. Periodic faces have 0 for both, and a surface with a Dirichlet condition has NaN for
     * area. */
    double areas[ZS_BOUNDARIES], inflows[ZS_BOUNDARIES];
    uint64_t floating_parts; /* those that were given a mean of 0 */
    double imbalance;        /* the most that was taken from the sources of one, as a share of them all */
    /* The greatest difference from `exact` at the centres of cells in the solid, after a floating part has
     * been given the mean that `exact` has there. NaN without it. */
    double max_error;
    double ms;          /* all the work from level 0 to u in the device's memory, less what setup_ms counts */
    double assembly_ms; /* the part of that before the first cycle */
} zs_solution_info;

/* Valid while the solution is. */
ZS_API const zs_solution_info *zs_solution_get_info(const zs_solution *solution);

/* The subdivision behind the solution. NULL past its level. */
ZS_API const zs_level_stats *zs_solution_level_stats(const zs_solution *solution, int level);

/* Copies u at the centres of counts[] cells from cell first[] on, with x running fastest and z slowest, and
 * NaN for cells that have no value. NULL for both means all the cells of the box. */
ZS_API zs_status zs_solution_read(zs_solution *solution, const uint64_t first[3], const uint64_t counts[3],
                                  double *values);

/* The same into GPU memory. ZS_UNSUPPORTED on any back end but CUDA. */
ZS_API zs_status zs_solution_read_device(zs_solution *solution, const uint64_t first[3],
                                         const uint64_t counts[3], double *values);

/* Interpolates u, and its gradient, at count points. Points and gradients have `dimension` numbers each, and
 * either output may be NULL. They go on for about a cell beyond the surface; further out, and outside the
 * box, they are NaN. */
ZS_API zs_status zs_solution_sample(zs_solution *solution, const double *points, size_t count, double *values,
                                    double *gradients);

/* ---- Pictures and files. ---- */

typedef struct zs_slice_options {
    uint32_t initialised;
    /* In 3D, the plane across that axis (0 to 2; default 2) at that coordinate, or with NaN, the default,
     * through the middle of the box. */
    double at;
    int axis;
    int isolines;      /* about so many lines of equal u; default 12 */
    int streamlines;   /* lines along the gradient of u in the plane, about so many across it; default 0 */
    int width, height; /* in pixels; 0 for both to suit the box */
    const char *title; /* UTF-8, or NULL */
} zs_slice_options;

static inline zs_slice_options zs_default_slice_options(void) {
    zs_slice_options options = {ZS_INITIALISED, NAN, 2, 12, 0, 0, 0, NULL};
    return options;
}

/* Draws u on a plane, with axes and a colour bar, for zs_picture_write. The solution owns *picture, until it
 * draws the next. */
ZS_API zs_status zs_solution_draw(zs_solution *solution, const zs_slice_options *options,
                                  const zs_picture **picture);

/* Whole or not at all: .vtk (legacy, with an array called u), or .png (the default slice). */
ZS_API zs_status zs_solution_write(zs_solution *solution, const char *path, const zs_write_options *options);

/* Says before the work whether that call knows the format and could create the file. It leaves nothing. */
ZS_API zs_status zs_solution_check_output(const char *path, const zs_write_options *options);

#endif
