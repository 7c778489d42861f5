/* Turns the boxes that the search kept into the answer: merges them, proves roots in them, and sorts them. */
#include <stdio.h>
#include <string.h>

#include "queries/roots/system.h"

zs_place_text zs_describe_place(const zs_system *system, const zs_box *box) {
    zs_place_text out = {""};
    for (int k = 0, at = 0; k < system->dimension; k++) {
        const zs_enclosure x = box->side[k];
        const int digits = zs_width(x) > 0 && zs_width(x) < 1e-3 * zs_magnitude(x) ? 15 : 6;
        char lo[32], hi[32];
        (void)snprintf(lo, sizeof lo, "%.*g", digits, fabs(x.lo) > 1e-12 * zs_width(x) ? x.lo : 0);
        (void)snprintf(hi, sizeof hi, "%.*g", digits, fabs(x.hi) > 1e-12 * zs_width(x) ? x.hi : 0);
        const bool point = strcmp(lo, hi) == 0;
        at += snprintf(out.text + at, sizeof out.text - (size_t)at, "%s%c %s %s%s%s", k ? ", " : "", "xyz"[k],
                       point ? "=" : "from", lo, point ? "" : " to ", point ? "" : hi);
    }
    return out;
}

static int by_low_end(const void *a, const void *b, void *axis) {
    const int k = *(const int *)axis;
    const double x = ((const zs_cluster *)a)->box.side[k].lo, y = ((const zs_cluster *)b)->box.side[k].lo;
    return (x > y) - (x < y);
}

/* Returns the distance along an axis within which an unproven cluster merges with others. Rounding errors
 * break the edge of a multiple root into many tiny boxes. */
static double merge_distance(const zs_system *system, const zs_cluster *c, int axis) {
    if (c->status == ZS_ROOT_UNIQUE) return 0;
    if (system->dimension == 1) return 4 * zs_width(c->box.side[0]);
    return 2 * zs_system_extent(system, &c->box) * zs_width(system->box.side[axis]);
}

static bool belong_together(zs_system *system, const zs_cluster *a, const zs_cluster *b) {
    if (zs_boxes_meet(&a->box, &b->box)) return true;
    if (a->status == ZS_ROOT_UNIQUE || b->status == ZS_ROOT_UNIQUE) return false;
    zs_box gap;
    for (int k = 0; k < 3; k++) {
        gap.side[k] = (zs_enclosure){fmin(a->box.side[k].hi, b->box.side[k].hi),
                                     fmax(a->box.side[k].lo, b->box.side[k].lo), 0};
        if (zs_width(gap.side[k]) > fmax(merge_distance(system, a, k), merge_distance(system, b, k)))
            return false;
    }
    if (system->dimension > 1 || zs_width(gap.side[0]) <= 0x1p-48 * zs_magnitude(gap.side[0])) return true;
    /* In 1D, across a gap of more than a few doubles, they merge unless f exceeds its rounding error. */
    gap = zs_box_part_way(&gap, 0.5);
    const zs_enclosure f = zs_equation_range(system->equations, &gap);
    return f.flags || !zs_is_clear_of_zero(f);
}

static bool is_absorbed(const zs_cluster *c) {
    return svna_f64_interval_is_empty(c->box.side[0]);
}

/* Merges into cluster i the later (step 1) or earlier (step -1) ones along the axis that belong with it. */
static void absorb(zs_system *system, int64_t i, int axis, int step) {
    zs_cluster *c = system->clusters.items;
    for (int64_t j = i + step; j >= 0 && j < system->clusters.count; j += step) {
        const zs_enclosure mine = c[i].box.side[axis], other = c[j].box.side[axis];
        if (fmax(other.lo - mine.hi, mine.lo - other.hi) > merge_distance(system, &c[i], axis)) break;
        if (is_absorbed(&c[j]) || !belong_together(system, &c[i], &c[j])) continue;
        const bool exists = c[i].status != ZS_ROOT_POSSIBLE || c[j].status != ZS_ROOT_POSSIBLE;
        c[i] =
            (zs_cluster){zs_box_hull(c[i].box, &c[j].box), exists ? ZS_ROOT_EXISTS : ZS_ROOT_POSSIBLE, false};
        c[j].box.side[0].flags = SVNA_NOWHERE_DEFINED;
    }
}

/* Returns whether it merged any clusters. If it did not, no two clusters overlap. */
static bool sweep(zs_system *system, int axis, int step) {
    zs_cluster *c = system->clusters.items;
    const uint32_t count = system->clusters.count;
    qsort_r(c, count, sizeof *c, by_low_end, &axis);
    for (int64_t i = step > 0 ? 0 : count - 1; i >= 0 && i < count; i += step)
        if (!is_absorbed(&c[i])) absorb(system, i, axis, step);
    system->clusters.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!is_absorbed(&c[i])) c[system->clusters.count++] = c[i];
    return system->clusters.count < count;
}

static bool join(zs_system *system) {
    zs_box all = system->clusters.items[0].box;
    for (uint32_t i = 1; i < system->clusters.count; i++)
        all = zs_box_hull(all, &system->clusters.items[i].box);
    int axis = 0;
    for (int k = 1; k < system->dimension; k++)
        if (zs_width(all.side[k]) > zs_width(all.side[axis])) axis = k;
    return sweep(system, axis, 1) || sweep(system, axis, -1);
}

/* Miranda's theorem: continuous functions have a common zero in a box if each has opposite signs on the two
 * faces across an axis of its own. */
static bool changes_sign(zs_system *system, const zs_box *box) {
    unsigned axes = 0;
    for (int i = 0; i < system->dimension; i++) {
        zs_equation *equation = &system->equations[i];
        if (zs_equation_range(equation, box).flags) return false;
        for (int k = 0; k < system->dimension; k++) {
            zs_box low = *box, high = *box;
            low.side[k].hi = box->side[k].lo;
            high.side[k].lo = box->side[k].hi;
            const double product = svna_f64_interval_known_sign(zs_equation_range(equation, &low)) *
                                   svna_f64_interval_known_sign(zs_equation_range(equation, &high));
            if (axes >> k & 1 || product >= 0) continue;
            axes |= 1u << k;
            break;
        }
    }
    return axes + 1 == 1u << system->dimension;
}

/* Signs prove nothing at a jump or at the edge of the domain, but a round number may be an exact root. */
static bool has_root_at_edge(zs_system *system, const zs_box *box) {
    const zs_box point = zs_box_simplest(box), around = zs_box_widened(*box, system->dimension, 0);
    bool edge = false;
    for (int i = 0; i < system->dimension; i++) {
        if (!zs_is_zero(zs_equation_range(&system->equations[i], &point))) return false;
        edge |= zs_equation_range(&system->equations[i], &around).flags != 0;
    }
    return edge;
}

static bool meets_another(const zs_system *system, const zs_cluster *c, const zs_box *box) {
    for (uint32_t i = 0; i < system->clusters.count; i++)
        if (&system->clusters.items[i] != c && zs_boxes_meet(&system->clusters.items[i].box, box))
            return true;
    return false;
}

static void prove_cluster(zs_system *system, zs_cluster *c) {
    c->is_final = true;
    if (zs_newton_prove(system, &c->box)) c->status = ZS_ROOT_UNIQUE;
    if (c->status == ZS_ROOT_POSSIBLE && has_root_at_edge(system, &c->box)) c->status = ZS_ROOT_EXISTS;
    for (int try = 0; try < 4 && c->status == ZS_ROOT_POSSIBLE; try++) {
        const zs_box around = zs_box_widened(c->box, system->dimension, ldexp(1, 3 * try - 6));
        if (changes_sign(system, &around) && !meets_another(system, c, &around)) {
            c->box = around;
            c->status = ZS_ROOT_EXISTS;
        }
    }
}

static zs_status refuse_if_wide(zs_system *system, const zs_box *box) {
    if ((system->dimension == 1 && system->equations[0].finitely_many_roots) ||
        zs_system_fits(system, box, 0x1p-7, 0x1p-20))
        return ZS_OK;
    const zs_box centre = zs_box_part_way(box, 0.5);
    for (int i = 0; i < system->dimension; i++)
        if (svna_f64_interval_is_entire(zs_equation_range(&system->equations[i], &centre)))
            return ZS_FAIL(
                ZS_LIMIT, "the roots cannot be isolated: with %s the model overflows, or has no known bounds",
                zs_describe_place(system, box).text);
    return ZS_FAIL(
        ZS_LIMIT,
        "the roots cannot be isolated: as far as f64 can tell, there is a whole %s of solutions with %s",
        zs_describe_continuum(system), zs_describe_place(system, box).text);
}

/* Sorts along an axis. Clusters that overlap along it are sorted along the next axis. */
static void sort(zs_cluster *c, uint32_t count, int axis) {
    if (axis == 3 || count < 2) return;
    qsort_r(c, count, sizeof *c, by_low_end, &axis);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        for (double hi = c[first].box.side[axis].hi; end < count && c[end].box.side[axis].lo <= hi; end++)
            hi = fmax(hi, c[end].box.side[axis].hi);
        sort(c + first, end - first, axis + 1);
    }
}

zs_status zs_clusters_finish(zs_system *system) {
    zs_cluster *c = system->clusters.items;
    for (bool changed = system->clusters.count > 0; changed;) {
        while (join(system)) continue;
        changed = false;
        for (uint32_t i = 0; i < system->clusters.count; i++)
            if (!c[i].is_final) {
                prove_cluster(system, &c[i]);
                changed = true;
            }
    }
    /* A proof may have found that its root lies just outside the box. */
    uint32_t kept = 0;
    for (uint32_t i = 0; i < system->clusters.count; i++) {
        if (!zs_boxes_meet(&c[i].box, &system->box)) continue;
        if (c[i].status != ZS_ROOT_UNIQUE) ZS_TRY(refuse_if_wide(system, &c[i].box));
        c[kept++] = c[i];
    }
    sort(c, system->clusters.count = kept, 0);
    return ZS_OK;
}
