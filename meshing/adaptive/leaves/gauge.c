/* Rounding: each quadratic's pad includes far more than the rounding of the few dozen operations here. */
#include "meshing/adaptive/leaves/gauge.h"

static inline double bend_along(const zs_quadric *q, vec d) {
    const double x = d.at[0], y = d.at[1], z = d.at[2];
    return x * (q->square.at[0] * x + q->cross.at[2] * y) + y * (q->square.at[1] * y + q->cross.at[0] * z) +
           z * (q->square.at[2] * z + q->cross.at[1] * x);
}

static double value_at(const zs_quadric *q, vec offset) {
    return q->value + vec_dot(q->slope, offset) + bend_along(q, offset);
}

static void include(zs_span *span, double x) {
    if (x < span->lo) span->lo = x;
    if (x > span->hi) span->hi = x;
}

/* On a side, the quadratic is (1 - t) a + t b - t (1 - t) bend. */
static void include_side(zs_span *span, double a, double b, double bend) {
    if (fabs(b - a) < fabs(bend)) include(span, (a + b) / 2 - bend / 4 - (b - a) * (b - a) / (4 * bend));
}

/* On a triangle it is the mean of the corners' values by the weights w, less the sum of w[i] w[j] bends[k].
 * Each side's bend has the index of the opposite corner. An extreme lies on a side, or else where the
 * gradient is 0. If the system for that point is nearly singular, the quadratic is nearly constant along a
 * line from it to a side. */
static inline zs_span span_of(const double values[3], const double bends[3]) {
    zs_span span = {values[0], values[0]};
    include(&span, values[1]);
    include(&span, values[2]);
    for (int k = 0; k < 3; k++) include_side(&span, values[(k + 1) % 3], values[(k + 2) % 3], bends[k]);
    const double a = bends[2], c = bends[1], b = (a + c - bends[0]) / 2, determinant = a * c - b * b;
    if (!(determinant > 0x1p-40 * (a * a + c * c))) return span;
    const double u = (values[1] - values[0] - a) / 2, v = (values[2] - values[0] - c) / 2;
    const double s = b * v - c * u, t = b * u - a * v;
    if (s > 0 && t > 0 && s + t < determinant) include(&span, values[0] + (u * s + v * t) / determinant);
    return span;
}

/* The least of the levels at which the set of those that are no greater is inside. */
static double deciding_level(const zs_gauge *gauge, const double *levels) {
    double least = INFINITY;
    for (int i = 0; i < gauge->count; i++) {
        unsigned set = 0;
        for (int j = 0; j < gauge->count; j++) set |= (unsigned)(levels[j] <= levels[i]) << j;
        if (gauge->truth >> set & 1 && levels[i] < least) least = levels[i];
    }
    return least;
}

/* One quadratic's reading, and the span within which its function lies. A swept point is on a segment along
 * the step, from the old triangle to the new one. */
static zs_reading read_one(const zs_quadric *q, const vec *corners, bool has_moved, zs_span *outer) {
    double values[3], bends[3];
    for (int k = 0; k < 3; k++) {
        values[k] = value_at(q, corners[k]);
        bends[k] = bend_along(q, vec_sub(corners[(k + 1) % 3], corners[(k + 2) % 3]));
    }
    const zs_reading reading = {
        span_of(values, bends),
        (values[0] + values[1] + values[2]) / 3 - (bends[0] + bends[1] + bends[2]) / 12, 0};
    *outer = reading.heights;
    if (has_moved) {
        values[0] = value_at(q, corners[3]);
        for (int k = 1; k < 3; k++) bends[k] = bend_along(q, vec_sub(corners[3], corners[3 - k]));
        const zs_span before = span_of(values, bends);
        const double sag = bend_along(q, vec_sub(corners[3], corners[0])) / 4;
        include(outer, before.lo);
        include(outer, before.hi);
        *(sag > 0 ? &outer->lo : &outer->hi) -= sag;
    }
    *outer = (zs_span){outer->lo - q->pad, outer->hi + q->pad};
    return reading;
}

/* After a move, the fourth corner is where the first was. */
static zs_reading read(const zs_gauge *gauge, uint32_t side, vec *corners, bool has_moved) {
    double excess = 0;
    for (int k = 0; k < 3 + has_moved; k++) {
        const double beyond = zs_gauge_excess(gauge, corners[k]);
        if (beyond > excess) excess = beyond;
        corners[k] = vec_sub(corners[k], gauge->origin);
    }
    zs_reading reading = {{0, 0}, 0, 0};
    zs_span outer = {-INFINITY, INFINITY};
    if (gauge->is_apart || gauge->count == 1) {
        for (const zs_quadric *q = gauge->quadrics; q < gauge->quadrics + gauge->count; q++)
            if (q->atom == side / 2 || !gauge->is_apart) reading = read_one(q, corners, has_moved, &outer);
        if (gauge->is_apart && side % 2)
            reading = (zs_reading){{-reading.heights.hi, -reading.heights.lo}, -reading.mean, 0};
    } else {
        double levels[5][ZS_MOST_GAUGE_ATOMS];
        for (int i = 0; i < gauge->count; i++) {
            reading = read_one(&gauge->quadrics[i], corners, has_moved, &outer);
            const double parts[5] = {reading.heights.lo, reading.heights.hi, reading.mean, outer.lo,
                                     outer.hi};
            for (int k = 0; k < 5; k++) levels[k][i] = parts[k];
        }
        reading = (zs_reading){{deciding_level(gauge, levels[0]), deciding_level(gauge, levels[1])},
                               deciding_level(gauge, levels[2]),
                               0};
        outer = (zs_span){deciding_level(gauge, levels[3]), deciding_level(gauge, levels[4])};
    }
    const double error = -outer.lo > outer.hi ? -outer.lo : outer.hi;
    reading.error = error <= gauge->most && error + excess <= gauge->reach ? error : (double)INFINITY;
    return reading;
}

zs_reading zs_gauge_read(const zs_gauge *gauge, uint32_t side, const vec triangle[3]) {
    return read(gauge, side, (vec[]){triangle[0], triangle[1], triangle[2]}, false);
}

zs_reading zs_gauge_read_move(const zs_gauge *gauge, uint32_t side, const vec triangle[3], vec apex) {
    return read(gauge, side, (vec[]){apex, triangle[1], triangle[2], triangle[0]}, true);
}
