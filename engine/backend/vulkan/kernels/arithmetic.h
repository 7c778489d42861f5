/* The operations that Vulkan does not promise, and that the translator therefore turns into calls. Each is
 * correctly rounded, but may flush subnormals. The back end links the versions that its probe has passed:
 * those of arithmetic.c, and for a device without good doubles those of soft_f64.c. */
#ifndef ZS_ENGINE_BACKEND_VULKAN_KERNELS_ARITHMETIC_H
#define ZS_ENGINE_BACKEND_VULKAN_KERNELS_ARITHMETIC_H

#include "engine/backend/vulkan/kernels/device.h"

float zs_f32_div(float a, float b);
float zs_f32_sqrt(float a);
float zs_f32_fma(float a, float b, float c);

double zs_f64_add(double a, double b);
double zs_f64_mul(double a, double b);
double zs_f64_div(double a, double b);
double zs_f64_sqrt(double a);
double zs_f64_fma(double a, double b, double c);
double zs_f64_floor(double a);
double zs_f64_ceil(double a);
double zs_f64_rint(double a);
double zs_f64_min(double a, double b);
double zs_f64_max(double a, double b);
bool zs_f64_equal(double a, double b);
bool zs_f64_less(double a, double b);
bool zs_f64_at_most(double a, double b);
double zs_f64_from_f32(float a);
double zs_f64_from_i32(int32_t a);
double zs_f64_from_i64(int64_t a);
double zs_f64_from_u64(uint64_t a);
float zs_f64_to_f32(double a);
int64_t zs_f64_to_i64(double a);
uint64_t zs_f64_to_u64(double a);

/* This one may round the product. */
ZS_PURE double zs_f64_device_fma(double a, double b, double c);

#endif
