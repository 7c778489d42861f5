/* Chooses the level at which auto precision switches from f64 to f64x2. The choice depends only on the model,
 * the box and the options, so it is the same on every machine and however the work is split.
 *
 * f64 becomes insufficient in two ways. The cells may get too small for their coordinates. Or terms of f may
 * cancel, so that its rounding error (noise) rivals its change across a cell; a few samples show this. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "engine/precision/double_word/double_word.h"

/* The rounding error of a coordinate, with the few more that a formula adds, is about 2^-50 of its magnitude.
 * While it is below this fraction of a cell, it adds only one or two percent to the active cells. */
#define NOISE_FRACTION 0x1p-6
#define F64_RESOLUTION (0x1p-50 / NOISE_FRACTION)

enum { SAMPLES = 5, DEFERRED = -1 /* A level that is not yet planned. */ };

/* A summary of f's enclosures at the sample points. */
typedef struct sampling {
    double size;  /* |f| is at least this large at one of the points. */
    double noise; /* The median width. It is infinite unless most enclosures are defined and bounded. */
    double widths[SAMPLES]; /* The widths so far, in ascending order. */
} sampling;

/* The points follow an additive recurrence on the inverse powers of the root of t^4 = t + 1, which avoids
 * symmetries and simple fractions. */
static zs_enclosure sample_coordinate(const zs_grid *grid, int sample, int axis) {
    static const double steps[3] = {0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
    const double turns = 0.5 + (sample + 1) * steps[axis], part = turns - floor(turns);
    const double at = (1 - part) * grid->lo[axis].lo + part * grid->hi[axis].hi;
    return isfinite(at) ? zs_point(at) : grid->lo[axis];
}

static void add_sample(sampling *found, int sample, zs_enclosure f, double width) {
    if (f.flags & SVNA_MAYBE_UNDEFINED) width = INFINITY;
    if (isfinite(width)) found->size = fmax(found->size, fmax(f.lo, -f.hi));
    for (; sample && found->widths[sample - 1] > width; sample--)
        found->widths[sample] = found->widths[sample - 1];
    found->widths[sample] = width;
    found->noise = found->widths[SAMPLES / 2];
}

static zs_status sample_in_f64(const zs_engine *engine, sampling *found) {
    const zs_tape *tape = &engine->backend->model->tape;
    zs_enclosure *values = zs_engine_intervals(engine);
    if (!values) return ZS_FAIL_MEMORY();
    for (int sample = 0; sample < SAMPLES; sample++) {
        for (int axis = 0; axis < 3; axis++) values[axis] = sample_coordinate(&engine->grid, sample, axis);
        ZS_TAPE_RUN(tape, values, zs_step_interval, &engine->backend->model->graph);
        const zs_enclosure f = values[tape->result];
        add_sample(found, sample, f, f.hi - f.lo);
    }
    free(values);
    return ZS_OK;
}

/* `values` has an element for each tape value, with the constants filled in. */
static sampling sample_in_f64x2(const zs_engine *engine, zs_fine *values) {
    const zs_tape *tape = &engine->backend->model->tape;
    sampling found = {0};
    for (int sample = 0; sample < SAMPLES; sample++) {
        for (int axis = 0; axis < 3; axis++)
            values[axis] = zs_fine_from(sample_coordinate(&engine->grid, sample, axis));
        ZS_TAPE_RUN(tape, values, zs_step_fine, NULL);
        const zs_fine f = values[tape->result];
        add_sample(&found, sample, zs_fine_enclosure(f),
                   zs_fine_enclosure(zs_fine_binary(ZS_OP_SUB, f, f)).hi);
    }
    return found;
}

static int level_past_grid(const zs_grid *grid) {
    int level = 0;
    while (level < ZS_LEVELS && !grid->past_f64 && zs_grid_uncut_resolution(grid, level) >= F64_RESOLUTION)
        level++;
    return level;
}

/* If f has a zero in the box, it changes by about `size` across the box, and by half as much per level. */
static int level_past_noise(double size, double noise) {
    int level = 0;
    while (level < ZS_LEVELS && (!isfinite(noise) || noise <= NOISE_FRACTION * ldexp(size, -level))) level++;
    return level;
}

/* Computes the double-word constants. If f64's `noise` is positive, it also moves the switch up to the level
 * where that matters, unless f64x2 does little better or cannot tell f from zero either. */
static zs_status prepare(zs_engine *engine, zs_precision precision, double noise) {
    zs_backend *backend = engine->backend;
    const zs_tape *tape = &backend->model->tape;
    if (!backend->double_word_constants)
        backend->double_word_constants = calloc(tape->constant_count + 1, zs_double_word_af1_size(precision));
    zs_fine *values = zs_tape_values(tape, sizeof *values);
    const zs_status status = !values || !backend->double_word_constants
                                 ? ZS_FAIL_MEMORY()
                                 : zs_fine_constants(&backend->model->graph, &engine->settings,
                                                     tape->constants, tape->constant_count, values + 3);
    if (status == ZS_OK)
        zs_double_word_constants(precision, values + 3, tape->constant_count, backend->double_word_constants);
    if (status == ZS_OK && noise > 0) {
        const sampling fine = sample_in_f64x2(engine, values);
        const int level = level_past_noise(fine.size, noise);
        if (fine.size > 0 && fine.noise < 0x1p-10 * noise && level < engine->double_word_level)
            engine->double_word_level = level;
    }
    free(values);
    return status;
}

zs_status zs_double_word_plan(zs_engine *engine, bool descends) {
    const char *unsupported = engine->backend->model->direct             ? "direct callbacks"
                              : engine->backend->model->graph.data_count ? "fields, meshes and other data"
                              : engine->options.forms == ZS_FORMS_AA     ? "aa forms"
                                                                         : NULL;
    const zs_precision asked = engine->options.precision;
    engine->double_word_level = ZS_LEVELS;
    if (unsupported) return zs_engine_refuse_double_word(engine, unsupported);
    if (zs_is_double_word(asked)) return prepare(engine, asked, 0);
    if (asked != ZS_PRECISION_AUTO || !descends) return ZS_OK;
    sampling coarse = {0};
    ZS_TRY(sample_in_f64(engine, &coarse));
    engine->double_word_level = level_past_grid(&engine->grid);
    /* f64 can only underestimate f's size, so `noisy` is the first level at which its noise can matter. */
    const int deepest = zs_deepest_level(engine->grid.dimension),
              noisy = level_past_noise(coarse.size, coarse.noise);
    if (noisy > deepest && engine->double_word_level > deepest) return ZS_OK;
    return prepare(engine, ZS_PRECISION_F64X2, noisy < engine->double_word_level ? coarse.noise : 0);
}

zs_status zs_double_word_replan(zs_engine *engine) {
    if (engine->options.precision != ZS_PRECISION_AUTO) return zs_double_word_plan(engine, true);
    engine->double_word_level = DEFERRED;
    return ZS_OK;
}

zs_status zs_double_word_update(zs_engine *engine) {
    if (engine->double_word_level != DEFERRED) return ZS_OK;
    const zs_status status = zs_double_word_plan(engine, true);
    if (status != ZS_OK) engine->double_word_level = DEFERRED;
    return status;
}

zs_status zs_refuse_double_word(const zs_grid *grid, zs_precision precision, const char *work) {
    if (zs_is_double_word(precision))
        return ZS_FAIL(ZS_UNSUPPORTED, "%s are not supported in %s; use the precision auto, f32 or f64", work,
                       precision == ZS_PRECISION_F32X2 ? "f32x2" : "f64x2");
    if (grid && grid->past_f64)
        return ZS_FAIL(ZS_UNSUPPORTED,
                       "f64 cannot tell the ends of the box apart, and %s are not supported in f64x2; "
                       "move the model to the origin",
                       work);
    return ZS_OK;
}
