/* svna on chosen cases: flags and bounds at the edges of domains, and how error terms shrink. */
#include "tests/svna/svna_exact.h"

static enclosure variable(int bits, int symbol, double lo, double hi) {
    const question q = {.kind = ASK_VARIABLE, .bits = bits, .n = symbol, .x = {.lo = lo, .hi = hi}};
    return ask(&q).z;
}

static void test_edge(int bits, question_kind kind, operation op, const row_edge *c) {
    question q = {.kind = kind, .op = op, .bits = bits, .n = svna_rows[op]->integer ? (int)c->x[1][0] : 0};
    enclosure *const operands[] = {&q.x, &q.y, &q.w};
    for (int i = 0; i < 8; i++)
        if (is_near_underflow(bits, i < 6 ? c->x[i / 2][i % 2] : c->z[i % 2])) return;
    for (int k = 0; k < operand_count(op); k++) *operands[k] = variable(bits, k, c->x[k][0], c->x[k][1]);
    const answer a = ask(&q);
    if (c->flags == ROW_NOWHERE) {
        CHECK((a.z.flags & ROW_NOWHERE) == ROW_NOWHERE && a.outside && !a.inside, "%s", describe(&q, &a));
        return;
    }
    /* Without rounding terms an infinite end may stop at the largest number. */
    const int out = c->steps, in = tested.rigorous ? 0 : out + 1;
    CHECK(a.z.flags == c->flags, "%s", describe(&q, &a));
    CHECK(a.z.lo <= step(bits, c->z[0], in) && a.z.lo >= step(bits, c->z[0], -out) &&
              a.z.hi >= step(bits, c->z[1], -in) && a.z.hi <= step(bits, c->z[1], out),
          "%s", describe(&q, &a));
    CHECK(a.outside == (c->z[0] > 0) && a.inside == (c->z[1] < 0 && !(c->flags & ROW_MAYBE)), "%s",
          describe(&q, &a));
}

/* The sum of the sizes of the second derivatives, by central differences. */
static double curvature_at(const row *r, const row_point *p) {
    MPFR_DECL_INIT(sum, 256);
    MPFR_DECL_INIT(value, 256);
    const int count = row_operands(r);
    const double h = 0x1p-20;
    double curvature = 0;
    for (int pair = 0; pair < count * count; pair++) {
        mpfr_set_zero(sum, 1);
        for (int corner = 0; corner < 4; corner++) {
            row_point beside = *p;
            beside.x[pair % count] += corner & 1 ? h : -h, beside.x[pair / count] += corner & 2 ? h : -h;
            row_exact_at(r, value, &beside, MPFR_RNDN);
            mpfr_mul_si(value, value, corner == 0 || corner == 3 ? 1 : -1, MPFR_RNDN);
            mpfr_add(sum, sum, value, MPFR_RNDN);
        }
        curvature += fabs(mpfr_get_d(sum, MPFR_RNDN)) / (4 * h * h);
    }
    return curvature;
}

/* The error term falls with the square of the radius, until only rounding is left. */
static void test_smooth(int bits, question_kind kind, operation op, const row_smooth *c) {
    const row *row_of_op = svna_rows[op];
    question q = {.kind = kind, .op = op, .bits = bits, .n = row_of_op->integer ? (int)c->x[1] : 0};
    if (kind == ASK_FORM && ((int)op >= POLYNOMIAL_COUNT || q.n < 0)) return;
    enclosure *const operands[] = {&q.x, &q.y, &q.w};
    const row_point p = {bits, q.n, {fit(32, c->x[0]), fit(32, c->x[1]), fit(32, c->x[2])}};
    const double curvature = curvature_at(row_of_op, &p);
    const double rounding_u = row_of_op->rounding_u ? row_of_op->rounding_u : 32;
    for (int level = 5; level < digits(bits) + 3; level++) {
        const double r = ldexp(1, -level);
        for (int k = 0; k < operand_count(op); k++)
            *operands[k] = variable(bits, k, fit(bits, p.x[k] - r), fit(bits, p.x[k] + r));
        const answer a = ask(&q);
        const double rounding = rounding_u * unit(bits) * fmax(fabs(a.z.centre), 1);
        const double allowed = c->excess * (1 + 8 * r) * curvature * r * r / 2 + rounding;
        CHECK(a.z.err <= allowed && !a.z.flags, "%s  over %a", describe(&q, &a), allowed);
    }
}

/* With a constant exponent or base, a^b is as tight as a chord. */
static void test_power_of_one_variable(int bits, double a, double b, int base_varies) {
    question q = {.kind = ASK_AF1, .op = OP_pow, .bits = bits};
    const double curvature = fabs(pow(a, b) * (base_varies ? b * (b - 1) / (a * a) : log(a) * log(a)));
    for (int level = 5; level < digits(bits) + 3; level++) {
        const double r = ldexp(1, -level), ra = base_varies ? r : 0, rb = r - ra;
        q.x = variable(bits, 0, fit(bits, a - ra), fit(bits, a + ra));
        q.y = variable(bits, 1, fit(bits, b - rb), fit(bits, b + rb));
        const answer got = ask(&q);
        const double allowed = (1 + 8 * r) * curvature * r * r / 4 + 32 * unit(bits) * fabs(got.z.centre);
        CHECK(got.z.err <= allowed && !got.z.flags, "%s  over %a", describe(&q, &got), allowed);
    }
}

static void test_powers(int bits) {
    static const double of_base[][2] = {{2, 0.375}, {1.5, 2.5}, {3, -1.25}, {-2, 3}, {-1.5, -2}, {-2, 1}};
    for (size_t i = 0; i < sizeof of_base / sizeof *of_base; i++)
        test_power_of_one_variable(bits, of_base[i][0], of_base[i][1], 1);
    test_power_of_one_variable(bits, 3, 1.5, 0);
    test_power_of_one_variable(bits, 0.25, -2, 0);
}

static enclosure applied(int bits, question_kind kind, operation op, enclosure x, enclosure y) {
    const question q = {.kind = kind, .op = op, .bits = bits, .x = x, .y = y};
    return ask(&q).z;
}

static enclosure constant(int bits, double a) {
    const question q = {.kind = ASK_CONSTANT, .bits = bits, .x = {.lo = a, .hi = a}};
    return ask(&q).z;
}

/* The sphere of radius 1/2 keeps its surface when it is scaled so far down that the squares are subnormal. */
static void test_shrunken_sphere(int bits, question_kind kind) {
    const double scale = sqrt(tiny(bits)) / 8;
    enclosure sum = constant(bits, 0);
    for (int k = 0; k < 3; k++) {
        enclosure x = variable(bits, k, k ? 0 : 0.375, k ? 0.125 : 0.625);
        x = applied(bits, kind, OP_mul, x, constant(bits, scale));
        sum = applied(bits, kind, OP_add, sum, applied(bits, kind, OP_sqr, x, x));
    }
    const enclosure root = applied(bits, kind, OP_sqrt, sum, sum);
    const question q = {kind, OP_div, bits, .x = root, .y = constant(bits, scale)};
    const answer a = ask(&q);
    CHECK(a.range_lo <= 0.375 && a.range_hi >= 0.625 && !a.z.flags, "%s", describe(&q, &a));
}

static void test_row(int bits, operation op) {
    const row *r = svna_rows[op];
    for (int i = 0; i < r->edges.count; i++) {
        if (!tested.is_aa) test_edge(bits, ASK_INTERVAL, op, &r->edges.at[i]);
        test_edge(bits, ASK_AF1, op, &r->edges.at[i]);
    }
    if (op == OP_pow) test_powers(bits);
    CHECK(r->smooth.count > 0, "%s is smooth nowhere", op_names[op]);
    for (int i = 0; i < r->smooth.count; i++) {
        if (!tested.is_aa) test_smooth(bits, ASK_FORM, op, &r->smooth.at[i]);
        test_smooth(bits, ASK_AF1, op, &r->smooth.at[i]);
    }
}

int main(void) {
    for (int bits = 32; bits <= 64; bits += 32)
        for (operation op = 0; op < OP_COUNT; op++)
            if (is_chosen(op)) test_row(bits, op);
    for (int i = 0; i < 64 && tested.rigorous && !tested.is_aa; i++) /* Flushes are drawn anew each time. */
        test_shrunken_sphere(i & 1 ? 32 : 64, i & 2 ? ASK_INTERVAL : ASK_AF1);
    return test_result();
}
