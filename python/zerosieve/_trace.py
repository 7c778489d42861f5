"""Making the C calls that an expression has recorded."""

from __future__ import annotations

from ctypes import c_double, c_size_t, c_void_p
from typing import Any, Callable, TypeVar

import numpy as np

from ._calls import Handle
from ._errors import BadInputError
from ._expr import Expr, x, y, z
from ._library import check, lib
from ._structs import TracedCallback, zs_expr

T = TypeVar("T")


def _operands(expr: Expr) -> list[Expr]:
    spread = (one if isinstance(one, tuple) else (one,) for one in expr._arguments)
    return [operand for group in spread for operand in group if isinstance(operand, Expr)]


def _call(expr: Expr, made: dict[int, int]) -> int:
    arguments: list[Any] = []
    for one in expr._arguments:
        if isinstance(one, Expr):
            arguments.append(zs_expr(made[id(one)]))
        elif isinstance(one, tuple):  # of shapes
            arguments += [(zs_expr * len(one))(*(made[id(shape)] for shape in one)), c_size_t(len(one))]
        elif isinstance(one, np.ndarray):  # of vertices
            arguments += [c_void_p(one.ctypes.data), c_size_t(len(one))]
        else:  # a double, or else an int, a name, a field or a model
            arguments.append(c_double(one) if isinstance(one, float) else getattr(one, "_handle", one))
    function = getattr(lib, f"zs_{expr._call}")
    function.restype = zs_expr
    result: int = function(*arguments)
    return result


def fold(root: Expr, visit: Callable[[Expr, dict[int, T]], T], made: dict[int, T]) -> T:
    """Visits each expression under root once, after its operands, whose results `made` holds by their id.

    It goes from left to right, and without recursion: a sum may have any number of terms.
    """
    waiting = [root]
    while waiting:
        expr = waiting.pop()
        if id(expr) not in made:
            missing = [operand for operand in _operands(expr) if id(operand) not in made]
            if missing:
                waiting += [expr, *reversed(missing)]
            else:
                made[id(expr)] = visit(expr, made)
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
        return x if isinstance(one, Expr) and one._call != "number" else one

    if all(one._call == "number" for one in arguments[1:] if isinstance(one, Expr)):
        trace(Expr(call, *map(stand_in, arguments)), only_check=True)
    return Expr(call, *arguments)
