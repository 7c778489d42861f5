/* Runs a tape on one cell, an operation at a time, and keeps every value. Include this before any other
 * header, since it gives svna's forms the symbols of AA. Everything here needs ZS_FPENV_SCOPE. */
#ifndef ZS_QUERIES_EXPLAIN_STEPPER_H
#define ZS_QUERIES_EXPLAIN_STEPPER_H

#include "geometry/graph/ops.h"

#define SVNA_SYMBOLS ZS_AA_SYMBOLS
#define SVNA_ROUNDING SVNA_EMULATED
#define SVNA_SHARE_CODE
#ifndef SVNA_NO_FORCED_INLINE
#define SVNA_NO_FORCED_INLINE
#endif
#include "svna/config.h"
#undef SVNA_UNROLL /* it would take long to compile, for code that runs little */
#define SVNA_UNROLL
#include "engine/engine.h"
#include "geometry/eval/evaluate.h"
#include "svna/svna.h"
#include "zerosieve/explain.h"

/* A value in any arithmetic, whose numbers are all doubles. With intervals, its form is "anything". */
typedef svna_f64_af1 zs_held;

typedef struct zs_arithmetic {
    zs_kind kind;           /* form, af1 or interval */
    zs_precision precision; /* f32 or f64 */
    zs_float_format format; /* unless this is all zero, results of f64 are rounded outward to it */
} zs_arithmetic;

typedef struct zs_stepper {
    const zs_engine *engine; /* borrowed, for its grid, its constants and its model's fields */
    const zs_tape *tape;     /* the model's, or that with symbols */
    zs_arithmetic arithmetic;
    zs_held *values; /* from the last run */
} zs_stepper;

/* Release it also on failure. */
zs_status zs_stepper_init(zs_stepper *stepper, const zs_engine *engine, const zs_tape *tape,
                          zs_arithmetic arithmetic);
void zs_stepper_release(zs_stepper *stepper);

/* Encloses f on a cell. Under a format, that must be the root. */
zs_enclosure zs_stepper_run(zs_stepper *stepper, zs_cell cell, int level);

/* One operation, without AA's care of symbols. The operands must be numbers of the precision. */
zs_held zs_arithmetic_apply(zs_arithmetic arithmetic, const zs_graph *graph, const zs_instruction *code,
                            const zs_held operands[3]);

/* The coordinate over a cell, as the back ends have it in f64. */
zs_held zs_cell_coordinate(const zs_grid *grid, zs_cell cell, int level, int axis);

static inline zs_held zs_held_interval(zs_enclosure bounds) {
    return svna_f64_af1_of(svna_f64_form_ball(0, svna_f64_infinity()), bounds);
}

#endif
