/* Affine forms whose centre and slopes are double words. They mean what those of svna/form.inl do, and treat
 * overflow in the same way. The error term needs no such precision, and is one word.
 *
 * It is summed to nearest in every rounding mode, from the high words, which counts as one more rounding for
 * each factor. No term sees more than 4 SVNA_SYMBOLS + 20 roundings, and none that underflows is multiplied
 * up afterwards, so err_close makes up for all of them. Its tiny also pays for the few eta of each field. */

typedef struct SW(form) {
    SW(real) centre, slope[SVNA_SYMBOLS];
    SV(real) err;
    unsigned int symbols;
} SW(form);

#define SVNA_EACH_SYMBOL(k) SVNA_UNROLL for (int k = 0; k < SVNA_SYMBOLS; k++)
#define SVNA_HAS(x, k) (((x).symbols >> (k)) & 1u)

SVNA_INLINE SV(real) SW(err_close)(SV(real) err) {
    return SV(fma)(err, SVNA_K(1 + (4 * SVNA_SYMBOLS + 20) * SVNA_PICK(0x1p-23, 0x1p-52)), SV(tiny)());
}

/* err + units u^2 |size|. */
SVNA_INLINE SV(real) SW(err_charge)(SV(real) err, SV(real) units, SV(real) size) {
    return SV(fma)(SV(mul)(units, SW(unit_squared)()), SV(abs)(size), err);
}

SVNA_INLINE SW(form) SW(form_ball)(SW(ball) ball) {
    SW(form) z;
    z.centre = ball.mid, z.err = ball.err, z.symbols = 0;
    SVNA_EACH_SYMBOL(k) z.slope[k] = SW(of)(0);
    return z;
}

SVNA_INLINE SW(form) SW(form_point)(SW(real) a) {
    return SW(form_ball)(SW(ball_of)(a, 0));
}

/* ball + radius e_symbol. */
SVNA_INLINE SW(form) SW(form_line)(int symbol, SW(ball) ball, SW(real) radius) {
    SW(form) z = SW(form_ball)(ball);
    z.symbols = 1u << symbol;
    SVNA_EACH_SYMBOL(k) if (k == symbol) z.slope[k] = radius;
    return z;
}

SVNA_INLINE SW(form) SW(form_constant)(SW(interval) x) {
    return SW(form_ball)(SW(interval_ball)(x));
}

/* err + sum of |slope[k]|, still to be closed: SVNA_SYMBOLS + 1 roundings. */
SVNA_INLINE SV(real) SW(form_spread)(SW(form) x) {
    SV(real) sum = x.err;
    SVNA_EACH_SYMBOL(k) sum += SV(abs)(x.slope[k].hi);
    return sum;
}

SVNA_INLINE SW(interval) SW(form_range)(SW(form) x) {
    return SW(ball_range)(SW(ball_of)(x.centre, x.symbols ? SW(err_close)(SW(form_spread)(x)) : x.err));
}

SVNA_INLINE SW(form) SW(form_neg)(SW(form) x) {
    x.centre = SW(neg)(x.centre);
    SVNA_EACH_SYMBOL(k) x.slope[k] = SW(neg)(x.slope[k]);
    return x;
}

/* Each sum is within 3.1 units of itself. A slope that only one operand has is copied. */
SVNA_RARE SW(form) SW(form_add)(SW(form) x, SW(form) y) {
    x.centre = SW(sum)(x.centre, y.centre);
    SV(real) rounded = SV(abs)(x.centre.hi);
    SVNA_EACH_SYMBOL(k) {
        if (!SVNA_HAS(y, k)) continue;
        x.slope[k] = SVNA_HAS(x, k) ? SW(sum)(x.slope[k], y.slope[k]) : y.slope[k];
        if (SVNA_HAS(x, k)) rounded += SV(abs)(x.slope[k].hi);
    }
    x.err = SW(err_close)(SW(err_charge)(x.err + y.err, 3.125f, rounded));
    x.symbols |= y.symbols;
    return x;
}

SVNA_INLINE SW(form) SW(form_sub)(SW(form) x, SW(form) y) {
    return SW(form_add)(x, SW(form_neg)(y));
}

/* Given:    x = x0 + dx and y = y0 + dy, with |dx| <= rx and |dy| <= ry (the spreads).
 * Bound:    the part of x y that is not affine in the symbols is at most |x0| y.err + |y0| x.err + rx ry.
 * Rounding: 6.1 units of |x0 y0| in the centre. A slope is two products and a sum, so all together are off by
 *           9.2 units of |x0| ry + |y0| rx. */
SVNA_RARE SW(form) SW(form_mul)(SW(form) x, SW(form) y) {
    const SV(real) x0 = SV(abs)(x.centre.hi), y0 = SV(abs)(y.centre.hi);
    const SV(real) rx = SW(form_spread)(x), ry = SW(form_spread)(y);
    SV(real) err = SV(fma)(x0, y.err, SV(fma)(y0, x.err, SV(mul)(rx, ry)));
    err =
        SW(err_charge)(SW(err_charge)(err, 6.125f, SV(mul)(x0, y0)), 9.25f, SV(fma)(x0, ry, SV(mul)(y0, rx)));
    SW(form) z = SW(form_ball)(SW(ball_of)(SW(product)(x.centre, y.centre), SW(err_close)(err)));
    z.symbols = x.symbols | y.symbols;
    SVNA_EACH_SYMBOL(k) {
        if (SVNA_HAS(x, k)) z.slope[k] = SW(product)(y.centre, x.slope[k]);
        if (SVNA_HAS(y, k)) z.slope[k] = SW(sum)(z.slope[k], SW(product)(x.centre, y.slope[k]));
    }
    return z;
}

/* Given:    x = x0 + dx with |dx| <= r.
 * Bound:    x^2 = x0^2 + 2 x0 dx + dx^2, and dx^2 is within h of h for h = r^2 / 2. Rounded to nearest, h may
 *           fall short, which counts as 4 SVNA_SYMBOLS + 6 roundings of the error term.
 * Rounding: 6.1 units of x0^2 and 2 of the centre, and 6.1 units of 2 |x0| r in the slopes. */
SVNA_RARE SW(form) SW(form_sqr)(SW(form) x) {
    const SW(real) twice = SW(scaled)(x.centre, 2);
    const SV(real) r = SW(form_spread)(x), h = SV(mul)(SV(mul)(r, r), 0.5f);
    x.centre = SW(sum_word)(SW(product)(x.centre, x.centre), h);
    const SV(real) err = SW(err_charge)(SV(fma)(SV(abs)(twice.hi), x.err, h), 8.25f, x.centre.hi);
    x.err = SW(err_close)(SW(err_charge)(err, 6.125f, SV(mul)(twice.hi, r)));
    SVNA_EACH_SYMBOL(k) if (SVNA_HAS(x, k)) x.slope[k] = SW(product)(twice, x.slope[k]);
    return x;
}

SVNA_RARE SW(form) SW(form_power)(SW(form) x, unsigned int n) {
    if (!n) return SW(form_point)(SW(of)(1));
    for (; !(n & 1); n >>= 1) x = SW(form_sqr)(x);
    SW(form) product = x;
    while (n >>= 1) {
        x = SW(form_sqr)(x);
        if (n & 1) product = SW(form_mul)(product, x);
    }
    return product;
}

/* "Anything" for n < 0, which is no polynomial. */
SVNA_INLINE SW(form) SW(form_powi)(SW(form) x, int n) {
    return n < 0 ? SW(form_ball)(SW(ball_of)(SW(of)(1), SV(infinity)())) : SW(form_power)(x, (unsigned int)n);
}

#undef SVNA_EACH_SYMBOL
#undef SVNA_HAS
