/* An equation in high precision, for where its terms cancel: its values at points, and if it is a polynomial
 * in one unknown, its coefficients about a point. */
#include <stdlib.h>

#include "base/error.h"
#include "geometry/algebra/expansion.h"
#include "geometry/equation.h"
#include "geometry/exact/precise.h"
#include "geometry/graph_copy.h"

enum { FIRST_BITS = 128, WORK_A_STEP = 20 };

typedef struct zs_precision_state {
    zs_constants *constants;
    zs_precise *values; /* of the tape */
    uint32_t value_count;
    int degree;             /* -1 unless the coefficients are known */
    zs_precise *about_zero; /* the coefficients, as intervals */
    zs_precise *shifted;
} state;

static zs_precise *new_numbers(size_t count) {
    zs_precise *numbers = malloc(count * sizeof *numbers);
    for (size_t i = 0; numbers && i < count; i++) zs_precise_init(&numbers[i]);
    return numbers;
}

static void free_numbers(zs_precise *numbers, size_t count) {
    for (size_t i = 0; numbers && i < count; i++) zs_precise_release(&numbers[i]);
    free(numbers);
}

/* ---- Polynomials. ---- */

/* Sums the summands that have each power of the axis, without that factor. False unless those are constants.
 */
static bool gather(zs_graph *graph, const zs_expansion *sum, zs_node_id axis, int degree,
                   zs_node_id *coefficients) {
    for (int i = 0; i <= degree; i++) coefficients[i] = zs_graph_number(graph, 0);
    for (uint32_t i = 0; i < sum->count; i++) {
        zs_summand rest = sum->summands[i];
        int power = 0;
        for (int k = 0; k < ZS_MOST_FACTORS; k++) {
            if (rest.monomial.factors[k].atom != axis || !rest.monomial.factors[k].power) continue;
            power = rest.monomial.factors[k].power; /* an axis is the last of the factors */
            rest.monomial.factors[k].power = 0;
        }
        const zs_node_id node = zs_summand_node(graph, &rest);
        if (graph->status != ZS_OK || graph->nodes[node].axes || power < 0 || power > degree) return false;
        coefficients[power] = zs_graph_binary(graph, ZS_OP_ADD, coefficients[power], node);
    }
    return graph->status == ZS_OK;
}

static zs_status keep_coefficients(state *s, zs_graph *graph, const zs_node_id *coefficients, int degree) {
    zs_precise_context *context = zs_constants_context(s->constants);
    s->degree = degree;
    s->about_zero = new_numbers((size_t)degree + 1);
    s->shifted = new_numbers((size_t)degree + 1);
    if (!s->about_zero || !s->shifted) return ZS_FAIL_MEMORY();
    for (int i = 0; i <= degree; i++) {
        const zs_precise *value = zs_constant_precise(graph, coefficients[i]);
        ZS_TRY(graph->status);
        zs_precise_set(context, &s->about_zero[i], value);
        zs_precise_bound(context, &s->about_zero[i]);
    }
    return ZS_OK;
}

static zs_status find_coefficients(state *s, const zs_equation *equation) {
    zs_graph graph;
    zs_graph_init(&graph);
    zs_expander expander = {.graph = &graph, .atoms = ZS_ATOMS_NORMALISED};
    const zs_expansion *sum = zs_expand(
        &expander, zs_graph_copy_with(&graph, equation->graph, equation->root, &equation->settings));
    const int degree = zs_polynomial_degree(equation);
    zs_node_id coefficients[ZS_MOST_DEGREE + 1];
    const bool known =
        sum && gather(&graph, sum, (zs_node_id)__builtin_ctz(equation->tape.axes), degree, coefficients);
    const zs_status status = known ? keep_coefficients(s, &graph, coefficients, degree) : graph.status;
    zs_expander_release(&expander);
    zs_graph_release(&graph);
    return status;
}

/* Horner's scheme, once for each coefficient. Each end takes the end of its neighbour that the centre's sign
 * calls for, and is rounded outward. */
void zs_precise_shift(zs_equation *equation, double centre, zs_range *coefficients) {
    state *s = equation->precise;
    if (s->degree < 0) return;
    zs_precise *c = s->shifted;
    zs_constants_context(s->constants)->bits = ZS_CONSTANT_BITS;
    MPFR_DECL_INIT(x, DBL_MANT_DIG);
    mpfr_set_d(x, centre, MPFR_RNDN);
    for (int i = 0; i <= s->degree; i++)
        zs_precise_set(zs_constants_context(s->constants), &c[i], &s->about_zero[i]);
    for (int done = 0; done <= s->degree; done++) {
        for (int i = s->degree - 1; i >= done; i--) {
            mpfr_fma(c[i].lo, centre < 0 ? c[i + 1].hi : c[i + 1].lo, x, c[i].lo, MPFR_RNDD);
            mpfr_fma(c[i].hi, centre < 0 ? c[i + 1].lo : c[i + 1].hi, x, c[i].hi, MPFR_RNDU);
        }
        const zs_enclosure z = zs_precise_enclosure(&c[done]);
        coefficients[done] = svna_f64_interval_narrow(coefficients[done], z.lo, z.hi);
    }
    equation->work += 2 * (uint64_t)s->degree * (uint64_t)s->degree;
}

/* ---- Values. ---- */

zs_status zs_equation_raise_precision(zs_equation *equation) {
    const zs_tape *tape = &equation->tape;
    state *s = equation->precise = calloc(1, sizeof *s);
    if (!s) return ZS_FAIL_MEMORY();
    s->degree = -1;
    s->constants = zs_constants_create(&equation->settings, ZS_CONSTANT_BITS);
    s->values = new_numbers(s->value_count = zs_tape_first_result(tape) + tape->length);
    if (!s->constants || !s->values) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < tape->constant_count; i++) {
        const zs_precise *value = zs_constants_get(s->constants, equation->graph, tape->constants[i]);
        if (!value) return ZS_OUT_OF_MEMORY;
        zs_precise_set(zs_constants_context(s->constants), &s->values[3 + i], value);
    }
    zs_constants_context(s->constants)->on_jumps = false; /* which is only for constants */
    return equation->polynomial ? find_coefficients(s, equation) : ZS_OK;
}

void zs_equation_lower_precision(zs_equation *equation) {
    state *s = equation->precise;
    if (!s) return;
    free_numbers(s->values, s->value_count);
    free_numbers(s->about_zero, (size_t)s->degree + 1);
    free_numbers(s->shifted, (size_t)s->degree + 1);
    zs_constants_destroy(s->constants);
    free(s);
    equation->precise = NULL;
}

static bool has_lost_digits(zs_range f) {
    return !svna_f64_interval_is_empty(f) && !(zs_width(f) <= 0x1p-48 * zs_magnitude(f) + DBL_MIN);
}

zs_range zs_precise_value(zs_equation *equation, const zs_box *point, zs_range f) {
    state *s = equation->precise;
    const zs_tape *tape = &equation->tape;
    zs_precise_context *context = zs_constants_context(s->constants);
    for (int k = 0; k < 3; k++)
        zs_precise_set_enclosure(context, &s->values[k],
                                 (zs_enclosure){point->side[k].lo, point->side[k].lo, 0});
    for (long bits = FIRST_BITS; bits <= ZS_CONSTANT_BITS && has_lost_digits(f); bits *= 8) {
        context->bits = bits;
        for (const zs_instruction *step = tape->code; step < tape->code + tape->length; step++) {
            const zs_precise *const operands[3] = {&s->values[step->in[0]], &s->values[step->in[1]],
                                                   &s->values[step->in[2]]};
            zs_precise_apply(context, &s->values[step->out], equation->graph, step->op, operands,
                             step->integer);
            equation->work += WORK_A_STEP + zs_op_cost(step->op) * (uint64_t)bits / FIRST_BITS;
        }
        const zs_enclosure z = zs_precise_enclosure(&s->values[tape->result]);
        if (z.flags & SVNA_NOWHERE_DEFINED) return (zs_range){f.lo, f.hi, f.flags | z.flags};
        f = svna_f64_interval_narrow(f, z.lo, z.hi);
        if (!z.flags) f.flags = 0;
    }
    return f;
}
