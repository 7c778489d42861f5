/* One user's program in the names that generic.h and svna.hpp share. The includer defines NAME(operation). */
#ifndef ZS_TESTS_SVNA_SVNA_USE_H
#define ZS_TESTS_SVNA_SVNA_USE_H

#include "tests/support/check.h"

#include <float.h>
#include <limits.h>
#include <math.h>

#define SAME(a, b) ((a).lo == (b).lo && (a).hi == (b).hi && (a).flags == (b).flags)
#define BOUNDS_ARE(x, low, high) CHECK((x).lo == (low) && (x).hi == (high), "[%a, %a]", (x).lo, (x).hi)

/* Every operation has its name, and the name calls that operation. A missing one does not compile. */
#define SAME_OPERATION(CODE, name, SHAPE, ...)                                                               \
    {                                                                                                        \
        const svna_f64_interval named = SVNA_CALL_##SHAPE(NAME(name), a, b, c, 3);                           \
        const svna_f64_interval direct = SVNA_CALL_##SHAPE(svna_f64_interval_##name, a, b, c, 3);            \
        CHECK(SAME(named, direct), #name);                                                                   \
    }

static void test_names(void) {
    const svna_f64_interval a = {0.25, 0.375, 0}, b = {0.5, 0.75, 0}, c = {1.25, 1.5, 0};
    SVNA_OPS(SAME_OPERATION)
}

static void test_numbers(void) {
    const svna_f32_interval zero = {0, 0, 0};
    const svna_f64_interval wide_zero = {0, 0, 0};
    svna_f32_interval z = NAME(add)(zero, 0.1);
    BOUNDS_ARE(z, nextafterf(0.1f, 0), 0.1f);
    z = NAME(sub)(0.1f, zero);
    BOUNDS_ARE(z, 0.1f, 0.1f);
    z = NAME(add)(zero, 16777217);
    BOUNDS_ARE(z, 16777216.0f, 16777218.0f);
    z = NAME(add)(zero, -1e300);
    BOUNDS_ARE(z, -INFINITY, -FLT_MAX);
    z = NAME(add)(zero, 1e-300);
    BOUNDS_ARE(z, 0, 0x1p-149f);
    z = NAME(add)(zero, INFINITY);
    BOUNDS_ARE(z, FLT_MAX, INFINITY);
    z = NAME(add)(zero, NAN);
    CHECK(z.flags & SVNA_NOWHERE_DEFINED, "%u", z.flags);

    svna_f64_interval w = NAME(add)(wide_zero, ULLONG_MAX);
    BOUNDS_ARE(w, 0x1p64 - 2048, 0x1p64);
    w = NAME(add)(wide_zero, LLONG_MIN);
    BOUNDS_ARE(w, -0x1p63, -0x1p63);
    w = NAME(add)(wide_zero, -(1LL << 53) - 1);
    BOUNDS_ARE(w, -0x1p53 - 2, -0x1p53);
}

static void test_forms(void) {
    const svna_f32_interval unit = {0, 1, 0};
    const svna_f32_af1 x = svna_f32_af1_variable(0, unit);
    svna_f32_interval z = NAME(range)(NAME(sub)(NAME(mul)(2, x), NAME(add)(x, x)));
    CHECK(z.lo > -1e-6f && z.hi < 1e-6f, "[%g, %g]", z.lo, z.hi);
    z = NAME(range)(NAME(sub)(x, unit)); /* an interval is correlated with nothing */
    BOUNDS_ARE(z, -1, 1);
    z = NAME(range)(NAME(powi)(NAME(sub)(x, 3), 2));
    BOUNDS_ARE(z, 4, 9);
    CHECK(NAME(is_inside)(NAME(sub)(x, 2)) && !NAME(is_outside)(x), "verdicts");

    svna_counter counter = {0};
    const svna_f64_aa y = svna_f64_aa_variable(&counter, svna_f64_interval_of(1, 2));
    const svna_f64_aa s = NAME(sin)(NAME(div)(1, y));
    const svna_f64_interval w = NAME(range)(NAME(sub)(NAME(mul)(s, 2.0f), NAME(add)(s, s)));
    CHECK(w.lo > -1e-14 && w.hi < 1e-14, "[%g, %g]", w.lo, w.hi);
}

/* For x that ranges over [2.25, 2.5]. */
#define TEST_QUESTIONS(type, interval, x)                                                                    \
    {                                                                                                        \
        type whole;                                                                                          \
        interval quotient;                                                                                   \
        const type fraction = NAME(modf)(x, &whole), rest = NAME(remquo)(x, 1.25, &quotient);                \
        BOUNDS_ARE(NAME(range)(fraction), 0.25, 0.5);                                                        \
        BOUNDS_ARE(NAME(range)(whole), 2, 2);                                                                \
        BOUNDS_ARE(NAME(range)(rest), -0.25, 0);                                                             \
        BOUNDS_ARE(quotient, 2, 2);                                                                          \
        BOUNDS_ARE(NAME(hull)(x, 3), 2.25, 3);                                                               \
        BOUNDS_ARE(NAME(range)(NAME(fmin)(NAME(fmax)(NAME(square)(x), 6), 7)), 6, 6.25);                     \
        CHECK(NAME(contains)(NAME(norm3d)(x, 0, 6), 6.5) && !NAME(contains)(x, NAN), #type);                 \
        CHECK(NAME(certainly_lt)(2, x) && NAME(certainly_le)(x, 2.5) && !NAME(certainly_lt)(x, 2.5), #type); \
        CHECK(NAME(certainly_gt)(3, x) && NAME(certainly_ge)(x, 2.25) && !NAME(certainly_gt)(x, 2.25),       \
              #type);                                                                                        \
        CHECK(NAME(possibly_zero)(rest) && !NAME(possibly_zero)(x) && NAME(known_sign)(x) == 1, #type);      \
        CHECK(NAME(radius)(x) >= 0.125 && NAME(radius)(x) < 0.126, #type);                                   \
        CHECK(NAME(is_empty)(NAME(intersect)(x, 3)) && !NAME(is_empty)(x), #type);                           \
        CHECK(NAME(subset)(2.3, x) && !NAME(subset)(x, 2.3), #type);                                         \
        CHECK(NAME(is_entire)(NAME(rcp)(NAME(sub)(x, 2.3))) && !NAME(is_entire)(x), #type);                  \
    }

static void test_questions(void) {
    svna_counter counter = {0};
    const svna_f32_interval x = {2.25f, 2.5f, 0};
    const svna_f64_af1 y = svna_f64_af1_variable(0, svna_f64_interval_of(2.25, 2.5));
    const svna_f32_aa z = svna_f32_aa_variable(&counter, x), s = NAME(sin)(z);
    TEST_QUESTIONS(svna_f32_interval, svna_f32_interval, x)
    TEST_QUESTIONS(svna_f64_af1, svna_f64_interval, y)
    TEST_QUESTIONS(svna_f32_aa, svna_f32_interval, z)
    CHECK(NAME(certainly_lt)(s, NAME(add)(s, 1e-5)), "comparisons use correlation");
}

#endif
