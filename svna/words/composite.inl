/* The operations that are formulas in the others. A body, included once for intervals and once for af1, with
 * SVNA_KIND the type and SK(name) its functions.
 *
 * Most are enclosed twice: by svna's interval of one word, and by a formula in double words that equals the
 * operation wherever the formula is defined. If the formula raises no flag, it proves the operation defined
 * and continuous, and each enclosure cuts the other down. If it raises one, the single word stands alone. So
 * no result is wider than in one word, whatever the formula loses to overflow, cancellation or a wide
 * operand. */

SVNA_RARE SVNA_KIND SK(positive_part)(SVNA_KIND x) {
    return SK(max)(x, SK(number)(0));
}

SVNA_RARE SVNA_KIND SK(clamp)(SVNA_KIND x, SVNA_KIND lo, SVNA_KIND hi) {
    return SK(min)(SK(max)(x, lo), hi);
}

/* Moves x's flags into *flags, so that a formula shows only its own, and returns x's range in one word. */
SVNA_RARE SV(interval) SK(take_operand)(SVNA_KIND *x, unsigned int *flags) {
    SW(interval) range = SK(range)(*x);
    *flags |= range.flags, range.flags = 0;
    *x = SK(rebound)(*x, range);
    return SW(interval_to_word)(range);
}

SVNA_RARE SVNA_KIND SK(refined)(SVNA_KIND fine, SV(interval) coarse, unsigned int flags) {
    SW(interval) range = SK(range)(fine), outer = SW(interval_from_word)(coarse);
    if (range.flags) return outer.flags |= flags, SK(constant)(outer);
    range.flags = flags;
    return SK(rebound)(fine, SW(interval_narrow)(range, outer));
}

/* For a formula that does not apply. */
SVNA_RARE SVNA_KIND SK(no_formula)(void) {
    return SK(constant)(SW(interval_flagged)(SW(of)(0), SW(of)(0), SVNA_MAYBE_UNDEFINED));
}

SVNA_RARE SVNA_KIND SK(plus)(SVNA_KIND x, SV(real) a) {
    return SK(add)(x, SK(number)(a));
}

SVNA_RARE SVNA_KIND SK(times)(SVNA_KIND x, SV(real) a) {
    return SK(mul)(x, SK(number)(a));
}

SVNA_RARE SVNA_KIND SK(known)(SW(real) constant) {
    return SK(constant)(SW(interval_around)(constant));
}

/* x, negated if `by` is negative throughout: for odd functions whose formula wants a positive operand. */
SVNA_RARE SVNA_KIND SK(mirrored)(SVNA_KIND x, SVNA_KIND by) {
    return SK(range)(by).hi.hi < 0 ? SK(neg)(x) : x;
}

SVNA_RARE SVNA_KIND SK(length)(SVNA_KIND x, SVNA_KIND y, SVNA_KIND z) {
    return SK(sqrt)(SK(add)(SK(add)(SK(sqr)(x), SK(sqr)(y)), SK(sqr)(z)));
}

SVNA_RARE SVNA_KIND SK(smooth_step)(SVNA_KIND t) {
    t = SK(clamp)(t, SK(number)(0), SK(number)(1));
    return SK(mul)(SK(sqr)(t), SK(plus)(SK(times)(t, -2), 3));
}

/* A k that may be negative makes the divisor 0, which raises a flag. Where |x - y| < k throughout, the kinks
 * of min and abs cancel, and are left out. */
SVNA_RARE SVNA_KIND SK(smooth_least)(SVNA_KIND x, SVNA_KIND y, SVNA_KIND k) {
    if (SW(interval_abs)(SK(range)(k)).hi.hi == 0) return SK(min)(x, y);
    const SVNA_KIND d = SK(sub)(x, y), overlap = SK(sub)(k, SK(abs)(d)),
                    divisor = SK(times)(SK(positive_part)(k), 4);
    if (SK(range)(overlap).lo.hi > 0)
        return SK(sub)(SK(times)(SK(add)(x, y), 0.5f), SK(div)(SK(add)(SK(sqr)(k), SK(sqr)(d)), divisor));
    return SK(sub)(SK(min)(x, y), SK(div)(SK(sqr)(SK(positive_part)(overlap)), divisor));
}

/* Shifted by a constant m, so that neither exponential overflows. */
SVNA_RARE SVNA_KIND SK(log_of_sum)(SVNA_KIND x, SVNA_KIND y) {
    const SW(real) most = SW(max)(SK(range)(x).hi, SK(range)(y).hi);
    if (!SW(is_finite)(most)) return SK(no_formula)();
    const SVNA_KIND m = SK(constant)(SW(interval_point)(most));
    return SK(add)(m, SK(log)(SK(add)(SK(exp)(SK(sub)(x, m)), SK(exp)(SK(sub)(y, m)))));
}

SVNA_RARE SVNA_KIND SK(cube_root)(SVNA_KIND x) {
    return SK(mirrored)(SK(exp)(SK(div)(SK(log)(SK(mirrored)(x, x)), SK(number)(3))), x);
}

/* A whole exponent has the domain of powi. */
SVNA_RARE SVNA_KIND SK(real_power)(SVNA_KIND x, SVNA_KIND y) {
    const SW(interval) n = SK(range)(y);
    if (SW(eq)(n.lo, n.hi) && SW(eq)(SW(of)(SV(value_floor)(n.lo.hi)), n.lo) && SV(abs)(n.lo.hi) < 0x1p30f)
        return SK(powi)(x, (int)n.lo.hi);
    return SK(exp)(SK(mul)(y, SK(log)(x)));
}

/* atan2(y, x). One word finds an angle a that is within 1 of it. Turned back by a, the point has a positive
 * first coordinate and a slope d, and the angle is a + atan(d), where |atan(d) - d| <= |d|^3 / 3. */
SVNA_RARE SVNA_KIND SK(direction)(SVNA_KIND y, SVNA_KIND x) {
    const SV(interval) rough =
        SV(interval_atan2)(SW(interval_to_word)(SK(range)(y)), SW(interval_to_word)(SK(range)(x)));
    if (!(rough.hi - rough.lo < 1)) return SK(no_formula)();
    const SW(interval) a = SW(interval_number)(SV(mul)(rough.lo + rough.hi, 0.5f));
    const SVNA_KIND c = SK(constant)(SW(interval_cos)(a)), s = SK(constant)(SW(interval_sin)(a));
    const SVNA_KIND along = SK(positive_part)(SK(add)(SK(mul)(x, c), SK(mul)(y, s)));
    const SVNA_KIND d = SK(div)(SK(sub)(SK(mul)(y, c), SK(mul)(x, s)), along);
    const SV(real) most = SW(above)(SW(interval_abs)(SK(range)(d)).hi);
    const SV(real) rest = SV(mul_up)(SV(mul_up)(most, most), SV(div_up)(most, 3));
    return SK(add)(d, SK(constant)(SW(ball_range)(SW(ball_of)(a.lo, rest))));
}

/* sqrt(1 - x^2), without cancelling. */
SVNA_RARE SVNA_KIND SK(other_leg)(SVNA_KIND x) {
    return SK(sqrt)(SK(mul)(SK(plus)(SK(neg)(x), 1), SK(plus)(x, 1)));
}

#define SVNA_WORD_UNARY(name, formula)                                                                       \
    SVNA_RARE SVNA_KIND SK(name)(SVNA_KIND x) {                                                              \
        unsigned int flags = 0;                                                                              \
        const SV(interval) a = SK(take_operand)(&x, &flags);                                                 \
        return SK(refined)(formula, SV(interval_##name)(a), flags);                                          \
    }
#define SVNA_WORD_BINARY(name, formula)                                                                      \
    SVNA_RARE SVNA_KIND SK(name)(SVNA_KIND x, SVNA_KIND y) {                                                 \
        unsigned int flags = 0;                                                                              \
        const SV(interval) a = SK(take_operand)(&x, &flags), b = SK(take_operand)(&y, &flags);               \
        return SK(refined)(formula, SV(interval_##name)(a, b), flags);                                       \
    }
#define SVNA_WORD_TERNARY(name, formula)                                                                     \
    SVNA_RARE SVNA_KIND SK(name)(SVNA_KIND x, SVNA_KIND y, SVNA_KIND z) {                                    \
        unsigned int flags = 0;                                                                              \
        const SV(interval) a = SK(take_operand)(&x, &flags), b = SK(take_operand)(&y, &flags);               \
        const SV(interval) c = SK(take_operand)(&z, &flags);                                                 \
        return SK(refined)(formula, SV(interval_##name)(a, b, c), flags);                                    \
    }

SVNA_WORD_BINARY(hypot, SK(sqrt)(SK(add)(SK(sqr)(x), SK(sqr)(y))))
SVNA_WORD_TERNARY(hypot3, SK(length)(x, y, z))
SVNA_WORD_BINARY(rhypot, SK(rcp)(SK(hypot)(x, y)))
SVNA_WORD_TERNARY(rnorm3d, SK(rcp)(SK(hypot3)(x, y, z)))
SVNA_WORD_TERNARY(fma, SK(add)(SK(mul)(x, y), z))
SVNA_WORD_TERNARY(lerp, SK(add)(SK(mul)(SK(plus)(SK(neg)(z), 1), x), SK(mul)(z, y)))
SVNA_WORD_TERNARY(smoothstep, SK(smooth_step)(SK(div)(SK(sub)(z, x), SK(sub)(y, x))))
SVNA_WORD_TERNARY(smooth_min, SK(smooth_least)(x, y, z))
SVNA_WORD_TERNARY(smooth_max, SK(neg)(SK(smooth_least)(SK(neg)(x), SK(neg)(y), z)))

SVNA_WORD_UNARY(fract, SK(sub)(x, SK(floor)(x)))
SVNA_WORD_BINARY(fmod, SK(sub)(x, SK(mul)(y, SK(trunc)(SK(div)(x, y)))))
SVNA_WORD_BINARY(mod, SK(sub)(x, SK(mul)(SK(abs)(y), SK(floor)(SK(div)(x, SK(abs)(y))))))
SVNA_WORD_BINARY(remainder, SK(sub)(x, SK(mul)(y, SK(rint)(SK(div)(x, y)))))

SVNA_WORD_UNARY(exp2, SK(exp)(SK(mul)(x, SK(known)(SW(log_two)()))))
SVNA_WORD_UNARY(exp10, SK(exp)(SK(mul)(x, SK(known)(SW(log_ten)()))))
SVNA_WORD_UNARY(expm1, SK(plus)(SK(exp)(x), -1))
SVNA_WORD_UNARY(log2, SK(div)(SK(log)(x), SK(known)(SW(log_two)())))
SVNA_WORD_UNARY(log10, SK(div)(SK(log)(x), SK(known)(SW(log_ten)())))
SVNA_WORD_UNARY(log1p, SK(log)(SK(plus)(x, 1)))
SVNA_WORD_BINARY(logaddexp, SK(log_of_sum)(x, y))
SVNA_WORD_UNARY(sinh, SK(times)(SK(sub)(SK(exp)(x), SK(exp)(SK(neg)(x))), 0.5f))
SVNA_WORD_UNARY(cosh, SK(times)(SK(add)(SK(exp)(x), SK(exp)(SK(neg)(x))), 0.5f))
SVNA_WORD_UNARY(tanh, SK(plus)(SK(times)(SK(rcp)(SK(plus)(SK(exp)(SK(times)(x, 2)), 1)), -2), 1))
SVNA_WORD_UNARY(asinh, SK(mirrored)(SK(log)(SK(add)(SK(mirrored)(x, x), SK(hypot)(x, SK(number)(1)))), x))
SVNA_WORD_UNARY(acosh, SK(log)(SK(add)(x, SK(mul)(SK(sqrt)(SK(plus)(x, -1)), SK(sqrt)(SK(plus)(x, 1))))))
SVNA_WORD_UNARY(atanh, SK(times)(SK(sub)(SK(log)(SK(plus)(x, 1)), SK(log)(SK(plus)(SK(neg)(x), 1))), 0.5f))
SVNA_WORD_UNARY(rsqrt, SK(rcp)(SK(sqrt)(x)))
SVNA_WORD_UNARY(cbrt, SK(cube_root)(x))
SVNA_WORD_UNARY(rcbrt, SK(rcp)(SK(cube_root)(x)))
SVNA_WORD_BINARY(pow, SK(real_power)(x, y))

SVNA_WORD_UNARY(tan, SK(div)(SK(sin)(x), SK(cos)(x)))
SVNA_WORD_UNARY(cot, SK(div)(SK(cos)(x), SK(sin)(x)))
SVNA_WORD_UNARY(sinpi, SK(sin)(SK(mul)(x, SK(known)(SW(pi)()))))
SVNA_WORD_UNARY(cospi, SK(cos)(SK(mul)(x, SK(known)(SW(pi)()))))
SVNA_WORD_UNARY(asin, SK(direction)(x, SK(other_leg)(x)))
SVNA_WORD_UNARY(acos, SK(direction)(SK(other_leg)(x), x))
SVNA_WORD_UNARY(atan, SK(direction)(x, SK(number)(1)))
SVNA_WORD_BINARY(atan2, SK(direction)(x, y))

/* These have the precision of one word, and a form without slopes. */
#define SVNA_ONE_WORD(code, name, shape, ...) SVNA_WORD_##shape(name, SK(no_formula)())
SVNA_SPECIAL_OPS(SVNA_ONE_WORD)

#undef SVNA_ONE_WORD
#undef SVNA_WORD_UNARY
#undef SVNA_WORD_BINARY
#undef SVNA_WORD_TERNARY
