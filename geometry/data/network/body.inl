/* The functions of geometry/data/view.h for a neural network. */
// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): an int holds every index.
#include "geometry/data/decay.inl"
#include "geometry/data/network/data.h"

/* No turn of the loop that follows reads what another writes. */
#if !defined(ZS_VECTORISED) || defined(__clang__)
#define ZS_INDEPENDENT
#else
#define ZS_INDEPENDENT _Pragma("GCC ivdep")
#endif
/* A back end that compiles this before it knows the model lends a stack of the right size. */
#ifdef ZS_LENT_STACK
#define STATE(rows) ZS_LENT_STACK(state, rows)
#else
#define STATE(rows) __attribute__((aligned(32))) SV(real) state[(rows)*ZS_NETWORK_UNITS]
#endif

#include "geometry/data/network/product.inl"
#include "geometry/data/network/units.inl"

#include "geometry/data/network/bounds.inl"

/* ---- Values. ---- */

SVNA_INLINE void SV(activate_values)(int activation, int with_gradient, const SV(real) * leaks, int count,
                                     SV(real) * z, int stride) {
    ZS_INDEPENDENT for (int i = 0; i < count; i++) {
        const SV(unit_point) g = SV(unit_at)(activation, z[i], leaks[i]);
        z[i] = g.value;
        SVNA_UNROLL for (int k = 1; k <= 3 * with_gradient; k++) z[k * stride + i] *= g.slope;
    }
}

/* Takes rows of coordinates to their values. With a gradient, the rows are a point and the three axes. */
SVNA_INLINE void SV(network_rows)(int rows, int with_gradient, const zs_network_data *net,
                                  const SV(real) * points, SV(real) * state, SV(real) * out) {
    const zs_network_layer *layers = (const zs_network_layer *)(net + 1), *last = layers + net->hidden_layers;
    const int stride = net->units, values = with_gradient ? 1 : rows;
    for (int r = 0; r < rows; r++) {
        for (int i = 0; i < ZS_UNIT_GROUP; i++) state[r * stride + i] = 0;
        for (int k = 0; k < 3; k++) state[r * stride + k] = points[3 * r + k];
    }
    SVNA_NO_UNROLL for (const zs_network_layer *layer = layers; layer < last; layer++) {
        const int count = layer->count;
        const SV(real) *numbers = SV(layer_numbers)(net, layer), *leaks = numbers + ZS_ROW_LEAK * count;
        SV(multiply)
        (rows, 0, numbers + ZS_ROW_WEIGHTS * count, SV(layer_reads)(layer), count, state + layer->from,
         state + layer->first, stride);
        SVNA_NO_UNROLL for (int r = 0; r < values; r++) {
            SV(real) *z = state + r * stride + layer->first;
            SV(add_biases)(layer, numbers, z);
#define ACTIVATE(name)                                                                                       \
    if (layer->activation == ZS_UNIT_##name)                                                                 \
        SV(activate_values)(ZS_UNIT_##name, with_gradient, leaks, count, z, stride);
            ZS_UNITS(ACTIVATE)
#undef ACTIVATE
        }
    }
    const SV(real) *numbers = SV(layer_numbers)(net, last);
    SVNA_NO_UNROLL for (int r = 0; r < rows; r++) {
        const SV(real) *p = points + 3 * r;
        out[r] = SV(dot)(0, numbers + ZS_ROW_WEIGHTS, state + r * stride + last->from, last->inputs);
        if (r < values) out[r] += numbers[ZS_ROW_BIAS];
        if (!(SV(is_number)(p[0]) && SV(is_number)(p[1]) && SV(is_number)(p[2]))) out[r] = SV(nan)();
    }
}

SVNA_RARE SV(real) SV(network_at)(const void *block, const SV(real) p[3], SV(real) * gradient) {
    const SV(real) rows[12] = {p[0], p[1], p[2], 1, 0, 0, 0, 1, 0, 0, 0, 1};
    SV(real) out[4];
    STATE(4);
    if (!gradient) {
        SV(network_rows)(1, 0, (const zs_network_data *)block, p, state, out);
        return out[0];
    }
    SV(network_rows)(4, 1, (const zs_network_data *)block, rows, state, out);
    for (int k = 0; k < 3; k++) gradient[k] = out[k + 1];
    return out[0];
}

/* ---- Enclosures. ---- */

/* Returns whether the box is bounded. */
SVNA_INLINE int SV(network_box)(const SV(real) lo[3], const SV(real) hi[3], SV(real) middle[3],
                                SV(real) half[3]) {
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        middle[k] = SV(flushed)((lo[k] + hi[k]) / 2);
        half[k] = SV(max)(SV(sub_up)(hi[k], middle[k]), SV(sub_up)(middle[k], lo[k]));
    }
    return SV(is_finite)(middle[0] + middle[1] + middle[2] + half[0] + half[1] + half[2]);
}

/* A patch with the range of the whole network, narrowed by the bounds if they are finite. */
SVNA_INLINE SV(patch) SV(network_patch_of)(const zs_network_data *net, const SV(network_bounds) * b,
                                           const SV(real) middle[3], const SV(real) half[3]) {
    SV(patch) z = {net->range[0], net->range[1], net->range[0], net->range[1], {0, 0, 0}, {0, 0, 0}, 0};
    if (!b) return z;
    SV(real) reach = b->err;
    SVNA_UNROLL for (int k = 0; k < 3; k++) reach = SV(fma)(SV(abs)(b->slope[k]), half[k], reach);
    reach *= 1 + 8 * SV(unit)();
    if (!SV(is_finite)(b->centre + reach)) return z;
    z.lo = SV(max)(SV(sub_down)(b->centre, reach), z.lo);
    z.hi = SV(min)(SV(add_up)(b->centre, reach), z.hi);
    z.rest_lo = SV(sub_down)(b->centre, b->err);
    z.rest_hi = SV(add_up)(b->centre, b->err);
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        z.origin[k] = middle[k];
        z.slope[k] = b->slope[k];
    }
    return z;
}

SVNA_RARE SV(patch)
    SV(network_patch)(const void *block, const SV(real) lo[3], const SV(real) hi[3], int wants_slopes) {
    const zs_network_data *net = (const zs_network_data *)block;
    SV(real) middle[3], half[3];
    STATE(SV(patch_rows));
    (void)wants_slopes;
    if (!SV(network_box)(lo, hi, middle, half)) return SV(network_patch_of)(net, 0, middle, half);
    const SV(network_bounds) b = half[0] + half[1] + half[2] > 0
                                     ? SV(network_bound)(SV(on_box), net, middle, half, state)
                                     : SV(network_bound)(SV(on_point), net, middle, half, state);
    return SV(network_patch_of)(net, &b, middle, half);
}

SVNA_RARE SV(partials)
    SV(network_partials)(const void *block, const SV(real) lo[3], const SV(real) hi[3], unsigned int axes) {
    const zs_network_data *net = (const zs_network_data *)block;
    const SV(real) most = SV(infinity)();
    SV(partials) z = {net->range[0], net->range[1], {-most, -most, -most}, {most, most, most}, 0};
    SV(real) middle[3], half[3];
    STATE(SV(partials_rows));
    (void)axes;
    if (!SV(network_box)(lo, hi, middle, half)) return z;
    const SV(network_bounds) b = SV(network_bound)(SV(for_partials), net, middle, half, state);
    const SV(patch) patch = SV(network_patch_of)(net, &b, middle, half);
    z.lo = patch.lo;
    z.hi = patch.hi;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        if (!SV(is_finite)(b.err + b.slope[k] + b.extra[k])) continue;
        z.least[k] = SV(sub_down)(b.slope[k], b.extra[k]);
        z.most[k] = SV(add_up)(b.slope[k], b.extra[k]);
    }
    return z;
}

#undef STATE
#undef ZS_INDEPENDENT
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)
