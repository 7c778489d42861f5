/* exp(-t) for t >= +0, as svna's exp_kernel has it but in fewer steps. It is within 2 u of itself plus tiny,
 * since it is 0 where the power of two would be subnormal. A NaN gives 0. Numbers that are not negative are
 * ordered as their bits are, which compilers vectorise better. */
#ifndef ZS_HAS_DECAY /* A kernel has one precision, and may have several bodies that use this. */
#ifdef __CUDACC__
#define ZS_HAS_DECAY
#endif
SVNA_INLINE SV(real) SV(decay)(SV(real) t) {
    const SV(bits) most = SV(to_bits)(SVNA_K(SVNA_PICK(88, 709))), bits = SV(to_bits)(t);
    t = SV(from_bits)(bits < most ? bits : most);
    const SV(real) shifted = SV(fma)(-t, SVNA_INVERSE_LOG_2, SV(integer_shift)());
    const SV(real) minus_k = SV(integer_shift)() - shifted;
    const SV(real) r = SV(fma)(minus_k, SVNA_LOG_2_TAIL, SV(fma)(minus_k, SVNA_LOG_2_HEAD, -t));
    const SV(bits) power = (SV(to_bits)(shifted) << SVNA_PICK(23, 52)) + SV(to_bits)(SVNA_K(1));
    return SV(fma)(r, SV(exp_polynomial)(r), 1) * SV(from_bits)(power);
}
#endif
