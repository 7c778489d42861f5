/* The functions of geometry/data/view.h for a field, in grid coordinates.
 *
 * Between the layers i and i + 1 of an axis the field is linear along it, so its partial is the difference of
 * its values on those layers. That holds beyond the grid too, where the difference is 0. */
#include "geometry/data/field/data.h"

#include "geometry/data/field/patch.inl"

/* At the last layer, and beside missing samples, it is taken from the other side. */
SVNA_RARE SV(real) SV(field_partial_at)(const zs_field_data *field, const SV(real) p[3], int axis) {
    const SV(real) one = SVNA_K(1), layer = SV(floor)(p[axis]);
    SV(real) q[3] = {p[0], p[1], p[2]};
    q[axis] = layer;
    const SV(real) here = SV(field_value)(field, q);
    q[axis] = SV(add)(layer, one);
    const SV(real) ahead = SV(sub)(SV(field_value)(field, q), here);
    const SV(mask) turn =
        SV(either)(SV(eq)(p[axis], SVNA_K(field->last[axis])), SV(invert)(SV(is_number)(ahead)));
    if (!SV(any)(turn)) return ahead;
    q[axis] = SV(sub)(layer, one);
    const SV(real) behind = SV(sub)(here, SV(field_value)(field, q));
    return SV(select)(turn, SV(select)(SV(is_number)(behind), behind, SVNA_K(0)), ahead);
}

SVNA_INLINE SV(real) SV(field_at)(const void *block, const SV(real) p[3], SV(real) * gradient) {
    const zs_field_data *field = (const zs_field_data *)block;
    SVNA_NO_UNROLL for (int axis = 0; axis < 3 && gradient; axis++) gradient[axis] =
        SV(field_partial_at)(field, p, axis);
    return SV(field_value)(field, p);
}

SVNA_INLINE SV(patch)
    SV(field_patch)(const void *block, const SV(real) lo[3], const SV(real) hi[3], int wants_slopes) {
    return SV(patch_on)((const zs_field_data *)block, lo, hi, wants_slopes);
}

/* Encloses b - a, for patches on two layers of the box from lo to hi. A sloped patch has its origin at lo. */
SVNA_INLINE SV(interval)
    SV(patch_difference)(SV(patch) a, SV(patch) b, const SV(real) lo[3], const SV(real) hi[3]) {
    SV(interval) z = SV(interval_of)(SV(sub_down)(b.rest_lo, a.rest_hi), SV(sub_up)(b.rest_hi, a.rest_lo));
    SVNA_NO_UNROLL for (int k = 0; k < 3; k++) {
        const SV(interval) twist =
            SV(interval_of)(SV(sub_down)(b.slope[k], a.slope[k]), SV(sub_up)(b.slope[k], a.slope[k]));
        z = SV(interval_add)(z,
                             SV(interval_mul)(twist, SV(interval_of)(SVNA_K(0), SV(sub_up)(hi[k], lo[k]))));
    }
    return SV(interval_narrow)(SV(interval_of)(SV(sub_down)(b.lo, a.hi), SV(sub_up)(b.hi, a.lo)), z.lo, z.hi);
}

/* The hull over every slab between two layers that the box touches, of which one stands for all beyond each
 * end of the grid. Over more than three slabs, no difference is larger than the field's range on them. A
 * layer on which the field is undefined bounds only a slab that the box does not enter, unless f is
 * flagged. */
SVNA_RARE SV(interval) SV(field_partial_on)(const zs_field_data *field, const SV(interval) box[3], int axis) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1), end = SVNA_K(field->last[axis]);
    SV(real) lo[3] = {box[0].lo, box[1].lo, box[2].lo}, hi[3] = {box[0].hi, box[1].hi, box[2].hi};
    const SV(mask) beyond = SV(either)(SV(le)(lo[axis], zero), SV(le)(end, hi[axis]));
    const SV(real) first = SV(max)(SV(sub)(SV(neg)(SV(floor)(SV(neg)(lo[axis]))), one), zero);
    const SV(real) last = SV(min)(SV(add)(SV(floor)(hi[axis]), one), end);
    const SV(mask) wide = SV(lt)(SVNA_K(3), SV(sub)(last, first));
    SV(interval)
    z = SV(interval_of)(SV(select)(beyond, zero, SV(infinity)()),
                        SV(select)(beyond, zero, SV(neg)(SV(infinity)())));
    lo[axis] = hi[axis] = first;
    SV(patch) before = SV(patch_on)(field, lo, hi, 1);
    SVNA_NO_UNROLL for (int slab = 0; slab < 3; slab++) {
        const SV(mask) counts = SV(both)(SV(lt)(lo[axis], last), SV(invert)(wide));
        if (!SV(any)(counts)) break;
        lo[axis] = hi[axis] = SV(add)(lo[axis], one);
        const SV(patch) after = SV(patch_on)(field, lo, hi, 1);
        const SV(interval) rise = SV(patch_difference)(before, after, lo, hi);
        z.lo = SV(select)(counts, SV(min)(z.lo, rise.lo), z.lo);
        z.hi = SV(select)(counts, SV(max)(z.hi, rise.hi), z.hi);
        before = after;
    }
    if (!SV(any)(wide)) return z;
    lo[axis] = first;
    hi[axis] = last;
    const SV(patch) all = SV(patch_on)(field, lo, hi, 0);
    const SV(real) most = SV(sub_up)(all.hi, all.lo);
    return SV(interval_of)(SV(select)(wide, SV(neg)(most), z.lo), SV(select)(wide, most, z.hi));
}

SVNA_LARGE SV(partials)
    SV(field_partials)(const void *block, const SV(real) lo[3], const SV(real) hi[3], unsigned int axes) {
    const SV(interval) box[3] = {SV(interval_of)(lo[0], hi[0]), SV(interval_of)(lo[1], hi[1]),
                                 SV(interval_of)(lo[2], hi[2])};
    const SV(patch) range = SV(field_patch)(block, lo, hi, 0);
    SV(partials) z = {range.lo, range.hi, {0}, {0}, range.flags};
    SVNA_NO_UNROLL for (int axis = 0; axis < 3; axis++) {
        if (!(axes >> axis & 1)) continue;
        const SV(interval) d = SV(field_partial_on)((const zs_field_data *)block, box, axis);
        z.least[axis] = d.lo;
        z.most[axis] = d.hi;
    }
    return z;
}
