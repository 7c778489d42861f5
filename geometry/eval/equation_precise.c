/* An equation in high precision, for where its terms cancel: its values at points, and in one unknown
 * the coefficients of its polynomials about a point. */
#include "base/error.h"
#include "geometry/eval/equation.h"
#include "geometry/eval/evaluate.h"
#include "geometry/exact/precise.h"

enum { FIRST_BITS = 128, WORK_A_STEP = 20 };

typedef struct zs_precision_state {
    zs_constants *constants;
    zs_precise_context *context; /* that of the constants */
    zs_precise *values;          /* of the tape */
    uint32_t value_count;
    size_t coefficient_count;
    zs_precise *about_zero; /* each value's coefficients about 0; those of maximal values are intervals */
    zs_precise *shifted;    /* room for one polynomial */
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

static bool is_zero(const zs_precise *x) {
    return x->is_exact && mpq_sgn(x->exact) == 0;
}

static void apply(state *s, zs_precise *z, zs_op op, const zs_precise *a, const zs_precise *b) {
    zs_precise_apply(s->context, z, NULL, op, (const zs_precise *const[]){a, b, a}, 0);
}

/* z has room for the product, and may be a: each coefficient is written after its last use. */
static void multiply(state *s, zs_precise *z, const zs_precise *a, int a_degree, const zs_precise *b,
                     int b_degree) {
    zs_precise *term = &s->shifted[0], *sum = &s->shifted[1], *next = &s->shifted[2];
    for (int k = a_degree + b_degree; k >= 0; k--) {
        zs_precise_set_enclosure(s->context, sum, zs_point(0));
        for (int i = k > b_degree ? k - b_degree : 0; i <= a_degree && i <= k; i++) {
            if (is_zero(&a[i]) || is_zero(&b[k - i])) continue;
            apply(s, term, ZS_OP_MUL, &a[i], &b[k - i]);
            apply(s, next, ZS_OP_ADD, sum, term);
            zs_precise_set(s->context, sum, next);
        }
        zs_precise_set(s->context, &z[k], sum);
    }
}

static void expand(state *s, const zs_polynomial *p, const zs_instruction *step) {
    const zs_polynomial *a = &p[step->in[0]], *b = &p[step->in[1]];
    const zs_precise *x = s->about_zero + a->first, *y = s->about_zero + b->first,
                     *zero = &s->about_zero[s->coefficient_count - 1];
    zs_precise *z = s->about_zero + p[step->out].first;
    if (step->op == ZS_OP_MUL || step->op == ZS_OP_SQR) {
        multiply(s, z, x, a->degree, y, b->degree);
    } else if (step->op == ZS_OP_POWI) {
        zs_precise_set_enclosure(s->context, z, zs_point(1));
        for (int i = 0; i < step->integer; i++) multiply(s, z, z, i * a->degree, x, a->degree);
    } else {
        for (int i = 0; i <= p[step->out].degree; i++) {
            const int j = step->op == ZS_OP_DIV ? 0 : i;
            apply(s, &z[i], step->op, i <= a->degree ? &x[i] : zero, j <= b->degree ? &y[j] : zero);
        }
    }
}

/* Coefficients start as exactly 0, which is right for a ZS_ALL_REST value. An extra one at the end stays
 * 0. */
static zs_status find_coefficients(state *s, const zs_equation *equation) {
    const zs_tape *tape = &equation->tape;
    const zs_polynomial *p = equation->polynomial, *last = &p[s->value_count - 1];
    s->about_zero = new_numbers(s->coefficient_count = last->first + (size_t)last->degree + 2);
    s->shifted = new_numbers(ZS_MOST_DEGREE + 1);
    if (!s->about_zero || !s->shifted) return ZS_FAIL_MEMORY();
    zs_precise_set_enclosure(s->context, &s->about_zero[p[__builtin_ctz(tape->axes)].first + 1], zs_point(1));
    for (uint32_t i = 3; i < zs_tape_first_result(tape); i++)
        zs_precise_set(s->context, &s->about_zero[p[i].first], &s->values[i]);
    for (const zs_instruction *step = tape->code; step < tape->code + tape->length; step++)
        if (p[step->out].is_needed && p[step->out].split != ZS_ALL_REST) expand(s, p, step);
    for (; p <= last; p++)
        for (int i = 0; p->is_maximal && i <= p->degree; i++)
            zs_precise_bound(s->context, &s->about_zero[p->first + (size_t)i]);
    return ZS_OK;
}

/* Horner's scheme, once for each coefficient. Each end takes the end of its neighbour that the centre's sign
 * calls for, and is rounded outward. */
void zs_precise_shift(zs_equation *equation, uint32_t value, double centre) {
    state *s = equation->precise;
    const zs_polynomial *p = &equation->polynomial[value];
    zs_precise *c = s->shifted;
    s->context->bits = ZS_CONSTANT_BITS;
    MPFR_DECL_INIT(x, DBL_MANT_DIG);
    mpfr_set_d(x, centre, MPFR_RNDN);
    for (int i = 0; i <= p->degree; i++)
        zs_precise_set(s->context, &c[i], &s->about_zero[p->first + (size_t)i]);
    for (int done = 0; done <= p->degree; done++) {
        for (int i = p->degree - 1; i >= done; i--) {
            mpfr_fma(c[i].lo, centre < 0 ? c[i + 1].hi : c[i + 1].lo, x, c[i].lo, MPFR_RNDD);
            mpfr_fma(c[i].hi, centre < 0 ? c[i + 1].lo : c[i + 1].hi, x, c[i].hi, MPFR_RNDU);
        }
        p->c[done] = zs_precise_enclosure(&c[done]);
    }
    equation->work += 2 * (uint64_t)p->degree * (uint64_t)p->degree;
}

/* ---- Values. ---- */

zs_status zs_equation_raise_precision(zs_equation *equation) {
    const zs_tape *tape = &equation->tape;
    state *s = equation->precise = calloc(1, sizeof *s);
    if (!s) return ZS_FAIL_MEMORY();
    s->constants = zs_constants_create(&equation->settings, ZS_CONSTANT_BITS);
    s->values = new_numbers(s->value_count = zs_tape_value_count(tape));
    if (!s->constants || !s->values) return ZS_FAIL_MEMORY();
    s->context = zs_constants_context(s->constants);
    for (uint32_t i = 0; i < tape->constant_count; i++) {
        const zs_precise *value = zs_constants_get(s->constants, equation->graph, tape->constants[i]);
        if (!value) return ZS_OUT_OF_MEMORY;
        zs_precise_set(s->context, &s->values[3 + i], value);
    }
    s->context->on_jumps = false; /* which is only for constants */
    return equation->polynomial ? find_coefficients(s, equation) : ZS_OK;
}

void zs_equation_lower_precision(zs_equation *equation) {
    state *s = equation->precise;
    if (!s) return;
    free_numbers(s->values, s->value_count);
    free_numbers(s->about_zero, s->coefficient_count);
    free_numbers(s->shifted, ZS_MOST_DEGREE + 1);
    zs_constants_destroy(s->constants);
    free(s);
    equation->precise = NULL;
}

static bool has_lost_digits(zs_enclosure f) {
    return !svna_f64_interval_is_empty(f) && !(zs_width(f) <= 0x1p-48 * zs_magnitude(f) + DBL_MIN);
}

static void step_precisely(void *context, const zs_instruction *step, const void *const x[3], void *z) {
    zs_equation *equation = context;
    zs_precise_context *precision = equation->precise->context;
    zs_precise_apply(precision, z, equation->graph, step->op, (const zs_precise *const[]){x[0], x[1], x[2]},
                     step->integer);
    equation->work += WORK_A_STEP + zs_op_cost(step->op) * (uint64_t)precision->bits / FIRST_BITS;
}

zs_enclosure zs_precise_value(zs_equation *equation, const zs_box *point, zs_enclosure f) {
    state *s = equation->precise;
    const zs_tape *tape = &equation->tape;
    for (int k = 0; k < 3; k++)
        zs_precise_set_enclosure(s->context, &s->values[k], zs_point(point->side[k].lo));
    for (long bits = FIRST_BITS; bits <= ZS_CONSTANT_BITS && has_lost_digits(f); bits *= 8) {
        s->context->bits = bits;
        ZS_TAPE_RUN(tape, s->values, step_precisely, equation);
        const zs_enclosure z = zs_precise_enclosure(&s->values[tape->result]);
        if (z.flags & SVNA_NOWHERE_DEFINED) return (zs_enclosure){f.lo, f.hi, f.flags | z.flags};
        f = svna_f64_interval_narrow(f, z.lo, z.hi);
        if (!z.flags) f.flags = 0;
    }
    return f;
}
