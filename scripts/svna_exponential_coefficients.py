#!/usr/bin/env python3
"""Writes svna/exponential_coefficients.inl: what expm1, the double-word logarithm and other bases need.

The fits and their proofs are those of svna_coefficients.py, and nothing is written unless every budget is
met. With --check, compares with the committed file instead. Needs sollya and clang-format.
"""

import subprocess

import svna_coefficients as base

OUTPUT = base.OUTPUT.with_name("exponential_coefficients.inl")

KERNELS = (
    base.Kernel("expm1", "expm1(x)", ("-0.347", "0.347"), "x", 2, 1, (6, 11), "abs(x)*(1-x/2+x^2/12)",
                "0.18", "0.22"),
    base.Kernel("log_odd", "2*atanh(x/2)", ("-0.3432", "0.3432"), "x + x^3/12", 5, 2, (4, 8), "x^4",
                "0.0002", "0.0002"),
)  # fmt: skip

CONSTANTS = {
    "log_of_2": "log(2)",
    "log_of_10": "log(10)",
    "log2_of_e": "1/log(2)",
    "log10_of_e": "1/log(10)",
    "twelfth": "1/12",
}


def twofold(name: str, expression: str, form: base.Format) -> str:
    value = base.constant(expression)
    head, tail = base.split(value, 2, form)
    base.require(f"the rest of {expression}", abs(1 - (head + tail) / value) / form.unit**2, "1")
    return f"""
SVNA_INLINE SV(twofold) SV({name})(void) {{
return SV(twofold_of)(SVNA_K({base.literal(head)}), SVNA_K({base.literal(tail)}));
}}
"""


def body(form: base.Format) -> str:
    constants = "".join(twofold(name, expression, form) for name, expression in CONSTANTS.items())
    return constants + "".join(base.polynomial(kernel, form) for kernel in KERNELS)


def source() -> str:
    single, double = map(body, base.FORMATS)
    text = f"""/* Written, and proven, by scripts/svna_exponential_coefficients.py: edit that, not this.
 * Each constant is within u^2 of its value, relatively. Figures are rounded up to 0.001 u: those of the
 * logarithm are held to {KERNELS[1].approximation} u and {KERNELS[1].horner} u. */

#if SVNA_BITS == 32
{single}
#else
{double}
#endif
"""
    command = ["clang-format", f"--assume-filename={OUTPUT.with_suffix('.h')}"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


if __name__ == "__main__":
    base.write_or_check(OUTPUT, source, __doc__)
