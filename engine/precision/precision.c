/* Automatic precision uses f32 down to the level at which the precision probe finds that rounding keeps extra
 * cells. The choice for a level depends on no level deeper than the next, nor on the engine's history. */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "engine/precision/probe.h"

/* The largest acceptable fraction of a level's cells that are active only because of rounding. */
#define MAX_EXCESS 0.02

/* Differing verdicts are rare and come in clusters, so they need a higher threshold and a minimum count. */
#define MAX_EXCESS_BY_VERDICT 0.125
enum { MIN_VERDICTS = 4 };

/* The least relative cell size for f32 without a sample. A coordinate's rounding error, with the few more
 * that a formula adds, is about 2^-21 of its magnitude, and adds 1 or 2% of cells at this size. */
#define F32_RESOLUTION 0x1p-15

/* Below this multiple of F32_RESOLUTION, f64 is always used. f32 can hardly tell some neighbouring cells
 * apart there, and a part of the surface that the sample missed would flood the list. */
#define FORCE_F64_FACTOR 0x1p-6

/* The probe's cost per level, in the units of zs_model_cost, and the limits on its sample size. */
enum { SAMPLE_COST = 40000, MIN_SAMPLE = 16, MAX_SAMPLE = 128 };

/* Pruning the first levels is much of a large model's work, and the probe would repeat it. So it waits until
 * a cheap estimate at this level, doubled per level, is within this factor of MAX_EXCESS. */
enum { ESTIMATE_LEVEL = 10, ESTIMATE_MARGIN = 4 };

struct zs_f32_monitor {
    const zs_engine *engine;
    zs_precision_probe *probe; /* NULL until it is needed. */
    unsigned version;          /* The constants_version for which the probe was created. */
    int first;                 /* The estimate shows that f32 suffices above this level. */
    int seen;                  /* The number of levels that the probe has visited. */
    uint64_t too_many;         /* A bit for each visited level on which rounding keeps too many cells. */
};

void zs_f32_monitor_destroy(zs_f32_monitor *monitor) {
    if (monitor) zs_precision_probe_destroy(monitor->probe);
    free(monitor);
}

static void reset_monitor(zs_f32_monitor *monitor) {
    zs_precision_probe_destroy(monitor->probe);
    *monitor = (zs_f32_monitor){.engine = monitor->engine};
}

static zs_status start_probe(zs_f32_monitor *monitor) {
    const zs_engine *engine = monitor->engine;
    const uint64_t affordable = SAMPLE_COST / zs_model_cost(engine->backend->model, 2) / 8 * 8;
    const uint64_t sample_size = affordable < MIN_SAMPLE   ? MIN_SAMPLE
                                 : affordable > MAX_SAMPLE ? MAX_SAMPLE
                                                           : affordable;
    monitor->version = engine->backend->constants_version;
    ZS_TRY(
        zs_precision_probe_create(&monitor->probe, engine, ZS_PRECISION_F32, ZS_PRECISION_F64, sample_size));
    if (!engine->prunable.seed.cost) return ZS_OK;
    double widening = 0;
    ZS_TRY(zs_precision_probe_estimate(monitor->probe, ESTIMATE_LEVEL, &widening));
    /* The estimate may hit exact numbers by luck, so it is not trusted below F32_RESOLUTION. */
    while (ldexp(widening, monitor->first - ESTIMATE_LEVEL) * ESTIMATE_MARGIN < MAX_EXCESS &&
           zs_grid_uncut_resolution(&engine->grid, monitor->first) >= F32_RESOLUTION)
        monitor->first++;
    return ZS_OK;
}

static bool keeps_too_many(const zs_f32_monitor *monitor, const zs_probe_result *seen) {
    if (seen->compared)
        return seen->by_width > MAX_EXCESS ||
               (seen->by_verdict > MAX_EXCESS_BY_VERDICT && seen->discarded >= MIN_VERDICTS);
    const bool empty = seen->whole && !seen->count;
    return !empty && zs_grid_uncut_resolution(&monitor->engine->grid, seen->level) < F32_RESOLUTION;
}

static zs_status probe_level(zs_f32_monitor *monitor, int level, bool *too_many) {
    for (; monitor->seen <= level; monitor->seen++) {
        zs_probe_result seen;
        ZS_TRY(zs_precision_probe_step(monitor->probe, &seen));
        monitor->too_many |= (uint64_t)keeps_too_many(monitor, &seen) << monitor->seen;
    }
    *too_many = monitor->too_many >> level & 1;
    return ZS_OK;
}

/* Rounding errors matter more with depth, so f32 is given up only if two levels in a row fail. An excess that
 * disappears one level later was an effect of large cells, such as an overflow. */
static zs_status check_levels(zs_f32_monitor *monitor, int level, bool *needs_f64) {
    const int last = zs_deepest_level(monitor->engine->grid.dimension);
    if (monitor->version != monitor->engine->backend->constants_version) reset_monitor(monitor);
    if (!monitor->probe) ZS_TRY(start_probe(monitor));
    for (int at = monitor->first; at <= level && at <= last && !*needs_f64; at++) {
        ZS_TRY(probe_level(monitor, at, needs_f64));
        if (*needs_f64 && at < last) ZS_TRY(probe_level(monitor, at + 1, needs_f64));
    }
    return ZS_OK;
}

static zs_status monitor_needs_f64(zs_f32_monitor *monitor, int level, bool *needs_f64) {
    const zs_engine *engine = monitor->engine;
    *needs_f64 = zs_grid_uncut_resolution(&engine->grid, level) < F32_RESOLUTION * FORCE_F64_FACTOR;
    if (*needs_f64) return ZS_OK;
    const double start = zs_now_ms();
    const zs_status status = check_levels(monitor, level, needs_f64);
    if (status != ZS_OK) reset_monitor(monitor);
    engine->backend->setup_ms += zs_now_ms() - start;
    return status;
}

zs_status zs_precision_start(zs_engine *engine) {
    if (engine->options.precision != ZS_PRECISION_AUTO) return ZS_OK;
    engine->f32_monitor = malloc(sizeof *engine->f32_monitor);
    if (!engine->f32_monitor) return ZS_FAIL_MEMORY();
    *engine->f32_monitor = (zs_f32_monitor){.engine = engine};
    return ZS_OK;
}

zs_status zs_level_needs_f64(const zs_engine *engine, int level, bool *needs_f64) {
    zs_f32_monitor monitor = {.engine = engine};
    const zs_status status = monitor_needs_f64(&monitor, level, needs_f64);
    zs_precision_probe_destroy(monitor.probe);
    return status;
}

/* Returns whether f32 has enough exponent range for the model and for products of a few coordinates. A mesh's
 * gradients and values need that range as well as its cells. */
static bool fits_f32(const zs_engine *engine) {
    for (int axis = 0; axis < engine->grid.dimension; axis++) {
        const double magnitude = zs_grid_magnitude(&engine->grid, axis);
        if (magnitude < 0x1p-16 || magnitude > 0x1p16) return false;
    }
    return !engine->analysis.exceeds_f32_range;
}

zs_precision zs_precision_by_rule(const zs_engine *engine, double resolution) {
    if (engine->options.precision != ZS_PRECISION_AUTO) return engine->options.precision;
    return resolution >= F32_RESOLUTION && fits_f32(engine) ? ZS_PRECISION_F32 : ZS_PRECISION_F64;
}

zs_status zs_precision_choose(const zs_engine *engine, int level, zs_precision *precision) {
    *precision = zs_precision_by_rule(engine, zs_grid_uncut_resolution(&engine->grid, level));
    if (!engine->f32_monitor || !fits_f32(engine)) return ZS_OK;
    bool needs_f64 = false;
    ZS_TRY(monitor_needs_f64(engine->f32_monitor, level, &needs_f64));
    *precision = needs_f64 ? ZS_PRECISION_F64 : ZS_PRECISION_F32;
    return ZS_OK;
}

zs_precision zs_plan_precision(const zs_engine *engine, int level) {
    zs_precision precision = ZS_PRECISION_AUTO;
    return zs_precision_choose(engine, level, &precision) == ZS_OK ? precision : ZS_PRECISION_F64;
}
