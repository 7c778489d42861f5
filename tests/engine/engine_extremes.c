/* zs_bound_within finds the true range, and says so when it cannot. */
#include "tests/support/support.h"

static zs_status range_of(const char *formula, zs_options options, double tolerance, double range[2],
                          zs_defined *defined) {
    zs_model *model = model_of(formula);
    const zs_status status = zs_bound_within(model, &options, tolerance, &range[0], &range[1], defined);
    zs_model_destroy(model);
    return status;
}

static void test_ranges(void) {
    const struct {
        const char *formula, *box;
        double tolerance, lo, hi;
    } cases[] = {
        {"x*exp(-x)", "0:4", 1e-12, 0, exp(-1)},
        {"x*(1-x)", "0.1:0.7", 1e-12, 0.09, 0.25},
        {"sin(x)+cos(x)", "-10:10", 1e-12, -sqrt(2), sqrt(2)},
        {"abs(x-0.3)+abs(y+0.7)+abs(z-x)", "-1:1", 1e-10, 0, 5},
        {"x*y*(3-x-y)", "0:2", 1e-11, -4, 1},
        {"100*(y-x^2)^2+(1-x)^2", "-2:2", 1e-9, 0, 3609},
        {"hypot(hypot(x,y)-1,z)-0.25", "-1.5:1.5", 1e-9, -0.25, hypot(1.5 * sqrt(2) - 1, 1.5) - 0.25},
        {"(x^2+y^2)*(x^2+y^2-2)", "-1:1", 1e-6, -1, 0},
        {"x+sqrt(1-x^2)", "-3:3", 1e-7, -1, sqrt(2)},
        {"x-floor(x)+y", "0.5:1.7,0:0", 1e-9, 0, 1},
        {"pi", "0:1", 1e-9, M_PI, M_PI},
        {"x*x-x", "0.1:0.1", 1e-12, -0.09, -0.09},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        for (int variant = 0; variant < 3; variant++) {
            zs_options options = options_for(cases[i].box, 0);
            options.forms = variant == 1 ? ZS_FORMS_AA : ZS_FORMS_AF1;
            options.precision = variant == 2 ? ZS_PRECISION_F32 : ZS_PRECISION_AUTO;
            const double tolerance = variant == 2 ? 1e-2 : cases[i].tolerance, noise = 4e-16;
            double r[2];
            zs_defined defined;
            if (!CHECK(range_of(cases[i].formula, options, tolerance, r, &defined) == ZS_OK, "%s: %s",
                       cases[i].formula, zs_error_message()))
                continue;
            CHECK(r[0] <= cases[i].lo + noise && r[0] >= cases[i].lo - tolerance - noise &&
                      r[1] >= cases[i].hi - noise && r[1] <= cases[i].hi + tolerance + noise,
                  "%s: [%.17g, %.17g]", cases[i].formula, r[0], r[1]);
            CHECK((defined == ZS_DEFINED_MAYBE) == (strstr(cases[i].formula, "sqrt") != NULL), "%s: %d",
                  cases[i].formula, defined);
        }
}

static void test_failures(void) {
    double r[2];
    zs_defined defined;
    CHECK(range_of("1/x", options_for("-1:2", 0), 0.1, r, &defined) == ZS_LIMIT &&
              strstr(zs_error_message(), "unbounded") && r[0] == -INFINITY && r[1] == INFINITY,
          "%s", zs_error_message());
    CHECK(range_of("x*(1-x)+pi", options_for("0:1", 0), 1e-30, r, &defined) == ZS_LIMIT && r[0] <= M_PI &&
              r[1] >= M_PI + 0.25 && r[1] < M_PI + 0.251,
          "%s", zs_error_message());
    zs_options unknown = options_for("0:1", 0);
    unknown.threads = -1;
    CHECK(range_of("x", unknown, 0.1, r, &defined) == ZS_BAD_INPUT, "a negative number of threads");
    CHECK(range_of("x", options_for("0:1", 0), NAN, r, &defined) == ZS_BAD_INPUT, "%s", zs_error_message());
    MUST(range_of("log(x*(1-x)-0.3)", options_for("0:1", 0), 0.1, r, &defined));
    CHECK(defined == ZS_DEFINED_NOWHERE && r[0] > r[1], "[%g, %g]", r[0], r[1]);
}

int main(void) {
    test_ranges();
    test_failures();
    return test_result();
}
