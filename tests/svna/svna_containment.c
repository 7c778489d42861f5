/* svna's guarantee: at chosen values of the noise symbols, the exact result lies in the form, the bounds
 * and the range, and the flags and verdicts agree with it.
 *
 * Each operand carries one exact value for each choice of noise. A result's values have just been found to
 * lie in its enclosure, so it can be the next operand, however long the chain. */
#include "tests/svna/svna_exact.h"

#include <limits.h>

enum { SAMPLES = 10, POOL = 6 };

typedef struct tracked {
    enclosure e;
    mpfr_t value[SAMPLES]; /* NaN where undefined */
} tracked;

typedef struct trial {
    uint64_t state;
    int bits;
    question_kind kind;
    operation op; /* whose special arguments the operands favour */
    double noise[SAMPLES][MOST_SYMBOLS];
    tracked pool[POOL];
    mpfr_t line, edge, above;
} trial;

/* Errors peak at the corners, and that of a square at the centre too. */
static double random_noise(trial *t) {
    const int shape = random_below(&t->state, 8);
    return shape == 0 ? 0 : shape == 1 ? random_between(&t->state, -1, 1) : random_sign(&t->state);
}

/* The first three samples have all their symbols at -1, 0 and 1. */
static void choose_noise(trial *t) {
    for (int s = 0; s < SAMPLES; s++)
        for (int k = 0; k < tested.symbols; k++) t->noise[s][k] = s < 3 ? s - 1 : random_noise(t);
}

static void add_product(mpfr_ptr sum, double a, double b) {
    MPFR_DECL_INIT(product, 128);
    mpfr_set_d(product, a, MPFR_RNDN);
    mpfr_mul_d(product, product, b, MPFR_RNDN);
    mpfr_add(sum, sum, product, MPFR_RNDN);
}

static void affine_part(mpfr_ptr out, const enclosure *e, const double *noise) {
    mpfr_set_d(out, e->centre, MPFR_RNDN);
    for (int k = 0; k < tested.symbols; k++)
        if (e->symbols >> k & 1) add_product(out, e->slope[k], noise[k]);
}

/* Values all over a form, with the narrowest bounds that hold them or with none. */
static void sample_form(trial *t, tracked *x) {
    x->e.lo = INFINITY, x->e.hi = -INFINITY;
    for (int s = 0; s < SAMPLES; s++) {
        affine_part(x->value[s], &x->e, t->noise[s]);
        add_product(x->value[s], x->e.err, random_noise(t));
        x->e.lo = fmin(x->e.lo, rounded(t->bits, x->value[s], MPFR_RNDD));
        x->e.hi = fmax(x->e.hi, rounded(t->bits, x->value[s], MPFR_RNDU));
    }
    if (t->kind != ASK_INTERVAL && !random_below(&t->state, 4)) x->e.lo = -INFINITY, x->e.hi = INFINITY;
}

/* Any of the centre, the slopes and the error term may be absent, so that none hides another's rounding. */
static void random_form(trial *t, tracked *x, int exponent) {
    uint64_t *state = &t->state;
    const int p = digits(t->bits), density = random_below(state, 4);
    const int spread = exponent + 1 - random_below(state, random_below(state, 2) ? 9 : p + 4);
    x->e = (enclosure){.centre = random_below(state, 5) ? random_near(state, t->bits, exponent) : 0};
    if (!random_below(state, 6)) x->e.centre = random_argument(state, t->bits, t->op);
    for (int k = 0; k < tested.symbols; k++) {
        if (random_below(state, 3) >= density) continue;
        x->e.symbols |= 1u << k;
        x->e.slope[k] = random_below(state, 40) ? random_near(state, t->bits, spread - random_below(state, 3))
                                                : x->e.centre;
    }
    if (!random_below(state, 3))
        x->e.err = fabs(random_near(state, t->bits, spread - random_below(state, p)));
    sample_form(t, x);
}

static int is_valid(double lo, double hi) {
    return lo <= hi && lo < INFINITY && hi > -INFINITY;
}

/* Values at the ends, zero and integers of an interval. Those of an unbounded one pass every float. */
static void random_constant(trial *t, tracked *x) {
    const question q = {.kind = ASK_CONSTANT, .bits = t->bits, .x = random_bounds(&t->state, t->bits, t->op)};
    x->e = ask(&q).z;
    const double lo = fit(t->bits, q.x.lo), hi = fit(t->bits, q.x.hi);
    for (int s = 0; s < SAMPLES; s++) {
        const double share = random_between(&t->state, 0, 1), between = lo * share + hi * (1 - share);
        const double choices[] = {lo, hi, lo, hi, 0, ceil(lo), floor(hi) - 1, between};
        const double value = fmin(fmax(choices[random_below(&t->state, 8)], lo), hi);
        mpfr_set_d(x->value[s], value, MPFR_RNDN);
        if (fabs(value) == largest(t->bits) && isinf(value < 0 ? q.x.lo : q.x.hi))
            mpfr_mul_2si(x->value[s], x->value[s], random_below(&t->state, 100), MPFR_RNDN);
    }
}

static void random_operand(trial *t, tracked *x, int exponent) {
    if (random_below(&t->state, 4) < (t->kind == ASK_INTERVAL ? 3 : 1)) {
        random_constant(t, x);
    } else {
        random_form(t, x, random_below(&t->state, 4) ? exponent : random_exponent(&t->state, t->bits));
    }
}

static int has_overflowed(const enclosure *e) {
    int finite = isfinite(e->centre) && isfinite(e->err);
    for (int k = 0; k < tested.symbols; k++) finite = finite && isfinite(e->slope[k]);
    return !finite;
}

static int form_holds(trial *t, const enclosure *e, int s, mpfr_srcptr below, mpfr_srcptr above) {
    if (t->kind == ASK_INTERVAL || has_overflowed(e)) return 1;
    affine_part(t->line, e, t->noise[s]);
    mpfr_sub_d(t->edge, t->line, e->err, MPFR_RNDU);
    if (mpfr_less_p(below, t->edge)) return 0;
    mpfr_add_d(t->edge, t->line, e->err, MPFR_RNDD);
    return mpfr_lessequal_p(above, t->edge);
}

/* The exact value is from below to above. */
static int check_sample(trial *t, const question *q, const answer *a, int s, mpfr_srcptr below,
                        mpfr_srcptr above) {
#define EXPECT(condition) CHECK(condition, "%s  at %a", describe(q, a), mpfr_get_d(below, MPFR_RNDN))
    if (!tested.rigorous) return 1;
    if (mpfr_nan_p(below))
        return t->kind == ASK_FORM || (EXPECT(a->z.flags & SVNA_MAYBE_UNDEFINED) && EXPECT(!a->inside));
    return EXPECT(!(a->z.flags & SVNA_NOWHERE_DEFINED)) &&
           EXPECT(mpfr_cmp_d(below, a->z.lo) >= 0 && mpfr_cmp_d(above, a->z.hi) <= 0) &&
           EXPECT(mpfr_cmp_d(below, a->range_lo) >= 0 && mpfr_cmp_d(above, a->range_hi) <= 0) &&
           EXPECT(form_holds(t, &a->z, s, below, above)) && EXPECT(!a->inside || mpfr_sgn(above) < 0) &&
           EXPECT(!a->outside || mpfr_sgn(below) > 0);
#undef EXPECT
}

static int check_invariants(const question *q, const answer *a) {
    const int count = operand_count(q->op);
    const unsigned int given = q->x.flags | (count > 1 ? q->y.flags : 0) | (count > 2 ? q->w.flags : 0);
    int sparse = 1;
    for (int k = 0; k < tested.symbols; k++) sparse = sparse && (a->z.symbols >> k & 1 || !a->z.slope[k]);
    const double ends[] = {a->z.lo, a->z.hi, a->range_lo, a->range_hi};
    int normal = 1;
    for (int i = 0; i < 4; i++) normal = normal && !is_flushed(q->bits, ends[i]);
    return CHECK(normal && is_valid(a->z.lo, a->z.hi) && is_valid(a->range_lo, a->range_hi), "%s",
                 describe(q, a)) &&
           CHECK(sparse && !(a->z.err < 0), "%s", describe(q, a)) &&
           CHECK(q->kind == ASK_FORM || svna_rows[q->op]->takes_undefined || (a->z.flags & given) == given,
                 "%s", describe(q, a));
}

/* Sample s of the result is from z to t->above. */
static void bracket(trial *t, const question *q, const tracked *const x[3], int s, mpfr_ptr z,
                    mpfr_prec_t precision) {
    mpfr_set_prec(t->above, precision);
    const int inexact = row_exact(svna_rows[q->op], t->above, x[0]->value[s], x[1]->value[s], x[2]->value[s],
                                  q->n, MPFR_RNDD);
    mpfr_set(z, t->above, MPFR_RNDN);
    if (inexact) mpfr_nextabove(t->above);
}

/* z = op(x, y, w), checked. z is none of them. */
static int apply(trial *t, operation op, const tracked *x, const tracked *y, const tracked *w, tracked *z) {
    const tracked *const operands[] = {x, y, w};
    static const int powers[] = {0, 1, 2, 3, 3, 4, 5, 6, 7, 12, 101, -1, -2, -3, -4, -7, INT_MAX, INT_MIN};
    const int n = powers[random_below(&t->state, sizeof powers / sizeof *powers)];
    const question q = {t->kind, op, t->bits, n, x->e, y->e, w->e};
    const answer a = ask(&q);
    z->e = a.z;
    int passed = check_invariants(&q, &a);
    for (int s = 0; passed && s < SAMPLES; s++) {
        /* All the bits are slow, and needed only where the result meets the edge of its form. */
        bracket(t, &q, operands, s, z->value[s], 128);
        if (tested.rigorous && !mpfr_nan_p(t->above) && !form_holds(t, &a.z, s, z->value[s], t->above))
            bracket(t, &q, operands, s, z->value[s], EXACT_BITS);
        passed = check_sample(t, &q, &a, s, z->value[s], t->above);
        if (mpfr_inf_p(z->value[s])) mpfr_set(z->value[s], t->above, MPFR_RNDN);
    }
    return passed;
}

/* Makes an operand undefined at some of its samples, or at all. */
static void puncture(trial *t, tracked *x) {
    const int everywhere = !random_below(&t->state, 4);
    x->e.flags |= everywhere ? ROW_NOWHERE : ROW_MAYBE;
    for (int s = 0; s < SAMPLES; s++)
        if (everywhere || random_below(&t->state, 2)) mpfr_set_nan(x->value[s]);
}

static void test_operation(trial *t, operation op) {
    const int exponent = random_exponent(&t->state, t->bits), count = operand_count(op);
    const tracked *x[3] = {t->pool, t->pool, t->pool};
    t->op = op;
    choose_noise(t);
    for (int k = 0; k < count; k++) {
        random_operand(t, &t->pool[k], exponent);
        if (t->kind != ASK_FORM && !random_below(&t->state, svna_rows[op]->takes_undefined ? 2 : 32))
            puncture(t, &t->pool[k]);
        x[k] = &t->pool[random_below(&t->state, 16) ? k : 0];
    }
    if (!random_below(&t->state, 16)) t->pool[random_below(&t->state, count)].e.flags |= SVNA_MAYBE_JUMPS;
    apply(t, op, x[0], x[1], x[2], &t->pool[3]);
}

/* Equal slopes, whose products with a centre all underflow, and all the same way. */
static void test_underflow(trial *t, operation op) {
    const int least = ilogb(step(t->bits, 0, 1));
    const int exponent = op == OP_min ? least + digits(t->bits) : least / 2 + random_below(&t->state, 16);
    choose_noise(t);
    for (tracked *x = t->pool; x < t->pool + 2; x++) {
        const int size = (op == OP_min ? least : least - exponent) + random_below(&t->state, 4);
        const double slope = random_near(&t->state, t->bits, size);
        x->e = (enclosure){.centre = random_near(&t->state, t->bits, exponent)};
        for (int k = 0; k < tested.symbols; k++) x->e.symbols |= 1u << k, x->e.slope[k] = slope;
        /* One large slope keeps the form from giving way to its interval. */
        if (op == OP_min) x->e.slope[0] = random_near(&t->state, t->bits, exponent + 1);
        sample_form(t, x);
    }
    apply(t, op, &t->pool[0], &t->pool[1], &t->pool[1], &t->pool[2]);
}

/* The rounding of a square's slope shows only where that of its centre uses up nearly all its own term:
 * the centre lands just above a power of two, and is off by nearly half a place. */
static void test_sharp_square(trial *t) {
    tracked *x = &t->pool[0];
    const double slope = fit(t->bits, ldexp(1 + random_between(&t->state, 0, 0x1p-6), -7));
    double worst = -1;
    x->e = (enclosure){.symbols = 1, .slope = {slope}};
    for (int i = 0; i < 100; i++) {
        const double centre = fit(t->bits, 1 + random_between(&t->state, 0, 0x1p-10));
        const double near = fit(t->bits, fma(centre, centre, slope * slope / 2));
        const double miss = fabs(fma(centre, centre, -near) + slope * slope / 2);
        if (miss > worst) worst = miss, x->e.centre = centre;
    }
    choose_noise(t);
    sample_form(t, x);
    apply(t, OP_sqr, x, x, x, &t->pool[2]);
}

/* Here operands are correlated, flagged, or have overflowed. */
static void test_chain(trial *t, int op_count) {
    const int exponent = random_exponent(&t->state, t->bits);
    choose_noise(t);
    random_operand(t, &t->pool[0], exponent);
    random_operand(t, &t->pool[1], exponent);
    for (int i = 2; i < POOL; i++) {
        const operation op = (operation)random_below(&t->state, op_count);
        const tracked *y = &t->pool[random_below(&t->state, i)], *w = &t->pool[random_below(&t->state, i)];
        if (!is_chosen(op) || !apply(t, op, &t->pool[i - 1], y, w, &t->pool[i])) return;
    }
}

/* A constant or a variable reaches both ends of its interval. */
static void test_input(trial *t, question_kind kind) {
    const question q = {.kind = kind,
                        .bits = t->bits,
                        .n = random_below(&t->state, tested.symbols),
                        .x = random_bounds(&t->state, t->bits, t->op)};
    const answer a = ask(&q);
    const double reach = kind == ASK_VARIABLE ? a.z.slope[q.n] : a.z.err;
    check_invariants(&q, &a);
    CHECK(a.z.symbols == (kind == ASK_VARIABLE ? 1u << q.n : 0), "%s", describe(&q, &a));
    if (!tested.rigorous) return;
    mpfr_set_d(t->line, a.z.centre, MPFR_RNDN);
    mpfr_sub_d(t->edge, t->line, reach, MPFR_RNDU);
    mpfr_add_d(t->line, t->line, reach, MPFR_RNDD);
    CHECK(isfinite(a.z.centre) && mpfr_cmp_d(t->edge, q.x.lo) <= 0 && mpfr_cmp_d(t->line, q.x.hi) >= 0 &&
              a.range_lo == end_toward(t->bits, q.x.lo, -1) && a.range_hi == end_toward(t->bits, q.x.hi, 1),
          "%s", describe(&q, &a));
}

static void test_kind(trial *t, question_kind kind) {
    const int op_count = kind == ASK_FORM ? POLYNOMIAL_COUNT : OP_COUNT;
    t->kind = kind;
    /* The cost of a case grows with the number of symbols. */
    for (long i = subject_cases((kind == ASK_FORM ? 6000 : 1800) / (tested.symbols + 3)); i--;) {
        for (int op = 0; op < op_count; op++) {
            if (is_chosen(op)) test_operation(t, (operation)op);
            if (op % 16 == 0) test_chain(t, op_count);
        }
    }
    for (long i = kind == ASK_INTERVAL ? 0 : subject_cases(200); i--;) {
        test_underflow(t, OP_mul), test_underflow(t, OP_sqr), test_sharp_square(t);
        if (kind == ASK_AF1) test_underflow(t, OP_min);
    }
}

int main(void) {
    static trial t;
    t.state = test_seed();
    /* Far beyond any float, yet near enough for sin to be quick at the end of a chain. */
    mpfr_set_emin(-4000), mpfr_set_emax(4000);
    mpfr_inits2(EXACT_BITS, t.line, t.edge, t.above, (mpfr_ptr)0);
    for (int i = 0; i < POOL; i++)
        for (int s = 0; s < SAMPLES; s++) mpfr_init2(t.pool[i].value[s], EXACT_BITS);

    for (t.bits = 32; t.bits <= 64; t.bits += 32) {
        for (long i = subject_cases(1000); i--;) test_input(&t, i & 1 ? ASK_CONSTANT : ASK_VARIABLE);
        if (!tested.is_aa) test_kind(&t, ASK_INTERVAL), test_kind(&t, ASK_FORM);
        test_kind(&t, ASK_AF1);
    }
    return test_result();
}
