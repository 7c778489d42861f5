"""Making the C calls that an expression has recorded."""

from __future__ import annotations

from ctypes import c_double, c_size_t, c_void_p
from functools import cache
from typing import Any, Callable, TypeVar

import numpy as np

from ._calls import Handle
from ._errors import BadInputError
from ._expr import Expr, x, y, z
from ._library import check, lib
from ._structs import TracedCallback, zs_expr

T = TypeVar("T")
_LITERALS = ("number", "constant")
_READY = object()  # what lies under it on the stack has all its operands


@cache
def _function(call: str) -> Callable[..., int]:
    function = lib[f"zs_{call}"]
    function.restype = zs_expr
    return function


def _call(expr: Expr, made: dict[int, int]) -> int:
    arguments: list[Any] = []
    for one in expr._arguments:
        if isinstance(one, Expr):
            arguments.append(zs_expr(made[id(one)]))
        elif isinstance(one, float):
            arguments.append(c_double(one))
        elif isinstance(one, tuple):  # of shapes
            arguments += [(zs_expr * len(one))(*(made[id(shape)] for shape in one)), c_size_t(len(one))]
        elif isinstance(one, np.ndarray):  # of vertices
            arguments += [c_void_p(one.ctypes.data), c_size_t(len(one))]
        else:  # an int, a name, a field or a model
            arguments.append(getattr(one, "_handle", one))
    return _function(expr._call)(*arguments)


def fold(
    root: Expr, visit: Callable[[Any, dict[int, T]], T], made: dict[int, T], into_models: bool = False
) -> T:
    """Visits each expression under root once, after its operands, whose results `made` holds by their id.

    It goes from left to right, and without recursion: a sum may have any number of terms. With into_models it
    also visits each model that an expression calls, after that model's own expression.
    """
    waiting: list[Any] = [root]
    while waiting:
        item = waiting.pop()
        if item is _READY:
            expr = waiting.pop()
            made[id(expr)] = visit(expr, made)
        elif isinstance(item, Expr):
            if id(item) not in made:
                waiting += (item, _READY, *item._arguments[::-1])
        elif isinstance(item, tuple):
            waiting += item[::-1]
        elif into_models and hasattr(item, "_expr") and id(item) not in made:
            waiting += (item, _READY, item._expr)
    return made[id(root)]


def trace(root: Expr, only_check: bool = False) -> Handle:
    """The model of root. To check is to make the calls, and then the model of x."""
    raised: list[BaseException] = []

    def callback(at_x: int, at_y: int, at_z: int, _user: int | None) -> int:
        try:
            result = fold(root, _call, {id(x): at_x, id(y): at_y, id(z): at_z})
            return at_x if only_check else result
        except BaseException as error:
            raised.append(error)
            return 0

    model = Handle(lib.zs_model_destroy)
    status = lib.zs_model_trace(model.out, TracedCallback(callback), None)
    if raised:
        raise raised.pop()
    try:
        check(status)
    except BadInputError as error:  # the number of the call means nothing to one who wrote no callback
        raise BadInputError(str(error).rpartition("of the traced callback: ")[2]) from None
    return model


def checked(call: str, *arguments: Any) -> Expr:
    """A shape's call, whose mistakes are raised now, where the traceback shows their place.

    Only its numbers are checked, with x standing for anything else, so that building stays linear in time.
    """

    def stand_in(one: Any) -> Any:
        if isinstance(one, tuple):
            return tuple(map(stand_in, one))
        return x if isinstance(one, Expr) and one._call not in _LITERALS else one

    if all(one._call in _LITERALS for one in arguments[1:] if isinstance(one, Expr)):
        trace(Expr(call, *map(stand_in, arguments)), only_check=True)
    return Expr(call, *arguments)
