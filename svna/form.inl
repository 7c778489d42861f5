/* Bare affine forms (Messine's AF1) and their polynomial operations.
 *
 * A form encloses a function v of the symbols e_k in [-1, 1] when
 *     |v - centre - sum of slope[k] e_k| <= err.
 * `symbols` has a bit for each slope that may be non-zero; the others must hold zero. It is a plain integer,
 * shared by all lanes, so a compiler that sees the whole expression drops the work on the others.
 *
 * Overflow is not tested for on the way. It leaves a field infinite or NaN, no operation here turns such a
 * form back into a finite one, and form_range reads it as "anything". */

typedef struct SV(form) {
    SV(real) centre, slope[SVNA_SYMBOLS], err;
    unsigned int symbols;
} SV(form);

#define SVNA_EACH_SYMBOL(k) SVNA_UNROLL for (int k = 0; k < SVNA_SYMBOLS; k++)
#define SVNA_HAS(x, k) (((x).symbols >> (k)) & 1u)

/* Any function within err of centre. */
SVNA_INLINE SV(form) SV(form_ball)(SV(real) centre, SV(real) err) {
    SV(form) z;
    z.centre = centre, z.err = err, z.symbols = 0;
    SVNA_EACH_SYMBOL(k) z.slope[k] = SVNA_K(0);
    return z;
}

/* centre + radius e_symbol, within err. */
SVNA_INLINE SV(form) SV(form_line)(int symbol, SV(real) centre, SV(real) radius, SV(real) err) {
    SV(form) z = SV(form_ball)(centre, err);
    z.symbols = 1u << symbol;
    SVNA_EACH_SYMBOL(k) if (k == symbol) z.slope[k] = radius;
    return z;
}

/* The distance to the farther end is rounded up, so the centre need not be exact. */
SVNA_INLINE SV(form) SV(form_constant)(SV(interval) x) {
    SV(real) centre = SV(flushed)(SV(loose_fma)(SVNA_K(0.5), x.lo, SV(mul)(SVNA_K(0.5), x.hi)));
    centre = SV(select)(SV(is_finite)(centre), centre, SVNA_K(0));
    return SV(form_ball)(centre, SV(max)(SV(sub_up)(x.hi, centre), SV(sub_up)(centre, x.lo)));
}

/* err + sum of |slope[k]|, as an error term that is still to be closed: SVNA_SYMBOLS roundings. */
SVNA_INLINE SV(real) SV(form_spread)(SV(form) x) {
    SV(real) sum = x.err;
    SVNA_EACH_SYMBOL(k) if (SVNA_HAS(x, k)) sum = SV(err_add)(sum, SV(abs)(x.slope[k]));
    return sum;
}

/* An upper bound on |v - centre|; infinite or NaN after an overflow. */
SVNA_INLINE SV(real) SV(form_radius)(SV(form) x) {
    return SVNA_FLUSHING || x.symbols ? SV(err_close)(SV(form_spread)(x)) : x.err;
}

/* With SVNA_FLUSHING, directed sums are long, so the radius pays for rounding the ends and flushing them. */
SVNA_INLINE SV(interval) SV(form_range)(SV(form) x) {
#if SVNA_FLUSHING
    SV(real) radius = SV(err_close)(SV(err_charge)(SV(form_spread)(x), 1, x.centre));
    SV(mask) finite = SV(is_finite)(SV(add)(SV(abs)(x.centre), radius));
    return SV(interval_of)(
        SV(select)(finite, SV(flushed)(SV(sub)(x.centre, radius)), SV(neg)(SV(infinity)())),
        SV(select)(finite, SV(flushed)(SV(add)(x.centre, radius)), SV(infinity)()));
#else
    SV(real) radius = SV(form_radius)(x);
    SV(mask) finite = SV(is_finite)(SV(add)(SV(abs)(x.centre), radius));
    return SV(interval_of)(SV(select)(finite, SV(sub_down)(x.centre, radius), SV(neg)(SV(infinity)())),
                           SV(select)(finite, SV(add_up)(x.centre, radius), SV(infinity)()));
#endif
}

/* Proven positive, and proven negative. An infinite centre beside a finite radius comes only from the last
 * product, whose exact centre then has that sign and exceeds every finite number. */
SVNA_INLINE SV(mask) SV(form_is_outside)(SV(form) x) {
    return SV(lt)(SV(form_radius)(x), x.centre);
}

SVNA_INLINE SV(mask) SV(form_is_inside)(SV(form) x) {
    return SV(lt)(SV(form_radius)(x), SV(neg)(x.centre));
}

SVNA_INLINE SV(form) SV(form_select)(SV(mask) where, SV(form) then, SV(form) otherwise) {
    SV(real) centre = SV(select)(where, then.centre, otherwise.centre);
    SV(form) z = SV(form_ball)(centre, SV(select)(where, then.err, otherwise.err));
    z.symbols = then.symbols | otherwise.symbols;
    SVNA_EACH_SYMBOL(k) if (SVNA_HAS(z, k)) z.slope[k] = SV(select)(where, then.slope[k], otherwise.slope[k]);
    return z;
}

/* -x, but for flushes. */
SVNA_INLINE SV(form) SV(form_flipped)(SV(form) x) {
    x.centre = SV(neg)(x.centre);
    SVNA_EACH_SYMBOL(k) if (SVNA_HAS(x, k)) x.slope[k] = SV(neg)(x.slope[k]);
    return x;
}

SVNA_INLINE SV(form) SV(form_neg)(SV(form) x) {
    if (SVNA_FLUSHING) x.err = SV(err_close)(x.err);
    return SV(form_flipped)(x);
}

/* Each sum z is within u |z| of exact. A slope that only one operand has is copied. */
SVNA_INLINE SV(form) SV(form_add)(SV(form) x, SV(form) y) {
    SV(real)
    err = x.symbols < y.symbols ? SV(err_add_closed)(x.err, y.err) : SV(err_add_closed)(y.err, x.err);
    SV(form) z = SV(form_ball)(SV(add)(x.centre, y.centre), err);
    z.symbols = x.symbols | y.symbols;
    z.err = SV(err_charge)(z.err, SV(err_margin)(), z.centre);
    SVNA_EACH_SYMBOL(k) {
        if (SVNA_HAS(x, k) && SVNA_HAS(y, k)) {
            z.slope[k] = SV(add)(x.slope[k], y.slope[k]);
            z.err = SV(err_charge)(z.err, SV(err_margin)(), z.slope[k]);
        } else if (SVNA_HAS(z, k)) {
            z.slope[k] = SVNA_HAS(x, k) ? x.slope[k] : y.slope[k];
        }
    }
    return z;
}

SVNA_INLINE SV(form) SV(form_sub)(SV(form) x, SV(form) y) {
    return SV(form_add)(x, SV(form_flipped)(y));
}

/* What one factor of a product costs, per unit of the other's centre. It depends on that factor alone, so
 * cells that share the factor share this too. With SVNA_FLUSHING, x.err has been guarded already. */
SVNA_INLINE SV(real) SV(form_factor_err)(SV(form) x, SV(real) spread) {
    SV(real) err = SV(err_charge)(SV(err_charge)(x.err, 3, spread), (SV(scalar))0.5, x.centre);
    return SVNA_FLUSHING ? err : SV(err_guard)(err);
}

/* The product with a factor y that has no symbols, such as a constant.
 * Given:    x = x0 + dx with |dx| <= r, and y within y.err of y0.
 * Bound:    the part that is not affine in the symbols is at most |y0| x.err + (|x0| + r) y.err.
 * Rounding: once in each field: u |y0| (|x0| + r) for them all. Underflow is paid once. */
SVNA_INLINE SV(form) SV(form_scale)(SV(form) x, SV(form) y) {
    x.err = SV(flush_guard)(x.err);
    SV(real) size = SV(err_add)(SV(form_spread)(x), SV(abs)(x.centre));
    SV(real) err = SV(err_mul_underflow)(size, SV(err_guard)(SV(err_charge)(y.err, 1, y.centre)));
    SV(form)
    z = SV(form_ball)(SV(mul)(x.centre, y.centre), SV(err_close)(SV(err_fma)(SV(abs)(y.centre), x.err, err)));
    z.symbols = x.symbols;
    SVNA_EACH_SYMBOL(k) if (SVNA_HAS(x, k)) z.slope[k] = SV(mul)(y.centre, x.slope[k]);
    return z;
}

/* Given:    x = x0 + dx and y = y0 + dy, with |dx| <= rx and |dy| <= ry (the spreads).
 * Bound:    x y = x0 y0 + x0 dy + y0 dx + dx dy. The part that is not affine in the symbols is at most
 *           |x0| y.err + |y0| x.err + rx ry.
 * Rounding: u |x0 y0| in the centre, half of it charged to each factor. Each term of a slope is rounded
 *           twice at most, so all slopes together are off by less than 3 u (|x0| ry + |y0| rx). Underflow is
 *           paid once. */
SVNA_INLINE SV(form) SV(form_mul)(SV(form) x, SV(form) y) {
    if (!y.symbols) return SV(form_scale)(x, y);
    if (!x.symbols) return SV(form_scale)(y, x);
    x.err = SV(flush_guard)(x.err), y.err = SV(flush_guard)(y.err);
    SV(real) rx = SV(form_spread)(x), ry = SV(form_spread)(y);
    SV(real) err = SV(err_mul_underflow)(rx, ry);
    err = SV(err_fma)(SV(abs)(x.centre), SV(form_factor_err)(y, ry), err);
    err = SV(err_fma)(SV(abs)(y.centre), SV(form_factor_err)(x, rx), err);
    SV(form) z = SV(form_ball)(SV(mul)(x.centre, y.centre), SV(err_close)(err));
    z.symbols = x.symbols | y.symbols;
    SVNA_EACH_SYMBOL(k) {
        if (SVNA_HAS(x, k)) {
            z.slope[k] = SV(mul)(y.centre, x.slope[k]);
            if (SVNA_HAS(y, k)) z.slope[k] = SV(loose_fma)(x.centre, y.slope[k], z.slope[k]);
        } else if (SVNA_HAS(y, k)) {
            z.slope[k] = SV(mul)(x.centre, y.slope[k]);
        }
    }
    return z;
}

/* Given:    x = x0 + dx with |dx| <= r.
 * Bound:    x^2 = x0^2 + 2 x0 dx + dx^2, and dx^2 is within h of h for h = r^2 / 2. If h was rounded to
 *           nearest, r^2 - h passes h by at most 4 SVNA_SYMBOLS + 3 units, which err_close covers.
 * Rounding: once in the centre, and once in each slope: u |2 x0| r for them all.
 * Underflow: what native rounding adds to h moves the centre too, so it pays for nothing where dx = 0. But
 *           it keeps the centre above 2^12 tiny, and 2^-7 u of that is 16 eta: enough for 32 slopes.
 *           Rounded to nearest, u r may lose eta / 2, and so |x0| eta in all. err_close pays: with its tiny
 *           if |x0| <= 1, and otherwise with a unit to spare on the term u x0^2.
 *           A flush of x0 or 2 x0 loses 2 tiny r. err_close pays with `underflow` if r <= 1, and otherwise
 *           with a unit to spare on h. */
SVNA_INLINE SV(form) SV(form_sqr)(SV(form) x) {
    x.err = SV(flush_guard)(x.err);
    SV(real) r = SV(form_spread)(x), twice = SV(add)(x.centre, x.centre);
    SV(real) h = SV(err_mul_underflow)(SV(err_mul)(SVNA_K(0.5), r), r);
    SV(form) z = SV(form_ball)(SV(fma)(x.centre, x.centre, h), h);
    z.err = SV(err_fma)(SV(abs)(twice), SV(err_charge)(x.err, 1, r), z.err);
    z.err = SV(err_close)(SV(err_charge)(z.err, (SV(scalar))(1 + SVNA_DIRECTED * 0x1p-7), z.centre));
    z.symbols = x.symbols;
    SVNA_EACH_SYMBOL(k) if (SVNA_HAS(x, k)) z.slope[k] = SV(mul)(twice, x.slope[k]);
    return z;
}

/* x^n for n >= 0; "anything" for n < 0, which is no polynomial. */
SVNA_INLINE SV(form) SV(form_powi)(SV(form) x, int n) {
    if (n <= 0) return SV(form_ball)(SVNA_K(1), n == 0 ? SVNA_K(0) : SV(infinity)());
    for (; !(n & 1); n >>= 1) x = SV(form_sqr)(x);
    SV(form) product = x;
    while (n >>= 1) {
        x = SV(form_sqr)(x);
        if (n & 1) product = SV(form_mul)(product, x);
    }
    return product;
}

/* Encloses any function within err of value + slope (x - origin). err is an open error term of at most
 * 2 SVNA_SYMBOLS + 10 roundings.
 * Rounding: u |slope| |d| for d = x0 - origin, u |centre|, and u |slope| r for the slopes together.
 * Flushing: a subnormal slope counts as zero, and the caller pays for that as for its underflow. */
SVNA_INLINE SV(form)
    SV(form_through)(SV(form) x, SV(real) origin, SV(real) value, SV(real) slope, SV(real) err) {
    slope = SV(flushed)(slope);
    SV(real) d = SV(sub)(x.centre, origin);
    SV(real) carried = SV(err_guard)(SV(err_charge)(SV(err_charge)(x.err, 1, SV(form_spread)(x)), 1, d));
    SV(form) z = SV(form_ball)(SV(fma)(slope, d, value), SV(err_mul_underflow)(SV(abs)(slope), carried));
    z.err = SV(err_close)(SV(err_charge)(SV(err_add)(z.err, err), 1, z.centre));
    z.symbols = x.symbols;
    SVNA_EACH_SYMBOL(k) if (SVNA_HAS(x, k)) z.slope[k] = SV(mul)(slope, x.slope[k]);
    return z;
}

/* Encloses any function that is from 0 to gap below p x + q y, for p, q >= 0 with p + q = 1 exactly.
 * gap is an open error term of at most 2 roundings.
 * Rounding: each field is rounded twice, so by less than 3 u of p |x's| + q |y's|; halving the gap is exact
 *           but for underflow, and taking it from the centre rounds once more. As in form_sqr, a gap that
 *           was rounded to nearest falls short by a few units of its half, which err_close covers. */
SVNA_INLINE SV(form) SV(form_blend_below)(SV(real) p, SV(form) x, SV(real) q, SV(form) y, SV(real) gap) {
    SV(real) half = SV(err_mul)(SVNA_K(0.5), gap);
    SV(real) from_x = SV(err_charge)(SV(err_charge)(x.err, 3, SV(form_spread)(x)), 3, x.centre);
    SV(real) from_y = SV(err_charge)(SV(err_charge)(y.err, 3, SV(form_spread)(y)), 3, y.centre);
    SV(real) err = SV(err_add)(SV(err_fma)(p, from_x, SV(err_mul_underflow)(q, from_y)), half);
    SV(form) z = SV(form_ball)(SV(sub)(SV(loose_fma)(p, x.centre, SV(mul)(q, y.centre)), half), err);
    z.err = SV(err_close)(SV(err_charge)(z.err, 1, z.centre));
    z.symbols = x.symbols | y.symbols;
    SVNA_EACH_SYMBOL(k) if (SVNA_HAS(z, k)) z.slope[k] = SV(loose_fma)(p, x.slope[k], SV(mul)(q, y.slope[k]));
    return z;
}

#undef SVNA_EACH_SYMBOL
#undef SVNA_HAS
