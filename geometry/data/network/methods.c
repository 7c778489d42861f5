#include "geometry/data/vectorised.h"

#include "geometry/data/network/network.h"
#include "geometry/eval/taylor.h"

#define SVNA_BITS 32
#define SV(name) svna_f32_##name
#include "geometry/data/network/body.inl"

#include "geometry/data/next_precision.inl"

#include "geometry/data/network/body.inl"

/* Four points at a time share each load of a weight. */
#define DEFINE_VALUES(bits, T)                                                                               \
    ZS_DEFINE_METHODS(network, bits, T)                                                                      \
    ZS_METHOD values_in_fours##bits(const void *block, int count, const T *points, T *out, T *gradients) {   \
        _Alignas(32) T state[4 * ZS_NETWORK_UNITS];                                                          \
        for (; count >= 4 && !gradients; count -= 4, points += 12, out += 4)                                 \
            svna_f##bits##_network_rows(4, 0, block, points, state, out);                                    \
        values##bits(block, count, points, out, gradients);                                                  \
    }
DEFINE_VALUES(32, float)
DEFINE_VALUES(64, double)

/* A piecewise linear network has no more to tell than its patch does. */
SVNA_RARE bool expand(const void *block, const double centre[3], const double half[3], zs_taylor *model) {
    const zs_network_data *net = block;
    if (!net->is_curved) return false;
    _Alignas(32) double state[SV(model_rows) * ZS_NETWORK_UNITS];
    const SV(network_bounds) b = SV(network_bound)(SV(for_model), net, centre, half, state);
    *model = (zs_taylor){.centre = b.centre, .err = b.err, .range = {net->range[0], net->range[1], 0}};
    for (int k = 0; k < 3; k++) {
        model->slope[k] = b.slope[k];
        model->square[k] = b.extra[k];
        model->cross[k] = b.extra[3 + k];
    }
    return true;
}

const zs_data_kind zs_network_kind = {"network",
                                      {patches32, partials32, values_in_fours32},
                                      {patches64, partials64, values_in_fours64},
                                      .expand = expand};
