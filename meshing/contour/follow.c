/* Mirrors the engine's descent on the host. Only each level's masks are copied from the device. The lists are
 * rebuilt from them, and so are the pruned regions, since all back ends prune by one rule. */
#include "meshing/contour/tracer.h"

static zs_status fetch_masks(zs_backend *host, zs_backend *device, const zs_level_record *from,
                             zs_level_record *to) {
    to->parents = from->parents;
    ZS_TRY(zs_memory_take(host, to->parents, 1, &to->active));
    ZS_TRY(zs_memory_take(host, to->parents, 1, &to->inside));
    ZS_TRY(zs_memory_take(host, to->parents, sizeof(uint32_t), &to->first));
    if (!to->parents) return ZS_OK;
    ZS_TRY(device->ops->download(device, to->active.data, from->active.data, to->parents));
    return device->ops->download(device, to->inside.data, from->inside.data, to->parents);
}

static zs_status link_level(zs_tracer *t, const zs_tree_level *level) {
    zs_buffer links;
    ZS_TRY(zs_memory_take(t->host->backend, level->children, 3 * sizeof(uint32_t), &links));
    for (uint32_t i = 0; i < level->parents; i++)
        zs_link_children(level, t->links.data ? t->links.data : (const uint32_t[3]){1, 1, 1}, i, links.data);
    zs_memory_give(t->host->backend, &t->links);
    t->links = links;
    return ZS_OK;
}

static zs_status list_squares(zs_tracer *t) {
    const zs_tree_level *level = &t->tree.levels[t->level];
    const zs_cell *parents = t->host_descent.lists[ZS_LIST_ACTIVE].keys.data;
    t->square_count = level->children;
    ZS_TRY(zs_memory_take(t->host->backend, t->square_count, sizeof(zs_square), &t->squares));
    zs_square *square = t->squares.data;
    for (uint32_t i = 0; i < level->parents; i++)
        for (unsigned rest = level->active[i]; rest; rest &= rest - 1) {
            const unsigned child = zs_lowest_bit(rest);
            *square++ = (zs_square){.at = {2 * zs_morton_half(parents[i], 0) + (child & 1),
                                           2 * zs_morton_half(parents[i], 1) + (child >> 1)},
                                    .inside = level->inside[i] >> child & 1};
        }
    return ZS_OK;
}

static zs_status follow_level(zs_tracer *t, zs_engine *engine, zs_descent *descent, int level) {
    zs_backend *host = t->host->backend;
    zs_level_record theirs = {0}, *ours = &t->levels[level];
    if (t->host != engine) ZS_TRY(zs_descent_prune(t->host, &t->host_descent, level));
    ZS_TRY(zs_descent_step(engine, descent, t->level, &theirs));
    const zs_status status = fetch_masks(host, engine->backend, &theirs, ours);
    zs_level_record_release(engine->backend, &theirs);
    ZS_TRY(status);

    zs_cell_list *list = &t->host_descent.lists[ZS_LIST_ACTIVE], next = {0};
    ZS_TRY(host->ops->expand(host, list->keys.data, list->count, ours->active.data, &next.keys,
                             ours->first.data, &next.count));
    t->tree.levels[level] = (zs_tree_level){ours->active.data, ours->inside.data, ours->first.data,
                                            (uint32_t)list->count, (uint32_t)next.count};
    zs_memory_give(host, level < t->level ? &list->keys : &next.keys);
    if (level < t->level) *list = next;
    return link_level(t, &t->tree.levels[level]);
}

zs_status zs_tracer_follow(zs_tracer *t, zs_engine *engine, zs_descent *descent) {
    zs_grid_frame(&engine->grid, t->level, ZS_PRECISION_F64, descent->rounding, &t->frame);
    t->tree = (zs_tree){.depth = t->level, .last = {(uint32_t)t->frame.last[0], (uint32_t)t->frame.last[1]}};
    ZS_TRY(zs_descent_seed(t->host->backend, &t->host_descent.lists[ZS_LIST_ACTIVE]));
    for (int level = 0; level <= t->level; level++) ZS_TRY(follow_level(t, engine, descent, level));
    if (t->host == engine) {
        t->host_descent.pruning = descent->pruning;
        descent->pruning = (zs_pruning){0};
    }
    return list_squares(t);
}

typedef struct task_run {
    const zs_tracer *tracer;
    zs_batch batch;
    zs_host_job job;
    zs_square_task *task;
} task_run;

static void run_range(void *context, uint64_t begin, uint64_t end, int worker) {
    const task_run *r = context;
    const zs_tree_level *level = &r->tracer->tree.levels[r->tracer->level];
    zs_evaluator evaluator = zs_host_evaluator(&r->job, worker);
    for (uint64_t next; begin < end; begin = next) {
        next = zs_host_take_program(&evaluator, &r->batch, begin, end);
        r->task(r->tracer, &r->batch, r->job.interpreter, &evaluator, level->first[begin],
                next < level->parents ? level->first[next] : level->children);
    }
}

zs_status zs_tracer_run(const zs_tracer *t, zs_method method, zs_square_task *task) {
    task_run r = {
        .tracer = t, .batch = zs_descent_batch(t->host, &t->host_descent, t->level, method), .task = task};
    ZS_TRY(zs_host_prepare(t->host->backend, r.batch.method, &r.job));
    return zs_host_run(t->host->backend, r.batch.count, 512, run_range, &r);
}
