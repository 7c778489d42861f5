/* Clears the undecided cells of a plot that hold a pole or a jump but no zero: see engine/breaks.h. If the
 * undecided cells fill an area, all of them are examined.
 *
 * Before each round, the remaining work budget is divided among the tiles that need more. The result
 * therefore does not depend on the threads. */
#include <stdlib.h>

#include "base/error.h"
#include "render/plot/plot.h"

enum {
    TILE = 32,
    NEAR = 2, /* in cells: enclosures are loose this close to a pole or jump, so these are examined too */
    MOST_ROUNDS = 4
};

/* Work budgets, in the units of zs_equation. One core does some tens of millions per second. */
#define WORK_ON_BREAKS 2e8
#define WORK_ON_AREAS 3e7

typedef struct clearing {
    zs_plot *plot;
    const zs_grid *grid;
    int tile_count;
    int *undecided; /* each tile's number of undecided cells, or 0 once more work cannot help it */
    double work_per_cell;
    zs_equation_pool equation_pool;
} clearing;

/* A square of cells, which may reach past the raster. */
typedef struct block {
    int column, row, side;
} block;

typedef struct tile {
    const clearing *all;
    zs_equation *equation;
    uint64_t work_limit;
    int remaining_count;
    block *remaining; /* the cells that remain to be subdivided */
} tile;

static zs_box box_of(const clearing *s, block b, int margin) {
    const int level = s->plot->raster_level;
    return (zs_box){{zs_grid_span(s->grid, 0, level, b.column - margin, b.column + b.side + margin),
                     zs_grid_span(s->grid, 1, level, b.row - margin, b.row + b.side + margin), zs_point(0)}};
}

/* Counts the cells that have the signs `from`, and gives them the signs `to`. */
static int replace(const zs_raster *raster, block b, unsigned from, unsigned to) {
    int count = 0;
    for (int row = b.row; row < b.row + b.side && row < raster->count[1]; row++)
        for (int column = b.column; column < b.column + b.side && column < raster->count[0]; column++) {
            uint8_t *cell = &raster->cells[(size_t)row * raster->count[0] + column];
            if (*cell == from) {
                *cell = (uint8_t)to;
                count++;
            }
        }
    return count;
}

static int count_of(const zs_raster *raster, block b, unsigned signs) {
    return replace(raster, b, signs, signs);
}

static block quarter_of(block b, int which) {
    const int half = b.side / 2;
    return (block){b.column + (which & 1) * half, b.row + (which >> 1) * half, half};
}

/* Clears whole blocks where it can, and lists the undecided cells that remain near a break. */
static void sweep(tile *t, block b) {
    const zs_raster *raster = &t->all->plot->signs;
    if (zs_work_is_spent(t->equation, t->work_limit) || !count_of(raster, b, ZS_ANY_SIGN)) return;
    const zs_box around = box_of(t->all, b, NEAR), box = box_of(t->all, b, 0);
    if (b.side > 1 && !t->all->plot->fills_area && !zs_equation_range(t->equation, &around).flags) return;
    svna_f64_slopes slopes;
    const zs_ranges f = zs_equation_enclose(t->equation, &box, &slopes);
    if (zs_is_zero(slopes.f)) return; /* f is 0 throughout the block */
    const unsigned signs = zs_signs_of(&f);
    if (f.never_zero && (b.side == 1 || signs != (ZS_MAY_BE_NEGATIVE | ZS_MAY_BE_POSITIVE)))
        replace(raster, b, ZS_ANY_SIGN, signs);
    else if (b.side == 1)
        t->remaining[t->remaining_count++] = b;
    else
        for (int i = 0; i < 4; i++) sweep(t, quarter_of(b, i));
}

/* The engine's "outside" means positive or undefined. This marks the cells that are proven undefined. */
static void mark_undefined(tile *t, block b) {
    const zs_raster *raster = &t->all->plot->signs;
    if (zs_work_is_spent(t->equation, t->work_limit) || !count_of(raster, b, ZS_MAY_BE_POSITIVE)) return;
    const zs_box box = box_of(t->all, b, 0);
    const zs_enclosure f = zs_equation_range(t->equation, &box);
    if (svna_f64_interval_is_empty(f))
        replace(raster, b, ZS_MAY_BE_POSITIVE, 0);
    else if (f.flags & SVNA_MAYBE_UNDEFINED && b.side > 1)
        for (int i = 0; i < 4; i++) mark_undefined(t, quarter_of(b, i));
}

static int tiles_along(const zs_raster *raster, int axis) {
    return (raster->count[axis] + TILE - 1) / TILE;
}

static block block_of_tile(const zs_raster *raster, int index) {
    return (block){index % tiles_along(raster, 0) * TILE, index / tiles_along(raster, 0) * TILE, TILE};
}

static void clear_tile(void *context, uint64_t index, int worker) {
    clearing *s = context;
    if (zs_equation_pool_cancelled(&s->equation_pool, worker) || !s->undecided[index]) return;
    const zs_raster *raster = &s->plot->signs;
    const block whole = block_of_tile(raster, (int)index);
    zs_equation *equation = &s->equation_pool.equations[worker];
    block remaining[TILE * TILE];
    tile t = {s, equation, equation->work + (uint64_t)(s->work_per_cell * s->undecided[index]), 0, remaining};
    sweep(&t, whole);
    bool ran_out = false;
    for (int i = 0; i < t.remaining_count && !zs_work_is_spent(equation, t.work_limit); i++) {
        const uint64_t limit =
            equation->work + (t.work_limit - equation->work) / (uint64_t)(t.remaining_count - i);
        if (i % 16 == 0 && zs_equation_pool_cancelled(&s->equation_pool, worker)) return;
        replace(raster, t.remaining[i], ZS_ANY_SIGN,
                zs_search_signs(equation, box_of(s, t.remaining[i], 0), limit));
        ran_out |= zs_work_is_spent(equation, limit);
    }
    s->undecided[index] =
        ran_out || zs_work_is_spent(equation, t.work_limit) ? count_of(raster, whole, ZS_ANY_SIGN) : 0;
}

static void mark_tile(void *context, uint64_t index, int worker) {
    clearing *s = context;
    if (zs_equation_pool_cancelled(&s->equation_pool, worker)) return;
    zs_equation *equation = &s->equation_pool.equations[worker];
    tile t = {s, equation, .work_limit = equation->work + (uint64_t)(WORK_ON_AREAS / s->tile_count)};
    mark_undefined(&t, block_of_tile(&s->plot->signs, (int)index));
}

static void run_rounds(clearing *s, double work) {
    const zs_raster *raster = &s->plot->signs;
    for (int i = 0; i < s->tile_count; i++)
        s->undecided[i] = count_of(raster, block_of_tile(raster, i), ZS_ANY_SIGN);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double left = work, cells = 0;
        for (int i = 0; i < s->equation_pool.threads; i++) left -= (double)s->equation_pool.equations[i].work;
        for (int i = 0; i < s->tile_count; i++) cells += s->undecided[i];
        /* A tile restarts from scratch in each round, so only a larger budget can help it. */
        if (cells == 0 || left / cells <= s->work_per_cell) return;
        s->work_per_cell = left / cells;
        zs_pool_run(s->equation_pool.pool, clear_tile, s, (uint64_t)s->tile_count);
    }
}

static zs_status clear_all(clearing *s, const zs_engine *engine) {
    ZS_TRY(zs_equation_pool_init(&s->equation_pool, engine, UINT64_MAX));
    run_rounds(s, engine->analysis.may_break ? WORK_ON_BREAKS : WORK_ON_AREAS);
    if (s->plot->info.mode == ZS_PLOT_SIGNS && !engine->analysis.total)
        zs_pool_run(s->equation_pool.pool, mark_tile, s, (uint64_t)s->tile_count);
    return s->equation_pool.cancelled ? ZS_CANCELLED : ZS_OK;
}

zs_status zs_plot_clear_breaks(zs_plot *plot, const zs_engine *engine) {
    if (engine->backend->model->direct) return ZS_OK; /* a direct callback has no tape to analyse */
    if (!plot->fills_area && !engine->analysis.may_break) return ZS_OK;
    clearing s = {.plot = plot,
                  .grid = &engine->grid,
                  .tile_count = tiles_along(&plot->signs, 0) * tiles_along(&plot->signs, 1)};
    s.undecided = calloc((size_t)s.tile_count, sizeof *s.undecided);
    if (!s.undecided) return ZS_FAIL_MEMORY();
    const zs_status status = clear_all(&s, engine);
    zs_equation_pool_release(&s.equation_pool);
    free(s.undecided);
    return status;
}
