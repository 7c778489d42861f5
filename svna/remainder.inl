/* Remainders a - n |b|, for a whole quotient n near a / |b|. They are undefined for b = 0, and exact or
 * rounded once however large n is. */

/* How n is rounded. */
#define SVNA_TOWARD_ZERO 0 /* fmod */
#define SVNA_DOWNWARD 1    /* mod */
#define SVNA_TO_EVEN 2     /* remainder */

/* Whether a whole quotient is small enough to be held exactly. Not so for NaN. */
SVNA_INLINE SV(mask) SV(is_countable)(SV(real) n) {
    return SV(lt)(SV(abs)(n), SVNA_K(SVNA_PICK(0x1p24, 0x1p53)));
}

/* a less an even multiple of b, with a quotient that is countable, where `wanted`. a and b > 0 are finite
 * there.
 *
 * A rounded quotient of 2^p or more is an even integer, and the residual of a rounded quotient is a float, so
 * each pass is exact and takes p bits off. A quotient that overflows is taken by b times a power of two,
 * which leaves it above 2^p.
 * No quotient reaches 2^277 in f32 or 2^2098 in f64, which bounds the passes and the powers. */
SVNA_RARE SV(real) SV(shed_multiples)(SV(mask) wanted, SV(real) a, SV(real) b) {
    const SV(real) leap = SVNA_K(SVNA_PICK(0x1p100, 0x1p960));
    SVNA_NO_UNROLL for (int pass = 0; pass < SVNA_PICK(12, 40); pass++) {
        if (!SV(any)(wanted)) break;
        SV(real) divisor = b, n = SV(div)(a, b);
        SVNA_NO_UNROLL for (int leaps = 0; leaps < 2; leaps++) {
            divisor = SV(select)(SV(is_finite)(n), divisor, SV(mul)(divisor, leap));
            n = SV(div)(a, divisor);
        }
        a = SV(select)(wanted, SV(fma)(SV(neg)(n), divisor, a), a);
        wanted = SV(both)(wanted, SV(invert)(SV(is_countable)(SV(div)(a, b))));
    }
    return a;
}

/* The remainder is exactly rest + lift. The whole quotient is exact if it is countable, and otherwise within
 * 2.01 u or infinite. */
typedef struct SV(division) {
    SV(real) rest, lift, whole;
} SV(division);

/* For b >= 0. rest is NaN for b = 0 and for an infinite a; an infinite b gives the limit.
 *
 * Rounding is monotone, so the floor of a countable rounded quotient is right or one too many, and the sign
 * of the residual tells which. |a| mod b is a float, so the second residual is exact. So is its difference
 * from b where it is at least b / 2. */
SVNA_LARGE SV(division) SV(divide)(SV(real) a, SV(real) b, int rounding) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1);
    SV(real) size = SV(abs)(a), rough = SV(div)(size, b), n = rough;
    SV(mask) countable = SV(is_countable)(rough);
    SV(mask) large = SV(both)(SV(invert)(countable), SV(both)(SV(is_finite)(size), SV(lt)(zero, b)));
    if (SV(any)(large)) size = SV(shed_multiples)(large, size, b), n = SV(div)(size, b);
    SV(real) minus_b = SV(neg)(SV(min)(b, SV(largest)()));
    n = SV(floor)(n);
    n = SV(select)(SV(lt)(SV(fma)(n, minus_b, size), zero), SV(sub)(n, one), n);
    SV(real) rest = SV(fma)(n, minus_b, size), lift = zero;

    if (rounding == SVNA_DOWNWARD) {
        SV(mask) next = SV(both)(SV(lt)(a, zero), SV(lt)(zero, rest));
        lift = SV(select)(next, b, zero), n = SV(select)(next, SV(add)(n, one), n);
    } else if (rounding == SVNA_TO_EVEN) {
        SV(real) other = SV(sub)(b, rest);
        SV(mask) next = SV(either)(SV(lt)(other, rest), SV(both)(SV(eq)(other, rest), SV(is_odd)(n)));
        rest = SV(select)(next, SV(neg)(other), rest), n = SV(select)(next, SV(add)(n, one), n);
    }
    SV(division) z = {SV(times_sign)(rest, a), lift, SV(times_sign)(SV(select)(countable, n, rough), a)};
    return z;
}

SVNA_INLINE SV(real) SV(value_fmod)(SV(real) a, SV(real) b) {
    return SV(divide)(a, SV(abs)(b), SVNA_TOWARD_ZERO).rest;
}

/* Just below a multiple of b this may round to |b|. */
SVNA_INLINE SV(real) SV(value_mod)(SV(real) a, SV(real) b) {
    SV(division) z = SV(divide)(a, SV(abs)(b), SVNA_DOWNWARD);
    return SV(add)(z.rest, z.lift);
}

SVNA_INLINE SV(real) SV(value_remainder)(SV(real) a, SV(real) b) {
    return SV(divide)(a, SV(abs)(b), SVNA_TO_EVEN).rest;
}

/* A remainder over a box. The quotient is least at the corner (a.lo, first_divisor), and greatest at the
 * opposite one. Where the whole quotient is `level` between them, the remainder is linear, with its extremes
 * at the same corners. */
typedef struct SV(sawtooth) {
    SV(interval) range;
    SV(division) first, last;
    SV(real) first_divisor;
    SV(mask) level;
} SV(sawtooth);

/* The range where the whole quotient is not level, but for the values at the two corners.
 *
 * The teeth are tallest at the jump nearest to zero, where |a| / b = j and so b <= |a| / j. Every point
 * beyond that jump has b <= |a| / j too. On the way to it, the remainder runs from its value at a corner to
 * no more than that tooth's height. Where the quotient is not countable, that b is within 2 u of b.hi. */
SVNA_INLINE SV(interval) SV(sawtooth_teeth)(SV(interval) a, SV(interval) b, SV(sawtooth) s, int rounding) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1);
    SV(real) n = SV(max)(s.first.whole, SV(max)(SV(neg)(s.last.whole), zero));
    SV(real) steps = SV(add)(n, one), full = b.hi; /* the tooth is |a| / steps, or `full` if that is less */
    if (rounding == SVNA_DOWNWARD) steps = SV(select)(SV(lt)(a.lo, zero), SV(abs)(n), steps);
    if (rounding == SVNA_TO_EVEN) steps = SV(add_down)(n, steps), full = SV(mul_up)(full, SVNA_K(0.5));
    SV(real) tooth = SV(min)(SV(div_up)(SV(interval_abs)(a).hi, steps), full);
    tooth = SV(select)(SV(is_countable)(n), tooth, full);
    if (rounding == SVNA_DOWNWARD) return SV(interval_of)(zero, tooth);
    if (rounding == SVNA_TO_EVEN) return SV(interval_of)(SV(neg)(tooth), tooth);
    return SV(interval_of)(SV(max)(SV(min)(a.lo, zero), SV(neg)(tooth)), SV(min)(SV(max)(a.hi, zero), tooth));
}

/* With n and n + k the whole quotients at the corners (a1, b1) and (a2, b2), and r1 and r2 the remainders,
 *     k b2 = (a2 - a1) + n (b1 - b2) - (r2 - r1).
 * Neither of the first two terms is negative. If n is too large to count, no term is much above (k + 2) b2,
 * so a few roundings cannot hide whether k is 0. An overflow or a NaN counts as a jump.
 * Residuals are multiples of u b or so. With SVNA_FLUSHING, b's ends move out of the range where those are
 * subnormal. */
SVNA_LARGE SV(sawtooth) SV(sawtooth_of)(SV(interval) a, SV(interval) divisor, int rounding) {
    const SV(real) zero = SVNA_K(0);
    SV(interval) b = SV(interval_abs)(divisor);
    b.lo = SV(abs)(b.lo);
#if SVNA_FLUSHING
    const SV(real) least = SVNA_K(SVNA_PICK(0x1p-100, 0x1p-967));
    b.lo = SV(select)(SV(lt)(b.lo, least), zero, b.lo);
    b.hi = SV(select)(SV(lt)(zero, b.hi), SV(max)(b.hi, least), zero);
#endif
    SV(real) b1 = SV(select)(SV(lt)(a.lo, zero), b.lo, b.hi), b2 = SV(select)(SV(lt)(zero, a.hi), b.lo, b.hi);
    SV(sawtooth) s;
    s.first = SV(divide)(a.lo, b1, rounding), s.last = SV(divide)(a.hi, b2, rounding), s.first_divisor = b1;
    SV(real) lo = SV(add_down)(s.first.rest, s.first.lift), hi = SV(add_up)(s.last.rest, s.last.lift);

    SV(real) drift = SV(select)(SV(eq)(b1, b2), zero, SV(mul)(s.first.whole, SV(sub)(b1, b2)));
    SV(real) skipped = SV(sub)(SV(add)(SV(sub)(a.hi, a.lo), drift), SV(sub)(hi, lo));
    SV(mask) countable = SV(is_countable)(s.first.whole);
    s.level = SV(either)(SV(both)(countable, SV(eq)(s.first.whole, s.last.whole)),
                         SV(both)(SV(invert)(countable), SV(lt)(SV(abs)(SV(add)(skipped, skipped)), b2)));

    SV(flags)
    flags = SV(domain_flags)(SV(eq)(b.lo, zero), SV(eq)(b.hi, zero)) |
            SV(flags_where)(SV(invert)(s.level), SVNA_MAYBE_JUMPS);
    s.range = SV(interval_flagged)(lo, hi, a.flags | b.flags | flags);
    if (SV(any)(SV(invert)(s.level))) {
        SV(interval) teeth = SV(sawtooth_teeth)(a, b, s, rounding);
        s.range.lo = SV(select)(s.level, lo, SV(min)(lo, teeth.lo));
        s.range.hi = SV(select)(s.level, hi, SV(max)(hi, teeth.hi));
    }
    return s;
}

SVNA_INLINE SV(interval) SV(interval_fmod)(SV(interval) x, SV(interval) y) {
    return SV(sawtooth_of)(x, y, SVNA_TOWARD_ZERO).range;
}

SVNA_INLINE SV(interval) SV(interval_mod)(SV(interval) x, SV(interval) y) {
    return SV(sawtooth_of)(x, y, SVNA_DOWNWARD).range;
}

SVNA_INLINE SV(interval) SV(interval_remainder)(SV(interval) x, SV(interval) y) {
    return SV(sawtooth_of)(x, y, SVNA_TO_EVEN).range;
}

/* Where the whole quotient n is level, the remainder is r1 + (x - a1) - n (|y| - b1). Taken from the corner,
 * no term is larger than the result, however large n is. r1 is rounded once, and 3 units of n times y's width
 * pay for an n that is not exact. For n = 0 the result is x, whatever y's form. */
SVNA_LARGE SV(af1) SV(af1_sawtooth)(SV(af1) x, SV(af1) y, int rounding) {
    const SV(real) zero = SVNA_K(0);
    SV(interval) a = SV(af1_range)(x), b = SV(af1_range)(y);
    SV(sawtooth) s = SV(sawtooth_of)(a, b, rounding);
    SV(real) n = s.first.whole, r1 = SV(add)(s.first.rest, s.first.lift);
    SV(real) err = SV(err_charge)(SV(err_charge)(zero, 1, r1), 3, SV(mul)(n, SV(sub)(b.hi, b.lo)));
    SV(form) size = SV(form_select)(SV(lt)(zero, b.lo), y.form, SV(form_neg)(y.form));
    SV(form)
    z = SV(form_sub)(SV(form_through)(x.form, a.lo, r1, SVNA_K(1), err),
                     SV(form_through)(size, s.first_divisor, zero, n, zero));
    z = SV(form_select)(SV(eq)(n, zero), x.form, z);
    z.err = SV(select)(s.level, z.err, SV(nan)());
    return SV(af1_settle)(z, s.range);
}

SVNA_INLINE SV(af1) SV(af1_fmod)(SV(af1) x, SV(af1) y) {
    return SV(af1_sawtooth)(x, y, SVNA_TOWARD_ZERO);
}

SVNA_INLINE SV(af1) SV(af1_mod)(SV(af1) x, SV(af1) y) {
    return SV(af1_sawtooth)(x, y, SVNA_DOWNWARD);
}

SVNA_INLINE SV(af1) SV(af1_remainder)(SV(af1) x, SV(af1) y) {
    return SV(af1_sawtooth)(x, y, SVNA_TO_EVEN);
}

/* Returns remainder(x, y), and stores the range of the whole quotient rint(x / y), with the same flags.
 * Rounding x / y outward may carry it over a half, so the corners' exact quotients cut it down. */
SVNA_INLINE SV(interval) SV(interval_remquo)(SV(interval) x, SV(interval) y, SV(interval) * quotient) {
    const SV(real) zero = SVNA_K(0), unknown = SV(nan)();
    SV(sawtooth) s = SV(sawtooth_of)(x, y, SVNA_TO_EVEN);
    SV(mask) negative = SV(le)(y.hi, zero), one_sign = SV(either)(negative, SV(le)(zero, y.lo));
    SV(real) lo = SV(select)(SV(both)(one_sign, SV(is_countable)(s.first.whole)), s.first.whole, unknown);
    SV(real) hi = SV(select)(SV(both)(one_sign, SV(is_countable)(s.last.whole)), s.last.whole, unknown);
    SV(interval) exact = SV(interval_neg_where)(negative, SV(interval_of)(lo, hi));
    *quotient = SV(interval_narrow)(SV(interval_rint)(SV(interval_div)(x, y)), exact.lo, exact.hi);
    quotient->flags = s.range.flags;
    return s.range;
}

SVNA_INLINE SV(af1) SV(af1_remquo)(SV(af1) x, SV(af1) y, SV(interval) * quotient) {
    SV(interval_remquo)(SV(af1_range)(x), SV(af1_range)(y), quotient);
    return SV(af1_remainder)(x, y);
}

#undef SVNA_TOWARD_ZERO
#undef SVNA_DOWNWARD
#undef SVNA_TO_EVEN
