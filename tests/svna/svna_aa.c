/* What is AA's own: cancellation, folding, the counter, and that a new symbol means one thing in every form
 * that holds it. The table-driven tests check each operation. */
#include "svna/aa.h"
#include "tests/support/check.h"
#include "tests/svna/svna_reference.h"

typedef svna_f32_aa aa;

static aa variable(svna_counter *counter, float lo, float hi) {
    return svna_f32_aa_variable(counter, svna_f32_interval_of(lo, hi));
}

static float reach(aa x) {
    const svna_f32_interval range = svna_f32_aa_range(x);
    return fmaxf(-range.lo, range.hi);
}

static float self_difference(aa x) {
    return reach(svna_f32_aa_sub(x, x));
}

static void test_cancellation(void) {
    svna_counter counter = {0};
    const aa x = variable(&counter, 0.1f, 0.3f), s = svna_f32_aa_sin(x);
    CHECK(self_difference(x) < 1e-30f, "%g", self_difference(x));
    CHECK(self_difference(s) <= 2e-7f, "%g", self_difference(s));
    const aa thrice = svna_f32_aa_mul(svna_f32_aa_number(3), s), twice = svna_f32_aa_add(s, s);
    const float rest = reach(svna_f32_aa_sub(svna_f32_aa_sub(thrice, twice), s));
    CHECK(rest <= 5e-7f, "%g", rest);

    const svna_f32_af1 t = svna_f32_af1_sin(svna_f32_af1_variable(0, x.bounds));
    const svna_f32_interval range = svna_f32_af1_range(svna_f32_af1_sub(t, t));
    CHECK(range.lo >= -1.1e-3f && range.hi <= 1.1e-3f, "[%g, %g]", range.lo, range.hi);
}

/* Two functions of one operand must not share their new symbol. */
static void test_new_symbols(void) {
    svna_counter counter = {0};
    const aa x = variable(&counter, -1, 1), a = svna_f32_aa_sqr(x), b = svna_f32_aa_abs(x);
    const svna_f32_interval range = svna_f32_aa_range(svna_f32_aa_sub(a, b));
    CHECK(range.lo <= -0.25f && range.hi >= 0 && counter.next == 3, "[%g, %g]", range.lo, range.hi);
    svna_f32_aa_sub(svna_f32_aa_neg(a), svna_f32_aa_add(a, b));
    CHECK(counter.next == 3, "sums took %u symbols", counter.next - 3);
}

/* Terms of sizes 1, 2, 4 ... in a mixed order: the largest stay. */
static void test_folding(void) {
    enum { TERMS = SVNA_AA_CAPACITY + 3 };
    svna_counter counter = {0};
    aa sum = svna_f32_aa_number(0);
    for (int i = 0; i < TERMS; i++) {
        const float size = ldexpf(1, i % 2 ? i / 2 : TERMS - 1 - i / 2);
        sum = svna_f32_aa_add(sum, variable(&counter, -size, size));
    }
    CHECK(sum.count == SVNA_AA_CAPACITY && sum.err >= 7 && sum.err < 7.01f, "%d, %g", sum.count, sum.err);
    for (int k = 0; k < sum.count; k++) CHECK(sum.coefficient[k] >= 8, "%g", sum.coefficient[k]);

    /* A new symbol takes the place of a smaller term, and not of a larger one. */
    const aa halved = svna_f32_aa_mul(sum, svna_f32_aa_number(0.5f)), squared = svna_f32_aa_sqr(sum);
    CHECK(halved.err > 0 && halved.symbol[halved.count - 1] < TERMS, "%g", halved.err);
    const aa doubled = svna_f32_aa_add(sum, sum),
             product = svna_f32_aa_mul(doubled, svna_f32_aa_add(sum, svna_f32_aa_number(1)));
    CHECK(squared.err == 0 && product.err == 0 && product.count == SVNA_AA_CAPACITY, "%g", product.err);
}

static void test_counter_runs_out(void) {
    svna_counter counter = {SVNA_NO_SYMBOL - 1};
    const aa x = variable(&counter, 0, 1), y = variable(&counter, 0, 1), s = svna_f32_aa_sqr(x);
    CHECK(counter.next == SVNA_NO_SYMBOL && x.count == 1 && y.count == 0, "%u", counter.next);
    CHECK(self_difference(x) < 1e-30f && reach(svna_f32_aa_sub(x, y)) >= 1, "%g", self_difference(x));
    CHECK(s.count == 1 && s.err >= 0.125f, "%g", s.err);
}

static void test_two_counters(void) {
    svna_counter one = {0}, other = {0};
    const aa z = svna_f32_aa_sub(variable(&one, 0, 1), variable(&other, 0, 1));
    CHECK(reach(z) >= 1 && z.counter == &one && z.count == 1, "%g", reach(z));
}

/* ---- Long chains, at one point. Each new symbol takes the value that its first form needs, and keeps it.
 * ---- */

enum { INPUTS = 4, LENGTH = 40, BITS = 640 };

typedef struct chain {
    svna_counter counter;
    aa form[LENGTH];
    mpfr_t value[LENGTH], noise[LENGTH], rest, term;
} chain;

/* Whether form i holds its value, given the symbols from before `first_new`. */
static int holds(chain *c, int i, unsigned int first_new) {
    const aa *z = &c->form[i];
    const int is_new = c->counter.next > first_new;
    mpfr_sub_d(c->rest, c->value[i], z->centre, MPFR_RNDN);
    for (int k = 0; k < z->count - is_new; k++) {
        mpfr_mul_d(c->term, c->noise[z->symbol[k]], z->coefficient[k], MPFR_RNDN);
        mpfr_sub(c->rest, c->rest, c->term, MPFR_RNDN);
    }
    const double allowed = is_new ? z->coefficient[z->count - 1] : z->err;
    if (is_new) mpfr_div_d(c->noise[first_new], c->rest, allowed, MPFR_RNDN);
    /* The slack is for the test's own rounding: far below any float. */
    mpfr_abs(c->rest, c->rest, MPFR_RNDN);
    mpfr_sub_d(c->rest, c->rest, 0x1p-300, MPFR_RNDN);
    return mpfr_cmp_d(c->rest, allowed) <= 0 && (!is_new || z->symbol[z->count - 1] == first_new);
}

#define CODE_OF(CODE, name, SHAPE, ...) OP_##name,
enum { SVNA_OPS(CODE_OF) OP_COUNT };

static aa apply(int op, const aa *const x[3], int n) {
#define APPLY(CODE, name, SHAPE, ...)                                                                        \
    if (op == OP_##name) return SVNA_CALL_##SHAPE(svna_f32_aa_##name, *x[0], *x[1], *x[2], n);
    SVNA_OPS(APPLY)
    abort();
}

/* Returns whether the result is defined, and small enough for the test's arithmetic. */
static int extend(chain *c, int i, uint64_t *state) {
    const int op = random_below(state, random_below(state, 2) ? OP_COUNT : OP_mul + 1),
              n = random_below(state, 7) - 3;
    int from[3];
    for (int k = 0; k < 3; k++) from[k] = i - 1 - random_below(state, 1 + random_below(state, i));
    row_exact(svna_rows[op], c->value[i], c->value[from[0]], c->value[from[1]], c->value[from[2]], n,
              MPFR_RNDN);
    if (!(fabs(mpfr_get_d(c->value[i], MPFR_RNDN)) < 1e3)) return 0;
    const unsigned int first_new = c->counter.next;
    c->form[i] = apply(op, (const aa *const[]){&c->form[from[0]], &c->form[from[1]], &c->form[from[2]]}, n);
    CHECK(holds(c, i, first_new), "step %d, operation %d", i, op);
    return 1;
}

static void test_chain(chain *c, uint64_t *state) {
    c->counter.next = 0;
    for (int i = 0; i < INPUTS; i++) {
        const float lo = (float)random_between(state, -2, 2), hi = lo + ldexpf(1, -random_below(state, 12));
        const double inside = fmin(random_between(state, lo, hi), hi), choices[] = {lo, hi, inside};
        c->form[i] = variable(&c->counter, lo, hi);
        mpfr_set_d(c->value[i], choices[random_below(state, 3)], MPFR_RNDN);
        CHECK(holds(c, i, (unsigned int)i), "input %d", i);
    }
    for (int i = INPUTS; i < LENGTH;) i += extend(c, i, state);
}

int main(void) {
    test_cancellation();
    test_new_symbols();
    test_folding();
    test_counter_runs_out();
    test_two_counters();

    static chain c;
    uint64_t state = test_seed();
    mpfr_inits2(BITS, c.rest, c.term, (mpfr_ptr)0);
    for (int i = 0; i < LENGTH; i++) mpfr_inits2(BITS, c.value[i], c.noise[i], (mpfr_ptr)0);
    for (long i = test_cases(1000); i--;) test_chain(&c, &state);
    return test_result();
}
