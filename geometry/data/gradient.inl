/* The operation SAMPLE for the types of geometry/eval/gradient.inl. Include that and sample.inl first, and
 * define data_partials. */

SVNA_LARGE SV(slope) SV(slope_sample)(const zs_data_view *data, SV(slope) x, SV(slope) y, SV(slope) z) {
    const SV(real) p[3] = {x.f, y.f, z.f};
    SV(real) gradient[3];
    SV(slope) sum = SV(slope_constant)(SV(data_at)(data, p, gradient));
    if (x.symbols) sum = SV(slope_chain)(sum, x, gradient[0]);
    if (y.symbols) sum = SV(slope_chain)(sum, y, gradient[1]);
    if (z.symbols) sum = SV(slope_chain)(sum, z, gradient[2]);
    return sum;
}

SVNA_LARGE SV(slopes) SV(slopes_sample)(const zs_data_view *data, SV(slopes) x, SV(slopes) y, SV(slopes) z) {
    const SV(real) lo[3] = {x.f.lo, y.f.lo, z.f.lo}, hi[3] = {x.f.hi, y.f.hi, z.f.hi};
    const SV(partials) d =
        SV(data_partials)(data, lo, hi, (x.symbols ? 1u : 0) | (y.symbols ? 2u : 0) | (z.symbols ? 4u : 0));
    const SV(interval) f = SV(interval_flagged)(d.lo, d.hi, d.flags | x.f.flags | y.f.flags | z.f.flags);
    SV(slopes) sum = SV(slopes_constant)(SV(interval_normal)(f));
    if (x.symbols)
        sum = SV(slopes_chain)(sum, x, SV(interval_normal)(SV(interval_of)(d.least[0], d.most[0])));
    if (y.symbols)
        sum = SV(slopes_chain)(sum, y, SV(interval_normal)(SV(interval_of)(d.least[1], d.most[1])));
    if (z.symbols)
        sum = SV(slopes_chain)(sum, z, SV(interval_normal)(SV(interval_of)(d.least[2], d.most[2])));
    return sum;
}
