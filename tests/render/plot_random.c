/* No zero is ever missed. Random formulas are given a zero at a known point, and their signs and graphs are
 * held to exact arithmetic. Points are often simple ones, where poles and jumps lie. */
#include "tests/render/plot.h"
#include "tests/support/random_model.h"

enum { LEVEL = 4, SIDE = 1 << LEVEL, POINTS = 40 };

typedef struct planted {
    random_model g;
    double at[2];
    bool touches; /* f does not change sign */
} planted;

/* g less its own value at the point. */
static zs_expr trace_planted(zs_expr x, zs_expr y, zs_expr z, void *user) {
    planted *p = user;
    const zs_expr there = trace_random_model(zs_number(p->at[0]), zs_number(p->at[1]), z, &p->g);
    const zs_expr f = zs_sub(trace_random_model(x, y, z, &p->g), there);
    return p->touches ? zs_abs(f) : f;
}

/* Makes some of the operations ones with poles or jumps. */
static random_model broken_model(uint64_t *state, int dimension) {
    static const zs_op ops[] = {ZS_OP_DIV,   ZS_OP_DIV,   ZS_OP_FLOOR, ZS_OP_CEIL,
                                ZS_OP_SIGN,  ZS_OP_ROUND, ZS_OP_TRUNC, ZS_OP_RINT,
                                ZS_OP_FRACT, ZS_OP_MOD,   ZS_OP_FMOD,  ZS_OP_REMAINDER,
                                ZS_OP_TAN,   ZS_OP_ATAN2, ZS_OP_POW,   ZS_OP_LOG};
    random_model m = make_random_model(state, dimension, random_below(state, 2));
    for (int i = FIRST_OPERATION; i + 1 < m.count; i++)
        if (!random_below(state, 3)) m.terms[i].op = ops[random_below(state, COUNT(ops))];
    return m;
}

static double random_coordinate(uint64_t *state) {
    const double simple = (random_below(state, 7) - 3) / 2.0;
    const int kind = random_below(state, 3);
    return kind == 0   ? simple
           : kind == 1 ? simple + random_between(state, -1e-3, 1e-3)
                       : random_between(state, -1.9, 1.9);
}

/* Rounded away from 0, so that it keeps its sign. NaN where f is undefined, or where that is unsure. */
static double exact_value(const random_model *m, const double at[2]) {
    mpfr_t point[3], f;
    mpfr_inits2((mpfr_prec_t)3 * EXACT_BITS, point[0], point[1], point[2], f, (mpfr_ptr)NULL);
    for (int k = 0; k < 3; k++) mpfr_set_d(point[k], k < 2 ? at[k] : 0, MPFR_RNDN);
    const double value = evaluate_exactly(m, point, f) == EXACT_VALUE ? mpfr_get_d(f, MPFR_RNDA) : NAN;
    mpfr_clears(point[0], point[1], point[2], f, (mpfr_ptr)NULL);
    return value;
}

/* NULL if the library refuses the formula, as it does a constant that is undefined. */
static zs_plot *try_plot(zs_function f, void *user, const char *box, int dimension, zs_plot_options how) {
    zs_model *model = NULL;
    if (zs_model_trace(&model, f, user) != ZS_OK) return NULL;
    zs_options options = options_for(box, LEVEL);
    options.dimension = dimension, options.threads = 1;
    zs_plot *plot = plot_of(model, options, how);
    zs_model_destroy(model);
    return plot;
}

static unsigned signs_at(const zs_plot *plot, const double at[2]) {
    const zs_plot_info *info = zs_plot_get_info(plot);
    const int column = (int)((at[0] - info->lo[0]) / (info->hi[0] - info->lo[0]) * SIDE);
    const int line = info->rows > 1 ? (int)((at[1] - info->lo[1]) / (info->hi[1] - info->lo[1]) * SIDE) : 0;
    return info->signs[line * SIDE + column];
}

static long zeros_checked, signs_checked, values_checked;

static void check_signs(uint64_t *state, long index, const char *box) {
    const int dimension = index % 5 ? 2 : 1;
    planted p = {broken_model(state, dimension), {0}, random_below(state, 2)};
    zs_plot *plot = try_plot(trace_random_model, &p.g, box, dimension, bare_options(ZS_PLOT_SIGNS));
    for (int i = 0, planted_zeros = 0; plot && i < POINTS; i++) {
        p.at[0] = random_coordinate(state), p.at[1] = random_coordinate(state);
        const double f = exact_value(&p.g, p.at);
        if (isnan(f)) continue;
        const unsigned sign = f < 0 ? ZS_MAY_BE_NEGATIVE : f > 0 ? ZS_MAY_BE_POSITIVE : ZS_MAY_BE_ZERO;
        signs_checked +=
            CHECK(signs_at(plot, p.at) & sign, "case %ld: f(%a, %a) = %g", index, p.at[0], p.at[1], f);
        zs_plot *curve = planted_zeros++ < 2
                             ? try_plot(trace_planted, &p, box, dimension, bare_options(ZS_PLOT_CURVE))
                             : NULL;
        if (curve)
            zeros_checked += CHECK(signs_at(curve, p.at) & ZS_MAY_BE_ZERO, "case %ld: the zero at %a, %a",
                                   index, p.at[0], p.at[1]);
        zs_plot_destroy(curve);
    }
    zs_plot_destroy(plot);
}

static void check_graph(uint64_t *state, long index, const char *box) {
    random_model m = broken_model(state, 1);
    zs_plot_options how = bare_options(ZS_PLOT_GRAPH);
    zs_plot *graph = try_plot(trace_random_model, &m, box, 1, how);
    how.pieces = 1 + random_below(state, 50);
    zs_plot *pieces = try_plot(trace_random_model, &m, box, 1, how);
    for (int i = 0; graph && i < POINTS; i++) {
        const double x = random_coordinate(state), f = exact_value(&m, (double[2]){x, 0});
        if (!isfinite(f)) continue;
        const zs_plot_info *info = zs_plot_get_info(graph);
        const double slack = 0x1p-50 * fabs(f) + 0x1p-1070; /* f was rounded */
        if (f > info->lo[1] && f < info->hi[1])
            values_checked +=
                CHECK(has_ink_near(view_of(graph), x, f, 1e-9 + SIDE * slack / (info->hi[1] - info->lo[1])),
                      "case %ld: f(%a) = %a", index, x, f);
        int holders = 0;
        for (int k = 0; k < how.pieces; k++) {
            const zs_plot_piece *p = zs_plot_get_piece(pieces, k);
            const long double e = ((long double)x - p->x) / p->radius;
            if (fabsl(e) > 1) continue;
            holders++;
            CHECK(f >= p->least - slack && f <= p->most + slack &&
                      fabsl(f - (p->centre + p->slope * e)) <=
                          p->error + slack + 0x1p-60 * (fabs(p->centre) + fabs(p->slope)),
                  "case %ld: f(%a) = %a, on piece %d", index, x, f, k);
        }
        CHECK(holders > 0, "case %ld: no piece holds %a", index, x);
    }
    zs_plot_destroy(graph), zs_plot_destroy(pieces);
}

int main(void) {
    uint64_t state = test_seed();
    const long cases = test_cases(150);
    for (long i = 0; i < cases; i++) {
        const char *box = i % 2 ? "-2:2" : "-2.1:2.3";
        check_signs(&state, i, box);
        check_graph(&state, i, box);
    }
    printf("%ld zeros, %ld signs, %ld values\n", zeros_checked, signs_checked, values_checked);
    CHECK(zeros_checked > cases / 2 && signs_checked > 5 * cases && values_checked > 5 * cases,
          "too few were defined");
    return test_result();
}
