/* Sine and cosine. Both are the wave sin(x + phase pi/2), and sinpi and cospi are that wave at pi x. */

enum { SV(wave_steps) = 4 };

typedef struct SV(wave_point) {
    SV(real) value;
    SV(mask) falling; /* just to the right of the point; exact */
} SV(wave_point);

/* Method:   the wave is sin(r), cos(r), -sin(r) or -cos(r), by the count of quarter turns.
 * Error:    sin(r): the error of r passes on times r cot(r) <= 1, 2.15 u; the fit, 0.2 u; Horner's rule,
 *           0.13 u; r^3 P is at most 0.114 sin(r) and takes two roundings, and 0.04 of one through P's
 *           argument, 0.24 u; the last fma, u: 3.72 u in all. If r^3 underflows, the result is r.
 *           cos(r): the errors of r and of its square pass on times r tan(r) <= 0.806 and half that,
 *           2.14 u; the fit, 0.2 u; Horner's rule, 0.46 u; the last fma, u: 3.8 u in all. */
SVNA_LARGE SV(wave_point) SV(wave_kernel)(SV(turns) t, SV(scalar_bits) phase) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1), r = t.rest, z = SV(mul)(r, r);
    SV(real) sine = SV(fma)(SV(mul)(r, z), SV(sin_polynomial)(z), r);
    SV(real) cosine = SV(fma)(z, SV(cos_polynomial)(z), one);
    SV(bits) count = t.count + phase;
    SV(mask) odd = SV(lt)(SV(times_sign)(one, SV(from_bits)(count << (SVNA_BITS - 1))), zero);
    SV(real) sign = SV(from_bits)(count << (SVNA_BITS - 2));
    SV(real) slope = SV(select)(SV(both)(odd, SV(le)(zero, r)), SVNA_K(-1), one);
    SV(wave_point) point;
    point.value = SV(times_sign)(SV(select)(odd, cosine, sine), sign);
    point.falling = SV(lt)(SV(times_sign)(slope, sign), zero);
    return point;
}

/* The wave between two angles. `partial` proves them less than 2 pi apart, and `narrow` less than pi.
 * Peaks and troughs alternate, pi apart. If the wave runs the same way at both ends, an even number lie
 * between: none, if it is narrow. Otherwise an odd number do: one, if it is partial. A width that fails
 * only by rounding leaves the ends within u^2 or so of 1 and -1, so nothing is lost.
 * Whole quarter turns give 0, 1 or -1 exactly. */
SVNA_INLINE SV(ends) SV(wave_between)(SV(turns) from, SV(turns) to, SV(scalar_bits) phase, SV(mask) partial,
                                      SV(mask) narrow, SV(flags) flags) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1);
    SV(wave_point) a = SV(wave_kernel)(from, phase), b = SV(wave_kernel)(to, phase);
    SV(mask) peak = SV(both)(SV(invert)(a.falling), b.falling);
    SV(mask) trough = SV(both)(a.falling, SV(invert)(b.falling));
    SV(real) least = SV(min)(a.value, b.value), most = SV(max)(a.value, b.value);
    SV(mask) exact = SV(both)(SV(eq)(from.rest, zero), SV(eq)(to.rest, zero));
    SV(real) lo = SV(select)(exact, least, SV(max)(SV(kernel_down)(least, SV(wave_steps)), SVNA_K(-1)));
    SV(real) hi = SV(select)(exact, most, SV(min)(SV(kernel_up)(most, SV(wave_steps)), one));
    lo =
        SV(select)(SV(both)(partial, SV(either)(peak, SV(both)(narrow, SV(invert)(trough)))), lo, SVNA_K(-1));
    hi = SV(select)(SV(both)(partial, SV(either)(trough, SV(both)(narrow, SV(invert)(peak)))), hi, one);
    return SV(kernel_ends)(SV(interval_flagged)(lo, hi, flags), a.value, b.value, SV(wave_steps), partial);
}

/* Rounding is monotone, so a rounded width below a float proves the exact width below it.
 * The ends of a whole period are not evaluated, which keeps wide intervals off the slow reduction. */
SVNA_LARGE SV(ends) SV(wave_ends)(SV(interval) x, SV(scalar_bits) phase) {
    const SV(real) zero = SVNA_K(0), width = SV(sub)(x.hi, x.lo);
    SV(mask) partial = SV(lt)(width, SV(add)(SVNA_PI_BELOW, SVNA_PI_BELOW));
    return SV(wave_between)(SV(turns_of)(SV(select)(partial, x.lo, zero)),
                            SV(turns_of)(SV(select)(partial, x.hi, zero)), phase, partial,
                            SV(lt)(width, SVNA_PI_BELOW), x.flags);
}

SVNA_INLINE SV(ends) SV(sin_ends)(SV(interval) x) {
    return SV(wave_ends)(x, 0);
}

SVNA_INLINE SV(ends) SV(cos_ends)(SV(interval) x) {
    return SV(wave_ends)(x, 1);
}

SVNA_INLINE SV(interval) SV(interval_sin)(SV(interval) x) {
    return SV(sin_ends)(x).range;
}

SVNA_INLINE SV(interval) SV(interval_cos)(SV(interval) x) {
    return SV(cos_ends)(x).range;
}

SVNA_INLINE SV(real) SV(value_sin)(SV(real) x) {
    return SV(wave_kernel)(SV(turns_of)(x), 0).value;
}

SVNA_INLINE SV(real) SV(value_cos)(SV(real) x) {
    return SV(wave_kernel)(SV(turns_of)(x), 1).value;
}
