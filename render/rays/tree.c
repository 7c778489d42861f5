/* Builds the octree that tree.inl traverses. */
#include "base/error.h"
#include "render/rays/scene.h"

void zs_tree_store_release(zs_tree_store *store, zs_backend *backend) {
    zs_descent_reset(backend, &store->descent);
    for (int level = 0; level < ZS_DEEPEST_LEAF; level++)
        zs_level_record_release(backend, &store->records[level]);
    zs_memory_give(backend, &store->leaves);
    *store = (zs_tree_store){0};
}

/* Whether a level of pruning cut the mean tape cost by less than an eighth. A picture runs each tape too few
 * times to repay more such levels. Few regions prove nothing, as they may still be larger than every part. */
static bool has_stalled(const zs_prune_stats *before, const zs_prune_stats *after) {
    return after->visited != before->visited && after->visited >= 128 &&
           (double)after->cost * (double)before->visited >
               0.875 * (double)before->cost * (double)after->visited;
}

/* Descends to the leaves' parents, which must be no higher than the level where regions get their tapes. */
static zs_status descend(zs_tree_store *store, zs_engine *engine) {
    zs_descent *descent = &store->descent;
    for (int level = 0; level < store->deepest; level++) {
        if (level > zs_top_level(3) && 4 * descent->lists[ZS_LIST_ACTIVE].count > store->most_parents) break;
        const zs_prune_stats before = descent->pruning.last;
        ZS_TRY(zs_descent_step(engine, descent, store->deepest, &store->records[level]));
        store->tree.masks[level] = store->records[level].active.data;
        store->tree.inside[level] = store->records[level].inside.data;
        store->tree.first[level] = store->records[level].first.data;
        if (level >= zs_top_level(3) && has_stalled(&before, &descent->pruning.last))
            descent->pruning.last.open = 0;
        if (!descent->stats[level].cells) return ZS_OK;
    }
    store->tree.level = descent->level + 1;
    return zs_descent_prune(engine, descent, store->tree.level);
}

static zs_status build(zs_tree_store *store, zs_engine *engine, zs_method method) {
    zs_backend *backend = engine->backend;
    ZS_TRY(descend(store, engine));
    if (!store->tree.level) return ZS_OK;
    const zs_batch batch = zs_descent_batch(engine, &store->descent, store->tree.level, method);
    const size_t size =
        method.precision == ZS_PRECISION_F32 ? sizeof(zs_affine_bound32) : sizeof(zs_affine_bound64);
    ZS_TRY(zs_memory_take(backend, 8 * batch.count, size, &store->leaves));
    store->tree.parents = batch.parents;
    store->tree.leaves = store->leaves.data;
    store->regions = batch.regions;
    return zs_read_leaves(backend, &batch, store->leaves.data);
}

/* Evaluating f on a leaf pays only if several rays cross it, so leaves are a few pixels wide and fewer than
 * the rays. The limits are rounded to powers of two so that the tree survives small moves of the camera. */
zs_status zs_object_make_tree(zs_object *object, double pixel, bool afresh) {
    zs_engine *engine = object->engine;
    zs_tree_store *store = &object->store;
    const zs_layer *layer = &object->pass.layer;
    const zs_bounds box = zs_object_box(object);
    const int deepest = ilogb(fmin(
        fmax(zs_bounds_longest_side(&box) / (3 * pixel), 1 << (zs_top_level(3) + 1)), 1 << ZS_DEEPEST_LEAF));
    const uint64_t most_parents = (uint64_t)1 << ilogb((double)layer->width * layer->height / 8 + 4096);
    if (afresh || !store->made || store->constants_version != engine->backend->constants_version ||
        store->deepest != deepest || store->most_parents != most_parents ||
        store->precision != object->method.precision) {
        zs_tree_store_release(store, engine->backend);
        store->descent = (zs_descent){.level = -1, .rounding = object->method.rounding};
        store->constants_version = engine->backend->constants_version;
        store->deepest = deepest;
        store->most_parents = most_parents;
        store->precision = object->method.precision;
        ZS_TRY(build(store, engine, object->method));
        store->made = true;
    }
    object->pass.tree = store->tree;
    object->pass.context.regions = store->regions;
    object->method = zs_descent_batch(engine, &store->descent, store->tree.level, object->method).method;
    return ZS_OK;
}
