/* Evaluates a tape one operation at a time, in f32, f64 or a narrow format. */
#include "queries/explain/stepper.h"

#include "base/error.h"
#include "queries/explain/format.h"

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "queries/explain/stepper.inl"
#undef SV
#undef SVNA_BITS

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "queries/explain/stepper.inl"

#define IN_PRECISION(arithmetic, name)                                                                       \
    ((arithmetic).precision == ZS_PRECISION_F32 ? svna_f32_##name : svna_f64_##name)

static zs_enclosure outward(zs_float_format format, zs_enclosure x) {
    if (!format.exponent_bits) return x;
    return svna_f64_interval_flagged(zs_format_down(format, x.lo), zs_format_up(format, x.hi), x.flags);
}

/* Rounds *field to the nearest number of the format. Returns an upper bound on the error, which is infinite
 * after an overflow. */
static double round_field(zs_float_format format, double *field) {
    if (!isfinite(*field)) return INFINITY;
    const double below = zs_format_down(format, *field), above = zs_format_up(format, *field);
    if (!isfinite(below) || !isfinite(above)) return INFINITY;
    const double fall = svna_f64_sub_up(*field, below), rise = svna_f64_sub_up(above, *field);
    *field = fall <= rise ? below : above;
    return fmin(fall, rise);
}

/* Given:    |v - centre - sum of slope[k] e_k| <= err, with |e_k| <= 1.
 * Bound:    moving the centre and the slopes changes the affine part by at most the sum of the moves.
 * Rounding: that sum is added to err upward, and err is then rounded up to the format. After an overflow the
 *           form is unbounded. */
static zs_number64 narrowed(zs_float_format format, zs_number64 x) {
    if (!format.exponent_bits) return x;
    double err = svna_f64_add_up(x.form.err, round_field(format, &x.form.centre));
    for (int k = 0; k < SVNA_SYMBOLS; k++) err = svna_f64_add_up(err, round_field(format, &x.form.slope[k]));
    x.bounds = outward(format, x.bounds);
    if (!isfinite(err)) return zs_number64_interval(x.bounds);
    x.form.err = zs_format_up(format, err);
    return x;
}

static zs_number64 apply(zs_arithmetic arithmetic, const zs_graph *graph, const zs_instruction *code,
                         const void *const operands[3], bool manages_symbols) {
    return narrowed(arithmetic.format, IN_PRECISION(arithmetic, apply_step)(arithmetic.kind, graph, code,
                                                                            operands, manages_symbols));
}

zs_number64 zs_arithmetic_apply(zs_arithmetic arithmetic, const zs_graph *graph, const zs_instruction *code,
                                const zs_number64 operands[3]) {
    return apply(arithmetic, graph, code, (const void *const[]){&operands[0], &operands[1], &operands[2]},
                 false);
}

zs_number64 zs_cell_coordinate(const zs_grid *grid, zs_cell cell, int level, int axis) {
    return svna_f64_cell_input(grid, cell, level, axis);
}

zs_status zs_stepper_init(zs_stepper *stepper, const zs_engine *engine, const zs_tape *tape,
                          zs_arithmetic arithmetic) {
    zs_number64 *values = zs_tape_values(tape, sizeof *values);
    *stepper = (zs_stepper){engine, tape, arithmetic, values};
    if (!values) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < tape->constant_count; i++) {
        const zs_number64 c =
            narrowed(arithmetic.format, IN_PRECISION(arithmetic, constant_input)(engine->backend, i));
        values[3 + i] = arithmetic.kind == ZS_KIND_INTERVAL ? zs_number64_interval(c.bounds) : c;
    }
    return ZS_OK;
}

void zs_stepper_release(zs_stepper *stepper) {
    free(stepper->values);
}

static zs_number64 coordinate(const zs_stepper *stepper, zs_cell cell, int level, int axis) {
    const zs_grid *grid = &stepper->engine->grid;
    const zs_float_format format = stepper->arithmetic.format;
    if (!format.exponent_bits) return IN_PRECISION(stepper->arithmetic, cell_input)(grid, cell, level, axis);
    const zs_enclosure side = svna_f64_interval_of(grid->lo[axis].lo, grid->hi[axis].hi);
    return narrowed(format, svna_f64_af1_variable(axis, outward(format, side)));
}

static void run_step(void *context, const zs_instruction *step, const void *const x[3], void *z) {
    const zs_stepper *stepper = context;
    zs_number64 *result = z;
    *result = apply(stepper->arithmetic, &stepper->engine->backend->model->graph, step, x, true);
    if (step->fresh) result->form = svna_f64_form_name_error(result->form, step->fresh);
}

zs_enclosure zs_stepper_run(zs_stepper *stepper, zs_cell cell, int level) {
    const zs_arithmetic arithmetic = stepper->arithmetic;
    const zs_tape *tape = stepper->tape;
    zs_number64 *values = stepper->values;
    for (int axis = 0; axis < stepper->engine->grid.dimension; axis++) {
        const zs_number64 x = coordinate(stepper, cell, level, axis);
        values[axis] = arithmetic.kind == ZS_KIND_INTERVAL ? zs_number64_interval(x.bounds) : x;
    }
    ZS_TAPE_RUN(tape, values, run_step, stepper);
    return outward(arithmetic.format,
                   IN_PRECISION(arithmetic, result_range)(arithmetic.kind, &values[tape->result]));
}
