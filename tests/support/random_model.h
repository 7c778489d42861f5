/* Seeded random expressions, as a traced model and as exact arithmetic. */
#ifndef ZS_TESTS_SUPPORT_RANDOM_MODEL_H
#define ZS_TESTS_SUPPORT_RANDOM_MODEL_H

#include <mpfr.h>

#include "geometry/graph/graph.h"
#include "tests/support/support.h"
#include "tests/svna/svna_reference.h"

enum { EXACT_BITS = 320, MOST_TERMS = 40, FIRST_NUMBER = 3, FIRST_OPERATION = 7 };

/* Terms are x, y, z, four numbers, then operations on earlier terms. The last is f. A model keeps nonstrict
 * exactly only in the condition of a choice, so here that operation stands for select(nonstrict(a), b, c). */
typedef struct random_model {
    int count;
    double numbers[FIRST_OPERATION];
    struct {
        zs_op op;
        int a, b, c, integer;
    } terms[MOST_TERMS];
} random_model;

static double random_number(uint64_t *state) {
    static const double special[] = {0, 1, -1, 2, 0.5, 0.1, 3, 1e-30, 1e17, 1e30, 1e-300, 1e200};
    const int pick = random_below(state, 40);
    return pick < (int)COUNT(special) ? special[pick] : random_between(state, -3, 3);
}

/* Those that make a value undefined in a region, and those that may define it again. */
static zs_op random_partial_op(uint64_t *state, bool uncommon) {
    static const zs_op ops[] = {ZS_OP_SQRT, ZS_OP_SQRT, ZS_OP_MIN_DEFINED, ZS_OP_EXTEND, ZS_OP_MIN,
                                ZS_OP_MAX,  ZS_OP_LOG,  ZS_OP_SELECT,      ZS_OP_SELECT, ZS_OP_NONSTRICT};
    return ops[random_below(state, uncommon ? (int)COUNT(ops) : 7)];
}

static random_model make_random_model(uint64_t *state, int dimension, bool polynomial) {
#define CODE(code, name, shape, ...) ZS_OP_##code,
    static const zs_op polynomial_ops[] = {ZS_OP_ADD, ZS_OP_SUB, ZS_OP_MUL, SVNA_POLYNOMIAL_OPS(CODE)},
                       all_ops[] = {SVNA_OPS(CODE)};
#undef CODE
    const bool uncommon = random_below(state, 3), partial = !polynomial && !random_below(state, 3);
    random_model m = {.count = FIRST_OPERATION + 2 + random_below(state, 14)};
    for (int i = FIRST_NUMBER; i < FIRST_OPERATION; i++) m.numbers[i] = random_number(state);
    for (int i = FIRST_OPERATION; i < m.count; i++) {
        const bool simple = polynomial || random_below(state, 2);
        m.terms[i].op = simple ? polynomial_ops[random_below(state, COUNT(polynomial_ops))]
                               : all_ops[random_below(state, COUNT(all_ops))];
        if (partial && !simple && random_below(state, 4)) m.terms[i].op = random_partial_op(state, uncommon);
        while (!uncommon && (!zs_op_has(m.terms[i].op, SVNA_COMMON) || m.terms[i].op == ZS_OP_NONSTRICT))
            m.terms[i].op = all_ops[random_below(state, COUNT(all_ops))];
        m.terms[i].c = FIRST_NUMBER + random_below(state, i - FIRST_NUMBER);
        m.terms[i].integer = random_below(state, 8) - (polynomial ? 0 : 3);
        int operands[2] = {i - 1, random_below(state, i)};
        if (i > FIRST_OPERATION + 1 && !random_below(state, 3)) operands[1] = i - 2; /* used twice */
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

static int term_operands(zs_op op) {
    return op == ZS_OP_NONSTRICT ? 3 : row_operands(svna_rows[op]);
}

static zs_expr trace_random_model(zs_expr x, zs_expr y, zs_expr z, void *user) {
    const random_model *m = user;
    zs_expr v[MOST_TERMS] = {x, y, z};
    for (int i = FIRST_NUMBER; i < FIRST_OPERATION; i++) v[i] = zs_number(m->numbers[i]);
    for (int i = FIRST_OPERATION; i < m->count; i++) {
        switch (m->terms[i].op) {
#define CASE(code, name, shape, ...)                                                                         \
    case ZS_OP_##code:                                                                                       \
        v[i] = SVNA_CALL_##shape(zs_##name, v[m->terms[i].a], v[m->terms[i].b], v[m->terms[i].c],            \
                                 m->terms[i].integer);                                                       \
        break;
            SVNA_OPS(CASE)
#undef CASE
        case ZS_OP_SAMPLE: break; /* never drawn */
        }
        if (m->terms[i].op == ZS_OP_NONSTRICT) v[i] = zs_select(v[i], v[m->terms[i].b], v[m->terms[i].c]);
    }
    return v[m->count - 1];
}

typedef enum exact_outcome { EXACT_VALUE, EXACT_UNDEFINED, EXACT_UNSURE } exact_outcome;

static exact_outcome evaluate_at_precision(const random_model *m, mpfr_t point[3], mpfr_t f,
                                           mpfr_prec_t bits) {
    bool needed[MOST_TERMS] = {false};
    needed[m->count - 1] = true;
    for (int i = m->count - 1; i >= FIRST_OPERATION; i--) {
        const int operands[3] = {m->terms[i].a, m->terms[i].b, m->terms[i].c};
        for (int k = 0; k < 3 && k < term_operands(m->terms[i].op); k++) needed[operands[k]] |= needed[i];
    }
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
        const int a = m->terms[i].a, b = term_operands(op) > 1 ? m->terms[i].b : a,
                  c = term_operands(op) > 2 ? m->terms[i].c : a;
        mpfr_clear_flags();
        bool inexact = row_exact(svna_rows[op], v[i], v[a], v[b], v[c], m->terms[i].integer, MPFR_RNDN) != 0;
        if (op == ZS_OP_NONSTRICT) inexact = exact_select(v[i], v[i], v[b], v[c], MPFR_RNDN) != 0;
        if ((op == ZS_OP_TGAMMA || op == ZS_OP_LGAMMA) && mpfr_regular_p(v[a]) && mpfr_sgn(v[a]) < 0 &&
            !mpfr_integer_p(v[a])) /* a model, unlike svna, takes these */
            inexact = (op == ZS_OP_TGAMMA ? mpfr_gamma(v[i], v[a], MPFR_RNDN)
                                          : mpfr_lgamma(v[i], &(int){0}, v[a], MPFR_RNDN)) != 0;
        rounded[i] = inexact || rounded[a] || rounded[b] || rounded[c];
        /* A rounded result that looks exact has lost a small term, which may decide a sign or a domain. */
        const bool extended = mpfr_regular_p(v[i]) && mpfr_get_exp(v[i]) == 2001;
        const bool far = mpfr_regular_p(v[i]) && labs((long)mpfr_get_exp(v[i])) > 1500 && !extended;
        if (mpfr_nan_p(v[i])) continue;
        if (far || mpfr_overflow_p() || mpfr_underflow_p() || (rounded[i] && mpfr_min_prec(v[i]) < 64))
            outcome = EXACT_UNSURE;
    }
    if (outcome == EXACT_VALUE && mpfr_nan_p(v[m->count - 1])) outcome = EXACT_UNDEFINED;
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
