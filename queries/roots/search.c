/* Narrows and bisects boxes, depth first, until each is proven free of roots or can be resolved no further.
 * Only a proof discards a box. The stopping rules decide only how large the kept boxes are. */
#include <inttypes.h>

#include "base/heartbeat.h"
#include "queries/roots/system.h"

enum { MAX_UNPROVEN = 1 << 15, TRIES_BETWEEN_CHECKS = 1 << 14, MIN_STALLS = 4 };

/* Boxes are cut slightly off centre, so that round numbers seldom fall on a cut. */
#define CUT 0.4903926402016152

typedef struct search {
    zs_system *system;
    ZS_ARRAY(zs_box) waiting;
    uint64_t tried, max_boxes, work_limit;
    uint32_t unproven;
    double checkpoint_x;       /* The position of the last progress check. A 1D search runs left to right. */
    uint64_t checkpoint_tried; /* The value of `tried` at that check. */
    uint32_t new_roots;        /* The number of roots found since that check. */
    uint64_t stalls;           /* The number of consecutive checks without progress. */
    zs_enclosure skipped;      /* The last interval that was kept without being searched. */
} search;

/* Returns the longest axis that is worth cutting, or -1. In a system, the rounding error of the largest
 * coordinate also affects the others, so they are not cut below its precision. */
static int axis_to_cut(const zs_system *system, const zs_box *box) {
    double relative_magnitude = 0, longest = 0;
    for (int k = 0; k < system->dimension && system->dimension > 1; k++) {
        const double side = zs_width(system->box.side[k]);
        relative_magnitude =
            fmax(relative_magnitude, fmax(zs_magnitude(box->side[k]), 0x1p-50 * fmin(side, 1)) / side);
    }
    int axis = -1;
    for (int k = 0; k < system->dimension; k++) {
        const double side = zs_width(system->box.side[k]), width = zs_width(box->side[k]);
        const double least =
            2 * DBL_EPSILON * fmax(zs_magnitude(box->side[k]), relative_magnitude * side) + DBL_MIN;
        if (width > least && (axis < 0 || width / side > longest)) {
            axis = k;
            longest = width / side;
        }
    }
    return axis;
}

static bool passes_for_zero(zs_equation *equation, const zs_box *point, bool nearly) {
    const zs_enclosure f = zs_equation_range(equation, point);
    if (nearly) return !zs_is_clear_of_zero(f);
    return svna_f64_interval_possibly_zero(f) && !zs_pieces_miss_zero(equation, point);
}

/* Returns whether points all over the box could be roots, so that cutting it would discard almost nothing. */
static bool is_all_noise(zs_system *system, const zs_box *box, bool nearly) {
    static const double parts[][3] = {
        {0.61, 0.29, 0.83}, {0, 0, 0}, {1, 1, 1}, {0.29, 0.83, 0.43}, {0.83, 0.43, 0.13}};
    for (size_t p = 0; p < sizeof parts / sizeof *parts; p++) {
        zs_box point;
        for (int k = 0; k < 3; k++) point.side[k] = zs_point(zs_part_way(box->side[k], parts[p][k]));
        for (int i = 0; i < system->dimension; i++)
            if (!passes_for_zero(&system->equations[i], &point, nearly)) return false;
    }
    return true;
}

/* Rounding errors may be far smaller elsewhere in the box than at its centre, so in 1D other points must
 * confirm ZS_IN_NOISE. In a system, such points would miss the curve along which the noise lies. */
static bool is_resolved(zs_system *system, const zs_box *box, bool in_noise) {
    if (in_noise && system->dimension == 1) return is_all_noise(system, box, true);
    return zs_system_fits(system, box, 0x1p-10, 0x1p-24) && (in_noise || is_all_noise(system, box, false));
}

static bool is_zero_throughout(zs_equation *equation, zs_enclosure x) {
    const zs_box box = {{x}}, centre = zs_box_part_way(&box, 0.5);
    const svna_f64_slopes f = zs_equation_slopes(equation, &box);
    return !f.f.flags && f.d[0].lo == 0 && f.d[0].hi == 0 && zs_is_zero(zs_equation_range(equation, &centre));
}

/* Fails if f is proven zero on an interval in 1D. The message reports as much of it as can be proven. */
static zs_status refuse_if_zero_interval(zs_system *system, const zs_box *box) {
    zs_enclosure x = {zs_part_way(box->side[0], 0.25), zs_part_way(box->side[0], 0.75), 0};
    if (system->dimension > 1 || x.lo >= x.hi || !is_zero_throughout(system->equations, x)) return ZS_OK;
    const zs_enclosure all = system->box.side[0];
    for (int halvings = 0; halvings < 50; halvings++) {
        const double step = ldexp(zs_width(all), -halvings);
        const zs_enclosure above = {x.hi, fmin(x.hi + step, all.hi), 0},
                           below = {fmax(x.lo - step, all.lo), x.lo, 0};
        if (is_zero_throughout(system->equations, above)) x.hi = above.hi;
        if (is_zero_throughout(system->equations, below)) x.lo = below.lo;
    }
    return ZS_FAIL(ZS_LIMIT, "the roots are not isolated: there is a whole interval of solutions with %s",
                   zs_describe_place(system, &(zs_box){{x}}).text);
}

static zs_status refuse_dense_roots(const zs_system *system, const zs_box *box) {
    const zs_box centre = zs_box_part_way(box, 0.5);
    return ZS_FAIL(ZS_LIMIT,
                   "the roots cannot be isolated near %s: there seems to be a whole %s of solutions, or more "
                   "roots than f64 can tell apart",
                   zs_describe_place(system, &centre).text, zs_describe_continuum(system));
}

/* In 1D, returns whether the box is too far from the last cluster to be a fragment of the same root. */
static bool stands_apart(const zs_system *system, const zs_box *box) {
    if (!system->clusters.count) return true;
    const zs_enclosure last = system->clusters.items[system->clusters.count - 1].box.side[0];
    return box->side[0].lo - last.hi > 0x1p20 * (zs_width(last) + zs_width(box->side[0]));
}

static zs_status keep(search *s, zs_box box) {
    zs_system *system = s->system;
    const bool unique = zs_newton_prove(system, &box);
    if (!unique) ZS_TRY(refuse_if_zero_interval(system, &box));
    if (!unique && ++s->unproven > MAX_UNPROVEN) return refuse_dense_roots(system, &box);
    s->new_roots += unique || stands_apart(system, &box);
    return ZS_PUSH(system->clusters, ((zs_cluster){box, unique ? ZS_ROOT_UNIQUE : ZS_ROOT_POSSIBLE, unique}));
}

static zs_status count_try(search *s, const zs_box *box) {
    const zs_system *system = s->system;
    if (s->max_boxes ? s->tried < s->max_boxes : zs_system_work(system) < s->work_limit) {
        s->tried++;
        return ZS_OK;
    }
    const zs_box centre = zs_box_part_way(box, 0.5);
    return ZS_FAIL(ZS_LIMIT,
                   "the search for roots stopped near %s, after %" PRIu64 " boxes and %" PRIu32
                   " roots: they may not be isolated; otherwise use a smaller box, or raise max-cells",
                   zs_describe_place(system, &centre).text, s->tried, system->clusters.count - s->unproven);
}

static zs_status examine(search *s, zs_box box) {
    zs_system *system = s->system;
    zs_narrowing outcome = ZS_NARROWED;
    while (outcome == ZS_NARROWED) {
        ZS_TRY(count_try(s, &box));
        outcome = zs_newton_narrow(system, &box);
    }
    if (outcome == ZS_NO_ROOT) return ZS_OK;
    const int axis = axis_to_cut(system, &box);
    if (axis < 0 || is_resolved(system, &box, outcome == ZS_IN_NOISE)) return keep(s, box);
    zs_box upper = box;
    upper.side[axis].lo = box.side[axis].hi = zs_part_way(box.side[axis], CUT);
    ZS_TRY(ZS_PUSH(s->waiting, upper));
    return ZS_PUSH(s->waiting, box);
}

/* Where terms cancel, as in tan(x) - 1 / cos(x), a short interval may need endless boxes. If the search has
 * long been slow and found nothing new, it keeps the interval just ahead as a possible root, and skips
 * further each time. */
static zs_status check_progress(search *s, double x) {
    zs_system *system = s->system;
    if (s->tried - s->checkpoint_tried < TRIES_BETWEEN_CHECKS) return ZS_OK;
    const double side = zs_width(system->box.side[0]), gained = x - s->checkpoint_x;
    const bool is_slow = gained < 0x1p-14 * side;
    if (is_slow && s->new_roots > 256 && gained < 0x1p-30 * fmin(fabs(x), side))
        return refuse_dense_roots(system, &(zs_box){{zs_point(x)}});
    s->stalls = is_slow && !s->new_roots ? s->stalls + 1 : 0;
    const double start = s->checkpoint_x == s->skipped.hi ? s->skipped.lo : x;
    const double end = fmin(x + fmax(4 * gained, x - start), system->box.side[0].hi);
    const bool skips =
        s->stalls > MIN_STALLS + s->max_boxes / 16 / TRIES_BETWEEN_CHECKS && end - start < 0x1p-8 * side;
    s->checkpoint_x = skips ? end : x;
    s->checkpoint_tried = s->tried;
    s->new_roots = 0;
    if (!skips) return ZS_OK;
    s->skipped = (zs_enclosure){start, end, 0};
    s->unproven++;
    return ZS_PUSH(system->clusters, ((zs_cluster){{{s->skipped}}, ZS_ROOT_POSSIBLE, false}));
}

static zs_status examine_next(search *s) {
    ZS_TRY(zs_heartbeat());
    zs_box box = s->waiting.items[--s->waiting.count];
    if (s->system->dimension == 1) {
        ZS_TRY(check_progress(s, fmax(box.side[0].lo, s->skipped.hi)));
        if (box.side[0].hi <= s->skipped.hi) return ZS_OK;
        box.side[0].lo = fmax(box.side[0].lo, s->skipped.hi);
    }
    return examine(s, box);
}

zs_status zs_search(zs_system *system, const zs_box *box, uint64_t max_boxes, uint64_t work_limit) {
    search s = {.system = system,
                .max_boxes = max_boxes,
                .work_limit = work_limit,
                .checkpoint_x = box->side[0].lo,
                .skipped.hi = -INFINITY};
    zs_status status = examine(&s, *box);
    while (status == ZS_OK && s.waiting.count) status = examine_next(&s);
    free(s.waiting.items);
    return status;
}
