"""Poisson's equation on a solid: see docs/solver.md."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from ctypes import POINTER, addressof, byref, c_uint64, create_string_buffer, pointer
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _convert as convert
from . import _structs as c
from ._calls import Handle, Turns
from ._engine import open_engine
from ._errors import BadInputError, ResultWarning
from ._library import check, lib
from ._model import Model, ModelLike, as_model, is_file
from ._options import Job, Options
from ._pictures import Picture, width_and_height
from ._results import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

Quantity = Union[ModelLike, "NDArray[Any]"]
Pair = tuple[Quantity, Quantity]

_PLACES = ("xmin", "xmax", "ymin", "ymax", "zmin", "zmax", "surface", "else")
_AXES = ("x", "y", "z")


class Boundary(NamedTuple):
    """Its area (length in 2D; NaN for a Dirichlet surface), and the heat that enters through it."""

    area: float
    inflow: float


class _Slice(Picture):
    """A solution keeps only its latest picture, so this has a copy."""

    def __init__(
        self, solution: Handle, turns: Turns, options: c.zs_slice_options, models: Sequence[Model]
    ) -> None:
        super().__init__(solution, turns, None, models)

        def draw() -> tuple[NDArray[np.uint8], bytes]:
            drawn = POINTER(c.zs_picture)()
            check(lib.zs_solution_draw(solution, byref(options), byref(drawn)))
            return self._pixels_of(drawn[0]).copy(), drawn[0].title

        self.pixels, self._title = turns.read(draw)
        self.pixels.flags.writeable = False

    def _picture(self) -> Any:
        height, width, _ = self.pixels.shape
        return pointer(c.zs_picture(width, height, self.pixels.ctypes.data, self._title))


class Solution(Result):
    """u at the centres of the cells. It is an approximation, and not a bound."""

    def __init__(
        self, solution: Handle, turns: Turns, engine: c.zs_engine_info, models: Sequence[Model]
    ) -> None:
        super().__init__(solution, turns, engine)
        self._models = models
        info = lib.zs_solution_get_info(solution)[0]
        self.shape: tuple[int, ...] = tuple(info.counts[: info.dimension])
        self.spacing: tuple[float, ...] = tuple(info.spacing[: info.dimension])
        self.cycles: int = info.cycles
        self.residual: float = info.residual
        self.residuals: tuple[float, ...] = tuple(info.residuals[: info.cycles])
        self.unknowns: int = info.unknowns
        self.min: float = info.least
        self.max: float = info.greatest
        self.mean: float = info.mean
        self.max_error: float = info.max_error
        self.ms: float = info.ms
        met = zip(_PLACES, map(Boundary, info.areas, info.inflows))
        self.boundaries = {place: boundary for place, boundary in met if boundary.area != 0}

    def __repr__(self) -> str:
        return f"<Solution: {self.unknowns:,} unknowns, from {self.min:.6g} to {self.max:.6g}>"

    def _repr_png_(self) -> bytes:
        return self.draw()._repr_png_()

    @cached_property
    def u(self) -> NDArray[np.float64]:
        """u[i, j, k] for the cells of the whole box, with NaN outside the solid."""
        values = np.empty(self.shape, order="F")
        self._turns.call(lib.zs_solution_read, self._handle, None, None, values.ctypes.data)
        return values

    @property
    def centres(self) -> tuple[NDArray[np.float64], ...]:
        """For each axis, the coordinates of the cells' centres."""
        sides = (
            np.minimum(lo + step * np.arange(count + 1), hi)
            for (lo, hi), step, count in zip(self.box, self.spacing, self.shape)
        )
        return tuple((side[:-1] + side[1:]) / 2 for side in sides)

    def _sample(self, point: Sequence[ArrayLike]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        if len(point) != len(self.shape):
            raise TypeError(f"a solution in {len(self.shape)}D cannot take {len(point)} coordinates")
        axes = np.broadcast_arrays(*(np.asarray(axis, np.float64) for axis in point))
        points = np.ascontiguousarray(np.stack(axes, -1))
        values, gradients = np.empty(axes[0].shape), np.empty(points.shape)
        outputs = values.ctypes.data, gradients.ctypes.data
        self._turns.call(lib.zs_solution_sample, self._handle, points.ctypes.data, values.size, *outputs)
        return values[()], gradients

    def __call__(self, *point: ArrayLike) -> NDArray[np.float64]:
        """u between the centres; NaN further than about a cell from the solid."""
        return self._sample(point)[0]

    def gradient(self, *point: ArrayLike) -> NDArray[np.float64]:
        """The same for the gradient of u, whose parts lie along the last axis."""
        return self._sample(point)[1]

    def draw(
        self,
        axis: str = "z",
        at: float | None = None,
        *,
        isolines: int = 12,
        streamlines: int = 0,
        size: int | Sequence[int] | None = None,
        title: str | None = None,
    ) -> Picture:
        """u with a colour bar; in 3D on the plane across that axis, by default through the box's middle."""
        options = c.zs_slice_options(
            axis=convert.choice("axis", axis, _AXES),
            at=np.nan if at is None else convert.real("at", at),
            isolines=convert.integer("isolines", isolines),
            streamlines=convert.integer("streamlines", streamlines),
            title=None if title is None else convert.text("title", title),
        )
        if size is not None:
            options.width, options.height = width_and_height(size)
        return _Slice(self._handle, self._turns, options, self._models)

    def save(self, path: convert.Path, *, ascii: bool = False) -> None:
        """Writes .vtk, or the default picture as .png, whole or not at all."""
        self._write(lib.zs_solution_write, path, ascii)


class _Problem:
    """zs_solve_options, and all that it points to."""

    def __init__(self) -> None:
        self.options = c.zs_solve_options()
        self.dimension = 2  # the least that the quantities and the places need
        self.models: list[Model] = []
        self._kept: list[object] = []
        self._arrays: list[tuple[str, tuple[int, ...], int]] = []

    def quantity(self, name: str, value: Quantity, place: int = -1) -> c.zs_quantity:
        kind, count = "model", 0
        kept: Any
        if isinstance(value, convert.NUMBERS):
            return c.zs_quantity(number=float(value))
        if isinstance(value, (np.ndarray, list)):
            if np.asarray(value).dtype.kind not in "biuf":
                raise TypeError(f"{name} must hold real numbers, not {np.asarray(value).dtype}")
            kept = np.require(value, np.float64, ["F", "A"])
            kind, address, count = "array", kept.ctypes.data, kept.size
            self._arrays.append((name, kept.shape, place))
            self.dimension = max(self.dimension, min(kept.ndim, 3))
        elif isinstance(value, str) and place >= 0 and not is_file(value):  # it may use the normal
            kept = create_string_buffer(convert.text(name, value))
            kind, address = "formula", addressof(kept)
        else:
            kept = as_model(value)
            if kept._relation != "none":
                raise BadInputError(
                    f"{name} must be a value, and not a comparison or a shape; a shape has `.value`"
                )
            self.models.append(kept)
            address = kept._handle._as_parameter_.value
            self.dimension = max(self.dimension, kept.dimension)
        self._kept.append(kept)
        return c.zs_quantity(kind=c.WORDS["QUANTITY"].index(kind), data=address, count=count)

    def set_condition(self, kind: str, place: int, value: Any) -> None:
        options = self.options
        condition = options.otherwise if _PLACES[place] == "else" else options.conditions[place]
        if condition.kind:
            where = "the rest of the boundary" if _PLACES[place] == "else" else _PLACES[place]
            raise BadInputError(
                f"{where} has two conditions, {c.WORDS['CONDITION'][condition.kind]} and {kind}; "
                f"give each its places, as in {kind}={{'xmin': ...}}"
            )
        condition.kind = c.WORDS["CONDITION"].index(kind)
        self.dimension = 3 if _PLACES[place][0] == "z" else self.dimension
        if kind == "robin":
            if not isinstance(value, (tuple, list)) or len(value) != 2:
                raise TypeError(f"robin takes a pair (a, g), for k du/dn + a u = g; not {value!r}")
            condition.transfer, value = self.quantity("robin's a", value[0], place), value[1]
        condition.value = self.quantity(kind, value, place)

    def set_conditions(self, kind: str, given: Any) -> None:
        for word, value in (given if isinstance(given, Mapping) else {"else": given}).items():
            index = convert.choice("a place", word, _PLACES + _AXES)
            axis = index - len(_PLACES)
            for place in (index,) if axis < 0 else (2 * axis, 2 * axis + 1):
                self.set_condition(kind, place, value)

    def check_arrays(self, shape: tuple[int, ...]) -> None:
        """C sees only their sizes."""
        for name, given, place in self._arrays:
            face = shape[: place // 2] + shape[place // 2 + 1 :] if 0 <= place < 2 * len(shape) else shape
            if given not in (shape, face):
                also = "" if face == shape else f", and the face {face}"
                raise BadInputError(f"{name} is an array of shape {given}, but the grid has {shape}{also}")


def solve(
    model: ModelLike,
    *,
    source: Quantity = 0,
    conductivity: Quantity = 1,
    dirichlet: Quantity | Mapping[str, Quantity] | None = None,
    neumann: Quantity | Mapping[str, Quantity] | None = None,
    robin: Pair | Mapping[str, Pair] | None = None,
    periodic: str = "",
    exact: Quantity | None = None,
    tolerance: float | None = None,
    norm: str = "l2",
    method: str = "auto",
    max_cycles: int = 0,
    **options: Unpack[Options],
) -> Solution:
    """Solves -div(conductivity grad u) = source on the solid f < 0; the model -1 is the whole box.

    A quantity is a number, anything that is a model, or an array with a value for each cell. A condition is
    one quantity, which holds wherever no other does, or a dictionary by place: "xmin" to "zmax", "x" for
    both faces, "surface" or "else". `robin` takes pairs (a, g), for k du/dn + a u = g. `periodic` names axes,
    as in "xy". Where nothing is said, u = 0.
    """
    problem = _Problem()
    own = problem.options
    own.source = problem.quantity("source", source)
    own.conductivity = problem.quantity("conductivity", conductivity)
    if exact is not None:
        own.exact = pointer(problem.quantity("exact", exact))
    for kind, given in (("dirichlet", dirichlet), ("neumann", neumann), ("robin", robin)):
        if given is not None:
            problem.set_conditions(kind, given)
    axes = (_AXES[convert.choice("periodic", axis, _AXES)] for axis in periodic if axis not in ", ")
    problem.set_conditions("periodic", dict.fromkeys(axes, 0))
    own.tolerance = convert.positive("tolerance", tolerance)
    own.norm = convert.choice("norm", norm, c.WORDS["NORM"])
    own.method = convert.choice("method", method, c.SOLVE_METHODS)
    own.max_cycles = convert.integer("max_cycles", max_cycles)

    job = Job(model, options)
    if job.options.dimension < 2:
        job.options.dimension = problem.dimension
    job.options.flags |= c.ZS_FOR_SOLVING
    engine, counts = open_engine(job.complete()), (c_uint64 * 3)()
    job.turns.call(lib.zs_solve_grid, engine, counts)
    problem.check_arrays(tuple(counts[: job.options.dimension]))
    solution = Handle(lib.zs_solution_destroy, job.turns)
    job.turns.call(lib.zs_solution_create, solution.out, engine, byref(own))
    result = Solution(solution, job.turns, lib.zs_engine_get_info(engine)[0], [job.model, *problem.models])
    for place, condition in zip(_PLACES, own.conditions):
        if (
            c.WORDS["CONDITION"][condition.kind] not in ("none", "periodic")
            and place not in result.boundaries
        ):
            doubt = f"the condition on {place} has no effect: the solid has no boundary there"
            warnings.warn(doubt, ResultWarning, stacklevel=2)
    return result
