/* The lesser and the greater of two doubles. They return b if either is NaN, and are the same on every
 * device. */
#ifndef ZS_GEOMETRY_DATA_EXTREMA_INL
#define ZS_GEOMETRY_DATA_EXTREMA_INL

SVNA_INLINE double zs_lesser(double a, double b) {
    return a < b ? a : b;
}

SVNA_INLINE double zs_greater(double a, double b) {
    return a > b ? a : b;
}

#endif
