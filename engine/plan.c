/* Chooses the kind of number, whether to prune, and the device. The first two choices depend only on the
 * model, the box and the options, so they are the same on every machine. */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/os/host.h"
#include "engine/precision/double_word/double_word.h"
#include "geometry/data/data.h"
#include "geometry/eval/evaluate.h"

/* A tape is pruned only if its zs_tape_cost for one point is at least this. */
enum { MIN_PRUNED_COST = 400 };

static bool is_finite_above(double end, double limit) {
    return isfinite(end) && end > limit; /* An infinite end comes from a pole, in any precision. */
}

/* A single overflow in f32 keeps its sign, but the difference or quotient of two could be anything. */
static bool overflows_may_cancel(zs_op op, zs_enclosure a, zs_enclosure b) {
    const double limit = 0x1p126;
    const bool alike = (is_finite_above(a.hi, limit) && is_finite_above(b.hi, limit)) ||
                       (is_finite_above(-a.lo, limit) && is_finite_above(-b.lo, limit));
    const bool opposed = (is_finite_above(a.hi, limit) && is_finite_above(-b.lo, limit)) ||
                         (is_finite_above(-a.lo, limit) && is_finite_above(b.hi, limit));
    return op == ZS_OP_SUB ? alike : op == ZS_OP_ADD ? opposed : op == ZS_OP_DIV && (alike || opposed);
}

static bool is_tiny(zs_enclosure a) {
    return zs_magnitude(a) != 0 && zs_magnitude(a) < 0x1p-80;
}

/* Near the bottom of f32's range a value loses its digits, or all of itself on a device that flushes. That is
 * harmless only as long as it is added to larger values, or compared with them. */
static bool magnifies_underflow(const zs_instruction *step, const zs_enclosure *values) {
    if (step->op == ZS_OP_ADD || step->op == ZS_OP_SUB || step->op == ZS_OP_MIN || step->op == ZS_OP_MAX ||
        is_tiny(values[step->out]))
        return false;
    for (int k = 0; k < zs_op_operands(step->op); k++)
        if (is_tiny(values[step->in[k]])) return true;
    return false;
}

zs_enclosure *zs_engine_intervals(const zs_engine *engine) {
    const zs_tape *tape = &engine->backend->model->tape;
    zs_enclosure *values = zs_tape_values(tape, sizeof *values);
    for (uint32_t i = 0; values && i < tape->constant_count; i++) {
        const zs_constant64 *c = &engine->backend->constants64[i];
        values[3 + i] = (zs_enclosure){c->lo, c->hi, c->flags};
    }
    return values;
}

zs_status zs_plan_analysis(zs_engine *engine) {
    const zs_backend *backend = engine->backend;
    const zs_tape *tape = &backend->model->tape;
    zs_box_analysis *analysis = &engine->analysis;
    *analysis = (zs_box_analysis){0};
    if (backend->model->direct) return ZS_OK;
    zs_enclosure *values = zs_engine_intervals(engine);
    if (!values) return ZS_FAIL_MEMORY();
    for (int axis = 0; axis < 3; axis++)
        values[axis] = (zs_enclosure){engine->grid.lo[axis].lo, engine->grid.hi[axis].hi, 0};
    ZS_TAPE_RUN(tape, values, zs_step_interval, &backend->model->graph);
    for (const zs_enclosure *c = values + 3; c < values + zs_tape_first_result(tape); c++) {
        const double size = zs_magnitude(*c);
        analysis->exceeds_f32_range |= !c->flags && size != 0 && (size < 0x1p-80 || size > 0x1p80);
    }
    for (const zs_instruction *step = tape->code; step < tape->code + tape->length; step++)
        analysis->exceeds_f32_range |=
            overflows_may_cancel(step->op, values[step->in[0]], values[step->in[1]]) ||
            magnifies_underflow(step, values);
    analysis->exceeds_f32_range |= is_tiny(values[tape->result]);
    for (uint32_t i = 0; i < backend->model->graph.data_count; i++)
        analysis->exceeds_f32_range |= backend->model->graph.data[i]->exceeds_f32;
    analysis->total = !(values[tape->result].flags & SVNA_MAYBE_UNDEFINED);
    analysis->may_break = values[tape->result].flags;
    free(values);
    return ZS_OK;
}

/* Bare forms have no flags, so they cannot say that a constant may be undefined. */
static bool forms_can_stand_alone(const zs_backend *backend) {
    if (!backend->model->tape.polynomial) return false;
    for (uint32_t i = 0; i < backend->model->tape.constant_count; i++)
        if (backend->constants64[i].flags) return false;
    return true;
}

zs_rounding zs_plan_proof_rounding(const zs_engine *engine) {
    const bool upgrade = engine->options.rounding == ZS_ROUNDING_IGNORE && !engine->backend->model->direct;
    return upgrade ? ZS_ROUNDING_NATIVE : engine->options.rounding;
}

zs_method zs_plan_cells(const zs_engine *engine, int level, zs_rounding rounding) {
    return (zs_method){engine->kind, zs_plan_precision(engine, level), rounding,
                       engine->backend->aa_tape.length > 0, 0};
}

/* At a point, a bare form is just a centre and a radius, which is cheaper than an interval. */
zs_method zs_plan_points(const zs_engine *engine, zs_precision precision, zs_rounding rounding) {
    if (engine->backend->model->direct)
        return (zs_method){ZS_KIND_AF1, engine->options.precision, rounding, false, 0};
    return (zs_method){forms_can_stand_alone(engine->backend) ? ZS_KIND_FORM : ZS_KIND_INTERVAL, precision,
                       rounding, false, 0};
}

zs_method zs_plan_values(const zs_engine *engine, zs_precision precision) {
    if (engine->backend->model->direct) return zs_plan_points(engine, precision, engine->options.rounding);
    return (zs_method){ZS_KIND_VALUE, precision, ZS_ROUNDING_EMULATED, false, 0};
}

/* A ray needs an affine form to bracket its root, even where intervals are exact. A hit may be off by an
 * eighth of its tolerance, so f32 serves for shorter lengths than it does for cells. */
zs_method zs_plan_rays(const zs_engine *engine, double resolution) {
    const zs_kind kind = engine->options.forms == ZS_FORMS_INTERVAL                      ? ZS_KIND_INTERVAL
                         : !engine->use_sparse && forms_can_stand_alone(engine->backend) ? ZS_KIND_FORM
                                                                                         : ZS_KIND_AF1;
    return (zs_method){kind, zs_precision_by_rule(engine, 4 * resolution), engine->options.rounding,
                       engine->backend->aa_tape.length > 0, 0};
}

/* Finds whether bare forms keep clearly fewer cells than intervals on every level from 6 until a list is long
 * enough to show the trend. After that, a form's overestimate shrinks faster than an interval's. */
static zs_status compare_kinds(zs_engine *trial, zs_descent *forms, zs_descent *intervals, bool *forms_win) {
    for (int level = 0; level <= 16; level++) {
        trial->kind = ZS_KIND_FORM;
        ZS_TRY(zs_descent_step(trial, forms, level, NULL));
        trial->kind = ZS_KIND_INTERVAL;
        ZS_TRY(zs_descent_step(trial, intervals, level, NULL));
        const uint64_t form_cells = forms->stats[level].cells, interval_cells = intervals->stats[level].cells;
        *forms_win = 10 * form_cells <= 9 * interval_cells;
        if (level >= 6 && (!*forms_win || !form_cells || form_cells >= 4096 || interval_cells >= 65536))
            break;
    }
    return ZS_OK;
}

/* Carrying an interval with each form nearly doubles the work, so one is dropped if it would add nothing.
 * Intervals suffice if no value is used twice. Forms suffice on many polynomials, but not on squares and high
 * powers, so a short trial on one CPU core decides. A trial says nothing about other parameter values. */
zs_status zs_plan_kind(zs_engine *engine) {
    const zs_model *model = engine->backend->model;
    if (model->direct || engine->kind == ZS_KIND_INTERVAL) return ZS_OK;
    if (model->tape.tree) {
        engine->kind = ZS_KIND_INTERVAL;
        return ZS_OK;
    }
    if (engine->use_sparse || model->tape.length > 500 || model->graph.nodes[model->root].has_parameters ||
        !forms_can_stand_alone(engine->backend))
        return ZS_OK;
    const double start = zs_now_ms();
    zs_engine trial = {.options = zs_default_options(), .grid = engine->grid, .analysis = engine->analysis};
    trial.options.device = ZS_HOST;
    trial.options.threads = 1;
    trial.options.max_cells = UINT64_MAX;
    ZS_TRY(zs_backend_create(&trial.backend, model, engine->grid.dimension, &trial.options));
    zs_descent forms = {.level = -1, .rounding = ZS_ROUNDING_EMULATED}, intervals = forms;
    bool forms_win = false;
    const zs_status status = compare_kinds(&trial, &forms, &intervals, &forms_win);
    if (forms_win) engine->kind = ZS_KIND_FORM;
    zs_descent_reset(trial.backend, &forms);
    zs_descent_reset(trial.backend, &intervals);
    zs_backend_drop(trial.backend);
    engine->backend->setup_ms += zs_now_ms() - start;
    return status;
}

/* Decides whether to prune. A short tape is faster whole, on all of a cell's children at once. */
static zs_status find_prunable(const zs_model *model, const zs_options *options, zs_cost_summary *summary,
                               bool *prunable) {
    *prunable = false;
    if (model->direct || options->flags & ZS_NO_PRUNING) return ZS_OK;
    /* The pruner's own copy of the tape, and its scratch, must fit as well. */
    if (zs_prune_scratch(model->tape.length, true) * 2 > zs_pruning_budget(options)) return ZS_OK;
    ZS_TRY(zs_tape_cost_summary(&model->tape, summary));
    *prunable = summary->cost >= MIN_PRUNED_COST && summary->choices >= 4 && zs_stays_open(*summary, 3, 0, 0);
    return ZS_OK;
}

zs_status zs_plan_pruning(zs_engine *engine) {
    ZS_BACKEND_SCOPE(engine->backend);
    const zs_model *model = engine->backend->model;
    zs_cost_summary summary;
    bool prunable = false;
    ZS_TRY(find_prunable(model, &engine->options, &summary, &prunable));
    engine->use_sparse = prunable || zs_tape_cost(&model->tape, 1) > ZS_LONG_TAPE;
    return prunable ? zs_prunable_init(&engine->prunable, engine->backend, summary.cost) : ZS_OK;
}

/* Starting CUDA and compiling take about a second. The estimate of the CPU's time assumes a surface as large
 * as the box's own, and that a core does 2 units of zs_model_cost per nanosecond. For the solver, the GPU is
 * worth its start-up time from 2^24 cells on. With no level, the job is most likely an adaptive mesh or
 * contour, which the host makes. */
bool zs_plan_wants_gpu(const zs_model *model, const zs_grid *grid, const zs_options *options) {
    if (zs_level_is_unset(options) && !(options->flags & ZS_FOR_SOLVING)) return false;
    if (options->flags & ZS_FOR_SOLVING && zs_grid_cells(grid, grid->level) >= 0x1p24) return true;
    const double parents = ldexp(2, (grid->dimension - 1) * grid->level);
    zs_cost_summary summary;
    bool prunable = false;
    (void)find_prunable(model, options, &summary, &prunable);
    const double cost = prunable ? 2 * MIN_PRUNED_COST : (double)zs_model_cost(model, 2);
    const int threads = options->threads ? options->threads : zs_host_cores();
    const uint64_t slowdown =
        zs_double_word_slowdown(grid->past_f64 ? ZS_PRECISION_F64X2 : options->precision);
    return parents * cost * (double)slowdown / (2e9 * threads) > 1;
}
