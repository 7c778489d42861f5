"""Choosing by conditions. The branch that is not taken does not count, even where it is undefined."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._expr import Expr, lift
from ._expr_array import broadcast
from ._model import Model, shape_of


def truth(value: Any) -> Model | bool:
    """A value as NumPy's logic takes it: an expression or a number is true where it is not 0."""
    if isinstance(value, Model):
        return value
    return value != 0 if isinstance(value, Expr) else bool(value)


def _choose(condition: Any, a: Any, b: Any) -> Any:
    if isinstance(condition, (bool, np.bool_)):
        taken = a if condition else b
        return taken if isinstance(taken, Model) else lift(taken)
    if isinstance(a, Model) or isinstance(b, Model):
        return Model._of(Expr("select", shape_of(condition), shape_of(a), shape_of(b)))
    return Expr("select", shape_of(condition), lift(a), lift(b))


def select(condition: Any, a: Any, b: Any) -> Any:
    """a where the condition holds, and b elsewhere: the if(c, a, b) of formula text.

    The condition is a comparison, a shape, or an expression, which holds where it is negative. If a branch is
    a shape, so is the result. Arrays broadcast.
    """
    return broadcast(_choose, condition, a, b)


def where(condition: Any, a: Any, b: Any) -> Any:
    """np.where. It differs from `select` only for a bare expression, which here holds where it is not 0."""
    return select(broadcast(truth, condition), a, b)


def first_that_holds(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    """np.select."""
    if len(condlist) != len(choicelist):
        raise ValueError(f"np.select was given {len(condlist)} conditions and {len(choicelist)} choices")
    result = default
    for condition, choice in zip(condlist[::-1], choicelist[::-1]):
        result = where(condition, choice, result)
    return result


def piecewise(x: Any, condlist: Any, funclist: Any, *arguments: Any, **keywords: Any) -> Any:
    """np.piecewise, in which the last condition that holds counts, and a spare piece is the default."""
    conditions = list(condlist) if isinstance(condlist, (list, tuple)) else [condlist]
    pieces = [piece(x, *arguments, **keywords) if callable(piece) else piece for piece in funclist]
    default = pieces.pop() if len(pieces) == len(conditions) + 1 else 0
    return first_that_holds(conditions[::-1], pieces[::-1], default)
