// zerosieve.hpp: operators and overloads record what the same text does, and exceptions pass through a trace.
#include <cmath>
#include <cstring>
#include <stdexcept>

#include "svna/svna.hpp"
#include "tests/support/check.h"
#include "zerosieve/zerosieve.hpp"

namespace {

double value_of(zs_model *model) {
    zs_options options = zs_default_options();
    options.dimension = 3, options.level = 0, options.device = ZS_DEVICE_CPU;
    zs_engine *engine = nullptr;
    MUST(zs_engine_create(&engine, model, &options));
    const double point[3] = {0.3, 0.7, 1.9};
    double value = 0;
    MUST(zs_engine_evaluate(engine, point, 1, &value));
    zs_engine_destroy(engine), zs_model_destroy(model);
    return value;
}

template <class Function> void check_same(const char *text, Function function) {
    zs_model *traced = nullptr, *read = nullptr;
    MUST(zs::trace(&traced, function));
    MUST(zs_model_parse(&read, text, std::strlen(text), nullptr));
    const double got = value_of(traced), expected = value_of(read);
    CHECK(std::fabs(got - expected) <= 1e-14 * std::fabs(expected), "%s: %a, not %a", text, got, expected);
}

#define SAME(text, ...)                                                                                      \
    check_same(text, []([[maybe_unused]] zs::expr x, [[maybe_unused]] zs::expr y,                            \
                        [[maybe_unused]] zs::expr z) { return __VA_ARGS__; })

template <class Real> Real shared(Real x, Real y) {
    using std::sin, svna::sin;
    return sin(x) * 2 - y / 4;
}

void test_operators() {
    SAME("-x + 2y - z/3 + 1/x - (4 - y)", -x + 2 * y - z / 3 + 1 / +x - (4.0f - y));
    SAME("min(x, max(y, z))", x | (y & z));
    SAME("((x + y - 1) z)/8", x += y, x -= 1, x *= z, x /= 8u);
    SAME("x^3 + 2^y + hypot(x, y, z) + atan2(y, 1)", powi(x, 3) + pow(2, y) + hypot(x, y, z) + atan2(y, 1));
    SAME("clamp(z, 0, 1) + abs(-x) + min(y, 0.5) + pi", clamp(z, 0, 1) + fabs(-x) + fmin(y, 0.5) + zs::pi());
    SAME("2sin(x) - y/4", shared(x, y));
    SAME("x y + 1", zs_mul(x, y) + zs_number(1));
    SAME("3", 3);
    SAME("param r = 2; repeat_polar(translate(difference(box(1, r, 3), sphere(0.75)), 1, 0), 3)",
         zs::repeat_polar(
             zs::translate(zs::difference(zs::box(1, zs::parameter("r", 2), 3), zs::sphere(0.75)), 1, 0, 0),
             3));
    const auto x = svna_f64_af1_variable(0, svna_f64_interval_of(0.25, 0.5));
    CHECK(svna::contains(svna::range(shared(x, x)), shared(0.375, 0.375)), "beside svna's operators");
}

void test_failures() {
    zs_model *model = nullptr;
    bool caught = false;
    try {
        zs::trace(&model, [](zs::expr, zs::expr, zs::expr) -> zs::expr { throw std::range_error("mine"); });
    } catch (const std::range_error &) {
        caught = true;
    }
    CHECK(caught && !model, "an exception");
    const zs_status status = zs::trace(&model, [](auto, auto, auto) { return zs::sphere(-1); });
    CHECK(status == ZS_BAD_INPUT && std::strstr(zs_error_message(), "radius"), "%s", zs_error_message());
}

} // namespace

int main() {
    test_operators();
    test_failures();
    return test_result();
}
