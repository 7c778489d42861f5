/* Creates and destroys an engine, sets its parameters, and moves it between levels. */
#include "engine/engine.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "engine/partition/division.h"
#include "engine/precision/double_word/double_word.h"
#include "geometry/find_box/find_box.h"
#include "geometry/gathered.h"
#include "zerosieve/direct.h"

enum { MAX_THREADS = 1024, DEFAULT_LEVEL = 7 };

zs_status zs_options_check(const zs_options *options) {
    const uint64_t flags =
        ZS_NO_PRUNING | ZS_IN_PIECES | ZS_RARE_PROGRESS | ZS_FOR_SOLVING | ZS_DECLARED_LEVEL;
    const char *unknown = (unsigned)options->forms > ZS_FORMS_AA              ? "forms"
                          : (unsigned)options->rounding > ZS_ROUNDING_IGNORE  ? "rounding"
                          : (unsigned)options->precision > ZS_PRECISION_F64X2 ? "precision"
                          : !zs_device_is_known(options->device)              ? "device"
                          : options->flags & ~flags                           ? "flags"
                                                                              : NULL;
    if (unknown) return ZS_FAIL(ZS_BAD_INPUT, "the option %s has none of its known values", unknown);
    if (options->threads < 0 || options->threads > MAX_THREADS)
        return ZS_FAIL(ZS_BAD_INPUT, "the number of threads is at most %d and not negative; it is %d",
                       MAX_THREADS, options->threads);
    return ZS_OK;
}

static zs_status adopt_direct(const zs_model *model, zs_options *options) {
    const zs_direct *direct = model->direct;
    if (options->precision != ZS_PRECISION_AUTO && options->precision != direct->precision)
        return ZS_FAIL(ZS_UNSUPPORTED, "the direct callback works only in %s",
                       direct->precision == ZS_PRECISION_F32 ? "f32" : "f64");
    options->forms = direct->forms;
    options->precision = direct->precision;
    options->rounding = direct->rounding;
    return zs_device_for_direct(model, options);
}

static zs_status start_backend(zs_engine *engine, const zs_model *model) {
    zs_options *options = &engine->options;
    if (options->device == ZS_DEVICE_AUTO) {
        if (zs_device_is_implied(options) || zs_plan_wants_gpu(model, &engine->grid, options))
            engine->backend = zs_backend_try_gpu(model, &engine->grid, options);
        options->device = engine->backend ? engine->backend->device : ZS_HOST;
        if (engine->backend) return ZS_OK;
    }
    return zs_backend_create(&engine->backend, model, engine->grid.dimension, options);
}

static void discard(zs_engine **engine) {
    zs_engine_destroy(*engine);
    *engine = NULL;
}

static zs_status open_on(zs_engine **out, const zs_model *model, zs_options options, const zs_grid *grid,
                         bool allow_flat) {
    zs_engine *engine = *out = calloc(1, sizeof *engine);
    if (!engine) return ZS_FAIL_MEMORY();
    engine->options = options;
    engine->grid = *grid;
    engine->kind = options.forms == ZS_FORMS_INTERVAL && !model->direct ? ZS_KIND_INTERVAL : ZS_KIND_AF1;
    engine->descent.level = -1;
    engine->descent.rounding = options.rounding;
    engine->descent.keep_inside = options.keep_inside;
    engine->descent.allow_double_word = true;
    zs_status status = zs_team_adopt(engine);
    if (status == ZS_OK) status = start_backend(engine, model);
    if (status == ZS_OK) status = zs_double_word_plan(engine, !allow_flat);
    if (status == ZS_OK) status = zs_plan_analysis(engine);
    if (status == ZS_OK && !allow_flat) status = zs_plan_pruning(engine);
    if (status == ZS_OK && !allow_flat) status = zs_plan_kind(engine);
    if (status != ZS_OK) discard(out);
    return status;
}

static zs_status make_grid(zs_grid *grid, const zs_model *model, zs_options options, bool allow_flat) {
    if (options.level == ZS_UNSET_LEVEL) options.level = DEFAULT_LEVEL;
    return zs_grid_init(grid, &options, model->dimension, allow_flat);
}

static zs_status find_grid(zs_grid *grid, const zs_model *model, zs_options options,
                           const zs_settings *settings) {
    ZS_TRY(zs_find_default_box(&options, model, settings));
    return make_grid(grid, model, options, false);
}

zs_status zs_engine_open(zs_engine **out, const zs_model *model, zs_options options, bool allow_flat) {
    ZS_TRY(zs_options_check(&options));
    if (model->direct) ZS_TRY(adopt_direct(model, &options));
    if (!options.max_cells) options.max_cells = ZS_DEFAULT_MAX_CELLS;
    if (zs_box_is_unset(&options) && !allow_flat) options.box = zs_model_box(model);
    const bool finds_box = zs_box_is_unset(&options) && !allow_flat;
    zs_grid grid;
    ZS_TRY(finds_box ? find_grid(&grid, model, options, &(zs_settings){0})
                     : make_grid(&grid, model, options, allow_flat));
    options.box = NULL;
    /* Double words do not support data, so where they may be needed, long sums are taken as written. */
    const bool is_fine = zs_is_double_word(options.precision) || grid.past_f64 ||
                         (!allow_flat && zs_grid_uncut_resolution(&grid, grid.level) < 0x1p-36);
    zs_model *written = NULL;
    zs_status status =
        is_fine && zs_model_is_gathered(model) ? zs_model_term_by_term(&written, model) : ZS_OK;
    if (status == ZS_OK) status = open_on(out, written ? written : model, options, &grid, allow_flat);
    zs_model_destroy(written);
    ZS_TRY(status);
    (*out)->finds_box = finds_box;
    return ZS_OK;
}

/* Takes ownership of settings.items, even on failure. */
static zs_status adopt_settings(zs_engine *engine, zs_settings settings) {
    const zs_status status = zs_backend_set_constants(engine->backend, &settings);
    free(status == ZS_OK ? engine->settings.items : settings.items);
    ZS_TRY(status);
    engine->settings = settings;
    ZS_TRY(zs_double_word_replan(engine));
    return zs_plan_analysis(engine);
}

/* Copies the settings except for parameter `dropped`, with room for one more. `items` is NULL on failure. */
static zs_settings settings_without(const zs_settings *old, zs_node_id dropped) {
    zs_settings settings = {calloc(old->count + 1, sizeof *old->items), 0, old->on_jumps};
    for (size_t i = 0; i < old->count && settings.items; i++)
        if (old->items[i].parameter != dropped) settings.items[settings.count++] = old->items[i];
    return settings;
}

zs_status zs_engine_apply_settings(zs_engine *engine, const zs_settings *settings) {
    if (!settings->count && !settings->on_jumps && !engine->settings.on_jumps) return ZS_OK;
    const zs_settings copy = settings_without(settings, ZS_NO_NODE);
    return copy.items ? adopt_settings(engine, copy) : ZS_FAIL_MEMORY();
}

zs_status zs_engine_open_as_written(zs_engine *engine) {
    ZS_FPENV_SCOPE;
    zs_options options = engine->options;
    zs_options_set_device(&options, engine->backend->device);
    options.team = NULL;
    zs_model *written = NULL;
    zs_status status = zs_model_as_written(&written, engine->backend->model);
    if (status == ZS_OK) status = open_on(&engine->as_written, written, options, &engine->grid, false);
    zs_model_destroy(written);
    if (status == ZS_OK) status = zs_engine_apply_settings(engine->as_written, &engine->settings);
    if (status != ZS_OK) discard(&engine->as_written);
    return status;
}

zs_status zs_engine_set_on_jumps(zs_engine *engine, bool on_jumps) {
    if (engine->settings.on_jumps == on_jumps || (on_jumps && !engine->backend->undecided)) return ZS_OK;
    return zs_engine_apply_settings(engine,
                                    &(zs_settings){engine->settings.items, engine->settings.count, on_jumps});
}

zs_status zs_engine_clear_on_jumps(zs_engine *engine, zs_status status) {
    const zs_status left = zs_engine_set_on_jumps(engine, false);
    return status == ZS_OK ? left : status;
}

zs_status zs_engine_create(zs_engine **out, const zs_model *model, const zs_options *options) {
    if (out) *out = NULL;
    if (!out || !model) return ZS_FAIL(ZS_BAD_INPUT, "zs_engine_create was given NULL");
    ZS_FPENV_SCOPE;
    zs_options merged = zs_default_options();
    ZS_TAKE_OPTIONS(&merged, options, zs_options);
    ZS_TRY(zs_engine_open(out, model, merged, false));
    const zs_status status = zs_precision_start(*out);
    if (status != ZS_OK) discard(out);
    return status;
}

void zs_engine_destroy(zs_engine *engine) {
    if (!engine) return;
    if (engine->backend) {
        zs_engine_reset(engine);
        zs_prunable_release(&engine->prunable, engine->backend);
        zs_memory_trim(engine->backend);
    }
    zs_engine_destroy(engine->as_written);
    zs_backend_drop(engine->backend);
    zs_f32_monitor_destroy(engine->f32_monitor);
    free(engine->settings.items);
    free(engine);
}

const zs_engine_info *zs_engine_get_info(zs_engine *engine) {
    if (!engine) return NULL;
    ZS_FPENV_SCOPE;
    const zs_backend *backend = engine->backend;
    const zs_grid *grid = &engine->grid;
    engine->info = (zs_engine_info){.dimension = grid->dimension,
                                    .target_level = grid->level,
                                    .level = engine->descent.level,
                                    .forms = engine->options.forms,
                                    .rounding = engine->options.rounding,
                                    .device = backend->device,
                                    .device_name = backend->name,
                                    .threads = backend->threads,
                                    .startup_ms = backend->startup_ms,
                                    .setup_ms = backend->setup_ms,
                                    .peak_memory = backend->memory.peak,
                                    .listless = engine->listless};
    for (int axis = 0; axis < grid->dimension; axis++) {
        engine->info.lo[axis] = zs_enclosure_middle(grid->lo[axis]);
        engine->info.hi[axis] = zs_enclosure_middle(grid->hi[axis]);
        engine->info.root[axis] = zs_enclosure_middle(grid->root[axis]);
    }
    return &engine->info;
}

zs_status zs_engine_set_parameter(zs_engine *engine, const char *name, double value) {
    if (!engine || !name) return ZS_FAIL(ZS_BAD_INPUT, "zs_engine_set_parameter was given NULL");
    ZS_FPENV_SCOPE;
    const zs_node_id id = zs_graph_find_parameter(&engine->backend->model->graph, name);
    if (id == ZS_NO_NODE) return ZS_FAIL(ZS_BAD_INPUT, "the model has no parameter '%s'", name);
    if (engine->backend->model->graph.nodes[id].fixed)
        return ZS_FAIL(
            ZS_UNSUPPORTED,
            "the parameter '%s' gives a count or a polygon's vertex; read the model again with its new value",
            name);
    if (!isfinite(value)) return ZS_FAIL(ZS_BAD_INPUT, "the value of the parameter '%s' is not finite", name);
    zs_settings settings = settings_without(&engine->settings, id);
    if (!settings.items) return ZS_FAIL_MEMORY();
    settings.items[settings.count++] = (zs_setting){id, value};
    zs_grid grid = engine->grid;
    const zs_status status =
        engine->finds_box ? find_grid(&grid, engine->backend->model, engine->options, &settings) : ZS_OK;
    if (status != ZS_OK) {
        free(settings.items);
        return status;
    }
    zs_engine_reset(engine);
    engine->grid = grid;
    discard(&engine->as_written);
    return adopt_settings(engine, settings);
}

static void forget_host_lists(zs_engine *engine) {
    free(engine->host_lists[ZS_LIST_ACTIVE]);
    free(engine->host_lists[ZS_LIST_INSIDE]);
    engine->host_lists[ZS_LIST_ACTIVE] = engine->host_lists[ZS_LIST_INSIDE] = NULL;
}

void zs_engine_reset(zs_engine *engine) {
    if (!engine) return;
    forget_host_lists(engine);
    zs_descent_reset(engine->backend, &engine->descent);
    engine->listless = false;
}

zs_status zs_engine_descend(zs_engine *engine, int level) {
    if (!engine) return ZS_FAIL(ZS_BAD_INPUT, "the engine is NULL");
    if (level == ZS_TARGET_LEVEL) level = engine->grid.level;
    ZS_TRY(zs_grid_check_level(&engine->grid, level));
    ZS_FPENV_SCOPE;
    ZS_BACKEND_SCOPE(engine->backend);
    if (engine->descent.level == level) return ZS_OK;
    if (engine->descent.level > level || engine->listless) zs_engine_reset(engine);
    bool looks_too_large = false;
    if (level == engine->grid.level && !engine->team.member)
        ZS_TRY(zs_forecast_cells(engine, &looks_too_large));
    /* Counting in pieces stops as soon as the count exceeds the output file's limit. */
    if (looks_too_large && engine->options.flags & ZS_IN_PIECES) return zs_count_in_pieces(engine, level);
    zs_status status = ZS_OK;
    if (zs_whole_begin(engine, zs_list_cell_bytes(engine)))
        while (engine->descent.level < level && status == ZS_OK) {
            status = zs_descent_step(engine, &engine->descent, level, NULL);
            if (status == ZS_OK) forget_host_lists(engine);
        }
    return zs_whole_end(engine, status) ? zs_count_in_pieces(engine, level) : status;
}

zs_status zs_engine_step(zs_engine *engine) {
    return zs_engine_descend(engine, engine ? engine->descent.level + 1 : 0);
}

const zs_level_stats *zs_engine_level_stats(const zs_engine *engine, int level) {
    return engine && level >= 0 && level <= engine->descent.level ? &engine->descent.stats[level] : NULL;
}
