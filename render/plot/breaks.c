/* Poles, jumps and the edge of the domain keep cells active that hold no zero. Here those cells are looked at
 * again with enclosures in several pieces, and cut up where that is not enough (Tupper, "Reliable
 * two-dimensional graphing methods", 2001). Where the engine has left a whole area undecided, all of it is
 * looked at.
 *
 * Each round shares out the work that is left among the tiles that want more, before it starts. So the result
 * does not depend on the threads. */
#include "render/plot/probe.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/heartbeat.h"
#include "engine/cpu/pool.h"

enum {
    TILE = 32,
    NEAR = 2,           /* cells: enclosures are loose this close to a break, so they are looked at too */
    MOST_HALVINGS = 12, /* of a cell, along each axis */
    MOST_BOXES = 400,   /* in one cell */
    MOST_ROUNDS = 4,
    MOST_THREADS = 16
};

/* In the units of zs_equation, of which a core does some tens of millions a second. */
#define WORK_ON_BREAKS 2e8
#define WORK_ON_AREAS 3e7

typedef struct settling {
    zs_plot *plot;
    const zs_grid *grid;
    int tile_count;
    int *wanting; /* for each tile, its undecided cells; or 0 once it has had all the work that it can use */
    double work_a_cell;
    zs_equation equations[MOST_THREADS];
    atomic_bool cancelled;
} settling;

static bool is_cancelled(settling *s, int worker) {
    if (worker == 0 && !s->cancelled && zs_heartbeat() != ZS_OK) s->cancelled = true;
    return s->cancelled;
}

/* A square of cells, which may reach past the raster. */
typedef struct block {
    int column, row, side;
} block;

typedef struct tile {
    const settling *all;
    zs_equation *equation;
    uint64_t work_limit;
    int doubtful_count;
    block doubtful[TILE * TILE]; /* the cells that are left to cut up */
} tile;

/* One look at a box runs the tape several times, so a long tape must not start on too little. */
static bool is_spent(const zs_equation *equation, uint64_t work_limit) {
    return equation->work + 4 * (uint64_t)equation->tape.length >= work_limit;
}

static zs_box box_of(const settling *s, block b, int margin) {
    const int level = s->plot->raster_level;
    return (zs_box){{zs_probe_span(s->grid, 0, level, b.column - margin, b.column + b.side + margin),
                     zs_probe_span(s->grid, 1, level, b.row - margin, b.row + b.side + margin), zs_point(0)}};
}

/* Counts the cells that have the signs `from`, and gives them the signs `to`. */
static int replace(const zs_raster *raster, block b, unsigned from, unsigned to) {
    int count = 0;
    for (int row = b.row; row < b.row + b.side && row < raster->count[1]; row++)
        for (int column = b.column; column < b.column + b.side && column < raster->count[0]; column++) {
            uint8_t *cell = &raster->cells[(size_t)row * raster->count[0] + column];
            if (*cell == from) *cell = (uint8_t)to, count++;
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

static unsigned signs_of(const zs_ranges *f) {
    unsigned signs = f->never_zero ? 0 : ZS_ANY_SIGN;
    for (int i = 0; i < f->count; i++)
        signs |= (f->at[i].lo < 0 ? ZS_MAY_BE_NEGATIVE : 0) | (f->at[i].hi > 0 ? ZS_MAY_BE_POSITIVE : 0);
    return signs;
}

/* ---- Within one cell. ---- */

typedef struct part {
    zs_box box;
    int halvings[2];
} part;

/* Where f is smooth, the axis along which it changes most. At a break, the one that was halved least. */
static int axis_to_halve(const zs_equation *equation, const part *p, const svna_f64_slopes *f) {
    if ((equation->tape.axes & 3) != 3) return equation->tape.axes >> 1 & 1;
    const double along_x = zs_magnitude(f->d[0]) * zs_width(p->box.side[0]),
                 along_y = zs_magnitude(f->d[1]) * zs_width(p->box.side[1]);
    if (f->f.flags || !(along_x < along_y || along_y < along_x)) return p->halvings[1] < p->halvings[0];
    return along_y > along_x;
}

/* Depth first, since one part that stays undecided at the bottom decides for the cell. */
static unsigned search_cell(zs_equation *equation, zs_box cell, uint64_t work_limit) {
    part stack[2 * MOST_HALVINGS + 1] = {{cell, {0, 0}}};
    unsigned signs = 0;
    for (int count = 1, boxes = 0; count > 0; boxes++) {
        if (boxes == MOST_BOXES || is_spent(equation, work_limit)) return ZS_ANY_SIGN;
        part p = stack[--count];
        svna_f64_slopes slopes;
        const zs_ranges f = zs_probe_enclose(equation, &p.box, &slopes);
        if (f.never_zero) {
            signs |= signs_of(&f);
            continue;
        }
        const int axis = axis_to_halve(equation, &p, &slopes);
        if (p.halvings[axis]++ == MOST_HALVINGS) return ZS_ANY_SIGN;
        const double middle = zs_part_way(p.box.side[axis], 0.5);
        stack[count] = p, stack[count++].box.side[axis].lo = middle;
        stack[count] = p, stack[count++].box.side[axis].hi = middle;
    }
    return signs;
}

/* ---- Blocks of cells. ---- */

/* Clears whole blocks where it can, and lists the undecided cells that remain near a break. */
static void sweep(tile *t, block b) {
    const zs_raster *raster = &t->all->plot->signs;
    if (is_spent(t->equation, t->work_limit) || !count_of(raster, b, ZS_ANY_SIGN)) return;
    const zs_box around = box_of(t->all, b, NEAR), box = box_of(t->all, b, 0);
    if (b.side > 1 && !t->all->plot->thick && !zs_equation_range(t->equation, &around).flags) return;
    svna_f64_slopes slopes;
    const zs_ranges f = zs_probe_enclose(t->equation, &box, &slopes);
    if (zs_is_zero(slopes.f)) return; /* throughout */
    const unsigned signs = signs_of(&f);
    if (f.never_zero && (b.side == 1 || signs != (ZS_MAY_BE_NEGATIVE | ZS_MAY_BE_POSITIVE)))
        replace(raster, b, ZS_ANY_SIGN, signs);
    else if (b.side == 1)
        t->doubtful[t->doubtful_count++] = b;
    else
        for (int i = 0; i < 4; i++) sweep(t, quarter_of(b, i));
}

/* The engine's "outside" is either positive or undefined. */
static void mark_undefined(tile *t, block b) {
    const zs_raster *raster = &t->all->plot->signs;
    if (is_spent(t->equation, t->work_limit) || !count_of(raster, b, ZS_MAY_BE_POSITIVE)) return;
    const zs_box box = box_of(t->all, b, 0);
    const zs_range f = zs_equation_range(t->equation, &box);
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

static void settle_tile(void *context, uint64_t index, int worker) {
    settling *s = context;
    if (is_cancelled(s, worker)) return;
    if (!s->wanting[index]) return;
    const zs_raster *raster = &s->plot->signs;
    const block whole = block_of_tile(raster, (int)index);
    zs_equation *equation = &s->equations[worker];
    tile t;
    t.all = s, t.equation = equation, t.doubtful_count = 0;
    t.work_limit = equation->work + (uint64_t)(s->work_a_cell * s->wanting[index]);
    sweep(&t, whole);
    bool ran_out = false;
    for (int i = 0; i < t.doubtful_count && !is_spent(equation, t.work_limit); i++) {
        const uint64_t limit =
            equation->work + (t.work_limit - equation->work) / (uint64_t)(t.doubtful_count - i);
        if (i % 16 == 0 && is_cancelled(s, worker)) return;
        replace(raster, t.doubtful[i], ZS_ANY_SIGN,
                search_cell(equation, box_of(s, t.doubtful[i], 0), limit));
        ran_out |= is_spent(equation, limit);
    }
    s->wanting[index] =
        ran_out || is_spent(equation, t.work_limit) ? count_of(raster, whole, ZS_ANY_SIGN) : 0;
}

static void mark_tile(void *context, uint64_t index, int worker) {
    settling *s = context;
    if (is_cancelled(s, worker)) return;
    tile t;
    t.all = s, t.equation = &s->equations[worker];
    t.work_limit = t.equation->work + (uint64_t)(WORK_ON_AREAS / s->tile_count);
    mark_undefined(&t, block_of_tile(&s->plot->signs, (int)index));
}

/* ---- The whole raster. ---- */

/* A pole is an undefined point, which the survey knows of. These jump where they are defined. */
static bool may_break(const zs_engine *engine) {
    const zs_model *model = engine->backend->model;
    if (!engine->survey.total) return true;
    for (uint32_t i = 0; i < model->tape.length; i++) {
        const zs_op op = model->tape.code[i].op;
        if (op == ZS_OP_SIGN || op == ZS_OP_FLOOR || op == ZS_OP_CEIL || op == ZS_OP_TRUNC ||
            op == ZS_OP_ROUND || op == ZS_OP_RINT || op == ZS_OP_FRACT || op == ZS_OP_FMOD ||
            op == ZS_OP_MOD || op == ZS_OP_REMAINDER || op == ZS_OP_ATAN2 || op == ZS_OP_POW ||
            op == ZS_OP_SELECT)
            return true;
    }
    return false;
}

static void run_rounds(settling *s, zs_pool *pool, double work) {
    const zs_raster *raster = &s->plot->signs;
    for (int i = 0; i < s->tile_count; i++)
        s->wanting[i] = count_of(raster, block_of_tile(raster, i), ZS_ANY_SIGN);
    s->work_a_cell = 0;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double left = work, cells = 0;
        for (int i = 0; i < MOST_THREADS; i++) left -= (double)s->equations[i].work;
        for (int i = 0; i < s->tile_count; i++) cells += s->wanting[i];
        /* A tile starts again from the top, so it gains only from a larger share. */
        if (cells == 0 || left / cells <= s->work_a_cell) return;
        s->work_a_cell = left / cells;
        zs_pool_run(pool, settle_tile, s, (uint64_t)s->tile_count);
    }
}

static zs_status settle(settling *s, const zs_engine *engine, int threads) {
    for (int i = 0; i < threads; i++) ZS_TRY(zs_probe_open(&s->equations[i], engine));
    zs_pool *pool = zs_pool_create(threads);
    if (!pool) return ZS_FAIL_MEMORY();
    run_rounds(s, pool, may_break(engine) ? WORK_ON_BREAKS : WORK_ON_AREAS);
    if (s->plot->info.mode == ZS_PLOT_SIGNS && !engine->survey.total)
        zs_pool_run(pool, mark_tile, s, (uint64_t)s->tile_count);
    zs_pool_destroy(pool);
    return s->cancelled ? ZS_CANCELLED : ZS_OK;
}

zs_status zs_plot_settle_breaks(zs_plot *plot, const zs_engine *engine) {
    if (engine->backend->model->direct) return ZS_OK; /* it has no tape to look into */
    if (!plot->thick && !may_break(engine)) return ZS_OK;
    settling s = {.plot = plot,
                  .grid = &engine->grid,
                  .tile_count = tiles_along(&plot->signs, 0) * tiles_along(&plot->signs, 1)};
    s.wanting = calloc((size_t)s.tile_count, sizeof *s.wanting);
    if (!s.wanting) return ZS_FAIL_MEMORY();
    const int cores = engine->options.threads ? engine->options.threads : zs_pool_available_cores();
    /* Each thread has a copy of the tape, and a very long one would get too little work to repay that. */
    const int threads = engine->backend->model->tape.length > 100000 ? 1
                        : cores < MOST_THREADS                       ? cores
                                                                     : MOST_THREADS;
    const zs_status status = settle(&s, engine, threads);
    for (int i = 0; i < threads; i++) zs_equation_release(&s.equations[i]);
    free(s.wanting);
    return status;
}
