/* Numbers as intervals, and intervals in the other precision. Nothing is rounded inward. */
#ifndef SVNA_CONVERT_H
#define SVNA_CONVERT_H

#include "svna/aa.h"

#ifdef SVNA_ONLY_BITS
#error "svna's conversions need both precisions"
#endif

/* NaN is defined nowhere. An infinity stands for some number beyond the largest. */
SVNA_INLINE svna_f64_interval svna_enclose_double(double a) {
    if (!svna_f64_is_number(a)) return svna_f64_interval_flagged(0, 0, svna_f64_domain_flags(1, 1));
    return svna_f64_interval_of(svna_f64_min(a, svna_f64_largest()), svna_f64_max(a, -svna_f64_largest()));
}

/* Each half of the bits is exact as a double. */
SVNA_INLINE svna_f64_interval svna_enclose_unsigned(unsigned long long a) {
    const double high = (double)(a >> 32 << 32), low = (double)(a & 0xffffffffu);
    return svna_f64_interval_of(svna_f64_add_down(high, low), svna_f64_add_up(high, low));
}

SVNA_INLINE svna_f64_interval svna_enclose_signed(long long a) {
    const unsigned long long bits = (unsigned long long)a;
    return a < 0 ? svna_f64_interval_neg(svna_enclose_unsigned(0 - bits)) : svna_enclose_unsigned(bits);
}

/* The least float that is not below a. Adding the least subnormal, rounded up, is one step. */
SVNA_INLINE float svna_float_above(double a) {
    const float nearest = (float)svna_f64_max(a, -(double)svna_f32_largest());
    return (double)nearest < a ? svna_f32_add_up(nearest, 0x1p-149f) : nearest;
}

SVNA_INLINE svna_f32_interval svna_f32_interval_from_f64(svna_f64_interval x) {
    return svna_f32_interval_flagged(-svna_float_above(-x.lo), svna_float_above(x.hi), x.flags);
}

SVNA_INLINE svna_f64_interval svna_f64_interval_from_f32(svna_f32_interval x) {
    return svna_f64_interval_flagged((double)x.lo, (double)x.hi, x.flags);
}

/* svna_TYPE_from_SOURCE for what generic.h and svna.hpp let stand for a TYPE: itself, or an interval of
 * either precision. */
#define SVNA_CONVERSION(type, source, source_type, value)                                                    \
    SVNA_INLINE svna_##type svna_##type##_from_##source(svna_##source_type x) {                              \
        return value;                                                                                        \
    }
SVNA_CONVERSION(f32_interval, f32, f32_interval, x)
SVNA_CONVERSION(f64_interval, f64, f64_interval, x)

#define SVNA_FORM_CONVERSIONS(precision, kind)                                                               \
    SVNA_CONVERSION(precision##_##kind, self, precision##_##kind, x)                                         \
    SVNA_CONVERSION(precision##_##kind, f32, f32_interval,                                                   \
                    svna_##precision##_##kind##_constant(svna_##precision##_interval_from_f32(x)))           \
    SVNA_CONVERSION(precision##_##kind, f64, f64_interval,                                                   \
                    svna_##precision##_##kind##_constant(svna_##precision##_interval_from_f64(x)))
SVNA_FORM_CONVERSIONS(f32, af1)
SVNA_FORM_CONVERSIONS(f64, af1)
SVNA_FORM_CONVERSIONS(f32, aa)
SVNA_FORM_CONVERSIONS(f64, aa)

/* So that every type answers every question: an interval those for forms, and a form, by its range, those for
 * sets. `holds` is `contains`, for a number that has been enclosed. */
#define SVNA_AS_FORM(precision, real)                                                                        \
    SVNA_INLINE svna_##precision##_interval svna_##precision##_interval_range(                               \
        svna_##precision##_interval x) {                                                                     \
        return x;                                                                                            \
    }                                                                                                        \
    SVNA_INLINE real svna_##precision##_interval_radius(svna_##precision##_interval x) {                     \
        return svna_##precision##_form_constant(x).err;                                                      \
    }                                                                                                        \
    SVNA_INLINE int svna_##precision##_interval_holds(svna_##precision##_interval x,                         \
                                                      svna_##precision##_interval a) {                       \
        return !svna_##precision##_interval_is_empty(a) && svna_##precision##_interval_subset(a, x);         \
    }
SVNA_AS_FORM(f32, float)
SVNA_AS_FORM(f64, double)

#define SVNA_ON_RANGES(result, form, set, name)                                                              \
    SVNA_INLINE result form##_##name(form x, form y) {                                                       \
        return set##_##name(form##_range(x), form##_range(y));                                               \
    }
#define SVNA_AS_SET(form, set)                                                                               \
    SVNA_ON_RANGES(set, form, set, hull)                                                                     \
    SVNA_ON_RANGES(set, form, set, intersect)                                                                \
    SVNA_ON_RANGES(int, form, set, subset)                                                                   \
    SVNA_ON_RANGES(int, form, set, holds)                                                                    \
    SVNA_INLINE int form##_is_empty(form x) {                                                                \
        return set##_is_empty(x.bounds);                                                                     \
    }
SVNA_AS_SET(svna_f32_af1, svna_f32_interval)
SVNA_AS_SET(svna_f64_af1, svna_f64_interval)
SVNA_AS_SET(svna_f32_aa, svna_f32_interval)
SVNA_AS_SET(svna_f64_aa, svna_f64_interval)

#undef SVNA_AS_FORM
#undef SVNA_ON_RANGES
#undef SVNA_AS_SET
#undef SVNA_CONVERSION
#undef SVNA_FORM_CONVERSIONS

/* Each type has a bit. The type of a result follows from the bits of its operands, where numbers count as f64
 * intervals: a form if there is one, or else an f32 interval if there is one. Two kinds of form give none. */
enum {
    SVNA_IS_F64_INTERVAL = 1,
    SVNA_IS_F32_INTERVAL = 2,
    SVNA_IS_F32_AF1 = 4,
    SVNA_IS_F64_AF1 = 8,
    SVNA_IS_F32_AA = 16,
    SVNA_IS_F64_AA = 32
};
#define SVNA_COMMON_TYPE(bits) ((bits) > 3 ? (bits) & ~3 : (bits) > 1 ? 2 : 1)

#endif
