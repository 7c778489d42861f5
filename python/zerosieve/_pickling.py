"""An expression as a flat list of steps, since pickle would recurse once for each level of it."""

from __future__ import annotations

from typing import Any

from ._expr import Expr, x, y, z
from ._model import Model
from ._trace import fold

# A call, the arguments, and the places among them that hold the numbers of earlier steps. Steps 0 to 2 are
# the axes, and the call of a model is None.
Step = tuple[Any, list[Any], list[int]]


def _parts(node: Expr | Model) -> tuple[Any, ...]:
    if isinstance(node, Expr):
        return node._arguments
    return node._expr, {**node.__getstate__(), "_expr": None}


def flatten(root: Expr) -> list[Step]:
    steps: list[Step] = []

    def record(node: Expr | Model, numbers: dict[int, int]) -> int:
        arguments, links = list(_parts(node)), []
        for place, one in enumerate(arguments):
            if isinstance(one, tuple):
                arguments[place] = tuple(numbers[id(shape)] for shape in one)
            elif isinstance(one, (Expr, Model)):
                arguments[place] = numbers[id(one)]
            else:
                continue
            links.append(place)
        steps.append((node._call if isinstance(node, Expr) else None, arguments, links))
        return len(steps) + 2

    fold(root, record, {id(x): 0, id(y): 1, id(z): 2}, into_models=True)
    return steps


def rebuild(steps: list[Step]) -> Any:
    nodes: list[Any] = [x, y, z]
    for call, stored, links in steps:
        arguments = list(stored)
        for place in links:
            link = arguments[place]
            arguments[place] = tuple(nodes[one] for one in link) if isinstance(link, tuple) else nodes[link]
        nodes.append(_model(*arguments) if call is None else Expr(call, *arguments))
    return nodes[-1]


def _model(expr: Expr | None, state: dict[str, Any]) -> Model:
    """A traced one is traced now, as its original was when it was called, so that traces never nest."""
    model = Model.__new__(Model)
    vars(model).update(state, _expr=expr)
    if expr is not None:
        model._made = model._handle
    return model
