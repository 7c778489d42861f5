/* rsqrt, cbrt and rcbrt. */

/* ---- rsqrt ---- */

SVNA_INLINE SV(real) SV(value_rsqrt)(SV(real) x) {
    return SV(value_div)(SVNA_K(1), SV(sqrt)(x));
}

SVNA_INLINE SV(interval) SV(interval_rsqrt)(SV(interval) x) {
    return SV(interval_div)(SV(interval_of)(SVNA_K(1), SVNA_K(1)), SV(interval_sqrt)(x));
}

/* Each end is rounded outward twice, by less than 2 u each time, or by 3 u for a root that is in doubt. The
 * curvature is (3/4) rsqrt(x) / x^2. */
SVNA_INLINE SV(af1) SV(af1_rsqrt)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x), range = SV(interval_rsqrt)(t);
    SV(ends) g = SV(kernel_ends)(range, range.hi, range.lo, 5 + SVNA_FLUSHING, SV(is_finite)(t.hi));
    return SV(af1_convex)(x.form, t, g, t.lo, SV(mul)(SVNA_K(0.75), range.hi));
}

/* ---- cbrt and rcbrt ---- */

typedef struct SV(cube_root) {
    SV(real) value;
    SV(mask) exact;
} SV(cube_root);

/* The cube root of x, or its reciprocal. Zero and infinity give the limits.
 *
 * Method:   |x| = 8^k y, with y from 0.35 to 2.83. c = exp(log(y) / 3) is within 4 u of y's root, so one step
 *           of Newton's method on a twofold residual comes within 100 u^2. That is rounded once: 1.01 u.
 * Exact:    a root that is a float is therefore found, and its square is then a float too. Its reciprocal is
 *           a float only if it is a power of two. */
SVNA_LARGE SV(cube_root) SV(cbrt_kernel)(SV(real) x, int reciprocal) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1), third = SVNA_K(1.0 / 3), shift = SV(integer_shift)();
    SV(real) a = SV(abs)(x), e, m = SV(split_exponent)(a, &e), k = SV(sub)(SV(fma)(e, third, shift), shift);
    SV(real) y = SV(times_power_of_two)(m, SV(add)(SV(fma)(SVNA_K(-3), k, e), shift));
    SV(real) c = SV(exp_kernel)(SV(mul)(third, SV(log_kernel)(y)));
    SV(twofold) square = SV(twofold_product)(c, c);
    SV(real) residual = SV(fma)(SV(neg)(c), square.tail, SV(fma)(SV(neg)(c), square.head, y));
    SV(twofold) root = SV(twofold_ordered_sum)(c, SV(div)(SV(mul)(third, residual), square.head));

    SV(cube_root) z;
    if (reciprocal) {
        z.value = SV(twofold_nearest)(SV(twofold_div)(SV(twofold_number)(one), root));
        z.exact = SV(eq)(y, one);
    } else {
        square = SV(twofold_product)(root.head, root.head);
        z.value = root.head;
        z.exact =
            SV(both)(SV(eq)(square.tail, zero), SV(eq)(SV(fma)(root.head, square.head, SV(neg)(y)), zero));
    }
    SV(mask) ordinary = SV(both)(SV(lt)(zero, a), SV(is_finite)(a));
    z.value = SV(times_power_of_two)(z.value, reciprocal ? SV(sub)(shift, k) : SV(add)(shift, k));
    z.value = SV(times_sign)(SV(select)(ordinary, z.value, reciprocal ? SV(div)(one, a) : a), x);
    z.exact = SV(both)(z.exact, ordinary);
    return z;
}

/* The ends from the kernel at x.lo and x.hi, which are given in the order of their results. */
SVNA_LARGE SV(ends) SV(cube_root_ends)(SV(interval) x, int reciprocal) {
    SV(cube_root) lo = SV(cbrt_kernel)(x.lo, reciprocal), hi = SV(cbrt_kernel)(x.hi, reciprocal);
    SV(ends) g = SV(rising_ends)(x, lo.value, hi.value, SV(rounded_once_steps));
    return SV(ends_exact_where)(g, lo.exact, hi.exact);
}

/* For a power g whose curvature is factor g / x^2, which is largest in size at the end nearest to zero. If t
 * holds zero the scale is zero, and the form falls back to the interval. */
SVNA_INLINE SV(af1) SV(af1_odd_power)(SV(form) x, SV(interval) t, SV(ends) g, SV(real) factor) {
    const SV(real) zero = SVNA_K(0);
    SV(real) size = SV(mul)(factor, SV(select)(SV(lt)(zero, t.lo), g.at_lo, g.at_hi));
    SV(real) sag = SV(scaled_sag)(SV(err_width)(t), SV(interval_abs)(t).lo, SV(abs)(size));
    SV(mask) convex = SV(lt)(zero, size);
    return SV(af1_chord)(x, t, g, SV(select)(convex, sag, zero), SV(select)(convex, zero, sag));
}

SVNA_INLINE SV(real) SV(value_cbrt)(SV(real) x) {
    return SV(cbrt_kernel)(x, 0).value;
}

SVNA_INLINE SV(interval) SV(interval_cbrt)(SV(interval) x) {
    return SV(cube_root_ends)(x, 0).range;
}

SVNA_INLINE SV(af1) SV(af1_cbrt)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    return SV(af1_odd_power)(x.form, t, SV(cube_root_ends)(t, 0), SVNA_K(-2.0 / 9));
}

/* It decreases on each side of its pole. An end at zero takes the sign of the side that x is on. */
SVNA_INLINE SV(ends) SV(rcbrt_ends)(SV(interval) x) {
    const SV(real) zero = SVNA_K(0), infinity = SV(infinity)();
    SV(mask) pole = SV(both)(SV(le)(x.lo, zero), SV(le)(zero, x.hi));
    SV(mask) nowhere = SV(both)(pole, SV(eq)(x.lo, x.hi));
    SV(mask) across = SV(both)(SV(lt)(x.lo, zero), SV(lt)(zero, x.hi));
    SV(real) first = SV(select)(SV(either)(across, SV(eq)(x.hi, zero)), SV(neg)(zero), x.hi);
    SV(real) last = SV(select)(SV(either)(across, SV(eq)(x.lo, zero)), zero, x.lo);
    SV(flags) flags = x.flags | SV(domain_flags)(pole, nowhere) | SV(flags_where)(pole, SVNA_MAYBE_JUMPS);
    SV(ends) g = SV(cube_root_ends)(SV(interval_flagged)(first, last, flags), 1);
    SV(ends) turned = {g.range, g.at_hi, g.at_lo, SV(select)(pole, infinity, g.slack)};
    return turned;
}

SVNA_INLINE SV(real) SV(value_rcbrt)(SV(real) x) {
    return SV(select)(SV(eq)(x, SVNA_K(0)), SV(nan)(), SV(cbrt_kernel)(x, 1).value);
}

SVNA_INLINE SV(interval) SV(interval_rcbrt)(SV(interval) x) {
    return SV(rcbrt_ends)(x).range;
}

SVNA_INLINE SV(af1) SV(af1_rcbrt)(SV(af1) x) {
    SV(interval) t = SV(af1_range)(x);
    return SV(af1_odd_power)(x.form, t, SV(rcbrt_ends)(t), SVNA_K(4.0 / 9));
}
