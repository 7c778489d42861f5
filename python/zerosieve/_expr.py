"""Expressions: a record of the calls of expr.h and shapes.h, which a model later makes within a trace."""

from __future__ import annotations

import operator
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Callable, NoReturn, Union, cast

import numpy as np

from ._convert import NUMBERS, exact_text
from ._expr_array import broadcast

if TYPE_CHECKING:
    from ._model import Model

Operand = Union["Expr", float, Fraction, Decimal]

NO_BRANCHES = (
    "an expression has no truth value: zerosieve calls your function once, with x, y and z standing for all "
    "points, so it cannot branch on them. In place of `if`, use np.where; in place of `and`, `or`, `not` and "
    "a < b < c, use &, | and ~; and in place of max() and min(), use np.maximum and np.minimum. To compare "
    "an array of expressions, make it with zerosieve.array"
)
NO_NUMBER = (
    "an expression is not a number: in place of float() or the math module, use the functions of NumPy or "
    "zerosieve, such as np.sin"
)


class Expr:
    """A real function of x, y and z, built with operators, NumPy's ufuncs and zerosieve's functions.

    A comparison gives a Model: `a < b` is the region where it holds, and `a == b` the set where it does.
    """

    __slots__ = ("_arguments", "_call")

    def __init__(self, call: str, *arguments: Any) -> None:
        """Private. `call` is the name of a C function without zs_."""
        self._call = call
        self._arguments = arguments

    def __repr__(self) -> str:
        return f"<Expr {_spell(self, 4)}>"

    def __reduce__(self) -> Any:
        """The axes are known by their identity, so they are pickled by name."""
        from ._pickling import flatten, rebuild

        return self._call if self._call in ("x", "y", "z") else (rebuild, (flatten(self),))

    def __copy__(self) -> Expr:
        return self

    def __deepcopy__(self, memo: Any) -> Expr:
        return self

    def __bool__(self) -> NoReturn:
        raise TypeError(NO_BRANCHES)

    def __float__(self) -> NoReturn:
        raise TypeError(NO_NUMBER)

    __int__ = __float__

    def __neg__(self) -> Expr:
        return Expr("neg", self)

    def __pos__(self) -> Expr:
        return self

    def __abs__(self) -> Expr:
        return Expr("abs", self)

    def __floor__(self) -> Expr:
        return Expr("floor", self)

    def __ceil__(self) -> Expr:
        return Expr("ceil", self)

    def __trunc__(self) -> Expr:
        return Expr("trunc", self)

    def __round__(self, ndigits: int | None = None) -> Expr:
        if not ndigits:
            return Expr("rint", self)
        scale: int = 10 ** abs(operator.index(ndigits))
        return Expr("rint", self * scale) / scale if ndigits > 0 else Expr("rint", self / scale) * scale

    def __add__(self, other: Operand) -> Expr:
        return _operate("add", self, other)

    def __radd__(self, other: Operand) -> Expr:
        return _operate("add", other, self)

    def __sub__(self, other: Operand) -> Expr:
        return _operate("subtract", self, other)

    def __rsub__(self, other: Operand) -> Expr:
        return _operate("subtract", other, self)

    def __mul__(self, other: Operand) -> Expr:
        return _operate("multiply", self, other)

    def __rmul__(self, other: Operand) -> Expr:
        return _operate("multiply", other, self)

    def __truediv__(self, other: Operand) -> Expr:
        return _operate("divide", self, other)

    def __rtruediv__(self, other: Operand) -> Expr:
        return _operate("divide", other, self)

    def __floordiv__(self, other: Operand) -> Expr:
        return _operate("floor_divide", self, other)

    def __rfloordiv__(self, other: Operand) -> Expr:
        return _operate("floor_divide", other, self)

    def __mod__(self, other: Operand) -> Expr:
        return _operate("remainder", self, other)

    def __rmod__(self, other: Operand) -> Expr:
        return _operate("remainder", other, self)

    def __pow__(self, other: Operand) -> Expr:
        return _operate("power", self, other)

    def __rpow__(self, other: Operand) -> Expr:
        return _operate("power", other, self)

    def __xor__(self, other: object) -> NoReturn:
        raise TypeError("in Python a power is written x**2; ^ is for formula text")

    __rxor__ = __xor__

    def __lt__(self, other: Operand) -> Model:
        return _compare("less", self, other)

    def __le__(self, other: Operand) -> Model:
        return _compare("less_equal", self, other)

    def __gt__(self, other: Operand) -> Model:
        return _compare("less", other, self)

    def __ge__(self, other: Operand) -> Model:
        return _compare("less_equal", other, self)

    def __eq__(self, other: object) -> Model:  # type: ignore[override]
        return _compare("equal", self, other) if _is_operand(other) else NotImplemented

    def __ne__(self, other: object) -> Model:  # type: ignore[override]
        return _compare("not_equal", self, other) if _is_operand(other) else NotImplemented

    __hash__ = object.__hash__

    def __or__(self, other: Model | Expr) -> Model:
        return _as_shape(self) | other

    def __ror__(self, other: Model | Expr) -> Model:
        return _as_shape(self).__ror__(other)

    def __and__(self, other: Model | Expr) -> Model:
        return _as_shape(self) & other

    def __rand__(self, other: Model | Expr) -> Model:
        return _as_shape(self).__rand__(other)

    def __invert__(self) -> Model:
        return ~_as_shape(self)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        from ._dispatch import apply_ufunc

        return apply_ufunc(ufunc, method, inputs, keywords)

    def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Any:
        from ._dispatch import CHOICES

        implementation = CHOICES.get(function) or getattr(function, "__wrapped__", None)
        return implementation(*arguments, **keywords) if implementation else NotImplemented

    def __getattr__(self, name: str) -> Callable[..., Any]:
        """On an array of objects, np.sqrt calls each one's sqrt()."""
        if name not in UFUNCS:
            raise AttributeError(f"an expression has no attribute '{name}'")
        return lambda *others: UFUNCS[name](self, *map(lift, others))

    def clip(self, min: Operand | None = None, max: Operand | None = None, out: None = None) -> Expr:
        """What np.clip calls."""
        above = self if min is None else elementwise(UFUNCS["maximum"], self, min)
        return cast(Expr, above if max is None else elementwise(UFUNCS["minimum"], above, max))

    def round(self, decimals: int = 0, out: None = None) -> Expr:
        """What np.round calls."""
        return round(self, decimals)


x, y, z = Expr("x"), Expr("y"), Expr("z")
pi = Expr("pi")
_PLAIN = (Expr, int, float)
_WHOLE_DOUBLES = 2**53  # every integer up to this size is a double


def _spell(argument: Any, depth: int) -> str:
    if not isinstance(argument, Expr):
        return repr(argument) if isinstance(argument, (int, float)) else "..."
    if argument._call in ("parameter", "parameter_of", "constant"):
        return str(argument._arguments[0].decode())
    if argument._call == "number":
        return repr(argument._arguments[0])
    inside = ", ".join(_spell(one, depth - 1) for one in argument._arguments) if depth else "..."
    return f"{argument._call}({inside})" if argument._arguments else argument._call


def _is_operand(value: object) -> bool:
    return isinstance(value, (Expr, np.ndarray, *NUMBERS))


def lift(value: Any) -> Expr:
    """An expression, or a number as one with exactly that value."""
    kind = type(value)
    if kind is float or (
        kind is int and abs(value) <= _WHOLE_DOUBLES
    ):  # the rest takes several times as long
        return Expr("number", float(value))
    if isinstance(value, Expr):
        return value
    if isinstance(value, np.ndarray) and value.ndim == 0:
        return lift(value.item())
    if isinstance(value, NUMBERS):
        text = exact_text(value)
        return Expr("constant", text.encode()) if text else Expr("number", float(value))
    hint = getattr(value, "_not_an_operand", "")
    raise TypeError(hint or f"expected an expression or a number, not {type(value).__name__}")


def elementwise(build: Callable[..., Any], *operands: Any) -> Any:
    """Arrays and lists among the operands broadcast, and give an array of expressions."""
    return broadcast(lambda *items: build(*map(lift, items)), *operands)


def _operate(ufunc: str, a: Any, b: Any) -> Expr:
    if type(a) in _PLAIN and type(b) in _PLAIN:  # the rest takes several times as long
        return cast(Expr, UFUNCS[ufunc](lift(a), lift(b)))
    if not (_is_operand(a) and _is_operand(b)):
        return NotImplemented  # type: ignore[no-any-return]
    return cast(Expr, elementwise(UFUNCS[ufunc], a, b))


def _as_shape(expr: Expr) -> Model:
    from ._model import Model

    return Model._of(expr)


def _compare(call: str, a: Any, b: Any) -> Model:
    return cast("Model", elementwise(lambda a, b: _as_shape(Expr(call, a, b)), a, b))


def _python_mod(a: Expr, b: Expr) -> Expr:
    """Python's remainder has the sign of b, and the library's is never negative."""
    if b._call == "number" and b._arguments[0] > 0:
        return Expr("mod", a, b)
    sign = Expr("sign", b)
    return sign * Expr("mod", a * sign, b)


def _calling(call: str) -> Callable[..., Expr]:
    return lambda *operands: Expr(call, *operands)


# By their names in NumPy and scipy.special.
_SAME = "sqrt cbrt exp exp2 expm1 log log2 log10 log1p logaddexp sin cos tan sinh cosh tanh hypot"
_ALSO_SAME = "floor ceil trunc rint sign fmod erf erfc exp10"
_RENAMED = {
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")},
    **{"add": "add", "subtract": "sub", "multiply": "mul", "divide": "div", "true_divide": "div"},
    **{"negative": "neg", "reciprocal": "rcp", "square": "sqr", "fmin": "min_defined"},
    **{"power": "real_pow", "float_power": "real_pow"},
    **{"absolute": "abs", "fabs": "abs", "minimum": "min", "maximum": "max", "clip": "clamp"},
    **{"radians": "radians", "deg2rad": "radians", "gamma": "tgamma", "gammaln": "lgamma", "ndtr": "normcdf"},
}
UFUNCS: dict[str, Callable[..., Any]] = {
    **{name: _calling(name) for name in f"{_SAME} {_ALSO_SAME}".split()},
    **{name: _calling(call) for name, call in _RENAMED.items()},
    "positive": operator.pos,
    "conjugate": operator.pos,
    "degrees": lambda a: a * 180 / pi,
    "rad2deg": lambda a: a * 180 / pi,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "equal": operator.eq,
    "not_equal": operator.ne,
    "fmax": lambda a, b: -Expr("min_defined", -a, -b),
    "remainder": _python_mod,
    "floor_divide": lambda a, b: Expr("floor", a / b),
}
