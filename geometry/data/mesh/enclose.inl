/* Encloses the signed distance on a box, in local coordinates and f64. */
#ifndef ZS_GEOMETRY_DATA_MESH_ENCLOSE_INL
#define ZS_GEOMETRY_DATA_MESH_ENCLOSE_INL

#include "geometry/data/mesh/survey.inl"

/* A point that is farther out than this is as far from the mesh as from its centre, to a few roundings. */
#define ZS_REMOTE 0x1p51

SVNA_INLINE zs_vec zs_local_point(const zs_facet_tree *tree, zs_vec p) {
    return zs_vec_scale(tree->per_unit, zs_vec_sub(p, tree->centre));
}

/* The length of any finite vector, without overflow in its square. */
SVNA_INLINE double zs_long_length(zs_vec a) {
    return zs_vec_size(a) < 0x1p500 ? zs_vec_length(a) : 0x1p600 * zs_vec_length(zs_vec_scale(0x1p-600, a));
}

/* The solid lies in the tree's box, so f is at least the signed distance to that. The ends may be infinite.
 * Rounding: a gap's error is a few u of the gap plus 2, whatever the other ends are. */
SVNA_INLINE double zs_least_by_box(const zs_facet_tree *tree, zs_vec lo, zs_vec hi) {
    zs_vec outside;
    double widest = -2;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        const double beyond = zs_greater(lo.at[k] - tree->hi.at[k], tree->lo.at[k] - hi.at[k]);
        const double gap = zs_lesser(zs_greater(beyond, 0.5 * (tree->lo.at[k] - tree->hi.at[k])), 0x1p600);
        outside.at[k] = zs_greater(gap, 0);
        widest = zs_greater(gap, widest);
    }
    return (widest > 0 ? zs_long_length(outside) * (1 - 0x1p-48) : widest) - 0x1p-46;
}

/* The fields are those of a patch about the box's centre, and of partials. */
typedef struct zs_mesh_bounds {
    double lo, hi, rest_lo, rest_hi;
    zs_vec slope, least, most;
} zs_mesh_bounds;

SVNA_INLINE zs_mesh_bounds zs_bounds_between(double lo, double hi) {
    const zs_mesh_bounds z = {lo, hi, lo, hi, {{0, 0, 0}}, {{-1, -1, -1}}, {{1, 1, 1}}};
    return z;
}

/* f changes by no more than the point moves, except by twice the slack where the box meets a repaired seam.
 */
SVNA_INLINE zs_mesh_bounds zs_bounds_by_radius(const zs_facet_tree *tree, const zs_probe *c, double radius) {
    const double reach = radius * (1 + 0x1p-48) + c->error;
    const double jump =
        radius > 0 && ZS_MATH(fabs)(c->value) - reach < tree->slack ? 2 * zs_lesser(tree->slack, reach) : 0;
    return zs_bounds_between(c->value - reach - (c->value > 0 ? jump : 0),
                             c->value + reach + (c->value > 0 ? 0 : jump));
}

/* The gradient is within the turn of n. If the normals' spread is acute, it is also a mean of them, divided
 * by that mean's length, which is at least the cosine of the spread. */
SVNA_INLINE void zs_bound_gradient(zs_mesh_bounds *z, const zs_findings *found, zs_vec n) {
    const double spread = found->relief.spread, stretch = 1 / (1 - 0.5 * spread * spread);
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        /* The turn's part across n has a share of at most `aside` on this axis, and the rest is along -n. */
        const double aside = found->turn * ZS_MATH(sqrt)(zs_greater(1 - n.at[k] * n.at[k], 0) + 0x1p-48);
        const double sunk = n.at[k] * (1 - 0.5 * found->turn * found->turn);
        double least = zs_lesser(n.at[k], sunk) - aside, most = zs_greater(n.at[k], sunk) + aside;
        if (spread < ZS_ACUTE_TURN) {
            least =
                zs_greater(least, found->relief.least.at[k] * (found->relief.least.at[k] < 0 ? stretch : 1));
            most = zs_lesser(most, found->relief.most.at[k] * (found->relief.most.at[k] > 0 ? stretch : 1));
        }
        z->least.at[k] = zs_greater(least - 0x1p-38, -1);
        z->most.at[k] = zs_lesser(most + 0x1p-38, 1);
    }
}

/* Narrows the bounds by the identity of survey.inl. On the side away from the surface, |f| also stays within
 * r^2 / (2 d) of its tangent. Seams can disturb the identity by the slack, unless all facets are in one
 * plane.
 */
SVNA_INLINE void zs_bounds_by_survey(zs_mesh_bounds *z, const zs_facet_tree *tree, const zs_probe *c,
                                     zs_vec half, const zs_findings *found) {
    const double bend = 0.5 * found->turn * found->turn, distance = ZS_MATH(fabs)(c->value);
    const double error = 64 * zs_facet_error(c->point) + 0x1p-44 * zs_vec_size(half) +
                         zs_lesser(tree->slack, 0x1p16 * tree->slack * found->turn);
    double below = zs_lesser(z->lo, 0) * bend - found->relief.top;
    double above = zs_greater(z->hi, 0) * bend - found->relief.bottom;
    const double sum = found->turn + found->relief.spread, wider = 0.5 * sum * sum;
    below = zs_greater(below, zs_lesser(z->lo, 0) * wider + found->relief.low);
    above = zs_lesser(above, zs_greater(z->hi, 0) * wider + found->relief.high);
    if (z->lo > 0) above = zs_lesser(above, zs_vec_dot(half, half) / (2 * distance));
    if (z->hi < 0) below = zs_greater(below, -zs_vec_dot(half, half) / (2 * distance));
    zs_bound_gradient(z, found, c->gradient);
    if (!(above - below < z->hi - z->lo)) return;
    const double rise = zs_vec_dot(zs_vec_abs(c->gradient), half);
    z->slope = c->gradient;
    z->rest_lo = c->value + below - error;
    z->rest_hi = c->value + above + error;
    z->lo = zs_greater(z->lo, z->rest_lo - rise);
    z->hi = zs_lesser(z->hi, z->rest_hi + rise);
}

/* Whether a box is worth a search, and the centre may be searched from. Any NaN gives 0. */
SVNA_INLINE int zs_is_within_reach(zs_vec centre, zs_vec half) {
    return zs_vec_size(centre) < ZS_REMOTE && zs_vec_size(half) < 8;
}

/* `nearest` is that of the centre, and is used only if the box is within reach. */
SVNA_INLINE zs_mesh_bounds zs_mesh_enclose(const zs_facet_tree *tree, zs_vec centre, zs_vec half,
                                           const zs_nearest *nearest, zs_goal goal) {
    if (!zs_is_within_reach(centre, half)) {
        const double most = (zs_long_length(centre) + zs_long_length(half) + 2) * (1 + 0x1p-48);
        return zs_bounds_between(-ZS_INFINITY, zs_lesser(most, ZS_INFINITY));
    }
    const zs_probe probe = zs_probe_from(tree, centre, nearest);
    zs_mesh_bounds z = zs_bounds_by_radius(tree, &probe, zs_vec_length(half));
    if (goal == ZS_FOR_RANGE) return z;
    const zs_findings found = zs_survey_box(tree, &probe, half, goal, 0);
    zs_bounds_by_survey(&z, tree, &probe, half, &found);
    return z;
}

#endif
