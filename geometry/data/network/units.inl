/* The activations of a network, and their expansions on an interval. Every operation rounds to nearest, and
 * none is contracted. Choices are made by selection, so that a loop over units can be vectorised. */

/* An activation and its first two derivatives. Those of a smooth one are within 8 u (1 + |value|), 16 u and
 * 32 u, since svna's kernels are good to 4 u. */
typedef struct SV(unit_point) {
    SV(real) value, slope, second;
} SV(unit_point);

/* SiLU and GELU are z S(z), where S(z) + S(-z) = 1. So they are max(z, 0) less a dip of a S(-a), for a = |z|.
 * Rounding: beyond the limit of a, the dip and its derivatives are far below u. Each term is below 1, and is
 *           good to 12 u and 3 u times its exponent. A leak within u / 2 moves them by less than 5 u. */
SVNA_INLINE SV(unit_point) SV(gated_at)(int activation, SV(real) z, SV(real) leak) {
    const SV(real) a = SV(min)(SV(abs)(z), activation == ZS_UNIT_SILU ? 48 : 10), square = a * a;
    SV(real) tail, density, second; /* S(-a), S'(a), and the activation's second derivative */
    if (activation == ZS_UNIT_SILU) {
        const SV(real) cubic = leak * square, rate = SV(fma)(3, cubic, 1),
                       e = SV(decay)(SV(fma)(cubic, a, a));
        const SV(real) rest = SV(div)(1, 1 + e);
        tail = e * rest;
        density = tail * rest * rate;
        second = tail * rest * SV(fma)(12, cubic, 2) - density * a * rate * (rest - tail);
    } else { /* as in svna's gauss_tail */
        const SV(real) b = a * SVNA_ROOT_HALF, e = SV(decay)(square / 2);
        tail = e * SV(div)(SV(erfc_polynomial)(SV(div)(b - 3, b + 3)), SV(fma)(2, b, SVNA_K(1.5)));
        density = e * SVNA_K(0.3989422804014327);
        second = density * (2 - square);
    }
    const SV(real) dip_slope = tail - a * density;
    const SV(unit_point) g = {SV(max)(z, 0) - a * tail, SV(select)(z < 0, dip_slope, 1 - dip_slope), second};
    return g;
}

/* An angle must be at most SVNA_WAVE_LIMIT in size, so that it is reduced as in turns_of. */
SVNA_INLINE SV(unit_point) SV(unit_at)(int activation, SV(real) z, SV(real) leak) {
    if (activation >= ZS_UNIT_SILU) return SV(gated_at)(activation, z, leak);
    SV(unit_point) g = {SV(select)(z < 0, leak * z, z), SV(select)(z < 0, leak, 1), 0};
    if (activation == ZS_UNIT_TANH) {
        const SV(real) e = SV(decay)(2 * SV(abs)(z));
        g.value = SV(times_sign)(SV(div)(1 - e, 1 + e), z);
        g.slope = 1 - g.value * g.value;
        g.second = -2 * g.value * g.slope;
    } else if (activation == ZS_UNIT_SINE) {
        const SV(real) shifted = SV(fma)(z, SVNA_INVERSE_HALF_PI, SV(integer_shift)());
        const SV(real) minus_k = SV(integer_shift)() - shifted;
        const SV(real) r = SV(fma)(minus_k, SVNA_HALF_PI_MIDDLE, SV(fma)(minus_k, SVNA_HALF_PI_HEAD, z));
        const SV(turns) t = {SV(fma)(minus_k, SVNA_HALF_PI_TAIL, r), SV(to_bits)(shifted)};
        g.value = SV(wave_kernel)(t, 0).value;
        g.slope = SV(wave_kernel)(t, 1).value;
        g.second = -g.value;
    } else if (activation == ZS_UNIT_SOFTPLUS) {
        const SV(real) e = SV(decay)(SV(abs)(z)), w = 1 + e;
        g.value = SV(max)(z, 0) + (SV(log_kernel)(w) + (e - (w - 1)));
        g.slope = SV(div)(SV(select)(z < 0, e, 1), w);
        g.second = g.slope * (1 - g.slope);
    }
    return g;
}

/* For |t| <= r, the activation of c + t is within err of value + slope t + bend t^2, and its derivative is
 * within `swing` of slope. */
typedef struct SV(unit_model) {
    SV(real) value, slope, bend, err, swing;
} SV(unit_model);

/* For any share from 0 to 1, max(z, 0) - share z lies between 0 and its values at the ends. This share makes
 * those equal. Each end is good to 2 u (|c| + r), and the leak to 8 u. */
SVNA_INLINE SV(unit_model) SV(relu_model)(SV(real) c, SV(real) r, SV(real) leak) {
    const SV(real) lo = c - r, hi = c + r, share = SV(min)(SV(max)(SV(div)(hi, hi - lo), 0), 1);
    const SV(real) gap = (1 - leak) / 2 * SV(max)(hi * (1 - share), -lo * share);
    const SV(real) slope = SV(fma)(1 - leak, share, leak);
    const SV(real) swing = SV(select)(SV(abs)(c) <= r, (1 - leak) * SV(max)(share, 1 - share), 0);
    const SV(unit_model) g = {SV(fma)(slope, c, gap), slope, 0, gap + 32 * SV(unit)() * (SV(abs)(c) + r),
                              swing + 16 * SV(unit)()};
    return g;
}

/* Narrow:   Taylor's theorem at c, with a bound on the third derivative. Without `bends`, t^2 is taken as
 *           r^2 / 2, give or take as much.
 * Wide:     with d = |c| - r, tanh is within 2 exp(-2 d) of the sign of c, and its first and third
 *           derivatives are at most 4 and 16 times exp(-2 d). Softplus exceeds max(z, 0) by at most exp(-d),
 *           which also bounds its third derivative and the difference of their slopes. The dip of SiLU is at
 *           most 0.279, its slope 1/2 and its third derivative 0.309, and all three are at most
 *           0.67 exp(-d / 2). For GELU those are 0.17, 1/2, 0.779 and 0.94 exp(-d^2 / 4).
 * The dip:  it is a S(-a), and its slope S(-a) - a S'(a) is at most the larger of those two terms.
 *           For GELU, with the density p, the dip peaks at 0.169971 and is at most p(a), by Mills' ratio.
 *           S(-a) is at most exp(-a^2 / 2) / 2, and a p(a) at most 0.343 exp(-a^2 / 4). The third derivative
 *           is a (a^2 - 4) p(a), greatest in size where 2 a^2 = 7 - sqrt(33), at 0.77877. Times exp(a^2 / 4)
 *           it is greatest where a^2 = 5 - sqrt(17), at 0.93705.
 *           For SiLU, S(-a) is at most exp(-a / 2) / 2. The test network_dips proves the rest on intervals,
 * for a up to 40 and every leak. Beyond that, each is a polynomial in h = a + leak a^3 times exp(-h).
 * Rounding: the last terms pay for unit_at twice, since a value at a point must lie within the model too.
 *           The caller pays for relative errors in err and swing. */
SVNA_INLINE SV(unit_model)
    SV(unit_model_on)(int activation, SV(real) c, SV(real) r, SV(real) leak, int bends) {
    if (activation == ZS_UNIT_RELU) return SV(relu_model)(c, r, leak);
    const SV(unit_point) g = SV(unit_at)(activation, c, leak);
    const SV(real) u = SV(unit)(), d = SV(max)(SV(abs)(c) - r, 0);
    SV(unit_model) wide = {0, 0, 0, 1, 1};
    SV(real) third = SV(min)(SV(abs)(g.slope) + 16 * u + r, 1);
    if (activation == ZS_UNIT_TANH) {
        const SV(real) e = SV(decay)(2 * d) + u;
        third = SV(min)(16 * e, 2);
        wide.err = SV(select)(d > 0, e, 1);
        wide.value = SV(times_sign)(1 - wide.err, c);
        wide.swing = SV(min)(4 * e, 1);
    } else if (activation == ZS_UNIT_SOFTPLUS) {
        const SV(real) e = SV(decay)(d) + u, bulge = SV(min)(e, SVNA_K(0.6932)) / 2;
        third = SV(min)(e, SVNA_K(0.0963));
        wide = SV(relu_model)(c, r, 0);
        wide.value += bulge;
        wide.err += bulge;
        wide.swing = SV(min)(wide.swing + e, 1);
    } else if (activation >= ZS_UNIT_SILU) {
        const int is_silu = activation == ZS_UNIT_SILU;
        const SV(real) e = SVNA_K(is_silu ? 0.67 : 0.94) * SV(decay)(is_silu ? d / 2 : d * d / 4) + u;
        const SV(real) dip = SV(min)(e, SVNA_K(is_silu ? 0.279 : 0.17)) / 2;
        third = SV(min)(e, SVNA_K(is_silu ? 0.309 : 0.779));
        wide = SV(relu_model)(c, r, 0);
        wide.value -= dip;
        wide.err += dip;
        wide.swing += SV(min)(e, SVNA_K(0.5));
    }
    const SV(real) lift = bends ? 0 : g.second * r * r / 4, rounding = 64 * u * r * (1 + r);
    const SV(real) err = SV(abs)(lift) + third * r * r * r * SVNA_K(0.1667) + rounding;
    const SV(real) swing = (SV(abs)(g.second) + third * r / 2) * r + 32 * u * (1 + r);
    const SV(mask) is_narrow = (bends ? err + SV(abs)(g.second) * r * r / 4 : err) < wide.err;
    const SV(unit_model)
        model = {SV(select)(is_narrow, g.value + lift, wide.value),
                 SV(select)(is_narrow, g.slope, wide.slope), SV(select)(is_narrow, g.second / 2, 0),
                 SV(select)(is_narrow, err, wide.err) + 20 * u * (1 + SV(abs)(g.value)),
                 SV(select)(is_narrow, swing, wide.swing)};
    return model;
}
