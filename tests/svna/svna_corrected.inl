/* Compares corrected.inl with the host's own operations, in one precision, on the hostile device. */

/* Any bits, often with a short or a full fraction, and often near 1 so that sums cancel. */
static SV(real) SV(awkward)(uint64_t *state) {
    const SV(bits) fraction = ((SV(bits))1 << SVNA_PICK(23, 52)) - 1;
    const SV(bits) run = fraction >> random_below(state, SVNA_PICK(24, 53));
    const SV(bits) bits = (SV(bits))random_bits(state), shapes[] = {bits, bits, bits & ~run, bits | run};
    const SV(real) a = SV(from_bits)(shapes[random_below(state, 4)]);
    int exponent;
    switch (random_below(state, 16)) {
    case 0: return (SV(real))copysign(0, a);
    case 1: return (SV(real))copysign(INFINITY, a);
    case 2:
    case 3:
    case 4:
    case 5: return (SV(real))ldexp(frexp(a, &exponent), random_below(state, 2 * SVNA_BITS) - SVNA_BITS);
    default: return a;
    }
}

static SV(real) SV(unless_subnormal)(SV(real) a) {
    return fpclassify(a) == FP_SUBNORMAL ? (SV(real))copysign(0, a) : a;
}

/* Only a result that underflows may differ. */
static int SV(agrees)(SV(real) got, SV(real) exact, int underflows) {
    if (isnan(exact)) return isnan(got);
    return SV(to_bits)(got) == SV(to_bits)(exact) || (underflows && fabs(got) <= SVNA_PICK(FLT_MIN, DBL_MIN));
}

static int SV(underflows)(long double exact) {
    return exact != 0 && fabsl(exact) < SVNA_PICK(FLT_MIN, DBL_MIN);
}

static void SV(test_corrected)(uint64_t *state) {
    hostile_choose_eagerness();
    const SV(real) given = SV(awkward)(state), a = SV(unless_subnormal)(given);
    const SV(real) b = SV(unless_subnormal)(SV(awkward)(state));
    const SV(real) c = SV(unless_subnormal)(random_below(state, 4) ? SV(awkward)(state) : -a * b);
    const SV(real) fused = SVNA_PICK(fmaf, fma)(a, b, c);
    const int vanishes = SV(underflows)(fmal(a, b, c));
    CHECK(SV(agrees)(SV(corrected_div)(given, b), a / b, SV(underflows)((long double)a / b)), "%a / %a",
          given, b);
    CHECK(SV(agrees)(SV(corrected_sqrt)(given), SVNA_PICK(sqrtf, sqrt)(a), 0), "sqrt %a", given);
    CHECK(SV(agrees)(SV(software_fma)(given, b, c), fused, vanishes), "%a %a + %a", given, b, c);
#if SVNA_BITS == 32
    CHECK(SV(agrees)(svna_f64_fma_of_f32(a, b, c), fused, vanishes), "%a %a + %a", a, b, c);
    CHECK(svna_f64_agrees(svna_f64_widened(SV(to_bits)(given)), given, 0), "%a", given);
#endif
}
