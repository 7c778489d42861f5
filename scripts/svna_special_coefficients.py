#!/usr/bin/env python3
"""Writes svna/special_coefficients.inl: the polynomials of the arctangent, erf and the gamma function.

It works as svna_coefficients.py does, and nothing is written unless every budget is met. Sollya lacks the
gamma function, so it is given a Taylor series whose coefficients and remainder are bounded here.
With --check, compares with the committed file instead. Needs sollya and clang-format.
"""

import functools
import math
import subprocess
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from svna_coefficients import (
    FORMATS,
    PIECES,
    TWO,
    Format,
    constant,
    last_place,
    literal,
    require,
    sollya,
    split,
    write_or_check,
)

OUTPUT = Path(__file__).resolve().parent.parent / "svna" / "special_coefficients.inl"
TERMS = 90  # of the series of lgamma
SERIES_ERROR = TWO**-80  # of that series and of its quotients
DEGREE, NODES = 256, 2048  # for sampled_error


@functools.cache
def bernoulli(n: int) -> Fraction:
    if n == 0:
        return Fraction(1)
    return -sum((math.comb(n + 1, k) * bernoulli(k) for k in range(n)), Fraction(0)) / (n + 1)


def zeta_less_one(s: int) -> Fraction:
    """zeta(s) - 1, with Euler's constant for zeta(1), within 2^-119.

    By Euler and Maclaurin's formula, whose remainder here is less than the first term left out.
    """
    n = Fraction(64)
    integral = n ** (1 - s) / (s - 1) if s > 1 else -constant(f"log({n})")
    *terms, left_out = (
        bernoulli(2 * j) / math.factorial(2 * j) * math.perm(s + 2 * j - 2, 2 * j - 1) / n ** (s + 2 * j - 1)
        for j in range(1, 16)
    )
    require("the remainder of zeta", abs(left_out) * TWO**120, "1")
    total = sum(Fraction(1, k**s) for k in range(2, int(n))) + integral + n**-s / 2 + sum(terms)
    return round(total * TWO**120) * TWO**-120


@functools.cache
def lgamma_series() -> tuple[list[Fraction], list[Fraction]]:
    """The Taylor coefficients of lgamma(2 + z) / z and of lgamma(2 + z) / (z (1 + z)).

    Coefficient k of the first is (zeta(k + 1) - 1) / (k + 1) in size, so at most 2^-k. As lgamma(1) = 0, that
    of the second is a tail of the first series at -1, so at most 2^-k too. For |z| <= 1, what is left out and
    the errors of the coefficients are therefore below SERIES_ERROR.
    """
    first = [(-1) ** s * zeta_less_one(s) / s for s in range(1, TERMS + 1)]
    second = [first[0]]
    for coefficient in first[1:]:
        second.append(coefficient - second[-1])
    return first, second


def series_text(series: list[Fraction], centre: Fraction) -> str:
    """The series at z = centre + x, for Sollya."""
    shifted = (
        sum(series[k] * math.comb(k, i) * centre ** (k - i) for k in range(i, TERMS)) for i in range(TERMS)
    )
    return "+x*(".join(f"{round(c * TWO**120)}b-120" for c in shifted) + ")" * (TERMS - 1)


@dataclass(frozen=True)
class Fit:
    """function(x) is about P(x). Budgets are in u |function|."""

    name: str
    meaning: str
    function: str
    domain: tuple[str, str]
    terms: int
    approximation: str  # the budget for the polynomial's error
    horner: str  # for its roundings, the last included
    condition: str  # for |x P'(x) / P(x)|
    is_series: bool = False  # otherwise it must suit sampled_error


def fits(form: Format) -> list[Fit]:
    upper, lower = lgamma_series()
    half, halves, single = Fraction(1, 2), ("-0.5", "0.5"), form.bits == 32
    a = "(3*(1+x)/(1-x))"
    return [
        # The integral of t^2 / (1 + x t^2) from 0 to 1: below 1 in size where Re x > -1/2.
        Fit(
            "atan",
            "(a - atan(a)) / a^3, for x = a^2,",
            "(1-atan(sqrt(x))/sqrt(x))/x",
            ("0", "1"),
            10 if single else 22,
            *("0.8", "3.8", "0.36"),
        ),
        # The integral of 2 exp(-x t^2) / sqrt(pi) from 0 to 1: below 2 in size where Re x > -1/2.
        Fit(
            "erf",
            "erf(a) / a, for x = a^2,",
            "erf(sqrt(x))/sqrt(x)",
            ("0", "1"),
            7 if single else 12,
            *("1.5", "1.6", "0.3"),
        ),
        # On the ellipse |a| < 40 and Re a > -0.1. As exp(a^2) erfc(a) is the integral of
        # 2 exp(-t^2 - 2 a t) / sqrt(pi) over t > 0, its size is at most its value at -0.1, which is below 2.
        Fit(
            "erfc",
            "(a + 3/4) exp(a^2) erfc(a), for x = (a - 3) / (a + 3),",
            f"({a}+0.75)*exp({a}^2)*erfc({a})",
            ("-1", "0.5546875" if single else "0.8046875"),
            11 if single else 24,
            *("0.9", "1.6", "0.31"),
        ),
        Fit(
            "lgamma_low",
            "lgamma(3/2 + x) / (x^2 - 1/4)",
            series_text(lower, -half),
            halves,
            10 if single else 21,
            *("0.7", "1.4", "0.3"),
            is_series=True,
        ),
        Fit(
            "lgamma_high",
            "lgamma(5/2 + x) / (x + 1/2)",
            series_text(upper, half),
            halves,
            8 if single else 17,
            *("0.7", "1.4", "0.4"),
            is_series=True,
        ),
    ]


def horner_function(name: str, comment: str, coefficients: list[Fraction]) -> str:
    steps = "".join(f"p = SV(fma)(p, x, SVNA_K({literal(c)}));\n" for c in coefficients[-2::-1])
    return f"""
/* {comment} */
SVNA_INLINE SV(real) SV({name}_polynomial)(SV(real) x) {{
SV(real) p = SVNA_K({literal(coefficients[-1])});
{steps}return p;
}}
"""


def sampled_error(lo: str, hi: str) -> str:
    """Sollya statements that print a bound on |p / f - 1|, for functions on which supnorm takes many minutes.

    f must be analytic, and at most 100 in size, in the ellipse with foci lo and hi whose axes add up to 1.25
    times their distance. Its Chebyshev series q of degree n is then within 2 100 1.25^-n / 0.25 of it
    (Bernstein). And p - q is at most its largest size at m Chebyshev nodes, over cos(n pi / 2 m) (Ehlich and
    Zeller).
    """
    return f"""
        cut = 800 * 1.25^(-{DEGREE}); worst = 0;
        for i from 0 to {NODES - 1} do {{
            node = ({lo} + {hi}) / 2 + ({hi} - ({lo})) / 2 * cos([i + 0.5] * pi / {NODES});
            worst = max(worst, sup(abs(evaluate(p, node) - evaluate(f, node))));
        }};
        worst = sup(([worst] + cut) / cos(pi * {DEGREE} / {2 * NODES}) + cut);
        least = 1; width = ({hi} - ({lo})) / {PIECES};
        for i from 0 to {PIECES - 1} do
            least = min(least, inf(evaluate(p, [{lo} + i * width; {lo} + (i + 1) * width])));
        sup([worst] / (least - worst));"""


def fitted(fit: Fit, form: Format) -> str:
    """Horner's rule is bounded as in svna_coefficients.polynomial. Each series is above 1/4."""
    lo, hi = fit.domain
    bound = f"sup(supnorm(p, f, [{lo}; {hi}], relative, 2^-5));" if fit.is_series else sampled_error(lo, hi)
    *coefficients, approximation, horner, condition = sollya(f"""
        prec = 200!; f = {fit.function};
        p = fpminimax(f, {fit.terms - 1}, [|{form.precision}...|], [{lo} + 2^-40; {hi}], relative, floating);
        for i from 0 to {fit.terms - 1} do coeff(p, i);
        {bound}
        t = coeff(p, {fit.terms - 1}); loss = 0;
        for i from {fit.terms - 2} to 0 by -1 do {{
            t = coeff(p, i) + x * t; loss = abs(t) + abs(x) * loss;
        }};
        worst = 0; steepest = 0; width = ({hi} - ({lo})) / {PIECES}; slope = abs(x * diff(p) / p);
        for i from 0 to {PIECES - 1} do {{
            piece = [{lo} + i * width; {lo} + (i + 1) * width];
            worst = max(worst, sup(evaluate(1.001 * loss / p, piece)));
            steepest = max(steepest, sup(evaluate(slope, piece)));
        }};
        worst; steepest;""")
    name = f"{fit.name} in f{form.bits}"
    approximation = (approximation + 4 * SERIES_ERROR) / form.unit
    error = require(f"the approximation error of {name}", approximation, fit.approximation)
    rounding = require(f"the rounding error of {name}", horner, fit.horner)
    passed = require(f"the condition of {name}", condition, fit.condition)
    comment = f"""{fit.meaning} on [{lo}, {hi}].
 * The fit is within {error} u, the roundings here cost {rounding} u, and |x P' / P| <= {passed}."""
    return horner_function(fit.name, comment, coefficients)


def stirling(form: Format) -> str:
    """Stirling's series errs by less than the first term left out, and lgamma(8) > 8.5."""
    count = 2 if form.bits == 32 else 8
    *terms, left_out = (bernoulli(2 * k) / (2 * k * (2 * k - 1)) for k in range(1, count + 2))
    remainder = abs(left_out) / 8 ** (2 * count + 1) / Fraction("8.5") / form.unit
    error = require("the remainder of Stirling's series", remainder, "0.1")
    comment = f"""lgamma(a) = (a - 1/2) log(a) - a + log(2 pi) / 2 + P(1 / a^2) / a.
 * From 8 on, the terms left out are below {error} u of lgamma."""
    return horner_function("stirling", comment, [split(term, 1, form)[0] for term in terms])


def rounded_down(value: Fraction, form: Format) -> Fraction:
    return value // last_place(value, form) * last_place(value, form)


def constants(form: Format) -> str:
    """lgamma is convex. So if it is higher a step to each side of a point, its minimum lies between, and is
    below its value at the point by less than the larger rise."""
    point, step = Fraction("1.461632144968362"), TWO**-34
    before, at, after = (
        sum((c * (x - 2) ** (k + 1) for k, c in enumerate(lgamma_series()[0])), Fraction(0))
        for x in (point - step, point, point + step)
    )
    require("the rise beside lgamma's minimum", (min(before, after) - at - 2 * SERIES_ERROR) / form.unit, "1")
    least = rounded_down(2 * at - max(before, after) - 3 * SERIES_ERROR, FORMATS[-1])
    values = {
        "gamma_turn_below": rounded_down(point - step, form),
        "gamma_turn_above": -rounded_down(-point - step, form),
        "lgamma_least": rounded_down(least, form),
        "tgamma_least": rounded_down(constant(f"exp({literal(least)})"), form),
        "stirling_constant": split(constant("(log(2*pi)-1)/2"), 1, form)[0],
    }
    return "".join(f"#define SVNA_{key.upper()} SVNA_K({literal(v)})\n" for key, v in values.items())


def body(form: Format) -> str:
    return constants(form) + "".join(fitted(fit, form) for fit in fits(form)) + stirling(form)


def source() -> str:
    bodies = [body(form) for form in FORMATS]
    names = [line.split()[1] for line in bodies[0].splitlines() if line.startswith("#define")]
    text = f"""\
/* Written by scripts/svna_special_coefficients.py, which proves the figures: edit that, not this. */

{"".join(f"#undef {name}{chr(10)}" for name in names)}
#if SVNA_BITS == 32

{bodies[0]}
#else

{bodies[1]}
#endif
"""
    command = ["clang-format", f"--assume-filename={OUTPUT.with_suffix('.h')}"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


if __name__ == "__main__":
    write_or_check(OUTPUT, source, __doc__)
