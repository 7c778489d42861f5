/* Written by scripts/svna_coefficients.py, which proves the figures: edit that, not this. */

#undef SVNA_LOG_2_HEAD
#undef SVNA_LOG_2_TAIL
#undef SVNA_INVERSE_LOG_2
#undef SVNA_HALF_PI_HEAD
#undef SVNA_HALF_PI_MIDDLE
#undef SVNA_HALF_PI_TAIL
#undef SVNA_INVERSE_HALF_PI
#undef SVNA_PI_BELOW
#undef SVNA_ROOT_HALF
#undef SVNA_WAVE_LIMIT
#undef SVNA_INVERSE_HALF_PI_WORDS

#if SVNA_BITS == 32

/* Against the least remainder of any float, cutting pi/2 to three terms costs 0.038 u up to the limit,
 * and cutting 2/pi to these words costs 0.001 u beyond it. Word j is in units of 2^(-24 j). */
#define SVNA_LOG_2_HEAD SVNA_K(0x1.62e43p-1)
#define SVNA_LOG_2_TAIL SVNA_K(-0x1.05c61p-29)
#define SVNA_INVERSE_LOG_2 SVNA_K(0x1.715476p0)
#define SVNA_HALF_PI_HEAD SVNA_K(0x1.921fb6p0)
#define SVNA_HALF_PI_MIDDLE SVNA_K(-0x1.777a5cp-25)
#define SVNA_HALF_PI_TAIL SVNA_K(-0x1.ee59dap-50)
#define SVNA_INVERSE_HALF_PI SVNA_K(0x1.45f306p-1)
#define SVNA_PI_BELOW SVNA_K(0x1.921fb4p1)
#define SVNA_ROOT_HALF SVNA_K(0x1.6a09e6p-1)
#define SVNA_WAVE_LIMIT SVNA_K(0x1p17)
#define SVNA_INVERSE_HALF_PI_WORDS                                                                           \
    {                                                                                                        \
        0x1.45f306p-1, 0x1.b9391p-2, 0x1.529fcp-4, 0x1.3abe88p-3, 0x1.ea69bap-1, 0x1.81b6c4p-1,              \
            0x1.2b3278p-1, 0x1.0e4104p-2                                                                     \
    }

/* exp(x) = 1 + x P(x) on [-0.347, 0.347].
 * Relative to the function, the fit is within 0.064 u and the roundings here cost 0.502 u. */
SVNA_INLINE SV(real) SV(exp_polynomial)(SV(real) z) {
    SV(real) p = SVNA_K(0x1.68671ap-10);
    p = SV(fma)(p, z, SVNA_K(0x1.123d2p-7));
    p = SV(fma)(p, z, SVNA_K(0x1.555b86p-5));
    p = SV(fma)(p, z, SVNA_K(0x1.55548cp-3));
    p = SV(fma)(p, z, SVNA_K(0x1.fffff8p-2));
    p = SV(fma)(p, z, SVNA_K(0x1p0));
    return p;
}

/* log1p(x) = x + x^2 P(x) on [-0.293, 0.415].
 * Relative to the function, the fit is within 0.071 u and the roundings here cost 0.276 u. */
SVNA_INLINE SV(real) SV(log_polynomial)(SV(real) z) {
    SV(real) p = SVNA_K(-0x1.37dc6ep-4);
    p = SV(fma)(p, z, SVNA_K(0x1.085332p-3));
    p = SV(fma)(p, z, SVNA_K(-0x1.0f4b06p-3));
    p = SV(fma)(p, z, SVNA_K(0x1.227022p-3));
    p = SV(fma)(p, z, SVNA_K(-0x1.5425p-3));
    p = SV(fma)(p, z, SVNA_K(0x1.99a406p-3));
    p = SV(fma)(p, z, SVNA_K(-0x1.000434p-2));
    p = SV(fma)(p, z, SVNA_K(0x1.55555p-2));
    p = SV(fma)(p, z, SVNA_K(-0x1.fffff8p-2));
    return p;
}

/* sin(x) = x + x^3 P(x^2) on [-0.793, 0.793].
 * Relative to the function, the fit is within 0.070 u and the roundings here cost 0.118 u. */
SVNA_INLINE SV(real) SV(sin_polynomial)(SV(real) z) {
    SV(real) p = SVNA_K(-0x1.991e2p-13);
    p = SV(fma)(p, z, SVNA_K(0x1.1106cap-7));
    p = SV(fma)(p, z, SVNA_K(-0x1.555544p-3));
    return p;
}

/* cos(x) = 1 + x^2 P(x^2) on [-0.793, 0.793].
 * Relative to the function, the fit is within 0.003 u and the roundings here cost 0.450 u. */
SVNA_INLINE SV(real) SV(cos_polynomial)(SV(real) z) {
    SV(real) p = SVNA_K(0x1.99a218p-16);
    p = SV(fma)(p, z, SVNA_K(-0x1.6c0b18p-10));
    p = SV(fma)(p, z, SVNA_K(0x1.555548p-5));
    p = SV(fma)(p, z, SVNA_K(-0x1p-1));
    return p;
}

#else

/* Against the least remainder of any float, cutting pi/2 to three terms costs 0.037 u up to the limit,
 * and cutting 2/pi to these words costs 0.001 u beyond it. Word j is in units of 2^(-53 j). */
#define SVNA_LOG_2_HEAD SVNA_K(0x1.62e42fefa39efp-1)
#define SVNA_LOG_2_TAIL SVNA_K(0x1.abc9e3b39803fp-56)
#define SVNA_INVERSE_LOG_2 SVNA_K(0x1.71547652b82fep0)
#define SVNA_HALF_PI_HEAD SVNA_K(0x1.921fb54442d18p0)
#define SVNA_HALF_PI_MIDDLE SVNA_K(0x1.1a62633145c07p-54)
#define SVNA_HALF_PI_TAIL SVNA_K(-0x1.f1976b7ed8fbcp-110)
#define SVNA_INVERSE_HALF_PI SVNA_K(0x1.45f306dc9c883p-1)
#define SVNA_PI_BELOW SVNA_K(0x1.921fb54442d18p1)
#define SVNA_ROOT_HALF SVNA_K(0x1.6a09e667f3bcdp-1)
#define SVNA_WAVE_LIMIT SVNA_K(0x1p44)
#define SVNA_INVERSE_HALF_PI_WORDS                                                                           \
    {                                                                                                        \
        0x1.45f306dc9c882p-1, 0x1.4a7f09d5f47d4p-1, 0x1.a6ee06db14accp-1, 0x1.3c439041fe516p-1,              \
            0x1.d5ef5de2b0db8p-3, 0x1.2371d2126e97p-2, 0x1.924bba82746p-8, 0x1.21cfe1deb1cb1p-1,             \
            0x1.4d39f74411af8p-3, 0x1.4baed1213a671p-1, 0x1.8135a2fbf209cp-1, 0x1.91d639835339fp-1,          \
            0x1.272117e2ef7e4p-2, 0x1.41d8ffc4bffeep-2, 0x1.02cc07f79788cp-1, 0x1.6b414da3eda6cp-2,          \
            0x1.fb3c9f2c26dd2p-2, 0x1.d18fd9a797fa8p-1, 0x1.6ba93dd63f5f2p-1, 0x1.f17b3d0739f78p-1,          \
            0x1.4a525d4d7f6bfp-1, 0x1.88fc6ae842bp-2                                                         \
    }

/* exp(x) = 1 + x P(x) on [-0.347, 0.347].
 * Relative to the function, the fit is within 0.041 u and the roundings here cost 0.502 u. */
SVNA_INLINE SV(real) SV(exp_polynomial)(SV(real) z) {
    SV(real) p = SVNA_K(0x1.ae0dba07a5cb7p-26);
    p = SV(fma)(p, z, SVNA_K(0x1.28b0e8edf24e9p-22));
    p = SV(fma)(p, z, SVNA_K(0x1.71decae529e33p-19));
    p = SV(fma)(p, z, SVNA_K(0x1.a01995d08b66dp-16));
    p = SV(fma)(p, z, SVNA_K(0x1.a01a015330ap-13));
    p = SV(fma)(p, z, SVNA_K(0x1.6c16c185fd647p-10));
    p = SV(fma)(p, z, SVNA_K(0x1.111111112018ep-7));
    p = SV(fma)(p, z, SVNA_K(0x1.555555554fe2ep-5));
    p = SV(fma)(p, z, SVNA_K(0x1.5555555555519p-3));
    p = SV(fma)(p, z, SVNA_K(0x1.000000000000cp-1));
    p = SV(fma)(p, z, SVNA_K(0x1p0));
    return p;
}

/* log1p(x) = x + x^2 P(x) on [-0.293, 0.415].
 * Relative to the function, the fit is within 0.018 u and the roundings here cost 0.276 u. */
SVNA_INLINE SV(real) SV(log_polynomial)(SV(real) z) {
    SV(real) p = SVNA_K(-0x1.908dd9ff5389ap-6);
    p = SV(fma)(p, z, SVNA_K(0x1.d56a219da03c6p-5));
    p = SV(fma)(p, z, SVNA_K(-0x1.01a5276139bf6p-4));
    p = SV(fma)(p, z, SVNA_K(0x1.bb0634d4c238fp-5));
    p = SV(fma)(p, z, SVNA_K(-0x1.b3c08b2d85bb2p-5));
    p = SV(fma)(p, z, SVNA_K(0x1.dc9828b021e5fp-5));
    p = SV(fma)(p, z, SVNA_K(-0x1.00dd95004d703p-4));
    p = SV(fma)(p, z, SVNA_K(0x1.116be7ad9d622p-4));
    p = SV(fma)(p, z, SVNA_K(-0x1.248802e46ff83p-4));
    p = SV(fma)(p, z, SVNA_K(0x1.3b0d33a4d67a9p-4));
    p = SV(fma)(p, z, SVNA_K(-0x1.55558848d9934p-4));
    p = SV(fma)(p, z, SVNA_K(0x1.745d5d71cfebbp-4));
    p = SV(fma)(p, z, SVNA_K(-0x1.99999a135985bp-4));
    p = SV(fma)(p, z, SVNA_K(0x1.c71c70022d53ap-4));
    p = SV(fma)(p, z, SVNA_K(-0x1.fffffff62cca3p-4));
    p = SV(fma)(p, z, SVNA_K(0x1.24924927d0cebp-3));
    p = SV(fma)(p, z, SVNA_K(-0x1.555555556828cp-3));
    p = SV(fma)(p, z, SVNA_K(0x1.9999999993ac8p-3));
    p = SV(fma)(p, z, SVNA_K(-0x1.ffffffffffea6p-3));
    p = SV(fma)(p, z, SVNA_K(0x1.5555555555574p-2));
    p = SV(fma)(p, z, SVNA_K(-0x1p-1));
    return p;
}

/* sin(x) = x + x^3 P(x^2) on [-0.793, 0.793].
 * Relative to the function, the fit is within 0.038 u and the roundings here cost 0.118 u. */
SVNA_INLINE SV(real) SV(sin_polynomial)(SV(real) z) {
    SV(real) p = SVNA_K(0x1.5d7ebc13ba6ccp-33);
    p = SV(fma)(p, z, SVNA_K(-0x1.ae5e21329fae6p-26));
    p = SV(fma)(p, z, SVNA_K(0x1.71de3520df8c7p-19));
    p = SV(fma)(p, z, SVNA_K(-0x1.a01a019baf54ep-13));
    p = SV(fma)(p, z, SVNA_K(0x1.111111110f57cp-7));
    p = SV(fma)(p, z, SVNA_K(-0x1.5555555555547p-3));
    return p;
}

/* cos(x) = 1 + x^2 P(x^2) on [-0.793, 0.793].
 * Relative to the function, the fit is within 0.001 u and the roundings here cost 0.450 u. */
SVNA_INLINE SV(real) SV(cos_polynomial)(SV(real) z) {
    SV(real) p = SVNA_K(-0x1.8f8e329206c22p-37);
    p = SV(fma)(p, z, SVNA_K(0x1.1ee9ac64f93d7p-29));
    p = SV(fma)(p, z, SVNA_K(-0x1.27e4f7aad7d2bp-22));
    p = SV(fma)(p, z, SVNA_K(0x1.a01a019c2b376p-16));
    p = SV(fma)(p, z, SVNA_K(-0x1.6c16c16c14bf5p-10));
    p = SV(fma)(p, z, SVNA_K(0x1.5555555555549p-5));
    p = SV(fma)(p, z, SVNA_K(-0x1p-1));
    return p;
}

#endif
