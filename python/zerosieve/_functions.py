"""The functions of docs/functions.md. Each takes expressions, numbers, or arrays of them."""

from __future__ import annotations

from functools import reduce
from typing import Any, Callable

from . import _convert as convert
from ._expr import Expr, Operand, elementwise, lift

Unary = Callable[[Operand], Expr]
Binary = Callable[[Operand, Operand], Expr]
Ternary = Callable[[Operand, Operand, Operand], Expr]


def _function(call: str, count: int, name: str = "") -> Any:
    def function(*operands: Any) -> Any:
        if len(operands) != count:
            raise TypeError(f"{name or call} takes {count} operands, not {len(operands)}")
        return elementwise(lambda *lifted: Expr(call, *lifted), *operands)

    function.__name__ = function.__qualname__ = name or call
    function.__doc__ = f"The expression {call}({', '.join('abc'[:count])}) of docs/functions.md."
    return function


def constant(value: convert.Number | str) -> Expr:
    """Exactly that number, or the value of a constant formula such as "0.1" or "sqrt(2)/3"."""
    return Expr("constant", convert.text("value", value)) if isinstance(value, str) else lift(value)


def parameter(name: str, default: convert.Number | str) -> Expr:
    """A number that `Engine.set` or a call's `params` can change. Its default is as for `constant`."""
    if not isinstance(default, (str, *convert.NUMBERS)):
        raise TypeError(f"the value of {name} must be a number, not {default!r}")
    return Expr("parameter_of", convert.text("name", name), constant(default))


def _fold(call: str, first: Any, others: tuple[Any, ...]) -> Expr:
    operands = (first, *others) if others else list(first)
    if not operands:
        raise ValueError(f"there is no {call}imum of nothing")
    result: Expr = elementwise(lambda *lifted: reduce(lambda a, b: Expr(call, a, b), lifted), *operands)
    return result


def minimum(first: Any, *others: Any) -> Expr:
    """The least of two or more operands, or of the items of one iterable."""
    return _fold("min", first, others)


def maximum(first: Any, *others: Any) -> Expr:
    """The greatest of two or more operands, or of the items of one iterable."""
    return _fold("max", first, others)


def hypot(a: Operand, b: Operand, c: Operand | None = None) -> Expr:
    """The length of a vector of two or three."""
    result: Expr = _function("hypot", 2)(a, b) if c is None else _function("hypot3", 3)(a, b, c)
    return result


abs: Unary = _function("abs", 1)
sign: Unary = _function("sign", 1)
sqrt: Unary = _function("sqrt", 1)
rsqrt: Unary = _function("rsqrt", 1)
cbrt: Unary = _function("cbrt", 1)
rcbrt: Unary = _function("rcbrt", 1)
rcp: Unary = _function("rcp", 1)
sqr: Unary = _function("sqr", 1)
positive_part: Unary = _function("positive_part", 1)
floor: Unary = _function("floor", 1)
ceil: Unary = _function("ceil", 1)
trunc: Unary = _function("trunc", 1)
round: Unary = _function("round", 1)
rint: Unary = _function("rint", 1)
fract: Unary = _function("fract", 1)
exp: Unary = _function("exp", 1)
exp2: Unary = _function("exp2", 1)
exp10: Unary = _function("exp10", 1)
expm1: Unary = _function("expm1", 1)
log: Unary = _function("log", 1)
log2: Unary = _function("log2", 1)
log10: Unary = _function("log10", 1)
log1p: Unary = _function("log1p", 1)
sin: Unary = _function("sin", 1)
cos: Unary = _function("cos", 1)
tan: Unary = _function("tan", 1)
cot: Unary = _function("cot", 1)
sinpi: Unary = _function("sinpi", 1)
cospi: Unary = _function("cospi", 1)
asin: Unary = _function("asin", 1)
acos: Unary = _function("acos", 1)
atan: Unary = _function("atan", 1)
sinh: Unary = _function("sinh", 1)
cosh: Unary = _function("cosh", 1)
tanh: Unary = _function("tanh", 1)
asinh: Unary = _function("asinh", 1)
acosh: Unary = _function("acosh", 1)
atanh: Unary = _function("atanh", 1)
erf: Unary = _function("erf", 1)
erfc: Unary = _function("erfc", 1)
normcdf: Unary = _function("normcdf", 1)
tgamma: Unary = _function("tgamma", 1)
lgamma: Unary = _function("lgamma", 1)
radians: Unary = _function("radians", 1)
atan2: Binary = _function("atan2", 2)
logaddexp: Binary = _function("logaddexp", 2)
rhypot: Binary = _function("rhypot", 2)
fmod: Binary = _function("fmod", 2)
mod: Binary = _function("mod", 2)
extend: Unary = _function("extend", 1)
min_defined: Binary = _function("min_defined", 2)
nonstrict: Unary = _function("nonstrict", 1)
ieee_remainder: Binary = _function("remainder", 2, "ieee_remainder")
fma: Ternary = _function("fma", 3)
lerp: Ternary = _function("lerp", 3)
rnorm3d: Ternary = _function("rnorm3d", 3)
smoothstep: Ternary = _function("smoothstep", 3)
smooth_min: Ternary = _function("smooth_min", 3)
smooth_max: Ternary = _function("smooth_max", 3)
clip: Ternary = _function("clamp", 3, "clip")
