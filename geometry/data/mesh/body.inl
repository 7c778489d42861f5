/* The functions of geometry/data/view.h for the signed distance to a mesh.
 *
 * Each has two steps, so that the host can take the first for many boxes or points together: the search for
 * the facet that is nearest to the centre, and all that follows from it. */
#include "geometry/data/mesh/enclose.inl"

/* Exact for f64. The results are scaled by a power of two, which loses nothing. */
#define ZS_ABOVE(a) SVNA_PICK(zs_float_above(a), (a))
#define ZS_BELOW(a) (-ZS_ABOVE(-(a)))

SVNA_INLINE SV(real) SV(mesh_middle)(SV(real) lo, SV(real) hi) {
    return SVNA_K(0.5) * lo + SVNA_K(0.5) * hi;
}

SVNA_INLINE zs_vec SV(mesh_local)(const zs_facet_tree *tree, const SV(real) p[3]) {
    return zs_local_point(tree, zs_vec_of(p[0], p[1], p[2]));
}

/* Gives a box's centre and half sides in local coordinates. They are not finite unless the box is. */
SVNA_INLINE zs_vec SV(mesh_centre)(const zs_facet_tree *tree, const SV(real) lo[3], const SV(real) hi[3],
                                   zs_vec *half) {
    SV(real) middle[3];
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        middle[k] = SV(mesh_middle)(lo[k], hi[k]);
        const double above = (double)hi[k] - middle[k], below = (double)middle[k] - lo[k];
        half->at[k] = (above > below ? above : below) * tree->per_unit * (1 + 0x1p-51);
    }
    return SV(mesh_local)(tree, middle);
}

SVNA_INLINE zs_nearest SV(mesh_nearest)(const zs_facet_tree *tree, const SV(real) lo[3],
                                        const SV(real) hi[3]) {
    zs_vec half;
    const zs_vec centre = SV(mesh_centre)(tree, lo, hi, &half);
    return zs_is_within_reach(centre, half) ? zs_find_nearest(tree, centre) : zs_nearest_none();
}

SVNA_INLINE SV(real)
    SV(mesh_least)(const zs_facet_tree *tree, const SV(real) lo[3], const SV(real) hi[3], double least) {
    const double by_box = zs_least_by_box(tree, SV(mesh_local)(tree, lo), SV(mesh_local)(tree, hi));
    return ZS_BELOW(zs_lesser(tree->unit * zs_greater(least, by_box), 0x1p1023));
}

/* A box that is only a rounded point gains nothing from a survey. Rounding a slope moves its term by at most
 * u times the half side. */
SVNA_INLINE SV(patch) SV(mesh_patch_from)(const zs_facet_tree *tree, const SV(real) lo[3],
                                          const SV(real) hi[3], const zs_nearest *nearest, int wants_slopes) {
    zs_vec half;
    const zs_vec centre = SV(mesh_centre)(tree, lo, hi, &half);
    const double size = zs_vec_size(half);
    const zs_mesh_bounds z = zs_mesh_enclose(
        tree, centre, half, nearest, wants_slopes && size > 16 * SV(unit)() ? ZS_FOR_PATCH : ZS_FOR_RANGE);
    SV(patch)
    patch = {SV(mesh_least)(tree, lo, hi, z.lo), ZS_ABOVE(tree->unit * z.hi), 0, 0, {0, 0, 0}, {0, 0, 0}, 0};
    patch.rest_lo = patch.lo;
    patch.rest_hi = patch.hi;
    if (zs_vec_size(z.slope) == 0) return patch;
    patch.rest_lo = ZS_BELOW(tree->unit * (z.rest_lo - SV(unit)() * size));
    patch.rest_hi = ZS_ABOVE(tree->unit * (z.rest_hi + SV(unit)() * size));
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        patch.origin[k] = SV(mesh_middle)(lo[k], hi[k]);
        patch.slope[k] = (SV(real))z.slope.at[k];
    }
    return patch;
}

SVNA_INLINE SV(partials)
    SV(mesh_partials_from)(const zs_facet_tree *tree, const SV(real) lo[3], const SV(real) hi[3],
                           const zs_nearest *nearest, unsigned int axes) {
    zs_vec half;
    const zs_vec centre = SV(mesh_centre)(tree, lo, hi, &half);
    const zs_mesh_bounds z =
        zs_mesh_enclose(tree, centre, half, nearest, axes ? ZS_FOR_PARTIALS : ZS_FOR_RANGE);
    SV(partials)
    d = {SV(mesh_least)(tree, lo, hi, z.lo), ZS_ABOVE(tree->unit * z.hi), {0, 0, 0}, {0, 0, 0}, 0};
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        d.least[k] = ZS_BELOW(z.least.at[k]);
        d.most[k] = ZS_ABOVE(z.most.at[k]);
    }
    return d;
}

SVNA_INLINE SV(real) SV(mesh_at_from)(const zs_facet_tree *tree, const SV(real) p[3],
                                      const zs_nearest *nearest, SV(real) * gradient) {
    const zs_vec point = SV(mesh_local)(tree, p);
    double value;
    zs_vec way;
    if (zs_vec_size(point) < ZS_REMOTE) {
        const zs_probe probe = zs_probe_from(tree, point, nearest);
        value = tree->unit * probe.value;
        way = probe.gradient;
    } else {
        way = zs_vec_sub(zs_vec_of(p[0], p[1], p[2]), tree->centre);
        value = zs_long_length(way);
        way = zs_vec_scale(1 / value, way);
    }
    SVNA_UNROLL for (int k = 0; k < 3; k++) if (gradient) gradient[k] = (SV(real))way.at[k];
    return (SV(real))value;
}

SVNA_INLINE SV(patch)
    SV(mesh_patch)(const void *block, const SV(real) lo[3], const SV(real) hi[3], int wants_slopes) {
    const zs_facet_tree *tree = (const zs_facet_tree *)block;
    const zs_nearest nearest = SV(mesh_nearest)(tree, lo, hi);
    return SV(mesh_patch_from)(tree, lo, hi, &nearest, wants_slopes);
}

SVNA_INLINE SV(partials)
    SV(mesh_partials)(const void *block, const SV(real) lo[3], const SV(real) hi[3], unsigned int axes) {
    const zs_facet_tree *tree = (const zs_facet_tree *)block;
    const zs_nearest nearest = SV(mesh_nearest)(tree, lo, hi);
    return SV(mesh_partials_from)(tree, lo, hi, &nearest, axes);
}

SVNA_INLINE SV(real) SV(mesh_at)(const void *block, const SV(real) p[3], SV(real) * gradient) {
    const zs_facet_tree *tree = (const zs_facet_tree *)block;
    const zs_vec point = SV(mesh_local)(tree, p);
    const zs_nearest nearest =
        zs_vec_size(point) < ZS_REMOTE ? zs_find_nearest(tree, point) : zs_nearest_none();
    return SV(mesh_at_from)(tree, p, &nearest, gradient);
}

#undef ZS_ABOVE
#undef ZS_BELOW
