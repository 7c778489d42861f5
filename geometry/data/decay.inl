/* A kernel may have several bodies that include this, and the host includes it for each precision. */
#if !defined(ZS_DECAY_BITS) || ZS_DECAY_BITS != SVNA_BITS
#undef ZS_DECAY_BITS
#if SVNA_BITS == 32
#define ZS_DECAY_BITS 32
#else
#define ZS_DECAY_BITS 64
#endif

/* exp(-t) for t >= +0, as svna's exp_kernel has it but in fewer steps. It is within 2 u of itself plus tiny,
 * since it is 0 where the power of two would be subnormal. A NaN gives 0. Numbers that are not negative are
 * ordered as their bits are, which compilers vectorise better. */
SVNA_INLINE SV(real) SV(decay)(SV(real) t) {
    if (SVNA_FLUSHING) t = SV(abs)(t); /* It may have been flushed to -0. */
    const SV(bits) most = SV(to_bits)(SVNA_K(SVNA_PICK(88, 709))), bits = SV(to_bits)(t);
    t = SV(from_bits)(bits < most ? bits : most);
    const SV(real) shifted = SV(fma)(-t, SVNA_INVERSE_LOG_2, SV(integer_shift)());
    const SV(real) minus_k = SV(integer_shift)() - shifted;
    const SV(real) r = SV(fma)(minus_k, SVNA_LOG_2_TAIL, SV(fma)(minus_k, SVNA_LOG_2_HEAD, -t));
    const SV(bits) power = (SV(to_bits)(shifted) << SVNA_PICK(23, 52)) + SV(to_bits)(SVNA_K(1));
    return SV(fma)(r, SV(exp_polynomial)(r), 1) * SV(from_bits)(power);
}

#endif
