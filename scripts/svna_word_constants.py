#!/usr/bin/env python3
"""Writes svna/words/constants.inl: the constants of the double-word kernels, and their error bounds.

Everything is worked out in rationals. The sums follow the arguments beside the kernels, in units of u^2, and
nothing is written unless every budget is met. With --check, compares with the committed file instead.
Needs clang-format.
"""

import math
import subprocess
from fractions import Fraction
from pathlib import Path

from svna_coefficients import FORMATS, Format, literal, require, write_or_check
from svna_coefficients import last_place as word_place

OUTPUT = Path(__file__).resolve().parent.parent / "svna" / "words" / "constants.inl"

SUM, SUM_WORD = Fraction("3.1"), Fraction(2)
PRODUCT, PRODUCT_WORD, QUOTIENT = Fraction("6.1"), Fraction("2.1"), Fraction("11.1")
HIGHER_ORDERS = Fraction("1.001")  # products of errors, and a result's high word standing for it
BUDGETS = {"exp": "16", "log": "28", "sine": "24"}
TERMS = {32: {"exp": 13, "log": 8, "sine": 18}, 64: {"exp": 23, "log": 20, "sine": 30}}
LIMBS = {32: 9, 64: 39}


def arc(n: int, sign: int) -> Fraction:
    """atan(1 / n) for a sign of -1, and atanh(1 / n) for 1, to within 2^-1480."""
    one = 1 << 1500
    return Fraction(sum(sign**k * (one // ((2 * k + 1) * n ** (2 * k + 1))) for k in range(500)), one)


PI = 16 * arc(5, -1) - 4 * arc(239, -1)
LOG_TWO = 2 * arc(3, 1)
LOG_TEN = 3 * LOG_TWO + 2 * arc(9, 1)


def words(value: Fraction, form: Format, count: int = 2) -> list[Fraction]:
    """Floats that add up to nearly value, each the nearest to what is left."""
    found: list[Fraction] = []
    for _ in range(count):
        rest = value - sum(found)
        found.append(round(rest / word_place(rest, form)) * word_place(rest, form) if rest else rest)
    return found


def miss(value: Fraction, form: Format) -> Fraction:
    """How far a double word is from value."""
    return abs(value - sum(words(value, form))) / form.unit**2


def horner(terms: list[Fraction], t: Fraction, t_error: Fraction, form: Format) -> tuple[Fraction, Fraction]:
    """The size and the error of a series, whose last term here is the first that it leaves out."""
    size, error = terms[-2], miss(terms[-2], form)
    for term in terms[-3::-1]:
        error = miss(term, form) + t * (error + (PRODUCT + t_error) * size) + SUM * (term + t * size)
        size = term + t * size
    return size, error + terms[-1] * t ** (len(terms) - 1) / (1 - t) / form.unit**2


def factorials(first: int, stride: int, end: int) -> list[Fraction]:
    return [Fraction(1, math.factorial(n)) for n in range(first, end + stride, stride)]


def odd_numbers(count: int) -> list[Fraction]:
    return [Fraction(1, 2 * n + 3) for n in range(count + 1)]


def exp_error(form: Format) -> Fraction:
    r, least, most_k = Fraction("0.347"), Fraction("0.706"), 1100
    reduction = 2 * SUM * (r + most_k * form.unit) + most_k * form.unit * (PRODUCT_WORD + 1)
    return horner(factorials(0, 1, TERMS[form.bits]["exp"]), r, Fraction(0), form)[1] / least + reduction


def odd_series_error(terms: list[Fraction], t: Fraction, form: Format) -> Fraction:
    """That of x (t series(t)) for t = x^2, over |x|."""
    size, error = horner(terms, t, PRODUCT, form)
    return t * (error + 3 * PRODUCT * size)


def log_error(form: Format) -> Fraction:
    t = Fraction("0.172") ** 2
    log_m = (
        (SUM_WORD + QUOTIENT) / (1 - t)
        + odd_series_error(odd_numbers(TERMS[form.bits]["log"]), t, form)
        + SUM
    )
    return Fraction("2.02") * (PRODUCT_WORD + miss(LOG_TWO, form) / LOG_TWO) + Fraction("1.01") * log_m + SUM


def sine_error(form: Format) -> Fraction:
    t, end = Fraction("0.786") ** 2, TERMS[form.bits]["sine"]
    reduction = Fraction("2.001") * SUM_WORD + PRODUCT + miss(PI, form) / PI
    require("the reduced angle's error", reduction, "11")
    sine = odd_series_error(factorials(3, 2, end), t, form) / Fraction("0.9") + SUM + reduction
    cosine = (
        horner(factorials(0, 2, end), t, PRODUCT, form)[1] / Fraction("0.706") + Fraction("0.79") * reduction
    )
    return max(sine, cosine)


def spelt(numbers: list[Fraction], form: Format) -> str:
    return ", ".join(literal(x) + "f" * (form.bits == 32) if x else "0" for x in numbers)


def constant(name: str, pair: list[Fraction], form: Format) -> str:
    return f"SVNA_INLINE SW(real) SW({name})(void) {{ return SW(words)({spelt(pair, form)}); }}\n\n"


def table(name: str, values: list[Fraction], form: Format) -> str:
    return f"#define {name} {{" + ", ".join(f"{{{spelt(words(x, form), form)}}}" for x in values) + "}\n"


def section(form: Format) -> str:
    terms, errors = TERMS[form.bits], {"exp": exp_error, "log": log_error, "sine": sine_error}
    text = ""
    for name, error in errors.items():
        proven = require(f"the error of {name}", error(form) * HIGHER_ORDERS, BUDGETS[name])
        text += f"enum {{ SW({name}_terms) = {terms[name]}, SW({name}_units) = {BUDGETS[name]} }};"
        text += f" /* proven: {proven} */\n"
    text += "\n"
    for name, value in (("pi", PI), ("log_two", LOG_TWO), ("log_ten", LOG_TEN)):
        require(f"the error of {name}", miss(value, form) / value * HIGHER_ORDERS, "1")
        text += constant(name, words(value, form), form)
    text += constant("log_two_rest", words(LOG_TWO, form, 3)[1:], form)
    text += table("SVNA_INVERSE_FACTORIALS", factorials(0, 1, max(terms["exp"], terms["sine"]))[:-1], form)
    text += table("SVNA_INVERSE_ODD_NUMBERS", odd_numbers(terms["log"])[:-1], form)
    limbs = (math.floor(2 / PI * 2 ** (32 * (j + 1))) % 2**32 for j in range(LIMBS[form.bits]))
    return text + "#define SVNA_INVERSE_HALF_PI_LIMBS {" + ", ".join(f"{x:#010x}u" for x in limbs) + "}\n"


def source() -> str:
    text = f"""/* Written by scripts/{Path(__file__).name}; do not edit.
 * Each constant is within u^2 of its value, and log_two_rest is the second and third word of log 2. The odd
 * numbers start at 3. */
#undef SVNA_INVERSE_FACTORIALS
#undef SVNA_INVERSE_ODD_NUMBERS
#undef SVNA_INVERSE_HALF_PI_LIMBS

#if SVNA_BITS == 32

{section(FORMATS[0])}
#else

{section(FORMATS[1])}
#endif
"""
    command = ["clang-format", f"--assume-filename={OUTPUT.with_suffix('.c')}"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


if __name__ == "__main__":
    write_or_check(OUTPUT, source, __doc__)
