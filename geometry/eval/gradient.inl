/* Forward automatic differentiation: the number types `slope` and `slopes`, with every operation of svna.
 * Include it after svna, once for each precision. geometry/data/gradient.inl adds SAMPLE.
 *
 * A slope approximates a value and its gradient. f is NaN where it is undefined. At a kink the gradient is
 * that of one side, and the same side for every operation. The caller scales the gradients of the axes to the
 * distance by which the point may be off, so a gradient is the change over that distance.
 *
 * Slopes enclose them on a box. If f has no flag, then
 *     f(p) - f(q) is in the sum of d[k] (p[k] - q[k])     for all p and q in the closed box,
 * and where d is finite it holds Clarke's generalised gradient of f on that box. A kink that the box only
 * touches counts with both its sides. The flags of d mean nothing, and no bound is NaN.
 *
 * `symbols` has a bit for each partial that may not be zero. The others hold zero. */

typedef struct SV(slope) {
    SV(real) f, d[3];
    unsigned int symbols;
} SV(slope);

typedef struct SV(slopes) {
    SV(interval) f, d[3];
    unsigned int symbols;
} SV(slopes);

/* A flag of slopes, in the place of SVNA_MAYBE_JUMPS for the step of nonstrict. With no other flag, the
 * partials are those of the function that has a - e for each nonstrict(a), for any small enough e > 0. */
#define ZS_NONSTRICT_STEPS 8u

#define EACH_PARTIAL(k, symbols) SVNA_UNROLL for (int k = 0; k < 3; k++) if ((symbols) >> k & 1)

/* ---- The primitives that gradient_rules.inl needs, for `slope`. ---- */

SVNA_INLINE SV(real) SV(slope_exactly)(SV(scalar) a) {
    return SV(splat)(a);
}

/* A positive number that was rounded to `a`. */
SVNA_INLINE SV(real) SV(slope_about)(SV(scalar) a) {
    return SV(splat)(a);
}

/* Zero times anything is zero, so an infinite partial does no harm where its operand does not vary. */
SVNA_INLINE SV(real) SV(slope_times)(SV(real) a, SV(real) b) {
    const SV(real) zero = SVNA_K(0);
    return SV(select)(SV(either)(SV(eq)(a, zero), SV(eq)(b, zero)), zero, SV(mul)(a, b));
}

/* Infinite, not undefined, for b = 0. */
SVNA_INLINE SV(real) SV(slope_over)(SV(real) a, SV(real) b) {
    return SV(div)(a, b);
}

/* Makes a partial infinite where its formula is undefined, since the function itself may be defined there. */
SVNA_INLINE SV(real) SV(slope_or_steep)(SV(real) a) {
    return SV(select)(SV(is_number)(a), a, SV(infinity)());
}

/* The derivative along one fixed direction, oblique to the axes. At a kink, the gradient is taken from the
 * side that this direction points to. */
SVNA_INLINE SV(real) SV(slope_lean)(SV(slope) x) {
    return SV(fma)(x.d[2], SVNA_K(0.4302), SV(fma)(x.d[1], SVNA_K(0.7549), x.d[0]));
}

SVNA_INLINE SV(real) SV(slope_steepness)(SV(slope) x) {
    SV(real) sum = SVNA_K(0);
    EACH_PARTIAL(k, x.symbols) sum = SV(add)(sum, SV(abs)(x.d[k]));
    return sum;
}

/* The base of an odd power's derivative. At 0 it is that of a point far within the error, so a multiple zero
 * keeps its direction. */
SVNA_INLINE SV(real) SV(slope_beside_zero)(SV(slope) x) {
    const SV(real) beside = SV(min)(SV(mul)(SV(slope_steepness)(x), SVNA_K(0x1p-16)), SVNA_K(0x1p-24));
    return SV(select)(SV(eq)(x.f, SVNA_K(0)), beside, x.f);
}

/* The value f, with x's gradient where `first` and else y's. */
SVNA_INLINE SV(slope) SV(slope_where)(SV(real) f, SV(mask) first, SV(slope) x, SV(slope) y) {
    x.f = f;
    x.symbols |= y.symbols;
    EACH_PARTIAL(k, x.symbols) x.d[k] = SV(select)(first, x.d[k], y.d[k]);
    return x;
}

/* The gradient of the lesser operand, with f as given. But an operand that is far steeper than the other
 * passes it within a very short way of its own zero. So where they meet within the point's error, the steep
 * one is taken: either it makes the surface, or the point is on the crease between the two.
 *
 * The kinks of max(a, 0) + min(a, 0) must still cancel, as in the distance to a box. So a plain 0 does not
 * give way. */
SVNA_INLINE SV(slope) SV(slope_of_least)(SV(real) f, SV(slope) x, SV(slope) y) {
    SV(mask) first = SV(lt)(x.f, y.f), tie = SV(eq)(x.f, y.f);
    if (SV(any)(tie)) first = SV(either)(first, SV(both)(tie, SV(le)(SV(slope_lean)(x), SV(slope_lean)(y))));
    const SV(real) a = SV(slope_steepness)(x), b = SV(slope_steepness)(y);
    SV(real) gap = SV(abs)(SV(sub)(x.f, y.f));
    if (!x.symbols || !y.symbols)
        gap = SV(select)(SV(eq)(x.symbols ? y.f : x.f, SVNA_K(0)), SV(infinity)(), gap);
    const SV(mask) x_steep = SV(both)(SV(lt)(gap, a), SV(lt)(SV(mul)(SVNA_K(4), b), a));
    const SV(mask) y_steep = SV(both)(SV(lt)(gap, b), SV(lt)(SV(mul)(SVNA_K(4), a), b));
    first = SV(either)(SV(both)(first, SV(invert)(SV(both)(y_steep, SV(is_finite)(b)))),
                       SV(both)(x_steep, SV(is_finite)(a)));
    return SV(slope_where)(f, first, x, y);
}

/* The value f, with the gradient of the operand that the condition c selects. */
SVNA_INLINE SV(slope) SV(slope_of_selected)(SV(real) f, SV(real) c, SV(slope) x, SV(slope) y) {
    return SV(slope_where)(f, SV(lt)(c, SVNA_K(0)), x, y);
}

/* f, which equals `extended` wherever it is defined. */
SVNA_INLINE SV(real) SV(slope_where_defined)(SV(real) extended, SV(real) f) {
    (void)extended;
    return f;
}

/* f is nonstrict(a). */
SVNA_INLINE SV(real) SV(slope_lowered)(SV(real) f, SV(real) a) {
    (void)a;
    return f;
}

/* The unit vector along v, whose length is f. */
SVNA_INLINE void SV(slope_direction)(SV(real) unit[3], const SV(slope) v[3], int count, SV(real) f) {
    const SV(real) zero = SVNA_K(0);
    const SV(mask) tip = SV(eq)(f, zero);
    SVNA_UNROLL for (int i = 0; i < 3; i++) unit[i] = i < count ? v[i].f : zero;
    if (SV(any)(tip)) {
        SV(real) squares = SV(tiny)();
        SVNA_UNROLL for (int i = 0; i < 3; i++) if (i < count) {
            unit[i] = SV(select)(tip, SV(slope_lean)(v[i]), unit[i]);
            squares = SV(fma)(unit[i], unit[i], squares);
        }
        f = SV(select)(tip, SV(sqrt)(squares), f);
    }
    SVNA_UNROLL for (int i = 0; i < 3; i++) if (i < count) unit[i] = SV(div)(unit[i], f);
}

/* a / b held to [-1, 1], for b >= 0. */
SVNA_INLINE SV(real) SV(slope_share)(SV(real) a, SV(real) b) {
    return SV(min)(SV(max)(SV(div)(a, SV(abs)(b)), SVNA_K(-1)), SVNA_K(1));
}

SVNA_INLINE SV(real) SV(slope_mix)(SV(real) a, SV(real) b, SV(real) t) {
    return SV(add)(SV(slope_times)(SV(sub)(SVNA_K(1), t), a), SV(slope_times)(t, b));
}

/* ---- The same primitives for `slopes`. ---- */

SVNA_INLINE SV(interval) SV(slopes_exactly)(SV(scalar) a) {
    return SV(interval_of)(SV(splat)(a), SV(splat)(a));
}

SVNA_INLINE SV(interval) SV(slopes_about)(SV(scalar) a) {
    return SV(interval_of)(SV(steps_in)(SV(splat)(a), 1), SV(steps_out)(SV(splat)(a), 1));
}

/* A partial of zero says that the operand is constant along that axis, and then so is the result. */
SVNA_INLINE SV(interval) SV(slopes_times)(SV(interval) a, SV(interval) b) {
    return SV(interval_mul)(a, b);
}

SVNA_INLINE SV(interval) SV(slopes_over)(SV(interval) a, SV(interval) b) {
    return SV(interval_div)(a, b);
}

SVNA_INLINE SV(interval) SV(slopes_beside_zero)(SV(slopes) x) {
    return x.f;
}

SVNA_INLINE SV(interval) SV(slopes_or_steep)(SV(interval) a) {
    const SV(mask) nowhere = SV(flags_have)(a.flags, SVNA_NOWHERE_DEFINED);
    return SV(interval_of)(SV(select)(nowhere, SV(neg)(SV(infinity)()), a.lo),
                           SV(select)(nowhere, SV(infinity)(), a.hi));
}

/* The value f, with x's gradient where `first`, y's where `second`, and else any mean of the two. */
SVNA_INLINE SV(slopes)
    SV(slopes_where)(SV(interval) f, SV(mask) first, SV(mask) second, SV(slopes) x, SV(slopes) y) {
    x.f = f;
    x.symbols |= y.symbols;
    EACH_PARTIAL(k, x.symbols) {
        const SV(interval) a = x.d[k], b = y.d[k];
        x.d[k] = SV(interval_of)(SV(select)(first, a.lo, SV(select)(second, b.lo, SV(min)(a.lo, b.lo))),
                                 SV(select)(first, a.hi, SV(select)(second, b.hi, SV(max)(a.hi, b.hi))));
    }
    return x;
}

/* An operand that is the greater throughout may jump without the result doing so. */
SVNA_INLINE SV(slopes) SV(slopes_of_least)(SV(interval) f, SV(slopes) x, SV(slopes) y) {
    const SV(mask) first = SV(lt)(x.f.hi, y.f.lo), second = SV(lt)(y.f.hi, x.f.lo);
    const unsigned int jumps = SVNA_MAYBE_JUMPS | ZS_NONSTRICT_STEPS;
    f.flags = (x.f.flags & ~SV(flags_where)(second, jumps)) | (y.f.flags & ~SV(flags_where)(first, jumps));
    return SV(slopes_where)(f, first, second, x, y);
}

#ifndef SVNA_ONLY_CORE
SVNA_INLINE SV(slopes) SV(slopes_of_selected)(SV(interval) f, SV(interval) c, SV(slopes) x, SV(slopes) y) {
    return SV(slopes_where)(f, SV(interval_is_inside)(c), SV(interval_never_holds)(c), x, y);
}
#endif

SVNA_INLINE SV(interval) SV(slopes_where_defined)(SV(interval) extended, SV(interval) f) {
    f.flags = extended.flags | (f.flags & SV(flags_splat)(SVNA_MAYBE_UNDEFINED | SVNA_NOWHERE_DEFINED));
    return f;
}

SVNA_INLINE SV(interval) SV(slopes_lowered)(SV(interval) f, SV(interval) a) {
    const SV(mask) moves = SV(both)(SV(le)(a.lo, SVNA_K(0)), SV(lt)(SVNA_K(-SVNA_NONSTRICT_STEP), a.hi));
    f.flags = a.flags | SV(flags_where)(moves, ZS_NONSTRICT_STEPS);
    return f;
}

/* An upper bound of x / hypot(x, y, z) for all x <= a, |y| in b and |z| in c. It is 1 if the origin is among
 * those points.
 *
 * Bound:    the quotient rises with x, and its size, 1 / sqrt(1 + (y / x)^2 + (z / x)^2), falls with |y| and
 *           |z|. The term 0 / 0 counts as 0.
 * Rounding: the sum is within 4 u, so the size within 4 u, and 8 u also pays for the product that adds them.
 *           If the sum overflows, the size is below `least`, or is 0 for a = 0. */
SVNA_INLINE SV(real) SV(cosine_above)(SV(real) a, SV(interval) b, SV(interval) c) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1), least = SVNA_K(SVNA_PICK(0x1p-63, 0x1p-511));
    const SV(mask) negative = SV(lt)(a, zero);
    const SV(real) s = SV(max)(SV(abs)(SV(div)(SV(select)(negative, b.hi, b.lo), a)), zero);
    const SV(real) t = SV(max)(SV(abs)(SV(div)(SV(select)(negative, c.hi, c.lo), a)), zero);
    const SV(real) size = SV(div)(one, SV(sqrt)(SV(fma)(s, s, SV(fma)(t, t, one))));
    const SV(real) above = SV(max)(SV(mul)(size, SVNA_K(1 + SVNA_PICK(0x1p-21, 0x1p-50))),
                                   SV(select)(SV(lt)(zero, a), least, zero));
    return SV(select)(negative, SV(mul)(size, SVNA_K(SVNA_PICK(0x1p-21, 0x1p-50) - 1)), SV(min)(above, one));
}

SVNA_LARGE SV(interval) SV(interval_cosine)(SV(interval) x, SV(interval) y, SV(interval) z) {
    y = SV(interval_abs)(y);
    z = SV(interval_abs)(z);
    return SV(interval_of)(SV(neg)(SV(cosine_above)(SV(neg)(x.lo), y, z)), SV(cosine_above)(x.hi, y, z));
}

SVNA_INLINE void SV(slopes_direction)(SV(interval) unit[3], const SV(slopes) v[3], int count,
                                      SV(interval) f) {
    (void)f;
    SVNA_UNROLL for (int i = 0; i < 3; i++) {
        unit[i] = i < count ? SV(interval_cosine)(v[i].f, v[(i + 1) % 3].f, v[(i + 2) % 3].f)
                            : SV(slopes_exactly)(0);
    }
}

/* 0 / 0 counts as 1. */
SVNA_INLINE SV(real) SV(share_above)(SV(real) a, SV(interval) b) {
    const SV(real) divisor = SV(abs)(SV(select)(SV(lt)(a, SVNA_K(0)), b.hi, b.lo));
    return SV(max)(SV(min)(SV(div_up)(a, divisor), SVNA_K(1)), SVNA_K(-1));
}

SVNA_INLINE SV(interval) SV(slopes_share)(SV(interval) a, SV(interval) b) {
    b = SV(interval_nonnegative)(b);
    return SV(interval_of)(SV(neg)(SV(share_above)(SV(neg)(a.lo), b)), SV(share_above)(a.hi, b));
}

#ifndef SVNA_ONLY_CORE
SVNA_INLINE SV(interval) SV(slopes_mix)(SV(interval) a, SV(interval) b, SV(interval) t) {
    return SV(interval_lerp)(a, b, t);
}
#endif

/* ---- The rules, for each kind. ---- */

#define GRADIENT SV(slope)
#define PART SV(real)
#define G(name) SV(slope_##name)
#define P(name) SV(value_##name)
#include "geometry/eval/gradient_rules.inl"

#define GRADIENT SV(slopes)
#define PART SV(interval)
#define G(name) SV(slopes_##name)
#define P(name) SV(interval_##name)
#include "geometry/eval/gradient_rules.inl"

#undef EACH_PARTIAL
