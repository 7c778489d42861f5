/* The C++ overloads and operators. */
#include "svna/svna.hpp"

#define NAME(operation) svna::operation
#include "tests/svna/svna_unqualified.hpp"
#include "tests/svna/svna_use.h"

#include <cmath>
#include <string>
#include <type_traits>

static void test_operators() {
    const svna::f32_af1 x = svna_f32_af1_variable(0, svna_f32_interval_of(1, 2));
    svna::f32_af1 y = -(3 - x * 2) / 0.5 + +x;
    BOUNDS_ARE(svna::range(y), -1, 4);
    y += 1, y *= 2, y -= 2u, y /= 4.0f;
    BOUNDS_ARE(svna::range(y), -0.5f, 2);
}

/* The names stand beside the standard ones, and the operators leave other types alone. */
static void test_neighbours() {
    using namespace svna;
    const f64_interval x = {4, 9, 0};
    BOUNDS_ARE(sqrt(x), sqrt(4), std::sqrt(9.0));
    CHECK(std::string("a") + "b" == "ab", "strings");
}

/* Both values are closed forms. */
template <class T> static void test_one_template(T half, T four) {
    const auto ring = svna::range(user::torus(four - 1, four, four)), sum = svna::range(blend(half, four));
    CHECK(ring.lo > 4.4999 && ring.hi < 4.5001, "[%g, %g]", ring.lo, ring.hi);
    CHECK(sum.lo > 45.749 && sum.hi < 45.751, "[%g, %g]", sum.lo, sum.hi);
}

template <class Real> static void test_operations_on_numbers() {
    Real values[256];
    svna::f64_interval ranges[256];
    apply_all<Real>(0.25, 0.5, 1.25, values);
    apply_all<svna::f64_interval>({0.25, 0.25, 0}, {0.5, 0.5, 0}, {1.25, 1.25, 0}, ranges);
    int i = 0;
#define COMPARE(CODE, name, SHAPE, ...)                                                                      \
    CHECK(svna::is_empty(ranges[i]) ? std::isnan(values[i]) : std::fabs(values[i] - ranges[i].lo) < 1e-5,    \
          #name);                                                                                            \
    i++;
    SVNA_OPS(COMPARE)
}

static void test_unqualified_calls() {
    static_assert(std::is_same_v<decltype(svna::square(1.5f)), float>);
    static_assert(std::is_same_v<decltype(svna::min(1.5f, 2)), float>);
    static_assert(std::is_same_v<decltype(svna::min(1.5f, 2.0)), double>);
    const svna::f32_interval half = {0.5f, 0.5f, 0}, four = {4, 4, 0};
    svna::counter counter = {0};
    test_one_template(0.5f, 4.0f);
    test_one_template(0.5, 4.0);
    test_one_template(half, four);
    test_one_template(svna_f32_af1_variable(0, half), svna_f32_af1_variable(1, four));
    test_one_template(svna_f32_aa_variable(&counter, half), svna_f32_aa_variable(&counter, four));
    test_operations_on_numbers<float>();
    test_operations_on_numbers<double>();
    CHECK(user::may_cross(svna_f32_af1_variable(0, {0.75f, 2, 0})), "1/x - x at 1");

    const svna::f32_af1 x = svna_f32_af1_variable(0, {-2, 7, 0});
    BOUNDS_ARE(svna::range(pow(x, 2)), 0, 49);
    BOUNDS_ARE(svna::range(svna::f32_af1{} + 3), 3, 3);
    BOUNDS_ARE(svna::range(svna::f32_aa{} + 3), 3, 3);
    int least = 0, greatest = 0;
    remquo(x, 2.0f, &least, &greatest);
    CHECK(least == -1 && greatest == 4, "%d to %d", least, greatest);
    remquo(1.0f, x, &least, nullptr);
    CHECK(least == INT_MIN, "%d across a pole", least);
}

int main() {
    test_names();
    test_numbers();
    test_forms();
    test_questions();
    test_operators();
    test_neighbours();
    test_unqualified_calls();
    return test_result();
}
