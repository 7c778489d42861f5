/* Compares binary64 in integer arithmetic with the host's hardware, bit for bit. */
#include "engine/backend/vulkan/kernels/soft_f64.inl"
#include "tests/support/check.h"

#include <math.h>
#include <string.h>

static uint64_t bits_of(double a) {
    uint64_t bits;
    memcpy(&bits, &a, sizeof a);
    return bits;
}

static double number_of(uint64_t bits) {
    double a;
    memcpy(&a, &bits, sizeof a);
    return a;
}

static bool same(uint64_t got, double exact) {
    return isnan(exact) ? isnan(number_of(got)) : got == bits_of(exact);
}

/* Runs of zeros and ones make ties and long carries. */
static uint64_t awkward_bits(uint64_t *state) {
    const uint64_t bits = random_bits(state), run = UINT64_MAX >> random_below(state, 64);
    const uint64_t shapes[] = {bits, bits & ~run, bits | run, bits & run, (bits & ~run) | 1, run};
    return shapes[random_below(state, 6)];
}

/* The exponent's field is often at an end of its range or of f32's, or near that of 1 or of `near`. */
static double awkward(uint64_t *state, double near) {
    const int jitter =
        random_below(state, random_below(state, 2) ? 4 : 120) * (random_below(state, 2) ? 1 : -1);
    const int places[] = {0, 2047, 511, 1535, 896, 1150, 1023, 1023, random_below(state, 2048)};
    const int place =
        random_below(state, 3) ? places[random_below(state, 9)] : (int)(bits_of(near) >> 52 & 2047);
    const uint64_t field = place + jitter < 0 ? 0 : place + jitter > 2047 ? 2047 : (uint64_t)(place + jitter);
    const uint64_t fraction = random_below(state, 8) ? awkward_bits(state) >> 12 : 0;
    return number_of((random_bits(state) & ZS_SOFT_SIGN) | field << 52 | fraction);
}

static void test_arithmetic(uint64_t *state) {
    const double a = awkward(state, 1), b = awkward(state, a);
    const double c = random_below(state, 4) ? awkward(state, a * b) : -a * b;
    const uint64_t x = bits_of(a), y = bits_of(b);
    CHECK(same(zs_soft_add(x, y), a + b), "%a + %a", a, b);
    CHECK(same(zs_soft_mul(x, y), a * b), "%a * %a", a, b);
    CHECK(same(zs_soft_fma(x, y, bits_of(c)), fma(a, b, c)), "%a * %a + %a", a, b, c);
    CHECK(same(zs_soft_div(x, y), a / b), "%a / %a", a, b);
    CHECK(same(zs_soft_sqrt(x), sqrt(a)), "sqrt %a", a);
    CHECK(same(zs_soft_floor(x), floor(a)), "floor %a", a);
    CHECK(zs_soft_less(x, y) == (a < b) && zs_soft_equal(x, y) == (a == b), "%a and %a", a, b);
}

static void test_conversions(uint64_t *state) {
    const double a = awkward(state, 0x1p60);
    const uint64_t whole = awkward_bits(state);
    const uint32_t narrowed = zs_soft_to_f32(bits_of(a));
    float single;
    memcpy(&single, &narrowed, sizeof single);
    CHECK(same(bits_of(single), (float)a), "%a", a);
    CHECK(same(zs_soft_from_f32(narrowed), single), "%a", single);
    CHECK(same(zs_soft_from_u64(whole), (double)whole), "%a", (double)whole);
    CHECK(same(zs_soft_from_i64((int64_t)whole), (double)(int64_t)whole), "%a", (double)whole);
    if (fabs(a) < 0x1p63) CHECK(zs_soft_to_i64(bits_of(a)) == (int64_t)a, "%a", a);
    if (a >= 0 && a < 0x1p64) CHECK((uint64_t)zs_soft_to_i64(bits_of(a)) == (uint64_t)a, "%a", a);
}

int main(void) {
    uint64_t state = test_seed();
    for (long i = test_cases(300000); i--;) {
        test_arithmetic(&state);
        test_conversions(&state);
    }
    return test_result();
}
