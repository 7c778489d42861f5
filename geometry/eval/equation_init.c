/* Sets an equation up with every way of enclosing it. */
#include <stdlib.h>

#include "base/error.h"
#include "geometry/eval/equation.h"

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
