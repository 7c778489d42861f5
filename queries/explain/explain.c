/* Builds an explanation: samples the cells, ranks the causes of their excess, and tries other options. */
#include "queries/explain/blame.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "engine/precision/double_word/double_word.h"
#include "engine/precision/probe.h"
#include "geometry/tape/excerpt.h"
#include "queries/bounds/bounds.h"
#include "queries/explain/format.h"

enum { LARGEST_CAUSES = 16, MAX_CAUSES = 2 * LARGEST_CAUSES };

/* The first two limit the operations times the cells, and the operations times the points. */
enum { CELL_WORK = 20000, POINT_WORK = 400000, MIN_CELLS = 16, MAX_POINTS = 4000 };

struct zs_explanation {
    zs_explanation_info info;
    size_t count;
    zs_cause causes[MAX_CAUSES];
    zs_excerpt excerpts[MAX_CAUSES];
};

typedef struct sample {
    int level;
    size_t count;
    zs_cell cells[ZS_PROBE_MAX_CELLS];
    double weights[ZS_PROBE_MAX_CELLS]; /* These sum to 1. */
    double widths[ZS_PROBE_MAX_CELLS];
    bool trees_use_intervals; /* If set, a tape that uses no value twice always runs on intervals. */
} sample;

static double width_of(zs_enclosure f) {
    return f.flags & SVNA_NOWHERE_DEFINED ? 0 : f.hi - f.lo;
}

/* ---- Ranking. ---- */

typedef struct ranked {
    double share;
    uint32_t value;
} ranked;

static int larger_first(const void *left, const void *right) {
    const ranked *a = left, *b = right;
    if (a->share != b->share) return a->share > b->share ? -1 : 1;
    return (a->value > b->value) - (a->value < b->value);
}

static zs_status rank(zs_explanation *e, const zs_model *model, const zs_attribution *blamed) {
    const zs_tape *tape = &model->tape;
    const uint32_t first = zs_tape_first_result(tape);
    ranked *order = malloc(blamed->count * sizeof *order);
    if (!order) return ZS_FAIL_MEMORY();
    for (uint32_t v = 0; v < blamed->count; v++) {
        const zs_excess *own = &blamed->totals[v];
        order[v] = (ranked){own->rounding + own->approximation, v};
        e->info.excess.rounding += own->rounding;
        e->info.excess.approximation += own->approximation;
        e->info.excess.cancellations += own->cancellations;
        e->info.excess.overflows += own->overflows;
        e->info.excess.poles += own->poles;
    }
    qsort(order, blamed->count, sizeof *order, larger_first);
    for (uint32_t i = 0, others = 0; i < blamed->count; i++) {
        const uint32_t v = order[i].value;
        const zs_excess *excess = &blamed->totals[v];
        const bool large = i < LARGEST_CAUSES && order[i].share > 0;
        const bool has_events = excess->cancellations || excess->overflows || excess->poles;
        if (!large && !(has_events && others++ < MAX_CAUSES - LARGEST_CAUSES)) continue;
        e->excerpts[e->count] = zs_tape_excerpt(tape, &model->graph, v);
        const char *operation = v < 3       ? "coordinate"
                                : v < first ? "constant"
                                            : zs_op_name(tape->code[v - first].op);
        e->causes[e->count] = (zs_cause){operation, e->excerpts[e->count].text, *excess};
        e->count++;
    }
    free(order);
    return ZS_OK;
}

/* ---- The cells. ---- */

static void attribute_cells(zs_explanation *e, zs_stepper *stepper, zs_attribution *blamed, sample *s) {
    const size_t affordable = POINT_WORK / blamed->count;
    const int points = (int)((affordable < MAX_POINTS ? affordable : MAX_POINTS) / s->count);
    double bounded = 0;
    for (size_t i = 0; i < s->count; i++) {
        zs_enclosure f = zs_stepper_run(stepper, s->cells[i], s->level);
        if (s->level == 0 && f.flags & SVNA_NOWHERE_DEFINED) {
            e->info.cells = 0;
            return;
        }
        s->widths[i] = width_of(f);
        if (f.flags & SVNA_NOWHERE_DEFINED) f.lo = f.hi = 0;
        zs_attribution_add(blamed, s->cells[i], s->level, f, s->weights[i], points);
        if (isfinite(s->widths[i])) {
            e->info.width += s->weights[i] * s->widths[i];
            bounded += s->weights[i];
        } else
            e->info.unbounded++;
    }
    e->info.width = bounded > 0 ? e->info.width / bounded : INFINITY;
    e->info.variation = blamed->variation;
}

/* Computes the mean ratio of the widths in another arithmetic to the sample's widths. */
static zs_status try_other(const zs_engine *engine, const zs_tape *tape, zs_arithmetic arithmetic,
                           const sample *s, double *ratio) {
    zs_stepper stepper;
    const zs_status status = zs_stepper_init(&stepper, engine, tape, arithmetic);
    *ratio = 0;
    for (size_t i = 0; i < s->count && status == ZS_OK; i++) {
        const double width = width_of(zs_stepper_run(&stepper, s->cells[i], s->level));
        *ratio += s->weights[i] * (width == s->widths[i] ? 1 : width / s->widths[i]);
    }
    zs_stepper_release(&stepper);
    return status;
}

static zs_status try_others(zs_explanation_info *info, const zs_stepper *present, const sample *s) {
    const zs_engine *engine = present->engine;
    const zs_tape *plain = &engine->backend->model->tape;
    const zs_arithmetic now = present->arithmetic;
    info->in_f64 = info->in_forms[ZS_FORMS_AF1] = info->in_forms[ZS_FORMS_INTERVAL] =
        info->in_forms[ZS_FORMS_AA] = 1;
    if (now.precision == ZS_PRECISION_F32 || now.format.exponent_bits)
        ZS_TRY(try_other(engine, present->tape, (zs_arithmetic){now.kind, ZS_PRECISION_F64, {0, 0}}, s,
                         &info->in_f64));
    if (s->trees_use_intervals && plain->tree) return ZS_OK;
    zs_tape with_symbols;
    zs_status status = zs_tape_with_symbols(&with_symbols, plain);
    for (zs_forms forms = ZS_FORMS_AF1; forms <= ZS_FORMS_AA && status == ZS_OK; forms++) {
        zs_arithmetic other = now;
        other.kind = forms == ZS_FORMS_INTERVAL ? ZS_KIND_INTERVAL
                     : now.kind == ZS_KIND_FORM ? now.kind
                                                : ZS_KIND_AF1;
        const zs_tape *tape = forms == ZS_FORMS_AA && with_symbols.length ? &with_symbols : plain;
        if (forms != engine->options.forms)
            status = try_other(engine, tape, other, s, &info->in_forms[forms]);
    }
    zs_tape_release(&with_symbols);
    return status;
}

static zs_status examine(zs_explanation *e, const zs_engine *engine, zs_arithmetic arithmetic, sample *s) {
    const zs_backend *backend = engine->backend;
    const zs_tape *tape = backend->aa_tape.length ? &backend->aa_tape : &backend->model->tape;
    zs_stepper stepper;
    zs_attribution blamed = {0};
    zs_status status = zs_stepper_init(&stepper, engine, tape, arithmetic);
    if (status == ZS_OK) status = zs_attribution_init(&blamed, &stepper);
    if (status == ZS_OK) attribute_cells(e, &stepper, &blamed, s);
    if (status == ZS_OK) status = rank(e, backend->model, &blamed);
    if (status == ZS_OK && e->info.cells) status = try_others(&e->info, &stepper, s);
    zs_attribution_release(&blamed);
    zs_stepper_release(&stepper);
    return status;
}

static zs_status explain(zs_explanation **out, const zs_engine *engine, zs_arithmetic arithmetic, sample *s) {
    zs_explanation *e = calloc(1, sizeof *e);
    if (!e) return ZS_FAIL_MEMORY();
    e->info = (zs_explanation_info){.level = s->level, .cells = s->count, .precision = arithmetic.precision};
    const zs_status status = s->count ? examine(e, engine, arithmetic, s) : ZS_OK;
    if (status == ZS_OK)
        *out = e;
    else
        free(e);
    return status;
}

/* Stores in *s the probe's sample at the deepest level, down to `level`, that has active cells. */
static zs_status sample_cells(zs_precision_probe *probe, int level, sample *s) {
    for (zs_probe_result result = {.level = -1}; result.level < level;) {
        ZS_TRY(zs_precision_probe_step(probe, &result));
        if (!result.count) break;
        double total = 0;
        for (size_t i = 0; i < result.count; i++) total += result.weights[i];
        for (size_t i = 0; i < result.count; i++) {
            s->cells[i] = result.cells[i];
            s->weights[i] = result.weights[i] / total;
        }
        s->level = result.level;
        s->count = result.count;
    }
    return ZS_OK;
}

zs_status zs_explain_cells(zs_explanation **out, zs_engine *engine, int level) {
    if (out) *out = NULL;
    if (!out || !engine) return ZS_FAIL(ZS_BAD_INPUT, "zs_explain_cells was given NULL");
    const zs_model *model = engine->backend->model;
    if (model->direct)
        return ZS_FAIL(ZS_UNSUPPORTED,
                       "a direct callback does not show its operations, so they cannot be explained");
    ZS_TRY(zs_engine_refuse_double_word(engine, "explanations"));
    ZS_FPENV_SCOPE;
    if (level == ZS_TARGET_LEVEL) level = engine->grid.level;
    ZS_TRY(zs_grid_check_level(&engine->grid, level));
    zs_precision precision = ZS_PRECISION_AUTO;
    ZS_TRY(zs_precision_choose(engine, level, &precision));
    const size_t affordable = CELL_WORK / (model->tape.length + 1);
    zs_precision_probe *probe = NULL;
    sample s = {.trees_use_intervals = true};
    zs_status status = zs_precision_probe_create(&probe, engine, precision, precision,
                                                 affordable < MIN_CELLS ? MIN_CELLS : affordable);
    if (status == ZS_OK) status = sample_cells(probe, level, &s);
    zs_precision_probe_destroy(probe);
    ZS_TRY(status);
    ZS_TRY(zs_precision_choose(engine, s.level, &precision));
    return explain(out, engine, (zs_arithmetic){engine->kind, precision, {0, 0}}, &s);
}

zs_status zs_explain_bound(zs_explanation **out, const zs_model *model, const zs_options *options,
                           const zs_float_format *format) {
    if (out) *out = NULL;
    if (!out || !model) return ZS_FAIL(ZS_BAD_INPUT, "zs_explain_bound was given NULL");
    ZS_FPENV_SCOPE;
    if (format) ZS_TRY(zs_format_check(*format));
    zs_engine *engine = NULL;
    ZS_TRY(zs_engine_for_bound(&engine, model, options));
    zs_arithmetic arithmetic = {engine->kind, zs_precision_or_f64(engine), {0, 0}};
    if (format) arithmetic = (zs_arithmetic){engine->kind, ZS_PRECISION_F64, *format};
    sample root = {.count = 1, .weights = {1}};
    zs_status status = zs_refuse_double_word(NULL, engine->options.precision, "explanations");
    if (status == ZS_OK) status = explain(out, engine, arithmetic, &root);
    zs_engine_destroy(engine);
    return status;
}

void zs_explanation_destroy(zs_explanation *explanation) {
    free(explanation);
}

const zs_explanation_info *zs_explanation_get_info(const zs_explanation *explanation) {
    return explanation ? &explanation->info : NULL;
}

const zs_cause *zs_explanation_cause(const zs_explanation *explanation, size_t rank) {
    return explanation && rank < explanation->count ? &explanation->causes[rank] : NULL;
}
