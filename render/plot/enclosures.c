/* Computes the affine forms of f on equal pieces of the x axis. */
#include "base/error.h"
#include "geometry/eval/evaluate.h"
#include "render/plot/plot.h"

/* The affine form is left out if it overflowed, or if only intervals were asked for. */
static zs_plot_piece piece_of(svna_f64_form x, svna_f64_af1 f, bool affine) {
    const zs_enclosure range = affine ? svna_f64_af1_range(f) : f.bounds;
    const bool nowhere = svna_f64_interval_is_empty(range);
    const bool usable =
        affine && isfinite(f.form.centre) && isfinite(f.form.slope[0]) && isfinite(f.form.err);
    return (zs_plot_piece){.x = x.centre,
                           .radius = x.slope[0],
                           .centre = usable ? f.form.centre : 0,
                           .slope = usable ? f.form.slope[0] : 0,
                           .error = usable ? f.form.err : INFINITY,
                           .least = nowhere ? INFINITY : range.lo,
                           .most = nowhere ? -INFINITY : range.hi,
                           .broken = range.flags != 0};
}

static zs_status enclose_pieces(zs_plot *plot, const zs_equation *equation, const zs_grid *grid) {
    const int count = plot->options.pieces;
    const zs_tape *tape = &equation->tape;
    plot->pieces = calloc((size_t)count, sizeof *plot->pieces);
    svna_f64_af1 *values = plot->pieces ? zs_tape_values(tape, sizeof *values) : NULL;
    if (!values) return ZS_FAIL_MEMORY();
    for (uint32_t i = 3; i < zs_tape_first_result(tape); i++)
        values[i] = svna_f64_af1_constant(equation->values[i].f);
    const zs_enclosure box = {grid->lo[0].lo, grid->hi[0].hi, 0};
    for (int i = 0; i < count; i++) {
        const double from = zs_part_way(box, (double)i / count), to = zs_part_way(box, (i + 1.0) / count);
        /* Rounding may take x's form past the piece's ends, so its interval covers all of it in the box. */
        values[0] = svna_f64_af1_variable(0, svna_f64_interval_of(fmin(from, to), fmax(from, to)));
        const svna_f64_form x = values[0].form;
        values[0].bounds = svna_f64_interval_narrow(box, svna_f64_sub_down(x.centre, x.slope[0]),
                                                    svna_f64_add_up(x.centre, x.slope[0]));
        ZS_TAPE_RUN(tape, values, zs_step_af1, equation->graph);
        plot->pieces[i] = piece_of(x, values[tape->result], plot->affine);
    }
    plot->info.piece_count = count;
    free(values);
    return ZS_OK;
}

zs_status zs_plot_find_pieces(zs_plot *plot, const zs_engine *engine) {
    if (!plot->options.pieces) return ZS_OK;
    const zs_model *model = engine->backend->model;
    zs_equation equation;
    zs_status status = zs_equation_lay_out(&equation, &model->graph, model->root, &engine->settings);
    if (status == ZS_OK) status = enclose_pieces(plot, &equation, &engine->grid);
    zs_equation_release_layout(&equation);
    return status;
}
