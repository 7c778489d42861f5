"""Functions of space that are given by data, such as the distance to a mesh."""

from __future__ import annotations

from typing import Any, Callable

from ._calls import Handle, load
from ._expr import Expr, x, y, z
from ._library import lib


class Data:
    """A zs_data. It pickles as the call that made it, so `make` must be a function of a module."""

    def __init__(self, make: Callable[..., int], *arguments: Any) -> None:
        """`make` takes the place for the handle and then the arguments, and returns the library's status."""
        self._recipe = (make, *arguments)
        self._handle = Handle(lib.zs_data_destroy)
        load(make, self._handle.out, *arguments)

    def __reduce__(self) -> tuple[Any, ...]:
        return Data, self._recipe

    def at(self, x: Expr = x, y: Expr = y, z: Expr = z) -> Expr:
        return Expr("data_at", self, x, y, z)
