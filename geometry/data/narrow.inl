/* Rounds a double outwards to a float, with the same bits on the host and on every device. It uses C's own
 * arithmetic, because a kernel has svna in only one precision. Include this after svna. */
#ifndef ZS_GEOMETRY_DATA_NARROW_INL
#define ZS_GEOMETRY_DATA_NARROW_INL

/* A float that is not below a. It is 0 for 0, and otherwise above a by at least 2^-33 of its size, since the
 * sum is more than half a step of f32 above a. That holds even if a subnormal result is flushed. */
SVNA_INLINE float zs_float_above(double a) {
    const double held = a < -0x1p127 ? -0x1p127 : a;
    return a == 0 ? 0 : (float)(held + (0x1.01p-24 * fabs(held) + 0x1p-125));
}

SVNA_INLINE float zs_float_below(double a) {
    return -zs_float_above(-a);
}

#endif
