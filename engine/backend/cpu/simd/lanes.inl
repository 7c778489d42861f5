/* svna's primitives (see svna/scalar.inl) on a SIMD vector, as wide as the compiler's target allows. Each
 * lane gets exactly the result that the scalar primitive gives. */

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#define INTRINSIC(name) SVNA_PICK(_mm512_##name##_ps, _mm512_##name##_pd)
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#define INTRINSIC(name) SVNA_PICK(_mm256_##name##_ps, _mm256_##name##_pd)
#else
#define VECTOR_BYTES 16
#endif

/* Without the FMA instruction, each fma is a call per lane, so no other optimisation is worthwhile. */
#if defined(__FMA__) || defined(__FP_FAST_FMA) || defined(__ARM_FEATURE_FMA)
#define HAS_FMA 1
#else
#define HAS_FMA 0
#endif

enum { LANES = VECTOR_BYTES * 8 / SVNA_BITS };

typedef SVNA_PICK(float, double) SV(scalar);
typedef SVNA_PICK(uint32_t, uint64_t) SV(scalar_bits);
typedef SV(scalar) SV(real) __attribute__((vector_size(VECTOR_BYTES)));
typedef SV(scalar_bits) SV(bits) __attribute__((vector_size(VECTOR_BYTES)));
typedef SV(bits) SV(flags);
#if VECTOR_BYTES == 64
typedef SVNA_PICK(__mmask16, __mmask8) SV(mask);
#else
typedef SV(bits) SV(mask); /* Each lane is all ones or all zeros. */
#endif

SVNA_INLINE SV(bits) SV(to_bits)(SV(real) a) {
    return (SV(bits))a;
}

SVNA_INLINE SV(real) SV(from_bits)(SV(bits) a) {
    return (SV(real))a;
}

SVNA_INLINE SV(bits) SV(bits_splat)(SV(scalar_bits) a) {
    return (SV(bits)){0} + a;
}

SVNA_INLINE SV(real) SV(splat)(SV(scalar) a) {
    return a - (SV(real)){0}; /* Unlike a sum, this keeps -0. */
}

SVNA_INLINE SV(real) SV(add)(SV(real) a, SV(real) b) {
    return a + b;
}

SVNA_INLINE SV(real) SV(sub)(SV(real) a, SV(real) b) {
    return a - b;
}

/* The library is built without contraction. */
SVNA_INLINE SV(real) SV(mul)(SV(real) a, SV(real) b) {
    return a * b;
}

SVNA_INLINE SV(real) SV(div)(SV(real) a, SV(real) b) {
    return a / b;
}

SVNA_INLINE SV(real) SV(neg)(SV(real) a) {
    return -a;
}

SVNA_INLINE SV(real) SV(abs)(SV(real) a) {
    return (SV(real))((SV(bits))a & (~(SV(scalar_bits))0 >> 1));
}

SVNA_INLINE SV(mask) SV(both)(SV(mask) a, SV(mask) b) {
    return a & b;
}

SVNA_INLINE SV(mask) SV(either)(SV(mask) a, SV(mask) b) {
    return a | b;
}

SVNA_INLINE SV(mask) SV(invert)(SV(mask) a) {
    return (SV(mask)) ~a;
}

#if VECTOR_BYTES == 64
#define COMPARE(a, b, operator, predicate) SVNA_PICK(_mm512_cmp_ps_mask, _mm512_cmp_pd_mask)(a, b, predicate)
#else
#define COMPARE(a, b, operator, predicate) (SV(mask))(a operator b)
#endif

SVNA_INLINE SV(mask) SV(lt)(SV(real) a, SV(real) b) {
    return COMPARE(a, b, <, _CMP_LT_OQ);
}

SVNA_INLINE SV(mask) SV(le)(SV(real) a, SV(real) b) {
    return COMPARE(a, b, <=, _CMP_LE_OQ);
}

SVNA_INLINE SV(mask) SV(eq)(SV(real) a, SV(real) b) {
    return COMPARE(a, b, ==, _CMP_EQ_OQ);
}

SVNA_INLINE SV(real) SV(select)(SV(mask) where, SV(real) then, SV(real) otherwise) {
#if VECTOR_BYTES == 64
    return INTRINSIC(mask_blend)(where, otherwise, then);
#elif VECTOR_BYTES == 32
    return INTRINSIC(blendv)(otherwise, then, (SV(real))where);
#else
    return (SV(real))((where & (SV(bits))then) | (~where & (SV(bits))otherwise));
#endif
}

SVNA_INLINE int SV(any)(SV(mask) a) {
#if VECTOR_BYTES == 64
    return a != 0;
#elif VECTOR_BYTES == 32
    return INTRINSIC(movemask)((SV(real))a) != 0;
#else
    SV(scalar_bits) any = 0;
    for (int lane = 0; lane < LANES; lane++) any |= a[lane];
    return any != 0;
#endif
}

SVNA_INLINE SV(flags) SV(flags_splat)(unsigned int flags) {
    return SV(bits_splat)(flags);
}

SVNA_INLINE SV(flags) SV(flags_where)(SV(mask) where, unsigned int flags) {
#if VECTOR_BYTES == 64
    return (SV(flags))INTRINSIC(maskz_mov)(where, (SV(real))SV(flags_splat)(flags));
#else
    return where & (SV(scalar_bits))flags;
#endif
}

SVNA_INLINE SV(mask) SV(flags_have)(SV(flags) flags, unsigned int any_of) {
#if VECTOR_BYTES == 64
    return SVNA_PICK(_mm512_test_epi32_mask, _mm512_test_epi64_mask)((__m512i)flags,
                                                                     (__m512i)SV(flags_splat)(any_of));
#else
    return (SV(mask))((flags & (SV(scalar_bits))any_of) != 0);
#endif
}

#ifdef INTRINSIC

SVNA_INLINE SV(real) SV(fma)(SV(real) a, SV(real) b, SV(real) c) {
    return INTRINSIC(fmadd)(a, b, c);
}

SVNA_INLINE SV(real) SV(sqrt)(SV(real) a) {
    return INTRINSIC(sqrt)(a);
}

/* These instructions are defined as a < b ? a : b and a > b ? a : b. */
SVNA_INLINE SV(real) SV(min)(SV(real) a, SV(real) b) {
    return INTRINSIC(min)(a, b);
}

SVNA_INLINE SV(real) SV(max)(SV(real) a, SV(real) b) {
    return INTRINSIC(max)(a, b);
}

#else

#if HAS_FMA
SVNA_INLINE
#else
static __attribute__((noinline, const))
#endif
SV(real) SV(fma)(SV(real) a, SV(real) b, SV(real) c) {
    for (int lane = 0; lane < LANES; lane++)
        c[lane] = SVNA_PICK(__builtin_fmaf, __builtin_fma)(a[lane], b[lane], c[lane]);
    return c;
}

SVNA_INLINE SV(real) SV(sqrt)(SV(real) a) {
    for (int lane = 0; lane < LANES; lane++) a[lane] = SVNA_PICK(__builtin_sqrtf, __builtin_sqrt)(a[lane]);
    return a;
}

SVNA_INLINE SV(real) SV(min)(SV(real) a, SV(real) b) {
    return SV(select)(SV(lt)(a, b), a, b);
}

SVNA_INLINE SV(real) SV(max)(SV(real) a, SV(real) b) {
    return SV(select)(SV(lt)(b, a), a, b);
}

#endif

#undef COMPARE
#undef INTRINSIC
#undef VECTOR_BYTES
