/* svna's primitives on plain GCC vectors, to show that the formulas need nothing else.
 * LANES_ALWAYS_ANY takes every rare path, as if some other lane had asked for it. */

typedef SVNA_PICK(float, double) SV(scalar);
typedef SVNA_PICK(unsigned int, unsigned long long) SV(scalar_bits);
typedef SV(scalar) SV(real) __attribute__((vector_size(LANES_BYTES)));
typedef SV(scalar_bits) SV(bits) __attribute__((vector_size(LANES_BYTES)));
typedef SV(bits) SV(mask);
typedef SV(bits) SV(flags);

#define EACH_LANE for (int i = 0; i < LANES_BYTES * 8 / SVNA_BITS; i++)
#define BY_LANE(type, name, parameters, value)                                                               \
    SVNA_INLINE SV(type) SV(name) parameters {                                                               \
        SV(type) z = {0};                                                                                    \
        EACH_LANE z[i] = value;                                                                              \
        return z;                                                                                            \
    }
#define WHOLE(type, name, parameters, value)                                                                 \
    SVNA_INLINE SV(type) SV(name) parameters {                                                               \
        return (SV(type))(value);                                                                            \
    }

/* clang-format off */
BY_LANE(real, splat, (SV(scalar) a), a)
BY_LANE(bits, bits_splat, (SV(scalar_bits) a), a)
BY_LANE(flags, flags_splat, (unsigned int a), a)
BY_LANE(real, sqrt, (SV(real) a), SVNA_PICK(__builtin_sqrtf, __builtin_sqrt)(a[i]))
BY_LANE(real, fma, (SV(real) a, SV(real) b, SV(real) c),
        SVNA_PICK(__builtin_fmaf, __builtin_fma)(a[i], b[i], c[i]))
WHOLE(real, add, (SV(real) a, SV(real) b), a + b)
WHOLE(real, sub, (SV(real) a, SV(real) b), a - b)
WHOLE(real, mul, (SV(real) a, SV(real) b), a * b)
WHOLE(real, div, (SV(real) a, SV(real) b), a / b)
WHOLE(real, neg, (SV(real) a), -a)
WHOLE(real, abs, (SV(real) a), (SV(bits))a << 1 >> 1)
WHOLE(mask, lt, (SV(real) a, SV(real) b), a < b)
WHOLE(mask, le, (SV(real) a, SV(real) b), a <= b)
WHOLE(mask, eq, (SV(real) a, SV(real) b), a == b)
WHOLE(mask, both, (SV(mask) a, SV(mask) b), a & b)
WHOLE(mask, either, (SV(mask) a, SV(mask) b), a | b)
WHOLE(mask, invert, (SV(mask) a), ~a)
WHOLE(real, select, (SV(mask) m, SV(real) a, SV(real) b), (m & (SV(bits))a) | (~m & (SV(bits))b))
WHOLE(real, min, (SV(real) a, SV(real) b), SV(select)(SV(lt)(a, b), a, b))
WHOLE(real, max, (SV(real) a, SV(real) b), SV(select)(SV(lt)(b, a), a, b))
WHOLE(flags, flags_where, (SV(mask) m, unsigned int flags), m & flags)
WHOLE(mask, flags_have, (SV(flags) flags, unsigned int any_of), (flags & any_of) != 0)
WHOLE(bits, to_bits, (SV(real) a), a)
WHOLE(real, from_bits, (SV(bits) a), a)
/* clang-format on */

SVNA_INLINE int SV(any)(SV(mask) m) {
    SV(scalar_bits) any = LANES_ALWAYS_ANY;
    EACH_LANE any |= m[i];
    return any != 0;
}
