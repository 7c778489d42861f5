#include "geometry/shapes/outline.h"

#include <math.h>
#include <string.h>

/* Points this near count as one. With coordinates below 1 it is some hundred rounding errors, so a turn that
 * survives normalising has a certain direction. */
#define NEAR 0x1p-44

typedef zs_outline_vertex point;

static point vertex_at(const zs_outline *outline, uint32_t i) {
    return outline->vertices[i < outline->count ? i : i - outline->count];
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

static void scale_down(point *points, uint32_t count) {
    double largest = 0;
    for (uint32_t i = 0; i < count; i++) largest = fmax(largest, fmax(fabs(points[i].x), fabs(points[i].y)));
    int exponent;
    (void)frexp(largest, &exponent);
    for (uint32_t i = 0; i < count; i++) {
        points[i].x = ldexp(points[i].x, -exponent);
        points[i].y = ldexp(points[i].y, -exponent);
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

void zs_outline_normalise(zs_outline *outline) {
    point *points = outline->vertices;
    scale_down(points, outline->count);
    const uint32_t count = outline->count = drop_needless(points, outline->count);
    if (count < 3) return;
    uint32_t leftmost = 0;
    for (uint32_t i = 1; i < count; i++)
        if (points[i].x < points[leftmost].x) leftmost = i;
    reverse(points, leftmost);
    reverse(points + leftmost, count - leftmost);
    reverse(points, count);
    if (!zs_outline_turns_left(outline, 0)) reverse(points + 1, count - 1);
}

bool zs_outline_turns_left(const zs_outline *outline, uint32_t vertex) {
    const point before = vertex_at(outline, vertex + outline->count - 1);
    return turn(before, vertex_at(outline, vertex), vertex_at(outline, vertex + 1)) > 0;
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

bool zs_outline_find_crossing(const zs_outline *outline, uint32_t edges[2]) {
    for (uint32_t i = 0; i < outline->count; i++) {
        const point a = vertex_at(outline, i), b = vertex_at(outline, i + 1);
        for (uint32_t j = i + 1; j < outline->count; j++) {
            const point c = vertex_at(outline, j), d = vertex_at(outline, j + 1);
            if (lie_apart(a.x, b.x, c.x, d.x) || lie_apart(a.y, b.y, c.y, d.y)) continue;
            const bool touch = (b.index != c.index && (lies_on(c, a, b) || lies_on(b, c, d))) ||
                               (a.index != d.index && (lies_on(d, a, b) || lies_on(a, c, d)));
            if (!touch && !(separates(a, b, c, d) && separates(c, d, a, b))) continue;
            edges[0] = i;
            edges[1] = j;
            return true;
        }
    }
    return false;
}

static point direction(point from, point to) {
    const double length = distance(from, to);
    return (point){(to.x - from.x) / length, (to.y - from.y) / length, 0};
}

/* A direction in which neither prolonged end of the chain advances. */
static point away_from_ends(const zs_outline *outline, uint32_t first, uint32_t last) {
    const point u = direction(vertex_at(outline, first + 1), vertex_at(outline, first));
    const point w = direction(vertex_at(outline, last - 1), vertex_at(outline, last));
    const point back = {-u.x - w.x, -u.y - w.y, 0};
    if (u.x * w.x + u.y * w.y > 0) return back;
    /* The sum of nearly opposite ends is all rounding error, but it is square to their difference. */
    const point square = {u.y - w.y, w.x - u.x, 0};
    return square.x * back.x + square.y * back.y >= 0 ? square : (point){-square.x, -square.y, 0};
}

uint32_t zs_outline_split(const zs_outline *outline, uint32_t first, uint32_t last) {
    const bool whole = last - first == outline->count;
    const point out = whole ? (point){1, 0, 0} : away_from_ends(outline, first, last);
    uint32_t furthest = first + 1;
    double most = -INFINITY;
    for (uint32_t i = first + 1; i < last; i++) {
        const double projection = outline->vertices[i].x * out.x + outline->vertices[i].y * out.y;
        if (projection > most) {
            most = projection;
            furthest = i;
        }
    }
    return furthest;
}
