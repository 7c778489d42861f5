/* A census on the CPU. */
#include <stdlib.h>

#include "base/error.h"
#include "engine/backend/cpu/cpu.h"
#include "meshing/measure/totals.h"

typedef struct counting {
    zs_cpu_job job;
    const zs_batch *cells;
    const zs_census_rules *rules;
    zs_census *censuses; /* one for each thread */
} counting;

static void find_fills(const counting *c, int worker, const zs_cell *keys, const uint8_t *cuts, size_t count,
                       zs_fill *fills) {
    zs_evaluator e = zs_cpu_evaluator(&c->job, worker);
    zs_cell parents[ZS_RUN_CELLS];
    uint8_t children[ZS_RUN_CELLS];
    for (size_t i = 0; i < count; i++) {
        parents[i] = keys[i] >> e.dimension;
        children[i] = (uint8_t)((keys[i] & ((1u << e.dimension) - 1)) | (unsigned)cuts[i] << 3);
    }
    zs_batch batch = *c->cells;
    batch.parents = parents;
    for (uint64_t begin = 0, end; begin < count; begin = end) {
        end = zs_cpu_take_program(&e, &batch, begin, count);
        c->job.interpreter->fills(&e, &batch.frame, &c->rules->cuts, parents + begin, children + begin,
                                  end - begin, fills + begin);
    }
}

ZS_INLINE void count_run(const counting *c, int dimension, int worker, const zs_cell *keys, size_t count) {
    const zs_census_rules rules = *c->rules;
    uint64_t index[ZS_RUN_CELLS][3];
    uint8_t cuts[ZS_RUN_CELLS];
    zs_fill fills[ZS_RUN_CELLS];
    for (size_t i = 0; i < count; i++)
        cuts[i] = (uint8_t)zs_census_place(&rules, dimension, keys[i], index[i]), fills[i] = rules.fill;
    if (rules.evaluates) find_fills(c, worker, keys, cuts, count, fills);
    zs_run run = {0};
    for (size_t i = 0; i < count; i++)
        zs_census_count(&c->censuses[worker], &run, dimension, index[i], cuts[i], fills[i]);
    zs_census_add(&c->censuses[worker], 0, &run);
}

ZS_CLONED static void count_piece(void *context, uint64_t begin, uint64_t end, int worker) {
    const counting *c = context;
    for (; begin < end; begin += ZS_RUN_CELLS) {
        const size_t count = end - begin < ZS_RUN_CELLS ? end - begin : ZS_RUN_CELLS;
        if (c->job.first.dimension == 3)
            count_run(c, 3, worker, c->cells->parents + begin, count);
        else
            count_run(c, c->job.first.dimension, worker, c->cells->parents + begin, count);
    }
}

zs_status zs_cpu_census(zs_backend *backend, const zs_batch *cells, const zs_census_rules *rules,
                        zs_census *census) {
    counting c = {.cells = cells, .rules = rules};
    ZS_TRY(zs_cpu_prepare(backend, cells->method, &c.job));
    c.censuses = calloc((size_t)backend->threads, sizeof *c.censuses);
    if (!c.censuses) return ZS_FAIL_MEMORY();
    const uint64_t runs = rules->evaluates && cells->sparing ? 1 : 16;
    const zs_status status = zs_cpu_run(backend, cells->count, runs * ZS_RUN_CELLS, count_piece, &c);
    for (const zs_census *part = c.censuses; part < c.censuses + backend->threads; part++) {
        for (int cut = 0; cut < 8; cut++)
            for (int i = 0; i < 2 * ZS_SUMS; i++)
                census->sums[cut][i / 2][i % 2] += part->sums[cut][i / 2][i % 2];
        for (int i = 0; i < 6; i++) ZS_CENSUS_RAISE(census->reach[i], part->reach[i]);
    }
    free(c.censuses);
    return status;
}
