/* The operation SAMPLE, as KIND_sample(data, x, y, z) for each kind of number. The includer must first define
 * data_patch and data_at, which call the functions that view.h describes. */

SVNA_INLINE SV(patch) SV(patch_within)(const zs_data_view *data, SV(interval) x, SV(interval) y,
                                       SV(interval) z, int wants_slopes) {
    const SV(real) lo[3] = {x.lo, y.lo, z.lo}, hi[3] = {x.hi, y.hi, z.hi};
    SV(patch) patch = SV(data_patch)(data, lo, hi, wants_slopes);
    patch.flags = patch.flags | x.flags | y.flags | z.flags;
#if SVNA_FLUSHING
    patch.lo = SV(normal_below)(patch.lo);
    patch.hi = SV(normal_above)(patch.hi);
    patch.rest_lo = SV(normal_below)(patch.rest_lo);
    patch.rest_hi = SV(normal_above)(patch.rest_hi);
    /* A form would lose a subnormal slope, so then only the range is used. */
    SVNA_UNROLL for (int k = 0; k < 3 * wants_slopes; k++) {
        if (SV(is_subnormal)(patch.slope[k])) patch.rest_hi = SV(infinity)();
    }
#endif
    return patch;
}

SVNA_INLINE SV(interval)
    SV(interval_sample)(const zs_data_view *data, SV(interval) x, SV(interval) y, SV(interval) z) {
    const SV(patch) patch = SV(patch_within)(data, x, y, z, 0);
    return SV(interval_flagged)(patch.lo, patch.hi, patch.flags);
}

/* The operands' values lie in the patch's box, so its linear bound holds with their forms put in. */
SVNA_INLINE SV(af1) SV(af1_sample)(const zs_data_view *data, SV(af1) x, SV(af1) y, SV(af1) z) {
    const SV(real) zero = SVNA_K(0);
    const SV(patch) patch = SV(patch_within)(data, SV(af1_range)(x), SV(af1_range)(y), SV(af1_range)(z), 1);
    SV(form) sum = SV(form_through)(x.form, patch.origin[0], zero, patch.slope[0], zero);
    sum = SV(form_add)(sum, SV(form_through)(y.form, patch.origin[1], zero, patch.slope[1], zero));
    sum = SV(form_add)(sum, SV(form_through)(z.form, patch.origin[2], zero, patch.slope[2], zero));
    sum = SV(form_add)(sum, SV(form_constant)(SV(interval_of)(patch.rest_lo, patch.rest_hi)));
    return SV(af1_settle)(sum, SV(interval_flagged)(patch.lo, patch.hi, patch.flags));
}

/* Returns an unbounded form, since forms without an interval are used only for polynomials. */
SVNA_INLINE SV(form) SV(form_sample)(const zs_data_view *data, SV(form) x, SV(form) y, SV(form) z) {
    (void)data;
    (void)x;
    (void)y;
    (void)z;
    return SV(form_ball)(SVNA_K(0), SV(infinity)());
}

SVNA_INLINE SV(real) SV(value_sample)(const zs_data_view *data, SV(real) x, SV(real) y, SV(real) z) {
    const SV(real) p[3] = {x, y, z};
    return SV(data_at)(data, p, 0);
}
