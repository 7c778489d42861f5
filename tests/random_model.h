/* Seeded random expressions, as a traced model and as exact arithmetic. */
#ifndef ZS_TESTS_RANDOM_MODEL_H
#define ZS_TESTS_RANDOM_MODEL_H

#include <mpfr.h>

#include "geometry/ops.h"
#include "tests/support.h"

enum { EXACT_BITS = 320, MOST_TERMS = 40, FIRST_NUMBER = 3, FIRST_OPERATION = 7 };

/* Terms are x, y, z, four numbers, then operations on earlier terms. The last is f. */
typedef struct random_model {
    int count;
    double numbers[FIRST_OPERATION];
    struct {
        zs_op op;
        int a, b, integer;
    } terms[MOST_TERMS];
} random_model;

static double random_number(uint64_t *state) {
    static const double special[] = {0, 1, -1, 2, 0.5, 0.1, 3, 1e-30, 1e17, 1e30, 1e-300, 1e200};
    const int pick = random_below(state, 40);
    return pick < (int)COUNT(special) ? special[pick] : random_between(state, -3, 3);
}

static random_model make_random_model(uint64_t *state, int dimension, bool polynomial) {
#define CODE(code, name, shape, cost) ZS_OP_##code,
    static const zs_op polynomial_ops[] = {ZS_OP_ADD, ZS_OP_SUB, ZS_OP_MUL, ZS_POLYNOMIAL_OPS(CODE)},
                       all_ops[] = {ZS_OPS(CODE)};
#undef CODE
    random_model m = {.count = FIRST_OPERATION + 2 + random_below(state, 14)};
    for (int i = FIRST_NUMBER; i < FIRST_OPERATION; i++) m.numbers[i] = random_number(state);
    for (int i = FIRST_OPERATION; i < m.count; i++) {
        const bool simple = polynomial || random_below(state, 2);
        m.terms[i].op = simple ? polynomial_ops[random_below(state, COUNT(polynomial_ops))]
                               : all_ops[random_below(state, COUNT(all_ops))];
        m.terms[i].integer = random_below(state, 8) - (polynomial ? 0 : 3);
        int operands[2] = {i - 1, random_below(state, i)};
        if (i == FIRST_OPERATION || !random_below(state, 3)) operands[0] = random_below(state, 3);
        for (int k = 0; k < 2; k++)
            if (operands[k] < 3) operands[k] %= dimension;
        const int swap = random_below(state, 4) == 0;
        m.terms[i].a = operands[swap], m.terms[i].b = operands[!swap];
    }
    /* Taking away a number makes zeros likely. */
    m.terms[m.count].op = ZS_OP_SUB, m.terms[m.count].a = m.count - 1, m.terms[m.count].b = FIRST_NUMBER;
    m.count++;
    return m;
}

#define zs_powi(a, n) zs_pow(a, n)

static zs_expr trace_random_model(zs_expr x, zs_expr y, zs_expr z, void *user) {
    const random_model *m = user;
    zs_expr v[MOST_TERMS] = {x, y, z};
    for (int i = FIRST_NUMBER; i < FIRST_OPERATION; i++) v[i] = zs_number(m->numbers[i]);
    for (int i = FIRST_OPERATION; i < m->count; i++) switch (m->terms[i].op) {
#define CASE(code, name, shape, cost)                                                                        \
    case ZS_OP_##code:                                                                                       \
        v[i] = ZS_CALL_##shape(zs_##name, v[m->terms[i].a], v[m->terms[i].b], m->terms[i].integer);          \
        break;
            ZS_OPS(CASE)
#undef CASE
        }
    return v[m->count - 1];
}

/* Returns MPFR's ternary value, and leaves NaN where the operation is undefined. */
static int exact_operation(zs_op op, mpfr_t z, mpfr_t a, mpfr_t b, int integer) {
    const mpfr_rnd_t near = MPFR_RNDN;
    const bool pole = (op == ZS_OP_DIV && mpfr_zero_p(b)) || (op == ZS_OP_LOG && mpfr_zero_p(a)) ||
                      (op == ZS_OP_POWI && integer < 0 && mpfr_zero_p(a)) ||
                      (op == ZS_OP_POW && mpfr_sgn(b) < 0 && mpfr_zero_p(a));
    if (pole) return mpfr_set_nan(z), 0;
    switch (op) {
    case ZS_OP_NEG: return mpfr_neg(z, a, near);
    case ZS_OP_ADD: return mpfr_add(z, a, b, near);
    case ZS_OP_SUB: return mpfr_sub(z, a, b, near);
    case ZS_OP_MUL: return mpfr_mul(z, a, b, near);
    case ZS_OP_SQR: return mpfr_sqr(z, a, near);
    case ZS_OP_POWI: return mpfr_pow_si(z, a, integer, near);
    case ZS_OP_DIV: return mpfr_div(z, a, b, near);
    case ZS_OP_SQRT: return mpfr_sqrt(z, a, near);
    case ZS_OP_ABS: return mpfr_abs(z, a, near);
    case ZS_OP_MIN: return mpfr_min(z, a, b, near);
    case ZS_OP_MAX: return mpfr_max(z, a, b, near);
    case ZS_OP_HYPOT: return mpfr_hypot(z, a, b, near);
    case ZS_OP_EXP: return mpfr_exp(z, a, near);
    case ZS_OP_LOG: return mpfr_log(z, a, near);
    case ZS_OP_SIN: return mpfr_sin(z, a, near);
    case ZS_OP_COS: return mpfr_cos(z, a, near);
    case ZS_OP_POW: return mpfr_pow(z, a, b, near);
    }
    return 0;
}

typedef enum exact_outcome { EXACT_VALUE, EXACT_UNDEFINED, EXACT_UNSURE } exact_outcome;

static exact_outcome evaluate_at_precision(const random_model *m, mpfr_t point[3], mpfr_t f,
                                           mpfr_prec_t bits) {
    bool needed[MOST_TERMS] = {false};
    needed[m->count - 1] = true;
#define IS_BINARY(code, name, shape, cost) [ZS_OP_##code] = #shape[0] == 'B',
    const bool binary[] = {ZS_OPS(IS_BINARY)};
#undef IS_BINARY
    for (int i = m->count - 1; i >= FIRST_OPERATION; i--)
        if (needed[i]) needed[m->terms[i].a] = true, needed[m->terms[i].b] |= binary[m->terms[i].op];
    mpfr_t v[MOST_TERMS];
    exact_outcome outcome = EXACT_VALUE;
    bool rounded[MOST_TERMS] = {false};
    for (int i = 0; i < m->count; i++) {
        mpfr_init2(v[i], bits);
        if (i < FIRST_NUMBER)
            mpfr_set(v[i], point[i], MPFR_RNDN);
        else if (i < FIRST_OPERATION)
            mpfr_set_d(v[i], m->numbers[i], MPFR_RNDN);
        if (i < FIRST_OPERATION || !needed[i] || outcome != EXACT_VALUE) continue;
        const zs_op op = m->terms[i].op;
        const int a = m->terms[i].a, b = binary[op] ? m->terms[i].b : a;
        mpfr_clear_flags();
        const bool inexact = exact_operation(op, v[i], v[a], v[b], m->terms[i].integer) != 0;
        rounded[i] = inexact || rounded[a] || rounded[b];
        /* A rounded result that looks exact has lost a small term, which may decide a sign or a domain. */
        const bool far = mpfr_regular_p(v[i]) && labs((long)mpfr_get_exp(v[i])) > 1500;
        if (mpfr_nan_p(v[i]))
            outcome = EXACT_UNDEFINED;
        else if (far || mpfr_overflow_p() || mpfr_underflow_p() || (rounded[i] && mpfr_min_prec(v[i]) < 64))
            outcome = EXACT_UNSURE;
    }
    if (outcome == EXACT_VALUE) mpfr_set(f, v[m->count - 1], MPFR_RNDN);
    for (int i = 0; i < m->count; i++) mpfr_clear(v[i]);
    return outcome;
}

/* f at a point. It is unsure unless two precisions agree far beyond f64. */
static inline exact_outcome evaluate_exactly(const random_model *m, mpfr_t point[3], mpfr_t f) {
    mpfr_t coarse;
    mpfr_init2(coarse, EXACT_BITS);
    exact_outcome outcome = evaluate_at_precision(m, point, coarse, EXACT_BITS);
    if (outcome != EXACT_UNSURE && outcome != evaluate_at_precision(m, point, f, (mpfr_prec_t)3 * EXACT_BITS))
        outcome = EXACT_UNSURE;
    if (outcome == EXACT_VALUE && !mpfr_equal_p(coarse, f)) {
        mpfr_reldiff(coarse, coarse, f, MPFR_RNDN);
        if (!(fabs(mpfr_get_d(coarse, MPFR_RNDN)) < 0x1p-150)) outcome = EXACT_UNSURE;
    }
    mpfr_clear(coarse);
    return outcome;
}

#endif
