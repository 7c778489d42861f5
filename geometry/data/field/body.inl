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
    const int axes = gradient ? 3 : 0;
    SVNA_NO_UNROLL for (int axis = 0; axis < axes; axis++) gradient[axis] =
        SV(field_partial_at)(field, p, axis);
    return SV(field_value)(field, p);
}

SVNA_INLINE SV(patch)
    SV(field_patch)(const void *block, const SV(real) lo[3], const SV(real) hi[3], int wants_slopes) {
    return SV(patch_on)((const zs_field_data *)block, lo, hi, wants_slopes);
}

/* The most slabs, and the most samples along each other axis, whose differences are taken one by one. */
#define MOST_SLABS 5
#define MOST_ACROSS 6

/* Adds the partial between two layers to `rises`, and raises *size to the samples'. The window lies in the
 * first layer, from the sample `start`, and strides[2] leads to the second. The partial is bilinear in the
 * differences of samples, so it lies within their hull, and in a small window it is extreme at knots. */
SVNA_INLINE void SV(slab_rises)(SV(hull) * rises, SV(real) * size, const zs_field_data *field,
                                const SV(sample_window) * w, const int n[3], unsigned long long start,
                                const unsigned long long strides[3]) {
#define RISE(to, i, j)                                                                                       \
    const unsigned long long at = start + (i)*strides[0] + (j)*strides[1];                                   \
    const SV(real) below = SV(field_number)(field, at), above = SV(field_number)(field, at + strides[2]);    \
    *size = SV(max)(SV(abs)(below), SV(max)(SV(abs)(above), *size));                                         \
    to = SV(sub)(above, below)
    SV(real) v[NEAR * NEAR * NEAR] = {0};
    if (n[0] > NEAR || n[1] > NEAR) {
        for (int j = 0; j < n[1]; j++)
            for (int i = 0; i < n[0]; i++) {
                RISE(v[0], i, j);
                SV(hull_add)(rises, v[0]);
            }
        return;
    }
    EACH_KNOT(i, j, k, n) {
        RISE(v[KNOT(i, j, k)], i, j);
    }
    SVNA_UNROLL for (int axis = 0; axis < 2; axis++) SV(knots_narrow)(v, w, n, axis);
    EACH_KNOT(i, j, k, n) SV(hull_add)(rises, v[KNOT(i, j, k)]);
#undef RISE
}

/* The hull over every slab between two layers that the box touches, of which one stands for all beyond each
 * end of the grid. On a larger box, no difference is larger than the field's range on those slabs. A missing
 * sample bounds only a slab that the box does not enter, unless f is flagged, so it is passed over.
 * Rounding: let the samples be at most S in size. A difference is off by 2 u S for reading them and 2 u S for
 *           subtracting. Each of two lerps adds 10 u S, as in patch_near. That is charged as 32 u S, and tiny
 *           pays for underflows. Nothing overflows while S is below 2^-10 of the largest number. */
SVNA_RARE SV(interval)
    SV(field_partial_on)(const zs_field_data *field, const SV(real) lo[3], const SV(real) hi[3], int axis) {
    const SV(real) zero = SVNA_K(0), one = SVNA_K(1);
    const int beyond = SV(le)(lo[axis], zero) || SV(le)(SVNA_K(field->last[axis]), hi[axis]);
    const SV(real) first = SV(field_clamp)(field, axis, SV(sub)(SV(neg)(SV(floor)(SV(neg)(lo[axis]))), one));
    const SV(real) last = SV(field_clamp)(field, axis, SV(add)(SV(floor)(hi[axis]), one));
    const int u = axis == 0 ? 1 : 0, v = axis == 2 ? 1 : 2, slabs = (int)last - (int)first;
    SV(sample_window) w;
    const int n[3] = {SV(window_set)(&w, 0, field, u, lo[u], hi[u]),
                      SV(window_set)(&w, 1, field, v, lo[v], hi[v]), 1};
    if (slabs <= 0) return SV(interval_of)(zero, zero);
    if (slabs > MOST_SLABS || n[0] > MOST_ACROSS || n[1] > MOST_ACROSS) {
        SV(real) from[3] = {lo[0], lo[1], lo[2]}, to[3] = {hi[0], hi[1], hi[2]};
        from[axis] = first;
        to[axis] = last;
        const SV(patch) all = SV(patch_on)(field, from, to, 0);
        const SV(real) most = SV(sub_up)(all.hi, all.lo);
        return SV(interval_of)(SV(neg)(most), most);
    }
    const unsigned long long strides[3] = {SV(field_place)(field, 0, u == 0, u == 1, 0),
                                           SV(field_place)(field, 0, 0, v == 1, v == 2),
                                           SV(field_place)(field, 0, axis == 0, axis == 1, axis == 2)};
    unsigned long long start =
        w.first[0] * strides[0] + w.first[1] * strides[1] + (unsigned int)first * strides[2];
    SV(hull) rises = SV(hull_empty)();
    SV(real) size = zero;
    SVNA_NO_UNROLL for (int slab = 0; slab < slabs; slab++, start += strides[2])
        SV(slab_rises)(&rises, &size, field, &w, n, start, strides);
    if (!SV(lt)(size, SVNA_K(SVNA_PICK(0x1p117, 0x1p1013))))
        return SV(interval_of)(SV(neg)(SV(infinity)()), SV(infinity)());
    if (beyond || SV(lt)(rises.hi, rises.lo)) SV(hull_add)(&rises, zero);
    const SV(real) slack = SV(add)(SV(units_of)(32, size), SV(underflow)());
    return SV(interval_of)(SV(sub_down)(rises.lo, slack), SV(add_up)(rises.hi, slack));
}

SVNA_LARGE SV(partials)
    SV(field_partials)(const void *block, const SV(real) lo[3], const SV(real) hi[3], unsigned int axes) {
    const SV(patch) range = SV(field_patch)(block, lo, hi, 0);
    SV(partials) z = {range.lo, range.hi, {0}, {0}, range.flags};
    SVNA_NO_UNROLL for (int axis = 0; axis < 3; axis++) {
        if (!(axes >> axis & 1)) continue;
        const SV(interval) d = SV(field_partial_on)((const zs_field_data *)block, lo, hi, axis);
        z.least[axis] = d.lo;
        z.most[axis] = d.hi;
    }
    return z;
}

#undef MOST_SLABS
#undef MOST_ACROSS
#undef NEAR
#undef EACH_KNOT
#undef KNOT
