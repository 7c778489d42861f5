#include "geometry/shapes/rings.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/heartbeat.h"

/* Points this near count as one. With coordinates below 1 it is some hundred rounding errors, so a turn that
 * survives normalising has a certain direction. */
#define NEAR 0x1p-44

typedef zs_ring_vertex point;

static point vertex_at(const zs_ring *ring, uint32_t i) {
    return ring->vertices[i < ring->count ? i : i - ring->count];
}

static double distance(point a, point b) {
    return sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

/* Positive if a, b, c turn left. */
static double turn(point a, point b, point c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static bool lies_on(point p, point a, point b) {
    if (distance(p, a) <= NEAR || distance(p, b) <= NEAR) return true;
    return (p.x - a.x) * (p.x - b.x) + (p.y - a.y) * (p.y - b.y) < 0 &&
           fabs(turn(a, b, p)) <= NEAR * distance(a, b);
}

static void reverse(point *points, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        const point kept = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = kept;
    }
}

static uint32_t drop_needless(point *points, uint32_t count) {
    uint32_t first = 0, end = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (end && distance(points[end - 1], points[i]) <= NEAR) continue;
        while (end >= 2 && lies_on(points[end - 1], points[end - 2], points[i])) end--;
        points[end++] = points[i];
    }
    while (end - first >= 3) {
        if (lies_on(points[end - 1], points[end - 2], points[first]))
            end--;
        else if (lies_on(points[first], points[end - 1], points[first + 1]))
            first++;
        else
            break;
    }
    memmove(points, points + first, (end - first) * sizeof *points);
    return end - first;
}

static bool turns_left(const zs_ring *ring, uint32_t vertex) {
    const point before = vertex_at(ring, vertex + ring->count - 1);
    return turn(before, vertex_at(ring, vertex), vertex_at(ring, vertex + 1)) > 0;
}

static void normalise(zs_ring *ring, int exponent) {
    point *points = ring->vertices;
    for (uint32_t i = 0; i < ring->count; i++) {
        points[i].x = ldexp(points[i].x, -exponent);
        points[i].y = ldexp(points[i].y, -exponent);
    }
    const uint32_t count = ring->count = drop_needless(points, ring->count);
    if (count < 3) return;
    uint32_t leftmost = 0;
    for (uint32_t i = 1; i < count; i++)
        if (points[i].x < points[leftmost].x) leftmost = i;
    reverse(points, leftmost);
    reverse(points + leftmost, count - leftmost);
    reverse(points, count);
    if (!turns_left(ring, 0)) reverse(points + 1, count - 1);
}

void zs_rings_normalise(zs_ring *rings, uint32_t count) {
    double largest = 0;
    for (const zs_ring *ring = rings; ring < rings + count; ring++)
        for (const point *p = ring->vertices; p < ring->vertices + ring->count; p++)
            largest = fmax(largest, fmax(fabs(p->x), fabs(p->y)));
    int exponent;
    (void)frexp(largest, &exponent);
    for (uint32_t i = 0; i < count; i++) normalise(&rings[i], exponent);
}

static bool lie_apart(double a, double b, double c, double d) {
    const double gap = 2 * NEAR;
    return (a + gap < c && a + gap < d && b + gap < c && b + gap < d) ||
           (c + gap < a && c + gap < b && d + gap < a && d + gap < b);
}

/* Whether c and d are clearly on the two sides of the line through a and b. */
static bool separates(point a, point b, point c, point d) {
    const double margin = NEAR * distance(a, b), one = turn(a, b, c), other = turn(a, b, d);
    return fmin(one, other) < -margin && fmax(one, other) > margin;
}

static bool find_crossing(const zs_ring *ring, const zs_ring *other, uint32_t ends[4]) {
    for (uint32_t i = 0; i < ring->count; i++) {
        const point a = vertex_at(ring, i), b = vertex_at(ring, i + 1);
        for (uint32_t j = ring == other ? i + 1 : 0; j < other->count; j++) {
            const point c = vertex_at(other, j), d = vertex_at(other, j + 1);
            if (lie_apart(a.x, b.x, c.x, d.x) || lie_apart(a.y, b.y, c.y, d.y)) continue;
            const bool touch = (b.index != c.index && (lies_on(c, a, b) || lies_on(b, c, d))) ||
                               (a.index != d.index && (lies_on(d, a, b) || lies_on(a, c, d)));
            if (!touch && !(separates(a, b, c, d) && separates(c, d, a, b))) continue;
            memcpy(ends, (uint32_t[]){a.index, b.index, c.index, d.index}, 4 * sizeof *ends);
            return true;
        }
    }
    return false;
}

bool zs_rings_find_crossing(const zs_ring *rings, uint32_t count, uint32_t ends[4]) {
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = i; j < count; j++)
            if (find_crossing(&rings[i], &rings[j], ends)) return true;
    return false;
}

static point direction(point from, point to) {
    const double length = distance(from, to);
    return (point){(to.x - from.x) / length, (to.y - from.y) / length, 0};
}

/* A direction in which neither prolonged end of the chain advances. */
static point away_from_ends(const zs_ring *ring, uint32_t first, uint32_t last) {
    const point u = direction(vertex_at(ring, first + 1), vertex_at(ring, first));
    const point w = direction(vertex_at(ring, last - 1), vertex_at(ring, last));
    const point back = {-u.x - w.x, -u.y - w.y, 0};
    if (u.x * w.x + u.y * w.y > 0) return back;
    /* The sum of nearly opposite ends is all rounding error, but it is square to their difference. */
    const point square = {u.y - w.y, w.x - u.x, 0};
    return square.x * back.x + square.y * back.y >= 0 ? square : (point){-square.x, -square.y, 0};
}

/* A vertex strictly between first and last that is a corner of the hull of the chain of edges between them,
 * with its two end edges prolonged without end. The whole ring is the chain from 0 to count, and is not
 * prolonged. */
static uint32_t split_of(const zs_ring *ring, uint32_t first, uint32_t last) {
    const bool whole = last - first == ring->count;
    const point out = whole ? (point){1, 0, 0} : away_from_ends(ring, first, last);
    uint32_t furthest = first + 1;
    double most = -INFINITY;
    for (uint32_t i = first + 1; i < last; i++) {
        const double projection = ring->vertices[i].x * out.x + ring->vertices[i].y * out.y;
        if (projection > most) {
            most = projection;
            furthest = i;
        }
    }
    return furthest;
}

/* The edges from vertex first to vertex last. */
typedef struct chain {
    uint32_t first, split, last;
} chain;

/* A ring's formula has each edge's half-plane once (Dobkin, Guibas, Hershberger and Snoeyink, "An efficient
 * algorithm for finding the CSG representation of a simple polygon", 1988). Prolong the ends of a chain of
 * edges, and split it at a corner of its hull. The two edges there, prolonged in turn, leave the hull and
 * meet nothing else. So the region left of the chain is the intersection of those of its halves if the corner
 * turns left, and else their union, and the formula is zero on the ring alone. */
static zs_status join_edges(const zs_ring *ring, uint32_t *sides, zs_joiner *join, void *context) {
    chain *chains = calloc(ring->count, sizeof *chains);
    if (!chains) return ZS_FAIL_MEMORY();
    zs_status status = ZS_OK;
    uint32_t count = 0;
    chains[count++] = (chain){.last = ring->count};
    for (uint32_t i = 0; i < count && status == ZS_OK; i++) {
        chain *c = &chains[i];
        c->split = split_of(ring, c->first, c->last);
        if (c->split - c->first > 1) chains[count++] = (chain){.first = c->first, .last = c->split};
        if (c->last - c->split > 1) chains[count++] = (chain){.first = c->split, .last = c->last};
        status = zs_heartbeat_at(i + 1);
    }
    while (status == ZS_OK && count--) { /* halves before wholes, each kept at its first edge */
        const chain c = chains[count];
        const zs_join how = turns_left(ring, c.split) ? ZS_JOIN_INTERSECTION : ZS_JOIN_UNION;
        sides[c.first] = join(context, how, sides[c.first], sides[c.split]);
    }
    free(chains);
    return status;
}

typedef struct region {
    const zs_ring *ring;
    double area;
    point lo, hi;
    uint32_t name;
} region;

static region region_of(const zs_ring *ring, uint32_t name) {
    region r = {ring, 0, ring->vertices[0], ring->vertices[0], name};
    for (uint32_t i = 1; i < ring->count; i++) {
        const point p = ring->vertices[i];
        r.area += turn(ring->vertices[0], p, vertex_at(ring, i + 1));
        r.lo = (point){fmin(r.lo.x, p.x), fmin(r.lo.y, p.y), 0};
        r.hi = (point){fmax(r.hi.x, p.x), fmax(r.hi.y, p.y), 0};
    }
    return r;
}

static int compare_areas(const void *left, const void *right) {
    const region *a = left, *b = right;
    return a->area != b->area ? (a->area > b->area) - (a->area < b->area)
                              : (a->ring > b->ring) - (a->ring < b->ring);
}

/* Any point of the inner ring tells, unless the rings touch there. So it tries one edge after another. */
static bool surrounds(const region *outer, const region *inner) {
    if (inner->lo.x < outer->lo.x || inner->lo.y < outer->lo.y || inner->hi.x > outer->hi.x ||
        inner->hi.y > outer->hi.y)
        return false;
    bool is_inside = false, touches = true;
    for (uint32_t i = 0; i < inner->ring->count && touches; i++) {
        const point from = vertex_at(inner->ring, i), to = vertex_at(inner->ring, i + 1);
        const point p = {from.x + 0.381966 * (to.x - from.x), from.y + 0.381966 * (to.y - from.y), 0};
        is_inside = touches = false;
        for (uint32_t j = 0; j < outer->ring->count; j++) {
            const point a = vertex_at(outer->ring, j), b = vertex_at(outer->ring, j + 1);
            if (lie_apart(p.y, p.y, a.y, b.y)) continue;
            touches |= lies_on(p, a, b);
            is_inside ^= (a.y > p.y) != (b.y > p.y) && (turn(a, b, p) > 0) == (b.y > p.y);
        }
    }
    return is_inside;
}

/* Each region, with its own holes already cut, is cut out of the smallest one around it. */
static zs_status join_regions(region *regions, uint32_t count, uint32_t *result, zs_joiner *join,
                              void *context) {
    qsort(regions, count, sizeof *regions, compare_areas);
    bool is_first = true;
    for (uint32_t i = 0; i < count; i++) {
        ZS_TRY(zs_heartbeat_at(i + 1));
        uint32_t j = i + 1;
        while (j < count && !surrounds(&regions[j], &regions[i])) j++;
        if (j < count) {
            regions[j].name = join(context, ZS_JOIN_DIFFERENCE, regions[j].name, regions[i].name);
        } else {
            *result = is_first ? regions[i].name : join(context, ZS_JOIN_UNION, *result, regions[i].name);
            is_first = false;
        }
    }
    return ZS_OK;
}

zs_status zs_rings_join(const zs_ring *rings, uint32_t count, uint32_t *sides, zs_joiner *join,
                        void *context) {
    region *regions = calloc(count, sizeof *regions);
    zs_status status = regions ? ZS_OK : ZS_FAIL_MEMORY();
    for (uint32_t i = 0, first = 0; i < count && status == ZS_OK; first += rings[i++].count) {
        status = join_edges(&rings[i], sides + first, join, context);
        regions[i] = region_of(&rings[i], sides[first]);
    }
    if (status == ZS_OK) status = join_regions(regions, count, sides, join, context);
    free(regions);
    return status;
}
