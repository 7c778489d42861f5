/* Finds the minimum and maximum of f in the box by branch and bound.
 *
 * For the minimum, a heap of boxes covers every point where f may be below best_value, an upper bound on a
 * value that f takes. The lowest of their enclosures bounds f from below. The lowest boxes are halved until
 * that bound is within the tolerance of best_value. The maximum is found as the minimum of -f. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/heartbeat.h"
#include "engine/backend/host.h"
#include "queries/bounds/bounds.h"
#include "svna/svna.h"

enum { SPLITS_PER_ROUND = 32, MAX_BOXES = 1 << 22 };
enum { BEAT_WORK = 1 << 22 }; /* Boxes times zs_model_cost per heartbeat: a few milliseconds. */
#define MAX_WORK 4e9          /* Boxes times zs_model_cost per extreme: a few seconds. */

typedef struct subbox {
    double lo[3], hi[3];
    double least, sample; /* A lower bound on sign * f, and an upper bound on it at the best point tried. */
    int split;            /* The axis to halve, or -1 if none can be halved. */
    unsigned flags;
} subbox;

static bool before(const subbox *a, const subbox *b) {
    return a->least != b->least ? a->least < b->least : a->sample < b->sample;
}

typedef subbox heap_item;
#include "base/heap.inl"

typedef struct search {
    const zs_grid *grid;
    zs_host_job job;
    size_t boxes_per_beat; /* A multiple of 8, which fills the lanes of any SIMD vector of doubles. */
    bool in_f32;           /* Coordinates must be rounded outward to floats. */
    double sign, tolerance, best_value;
    double lower_bound;             /* The lowest bound of any retired box. */
    unsigned some_flags, all_flags; /* The union and the intersection of the retired boxes' flags. */
    heap open;
} search;

static bool close_enough(const search *s, double least) {
    return least >= s->best_value || svna_f64_sub_up(s->best_value, least) <= s->tolerance;
}

static void retire(search *s, const subbox *p) {
    /* With fmin here, GCC 12 for aarch64 crashes as it vectorises the callers' loops. */
    if (p->least < s->lower_bound) s->lower_bound = p->least;
    s->some_flags |= p->flags;
    s->all_flags &= p->flags;
}

static void set_side(const search *s, zs_box_query *box, int axis, double lo, double hi) {
    const zs_constant32 outer =
        s->in_f32 ? zs_constant32_from((zs_enclosure){lo, hi, 0}) : (zs_constant32){0};
    box->lo[axis] = s->in_f32 ? outer.lo : lo;
    box->hi[axis] = s->in_f32 ? outer.hi : hi;
}

/* Encloses a point of the exact box near `at`. A face of that box may lie between two doubles. */
static void set_point(const search *s, zs_box_query *box, int axis, double at) {
    set_side(s, box, axis, fmin(at, s->grid->hi[axis].lo), fmax(at, s->grid->lo[axis].hi));
}

static double middle(const subbox *p, int axis) {
    return zs_enclosure_middle((zs_enclosure){p->lo[axis], p->hi[axis], 0});
}

/* Among the axes that f depends on, picks the one along which p is longest relative to the whole box. */
static int split_axis(const search *s, const subbox *p) {
    int best = -1;
    double longest = 0;
    for (int axis = 0; axis < s->grid->dimension; axis++) {
        const double mid = middle(p, axis),
                     share = (mid - p->lo[axis]) / (0.5 * s->grid->hi[axis].hi - 0.5 * s->grid->lo[axis].lo);
        const double resolution = s->in_f32 ? fabs(mid) * 0x1p-24 : 0;
        if (s->job.first.program.axes >> axis & 1 && mid - p->lo[axis] > resolution && mid < p->hi[axis] &&
            share > longest) {
            best = axis;
            longest = share;
        }
    }
    return best;
}

static zs_status enclose_boxes(const search *s, zs_box_query *boxes, size_t count) {
    for (size_t done = 0; done < count; done += s->boxes_per_beat) {
        const size_t size = count - done < s->boxes_per_beat ? count - done : s->boxes_per_beat;
        s->job.interpreter->boxes(&s->job.first, boxes + done, size);
        ZS_TRY(zs_heartbeat());
    }
    return ZS_OK;
}

/* Encloses f on each box, at its centre, and at the corner to which its slopes lead downhill. */
static zs_status examine(search *s, subbox *subboxes, size_t count) {
    zs_box_query whole[2 * SPLITS_PER_ROUND] = {0}, points[4 * SPLITS_PER_ROUND] = {0};
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++)
            set_side(s, &whole[i], axis, subboxes[i].lo[axis], subboxes[i].hi[axis]);
    ZS_TRY(enclose_boxes(s, whole, count));
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++) {
            set_point(s, &points[2 * i], axis, middle(&subboxes[i], axis));
            set_point(s, &points[2 * i + 1], axis,
                      s->sign * whole[i].slope[axis] < 0 ? subboxes[i].hi[axis] : subboxes[i].lo[axis]);
        }
    ZS_TRY(enclose_boxes(s, points, 2 * count));

    for (size_t i = 0; i < count; i++) {
        subbox *p = &subboxes[i];
        p->sample = INFINITY;
        for (const zs_box_query *point = points + 2 * i; point < points + 2 * i + 2; point++)
            if (!(point->f.flags & SVNA_MAYBE_UNDEFINED))
                p->sample = fmin(p->sample, s->sign > 0 ? point->f.hi : -point->f.lo);
        s->best_value = fmin(s->best_value, p->sample);
        p->flags = whole[i].f.flags;
        /* The parent's lower bound still holds. */
        p->least = p->flags & SVNA_NOWHERE_DEFINED
                       ? INFINITY
                       : fmax(p->least, s->sign > 0 ? whole[i].f.lo : -whole[i].f.hi);
        p->split = split_axis(s, p);
    }
    for (size_t i = 0; i < count; i++) {
        if (subboxes[i].split < 0 || close_enough(s, subboxes[i].least))
            retire(s, &subboxes[i]);
        else
            ZS_TRY(heap_push(&s->open, subboxes[i]));
    }
    return ZS_OK;
}

static zs_status find_least(search *s, double most) {
    subbox subboxes[2 * SPLITS_PER_ROUND] = {{.least = -INFINITY}};
    for (int axis = 0; axis < 3; axis++) {
        subboxes[0].lo[axis] = s->grid->lo[axis].lo;
        subboxes[0].hi[axis] = s->grid->hi[axis].hi;
    }
    size_t count = 1;
    for (double examined = 0; count; examined += (double)count) {
        ZS_TRY(examine(s, subboxes, count));
        /* A box that cannot be halved may already have made the tolerance unattainable. */
        const bool give_up = examined > most || (s->lower_bound == -INFINITY && examined > 1e4);
        for (count = 0; s->open.count && count < (size_t)2 * SPLITS_PER_ROUND && !give_up &&
                        !close_enough(s, s->open.items[0].least);
             count += 2) {
            const subbox p = subboxes[count] = subboxes[count + 1] = heap_pop(&s->open);
            subboxes[count].hi[p.split] = subboxes[count + 1].lo[p.split] = middle(&p, p.split);
        }
    }
    for (size_t i = 0; i < s->open.count; i++) retire(s, &s->open.items[i]);
    return ZS_OK;
}

/* The heap holds at most half of the boxes examined, and its capacity is at most twice what it holds. */
static double max_boxes(const zs_engine *engine) {
    const double most = fmin(MAX_BOXES, MAX_WORK / (double)zs_model_cost(engine->backend->model, 1) / 3);
    return engine->options.memory ? fmin(most, (double)engine->options.memory / sizeof(subbox)) : most;
}

zs_status zs_engine_extremes(zs_engine *engine, zs_method method, double tolerance, zs_enclosure *range) {
    ZS_HEARTBEAT_SCOPE(engine->options.progress, engine->options.progress_user, ZS_SEARCHING, ZS_SEARCHING);
    search searches[2];
    bool met = true;
    for (int i = 0; i < 2; i++) {
        search *s = &searches[i];
        *s = (search){.grid = &engine->grid,
                      .boxes_per_beat = 8 * (1 + BEAT_WORK / 8 / zs_model_cost(engine->backend->model, 1)),
                      .in_f32 = method.precision == ZS_PRECISION_F32,
                      .sign = i ? -1 : 1,
                      .tolerance = tolerance,
                      .best_value = INFINITY,
                      .lower_bound = INFINITY,
                      .all_flags = ~0u};
        ZS_TRY(zs_host_prepare(engine->backend, method, &s->job));
        const zs_status status = find_least(s, max_boxes(engine));
        free(s->open.items);
        ZS_TRY(status);
        met = met && close_enough(s, s->lower_bound);
    }
    /* The boxes of each search cover the whole box, so what either proves of all its boxes holds. */
    const search *low = &searches[0], *high = &searches[1];
    const unsigned nowhere = (low->all_flags | high->all_flags) & SVNA_NOWHERE_DEFINED;
    *range = (zs_enclosure){low->lower_bound, -high->lower_bound,
                            (low->some_flags & high->some_flags & SVNA_MAYBE_UNDEFINED) | nowhere};
    if (met || nowhere) return ZS_OK;
    return ZS_FAIL(
        ZS_LIMIT,
        "the range could not be found to within %g: the least value is from about %.17g to %.17g, and the "
        "greatest from about %.17g to %.17g. %s",
        tolerance, low->lower_bound, low->best_value, -high->best_value, -high->lower_bound,
        isinf(low->lower_bound) || isinf(high->lower_bound) ? "f may be unbounded, or overflow"
                                                            : "Ask for a larger tolerance or a smaller box");
}
