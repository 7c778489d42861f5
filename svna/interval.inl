/* Intervals, and their algebraic operations.
 *
 * Always lo <= hi, lo < +infinity and hi > -infinity. An infinite end means "unbounded": the values
 * themselves are real numbers. Each end is the exact end of the range, rounded outward.
 * With SVNA_FLUSHING, no end is subnormal. */

#ifndef SVNA_INTERVAL_IS_DECLARED
typedef struct SV(interval) {
    SV(real) lo, hi;
    SV(flags) flags;
} SV(interval);
#endif

SVNA_INLINE SV(interval) SV(interval_flagged)(SV(real) lo, SV(real) hi, SV(flags) flags) {
    SV(interval) z = {lo, hi, flags};
    return z;
}

SVNA_INLINE SV(interval) SV(interval_of)(SV(real) lo, SV(real) hi) {
    return SV(interval_flagged)(lo, hi, SV(flags_splat)(0));
}

/* x, widened if SVNA_FLUSHING forbids one of its ends. */
SVNA_INLINE SV(interval) SV(interval_normal)(SV(interval) x) {
#if SVNA_FLUSHING
    x.lo = SV(normal_below)(x.lo), x.hi = SV(normal_above)(x.hi);
#endif
    return x;
}

SVNA_INLINE SV(interval) SV(interval_where)(SV(mask) where, SV(interval) then, SV(interval) otherwise) {
    const SV(flags) differing = (then.flags ^ otherwise.flags) & SV(flags_where)(where, ~0u);
    return SV(interval_flagged)(SV(select)(where, then.lo, otherwise.lo),
                                SV(select)(where, then.hi, otherwise.hi), otherwise.flags ^ differing);
}

/* The flags of an operation that may be undefined where `maybe`, and is so throughout where `nowhere`. */
SVNA_INLINE SV(flags) SV(domain_flags)(SV(mask) maybe, SV(mask) nowhere) {
    return SV(flags_where)(maybe, SVNA_MAYBE_UNDEFINED) |
           SV(flags_where)(nowhere, SVNA_MAYBE_UNDEFINED | SVNA_NOWHERE_DEFINED);
}

/* Proven: defined and negative at every point. */
SVNA_INLINE SV(mask) SV(interval_is_inside)(SV(interval) x) {
    return SV(both)(SV(lt)(x.hi, SVNA_K(0)), SV(invert)(SV(flags_have)(x.flags, SVNA_MAYBE_UNDEFINED)));
}

/* Proven: positive at every point where it is defined. */
SVNA_INLINE SV(mask) SV(interval_is_outside)(SV(interval) x) {
    return SV(either)(SV(lt)(SVNA_K(0), x.lo), SV(flags_have)(x.flags, SVNA_NOWHERE_DEFINED));
}

/* x cut down by other bounds on the same function; a bound that is NaN is passed over. Disjoint bounds mean
 * that it is defined nowhere, and then any interval will do. */
SVNA_INLINE SV(interval) SV(interval_narrow)(SV(interval) x, SV(real) lo, SV(real) hi) {
    lo = SV(min)(SV(max)(lo, x.lo), x.hi);
    return SV(interval_flagged)(lo, SV(max)(SV(min)(hi, x.hi), lo), x.flags);
}

SVNA_INLINE SV(interval) SV(interval_neg)(SV(interval) x) {
    return SV(interval_flagged)(SV(neg)(x.hi), SV(neg)(x.lo), x.flags);
}

SVNA_INLINE SV(interval) SV(interval_add)(SV(interval) x, SV(interval) y) {
    return SV(interval_flagged)(SV(add_down)(x.lo, y.lo), SV(add_up)(x.hi, y.hi), x.flags | y.flags);
}

SVNA_INLINE SV(interval) SV(interval_sub)(SV(interval) x, SV(interval) y) {
    return SV(interval_add)(x, SV(interval_neg)(y));
}

/* The largest a y. Zero times an unbounded end is zero, because the values are real. */
SVNA_INLINE SV(real) SV(largest_product)(SV(real) a, SV(interval) y) {
    SV(real) p = SV(mul_up)(a, SV(select)(SV(lt)(a, SVNA_K(0)), y.lo, y.hi));
    return SV(select)(SV(is_number)(p), p, SVNA_K(0));
}

SVNA_INLINE SV(interval) SV(interval_mul)(SV(interval) x, SV(interval) y) {
    SV(real) below = SV(max)(SV(largest_product)(SV(neg)(x.lo), y), SV(largest_product)(SV(neg)(x.hi), y));
    SV(real) above = SV(max)(SV(largest_product)(x.lo, y), SV(largest_product)(x.hi, y));
    return SV(interval_flagged)(SV(neg)(below), above, x.flags | y.flags);
}

SVNA_INLINE SV(interval) SV(interval_abs)(SV(interval) x) {
    SV(real) least = SV(max)(SV(max)(x.lo, SV(neg)(x.hi)), SVNA_K(0));
    return SV(interval_flagged)(least, SV(max)(SV(abs)(x.lo), SV(abs)(x.hi)), x.flags);
}

SVNA_INLINE SV(interval) SV(interval_sqr)(SV(interval) x) {
    SV(interval) m = SV(interval_abs)(x);
    return SV(interval_flagged)(SV(mul_down)(m.lo, m.lo), SV(mul_up)(m.hi, m.hi), x.flags);
}

/* A divisor of one sign is made positive. One that only touches zero still bounds one side, but the quotient
 * may have a pole or a jump there all the same, as 1 / x^2 and x / |x| do. */
SVNA_LARGE SV(interval) SV(interval_div)(SV(interval) x, SV(interval) y) {
    const SV(real) zero = SVNA_K(0), infinity = SV(infinity)();
    SV(mask) flip = SV(le)(y.hi, zero);
    SV(real) lo = SV(select)(flip, SV(neg)(x.hi), x.lo), hi = SV(select)(flip, SV(neg)(x.lo), x.hi);
    SV(interval) m = SV(interval_abs)(y);
    SV(real) least = SV(abs)(m.lo);
    lo = SV(div_down)(lo, SV(select)(SV(lt)(lo, zero), least, m.hi));
    hi = SV(div_up)(hi, SV(select)(SV(lt)(zero, hi), least, m.hi));
    SV(mask) pole = SV(eq)(least, zero), nowhere = SV(eq)(m.hi, zero);
    SV(mask) unbounded = SV(either)(SV(both)(SV(lt)(y.lo, zero), SV(lt)(zero, y.hi)), nowhere);
    SV(flags) flags = SV(domain_flags)(pole, nowhere) | SV(flags_where)(pole, SVNA_MAYBE_JUMPS);
    return SV(interval_flagged)(SV(select)(unbounded, SV(neg)(infinity), lo),
                                SV(select)(unbounded, infinity, hi), x.flags | y.flags | flags);
}

/* The part of x in [0, infinity), flagged for the rest. */
SVNA_INLINE SV(interval) SV(interval_nonnegative)(SV(interval) x) {
    const SV(real) zero = SVNA_K(0);
    return SV(interval_flagged)(SV(abs)(SV(max)(x.lo, zero)), SV(abs)(SV(max)(x.hi, zero)),
                                x.flags | SV(domain_flags)(SV(lt)(x.lo, zero), SV(lt)(x.hi, zero)));
}

SVNA_INLINE SV(interval) SV(interval_sqrt)(SV(interval) x) {
    x = SV(interval_nonnegative)(x);
    return SV(interval_flagged)(SV(sqrt_down)(x.lo), SV(sqrt_up)(x.hi), x.flags);
}

SVNA_INLINE SV(interval) SV(interval_min)(SV(interval) x, SV(interval) y) {
    return SV(interval_flagged)(SV(min)(x.lo, y.lo), SV(min)(x.hi, y.hi), x.flags | y.flags);
}

SVNA_INLINE SV(interval) SV(interval_max)(SV(interval) x, SV(interval) y) {
    return SV(interval_flagged)(SV(max)(x.lo, y.lo), SV(max)(x.hi, y.hi), x.flags | y.flags);
}

/* A power of two that brings m >= 0 to where its square neither overflows nor underflows, and its inverse. */
SVNA_INLINE SV(real) SV(hypot_scale)(SV(real) m, SV(real) * inverse) {
    SV(mask) large = SV(lt)(SVNA_K(SVNA_PICK(0x1p50, 0x1p450)), m);
    SV(mask) small = SV(lt)(m, SVNA_K(SVNA_PICK(0x1p-45, 0x1p-450)));
    const SV(real) grow = SVNA_K(SVNA_PICK(0x1p90, 0x1p600)), shrink = SVNA_K(SVNA_PICK(0x1p-90, 0x1p-600));
    *inverse = SV(select)(large, grow, SV(select)(small, shrink, SVNA_K(1)));
    return SV(select)(large, shrink, SV(select)(small, grow, SVNA_K(1)));
}

/* Every step is monotone on non-negative numbers and rounds outward, whatever the scale. */
SVNA_LARGE SV(interval) SV(interval_hypot)(SV(interval) x, SV(interval) y) {
    x = SV(interval_abs)(x), y = SV(interval_abs)(y);
    SV(real) back_lo, back_hi;
    SV(real) scale_lo = SV(hypot_scale)(SV(max)(x.lo, y.lo), &back_lo);
    SV(real) scale_hi = SV(hypot_scale)(SV(max)(x.hi, y.hi), &back_hi);
    SV(mask) plain = SV(both)(SV(eq)(scale_lo, SVNA_K(1)), SV(eq)(scale_hi, SVNA_K(1)));
    const int scaled = SV(any)(SV(invert)(plain));
    if (scaled) {
        x.lo = SV(mul_down)(x.lo, scale_lo), y.lo = SV(mul_down)(y.lo, scale_lo);
        x.hi = SV(mul_up)(x.hi, scale_hi), y.hi = SV(mul_up)(y.hi, scale_hi);
    }
    SV(real) lo = SV(sqrt_down)(SV(abs)(SV(add_down)(SV(mul_down)(x.lo, x.lo), SV(mul_down)(y.lo, y.lo))));
    SV(real) hi = SV(sqrt_up)(SV(add_up)(SV(mul_up)(x.hi, x.hi), SV(mul_up)(y.hi, y.hi)));
    if (scaled) lo = SV(mul_down)(lo, back_lo), hi = SV(mul_up)(hi, back_hi);
    return SV(interval_flagged)(lo, hi, x.flags | y.flags);
}

/* What a form needs to know of a function g on an interval [lo, hi], beside its range:
 * |g(lo) - at_lo| <= slack and |g(hi) - at_hi| <= slack. Where that cannot be had (an unbounded end, an
 * overflow, an end outside the domain), slack is infinite or NaN. */
typedef struct SV(ends) {
    SV(interval) range;
    SV(real) at_lo, at_hi, slack;
} SV(ends);
