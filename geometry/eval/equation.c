#include "geometry/eval/equation.h"

#include "base/error.h"
#include "geometry/eval/evaluate.h"

#define ZS_WITH_GRADIENTS
#include "geometry/data/host.inl"
#define NUMBER svna_f64_slopes
#define KIND(name) svna_f64_slopes_##name
#include "geometry/eval/apply.inl"

zs_status zs_equation_lay_out(zs_equation *equation, const zs_graph *graph, zs_node_id root,
                              const zs_settings *settings) {
    *equation = (zs_equation){.graph = graph, .settings = *settings};
    const zs_tape *tape = &equation->tape;
    ZS_TRY(zs_tape_build(&equation->tape, graph, root));
    equation->values = zs_tape_values(tape, sizeof *equation->values);
    zs_enclosure *c = calloc((size_t)tape->constant_count + 1, sizeof *c);
    zs_status status = c && equation->values ? ZS_OK : ZS_FAIL_MEMORY();
    if (status == ZS_OK)
        status = zs_constants_enclose(graph, settings, tape->constants, tape->constant_count, c, NULL);
    for (uint32_t i = 0; i < tape->constant_count && status == ZS_OK; i++)
        equation->values[3 + i] = svna_f64_slopes_constant(c[i]);
    free(c);
    return status;
}

void zs_equation_release_layout(zs_equation *equation) {
    zs_tape_release(&equation->tape);
    free(equation->values);
}

zs_status zs_equation_init(zs_equation *equation, const zs_model *model, const zs_settings *settings) {
    ZS_TRY(zs_equation_lay_out(equation, &model->graph, model->root, settings));
    ZS_TRY(zs_pieces_init(equation));
    ZS_TRY(zs_polynomial_init(equation));
    return zs_quotients_init(equation);
}

void zs_equation_release(zs_equation *equation) {
    zs_equation_lower_precision(equation);
    zs_quotients_release(equation);
    free(equation->pieces);
    free(equation->polynomial);
    zs_equation_release_layout(equation);
}

void zs_equation_operate(zs_equation *equation, zs_op op, const svna_f64_slopes *const x[3], int integer,
                         svna_f64_slopes *z) {
    equation->work += 1 + zs_op_cost(op) / 8;
    svna_f64_slopes_apply(equation->graph, op, x[0], x[1], x[2], integer, z);
}

static void step_slopes(void *context, const zs_instruction *step, const void *const x[3], void *z) {
    zs_equation *equation = context;
    zs_equation_operate(equation, step->op, (const svna_f64_slopes *const[]){x[0], x[1], x[2]}, step->integer,
                        z);
    if (equation->narrow_value) equation->narrow_value(equation, step->out);
}

static const svna_f64_slopes *run(zs_equation *equation) {
    equation->work += 4;
    ZS_TAPE_RUN(&equation->tape, equation->values, step_slopes, equation);
    return &equation->values[equation->tape.result];
}

zs_enclosure zs_equation_range(zs_equation *equation, const zs_box *box) {
    for (int k = 0; k < 3; k++) equation->values[k] = svna_f64_slopes_constant(box->side[k]);
    const zs_enclosure f = run(equation)->f;
    bool is_precise = equation->precise;
    for (int k = 0; k < 3; k++)
        is_precise &= box->side[k].lo == box->side[k].hi || !(equation->tape.axes >> k & 1);
    return is_precise ? zs_precise_value(equation, box, f) : f;
}

svna_f64_slopes zs_equation_slopes(zs_equation *equation, const zs_box *box) {
    for (int k = 0; k < 3; k++) equation->values[k] = svna_f64_slopes_input(box->side[k], k);
    return *run(equation);
}

zs_enclosure zs_equation_apply(zs_equation *equation, zs_op op, const zs_enclosure x[3], int integer) {
    svna_f64_slopes v[3], z;
    for (int k = 0; k < 3; k++) v[k] = svna_f64_slopes_constant(x[k]);
    zs_equation_operate(equation, op, (const svna_f64_slopes *const[]){&v[0], &v[1], &v[2]}, integer, &z);
    return z.f;
}
