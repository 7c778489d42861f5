/* For bodies that work in doubles whatever their precision, and pay for rounding with a margin. Several
 * bodies may include this for one precision. */
#include "geometry/data/extrema.inl"

#if SVNA_BITS == 32 ? !defined(ZS_OUTWARD_32) : !defined(ZS_OUTWARD_64)
#if SVNA_BITS == 32
#define ZS_OUTWARD_32
#else
#define ZS_OUTWARD_64
#endif

/* A number that is no greater than a. The step is more than converting can undo, even among subnormals. */
SVNA_INLINE SV(real) SV(at_most)(double a) {
    if (SVNA_BITS == 64 || a == 0) return (SV(real))a;
    const double held = zs_lesser(a, 1e38);
    return (SV(real))(held - (0x1p-23 * fabs(held) + (SVNA_FLUSHING ? 0x1p-125 : 0x1p-148)));
}

SVNA_INLINE SV(real) SV(at_least)(double a) {
    return -SV(at_most)(-a);
}

/* Covers a side of a box by centre - half to centre + half. False if it reaches beyond 10^30. */
SVNA_INLINE int SV(halve_side)(SV(real) lo, SV(real) hi, SV(real) * centre, double *half) {
    if (!(fabs((double)lo) < 1e30 && fabs((double)hi) < 1e30)) return 0;
    *centre = SV(flushed)((SV(real))(0.5 * ((double)lo + (double)hi)));
    *half = zs_greater((double)hi - (double)*centre, (double)*centre - (double)lo) * (1 + 0x1p-50);
    return 1;
}

SVNA_INLINE SV(patch) SV(flat_patch)(double lo, double hi) {
    const SV(real) least = SV(at_most)(lo), most = SV(at_least)(hi);
    const SV(patch) patch = {least, most, least, most, {0, 0, 0}, {0, 0, 0}, 0};
    return patch;
}

#endif
