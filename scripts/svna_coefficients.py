#!/usr/bin/env python3
"""Writes svna/coefficients.inl: the constants and polynomials of svna's elementary kernels.

Sollya fits each polynomial and proves its error bounds; the rest is exact rational arithmetic. The
arguments beside the kernels rely on the budgets stated here, and nothing is written unless all are met.
With --check, compares with the committed file instead. Needs sollya and clang-format.
"""

import argparse
import math
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

OUTPUT = Path(__file__).resolve().parent.parent / "svna" / "coefficients.inl"
TWO = Fraction(2)
PIECES = 400  # of a domain, for interval evaluation


@dataclass(frozen=True)
class Format:
    bits: int
    precision: int
    max_exponent: int  # every finite number is below 2^max_exponent
    wave_exponent: int  # three terms of pi/2 reduce arguments up to 2^wave_exponent
    words: int  # of 2/pi, for larger arguments

    @property
    def unit(self) -> Fraction:
        return TWO**-self.precision


FORMATS = (Format(32, 24, 128, 17, 8), Format(64, 53, 1024, 44, 22))


@dataclass(frozen=True)
class Kernel:
    """function(x) is about head + x^first P(x^stride). Expressions are Sollya's."""

    name: str
    function: str
    domain: tuple[str, str]
    head: str
    first: int
    stride: int
    terms: tuple[int, int]  # of P, for each format
    weight: str  # at least |x^first / function(x)|, and free of 0/0
    approximation: str  # the budget for the polynomial's error, in u |function|
    horner: str  # the budget for the roundings inside P, in u |function|


KERNELS = (
    Kernel("exp", "exp(x)", ("-0.347", "0.347"), "1", 1, 1, (6, 11), "abs(x)/exp(x)", "0.2", "0.52"),
    Kernel("log", "log1p(x)", ("-0.293", "0.415"), "x", 2, 1, (9, 21), "abs(x)*(1+x/2)", "0.25", "0.29"),
    Kernel("sin", "sin(x)", ("-0.793", "0.793"), "x", 3, 2, (3, 6), "x^2/(1-x^2/6)", "0.2", "0.13"),
    Kernel("cos", "cos(x)", ("-0.793", "0.793"), "1", 2, 2, (4, 7), "x^2/cos(x)", "0.2", "0.46"),
)


def sollya(program: str) -> list[Fraction]:
    """The numbers that a program prints, one a line."""
    text = f"prec = 1500!; display = dyadic!; verbosity = 0!;\n{program}\nquit;\n"
    run = subprocess.run(["sollya"], input=text, capture_output=True, text=True, check=True)
    parts = (line.partition("b") for line in run.stdout.split())
    return [int(mantissa) * TWO ** int(exponent or 0) for mantissa, _, exponent in parts]


def constant(expression: str) -> Fraction:
    """To 1400 bits, which is 200 more than anything here depends on."""
    return sollya(f"round({expression}, 1400, RN);")[0]


def require(what: str, value: Fraction, budget: str) -> str:
    """A value of zero is refused too: Sollya skips a statement that it cannot parse."""
    if not 0 < value <= Fraction(budget):
        sys.exit(f"{what} is {float(value):.4g}, outside its budget of {budget}")
    return f"{math.ceil(value * 1000) / 1000:.3f}"


def last_place(value: Fraction, form: Format) -> Fraction:
    exponent = abs(value.numerator).bit_length() - value.denominator.bit_length()
    return TWO ** (exponent + (abs(value) >= TWO**exponent) - form.precision)


def split(value: Fraction, count: int, form: Format) -> list[Fraction]:
    """Floats that add up to nearly value, each the nearest to what is left."""
    terms: list[Fraction] = []
    for _ in range(count):
        rest = value - sum(terms)
        terms.append(round(rest / last_place(rest, form)) * last_place(rest, form))
    return terms


def literal(value: Fraction) -> str:
    mantissa, _, exponent = float(value).hex().partition("p")
    return f"{mantissa.rstrip('0').rstrip('.')}p{int(exponent)}"


def polynomial(kernel: Kernel, form: Format) -> str:
    count = kernel.terms[FORMATS.index(form)]
    powers = [kernel.first + kernel.stride * i for i in range(count)]
    lo, hi = kernel.domain
    # An odd or even function is fitted on half its domain, where its monomials are independent.
    start = "2^-20" if kernel.stride == 2 else lo
    # Horner's step i rounds the tail t_i by at most u |t_i|, and later steps multiply that by z^i. The
    # tails as computed differ from the exact ones by a few u, which the factor 1.001 covers.
    *coefficients, approximation, horner = sollya(f"""
        prec = 300!;
        p = fpminimax({kernel.function}, [|{str(powers)[1:-1]}|], [|{form.precision}...|], [{start}; {hi}],
                      relative, floating, {kernel.head});
        for i in [|{str(powers)[1:-1]}|] do coeff(p, i);
        sup(supnorm(p, {kernel.function}, [{lo}; {hi}], relative, 2^-10));
        t = coeff(p, {powers[-1]}); loss = 0; z = x^{kernel.stride};
        for i in [|{str(powers[-2::-1])[1:-1]}|] do {{
            t = coeff(p, i) + z * t; loss = abs(t) + abs(z) * loss;
        }};
        worst = 0; width = ({hi} - ({lo})) / {PIECES};
        for i from 0 to {PIECES - 1} do {{
            piece = [{lo} + i * width; {lo} + (i + 1) * width];
            worst = max(worst, sup(evaluate(1.001 * ({kernel.weight}) * loss, piece)));
        }};
        worst;""")
    name = f"{kernel.name} in f{form.bits}"
    fit = require(f"the approximation error of {name}", approximation / form.unit, kernel.approximation)
    rounding = require(f"the rounding error of {name}", horner, kernel.horner)
    steps = "".join(f"p = SV(fma)(p, z, SVNA_K({literal(c)}));\n" for c in coefficients[-2::-1])
    power = "x" if kernel.first == 1 else f"x^{kernel.first}"
    return f"""
/* {kernel.function} = {kernel.head} + {power} P({"x" if kernel.stride == 1 else "x^2"}) on [{lo}, {hi}].
 * Relative to the function, the fit is within {fit} u and the roundings here cost {rounding} u. */
SVNA_INLINE SV(real) SV({kernel.name}_polynomial)(SV(real) z) {{
SV(real) p = SVNA_K({literal(coefficients[-1])});
{steps}return p;
}}
"""


def least_distance(step: Fraction, count: int) -> Fraction:
    """The least distance from m step to an integer, for 0 < m <= count.

    It is reached at the last denominator of step's continued fraction that does not pass count.
    """
    before, distance, earlier, denominator = Fraction(1), step % 1, 0, 1
    while (following := earlier + before // distance * denominator) <= count:
        before, distance, earlier, denominator = distance, before % distance, denominator, following
    return distance


def least_turn(half_pi: Fraction, top: int, form: Format) -> Fraction:
    """How near x / (pi/2) comes to an integer, at most, for a float x from 1/2 to 2^top."""
    steps = (TWO ** (exponent - form.precision) / half_pi for exponent in range(top + 1))
    return min(least_distance(step, 2**form.precision) for step in steps)


def constants(form: Format) -> str:
    log_2, half_pi = constant("log(2)"), constant("pi/2")
    log_terms, pi_terms = split(log_2, 2, form), split(half_pi, 3, form)
    inverse_log, inverse_pi = split(1 / log_2, 1, form)[0], split(1 / half_pi, 1, form)[0]

    # exp and log meet multiples of log(2) up to this.
    most = form.max_exponent + form.precision
    require("exp's remainder", log_2 / 2 + most * abs(inverse_log * log_2 - 1), "0.3469")
    require("the tail of log(2)", most * abs(log_terms[1]), "0.00001")
    require("the rest of log(2)", most * abs(log_2 - sum(log_terms)) / form.unit, "0.001")

    limit = TWO**form.wave_exponent
    require("the remainder of sin", half_pi / 2 + limit * abs(inverse_pi * half_pi - 1), "0.7929")
    require("the tail of pi/2", limit * abs(half_pi - pi_terms[0]), "0.1")
    lost = limit * inverse_pi * (form.unit * abs(pi_terms[2]) + abs(half_pi - sum(pi_terms)))
    near = least_turn(half_pi, form.wave_exponent, form) * half_pi
    short = require("the loss in three terms of pi/2", lost / near / form.unit, "0.15")

    # The words left out, and half a unit of the last digit for each of the two terms of a word.
    kept = form.precision * form.words
    lost = TWO ** (form.max_exponent - kept) + form.words * TWO ** (-4 * (form.precision - 6))
    near = least_turn(half_pi, form.max_exponent, form)
    long = require("the loss in the words of 2/pi", lost / near / form.unit, "0.15")
    require("the number of words", Fraction(form.words), "31")
    shifts = (form.precision * (j + 1) for j in range(form.words))
    words = (math.floor(2**shift / half_pi) % 2**form.precision * form.unit for shift in shifts)

    place = last_place(half_pi, form)
    values = {
        "log_2_head": log_terms[0],
        "log_2_tail": log_terms[1],
        "inverse_log_2": inverse_log,
        "half_pi_head": pi_terms[0],
        "half_pi_middle": pi_terms[1],
        "half_pi_tail": pi_terms[2],
        "inverse_half_pi": inverse_pi,
        "pi_below": 2 * (half_pi // place) * place,
        "root_half": split(constant("sqrt(1/2)"), 1, form)[0],
        "wave_limit": limit,
    }
    lines = "".join(f"#define SVNA_{key.upper()} SVNA_K({literal(v)})\n" for key, v in values.items())
    return f"""
/* Against the least remainder of any float, cutting pi/2 to three terms costs {short} u up to the limit,
 * and cutting 2/pi to these words costs {long} u beyond it. Word j is in units of 2^(-{form.precision} j). */
{lines}#define SVNA_INVERSE_HALF_PI_WORDS {{{", ".join(map(literal, words))}}}
"""


def source() -> str:
    bodies = [constants(form) + "".join(polynomial(k, form) for k in KERNELS) for form in FORMATS]
    names = [line.split()[1] for line in bodies[0].splitlines() if line.startswith("#define")]
    text = f"""/* Written by scripts/svna_coefficients.py, which proves the figures: edit that, not this. */

{"".join(f"#undef {name}{chr(10)}" for name in names)}
#if SVNA_BITS == 32
{bodies[0]}
#else
{bodies[1]}
#endif
"""
    command = ["clang-format", f"--assume-filename={OUTPUT.with_suffix('.h')}"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def write_or_check(output: Path, text: Callable[[], str], description: str | None) -> None:
    """The command line of each script that writes coefficients."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--check", action="store_true", help="fail if the committed file differs")
    if not parser.parse_args().check:
        output.write_text(text())
    elif output.read_text() != text():
        sys.exit(f"{output} is out of date")


if __name__ == "__main__":
    write_or_check(OUTPUT, source, __doc__)
