/* Traces the graph of f column by column. No samples are joined: each column is drawn wherever an enclosure
 * of f on it lies, so no spike is lost, and a pole or a jump leaves a gap. */
#include <stdlib.h>

#include "base/array.h"
#include "base/heartbeat.h"
#include "geometry/eval/evaluate.h"
#include "geometry/picture_model.h"
#include "render/plot/plot.h"

enum { SAMPLES = 512, MOST_HALVINGS = 24, MOST_BOXES = 256 };
#define MOST_WORK 4e7     /* in the units of zs_equation */
#define FARTHEST 0x1p1020 /* so that the height of the view is finite */

typedef struct stroke {
    int column;
    double lo, hi;
} stroke;

typedef struct tracing {
    zs_equation equation;
    double tolerance;      /* an enclosure may be this much taller than the graph */
    double floor, ceiling; /* nothing beyond these is shown */
    int column;
    ZS_ARRAY(stroke) strokes;
} tracing;

static zs_box box_on(zs_enclosure x) {
    return (zs_box){{x, zs_point(0), zs_point(0)}};
}

/* An approximation to f(x), or NaN. */
static double value_at(zs_equation *equation, double x) {
    const zs_box point = box_on(zs_point(x));
    const zs_ranges f = zs_equation_enclose(equation, &point, &(svna_f64_slopes){0});
    return f.count == 1 && zs_magnitude(f.at[0]) < FARTHEST ? zs_part_way(f.at[0], 0.5) : NAN;
}

/* ---- Tracing. ---- */

static zs_status add_stroke(tracing *t, zs_enclosure y) {
    stroke *last = t->strokes.count ? &t->strokes.items[t->strokes.count - 1] : NULL;
    if (!last || last->column != t->column || y.lo > last->hi || y.hi < last->lo)
        return ZS_PUSH(t->strokes, ((stroke){t->column, y.lo, y.hi}));
    last->lo = fmin(last->lo, y.lo);
    last->hi = fmax(last->hi, y.hi);
    return ZS_OK;
}

/* Whether halving x could visibly shrink the stroke. A continuous f takes every value between its ends. */
static bool is_loose(tracing *t, zs_enclosure x, const zs_ranges *f, bool continuous) {
    double height = 0;
    for (int i = 0; i < f->count; i++)
        height += fmax(fmin(f->at[i].hi, t->ceiling) - fmax(f->at[i].lo, t->floor), 0);
    if (height <= t->tolerance) return false;
    return !continuous ||
           !(height <= t->tolerance + fabs(value_at(&t->equation, x.hi) - value_at(&t->equation, x.lo)));
}

/* Subdivides breadth first, so that a column's budget is spread evenly over its loose enclosures. */
static zs_status trace_column(tracing *t, zs_enclosure column, uint64_t work_limit) {
    ZS_TRY(zs_heartbeat());
    struct part {
        zs_enclosure x;
        int halvings;
    } queue[MOST_BOXES] = {{column, 0}};
    for (int next = 0, end = 1; next < end; next++) {
        const uint64_t before = t->equation.work;
        const zs_enclosure x = queue[next].x;
        const zs_box box = box_on(x);
        svna_f64_slopes slopes;
        const zs_ranges f = zs_equation_enclose(&t->equation, &box, &slopes);
        const uint64_t promised = (t->equation.work - before) * (uint64_t)(end - next + 1);
        const double middle = zs_part_way(x, 0.5);
        if (end + 2 <= MOST_BOXES && queue[next].halvings < MOST_HALVINGS && x.lo < middle && middle < x.hi &&
            t->equation.work + promised < work_limit && is_loose(t, x, &f, !slopes.f.flags)) {
            queue[end++] = (struct part){{x.lo, middle, 0}, queue[next].halvings + 1};
            queue[end++] = (struct part){{middle, x.hi, 0}, queue[next].halvings + 1};
            continue;
        }
        for (int i = 0; i < f.count; i++) ZS_TRY(add_stroke(t, f.at[i]));
    }
    return ZS_OK;
}

/* ---- The pieces: the affine forms of f on equal parts of the x axis. ---- */

/* The affine form is left out if it overflowed, or if only intervals were asked for. */
static zs_plot_piece piece_of(svna_f64_form x, svna_f64_af1 f, bool affine) {
    const zs_enclosure range = affine ? svna_f64_af1_range(f) : f.bounds;
    const bool nowhere = svna_f64_interval_is_empty(range);
    const bool usable =
        affine && isfinite(f.form.centre) && isfinite(f.form.slope[0]) && isfinite(f.form.err);
    return (zs_plot_piece){.x = x.centre,
                           .radius = x.slope[0],
                           .centre = usable ? f.form.centre : 0,
                           .slope = usable ? f.form.slope[0] : 0,
                           .error = usable ? f.form.err : INFINITY,
                           .least = nowhere ? INFINITY : range.lo,
                           .most = nowhere ? -INFINITY : range.hi,
                           .broken = range.flags != 0};
}

static zs_status enclose_pieces(zs_plot *plot, const zs_equation *equation, const zs_grid *grid) {
    const int count = plot->options.pieces;
    const zs_tape *tape = &equation->tape;
    plot->pieces = calloc((size_t)count, sizeof *plot->pieces);
    svna_f64_af1 *values = plot->pieces ? zs_tape_values(tape, sizeof *values) : NULL;
    if (!values) return ZS_FAIL_MEMORY();
    for (uint32_t i = 3; i < zs_tape_first_result(tape); i++)
        values[i] = svna_f64_af1_constant(equation->values[i].f);
    const zs_enclosure box = {grid->lo[0].lo, grid->hi[0].hi, 0};
    for (int i = 0; i < count; i++) {
        const double from = zs_part_way(box, (double)i / count), to = zs_part_way(box, (i + 1.0) / count);
        /* Rounding may take x's form past the piece's ends, so its interval covers all of it in the box. */
        values[0] = svna_f64_af1_variable(0, svna_f64_interval_of(fmin(from, to), fmax(from, to)));
        const svna_f64_form x = values[0].form;
        values[0].bounds = svna_f64_interval_narrow(box, svna_f64_sub_down(x.centre, x.slope[0]),
                                                    svna_f64_add_up(x.centre, x.slope[0]));
        ZS_TAPE_RUN(tape, values, zs_step_af1, equation->graph);
        plot->pieces[i] = piece_of(x, values[tape->result], plot->affine);
    }
    plot->info.piece_count = count;
    free(values);
    return ZS_OK;
}

static zs_status find_pieces(zs_plot *plot, const zs_engine *engine) {
    if (!plot->options.pieces) return ZS_OK;
    const zs_model *model = engine->backend->model;
    zs_equation equation;
    zs_status status = zs_equation_lay_out(&equation, &model->graph, model->root, &engine->settings);
    if (status == ZS_OK) status = enclose_pieces(plot, &equation, &engine->grid);
    zs_equation_release_layout(&equation);
    return status;
}

/* ---- The vertical range. ---- */

static int compare_numbers(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Returns the range in which most of the graph lies, with a margin. It is shown if f is unbounded. Sets *seen
 * to the full range of the samples. */
static zs_enclosure usual_range(zs_equation *equation, zs_enclosure box, zs_enclosure *seen) {
    double values[SAMPLES];
    int count = 0;
    for (int i = 0; i < SAMPLES; i++) {
        values[count] = value_at(equation, zs_part_way(box, (i + 0.382) / SAMPLES));
        count += !isnan(values[count]);
    }
    if (!count) return *seen = (zs_enclosure){-1, 1, 0};
    qsort(values, (size_t)count, sizeof *values, compare_numbers);
    *seen = (zs_enclosure){values[0], values[count - 1], 0};
    const double lo = values[count / 10], hi = values[count - 1 - count / 10];
    return hi > lo ? (zs_enclosure){lo - (hi - lo) * 0.75, hi + (hi - lo) * 0.75, 0} : *seen;
}

/* Whether rounding errors would be visible in a view of that height. */
static bool is_noisy(zs_equation *equation, zs_enclosure box, double height) {
    int noisy = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const zs_box point = box_on(zs_point(zs_part_way(box, (i + 0.382) / SAMPLES)));
        const zs_enclosure f = zs_equation_range(equation, &point);
        noisy +=
            !svna_f64_interval_is_empty(f) && zs_width(f) > fmax(0x1p-14 * height, 0x1p-48 * zs_magnitude(f));
    }
    return noisy > 1;
}

/* The view shows the whole graph in each direction in which it is bounded, and the enclosures near it. */
static zs_enclosure choose_view(const zs_plot *plot, const tracing *t, zs_enclosure usual) {
    double lo = INFINITY, hi = -INFINITY;
    for (uint32_t i = 0; i < t->strokes.count; i++) {
        lo = fmin(lo, t->strokes.items[i].lo);
        hi = fmax(hi, t->strokes.items[i].hi);
    }
    if (!(fabs(lo) < FARTHEST)) lo = usual.lo;
    if (!(fabs(hi) < FARTHEST)) hi = usual.hi;
    if (plot->info.mode != ZS_PLOT_GRAPH) {
        lo = fmin(lo, 0);
        hi = fmax(hi, 0);
    }
    const double size = fmax(fabs(lo), fabs(hi)), height = hi - lo;
    if (size < 0x1p-1000) return (zs_enclosure){-1, 1, 0};
    if (!(height > 0x1p-46 * size)) return (zs_enclosure){lo - size / 2, hi + size / 2, 0};
    zs_enclosure view = {lo, hi, 0};
    for (int i = 0; i < plot->info.piece_count; i++) {
        const zs_plot_piece *p = &plot->pieces[i];
        const double extent = fabs(p->slope) + p->error;
        if (p->broken || fmin(2 * extent, p->most - p->least) > 16 * height) continue;
        view.lo = fmin(view.lo, fmax(isfinite(extent) ? p->centre - extent : p->least, lo - height / 4));
        view.hi = fmax(view.hi, fmin(isfinite(extent) ? p->centre + extent : p->most, hi + height / 4));
    }
    return (zs_enclosure){view.lo - height / 20, view.hi + height / 20, 0};
}

/* ---- The raster. ---- */

/* Interval arithmetic finds the rows that each stroke meets. Rows are closed intervals. */
static void paint_strokes(zs_raster *raster, const tracing *t, zs_enclosure bottom, zs_enclosure row_height) {
    for (uint32_t i = 0; i < t->strokes.count; i++) {
        const stroke *s = &t->strokes.items[i];
        const zs_enclosure rows =
            svna_f64_interval_div(svna_f64_interval_sub((zs_enclosure){s->lo, s->hi, 0}, bottom), row_height);
        const double first = fmax(ceil(rows.lo) - 1, 0), last = fmin(floor(rows.hi), raster->count[1] - 1);
        if (first > last) continue;
        for (int row = (int)first; row <= (int)last; row++)
            raster->cells[(size_t)row * raster->count[0] + s->column] = ZS_MAY_BE_ZERO;
    }
}

static zs_status trace(zs_plot *plot, tracing *t, const zs_grid *grid, int level) {
    zs_raster *raster = &plot->graph;
    const bool has_y_range = grid->dimension == 2;
    zs_enclosure seen = {grid->lo[1].lo, grid->hi[1].hi, 0};
    const zs_enclosure box = {grid->lo[0].lo, grid->hi[0].hi, 0};
    zs_enclosure usual = has_y_range ? seen : usual_range(&t->equation, box, &seen);
    if (is_noisy(&t->equation, box, zs_width(usual))) {
        ZS_TRY(zs_equation_raise_precision(&t->equation));
        if (!has_y_range) usual = usual_range(&t->equation, box, &seen);
    }
    t->floor = has_y_range ? seen.lo : -INFINITY;
    t->ceiling = has_y_range ? seen.hi : INFINITY;
    t->tolerance =
        fmax(fmin(zs_width(seen), zs_width(usual)) / 2 / raster->count[1], 0x1p-48 * zs_magnitude(usual));
    for (t->column = 0; t->column < raster->count[0]; t->column++)
        ZS_TRY(trace_column(t, zs_grid_span(grid, 0, level, t->column, t->column + 1),
                            t->equation.work + (uint64_t)(MOST_WORK / raster->count[0])));
    zs_enclosure bottom = {grid->lo[1].lo, grid->lo[1].hi, 0},
                 height = {grid->root[1].lo, grid->root[1].hi, 0};
    if (!has_y_range) {
        const zs_enclosure view = choose_view(plot, t, usual);
        plot->info.lo[1] = view.lo;
        plot->info.hi[1] = view.hi;
        plot->side[1] = zs_width(view);
        bottom = zs_point(view.lo);
        height = svna_f64_interval_sub(zs_point(view.hi), bottom);
    }
    paint_strokes(raster, t, bottom, svna_f64_interval_mul(height, zs_point(ldexp(1, -level))));
    return ZS_OK;
}

zs_status zs_plot_find_graph(zs_plot *plot, const zs_engine *engine) {
    /* The graph uses the engine's level only when each cell is one pixel. */
    const int level =
        zs_plot_has_pixel_cells(plot) ? plot->raster_level : zs_plot_level_for(zs_plot_longer_side(plot));
    zs_raster *raster = &plot->graph;
    *raster = zs_raster_of(plot, engine, level);
    if (plot->dimension == 1) {
        raster->count[1] = 1 << level;
        raster->share[1] = ldexp(1, -level);
    }
    raster->cells = calloc((size_t)raster->count[0], (size_t)raster->count[1]);
    if (!raster->cells) return ZS_FAIL_MEMORY();
    tracing t = {0};
    zs_model *model = NULL;
    zs_status status = find_pieces(plot, engine);
    if (status == ZS_OK)
        status = zs_model_for_pictures(&model, engine->backend->model, zs_grid_magnitude(&engine->grid, 0));
    if (status == ZS_OK) status = zs_equation_init(&t.equation, model, &engine->settings);
    t.equation.is_for_picture = true;
    if (status == ZS_OK) status = trace(plot, &t, &engine->grid, level);
    zs_equation_release(&t.equation);
    zs_model_destroy(model);
    free(t.strokes.items);
    return status;
}
