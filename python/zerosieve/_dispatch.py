"""What NumPy's functions do when they are given an expression, a condition or an ExprArray."""

from __future__ import annotations

import operator
from typing import Any, Callable

import numpy as np

from ._choices import first_that_holds, piecewise, truth, where
from ._expr import UFUNCS, Expr, elementwise
from ._expr_array import ExprArray, adopt, array, broadcast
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


def matrix_product(a: Any, b: Any) -> Any:
    """a @ b with one call for each item of the result, or None unless floats meet a vector of expressions."""
    for matrix, vector, is_transposed in ((a, b, False), (b, a, True)):
        if not (type(matrix) is np.ndarray and matrix.dtype.char in "efd" and matrix.ndim in (1, 2)):
            continue
        rows = np.asarray(matrix.T if is_transposed else matrix, np.float64)
        if not (isinstance(vector, ExprArray) and vector.size and vector.shape == rows.shape[-1:]):
            continue
        terms = tuple(vector.tolist())
        if all(type(term) is Expr for term in terms):
            sums = [Expr("weighted_sum", row.tobytes(), terms) for row in np.atleast_2d(rows)]
            return array(sums) if rows.ndim == 2 else sums[0]
    return None


def apply_ufunc(ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    name = ufunc.__name__
    if method == "__call__" and not keywords:
        if ufunc in _LOGIC:
            # The operators of NumPy's scalars would call this ufunc again.
            operands = (one.item() if isinstance(one, np.generic) else one for one in inputs)
            return broadcast(_LOGIC[ufunc], *operands)
        if ufunc is np.matmul and (product := matrix_product(*inputs)) is not None:
            return product
        if name in UFUNCS:
            return elementwise(UFUNCS[name], *inputs)
    if method == "reduce" and ufunc in (np.logical_and, np.logical_or):
        return _any_or_all(ufunc, inputs[0], keywords)
    if name not in UFUNCS and ufunc not in _LOGIC and ufunc.signature is None:
        raise TypeError(
            f"zerosieve has no enclosure for {name}; docs/python.md lists the ufuncs that take expressions"
        )
    # Reductions, other products of matrices and outputs are left to NumPy's loops over objects.
    if "out" in keywords:
        keywords = {**keywords, "out": tuple(map(_plain, keywords["out"]))}
    return adopt(getattr(ufunc, method)(*map(_plain, inputs), **keywords))
