/* The least and the greatest value of f in the box, by branch and bound.
 *
 * For the least: the boxes in a heap cover every point where f may be below `reached`, an upper bound on a
 * value that f is known to take. The lowest of their enclosures bounds f from below. The lowest boxes are
 * halved until that bound is within the tolerance of `reached`. The greatest is the least of -f. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/heartbeat.h"
#include "engine/backend/host.h"
#include "queries/bounds/bounds.h"
#include "svna/svna.h"

enum { ROUND = 32, MOST_BOXES = 1 << 22 };
enum { BEAT_WORK = 1 << 22 }; /* boxes times zs_model_cost between two heartbeats: some milliseconds */
#define MOST_WORK 4e9         /* boxes times zs_model_cost, for each extreme: some seconds */

typedef struct piece {
    double lo[3], hi[3];
    double least, sample; /* of sign f: a bound from below, and about the value at its best point */
    int split;            /* the axis to halve; -1 if none can be */
    unsigned flags;
} piece;

static bool before(const piece *a, const piece *b) {
    return a->least != b->least ? a->least < b->least : a->sample < b->sample;
}

typedef piece heap_item;
#include "base/heap.inl"

typedef struct search {
    const zs_grid *grid;
    zs_host_job job;
    size_t boxes_per_beat;
    bool narrow; /* coordinates must be floats */
    double sign, tolerance, reached;
    double floor;                   /* the least bound among the pieces that were put aside */
    unsigned some_flags, all_flags; /* of those pieces */
    heap open;
} search;

static bool close_enough(const search *s, double least) {
    return least >= s->reached || svna_f64_sub_up(s->reached, least) <= s->tolerance;
}

static void put_aside(search *s, const piece *p) {
    s->floor = fmin(s->floor, p->least);
    s->some_flags |= p->flags;
    s->all_flags &= p->flags;
}

static void set_side(const search *s, zs_free_box *box, int axis, double lo, double hi) {
    const zs_constant32 outer =
        s->narrow ? zs_constant32_from((zs_enclosure){lo, hi, 0}) : (zs_constant32){0};
    box->lo[axis] = s->narrow ? outer.lo : lo;
    box->hi[axis] = s->narrow ? outer.hi : hi;
}

/* A box that holds a point of the true box, near `at`. A face may lie between two doubles. */
static void set_point(const search *s, zs_free_box *box, int axis, double at) {
    set_side(s, box, axis, fmin(at, s->grid->hi[axis].lo), fmax(at, s->grid->lo[axis].hi));
}

static double middle(const piece *p, int axis) {
    return zs_enclosure_middle((zs_enclosure){p->lo[axis], p->hi[axis], 0});
}

/* The axis that f depends on along which the piece is longest for its box. */
static int split_axis(const search *s, const piece *p) {
    int best = -1;
    double longest = 0;
    for (int axis = 0; axis < s->grid->dimension; axis++) {
        const double mid = middle(p, axis),
                     share = (mid - p->lo[axis]) / (0.5 * s->grid->hi[axis].hi - 0.5 * s->grid->lo[axis].lo);
        const double grain = s->narrow ? fabs(mid) * 0x1p-24 : 0;
        if (s->job.first.program.axes >> axis & 1 && mid - p->lo[axis] > grain && mid < p->hi[axis] &&
            share > longest) {
            best = axis;
            longest = share;
        }
    }
    return best;
}

static zs_status enclose_boxes(const search *s, zs_free_box *boxes, size_t count) {
    for (size_t done = 0; done < count; done += s->boxes_per_beat) {
        const size_t size = count - done < s->boxes_per_beat ? count - done : s->boxes_per_beat;
        s->job.interpreter->boxes(&s->job.first, boxes + done, size);
        ZS_TRY(zs_heartbeat());
    }
    return ZS_OK;
}

/* Encloses f on each piece, then at its centre and at the corner that its slopes point to. */
static zs_status examine(search *s, piece *pieces, size_t count) {
    zs_free_box whole[2 * ROUND] = {0}, points[4 * ROUND] = {0};
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            set_side(s, &whole[i], axis, pieces[i].lo[axis], pieces[i].hi[axis]);
    ZS_TRY(enclose_boxes(s, whole, count));
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++) {
            set_point(s, &points[2 * i], axis, middle(&pieces[i], axis));
            set_point(s, &points[2 * i + 1], axis,
                      s->sign * whole[i].slope[axis] < 0 ? pieces[i].hi[axis] : pieces[i].lo[axis]);
        }
    ZS_TRY(enclose_boxes(s, points, 2 * count));

    for (size_t i = 0; i < count; i++) {
        piece *p = &pieces[i];
        p->sample = INFINITY;
        for (const zs_free_box *point = points + 2 * i; point < points + 2 * i + 2; point++)
            if (!(point->f.flags & SVNA_MAYBE_UNDEFINED))
                p->sample = fmin(p->sample, s->sign > 0 ? point->f.hi : -point->f.lo);
        s->reached = fmin(s->reached, p->sample);
        p->flags = whole[i].f.flags;
        /* What held for its parent holds for it. */
        p->least = p->flags & SVNA_NOWHERE_DEFINED
                       ? INFINITY
                       : fmax(p->least, s->sign > 0 ? whole[i].f.lo : -whole[i].f.hi);
        p->split = split_axis(s, p);
    }
    for (size_t i = 0; i < count; i++) {
        if (pieces[i].split < 0 || close_enough(s, pieces[i].least))
            put_aside(s, &pieces[i]);
        else
            ZS_TRY(heap_push(&s->open, pieces[i]));
    }
    return ZS_OK;
}

static zs_status find_least(search *s, double most) {
    piece pieces[2 * ROUND] = {{.least = -INFINITY}};
    for (int axis = 0; axis < 3; axis++) {
        pieces[0].lo[axis] = s->grid->lo[axis].lo;
        pieces[0].hi[axis] = s->grid->hi[axis].hi;
    }
    size_t count = 1;
    for (double examined = 0; count; examined += (double)count) {
        ZS_TRY(examine(s, pieces, count));
        /* A piece that cannot be halved may already have put the tolerance out of reach. */
        const bool hopeless = examined > most || (s->floor == -INFINITY && examined > 1e4);
        for (count = 0; s->open.count && count < (size_t)2 * ROUND && !hopeless &&
                        !close_enough(s, s->open.items[0].least);
             count += 2) {
            const piece p = pieces[count] = pieces[count + 1] = heap_pop(&s->open);
            pieces[count].hi[p.split] = pieces[count + 1].lo[p.split] = middle(&p, p.split);
        }
    }
    for (size_t i = 0; i < s->open.count; i++) put_aside(s, &s->open.items[i]);
    return ZS_OK;
}

/* At most half of the boxes examined are in the heap at once, and it has room for at most twice as many. */
static double most_boxes(const zs_engine *engine) {
    const double most = fmin(MOST_BOXES, MOST_WORK / (double)zs_model_cost(engine->backend->model, 1) / 3);
    return engine->options.memory ? fmin(most, (double)engine->options.memory / sizeof(piece)) : most;
}

zs_status zs_engine_extremes(zs_engine *engine, zs_method method, double tolerance, zs_enclosure *range) {
    ZS_HEARTBEAT_SCOPE(engine->options.progress, engine->options.progress_user, ZS_SEARCHING, ZS_SEARCHING);
    /* A multiple of 8 boxes fills the lanes of any SIMD vector of doubles. */
    const size_t boxes_per_beat = 8 * (1 + BEAT_WORK / 8 / zs_model_cost(engine->backend->model, 1));
    search searches[2];
    bool met = true;
    for (int i = 0; i < 2; i++) {
        search *s = &searches[i];
        *s = (search){.grid = &engine->grid,
                      .boxes_per_beat = boxes_per_beat,
                      .narrow = method.precision == ZS_PRECISION_F32,
                      .sign = i ? -1 : 1,
                      .tolerance = tolerance,
                      .reached = INFINITY,
                      .floor = INFINITY,
                      .all_flags = ~0u};
        ZS_TRY(zs_host_prepare(engine->backend, method, &s->job));
        const zs_status status = find_least(s, most_boxes(engine));
        free(s->open.items);
        ZS_TRY(status);
        met = met && close_enough(s, s->floor);
    }
    /* The pieces of each search cover the box, so what either proves of them all holds. */
    const search *low = &searches[0], *high = &searches[1];
    const unsigned nowhere = (low->all_flags | high->all_flags) & SVNA_NOWHERE_DEFINED;
    *range = (zs_enclosure){low->floor, -high->floor,
                            (low->some_flags & high->some_flags & SVNA_MAYBE_UNDEFINED) | nowhere};
    if (met || nowhere) return ZS_OK;
    return ZS_FAIL(
        ZS_LIMIT,
        "the range could not be found to within %g: the least value is from about %.17g to %.17g, and the "
        "greatest from about %.17g to %.17g. %s",
        tolerance, low->floor, low->reached, -high->reached, -high->floor,
        isinf(low->floor) || isinf(high->floor) ? "f may be unbounded, or overflow"
                                                : "Ask for a larger tolerance or a smaller box");
}
