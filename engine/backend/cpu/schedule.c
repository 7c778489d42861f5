#include "engine/backend/cpu/schedule.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"

/* Neighbouring pixels take similar steps and share pruned tapes, so a thread takes a tile of them. */
enum { TILE_WIDTH = 64, TILE_HEIGHT = ZS_PIXELS_PER_SUM / TILE_WIDTH };

typedef struct work {
    const zs_launch *launch;
    zs_host_job job;
    const zs_loop_kernel *loop;
    zs_task_kernel *tasks;
    char *scratch; /* Each thread has a list of `room` waiting items here, followed by their states. */
    size_t room, stride;
    uint64_t tiles, tiles_across;
    atomic_bool cancelled;
} work;

static zs_worker worker_of(const work *w, int number) {
    return (zs_worker){w->launch->job, w->job.interpreter, zs_host_evaluator(&w->job, number), number, NULL};
}

static int compare_programs(const void *a, const void *b) {
    const uintptr_t first = (uintptr_t)((const zs_pending_item *)a)->program->steps,
                    second = (uintptr_t)((const zs_pending_item *)b)->program->steps;
    return (first > second) - (first < second);
}

static void find_programs(const zs_worker *worker, size_t state_size, zs_pending_item *list, size_t count) {
    const zs_context *context = worker->job;
    const int level = zs_parent_level(&context->frame);
    const zs_program *program = NULL;
    uint64_t key = 0;
    int below = 0;
    for (size_t i = 0; i < count; i++) {
        if (list[i].program) continue;
        const uint64_t parent =
            *(const uint64_t *)((const char *)worker->states + list[i].state * state_size);
        if (!program || (parent ^ key) >> context->dimension * below) {
            key = parent;
            program = &zs_region_around(context->regions, context->dimension, key, level, &below)->program;
        }
        list[i].program = program;
    }
}

static void run_loops(const work *w, zs_work_range range, int number) {
    const zs_context *context = w->launch->job;
    const bool pruned = context->regions.seed != NULL;
    zs_pending_item *list = (zs_pending_item *)(w->scratch + (size_t)number * w->stride);
    zs_worker worker = worker_of(w, number);
    worker.states = list + w->room;
    uint64_t sums[ZS_MOST_SUM_WORDS] = {0};
    for (size_t count = w->loop->start(&worker, range, list, sums), left; count; count = left) {
        if (pruned) find_programs(&worker, w->loop->state_size, list, count);
        if (pruned && w->loop->takes_pixels) qsort(list, count, sizeof *list, compare_programs);
        left = 0;
        for (size_t begin = 0, end; begin < count; begin = end) {
            const size_t most = count - begin < ZS_QUESTIONS_AT_ONCE ? count : begin + ZS_QUESTIONS_AT_ONCE;
            if (pruned) worker.evaluator.program = *list[begin].program;
            for (end = pruned ? begin + 1 : most; end < most; end++)
                if (!zs_same_program(list[end].program, &worker.evaluator.program)) break;
            left += w->loop->step(&worker, list + begin, end - begin, list + left, sums);
        }
    }
    w->loop->commit(&worker, sums);
}

static void run_items(void *context, uint64_t begin, uint64_t end, int number) {
    const work *w = context;
    for (; begin < end; begin += w->room)
        run_loops(w, (zs_work_range){.begin = begin, .end = end - begin < w->room ? end : begin + w->room},
                  number);
}

static void run_tile(void *context, uint64_t tile, ZS_UNUSED uint64_t end, int number) {
    work *w = context;
    const zs_launch *launch = w->launch;
    if (number == 0 && launch->report && !w->cancelled &&
        launch->report(launch->report_user, (double)tile / (double)w->tiles) != ZS_OK)
        w->cancelled = true;
    if (w->cancelled) return;
    const zs_pixel first = {(int)(tile % w->tiles_across) * TILE_WIDTH,
                            (int)(tile / w->tiles_across) * TILE_HEIGHT};
    const zs_pixel last = {
        launch->size.x - first.x < TILE_WIDTH ? launch->size.x - 1 : first.x + TILE_WIDTH - 1,
        launch->size.y - first.y < TILE_HEIGHT ? launch->size.y - 1 : first.y + TILE_HEIGHT - 1};
    run_loops(w, (zs_work_range){.first = first, .last = last}, number);
}

static void run_tasks(void *context, uint64_t begin, uint64_t end, int number) {
    const work *w = context;
    zs_worker worker = worker_of(w, number);
    for (uint64_t next; begin < end; begin = next) {
        next = zs_host_program_for(&worker.evaluator, worker.job, begin,
                                   end - begin < ZS_TASK_ITEMS ? end : begin + ZS_TASK_ITEMS);
        w->tasks(&worker, (uint32_t)begin, (uint32_t)(next - begin));
    }
}

zs_status zs_cpu_schedule(zs_backend *backend, const zs_launch *launch, const zs_loop_kernel *loop,
                          zs_task_kernel *tasks) {
    work w = {.launch = launch, .loop = loop, .tasks = tasks};
    ZS_TRY(zs_host_prepare(backend, launch->method, &w.job));
    if (!loop) return zs_host_run(backend, launch->items, zs_launch_grain(launch), run_tasks, &w);
    w.room = loop->takes_pixels ? ZS_PIXELS_PER_SUM : ZS_ITEMS_PER_SUM;
    w.stride = w.room * (sizeof(zs_pending_item) + loop->state_size);
    if (!(w.scratch = malloc(w.stride * (size_t)backend->threads))) return ZS_FAIL_MEMORY();
    zs_status status = ZS_OK;
    if (loop->takes_pixels) {
        w.tiles_across = (uint64_t)(launch->size.x + TILE_WIDTH - 1) / TILE_WIDTH;
        w.tiles = w.tiles_across * (uint64_t)((launch->size.y + TILE_HEIGHT - 1) / TILE_HEIGHT);
        zs_host_for(backend, w.tiles, 1, run_tile, &w);
    } else {
        status = zs_host_run(backend, launch->items, zs_launch_grain(launch), run_items, &w);
    }
    free(w.scratch);
    return w.cancelled ? ZS_CANCELLED : status;
}
