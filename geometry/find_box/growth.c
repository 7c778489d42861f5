/* Arithmetic on zs_growth. For each t the ends are numbers, so the rules of interval arithmetic hold. In
 * addition, a sum or a maximum of two terms must be bounded by one term. Lower bounds are upper bounds of the
 * negation. */
#include "geometry/find_box/growth.h"

#include <float.h>
#include <math.h>

#include "geometry/data/data.h"
#include "svna/svna.h"

/* Past this a degree is given up, which keeps degrees and their products with `start` finite. */
#define MOST_DEGREE 0x1p40

static const zs_term zero = {0, 0}, unbounded = {INFINITY, 0};

/* ---- Upper bounds of terms. ---- */

/* An upper bound of c t^k for every c <= factor and k from least to most. As t >= 1, t^k grows with k. */
static zs_term term_up(double factor, double least, double most) {
    const double degree = factor > 0 ? most : least;
    if (factor == 0 || isinf(factor)) return (zs_term){factor, 0};
    if (!(fabs(degree) <= MOST_DEGREE)) return factor > 0 ? unbounded : zero;
    return (zs_term){factor, degree};
}

static zs_term minus(zs_term a) {
    return (zs_term){-a.factor, a.degree};
}

/* A c with a <= c t^degree. For a = f t^(degree + d), that is a bound on f t^d. It falls with t if f and d
 * have opposite signs, and is then at most f T^d; else it rises to 0 or to infinity. */
static double factor_up(zs_term a, double degree, int start) {
    if (a.degree == degree || a.factor == 0 || isinf(a.factor)) return a.factor;
    if ((a.factor > 0) == (a.degree > degree)) return a.factor > 0 ? INFINITY : 0;
    /* 2^bits <= T^|d| */
    const double gap = svna_f64_sub_down(fmax(a.degree, degree), fmin(a.degree, degree));
    const int bits = (int)fmin(svna_f64_mul_down(gap, start), 1022);
    return svna_f64_mul_up(a.factor, ldexp(1, a.factor > 0 ? -bits : bits));
}

/* Whether a is the larger in size once t is large. */
static bool outgrows(zs_term a, zs_term b) {
    if (a.degree == b.degree || a.factor == 0 || b.factor == 0 || isinf(a.factor) || isinf(b.factor))
        return fabs(a.factor) > fabs(b.factor);
    return a.degree > b.degree;
}

static bool ends_above(zs_term a, zs_term b) {
    return outgrows(a, b) ? a.factor > 0 : outgrows(b, a) ? b.factor < 0 : a.factor > b.factor;
}

/* These two bound both terms by multiples of one power of t, which is positive. */
static zs_term sum_up(zs_term a, zs_term b, int start) {
    if (isinf(a.factor) || isinf(b.factor)) return unbounded;
    const double k = outgrows(a, b) ? a.degree : b.degree;
    return term_up(svna_f64_add_up(factor_up(a, k, start), factor_up(b, k, start)), k, k);
}

static zs_term greater_up(zs_term a, zs_term b, int start) {
    const double k = ends_above(a, b) ? a.degree : b.degree;
    return term_up(fmax(factor_up(a, k, start), factor_up(b, k, start)), k, k);
}

/* Either term bounds the lesser. */
static zs_term lesser_up(zs_term a, zs_term b) {
    return ends_above(a, b) ? b : a;
}

/* Zero times an infinite bound is zero, because the values are real. */
static zs_term product_up(zs_term a, zs_term b) {
    if (a.factor == 0 || b.factor == 0) return zero;
    return term_up(svna_f64_mul_up(a.factor, b.factor), svna_f64_add_down(a.degree, b.degree),
                   svna_f64_add_up(a.degree, b.degree));
}

/* ---- Operations. They leave the flags to zs_growth_apply. ---- */

static zs_growth between(zs_term lo, zs_term hi) {
    return (zs_growth){lo, hi, 0};
}

static zs_growth numbers(double lo, double hi) {
    return zs_growth_plain((zs_enclosure){lo, hi, 0});
}

static zs_growth anything(void) {
    return numbers(-INFINITY, INFINITY);
}

static zs_growth negated(zs_growth a) {
    return between(minus(a.hi), minus(a.lo));
}

static zs_growth sum(zs_growth a, zs_growth b, int start) {
    return between(minus(sum_up(minus(a.lo), minus(b.lo), start)), sum_up(a.hi, b.hi, start));
}

static zs_growth greater(zs_growth a, zs_growth b, int start) {
    return between(minus(lesser_up(minus(a.lo), minus(b.lo))), greater_up(a.hi, b.hi, start));
}

static zs_growth lesser(zs_growth a, zs_growth b, int start) {
    return negated(greater(negated(a), negated(b), start));
}

static zs_growth positive_part(zs_growth a) {
    return between(a.lo.factor > 0 ? a.lo : zero, a.hi.factor > 0 ? a.hi : zero);
}

static zs_growth size(zs_growth a, int start) {
    return positive_part(greater(a, negated(a), start));
}

static zs_term largest_product(zs_growth a, zs_growth b, int start) {
    return greater_up(greater_up(product_up(a.lo, b.lo), product_up(a.lo, b.hi), start),
                      greater_up(product_up(a.hi, b.lo), product_up(a.hi, b.hi), start), start);
}

static zs_growth product(zs_growth a, zs_growth b, int start) {
    return between(minus(largest_product(negated(a), b, start)), largest_product(a, b, start));
}

/* 1 / a falls as a rises, on either side of 0. An end of 0 gives no bound, and no bound gives 0. */
static zs_growth reciprocal(zs_growth a) {
    const bool negative = a.lo.factor < 0;
    if (negative) a = negated(a);
    if (a.lo.factor < 0 || a.hi.factor <= 0) return anything();
    const zs_growth z = between(
        minus(term_up(svna_f64_div_up(-1, a.hi.factor), -a.hi.degree, -a.hi.degree)),
        a.lo.factor == 0 ? unbounded : term_up(svna_f64_div_up(1, a.lo.factor), -a.lo.degree, -a.lo.degree));
    return negative ? negated(z) : z;
}

/* A function g that does not fall, with g(c s) = g(c) s^p for s > 0 and some p in the enclosure `power`.
 * It is op, with `power` for a second operand. */
typedef struct power_law {
    zs_op op;
    zs_enclosure power;
    int integer;
} power_law;

/* An upper bound of sign g(a). */
static zs_term raise_up(power_law g, zs_term a, double sign) {
    if (isinf(a.factor)) return unbounded;
    const zs_enclosure c =
        zs_op_enclose(g.op, (zs_enclosure[3]){{a.factor, a.factor, 0}, g.power}, g.integer);
    const zs_enclosure k = zs_enclose_binary(ZS_OP_MUL, zs_point(a.degree), g.power);
    return term_up(sign > 0 ? c.hi : -c.lo, k.lo, k.hi);
}

static zs_growth raised(power_law g, zs_growth a) {
    return between(minus(raise_up(g, a.lo, -1)), raise_up(g, a.hi, 1));
}

/* An odd power rises, and an even one rises with |a|. */
static zs_growth integer_power(zs_growth a, int n, int start) {
    const int m = n < 0 ? -n : n;
    if (m == 0) return anything();
    const power_law g = {m == 2 ? ZS_OP_SQR : ZS_OP_POWI, {m, m, 0}, m};
    const zs_growth z = raised(g, m % 2 ? a : size(a, start));
    return n < 0 ? reciprocal(z) : z;
}

static zs_growth square_root(zs_growth a) {
    return raised((power_law){ZS_OP_SQRT, {0.5, 0.5, 0}, 0}, positive_part(a));
}

static zs_growth cube_root(zs_growth a) {
    return raised((power_law){ZS_OP_CBRT, {svna_f64_div_down(1, 3), svna_f64_div_up(1, 3), 0}, 0}, a);
}

/* A negative base is in the domain only with an integer exponent. */
static zs_growth real_power(zs_growth a, zs_enclosure p, int start) {
    if (p.lo == p.hi && fabs(p.lo) <= 0x1p30 && p.lo == floor(p.lo))
        return integer_power(a, (int)p.lo, start);
    const bool negative = p.hi < 0;
    if (negative) p = (zs_enclosure){-p.hi, -p.lo, 0};
    if (p.lo <= 0 || isinf(p.hi) || (a.lo.factor < 0 && floor(p.hi) >= p.lo)) return anything();
    const zs_growth z = raised((power_law){ZS_OP_POW, p, 0}, positive_part(a));
    return negative ? reciprocal(z) : z;
}

/* A length rises with the size of each part, and a common factor t^k comes out of it. */
static zs_growth length(const zs_growth *parts, int count, int start) {
    zs_growth sizes[3];
    zs_term lead_lo = zero, lead_hi = zero;
    for (int i = 0; i < count; i++) {
        sizes[i] = size(parts[i], start);
        if (outgrows(sizes[i].lo, lead_lo)) lead_lo = sizes[i].lo;
        if (outgrows(sizes[i].hi, lead_hi)) lead_hi = sizes[i].hi;
    }
    /* svna takes each end of a length from the same ends of parts that are not negative. */
    const double j = lead_lo.degree, k = lead_hi.degree;
    zs_enclosure below[3] = {0}, above[3] = {0};
    for (int i = 0; i < count; i++) {
        below[i] = (zs_enclosure){-factor_up(minus(sizes[i].lo), j, start), INFINITY, 0};
        above[i] = (zs_enclosure){0, factor_up(sizes[i].hi, k, start), 0};
    }
    const zs_op op = count == 2 ? ZS_OP_HYPOT : ZS_OP_HYPOT3;
    return between(minus(term_up(-zs_op_enclose(op, below, 0).lo, j, j)),
                   term_up(zs_op_enclose(op, above, 0).hi, k, k));
}

/* smooth_min lies from min - k / 4 to min. */
static zs_growth blend(zs_growth a, zs_growth b, zs_growth k, int start) {
    return sum(lesser(a, b, start), product(numbers(-0.25, 0), positive_part(k), start), start);
}

/* e^u = (e^(u/16))^16 >= (u / 16)^16 for u >= 0, and so e^-u is at most its reciprocal. This lets an
 * exponential outweigh a polynomial. */
static zs_growth exponential(zs_growth a, int start) {
    const zs_growth part = product(a, numbers(0.0625, 0.0625), start);
    const zs_growth power = between(integer_power(part, 16, start).lo, unbounded);
    return a.lo.factor > 0 ? power : a.hi.factor < 0 ? reciprocal(power) : anything();
}

/* Operations that are defined everywhere, and whose rule is as tight as their interval. */
static bool apply_total(zs_op op, const zs_growth x[3], int start, zs_growth *z) {
    switch (op) {
    case ZS_OP_NEG: *z = negated(x[0]); return true;
    case ZS_OP_ADD: *z = sum(x[0], x[1], start); return true;
    case ZS_OP_SUB: *z = sum(x[0], negated(x[1]), start); return true;
    case ZS_OP_MUL: *z = product(x[0], x[1], start); return true;
    case ZS_OP_FMA: *z = sum(product(x[0], x[1], start), x[2], start); return true;
    case ZS_OP_SQR: *z = integer_power(x[0], 2, start); return true;
    case ZS_OP_ABS: *z = size(x[0], start); return true;
    case ZS_OP_MIN: *z = lesser(x[0], x[1], start); return true;
    case ZS_OP_MAX: *z = greater(x[0], x[1], start); return true;
    case ZS_OP_POSITIVE_PART: *z = positive_part(x[0]); return true;
    case ZS_OP_CLAMP: *z = lesser(greater(x[0], x[1], start), x[2], start); return true;
    case ZS_OP_HYPOT: *z = length(x, 2, start); return true;
    case ZS_OP_HYPOT3: *z = length(x, 3, start); return true;
    default: return false;
    }
}

static zs_growth apply_other(zs_op op, const zs_growth x[3], int integer, int start) {
    switch (op) {
    case ZS_OP_POWI: return integer_power(x[0], integer, start);
    case ZS_OP_POW: return real_power(x[0], zs_growth_range(x[1], start), start);
    case ZS_OP_DIV: return product(x[0], reciprocal(x[1]), start);
    case ZS_OP_RCP: return reciprocal(x[0]);
    case ZS_OP_SQRT: return square_root(x[0]);
    case ZS_OP_RSQRT: return reciprocal(square_root(x[0]));
    case ZS_OP_CBRT: return cube_root(x[0]);
    case ZS_OP_RCBRT: return reciprocal(cube_root(x[0]));
    case ZS_OP_RHYPOT: return reciprocal(length(x, 2, start));
    case ZS_OP_RNORM3D: return reciprocal(length(x, 3, start));
    case ZS_OP_EXP: return exponential(x[0], start);
    case ZS_OP_LOGADDEXP: return sum(greater(x[0], x[1], start), numbers(0, 0.7), start);
    case ZS_OP_SMOOTH_MIN: return blend(x[0], x[1], x[2], start);
    case ZS_OP_SMOOTH_MAX: return negated(blend(negated(x[0]), negated(x[1]), x[2], start));
    case ZS_OP_LERP:
        return sum(product(sum(numbers(1, 1), negated(x[2]), start), x[0], start), product(x[2], x[1], start),
                   start);
    case ZS_OP_NONSTRICT: return sum(x[0], numbers(-SVNA_NONSTRICT_STEP, 0), start);
    default: return zs_op_has(op, SVNA_ROUNDS) ? sum(x[0], numbers(-1, 1), start) : anything();
    }
}

zs_enclosure zs_growth_range(zs_growth x, int start) {
    const double lo = -factor_up(minus(x.lo), 0, start), hi = factor_up(x.hi, 0, start);
    /* Ends that cross bound a value that is defined nowhere, and then any interval will do. */
    return (zs_enclosure){lo, svna_f64_max(lo, hi), x.flags};
}

zs_growth zs_growth_hull(zs_growth a, zs_growth b, int start) {
    if ((a.flags | b.flags) & SVNA_NOWHERE_DEFINED) {
        if (a.flags & SVNA_NOWHERE_DEFINED) a = b;
        return (zs_growth){a.lo, a.hi, a.flags | SVNA_MAYBE_UNDEFINED};
    }
    return (zs_growth){minus(greater_up(minus(a.lo), minus(b.lo), start)), greater_up(a.hi, b.hi, start),
                       a.flags | b.flags};
}

/* Each of these is one of its operands, or a number beyond every float. */
static zs_growth apply_choice(zs_op op, const zs_growth x[3], int start) {
    const bool partial[2] = {x[0].flags & SVNA_MAYBE_UNDEFINED, x[1].flags & SVNA_MAYBE_UNDEFINED};
    if (op == ZS_OP_EXTEND)
        return partial[0] ? zs_growth_hull(x[0], numbers(DBL_MAX, INFINITY), start) : x[0];
    if (op == ZS_OP_MIN_DEFINED) {
        if (!partial[0] && !partial[1]) return lesser(x[0], x[1], start);
        const zs_growth either = zs_growth_hull(x[0], x[1], start);
        return between(either.lo, partial[0] && partial[1] ? either.hi : x[partial[0]].hi);
    }
    const zs_enclosure condition = zs_growth_range(x[0], start);
    if (condition.lo >= 0 || condition.flags & SVNA_NOWHERE_DEFINED) return x[2];
    return condition.hi < 0 && !partial[0] ? x[1] : zs_growth_hull(x[1], x[2], start);
}

/* An item of data with that reach: see zs_data. */
static zs_growth beyond_reach(double reach, const zs_growth x[3], int start) {
    const zs_growth farthest =
        greater(greater(size(x[0], start), size(x[1], start), start), size(x[2], start), start);
    const zs_growth gap = sum(product(farthest, numbers(0.999, 1), start), numbers(-reach, -reach), start);
    return between(gap.lo, unbounded);
}

zs_growth zs_growth_apply(const zs_graph *graph, zs_op op, const zs_growth *const in[3], int integer,
                          int start) {
    zs_enclosure ranges[3];
    if (zs_growth_is_plain(in[0]) && zs_growth_is_plain(in[1]) && zs_growth_is_plain(in[2])) {
        SVNA_UNROLL for (int i = 0; i < 3; i++) ranges[i] =
            (zs_enclosure){in[i]->lo.factor, in[i]->hi.factor, in[i]->flags};
        return zs_growth_plain(zs_graph_enclose(graph, op, ranges, integer));
    }
    const zs_growth x[3] = {*in[0], *in[1], *in[2]};
    zs_growth z;
    if (apply_total(op, x, start, &z)) return (zs_growth){z.lo, z.hi, x[0].flags | x[1].flags | x[2].flags};
    for (int i = 0; i < 3; i++) ranges[i] = zs_growth_range(x[i], start);
    const zs_growth range = zs_growth_plain(zs_graph_enclose(graph, op, ranges, integer));
    /* Both enclose it, so each end may come from either. */
    const double reach = op == ZS_OP_SAMPLE ? (double)graph->data[integer]->reach : 0;
    z = reach > 0                   ? beyond_reach(reach, x, start)
        : zs_op_has(op, SVNA_FILLS) ? apply_choice(op, x, start)
                                    : apply_other(op, x, integer, start);
    return (zs_growth){minus(lesser_up(minus(z.lo), minus(range.lo))), lesser_up(z.hi, range.hi),
                       range.flags};
}
