/* Functions that rise in steps. All are exact. */

/* A high word that is not whole is a unit in its last place from any whole number, which the low word cannot
 * bridge. */
SVNA_RARE SW(real) SW(floor)(SW(real) x) {
    const SV(real) whole = SV(value_floor)(x.hi);
    return whole == x.hi && x.lo != 0 ? SW(fast_two_sum)(whole, SV(value_floor)(x.lo)) : SW(of)(whole);
}

SVNA_INLINE SW(real) SW(ceil)(SW(real) x) {
    return SW(neg)(SW(floor)(SW(neg)(x)));
}

SVNA_INLINE SW(real) SW(trunc)(SW(real) x) {
    return x.hi < 0 ? SW(ceil)(x) : SW(floor)(x);
}

SVNA_INLINE SW(real) SW(sign)(SW(real) x) {
    return SW(of)((SV(real))((x.hi > 0) - (x.hi < 0)));
}

/* The nearest whole number. Halves go away from zero, or to the even neighbour. */
SVNA_RARE SW(real) SW(nearest_whole)(SW(real) x, int to_even) {
    if (!SW(is_finite)(x)) return x;
    const SW(real) size = SW(abs)(x), under = SW(floor)(size), half = SW(of)(0.5f);
    const SV(real) part = size.hi - SV(value_floor)(size.hi);
    const SW(real) fraction = SW(two_sum)(size.lo, part != 0 ? part : -SV(value_floor)(size.lo));
    const SW(real) pairs = SW(scaled)(under, 0.5f);
    const int down =
        SW(eq)(fraction, half) ? to_even && SW(eq)(SW(floor)(pairs), pairs) : SW(lt)(fraction, half);
    const SW(real) z = down ? under : SW(ceil)(size);
    return x.hi < 0 ? SW(neg)(z) : z;
}

SVNA_INLINE SW(real) SW(round)(SW(real) x) {
    return SW(nearest_whole)(x, 0);
}

SVNA_INLINE SW(real) SW(rint)(SW(real) x) {
    return SW(nearest_whole)(x, 1);
}

#define SVNA_STAIR(name)                                                                                     \
    SVNA_RARE SW(interval) SW(interval_##name)(SW(interval) x) {                                             \
        const SW(real) lo = SW(name)(x.lo), hi = SW(name)(x.hi);                                             \
        return SW(interval_flagged)(lo, hi, x.flags | SV(flags_where)(!SW(eq)(lo, hi), SVNA_MAYBE_JUMPS));   \
    }                                                                                                        \
    SVNA_RARE SW(af1) SW(af1_##name)(SW(af1) x) {                                                            \
        return SW(af1_constant)(SW(interval_##name)(SW(af1_range)(x)));                                      \
    }
SVNA_STAIR(sign)
SVNA_STAIR(floor)
SVNA_STAIR(ceil)
SVNA_STAIR(trunc)
SVNA_STAIR(round)
SVNA_STAIR(rint)
#undef SVNA_STAIR
