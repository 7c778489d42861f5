/* Implements arithmetic.h on the device's own operations. This file is translated raw, so that its operators
 * are those. The back end links zs_fBITS_fma to one of the versions here. */
#include "engine/backend/vulkan/kernels/arithmetic.h"

#include "svna/config.h"

#define DEFINE_ROUGH(bits, T)                                                                                \
    SVNA_INLINE T svna_f##bits##_rough_div(T a, T b) {                                                       \
        return a / b;                                                                                        \
    }                                                                                                        \
    SVNA_INLINE T svna_f##bits##_rough_rsqrt(T a) {                                                          \
        return zs_spirv_rsqrt##bits(a);                                                                      \
    }
DEFINE_ROUGH(32, float)
DEFINE_ROUGH(64, double)

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "svna/scalar.inl"

#include "svna/corrected.inl"
#undef SVNA_BITS
#undef SV
#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "svna/scalar.inl"

#include "svna/corrected.inl"

#define DEFINE_CORRECTED(bits, T)                                                                            \
    T zs_f##bits##_div(T a, T b) {                                                                           \
        return svna_f##bits##_corrected_div(a, b);                                                           \
    }                                                                                                        \
    T zs_f##bits##_sqrt(T a) {                                                                               \
        return svna_f##bits##_corrected_sqrt(a);                                                             \
    }                                                                                                        \
    T zs_f##bits##_device_fma(T a, T b, T c) {                                                               \
        return zs_spirv_fma##bits(a, b, c);                                                                  \
    }                                                                                                        \
    T zs_f##bits##_software_fma(T a, T b, T c) {                                                             \
        return svna_f##bits##_software_fma(a, b, c);                                                         \
    }
DEFINE_CORRECTED(32, float)
DEFINE_CORRECTED(64, double)

float zs_f32_fma_in_f64(float a, float b, float c) {
    return svna_f64_fma_of_f32(a, b, c);
}

#define UNARY(result, name, type, value)                                                                     \
    result zs_f64_##name(type a) {                                                                           \
        return value;                                                                                        \
    }
#define BINARY(result, name, value)                                                                          \
    result zs_f64_##name(double a, double b) {                                                               \
        return value;                                                                                        \
    }
BINARY(double, add, a + b)
BINARY(double, mul, (a * b))
BINARY(double, min, fmin(a, b))
BINARY(double, max, fmax(a, b))
BINARY(bool, equal, a == b)
BINARY(bool, less, a < b)
BINARY(bool, at_most, a <= b)
UNARY(double, floor, double, floor(a))
UNARY(double, ceil, double, ceil(a))
UNARY(double, rint, double, rint(a))
UNARY(double, from_f32, float, svna_f64_widened(svna_f32_to_bits(a)))
UNARY(double, from_i32, int32_t, (double)a)
UNARY(double, from_i64, int64_t, (double)a)
UNARY(double, from_u64, uint64_t, (double)a)
UNARY(float, to_f32, double, (float)a)
UNARY(int64_t, to_i64, double, (int64_t)a)
UNARY(uint64_t, to_u64, double, (uint64_t)a)
