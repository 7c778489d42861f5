"""What NumPy's functions do when they are given an expression, a condition or an ExprArray."""

from __future__ import annotations

import operator
from typing import Any, Callable

import numpy as np

from ._choices import first_that_holds, piecewise, truth, where
from ._expr import UFUNCS, Expr, elementwise
from ._expr_array import ExprArray, adopt, broadcast
from ._model import Model

CHOICES: dict[Any, Callable[..., Any]] = {
    np.where: where,
    np.select: first_that_holds,
    np.piecewise: piecewise,
}


def _negation(value: Any) -> Any:
    return not value if isinstance(value, bool) else ~value


_LOGIC: dict[np.ufunc, Callable[..., Any]] = {
    np.bitwise_and: operator.and_,
    np.bitwise_or: operator.or_,
    np.invert: _negation,
    np.logical_and: lambda a, b: truth(a) & truth(b),
    np.logical_or: lambda a, b: truth(a) | truth(b),
    np.logical_not: lambda a: _negation(truth(a)),
}


def _plain(operand: Any) -> Any:
    """The same operand in a form that NumPy does not hand back to this module."""
    return np.asarray(operand, dtype=object) if isinstance(operand, (Expr, Model, ExprArray)) else operand


def _any_or_all(ufunc: np.ufunc, conditions: Any, keywords: dict[str, Any]) -> Any:
    """NumPy asks for the type bool here, which conditions do not have."""
    join = np.frompyfunc(_LOGIC[ufunc], 2, 1, identity=bool(ufunc.identity))
    return adopt(join.reduce(_plain(broadcast(truth, conditions)), **{**keywords, "dtype": object}))


def apply_ufunc(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    name = ufunc.__name__
    if method == "__call__" and not keywords:
        if ufunc in _LOGIC:
            # The operators of NumPy's scalars would call this ufunc again.
            operands = (one.item() if isinstance(one, np.generic) else one for one in inputs)
            return broadcast(_LOGIC[ufunc], *operands)
        if name in UFUNCS:
            return elementwise(UFUNCS[name], *inputs)
    if method == "reduce" and ufunc in (np.logical_and, np.logical_or):
        return _any_or_all(ufunc, inputs[0], keywords)
    if name not in UFUNCS and ufunc not in _LOGIC and ufunc.signature is None:
        raise TypeError(
            f"zerosieve has no enclosure for {name}; docs/python.md lists the ufuncs that take expressions"
        )
    # Reductions, products of matrices and outputs are left to NumPy's loops over objects.
    if "out" in keywords:
        keywords = {**keywords, "out": tuple(map(_plain, keywords["out"]))}
    return adopt(getattr(ufunc, method)(*map(_plain, inputs), **keywords))
