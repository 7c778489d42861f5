/* The rules of differentiation, for one kind of gradient.inl. The includer defines
 *     GRADIENT and G(name)    that kind and its functions
 *     PART and P(name)        the type of its value and partials, and svna's operations on that
 * and they are cleared at the end. On intervals each formula encloses the operation's partial derivative over
 * its operands' ranges, so the mean value theorem carries the guarantee from the operands to the result. */

#define EXACTLY(a) G(exactly)((SV(scalar))(a))
#define ABOUT(a) G(about)((SV(scalar))(a))
#define INVERSE(a) G(over)(EXACTLY(1), a)

SVNA_INLINE GRADIENT G(constant)(PART f) {
    const GRADIENT z = {f, {EXACTLY(0), EXACTLY(0), EXACTLY(0)}, 0};
    return z;
}

/* The coordinate along an axis. */
SVNA_INLINE GRADIENT G(input)(PART f, int axis) {
    const GRADIENT z = {f, {EXACTLY(axis == 0), EXACTLY(axis == 1), EXACTLY(axis == 2)}, 1u << axis};
    return z;
}

/* The chain rule: z's gradient gains x's, times the partial derivative by x. */
SVNA_INLINE GRADIENT G(chain)(GRADIENT z, GRADIENT x, PART partial) {
    EACH_PARTIAL(k, x.symbols) {
        const PART term = G(times)(partial, x.d[k]);
        z.d[k] = z.symbols >> k & 1 ? P(add)(z.d[k], term) : term;
    }
    z.symbols |= x.symbols;
    return z;
}

/* A function of x alone, with the value f. */
SVNA_INLINE GRADIENT G(through)(PART f, GRADIENT x, PART derivative) {
    return G(chain)(G(constant)(f), x, derivative);
}

/* The derivative is a formula in the operand a and the result f. */
#define RULE(SIZE, name, derivative)                                                                         \
    SVNA_##SIZE GRADIENT G(name)(GRADIENT x) {                                                               \
        const PART a = x.f, f = P(name)(a);                                                                  \
        return x.symbols ? G(through)(f, x, derivative) : G(constant)(f);                                    \
    }

/* ---- Polynomials ---- */

SVNA_INLINE GRADIENT G(neg)(GRADIENT x) {
    x.f = P(neg)(x.f);
    EACH_PARTIAL(k, x.symbols) x.d[k] = P(neg)(x.d[k]);
    return x;
}

SVNA_INLINE GRADIENT G(add)(GRADIENT x, GRADIENT y) {
    x.f = P(add)(x.f, y.f);
    EACH_PARTIAL(k, y.symbols) x.d[k] = x.symbols >> k & 1 ? P(add)(x.d[k], y.d[k]) : y.d[k];
    x.symbols |= y.symbols;
    return x;
}

SVNA_INLINE GRADIENT G(sub)(GRADIENT x, GRADIENT y) {
    return G(add)(x, G(neg)(y));
}

SVNA_INLINE GRADIENT G(mul)(GRADIENT x, GRADIENT y) {
    return G(chain)(G(through)(P(mul)(x.f, y.f), x, y.f), y, x.f);
}

RULE(INLINE, sqr, P(add)(a, a))

/* n - 1 may overflow for a negative n, and a large n may not be a float. */
SVNA_INLINE GRADIENT G(powi)(GRADIENT x, int n) {
    const PART f = P(powi)(x.f, n);
    if (n == 0 || !x.symbols) return G(constant)(f);
    const unsigned int size = SV(magnitude)(n);
    const PART lower = n > 0 ? P(powi)(n % 2 ? G(beside_zero)(x) : x.f, n - 1) : P(neg)(G(over)(f, x.f));
    return G(through)(f, x, P(mul)(size >> 24 ? ABOUT(size) : EXACTLY(size), lower));
}

/* ---- The algebraic operations ---- */

SVNA_LARGE GRADIENT G(div)(GRADIENT x, GRADIENT y) {
    const PART f = P(div)(x.f, y.f);
    GRADIENT z = G(chain)(x, y, P(neg)(f));
    z.f = f;
    EACH_PARTIAL(k, z.symbols) z.d[k] = G(over)(z.d[k], y.f);
    return z;
}

RULE(INLINE, sqrt, G(over)(EXACTLY(0.5), P(abs)(f)))

SVNA_INLINE GRADIENT G(min)(GRADIENT x, GRADIENT y) {
    return G(of_least)(P(min)(x.f, y.f), x, y);
}

SVNA_INLINE GRADIENT G(max)(GRADIENT x, GRADIENT y) {
    return G(neg)(G(of_least)(P(neg)(P(max)(x.f, y.f)), G(neg)(x), G(neg)(y)));
}

SVNA_INLINE GRADIENT G(abs)(GRADIENT x) {
    return G(neg)(G(of_least)(P(neg)(P(abs)(x.f)), G(neg)(x), x));
}

/* The length f of the first `count` operands. Any other is zero. */
SVNA_INLINE GRADIENT G(length)(PART f, GRADIENT x, GRADIENT y, GRADIENT z, int count) {
    const GRADIENT v[3] = {x, y, z};
    PART unit[3];
    G(direction)(unit, v, count, f);
    return G(chain)(G(chain)(G(through)(f, x, unit[0]), y, unit[1]), z, unit[2]);
}

SVNA_LARGE GRADIENT G(hypot)(GRADIENT x, GRADIENT y) {
    return G(length)(P(hypot)(x.f, y.f), x, y, G(constant)(EXACTLY(0)), 2);
}

#ifndef SVNA_ONLY_CORE

/* ---- Pieces and combinations ---- */

RULE(LARGE, rcp, P(neg)(P(sqr)(f)))

SVNA_INLINE GRADIENT G(fma)(GRADIENT x, GRADIENT y, GRADIENT z) {
    z.f = P(fma)(x.f, y.f, z.f);
    return G(chain)(G(chain)(z, x, y.f), y, x.f);
}

SVNA_INLINE GRADIENT G(positive_part)(GRADIENT x) {
    return G(max)(x, G(constant)(EXACTLY(0)));
}

SVNA_INLINE GRADIENT G(clamp)(GRADIENT x, GRADIENT lo, GRADIENT hi) {
    return G(min)(G(max)(x, lo), hi);
}

SVNA_LARGE GRADIENT G(hypot3)(GRADIENT x, GRADIENT y, GRADIENT z) {
    return G(length)(P(hypot3)(x.f, y.f, z.f), x, y, z, 3);
}

SVNA_LARGE GRADIENT G(rnorm3d)(GRADIENT x, GRADIENT y, GRADIENT z) {
    const PART f = P(rnorm3d)(x.f, y.f, z.f);
    return G(through)(f, G(hypot3)(x, y, z), P(neg)(P(sqr)(f)));
}

SVNA_INLINE GRADIENT G(rhypot)(GRADIENT x, GRADIENT y) {
    return G(rnorm3d)(x, y, G(constant)(EXACTLY(0)));
}

/* The value f, with 1 - t of x's gradient and t of y's. */
SVNA_LARGE GRADIENT G(between)(PART f, GRADIENT x, GRADIENT y, PART t) {
    x.f = f;
    x.symbols |= y.symbols;
    EACH_PARTIAL(k, x.symbols) x.d[k] = G(mix)(x.d[k], y.d[k], t);
    return x;
}

SVNA_LARGE GRADIENT G(lerp)(GRADIENT x, GRADIENT y, GRADIENT t) {
    return G(chain)(G(between)(P(lerp)(x.f, y.f, t.f), x, y, t.f), t, P(sub)(y.f, x.f));
}

/* t (1 - t), with t used once. */
SVNA_INLINE PART G(arch)(PART t) {
    return P(sub)(EXACTLY(0.25), P(sqr)(P(sub)(t, EXACTLY(0.5))));
}

/* Where the ramp t is held to 0 or 1, the cubic is level. */
SVNA_LARGE GRADIENT G(smoothstep)(GRADIENT from, GRADIENT to, GRADIENT x) {
    const PART width = P(sub)(to.f, from.f);
    const PART t = P(clamp)(G(over)(P(sub)(x.f, from.f), width), EXACTLY(0), EXACTLY(1));
    return G(through)(P(smoothstep)(from.f, to.f, x.f), G(sub)(x, G(between)(t, from, to, t)),
                      G(over)(P(mul)(EXACTLY(6), G(arch)(t)), width));
}

/* It is the least of (1 - t) x + t y - t (1 - t) k over t in [0, 1], and has that formula's partials at the
 * best t. */
SVNA_LARGE GRADIENT G(smooth_min)(GRADIENT x, GRADIENT y, GRADIENT k) {
    const PART t = P(mul)(EXACTLY(0.5), P(add)(EXACTLY(1), G(share)(P(sub)(x.f, y.f), k.f)));
    const GRADIENT z = G(between)(P(smooth_min)(x.f, y.f, k.f), x, y, t);
    return k.symbols ? G(chain)(z, k, P(neg)(G(arch)(t))) : z;
}

SVNA_INLINE GRADIENT G(smooth_max)(GRADIENT x, GRADIENT y, GRADIENT k) {
    return G(neg)(G(smooth_min)(G(neg)(x), G(neg)(y), k));
}

/* ---- Steps, and what they leave ---- */

#define STAIRS(name)                                                                                         \
    SVNA_INLINE GRADIENT G(name)(GRADIENT x) {                                                               \
        return G(constant)(P(name)(x.f));                                                                    \
    }
STAIRS(sign)
STAIRS(floor)
STAIRS(ceil)
STAIRS(trunc)
STAIRS(round)
STAIRS(rint)
#undef STAIRS

SVNA_INLINE GRADIENT G(fract)(GRADIENT x) {
    x.f = P(fract)(x.f);
    return x;
}

/* f = x + n y for a whole n. */
SVNA_LARGE GRADIENT G(leftover)(PART f, GRADIENT x, GRADIENT y) {
    if (y.symbols) x = G(chain)(x, y, P(rint)(G(over)(P(sub)(f, x.f), y.f)));
    x.f = f;
    return x;
}

SVNA_INLINE GRADIENT G(fmod)(GRADIENT x, GRADIENT y) {
    return G(leftover)(P(fmod)(x.f, y.f), x, y);
}

SVNA_INLINE GRADIENT G(mod)(GRADIENT x, GRADIENT y) {
    return G(leftover)(P(mod)(x.f, y.f), x, y);
}

SVNA_INLINE GRADIENT G(remainder)(GRADIENT x, GRADIENT y) {
    return G(leftover)(P(remainder)(x.f, y.f), x, y);
}

/* ---- Choices ---- */

SVNA_INLINE GRADIENT G(select)(GRADIENT c, GRADIENT x, GRADIENT y) {
    return G(of_selected)(P(select)(c.f, x.f, y.f), c.f, x, y);
}

/* min(x, -1) is a condition that holds wherever x is defined. */
SVNA_INLINE GRADIENT G(extend)(GRADIENT x) {
    return G(of_selected)(P(extend)(x.f), P(min)(x.f, EXACTLY(-1)), x, G(constant)(EXACTLY(0)));
}

SVNA_LARGE GRADIENT G(min_defined)(GRADIENT x, GRADIENT y) {
    GRADIENT z = G(min)(G(extend)(x), G(extend)(y));
    z.f = G(where_defined)(z.f, P(min_defined)(x.f, y.f));
    return z;
}

SVNA_INLINE GRADIENT G(nonstrict)(GRADIENT x) {
    x.f = G(lowered)(P(nonstrict)(x.f), x.f);
    return x;
}

/* ---- Exponentials, logarithms and powers ---- */

RULE(LARGE, exp, f)
RULE(LARGE, exp2, P(mul)(ABOUT(0.69314718055994530942), f))
RULE(LARGE, exp10, P(mul)(ABOUT(2.30258509299404568402), f))
RULE(LARGE, expm1, P(exp)(a))
RULE(LARGE, log, INVERSE(a))
RULE(LARGE, log2, G(over)(ABOUT(1.44269504088896340736), a))
RULE(LARGE, log10, G(over)(ABOUT(0.43429448190325182765), a))
RULE(LARGE, log1p, INVERSE(P(add)(EXACTLY(1), a)))

SVNA_LARGE GRADIENT G(logaddexp)(GRADIENT x, GRADIENT y) {
    return G(between)(P(logaddexp)(x.f, y.f), x, y, INVERSE(P(add)(EXACTLY(1), P(exp)(P(sub)(x.f, y.f)))));
}

RULE(LARGE, sinh, P(cosh)(a))
RULE(LARGE, cosh, P(sinh)(a))
RULE(LARGE, tanh, P(sqr)(INVERSE(P(cosh)(a))))
RULE(LARGE, asinh, INVERSE(P(hypot)(a, EXACTLY(1))))
RULE(LARGE, acosh, INVERSE(P(mul)(P(sqrt)(P(sub)(a, EXACTLY(1))), P(sqrt)(P(add)(a, EXACTLY(1))))))
RULE(LARGE, atanh, INVERSE(P(sub)(EXACTLY(1), P(sqr)(a))))
RULE(LARGE, rsqrt, P(mul)(EXACTLY(-0.5), P(powi)(f, 3)))
RULE(LARGE, cbrt, G(over)(ABOUT(1.0 / 3), P(sqr)(f)))
RULE(LARGE, rcbrt, P(neg)(P(mul)(ABOUT(1.0 / 3), P(powi)(f, 4))))

/* A negative base is defined throughout only if the exponent is one integer, which then does not vary. */
SVNA_LARGE GRADIENT G(pow)(GRADIENT x, GRADIENT y) {
    GRADIENT z = G(constant)(P(pow)(x.f, y.f));
    if (x.symbols) z = G(chain)(z, x, G(times)(y.f, G(or_steep)(P(pow)(x.f, P(sub)(y.f, EXACTLY(1))))));
    if (y.symbols) z = G(chain)(z, y, G(times)(z.f, G(or_steep)(P(log)(x.f))));
    return z;
}

/* ---- Circular functions ---- */

#define HALF_TURN ABOUT(3.14159265358979323846)
RULE(LARGE, sin, P(cos)(a))
RULE(LARGE, cos, P(neg)(P(sin)(a)))
RULE(LARGE, tan, P(add)(EXACTLY(1), P(sqr)(f)))
RULE(LARGE, cot, P(sub)(EXACTLY(-1), P(sqr)(f)))
RULE(LARGE, sinpi, P(mul)(HALF_TURN, P(cospi)(a)))
RULE(LARGE, cospi, P(neg)(P(mul)(HALF_TURN, P(sinpi)(a))))
RULE(LARGE, asin, INVERSE(P(sqrt)(P(sub)(EXACTLY(1), P(sqr)(a)))))
RULE(LARGE, acos, G(over)(EXACTLY(-1), P(sqrt)(P(sub)(EXACTLY(1), P(sqr)(a)))))
RULE(LARGE, atan, INVERSE(P(add)(EXACTLY(1), P(sqr)(a))))
#undef HALF_TURN

SVNA_LARGE GRADIENT G(atan2)(GRADIENT y, GRADIENT x) {
    const GRADIENT v[3] = {x, y, G(constant)(EXACTLY(0))};
    const PART radius = P(hypot)(x.f, y.f), f = P(atan2)(y.f, x.f);
    PART unit[3];
    G(direction)(unit, v, 2, radius);
    return G(through)(f, G(chain)(G(through)(f, y, unit[0]), x, P(neg)(unit[1])), INVERSE(radius));
}

/* ---- Special functions ---- */

#define BELL P(mul)(ABOUT(1.12837916709551257390), P(exp)(P(neg)(P(sqr)(a))))
RULE(LARGE, erf, BELL)
RULE(LARGE, erfc, P(neg)(BELL))
RULE(LARGE, normcdf, P(mul)(ABOUT(0.39894228040143267794), P(exp)(P(mul)(EXACTLY(-0.5), P(sqr)(a)))))
#undef BELL

/* psi(a) = psi(a + 1) - 1 / a brings a > 0 to b > 16. There psi(b) is
 *     log b - 1 / (2 b) - 1 / (12 b^2) + 1 / (120 b^4) - 1 / (252 b^6) + 1 / (240 b^8)
 * less something from 0 to the next term, 1 / (132 b^10) (DLMF 5.11.2 and 5.11(ii)). That is at most 2^-47,
 * and the interval of ABOUT(64) - 64 is as wide on each side. */
SVNA_RARE PART G(digamma)(PART a) {
    PART sum = P(sub)(ABOUT(64), EXACTLY(64));
    SVNA_NO_UNROLL for (int i = 0; i < 16; i++) sum = P(sub)(sum, INVERSE(P(add)(a, EXACTLY(i))));
    const PART b = P(add)(a, EXACTLY(16)), r = INVERSE(b), s = P(sqr)(r);
    PART series = P(sub)(ABOUT(1.0 / 252), P(mul)(s, ABOUT(1.0 / 240)));
    series = P(sub)(ABOUT(1.0 / 12), P(mul)(s, P(sub)(ABOUT(1.0 / 120), P(mul)(s, series))));
    return P(add)(sum, P(sub)(P(log)(b), P(mul)(r, P(add)(EXACTLY(0.5), P(mul)(r, series)))));
}

RULE(LARGE, tgamma, P(mul)(f, G(digamma)(a)))
RULE(LARGE, lgamma, G(digamma)(a))

#endif

#undef RULE
#undef EXACTLY
#undef ABOUT
#undef INVERSE
#undef GRADIENT
#undef PART
#undef G
#undef P
