/* The stepper's operations in one precision. This is a body over svna's scalar primitives. */
#include "engine/kernels/lattice.inl"
#include "geometry/data/host.inl"
#define NUMBER SV(interval)
#define KIND(name) SV(interval_##name)
#include "geometry/eval/apply.inl"
#define NUMBER SV(af1)
#define KIND(name) SV(af1_##name)
#include "geometry/eval/apply.inl"

/* The conversion is exact if x holds numbers of this precision. */
static SV(af1) SV(from_number64)(const zs_number64 *x) {
    SV(form) form = SV(form_ball)((SV(real))x->form.centre, (SV(real))x->form.err);
    form.symbols = x->form.symbols;
    for (int k = 0; k < SVNA_SYMBOLS; k++) form.slope[k] = (SV(real))x->form.slope[k];
    return SV(af1_of)(form,
                      SV(interval_flagged)((SV(real))x->bounds.lo, (SV(real))x->bounds.hi, x->bounds.flags));
}

static zs_number64 SV(to_number64)(SV(af1) x) {
    zs_number64 z = svna_f64_af1_of(svna_f64_form_ball(x.form.centre, x.form.err),
                                    svna_f64_interval_flagged(x.bounds.lo, x.bounds.hi, x.bounds.flags));
    z.form.symbols = x.form.symbols;
    for (int k = 0; k < SVNA_SYMBOLS; k++) z.form.slope[k] = x.form.slope[k];
    return z;
}

/* With manages_symbols, it also pairs and folds symbols as zs_instruction says, but creates no new one. */
static zs_number64 SV(apply_step)(zs_kind kind, const zs_graph *graph, const zs_instruction *step,
                                  const void *const operands[3], bool manages_symbols) {
    const SV(af1) x[3] = {SV(from_number64)(operands[0]), SV(from_number64)(operands[1]),
                          SV(from_number64)(operands[2])};
    SV(af1) z;
    if (kind == ZS_KIND_INTERVAL) {
        SV(interval_apply)
        (graph, step->op, &x[0].bounds, &x[1].bounds, &x[2].bounds, step->integer, &z.bounds);
        return zs_number64_interval(svna_f64_interval_flagged(z.bounds.lo, z.bounds.hi, z.bounds.flags));
    }
    SV(af1_apply)(graph, step->op, &x[0], &x[1], &x[2], step->integer, &z);
    if (manages_symbols && step->paired)
        z.form = SV(form_from_other_extremum)(z.form, x[0].form, x[1].form, x[2].form);
    if (manages_symbols && step->folded) z.form = SV(form_fold)(z.form, step->folded);
    return SV(to_number64)(z);
}

static zs_number64 SV(cell_input)(const zs_grid *grid, zs_cell cell, int level, int axis) {
    zs_frame frame;
    zs_grid_frame(grid, level, SVNA_PICK(ZS_PRECISION_F32, ZS_PRECISION_F64), ZS_ROUNDING_EMULATED, &frame);
    const uint64_t parent = zs_parent_index(cell >> grid->dimension, grid->dimension, axis);
    return SV(to_number64)(SV(child_operand)(SV(frame_axis)(&frame, axis), axis,
                                             SV(parent_offset)(&frame, grid->dimension, parent),
                                             (SV(real))(cell >> axis & 1)));
}

static zs_number64 SV(constant_input)(const zs_backend *backend, uint32_t index) {
    return SV(to_number64)(SV(constant_operand)(&backend->SVNA_PICK(constants32, constants64)[index]));
}

static zs_enclosure SV(result_range)(zs_kind kind, const zs_number64 *number) {
    SV(af1) x = SV(from_number64)(number);
    x.bounds = kind == ZS_KIND_FORM ? SV(form_range)(x.form) : SV(af1_range)(x);
    return SV(to_number64)(x).bounds;
}
