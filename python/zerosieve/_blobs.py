"""Sums of local terms: see docs/sums_and_networks.md."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _convert as convert
from ._data import Data
from ._errors import BadInputError
from ._expr import Expr, Operand, lift, x, y, z
from ._library import lib

KERNELS = ("gaussian", "exponential", "compact")


def _create(out: Any, kernel: int, *arrays: NDArray[np.float64]) -> int:
    return int(lib.zs_blobs_create(out, kernel, *(one.ctypes.data for one in arrays), len(arrays[0])))


def _floats(name: str, values: ArrayLike) -> NDArray[np.float64]:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "biufO":
            return np.array(array, np.float64, order="C")
    except (TypeError, ValueError):
        pass
    raise BadInputError(f"the {name} of blobs must be an array of real numbers")


def blobs(
    centres: ArrayLike,
    widths: ArrayLike,
    weights: ArrayLike = 1,
    *,
    kernel: str = "gaussian",
    at: Sequence[Operand] | None = None,
) -> Expr:
    """The sum of weight * g(d) over the blobs, where d is the distance from the centre divided by the width.

    `centres` has a row of 2 or 3 coordinates for each blob. `widths` and `weights` have one number for all or
    one for each, and `widths` may also have the shape of `centres`. g is exp(-d**2) for the kernel
    "gaussian", exp(-d) for "exponential", and max(1 - d**2, 0)**3 for "compact". `at` replaces x, y and z.
    """
    points, sizes, factors = (
        _floats("centres", centres),
        _floats("widths", widths),
        _floats("weights", weights),
    )
    if points.ndim != 2 or points.shape[1] not in (2, 3):
        raise BadInputError(f"the centres of blobs need the shape (n, 3) or (n, 2), not {points.shape}")
    count, axes = points.shape
    if sizes.shape not in ((), (count,), (count, 1), (1, axes), points.shape):
        raise BadInputError(f"{count} blobs in {axes}D cannot take widths of the shape {sizes.shape}")
    if factors.shape not in ((), (count,)):
        raise BadInputError(f"{count} blobs cannot take weights of the shape {factors.shape}")
    place = [lift(one) for one in ((x, y, z)[:axes] if at is None else at)]
    if len(place) != axes:
        raise BadInputError(f"blobs in {axes}D need {axes} coordinates in `at`, not {len(place)}")
    sizes = np.broadcast_to(sizes[:, None] if sizes.ndim == 1 else sizes, points.shape)
    if axes == 2:
        points, sizes = np.column_stack([points, np.zeros(count)]), sizes[:, [0, 1, 0]]
        place.append(lift(0))
    arrays = map(np.ascontiguousarray, (points, sizes, np.broadcast_to(factors, (count,))))
    return Data(_create, convert.choice("kernel", kernel, KERNELS), *arrays).at(*place)
