/* Encloses quotients that are 0 / 0 somewhere, as (x^2 - y^2) / (x - y) is. Their intervals are unbounded
 * there, and loose all around. So each is also enclosed by the functions of zs_graph_find_limits. Algebra
 * cannot show that sin(3 x) is 0 where sin(x) is, so pictures also accept a common zero that is only found
 * numerically. */
#include <stdlib.h>

#include "base/error.h"
#include "geometry/algebra/algebra.h"
#include "geometry/eval/equation.h"
#include "geometry/graph/copy.h"
#include "geometry/shapes/build.h"

enum { MOST_TRIES = 16, MOST_STEPS = 256 };

typedef struct zs_quotient {
    uint32_t value; /* of the tape */
    zs_graph graph;
    int count;
    zs_equation limits[ZS_MOST_LIMITS];
    /* Unless `power` is 0, the quotient is (terms[0] / terms[1])^power, and both terms are smooth. */
    int power;
    zs_equation terms[2];
    bool has_common_zero;
    zs_box common_zero; /* the last that was found */
    struct zs_quotient *next;
} quotient;

/* Copies the expression of a value into the graph. Returns ZS_NO_NODE once *steps has run out. */
static zs_node_id copy_value(zs_graph *graph, const zs_equation *equation, uint32_t value, int *steps) {
    const zs_tape *tape = &equation->tape;
    if (value < 3) return value;
    if (--*steps < 0) return ZS_NO_NODE;
    if (value < zs_tape_first_result(tape))
        return zs_graph_copy(graph, equation->graph, tape->constants[value - 3], NULL, &equation->settings);
    const zs_instruction *step = &tape->code[value - zs_tape_first_result(tape)];
    zs_node_id operands[3] = {0};
    for (int k = 0; k < zs_op_operands(step->op); k++)
        if (zs_op_has(step->op, SVNA_DATA) ||
            (operands[k] = copy_value(graph, equation, step->in[k], steps)) == ZS_NO_NODE)
            return ZS_NO_NODE;
    return zs_graph_reapply(graph, step->op, operands, step->integer);
}

/* The divisor of a value that is a / b, 1 / b or a negative power of b; else the value itself. */
static uint32_t divisor_of(const zs_tape *tape, uint32_t value) {
    if (value < zs_tape_first_result(tape)) return value;
    const zs_instruction *step = &tape->code[value - zs_tape_first_result(tape)];
    if (step->op == ZS_OP_DIV) return step->in[1];
    return zs_op_exponent(step->op, step->integer) < 0 ? step->in[0] : value;
}

/* Whether the step is a quotient, or a product with a reciprocal, that may be 0 / 0. The tape must have been
 * run on all of space. */
static bool may_be_indeterminate(const zs_equation *equation, const zs_instruction *step) {
    for (int k = 0; k < 2 && (step->op == ZS_OP_DIV || step->op == ZS_OP_MUL); k++) {
        const uint32_t divisor =
            step->op == ZS_OP_DIV ? step->in[1] : divisor_of(&equation->tape, step->in[!k]);
        if ((step->op == ZS_OP_DIV ? k == 0 : divisor != step->in[!k]) &&
            svna_f64_interval_possibly_zero(equation->values[divisor].f) &&
            svna_f64_interval_possibly_zero(equation->values[step->in[k]].f))
            return true;
    }
    return false;
}

/* Multiplies the numerator parts[0] and the denominator parts[1] by those of a factor. */
static void take_factor(zs_graph *graph, zs_node_id factor, zs_node_id parts[2]) {
    const zs_node node = graph->nodes[factor];
    const bool divides = zs_node_is(&node, ZS_OP_DIV);
    const int exponent = zs_node_exponent(&node);
    const zs_node_id bottom = divides        ? node.in[1]
                              : exponent < 0 ? BINARY(POW, node.in[0], NUMBER(-exponent))
                                             : NUMBER(1);
    if (exponent >= 0) parts[0] = MUL(parts[0], divides ? node.in[0] : factor);
    parts[1] = MUL(parts[1], bottom);
}

static zs_status lay_out_terms(quotient *q, const zs_node_id parts[2], const zs_settings *settings) {
    zs_graph *graph = &q->graph;
    const zs_node top = graph->nodes[parts[0]], bottom = graph->nodes[parts[1]];
    const int exponent = zs_node_exponent(&top);
    const int power = exponent > 1 && exponent == zs_node_exponent(&bottom) ? exponent : 1;
    const zs_node_id terms[2] = {power > 1 ? top.in[0] : parts[0], power > 1 ? bottom.in[0] : parts[1]};
    if (bottom.axes & ~top.axes) return ZS_OK;
    for (int i = 0; i < 6; i++)
        if (zs_graph_derivative(graph, terms[i / 3], zs_graph_axis(i % 3)) == ZS_NO_NODE)
            return graph->status;
    q->power = power;
    ZS_TRY(zs_equation_lay_out(&q->terms[0], graph, terms[0], settings));
    return zs_equation_lay_out(&q->terms[1], graph, terms[1], settings);
}

static zs_status analyse_quotient(quotient *q, const zs_equation *equation) {
    zs_graph *graph = &q->graph;
    const zs_node_id whole = copy_value(graph, equation, q->value, &(int){MOST_STEPS});
    if (whole == ZS_NO_NODE) return graph->status;
    const zs_node node = graph->nodes[whole];
    zs_node_id parts[2], limits[ZS_MOST_LIMITS];
    parts[0] = parts[1] = NUMBER(1);
    const bool product = zs_node_is(&node, ZS_OP_MUL);
    for (int k = 0; k <= product && graph->status == ZS_OK; k++)
        take_factor(graph, product ? node.in[k] : whole, parts);
    ZS_TRY(graph->status);
    const int count = zs_graph_find_limits(graph, parts[0], parts[1], limits);
    const zs_settings settings = {.on_jumps = equation->settings.on_jumps};
    while (q->count < count) {
        zs_equation *limit = &q->limits[q->count];
        ZS_TRY(zs_equation_lay_out(limit, graph, limits[q->count++], &settings));
    }
    ZS_TRY(graph->status);
    return lay_out_terms(q, parts, &settings);
}

static void destroy(quotient *q) {
    for (int i = 0; i < q->count; i++) zs_equation_release_layout(&q->limits[i]);
    for (int i = 0; i < 2; i++) zs_equation_release_layout(&q->terms[i]);
    zs_graph_release(&q->graph);
    free(q);
}

/* Whether the numerator cannot be told from 0 where the denominator is 0, on one line along the axis. The
 * denominator must have a zero on that line, which the interval Newton method finds. The line is in general
 * position, so it is assumed to stand for all others. */
static bool vanish_together(quotient *q, const zs_box *box, int axis) {
    bool is_known = q->has_common_zero;
    for (int k = 0; k < 3; k++)
        is_known &= !(q->terms[1].tape.axes >> k & 1) || (box->side[k].lo <= q->common_zero.side[k].lo &&
                                                          q->common_zero.side[k].hi <= box->side[k].hi);
    if (is_known) return true;
    zs_box line = zs_box_part_way(box, 0.3819660112501051);
    line.side[axis] = box->side[axis];
    for (double width = INFINITY; zs_width(line.side[axis]) < 0.75 * width;) {
        width = zs_width(line.side[axis]);
        const zs_box middle = zs_box_part_way(&line, 0.5);
        const zs_enclosure slope = zs_equation_slopes(&q->terms[1], &line).d[axis];
        const zs_enclosure zero = svna_f64_interval_sub(
            middle.side[axis], svna_f64_interval_div(zs_equation_range(&q->terms[1], &middle), slope));
        line.side[axis] = svna_f64_interval_narrow(line.side[axis], zero.lo, zero.hi);
        if (!svna_f64_interval_possibly_zero(zs_equation_range(&q->terms[0], &line))) return false;
    }
    q->common_zero = line;
    return q->has_common_zero = zs_width(line.side[axis]) <= 0x1p-46 * zs_magnitude(box->side[axis]);
}

/* Given:  a box H around the given one, on which both terms are smooth, and the denominator D has a slope
 *         other than 0 along an axis. H holds p - D(p) / slope for each p of the box, so D has a zero in H on
 *         the line through p.
 * Bound:  if the numerator is 0 there too, the quotient equals the quotient of their slopes at a point in
 *         between, by Cauchy's mean value theorem. */
static bool assume_limit(quotient *q, const zs_box *box, zs_enclosure *z) {
    const svna_f64_slopes bottom = zs_equation_slopes(&q->terms[1], box);
    if (bottom.f.flags || fmax(bottom.f.lo, -bottom.f.hi) > 16 * zs_width(bottom.f)) return false;
    int axis = 0;
    for (int k = 1; k < 3; k++)
        if (fmax(bottom.d[k].lo, -bottom.d[k].hi) > fmax(bottom.d[axis].lo, -bottom.d[axis].hi)) axis = k;
    if (svna_f64_interval_possibly_zero(bottom.d[axis])) return false;
    const double radius = 2 * zs_magnitude(svna_f64_interval_div(bottom.f, bottom.d[axis])) +
                          0x1p-48 * zs_magnitude(box->side[axis]);
    zs_box around = *box;
    around.side[axis] = svna_f64_interval_add(box->side[axis], (zs_enclosure){-radius, radius, 0});
    const svna_f64_slopes n = zs_equation_slopes(&q->terms[0], &around),
                          d = zs_equation_slopes(&q->terms[1], &around);
    const zs_enclosure distance = svna_f64_interval_div(bottom.f, d.d[axis]);
    if (n.f.flags || d.f.flags || distance.flags || !(zs_magnitude(distance) <= radius) ||
        !svna_f64_interval_possibly_zero(n.f) || !vanish_together(q, &around, axis))
        return false;
    const zs_enclosure bound = zs_equation_apply(
        &q->terms[0], ZS_OP_POWI, (zs_enclosure[3]){svna_f64_interval_div(n.d[axis], d.d[axis])}, q->power);
    *z = svna_f64_interval_narrow(*z, bound.lo, bound.hi);
    return true;
}

static void move_work(zs_equation *equation, zs_equation *part) {
    equation->work += part->work;
    part->work = 0;
}

/* Every run meets all the quotients in their order, so after the last one the first is due again. */
static void narrow_quotient(zs_equation *equation, uint32_t value) {
    quotient *q = equation->next_quotient;
    if (q->value != value) return;
    equation->next_quotient = q->next ? q->next : equation->quotients;
    const zs_box box = {{equation->values[0].f, equation->values[1].f, equation->values[2].f}};
    zs_enclosure *z = &equation->values[value].f;
    if (svna_f64_interval_is_empty(*z)) return;
    bool has_limit = false;
    for (int i = 0; i < q->count; i++) {
        const zs_enclosure bound = zs_equation_range(&q->limits[i], &box);
        move_work(equation, &q->limits[i]);
        if (!bound.flags) *z = svna_f64_interval_narrow(*z, bound.lo, bound.hi);
        has_limit |= !bound.flags;
    }
    if (!has_limit && q->power && equation->is_for_picture) has_limit = assume_limit(q, &box, z);
    for (int i = 0; i < 2; i++) move_work(equation, &q->terms[i]);
    if (has_limit && equation->fills_in_limits) z->flags = 0;
}

zs_status zs_quotients_init(zs_equation *equation) {
    const zs_enclosure all = {-INFINITY, INFINITY, 0};
    const zs_tape *tape = &equation->tape;
    (void)zs_equation_range(equation, &(zs_box){{all, all, all}});
    quotient **last = &equation->quotients;
    for (uint32_t i = 0, tries = 0; i < tape->length && tries < MOST_TRIES; i++) {
        if (!may_be_indeterminate(equation, &tape->code[i])) continue;
        tries++;
        quotient *q = calloc(1, sizeof *q);
        if (!q) return ZS_FAIL_MEMORY();
        q->value = tape->code[i].out;
        zs_graph_init(&q->graph);
        const zs_status status = analyse_quotient(q, equation);
        if (status == ZS_OK && (q->count || q->power)) {
            *last = q;
            last = &q->next;
        } else {
            destroy(q);
        }
        ZS_TRY(status);
    }
    equation->next_quotient = equation->quotients;
    if (equation->quotients) equation->narrow_value = narrow_quotient;
    return ZS_OK;
}

void zs_quotients_release(zs_equation *equation) {
    for (quotient *q = equation->quotients, *next; q; q = next) {
        next = q->next;
        destroy(q);
    }
}
