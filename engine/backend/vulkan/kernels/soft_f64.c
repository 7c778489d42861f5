/* Implements the doubles of arithmetic.h in integers, for a device that has none or whose own fail the probe.
 */
#include "engine/backend/vulkan/kernels/arithmetic.h"

#include "engine/backend/vulkan/kernels/soft_f64.inl"

#define BITS(a)                                                                                              \
    ((union {                                                                                                \
         double value;                                                                                       \
         uint64_t bits;                                                                                      \
     }){a}                                                                                                   \
         .bits)
#define VALUE(a)                                                                                             \
    ((union {                                                                                                \
         uint64_t bits;                                                                                      \
         double value;                                                                                       \
     }){a}                                                                                                   \
         .value)

double zs_f64_add(double a, double b) {
    return VALUE(zs_soft_add(BITS(a), BITS(b)));
}

double zs_f64_mul(double a, double b) {
    return VALUE(zs_soft_mul(BITS(a), BITS(b)));
}

double zs_f64_div(double a, double b) {
    return VALUE(zs_soft_div(BITS(a), BITS(b)));
}

double zs_f64_sqrt(double a) {
    return VALUE(zs_soft_sqrt(BITS(a)));
}

double zs_f64_device_fma(double a, double b, double c) {
    return VALUE(zs_soft_fma(BITS(a), BITS(b), BITS(c)));
}

double zs_f64_floor(double a) {
    return VALUE(zs_soft_floor(BITS(a)));
}

double zs_f64_ceil(double a) {
    return -zs_f64_floor(-a);
}

/* From 2^52 on, every double is an integer. */
double zs_f64_rint(double a) {
    return zs_f64_less(fabs(a), 0x1p52) ? copysign(zs_f64_add(zs_f64_add(fabs(a), 0x1p52), -0x1p52), a) : a;
}

double zs_f64_min(double a, double b) {
    return zs_f64_less(a, b) || !zs_f64_equal(b, b) ? a : b;
}

double zs_f64_max(double a, double b) {
    return -zs_f64_min(-a, -b);
}

bool zs_f64_equal(double a, double b) {
    return zs_soft_equal(BITS(a), BITS(b));
}

bool zs_f64_less(double a, double b) {
    return zs_soft_less(BITS(a), BITS(b));
}

bool zs_f64_at_most(double a, double b) {
    return zs_soft_less(BITS(a), BITS(b)) || zs_soft_equal(BITS(a), BITS(b));
}

double zs_f64_from_f32(float a) {
    return VALUE(zs_soft_from_f32((union {
                                      float value;
                                      uint32_t bits;
                                  }){a}
                                      .bits));
}

double zs_f64_from_i32(int32_t a) {
    return zs_f64_from_i64(a);
}

double zs_f64_from_i64(int64_t a) {
    return VALUE(zs_soft_from_i64(a));
}

double zs_f64_from_u64(uint64_t a) {
    return VALUE(zs_soft_from_u64(a));
}

float zs_f64_to_f32(double a) {
    return (union {
               uint32_t bits;
               float value;
           }){zs_soft_to_f32(BITS(a))}
        .value;
}

int64_t zs_f64_to_i64(double a) {
    return zs_soft_to_i64(BITS(a));
}

/* A double of 2^63 or more is even, and lowering its exponent halves it. */
uint64_t zs_f64_to_u64(double a) {
    const unsigned halved = zs_soft_less(BITS(0x1p62), BITS(a));
    return (uint64_t)zs_soft_to_i64(BITS(a) - ((uint64_t)halved << 52)) << halved;
}
