/* Encloses a network on a box, by one pass forwards and one backwards.
 *
 * Forwards, each unit gets a polynomial in the box's coordinates, and a bound `err` on its residual, which is
 * its true value less that polynomial. A sum's residual is the weighted sum of its inputs' residuals, plus
 * rounding. A unit's residual is its slope times that of its sum, plus an error of its own. So the network's
 * residual is exactly the sum of each unit's own error times its influence, which is the derivative of the
 * linearised network by that unit.
 *
 * err follows the sizes of the weights, and so grows several times over in each layer. It only serves to
 * bound each unit's range, on which its own error depends. The backward pass finds the influences, in which
 * the weights cancel. That gives the bound of an affine form with a noise symbol for every unit, for the cost
 * of one more row. Partials are bounded in the same way: a unit's own error is then the swing of its slope
 * times the partial of its sum.
 *
 * Rounding: a layer's gain and floor pay for its sums, in all the rows together. An influence is a sum of
 * fewer than `units` products, and its rounding multiplies a residual, so `drift` times err pays for that. A
 * bound is a sum of positive terms, and SAFETY pays for its rounding. A gain's guard pays for flushed
 * weights. */
// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result): an int holds every index.

#define SAFETY SVNA_K(SVNA_PICK(1 + 0x1p-10, 1 + 0x1p-30))
#define ROW(name) (state + (name)*stride)

/* A point needs no slopes, and only the host makes Taylor models. */
enum { SV(on_point), SV(on_box), SV(for_partials), SV(for_model) };

/* The rows of the state, each with a number for every unit. A point has its err where the slopes would be.
 * Influences take the place of the centres, once those are used. */
enum {
    SV(row_centre),
    SV(row_slope),
    SV(row_err) = SV(row_slope) + 3,
    SV(row_slope_err), /* for partials; otherwise scratch */
    SV(row_gain),      /* the unit's slope */
    SV(row_own),       /* its own error */
    SV(row_size),      /* bounds its polynomial's terms and its residual together */
    SV(row_extra),     /* the own errors of three partials, or the squares and the cross terms of a model */
    SV(patch_rows) = SV(row_extra),
    SV(partials_rows) = SV(row_extra) + 3,
    SV(model_rows) = SV(row_extra) + 6
};

/* The polynomial's slopes are by the coordinates, or by the symbols in a model. */
typedef struct SV(network_bounds) {
    SV(real) centre, slope[3], extra[6], err;
} SV(network_bounds);

/* What bounds the inputs of a layer. */
typedef struct SV(layer_inputs) {
    SV(real) half[3], size, steepness, drift, underflow;
} SV(layer_inputs);

SVNA_INLINE const SV(real) * SV(layer_numbers)(const zs_network_data *net, const zs_network_layer *layer) {
    return (const SV(real) *)((const char *)net + net->numbers[SVNA_BITS / 64]) + layer->at;
}

/* The first layer has only three inputs, whatever its padding. */
SVNA_INLINE int SV(layer_reads)(const zs_network_layer *layer) {
    return layer->from + layer->inputs == ZS_UNIT_GROUP ? 3 : layer->inputs;
}

/* Adds the biases, and takes whole turns from angles that are too large for unit_at. That costs a few u,
 * which is nothing beside the rounding that such an angle has had. */
SVNA_INLINE void SV(add_biases)(const zs_network_layer *layer, const SV(real) *__restrict__ biases,
                                SV(real) *__restrict__ z) {
    SV(bits) huge = 0;
    for (int i = 0; i < layer->count; i++) {
        z[i] += biases[i];
        huge |= SV(to_bits)(SVNA_WAVE_LIMIT - SV(abs)(z[i]));
    }
    if (layer->activation != ZS_UNIT_SINE || !(huge >> (SVNA_BITS - 1))) return;
    SVNA_NO_UNROLL for (int i = 0; i < layer->count; i++) {
        if (!(SV(abs)(z[i]) > SVNA_WAVE_LIMIT)) continue;
        const SV(turns) t = SV(turns_of)(z[i]);
        z[i] = SV(fma)((SV(real))(t.count & 3), SVNA_HALF_PI_HEAD, t.rest);
    }
}

/* Takes a layer's units from their sums to their activations. `state` starts at its first unit. In a model a
 * sum is c + t with t = l + rest, where l is linear. The model keeps l^2 of t^2, and leaves out at most
 * r^2 - L^2 if |l| <= L and |t| <= r. */
SVNA_INLINE void SV(activate)(int task, int activation, const SV(real) * numbers, int count,
                              SV(layer_inputs) in, SV(real) * state, int stride) {
    const int row_err = task == SV(on_point) ? SV(row_slope) : SV(row_err);
    const int slopes = task == SV(on_point) ? 0 : 3, extras = task == SV(for_model) ? 6 : 0;
    ZS_INDEPENDENT for (int i = 0; i < count; i++) {
        /* One guard pays for 4,096 flushed weights, and a unit may have more. */
        const SV(real) gain = SV(flush_guard)(SV(flush_guard)(numbers[ZS_ROW_GAIN * count + i])),
                       c = ROW(SV(row_centre))[i];
        const SV(real) noise = SV(fma)(gain, in.size, numbers[ZS_ROW_FLOOR * count + i] + in.underflow);
        const SV(real) passed = ROW(row_err)[i], err = passed + noise;
        SV(real) s[3] = {0, 0, 0}, linear = 0, curved = 0;
        SVNA_UNROLL for (int k = 0; k < slopes; k++) {
            s[k] = ROW(SV(row_slope) + k)[i];
            linear = SV(fma)(SV(abs)(s[k]), in.half[k], linear);
        }
        SVNA_UNROLL for (int k = 0; k < extras; k++) curved += SV(abs)(ROW(SV(row_extra) + k)[i]);
        const SV(real) r = SV(fma)(linear + curved + err, SAFETY, 2 * SV(unit)() * SV(abs)(c));
        const SV(unit_model) g =
            SV(unit_model_on)(activation, c, r, numbers[ZS_ROW_LEAK * count + i], task == SV(for_model));
        const SV(real) a = SV(abs)(g.slope), bend = extras ? SV(abs)(g.bend) : 0;
        const SV(real) own = extras ? g.err + bend * (r - linear) * (r + linear) : g.err;
        ROW(SV(row_centre))[i] = g.value;
        ROW(row_err)[i] = SV(fma)(a, err, own) * SAFETY;
        ROW(SV(row_gain))[i] = g.slope;
        ROW(SV(row_own))[i] = SV(fma)(a, SV(fma)(in.drift, passed, noise), own);
        ROW(SV(row_size))[i] = SV(abs)(g.value) + (extras ? a + bend * r : a) * r + own;
        SVNA_UNROLL for (int k = 0; k < slopes; k++) ROW(SV(row_slope) + k)[i] = g.slope * s[k];
        SVNA_UNROLL for (int k = 0; k < extras; k++) ROW(SV(row_extra) + k)[i] =
            g.slope * ROW(SV(row_extra) + k)[i] +
            g.bend * (k < 3 ? s[k % 3] * s[k % 3] : 2 * s[(k + 1) % 3] * s[(k + 2) % 3]);
        if (task != SV(for_partials)) continue;
        const SV(real) slope_passed = ROW(SV(row_slope_err))[i];
        const SV(real) slope_noise = SV(fma)(gain, in.steepness, in.underflow);
        const SV(real) slope_err = slope_passed + slope_noise;
        const SV(real) shared =
            SV(fma)(g.swing, slope_err, a * SV(fma)(in.drift, slope_passed, slope_noise)) + in.underflow;
        const SV(real) steepest = SV(max)(SV(max)(SV(abs)(s[0]), SV(abs)(s[1])), SV(abs)(s[2]));
        SVNA_UNROLL for (int k = 0; k < 3; k++) ROW(SV(row_extra) + k)[i] =
            SV(fma)(g.swing, SV(abs)(s[k]), shared);
        ROW(SV(row_slope_err))[i] = (SV(fma)(g.swing, steepest, shared) + a * slope_err) * SAFETY;
    }
}

/* Sets the rows of one layer. */
SVNA_INLINE void SV(bound_layer)(int task, const zs_network_layer *layer, const SV(real) * numbers,
                                 SV(layer_inputs) in, SV(real) * state, int stride) {
    const int count = layer->count, reads = SV(layer_reads)(layer), absolute = 1 + (task == SV(for_partials));
    const SV(real) *weights = numbers + ZS_ROW_WEIGHTS * count;
    SV(multiply)
    ((task == SV(on_point) ? 1 : 4) + absolute, absolute, weights, reads, count, state + layer->from,
     state + layer->first, stride);
    if (task == SV(for_model)) SV(multiply)
    (6, 0, weights, reads, count, ROW(SV(row_extra)) + layer->from, ROW(SV(row_extra)) + layer->first,
     stride);
    state += layer->first;
    SV(add_biases)(layer, numbers, state);
#define ACTIVATE(name)                                                                                       \
    if (layer->activation == ZS_UNIT_##name)                                                                 \
        SV(activate)(task, ZS_UNIT_##name, numbers, count, in, state, stride);
    ZS_UNITS(ACTIVATE)
#undef ACTIVATE
}

/* Puts the influences in the first row. The coordinates have no residual, so they need none. */
SVNA_INLINE void SV(find_influences)(const zs_network_data *net, SV(real) * state, int stride) {
    const zs_network_layer *layers = (const zs_network_layer *)(net + 1), *last = layers + net->hidden_layers;
    SV(real) *scaled = ROW(SV(row_size)), *passed = ROW(SV(row_slope));
    const SV(real) *weights = SV(layer_numbers)(net, last) + ZS_ROW_WEIGHTS;
    for (int i = 0; i < last->from; i++) state[i] = 0;
    ZS_INDEPENDENT for (int i = 0; i < last->inputs; i++) state[last->from + i] = weights[i];
    for (int i = last->from + last->inputs; i < net->units; i++) state[i] = 0;
    SVNA_NO_UNROLL for (const zs_network_layer *layer = last - 1; layer > layers; layer--) {
        const int first = layer->first, count = layer->count, from = layer->from, inputs = layer->inputs;
        if (SV(layer_reads)(layer) == 3) continue;
        ZS_INDEPENDENT for (int i = 0; i < count; i++) scaled[i] =
            state[first + i] * ROW(SV(row_gain))[first + i];
        SV(multiply)
        (1, 0, SV(layer_numbers)(net, layer) + (ZS_ROW_WEIGHTS + inputs) * count, count, inputs, scaled,
         passed, 0);
        ZS_INDEPENDENT for (int j = 0; j < inputs; j++) state[from + j] += passed[j];
    }
}

/* The box is middle +- half, and the state has the task's rows. A result that is not finite means nothing.
 * For partials, the first three of `extra` bound the errors of the slopes. */
SVNA_INLINE SV(network_bounds)
    SV(network_bound)(int task, const zs_network_data *net, const SV(real) middle[3], const SV(real) half[3],
                      SV(real) * state) {
    const zs_network_layer *layers = (const zs_network_layer *)(net + 1), *last = layers + net->hidden_layers;
    const int stride = net->units;
    const int extras = task == SV(for_model) ? 6 : 0;
    SVNA_UNROLL for (int row = 0; row < SV(model_rows); row++) {
        if (row > SV(row_slope_err) && (row < SV(row_extra) || !extras)) continue;
        for (int i = 0; i < ZS_UNIT_GROUP; i++) ROW(row)[i] = 0;
    }
    SV(layer_inputs) in = {{1, 1, 1}, 0, 0, 2 * (SV(real))stride * SV(unit)(), 0};
    SV(real) reach = 0, hidden_size = 0, hidden_steepness = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        ROW(SV(row_centre))[k] = middle[k];
        if (task != SV(on_point)) ROW(SV(row_slope) + k)[k] = extras ? half[k] : 1;
        if (!extras) in.half[k] = half[k];
        reach = SV(max)(reach, SV(abs)(middle[k]) + half[k]);
    }
    in.underflow = SVNA_K(SVNA_PICK(0x1p-90, 0x1p-900)) * (1 + reach);
    SVNA_NO_UNROLL for (const zs_network_layer *layer = layers; layer <= last; layer++) {
        in.size = SV(max)(layer->from ? 0 : reach, hidden_size);
        in.steepness = SV(max)(layer->from ? 0 : 1, hidden_steepness);
        if (layer == last) break;
        SV(bound_layer)(task, layer, SV(layer_numbers)(net, layer), in, state, stride);
        hidden_size = SV(largest_of)(hidden_size, ROW(SV(row_size)) + layer->first, layer->count);
        if (task != SV(for_partials)) continue;
        ZS_INDEPENDENT for (int i = layer->first; i < layer->first + layer->count; i++) ROW(SV(row_size))[i] =
            SV(abs)(ROW(SV(row_slope))[i]) + SV(abs)(ROW(SV(row_slope) + 1)[i]) +
            SV(abs)(ROW(SV(row_slope) + 2)[i]) + ROW(SV(row_slope_err))[i];
        hidden_steepness = SV(largest_of)(hidden_steepness, ROW(SV(row_size)) + layer->first, layer->count);
    }
    const SV(real) *numbers = SV(layer_numbers)(net, last), *weights = numbers + ZS_ROW_WEIGHTS;
    SV(network_bounds) z = {0, {0, 0, 0}, {0, 0, 0, 0, 0, 0}, 0};
    z.centre = SV(dot)(0, weights, ROW(SV(row_centre)) + last->from, last->inputs) + numbers[ZS_ROW_BIAS];
    SVNA_UNROLL for (int k = 0; k < 3; k++) if (task != SV(on_point)) z.slope[k] =
        SV(dot)(0, weights, ROW(SV(row_slope) + k) + last->from, last->inputs);
    SVNA_UNROLL for (int k = 0; k < extras; k++) z.extra[k] =
        SV(dot)(0, weights, ROW(SV(row_extra) + k) + last->from, last->inputs);
    const SV(real) noise = numbers[ZS_ROW_GAIN] * in.size + numbers[ZS_ROW_FLOOR] + in.underflow;
    SV(find_influences)(net, state, stride);
    /* An influence that underflows is off by less than tiny, and multiplies no more than a unit's size. */
    const int first = ZS_UNIT_GROUP, hidden = stride - first;
    z.err = (SV(dot)(1, state + first, ROW(SV(row_own)) + first, hidden) + noise + in.underflow * in.size) *
            SAFETY;
    SVNA_UNROLL for (int k = 0; k < 3; k++) if (task == SV(for_partials)) z.extra[k] =
        (SV(dot)(1, state + first, ROW(SV(row_extra) + k) + first, hidden) +
         (numbers[ZS_ROW_GAIN] + in.underflow) * in.steepness) *
        SAFETY;
    return z;
}

#undef SAFETY
#undef ROW
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)
