/* Written by scripts/svna_special_coefficients.py, which proves the figures: edit that, not this. */

#undef SVNA_GAMMA_TURN_BELOW
#undef SVNA_GAMMA_TURN_ABOVE
#undef SVNA_LGAMMA_LEAST
#undef SVNA_TGAMMA_LEAST
#undef SVNA_STIRLING_CONSTANT

#if SVNA_BITS == 32

#define SVNA_GAMMA_TURN_BELOW SVNA_K(0x1.762d86p0)
#define SVNA_GAMMA_TURN_ABOVE SVNA_K(0x1.762d88p0)
#define SVNA_LGAMMA_LEAST SVNA_K(-0x1.f19b9cp-4)
#define SVNA_TGAMMA_LEAST SVNA_K(0x1.c56dc8p-1)
#define SVNA_STIRLING_CONSTANT SVNA_K(0x1.acfe3ap-2)

/* (a - atan(a)) / a^3, for x = a^2, on [0, 1].
 * The fit is within 0.793 u, the roundings here cost 2.930 u, and |x P' / P| <= 0.343. */
SVNA_INLINE SV(real) SV(atan_polynomial)(SV(real) x) {
    SV(real) p = SVNA_K(-0x1.b092fap-10);
    p = SV(fma)(p, x, SVNA_K(0x1.44d7e2p-7));
    p = SV(fma)(p, x, SVNA_K(-0x1.c83f28p-6));
    p = SV(fma)(p, x, SVNA_K(0x1.9ef2f2p-5));
    p = SV(fma)(p, x, SVNA_K(-0x1.248d34p-4));
    p = SV(fma)(p, x, SVNA_K(0x1.6fa246p-4));
    p = SV(fma)(p, x, SVNA_K(-0x1.c69708p-4));
    p = SV(fma)(p, x, SVNA_K(0x1.249002p-3));
    p = SV(fma)(p, x, SVNA_K(-0x1.9999b8p-3));
    p = SV(fma)(p, x, SVNA_K(0x1.555556p-2));
    return p;
}

/* erf(a) / a, for x = a^2, on [0, 1].
 * The fit is within 1.230 u, the roundings here cost 1.483 u, and |x P' / P| <= 0.255. */
SVNA_INLINE SV(real) SV(erf_polynomial)(SV(real) x) {
    SV(real) p = SVNA_K(0x1.03a052p-14);
    p = SV(fma)(p, x, SVNA_K(-0x1.874dbp-11));
    p = SV(fma)(p, x, SVNA_K(0x1.4f7c3cp-8));
    p = SV(fma)(p, x, SVNA_K(-0x1.b7480ep-6));
    p = SV(fma)(p, x, SVNA_K(0x1.ce1fcep-4));
    p = SV(fma)(p, x, SVNA_K(-0x1.8126d2p-2));
    p = SV(fma)(p, x, SVNA_K(0x1.20dd74p0));
    return p;
}

/* (a + 3/4) exp(a^2) erfc(a), for x = (a - 3) / (a + 3), on [-1, 0.5546875].
 * The fit is within 0.568 u, the roundings here cost 1.527 u, and |x P' / P| <= 0.308. */
SVNA_INLINE SV(real) SV(erfc_polynomial)(SV(real) x) {
    SV(real) p = SVNA_K(-0x1.89672ap-14);
    p = SV(fma)(p, x, SVNA_K(-0x1.4e2a34p-12));
    p = SV(fma)(p, x, SVNA_K(0x1.cc532p-11));
    p = SV(fma)(p, x, SVNA_K(0x1.7550fcp-10));
    p = SV(fma)(p, x, SVNA_K(-0x1.63d51ap-7));
    p = SV(fma)(p, x, SVNA_K(0x1.cbae0ap-6));
    p = SV(fma)(p, x, SVNA_K(-0x1.55b35cp-5));
    p = SV(fma)(p, x, SVNA_K(0x1.bf2e9cp-6));
    p = SV(fma)(p, x, SVNA_K(0x1.342ccap-5));
    p = SV(fma)(p, x, SVNA_K(-0x1.31e85ap-3));
    p = SV(fma)(p, x, SVNA_K(0x1.57aea6p-1));
    return p;
}

/* lgamma(3/2 + x) / (x^2 - 1/4) on [-0.5, 0.5].
 * The fit is within 0.516 u, the roundings here cost 1.215 u, and |x P' / P| <= 0.213. */
SVNA_INLINE SV(real) SV(lgamma_low_polynomial)(SV(real) x) {
    SV(real) p = SVNA_K(-0x1.a25ef8p-10);
    p = SV(fma)(p, x, SVNA_K(0x1.4d2e78p-9));
    p = SV(fma)(p, x, SVNA_K(-0x1.93329cp-9));
    p = SV(fma)(p, x, SVNA_K(0x1.598cep-8));
    p = SV(fma)(p, x, SVNA_K(-0x1.35771ep-7));
    p = SV(fma)(p, x, SVNA_K(0x1.138beep-6));
    p = SV(fma)(p, x, SVNA_K(-0x1.007874p-5));
    p = SV(fma)(p, x, SVNA_K(0x1.01ae4ep-4));
    p = SV(fma)(p, x, SVNA_K(-0x1.2aed08p-3));
    p = SV(fma)(p, x, SVNA_K(0x1.eeb95cp-2));
    return p;
}

/* lgamma(5/2 + x) / (x + 1/2) on [-0.5, 0.5].
 * The fit is within 0.068 u, the roundings here cost 1.385 u, and |x P' / P| <= 0.382. */
SVNA_INLINE SV(real) SV(lgamma_high_polynomial)(SV(real) x) {
    SV(real) p = SVNA_K(0x1.f46caap-14);
    p = SV(fma)(p, x, SVNA_K(-0x1.5d58b6p-12));
    p = SV(fma)(p, x, SVNA_K(0x1.f61f3p-11));
    p = SV(fma)(p, x, SVNA_K(-0x1.955e16p-9));
    p = SV(fma)(p, x, SVNA_K(0x1.646db4p-7));
    p = SV(fma)(p, x, SVNA_K(-0x1.6f0cd4p-5));
    p = SV(fma)(p, x, SVNA_K(0x1.1200f6p-2));
    p = SV(fma)(p, x, SVNA_K(0x1.2383e8p-1));
    return p;
}

/* lgamma(a) = (a - 1/2) log(a) - a + log(2 pi) / 2 + P(1 / a^2) / a.
 * From 8 on, the terms left out are below 0.048 u of lgamma. */
SVNA_INLINE SV(real) SV(stirling_polynomial)(SV(real) x) {
    SV(real) p = SVNA_K(-0x1.6c16c2p-9);
    p = SV(fma)(p, x, SVNA_K(0x1.555556p-4));
    return p;
}

#else

#define SVNA_GAMMA_TURN_BELOW SVNA_K(0x1.762d86352be3dp0)
#define SVNA_GAMMA_TURN_ABOVE SVNA_K(0x1.762d8635abe3ep0)
#define SVNA_LGAMMA_LEAST SVNA_K(-0x1.f19b9bcc38a42p-4)
#define SVNA_TGAMMA_LEAST SVNA_K(0x1.c56dc82a74aeep-1)
#define SVNA_STIRLING_CONSTANT SVNA_K(0x1.acfe390c97d69p-2)

/* (a - atan(a)) / a^3, for x = a^2, on [0, 1].
 * The fit is within 0.794 u, the roundings here cost 3.760 u, and |x P' / P| <= 0.353. */
SVNA_INLINE SV(real) SV(atan_polynomial)(SV(real) x) {
    SV(real) p = SVNA_K(-0x1.aef7c68c76cebp-18);
    p = SV(fma)(p, x, SVNA_K(0x1.4bf6acef5b0e9p-14));
    p = SV(fma)(p, x, SVNA_K(-0x1.e6e2addd92067p-12));
    p = SV(fma)(p, x, SVNA_K(0x1.c64f318779f06p-10));
    p = SV(fma)(p, x, SVNA_K(-0x1.30bbfecd0e70bp-8));
    p = SV(fma)(p, x, SVNA_K(0x1.3bc71b725dc62p-7));
    p = SV(fma)(p, x, SVNA_K(-0x1.0a4ca7e4f77e5p-6));
    p = SV(fma)(p, x, SVNA_K(0x1.7e2759324fd8p-6));
    p = SV(fma)(p, x, SVNA_K(-0x1.e68a964eea64fp-6));
    p = SV(fma)(p, x, SVNA_K(0x1.1dedda5b06d7dp-5));
    p = SV(fma)(p, x, SVNA_K(-0x1.41458f9e40dbep-5));
    p = SV(fma)(p, x, SVNA_K(0x1.62435b808e21ap-5));
    p = SV(fma)(p, x, SVNA_K(-0x1.85a345612db08p-5));
    p = SV(fma)(p, x, SVNA_K(0x1.af1241c68d3cp-5));
    p = SV(fma)(p, x, SVNA_K(-0x1.e1dea17f3b2cbp-5));
    p = SV(fma)(p, x, SVNA_K(0x1.1110e2f05b292p-4));
    p = SV(fma)(p, x, SVNA_K(-0x1.3b13ad7fca918p-4));
    p = SV(fma)(p, x, SVNA_K(0x1.745d17100e505p-4));
    p = SV(fma)(p, x, SVNA_K(-0x1.c71c71c526281p-4));
    p = SV(fma)(p, x, SVNA_K(0x1.249249248cf76p-3));
    p = SV(fma)(p, x, SVNA_K(-0x1.99999999998bep-3));
    p = SV(fma)(p, x, SVNA_K(0x1.5555555555555p-2));
    return p;
}

/* erf(a) / a, for x = a^2, on [0, 1].
 * The fit is within 0.168 u, the roundings here cost 1.483 u, and |x P' / P| <= 0.255. */
SVNA_INLINE SV(real) SV(erf_polynomial)(SV(real) x) {
    SV(real) p = SVNA_K(-0x1.ab15c51d25c29p-31);
    p = SV(fma)(p, x, SVNA_K(0x1.d6e3ddfeb015dp-27));
    p = SV(fma)(p, x, SVNA_K(-0x1.5bfe7638444d1p-23));
    p = SV(fma)(p, x, SVNA_K(0x1.b97e44280cf91p-20));
    p = SV(fma)(p, x, SVNA_K(-0x1.f4ca204c771c4p-17));
    p = SV(fma)(p, x, SVNA_K(0x1.f9a2b75531772p-14));
    p = SV(fma)(p, x, SVNA_K(-0x1.c02db0149d904p-11));
    p = SV(fma)(p, x, SVNA_K(0x1.565bccf7e2856p-8));
    p = SV(fma)(p, x, SVNA_K(-0x1.b82ce311ee09bp-6));
    p = SV(fma)(p, x, SVNA_K(0x1.ce2f21a0408d1p-4));
    p = SV(fma)(p, x, SVNA_K(-0x1.812746b0379b2p-2));
    p = SV(fma)(p, x, SVNA_K(0x1.20dd750429b6dp0));
    return p;
}

/* (a + 3/4) exp(a^2) erfc(a), for x = (a - 3) / (a + 3), on [-1, 0.8046875].
 * The fit is within 0.070 u, the roundings here cost 1.528 u, and |x P' / P| <= 0.308. */
SVNA_INLINE SV(real) SV(erfc_polynomial)(SV(real) x) {
    SV(real) p = SVNA_K(-0x1.9e5d01afbbc73p-32);
    p = SV(fma)(p, x, SVNA_K(-0x1.8707bfd0f4bdcp-29));
    p = SV(fma)(p, x, SVNA_K(-0x1.de217729f93c5p-29));
    p = SV(fma)(p, x, SVNA_K(0x1.343b93acffb29p-26));
    p = SV(fma)(p, x, SVNA_K(0x1.8635522f88129p-25));
    p = SV(fma)(p, x, SVNA_K(-0x1.ff9e328ef1d38p-25));
    p = SV(fma)(p, x, SVNA_K(-0x1.3d85f60cd46fcp-22));
    p = SV(fma)(p, x, SVNA_K(0x1.03ac2ceed641ap-23));
    p = SV(fma)(p, x, SVNA_K(0x1.bd73d488e3d86p-20));
    p = SV(fma)(p, x, SVNA_K(-0x1.cba71d8676232p-25));
    p = SV(fma)(p, x, SVNA_K(-0x1.3f678fb529ac3p-17));
    p = SV(fma)(p, x, SVNA_K(0x1.02016207f8e72p-21));
    p = SV(fma)(p, x, SVNA_K(0x1.f1bb44eb1eab8p-15));
    p = SV(fma)(p, x, SVNA_K(-0x1.32bc909dc4043p-15));
    p = SV(fma)(p, x, SVNA_K(-0x1.8cfe44f165f69p-12));
    p = SV(fma)(p, x, SVNA_K(0x1.a0d9caa7c083p-11));
    p = SV(fma)(p, x, SVNA_K(0x1.79ea51f81bdebp-10));
    p = SV(fma)(p, x, SVNA_K(-0x1.627bbcee90819p-7));
    p = SV(fma)(p, x, SVNA_K(0x1.cbaaed42855e4p-6));
    p = SV(fma)(p, x, SVNA_K(-0x1.55c5f6623bf7ep-5));
    p = SV(fma)(p, x, SVNA_K(0x1.bf2da2b8bf916p-6));
    p = SV(fma)(p, x, SVNA_K(0x1.342e7214b0642p-5));
    p = SV(fma)(p, x, SVNA_K(-0x1.31e8582c4b7p-3));
    p = SV(fma)(p, x, SVNA_K(0x1.57aea5550735ap-1));
    return p;
}

/* lgamma(3/2 + x) / (x^2 - 1/4) on [-0.5, 0.5].
 * The fit is within 0.339 u, the roundings here cost 1.215 u, and |x P' / P| <= 0.213. */
SVNA_INLINE SV(real) SV(lgamma_low_polynomial)(SV(real) x) {
    SV(real) p = SVNA_K(0x1.78ec4cf30295cp-17);
    p = SV(fma)(p, x, SVNA_K(-0x1.36ef11ea55e1p-16));
    p = SV(fma)(p, x, SVNA_K(0x1.e262c5605edf4p-17));
    p = SV(fma)(p, x, SVNA_K(-0x1.68680b9c825p-16));
    p = SV(fma)(p, x, SVNA_K(0x1.63538cf6b8c72p-15));
    p = SV(fma)(p, x, SVNA_K(-0x1.1cf5f2c748c92p-14));
    p = SV(fma)(p, x, SVNA_K(0x1.bac680948e36ep-14));
    p = SV(fma)(p, x, SVNA_K(-0x1.6184f75bc582bp-13));
    p = SV(fma)(p, x, SVNA_K(0x1.1c734ecb0ecd4p-12));
    p = SV(fma)(p, x, SVNA_K(-0x1.cb503060a7267p-12));
    p = SV(fma)(p, x, SVNA_K(0x1.750b23563863cp-11));
    p = SV(fma)(p, x, SVNA_K(-0x1.313e530e87cd4p-10));
    p = SV(fma)(p, x, SVNA_K(0x1.f814b43344e12p-10));
    p = SV(fma)(p, x, SVNA_K(-0x1.a5035375bcfa5p-9));
    p = SV(fma)(p, x, SVNA_K(0x1.64f0665f6d024p-8));
    p = SV(fma)(p, x, SVNA_K(-0x1.34dbda1290746p-7));
    p = SV(fma)(p, x, SVNA_K(0x1.1334235260402p-6));
    p = SV(fma)(p, x, SVNA_K(-0x1.007aa83cef96ap-5));
    p = SV(fma)(p, x, SVNA_K(0x1.01af62a292b2ep-4));
    p = SV(fma)(p, x, SVNA_K(-0x1.2aed059bd6085p-3));
    p = SV(fma)(p, x, SVNA_K(0x1.eeb95b094c191p-2));
    return p;
}

/* lgamma(5/2 + x) / (x + 1/2) on [-0.5, 0.5].
 * The fit is within 0.684 u, the roundings here cost 1.385 u, and |x P' / P| <= 0.382. */
SVNA_INLINE SV(real) SV(lgamma_high_polynomial)(SV(real) x) {
    SV(real) p = SVNA_K(-0x1.59405f45df148p-28);
    p = SV(fma)(p, x, SVNA_K(0x1.4c71a152f14c4p-25));
    p = SV(fma)(p, x, SVNA_K(-0x1.a4b74fba178c7p-24));
    p = SV(fma)(p, x, SVNA_K(0x1.f97f9beec7c76p-23));
    p = SV(fma)(p, x, SVNA_K(-0x1.565310ad60669p-21));
    p = SV(fma)(p, x, SVNA_K(0x1.d4970d3704ef7p-20));
    p = SV(fma)(p, x, SVNA_K(-0x1.41478bd98a563p-18));
    p = SV(fma)(p, x, SVNA_K(0x1.bd7580c51f959p-17));
    p = SV(fma)(p, x, SVNA_K(-0x1.3957725337eadp-15));
    p = SV(fma)(p, x, SVNA_K(0x1.c135f98a8611dp-14));
    p = SV(fma)(p, x, SVNA_K(-0x1.4a5d138ff4804p-12));
    p = SV(fma)(p, x, SVNA_K(0x1.f7e4615f1474dp-11));
    p = SV(fma)(p, x, SVNA_K(-0x1.95b11572e29e4p-9));
    p = SV(fma)(p, x, SVNA_K(0x1.646ae6e4193b8p-7));
    p = SV(fma)(p, x, SVNA_K(-0x1.6f0ca9a1c2bb9p-5));
    p = SV(fma)(p, x, SVNA_K(0x1.1200f695b0dd9p-2));
    p = SV(fma)(p, x, SVNA_K(0x1.2383e809a67e8p-1));
    return p;
}

/* lgamma(a) = (a - 1/2) log(a) - a + log(2 pi) / 2 + P(1 / a^2) / a.
 * From 8 on, the terms left out are below 0.085 u of lgamma. */
SVNA_INLINE SV(real) SV(stirling_polynomial)(SV(real) x) {
    SV(real) p = SVNA_K(-0x1.e4286cb0f5398p-6);
    p = SV(fma)(p, x, SVNA_K(0x1.a41a41a41a41ap-8));
    p = SV(fma)(p, x, SVNA_K(-0x1.f6ab0d9993c7dp-10));
    p = SV(fma)(p, x, SVNA_K(0x1.b951e2b18ff23p-11));
    p = SV(fma)(p, x, SVNA_K(-0x1.3813813813814p-11));
    p = SV(fma)(p, x, SVNA_K(0x1.a01a01a01a01ap-11));
    p = SV(fma)(p, x, SVNA_K(-0x1.6c16c16c16c17p-9));
    p = SV(fma)(p, x, SVNA_K(0x1.5555555555555p-4));
    return p;
}

#endif
