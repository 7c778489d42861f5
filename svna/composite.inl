/* Short combinations of the algebraic operations: rcp, positive_part, clamp, fma and lerp. */

SVNA_INLINE SV(real) SV(value_rcp)(SV(real) a) {
    return SV(value_div)(SVNA_K(1), a);
}

SVNA_INLINE SV(interval) SV(interval_rcp)(SV(interval) x) {
    return SV(interval_div)(SV(interval_of)(SVNA_K(1), SVNA_K(1)), x);
}

SVNA_INLINE SV(real) SV(value_positive_part)(SV(real) a) {
    return SV(value_max)(a, SVNA_K(0));
}

SVNA_INLINE SV(interval) SV(interval_positive_part)(SV(interval) x) {
    return SV(interval_max)(x, SV(interval_of)(SVNA_K(0), SVNA_K(0)));
}

SVNA_INLINE SV(af1) SV(af1_positive_part)(SV(af1) x) {
    return SV(af1_max)(x, SV(af1_number)(SVNA_K(0)));
}

SVNA_INLINE SV(real) SV(value_clamp)(SV(real) a, SV(real) lo, SV(real) hi) {
    return SV(value_min)(SV(value_max)(a, lo), hi);
}

SVNA_INLINE SV(interval) SV(interval_clamp)(SV(interval) x, SV(interval) lo, SV(interval) hi) {
    return SV(interval_min)(SV(interval_max)(x, lo), hi);
}

SVNA_INLINE SV(af1) SV(af1_clamp)(SV(af1) x, SV(af1) lo, SV(af1) hi) {
    return SV(af1_min)(SV(af1_max)(x, lo), hi);
}

/* ---- fma(a, b, c) = a b + c ---- */

SVNA_INLINE SV(real) SV(value_fma)(SV(real) a, SV(real) b, SV(real) c) {
    return SV(fma)(a, b, c);
}

/* The largest a y + c, rounded to nearest. Zero times an unbounded end is zero. */
SVNA_INLINE SV(real) SV(largest_fused)(SV(real) a, SV(interval) y, SV(real) c) {
    const SV(real) zero = SVNA_K(0);
    SV(real) b = SV(select)(SV(lt)(a, zero), y.lo, y.hi);
    return SV(select)(SV(either)(SV(eq)(a, zero), SV(eq)(b, zero)), c, SV(fma)(a, b, c));
}

/* Above every x y + c, or NaN: the float after the largest of them rounded to nearest. */
SVNA_INLINE SV(real) SV(above_fused)(SV(interval) x, SV(interval) y, SV(real) c) {
    SV(real) z = SV(value_max)(SV(largest_fused)(x.lo, y, c), SV(largest_fused)(x.hi, y, c));
    z = SV(value_max)(z, SV(neg)(SV(largest)()));
    if (SVNA_FLUSHING) return SV(add_up)(SV(flushed)(z), SV(tiny)());
    return SVNA_ROUNDING == SVNA_IGNORE ? z : SV(add_up)(z, SVNA_K(SVNA_PICK(0x1p-149, 0x1p-1074)));
}

/* Two roundings keep signs and exact results, and one rounding stays close where the sum cancels. */
SVNA_LARGE SV(interval) SV(interval_fma)(SV(interval) x, SV(interval) y, SV(interval) z) {
    SV(real) below = SV(above_fused)(SV(interval_neg)(x), y, SV(neg)(z.lo));
    SV(interval) sum = SV(interval_add)(SV(interval_mul)(x, y), z);
#if SVNA_ROUNDING == SVNA_IGNORE
    sum.lo = SV(neg)(SV(infinity)()), sum.hi = SV(infinity)(); /* rounded to nearest, it may cut too deep */
#endif
    return SV(interval_narrow)(sum, SV(neg)(below), SV(above_fused)(x, y, z.hi));
}

SVNA_INLINE SV(af1) SV(af1_fma)(SV(af1) x, SV(af1) y, SV(af1) z) {
    return SV(af1_of)(SV(form_add)(SV(form_mul)(x.form, y.form), z.form),
                      SV(interval_fma)(x.bounds, y.bounds, z.bounds));
}

/* ---- lerp(a, b, t) = (1 - t) a + t b, for any t ---- */

/* lerp = start + weight (end - start), from whichever of a and b is nearer. That is exact at t = 0, at t = 1
 * and for a = b. 1 - t is exact from 1/2 to 2^p, and past that the start is a again. */
typedef struct SV(lerp_path) {
    SV(real) start, end, weight;
} SV(lerp_path);

SVNA_INLINE SV(lerp_path) SV(lerp_path_of)(SV(real) a, SV(real) b, SV(real) t) {
    SV(mask) from_b = SV(both)(SV(lt)(SVNA_K(0.5), t), SV(le)(t, SVNA_K(SVNA_PICK(0x1p24, 0x1p53))));
    SV(lerp_path)
    path = {SV(select)(from_b, b, a), SV(select)(from_b, a, b), SV(select)(from_b, SV(sub)(SVNA_K(1), t), t)};
    return path;
}

/* 1, or 1/4 for operands so large that a step could overflow where the result does not; and its inverse. */
SVNA_INLINE SV(real) SV(lerp_scale)(SV(real) a, SV(real) b, SV(real) * inverse) {
    SV(mask) large = SV(lt)(SVNA_K(SVNA_PICK(0x1p100, 0x1p960)), SV(add)(SV(abs)(a), SV(abs)(b)));
    *inverse = SV(select)(large, SVNA_K(4), SVNA_K(1));
    return SV(select)(large, SVNA_K(0.25), SVNA_K(1));
}

SVNA_INLINE SV(real) SV(value_lerp)(SV(real) a, SV(real) b, SV(real) t) {
    SV(real) back, scale = SV(lerp_scale)(a, b, &back);
    SV(lerp_path) path = SV(lerp_path_of)(SV(mul)(a, scale), SV(mul)(b, scale), t);
    return SV(mul)(SV(fma)(path.weight, SV(sub)(path.end, path.start), path.start), back);
}

/* The largest lerp at one t, or its limit at an infinite t. Each operand is at the end that its weight
 * favours, and is scaled with rounding that way. An unbounded one counts for nothing at a weight of zero, and
 * otherwise makes the result infinite, by way of NaN or not. */
SVNA_LARGE SV(real) SV(largest_lerp)(SV(interval) x, SV(interval) y, SV(real) t) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1), minus_one = SVNA_K(-1);
    SV(mask) a_rises = SV(le)(t, one), b_rises = SV(le)(zero, t);
    SV(real) a = SV(select)(a_rises, x.hi, x.lo), b = SV(select)(b_rises, y.hi, y.lo);
    SV(real) back, scale = SV(lerp_scale)(a, b, &back);
    SV(lerp_path) path = SV(lerp_path_of)(a, b, t);
    if (SV(any)(SV(lt)(scale, one))) {
        SV(real) a_sign = SV(select)(a_rises, one, minus_one), b_sign = SV(select)(b_rises, one, minus_one);
        path = SV(lerp_path_of)(SV(times_sign)(SV(mul_up)(SV(times_sign)(a, a_sign), scale), a_sign),
                                SV(times_sign)(SV(mul_up)(SV(times_sign)(b, b_sign), scale), b_sign), t);
    }
    SV(real)
    rise = SV(sub_up)(SV(times_sign)(path.end, path.weight), SV(times_sign)(path.start, path.weight));
    SV(real) z = SV(add_up)(path.start, SV(mul_up)(SV(abs)(path.weight), rise));
    z = SV(min)(SV(mul_up)(z, back), SV(infinity)());
    z = SV(select)(SV(either)(SV(eq)(t, zero), SV(eq)(a, b)), a, z);
    return SV(select)(SV(eq)(t, one), b, z);
}

/* lerp is linear in t, so its extremes are at the ends of t. */
SVNA_INLINE SV(real) SV(above_lerp)(SV(interval) x, SV(interval) y, SV(interval) t) {
    return SV(max)(SV(largest_lerp)(x, y, t.lo), SV(largest_lerp)(x, y, t.hi));
}

SVNA_LARGE SV(interval) SV(interval_lerp)(SV(interval) x, SV(interval) y, SV(interval) t) {
    SV(real) lo = SV(neg)(SV(above_lerp)(SV(interval_neg)(x), SV(interval_neg)(y), t));
    return SV(interval_flagged)(lo, SV(max)(SV(above_lerp)(x, y, t), lo), x.flags | y.flags | t.flags);
}

/* About the centre c of t, lerp = (1 - c) x + c y + (t - c) (y - x). So each operand's error term counts
 * once, at its own weight. */
SVNA_LARGE SV(af1) SV(af1_lerp)(SV(af1) x, SV(af1) y, SV(af1) t) {
    SV(form) c = SV(form_ball)(t.form.centre, SVNA_K(0)), offset = t.form;
    offset.centre = SVNA_K(0);
    SV(form) rest = SV(form_sub)(SV(form_ball)(SVNA_K(1), SVNA_K(0)), c);
    SV(form) z = SV(form_add)(SV(form_mul)(rest, x.form), SV(form_mul)(c, y.form));
    z = SV(form_add)(z, SV(form_mul)(offset, SV(form_sub)(y.form, x.form)));
    return SV(af1_settle)(z, SV(interval_lerp)(SV(af1_range)(x), SV(af1_range)(y), SV(af1_range)(t)));
}
