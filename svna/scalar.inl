/* The primitives, on one number at a time. A SIMD back end defines the same names on lanes.
 *
 * add, sub, mul, div, fma and sqrt round once, to nearest, and are never fused with their neighbours.
 * Values of type bits take C's operators + - & | ^ << >>, among themselves or with a scalar on the right. */

typedef SVNA_PICK(float, double) SV(scalar);
typedef SVNA_PICK(unsigned int, unsigned long long) SV(scalar_bits);
typedef SV(scalar) SV(real);
typedef SV(scalar_bits) SV(bits);
typedef int SV(mask); /* the outcome of a comparison */
typedef unsigned int SV(flags);

/* Every enclosure passes through splat or neg, so those two check the compiler's settings. */
SVNA_INLINE SV(real) SV(splat)(SV(scalar) a) {
    SVNA_PICK(SVNA_NEED_SUBNORMALS, );
    return a;
}

#ifdef __CUDA_ARCH__
#define SVNA_PRIMITIVE(host, f32, f64) SVNA_PICK(f32, f64)
#else
#define SVNA_PRIMITIVE(host, f32, f64) host
#endif
#define SVNA_BUILTIN(name) SVNA_PICK(__builtin_##name##f, __builtin_##name)

SVNA_INLINE SV(real) SV(add)(SV(real) a, SV(real) b) {
    return SVNA_PRIMITIVE(a + b, __fadd_rn(a, b), __dadd_rn(a, b));
}

SVNA_INLINE SV(real) SV(sub)(SV(real) a, SV(real) b) {
    return SVNA_PRIMITIVE(a - b, __fsub_rn(a, b), __dsub_rn(a, b));
}

SVNA_INLINE SV(real) SV(mul)(SV(real) a, SV(real) b) {
    SV(real) product = SVNA_PRIMITIVE(a * b, __fmul_rn(a, b), __dmul_rn(a, b));
    /* A compiler cannot fuse a product whose origin it does not see. Nor can it vectorise the loop, so a file
     * that is sure to be built with -ffp-contract=off may say so. */
#if defined(__CUDA_ARCH__) || defined(SVNA_NEVER_CONTRACTED)
#elif defined(__SSE2__)
    __asm__("" : "+x"(product));
#elif defined(__aarch64__)
    __asm__("" : "+w"(product));
#else
    __asm__("" : "+m"(product));
#endif
    return product;
}

SVNA_INLINE SV(real) SV(div)(SV(real) a, SV(real) b) {
    return SVNA_PRIMITIVE(a / b, __fdiv_rn(a, b), __ddiv_rn(a, b));
}

SVNA_INLINE SV(real) SV(fma)(SV(real) a, SV(real) b, SV(real) c) {
    return SVNA_PRIMITIVE(SVNA_BUILTIN(fma), __fmaf_rn, __fma_rn)(a, b, c);
}

SVNA_INLINE SV(real) SV(sqrt)(SV(real) a) {
    return SVNA_PRIMITIVE(SVNA_BUILTIN(sqrt), __fsqrt_rn, __dsqrt_rn)(a);
}

SVNA_INLINE SV(real) SV(abs)(SV(real) a) {
    return SVNA_PRIMITIVE(SVNA_BUILTIN(fabs), fabsf, fabs)(a);
}

SVNA_INLINE SV(real) SV(neg)(SV(real) a) {
    SVNA_PICK(SVNA_NEED_SUBNORMALS, );
    return -a;
}

/* min and max return b when a is NaN. b must not be NaN: x86 and CUDA disagree there. They also disagree on
 * which zero is less, so emulated rounding returns b for equal operands. Device code cannot just compare and
 * select, which CUDA's compiler turns into its own min; nor use inline assembly, around which CUDA 13.0 loses
 * the fields of structs. */
#if !defined(__CUDA_ARCH__)
#define SVNA_EXTREMUM(function, relation) a relation b ? a : b
#elif SVNA_ROUNDING == SVNA_EMULATED
#define SVNA_EXTREMUM(function, relation) a == b ? b : SVNA_PICK(function##f, function)(a, b)
#else
#define SVNA_EXTREMUM(function, relation) SVNA_PICK(function##f, function)(a, b)
#endif

SVNA_INLINE SV(real) SV(min)(SV(real) a, SV(real) b) {
    return SVNA_EXTREMUM(fmin, <);
}

SVNA_INLINE SV(real) SV(max)(SV(real) a, SV(real) b) {
    return SVNA_EXTREMUM(fmax, >);
}

#undef SVNA_EXTREMUM

/* Comparisons are false when either side is NaN. */
SVNA_INLINE SV(mask) SV(lt)(SV(real) a, SV(real) b) {
    return a < b;
}

SVNA_INLINE SV(mask) SV(le)(SV(real) a, SV(real) b) {
    return a <= b;
}

SVNA_INLINE SV(mask) SV(eq)(SV(real) a, SV(real) b) {
    return a == b;
}

SVNA_INLINE SV(mask) SV(both)(SV(mask) a, SV(mask) b) {
    return a & b;
}

SVNA_INLINE SV(mask) SV(either)(SV(mask) a, SV(mask) b) {
    return a | b;
}

SVNA_INLINE SV(mask) SV(invert)(SV(mask) a) {
    return !a;
}

/* Whether any lane is set: for skipping rare work. A lane's result must not depend on the answer. */
SVNA_INLINE int SV(any)(SV(mask) a) {
    return a;
}

SVNA_INLINE SV(real) SV(select)(SV(mask) where, SV(real) then, SV(real) otherwise) {
    return where ? then : otherwise;
}

SVNA_INLINE SV(flags) SV(flags_splat)(unsigned int flags) {
    return flags;
}

SVNA_INLINE SV(flags) SV(flags_where)(SV(mask) where, unsigned int flags) {
    return where ? flags : 0u;
}

SVNA_INLINE SV(mask) SV(flags_have)(SV(flags) flags, unsigned int any_of) {
    return (flags & any_of) != 0;
}

SVNA_INLINE SV(bits) SV(to_bits)(SV(real) a) {
#ifdef __CUDA_ARCH__
    return (SV(bits))SVNA_PICK(__float_as_uint, __double_as_longlong)(a);
#else
    SV(bits) bits;
    __builtin_memcpy(&bits, &a, sizeof a);
    return bits;
#endif
}

SVNA_INLINE SV(real) SV(from_bits)(SV(bits) bits) {
#ifdef __CUDA_ARCH__
    return SVNA_PICK(__uint_as_float(bits), __longlong_as_double((long long)bits));
#else
    SV(real) a;
    __builtin_memcpy(&a, &bits, sizeof a);
    return a;
#endif
}

SVNA_INLINE SV(bits) SV(bits_splat)(SV(scalar_bits) bits) {
    return bits;
}

#undef SVNA_PRIMITIVE
#undef SVNA_BUILTIN
