/* Taylor models of random expressions enclose their values, and those of smooth ones are of the third order.
 */
#include "geometry/eval/taylor.h"

#include "tests/support/check.h"
#include "geometry/eval/box.h"

enum { STEPS = 9, POINTS = 12 };

static const zs_op with_rules[] = {
    ZS_OP_NEG,   ZS_OP_ADD,    ZS_OP_SUB,        ZS_OP_MUL,        ZS_OP_SQR,       ZS_OP_POWI, ZS_OP_DIV,
    ZS_OP_RCP,   ZS_OP_SQRT,   ZS_OP_LOG,        ZS_OP_EXP,        ZS_OP_SIN,       ZS_OP_COS,  ZS_OP_ATAN,
    ZS_OP_HYPOT, ZS_OP_HYPOT3, ZS_OP_SMOOTH_MIN, ZS_OP_SMOOTH_MAX, ZS_OP_LOGADDEXP, ZS_OP_ATAN2};

/* A model, and svna's enclosure of the same function at some points. */
typedef struct value {
    zs_taylor model;
    zs_enclosure at[POINTS];
} value;

static void check_encloses(const value *v, double points[POINTS][3], zs_op op) {
    const zs_taylor *m = &v->model;
    for (int i = 0; i < POINTS; i++) {
        const zs_enclosure exact = v->at[i];
        if (exact.flags & SVNA_NOWHERE_DEFINED)
            CHECK(m->range.flags & SVNA_MAYBE_UNDEFINED, "%s", zs_op_name(op));
        if (exact.flags) continue;
        const double *e = points[i];
        long double polynomial = m->centre;
        for (int k = 0; k < 3; k++)
            polynomial += (m->slope[k] + (long double)m->square[k] * e[k]) * e[k] +
                          (long double)m->cross[k] * e[(k + 1) % 3] * e[(k + 2) % 3];
        CHECK(exact.lo <= polynomial + m->err && exact.hi >= polynomial - m->err && exact.lo <= m->range.hi &&
                  exact.hi >= m->range.lo,
              "%s: %.17g is not %.17Lg within %g", zs_op_name(op), exact.lo, polynomial, m->err);
    }
}

static void test_expression(uint64_t *state) {
    value values[4 + STEPS];
    double points[POINTS][3];
    const double size = exp2(random_between(state, -12, 1));
    for (int k = 0; k < 4; k++) { /* the axes, and a constant */
        double slope[3] = {0};
        const double centre = random_between(state, k < 3 ? -2 : 0, 2);
        if (k < 3) slope[k] = size * random_between(state, 0.5, 1);
        zs_taylor_linear(&values[k].model, centre, slope, 0);
        for (int i = 0; i < POINTS; i++) {
            if (k < 3) points[i][k] = i < 8 ? 2 * (i >> k & 1) - 1 : random_between(state, -1, 1);
            values[k].at[i] = zs_op_enclose(
                ZS_OP_FMA,
                (zs_enclosure[]){zs_point(slope[k % 3]), zs_point(points[i][k % 3]), zs_point(centre)}, 0);
        }
    }
    for (int n = 4; n < 4 + STEPS; n++) {
        const zs_op op = random_below(state, 5)
                             ? with_rules[random_below(state, sizeof with_rules / sizeof *with_rules)]
                             : (zs_op)random_below(state, ZS_OP_SAMPLE);
        const value *in[3];
        for (int k = 0; k < 3; k++) in[k] = k < zs_op_operands(op) ? &values[random_below(state, n)] : in[0];
        if (op == ZS_OP_SMOOTH_MIN || op == ZS_OP_SMOOTH_MAX) in[2] = &values[3];
        const int integer = op == ZS_OP_POWI ? random_below(state, 10) - 2 : 0;
        zs_taylor_apply(&values[n].model, NULL, op,
                        (const zs_taylor *const[]){&in[0]->model, &in[1]->model, &in[2]->model}, integer);
        for (int i = 0; i < POINTS; i++)
            values[n].at[i] =
                zs_op_enclose(op, (zs_enclosure[]){in[0]->at[i], in[1]->at[i], in[2]->at[i]}, integer);
        check_encloses(&values[n], points, op);
    }
}

static double error_on(zs_op op, double size) {
    zs_taylor x, y, k, z;
    zs_taylor_linear(&x, 0.8, (const double[]){size, size, 0}, 0);
    zs_taylor_linear(&y, 0.6, (const double[]){0, size, size}, 0);
    zs_taylor_constant(&k, zs_point(1));
    zs_taylor_apply(&z, NULL, op, (const zs_taylor *const[]){&x, &y, &k}, op == ZS_OP_POWI ? 5 : 0);
    return z.err;
}

int main(void) {
    uint64_t state = test_seed();
    for (long i = test_cases(30000); i > 0; i--) test_expression(&state);
    for (size_t i = 0; i < sizeof with_rules / sizeof *with_rules; i++)
        CHECK(error_on(with_rules[i], 0.001) < error_on(with_rules[i], 0.01) / 900 + 1e-12, "%s",
              zs_op_name(with_rules[i]));
    return test_result();
}
