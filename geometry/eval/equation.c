#include "geometry/eval/equation.h"

#include <stdlib.h>

#include "base/error.h"
#include "geometry/data/field/enclose.h"
#include "geometry/data/field/field.h"

typedef zs_patch64 svna_f64_patch;
#define svna_f64_patch_on zs_field_patch64
#define svna_f64_field_at zs_field_at64
#include "geometry/data/field/sample.inl"

#include "geometry/data/field/gradient.inl"

zs_status zs_equation_lay_out(zs_equation *equation, const zs_graph *graph, zs_node_id root,
                              const zs_settings *settings) {
    *equation = (zs_equation){.graph = graph, .root = root, .settings = *settings};
    const zs_tape *tape = &equation->tape;
    ZS_TRY(zs_tape_build(&equation->tape, graph, root));
    equation->values = calloc(zs_tape_first_result(tape) + tape->length, sizeof *equation->values);
    zs_enclosure *c = calloc((size_t)tape->constant_count + 1, sizeof *c);
    const zs_status status = c && equation->values ? zs_constants_enclose(graph, settings, tape->constants,
                                                                          tape->constant_count, c, NULL)
                                                   : ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < tape->constant_count && status == ZS_OK; i++)
        equation->values[3 + i] = svna_f64_slopes_constant((zs_range){c[i].lo, c[i].hi, c[i].flags});
    free(c);
    return status;
}

void zs_equation_release_layout(zs_equation *equation) {
    zs_tape_release(&equation->tape);
    free(equation->values);
}

void zs_equation_operate(zs_equation *equation, zs_op op, const svna_f64_slopes *const x[3], int integer,
                         svna_f64_slopes *z) {
    equation->work += 1 + zs_op_cost(op) / 8;
    switch (op) {
#define CASE(code, name, shape, ...)                                                                         \
    case ZS_OP_##code: *z = SVNA_CALL_##shape(svna_f64_slopes_##name, *x[0], *x[1], *x[2], integer); break;
        SVNA_OPS(CASE)
#undef CASE
    case ZS_OP_SAMPLE:
        *z = svna_f64_slopes_sample(&equation->graph->fields[integer]->data, *x[0], *x[1], *x[2]);
        break;
    }
}

static const svna_f64_slopes *run(zs_equation *equation) {
    svna_f64_slopes *v = equation->values;
    equation->work += 4;
    for (uint32_t i = 0; i < equation->tape.length; i++) {
        const zs_instruction *step = &equation->tape.code[i];
        const svna_f64_slopes *const x[3] = {&v[step->in[0]], &v[step->in[1]], &v[step->in[2]]};
        zs_equation_operate(equation, step->op, x, step->integer, &v[step->out]);
        if (equation->narrow_value) equation->narrow_value(equation, step->out);
    }
    return &v[equation->tape.result];
}

zs_range zs_equation_range(zs_equation *equation, const zs_box *box) {
    for (int k = 0; k < 3; k++) equation->values[k] = svna_f64_slopes_constant(box->side[k]);
    const zs_range f = run(equation)->f;
    bool is_precise = equation->precise;
    for (int k = 0; k < 3; k++)
        is_precise &= box->side[k].lo == box->side[k].hi || !(equation->tape.axes >> k & 1);
    return is_precise ? zs_precise_value(equation, box, f) : f;
}

svna_f64_slopes zs_equation_slopes(zs_equation *equation, const zs_box *box) {
    for (int k = 0; k < 3; k++) equation->values[k] = svna_f64_slopes_input(box->side[k], k);
    return *run(equation);
}

zs_range zs_equation_apply(zs_equation *equation, zs_op op, const zs_range x[3], int integer) {
    svna_f64_slopes v[3], z = {0};
    for (int k = 0; k < 3; k++) v[k] = svna_f64_slopes_constant(x[k]);
    zs_equation_operate(equation, op, (const svna_f64_slopes *const[]){&v[0], &v[1], &v[2]}, integer, &z);
    return z.f;
}
