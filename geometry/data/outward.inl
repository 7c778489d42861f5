/* For bodies that work in doubles whatever their precision, and pay for rounding with a margin. Several
 * bodies may include this for one precision. */
#include "geometry/data/extrema.inl"
#include "geometry/data/narrow.inl"

#if SVNA_BITS == 32 ? !defined(ZS_OUTWARD_32) : !defined(ZS_OUTWARD_64)
#if SVNA_BITS == 32
#define ZS_OUTWARD_32
#else
#define ZS_OUTWARD_64
#endif

SVNA_INLINE SV(real) SV(at_most)(double a) {
    return SVNA_PICK(zs_float_below(a), a);
}

SVNA_INLINE SV(real) SV(at_least)(double a) {
    return -SV(at_most)(-a);
}

/* Covers a side of a box by centre - half to centre + half. False if it reaches beyond 10^30. */
SVNA_INLINE int SV(halve_side)(SV(real) lo, SV(real) hi, SV(real) * centre, double *half) {
    if (!(fabs((double)lo) < 1e30 && fabs((double)hi) < 1e30)) return 0;
    *centre = (SV(real))(0.5 * ((double)lo + (double)hi));
    *half = zs_greater((double)hi - (double)*centre, (double)*centre - (double)lo) * (1 + 0x1p-50);
    return 1;
}

SVNA_INLINE SV(patch) SV(flat_patch)(double lo, double hi) {
    const SV(real) least = SV(at_most)(lo), most = SV(at_least)(hi);
    const SV(patch) patch = {least, most, least, most, {0, 0, 0}, {0, 0, 0}, 0};
    return patch;
}

#endif
