/* Stand-ins for CUDA's directed-rounding intrinsics, so that svna's native GPU formulas run on a CPU.
 * Volatile operands and results pin each operation between its two changes of rounding mode. */
#ifndef ZS_TESTS_SVNA_SVNA_DIRECTED_H
#define ZS_TESTS_SVNA_SVNA_DIRECTED_H

#include "svna/config.h"

#include <fenv.h>
#include <math.h>

#undef SVNA_DIRECTED
#define SVNA_DIRECTED 1

#define DIRECTED(type, name, mode, value)                                                                    \
    static __attribute__((noinline)) type name(volatile type a, volatile type b, volatile type c) {          \
        (void)b, (void)c;                                                                                    \
        fesetround(mode);                                                                                    \
        volatile type z = value;                                                                             \
        fesetround(FE_TONEAREST);                                                                            \
        return z;                                                                                            \
    }

DIRECTED(float, f32_fma_up, FE_UPWARD, fmaf(a, b, c))
DIRECTED(float, f32_div_up, FE_UPWARD, a / b)
DIRECTED(float, f32_sqrt_up, FE_UPWARD, sqrtf(a))
DIRECTED(float, f32_sqrt_down, FE_DOWNWARD, sqrtf(a))
DIRECTED(double, f64_fma_up, FE_UPWARD, fma(a, b, c))
DIRECTED(double, f64_div_up, FE_UPWARD, a / b)
DIRECTED(double, f64_sqrt_up, FE_UPWARD, sqrt(a))
DIRECTED(double, f64_sqrt_down, FE_DOWNWARD, sqrt(a))

#define INTRINSICS(type, prefix, letter, fused)                                                              \
    static type __##letter##add_ru(type a, type b) {                                                         \
        return prefix##_fma_up(a, 1, b);                                                                     \
    }                                                                                                        \
    static type __##letter##mul_ru(type a, type b) {                                                         \
        return prefix##_fma_up(a, b, -0.0f);                                                                 \
    }                                                                                                        \
    static type __##letter##div_ru(type a, type b) {                                                         \
        return prefix##_div_up(a, b, 0);                                                                     \
    }                                                                                                        \
    static type __##letter##sqrt_ru(type a) {                                                                \
        return prefix##_sqrt_up(a, 0, 0);                                                                    \
    }                                                                                                        \
    static type __##letter##sqrt_rd(type a) {                                                                \
        return prefix##_sqrt_down(a, 0, 0);                                                                  \
    }                                                                                                        \
    static type fused(type a, type b, type c) {                                                              \
        return prefix##_fma_up(a, b, c);                                                                     \
    }

INTRINSICS(float, f32, f, __fmaf_ru)
INTRINSICS(double, f64, d, __fma_ru)

#endif
