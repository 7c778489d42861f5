/* The kernel of sin and cos. Units and the costs of each step are as in exp_log.inl. */

/* An angle of quarters pi/2 + rest, where |rest| < 0.786 and quarters counts modulo 2^32. rest is within
 * 11 units of the true one, and slack besides. */
typedef struct SW(angle) {
    unsigned int quarters;
    SW(real) rest;
    SV(real) slack;
} SW(angle);

/* Quarter turns in fixed point, lowest limb first. The last limb is the whole part. */
typedef struct SW(turns) {
    unsigned int limbs[SVNA_PICK(5, 8)];
} SW(turns);
#define SVNA_LIMBS SVNA_PICK(5, 8)

SVNA_INLINE void SW(turns_negate)(SW(turns) * turns) {
    unsigned long long carry = 1;
    for (int n = 0; n < SVNA_LIMBS; n++, carry >>= 32) {
        carry += ~turns->limbs[n];
        turns->limbs[n] = (unsigned int)carry;
    }
}

/* Adds a 2/pi, in integers (Payne and Hanek). |a| is three limbs times 2^(32 q), and each multiplies a window
 * of the limbs of 2/pi. Those before the window add multiples of 2^32, and those after it less than 2^32 of
 * the lowest limb. */
SVNA_RARE void SW(turns_add)(SW(turns) * turns, SV(real) a) {
    static const unsigned int inverse[] = SVNA_INVERSE_HALF_PI_LIMBS;
    const int fraction_bits = SVNA_PICK(23, 52), field = (int)(SV(to_bits)(SV(abs)(a)) >> fraction_bits);
    const unsigned long long lead = 1ull << fraction_bits;
    const unsigned long long digits = (SV(to_bits)(a) & (lead - 1)) | (field ? lead : 0);
    const int exponent = (field ? field : 1) - SVNA_PICK(150, 1075) + 32 * 34; /* made positive */
    const int q = exponent / 32 - 34, shift = exponent % 32;
    const unsigned long long upper = digits >> (32 - shift);
    const unsigned int parts[3] = {(unsigned int)(digits << shift), (unsigned int)upper,
                                   (unsigned int)(upper >> 32)};
    if (a < 0) SW(turns_negate)(turns);
    for (int i = 0; i < 3; i++) {
        unsigned long long carry = 0;
        for (int n = 0; n < SVNA_LIMBS; n++, carry >>= 32) {
            const int j = i + q + SVNA_LIMBS - 2 - n;
            carry += turns->limbs[n] + (j < 0 ? 0 : (unsigned long long)parts[i] * inverse[j]);
            turns->limbs[n] = (unsigned int)carry;
        }
    }
    if (a < 0) SW(turns_negate)(turns);
}

/* For any finite x.
 * Bound: the six windows drop less than 6 2^32 of the lowest limb, which times pi/2 is the slack, with room
 *        for underflows. The fraction is summed from its lowest 16 bits up, in terms of one sign. Each sum
 *        costs 2 units of what there is so far: the last two at most the whole, and those before them 2^-15
 *        of it. Then come a product and the error of pi/2. */
SVNA_RARE SW(angle) SW(angle_of)(SW(real) x) {
    SW(angle) angle = {0, x, 0};
    if (SV(abs)(x.hi) < SVNA_K(0.785)) return angle;
    SW(turns) turns = {{0}};
    SW(turns_add)(&turns, x.hi), SW(turns_add)(&turns, x.lo);
    const unsigned int past_half = turns.limbs[SVNA_LIMBS - 2] >> 31;
    angle.quarters = turns.limbs[SVNA_LIMBS - 1] + past_half;
    if (past_half) SW(turns_negate)(&turns);
    SW(real) fraction = SW(of)(0);
    SV(real) weight = SVNA_K(SVNA_PICK(0x1p-128, 0x1p-224));
    for (int n = 0; n < 2 * (SVNA_LIMBS - 1); n++, weight = SV(mul)(weight, 0x1p16f)) {
        const unsigned int piece = turns.limbs[n / 2] >> (n % 2 * 16) & 0xffffu;
        fraction = SW(sum_word)(fraction, SV(mul)((SV(real))piece, weight));
    }
    angle.rest = SW(product)(fraction, SW(scaled)(SW(pi)(), past_half ? -0.5f : 0.5f));
    angle.slack = SVNA_K(SVNA_PICK(0x1p-92, 0x1p-188));
    return angle;
}
#undef SVNA_LIMBS

/* The sine of that angle and `ahead` quarter turns more.
 * Bound: a relative error of r is no larger in sin r or cos r, and the slack is no larger absolutely. With
 *        the series, within 24 and the slack. */
SVNA_RARE SW(ball) SW(sine_ball)(SW(angle) angle, unsigned int ahead) {
    const unsigned int quarters = angle.quarters + ahead;
    const SW(real) r = angle.rest, t = SW(neg)(SW(product)(r, r));
    SW(real) z = SW(factorial_series)(quarters & 1 ? 0 : 3, 2, SW(sine_terms), t);
    if (!(quarters & 1)) z = SW(sum)(r, SW(product)(r, SW(product)(t, z)));
    SW(ball) ball = SW(ball_within)(quarters & 2 ? SW(neg)(z) : z, SW(sine_units));
    ball.err = r.hi == 0 ? angle.slack : SV(add_up)(ball.err, angle.slack);
    return ball;
}
