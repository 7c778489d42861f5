/* Explanations: known culprits, sums that add up, and excerpts that read back. */
#include "geometry/model.h"
#include "geometry/tape/excerpt.h"
#include "tests/support/random_model.h"
#include "zerosieve/direct.h"

static zs_explanation *explained(const char *formula, const char *box, zs_forms forms,
                                 zs_precision precision) {
    zs_model *model = model_of(formula);
    zs_options options = options_for(box, 0);
    options.forms = forms, options.precision = precision;
    zs_explanation *e = NULL;
    MUST(zs_explain_bound(&e, model, &options, NULL));
    zs_model_destroy(model);
    return e;
}

static void test_culprits(void) {
    static const struct {
        const char *formula, *box;
        zs_forms forms;
        zs_precision precision;
        const char *excerpt;
        double rounding, approximation; /* of that first cause */
        uint64_t cancellations, overflows, poles;
    } cases[] = {
        {"x*(1-x)", "0:1", ZS_FORMS_AF1, ZS_PRECISION_F64, "x*(1-x)", 0, 0.5, 0, 0, 0},
        {"x*(1-x)", "0:1", ZS_FORMS_INTERVAL, ZS_PRECISION_F64, "x*(1-x)", 0, 0.75, 0, 0, 0},
        {"3*(x-x)+y", "0:1", ZS_FORMS_INTERVAL, ZS_PRECISION_F64, "x-x", 0, 6.0 / 7, 0, 0, 0},
        /* A product of forms centred on 0 is all error. With x-x, the interval is the wider result. */
        {"3*(x*y)-3*(x*y)+(x*z-x*z)+(x-x)", "-1:1", ZS_FORMS_AF1, ZS_PRECISION_F64, "x*y", 0, 0.75, 0, 0, 0},
        /* AA cancels the large term, and cannot know that the small ones are equal. */
        {"9*exp(x)-9*exp(x)+(x*y)*z-x*(y*z)", "-1:1", ZS_FORMS_AA, ZS_PRECISION_F64, NULL, 0, 0.5, 0, 0, 0},
        {"(x+1e6)-1e6", "0:0.1", ZS_FORMS_AF1, ZS_PRECISION_F32, "x+1e6", 0.2, 0, 1, 0, 0},
        {"(x+1e20)-1e20+y", "0:1", ZS_FORMS_AF1, ZS_PRECISION_F64, "x+1e20", 1, 0, 1, 0, 0},
        {"exp(x)-exp(x)", "700:800", ZS_FORMS_AF1, ZS_PRECISION_F64, "exp(x)", 1, 0, 0, 1, 0},
        {"x*x*1e60", "1e-30:2e-30", ZS_FORMS_AF1, ZS_PRECISION_F32, "1e60", 1, 0, 0, 1, 0},
        {"y+2*(1/x)", "-1:1", ZS_FORMS_AF1, ZS_PRECISION_F64, "1/x", 0, 1, 0, 0, 1},
        {"sin(x)", "1e22:1e22", ZS_FORMS_AF1, ZS_PRECISION_F64, "sin(x)", 1, 0, 0, 0, 0},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        zs_explanation *e = explained(cases[i].formula, cases[i].box, cases[i].forms, cases[i].precision);
        const zs_excess *all = &zs_explanation_get_info(e)->excess;
        const zs_cause *first = zs_explanation_cause(e, 0);
        if (!CHECK(first, "%s", cases[i].formula)) exit(1);
        CHECK(
            (cases[i].excerpt ? !strcmp(first->excerpt, cases[i].excerpt) : !strstr(first->excerpt, "exp")) &&
                fabs(first->excess.rounding - cases[i].rounding) < 0.01 &&
                fabs(first->excess.approximation - cases[i].approximation) < 0.01,
            "%s: %s, %g and %g", cases[i].formula, first->excerpt, first->excess.rounding,
            first->excess.approximation);
        CHECK(all->cancellations == cases[i].cancellations && all->overflows == cases[i].overflows &&
                  all->poles == cases[i].poles,
              "%s", cases[i].formula);
        zs_explanation_destroy(e);
    }
    zs_explanation *exact = explained("sin(x)+y^2", "0:3", ZS_FORMS_AF1, ZS_PRECISION_F64);
    CHECK(zs_explanation_get_info(exact)->variation > 1 - 1e-9, "an exact interval was blamed");
    zs_explanation_destroy(exact);
}

/* The share of rounding in the widths foretells that in the cells. */
static void test_cells(void) {
    const char *formula = "param c = 0\nhypot(x-c,y-1000.1)-1";
    zs_options options = options_for("998.3:1002.1", 12);
    zs_engine *engines[2];
    for (int i = 0; i < 2; i++) {
        options.precision = i ? ZS_PRECISION_F64 : ZS_PRECISION_F32;
        engines[i] = engine_of(formula, options);
        MUST(zs_engine_set_parameter(engines[i], "c", 1000.1));
    }
    const double kept = (double)cells_at(engines[1], 12) / (double)cells_at(engines[0], 12);
    const uint64_t digest = digest_of(engines[0]);
    zs_explanation *e = NULL;
    MUST(zs_explain_cells(&e, engines[0], ZS_TARGET_LEVEL));
    CHECK(digest_of(engines[0]) == digest, "the list changed");
    CHECK(zs_explain_cells(&(zs_explanation *){NULL}, engines[0], 33) != ZS_OK, "level 33 in 2D");
    zs_engine_destroy(engines[0]), zs_engine_destroy(engines[1]);
    const zs_explanation_info *info = zs_explanation_get_info(e);
    CHECK(info->level == 12 && info->cells > 100 && info->precision == ZS_PRECISION_F32, "the sample");
    CHECK(kept < 0.9 && fabs(info->in_f64 - kept) < 0.02 && fabs(1 - info->excess.rounding - kept) < 0.02,
          "f64 keeps %g, against %g and %g", kept, info->in_f64, 1 - info->excess.rounding);
    zs_explanation_destroy(e);
}

static void check_sums(const zs_explanation *e, long turn) {
    const zs_explanation_info *info = zs_explanation_get_info(e);
    const zs_cause *cause;
    double sum = 0, last = INFINITY;
    for (size_t i = 0; (cause = zs_explanation_cause(e, i)); i++) {
        const double share = cause->excess.rounding + cause->excess.approximation;
        CHECK(cause->excess.rounding >= 0 && cause->excess.approximation >= 0 && share <= last &&
                  *cause->excerpt,
              "case %ld: %s", turn, cause->excerpt);
        sum += last = share;
    }
    const double excess = info->excess.rounding + info->excess.approximation;
    CHECK(info->variation >= 0 && fabs(info->variation + excess - (info->cells > 0)) < 1e-9 &&
              sum <= excess + 1e-9,
          "case %ld: %g and %g", turn, info->variation, excess);
    CHECK(info->width >= 0 && info->in_f64 >= 0 && info->in_forms[0] >= 0 && info->in_forms[1] >= 0 &&
              info->in_forms[2] >= 0,
          "case %ld", turn);
}

/* Returns whether it was whole. */
static bool check_excerpt(const zs_model *model, const zs_options *options, long turn) {
    const zs_excerpt excerpt = zs_tape_excerpt(&model->tape, &model->graph, model->tape.result);
    if (strstr(excerpt.text, "...")) return false;
    zs_model *read = model_of(excerpt.text);
    zs_options point = *options;
    memcpy(point.hi, point.lo, sizeof point.hi);
    point.precision = ZS_PRECISION_F64;
    zs_bracket a, b;
    zs_defined first, second;
    MUST(zs_bound(model, &point, &a.lo, &a.hi, &first));
    MUST(zs_bound(read, &point, &b.lo, &b.hi, &second));
    /* A double's shortest decimal is only near it. */
    const double slack = 1e-9 * (1 + fabs(a.lo));
    if (first == ZS_DEFINED_EVERYWHERE && second == ZS_DEFINED_EVERYWHERE && isfinite(slack))
        CHECK(a.lo <= b.hi + slack && b.lo <= a.hi + slack, "case %ld: %s", turn, excerpt.text);
    zs_model_destroy(read);
    return true;
}

static void test_random_models(void) {
    uint64_t state = test_seed();
    long compared = 0, alike = 0, whole = 0;
    for (long turn = 0; turn < test_cases(300); turn++) {
        const random_model m = make_random_model(&state, 3, turn % 4 == 0);
        zs_options options = zs_default_options();
        options.forms = (zs_forms)(turn % 3), options.dimension = 3, options.device = ZS_DEVICE_CPU;
        options.precision = random_below(&state, 2) ? ZS_PRECISION_F32 : ZS_PRECISION_F64;
        for (int k = 0; k < 3; k++) {
            options.lo[k] = random_between(&state, -3, 3);
            options.hi[k] = options.lo[k] + ldexp(4, -random_below(&state, 10));
        }
        zs_model *model = NULL;
        zs_explanation *e = NULL;
        double lo, hi;
        zs_defined defined;
        MUST(zs_model_trace(&model, trace_random_model, (void *)&m));
        MUST(zs_bound(model, &options, &lo, &hi, &defined));
        MUST(zs_explain_bound(&e, model, &options, NULL));
        check_sums(e, turn);
        const double width = zs_explanation_get_info(e)->width;
        compared += lo < hi, alike += lo < hi && (width == hi - lo || fabs(width / (hi - lo) - 1) < 1e-3);
        zs_explanation_destroy(e);
        MUST(zs_explain_bound(&e, model, &options, &(zs_float_format){5, 10}));
        check_sums(e, turn);
        zs_explanation_destroy(e);
        whole += check_excerpt(model, &options, turn);
        if (turn % 5 == 0) {
            zs_engine *engine = NULL;
            MUST(zs_engine_create(&engine, model, &options));
            MUST(zs_explain_cells(&e, engine, 4));
            check_sums(e, turn);
            zs_explanation_destroy(e), zs_engine_destroy(engine);
        }
        zs_model_destroy(model);
    }
    /* The margins of their error terms differ, which can move an end to the next number. */
    CHECK(compared > test_cases(150) && 100 * alike >= 98 * compared, "%ld of %ld widths are zs_bound's",
          alike, compared);
    CHECK(whole > test_cases(50), "only %ld excerpts were read back", whole);
}

static svna_f32_af1 direct_plane(svna_f32_af1 x, svna_f32_af1 y, svna_f32_af1 z, void *user) {
    return (void)z, (void)user, svna_f32_af1_sub(x, y);
}

static void test_refusals(void) {
    zs_direct direct = zs_default_direct();
    direct.f32_af1 = direct_plane;
    zs_model *model = NULL;
    zs_engine *engine = NULL;
    zs_explanation *e = NULL;
    MUST(zs_model_direct(&model, &direct));
    MUST(zs_engine_create(&engine, model, NULL));
    CHECK(zs_explain_cells(&e, engine, 2) == ZS_UNSUPPORTED && !e, "a direct callback");
    CHECK(zs_explain_bound(&e, model, NULL, NULL) == ZS_UNSUPPORTED && !e, "a direct callback");
    CHECK(zs_explain_cells(&e, NULL, 2) == ZS_BAD_INPUT &&
              zs_explain_bound(NULL, model, NULL, NULL) == ZS_BAD_INPUT && !zs_explanation_get_info(NULL) &&
              !zs_explanation_cause(NULL, 0),
          "NULL");
    zs_engine_destroy(engine), zs_model_destroy(model);
}

int main(void) {
    test_culprits();
    test_cells();
    test_random_models();
    test_refusals();
    return test_result();
}
