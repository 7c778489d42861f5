/* The basic arithmetic of zs_precise. MPFR rounds correctly in each direction, so an end that is rounded
 * outward is a bound. */
#include "geometry/exact/precise.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Functions of larger numbers could take MPFR very long. */
enum { MOST_EXPONENT = 1 << 15 };

void zs_precise_init(zs_precise *x) {
    *x = (zs_precise){.is_exact = true};
    mpq_init(x->exact);
}

void zs_precise_release(zs_precise *x) {
    mpq_clear(x->exact);
    if (x->has_bounds) mpfr_clears(x->lo, x->hi, (mpfr_ptr)NULL);
}

void zs_precise_context_init(zs_precise_context *context, mpfr_prec_t bits) {
    *context = (zs_precise_context){.bits = bits};
    for (int i = 0; i < ZS_PRECISE_SCRATCH; i++) zs_precise_init(&context->scratch[i]);
}

void zs_precise_context_release(zs_precise_context *context) {
    for (int i = 0; i < ZS_PRECISE_SCRATCH; i++) zs_precise_release(&context->scratch[i]);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); /* or it would be lost when the thread ends */
}

zs_precise *zs_precise_scratch(zs_precise_context *context) {
    assert(context->used < ZS_PRECISE_SCRATCH);
    zs_precise *z = &context->scratch[context->used++];
    z->is_exact = true;
    z->flags = 0;
    return z;
}

/* Makes z an interval whose ends are yet to be set. */
static zs_precise *as_interval(const zs_precise_context *context, zs_precise *z) {
    if (!z->has_bounds) {
        mpfr_inits2(context->bits, z->lo, z->hi, (mpfr_ptr)NULL);
    } else if (mpfr_get_prec(z->lo) != context->bits) {
        mpfr_set_prec(z->lo, context->bits);
        mpfr_set_prec(z->hi, context->bits);
    }
    z->has_bounds = true;
    z->is_exact = false;
    return z;
}

static void set_bounds(const zs_precise_context *context, zs_precise *z, mpq_srcptr exact) {
    as_interval(context, z);
    mpfr_set_q(z->lo, exact, MPFR_RNDD);
    mpfr_set_q(z->hi, exact, MPFR_RNDU);
}

void zs_precise_bound(zs_precise_context *context, zs_precise *x) {
    if (x->is_exact) set_bounds(context, x, x->exact);
}

void zs_precise_set(zs_precise_context *context, zs_precise *z, const zs_precise *x) {
    z->flags = x->flags;
    if (x->is_exact) {
        z->is_exact = true;
        mpq_set(z->exact, x->exact);
        return;
    }
    as_interval(context, z);
    mpfr_set(z->lo, x->lo, MPFR_RNDD);
    mpfr_set(z->hi, x->hi, MPFR_RNDU);
}

void zs_precise_set_enclosure(zs_precise_context *context, zs_precise *z, zs_enclosure x) {
    z->flags = x.flags;
    if (x.lo == x.hi && !x.flags) {
        z->is_exact = true;
        mpq_set_d(z->exact, x.lo);
        return;
    }
    as_interval(context, z);
    mpfr_set_d(z->lo, x.lo, MPFR_RNDD);
    mpfr_set_d(z->hi, x.hi, MPFR_RNDU);
}

static void set_pi(const zs_precise_context *context, zs_precise *z) {
    as_interval(context, z);
    mpfr_const_pi(z->lo, MPFR_RNDD);
    mpfr_const_pi(z->hi, MPFR_RNDU);
}

/* A literal is its digits, as an integer, times a power of 10 or of 2. False if that is too long. */
static bool read_rational(mpq_ptr z, const char *text) {
    const bool hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    char digits[ZS_MOST_EXACT_BITS / 8];
    size_t count = 0;
    long exponent = 0;
    const char *end = text + strcspn(text, hex ? "pP" : "eE"), *point = strchr(text, '.');
    for (const char *c = hex ? text + 2 : text; c < end; c++) {
        if (count + 1 == sizeof digits) return false;
        if (c != point) digits[count++] = *c;
    }
    digits[count] = '\0';
    if (*end) exponent = strtol(end + 1, NULL, 10);
    if (exponent < -ZS_MOST_EXACT_BITS / 8 || exponent > ZS_MOST_EXACT_BITS / 8) return false;
    if (point) exponent -= (hex ? 4 : 1) * (end - point - 1);
    mpz_set_str(mpq_numref(z), digits, hex ? 16 : 10);
    mpz_ui_pow_ui(mpq_denref(z), hex ? 2 : 10, (unsigned long)labs(exponent));
    if (exponent > 0) {
        mpz_mul(mpq_numref(z), mpq_numref(z), mpq_denref(z));
        mpz_set_ui(mpq_denref(z), 1);
    }
    mpq_canonicalize(z);
    return true;
}

void zs_precise_set_literal(zs_precise_context *context, zs_precise *z, const char *text) {
    z->flags = 0;
    if (strcmp(text, "pi") == 0) {
        set_pi(context, z);
    } else if (read_rational(z->exact, text)) {
        z->is_exact = true;
    } else {
        as_interval(context, z);
        mpfr_strtofr(z->lo, text, NULL, 0, MPFR_RNDD);
        mpfr_strtofr(z->hi, text, NULL, 0, MPFR_RNDU);
    }
}

/* Rounding twice in one direction gives what rounding once does. */
zs_enclosure zs_precise_enclosure(const zs_precise *x) {
    if (!x->is_exact)
        return (zs_enclosure){mpfr_get_d(x->lo, MPFR_RNDD) + 0, mpfr_get_d(x->hi, MPFR_RNDU) + 0, x->flags};
    MPFR_DECL_INIT(lo, 53);
    MPFR_DECL_INIT(hi, 53);
    mpfr_set_q(lo, x->exact, MPFR_RNDD);
    mpfr_set_q(hi, x->exact, MPFR_RNDU);
    return (zs_enclosure){mpfr_get_d(lo, MPFR_RNDD) + 0, mpfr_get_d(hi, MPFR_RNDU) + 0, 0};
}

/* ---- Steps. ---- */

static const zs_precise *fail(zs_precise_context *context, zs_precise *z) {
    context->failed = true;
    z->is_exact = true;
    mpq_set_ui(z->exact, 1, 1);
    return z;
}

/* Makes z exact if it holds a multiple of 2^-16 and is narrow, to half of the context's bits. */
static void snap(const zs_precise_context *context, zs_precise *z) {
    MPFR_DECL_INIT(width, 32);
    MPFR_DECL_INIT(nearest, 128);
    mpfr_sub(width, z->hi, z->lo, MPFR_RNDU);
    if (mpfr_cmp_ui_2exp(width, 1, -context->bits / 2) > 0) return;
    mpfr_mul_2ui(nearest, z->lo, 16, MPFR_RNDN);
    mpfr_rint(nearest, nearest, MPFR_RNDN);
    mpfr_div_2ui(nearest, nearest, 16, MPFR_RNDN);
    if (mpfr_less_p(nearest, z->lo) || mpfr_greater_p(nearest, z->hi)) return;
    z->is_exact = true;
    mpfr_get_q(z->exact, nearest);
}

static bool is_moderate(mpfr_srcptr x) {
    return mpfr_zero_p(x) || (mpfr_regular_p(x) && labs(mpfr_get_exp(x)) <= MOST_EXPONENT);
}

const zs_precise *zs_precise_finish(zs_precise_context *context, zs_precise *z) {
    if (z->is_exact && zs_rational_bits(z->exact) <= ZS_MOST_EXACT_BITS) return z;
    zs_precise_bound(context, z);
    if (!is_moderate(z->lo) || !is_moderate(z->hi)) return fail(context, z);
    if (context->on_jumps) snap(context, z);
    return z;
}

const zs_precise *zs_precise_pi(zs_precise_context *context) {
    zs_precise *z = zs_precise_scratch(context);
    set_pi(context, z);
    return z;
}

/* x as an interval. The caller gives the scratch space back. */
static const zs_precise *bounded(zs_precise_context *context, const zs_precise *x) {
    if (!x->is_exact) {
        context->failed |= !is_moderate(x->lo) || !is_moderate(x->hi);
        return x;
    }
    zs_precise *z = zs_precise_scratch(context);
    set_bounds(context, z, x->exact);
    return z;
}

static const zs_precise *exact_arithmetic(zs_precise_context *context, zs_precise *z, zs_op op, mpq_srcptr a,
                                          mpq_srcptr b) {
    if (op == ZS_OP_DIV && mpq_sgn(b) == 0) return fail(context, z);
    if (op == ZS_OP_ADD || op == ZS_OP_SUB) (op == ZS_OP_ADD ? mpq_add : mpq_sub)(z->exact, a, b);
    if (op == ZS_OP_MUL || op == ZS_OP_DIV) (op == ZS_OP_MUL ? mpq_mul : mpq_div)(z->exact, a, b);
    if (op == ZS_OP_MIN || op == ZS_OP_MAX)
        mpq_set(z->exact, (mpq_cmp(a, b) < 0) == (op == ZS_OP_MIN) ? a : b);
    return zs_precise_finish(context, z);
}

/* A product or a quotient is monotone in each operand, so its ends are at the corners. With signs that are
 * known, so are those corners. */
static void scale(zs_precise_context *context, zs_precise *z, bool divides, const zs_precise *a,
                  const zs_precise *b) {
    int (*const operate)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = divides ? mpfr_div : mpfr_mul;
    const int a_sign = mpfr_sgn(a->lo) * mpfr_sgn(a->hi) > 0 ? mpfr_sgn(a->lo) : 0;
    const int b_sign = mpfr_sgn(b->lo) * mpfr_sgn(b->hi) > 0 ? mpfr_sgn(b->lo) : 0;
    if (a_sign && b_sign) {
        const bool rises_with_a = b_sign > 0, rises_with_b = (a_sign > 0) != divides;
        operate(z->lo, rises_with_a ? a->lo : a->hi, rises_with_b ? b->lo : b->hi, MPFR_RNDD);
        operate(z->hi, rises_with_a ? a->hi : a->lo, rises_with_b ? b->hi : b->lo, MPFR_RNDU);
        return;
    }
    context->failed |= divides && !b_sign;
    zs_precise *corner = as_interval(context, zs_precise_scratch(context));
    mpfr_set_inf(z->lo, 1);
    mpfr_set_inf(z->hi, -1);
    for (int i = 0; i < 4; i++) {
        operate(corner->lo, i & 1 ? a->hi : a->lo, i & 2 ? b->hi : b->lo, MPFR_RNDD);
        operate(corner->hi, i & 1 ? a->hi : a->lo, i & 2 ? b->hi : b->lo, MPFR_RNDU);
        mpfr_min(z->lo, z->lo, corner->lo, MPFR_RNDD);
        mpfr_max(z->hi, z->hi, corner->hi, MPFR_RNDU);
    }
}

const zs_precise *zs_precise_arithmetic(zs_precise_context *context, zs_op op, const zs_precise *a,
                                        const zs_precise *b) {
    zs_precise *z = zs_precise_scratch(context);
    if (a->is_exact && b->is_exact) return exact_arithmetic(context, z, op, a->exact, b->exact);
    const int used = context->used;
    const zs_precise *x = bounded(context, a), *y = bounded(context, b);
    as_interval(context, z);
    if (op == ZS_OP_ADD) {
        mpfr_add(z->lo, x->lo, y->lo, MPFR_RNDD);
        mpfr_add(z->hi, x->hi, y->hi, MPFR_RNDU);
    } else if (op == ZS_OP_SUB) {
        mpfr_sub(z->lo, x->lo, y->hi, MPFR_RNDD);
        mpfr_sub(z->hi, x->hi, y->lo, MPFR_RNDU);
    } else if (op == ZS_OP_MUL || op == ZS_OP_DIV) {
        scale(context, z, op == ZS_OP_DIV, x, y);
    } else if (mpfr_less_p(x->hi, y->lo) || mpfr_less_p(y->hi, x->lo)) { /* the winner may be exact */
        zs_precise_set(context, z, (mpfr_less_p(x->hi, y->lo) != 0) == (op == ZS_OP_MIN) ? a : b);
    } else {
        (op == ZS_OP_MIN ? mpfr_min : mpfr_max)(z->lo, x->lo, y->lo, MPFR_RNDD);
        (op == ZS_OP_MIN ? mpfr_min : mpfr_max)(z->hi, x->hi, y->hi, MPFR_RNDU);
    }
    context->used = used;
    return context->failed ? fail(context, z) : zs_precise_finish(context, z);
}

/* Outside its domain a function gives NaN or an infinity, and the step then fails. */
const zs_precise *zs_precise_monotone(zs_precise_context *context, zs_mpfr_function *function, bool falls,
                                      const zs_precise *x) {
    zs_precise *z = as_interval(context, zs_precise_scratch(context));
    const int used = context->used;
    const zs_precise *a = bounded(context, x);
    context->used = used;
    if (context->failed) return fail(context, z);
    function(z->lo, falls ? a->hi : a->lo, MPFR_RNDD);
    function(z->hi, falls ? a->lo : a->hi, MPFR_RNDU);
    if (x->is_exact && is_moderate(z->lo) && mpfr_equal_p(z->lo, z->hi)) {
        z->is_exact = true;
        mpfr_get_q(z->exact, z->lo);
    }
    return zs_precise_finish(context, z);
}

const zs_precise *zs_precise_lipschitz(zs_precise_context *context, zs_mpfr_function *function,
                                       const zs_precise *x) {
    zs_precise *z = as_interval(context, zs_precise_scratch(context));
    const int used = context->used;
    const zs_precise *a = bounded(context, x);
    context->used = used;
    if (context->failed) return fail(context, z);
    MPFR_DECL_INIT(width, 32);
    mpfr_sub(width, a->hi, a->lo, MPFR_RNDU);
    const bool inexact = function(z->lo, a->lo, MPFR_RNDD) != 0;
    mpfr_set(z->hi, z->lo, MPFR_RNDU);
    if (inexact) mpfr_nextabove(z->hi);
    mpfr_sub(z->lo, z->lo, width, MPFR_RNDD);
    mpfr_add(z->hi, z->hi, width, MPFR_RNDU);
    return zs_precise_finish(context, z);
}
