"""Sampled fields: see docs/fields.md."""

from __future__ import annotations

from collections.abc import Sequence
from ctypes import byref

import numpy as np
from numpy.typing import ArrayLike

from . import _convert as convert
from ._calls import Handle
from ._errors import BadInputError
from ._expr import Expr, Operand, lift, x, y, z
from ._library import check, lib
from ._model import Model
from ._structs import WORDS, zs_field_options


def _for_each_axis(name: str, value: float | Sequence[float], axes: int) -> convert.Triple:
    values = np.full(3, value) if np.ndim(value) == 0 else np.asarray(value)
    return convert.triple(
        name, np.append(values, [name == "spacing"] * (3 - axes)) if len(values) == axes else values
    )


class Field:
    """A grid of values as a function of space: samples[i, j, k] lies at origin + (i, j, k) * spacing.

    The samples are copied. Between them the field is trilinear, and where one is NaN it is undefined.
    """

    def __init__(
        self, samples: ArrayLike, origin: float | Sequence[float] = 0, spacing: float | Sequence[float] = 1
    ) -> None:
        array = (
            np.ma.filled(np.ma.asarray(samples, np.float64), np.nan)
            if np.ma.is_masked(samples)
            else np.asarray(samples)
        )
        if array.dtype in (np.bool_, np.float16):
            array = array.astype(np.float32)
        kind = f"{array.dtype.kind}{8 * array.dtype.itemsize}"
        if not 1 <= array.ndim <= 3 or kind not in WORDS["SAMPLE"]:
            raise BadInputError(
                f"a field takes real numbers in 1 to 3 axes, not {array.dtype} in {array.ndim}"
            )
        array = np.require(array, array.dtype.newbyteorder("="), ["F", "A"])
        options = zs_field_options(
            type=WORDS["SAMPLE"].index(kind),
            counts=(*array.shape, 1, 1)[:3],
            origin=_for_each_axis("origin", origin, array.ndim),
            spacing=_for_each_axis("spacing", spacing, array.ndim),
        )
        self._handle = Handle(lib.zs_field_destroy)
        check(lib.zs_field_create(self._handle.out, array.ctypes.data, byref(options)))

    @classmethod
    def load(cls, path: convert.Path, array: str | None = None) -> Field:
        """From a legacy VTK file of structured points: the array of that name, or else its scalars."""
        field = cls.__new__(cls)
        field._handle = Handle(lib.zs_field_destroy)
        name = None if array is None else convert.text("array", array)
        check(lib.zs_field_load(field._handle.out, convert.path(path), name))
        return field

    def __call__(self, x: Operand = x, y: Operand = y, z: Operand = z) -> Expr:
        """Its value at a point, which by default is (x, y, z)."""
        return Expr("sample", self._handle, lift(x), lift(y), lift(z))

    @property
    def box(self) -> Model:
        """The grid, as a solid."""
        return Model._of(Expr("field_box", self._handle, x, y, z))
