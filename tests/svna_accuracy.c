/* How near svna comes to MPFR: directed rounding, plain values and the ranges of intervals.
 * An infinite bound contains everything, so each is also held to a distance. */
#include "tests/svna_exact.h"

/* ---- Directed rounding is exact. ---- */

static void test_rounding(uint64_t *state, int bits, operation op) {
    question q = {.kind = ASK_ROUNDED, .op = op, .bits = bits};
    double a = random_number(state, bits), b = random_number(state, bits);
    if (!random_below(state, 4))
        b = fit(bits, step(bits, random_sign(state) * a, random_below(state, 5) - 2));
    if (!random_below(state, 30)) a = random_sign(state) * INFINITY;
    if (!random_below(state, 30)) b = random_sign(state) * INFINITY;
    q.x.lo = op == OP_sqrt ? fabs(a) : a, q.y.lo = b;
    const answer got = ask(&q);
    const double down = exact_rounded(&q, q.x.lo, b, MPFR_RNDD), up = exact_rounded(&q, q.x.lo, b, MPFR_RNDU);
    CHECK(isnan(up) ? isnan(got.z.lo) && isnan(got.z.hi) : got.z.lo == down && got.z.hi == up,
          "%s  not [%a, %a]", describe(&q, &got), down, up);
}

/* ---- Values. ---- */

/* Any float, or one beside a multiple of pi/2 or of log(2) / 2, where reductions cancel or change over. */
static double random_argument(uint64_t *state, int bits, operation op) {
    const int top = ilogb(largest(bits)), shape = random_below(state, 4);
    const double count = floor(random_near(state, 64, random_below(state, op == OP_exp ? 11 : 50)));
    const double edge = op == OP_log ? ldexp(sqrt(1 + random_below(state, 2)), random_below(state, 5) - 2)
                                     : count * (op == OP_exp ? log(2) / 2 : acos(0));
    if (shape == 0) return step(bits, fit(bits, edge), random_below(state, 9) - 4);
    if (shape == 1) return random_near(state, bits, random_below(state, op == OP_exp ? 10 : top + 1));
    return random_number(state, bits);
}

/* Relative, in u. For exp, log, sin and cos these are the bounds that their enclosures rest on. */
static double value_tolerance(const question *q) {
    if (q->op == OP_exp) return 1.98;
    if (q->op == OP_log) return 2.95;
    if (q->op == OP_sin || q->op == OP_cos) return 3.8;
    if (q->op == OP_hypot) return 2;
    if (q->op == OP_powi) return 2 * abs(q->n);
    if (q->op == OP_pow) return 2 + (q->x.lo ? 4 * fabs(q->y.lo * log(fabs(q->x.lo))) : 0);
    return 1;
}

/* The error in u, or 0 where the result is not a normal number. */
static double check_value(const question *q) {
    MPFR_DECL_INIT(x, 64);
    MPFR_DECL_INIT(y, 64);
    MPFR_DECL_INIT(truth, 128);
    MPFR_DECL_INIT(error, 128);
    const answer got = ask(q);
    mpfr_set_d(x, q->x.lo, MPFR_RNDN), mpfr_set_d(y, q->y.lo, MPFR_RNDN);
    if (isnan(q->x.lo) || (ops[q->op].takes == TAKES_TWO && isnan(q->y.lo)) || !is_defined(q->op, x, y, q->n))
        return CHECK(isnan(got.z.lo), "%s", describe(q, &got)), 0;

    exact(truth, q->op, x, y, q->n, MPFR_RNDN);
    const double nearest = mpfr_get_d(truth, MPFR_RNDN), tolerance = value_tolerance(q);
    const double margin = tolerance * unit(q->bits);
    if (isinf(got.z.lo) || isinf(nearest)) {
        const double least = fmin(got.z.lo * copysign(1, nearest), fabs(nearest));
        return CHECK(least >= largest(q->bits) * (1 - fmin(margin, 0.5)), "%s", describe(q, &got)), 0;
    }
    if (fabs(mpfr_get_d(truth, MPFR_RNDZ)) < tiny(q->bits)) {
        const double least = step(q->bits, 0, 1), allowed = fmin(margin, 0.5) * tiny(q->bits) + least;
        return CHECK(fabs(got.z.lo - nearest) <= allowed, "%s", describe(q, &got)), 0;
    }
    mpfr_sub_d(error, truth, got.z.lo, MPFR_RNDN);
    mpfr_div(error, error, truth, MPFR_RNDN);
    const double units = fabs(mpfr_get_d(error, MPFR_RNDN)) / unit(q->bits);
    CHECK(units <= tolerance, "%s  off by %g u", describe(q, &got), units);
    return units;
}

static void test_values(uint64_t *state, int bits, operation op) {
    const int is_kernel = op >= OP_exp && op <= OP_cos;
    question q = {.kind = ASK_VALUE, .op = op, .bits = bits};
    double worst = 0;
    for (long i = test_cases(is_kernel ? 10000 : 1000); i--;) {
        q.x.lo = is_kernel ? random_argument(state, bits, op) : random_number(state, bits);
        q.y.lo = random_number(state, bits), q.n = random_below(state, 15) - 7;
        if (!random_below(state, 50)) *(random_below(state, 2) ? &q.x.lo : &q.y.lo) = NAN;
        worst = fmax(worst, check_value(&q));
    }
    if (is_kernel) printf("f%d %s: at most %.3f u\n", bits, ops[op].name, worst);
}

/* In each binade, the float nearest to a multiple of pi/2. Its mantissa is a denominator of the continued
 * fraction of (the binade's last place) / (pi/2). No random sample would find these. */
static void test_hardest_angles(int bits) {
    mpfr_t ratio;
    mpfr_init2(ratio, 1400);
    for (int exponent = 1 - digits(bits); exponent <= ilogb(largest(bits)) + 1 - digits(bits); exponent++) {
        mpfr_const_pi(ratio, MPFR_RNDN);
        mpfr_d_div(ratio, ldexp(2, exponent), ratio, MPFR_RNDN);
        double earlier = 0, denominator = 1;
        for (;;) {
            mpfr_frac(ratio, ratio, MPFR_RNDN);
            mpfr_ui_div(ratio, 1, ratio, MPFR_RNDN);
            const double next = fma(floor(mpfr_get_d(ratio, MPFR_RNDZ)), denominator, earlier);
            if (next >= 1 / unit(bits)) break;
            earlier = denominator, denominator = next;
        }
        question q = {.kind = ASK_VALUE, .op = OP_sin, .bits = bits, .x.lo = ldexp(denominator, exponent)};
        check_value(&q);
        q.op = OP_cos, q.x.lo = -q.x.lo;
        check_value(&q);
    }
    mpfr_clear(ratio);
}

/* ---- Ranges. ---- */

/* Whether the interval holds a point (quarter + 4 k) pi/2. */
static int holds_quarter(const enclosure *x, int quarter) {
    MPFR_DECL_INIT(half_pi, 1280);
    MPFR_DECL_INIT(first, 1280);
    mpfr_const_pi(half_pi, MPFR_RNDN);
    mpfr_div_2ui(half_pi, half_pi, 1, MPFR_RNDN);
    mpfr_d_div(first, x->lo, half_pi, MPFR_RNDN);
    mpfr_sub_si(first, first, quarter, MPFR_RNDN);
    mpfr_div_2ui(first, first, 2, MPFR_RNDN);
    mpfr_ceil(first, first);
    mpfr_mul_2ui(first, first, 2, MPFR_RNDN);
    mpfr_add_si(first, first, quarter, MPFR_RNDN);
    mpfr_mul(first, first, half_pi, MPFR_RNDN);
    return mpfr_cmp_d(first, x->hi) <= 0;
}

/* The exact range rounded outward, for operands inside the domain. But for the peaks of sin and cos, it is
 * reached where each operand is at an end or as near to zero as it gets. 0 times infinity is passed over. */
static enclosure exact_range(const question *q) {
    const double xs[] = {q->x.lo, q->x.hi, fmin(fmax(0, q->x.lo), q->x.hi)};
    const double ys[] = {q->y.lo, q->y.hi, fmin(fmax(0, q->y.lo), q->y.hi)};
    enclosure z = {.lo = INFINITY, .hi = -INFINITY};
    for (int i = 0; i < (ops[q->op].takes == TAKES_TWO ? 9 : 3); i++) {
        z.lo = fmin(z.lo, exact_rounded(q, xs[i % 3], ys[i / 3], MPFR_RNDD));
        z.hi = fmax(z.hi, exact_rounded(q, xs[i % 3], ys[i / 3], MPFR_RNDU));
    }
    if (q->op == OP_sin || q->op == OP_cos) {
        if (holds_quarter(&q->x, q->op == OP_sin ? 1 : 0)) z.hi = 1;
        if (holds_quarter(&q->x, q->op == OP_sin ? 3 : 2)) z.lo = -1;
    }
    return z;
}

static int is_inside_domain(const question *q) {
    if (q->op == OP_div) return q->y.lo > 0 || q->y.hi < 0;
    if (q->op == OP_sqrt) return q->x.lo >= 0;
    if (q->op == OP_log) return q->x.lo > 0;
    if (q->op == OP_powi) return q->n >= 0 || q->x.lo > 0 || q->x.hi < 0;
    return 1;
}

/* How many floats an end may lie beyond the exact one. A kernel errs by up to n of them, then steps n. */
static int range_tolerance(const question *q) {
    if (q->op == OP_exp) return 2 * 2;
    if (q->op == OP_log) return 2 * 3;
    if (q->op == OP_sin || q->op == OP_cos) return 2 * 4;
    if (q->op == OP_hypot) return 4;
    if (q->op == OP_powi) return 4 * abs(q->n);
    return 0;
}

static void test_range(uint64_t *state, int bits, operation op) {
    question q = {.kind = ASK_INTERVAL, .op = op, .bits = bits, .n = random_below(state, 15) - 7};
    q.x = random_bounds(state, bits);
    q.y = random_bounds(state, bits);
    if ((op == OP_sin || op == OP_cos) && random_below(state, 2)) {
        const double width =
            random_below(state, 2) ? random_between(state, 0, 7) : random_below(state, 6) * acos(0);
        q.x.lo = random_argument(state, bits, op), q.x.hi = fit(bits, q.x.lo + width);
    }
    if (!is_inside_domain(&q)) return;
    const answer got = ask(&q);
    const enclosure truth = exact_range(&q);
    const int out = range_tolerance(&q) + !tested.rigorous, in = tested.rigorous ? 0 : out;
    CHECK(got.z.lo <= step(bits, truth.lo, in) && got.z.lo >= step(bits, truth.lo, -out) &&
              got.z.hi >= step(bits, truth.hi, -in) && got.z.hi <= step(bits, truth.hi, out) && !got.z.flags,
          "%s  not [%a, %a]", describe(&q, &got), truth.lo, truth.hi);
    CHECK((truth.lo < 0 || got.z.lo >= 0) && (truth.hi > 0 || got.z.hi <= 0), "%s", describe(&q, &got));
    if (op == OP_sin || op == OP_cos) CHECK(got.z.lo >= -1 && got.z.hi <= 1, "%s", describe(&q, &got));
}

int main(void) {
    static const operation directed[] = {OP_add, OP_sub, OP_mul, OP_div, OP_sqrt};
    uint64_t state = test_seed();
    for (int bits = 32; bits <= 64; bits += 32) {
        for (long i = tested.rigorous ? test_cases(50000) : 0; i--;)
            test_rounding(&state, bits, directed[i % 5]);
        for (int op = 0; op < OP_COUNT; op++) test_values(&state, bits, (operation)op);
        test_hardest_angles(bits);
        for (long i = test_cases(1500); i--;)
            for (int op = 0; op < OP_pow; op++) test_range(&state, bits, (operation)op);
    }
    return test_result();
}
