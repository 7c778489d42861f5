/* An enclosure is wider than f's values by its excess. To find where that comes from, each value is given a
 * slack: a form's error term or, where the interval is the narrower result, how far the interval reaches
 * beyond the values found at points. An operation is then done again on operands without slack. What is left
 * is its own, and the rest was carried in. Blame flows from the result back along the tape in those
 * proportions. */
#include "queries/explain/blame.h"

#include <float.h>
#include <stdlib.h>

#include "base/error.h"

typedef struct zs_entry {
    zs_enclosure taken; /* values that it takes on the cell, as far as they are known */
    /* The blame that reaches it. In AA, paths of opposite sign cancel in `flow`, but not in `gross`. */
    double flow, gross;
    double rounding, approximation;
} zs_entry;

/* One cell's inquiry. */
typedef struct inquiry {
    zs_ledger *ledger;
    const zs_stepper *stepper;
    const zs_graph *graph;
    bool by_forms, with_symbols;
} inquiry;

zs_status zs_ledger_init(zs_ledger *ledger, const zs_tape *tape) {
    const uint32_t count = zs_tape_value_count(tape);
    *ledger = (zs_ledger){.accounts = calloc(count, sizeof(zs_excess)),
                          .entries = calloc(count, sizeof(zs_entry)),
                          .at_point = calloc(count, sizeof(zs_enclosure)),
                          .count = count};
    return ledger->accounts && ledger->entries && ledger->at_point ? ZS_OK : ZS_FAIL_MEMORY();
}

void zs_ledger_release(zs_ledger *ledger) {
    free(ledger->accounts);
    free(ledger->entries);
    free(ledger->at_point);
    *ledger = (zs_ledger){0};
}

static double radius_of(zs_enclosure x) {
    return 0.5 * x.hi - 0.5 * x.lo;
}

/* ---- The values that are taken. ---- */

/* The corners, the centre, and then points of which some lie on faces and edges. */
static double coordinate_of_point(zs_enclosure side, int point, int axis) {
    const uint64_t bits = zs_cell_mix(3 * (uint64_t)point + (uint64_t)axis);
    const double part = point < 8    ? point >> axis & 1
                        : point == 8 ? 0.5
                        : bits & 3   ? (double)(bits >> 11) * 0x1p-53
                                     : (double)(bits >> 2 & 1);
    return fmin(fmax((1 - part) * side.lo + part * side.hi, side.lo), side.hi);
}

/* Rounding is kept out: the least value is taken to be the least upper end, and so on. */
static void visit_step(void *context, const zs_instruction *step, const void *const x[3], void *z) {
    const inquiry *q = context;
    zs_step_interval((void *)q->graph, step, x, z);
    const zs_enclosure *value = z;
    if (value->flags & SVNA_MAYBE_UNDEFINED) return;
    zs_enclosure *taken = &q->ledger->entries[step->out].taken;
    taken->lo = fmin(taken->lo, value->hi);
    taken->hi = fmax(taken->hi, value->lo);
}

static bool has_independent_operands(const zs_instruction *code) {
    unsigned axes = 0;
    for (int k = 0; k < zs_op_operands(code->op); axes |= code->in_axes[k++])
        if (axes & code->in_axes[k]) return false;
    return true;
}

/* Some number in or near x. */
static zs_enclosure point_of(zs_enclosure x) {
    const double a = zs_enclosure_middle((zs_enclosure){fmax(x.lo, -DBL_MAX), fmin(x.hi, DBL_MAX), 0});
    return zs_point(fmin(fmax(a, -DBL_MAX), DBL_MAX));
}

/* Points miss the extremes within a cell. But a continuous operation on operands that share no axis takes
 * every value of its interval, less the rounding of the ends. */
static void complete_taken(const inquiry *q, const zs_instruction *code) {
    static const zs_arithmetic intervals = {ZS_KIND_INTERVAL, ZS_PRECISION_F64, {0, 0}};
    zs_entry *entries = q->ledger->entries;
    zs_enclosure *taken = &entries[code->out].taken;
    if (has_independent_operands(code)) {
        zs_held x[3], points[3];
        for (int k = 0; k < 3; k++) {
            x[k] = zs_held_interval(entries[code->in[k]].taken);
            points[k] = zs_held_interval(point_of(x[k].bounds));
        }
        const double blur = 2 * radius_of(zs_arithmetic_apply(intervals, q->graph, code, points).bounds);
        const zs_enclosure z = zs_arithmetic_apply(intervals, q->graph, code, x).bounds;
        const double lo = z.lo + fmax(blur, DBL_EPSILON * fabs(z.lo)),
                     hi = z.hi - fmax(blur, DBL_EPSILON * fabs(z.hi));
        if (!(z.flags & (SVNA_MAYBE_JUMPS | SVNA_NOWHERE_DEFINED)) && lo < hi) {
            taken->lo = fmin(taken->lo, lo);
            taken->hi = fmax(taken->hi, hi);
        }
    }
    if (taken->lo <= taken->hi) return;
    const bool found = isfinite(taken->lo) || isfinite(taken->hi);
    *taken =
        point_of(found ? svna_f64_interval_of(taken->hi, taken->lo) : q->stepper->values[code->out].bounds);
}

static void find_taken(const inquiry *q, zs_cell cell, int level, int points) {
    const zs_tape *tape = q->stepper->tape;
    const zs_engine *engine = q->stepper->engine;
    const int dimension = engine->grid.dimension;
    zs_ledger *ledger = q->ledger;
    for (uint32_t v = 0; v < ledger->count; v++)
        ledger->entries[v] = (zs_entry){.taken = {INFINITY, -INFINITY, 0}};
    for (int axis = 0; axis < dimension; axis++) {
        const zs_held x = zs_cell_coordinate(&engine->grid, cell, level, axis);
        const double lo = fmax(x.form.centre - x.form.slope[axis], engine->grid.lo[axis].hi),
                     hi = fmin(x.form.centre + x.form.slope[axis], engine->grid.hi[axis].lo);
        ledger->entries[axis].taken = lo <= hi ? svna_f64_interval_of(lo, hi) : point_of(x.bounds);
    }
    for (uint32_t i = 0; i < tape->constant_count; i++) {
        const zs_constant64 *c = &engine->backend->constants64[i];
        ledger->at_point[3 + i] = (zs_enclosure){c->lo, c->hi, c->flags};
        ledger->entries[3 + i].taken = point_of(ledger->at_point[3 + i]);
    }
    for (int point = 0; point <= 8 + points; point++) {
        if (point < 8 && point >> dimension) continue;
        for (int axis = 0; axis < dimension; axis++)
            ledger->at_point[axis] = zs_point(coordinate_of_point(ledger->entries[axis].taken, point, axis));
        ZS_TAPE_RUN(tape, ledger->at_point, visit_step, q);
    }
    for (uint32_t i = 0; i < tape->length; i++) complete_taken(q, &tape->code[i]);
}

/* ---- Slack. ---- */

/* AA's symbols count as error. */
static zs_held folded(zs_held x) {
    if (x.form.symbols >> 3) x.form = svna_f64_form_fold(x.form, ~7u);
    return x;
}

/* That of x, standing for value v. Never NaN. */
static double slack_of(const inquiry *q, zs_held x, uint32_t v) {
    const double slack = !q->by_forms ? radius_of(x.bounds) - radius_of(q->ledger->entries[v].taken)
                         : isfinite(zs_magnitude(svna_f64_form_range(x.form))) ? folded(x).form.err
                                                                               : INFINITY;
    return isnan(slack) ? INFINITY : fmax(slack, 0);
}

static zs_held without_slack(const inquiry *q, uint32_t v) {
    zs_held x = folded(q->stepper->values[v]);
    const zs_enclosure taken = q->ledger->entries[v].taken;
    if (!q->by_forms) return zs_held_interval(taken);
    if (isinf(slack_of(q, x, v))) return svna_f64_af1_constant(point_of(taken));
    x.form.err = 0;
    return x;
}

static zs_held redo(const inquiry *q, const zs_instruction *code, const zs_held operands[3]) {
    const zs_arithmetic f64 = {q->by_forms ? ZS_KIND_AF1 : ZS_KIND_INTERVAL, ZS_PRECISION_F64, {0, 0}};
    return zs_arithmetic_apply(f64, q->graph, code, operands);
}

/* What f64 itself rounds: as much as on a point, and a few units of the result's variation. */
static double rounding_of_f64(const inquiry *q, const zs_instruction *code, const zs_held tight[3]) {
    zs_held points[3];
    for (int k = 0; k < 3; k++) points[k] = svna_f64_af1_constant(point_of(svna_f64_af1_range(tight[k])));
    const zs_held z = redo(q, code, points);
    const double at_point = q->by_forms ? z.form.err : 2 * radius_of(z.bounds);
    const double elsewhere = 4 * DBL_EPSILON * radius_of(q->ledger->entries[code->out].taken);
    return isfinite(at_point) && !z.bounds.flags ? at_point + elsewhere : elsewhere;
}

/* The sign of the result's slope in operand k. */
static double sign_of_slope(const inquiry *q, const zs_instruction *code, const zs_held given[3], int k) {
    zs_held x[3] = {given[0], given[1], given[2]};
    x[k].form = svna_f64_form_name_error(x[k].form, 3);
    return redo(q, code, x).form.slope[3] < 0 ? -1 : 1;
}

/* ---- Events. ---- */

/* Whether the operation reaches the edge of its own domain. */
static bool meets_pole(const inquiry *q, const zs_instruction *code) {
    zs_held x[3];
    for (int k = 0; k < 3; k++) {
        x[k] = q->stepper->values[code->in[k]];
        x[k].bounds.flags = 0;
    }
    return zs_arithmetic_apply(q->stepper->arithmetic, q->graph, code, x).bounds.flags & SVNA_MAYBE_UNDEFINED;
}

static void count_unbounded(const inquiry *q) {
    const zs_tape *tape = q->stepper->tape;
    const zs_held *values = q->stepper->values;
    zs_excess *accounts = q->ledger->accounts;
    for (uint32_t v = 0; v < zs_tape_first_result(tape); v++)
        if (!zs_is_bounded(values[v].bounds))
            ++*(values[v].bounds.flags ? &accounts[v].poles : &accounts[v].overflows);
    for (const zs_instruction *code = tape->code; code < tape->code + tape->length; code++)
        if (!zs_is_bounded(values[code->out].bounds) && zs_is_bounded(values[code->in[0]].bounds) &&
            zs_is_bounded(values[code->in[1]].bounds) && zs_is_bounded(values[code->in[2]].bounds))
            ++*(meets_pole(q, code) ? &accounts[code->out].poles : &accounts[code->out].overflows);
}

static bool cancels(const inquiry *q, const zs_instruction *code) {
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

static void pass_on(const inquiry *q, uint32_t v, double flow) {
    q->ledger->entries[v].flow += flow;
    q->ledger->entries[v].gross += fabs(flow);
}

/* Infinite slack is that of the first operand that has it, or else the operation's own. */
static void blame_infinite(const inquiry *q, const zs_instruction *code) {
    zs_entry *entry = &q->ledger->entries[code->out];
    for (int k = 0; k < zs_op_operands(code->op); k++)
        if (isinf(slack_of(q, q->stepper->values[code->in[k]], code->in[k]))) {
            pass_on(q, code->in[k], entry->flow);
            return;
        }
    *(meets_pole(q, code) ? &entry->approximation : &entry->rounding) = fabs(entry->flow);
}

/* The operands' parts of the slack that is carried in, by what each one's removal saves. False if it has
 * none. */
static bool split_carried(const inquiry *q, const zs_instruction *code, const zs_held given[3],
                          const zs_held tight[3], double slack, double parts[3]) {
    const int count = zs_op_operands(code->op);
    double saved = 0, held = 0, slacks[3] = {0};
    for (int k = 0; k < count; k++) {
        zs_held x[3] = {given[0], given[1], given[2]};
        x[k] = tight[k];
        saved += parts[k] = fmax(slack - slack_of(q, redo(q, code, x), code->out), 0);
        held += slacks[k] = slack_of(q, given[k], code->in[k]) > 0;
    }
    for (int k = 0; k < count && held > 0; k++) parts[k] = saved > 0 ? parts[k] / saved : slacks[k] / held;
    return held > 0;
}

static void blame(const inquiry *q, const zs_instruction *code) {
    const zs_held *values = q->stepper->values;
    zs_entry *entry = &q->ledger->entries[code->out];
    zs_held given[3], tight[3];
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
    /* In AA, `all` lacks the cancellations, which happen further back as signed flows meet. */
    const double whole = q->with_symbols ? actual : all;
    if (!(whole > 0)) return;
    const double in_f64 = fmin(slack_of(q, redo(q, code, given), code->out), all);
    double own = fmin(slack_of(q, redo(q, code, tight), code->out), in_f64), parts[3] = {0};
    if (!split_carried(q, code, given, tight, in_f64, parts)) own = in_f64;
    const double approximation = fmax(own - rounding_of_f64(q, code, tight), 0);
    entry->approximation = fabs(entry->flow) * (approximation / whole);
    entry->rounding = fabs(entry->flow) * ((all - in_f64 + (own - approximation)) / whole);
    for (int k = 0; k < zs_op_operands(code->op); k++) {
        const double sign = q->with_symbols ? sign_of_slope(q, code, given, k) : 1;
        pass_on(q, code->in[k], sign * entry->flow * parts[k] * ((in_f64 - own) / whole));
    }
}

/* Returns the sum of all blame. */
static double trace_back(const inquiry *q) {
    const zs_tape *tape = q->stepper->tape;
    const uint32_t first = zs_tape_first_result(tape);
    double total = 0;
    pass_on(q, tape->result, 1);
    for (uint32_t v = q->ledger->count; v-- > 0;) {
        zs_entry *entry = &q->ledger->entries[v];
        if (v >= first && (entry->gross > 0 || v == tape->result))
            q->ledger->accounts[v].cancellations += cancels(q, &tape->code[v - first]);
        if (!(fabs(entry->flow) > 0x1p-20 * entry->gross))
            continue; /* nothing, or the dust of a cancellation */
        if (v >= first)
            blame(q, &tape->code[v - first]);
        else
            entry->rounding = fabs(entry->flow);
        total += entry->rounding + entry->approximation;
    }
    return total;
}

void zs_ledger_enter(zs_ledger *ledger, const zs_stepper *stepper, zs_cell cell, int level, zs_enclosure f,
                     double weight, int points) {
    const zs_backend *backend = stepper->engine->backend;
    const zs_held *result = &stepper->values[stepper->tape->result];
    inquiry q = {.ledger = ledger, .stepper = stepper, .graph = &backend->model->graph};
    q.by_forms = stepper->arithmetic.kind == ZS_KIND_FORM ||
                 radius_of(svna_f64_form_range(result->form)) < radius_of(result->bounds);
    q.with_symbols = q.by_forms && stepper->tape == &backend->aa_tape;
    find_taken(&q, cell, level, points);
    count_unbounded(&q);
    const double total = trace_back(&q), radius = radius_of(svna_f64_interval_of(f.lo, f.hi));
    const double filled = radius_of(ledger->entries[stepper->tape->result].taken);
    const double excess = total > 0 && isfinite(total) && radius > filled ? 1 - filled / radius : 0;
    ledger->variation += weight * (1 - excess);
    for (uint32_t v = 0; v < ledger->count && excess > 0; v++) {
        ledger->accounts[v].rounding += weight * excess * (ledger->entries[v].rounding / total);
        ledger->accounts[v].approximation += weight * excess * (ledger->entries[v].approximation / total);
    }
}
