/* The functions of geometry/data/view.h for the function of helix.h, which is u min(1, 8 r). Here r is the
 * distance from the z axis, and u is the distance from the phase t = z - angle / (2 pi) to the nearest
 * integer.
 *
 * Apart from the angle itself the work is in doubles. Each bound takes a few dozen roundings of numbers that
 * it exceeds or that are below 2, which ZS_HELIX_ROUNDING pays for. */
#include "geometry/data/outward.inl"

#define ZS_HELIX_ROUNDING 0x1p-46
#define ZS_HELIX_PER_TURN 0.15915494309189535 /* 1 / (2 pi) */

/* The phase on a box that keeps 1/8 from the axis. */
typedef struct SV(helix_piece) {
    SV(real) centre[3];
    double half[3];
    double phase, err; /* at the centre, less the nearest integer */
    double slope[3];   /* of the phase there */
    double turn;       /* how far its gradient is from that */
    double bend;       /* how far it is from its tangent plane */
    double lo, hi;     /* of u */
} SV(helix_piece);

/* The angle is taken in the half-plane of positive x, where it has no jump. */
SVNA_INLINE double SV(helix_phase)(const SV(real) p[3], double angle) {
    const double t = ((double)p[2] - rint((double)p[2])) - angle * ZS_HELIX_PER_TURN - (p[0] < 0 ? 0.5 : 0);
    return t - rint(t);
}

/* The Hessian of the angle has the norm 1 / r^2. And u changes no faster than t. */
SVNA_RARE int SV(helix_on)(SV(helix_piece) * piece, const SV(real) lo[3], const SV(real) hi[3]) {
    for (int k = 0; k < 3; k++)
        if (!SV(halve_side)(lo[k], hi[k], &piece->centre[k], &piece->half[k])) return 0;
    const double x = piece->centre[0], y = piece->centre[1], *half = piece->half, square = x * x + y * y;
    const double radius = sqrt(half[0] * half[0] + half[1] * half[1]) * (1 + ZS_HELIX_ROUNDING);
    const double nearest = sqrt(square) * (1 - ZS_HELIX_ROUNDING) - radius;
    if (!(nearest > 0.125)) return 0;
    const SV(real) across = x < 0 ? -piece->centre[1] : piece->centre[1], along = SV(abs)(piece->centre[0]);
    const SV(interval) angle =
        SV(interval_atan2)(SV(interval_of)(across, across), SV(interval_of)(along, along));
    piece->phase = SV(helix_phase)(piece->centre, angle.lo);
    piece->slope[0] = ZS_HELIX_PER_TURN * y / square;
    piece->slope[1] = -ZS_HELIX_PER_TURN * x / square;
    piece->slope[2] = 1;
    const double rise = fabs(piece->slope[0]) * half[0] + fabs(piece->slope[1]) * half[1] + half[2];
    piece->turn =
        ZS_HELIX_PER_TURN * radius / (nearest * nearest) * (1 + ZS_HELIX_ROUNDING) + ZS_HELIX_ROUNDING;
    piece->bend = 0.5 * piece->turn * radius;
    piece->err = ((double)angle.hi - (double)angle.lo) * ZS_HELIX_PER_TURN + ZS_HELIX_ROUNDING * (1 + rise);
    const double reach = rise + piece->bend + piece->err;
    piece->lo = zs_greater(fabs(piece->phase) - reach, 0);
    piece->hi = zs_lesser(fabs(piece->phase) + reach, 0.5);
    return 1;
}

/* Whether u is the phase or its negative throughout. */
SVNA_INLINE int SV(helix_is_smooth)(const SV(helix_piece) * piece) {
    return piece->lo > 0 && piece->hi < 0.5;
}

SVNA_INLINE SV(patch)
    SV(helix_patch)(const void *block, const SV(real) lo[3], const SV(real) hi[3], int wants_slopes) {
    (void)block;
    SV(helix_piece) piece;
    if (!SV(helix_on)(&piece, lo, hi)) return SV(flat_patch)(0, 0.5);
    SV(patch) patch = SV(flat_patch)(piece.lo, piece.hi);
    if (!wants_slopes || !SV(helix_is_smooth)(&piece)) return patch;
    double err = piece.bend + piece.err;
    for (int k = 0; k < 3; k++) {
        const double slope = piece.phase < 0 ? -piece.slope[k] : piece.slope[k];
        patch.origin[k] = piece.centre[k];
        patch.slope[k] = (SV(real))slope;
        err += fabs((double)patch.slope[k] - slope) * piece.half[k];
    }
    patch.rest_lo = SV(at_most)(fabs(piece.phase) - err);
    patch.rest_hi = SV(at_least)(fabs(piece.phase) + err);
    return patch;
}

/* No partial is ever above 8 (1/2 + 1 / (2 pi)). */
SVNA_INLINE SV(partials)
    SV(helix_partials)(const void *block, const SV(real) lo[3], const SV(real) hi[3], unsigned int axes) {
    (void)block;
    (void)axes;
    SV(partials) z = {0, 0.5f, {-6, -6, -1}, {6, 6, 1}, 0};
    SV(helix_piece) piece;
    if (!SV(helix_on)(&piece, lo, hi)) return z;
    z.lo = SV(at_most)(piece.lo);
    z.hi = SV(at_least)(piece.hi);
    for (int k = 0; k < 3; k++) {
        const double slope = piece.phase < 0 ? -piece.slope[k] : piece.slope[k],
                     turn = k < 2 ? piece.turn : 0;
        z.least[k] = SV(at_most)((SV(helix_is_smooth)(&piece) ? slope : -fabs(slope)) - turn);
        z.most[k] = SV(at_least)((SV(helix_is_smooth)(&piece) ? slope : fabs(slope)) + turn);
    }
    return z;
}

SVNA_INLINE SV(real) SV(helix_at)(const void *block, const SV(real) p[3], SV(real) * gradient) {
    (void)block;
    const double x = p[0], y = p[1], r = zs_greater(1e-100, sqrt(x * x + y * y)), fade = zs_lesser(1, 8 * r);
    const double t =
        SV(helix_phase)(p, r <= 1e-100 ? 0 : (double)SV(value_atan2)(x < 0 ? -p[1] : p[1], SV(abs)(p[0])));
    if (gradient) {
        const double along = t < 0 ? -fade : fade, around = along * ZS_HELIX_PER_TURN / (r * r);
        const double outward = fade < 1 ? 8 * fabs(t) / r : 0;
        gradient[0] = (SV(real))(outward * x + around * y);
        gradient[1] = (SV(real))(outward * y - around * x);
        gradient[2] = (SV(real))along;
    }
    return (SV(real))(fabs(t) * fade);
}
