/* Builds the tree of regions level by level, and manages its memory. */
#include "engine/prune/pruning.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/error.h"

_Static_assert(sizeof(zs_link) == sizeof(zs_instruction), "links and steps share an arena");

/* The initial device data of a descent, which is sent in one upload. */
typedef struct start {
    zs_region seed;
    zs_prune_stats stats[ZS_PRUNED_LEVELS];
} start;

zs_status zs_prunable_init(zs_prunable *to, zs_backend *backend, uint32_t cost) {
    const zs_tape *tape = zs_backend_tape(backend, (zs_method){.aa = backend->aa_tape.length});
    ZS_TRY(zs_memory_take(backend, tape->length, sizeof(zs_link), &to->links));
    ZS_TRY(zs_memory_take(backend, tape->length + 1, sizeof(zs_instruction), &to->steps));
    to->seed = (zs_region){.program = zs_tape_program(tape, to->steps.data),
                           .links = to->links.data,
                           .link_count = tape->length,
                           .result = zs_tape_first_result(tape) + tape->length - 1,
                           .cost = cost};
    zs_link *links = calloc(tape->length, sizeof *links);
    const size_t size = tape->length * sizeof *links;
    const double began = zs_now_ms();
    zs_status status = links ? zs_tape_links(tape, links) : ZS_FAIL_MEMORY();
    if (status == ZS_OK) status = backend->ops->upload(backend, to->links.data, links, size);
    if (status == ZS_OK) status = backend->ops->upload(backend, to->steps.data, tape->steps, size);
    if (status == ZS_OK) backend->setup_ms += zs_now_ms() - began;
    free(links);
    return status;
}

void zs_prunable_release(zs_prunable *tape, zs_backend *backend) {
    zs_memory_give(backend, &tape->links);
    zs_memory_give(backend, &tape->steps);
    zs_memory_give(backend, &tape->boxes);
    zs_memory_give(backend, &tape->part_of);
    tape->index_version = 0;
}

zs_status zs_pruning_start(zs_pruning *pruning, zs_backend *backend, const zs_prunable *tape,
                           double exact_range_factor, uint64_t budget) {
    pruning->exact_range_factor = exact_range_factor;
    ZS_TRY(zs_memory_take(backend, 1, sizeof(start), &pruning->start));
    const uint32_t length = tape->seed.link_count;
    pruning->regions = (zs_regions){pruning->start.data, -1, zs_top_level(backend->dimension), length};
    pruning->budget = budget;
    pruning->last = (zs_prune_stats){
        .open_links = length, .visited = 1, .cost = tape->seed.cost, .open = 1, .longest = length};
    return backend->ops->upload(backend, pruning->start.data, &(start){.seed = tape->seed}, sizeof(start));
}

/* Allows for the worst case while that is small. Otherwise it assumes that the children's tapes total four
 * times their parent's length, which they seldom exceed. Where pruning gains nothing, many regions share one
 * long tape and use no space, so the last level's use also limits the guess. */
static uint64_t guess_arena_size(const zs_backend *backend, const zs_prune_stats *last) {
    const uint64_t worst = 2 * last->open_links << backend->dimension * zs_region_stride(backend->dimension);
    const uint64_t justified = last->used + (1u << 19);
    if (backend->memory.cap) return 0;
    return worst <= 1u << 21 ? worst : 8 * (last->open_links < justified ? last->open_links : justified);
}

/* Prunes one level. If the arena is too small or the guess cannot be allocated, stats->used gives the size
 * needed and pruning runs again. The level is left unfinished if that size exceeds `most`. */
static zs_status fill_arena(zs_backend *backend, zs_precision precision, zs_prune_job job, uint64_t most,
                            zs_buffer *arena, zs_prune_stats *stats) {
    if (job.room > most) job.room = most;
    if (zs_memory_take(backend, job.room + 1, sizeof(zs_link), arena) != ZS_OK) job.room = 0;
    for (;;) {
        if (!arena->data) ZS_TRY(zs_memory_take(backend, job.room + 1, sizeof(zs_link), arena));
        job.arena = arena->data;
        ZS_TRY(backend->ops->prune(backend, precision, &job));
        ZS_TRY(backend->ops->download(backend, stats, job.stats, sizeof *stats));
        if (stats->used <= job.room || stats->used > most) return ZS_OK;
        job.room = stats->used;
        zs_memory_give(backend, arena);
        ZS_TRY(backend->ops->upload(backend, job.stats, &(zs_prune_stats){0}, sizeof *stats));
    }
}

/* Stops pruning because the budget is spent. Deeper cells use the tapes of the existing regions. */
static zs_status end_pruning(zs_pruning *pruning, const zs_prunable *tape) {
    pruning->last.open = 0;
    pruning->over_budget = true;
    if (pruning->regions.deepest < pruning->regions.settled) {
        pruning->regions.settled = pruning->regions.deepest;
        pruning->slots = tape->seed.program.slots;
    }
    return ZS_OK;
}

/* A large model has very many regions. One that served only its own 8 children would take longer to prune
 * than it saves, and far more memory than they do. So there each region serves 2 levels of cells, and 3 once
 * there are likely to be more regions than parts. */
int zs_pruned_level(const zs_prunable *tape, int dimension, int level) {
    const int top = zs_top_level(dimension);
    if (level <= top) return level;
    if (dimension < 3 || !zs_prunable_is_large(tape) || level == top + 1) return level - 1;
    return level - (level - 2 > zs_shallow_level(dimension) ? 3 : 2);
}

zs_status zs_pruning_deepen(zs_pruning *pruning, zs_backend *backend, zs_prunable *tape,
                            const zs_batch *batch, int list_level) {
    ZS_TRY(zs_prunable_index(tape, backend));
    const int dimension = backend->dimension, top = zs_top_level(dimension),
              stride = zs_region_stride(dimension);
    const int level = pruning->regions.deepest + stride;
    zs_buffer *children = &pruning->level_regions[level], *arena = &pruning->arenas[level];
    const uint64_t children_size = sizeof(zs_region) * pruning->last.open << dimension * stride;
    if (children_size > pruning->budget) return end_pruning(pruning, tape);
    const uint64_t most = (pruning->budget - children_size) / sizeof(zs_link);
    ZS_TRY(zs_memory_take(backend, children_size, 1, children));
    const zs_prune_job job = {.frame = batch->frame,
                              .regions = pruning->regions,
                              .keys = batch->parents,
                              .count = level > top ? batch->count : batch->count << dimension,
                              .dimension = dimension,
                              .exact_range_factor = ldexp(pruning->exact_range_factor, level),
                              .first_result = zs_tape_first_result(&backend->model->tape),
                              .longest = pruning->last.longest,
                              .steps = tape->steps.data,
                              .items = backend->items,
                              .children = children->data,
                              .room = guess_arena_size(backend, &pruning->last),
                              .stats = &((start *)pruning->start.data)->stats[level],
                              .keys_below = level > top ? list_level - level : 0,
                              .boxes = tape->boxes.data,
                              .part_of = tape->part_of.data};
    zs_prune_stats stats;
    const zs_status status = fill_arena(backend, batch->method.precision, job, most, arena, &stats);
    if (status != ZS_OK || stats.used > most) {
        zs_memory_give(backend, children);
        zs_memory_give(backend, arena);
        if (status == ZS_OK) return end_pruning(pruning, tape);
        (void)backend->ops->upload(backend, job.stats, &(zs_prune_stats){0}, sizeof stats);
        if (status == ZS_CANCELLED) return status;
        return ZS_FAIL(status, "while pruning the tape, which can be turned off: %s", zs_error_message());
    }
    if (!stats.used) zs_memory_give(backend, arena);
    if (stats.longest_closed < pruning->last.longest_closed)
        stats.longest_closed = pruning->last.longest_closed;
    pruning->regions.deepest = level;
    pruning->regions.longest = stats.longest > stats.longest_closed ? stats.longest : stats.longest_closed;
    pruning->last = stats;
    pruning->budget -= children_size + stats.used * sizeof(zs_link);
    if (level >= top && stats.slots > pruning->slots) pruning->slots = stats.slots;
    return ZS_OK;
}

void zs_pruning_release(zs_pruning *pruning, zs_backend *backend) {
    zs_memory_give(backend, &pruning->start);
    for (int level = 0; level <= pruning->regions.deepest; level++) {
        zs_memory_give(backend, &pruning->level_regions[level]);
        zs_memory_give(backend, &pruning->arenas[level]);
    }
    *pruning = (zs_pruning){0};
}
