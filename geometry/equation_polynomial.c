/* A polynomial in one unknown, expanded about a point. Its terms cancel there once and for all, whereas in an
 * interval over a box each would add its own width. That matters beside multiple and ill-conditioned roots.
 */
#include <stdlib.h>

#include "base/error.h"
#include "geometry/equation.h"

enum { MOST_COEFFICIENTS = 1 << 18 };

/* One for each value of the tape. The coefficients follow in the same allocation. */
typedef struct zs_polynomial {
    int degree;
    zs_range *c;
} polynomial;

/* Past ZS_MOST_DEGREE if the result is no polynomial. */
static int64_t degree_of(const zs_instruction *step, int64_t a, int64_t b) {
    switch (step->op) {
    case ZS_OP_NEG:
    case ZS_OP_ADD:
    case ZS_OP_SUB: return a > b ? a : b;
    case ZS_OP_MUL:
    case ZS_OP_SQR: return a + b;
    case ZS_OP_POWI: return step->integer >= 0 && a > 0 ? a * step->integer : INT64_MAX;
    case ZS_OP_DIV: return b == 0 ? a : INT64_MAX;
    default: return INT64_MAX;
    }
}

zs_status zs_polynomial_init(zs_equation *equation) {
    const zs_tape *tape = &equation->tape;
    const uint32_t first = zs_tape_first_result(tape), count = first + tape->length;
    if (__builtin_popcount(tape->axes) != 1) return ZS_OK;
    polynomial *p = calloc(count, sizeof *p);
    if (!p) return ZS_FAIL_MEMORY();
    p[__builtin_ctz(tape->axes)].degree = 1;
    size_t total = first + 1;
    for (uint32_t i = first; i < count && total <= MOST_COEFFICIENTS; i++) {
        const zs_instruction *step = &tape->code[i - first];
        const int64_t degree = degree_of(step, p[step->in[0]].degree, p[step->in[1]].degree);
        p[i].degree = degree <= ZS_MOST_DEGREE ? (int)degree : MOST_COEFFICIENTS;
        total += (size_t)p[i].degree + 1;
    }
    if (total > MOST_COEFFICIENTS) return free(p), ZS_OK;
    equation->polynomial = realloc(p, count * sizeof *p + total * sizeof(zs_range));
    if (!equation->polynomial) return free(p), ZS_FAIL_MEMORY();
    p = equation->polynomial;
    zs_range *next = (zs_range *)(p + count);
    for (uint32_t i = 0; i < count; next += p[i++].degree + 1) p[i].c = next, *next = equation->values[i].f;
    return ZS_OK;
}

int zs_polynomial_degree(const zs_equation *equation) {
    return equation->polynomial[equation->tape.result].degree;
}

static zs_range coefficient(polynomial p, int i) {
    return i <= p.degree ? p.c[i] : zs_point(0);
}

/* z has room for the product, and may share a's coefficients: each is written after its last use. */
static polynomial multiply(zs_equation *equation, zs_range *z, polynomial a, polynomial b) {
    for (int k = a.degree + b.degree; k >= 0; k--) {
        zs_range sum = zs_point(0);
        for (int i = k > b.degree ? k - b.degree : 0; i <= a.degree && i <= k; i++)
            sum = svna_f64_interval_add(sum, svna_f64_interval_mul(a.c[i], b.c[k - i]));
        z[k] = sum;
    }
    equation->work += (uint64_t)(a.degree + 1) * (uint64_t)(b.degree + 1);
    return (polynomial){a.degree + b.degree, z};
}

static void expand(zs_equation *equation, const zs_instruction *step) {
    const polynomial *p = equation->polynomial, a = p[step->in[0]], b = p[step->in[1]], z = p[step->out];
    if (step->op == ZS_OP_MUL || step->op == ZS_OP_SQR) {
        multiply(equation, z.c, a, b);
    } else if (step->op == ZS_OP_POWI) {
        z.c[0] = zs_point(1);
        for (polynomial power = {0, z.c}; power.degree < z.degree;) power = multiply(equation, z.c, power, a);
    } else {
        for (int i = 0; i <= z.degree; i++) {
            const zs_range x[3] = {coefficient(a, i), coefficient(b, step->op == ZS_OP_DIV ? 0 : i)};
            z.c[i] = zs_equation_apply(equation, step->op, x, 0);
        }
    }
}

void zs_polynomial_narrow(zs_equation *equation, const zs_box *box, const zs_box *centre,
                          svna_f64_slopes *f) {
    const int axis = __builtin_ctz(equation->tape.axes);
    if (f->f.flags || zs_width(f->d[axis]) < zs_magnitude(f->d[axis]) / 4)
        return; /* there is little to gain */
    const polynomial *p = equation->polynomial, result = p[equation->tape.result];
    p[axis].c[0] = centre->side[axis], p[axis].c[1] = zs_point(1);
    for (uint32_t i = 0; i < equation->tape.length; i++) expand(equation, &equation->tape.code[i]);
    if (equation->precise && centre->side[axis].lo == centre->side[axis].hi)
        zs_precise_shift(equation, centre->side[axis].lo, result.c);
    const zs_range offset = svna_f64_interval_sub(box->side[axis], centre->side[axis]);
    zs_range value = zs_point(0), slope = value;
    for (int i = result.degree; i >= 0; i--) {
        value = svna_f64_interval_fma(value, offset, result.c[i]);
        if (i) slope = svna_f64_interval_fma(slope, offset, svna_f64_interval_mul(zs_point(i), result.c[i]));
        equation->finitely_many_roots |= !svna_f64_interval_possibly_zero(result.c[i]);
    }
    f->f = svna_f64_interval_narrow(f->f, value.lo, value.hi);
    f->d[axis] = svna_f64_interval_narrow(f->d[axis], slope.lo, slope.hi);
}
