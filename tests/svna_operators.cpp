/* The C++ overloads and operators. */
#include "svna/svna.hpp"

#define NAME(operation) svna::operation
#include "tests/svna_use.h"

#include <cmath>
#include <string>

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

int main() {
    test_names();
    test_numbers();
    test_forms();
    test_questions();
    test_operators();
    test_neighbours();
    return test_result();
}
