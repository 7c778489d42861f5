/* What code that is compiled for Vulkan has in the place of the C library, and the intrinsics that the
 * translator knows. Every opcode must be a constant. */
#ifndef ZS_ENGINE_BACKEND_VULKAN_KERNELS_DEVICE_H
#define ZS_ENGINE_BACKEND_VULKAN_KERNELS_DEVICE_H

#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <stdint.h>

#define INFINITY __builtin_inff()
#define HUGE_VAL __builtin_inf()
#define NAN __builtin_nanf("")
#define isnan(a) __builtin_isunordered(a, 0.0)
#define isfinite(a) (__builtin_fabs(a) < HUGE_VAL)

#define ZS_FROM_LIBM(name, parameters, arguments)                                                            \
    static inline double name parameters(double) {                                                           \
        return __builtin_##name arguments;                                                                   \
    }                                                                                                        \
    static inline float name##f parameters(float) {                                                          \
        return __builtin_##name##f arguments;                                                                \
    }
#define ZS_TAKES_1(T) (T a)
#define ZS_TAKES_2(T) (T a, T b)
#define ZS_TAKES_3(T) (T a, T b, T c)
ZS_FROM_LIBM(fabs, ZS_TAKES_1, (a))
ZS_FROM_LIBM(sqrt, ZS_TAKES_1, (a))
ZS_FROM_LIBM(floor, ZS_TAKES_1, (a))
ZS_FROM_LIBM(ceil, ZS_TAKES_1, (a))
ZS_FROM_LIBM(rint, ZS_TAKES_1, (a))
ZS_FROM_LIBM(fmin, ZS_TAKES_2, (a, b))
ZS_FROM_LIBM(fmax, ZS_TAKES_2, (a, b))
ZS_FROM_LIBM(copysign, ZS_TAKES_2, (a, b))
ZS_FROM_LIBM(fma, ZS_TAKES_3, (a, b, c))

/* The exponent must be that of a normal number. */
static inline double ldexp(double a, int exponent) {
    return a * (union {
                   uint64_t bits;
                   double value;
               }){(uint64_t)(1023 + exponent) << 52}
                   .value;
}

#define ZS_PURE __attribute__((const))
#define ZS_TOGETHER __attribute__((convergent))

ZS_PURE uint32_t zs_spirv_builtin(SpvBuiltIn builtin);
ZS_TOGETHER void zs_spirv_barrier(void);
ZS_TOGETHER bool zs_spirv_elect(void);
ZS_TOGETHER uint32_t zs_spirv_subgroup32(SpvOp op, SpvGroupOperation how, uint32_t value);
ZS_TOGETHER uint64_t zs_spirv_subgroup64(SpvOp op, SpvGroupOperation how, uint64_t value);
#define zs_subgroup_reduce(bits, op, value) zs_spirv_subgroup##bits(op, SpvGroupOperationReduce, value)

/* These return the old value. Shared memory has only the first. */
uint32_t zs_spirv_atomic32(SpvOp op, void *word, uint32_t value);
uint64_t zs_spirv_atomic64(SpvOp op, void *word, uint64_t value);

/* The device's own approximations. Its fma may round the product. */
ZS_PURE float zs_spirv_div32(float a, float b);
ZS_PURE float zs_spirv_rsqrt32(float a);
ZS_PURE double zs_spirv_rsqrt64(double a);
ZS_PURE float zs_spirv_fma32(float a, float b, float c);
ZS_PURE double zs_spirv_fma64(double a, double b, double c);

#endif
