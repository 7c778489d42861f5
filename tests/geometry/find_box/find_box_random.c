/* No point outside a found box, near or very far, is in the set. */
#include "tests/support/random_model.h"

typedef struct box {
    int dimension;
    double lo[3], hi[3];
    bool empty;
} box;

/* On or beyond one face. The other coordinates are within the box, or of any size. */
static void point_outside(uint64_t *state, const box *b, double point[3]) {
    const int face = b->empty ? -1 : random_below(state, b->dimension), kind = random_below(state, 4);
    const double far = ldexp(1, kind == 3 ? random_below(state, 300) : random_below(state, 12) - 6);
    for (int k = 0; k < b->dimension; k++) {
        const double beyond = kind ? far * random_between(state, 0, b->hi[k] - b->lo[k]) : 0;
        point[k] = random_below(state, 8) ? random_between(state, b->lo[k], b->hi[k]) : 0;
        if (k == face || (kind > 1 && random_below(state, 2)))
            point[k] =
                random_below(state, 2) ? b->hi[k] + fmin(beyond, 1e305) : b->lo[k] - fmin(beyond, 1e305);
    }
}

/* Any operations, against exact arithmetic. Adding a bowl to some makes more of them bounded. */
static void test_expressions(uint64_t *state) {
    const long cases = test_cases(400);
    long found = 0;
    for (long n = 0; n < cases; n++) {
        box b = {.dimension = 1 + random_below(state, 3)};
        random_model m = make_random_model(state, b.dimension, !random_below(state, 4));
        for (int k = 0; k < b.dimension && n % 3; k++, m.count += 2) {
            m.terms[m.count].op = n % 2 ? ZS_OP_SQR : ZS_OP_ABS, m.terms[m.count].a = k;
            m.terms[m.count + 1].op = ZS_OP_ADD;
            m.terms[m.count + 1].a = m.count - 1, m.terms[m.count + 1].b = m.count;
        }
        const zs_set set = random_below(state, 4) ? ZS_SET_SOLID : ZS_SET_ZEROS;
        zs_model *model = NULL;
        MUST(zs_model_trace(&model, trace_random_model, &m));
        const zs_status status = zs_find_box(model, b.dimension, set, b.lo, b.hi, &b.empty);
        zs_model_destroy(model);
        if (!CHECK(status == ZS_OK || status == ZS_LIMIT, "%s", zs_error_message()) || status) continue;
        found += !b.empty;
        mpfr_t exact[3], f;
        mpfr_inits2(EXACT_BITS, exact[0], exact[1], exact[2], f, (mpfr_ptr)0);
        for (int i = 0; i < 40; i++) {
            double p[3] = {0};
            point_outside(state, &b, p);
            for (int k = 0; k < 3; k++) mpfr_set_d(exact[k], p[k], MPFR_RNDN);
            if (evaluate_exactly(&m, exact, f) == EXACT_VALUE)
                CHECK(set == ZS_SET_SOLID ? mpfr_sgn(f) > 0 : mpfr_sgn(f) != 0, "case %ld at %a, %a, %a", n,
                      p[0], p[1], p[2]);
        }
        mpfr_clears(exact[0], exact[1], exact[2], f, (mpfr_ptr)0);
    }
    CHECK(found > cases / 8, "only %ld boxes", found);
}

static void turn(zs_expr p[3], int axis, zs_expr angle) {
    const zs_expr u = p[(axis + 1) % 3], v = p[(axis + 2) % 3], c = zs_cos(angle), s = zs_sin(angle);
    p[(axis + 1) % 3] = zs_sub(zs_mul(c, u), zs_mul(s, v));
    p[(axis + 2) % 3] = zs_add(zs_mul(s, u), zs_mul(c, v));
}

/* A box, a torus or a cone, which is moved, scaled, rotated and perhaps twisted. */
static zs_expr random_part(uint64_t *state, zs_expr p[3]) {
    for (int k = 0; k < 3; k++) p[k] = zs_sub(p[k], random_between(state, -1, 1));
    for (int k = 0; k < 2; k++) turn(p, k, zs_number(random_between(state, 0, 6)));
    if (!random_below(state, 4)) turn(p, 2, zs_mul(p[2], random_between(state, -2, 2)));
    for (int k = 0; k < 3; k++) p[k] = zs_mul(p[k], random_between(state, 0.6, 2));
    switch (random_below(state, 3)) {
    case 0: return zs_sub(zs_max(zs_max(zs_abs(p[0]), zs_abs(p[1])), zs_abs(p[2])), 1);
    case 1: return zs_sub(zs_hypot(zs_sub(zs_hypot(p[0], p[1]), 1), p[2]), 0.4);
    default: return zs_max(zs_sub(zs_add(zs_hypot(p[0], p[2]), p[1]), 1), zs_neg(p[1]));
    }
}

static zs_expr random_assembly(zs_expr x, zs_expr y, zs_expr z, void *state) {
    zs_expr f = random_part(state, (zs_expr[]){x, y, z});
    for (int parts = random_below(state, 5); parts > 0; parts--) {
        const zs_expr g = random_part(state, (zs_expr[]){x, y, z});
        const double width = random_between(state, 0, 1);
        switch (random_below(state, 6)) {
        case 0: f = zs_min(f, g); break;
        case 1: f = zs_max(f, g); break;
        case 2: f = zs_max(f, zs_neg(g)); break;
        case 3: f = zs_smooth_min(f, g, width); break;
        case 4: f = zs_smooth_max(f, zs_neg(g), width); break;
        default: f = zs_sub(zs_abs(zs_min(f, g)), 0.5 * width);
        }
    }
    return f;
}

/* Every one must get a box. */
static void test_assemblies(uint64_t *state) {
    enum { POINTS = 20000 };
    static double points[POINTS][3], values[POINTS];
    for (long n = 0; n < test_cases(15); n++) {
        zs_model *model = NULL;
        zs_engine *engine = NULL;
        box b = {.dimension = 3};
        MUST(zs_model_trace(&model, random_assembly, state));
        MUST(zs_find_box(model, 3, ZS_SET_SOLID, b.lo, b.hi, &b.empty));
        const zs_options options = options_for("-1:1", 0);
        MUST(zs_engine_create(&engine, model, &options));
        for (int i = 0; i < POINTS; i++) point_outside(state, &b, points[i]);
        MUST(zs_engine_evaluate(engine, points[0], POINTS, values));
        for (int i = 0; i < POINTS; i++)
            CHECK(values[i] > 0, "case %ld at %g, %g, %g", n, points[i][0], points[i][1], points[i][2]);
        for (int k = 0; k < 3; k++) CHECK(b.lo[k] > -64 && b.hi[k] < 64, "case %ld is loose", n);
        zs_engine_destroy(engine), zs_model_destroy(model);
    }
}

int main(void) {
    uint64_t state = test_seed();
    test_expressions(&state);
    test_assemblies(&state);
    return test_result();
}
