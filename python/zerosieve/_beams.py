"""Lattices of beams, and sets of balls: see docs/lattices.md."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _convert as convert
from ._data import Data
from ._errors import BadInputError
from ._expr import Expr
from ._library import lib
from ._model import Model


def _load(out: Any, path: bytes, radius: float, blend: float) -> int:
    return int(lib.zs_beams_load(out, path, radius, blend))


def _create(out: Any, nodes: NDArray[Any], radii: NDArray[Any], ends: NDArray[Any], blend: float) -> int:
    points = nodes.ctypes.data, radii.ctypes.data, len(nodes)
    return int(lib.zs_beams_create(out, *points, ends.ctypes.data, len(ends), blend))


def _rows(name: str, value: ArrayLike, width: int) -> NDArray[Any]:
    array = np.asarray(value)
    if array.size == 0:
        return np.empty((0, width))
    if array.ndim != 2 or array.shape[1] != width or array.dtype.kind not in "iuf":
        raise BadInputError(
            f"{name} must be rows of {width} numbers, not an array of {array.dtype} with shape {array.shape}"
        )
    return array


def _from_arrays(nodes: ArrayLike, radius: Any, ends: ArrayLike, blend: float) -> Data:
    points = np.array(_rows("nodes", nodes, 3), np.float64, order="C")
    pairs = _rows("ends", ends, 2)
    wrong = np.argwhere(~((pairs >= 0) & (pairs < len(points)) & (pairs == np.floor(pairs))))
    if len(wrong):
        beam, end = wrong[0]
        raise BadInputError(
            f"beam {beam} ends at node {pairs[beam, end]}, but there are {len(points)} nodes, counted from 0"
        )
    if np.shape(radius) not in ((), (len(points),)):
        raise BadInputError(
            f"radius must be a number or one for each of {len(points)} nodes, not of shape {np.shape(radius)}"
        )
    radii = np.full(len(points), radius, np.float64)
    return Data(_create, points, radii, np.array(pairs, np.uint32, order="C"), blend)


def beams(
    nodes: convert.Path | ArrayLike,
    radius: ArrayLike | Expr,
    ends: ArrayLike | None = None,
    *,
    blend: float = 0,
) -> Model:
    """The lines of a file as beams, or a beam for each pair of indices in `ends` into rows of (x, y, z).

    The radius is a number, an expression, or with arrays a number for each node. A node that no beam uses is
    a ball. A blend fills the creases between beams that are within that distance. The arrays are copied.
    """
    own = 0.0 if isinstance(radius, Expr) else radius
    blend = convert.real("blend", blend)
    if isinstance(nodes, (str, os.PathLike)):
        if ends is not None:
            raise TypeError("a file has its own beams, so it takes no ends")
        data = Data(_load, os.path.abspath(convert.path(nodes)), convert.real("radius", own), blend)
    elif ends is None:
        raise TypeError("beams needs ends, which are pairs of indices into the nodes; see also balls")
    else:
        data = _from_arrays(nodes, own, ends, blend)
    shape = Model._of(data.at())
    return shape.offset(radius) if isinstance(radius, Expr) else shape


def balls(centres: ArrayLike, radius: ArrayLike | Expr, *, blend: float = 0) -> Model:
    """A ball at each row of (x, y, z), such as the atoms of a molecule. The rest is as for `beams`."""
    return beams(centres, radius, (), blend=blend)
