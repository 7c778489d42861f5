/* AA on tapes: what cancels, what it saves, and that long tapes cost no more than their length. */
#include "base/text.h"
#include "engine/engine.h"
#include "tests/support/support.h"

static double width_of(const char *formula, const char *box, zs_forms forms, zs_precision precision) {
    zs_model *model = model_of(formula);
    zs_options options = options_for(box, 0);
    options.forms = forms, options.precision = precision;
    double lo = 0, hi = 0;
    zs_defined defined;
    MUST(zs_bound(model, &options, &lo, &hi, &defined));
    CHECK(lo <= 0 && 0 <= hi && defined == ZS_DEFINED_EVERYWHERE, "%.60s: [%g, %g]", formula, lo, hi);
    zs_model_destroy(model);
    return hi - lo;
}

static void test_cancellation(void) {
    static const char *const cases[][2] = {
        {"w = sin(x); 3*w-2*w-w", "0.1:0.3"},
        {"w = sin(x); 3*w-2*w-w", "-4:4"},
        {"min(x,y)+max(x,y)-x-y", "-1:1"},
        {"max(x,y)+min(x,y)-x-y", "0:1,0.5:3"},
        {"a = x*y; b = exp(z); min(a,b)+max(a,b)-a-b", "-1:1"},
        {"a = sin(x); b = cos(y); c = a*b; d = sqrt(z+2); (a+b+c+d)*2 - a-b-c-d - (d+c+b+a)", "-1:1"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        CHECK(width_of(cases[i][0], cases[i][1], ZS_FORMS_AA, ZS_PRECISION_F64) < 1e-13, "%s", cases[i][0]);
        CHECK(width_of(cases[i][0], cases[i][1], ZS_FORMS_AF1, ZS_PRECISION_F64) > 1e-3, "%s", cases[i][0]);
    }
    CHECK(width_of(cases[0][0], cases[0][1], ZS_FORMS_AA, ZS_PRECISION_F32) < 1e-6, "in f32");
}

/* Far more reused results than there are symbols, one after the other and all at once. */
static void test_many_results(void) {
    zs_text apart = {0}, together = {0};
    for (int i = 1; i <= 3000; i++)
        zs_text_append(&apart, "abs(3*sin(x+%d)-2*sin(x+%d)-sin(x+%d))+", i, i, i);
    zs_text_append(&apart, "0");
    CHECK(width_of(apart.data, "0:1", ZS_FORMS_AA, ZS_PRECISION_F64) < 1e-10, "symbols are not used again");
    for (int i = 1; i <= 60; i++) zs_text_append(&together, "%s sin(x+%d)", i <= 30 ? "+" : "-", i % 30);
    CHECK(width_of(together.data, "0:1", ZS_FORMS_AA, ZS_PRECISION_F64) <
              0.8 * width_of(together.data, "0:1", ZS_FORMS_AF1, ZS_PRECISION_F64),
          "the symbols that there are did nothing");
    free(apart.data), free(together.data);
}

static void test_cells(void) {
    const char *reused = "g = sin(5*x)*cos(5*y)+sin(5*z); 0.9*g + (x^2+y^2+z^2-1)/4 - 0.8*g";
    zs_options options = options_for("-1.5:1.5", 5);
    zs_engine *af1 = engine_of(reused, options);
    options.forms = ZS_FORMS_AA;
    zs_engine *aa = engine_of(reused, options), *tree = engine_of("hypot(hypot(x,y)-1,z)-0.25", options);
    const uint64_t with = cells_at(aa, 5), without = cells_at(af1, 5);
    printf("AA keeps %llu cells, and AF1 %llu\n", (unsigned long long)with, (unsigned long long)without);
    CHECK(3 * with < 2 * without, "AA saves too little");
    CHECK(!tree->backend->aa_tape.length, "a tree needs no symbols of its own");
    zs_engine_destroy(af1), zs_engine_destroy(aa), zs_engine_destroy(tree);
}

int main(void) {
    need_device();
    test_cancellation();
    test_many_results();
    test_cells();
    return test_result();
}
