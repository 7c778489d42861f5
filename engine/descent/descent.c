/* Subdivides by one level: classifies the children of each batch of parents, then lists the active ones. */
#include <assert.h>
#include <inttypes.h>
#include <math.h>

#include "base/error.h"
#include "base/heartbeat.h"
#include "engine/kernels/sparse.h"
#include "engine/precision/double_word/double_word.h"

zs_batch zs_engine_batch(const zs_engine *engine, zs_cell_list parents, int level, zs_method method) {
    zs_batch batch = {.parents = parents.keys.data, .count = parents.count, .method = method};
    zs_grid_frame(&engine->grid, level, method.precision, method.rounding, &batch.frame);
    batch.frame.shallow = engine->backend->model->is_nonstrict ? 0x1p20f * (float)SVNA_NONSTRICT_STEP : 0;
    return batch;
}

zs_batch zs_descent_batch(const zs_engine *engine, const zs_descent *descent, int level, zs_method method) {
    zs_batch batch = zs_engine_batch(engine, descent->lists[ZS_LIST_ACTIVE], level, method);
    batch.regions = descent->pruning.regions;
    batch.use_sparse = engine->use_sparse;
    if (!batch.regions.seed) return batch;
    /* A caller may ask for a level below the deepest regions, for which the pruner has stored no verdicts. */
    const int dimension = engine->grid.dimension, top = zs_top_level(dimension),
              deepest = batch.regions.deepest;
    if (level >= deepest + zs_region_stride(dimension) && deepest < batch.regions.settled)
        batch.regions.settled = deepest;
    batch.method.slots =
        1 + (level > top && deepest >= top ? descent->pruning.slots : engine->prunable.seed.program.slots);
    return batch;
}

zs_status zs_descent_seed(zs_backend *backend, zs_cell_list *list) {
    static const zs_cell key = 0;
    ZS_TRY(zs_memory_take(backend, 1, sizeof key, &list->keys));
    list->count = 1;
    return backend->ops->upload(backend, list->keys.data, &key, sizeof key);
}

static void release_list(zs_backend *backend, zs_cell_list *list) {
    zs_memory_give(backend, &list->keys);
    list->count = 0;
}

static void release_lists(zs_backend *backend, zs_cell_list lists[2]) {
    release_list(backend, &lists[ZS_LIST_ACTIVE]);
    release_list(backend, &lists[ZS_LIST_INSIDE]);
}

static void release_predictions(zs_backend *backend, zs_descent *descent) {
    release_list(backend, &descent->previous_list);
    zs_memory_give(backend, &descent->predictions);
}

void zs_descent_reset(zs_backend *backend, zs_descent *descent) {
    release_lists(backend, descent->lists);
    zs_pruning_release(&descent->pruning, backend);
    release_predictions(backend, descent);
    descent->level = -1;
}

void zs_level_record_release(zs_backend *backend, zs_level_record *record) {
    zs_memory_give(backend, &record->active);
    zs_memory_give(backend, &record->inside);
    zs_memory_give(backend, &record->first);
}

const char *zs_likely_cause(double growth, int dimension) {
    if (!zs_fills_space(growth, dimension)) return "the level is too deep for this much surface";
    return "nearly every cell stays active, so f is likely zero on a whole region, or cannot be told from "
           "zero at this precision, or has detail far finer than the cells";
}

/* Returns the ratio of the current list's length to that of the list above. */
static double last_growth(const zs_descent *descent) {
    const zs_level_stats *stats = &descent->stats[descent->level];
    return (double)stats->cells / (double)stats[-1].cells;
}

/* Fails if that many cells would not fit in memory. The work then restarts in pieces, unless nearly every
 * cell stays active and there is no memory cap, since such a model is probably a mistake. */
static zs_status check_room(const zs_engine *engine, double cells, double growth) {
    const double bytes = cells * engine->cell_bytes;
    if (zs_memory_has_room(engine->backend, bytes)) return ZS_OK;
    const int dimension = engine->grid.dimension;
    if (zs_fills_space(growth, dimension) && !engine->options.memory)
        return ZS_FAIL(ZS_LIMIT,
                       "there would be about %.2g cells, more than memory holds: %s; with a memory cap and a "
                       "limit on cells it goes on in pieces",
                       cells, zs_likely_cause(growth, dimension));
    engine->backend->memory.refused = true;
    return ZS_FAIL(ZS_OUT_OF_MEMORY, "the work would need about %.0f MiB, more than there is room for",
                   bytes / 0x1p20);
}

/* Fails if the list would exceed max_cells or the memory by last_level, at its current rate of growth. */
static zs_status check_growth(const zs_engine *engine, const zs_descent *descent, int last_level) {
    const int level = descent->level;
    if (level < 1) return ZS_OK;
    const uint64_t count = descent->stats[level].cells, most = engine->options.max_cells;
    if (count < ZS_MIN_CELLS_TO_FORECAST) return ZS_OK;
    const double growth = last_growth(descent);
    const double expected = (double)count * pow(growth, last_level - level);
    if (expected <= (double)most) return check_room(engine, expected, growth);
    return ZS_FAIL(
        ZS_LIMIT,
        "level %d has %" PRIu64 " cells and grew %.1f times, so level %d would have about %.2g, past "
        "the limit of %" PRIu64 " cells: %s",
        level, count, growth, last_level, expected, most, zs_likely_cause(growth, engine->grid.dimension));
}

/* Estimates the number of active children, assuming that the list grows as it last did. */
static uint64_t expected_count(const zs_descent *descent) {
    if (descent->level < 1 || !descent->stats[descent->level].cells) return 8;
    return (uint64_t)((double)descent->stats[descent->level].cells * last_growth(descent));
}

/* Builds the regions down to level `wanted`, for the cells of `level`. */
static zs_status prune_down_to(zs_engine *engine, zs_descent *descent, int level, int wanted) {
    zs_pruning *pruning = &descent->pruning;
    if (!engine->prunable.links.data) return ZS_OK;
    if (level == 0)
        ZS_TRY(zs_pruning_start(pruning, engine->backend, &engine->prunable, descent->exact_range_factor,
                                zs_pruning_budget(&engine->options)));
    const int stride = zs_region_stride(engine->grid.dimension);
    for (int next = pruning->regions.deepest + stride; next <= wanted && pruning->last.open; next += stride) {
        const zs_method method = zs_pruning_method(zs_plan_precision(engine, next));
        const zs_batch batch = zs_engine_batch(engine, descent->lists[ZS_LIST_ACTIVE], next, method);
        ZS_TRY(zs_pruning_deepen(pruning, engine->backend, &engine->prunable, &batch, level - 1));
    }
    return ZS_OK;
}

zs_status zs_descent_prune(zs_engine *engine, zs_descent *descent, int level) {
    return prune_down_to(engine, descent, level,
                         level > zs_top_level(engine->grid.dimension) ? level - 1 : level);
}

/* Estimates the cost of classifying one parent's children, in the units of zs_model_cost. */
static uint64_t parent_cost(const zs_engine *engine, const zs_descent *descent) {
    const zs_prune_stats *stats = &descent->pruning.last;
    if (!descent->pruning.regions.seed) return zs_model_cost(engine->backend->model, 2);
    return (stats->cost / (stats->visited + 1) + 50) << engine->grid.dimension;
}

/* Writes the masks, batch by batch. A back end that can list children in the same pass also fills *next,
 * unless that is NULL. */
static zs_status classify(zs_engine *engine, const zs_descent *descent, const zs_batch *all, int last_level,
                          bool keep_faces, const zs_level_record *masks, zs_cell_list *next) {
    zs_backend *backend = engine->backend;
    const zs_options *options = &engine->options;
    const uint64_t budget = backend->batch_cost / zs_double_word_slowdown(all->method.precision);
    const uint64_t size = (budget / parent_cost(engine, descent) / 4096 + 1) * 4096;
    zs_progress progress = {descent->level + 1, last_level, 0, all->count};
    do {
        zs_batch batch = *all;
        batch.parents += progress.done;
        batch.count = all->count - progress.done < size ? all->count - progress.done : size;
        if (batch.predicted.next_verdicts)
            batch.predicted.next_verdicts += progress.done << engine->grid.dimension;
        uint8_t *active = masks->active.data, *inside = masks->inside.data;
        if (batch.count && batch.count == all->count && next && backend->ops->classify_and_list)
            ZS_TRY(backend->ops->classify_and_list(backend, &batch, keep_faces, active, inside,
                                                   expected_count(descent), &next->keys, masks->first.data,
                                                   &next->count));
        else if (batch.count)
            ZS_TRY(backend->ops->classify(backend, &batch, keep_faces, active + progress.done,
                                          inside ? inside + progress.done : NULL));
        progress.done += batch.count;
        if (!options->progress) continue;
        if (progress.done < all->count) ZS_TRY(backend->ops->finish(backend));
        if (options->flags & ZS_RARE_PROGRESS && !zs_heartbeat_is_due()) continue;
        ZS_TRY(zs_heartbeat_report(progress));
    } while (progress.done < all->count);
    return ZS_OK;
}

/* Cached child predictions are worth their memory only while tapes stay long. They round differently from a
 * fresh enclosure of the parent, so emulated rounding does not use them. */
static bool caches_predictions(const zs_engine *engine, const zs_descent *descent, int level) {
    const int dimension = engine->grid.dimension;
    return engine->backend->can.keeps_prediction && descent->rounding != ZS_ROUNDING_EMULATED &&
           engine->use_sparse && engine->kind == ZS_KIND_AF1 && !engine->options.memory &&
           zs_predicts_children(dimension, level) &&
           parent_cost(engine, descent) >> dimension > ZS_LONG_TAPE / 2;
}

/* Counts the active children that the subtrees own, leaving out those in the halo. */
static zs_status count_own(zs_backend *backend, const zs_subtrees *only, const zs_batch *all,
                           const uint8_t *active, uint64_t *own) {
    uint64_t range[2];
    ZS_TRY(zs_subtrees_find(backend, only, all->parents, all->count, zs_parent_level(&all->frame), range));
    return zs_masks_count(backend, active, NULL, range, own);
}

/* Records the level's precision, and fills in *masks, next[] and *predictions. The caller releases those,
 * even on failure. */
static zs_status subdivide(zs_engine *engine, zs_descent *descent, int last_level, bool for_mesh,
                           zs_level_record *masks, zs_cell_list next[2], zs_buffer *predictions) {
    zs_backend *backend = engine->backend;
    const int level = descent->level + 1;
    zs_method method = zs_plan_cells(engine, level, descent->rounding);
    if (descent->allow_double_word) ZS_TRY(zs_double_word_update(engine));
    if (descent->allow_double_word && level >= engine->double_word_level)
        method.precision = ZS_PRECISION_F64X2;
    descent->stats[level].precision = method.precision;
    zs_batch all = zs_descent_batch(engine, descent, level, method);
    const bool count_only = for_mesh && level == last_level;
    backend->memory.refused |= for_mesh && all.count >= UINT32_MAX / 8;
    if (for_mesh && all.count >= UINT32_MAX / 8)
        return ZS_FAIL(ZS_LIMIT, "the mesh would have more vertices than 32-bit indices can number");
    masks->parents = all.count;
    ZS_TRY(zs_memory_take(backend, all.count + ZS_MASK_GROUP, 1, &masks->active));
    const bool keep_faces = for_mesh || descent->keep_faces;
    if (keep_faces || descent->keep_inside)
        ZS_TRY(zs_memory_take(backend, all.count + ZS_MASK_GROUP, 1, &masks->inside));
    if (for_mesh && !count_only) ZS_TRY(zs_memory_take(backend, all.count, sizeof(uint32_t), &masks->first));

    if (!count_only && !zs_is_double_word(method.precision) && caches_predictions(engine, descent, level))
        ZS_TRY(zs_memory_take(backend, all.count << engine->grid.dimension, sizeof(uint32_t), predictions));
    all.predicted = (zs_child_predictions){descent->previous_list.keys.data, descent->predictions.data,
                                           descent->previous_list.count, predictions->data};

    zs_cell_list *active = &next[ZS_LIST_ACTIVE];
    const zs_subtrees *only = descent->only;
    const bool clips = only && (level <= only->level || level <= only->halo);
    ZS_TRY(
        classify(engine, descent, &all, last_level, keep_faces, masks, count_only || clips ? NULL : active));
    uint64_t *own = &descent->own_cells[level];
    if (clips) ZS_TRY(zs_subtrees_clip(backend, only, &all, masks->active.data, masks->inside.data, own));
    const bool listed = active->keys.data != NULL; /* If so, the device has also finished. */
    if (!listed)
        ZS_TRY(backend->ops->expand(backend, all.parents, all.count, masks->active.data,
                                    count_only ? NULL : &active->keys, masks->first.data, &active->count));
    if (!clips) *own = active->count;
    if (!clips && only && only->halo >= 0) ZS_TRY(count_own(backend, only, &all, masks->active.data, own));
    if (active->count > engine->options.max_cells)
        return ZS_FAIL(ZS_LIMIT, "%" PRIu64 " cells are past the limit of %" PRIu64 " cells: %s",
                       active->count, engine->options.max_cells,
                       zs_likely_cause(level < 5 ? 0 : (double)active->count / (double)all.count,
                                       engine->grid.dimension));
    if (descent->keep_inside)
        ZS_TRY(backend->ops->expand(backend, all.parents, all.count, masks->inside.data,
                                    &next[ZS_LIST_INSIDE].keys, NULL, &next[ZS_LIST_INSIDE].count));
    return listed && !descent->keep_inside ? ZS_OK : backend->ops->finish(backend);
}

/* Returns whether the keys strictly increase and each has its parent in `parents`. GPU lists always pass. */
static inline bool are_children(const zs_backend *backend, zs_cell_list children, zs_cell_list parents) {
    if (!backend->can.host_memory || !children.keys.data) return true;
    const zs_cell *child = children.keys.data, *parent = parents.keys.data;
    for (uint64_t i = 0, p = 0; i < children.count; i++) {
        while (p < parents.count && parent[p] != child[i] >> backend->dimension) p++;
        if (p == parents.count || (i > 0 && child[i] <= child[i - 1])) return false;
    }
    return true;
}

zs_status zs_descent_step(zs_engine *engine, zs_descent *descent, int last_level, zs_level_record *record) {
    zs_backend *backend = engine->backend;
    const int level = descent->level + 1;
    ZS_TRY(zs_grid_check_level(&engine->grid, level));
    ZS_TRY(check_growth(engine, descent, last_level));
    ZS_HEARTBEAT_SCOPE(engine->options.progress, engine->options.progress_user, level, last_level);
    zs_level_stats *stats = &descent->stats[level];
    ZS_TRY(zs_precision_choose(engine, level, &stats->precision));
    const double start = zs_backend_work_ms(backend);
    zs_level_record masks = {0};
    zs_cell_list next[2] = {0};
    zs_buffer predictions = {0};
    zs_status status = level == 0 ? zs_descent_seed(backend, &descent->lists[ZS_LIST_ACTIVE]) : ZS_OK;
    if (status == ZS_OK)
        status = prune_down_to(engine, descent, level,
                               zs_pruned_level(&engine->prunable, engine->grid.dimension, level));
    if (status == ZS_OK && descent->only && descent->only->halo >= 0 && descent->pruning.over_budget) {
        /* Neighbouring chunks must use the same tapes where they meet, so pruning must not stop early. */
        backend->memory.refused = true;
        status = ZS_FAIL(ZS_LIMIT, "the pruned tapes need more than their share of the memory");
    }
    if (status == ZS_OK)
        status = subdivide(engine, descent, last_level, record != NULL, &masks, next, &predictions);
    if (status != ZS_OK) {
        zs_level_record_release(backend, &masks);
        release_lists(backend, next);
        zs_memory_give(backend, &predictions);
        if (level > 0)
            return ZS_FAIL(status, "stopped after level %d (%" PRIu64 " cells), at level %d: %s", level - 1,
                           descent->stats[level - 1].cells, level, zs_error_message());
        zs_descent_reset(backend, descent);
        return status;
    }
    assert(are_children(backend, next[ZS_LIST_ACTIVE], descent->lists[ZS_LIST_ACTIVE]));
    assert(are_children(backend, next[ZS_LIST_INSIDE], descent->lists[ZS_LIST_ACTIVE]));
    *stats = (zs_level_stats){level, stats->precision, next[ZS_LIST_ACTIVE].count, next[ZS_LIST_INSIDE].count,
                              zs_backend_work_ms(backend) - start};
    release_predictions(backend, descent);
    if (predictions.data) {
        descent->predictions = predictions;
        descent->previous_list = descent->lists[ZS_LIST_ACTIVE];
        descent->lists[ZS_LIST_ACTIVE] = (zs_cell_list){0};
    }
    if (next[ZS_LIST_ACTIVE].keys.data) {
        release_lists(backend, descent->lists);
        descent->lists[ZS_LIST_ACTIVE] = next[ZS_LIST_ACTIVE];
        descent->lists[ZS_LIST_INSIDE] = next[ZS_LIST_INSIDE];
    }
    descent->level = level;
    if (record)
        *record = masks;
    else
        zs_level_record_release(backend, &masks);
    return ZS_OK;
}
