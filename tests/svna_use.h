/* One user's program in the names that generic.h and svna.hpp share. The includer defines NAME(operation). */
#ifndef ZS_TESTS_SVNA_USE_H
#define ZS_TESTS_SVNA_USE_H

#include "tests/check.h"

#include <float.h>
#include <limits.h>
#include <math.h>

#define SAME(a, b) ((a).lo == (b).lo && (a).hi == (b).hi && (a).flags == (b).flags)
#define BOUNDS_ARE(x, low, high) CHECK((x).lo == (low) && (x).hi == (high), "[%a, %a]", (x).lo, (x).hi)

/* Every operation has its name, and the name calls that operation. A missing one does not compile. */
#define SAME_OPERATION(type, bounds, name, SHAPE)                                                            \
    {                                                                                                        \
        const type named = SVNA_CALL_##SHAPE(NAME(name), a, b, c, 3);                                        \
        const type direct = SVNA_CALL_##SHAPE(type##_##name, a, b, c, 3);                                    \
        CHECK(SAME(named bounds, direct bounds), #name);                                                     \
    }
#define SAME_ON_INTERVALS(CODE, name, SHAPE, cost) SAME_OPERATION(svna_f64_interval, , name, SHAPE)

static void test_names(void) {
    const svna_f64_interval a = {0.25, 0.375, 0}, b = {0.5, 0.75, 0}, c = {1.25, 1.5, 0};
    SVNA_OPS(SAME_ON_INTERVALS)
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

#endif
