/* The engine's choices: the kind of number, the precision and the device. The first two depend only on the
 * model, the box and the options, so they are the same on every machine. */
#include <math.h>

#include "base/clock.h"
#include "base/error.h"
#include "engine/cpu/pool.h"
#include "engine/engine.h"

/* A coordinate's rounding error, and the few more that a formula adds, are about 2^-21 of its magnitude in
 * f32. Down to this cell size they keep no more than a cell or two in a hundred. */
#define F32_RESOLUTION 0x1p-15

static bool constants_suit_f32(const zs_backend *backend) {
    for (uint32_t i = 0; i < backend->model->tape.constant_count; i++) {
        const double size = fmax(fabs(backend->constants64[i].lo), fabs(backend->constants64[i].hi));
        if (!backend->constants64[i].flags && size != 0 && (size < 0x1p-80 || size > 0x1p80)) return false;
    }
    return true;
}

zs_precision zs_plan_precision(const zs_engine *engine, int level) {
    if (engine->options.precision != ZS_PRECISION_AUTO) return engine->options.precision;
    zs_grid whole_cells = engine->grid;
    whole_cells.padded = false;
    const bool narrow = zs_grid_resolution(&whole_cells, level) >= F32_RESOLUTION &&
                        zs_grid_suits_f32(&engine->grid) && constants_suit_f32(engine->backend);
    return narrow ? ZS_PRECISION_F32 : ZS_PRECISION_F64;
}

/* Bare forms have no flags, so they cannot say that a constant may be undefined. */
static bool forms_can_stand_alone(const zs_backend *backend) {
    if (!backend->model->tape.polynomial) return false;
    for (uint32_t i = 0; i < backend->model->tape.constant_count; i++)
        if (backend->constants64[i].flags) return false;
    return true;
}

zs_method zs_plan_cells(const zs_engine *engine, int level, zs_rounding rounding) {
    zs_kind kind = engine->bare_forms && forms_can_stand_alone(engine->backend) ? ZS_KIND_FORM : ZS_KIND_AF1;
    if (engine->options.forms == ZS_FORMS_INTERVAL && !engine->backend->model->direct)
        kind = ZS_KIND_INTERVAL;
    return (zs_method){kind, zs_plan_precision(engine, level), rounding, engine->backend->aa_tape.length > 0};
}

/* At a point a form is a centre and a radius, which is the cheaper enclosure where it can be had. */
zs_method zs_plan_points(const zs_engine *engine, zs_precision precision, zs_rounding rounding) {
    if (engine->backend->model->direct) return (zs_method){ZS_KIND_AF1, engine->options.precision, rounding, false};
    return (zs_method){forms_can_stand_alone(engine->backend) ? ZS_KIND_FORM : ZS_KIND_INTERVAL, precision,
                       rounding, false};
}

zs_method zs_plan_values(const zs_engine *engine, zs_precision precision) {
    if (engine->backend->model->direct) return zs_plan_points(engine, precision, engine->options.rounding);
    return (zs_method){ZS_KIND_VALUE, precision, ZS_ROUNDING_EMULATED, false};
}

/* Whether bare forms keep at most 1% more cells than intervals, at each level from 6 until the list is long
 * enough to show the trend: from there on the excess of a form shrinks faster than that of an interval. */
static zs_status race(zs_engine *trial, zs_descent *forms, zs_descent *intervals, bool *forms_hold) {
    for (int level = 0; level <= 16; level++) {
        trial->options.forms = ZS_FORMS_AF1;
        ZS_TRY(zs_descent_step(trial, forms, level, NULL));
        const uint64_t count = forms->stats[level].cells;
        trial->options.forms = ZS_FORMS_INTERVAL;
        ZS_TRY(zs_descent_step(trial, intervals, level, NULL));
        if (level < 6) continue;
        if (100 * count > 101 * intervals->stats[level].cells) return *forms_hold = false, ZS_OK;
        if (count >= 4096) break;
    }
    return *forms_hold = true, ZS_OK;
}

/* An interval beside each form nearly doubles the work. On most polynomials it saves no cell, but on sums of
 * powers and on squares it saves many, so a short trial on one CPU core decides. */
zs_status zs_plan_bare_forms(zs_engine *engine) {
    const zs_model *model = engine->backend->model;
    if (engine->options.forms == ZS_FORMS_INTERVAL || !model->tape.polynomial || model->tape.length > 500)
        return ZS_OK;
    const double start = zs_now_ms();
    zs_engine trial = {.options = zs_default_options(), .grid = engine->grid, .bare_forms = true};
    trial.options.device = ZS_DEVICE_CPU;
    trial.options.threads = 1;
    trial.options.max_cells = UINT64_MAX;
    ZS_TRY(zs_backend_create(&trial.backend, model, engine->grid.dimension, &trial.options));
    zs_descent forms = {.level = -1, .rounding = ZS_ROUNDING_EMULATED}, intervals = forms;
    const zs_status status = race(&trial, &forms, &intervals, &engine->bare_forms);
    zs_descent_reset(trial.backend, &forms);
    zs_descent_reset(trial.backend, &intervals);
    zs_backend_drop(trial.backend);
    engine->backend->setup_ms += zs_now_ms() - start;
    return status;
}

/* Starting CUDA and compiling take about a second. The estimate takes a surface the size of the box's own,
 * and a core that does 2 units of zs_model_cost a nanosecond. */
bool zs_plan_wants_gpu(const zs_model *model, const zs_grid *grid, const zs_options *options) {
    if (options->cuda_stream) return true;
    const double parents = ldexp(2, (grid->dimension - 1) * grid->level);
    const double cost = (double)zs_model_cost(model, 2);
    const int threads = options->threads ? options->threads : zs_pool_available_cores();
    return parents * cost / (2e9 * threads) > 1;
}
