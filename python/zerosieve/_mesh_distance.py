"""Triangle meshes as shapes: see docs/imported_meshes.md."""

from __future__ import annotations

import os
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _convert as convert
from ._data import Data
from ._errors import BadInputError
from ._library import lib
from ._model import Model


def _load(out: Any, path: bytes) -> int:
    return int(lib.zs_data_load_mesh(out, path))


def _create(out: Any, vertices: NDArray[np.float64], triangles: NDArray[np.uint32]) -> int:
    return int(
        lib.zs_data_create_mesh(
            out, vertices.ctypes.data, len(vertices), triangles.ctypes.data, len(triangles)
        )
    )


def _rows(name: str, values: ArrayLike, kinds: str, what: str) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise BadInputError(
            f"a mesh's {name} are rows of three {what}, not rows of several lengths"
        ) from None
    if array.shape in ((0,), (0, 3)):
        return np.empty((0, 3), np.uint32)
    if array.ndim != 2 or array.shape[1] != 3 or array.dtype.kind not in kinds:
        raise BadInputError(
            f"a mesh's {name} are rows of three {what}, not {array.dtype} in the shape {array.shape}"
        )
    return array


def from_mesh(source: Any, triangles: ArrayLike | None = None) -> Model:
    """The solid that a mesh bounds. Its value is the exact signed distance.

    It takes the path of an STL, OBJ, PLY or 3MF file; or rows of x, y and z, and rows of three vertex numbers;
    or an object that has those as `vertices` and as `triangles` or `faces`.
    """
    if triangles is None:
        if isinstance(source, (str, bytes, os.PathLike)):
            return Model._of(Data(_load, os.path.abspath(convert.path(source))).at())
        triangles = getattr(source, "faces", getattr(source, "triangles", None))
        if triangles is None or not hasattr(source, "vertices"):
            raise TypeError("from_mesh takes a path, vertices and triangles, or an object that has both")
        source = source.vertices
    points = _rows("vertices", source, "fiu", "real numbers")
    corners = _rows("triangles", triangles, "iu", "integers")
    wrong = np.argwhere((corners < 0) | (corners >= len(points)))
    if len(wrong):
        row, column = wrong[0]
        raise BadInputError(
            f"triangle {row} of the mesh uses vertex {corners[row, column]}, but there are only {len(points)}"
        )
    copies = np.array(points, np.float64, order="C"), np.array(corners, np.uint32, order="C")
    return Model._of(Data(_create, *copies).at())
