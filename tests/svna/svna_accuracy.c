/* How near svna comes to MPFR: directed rounding, plain values and the ranges of intervals.
 * An infinite bound contains everything, so each is also held to a distance. */
#include "tests/svna/svna_exact.h"

/* ---- Directed rounding is exact. ---- */

/* Infinite operands and poles give the limit. */
static double exact_rounded(const question *q, double a, double b, mpfr_rnd_t mode) {
    MPFR_DECL_INIT(x, 64);
    MPFR_DECL_INIT(y, 64);
    MPFR_DECL_INIT(z, 128);
    mpfr_set_d(x, a, MPFR_RNDN), mpfr_set_d(y, b, MPFR_RNDN);
    row_call(svna_rows[q->op], z, x, y, y, 0, mode);
    return rounded(q->bits, z, mode);
}

/* A subject that flushes may go a step and a flush further where it is in doubt. Near zero it keeps only the
 * sign. */
static int is_rounded_up(int bits, double got, double up, int doubt) {
    if (tested.flushes && fabs(up) <= 2 * tiny(bits) && got != up)
        return !is_flushed(bits, got) && got > up && got <= (up > 0 ? step(bits, 2 * tiny(bits), 1) : 0);
    return got == up ||
           (doubt && !is_flushed(bits, got) && got > up && got <= step(bits, up + tiny(bits), 1));
}

static void test_rounding(uint64_t *state, int bits, operation op) {
    question q = {.kind = ASK_ROUNDED, .op = op, .bits = bits};
    double a = random_number(state, bits), b = random_number(state, bits);
    if (!random_below(state, 4))
        b = fit(bits, step(bits, random_sign(state) * a, random_below(state, 5) - 2));
    if (!random_below(state, 30)) a = random_sign(state) * INFINITY;
    if (!random_below(state, 30)) b = random_sign(state) * INFINITY;
    if (tested.flushes && op == OP_div && isinf(b)) return; /* a / b counts as a very small number. */
    a = end_toward(bits, a, 1), b = end_toward(bits, b, 1);
    q.x.lo = op == OP_sqrt ? fabs(a) : a, q.y.lo = q.y.hi = b;
    const answer got = ask(&q);
    const double down = exact_rounded(&q, q.x.lo, b, MPFR_RNDD), up = exact_rounded(&q, q.x.lo, b, MPFR_RNDU);
    const double product = op == OP_div || op == OP_sqrt ? a : up;
    const int doubt = is_near_underflow(bits, product);
    CHECK(isnan(up)
              ? isnan(got.z.lo) && isnan(got.z.hi)
              : is_rounded_up(bits, -got.z.lo, -down, doubt) && is_rounded_up(bits, got.z.hi, up, doubt),
          "%s  not [%a, %a]", describe(&q, &got), down, up);
}

/* ---- Values. ---- */

/* The error in u, or 0 where the result is not a normal number. */
static double check_value(const question *q) {
    MPFR_DECL_INIT(truth, 128);
    MPFR_DECL_INIT(error, 128);
    const answer got = ask(q);
    const row_point p = {q->bits, q->n, {q->x.lo, q->y.lo, q->w.lo}};
    const double tolerance = row_value_u(svna_rows[q->op], &p);
    row_exact_at(svna_rows[q->op], truth, &p, MPFR_RNDN);
    if (mpfr_nan_p(truth)) return CHECK(isnan(got.z.lo), "%s", describe(q, &got)), 0;
    if (tolerance == INFINITY) return 0;
    /* The difference of two small operands may be flushed, and then multiplied up. */
    const int is_small = is_near_underflow(q->bits, q->x.lo) || is_near_underflow(q->bits, q->y.lo);
    if (is_small && operand_count(q->op) > 1 && q->op != OP_pow && q->op != OP_atan2) return 0;

    const double nearest = mpfr_get_d(truth, MPFR_RNDN);
    const double margin = tolerance * unit(q->bits);
    if (isinf(got.z.lo) || isinf(nearest)) {
        const double least = fmin(got.z.lo * copysign(1, nearest), fabs(nearest));
        return CHECK(least >= largest(q->bits) * (1 - fmin(margin, 0.5)), "%s", describe(q, &got)), 0;
    }
    if (tested.flushes && fabs(got.z.lo - nearest) < 32 * tiny(q->bits)) return 0;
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
    const int is_kernel = svna_rows[op]->sweep != NULL;
    question q = {.kind = ASK_VALUE, .op = op, .bits = bits};
    double *const operands[] = {&q.x.lo, &q.y.lo, &q.w.lo}, worst = 0;
    for (long i = subject_cases(is_kernel ? 4000 : 1000); i--;) {
        for (int k = 0; k < operand_count(op); k++)
            *operands[k] = end_toward(bits, random_argument(state, bits, op), 1);
        q.n = random_below(state, 15) - 7;
        if (!random_below(state, 50)) *operands[random_below(state, operand_count(op))] = NAN;
        worst = fmax(worst, check_value(&q));
    }
    if (is_kernel) printf("f%d %s: at most %.3f u\n", bits, op_names[op], worst);
}

/* Powers whose results span the whole range, where the logarithm's error is multiplied most. */
static void test_large_powers(uint64_t *state, int bits) {
    question q = {.kind = ASK_VALUE, .op = OP_pow, .bits = bits};
    double worst = 0;
    for (long i = subject_cases(4000); i--;) {
        q.x.lo = fit(bits, random_between(state, 0.6, 1.6));
        q.y.lo = fit(bits, random_between(state, -1.06, 1.01) * log(largest(bits)) / log(q.x.lo));
        worst = fmax(worst, check_value(&q));
    }
    printf("f%d pow: at most %.3f u\n", bits, worst);
}

/* In each binade, the float nearest to a multiple of pi/2. Its mantissa is a denominator of the continued
 * fraction of (the binade's last place) / (pi/2). No random sample would find these. */
static void test_hardest_angles(int bits, operation op) {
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
        question q = {.kind = ASK_VALUE, .op = op, .bits = bits, .x.lo = ldexp(denominator, exponent)};
        check_value(&q);
        q.x.lo = -q.x.lo;
        check_value(&q);
    }
    mpfr_clear(ratio);
}

/* ---- Ranges. ---- */

/* The hull of the values where each operand is at an end or as near to zero as it gets, rounded outward.
 * Returns 0 if the function is undefined at one of them. A limit that does not exist is passed over. */
static int corner_range(const row *r, const row_box *box, row_range *z) {
    static const int corners[] = {0, 3, 9, 27};
    MPFR_DECL_INIT(value, 128);
    const int count = row_operands(r);
    *z = (row_range){INFINITY, -INFINITY, 0, r->range_steps};
    for (int corner = 0; corner < corners[count]; corner++) {
        row_point p = {box->bits, box->n, {0}};
        for (int k = 0, rest = corner; k < count; k++, rest /= 3) {
            const double choices[] = {box->lo[k], box->hi[k], fmin(fmax(0, box->lo[k]), box->hi[k])};
            p.x[k] = choices[rest % 3];
        }
        const int inexact = row_exact_at(r, value, &p, MPFR_RNDD);
        if (mpfr_nan_p(value)) {
            for (int k = 0; k < count; k++) p.x[k] = fit(box->bits, p.x[k]);
            row_exact_at(r, value, &p, MPFR_RNDD);
            if (mpfr_nan_p(value)) return 0;
            continue;
        }
        z->lo = fmin(z->lo, rounded(box->bits, value, MPFR_RNDD));
        if (inexact) mpfr_nextabove(value);
        z->hi = fmax(z->hi, rounded(box->bits, value, MPFR_RNDU));
    }
    return 1;
}

static void test_range(uint64_t *state, int bits, operation op) {
    const row *r = svna_rows[op];
    question q = {.kind = ASK_INTERVAL, .op = op, .bits = bits, .n = random_below(state, 15) - 7};
    q.x = random_bounds(state, bits, op);
    q.y = random_bounds(state, bits, op);
    q.w = random_bounds(state, bits, op);
    int sharp = 1;
    for (enclosure *x = &q.x; x; x = x == &q.x ? &q.y : x == &q.y ? &q.w : NULL) {
        x->lo = end_toward(bits, x->lo, -1), x->hi = end_toward(bits, x->hi, 1);
        sharp = sharp && !is_near_underflow(bits, x->lo) && !is_near_underflow(bits, x->hi);
    }
    const row_box box = {bits, q.n, {q.x.lo, q.y.lo, q.w.lo}, {q.x.hi, q.y.hi, q.w.hi}};
    const answer got = ask(&q);
    if (r->within[0] || r->within[1])
        CHECK(got.z.flags & SVNA_NOWHERE_DEFINED || (got.z.lo >= r->within[0] && got.z.hi <= r->within[1]),
              "%s", describe(&q, &got));
    row_range truth;
    if (!corner_range(r, &box, &truth) || (r->range && !r->range(&box, &truth))) return;
    const int out = truth.steps + !tested.rigorous, in = tested.rigorous ? 0 : out;
    sharp = sharp && !is_near_underflow(bits, truth.lo) && !is_near_underflow(bits, truth.hi);
    const double flush = tested.flushes ? 0x1p13 * tiny(bits) : 0;
    CHECK(got.z.lo <= step(bits, truth.lo, in) && got.z.hi >= step(bits, truth.hi, -in) &&
              (!sharp || (got.z.lo >= step(bits, truth.lo, -out) - flush &&
                          got.z.hi <= step(bits, truth.hi, out) + flush && got.z.flags == truth.flags)),
          "%s  not [%a, %a] flags %u", describe(&q, &got), truth.lo, truth.hi, truth.flags);
    if (!sharp && operand_count(op) > 1 && (int)op >= POLYNOMIAL_COUNT && op != OP_div) return;
    CHECK((truth.lo < 0 || got.z.lo >= 0) && (truth.hi > 0 || got.z.hi <= 0), "%s", describe(&q, &got));
}

int main(void) {
    static const operation directed[] = {OP_add, OP_sub, OP_mul, OP_div, OP_sqrt};
    uint64_t state = test_seed();
    for (int bits = 32; bits <= 64; bits += 32) {
        for (long i = tested.rigorous ? subject_cases(50000) : 0; i--;)
            test_rounding(&state, bits, directed[i % 5]);
        for (operation op = 0; op < OP_COUNT; op++) {
            if (!is_chosen(op)) continue;
            test_values(&state, bits, op);
            if (op == OP_pow) test_large_powers(&state, bits);
            if (svna_rows[op]->period == ROW_HALF_PI) test_hardest_angles(bits, op);
            for (long i = subject_cases(1500); i--;) test_range(&state, bits, op);
        }
    }
    return test_result();
}
