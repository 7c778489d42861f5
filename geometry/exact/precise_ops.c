/* The operations in high precision, as formulas in the steps of precise.c. Where there is no formula or it
 * does not apply, as at the edge of a domain, the operation's enclosure in f64 serves. The macros use the
 * variable `c`. */
#include <stdlib.h>

#include "geometry/exact/precise.h"
#include "svna/config.h"

typedef const zs_precise *number;

#define ADD(a, b) zs_precise_arithmetic(c, ZS_OP_ADD, a, b)
#define SUB(a, b) zs_precise_arithmetic(c, ZS_OP_SUB, a, b)
#define MUL(a, b) zs_precise_arithmetic(c, ZS_OP_MUL, a, b)
#define DIV(a, b) zs_precise_arithmetic(c, ZS_OP_DIV, a, b)
#define LEAST(a, b) zs_precise_arithmetic(c, ZS_OP_MIN, a, b)
#define GREATEST(a, b) zs_precise_arithmetic(c, ZS_OP_MAX, a, b)
#define RISING(function, a) zs_precise_monotone(c, function, false, a)
#define FALLING(function, a) zs_precise_monotone(c, function, true, a)
#define EXACTLY(a) exactly(c, a)
#define NEG(a) SUB(EXACTLY(0), a)

static number exactly(zs_precise_context *c, double a) {
    zs_precise *z = zs_precise_scratch(c);
    mpq_set_d(z->exact, a);
    return z;
}

static number give_up(zs_precise_context *c, number a) {
    c->failed = true;
    return a;
}

/* The signs of the two ends. */
static int low_sign(number a) {
    return a->is_exact ? mpq_sgn(a->exact) : mpfr_sgn(a->lo);
}

static int high_sign(number a) {
    return a->is_exact ? mpq_sgn(a->exact) : mpfr_sgn(a->hi);
}

static bool is_integer(number a) {
    return a->is_exact && mpz_cmp_ui(mpq_denref(a->exact), 1) == 0;
}

static number size_of(zs_precise_context *c, number a) {
    if (low_sign(a) >= 0) return a;
    const number negated = NEG(a);
    return high_sign(a) <= 0 ? negated : GREATEST(GREATEST(a, negated), EXACTLY(0));
}

/* ---- Steps. ---- */

static int sign_of(mpfr_ptr z, mpfr_srcptr a, mpfr_rnd_t rounding) {
    return mpfr_set_si(z, (mpfr_sgn(a) > 0) - (mpfr_sgn(a) < 0), rounding);
}

/* An exact operand is first replaced by a multiple of 1/4 that lies on the same step and needs no rounding:
 * twice the operand is whole, or lies between the same whole numbers as the replacement's. */
static number stair(zs_precise_context *c, zs_mpfr_function *function, number a) {
    if (a->is_exact) {
        zs_precise *quarters = zs_precise_scratch(c);
        mpz_ptr top = mpq_numref(quarters->exact), rest = mpq_denref(quarters->exact);
        mpz_mul_2exp(top, mpq_numref(a->exact), 1);
        mpz_fdiv_qr(top, rest, top, mpq_denref(a->exact));
        mpz_mul_2exp(top, top, 1);
        mpz_add_ui(top, top, mpz_sgn(rest) != 0);
        mpz_set_ui(rest, 4);
        mpq_canonicalize(quarters->exact);
        a = quarters;
    }
    const number z = RISING(function, a);
    if (z->is_exact) return z;
    if (!mpfr_equal_p(z->lo, z->hi)) {
        c->undecided = true;
        return z;
    }
    zs_precise *whole = zs_precise_scratch(c);
    mpfr_get_q(whole->exact, z->lo);
    return whole;
}

/* a minus a whole multiple of b. */
static number modulo(zs_precise_context *c, zs_mpfr_function *rounding, number a, number b) {
    return SUB(a, MUL(b, stair(c, rounding, DIV(a, b))));
}

/* ---- Powers and logarithms. ---- */

static number integer_power(zs_precise_context *c, number a, long n) {
    const unsigned long m = (unsigned long)labs(n);
    zs_precise *z = zs_precise_scratch(c);
    if (a->is_exact && (double)m * (double)zs_rational_bits(a->exact) <= 2 * ZS_MOST_EXACT_BITS) {
        mpz_pow_ui(mpq_numref(z->exact), mpq_numref(a->exact), m);
        mpz_pow_ui(mpq_denref(z->exact), mpq_denref(a->exact), m);
    } else {
        zs_precise_set(c, z, m % 2 ? a : size_of(c, a));
        zs_precise_bound(c, z);
        mpfr_pow_ui(z->lo, z->lo, m, MPFR_RNDD);
        mpfr_pow_ui(z->hi, z->hi, m, MPFR_RNDU);
    }
    const number power = zs_precise_finish(c, z);
    return n < 0 ? DIV(EXACTLY(1), power) : power;
}

/* The real n-th root of a if that is rational, and else NULL. */
static number rational_root(zs_precise_context *c, number a, unsigned long n) {
    if (!a->is_exact || (low_sign(a) < 0 && n % 2 == 0)) return NULL;
    zs_precise *z = zs_precise_scratch(c);
    if (mpz_root(mpq_numref(z->exact), mpq_numref(a->exact), n) &&
        mpz_root(mpq_denref(z->exact), mpq_denref(a->exact), n))
        return z;
    c->used--;
    return NULL;
}

static number root(zs_precise_context *c, number a, unsigned long n) {
    const number rational = rational_root(c, a, n);
    return rational ? rational : RISING(n == 2 ? mpfr_sqrt : mpfr_cbrt, a);
}

static number power(zs_precise_context *c, number a, number b) {
    const bool small =
        b->is_exact && mpz_fits_sint_p(mpq_numref(b->exact)) && mpz_fits_sint_p(mpq_denref(b->exact));
    if (small && is_integer(b)) return integer_power(c, a, mpz_get_si(mpq_numref(b->exact)));
    if (low_sign(a) <= 0) return give_up(c, a);
    const number rational = small ? rational_root(c, a, mpz_get_ui(mpq_denref(b->exact))) : NULL;
    if (rational) return integer_power(c, rational, mpz_get_si(mpq_numref(b->exact)));
    return RISING(mpfr_exp, MUL(b, RISING(mpfr_log, a)));
}

/* MPFR finds the exact logarithm of a whole number, but a tenth is not among its numbers. */
static number decimal_logarithm(zs_precise_context *c, number a) {
    if (!a->is_exact || mpz_cmp_ui(mpq_numref(a->exact), 1) != 0) return RISING(mpfr_log10, a);
    return NEG(RISING(mpfr_log10, DIV(EXACTLY(1), a)));
}

static number length(zs_precise_context *c, const number x[3], int count) {
    number sum = integer_power(c, x[0], 2);
    for (int k = 1; k < count; k++) sum = ADD(sum, integer_power(c, x[k], 2));
    return root(c, sum, 2);
}

/* ---- The rest. ---- */

static number smooth_step(zs_precise_context *c, const number x[3]) {
    const number t = LEAST(GREATEST(DIV(SUB(x[2], x[0]), SUB(x[1], x[0])), EXACTLY(0)), EXACTLY(1));
    return MUL(MUL(t, t), SUB(EXACTLY(3), ADD(t, t)));
}

/* How far a blend over the distance k lies beyond the extremum of a and b. */
static number blend_depth(zs_precise_context *c, number a, number b, number k) {
    if (low_sign(k) < 0) return give_up(c, k);
    if (high_sign(k) == 0) return k;
    const number overlap = GREATEST(SUB(k, size_of(c, SUB(a, b))), EXACTLY(0));
    return DIV(MUL(overlap, overlap), MUL(EXACTLY(4), k));
}

static number angle(zs_precise_context *c, number y, number x) {
    if (low_sign(x) > 0) return RISING(mpfr_atan, DIV(y, x));
    if (y->is_exact && low_sign(y) == 0 && high_sign(x) < 0) return zs_precise_pi(c);
    const number quarter = MUL(zs_precise_pi(c), EXACTLY(low_sign(y) > 0 ? 0.5 : -0.5));
    return SUB(quarter, RISING(mpfr_atan, DIV(x, y)));
}

/* For a > 0 the gamma function has a single minimum, which lies between the two numbers below. */
static number by_gamma(zs_precise_context *c, zs_mpfr_function *function, number a) {
    const zs_enclosure rough = zs_precise_enclosure(a);
    if (rough.lo > 1.46163215 && rough.hi < 0x1p20) return RISING(function, a);
    return rough.lo > 0 && rough.hi < 1.46163214 ? FALLING(function, a) : give_up(c, a);
}

static number operate(zs_precise_context *c, zs_op op, const number x[3], int integer) {
    const number a = x[0], b = x[1];
    switch (op) {
    case ZS_OP_ADD:
    case ZS_OP_SUB:
    case ZS_OP_MUL:
    case ZS_OP_DIV:
    case ZS_OP_MIN:
    case ZS_OP_MAX: return zs_precise_arithmetic(c, op, a, b);
    case ZS_OP_NEG: return NEG(a);
    case ZS_OP_SQR: return integer_power(c, a, 2);
    case ZS_OP_POWI: return integer_power(c, a, integer);
    case ZS_OP_SQRT: return root(c, a, 2);
    case ZS_OP_ABS: return size_of(c, a);
    case ZS_OP_HYPOT: return length(c, x, 2);
    case ZS_OP_RCP: return DIV(EXACTLY(1), a);
    case ZS_OP_FMA: return ADD(MUL(a, b), x[2]);
    case ZS_OP_SIGN: return stair(c, sign_of, a);
    case ZS_OP_POSITIVE_PART: return GREATEST(a, EXACTLY(0));
    case ZS_OP_CLAMP: return LEAST(GREATEST(a, b), x[2]);
    case ZS_OP_HYPOT3: return length(c, x, 3);
    case ZS_OP_RHYPOT: return DIV(EXACTLY(1), length(c, x, 2));
    case ZS_OP_RNORM3D: return DIV(EXACTLY(1), length(c, x, 3));
    case ZS_OP_LERP: return ADD(a, MUL(x[2], SUB(b, a)));
    case ZS_OP_SMOOTHSTEP: return smooth_step(c, x);
    case ZS_OP_SMOOTH_MIN: return SUB(LEAST(a, b), blend_depth(c, a, b, x[2]));
    case ZS_OP_SMOOTH_MAX: return ADD(GREATEST(a, b), blend_depth(c, a, b, x[2]));
    case ZS_OP_FLOOR: return stair(c, mpfr_rint_floor, a);
    case ZS_OP_CEIL: return stair(c, mpfr_rint_ceil, a);
    case ZS_OP_TRUNC: return stair(c, mpfr_rint_trunc, a);
    case ZS_OP_ROUND: return stair(c, mpfr_rint_round, a);
    case ZS_OP_RINT: return stair(c, mpfr_rint_roundeven, a);
    case ZS_OP_FRACT: return SUB(a, stair(c, mpfr_rint_floor, a));
    case ZS_OP_FMOD: return modulo(c, mpfr_rint_trunc, a, b);
    case ZS_OP_MOD: return modulo(c, mpfr_rint_floor, a, size_of(c, b));
    case ZS_OP_REMAINDER: return modulo(c, mpfr_rint_roundeven, a, b);
    case ZS_OP_EXTEND: return a;
    case ZS_OP_MIN_DEFINED: return LEAST(a, b);
    case ZS_OP_NONSTRICT:
        return low_sign(a) > 0     ? a
               : high_sign(a) <= 0 ? LEAST(a, EXACTLY(-SVNA_NONSTRICT_STEP))
                                   : give_up(c, a);
    case ZS_OP_EXP: return RISING(mpfr_exp, a);
    case ZS_OP_LOG: return RISING(mpfr_log, a);
    case ZS_OP_EXP2: return power(c, EXACTLY(2), a);
    case ZS_OP_EXP10: return power(c, EXACTLY(10), a);
    case ZS_OP_EXPM1: return RISING(mpfr_expm1, a);
    case ZS_OP_LOG2: return RISING(mpfr_log2, a);
    case ZS_OP_LOG10: return decimal_logarithm(c, a);
    case ZS_OP_LOG1P: return RISING(mpfr_log1p, a);
    case ZS_OP_LOGADDEXP: return RISING(mpfr_log, ADD(RISING(mpfr_exp, a), RISING(mpfr_exp, b)));
    case ZS_OP_SINH: return RISING(mpfr_sinh, a);
    case ZS_OP_COSH: return RISING(mpfr_cosh, size_of(c, a));
    case ZS_OP_TANH: return RISING(mpfr_tanh, a);
    case ZS_OP_ASINH: return RISING(mpfr_asinh, a);
    case ZS_OP_ACOSH: return RISING(mpfr_acosh, a);
    case ZS_OP_ATANH: return RISING(mpfr_atanh, a);
    case ZS_OP_RSQRT: return DIV(EXACTLY(1), root(c, a, 2));
    case ZS_OP_CBRT: return root(c, a, 3);
    case ZS_OP_RCBRT: return DIV(EXACTLY(1), root(c, a, 3));
    case ZS_OP_POW: return power(c, a, b);
    case ZS_OP_SIN: return zs_precise_lipschitz(c, mpfr_sin, a);
    case ZS_OP_COS: return zs_precise_lipschitz(c, mpfr_cos, a);
    case ZS_OP_TAN: return DIV(zs_precise_lipschitz(c, mpfr_sin, a), zs_precise_lipschitz(c, mpfr_cos, a));
    case ZS_OP_COT: return DIV(zs_precise_lipschitz(c, mpfr_cos, a), zs_precise_lipschitz(c, mpfr_sin, a));
    case ZS_OP_SINPI: return zs_precise_lipschitz(c, mpfr_sin, MUL(a, zs_precise_pi(c)));
    case ZS_OP_COSPI: return zs_precise_lipschitz(c, mpfr_cos, MUL(a, zs_precise_pi(c)));
    case ZS_OP_ASIN: return RISING(mpfr_asin, a);
    case ZS_OP_ACOS: return FALLING(mpfr_acos, a);
    case ZS_OP_ATAN: return RISING(mpfr_atan, a);
    case ZS_OP_ATAN2: return angle(c, a, b);
    case ZS_OP_ERF: return RISING(mpfr_erf, a);
    case ZS_OP_ERFC: return FALLING(mpfr_erfc, a);
    case ZS_OP_NORMCDF: return MUL(EXACTLY(0.5), FALLING(mpfr_erfc, DIV(NEG(a), root(c, EXACTLY(2), 2))));
    case ZS_OP_TGAMMA: return by_gamma(c, mpfr_gamma, a);
    case ZS_OP_LGAMMA: return by_gamma(c, mpfr_lngamma, a);
    default: return give_up(c, a); /* For SELECT, see chosen_operand. */
    }
}

/* The operand that is the result, whether or not the others are defined; or NULL. */
static number chosen_operand(zs_op op, const number x[3]) {
    const bool first_is_absent = x[0]->flags & SVNA_NOWHERE_DEFINED;
    if (op == ZS_OP_SELECT)
        return first_is_absent || low_sign(x[0]) >= 0 ? x[2]
               : !x[0]->flags && high_sign(x[0]) < 0  ? x[1]
                                                      : NULL;
    if (op != ZS_OP_MIN_DEFINED) return NULL;
    return first_is_absent ? x[1] : x[1]->flags & SVNA_NOWHERE_DEFINED ? x[0] : NULL;
}

/* See ZS_REAL_ROOT. */
static zs_enclosure root_of_minus_one(number exponent) {
    if (!exponent->is_exact || mpz_even_p(mpq_denref(exponent->exact)))
        return (zs_enclosure){0, 0, SVNA_MAYBE_UNDEFINED | SVNA_NOWHERE_DEFINED};
    return zs_point(mpz_odd_p(mpq_numref(exponent->exact)) ? -1 : 1);
}

void zs_precise_apply(zs_precise_context *c, zs_precise *z, const zs_graph *graph, zs_op op,
                      const zs_precise *const x[3], int integer) {
    if (op == ZS_OP_POW && integer == ZS_REAL_ROOT) {
        zs_precise_set_enclosure(c, z, root_of_minus_one(x[1]));
        return;
    }
    c->used = 0;
    c->failed = false;
    bool all_exact = true;
    for (int k = 0; k < zs_op_operands(op); k++) {
        c->failed |= x[k]->flags != 0;
        all_exact &= x[k]->is_exact;
    }
    number result = chosen_operand(op, x);
    if (result)
        c->failed = false;
    else if (!c->failed)
        result = operate(c, op, x, integer);
    if (!c->failed && (result->is_exact || !all_exact || zs_op_is_additive(op) || op == ZS_OP_MUL)) {
        zs_precise_set(c, z, result);
        return;
    }
    /* svna also knows where a function is exact, as sinpi is at 1/2. */
    zs_enclosure rough[3];
    for (int k = 0; k < 3; k++) rough[k] = zs_precise_enclosure(x[k < zs_op_operands(op) ? k : 0]);
    zs_enclosure value = zs_graph_enclose_with_jumps(graph, op, rough, integer);
    c->undecided |= c->failed && value.flags && !(value.flags & SVNA_NOWHERE_DEFINED);
    value.flags &= ~SVNA_MAYBE_JUMPS;
    if (c->failed || (value.lo == value.hi && !value.flags))
        zs_precise_set_enclosure(c, z, value);
    else
        zs_precise_set(c, z, result);
}
