/* Auto precision: f32 down to the level at which its rounding begins to keep extra cells, as a scout finds.
 * The answer for a level depends on no deeper level than the next, and on nothing that the engine has done.
 */
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"
#include "engine/precision/probe.h"

/* The share of a level's cells that may be due to rounding. */
#define TOLERATED 0.02

/* Verdicts are few and come in clumps, so they count only when they are clear. */
#define TOLERATED_BY_VERDICT 0.125
enum { TELLING_VERDICTS = 4 };

/* Where there is no sample to go by. A coordinate's rounding error, and the few more that a formula adds, are
 * about 2^-21 of its magnitude in f32. Down to this cell size they keep a cell or two in a hundred. */
#define F32_RESOLUTION 0x1p-15

/* This much further down, neighbouring cells somewhere in the box can hardly be told apart, and a piece of
 * the surface that the sample has missed would flood the list. */
#define LAST_RESORT 0x1p-6

/* A sample's work on one level, in zs_model_cost, and the limits on its size. */
enum { SAMPLE_COST = 40000, LEAST_SAMPLE = 16, MOST_SAMPLE = 128 };

/* Pruning the first levels is much of a large model's work, so it is not repeated for the scout until a
 * glance at this level, doubled for each further one, comes within this factor of what is tolerated. */
enum { GLANCED_LEVEL = 10, GLANCE_MARGIN = 4 };

struct zs_watch {
    const zs_engine *engine;
    zs_scout *scout;  /* NULL until it is needed */
    unsigned version; /* of the constants that it was made for */
    int first;        /* the levels above this one are safe */
    int seen;         /* how many levels it has been through */
    uint64_t crowded; /* a bit for each of them on which rounding keeps too many cells */
};

void zs_watch_destroy(zs_watch *watch) {
    if (watch) zs_scout_destroy(watch->scout);
    free(watch);
}

static void forget(zs_watch *watch) {
    zs_scout_destroy(watch->scout);
    *watch = (zs_watch){.engine = watch->engine};
}

static zs_status send_scout(zs_watch *watch) {
    const zs_engine *engine = watch->engine;
    const uint64_t affordable = SAMPLE_COST / zs_model_cost(engine->backend->model, 2) / 8 * 8;
    const uint64_t room = affordable < LEAST_SAMPLE  ? LEAST_SAMPLE
                          : affordable > MOST_SAMPLE ? MOST_SAMPLE
                                                     : affordable;
    watch->version = engine->backend->constants_version;
    ZS_TRY(zs_scout_create(&watch->scout, engine, ZS_PRECISION_F32, ZS_PRECISION_F64, room));
    if (!engine->prunable.seed.cost) return ZS_OK;
    double widening = 0;
    ZS_TRY(zs_scout_glance(watch->scout, GLANCED_LEVEL, &widening));
    /* A glance may happen on exact numbers, so it is not trusted where any model's coordinates come near. */
    while (ldexp(widening, watch->first - GLANCED_LEVEL) * GLANCE_MARGIN < TOLERATED &&
           zs_grid_uncut_resolution(&engine->grid, watch->first) >= F32_RESOLUTION)
        watch->first++;
    return ZS_OK;
}

static bool is_crowded(const zs_watch *watch, const zs_sighting *seen) {
    if (seen->compared)
        return seen->by_width > TOLERATED ||
               (seen->by_verdict > TOLERATED_BY_VERDICT && seen->discarded >= TELLING_VERDICTS);
    const bool empty = seen->whole && !seen->count;
    return !empty && zs_grid_uncut_resolution(&watch->engine->grid, seen->level) < F32_RESOLUTION;
}

static zs_status look(zs_watch *watch, int level, bool *crowded) {
    for (; watch->seen <= level; watch->seen++) {
        zs_sighting seen;
        ZS_TRY(zs_scout_step(watch->scout, &seen));
        watch->crowded |= (uint64_t)is_crowded(watch, &seen) << watch->seen;
    }
    *crowded = watch->crowded >> level & 1;
    return ZS_OK;
}

/* Rounding gets worse on the way down. What is gone a level later was an accident of large cells, such as an
 * overflow, and is no reason to leave a precision for good. */
static zs_status judge(zs_watch *watch, int level, bool *outgrown) {
    const int last = zs_deepest_level(watch->engine->grid.dimension);
    if (watch->version != watch->engine->backend->constants_version) forget(watch);
    if (!watch->scout) ZS_TRY(send_scout(watch));
    for (int at = watch->first; at <= level && at <= last && !*outgrown; at++) {
        ZS_TRY(look(watch, at, outgrown));
        if (*outgrown && at < last) ZS_TRY(look(watch, at + 1, outgrown));
    }
    return ZS_OK;
}

static zs_status zs_watch_outgrown(zs_watch *watch, int level, bool *outgrown) {
    const zs_engine *engine = watch->engine;
    *outgrown = zs_grid_uncut_resolution(&engine->grid, level) < F32_RESOLUTION * LAST_RESORT;
    if (*outgrown) return ZS_OK;
    const double start = zs_now_ms();
    const zs_status status = judge(watch, level, outgrown);
    if (status != ZS_OK) forget(watch);
    engine->backend->setup_ms += zs_now_ms() - start;
    return status;
}

zs_status zs_precision_start(zs_engine *engine) {
    if (engine->options.precision != ZS_PRECISION_AUTO) return ZS_OK;
    engine->f32_watch = malloc(sizeof *engine->f32_watch);
    if (!engine->f32_watch) return ZS_FAIL_MEMORY();
    *engine->f32_watch = (zs_watch){.engine = engine};
    return ZS_OK;
}

zs_status zs_precision_probe(const zs_engine *engine, int level, bool *outgrown) {
    zs_watch watch = {.engine = engine};
    const zs_status status = zs_watch_outgrown(&watch, level, outgrown);
    zs_scout_destroy(watch.scout);
    return status;
}

/* A matter of exponents, not of digits. A mesh's gradients and values need the room as well as its cells. */
static bool fits_f32(const zs_engine *engine) {
    for (int axis = 0; axis < engine->grid.dimension; axis++) {
        const double magnitude = zs_grid_magnitude(&engine->grid, axis);
        if (magnitude < 0x1p-16 || magnitude > 0x1p16) return false;
    }
    return !engine->survey.outgrows_f32;
}

zs_precision zs_precision_by_rule(const zs_engine *engine, double resolution) {
    if (engine->options.precision != ZS_PRECISION_AUTO) return engine->options.precision;
    return resolution >= F32_RESOLUTION && fits_f32(engine) ? ZS_PRECISION_F32 : ZS_PRECISION_F64;
}

zs_status zs_precision_choose(const zs_engine *engine, int level, zs_precision *precision) {
    *precision = zs_precision_by_rule(engine, zs_grid_uncut_resolution(&engine->grid, level));
    if (!engine->f32_watch || !fits_f32(engine)) return ZS_OK;
    bool outgrown = false;
    ZS_TRY(zs_watch_outgrown(engine->f32_watch, level, &outgrown));
    *precision = outgrown ? ZS_PRECISION_F64 : ZS_PRECISION_F32;
    return ZS_OK;
}

zs_precision zs_plan_precision(const zs_engine *engine, int level) {
    zs_precision precision = ZS_PRECISION_AUTO;
    return zs_precision_choose(engine, level, &precision) == ZS_OK ? precision : ZS_PRECISION_F64;
}
