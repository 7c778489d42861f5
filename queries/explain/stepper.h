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
#undef SVNA_UNROLL /* Unrolling would take long to compile, and this code runs little. */
#define SVNA_UNROLL
#include "engine/engine.h"
#include "geometry/eval/evaluate.h"
#include "svna/svna.h"
#include "zerosieve/explain.h"

/* Holds a value of any arithmetic in doubles. For an interval, the form is unbounded. */
typedef svna_f64_af1 zs_number64;

typedef struct zs_arithmetic {
    zs_kind kind;           /* This is form, af1 or interval. */
    zs_precision precision; /* This is f32 or f64. */
    zs_float_format format; /* Unless this is all zero, each f64 result is rounded outward to it. */
} zs_arithmetic;

typedef struct zs_stepper {
    const zs_engine *engine; /* Borrowed, for its grid, its constants and its model's data. */
    const zs_tape *tape;     /* The model's tape, or its AA version. */
    zs_arithmetic arithmetic;
    zs_number64 *values; /* Every tape value of the last run. */
} zs_stepper;

/* Release the stepper even on failure. */
zs_status zs_stepper_init(zs_stepper *stepper, const zs_engine *engine, const zs_tape *tape,
                          zs_arithmetic arithmetic);
void zs_stepper_release(zs_stepper *stepper);

/* Encloses f on a cell. With a narrow format, the cell must be the root. */
zs_enclosure zs_stepper_run(zs_stepper *stepper, zs_cell cell, int level);

/* Applies one operation without managing AA's symbols. The operands must be exact in the precision. */
zs_number64 zs_arithmetic_apply(zs_arithmetic arithmetic, const zs_graph *graph, const zs_instruction *code,
                                const zs_number64 operands[3]);

/* Returns the coordinate over a cell, as the back ends compute it in f64. */
zs_number64 zs_cell_coordinate(const zs_grid *grid, zs_cell cell, int level, int axis);

static inline zs_number64 zs_number64_interval(zs_enclosure bounds) {
    return svna_f64_af1_of(svna_f64_form_ball(0, svna_f64_infinity()), bounds);
}

#endif
