/* Rounding: each coefficient and each error term here comes from fewer than 64 operations, rounded to
 * nearest, on terms whose sizes sum to at most some M. So all their errors together are below 64 u M = 2^-47
 * M, and `settle` adds twice that, and DBL_MIN for underflow. An overflow leaves err infinite or NaN, and
 * `settle` then keeps only the range. */
#include "geometry/eval/taylor.h"

#include "geometry/data/data.h"
#include "geometry/eval/box.h"
#include "geometry/eval/evaluate.h"

#define ROUNDING 0x1p-46

static const zs_enclosure anything = {-INFINITY, INFINITY, 0};

static double rise(const zs_taylor *x) {
    return fabs(x->slope[0]) + fabs(x->slope[1]) + fabs(x->slope[2]);
}

/* How far the function may be from its centre. */
static double reach(const zs_taylor *x) {
    return rise(x) + zs_taylor_bend(x) + x->err;
}

static double size(const zs_taylor *x) {
    return fabs(x->centre) + reach(x);
}

static zs_enclosure widened(zs_enclosure x) {
    if (isfinite(x.lo)) x.lo -= ROUNDING * fabs(x.lo);
    if (isfinite(x.hi)) x.hi += ROUNDING * fabs(x.hi);
    return x;
}

void zs_taylor_constant(zs_taylor *z, zs_enclosure x) {
    const double centre = zs_is_bounded(x) ? zs_enclosure_middle(x) : 0;
    const double err =
        zs_is_bounded(x) ? fmax(x.hi - centre, centre - x.lo) * (1 + ROUNDING) : (double)INFINITY;
    *z = (zs_taylor){.centre = centre, .err = err, .range = x};
}

/* Pays for the rounding of terms of that total size, and narrows the range by the polynomial. */
static void settle(zs_taylor *z, double terms, zs_enclosure range) {
    const double rounding = ROUNDING * (terms + z->err) + DBL_MIN;
    double below =
        rise(z) + fabs(z->cross[0]) + fabs(z->cross[1]) + fabs(z->cross[2]) + z->err + 2 * rounding;
    double above = below;
    for (int k = 0; k < 3; k++) {
        below += z->square[k] < 0 ? -z->square[k] : 0;
        above += z->square[k] > 0 ? z->square[k] : 0;
    }
    if (!isfinite(z->centre + below + above) || z->err > zs_width(range)) {
        zs_taylor_constant(z, range);
        return;
    }
    z->err += rounding;
    z->range = range;
    if (z->centre - below > range.lo) z->range.lo = z->centre - below;
    if (z->centre + above < range.hi) z->range.hi = z->centre + above;
}

void zs_taylor_linear(zs_taylor *z, double centre, const double slope[3], double err) {
    *z = (zs_taylor){.centre = centre, .slope = {slope[0], slope[1], slope[2]}, .err = err};
    settle(z, size(z), anything);
}

void zs_taylor_narrow(zs_taylor *z, zs_enclosure range) {
    if (!(range.lo <= range.hi)) range = (zs_enclosure){-INFINITY, INFINITY, range.flags};
    settle(z, size(z), range);
}

zs_enclosure zs_taylor_range_within(const zs_taylor *x, const double centre[3], const double half[3]) {
    double value = x->centre, spread = x->err + ROUNDING * 4 * size(x), below = 0, above = 0;
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        const double slope =
            x->slope[k] + 2 * x->square[k] * centre[k] + x->cross[i] * centre[j] + x->cross[j] * centre[i];
        value += (x->slope[k] + x->square[k] * centre[k]) * centre[k] + x->cross[k] * centre[i] * centre[j];
        spread += fabs(slope) * half[k] + fabs(x->cross[k]) * half[i] * half[j];
        *(x->square[k] < 0 ? &below : &above) += x->square[k] * half[k] * half[k];
    }
    zs_enclosure range = x->range;
    if (value + below - spread > range.lo) range.lo = value + below - spread;
    if (value + above + spread < range.hi) range.hi = value + above + spread;
    return range;
}

/* The polynomial and the error of a x + b y, before rounding is paid for. */
static void mix(zs_taylor *z, double a, const zs_taylor *x, double b, const zs_taylor *y) {
    z->centre = a * x->centre + b * y->centre;
    for (int k = 0; k < 3; k++) {
        z->slope[k] = a * x->slope[k] + b * y->slope[k];
        z->square[k] = a * x->square[k] + b * y->square[k];
        z->cross[k] = a * x->cross[k] + b * y->cross[k];
    }
    z->err = fabs(a) * x->err + fabs(b) * y->err;
}

void zs_taylor_combine(zs_taylor *z, double a, const zs_taylor *x, double b, const zs_taylor *y) {
    const double terms = fabs(a) * size(x) + fabs(b) * size(y);
    const zs_enclosure p = x->range, q = y->range;
    const double rounding = ROUNDING * (fabs(a) * zs_magnitude(p) + fabs(b) * zs_magnitude(q)) + DBL_MIN;
    zs_enclosure range = {a * (a < 0 ? p.hi : p.lo) + b * (b < 0 ? q.hi : q.lo) - rounding,
                          a * (a < 0 ? p.lo : p.hi) + b * (b < 0 ? q.lo : q.hi) + rounding,
                          p.flags | q.flags};
    if (!zs_is_bounded(range)) range = (zs_enclosure){-INFINITY, INFINITY, range.flags};
    mix(z, a, x, b, y);
    settle(z, terms, range);
}

/* The terms of degree 3 and 4 go into the error. z must not be an operand. */
static void multiply(zs_taylor *z, const zs_taylor *x, const zs_taylor *y) {
    const double x1 = rise(x), x2 = zs_taylor_bend(x), y1 = rise(y), y2 = zs_taylor_bend(y);
    mix(z, y->centre, x, x->centre, y);
    z->centre = x->centre * y->centre;
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        z->square[k] += x->slope[k] * y->slope[k];
        z->cross[k] += x->slope[i] * y->slope[j] + x->slope[j] * y->slope[i];
    }
    z->err += x1 * y2 + x2 * (y1 + y2) + x->err * (y1 + y2 + y->err) + y->err * (x1 + x2);
}

/* The expansion of a function g about the centre c of its operand, which is within w of c. */
typedef struct expansion {
    double at[3]; /* g(c), g'(c) and g''(c) / 2, each good to a few roundings and `slack` */
    double slack;
    double third; /* a bound on |g'''| / 6 within w of c */
} expansion;

static double middle_of(zs_op op, double c, double *slack) {
    const zs_enclosure value = zs_op_enclose(op, (zs_enclosure[3]){zs_point(c)}, 0);
    *slack += zs_width(value);
    return zs_enclosure_middle(value);
}

/* Returns false if there is no rule, or if the operand is too wide for one to be useful or valid. */
static bool expand(expansion *g, zs_op op, double c, double w) {
    const double least = fabs(c) - w;
    double slack = 0;
    if (op == ZS_OP_SQRT && c > 4 * w) {
        const double root = sqrt(c);
        *g = (expansion){{root, 0.5 / root, -0.125 / root / c}, 0, 0.0625 / sqrt(least) / least / least};
    } else if (op == ZS_OP_RCP && fabs(c) > 4 * w) {
        *g = (expansion){{1 / c, -1 / c / c, 1 / c / c / c}, 0, 1 / least / least / least / least};
    } else if (op == ZS_OP_LOG && c > 4 * w) {
        const double value = middle_of(op, c, &slack);
        *g = (expansion){{value, 1 / c, -0.5 / c / c}, slack, 1 / (3 * least) / least / least};
    } else if (op == ZS_OP_EXP && w < 0.75) { /* exp(w) <= 1 + 2 w */
        const double value = middle_of(op, c, &slack);
        *g = (expansion){{value, value, value / 2}, slack, (value + slack) * (1 + 2 * w) / 6};
    } else if ((op == ZS_OP_SIN || op == ZS_OP_COS) && w < 0.75) {
        const double sine = middle_of(ZS_OP_SIN, c, &slack), cosine = middle_of(ZS_OP_COS, c, &slack);
        const double value = op == ZS_OP_SIN ? sine : cosine, derivative = op == ZS_OP_SIN ? cosine : -sine;
        *g = (expansion){{value, derivative, -value / 2}, slack, fmin(fabs(derivative) + slack + w, 1) / 6};
    } else if (op == ZS_OP_ATAN && w < 0.5) { /* |g'''| <= 2 */
        const double value = middle_of(op, c, &slack), derivative = 1 / (1 + c * c);
        *g = (expansion){{value, derivative, -c * derivative * derivative}, slack, 1.0 / 3};
    } else {
        return false;
    }
    return fabs(c) < 0x1p100; /* so that no derivative has underflowed */
}

static bool compose(zs_taylor *z, zs_op op, const zs_taylor *x) {
    const double w = reach(x) * (1 + ROUNDING);
    expansion g;
    if (!expand(&g, op, x->centre, w)) return false;
    zs_taylor step = *x, squared;
    step.centre = 0;
    multiply(&squared, &step, &step);
    mix(z, g.at[1], &step, g.at[2], &squared);
    z->centre = g.at[0];
    z->err += g.third * w * w * w + g.slack * (1 + w + w * w);
    settle(z, fabs(g.at[0]) + w * (fabs(g.at[1]) + w * fabs(g.at[2])),
           (zs_enclosure){-INFINITY, INFINITY, x->range.flags});
    return true;
}

/* The length of a vector that is its centre, of length R, plus p along the centre and q across it.
 *
 * With s = R + p > 0, the length is s + q^2 / (2 s) less at most q^4 / (8 s^3). Putting R for s in the
 * second term changes it by q^2 |p| / (2 R s). If p^2 + q^2 <= D^2, then q^2 |p| <= 0.385 D^3. */
static bool norm(zs_taylor *z, const zs_taylor *const x[3], int count) {
    double length = 0, terms = 0;
    unsigned flags = 0;
    for (int k = 0; k < count; k++) {
        length += x[k]->centre * x[k]->centre;
        terms += reach(x[k]);
        flags |= x[k]->range.flags;
    }
    length = sqrt(length);
    if (!(length > 0x1p-200 && terms < length)) return false;
    zs_taylor along = {0}, across = {0}, squared;
    for (int k = 0; k < count; k++) {
        zs_taylor step = *x[k];
        step.centre = 0;
        mix(&along, 1, &along, x[k]->centre / length, &step);
        multiply(&squared, &step, &step);
        mix(&across, 1, &across, 1, &squared);
    }
    const double d2 = reach(&across) + ROUNDING * terms * terms;
    multiply(&squared, &along, &along);
    mix(&across, 1, &across, -1, &squared);
    const double p = reach(&along) + ROUNDING * terms,
                 q2 = fmin(reach(&across) + ROUNDING * terms * terms, d2);
    const double least = length - p;
    if (!(p < length / 3)) return false;
    mix(z, 1, &along, 0.5 / length, &across);
    z->centre = length;
    z->err += (fmin(q2 * p, 0.385 * d2 * sqrt(d2)) / (2 * length) + q2 / least * q2 / (8 * least)) / least;
    settle(z, length + 4 * terms, (zs_enclosure){0, INFINITY, flags});
    return true;
}

/* The square of max(t, 0), where t takes both signs. On the range [lo, hi] of t it is near the quadratic q
 * through its values at three points. The difference is a quadratic on each side of 0, so it is largest at
 * lo, 0, hi or a vertex. */
static void square_of_positive_part(zs_taylor *z, const zs_taylor *t) {
    const double lo = t->range.lo, hi = t->range.hi, middle = (lo + hi) / 2, step = 0.43 * (hi - lo);
    double at[3];
    for (int i = 0; i < 3; i++) {
        const double positive = fmax(middle + (i - 1) * step, 0);
        at[i] = positive * positive;
    }
    const double a = (at[0] - 2 * at[1] + at[2]) / (2 * step * step),
                 b = (at[2] - at[0]) / (2 * step) - 2 * a * middle;
    const double places[5] = {lo, 0, hi, fmin(fmax(-b / (2 * a), lo), 0),
                              fmin(fmax(b / (2 * (1 - a)), 0), hi)};
    double least = INFINITY, most = -INFINITY;
    for (int i = 0; i < 5; i++) {
        const double u = places[i], difference = u * ((u > 0 ? u : 0) - a * u - b);
        least = fmin(least, difference);
        most = fmax(most, difference);
    }
    zs_taylor squared;
    multiply(&squared, t, t);
    mix(z, a, &squared, b, t);
    z->centre += (least + most) / 2;
    z->err += (most - least) / 2 + 8 * ROUNDING * size(t) * size(t);
}

/* A blend is x + sign max(t, 0)^2 / (4 k) for t = k + sign (y - x), provided that t <= 2 k. Its derivative in
 * y is max(t, 0) / (2 k), and that in x makes up 1. So the operands' errors count once between them, and the
 * rest is the blend of their polynomials. */
static bool blend(zs_taylor *z, const zs_taylor *const in[3], double sign) {
    const zs_enclosure k = in[2]->range;
    const bool swapped = sign * (in[1]->centre - in[0]->centre) > 0;
    const zs_taylor *x = in[swapped], *y = in[!swapped];
    if (!(k.lo > 0x1p-200 && zs_width(k) <= 0x1p-30 * k.lo)) return false;
    zs_taylor t, squared;
    zs_taylor_constant(&squared, zs_point(k.lo));
    zs_taylor_combine(&t, sign, y, -sign, x);
    zs_taylor_combine(&t, 1, &t, 1, &squared);
    const unsigned flags = t.range.flags | k.flags;
    if (!(t.range.hi <= 2 * k.lo && t.range.hi > 0)) return false;
    zs_taylor bare[2] = {*x, *y}, bare_t;
    for (int i = 0; i < 2; i++) bare[i].err = 0;
    mix(&bare_t, sign, &bare[1], -sign, &bare[0]);
    bare_t.centre += k.lo;
    settle(&bare_t, size(x) + size(y) + k.lo, anything);
    const bool is_bare =
        !flags && bare_t.range.hi <= 2 * k.lo && bare_t.range.hi > 0 && x->err + y->err < k.lo / 16;
    if (is_bare) t = bare_t;
    if (t.range.lo < 0)
        square_of_positive_part(&squared, &t);
    else
        multiply(&squared, &t, &t);
    mix(z, 1, x, sign / (4 * k.lo), &squared);
    if (is_bare) z->err += fmax(y->err - x->err, 0);
    z->err += zs_width(k) / 4; /* The blend changes at most a quarter as fast as k. */
    const zs_enclosure range = zs_op_enclose(sign < 0 ? ZS_OP_SMOOTH_MIN : ZS_OP_SMOOTH_MAX,
                                             (zs_enclosure[]){x->range, y->range, k}, 0);
    settle(z, size(x) + size(y) + k.lo + size(&t) * size(&t) / k.lo,
           (zs_enclosure){widened(range).lo, widened(range).hi, flags});
    return true;
}

/* An upper bound on exp(x) for x <= 0, since 2^f <= 1 + f between 0 and 1. */
static double exp_above(double x) {
    const double power = fmax(x, -600) * 1.4426, whole = floor(power);
    return ldexp(1 + (power - whole), (int)whole) * (1 + ROUNDING);
}

/* log(exp(x) + exp(y)) is x + S(t), for t = y - x and S(t) = log(1 + exp(t)). S and each of its first three
 * derivatives are at most exp(t) in size, S' is at most 1, and S''' at most 0.0963. As in a blend, the
 * operands' errors are weighted by 1 - S' and S'. */
static bool exponential_blend(zs_taylor *z, const zs_taylor *const in[3]) {
    const bool swapped = in[1]->centre > in[0]->centre;
    const zs_taylor *x = in[swapped], *y = in[!swapped];
    zs_taylor t, squared;
    mix(&t, 1, y, -1, x);
    const double terms = size(x) + size(y), c = t.centre;
    t.centre = 0;
    t.err = ROUNDING * terms;
    const double w = reach(&t) * (1 + ROUNDING), highest = c + w + x->err + y->err;
    if (highest > 0 && !(w < 2 && x->err + y->err < 1)) return false;
    const double weight = exp_above(fmin(highest, 0)), cubic = fmin(weight, 0.0963) / 6 * w * w * w;
    *z = *x;
    if (highest < 0 && (weight < cubic || weight < 0x1p-24)) {
        z->centre += weight / 2;
        z->err += weight / 2;
    } else {
        double slack = 0;
        const double power = middle_of(ZS_OP_EXP, c, &slack), bulge = middle_of(ZS_OP_LOG, 1 + power, &slack);
        const double slope = power / (1 + power);
        multiply(&squared, &t, &t);
        mix(&t, slope, &t, slope * (1 - slope) / 2, &squared);
        mix(z, 1, x, 1, &t);
        z->centre += bulge;
        z->err += cubic + slack * (1 + w + w * w) + weight * fmax(y->err - x->err, 0);
    }
    const zs_enclosure range = {fmax(x->range.lo, y->range.lo), fmax(x->range.hi, y->range.hi) + 0.7,
                                x->range.flags | y->range.flags};
    settle(z, terms + (1 + w) * (1 + w), widened(range));
    return true;
}

/* e[k]^2 is 1/2 give or take 1/2. */
static svna_f64_af1 affine_form_of(const zs_taylor *x) {
    svna_f64_af1 form = {{x->centre, {x->slope[0], x->slope[1], x->slope[2]}, x->err, 7}, x->range};
    for (int k = 0; k < 3; k++) {
        form.form.centre += x->square[k] / 2;
        form.form.err += fabs(x->square[k]) / 2 + fabs(x->cross[k]);
    }
    if (zs_taylor_bend(x) > 0) form.form.err += ROUNDING * size(x);
    return form;
}

static void apply_affine(zs_taylor *z, const zs_graph *graph, zs_op op, const zs_taylor *const x[3],
                         int integer) {
    const svna_f64_af1 in[3] = {affine_form_of(x[0]), affine_form_of(x[1]), affine_form_of(x[2])};
    const zs_instruction step = {.op = (unsigned char)op, .integer = integer};
    svna_f64_af1 out;
    zs_step_af1((void *)graph, &step, (const void *const[]){&in[0], &in[1], &in[2]}, &out);
    *z = (zs_taylor){.centre = out.form.centre, .err = out.form.err};
    for (int k = 0; k < 3; k++) z->slope[k] = out.form.slope[k];
    settle(z, size(z), widened(out.bounds));
}

static void product(zs_taylor *z, const zs_taylor *x, const zs_taylor *y) {
    const zs_enclosure p = x->range, q = y->range;
    const double ends[4] = {p.lo * q.lo, p.hi * q.hi, p.lo * q.hi, p.hi * q.lo};
    zs_enclosure range = {ends[0], ends[0], p.flags | q.flags};
    for (int k = 1; k < (x == y ? 2 : 4); k++) {
        if (ends[k] < range.lo) range.lo = ends[k];
        if (ends[k] > range.hi) range.hi = ends[k];
    }
    if (x == y && p.lo < 0 && p.hi > 0) range.lo = 0;
    range = widened(range);
    range.lo -= DBL_MIN;
    range.hi += DBL_MIN;
    multiply(z, x, y);
    settle(z, size(x) * size(y), range);
}

/* x^n for n >= 1, by repeated squaring. */
static void power(zs_taylor *z, const zs_taylor *x, int n) {
    *z = *x;
    for (int bit = 30 - __builtin_clz((unsigned)n); bit >= 0 && zs_is_bounded(z->range); bit--) {
        zs_taylor before = *z;
        product(z, &before, &before);
        before = *z;
        if (n >> bit & 1 && zs_is_bounded(z->range)) product(z, &before, x);
    }
}

/* The angle of (x, y) is that of its centre, plus the angle between the two, unless that sum passes a half
 * turn. */
static bool angle(zs_taylor *z, const zs_taylor *y, const zs_taylor *x) {
    zs_taylor along, across, reciprocal, tangent, turn;
    zs_taylor_combine(&along, x->centre, x, y->centre, y);
    zs_taylor_combine(&across, x->centre, y, -y->centre, x);
    if (!(along.range.lo > 0) || !compose(&reciprocal, ZS_OP_RCP, &along)) return false;
    if (!zs_is_bounded(reciprocal.range) || !zs_is_bounded(across.range)) return false;
    product(&tangent, &across, &reciprocal);
    if (!compose(&turn, ZS_OP_ATAN, &tangent)) return false;
    zs_taylor_constant(z, zs_enclose_binary(ZS_OP_ATAN2, zs_point(y->centre), zs_point(x->centre)));
    zs_taylor_combine(z, 1, z, 1, &turn);
    return zs_magnitude(z->range) < 3.14159;
}

/* The item's model is in the symbols u = (x - centre) / half of a box that holds the operands' ranges. Its
 * error holds wherever u is in [-1, 1], so only its polynomial is composed with the operands. */
static bool sample(zs_taylor *z, const zs_data_view *data, const zs_taylor *const x[3]) {
    if (!data->kind->expand) return false;
    double centre[3], half[3];
    zs_taylor model, u[3], term;
    for (int k = 0; k < 3; k++) {
        zs_taylor_constant(&term, x[k]->range);
        centre[k] = term.centre;
        half[k] = fmax(term.err, 0x1p-40 * fabs(centre[k]) + 0x1p-500);
        zs_taylor_constant(&term, zs_point(centre[k]));
        zs_taylor_combine(&u[k], 1 / half[k], x[k], -1 / half[k], &term);
        if (!zs_is_bounded(u[k].range)) return false;
    }
    if (!data->kind->expand(data->block, centre, half, &model) || !isfinite(size(&model))) return false;
    zs_taylor_linear(z, model.centre, (double[3]){0}, model.err);
    for (int k = 0; k < 3; k++) {
        zs_taylor_combine(z, 1, z, model.slope[k], &u[k]);
        product(&term, &u[k], &u[k]);
        zs_taylor_combine(z, 1, z, model.square[k], &term);
        product(&term, &u[(k + 1) % 3], &u[(k + 2) % 3]);
        zs_taylor_combine(z, 1, z, model.cross[k], &term);
    }
    model.range.flags |= z->range.flags;
    zs_taylor_narrow(z, widened(model.range));
    return true;
}

/* The operands are bounded, and defined somewhere. */
static bool apply_rule(zs_taylor *z, const zs_graph *graph, zs_op op, const zs_taylor *const x[3],
                       int integer) {
    zs_taylor reciprocal;
    switch (op) {
    case ZS_OP_NEG: zs_taylor_combine(z, -1, x[0], 0, x[0]); return true;
    case ZS_OP_ADD: zs_taylor_combine(z, 1, x[0], 1, x[1]); return true;
    case ZS_OP_SUB: zs_taylor_combine(z, 1, x[0], -1, x[1]); return true;
    case ZS_OP_MUL: product(z, x[0], x[1]); return true;
    case ZS_OP_SQR: product(z, x[0], x[0]); return true;
    case ZS_OP_POWI:
        if (integer < 1) return false;
        power(z, x[0], integer);
        return true;
    case ZS_OP_DIV:
        if (!compose(&reciprocal, ZS_OP_RCP, x[1]) || !zs_is_bounded(reciprocal.range)) return false;
        product(z, x[0], &reciprocal);
        return true;
    case ZS_OP_HYPOT: return norm(z, x, 2);
    case ZS_OP_HYPOT3: return norm(z, x, 3);
    case ZS_OP_ATAN2: return angle(z, x[0], x[1]);
    case ZS_OP_LOGADDEXP: return exponential_blend(z, x);
    case ZS_OP_SMOOTH_MIN: return blend(z, x, -1);
    case ZS_OP_SMOOTH_MAX: return blend(z, x, 1);
    case ZS_OP_SAMPLE: return sample(z, &graph->data[integer]->view, x);
    default: return compose(z, op, x[0]);
    }
}

/* The common operations have rules. The others go through svna's forms, which round each step outwards. */
unsigned zs_taylor_cost(zs_op op) {
    return zs_op_has(op, SVNA_COMMON) ? 1 + zs_op_cost(op) / 8 : 2 + zs_op_cost(op) / 2;
}

void zs_taylor_apply(zs_taylor *z, const zs_graph *graph, zs_op op, const zs_taylor *const x[3],
                     int integer) {
    bool is_ordinary = true;
    for (int k = 0; k < 3; k++)
        is_ordinary &= zs_is_bounded(x[k]->range) && !(x[k]->range.flags & SVNA_NOWHERE_DEFINED);
    if (!is_ordinary || !apply_rule(z, graph, op, x, integer) || !zs_is_bounded(z->range))
        apply_affine(z, graph, op, x, integer);
}
