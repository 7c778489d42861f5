/* A gauge bounds the distance from points in and near one leaf to the true surface, where that is smooth.
 *
 * Each atom has a quadratic that is within `pad` of its function less its level. Both are scaled so that the
 * quadratic rises by at least 1 along each unit of a step in one direction. So a step of |q| + pad, forwards
 * or backwards, gives the atom either value. There are two kinds of gauge:
 *   - All atoms have the same direction, and the solid can only end along it. Take the least level that, in
 * the place of 0, would put a point in the solid. A step back of that level leads inside, and a step forwards
 * of its negative leads outside, once the pads are added.
 *   - The atoms' surfaces are apart. Then the true surface near a triangle is that of its own atom. */
#ifndef ZS_MESHING_ADAPTIVE_GAUGE_H
#define ZS_MESHING_ADAPTIVE_GAUGE_H

#include <stdint.h>

#include "meshing/edit/vector.h"

enum { ZS_MOST_GAUGE_ATOMS = 4 };

typedef struct zs_quadric {
    double value, pad;
    vec slope, square, cross; /* as in a Taylor model, of the offset from the gauge's origin */
    uint32_t atom;
} zs_quadric;

typedef struct zs_gauge {
    vec origin, centre, half; /* The last two are the leaf's. */
    double reach;             /* The quadratics hold within this distance of the leaf. */
    double most;              /* No edit may take a point farther than this from the true surface. */
    int count;
    bool is_apart;
    uint16_t truth; /* Bit s tells whether a point is inside if the quadratics in the set s are negative. */
    zs_quadric quadrics[];
} zs_gauge;

typedef struct zs_span {
    double lo, hi;
} zs_span;

/* What a gauge reads on a triangle. */
typedef struct zs_reading {
    zs_span heights; /* about how far its points lie outside the true surface, less than 0 for inside */
    double mean;     /* the same on average */
    double error;    /* a bound on their distance from the true surface, or infinity */
} zs_reading;

/* `side` is twice the triangle's own atom, plus 1 if the solid lies where that is false. */
zs_reading zs_gauge_read(const zs_gauge *gauge, uint32_t side, const vec triangle[3]);

/* The reading after the first corner has moved to `apex`. Its error holds for all that the move sweeps. */
zs_reading zs_gauge_read_move(const zs_gauge *gauge, uint32_t side, const vec triangle[3], vec apex);

/* How far a point lies outside the gauge's leaf along any axis, or 0. */
static inline double zs_gauge_excess(const zs_gauge *gauge, vec point) {
    double excess = 0;
    for (int k = 0; k < 3; k++) {
        const double beyond = fabs(point.at[k] - gauge->centre.at[k]) - gauge->half.at[k];
        if (beyond > excess) excess = beyond;
    }
    return excess;
}

#endif
