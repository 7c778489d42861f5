/* Attributes an enclosure's excess, the amount by which it is wider than f's true range, to tape values. Each
 * value has a slack: its form's error term or, if the interval is the narrower result, the distance by which
 * its interval exceeds the values found at points. Each operation is repeated on operands without slack. The
 * slack that remains is the operation's own, and the rest is inherited. Blame flows backward from the result
 * along the tape in those proportions. */
#include "queries/explain/blame.h"

#include <float.h>
#include <stdlib.h>

#include "base/error.h"

typedef struct zs_value_blame {
    zs_enclosure attained; /* The range that the value is known to attain on the cell. */
    /* The blame that reaches the value. In AA, opposite signs cancel in `flow` but not in abs_flow. */
    double flow, abs_flow;
    double rounding, approximation;
} zs_value_blame;

zs_status zs_attribution_init(zs_attribution *q, const zs_stepper *stepper) {
    const uint32_t count = zs_tape_value_count(stepper->tape);
    *q = (zs_attribution){stepper, &stepper->engine->backend->model->graph, .count = count};
    q->totals = calloc(count, sizeof *q->totals);
    q->per_value = calloc(count, sizeof *q->per_value);
    q->at_point = zs_engine_intervals(stepper->engine);
    return q->totals && q->per_value && q->at_point ? ZS_OK : ZS_FAIL_MEMORY();
}

void zs_attribution_release(zs_attribution *q) {
    free(q->totals);
    free(q->per_value);
    free(q->at_point);
}

static double radius_of(zs_enclosure x) {
    return 0.5 * x.hi - 0.5 * x.lo;
}

/* ---- Attained values. ---- */

/* Points 0 to 7 are the corners and 8 is the centre. The rest are random, some on faces and edges. */
static double coordinate_of_point(zs_enclosure side, int point, int axis) {
    const uint64_t bits = zs_cell_mix(3 * (uint64_t)point + (uint64_t)axis);
    const double part = point < 8    ? point >> axis & 1
                        : point == 8 ? 0.5
                        : bits & 3   ? (double)(bits >> 11) * 0x1p-53
                                     : (double)(bits >> 2 & 1);
    return fmin(fmax((1 - part) * side.lo + part * side.hi, side.lo), side.hi);
}

/* To exclude rounding error, the minimum is the lowest upper end and the maximum the highest lower end. */
static void visit_step(void *context, const zs_instruction *step, const void *const x[3], void *z) {
    const zs_attribution *q = context;
    zs_step_interval((void *)q->graph, step, x, z);
    const zs_enclosure *value = z;
    if (value->flags & SVNA_MAYBE_UNDEFINED) return;
    zs_enclosure *attained = &q->per_value[step->out].attained;
    attained->lo = fmin(attained->lo, value->hi);
    attained->hi = fmax(attained->hi, value->lo);
}

static bool has_independent_operands(const zs_instruction *code) {
    unsigned axes = 0;
    for (int k = 0; k < zs_op_operands(code->op); axes |= code->in_axes[k++])
        if (axes & code->in_axes[k]) return false;
    return true;
}

/* Returns a finite number in or near x. */
static zs_enclosure point_of(zs_enclosure x) {
    const double a = zs_enclosure_middle((zs_enclosure){fmax(x.lo, -DBL_MAX), fmin(x.hi, DBL_MAX), 0});
    return zs_point(fmin(fmax(a, -DBL_MAX), DBL_MAX));
}

/* Sample points miss the extremes within a cell. But a continuous operation on operands that share no axis
 * attains every value of its interval, apart from the rounding of the ends. */
static void extend_attained(const zs_attribution *q, const zs_instruction *code) {
    static const zs_arithmetic intervals = {ZS_KIND_INTERVAL, ZS_PRECISION_F64, {0, 0}};
    zs_enclosure *attained = &q->per_value[code->out].attained;
    if (has_independent_operands(code)) {
        zs_number64 x[3], points[3];
        for (int k = 0; k < 3; k++) {
            x[k] = zs_number64_interval(q->per_value[code->in[k]].attained);
            points[k] = zs_number64_interval(point_of(x[k].bounds));
        }
        const double rounding = 2 * radius_of(zs_arithmetic_apply(intervals, q->graph, code, points).bounds);
        const zs_enclosure z = zs_arithmetic_apply(intervals, q->graph, code, x).bounds;
        const double lo = z.lo + fmax(rounding, DBL_EPSILON * fabs(z.lo)),
                     hi = z.hi - fmax(rounding, DBL_EPSILON * fabs(z.hi));
        if (!(z.flags & (SVNA_MAYBE_JUMPS | SVNA_NOWHERE_DEFINED)) && lo < hi) {
            attained->lo = fmin(attained->lo, lo);
            attained->hi = fmax(attained->hi, hi);
        }
    }
    if (attained->lo <= attained->hi) return;
    const bool found = isfinite(attained->lo) || isfinite(attained->hi);
    *attained = point_of(found ? svna_f64_interval_of(attained->hi, attained->lo)
                               : q->stepper->values[code->out].bounds);
}

static void find_attained(const zs_attribution *q, zs_cell cell, int level, int points) {
    const zs_tape *tape = q->stepper->tape;
    const zs_engine *engine = q->stepper->engine;
    const int dimension = engine->grid.dimension;
    for (uint32_t v = 0; v < q->count; v++)
        q->per_value[v] = (zs_value_blame){.attained = {INFINITY, -INFINITY, 0}};
    for (int axis = 0; axis < dimension; axis++) {
        const zs_number64 x = zs_cell_coordinate(&engine->grid, cell, level, axis);
        const double lo = fmax(x.form.centre - x.form.slope[axis], engine->grid.lo[axis].hi),
                     hi = fmin(x.form.centre + x.form.slope[axis], engine->grid.hi[axis].lo);
        q->per_value[axis].attained = lo <= hi ? svna_f64_interval_of(lo, hi) : point_of(x.bounds);
    }
    for (uint32_t v = 3; v < zs_tape_first_result(tape); v++)
        q->per_value[v].attained = point_of(q->at_point[v]);
    for (int point = 0; point <= 8 + points; point++) {
        if (point < 8 && point >> dimension) continue;
        for (int axis = 0; axis < dimension; axis++)
            q->at_point[axis] = zs_point(coordinate_of_point(q->per_value[axis].attained, point, axis));
        ZS_TAPE_RUN(tape, q->at_point, visit_step, q);
    }
    for (uint32_t i = 0; i < tape->length; i++) extend_attained(q, &tape->code[i]);
}

/* ---- Slack. ---- */

/* Folds AA's symbols into the error term. */
static zs_number64 folded(zs_number64 x) {
    if (x.form.symbols >> 3) x.form = svna_f64_form_fold(x.form, ~7u);
    return x;
}

/* Returns the slack of x as an enclosure of tape value v. The result is never NaN. */
static double slack_of(const zs_attribution *q, zs_number64 x, uint32_t v) {
    const double slack = !q->by_forms ? radius_of(x.bounds) - radius_of(q->per_value[v].attained)
                         : isfinite(zs_magnitude(svna_f64_form_range(x.form))) ? folded(x).form.err
                                                                               : INFINITY;
    return isnan(slack) ? INFINITY : fmax(slack, 0);
}

static zs_number64 without_slack(const zs_attribution *q, uint32_t v) {
    zs_number64 x = folded(q->stepper->values[v]);
    const zs_enclosure attained = q->per_value[v].attained;
    if (!q->by_forms) return zs_number64_interval(attained);
    if (isinf(slack_of(q, x, v))) return svna_f64_af1_constant(point_of(attained));
    x.form.err = 0;
    return x;
}

static zs_number64 redo(const zs_attribution *q, const zs_instruction *code, const zs_number64 operands[3]) {
    const zs_arithmetic f64 = {q->by_forms ? ZS_KIND_AF1 : ZS_KIND_INTERVAL, ZS_PRECISION_F64, {0, 0}};
    return zs_arithmetic_apply(f64, q->graph, code, operands);
}

/* Estimates f64's own rounding: its error at a point, plus a few ulps of the result's variation. */
static double rounding_of_f64(const zs_attribution *q, const zs_instruction *code,
                              const zs_number64 tight[3]) {
    zs_number64 points[3];
    for (int k = 0; k < 3; k++) points[k] = svna_f64_af1_constant(point_of(svna_f64_af1_range(tight[k])));
    const zs_number64 z = redo(q, code, points);
    const double at_point = q->by_forms ? z.form.err : 2 * radius_of(z.bounds);
    const double elsewhere = 4 * DBL_EPSILON * radius_of(q->per_value[code->out].attained);
    return isfinite(at_point) && !z.bounds.flags ? at_point + elsewhere : elsewhere;
}

/* Returns the sign of the result's slope with respect to operand k. */
static double sign_of_slope(const zs_attribution *q, const zs_instruction *code, const zs_number64 given[3],
                            int k) {
    zs_number64 x[3] = {given[0], given[1], given[2]};
    x[k].form = svna_f64_form_name_error(x[k].form, 3);
    return redo(q, code, x).form.slope[3] < 0 ? -1 : 1;
}

/* ---- Events. ---- */

/* Returns whether the operation itself may be undefined on its operands' ranges. */
static bool meets_pole(const zs_attribution *q, const zs_instruction *code) {
    zs_number64 x[3];
    for (int k = 0; k < 3; k++) {
        x[k] = q->stepper->values[code->in[k]];
        x[k].bounds.flags = 0;
    }
    return zs_arithmetic_apply(q->stepper->arithmetic, q->graph, code, x).bounds.flags & SVNA_MAYBE_UNDEFINED;
}

static void count_unbounded(const zs_attribution *q) {
    const zs_tape *tape = q->stepper->tape;
    const zs_number64 *values = q->stepper->values;
    for (uint32_t v = 0; v < zs_tape_first_result(tape); v++)
        if (!zs_is_bounded(values[v].bounds))
            ++*(values[v].bounds.flags ? &q->totals[v].poles : &q->totals[v].overflows);
    for (const zs_instruction *code = tape->code; code < tape->code + tape->length; code++)
        if (!zs_is_bounded(values[code->out].bounds) && zs_is_bounded(values[code->in[0]].bounds) &&
            zs_is_bounded(values[code->in[1]].bounds) && zs_is_bounded(values[code->in[2]].bounds))
            ++*(meets_pole(q, code) ? &q->totals[code->out].poles : &q->totals[code->out].overflows);
}

static bool cancels(const zs_attribution *q, const zs_instruction *code) {
    if (code->op != ZS_OP_ADD && code->op != ZS_OP_SUB) return false;
    const zs_arithmetic *arithmetic = &q->stepper->arithmetic;
    const int digits = arithmetic->format.exponent_bits            ? arithmetic->format.fraction_bits + 1
                       : arithmetic->precision == ZS_PRECISION_F32 ? FLT_MANT_DIG
                                                                   : DBL_MANT_DIG;
    const double operand = zs_magnitude(svna_f64_af1_range(q->stepper->values[code->in[0]]));
    const double result = zs_magnitude(svna_f64_af1_range(q->stepper->values[code->out]));
    return isfinite(operand) && ldexp(result, (digits + 1) / 2) < operand;
}

/* ---- Blame. ---- */

static void pass_on(const zs_attribution *q, uint32_t v, double flow) {
    q->per_value[v].flow += flow;
    q->per_value[v].abs_flow += fabs(flow);
}

/* Blames infinite slack on the first operand that has it, or else on the operation. */
static void blame_infinite(const zs_attribution *q, const zs_instruction *code) {
    zs_value_blame *current = &q->per_value[code->out];
    for (int k = 0; k < zs_op_operands(code->op); k++)
        if (isinf(slack_of(q, q->stepper->values[code->in[k]], code->in[k]))) {
            pass_on(q, code->in[k], current->flow);
            return;
        }
    *(meets_pole(q, code) ? &current->approximation : &current->rounding) = fabs(current->flow);
}

/* Divides the inherited slack among the operands, by how much removing each one's slack saves. Returns false
 * if no operand has slack. */
static bool split_carried(const zs_attribution *q, const zs_instruction *code, const zs_number64 given[3],
                          const zs_number64 tight[3], double slack, double parts[3]) {
    const int count = zs_op_operands(code->op);
    double saved = 0, with_slack = 0, slacks[3] = {0};
    for (int k = 0; k < count; k++) {
        zs_number64 x[3] = {given[0], given[1], given[2]};
        x[k] = tight[k];
        saved += parts[k] = fmax(slack - slack_of(q, redo(q, code, x), code->out), 0);
        with_slack += slacks[k] = slack_of(q, given[k], code->in[k]) > 0;
    }
    for (int k = 0; k < count && with_slack > 0; k++)
        parts[k] = saved > 0 ? parts[k] / saved : slacks[k] / with_slack;
    return with_slack > 0;
}

static void blame(const zs_attribution *q, const zs_instruction *code) {
    const zs_number64 *values = q->stepper->values;
    zs_value_blame *current = &q->per_value[code->out];
    zs_number64 given[3], tight[3];
    for (int k = 0; k < 3; k++) {
        given[k] = folded(values[code->in[k]]);
        tight[k] = without_slack(q, code->in[k]);
    }
    zs_arithmetic working = q->stepper->arithmetic;
    working.kind = q->by_forms ? ZS_KIND_AF1 : ZS_KIND_INTERVAL;
    const double all = slack_of(q, zs_arithmetic_apply(working, q->graph, code, given), code->out);
    const double actual = slack_of(q, values[code->out], code->out);
    if (isinf(all) || isinf(actual)) {
        blame_infinite(q, code);
        return;
    }
    /* In AA, `all` ignores cancellations, which happen earlier on the tape where signed flows meet. */
    const double whole = q->with_symbols ? actual : all;
    if (!(whole > 0)) return;
    const double in_f64 = fmin(slack_of(q, redo(q, code, given), code->out), all);
    double own = fmin(slack_of(q, redo(q, code, tight), code->out), in_f64), parts[3] = {0};
    if (!split_carried(q, code, given, tight, in_f64, parts)) own = in_f64;
    const double approximation = fmax(own - rounding_of_f64(q, code, tight), 0);
    current->approximation = fabs(current->flow) * (approximation / whole);
    current->rounding = fabs(current->flow) * ((all - in_f64 + (own - approximation)) / whole);
    for (int k = 0; k < zs_op_operands(code->op); k++) {
        const double sign = q->with_symbols ? sign_of_slope(q, code, given, k) : 1;
        pass_on(q, code->in[k], sign * current->flow * parts[k] * ((in_f64 - own) / whole));
    }
}

/* Propagates blame from the result to every value, and returns its total. */
static double trace_back(const zs_attribution *q) {
    const zs_tape *tape = q->stepper->tape;
    const uint32_t first = zs_tape_first_result(tape);
    double total = 0;
    pass_on(q, tape->result, 1);
    for (uint32_t v = q->count; v-- > 0;) {
        zs_value_blame *current = &q->per_value[v];
        if (v >= first && (current->abs_flow > 0 || v == tape->result))
            q->totals[v].cancellations += cancels(q, &tape->code[v - first]);
        if (!(fabs(current->flow) > 0x1p-20 * current->abs_flow))
            continue; /* The flow is zero, or only the residue of a cancellation. */
        if (v >= first)
            blame(q, &tape->code[v - first]);
        else
            current->rounding = fabs(current->flow);
        total += current->rounding + current->approximation;
    }
    return total;
}

void zs_attribution_add(zs_attribution *q, zs_cell cell, int level, zs_enclosure f, double weight,
                        int points) {
    const zs_stepper *stepper = q->stepper;
    const zs_number64 *result = &stepper->values[stepper->tape->result];
    q->by_forms = stepper->arithmetic.kind == ZS_KIND_FORM ||
                  radius_of(svna_f64_form_range(result->form)) < radius_of(result->bounds);
    q->with_symbols = q->by_forms && stepper->tape == &stepper->engine->backend->aa_tape;
    find_attained(q, cell, level, points);
    count_unbounded(q);
    const double total = trace_back(q), radius = radius_of(svna_f64_interval_of(f.lo, f.hi));
    const double filled = radius_of(q->per_value[stepper->tape->result].attained);
    const double excess = total > 0 && isfinite(total) && radius > filled ? 1 - filled / radius : 0;
    q->variation += weight * (1 - excess);
    for (uint32_t v = 0; v < q->count && excess > 0; v++) {
        q->totals[v].rounding += weight * excess * (q->per_value[v].rounding / total);
        q->totals[v].approximation += weight * excess * (q->per_value[v].approximation / total);
    }
}
