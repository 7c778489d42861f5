/* Runs a direct callback in place of a tape, a lane at a time. */

#define SCALAR(name) SVNA_PICK(svna_f32_##name, svna_f64_##name)

static SCALAR(af1) af1_of_lane(const SV(af1) * x, int lane) {
    SCALAR(af1)
    z = {{x->form.centre[lane], {0}, x->form.err[lane], x->form.symbols},
         {x->bounds.lo[lane], x->bounds.hi[lane], 0}};
    for (int k = 0; k < SVNA_SYMBOLS; k++)
        if (x->form.symbols >> k & 1) z.form.slope[k] = x->form.slope[k][lane];
    return z;
}

/* `axes` has ZS_SLOT_STRIDE elements for each axis. */
static __attribute__((noinline)) const SV(af1) *
    run_direct(const zs_evaluator *e, const zs_stencil *stencil, const SV(af1) * axes, SV(af1) * out) {
    const zs_direct *direct = e->direct;
    const unsigned all = e->program.axes;
    for (int i = 0; i < stencil->count[all]; i++) {
        SV(interval) range = SV(interval_of)(SVNA_K(0), SVNA_K(0));
        for (int lane = 0; lane < LANES; lane++) {
            SCALAR(af1) p[3];
            for (int axis = 0; axis < 3; axis++)
                p[axis] =
                    axis < direct->dimension
                        ? af1_of_lane(&axes[axis * ZS_SLOT_STRIDE + stencil->source[all][1 << axis][i]], lane)
                        : SCALAR(af1_number)(0);
            const SCALAR(interval) f =
                direct->forms == ZS_FORMS_AF1
                    ? SCALAR(af1_range)(direct->SVNA_PICK(f32_af1, f64_af1)(p[0], p[1], p[2], direct->user))
                    : direct->SVNA_PICK(f32_interval, f64_interval)(p[0].bounds, p[1].bounds, p[2].bounds,
                                                                    direct->user);
            range.lo[lane] = f.lo;
            range.hi[lane] = f.hi;
            range.flags[lane] = f.flags;
        }
        SV(af1_store)(&out[i], SV(direct_result)(range));
    }
    return out;
}

#undef SCALAR
