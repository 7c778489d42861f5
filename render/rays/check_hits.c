/* Checks the hits of rays that stopped without proof of a zero, where f may have a pole or a jump. The host
 * examines the octree cells along such a ray, as a plot does its pixels, and advances the ray through those
 * that it proves free of zeros. Neighbouring rays cross the same cells, so each thread caches its
 * verdicts. */
#include <stdlib.h>
#include <string.h>

#include "base/heartbeat.h"
#include "engine/breaks.h"
#include "render/rays/scene.h"

enum {
    VERDICTS = 1 << 14,
    ROWS_A_TASK = 4,
    NEAR = 16,      /* in tolerances: the farthest from a pole or jump that it can stop a ray */
    FINEST_CELL = 8 /* cells are divided down to one tolerance over this */
};

/* FREE cells have nothing to hit. UNBROKEN cells have no pole, jump or undefined point nearby. */
typedef enum verdict { UNKNOWN, FREE, UNBROKEN, UNDECIDED } verdict;

typedef struct cell {
    int64_t index[3];
    int level;
    verdict verdict;
} cell;

typedef struct examination {
    zs_equation_pool equation_pool;
    const zs_pass *pass;
    const zs_grid *grid;
    zs_hit_check *checks;
    size_t width, height;
    uint8_t rows[ZS_MOST_PIXELS_A_SIDE]; /* a copy of zs_pass.check_rows */
    int deepest;
    /* Each cell is widened by this much for the proof. That covers the device's path, which is within the
     * pass's slack of the line, and the small steps that move a ray into the next cell. */
    double margins[3];
    cell *cells; /* the cache: VERDICTS entries for each thread */
} examination;

static zs_box box_around(const examination *e, const cell *c, double radius) {
    zs_box box;
    for (int k = 0; k < 3; k++) {
        const zs_enclosure span = zs_grid_span(e->grid, k, c->level, c->index[k], c->index[k] + 1);
        const double wider = e->margins[k] + radius;
        box.side[k] = (zs_enclosure){fmax(span.lo - wider, e->grid->lo[k].lo),
                                     fmin(span.hi + wider, e->grid->hi[k].hi), 0};
    }
    return box;
}

/* Whether a cell has nothing to hit. A solid's boundary may also lie at a pole, a jump or the edge of f's
 * domain, but not at a 0 / 0 that has a limit. */
static bool is_free(const examination *e, zs_equation *equation, const cell *c) {
    const zs_box box = box_around(e, c, 0);
    const zs_ranges f = zs_equation_enclose(equation, &box, &(svna_f64_slopes){0});
    if (!f.never_zero || e->pass->sees == ZS_SEES_ZEROS || !(zs_signs_of(&f) & ZS_MAY_BE_NEGATIVE))
        return f.never_zero;
    equation->fills_in_limits = true;
    const zs_enclosure filled = zs_equation_range(equation, &box);
    equation->fills_in_limits = false;
    return zs_signs_of(&f) == ZS_MAY_BE_NEGATIVE && !(filled.flags & SVNA_MAYBE_UNDEFINED);
}

static verdict judge(const examination *e, cell c, int worker) {
    const uint64_t hash = zs_cell_mix(
        zs_cell_mix(zs_cell_mix((uint64_t)c.index[0] * 64 + (uint64_t)c.level) + (uint64_t)c.index[1]) +
        (uint64_t)c.index[2]);
    cell *kept = &e->cells[(size_t)worker * VERDICTS + hash % VERDICTS];
    bool same = kept->verdict != UNKNOWN && kept->level == c.level;
    for (int k = 0; k < 3; k++) same &= kept->index[k] == c.index[k];
    if (same) return kept->verdict;
    zs_equation *equation = (zs_equation *)&e->equation_pool.equations[worker];
    const zs_box around = box_around(e, &c, NEAR * e->pass->tolerance);
    c.verdict = !zs_equation_range(equation, &around).flags ? UNBROKEN
                : is_free(e, equation, &c)                  ? FREE
                                                            : UNDECIDED;
    *kept = c;
    return c.verdict;
}

/* Returns the time at which the ray leaves the largest free cell that contains it at `time`. Returns `time`
 * itself if there is no such cell, or if no pole or jump is near. */
static double leave_free_cell(const examination *e, const zs_clipped_ray *clipped, double time, int worker) {
    const double side = (double)e->pass->context.frame.side;
    for (cell c = {.level = 0}; c.level <= e->deepest; c.level++) {
        const double count = ldexp(1, c.level);
        double exit = INFINITY;
        for (int k = 0; k < 3; k++) {
            const double index =
                fmin(floor((clipped->start[k] + time * clipped->speed[k]) / side * count), count - 1);
            exit = fmin(exit, ((index + 1) / count * side - clipped->start[k]) / clipped->speed[k]);
            c.index[k] = (int64_t)(clipped->mirrored >> k & 1 ? count - 1 - index : index);
        }
        const verdict v = judge(e, c, worker);
        if (v == FREE) return fmax(exit, time) * (1 + 0x1p-50) + DBL_MIN;
        if (v == UNBROKEN) break;
    }
    return time;
}

/* An approximation to f on the ray at that time, or NaN. */
static double value_at(const examination *e, const zs_clipped_ray *clipped, double time, int worker) {
    const zs_pass *pass = e->pass;
    zs_box point;
    for (int k = 0; k < 3; k++) {
        const double way = (clipped->start[k] + time * clipped->speed[k]) / pass->density[k];
        point.side[k] = zs_point(clipped->mirrored >> k & 1 ? pass->hi[k] - way : pass->lo[k] + way);
    }
    const zs_enclosure f = zs_equation_range((zs_equation *)&e->equation_pool.equations[worker], &point);
    return svna_f64_interval_is_empty(f) ? NAN : zs_part_way(f, 0.5);
}

/* Whether f crosses 0 there almost linearly. On a long tape this is far cheaper than examining cells. */
static bool looks_like_zero(const examination *e, const zs_clipped_ray *clipped, double time, int worker) {
    const double before = value_at(e, clipped, time - 1, worker),
                 after = value_at(e, clipped, time + 1, worker);
    const double small = fabs(after - before) / 8;
    return before * after < 0 && fabs(value_at(e, clipped, time - 0.125, worker)) < small &&
           fabs(value_at(e, clipped, time + 0.125, worker)) < small;
}

static void examine(const examination *e, uint64_t pixel, int worker) {
    const zs_pass *pass = e->pass;
    zs_hit_check *check = &e->checks[pixel];
    zs_clipped_ray clipped;
    check->state = ZS_CHECK_CONFIRMED;
    if (!zs_clip_ray(pass, (int)(pixel % e->width), (int)(pixel / e->width), &clipped)) return;
    if (e->pass->tree.level && looks_like_zero(e, &clipped, check->time, worker)) return;
    double end = clipped.length, time = check->time;
    for (int k = 0; k < 3; k++)
        end = fmin(end, ((double)pass->context.frame.side - clipped.start[k]) / clipped.speed[k]);
    for (double before = -1; time > before && time < end;) {
        before = time;
        time = leave_free_cell(e, &clipped, time, worker);
    }
    /* A shorter advance could be lost in the device's rounding, and the hit is then within tolerance. */
    if (time >= end)
        *check = (zs_hit_check){2 * end + 1, ZS_CHECK_RESUME};
    else if (time > check->time + pass->finest)
        *check = (zs_hit_check){time, ZS_CHECK_RESUME};
}

static void examine_some(void *context, uint64_t task, int worker) {
    examination *e = context;
    for (size_t row = task * ROWS_A_TASK; row < (task + 1) * ROWS_A_TASK && row < e->height; row++)
        for (size_t i = row * e->width; e->rows[row] && i < (row + 1) * e->width; i++)
            if (e->checks[i].state == ZS_CHECK_PENDING &&
                !zs_equation_pool_cancelled(&e->equation_pool, worker))
                examine(e, i, worker);
}

static zs_status examine_all(examination *e, const zs_object *object, uint64_t pending) {
    const zs_pass *pass = e->pass;
    const zs_bounds box = zs_object_box(object);
    e->deepest = ilogb(FINEST_CELL * zs_bounds_longest_side(&box) / pass->tolerance) + 1;
    for (int k = 0; k < 3; k++)
        e->margins[k] = 2 * pass->context.slack[k] + 0x1p-46 * zs_grid_magnitude(e->grid, k);
    zs_status status = zs_equation_pool_init(&e->equation_pool, object->engine, pending / 64);
    if (status == ZS_OK &&
        !(e->cells = calloc((size_t)e->equation_pool.threads * VERDICTS, sizeof *e->cells)))
        status = ZS_FAIL_MEMORY();
    if (status == ZS_OK)
        zs_pool_run(e->equation_pool.pool, examine_some, e, (e->height + ROWS_A_TASK - 1) / ROWS_A_TASK);
    free(e->cells);
    zs_equation_pool_release(&e->equation_pool);
    return status == ZS_OK && e->equation_pool.cancelled ? ZS_CANCELLED : status;
}

static uint64_t count_in_state(const examination *e, uint32_t state) {
    uint64_t count = 0;
    for (size_t row = 0; row < e->height; row++)
        for (size_t i = row * e->width; e->rows[row] && i < (row + 1) * e->width; i++)
            count += e->checks[i].state == state;
    return count;
}

/* ---- Copies between the device and the host. Only the few rows with pending checks are copied. ---- */

typedef zs_status mover(zs_backend *backend, void *to, const void *from, size_t bytes);

static zs_status move_rows(const examination *e, zs_backend *backend, mover *move, void *to, const void *from,
                           size_t pixel_size) {
    const size_t row_size = e->width * pixel_size;
    for (size_t first = 0, end; first < e->height && to != from; first = end + 1) {
        for (end = first; end < e->height && e->rows[end];) end++;
        if (end > first)
            ZS_TRY(move(backend, (char *)to + first * row_size, (const char *)from + first * row_size,
                        (end - first) * row_size));
    }
    return ZS_OK;
}

static zs_status clear_rows(zs_backend *backend, const zs_object *object) {
    static const uint8_t none[ZS_MOST_PIXELS_A_SIDE];
    ZS_TRY(backend->ops->upload(backend, object->check_rows.data, none, sizeof none));
    return backend->ops->finish(backend);
}

zs_status zs_reserve_hit_checks(zs_backend *first, zs_object *object, uint64_t pixels) {
    ZS_TRY(zs_make_room(first, &object->checks, pixels, sizeof(zs_hit_check)));
    if (!object->check_rows.data) {
        ZS_TRY(zs_memory_take(first, ZS_MOST_PIXELS_A_SIDE, 1, &object->check_rows));
        ZS_TRY(clear_rows(first, object));
    }
    object->pass.checks = object->checks.data;
    object->pass.check_rows = object->check_rows.data;
    return ZS_OK;
}

/* e->pass points to host arrays. On the CPU back end these are the same as the arrays of `pass`. */
static zs_status examine_rows(examination *e, zs_scene *scene, zs_object *object, const zs_pass *pass) {
    zs_backend *backend = zs_scene_backend(scene);
    ZS_TRY(move_rows(e, backend, backend->ops->download, e->checks, pass->checks, sizeof(zs_hit_check)));
    ZS_TRY(move_rows(e, backend, backend->ops->download, e->pass->shadows, pass->shadows,
                     sizeof(zs_shadow_ray)));
    ZS_TRY(examine_all(e, object, count_in_state(e, ZS_CHECK_PENDING)));
    if (!pass->shadows) scene->host_hits += count_in_state(e, ZS_CHECK_CONFIRMED);
    ZS_TRY(move_rows(e, backend, backend->ops->upload, pass->checks, e->checks, sizeof(zs_hit_check)));
    return clear_rows(backend, object);
}

zs_status zs_check_hits(zs_scene *scene, zs_object *object, const zs_pass *pass, bool *any) {
    zs_backend *backend = zs_scene_backend(scene);
    zs_pass on_host = *pass;
    examination e = {.pass = &on_host,
                     .grid = &object->engine->grid,
                     .checks = pass->checks,
                     .width = (size_t)zs_pass_width(pass),
                     .height = (size_t)zs_pass_height(pass)};
    ZS_TRY(backend->ops->download(backend, e.rows, pass->check_rows, sizeof e.rows));
    *any = memchr(e.rows, 1, e.height);
    if (!*any) return ZS_OK;
    ZS_HEARTBEAT_SCOPE(scene->options.progress, scene->options.progress_user, -1, -1);
    if (backend->can.host_memory) return examine_rows(&e, scene, object, pass);
    e.checks = malloc(e.width * e.height * sizeof *e.checks);
    on_host.shadows = pass->shadows ? malloc(e.width * e.height * sizeof *pass->shadows) : NULL;
    const zs_status status = e.checks && (on_host.shadows || !pass->shadows)
                                 ? examine_rows(&e, scene, object, pass)
                                 : ZS_FAIL_MEMORY();
    free(e.checks);
    free(on_host.shadows);
    return status;
}
