"""Sampled fields: see docs/fields.md."""

from __future__ import annotations

from collections.abc import Sequence
from ctypes import byref, c_int64

import numpy as np
from numpy.typing import ArrayLike, NDArray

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


def _placement(affine: ArrayLike) -> tuple[convert.Triple, NDArray[np.float64]]:
    """The origin and the steps of a matrix that takes (i, j, k, 1) to (x, y, z, 1)."""
    matrix = np.asarray(affine, np.float64)
    if matrix.shape != (4, 4) or matrix[3].tolist() != [0, 0, 0, 1]:
        raise BadInputError("affine must be a 4 x 4 matrix whose last row is 0, 0, 0, 1")
    return convert.triple("affine", matrix[:3, 3]), np.ascontiguousarray(matrix[:3, :3].T)


class Field:
    """A grid of values as a function of space: samples[i, j, k] lies at origin + (i, j, k) * spacing.

    An oblique grid takes `affine` instead, which is a 4 x 4 matrix from (i, j, k, 1) to (x, y, z, 1). The
    samples are copied once, in any layout. Between them the field is trilinear, and at a NaN it is undefined.
    """

    def __init__(
        self,
        samples: ArrayLike,
        origin: float | Sequence[float] = 0,
        spacing: float | Sequence[float] = 1,
        *,
        affine: ArrayLike | None = None,
    ) -> None:
        array = (
            np.ma.filled(np.ma.asarray(samples, np.float64), np.nan)
            if np.ma.is_masked(samples)
            else np.asarray(samples)
        )
        if array.dtype == np.bool_ and array.view(np.uint8).max(initial=0) > 1:  # as Pillow's masks have it
            array = array.view(np.uint8) != 0
        kind = "u8" if array.dtype == np.bool_ else f"{array.dtype.kind}{8 * array.dtype.itemsize}"
        if not 1 <= array.ndim <= 3 or kind not in WORDS["SAMPLE"]:
            raise BadInputError(
                f"a field takes real numbers in 1 to 3 axes, not {array.dtype} in {array.ndim}"
            )
        options = zs_field_options(
            type=WORDS["SAMPLE"].index(kind),
            counts=(*array.shape, 1, 1)[:3],
            origin=_for_each_axis("origin", origin, array.ndim),
            spacing=_for_each_axis("spacing", spacing, array.ndim),
        )
        steps = None
        if affine is not None:
            if any(options.origin) or list(options.spacing) != [1, 1, 1]:
                raise BadInputError("give affine, or origin and spacing, not both")
            options.origin, steps = _placement(affine)
        strides = (c_int64 * 3)(*array.strides)
        layout = strides, None if steps is None else steps.ctypes.data, not array.dtype.isnative
        self._handle = Handle(lib.zs_field_destroy)
        check(lib.zs_field_create_from(self._handle.out, array.ctypes.data, byref(options), *layout))

    @classmethod
    def load(cls, path: convert.Path, array: str | None = None) -> Field:
        """From .nii, .nii.gz, .npy or legacy .vtk. `array` names a VTK array, or a volume, such as "0"."""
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
