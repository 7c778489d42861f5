/* The contour object, and the order of the steps that make it. */
#include "base/fpenv.h"
#include "base/heartbeat.h"
#include "engine/breaks.h"
#include "engine/precision/double_word/double_word.h"
#include "meshing/adaptive/adaptive.h"
#include "meshing/choice.h"
#include "meshing/contour/tracer.h"
#include "meshing/voxels/voxels.h"

/* Sets up an engine on the CPU with the same function, grid and options. Release it after a failure too. */
static zs_status open_host(zs_engine *host, const zs_engine *engine) {
    *host = (zs_engine){.options = engine->options, .grid = engine->grid, .analysis = engine->analysis};
    host->f32_monitor = engine->f32_monitor; /* Borrowed, so that both prune in one precision. */
    host->options.device = ZS_HOST;
    if (!zs_model_runs_on_cpu(engine->backend->model))
        return ZS_FAIL(ZS_UNSUPPORTED,
                       "a contour is placed on the CPU, and the direct callback has only CUDA source");
    ZS_TRY(zs_backend_create(&host->backend, engine->backend->model, 2, &host->options));
    ZS_TRY(zs_backend_set_constants(host->backend, &engine->settings));
    return zs_plan_pruning(host);
}

/* A file limits the vertices that remain once straight runs are joined, which cannot be predicted. But every
 * crossing of a cell's side is first a node, and the nodes must have 32-bit indices and fit in memory. */
static zs_status check_nodes(double nodes, const void *context) {
    const zs_tracer *t = context;
    const bool can_be_numbered = nodes < ZS_NO_VERTEX;
    if (can_be_numbered && zs_memory_has_room(t->host->backend, nodes * sizeof(zs_contour_node)))
        return ZS_OK;
    return ZS_FAIL(ZS_LIMIT,
                   "at level %d the contour would cross the cells' sides at least %.0f times, more than %s; "
                   "try a lower level",
                   t->level, nodes, can_be_numbered ? "there is memory for" : "32-bit indices can number");
}

static zs_status check_proven_nodes(const zs_sign_changes *changes, const void *context) {
    return check_nodes((changes->along[0] + changes->along[1]) * changes->lines_per_column, context);
}

static bool read_node(const void *nodes, uint64_t index, double vertex[3]) {
    const zs_contour_node *node = (const zs_contour_node *)nodes + index;
    vertex[0] = node->p[0];
    vertex[1] = node->p[1];
    return !node->dropped;
}

static zs_status drop_breaks(const zs_tracer *t, const zs_engine *engine) {
    zs_contour_node *nodes = t->nodes.data;
    uint8_t *marks = calloc((size_t)t->node_count + 1, 1);
    if (!marks) return ZS_FAIL_MEMORY();
    const zs_status status = zs_mark_breaks(engine, t->level, read_node, nodes, t->node_count, marks);
    for (uint32_t i = 0; i < t->node_count; i++) nodes[i].dropped |= marks[i];
    free(marks);
    return status;
}

static zs_status trace(zs_tracer *t, zs_engine *engine, zs_descent *descent, zs_contour *contour) {
    bool looks_too_large = false;
    ZS_TRY(zs_forecast_size(engine, &(zs_size_forecast){false, check_nodes, check_proven_nodes, t},
                            &looks_too_large));
    ZS_TRY(zs_tracer_follow(t, engine, descent));
    for (int level = 0; level <= t->level; level++) contour->stats[level] = descent->stats[level];
    for (uint32_t i = 0; i < t->square_count; i++)
        contour->info.cells += !((zs_square *)t->squares.data)[i].inside;
    ZS_TRY(zs_tracer_sign(t));
    ZS_TRY(zs_tracer_march(t));
    ZS_TRY(zs_tracer_place(t));
    if (t->open && engine->analysis.may_break) ZS_TRY(drop_breaks(t, engine));
    return zs_tracer_join(t, contour);
}

static zs_status build_with(zs_contour *contour, zs_engine *engine, zs_engine *host, bool open) {
    zs_descent descent = {.level = -1, .rounding = contour->info.rounding};
    zs_tracer t = {.host = host, .open = open, .level = contour->info.level, .host_descent = descent};
    const double start = zs_backend_work_ms(engine->backend);
    const zs_status status = trace(&t, engine, &descent, contour);
    contour->info.ms = zs_backend_work_ms(engine->backend) - start;

    zs_descent_reset(engine->backend, &descent);
    zs_descent_reset(host->backend, &t.host_descent);
    for (int level = 0; level <= t.level; level++) zs_level_record_release(host->backend, &t.levels[level]);
    zs_memory_give(host->backend, &t.links);
    zs_memory_give(host->backend, &t.squares);
    zs_memory_give(host->backend, &t.nodes);
    return status;
}

zs_status zs_contour_build(zs_contour *contour, zs_engine *engine, bool open, bool separate_host) {
    ZS_HEARTBEAT_SCOPE(engine->options.progress, engine->options.progress_user, engine->grid.level,
                       engine->grid.level);
    contour->info = (zs_contour_info){
        .open = open, .level = engine->grid.level, .rounding = zs_plan_proof_rounding(engine)};
    for (int axis = 0; axis < 2; axis++) {
        contour->info.lo[axis] = zs_enclosure_middle(engine->grid.lo[axis]);
        contour->info.hi[axis] = zs_enclosure_middle(engine->grid.hi[axis]);
    }
    if (!separate_host) return build_with(contour, engine, engine, open);
    zs_engine host;
    zs_status status = open_host(&host, engine);
    if (status == ZS_OK) status = build_with(contour, engine, &host, open);
    if (host.backend) zs_prunable_release(&host.prunable, host.backend);
    zs_backend_drop(host.backend);
    return status;
}

static zs_status build_on_host(zs_contour *contour, zs_engine *engine, const zs_mesher_choice *choice,
                               bool open) {
    ZS_HEARTBEAT_SCOPE(engine->options.progress, engine->options.progress_user, ZS_MESHING, ZS_MESHING);
    if (choice->voxels.field) return zs_contour_build_on_pixels(contour, engine, &choice->voxels, open);
    ZS_TRY(zs_contour_build_adaptive(contour, engine, choice->tolerance, open));
    if (engine->settings.on_jumps) contour->info.tolerance_proven = false;
    return ZS_OK;
}

static zs_status check_box(const zs_grid *grid) {
    if (grid->dimension != 2)
        return ZS_FAIL(ZS_BAD_INPUT,
                       "a contour needs a 2D engine, and this one is %dD: set the option dimension to 2",
                       grid->dimension);
    for (int axis = 0; axis < 2; axis++)
        if (zs_grid_magnitude(grid, axis) < 1e-100 || zs_grid_magnitude(grid, axis) > 1e100)
            return ZS_FAIL(ZS_LIMIT,
                           "the box of a contour must reach between 1e-100 and 1e100 from the origin");
    return ZS_OK;
}

static zs_status check_level(const zs_grid *grid) {
    if (grid->level >= ZS_TREE_LEVELS)
        return ZS_FAIL(ZS_LIMIT, "a contour is made at level %d at most, not %d", ZS_TREE_LEVELS - 1,
                       grid->level);
    if (zs_grid_resolution(grid, grid->level) >= 0x1p-45) return ZS_OK;
    return ZS_FAIL(ZS_LIMIT,
                   "cells of level %d are too small to hold distinct vertices so far from the origin",
                   grid->level);
}

zs_status zs_contour_create(zs_contour **out, zs_engine *engine, const zs_contour_options *options) {
    if (out) *out = NULL;
    if (!out || !engine) return ZS_FAIL(ZS_BAD_INPUT, "zs_contour_create was given NULL");
    ZS_TRY(zs_engine_refuse_double_word(engine, "contours"));
    zs_contour_options merged = zs_default_contour_options();
    ZS_TAKE_OPTIONS(&merged, options, zs_contour_options);
    if (merged.flags & ~(uint64_t)ZS_CONTOUR_OPEN)
        return ZS_FAIL(ZS_BAD_INPUT, "the option flags has none of its known values");
    ZS_FPENV_SCOPE;
    ZS_BACKEND_SCOPE(engine->backend);
    zs_mesher_choice choice;
    ZS_TRY(zs_choose_mesher(&choice, engine, &(zs_mesh_options){.tolerance = merged.tolerance}));
    ZS_TRY(check_box(&engine->grid));
    if (!choice.adaptive) ZS_TRY(check_level(&engine->grid));
    const bool open = merged.flags & ZS_CONTOUR_OPEN;
    zs_contour *contour = calloc(1, sizeof *contour);
    if (!contour) return ZS_FAIL_MEMORY();
    zs_status status = zs_input_files_merge(&contour->inputs, &engine->backend->model->inputs);
    if (status == ZS_OK) status = zs_engine_set_on_jumps(engine, true);
    if (status == ZS_OK)
        status = choice.adaptive ? build_on_host(contour, engine, &choice, open)
                                 : zs_contour_build(contour, engine, open, !engine->backend->can.host_memory);
    status = zs_engine_clear_on_jumps(engine, status);
    if (status == ZS_OK)
        *out = contour;
    else
        zs_contour_destroy(contour);
    return status;
}

void zs_contour_destroy(zs_contour *contour) {
    if (!contour) return;
    zs_input_files_release(&contour->inputs);
    free(contour->vertices);
    free(contour->polylines.items);
    free(contour);
}

const zs_contour_info *zs_contour_get_info(const zs_contour *contour) {
    return contour ? &contour->info : NULL;
}

const zs_level_stats *zs_contour_level_stats(const zs_contour *contour, int level) {
    return contour && level >= 0 && level <= contour->info.level ? &contour->stats[level] : NULL;
}

const double *zs_contour_polyline(const zs_contour *contour, uint64_t index, uint64_t *vertices,
                                  bool *closed) {
    const zs_polyline *line =
        contour && index < contour->polylines.count ? &contour->polylines.items[index] : NULL;
    if (vertices) *vertices = line ? line->count : 0;
    if (closed) *closed = line && line->closed;
    return line ? contour->vertices[line->first] : NULL;
}
