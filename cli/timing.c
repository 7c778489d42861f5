#include "cli/timing.h"

#include <stdlib.h>
#include <time.h>

#include "cli/messages.h"

double now_ms(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static int compare_times(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double median(double *times, size_t count) {
    qsort(times, count, sizeof *times, compare_times);
    return (times[(count - 1) / 2] + times[count / 2]) / 2;
}

zs_status time_work(timing *out, zs_status (*work)(timing *once, void *user), void *user, int runs) {
    const size_t count = runs > 0 ? (size_t)runs : 1;
    double *wholes = calloc(count * (1 + MOST_LEVELS), sizeof *wholes);
    if (!wholes) return FAIL_MEMORY();
    double *levels = wholes + count;
    zs_status status = ZS_OK;
    for (size_t run = 0; run < count && status == ZS_OK; run++) {
        *out = (timing){.level = -1};
        status = work(out, user);
        wholes[run] = out->ms;
        for (int level = 0; level <= out->level; level++) levels[level * count + run] = out->levels[level].ms;
    }
    out->ms = median(wholes, count);
    for (int level = 0; level <= out->level; level++)
        out->levels[level].ms = median(levels + level * count, count);
    free(wholes);
    return status;
}

static zs_status descend_once(timing *once, void *user) {
    zs_engine *engine = user;
    zs_engine_reset(engine);
    const double start = now_ms();
    TRY(zs_engine_descend(engine, ZS_TARGET_LEVEL));
    once->ms = now_ms() - start;
    once->level = zs_engine_get_info(engine)->level;
    for (int level = 0; level <= once->level; level++)
        once->levels[level] = *zs_engine_level_stats(engine, level);
    return ZS_OK;
}

zs_status time_descent(timing *out, zs_engine *engine, int runs) {
    return time_work(out, descend_once, engine, runs);
}

typedef struct mesh_job {
    zs_mesh **mesh;
    zs_engine *engine;
    const zs_mesh_options *options;
} mesh_job;

static zs_status mesh_once(timing *once, void *user) {
    const mesh_job *job = user;
    zs_mesh_destroy(*job->mesh);
    TRY(zs_mesh_create(job->mesh, job->engine, job->options));
    once->ms = zs_mesh_get_info(*job->mesh)->ms;
    once->level = zs_mesh_get_info(*job->mesh)->level;
    for (int level = 0; level <= once->level; level++)
        once->levels[level] = *zs_mesh_level_stats(*job->mesh, level);
    return ZS_OK;
}

zs_status time_mesh(timing *out, zs_mesh **mesh, zs_engine *engine, const zs_mesh_options *options,
                    int runs) {
    *mesh = NULL;
    mesh_job job = {mesh, engine, options};
    return time_work(out, mesh_once, &job, runs);
}
