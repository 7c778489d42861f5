/* The elementary functions: what their kernels share, then the kernels.
 *
 * A kernel uses round-to-nearest alone, so it gives the same bits in every rounding mode and on every
 * device. Its comment proves |v - g(x)| <= (n - 0.02) u |g(x)| for its result v and a whole number n. The
 * figures for the polynomials and constants come from scripts/svna_coefficients.py. Sums of errors are
 * taken to first order and rounded up, by far more than the terms in u^2. */

#include "svna/coefficients.inl"

/* Adding this to a number below 2^(p-2) rounds it to an integer, which is then in the sum's low bits. */
SVNA_INLINE SV(real) SV(integer_shift)(void) {
    return SVNA_K(SVNA_PICK(0x1.8p23, 0x1.8p52));
}

/* The float n places above or below m >= +0, stopping at infinity and at zero, past which the bits are a
 * NaN's. Each step is at least u of the number that it leaves, so n of them cover a kernel's error.
 * The sum that pays for flushes is rounded, but it loses half of `underflow` only where that is below 2 u m,
 * and there the 0.02 u m that a kernel has to spare pays instead. */
SVNA_INLINE SV(real) SV(steps_out)(SV(real) m, SV(scalar_bits) n) {
    SV(real) z = SV(flush_guard)(SV(from_bits)(SV(to_bits)(m) + n));
    return SV(select)(SV(is_number)(z), z, SV(infinity)());
}

SVNA_INLINE SV(real) SV(steps_in)(SV(real) m, SV(scalar_bits) n) {
    SV(real) z = SV(from_bits)(SV(to_bits)(m) - n);
#if SVNA_FLUSHING
    z = SV(sub)(z, SV(underflow)());
    return SV(select)(SV(le)(SV(tiny)(), z), z, SVNA_K(0));
#else
    return SV(select)(SV(is_number)(z), z, SVNA_K(0));
#endif
}

/* Bounds on g(x) from a kernel's v. A relative error keeps the sign, and zero is exact. No v here is
 * flushed: where it is small, it is x itself or a larger multiple of x, and x is not subnormal. */
SVNA_INLINE SV(real) SV(kernel_up)(SV(real) v, SV(scalar_bits) n) {
    SV(real) m = SV(abs)(v);
    return SV(times_sign)(SV(select)(SV(lt)(SVNA_K(0), v), SV(steps_out)(m, n), SV(steps_in)(m, n)), v);
}

SVNA_INLINE SV(real) SV(kernel_down)(SV(real) v, SV(scalar_bits) n) {
    return SV(neg)(SV(kernel_up)(SV(neg)(v), n));
}

/* The ends of a function from its kernel's values, which mean something only where `known`. The 0.02 u
 * that a kernel has to spare pays for the rounding of the slack. */
SVNA_INLINE SV(ends)
    SV(kernel_ends)(SV(interval) range, SV(real) at_lo, SV(real) at_hi, SV(scalar_bits) n, SV(mask) known) {
    SV(real) size = SV(max)(SV(abs)(at_lo), SV(abs)(at_hi));
    SV(real)
    slack = SV(loose_fma)(SVNA_K((SV(scalar))n * SVNA_PICK(0x1p-24, 0x1p-53)), size, SV(underflow)());
    SV(ends) g = {range, at_lo, at_hi, SV(select)(known, slack, SV(infinity)())};
    return g;
}

#include "svna/exp_log.inl"
#include "svna/quarter_turns.inl"
#include "svna/trig.inl"
