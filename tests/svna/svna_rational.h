/* Exact references for functions that are rational piece by piece. */
#ifndef ZS_TESTS_SVNA_SVNA_RATIONAL_H
#define ZS_TESTS_SVNA_SVNA_RATIONAL_H

#include <gmp.h>
#include <mpfr.h>

/* Leaves its result in a and may overwrite b and c. Returns 0 where it is undefined. */
typedef int rational_formula(mpq_ptr a, mpq_ptr b, mpq_ptr c);

/* A number far beyond every float stands in for an infinity. */
static inline void rational_of(mpq_ptr q, mpfr_srcptr a) {
    if (mpfr_inf_p(a)) {
        mpq_set_si(q, mpfr_sgn(a), 1);
        mpq_mul_2exp(q, q, 3000);
    } else {
        mpfr_get_q(q, a);
    }
}

/* z = root(the formula), or the formula itself if root is NULL. Under a root it must give a dyadic number,
 * which may lie beyond the caller's range of exponents. */
static inline int rational_round(mpfr_ptr z, rational_formula *formula,
                                 int (*root)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), mpfr_srcptr a, mpfr_srcptr b,
                                 mpfr_srcptr c, mpfr_rnd_t mode) {
    int ternary = 0;
    mpq_t x, y, w;
    mpq_inits(x, y, w, NULL);
    rational_of(x, a), rational_of(y, b), rational_of(w, c);
    if (!formula(x, y, w)) {
        mpfr_set_nan(z);
    } else if (!root) {
        ternary = mpfr_set_q(z, x, mode);
    } else {
        const mpfr_exp_t least = mpfr_get_emin(), most = mpfr_get_emax();
        mpfr_t square;
        mpfr_set_emin(mpfr_get_emin_min()), mpfr_set_emax(mpfr_get_emax_max());
        mpfr_init2(square, (mpfr_prec_t)mpz_sizeinbase(mpq_numref(x), 2) + 1);
        mpfr_set_q(square, x, MPFR_RNDN);
        ternary = root(z, square, mode);
        mpfr_clear(square);
        mpfr_set_emin(least), mpfr_set_emax(most);
        ternary = mpfr_check_range(z, ternary, mode);
    }
    mpq_clears(x, y, w, NULL);
    return ternary;
}

#endif
