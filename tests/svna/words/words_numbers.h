/* Double words in MPFR, and awkward questions. They come from the seed and exact arithmetic alone. */
#ifndef ZS_TESTS_SVNA_WORDS_WORDS_NUMBERS_H
#define ZS_TESTS_SVNA_WORDS_WORDS_NUMBERS_H

#include <float.h>

#include "tests/support/check.h"
#include "tests/svna/svna_reference.h"
#include "tests/svna/words/words_question.h"

/* Holds any sum of doubles, each times a noise value, exactly. */
enum { EXACT_BITS = 2304 };

static inline int digits_of(int bits) {
    return bits == 32 ? FLT_MANT_DIG : DBL_MANT_DIG;
}

static inline void exact_set(mpfr_ptr z, pair x) {
    mpfr_set_d(z, x.hi, MPFR_RNDN), mpfr_add_d(z, z, x.lo, MPFR_RNDN);
}

static inline void exact_add_times(mpfr_ptr z, pair x, double factor) {
    MPFR_DECL_INIT(term, EXACT_BITS);
    exact_set(term, x), mpfr_mul_d(term, term, factor, MPFR_RNDN), mpfr_add(z, z, term, MPFR_RNDN);
}

static inline void exact_affine(mpfr_ptr z, const affine *x, const double noise[3]) {
    exact_set(z, x->centre);
    for (int k = 0; k < 3; k++) exact_add_times(z, x->slope[k], noise[k]);
}

static inline double word_of(int bits, mpfr_srcptr x, mpfr_rnd_t mode) {
    return bits == 32 ? mpfr_get_flt(x, mode) : mpfr_get_d(x, mode);
}

/* Rounding the low word may leave the high one no longer the nearest, so the sum is split again. */
static inline pair pair_of(int bits, mpfr_srcptr x, mpfr_rnd_t mode) {
    MPFR_DECL_INIT(rest, EXACT_BITS);
    MPFR_DECL_INIT(sum, EXACT_BITS);
    pair z = {0, 0};
    mpfr_set(sum, x, MPFR_RNDN);
    for (int pass = 0; pass < 2; pass++) {
        z.hi = word_of(bits, sum, MPFR_RNDN);
        if (isinf(z.hi)) return (pair){word_of(bits, x, mode == MPFR_RNDN ? MPFR_RNDZ : mode), 0};
        mpfr_sub_d(rest, sum, z.hi, MPFR_RNDN);
        z.lo = word_of(bits, rest, mode);
        exact_set(sum, z);
    }
    return z;
}

/* near + a random number below 2^exponent, with more digits than fit. */
static inline pair random_pair(uint64_t *state, int bits, double near, int exponent) {
    MPFR_DECL_INIT(x, EXACT_BITS);
    mpfr_set_d(x, random_between(state, -1, 1), MPFR_RNDN);
    const int gap = random_below(state, 8) ? 52 : 52 + random_below(state, 200);
    for (int i = 0; i < 2; i++)
        mpfr_add_d(x, x, ldexp(random_between(state, -1, 1), -gap - 20 * i), MPFR_RNDN);
    mpfr_mul_2si(x, x, exponent, MPFR_RNDN), mpfr_add_d(x, x, near, MPFR_RNDN);
    return pair_of(bits, x, MPFR_RNDN);
}

static inline pair awkward_pair(uint64_t *state, int bits, const row *r) {
    const int top = bits == 32 ? FLT_MAX_EXP : DBL_MAX_EXP, p = digits_of(bits),
              kind = random_below(state, 12);
    const int any = random_below(state, 2 * top + p) - top - p, few = random_below(state, 12);
    const int beside = random_below(state, 2) ? -1300 : -random_below(state, 3 * p);
    const double sign = random_below(state, 2) ? 1 : -1;
    if (kind == 0) return random_pair(state, bits, 0, any);
    if (kind == 1)
        return random_pair(state, bits, 0, few < 4 ? top + 1 - few : few < 8 ? few - top - p : any / 2);
    if (kind == 2) return random_pair(state, bits, 0, few * p / 5);
    if (kind < 5) return random_pair(state, bits, 0.5 * (few - 5), beside);
    if (kind < 7 && r->special.count)
        return random_pair(state, bits, sign * r->special.at[random_below(state, r->special.count)], beside);
    if (kind < 9 && r->period == ROW_HALF_PI) {
        MPFR_DECL_INIT(x, 256);
        mpfr_const_pi(x, MPFR_RNDN),
            mpfr_mul_d(x, x, 0.5 * sign * (1 + random_below(state, 2 << 2 * few)), MPFR_RNDN);
        return pair_of(bits, x, MPFR_RNDN);
    }
    return random_pair(state, bits, 0, few - 4);
}

/* Sets x's bounds to its range while each symbol is from least_noise to 1. */
static inline void set_bounds(int bits, affine *x, double least_noise) {
    MPFR_DECL_INIT(end, EXACT_BITS);
    for (int up = 0; up < 2; up++) {
        double noise[3];
        for (int k = 0; k < 3; k++) noise[k] = (x->slope[k].hi > 0) == up ? 1 : least_noise;
        exact_affine(end, x, noise);
        mpfr_add_d(end, end, up ? x->err : -x->err, MPFR_RNDN);
        *(up ? &x->bounds.hi : &x->bounds.lo) = pair_of(bits, end, up ? MPFR_RNDU : MPFR_RNDD);
    }
}

/* Operands are points, narrow or wide, may share symbols, and may nearly cancel. */
static inline question awkward_question(uint64_t *state, int bits, int op, double least_noise) {
    question q = {.op = op, .n = random_below(state, 15) - 6};
    const int depth =
        random_below(state, 2) ? random_below(state, 8) - 2 : random_below(state, 2 * digits_of(bits) + 8);
    for (int i = 0; i < 3; i++) {
        affine *x = &q.x[i];
        x->centre = awkward_pair(state, bits, svna_rows[op]);
        const int kind = random_below(state, 8);
        if (i && kind < 2) {
            const double other = kind ? x[-1].centre.hi : -x[-1].centre.hi;
            x->centre = random_pair(state, bits, other, other ? ilogb(other) - digits_of(bits) + 1 : 0);
        }
        const int size = (x->centre.hi != 0 && random_below(state, 4) ? ilogb(x->centre.hi) : 0) - depth;
        const unsigned parts = random_below(state, 4) ? (unsigned)random_below(state, 16) : 0;
        for (int k = 0; k < 3; k++)
            if (parts >> k & 1) x->slope[k] = random_pair(state, bits, 0, size);
        if (parts > 11) x->err = fabs(random_pair(state, bits, 0, size - 2).hi);
        set_bounds(bits, x, least_noise);
    }
    return q;
}

#endif
