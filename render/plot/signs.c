/* Finds the signs of f in the raster's cells, by one descent that continues below the raster's level.
 *
 * The raster starts positive. Each level's inside cells paint it negative, and the last active cells paint it
 * undecided. A raster cell with no active part has one sign throughout, because its parts are closed and
 * connected, and an inside part cannot share a point with an outside one. So any part gives the cell's
 * sign. */
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "render/plot/kernels/paint.h"
#include "render/plot/plot.h"

/* Longer lists are not subdivided below the raster's level. The second limit is for the extra refinement. */
enum { MOST_ASKED_CELLS = 1 << 23, MOST_REFINED_CELLS = 1 << 20 };

/* Above this level, or with fewer cells, the growth of the list cannot tell an area from a curve. */
enum { LEAST_AREA_LEVEL = 7, LEAST_AREA_CELLS = 64 };

typedef struct painting {
    zs_plot *plot;
    zs_engine *engine;
    zs_descent descent;
    zs_buffer raster; /* empty if no signs are wanted */
} painting;

static zs_status paint(const painting *p, zs_list which, uint8_t value) {
    const zs_cell_list *list = &p->descent.lists[which];
    if (!list->count || !p->raster.data) return ZS_OK;
    const int above = p->plot->raster_level - p->descent.level;
    const zs_paint_job job = {.keys = list->keys.data,
                              .dimension = p->plot->dimension,
                              .above = above > 0 ? above : 0,
                              .below = above < 0 ? -above : 0,
                              .columns = (uint32_t)p->plot->signs.count[0],
                              .rows = (uint32_t)p->plot->signs.count[1],
                              .raster = p->raster.data,
                              .value = value};
    return zs_backend_launch(
        p->engine->backend,
        (zs_launch){ZS_JOB(paint, &job), .items = list->count << zs_paint_cell_bits(&job)});
}

static zs_status step(painting *p, int last_level) {
    ZS_TRY(zs_descent_step(p->engine, &p->descent, last_level, NULL));
    return paint(p, ZS_LIST_INSIDE, ZS_MAY_BE_NEGATIVE);
}

static zs_status descend(painting *p) {
    zs_plot *plot = p->plot;
    const zs_descent *descent = &p->descent;
    const uint64_t *count = &descent->lists[ZS_LIST_ACTIVE].count;
    while (descent->level < plot->raster_level) ZS_TRY(step(p, plot->raster_level));
    while (descent->level < p->engine->grid.level && *count <= MOST_ASKED_CELLS)
        ZS_TRY(step(p, descent->level + 1));
    plot->info.level = descent->level;
    plot->info.cells = *count;
    memcpy(plot->stats, descent->stats, sizeof plot->stats);
    const int deepest = plot->raster_level + (p->raster.data ? plot->options.refinement : 0);
    while (descent->level < deepest && *count && *count <= MOST_REFINED_CELLS) {
        /* Reaching one of the caller's limits ends the refinement, but does not fail the plot. */
        const zs_status status = step(p, descent->level + 1);
        if (status == ZS_LIMIT) break;
        ZS_TRY(status);
    }
    /* Along a curve about half of the children stay active. In an area all of them do. */
    plot->fills_area = descent->level >= LEAST_AREA_LEVEL && *count >= LEAST_AREA_CELLS &&
                       4 * *count > 3 * (descent->stats[descent->level - 1].cells << plot->dimension);
    return paint(p, ZS_LIST_ACTIVE, ZS_ANY_SIGN);
}

static zs_status run(painting *p, bool wanted) {
    zs_backend *backend = p->engine->backend;
    zs_plot *plot = p->plot;
    const double start = zs_backend_work_ms(backend);
    const size_t size = zs_raster_size(&plot->signs);
    if (wanted) {
        ZS_TRY(zs_memory_take(backend, size, 1, &p->raster));
        ZS_TRY(backend->ops->fill(backend, p->raster.data, ZS_MAY_BE_POSITIVE, size));
    }
    ZS_TRY(descend(p));
    ZS_TRY(backend->ops->finish(backend));
    plot->info.ms = zs_backend_work_ms(backend) - start;
    if (!wanted) return ZS_OK;
    const double finished = zs_now_ms();
    if (!(plot->signs.cells = zs_host_allocate(size))) return ZS_FAIL_MEMORY();
    ZS_TRY(backend->ops->download(backend, plot->signs.cells, p->raster.data, size));
    plot->info.output_ms = zs_now_ms() - finished;
    return ZS_OK;
}

zs_status zs_plot_find_signs(zs_plot *plot, zs_engine *engine, bool wanted) {
    ZS_BACKEND_SCOPE(engine->backend);
    painting p = {
        plot, engine, {.level = -1, .rounding = engine->options.rounding, .keep_inside = wanted}, {0}};
    const zs_status status = run(&p, wanted);
    zs_descent_reset(engine->backend, &p.descent);
    zs_memory_give(engine->backend, &p.raster);
    return status;
}
