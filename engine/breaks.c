/* Proves that cells and edges at poles, jumps and domain boundaries hold no zero. */
#include "engine/breaks.h"

#include "base/error.h"
#include "base/heartbeat.h"
#include "base/os/host.h"
#include "geometry/picture_model.h"

enum {
    MAX_HALVINGS = 12, /* The most times that a cell is halved along one axis. */
    MAX_BOXES = 400,   /* The most boxes that are examined in one cell. */
    VERTICES_PER_TASK = 1024
};

zs_status zs_equation_pool_init(zs_equation_pool *equation_pool, const zs_engine *engine, uint64_t tasks) {
    const zs_model *model = engine->backend->model;
    const int cores = engine->options.threads ? engine->options.threads : zs_host_cores();
    /* Each thread copies the tape. With a very long tape, the copies would cost more than they save. */
    const int most = model->tape.length > 100000 ? 1 : ZS_MAX_POOL_EQUATIONS;
    *equation_pool = (zs_equation_pool){.threads = cores < most ? cores : most};
    if (tasks < (uint64_t)equation_pool->threads) equation_pool->threads = tasks ? (int)tasks : 1;
    double magnitude = 0;
    for (int k = 0; k < engine->grid.dimension; k++)
        magnitude = fmax(magnitude, zs_grid_magnitude(&engine->grid, k));
    ZS_TRY(zs_model_for_pictures(&equation_pool->model, model, magnitude));
    for (int i = 0; i < equation_pool->threads; i++) {
        ZS_TRY(zs_equation_init(&equation_pool->equations[i], equation_pool->model, &engine->settings));
        equation_pool->equations[i].is_for_picture = true;
    }
    equation_pool->pool = zs_pool_create(equation_pool->threads);
    return equation_pool->pool ? ZS_OK : ZS_FAIL_MEMORY();
}

void zs_equation_pool_release(zs_equation_pool *equation_pool) {
    zs_pool_destroy(equation_pool->pool);
    for (int i = 0; i < equation_pool->threads; i++) zs_equation_release(&equation_pool->equations[i]);
    zs_model_destroy(equation_pool->model);
}

bool zs_equation_pool_cancelled(zs_equation_pool *equation_pool, int worker) {
    if (worker == 0 && !equation_pool->cancelled && zs_heartbeat() != ZS_OK) equation_pool->cancelled = true;
    return equation_pool->cancelled;
}

/* The fractions of the root cell are exact, and the remaining steps round outward. */
zs_enclosure zs_grid_span(const zs_grid *grid, int axis, int level, int64_t begin, int64_t end) {
    if (axis >= grid->dimension) return zs_point(0);
    const zs_enclosure start = grid->lo[axis], root = {grid->root[axis].lo, grid->root[axis].hi, 0};
    const zs_enclosure part = {ldexp((double)begin, -level), ldexp((double)end, -level), 0};
    const zs_enclosure offset = svna_f64_interval_mul(part, root);
    return svna_f64_interval_narrow((zs_enclosure){start.lo, grid->hi[axis].hi, 0},
                                    svna_f64_add_down(start.lo, offset.lo),
                                    svna_f64_add_up(start.hi, offset.hi));
}

/* ---- Within one cell. ---- */

unsigned zs_signs_of(const zs_ranges *f) {
    unsigned signs = f->never_zero ? 0 : ZS_ANY_SIGN;
    for (int i = 0; i < f->count; i++)
        signs |= (f->at[i].lo < 0 ? ZS_MAY_BE_NEGATIVE : 0) | (f->at[i].hi > 0 ? ZS_MAY_BE_POSITIVE : 0);
    return signs;
}

typedef struct part {
    zs_box box;
    int halvings[3];
} part;

/* Picks the axis along which f changes most or, at a break, the least halved. Returns -1 for a point. */
static int axis_to_halve(const zs_equation *equation, const part *p, const svna_f64_slopes *f) {
    int best = -1;
    double most = 0;
    for (int k = 0; k < 3; k++) {
        const zs_enclosure side = p->box.side[k];
        if (!(equation->tape.axes >> k & 1) || zs_width(side) <= 8 * DBL_EPSILON * zs_magnitude(side))
            continue;
        const double change = f->f.flags ? 0 : zs_magnitude(f->d[k]) * zs_width(side);
        if (best >= 0 && (change < most || (change == most && p->halvings[k] >= p->halvings[best]))) continue;
        best = k;
        most = change;
    }
    return best;
}

/* The search is depth first, because one undecided box of the smallest size ends it. */
unsigned zs_search_signs(zs_equation *equation, zs_box cell, uint64_t work_limit) {
    part stack[3 * MAX_HALVINGS + 1] = {{cell, {0}}};
    unsigned signs = 0;
    for (int count = 1, boxes = 0; count > 0; boxes++) {
        if (boxes == MAX_BOXES || zs_work_is_spent(equation, work_limit)) return ZS_ANY_SIGN;
        part p = stack[--count];
        svna_f64_slopes slopes;
        const zs_ranges f = zs_equation_enclose(equation, &p.box, &slopes);
        if (f.never_zero) {
            signs |= zs_signs_of(&f);
            continue;
        }
        const int axis = axis_to_halve(equation, &p, &slopes);
        if (axis < 0 || p.halvings[axis]++ == MAX_HALVINGS) return ZS_ANY_SIGN;
        const double middle = zs_part_way(p.box.side[axis], 0.5);
        stack[count] = stack[count + 1] = p;
        stack[count].box.side[axis].lo = stack[count + 1].box.side[axis].hi = middle;
        count += 2;
    }
    return signs;
}

/* ---- Vertices. ---- */

typedef struct marking {
    zs_equation_pool equation_pool;
    const zs_grid *grid;
    int level;
    zs_vertex_reader *read;
    const void *vertices;
    uint64_t count;
    uint8_t *marks;
} marking;

/* A grid edge, which runs from `corner` in the positive direction of axis `along`. */
typedef struct edge {
    int64_t corner[3];
    int along;
} edge;

/* Finds a vertex's edge. Its axis is the one on which the vertex is furthest from a grid plane, because
 * vertices keep further from the ends of their edge than rounding can move them off it. */
static edge edge_of(const marking *m, const double vertex[3]) {
    edge e = {{0}, 0};
    double places[3] = {0}, furthest = -1;
    for (int k = 0; k < m->grid->dimension; k++) {
        const double lo = zs_enclosure_middle(m->grid->lo[k]),
                     cell = ldexp(zs_enclosure_middle(m->grid->root[k]), -m->level);
        const double place = places[k] = (vertex[k] - lo) / cell,
                     to_end = fabs(zs_enclosure_middle(m->grid->hi[k]) - vertex[k]) / cell;
        const double to_plane = fabs(place - round(place)), distance = fmin(to_plane, to_end);
        e.corner[k] =
            (int64_t)(to_end < to_plane ? ceil(place) : round(place)); /* The box may cut the last cell. */
        if (distance <= furthest) continue;
        furthest = distance;
        e.along = k;
    }
    e.corner[e.along] = (int64_t)floor(places[e.along]);
    return e;
}

/* Caches whether f may have a break in the most recently tested block of 2^size cells per side. */
typedef struct block {
    int size;
    int64_t at[3];
    bool may_break;
} block;

static bool may_break_near(const marking *m, zs_equation *equation, block *b, edge e) {
    bool same = true;
    for (int k = 0; k < 3; k++) same &= b->at[k] == e.corner[k] >> b->size;
    if (same) return b->may_break;
    zs_box box;
    for (int k = 0; k < 3; k++) {
        b->at[k] = e.corner[k] >> b->size;
        box.side[k] = zs_grid_span(m->grid, k, m->level, b->at[k] << b->size, (b->at[k] + 1) << b->size);
    }
    return b->may_break = zs_equation_range(equation, &box).flags != 0;
}

static void mark_vertices(void *context, uint64_t task, int worker) {
    marking *m = context;
    zs_equation *equation = &m->equation_pool.equations[worker];
    block blocks[2] = {{.size = 5, .at = {-1}}, {.size = 2, .at = {-1}}};
    for (uint64_t i = task * VERTICES_PER_TASK; i < (task + 1) * VERTICES_PER_TASK && i < m->count; i++) {
        double vertex[3];
        if (m->marks[i] || !m->read(m->vertices, i, vertex)) continue;
        const edge e = edge_of(m, vertex);
        if (!may_break_near(m, equation, &blocks[0], e) || !may_break_near(m, equation, &blocks[1], e))
            continue;
        if (zs_equation_pool_cancelled(&m->equation_pool, worker)) return;
        zs_box box;
        for (int k = 0; k < 3; k++)
            box.side[k] = zs_grid_span(m->grid, k, m->level, e.corner[k], e.corner[k] + (k == e.along));
        m->marks[i] = zs_equation_range(equation, &box).flags &&
                      zs_search_signs(equation, box, UINT64_MAX) != ZS_ANY_SIGN;
    }
}

zs_status zs_mark_breaks(const zs_engine *engine, int level, zs_vertex_reader *read, const void *vertices,
                         uint64_t count, uint8_t *marks) {
    marking m = {.grid = &engine->grid, .level = level, .read = read, .vertices = vertices, .count = count};
    m.marks = marks;
    const zs_status status = zs_equation_pool_init(&m.equation_pool, engine, count / VERTICES_PER_TASK);
    if (status == ZS_OK)
        zs_pool_run(m.equation_pool.pool, mark_vertices, &m,
                    (count + VERTICES_PER_TASK - 1) / VERTICES_PER_TASK);
    zs_equation_pool_release(&m.equation_pool);
    return status == ZS_OK && m.equation_pool.cancelled ? ZS_CANCELLED : status;
}
