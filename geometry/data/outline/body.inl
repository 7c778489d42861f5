/* The functions of geometry/data/view.h for an outline. A signed distance changes no faster than its point
 * moves, and its gradients on a box bound how far it is from a plane there. */
#include "geometry/data/outward.inl"

#include "geometry/data/outline/search.inl"

/* The host puts a cache in front of it. */
#ifndef ZS_OUTLINE_DISTANCE
#define ZS_OUTLINE_DISTANCE zs_outline_distance
#endif

/* The outline is at least as far from the box as the box around it is, and no point is deeper inside than the
 * outline's size. */
SVNA_INLINE double SV(outline_floor)(const zs_outline_data *data, const SV(real) lo[3],
                                     const SV(real) hi[3]) {
    const zs_outline_node *root = ZS_OUTLINE_NODES(data);
    double gap = -data->size;
    for (int k = 0; k < 2; k++)
        gap = zs_greater(zs_greater(root->lo[k] - (double)hi[k], (double)lo[k] - root->hi[k]), gap);
    return zs_lesser(gap, 1e300) * (gap > 0 ? 1 - ZS_OUTLINE_ROUNDING : 1 + ZS_OUTLINE_ROUNDING);
}

/* `least` and `most` get the bounds on the gradient. */
SVNA_RARE SV(patch) SV(outline_on)(const zs_outline_data *data, const SV(real) lo[3], const SV(real) hi[3],
                                   int wants_slopes, double least[2], double most[2]) {
    const double lowest = SV(outline_floor)(data, lo, hi);
    SV(real) centre[2];
    double half[2];
    least[0] = least[1] = -1;
    most[0] = most[1] = 1;
    for (int k = 0; k < 2; k++)
        if (!SV(halve_side)(lo[k], hi[k], &centre[k], &half[k]))
            return SV(flat_patch)(lowest, (double)SV(infinity)());
    const double p[2] = {(double)centre[0], (double)centre[1]};
    const double err = ZS_OUTLINE_ROUNDING * (data->size + fabs(p[0]) + fabs(p[1]) + half[0] + half[1]);
    unsigned int nearest;
    const double value = ZS_OUTLINE_DISTANCE(data, p, &nearest);
    const double radius = sqrt(half[0] * half[0] + half[1] * half[1]) + 2 * err;
    if (!wants_slopes) return SV(flat_patch)(zs_greater(value - radius, lowest), value + radius);
    zs_outline_gradients(data, p, value, radius, least, most);
    SV(real) slope[2];
    double rest = 2 * err, rise = 2 * err;
    for (int k = 0; k < 2; k++) {
        slope[k] = (SV(real))(0.5 * (least[k] + most[k]));
        rest += zs_greater(most[k] - (double)slope[k], (double)slope[k] - least[k]) * half[k];
        rise += zs_greater(most[k], -least[k]) * half[k];
    }
    rise = zs_lesser(rise, radius);
    SV(patch) patch = SV(flat_patch)(zs_greater(value - rise, lowest), value + rise);
    if (rest >= rise) return patch;
    for (int k = 0; k < 2; k++) {
        patch.origin[k] = centre[k];
        patch.slope[k] = slope[k];
    }
    patch.rest_lo = SV(at_most)(value - rest);
    patch.rest_hi = SV(at_least)(value + rest);
    return patch;
}

SVNA_INLINE SV(patch)
    SV(outline_patch)(const void *block, const SV(real) lo[3], const SV(real) hi[3], int wants_slopes) {
    double least[2], most[2];
    return SV(outline_on)((const zs_outline_data *)block, lo, hi, wants_slopes, least, most);
}

SVNA_INLINE SV(partials)
    SV(outline_partials)(const void *block, const SV(real) lo[3], const SV(real) hi[3], unsigned int axes) {
    double least[2], most[2];
    const SV(patch) patch = SV(outline_on)((const zs_outline_data *)block, lo, hi, axes != 0, least, most);
    const SV(partials) z = {patch.lo,
                            patch.hi,
                            {SV(at_most)(least[0]), SV(at_most)(least[1]), 0},
                            {SV(at_least)(most[0]), SV(at_least)(most[1]), 0},
                            0};
    return z;
}

SVNA_INLINE SV(real) SV(outline_at)(const void *block, const SV(real) point[3], SV(real) * gradient) {
    const zs_outline_data *data = (const zs_outline_data *)block;
    const double p[2] = {(double)point[0], (double)point[1]}, span = fabs(p[0]) + fabs(p[1]);
    unsigned int nearest = 0;
    /* From further away, the outline is a point. */
    double value =
        span < 1e100 ? ZS_OUTLINE_DISTANCE(data, p, &nearest) : (double)SV(value_hypot)(point[0], point[1]);
    if (!SV(is_number)(point[2])) value = (double)point[2];
    if (!gradient) return (SV(real))value;
    const zs_outline_edge *edge = ZS_OUTLINE_EDGES(data) + nearest;
    zs_outline_foot foot;
    double g[2];
    (void)zs_outline_to_edge(edge, p, &foot);
    if (fabs(foot.beyond) > ZS_OUTLINE_ROUNDING * (data->size + span))
        zs_outline_away(edge, foot.side, foot.beyond, 1 / value, g);
    else
        zs_outline_away(edge, 1, 0, 1, g);
    gradient[0] = (SV(real))g[0];
    gradient[1] = (SV(real))g[1];
    gradient[2] = 0;
    return (SV(real))value;
}
