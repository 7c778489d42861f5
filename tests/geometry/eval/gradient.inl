/* The kinds of geometry/eval/gradient.inl in one precision, behind doubles. */
#include "geometry/data/scalar.inl"
#include "geometry/eval/gradient.inl"

#include "geometry/data/gradient.inl"

/* Operand i is the input along axis i, and the fourth result is f. */
static void SV(enclose)(zs_op op, const row_box *box, const zs_data_view *field, zs_enclosure out[4]) {
    SV(slopes) x[3], z;
    for (int i = 0; i < 3; i++)
        x[i] = SV(slopes_input)(SV(interval_of)((SV(real))box->lo[i], (SV(real))box->hi[i]), i);
    switch (op) {
#define CASE(code, name, shape, ...)                                                                         \
    case ZS_OP_##code: z = SVNA_CALL_##shape(SV(slopes_##name), x[0], x[1], x[2], box->n); break;
        SVNA_OPS(CASE)
#undef CASE
    default: z = SV(slopes_sample)(field, x[0], x[1], x[2]); break;
    }
    for (int k = 0; k < 3; k++) out[k] = (zs_enclosure){z.d[k].lo, z.d[k].hi, z.symbols >> k & 1};
    out[3] = (zs_enclosure){z.f.lo, z.f.hi, z.f.flags};
}

static void SV(approximate)(zs_op op, const row_point *p, const zs_data_view *field, double out[4]) {
    SV(slope) x[3], z;
    for (int i = 0; i < 3; i++) x[i] = SV(slope_input)((SV(real))p->x[i], i);
    switch (op) {
#define CASE(code, name, shape, ...)                                                                         \
    case ZS_OP_##code: z = SVNA_CALL_##shape(SV(slope_##name), x[0], x[1], x[2], p->n); break;
        SVNA_OPS(CASE)
#undef CASE
    default: z = SV(slope_sample)(field, x[0], x[1], x[2]); break;
    }
    for (int k = 0; k < 3; k++) out[k] = z.d[k];
    out[3] = z.f;
}
