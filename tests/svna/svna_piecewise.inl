/* The body of svna_piecewise.c, in one precision. */

static SV(interval) SV(span)(double lo, double hi) {
    return SV(interval_of)(SVNA_K(lo), SVNA_K(hi));
}

static SV(af1) SV(input)(int symbol, double lo, double hi) {
    return SV(af1_variable)(symbol, SV(span)(lo, hi));
}

static int SV(is)(SV(interval) x, double lo, double hi, unsigned int flags) {
    return x.lo == lo && x.hi == hi && x.flags == flags;
}

/* Whether x - y is the number `value`, to within rounding, and has no flag. */
static int SV(differ_by)(SV(af1) x, SV(af1) y, double value) {
    const SV(interval) d = SV(af1_range)(SV(af1_sub)(x, y));
    return d.lo <= value && value <= d.hi && d.hi - d.lo <= 64 * SV(unit)() && !d.flags;
}

static void SV(test_sets)(void) {
    const SV(interval) a = SV(span)(0, 2), b = SV(span)(1, 3), c = SV(span)(5, 6);
    const SV(interval) all = SV(span)(-INFINITY, INFINITY), none = SV(interval_rcp)(SV(span)(0, 0));
    const SV(interval) no_root = SV(interval_sqrt)(SV(span)(-2, -1));
    EXPECT(SV(is)(SV(interval_hull)(a, c), 0, 6, 0) && SV(is)(SV(interval_intersect)(a, b), 1, 2, 0));
    EXPECT(SV(is)(SV(interval_hull)(no_root, c), 5, 6, MAYBE) &&
           SV(is)(SV(interval_hull)(c, no_root), 5, 6, MAYBE));
    EXPECT(SV(is)(SV(interval_intersect)(b, SV(span)(3, 4)), 3, 3, 0));
    EXPECT(SV(interval_is_empty)(SV(interval_intersect)(a, c)) &&
           SV(interval_is_empty)(SV(interval_intersect)(c, a)));
    EXPECT(SV(interval_is_empty)(SV(interval_intersect)(all, none)));
    EXPECT(SV(interval_is_empty)(SV(interval_hull)(none, no_root)) && !SV(interval_is_empty)(a));
    EXPECT(SV(interval_is_entire)(all) && !SV(interval_is_entire)(none));
    EXPECT(!SV(interval_is_entire)(SV(span)(0, INFINITY)) && !SV(interval_is_entire)(SV(span)(-INFINITY, 0)));
    EXPECT(SV(interval_contains)(a, 0) && SV(interval_contains)(a, 2) && !SV(interval_contains)(a, 3));
    EXPECT(!SV(interval_contains)(all, INFINITY) && !SV(interval_contains)(all, NAN));
    EXPECT(!SV(interval_contains)(none, 0) && !SV(interval_possibly_zero)(none));
    EXPECT(SV(interval_subset)(a, a) && SV(interval_subset)(a, all) && SV(interval_subset)(none, a));
    EXPECT(!SV(interval_subset)(a, b) && !SV(interval_subset)(b, a) && !SV(interval_subset)(a, none));
}

static void SV(test_comparisons)(void) {
    const SV(interval) a = SV(span)(0, 1), b = SV(span)(1, 2), c = SV(span)(3, 4);
    const SV(interval) partly = SV(interval_sqrt)(SV(span)(-1, 1));
    EXPECT(SV(interval_certainly_lt)(a, c) && !SV(interval_certainly_lt)(a, b));
    EXPECT(SV(interval_certainly_le)(a, b) && !SV(interval_certainly_le)(b, a));
    EXPECT(SV(interval_certainly_gt)(c, a) && !SV(interval_certainly_gt)(b, a));
    EXPECT(SV(interval_certainly_ge)(b, a) && !SV(interval_certainly_ge)(a, b));
    EXPECT(!SV(interval_certainly_lt)(partly, c) && !SV(interval_certainly_ge)(c, partly));
    EXPECT(SV(interval_possibly_zero)(a) && !SV(interval_possibly_zero)(b));
    EXPECT(SV(interval_known_sign)(b) == 1 && SV(interval_known_sign)(SV(interval_neg)(b)) == -1);
    EXPECT(SV(interval_known_sign)(a) == 0 && SV(interval_known_sign)(SV(interval_add)(partly, c)) == 0);

    const SV(af1) x = SV(input)(0, 0, 4), y = SV(af1_add)(x, SV(af1_number)(1)), z = SV(input)(1, 4, 5);
    const SV(af1) root = SV(af1_sqrt)(SV(input)(0, -1, 1)), pole = SV(af1_rcp)(SV(input)(0, -1, 1));
    EXPECT(SV(af1_certainly_lt)(x, y) && SV(af1_certainly_le)(x, y) && !SV(af1_certainly_lt)(x, x));
    EXPECT(SV(af1_certainly_gt)(y, x) && SV(af1_certainly_ge)(y, x) && !SV(af1_certainly_ge)(x, y));
    EXPECT(SV(af1_certainly_le)(x, z) && !SV(af1_certainly_lt)(x, z) && !SV(af1_certainly_le)(y, z));
    EXPECT(!SV(af1_certainly_lt)(root, z) && !SV(af1_certainly_le)(root, z));
    EXPECT(SV(af1_possibly_zero)(x) && !SV(af1_possibly_zero)(SV(af1_sub)(y, x)));
    EXPECT(SV(af1_known_sign)(SV(af1_sub)(x, y)) == -1 && SV(af1_known_sign)(x) == 0);
    EXPECT(SV(is)(SV(af1_interval)(x), 0, 4, 0) && SV(af1_radius)(x) >= 2 && SV(af1_radius)(x) < 2.001);
    EXPECT(SV(af1_is_entire)(pole) && SV(af1_radius)(pole) == INFINITY && !SV(af1_is_entire)(x));
}

static void SV(test_correlation)(void) {
    const SV(af1) x = SV(input)(0, 2.125, 2.375), y = SV(input)(1, 0.875, 1), one = SV(af1_number)(1);
    EXPECT(SV(differ_by)(SV(af1_fract)(x), x, -2) && SV(af1_floor)(x).form.err == 0);
    EXPECT(SV(is)(SV(af1_range)(SV(af1_floor)(x)), 2, 2, 0) && SV(af1_floor)(x).form.slope[0] == 0);
    EXPECT(SV(differ_by)(SV(af1_add)(SV(af1_fmod)(x, y), SV(af1_add)(y, y)), x, 0));
    EXPECT(SV(differ_by)(SV(af1_mod)(SV(af1_neg)(x), SV(af1_neg)(one)), SV(af1_neg)(x), 3));
    EXPECT(SV(differ_by)(SV(af1_remainder)(x, one), x, -2));

    /* The ranges overlap, and the forms know better. */
    const SV(af1) wide = SV(input)(0, -2, 2), above = SV(af1_add)(wide, one);
    const SV(af1) k = SV(af1_number)(SVNA_K(0.75));
    EXPECT(SV(differ_by)(SV(af1_smooth_min)(wide, above, k), wide, 0));
    EXPECT(SV(differ_by)(SV(af1_smooth_min)(wide, wide, one), wide, -0.25));
    EXPECT(!SV(af1_smoothstep)(wide, above, y).bounds.flags);

    /* Over many steps a staircase still follows its operand. */
    const SV(af1) far = SV(input)(0, 0, 100);
    const SV(interval) rest = SV(af1_range)(SV(af1_sub)(far, SV(af1_floor)(far)));
    EXPECT(rest.lo > -0.001 && rest.hi < 1.001 && rest.flags == JUMPS);
}

static void SV(test_modf)(void) {
    SV(interval) whole;
    EXPECT(SV(is)(SV(interval_modf)(SV(span)(-2.75, -2), &whole), -0.75, 0, 0) && SV(is)(whole, -2, -2, 0));
    EXPECT(SV(is)(SV(interval_modf)(SV(span)(-0.5, 0.25), &whole), -0.5, 0.25, 0) && SV(is)(whole, 0, 0, 0));
    EXPECT(SV(is)(SV(interval_modf)(SV(span)(-0.5, 3), &whole), -0.5, 1, JUMPS) &&
           SV(is)(whole, 0, 3, JUMPS));
    EXPECT(SV(is)(SV(interval_modf)(SV(span)(-INFINITY, -4), &whole), -1, 0, JUMPS));
    SV(af1) part, x = SV(input)(0, -2.75, -2.25);
    EXPECT(SV(differ_by)(SV(af1_modf)(x, &part), x, 2) && SV(is)(SV(af1_range)(part), -2, -2, 0));
    EXPECT(SV(is)(SV(af1_range)(SV(af1_modf)(SV(input)(0, 0.5, 1.25), &part)), 0, 1, JUMPS));
}

static void SV(test_remquo)(uint64_t *state) {
    SV(interval) n;
    EXPECT(SV(is)(SV(interval_remquo)(SV(span)(3, 5), SV(span)(-2, -2), &n), -1, 1, 0) &&
           SV(is)(n, -2, -2, 0));
    SV(interval_remquo)(SV(span)(1, 1000), SV(span)(1, 4), &n);
    EXPECT(SV(is)(n, 0, 1000, JUMPS));
    SV(interval_remquo)(SV(span)(1, 2), SV(span)(-1, 1), &n);
    EXPECT(SV(is)(n, -INFINITY, INFINITY, MAYBE | JUMPS));
    SV(interval_remquo)(SV(span)(0x1p100, 0x1p100), SV(span)(3, 3), &n);
    EXPECT(fma(n.lo, 3, -0x1p100) < 0 && fma(n.hi, 3, -0x1p100) > 0 && n.hi - n.lo <= n.lo * 2 * SV(unit)());
    const SV(af1) x = SV(input)(0, 6.5, 7.25);
    EXPECT(SV(differ_by)(SV(af1_remquo)(x, SV(af1_number)(3), &n), x, -6) && SV(is)(n, 2, 2, 0));

    /* Quotients at or beside a half, against the C library's exact remquo. */
    for (long i = test_cases(2000); i--;) {
        const SV(real) b = SVNA_K(random_between(state, -4, 4));
        const SV(real) a = SVNA_K((random_below(state, 2000) - 999.5) * b);
        int low_bits = 0;
        const double rest = remquo(a, b, &low_bits), whole = rint((a - rest) / b);
        const SV(interval) got = SV(interval_remquo)(SV(span)(a, a), SV(span)(b, b), &n);
        CHECK(SV(is)(got, rest, rest, 0) && SV(is)(n, whole, whole, 0), "f%d: %a, %a", SVNA_BITS, a, b);
    }
}

/* Boxes one float wide with quotients near 2^p, where a jump can be told only from the remainders. */
static void SV(test_large_quotients)(uint64_t *state) {
    for (long i = test_cases(2000); i--;) {
        const SV(real) b = SVNA_K(random_between(state, 1, 2));
        const SV(real) lo = SVNA_K(random_between(state, 0.25, 4) / SV(unit)()), hi = SV(steps_out)(lo, 1);
        const double first = fmod(lo, b), last = fmod(hi, b);
        const SV(interval) z = SV(interval_fmod)(SV(span)(lo, hi), SV(span)(b, b));
        const int level = hi - lo < b && first < last;
        CHECK(level ? SV(is)(z, first, last, 0) : SV(is)(z, 0, b, JUMPS), "f%d: %a, %a", SVNA_BITS, lo, b);
    }
}

static void SV(test_all)(void) {
    uint64_t state = test_seed();
    SV(test_sets)();
    SV(test_comparisons)();
    SV(test_correlation)();
    SV(test_modf)();
    SV(test_remquo)(&state);
    SV(test_large_quotients)(&state);
}
