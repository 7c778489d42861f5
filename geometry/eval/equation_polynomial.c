/* Expands the polynomials in an equation in one unknown about a point. Their terms then cancel in the
 * coefficients, whereas in an interval over a box each would add its own width. That matters beside multiple
 * and ill-conditioned roots. */
#include <stdlib.h>

#include "base/error.h"
#include "geometry/eval/equation.h"

enum {
    MOST_COEFFICIENTS = 1 << 18,
    LEAST_INNER_DEGREE = 4 /* below this, expanding a mere part of f costs more than it saves */
};

/* The degree of a result from those of its operands. It is above ZS_MOST_DEGREE if the result is no
 * polynomial. */
static int64_t degree_of_product(const zs_instruction *step, int64_t a, int64_t b) {
    switch (step->op) {
    case ZS_OP_MUL:
    case ZS_OP_SQR: return a + b;
    case ZS_OP_POWI: return step->integer >= 0 && a > 0 ? a * step->integer : INT64_MAX;
    case ZS_OP_DIV: return b == 0 ? a : INT64_MAX;
    default: return INT64_MAX;
    }
}

static zs_polynomial split(const zs_instruction *step, const zs_polynomial *a, const zs_polynomial *b) {
    const bool whole = a->split == ZS_ALL_POLYNOMIAL && b->split == ZS_ALL_POLYNOMIAL,
               summed = a->is_summed || b->is_summed;
    if (zs_op_is_additive(step->op))
        return (zs_polynomial){.split = whole ? ZS_ALL_POLYNOMIAL : ZS_SUM_WITH_REST,
                               .degree = a->degree > b->degree ? a->degree : b->degree,
                               .is_summed = summed || (step->op != ZS_OP_NEG && a->degree && b->degree)};
    const int64_t degree = whole ? degree_of_product(step, a->degree, b->degree) : INT64_MAX;
    if (degree > ZS_MOST_DEGREE) return (zs_polynomial){.split = ZS_ALL_REST};
    return (zs_polynomial){.split = ZS_ALL_POLYNOMIAL, .degree = (int)degree, .is_summed = summed};
}

static bool is_worth_expanding(const zs_polynomial *p) {
    return p->is_summed && p->degree >= LEAST_INNER_DEGREE;
}

/* Sets is_maximal and is_needed. Returns whether any value is maximal. */
static bool mark_maximal(const zs_tape *tape, zs_polynomial *p) {
    zs_polynomial *f = &p[tape->result];
    bool any = f->is_needed = f->is_maximal = f->split == ZS_ALL_POLYNOMIAL || is_worth_expanding(f);
    for (uint32_t i = tape->length; i-- > 0;) {
        const zs_instruction *step = &tape->code[i];
        for (int k = 0; k < 3; k++) {
            zs_polynomial *operand = &p[step->in[k]];
            if (p[step->out].split != ZS_ALL_REST)
                operand->is_needed |= p[step->out].is_needed;
            else if (is_worth_expanding(operand))
                any = operand->is_needed = operand->is_maximal = true;
        }
    }
    return any;
}

zs_status zs_polynomial_init(zs_equation *equation) {
    const zs_tape *tape = &equation->tape;
    const uint32_t first = zs_tape_first_result(tape), count = first + tape->length;
    if (__builtin_popcount(tape->axes) != 1 || count > MOST_COEFFICIENTS) return ZS_OK;
    zs_polynomial *p = calloc(count, sizeof *p);
    if (!p) return ZS_FAIL_MEMORY();
    p[__builtin_ctz(tape->axes)].degree = 1;
    for (const zs_instruction *step = tape->code; step < tape->code + tape->length; step++)
        p[step->out] = split(step, &p[step->in[0]], &p[step->in[1]]);
    size_t total = 0;
    for (uint32_t i = 0; i < count; total += (size_t)p[i++].degree + 1) p[i].first = total;
    const bool is_wanted = total <= MOST_COEFFICIENTS && mark_maximal(tape, p);
    equation->polynomial = is_wanted ? realloc(p, count * sizeof *p + total * sizeof(zs_enclosure)) : NULL;
    if (!equation->polynomial) {
        free(p);
        return is_wanted ? ZS_FAIL_MEMORY() : ZS_OK;
    }
    p = equation->polynomial;
    for (uint32_t i = 0; i < count; i++) {
        p[i].c = (zs_enclosure *)(p + count) + p[i].first;
        p[i].c[0] = i < first ? equation->values[i].f : zs_point(0);
        p[i].rest = svna_f64_slopes_constant(zs_point(0));
    }
    return ZS_OK;
}

int zs_polynomial_degree(const zs_equation *equation) {
    int degree = 0;
    for (uint32_t i = 0; equation->polynomial && i < zs_tape_value_count(&equation->tape); i++)
        if (equation->polynomial[i].is_maximal && equation->polynomial[i].degree > degree)
            degree = equation->polynomial[i].degree;
    return degree;
}

bool zs_polynomial_is_whole(const zs_equation *equation) {
    return equation->polynomial && equation->polynomial[equation->tape.result].split == ZS_ALL_POLYNOMIAL;
}

/* ---- Expanding in f64. ---- */

/* Sets z to a b. z has room for the product, and may be a: each coefficient is written after its last use. */
static void multiply(zs_equation *equation, zs_enclosure *z, const zs_enclosure *a, int a_degree,
                     const zs_polynomial *b) {
    for (int k = a_degree + b->degree; k >= 0; k--) {
        zs_enclosure sum = zs_point(0);
        for (int i = k > b->degree ? k - b->degree : 0; i <= a_degree && i <= k; i++)
            sum = svna_f64_interval_add(sum, svna_f64_interval_mul(a[i], b->c[k - i]));
        z[k] = sum;
    }
    equation->work += (uint64_t)(a_degree + 1) * (uint64_t)(b->degree + 1);
}

static void expand(zs_equation *equation, const zs_instruction *step) {
    const zs_polynomial *p = equation->polynomial, *a = &p[step->in[0]], *b = &p[step->in[1]];
    zs_enclosure *z = p[step->out].c;
    if (step->op == ZS_OP_MUL || step->op == ZS_OP_SQR) {
        multiply(equation, z, a->c, a->degree, b);
    } else if (step->op == ZS_OP_POWI) {
        z[0] = zs_point(1);
        for (int i = 0; i < step->integer; i++) multiply(equation, z, z, i * a->degree, a);
    } else {
        for (int i = 0; i <= p[step->out].degree; i++) {
            const int j = step->op == ZS_OP_DIV ? 0 : i;
            const zs_enclosure x[3] = {i <= a->degree ? a->c[i] : zs_point(0),
                                       j <= b->degree ? b->c[j] : zs_point(0)};
            z[i] = zs_equation_apply(equation, step->op, x, 0);
        }
    }
}

/* ---- Narrowing. ---- */

static void narrow_slopes(svna_f64_slopes *z, int axis, zs_enclosure value, zs_enclosure slope) {
    z->f = svna_f64_interval_narrow(z->f, value.lo, value.hi);
    z->d[axis] = svna_f64_interval_narrow(z->d[axis], slope.lo, slope.hi);
}

/* A value is its polynomial plus its rest, and so is its derivative. Horner's scheme encloses the first. */
static void narrow_maximal(zs_equation *equation, uint32_t index, int axis, zs_enclosure offset) {
    const zs_polynomial *p = &equation->polynomial[index];
    zs_enclosure value = zs_point(0), slope = value;
    for (int i = p->degree; i >= 0; i--) {
        value = svna_f64_interval_fma(value, offset, p->c[i]);
        if (i) slope = svna_f64_interval_fma(slope, offset, svna_f64_interval_mul(zs_point(i), p->c[i]));
        equation->finitely_many_roots |=
            zs_polynomial_is_whole(equation) && !svna_f64_interval_possibly_zero(p->c[i]);
    }
    if (p->split == ZS_SUM_WITH_REST) {
        value = svna_f64_interval_add(value, p->rest.f);
        slope = svna_f64_interval_add(slope, svna_f64_interval_of(p->rest.d[axis].lo, p->rest.d[axis].hi));
    }
    if (!equation->values[index].f.flags && !value.flags)
        narrow_slopes(&equation->values[index], axis, value, slope);
}

/* Evaluates again a value that is not all polynomial, since its operands may have been narrowed. Both
 * enclosures hold, so it keeps their intersection. */
static void reevaluate(zs_equation *equation, const zs_instruction *step, int axis) {
    zs_polynomial *p = equation->polynomial, *part = &p[step->out];
    svna_f64_slopes *v = equation->values, z;
    const svna_f64_slopes *const operands[3] = {&v[step->in[0]], &v[step->in[1]], &v[step->in[2]]};
    zs_equation_operate(equation, step->op, operands, step->integer, &z);
    if (!z.f.flags && !v[step->out].f.flags) narrow_slopes(&v[step->out], axis, z.f, z.d[axis]);
    const svna_f64_slopes *const rests[3] = {&p[step->in[0]].rest, &p[step->in[1]].rest,
                                             &p[step->in[2]].rest};
    if (part->split == ZS_ALL_REST)
        part->rest = v[step->out];
    else if (part->is_needed)
        zs_equation_operate(equation, step->op, rests, 0, &part->rest);
}

void zs_polynomial_narrow(zs_equation *equation, const zs_box *box, const zs_box *centre,
                          svna_f64_slopes *f) {
    const zs_tape *tape = &equation->tape;
    const int axis = __builtin_ctz(tape->axes);
    if (f->f.flags || zs_width(f->d[axis]) < zs_magnitude(f->d[axis]) / 4)
        return; /* there is little to gain */
    const zs_enclosure middle = centre->side[axis], offset = svna_f64_interval_sub(box->side[axis], middle);
    const bool precise = equation->precise && middle.lo == middle.hi;
    const zs_polynomial *p = equation->polynomial;
    p[axis].c[0] = middle;
    p[axis].c[1] = zs_point(1);
    equation->finitely_many_roots |= !tape->length; /* f is the axis itself */
    for (const zs_instruction *step = tape->code; step < tape->code + tape->length; step++) {
        const zs_polynomial *part = &p[step->out];
        if (part->split != ZS_ALL_POLYNOMIAL) reevaluate(equation, step, axis);
        if (!precise && part->is_needed && part->split != ZS_ALL_REST) expand(equation, step);
        if (!part->is_maximal) continue;
        if (precise) zs_precise_shift(equation, step->out, middle.lo);
        narrow_maximal(equation, step->out, axis, offset);
    }
    narrow_slopes(f, axis, equation->values[tape->result].f, equation->values[tape->result].d[axis]);
}
