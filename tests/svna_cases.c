/* svna on chosen cases: flags and bounds at the edges of domains, and how error terms shrink. */
#include "tests/svna_exact.h"

#define INF INFINITY

enum {
    MAYBE = SVNA_MAYBE_UNDEFINED,
    NOWHERE = SVNA_MAYBE_UNDEFINED | SVNA_NOWHERE_DEFINED,
    JUMPS = SVNA_MAYBE_JUMPS,
    POLE = MAYBE | JUMPS
};

typedef struct edge_case {
    operation op;
    double x[2], y[2]; /* powi's exponent is y[0] */
    unsigned int flags;
    double z[2];
    int steps; /* how many floats beyond z an end may lie */
} edge_case;

static const edge_case edge_cases[] = {
    {OP_mul, {0, 0}, {-INF, INF}, 0, {0, 0}, 0},
    {OP_mul, {0, 1}, {1, INF}, 0, {0, INF}, 0},
    {OP_abs, {-1, 1}, {0}, 0, {0, 1}, 0},
    {OP_hypot, {-3, 3}, {0, 4}, 0, {0, 5}, 0},

    {OP_div, {1, 2}, {-1, 1}, POLE, {-INF, INF}, 0},
    {OP_div, {1, 2}, {0, 4}, POLE, {0.25, INF}, 0},
    {OP_div, {1, 2}, {-4, 0}, POLE, {-INF, -0.25}, 0},
    {OP_div, {-1, 1}, {0, 1}, POLE, {-INF, INF}, 0}, /* as in x / |x| */
    {OP_div, {0, 1}, {-0.0, 1}, POLE, {0, INF}, 0},
    {OP_div, {1, 2}, {0, 0}, NOWHERE, {0}, 0},
    {OP_div, {1, INF}, {1, INF}, 0, {0, INF}, 0},

    {OP_powi, {0, 0}, {0}, 0, {1, 1}, 0},
    {OP_powi, {-2, 1}, {3}, 0, {-8, 1}, 0},
    {OP_powi, {-2, 1}, {4}, 0, {0, 16}, 0},
    {OP_powi, {-2, 1}, {-2}, POLE, {0.25, INF}, 0},
    {OP_powi, {-2, 1}, {-3}, POLE, {-INF, INF}, 0},
    {OP_powi, {-2, 0}, {-3}, POLE, {-INF, -0.125}, 0},
    {OP_powi, {0, 0}, {-1}, NOWHERE, {0}, 0},

    {OP_sqrt, {0, 4}, {0}, 0, {0, 2}, 0},
    {OP_sqrt, {-0.0, -0.0}, {0}, 0, {0, 0}, 0},
    {OP_sqrt, {-4, 4}, {0}, MAYBE, {0, 2}, 0},
    {OP_sqrt, {-4, 0}, {0}, MAYBE, {0, 0}, 0},
    {OP_sqrt, {-4, -1}, {0}, NOWHERE, {0}, 0},

    {OP_exp, {0, 0}, {0}, 0, {1, 1}, 0},
    {OP_exp, {-INF, 0}, {0}, 0, {0, 1}, 0},
    {OP_exp, {0, 800}, {0}, 0, {1, INF}, 0},
    {OP_log, {1, 1}, {0}, 0, {0, 0}, 0},
    {OP_log, {1, INF}, {0}, 0, {0, INF}, 0},
    {OP_log, {0, 1}, {0}, MAYBE, {-INF, 0}, 0},
    {OP_log, {-INF, INF}, {0}, MAYBE, {-INF, INF}, 0},
    {OP_log, {-1, 0}, {0}, NOWHERE, {0}, 0},
    {OP_log, {-2, -1}, {0}, NOWHERE, {0}, 0},
    {OP_sin, {0, 0}, {0}, 0, {0, 0}, 0},
    {OP_sin, {0, 3}, {0}, 0, {0, 1}, 0},
    {OP_sin, {-3, -0.0}, {0}, 0, {-1, 0}, 0},
    {OP_sin, {-INF, 0}, {0}, 0, {-1, 1}, 0},
    {OP_cos, {0, 0}, {0}, 0, {1, 1}, 0},
    {OP_cos, {0, -0.0}, {0}, 0, {1, 1}, 0},
    {OP_cos, {0, 4}, {0}, 0, {-1, 1}, 0},

    {OP_pow, {4, 16}, {0.5, 0.5}, 0, {2, 4}, 24},
    {OP_pow, {1, 1}, {-INF, INF}, 0, {1, 1}, 0},
    {OP_pow, {0, 1}, {0.5, 2}, 0, {0, 1}, 0},
    {OP_pow, {0, 0}, {0, 0}, 0, {1, 1}, 0},
    {OP_pow, {0, 0}, {1, 2}, 0, {0, 0}, 0},
    {OP_pow, {0, 0}, {0, 1}, JUMPS, {0, 1}, 0},
    {OP_pow, {0, 0}, {-1, 1}, POLE, {0, 1}, 0},
    {OP_pow, {0, 0}, {-1, 0}, POLE, {1, 1}, 0},
    {OP_pow, {0, 0}, {-2, -1}, NOWHERE, {0}, 0},
    {OP_pow, {0, 1}, {-1, -1}, POLE, {1, INF}, 0},
    {OP_pow, {-1, 1}, {0, 0}, 0, {1, 1}, 0},
    {OP_pow, {-1, 1}, {0.5, 0.5}, MAYBE, {0, 1}, 0},
    {OP_pow, {-1, 0}, {0.5, 0.5}, MAYBE, {0, 0}, 0},
    {OP_pow, {-3, -2}, {2, 2}, 0, {4, 9}, 32},
    {OP_pow, {-3, -2}, {3, 3}, 0, {-27, -8}, 48},
    {OP_pow, {-1, -1}, {1.5, 3.5}, MAYBE, {-1, 1}, 0},
    {OP_pow, {-3, -2}, {2.25, 2.75}, NOWHERE, {0}, 0},
};

static enclosure variable(int bits, int symbol, double lo, double hi) {
    const question q = {.kind = ASK_VARIABLE, .bits = bits, .n = symbol, .x = {.lo = lo, .hi = hi}};
    return ask(&q).z;
}

static void test_edge(int bits, question_kind kind, const edge_case *c) {
    question q = {.kind = kind, .op = c->op, .bits = bits, .n = c->op == OP_powi ? (int)c->y[0] : 0};
    q.x = variable(bits, 0, c->x[0], c->x[1]);
    if (ops[c->op].takes == TAKES_TWO) q.y = variable(bits, 1, c->y[0], c->y[1]);
    const answer a = ask(&q);
    if (c->flags == NOWHERE) {
        CHECK((a.z.flags & NOWHERE) == NOWHERE && a.outside && !a.inside, "%s", describe(&q, &a));
        return;
    }
    /* Without rounding terms an infinite end may stop at the largest number. */
    const int out = c->steps, in = tested.rigorous ? 0 : out + 1;
    CHECK(a.z.flags == c->flags, "%s", describe(&q, &a));
    CHECK(a.z.lo <= step(bits, c->z[0], in) && a.z.lo >= step(bits, c->z[0], -out) &&
              a.z.hi >= step(bits, c->z[1], -in) && a.z.hi <= step(bits, c->z[1], out),
          "%s", describe(&q, &a));
    CHECK(a.outside == (c->z[0] > 0) && a.inside == (c->z[1] < 0 && !(c->flags & MAYBE)), "%s",
          describe(&q, &a));
}

/* Points where the operation is smooth, and its curvature there: the sum of the sizes of its second
 * derivatives. On a box of radius r, the tangent plane misses by at most curvature r^2 / 2. */
typedef struct smooth_case {
    operation op;
    double x, y, curvature;
    double excess; /* how many times that the error term may be: composite formulas lose correlation */
} smooth_case;

static const smooth_case smooth_cases[] = {
    {OP_neg, 1.5, 0, 0, 0},        {OP_add, 1.5, -2, 0, 0},      {OP_sub, 1.5, -2, 0, 0},
    {OP_abs, -1.5, 0, 0, 0},       {OP_min, 1.5, -2, 0, 0},      {OP_max, 1.5, -2, 0, 0},
    {OP_mul, 1.5, -2, 2, 1},       {OP_sqr, -1.5, 0, 2, 0.5},    {OP_powi, -1.5, 3, 9, 1},
    {OP_powi, 1.5, 4, 27, 0.5},    {OP_powi, -1, -1, 2, 0.5},    {OP_powi, 1, -2, 6, 1},
    {OP_div, 1.5, -1, 5, 1},       {OP_sqrt, 1, 0, 0.25, 0.5},   {OP_hypot, 0.75, 1, 1.568, 1.011},
    {OP_exp, 1, 0, 2.7183, 0.5},   {OP_log, 1, 0, 1, 0.5},       {OP_log, 0.5, 0, 4, 0.5},
    {OP_sin, 1, 0, 0.8415, 0.5},   {OP_sin, -2, 0, 0.9093, 0.5}, {OP_cos, 0, 0, 1, 0.5},
    {OP_cos, 2.5, 0, 0.8012, 0.5}, {OP_pow, 2, 1.5, 7.66, 1},
};

/* The error term falls with the square of the radius, until only rounding is left. */
static void test_smooth(int bits, question_kind kind, const smooth_case *c) {
    question q = {.kind = kind, .op = c->op, .bits = bits, .n = (int)c->y};
    if (kind == ASK_FORM && ((int)c->op >= POLYNOMIAL_COUNT || (c->op == OP_powi && q.n < 0))) return;
    for (int level = 5; level < digits(bits) + 3; level++) {
        const double r = ldexp(1, -level);
        q.x = variable(bits, 0, fit(bits, c->x - r), fit(bits, c->x + r));
        q.y = variable(bits, 1, fit(bits, c->y - r), fit(bits, c->y + r));
        const answer a = ask(&q);
        const double rounding = 32 * unit(bits) * fmax(fabs(a.z.centre), 1);
        const double allowed = c->excess * (1 + 8 * r) * c->curvature * r * r / 2 + rounding;
        CHECK(a.z.err <= allowed, "%s  over %a", describe(&q, &a), allowed);
    }
}

int main(void) {
    for (int bits = 32; bits <= 64; bits += 32) {
        for (size_t i = 0; i < sizeof edge_cases / sizeof *edge_cases; i++) {
            test_edge(bits, ASK_INTERVAL, &edge_cases[i]);
            test_edge(bits, ASK_AF1, &edge_cases[i]);
        }
        for (size_t i = 0; i < sizeof smooth_cases / sizeof *smooth_cases; i++) {
            test_smooth(bits, ASK_FORM, &smooth_cases[i]);
            test_smooth(bits, ASK_AF1, &smooth_cases[i]);
        }
    }
    return test_result();
}
