/* Predicts a result's size from a coarse descent. Growth only decides whether to look closer, since active
 * cells need not hold any surface and growth may slow. A refusal needs proven sign changes. */
#include "engine/descent/size_limit.h"

#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/heartbeat.h"
#include "engine/engine.h"

enum {
    SKIPPED_LEVELS = 3,    /* The forecast stops this many levels above the target, to stay cheap. */
    MAX_PARENTS = 1 << 21, /* It also stops once its list is longer than this. */
    MIN_CELLS_FOR_GROWTH = 4096,
    CELLS_PER_CHECK = 4096
};

typedef enum verdict { INSIDE, OUTSIDE, UNKNOWN } verdict;

/* The buffers of a zs_level_record in host memory. */
typedef struct host_record {
    const void *active, *inside, *first;
    void *copies[3];
} host_record;

/* A descent that keeps every level's masks, so that the verdict on any cell can be looked up. */
typedef struct coarse_tree {
    zs_engine *engine;
    zs_descent descent;
    zs_level_record records[ZS_LEVELS];
    host_record on_host[ZS_LEVELS];
    zs_frame frame; /* The frame of the current level. */
    verdict beyond_the_box;
} coarse_tree;

static verdict verdict_on(const coarse_tree *tree, zs_cell key) {
    const int dimension = tree->engine->grid.dimension, depth = tree->descent.level;
    uint32_t place = 0;
    for (int level = 0; level <= depth; level++) {
        const unsigned child = 1u << (key >> dimension * (depth - level) & ((1u << dimension) - 1));
        const unsigned active = ((const uint8_t *)tree->on_host[level].active)[place];
        if (((const uint8_t *)tree->on_host[level].inside)[place] & child) return INSIDE;
        if (!(active & child)) return OUTSIDE;
        place = ((const uint32_t *)tree->on_host[level].first)[place] + zs_popcount(active & (child - 1));
    }
    return UNKNOWN;
}

/* Counts the sign changes along an axis that belong to a listed cell. An inside cell counts its caps. An
 * undecided cell that starts a run of undecided cells counts the change across that run. */
static int changes_at(const coarse_tree *tree, zs_cell key, verdict own, int axis, uint64_t index) {
    const zs_cell bits = zs_morton_axis_bits(tree->engine->grid.dimension, axis);
    if (own == INSIDE)
        return tree->beyond_the_box == OUTSIDE ? (index == 0) + (index == tree->frame.last[axis]) : 0;
    const verdict before = index ? verdict_on(tree, zs_morton_step(key, bits, -1)) : tree->beyond_the_box;
    if (before == UNKNOWN) return 0;
    for (; index < tree->frame.last[axis]; index++) {
        key = zs_morton_step(key, bits, 1);
        const verdict after = verdict_on(tree, key);
        if (after != UNKNOWN) return after != before;
    }
    return tree->beyond_the_box == OUTSIDE && before == INSIDE;
}

/* Skips columns along the box's faces, because the box may cut them and their grid lines share vertices. */
static void add_changes(const coarse_tree *tree, zs_cell key, zs_sign_changes *changes) {
    const int dimension = tree->engine->grid.dimension;
    uint64_t index[3];
    zs_cell_coordinates(key, dimension, index);
    unsigned at_faces = 0;
    for (int axis = 0; axis < dimension; axis++)
        at_faces |= (unsigned)(index[axis] == 0 || index[axis] == tree->frame.last[axis]) << axis;
    const verdict own = verdict_on(tree, key);
    for (int axis = 0; axis < dimension; axis++)
        if (!(at_faces & ~(1u << axis)))
            changes->along[axis] += changes_at(tree, key, own, axis, index[axis]);
}

static zs_status check_cells(const coarse_tree *tree, const zs_cell *keys, const zs_size_forecast *forecast) {
    const zs_grid *grid = &tree->engine->grid;
    const uint64_t count = tree->descent.lists[ZS_LIST_ACTIVE].count;
    zs_sign_changes changes = {{0}, ldexp(1, (grid->dimension - 1) * (grid->level - tree->descent.level))};
    for (uint64_t i = 0; i < count; i++) {
        add_changes(tree, keys[i], &changes);
        if ((i + 1) % CELLS_PER_CHECK && i + 1 < count) continue;
        ZS_TRY(forecast->check_proof(&changes, forecast->context));
        ZS_TRY(zs_heartbeat());
    }
    return ZS_OK;
}

/* This runs on each level in turn, so the masks of the levels above are already on the host. */
static zs_status check_level(coarse_tree *tree, const zs_size_forecast *forecast) {
    zs_backend *backend = tree->engine->backend;
    const int level = tree->descent.level;
    const zs_level_record *record = &tree->records[level];
    host_record *host = &tree->on_host[level];
    zs_grid_frame(&tree->engine->grid, level, ZS_PRECISION_F64, tree->descent.rounding, &tree->frame);
    ZS_TRY(zs_memory_on_host(backend, record->active, record->parents, &host->copies[0], &host->active));
    ZS_TRY(zs_memory_on_host(backend, record->inside, record->parents, &host->copies[1], &host->inside));
    ZS_TRY(zs_memory_on_host(backend, record->first, record->parents * sizeof(uint32_t), &host->copies[2],
                             &host->first));
    const zs_cell_list list = tree->descent.lists[ZS_LIST_ACTIVE];
    void *copy = NULL;
    const void *keys = NULL;
    ZS_TRY(zs_memory_on_host(backend, list.keys, list.count * sizeof(zs_cell), &copy, &keys));
    const zs_status status = check_cells(tree, keys, forecast);
    free(copy);
    return status;
}

/* Extrapolates the number of active cells to the target level. A short list is assumed to fill space, and a
 * longer one to grow at least as fast as a surface does. */
static double expected_cells(const coarse_tree *tree) {
    const zs_grid *grid = &tree->engine->grid;
    const int level = tree->descent.level;
    if (level < 0) return zs_grid_cells(grid, grid->level);
    const double cells = (double)tree->descent.stats[level].cells, children = 1 << grid->dimension;
    const double growth = cells < MIN_CELLS_FOR_GROWTH
                              ? children
                              : fmax(cells / (double)tree->descent.stats[level - 1].cells, children / 2);
    return cells * pow(growth, grid->level - level);
}

static zs_status descend(coarse_tree *tree, const zs_size_forecast *forecast, bool *looks_too_large) {
    const int target = tree->engine->grid.level;
    for (int level = 0;; level++) {
        *looks_too_large = forecast->check_estimate(expected_cells(tree), forecast->context) != ZS_OK;
        if (!*looks_too_large) return ZS_OK;
        if (level > 0 && forecast->check_proof) ZS_TRY(check_level(tree, forecast));
        if (level > target - SKIPPED_LEVELS || tree->descent.lists[ZS_LIST_ACTIVE].count > MAX_PARENTS)
            return ZS_OK;
        const zs_status status = zs_descent_step(tree->engine, &tree->descent, target, &tree->records[level]);
        /* The real descent will reach the same limit and report it, or avoid it by running in pieces. */
        if (status == ZS_LIMIT || (status == ZS_OUT_OF_MEMORY && tree->engine->backend->memory.refused))
            return ZS_OK;
        ZS_TRY(status);
    }
}

zs_status zs_forecast_size(zs_engine *engine, const zs_size_forecast *forecast, bool *looks_too_large) {
    ZS_HEARTBEAT_SCOPE(engine->options.progress, engine->options.progress_user, 0, engine->grid.level);
    coarse_tree tree = {.engine = engine,
                        .descent = {.level = -1, .rounding = zs_plan_proof_rounding(engine)},
                        .beyond_the_box = forecast->has_caps ? OUTSIDE : UNKNOWN};
    engine->backend->memory.refused = false;
    const zs_status status = descend(&tree, forecast, looks_too_large);
    for (int level = 0; level <= tree.descent.level; level++) {
        zs_level_record_release(engine->backend, &tree.records[level]);
        for (int i = 0; i < 3; i++) free(tree.on_host[level].copies[i]);
    }
    zs_descent_reset(engine->backend, &tree.descent);
    return status;
}

/* ---- Lists of cells. ---- */

zs_status zs_check_cell_count(const zs_engine *engine, zs_content content, uint64_t cells) {
    zs_size_check *check = engine->size_checks[content];
    return check ? check(&(zs_counts){.cells = cells, .dimension = engine->grid.dimension}) : ZS_OK;
}

static zs_status check_expected_cells(double cells, const void *engine) {
    return zs_check_cell_count(engine, ZS_CONTENT_CELLS, zs_count_of(cells));
}

/* Rows along different axes may share their active cells, so only the largest count is a lower bound. */
static zs_status check_proven_cells(const zs_sign_changes *changes, const void *engine) {
    const double most = fmax(changes->along[0], fmax(changes->along[1], changes->along[2]));
    return check_expected_cells(most * changes->lines_per_column, engine);
}

zs_status zs_forecast_cells(zs_engine *engine, bool *looks_too_large) {
    const zs_size_forecast forecast = {false, check_expected_cells, check_proven_cells, engine};
    return zs_forecast_size(engine, &forecast, looks_too_large);
}
