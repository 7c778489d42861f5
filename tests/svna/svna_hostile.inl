/* svna's primitives on a device that does the worst that Vulkan allows. It flushes subnormals never, always
 * or at random, and to either zero. It has no fused multiply-add, and its division and square root are as
 * rough as corrected.inl permits. This is a body, for one precision. */

#ifndef HOSTILE_DEVICE
#define HOSTILE_DEVICE

static struct {
    unsigned long long state;
    unsigned int eagerness; /* It flushes this many times in four. */
} hostile = {1, 0};

static unsigned int hostile_below(unsigned int count) {
    hostile.state = hostile.state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned int)(hostile.state >> 40) % count;
}

static void hostile_choose_eagerness(void) {
    static const unsigned int choices[] = {0, 4, 4, 1, 2, 2, 3};
    hostile.eagerness = choices[hostile_below(7)];
}

/* Rounding to f32 takes the result to 2^-21, which is 2.5 ULP and more. */
static double hostile_roughness(void) {
    return 1 + 0x1.cp-22 * (hostile_below(4) ? (hostile_below(2) ? 1 : -1) : hostile_below(64) / 32.0 - 1);
}

#define SVNA_LOOSE_FMA(a, b, c) SV(add)(SV(mul)(a, b), c)
#define SVNA_LOOSE_DIV(a, b) SV(mul)(SV(div)(a, b), SVNA_K(1 - SVNA_PICK(0x1p-22, 0x1p-51)))
#endif

#pragma push_macro("SV")
#undef SV
#define SV(name) SVNA_PICK(ieee_f32_##name, ieee_f64_##name)
#include "svna/scalar.inl"
#pragma pop_macro("SV")
#define IEEE(name) SVNA_PICK(ieee_f32_##name, ieee_f64_##name)
#define TINY SVNA_PICK(0x1p-126f, 0x1p-1022)

typedef IEEE(scalar) SV(scalar), SV(real);
typedef IEEE(scalar_bits) SV(scalar_bits), SV(bits);
typedef IEEE(mask) SV(mask);
typedef IEEE(flags) SV(flags);

SVNA_RARE SV(real) SV(perhaps_zero)(SV(real) a) {
    return hostile_below(4) >= hostile.eagerness ? a : hostile_below(2) ? (SV(real))0 : -(SV(real))0;
}

/* A result may be flushed before it is rounded, even if it would round to the least normal number. */
#define READ(a) (IEEE(abs)(a) < TINY && a != 0 ? SV(perhaps_zero)(a) : a)
#define ARITHMETIC(name, operator)                                                                           \
    SVNA_RARE SV(real) SV(name)(SV(real) a, SV(real) b) {                                                    \
        a = READ(a), b = READ(b);                                                                            \
        const SV(real) z = IEEE(name)(a, b);                                                                 \
        if (!(IEEE(abs)(z) <= TINY)) return z;                                                               \
        const long double exact = (long double)a operator b;                                                 \
        return exact != 0 && exact > -TINY && exact < TINY ? SV(perhaps_zero)(z) : z;                        \
    }
#define READING(type, name, value)                                                                           \
    SVNA_RARE SV(type) SV(name)(SV(real) a, SV(real) b) {                                                    \
        a = READ(a), b = READ(b);                                                                            \
        return value;                                                                                        \
    }
#define UNCHANGED(type, name, parameters, arguments)                                                         \
    SVNA_INLINE SV(type) SV(name) parameters {                                                               \
        return IEEE(name) arguments;                                                                         \
    }

/* clang-format off */
ARITHMETIC(add, +)
ARITHMETIC(sub, -)
ARITHMETIC(mul, *)
READING(real, min, IEEE(min)(a, b))
READING(real, max, IEEE(max)(a, b))
READING(mask, lt, a < b)
READING(mask, le, a <= b)
READING(mask, eq, a == b)
SVNA_RARE SV(real) SV(abs)(SV(real) a) { return IEEE(abs)(READ(a)); }
SVNA_RARE SV(real) SV(neg)(SV(real) a) { return -READ(a); }
UNCHANGED(real, splat, (SV(scalar) a), (a))
UNCHANGED(mask, both, (SV(mask) a, SV(mask) b), (a, b))
UNCHANGED(mask, either, (SV(mask) a, SV(mask) b), (a, b))
UNCHANGED(mask, invert, (SV(mask) a), (a))
UNCHANGED(mask, any, (SV(mask) a), (a))
UNCHANGED(real, select, (SV(mask) m, SV(real) a, SV(real) b), (m, a, b))
UNCHANGED(flags, flags_splat, (unsigned int a), (a))
UNCHANGED(flags, flags_where, (SV(mask) m, unsigned int a), (m, a))
UNCHANGED(mask, flags_have, (SV(flags) a, unsigned int b), (a, b))
UNCHANGED(bits, to_bits, (SV(real) a), (a))
UNCHANGED(real, from_bits, (SV(bits) a), (a))
UNCHANGED(bits, bits_splat, (SV(scalar_bits) a), (a))
/* clang-format on */

SVNA_INLINE SV(real) SV(rough_div)(SV(real) a, SV(real) b) {
    return (SV(real))(hostile_roughness() * a / b);
}

SVNA_INLINE SV(real) SV(rough_rsqrt)(SV(real) a) {
    return (SV(real))(hostile_roughness() / __builtin_sqrt(a));
}

#include "svna/corrected.inl"

/* The corrected operations take every subnormal operand for zero. The model also allows a device to read it,
 * so the host's operations stand in for them at times. */
SVNA_RARE SV(real) SV(div)(SV(real) a, SV(real) b) {
    return hostile.eagerness && hostile_below(4) ? SV(corrected_div)(a, b) : IEEE(div)(a, b);
}

SVNA_RARE SV(real) SV(sqrt)(SV(real) a) {
    return hostile.eagerness && hostile_below(4) ? SV(corrected_sqrt)(a) : IEEE(sqrt)(a);
}

SVNA_RARE SV(real) SV(fma)(SV(real) a, SV(real) b, SV(real) c) {
    if (!hostile_below(4)) return SV(software_fma)(a, b, c);
    a = READ(a), b = READ(b), c = READ(c);
    const SV(real) z = IEEE(fma)(a, b, c);
    if (!(IEEE(abs)(z) <= TINY)) return z;
    const long double exact = __builtin_fmal(a, b, c);
    return exact != 0 && exact > -TINY && exact < TINY ? SV(perhaps_zero)(z) : z;
}

#undef IEEE
#undef TINY
#undef READ
#undef ARITHMETIC
#undef READING
#undef UNCHANGED
