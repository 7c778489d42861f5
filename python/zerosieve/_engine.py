"""The calls that subdivide."""

from __future__ import annotations

import copy
import os
import tempfile
import warnings
from collections.abc import Sequence
from ctypes import byref
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _convert as convert
from . import _structs as c
from ._calls import Handle, Turns
from ._errors import ResultWarning
from ._library import lib
from ._model import Model, ModelLike
from ._options import Job, Options, found_box
from ._results import Cells, Contour, Interval, Measure, Mesh

if TYPE_CHECKING:
    from typing_extensions import Unpack


def open_engine(job: Job) -> Handle:
    engine = Handle(lib.zs_engine_destroy, job.turns)
    if not job.turns.reports:
        job.options.flags |= c.ZS_RARE_PROGRESS
    job.turns.call(lib.zs_engine_create, engine.out, job.model._handle, byref(job.options))
    return engine


def _open_in_pieces(job: Job) -> Handle:
    job.options.flags |= c.ZS_IN_PIECES
    return open_engine(job)


def _stray_place(info: c.zs_mesh_info | c.zs_contour_info) -> str:
    return ", ".join(f"({lo:g}, {hi:g})" for lo, hi in zip(info.stray_lo, info.stray_hi))


def _doubt_about_tolerance(info: c.zs_mesh_info | c.zs_contour_info) -> str:
    if info.tolerance_proven or not info.tolerance:
        return ""
    if not info.unresolved_cells:
        return "the tolerance is not proven, since a constant was taken to lie on a jump"
    place = _stray_place(info)
    return f"the tolerance is not proven in {info.unresolved_cells:,} small cells, within {place}"


def _doubt_about(mesh: c.zs_mesh_info) -> str:
    if mesh.tolerance:
        return _doubt_about_tolerance(mesh)
    advice, place = "try a tolerance, a higher level or a smaller box", _stray_place(mesh)
    if mesh.stray_cells:
        return (
            f"a thin wall, gap or part may have been missed: {mesh.stray_cells:,} cells hold surface "
            f"that the mesh lacks, within {place}; {advice}"
        )
    if not mesh.triangles and not mesh.topology_proven:
        return f"the mesh is empty, but {mesh.cells:,} active cells may hold a thin part; {advice}"
    return ""


def _mesh_options(
    open: bool, plain: bool, sharp: bool, simplify: float | None, tolerance: float | None
) -> c.zs_mesh_options:
    return c.zs_mesh_options(
        open=open,
        plain=plain,
        flags=bool(sharp) * c.ZS_MESH_SHARP,
        simplify=convert.positive("simplify", simplify),
        keep_beside=os.fsencode(os.path.join(tempfile.gettempdir(), "mesh")),
        tolerance=convert.positive("tolerance", tolerance),
    )


class Engine:
    """A 3D model, a box and a device, kept ready to be meshed or measured many times as parameters change."""

    def __init__(self, model: ModelLike, **options: Unpack[Options]) -> None:
        self._open(model, options, c.zs_mesh_options(), settable=True)

    def _open(self, model: ModelLike, options: Options, mesh: c.zs_mesh_options, settable: bool) -> None:
        """`mesh` is what it will probably make. Unless it is settable, one search for its box is enough."""
        auto_level = isinstance(options.get("level"), str) and options["level"] == "auto"
        if auto_level and options.get("cell") is None:
            options = {**options, "level": None}
        self._mesh_flags = auto_level * c.ZS_MESH_AUTO_LEVEL
        mesh.flags |= self._mesh_flags
        job = Job(model, options, 3).complete_for_mesh(mesh)
        self._follows_solid = settable and not job.has_box and bool(job.model.params)
        if self._follows_solid:  # C finds a box that is not set again whenever a parameter changes
            unset = c.zs_options()
            job.options.lo, job.options.hi = unset.lo, unset.hi
        self._job, self._turns, self._handle = job, job.turns, _open_in_pieces(job)
        self._values: dict[str, convert.Number | str] = {}

    def set(self, /, **params: convert.Number | str) -> None:
        """Gives parameters new values. A box that was found is found again, and any other stays as it is.

        For doubles nothing is compiled again. Other values, such as Fraction(1, 3), start the engine anew.
        """
        job = self._job
        anew = any(isinstance(value, str) or convert.exact_text(value) for value in params.values())
        if anew or self._follows_solid:
            model = Model(job.model, {**self._values, **params})
            if self._follows_solid:
                found_box(self._turns, model, 3, or_zeros=False)  # which refuses a solid that has no bounds
        if anew:
            job = copy.copy(job)
            job.model = model
            self._job, self._handle, self._values = job, open_engine(job), {}
            return
        for name, value in params.items():
            setting = convert.text("a name", name), convert.real(name, value)
            self._turns.call(lib.zs_engine_set_parameter, self._handle, *setting)
            self._values[name] = value

    def mesh(
        self,
        *,
        open: bool = False,
        plain: bool = False,
        sharp: bool = False,
        simplify: float | None = None,
        tolerance: float | None = None,
    ) -> Mesh:
        """As `zerosieve.mesh`."""
        return self._mesh(_mesh_options(open, plain, sharp, simplify, tolerance))

    def _mesh(self, options: c.zs_mesh_options) -> Mesh:
        options.flags |= self._mesh_flags
        mesh = Handle(lib.zs_mesh_destroy, self._turns)
        self._turns.call(lib.zs_mesh_create, mesh.out, self._handle, byref(options))
        result: Mesh = self._turns.read(
            lambda: Mesh(mesh, self._turns, lib.zs_engine_get_info(self._handle)[0])
        )
        if doubt := _doubt_about(result._info):
            warnings.warn(doubt, ResultWarning, stacklevel=3)
        return result

    def measure(self, *, tolerance: float | None = None) -> Measure:
        """As `zerosieve.measure`."""
        return _measure(self._handle, self._turns, 3, tolerance)


class _EngineForOneMesh(Engine):
    """It knows its mesh from the start, and its parameters never change."""

    def __init__(self, model: ModelLike, options: Options, mesh: c.zs_mesh_options) -> None:
        self._open(model, options, mesh, settable=False)


def _measure(engine: Handle, turns: Turns, dimension: int, tolerance: float | None) -> Measure:
    options = c.zs_measure_options(tolerance=convert.positive("tolerance", tolerance))
    handle = Handle(lib.zs_measure_destroy)
    turns.call(lib.zs_measure_create, handle.out, engine, byref(options))
    info = lib.zs_measure_get_info(handle)[0]
    centre = tuple(Interval(axis.lo, axis.hi) for axis in info.centre[:dimension])
    return Measure(Interval(info.volume.lo, info.volume.hi), centre, info.level)


def cells(model: ModelLike, **options: Unpack[Options]) -> Cells:
    """Subdivides the box, and keeps the cells that are not proven free of zeros of f."""
    job = Job(model, options).complete(or_zeros=True)
    engine = _open_in_pieces(job)
    job.turns.call(lib.zs_engine_descend, engine, c.ZS_TARGET_LEVEL)
    return Cells(engine, job.turns)


def mesh(
    model: ModelLike,
    *,
    open: bool = False,
    plain: bool = False,
    sharp: bool = False,
    simplify: float | None = None,
    tolerance: float | None = None,
    **options: Unpack[Options],
) -> Mesh:
    """Meshes the boundary of the solid f < 0 within the box.

    The mesh has sharp edges and few triangles, and lies within `tolerance` of the surface. The default is the
    model's own, or 1/4,000 of the solid's diagonal. `open` leaves off the caps at the box.

    With a `level`, a `cell` or `plain`, and no tolerance, it is marching cubes on a uniform grid. `sharp`
    turns that grid into a tolerance of 1/20 of its cell, and `level="auto"` sets aside the model's own grid.
    `simplify` is another name for `tolerance`.
    """
    own = _mesh_options(open, plain, sharp, simplify, tolerance)
    return _EngineForOneMesh(model, options, own)._mesh(own)


def contour(
    model: ModelLike, *, open: bool = False, tolerance: float | None = None, **options: Unpack[Options]
) -> Contour:
    """Outlines the region f < 0 of a 2D model. `open`, `tolerance`, `level` and `cell` are as for `mesh`."""
    own = c.zs_contour_options(
        flags=bool(open) * c.ZS_CONTOUR_OPEN, tolerance=convert.positive("tolerance", tolerance)
    )
    job = Job(model, options, 2).complete_for_mesh(c.zs_mesh_options(tolerance=own.tolerance))
    engine, handle = open_engine(job), Handle(lib.zs_contour_destroy)
    job.turns.call(lib.zs_contour_create, handle.out, engine, byref(own))
    result = Contour(handle, job.turns, lib.zs_engine_get_info(engine)[0])
    if doubt := _doubt_about_tolerance(result._info):
        warnings.warn(doubt, ResultWarning, stacklevel=2)
    return result


def measure(model: ModelLike, *, tolerance: float | None = None, **options: Unpack[Options]) -> Measure:
    """Brackets the volume of f < 0 within the box; with a tolerance, until the bracket is that narrow."""
    job = Job(model, options).complete()
    return _measure(_open_in_pieces(job), job.turns, job.options.dimension, tolerance)


def evaluate(model: Model, coordinates: Sequence[ArrayLike]) -> NDArray[np.float64]:
    axes = np.broadcast_arrays(*(np.asarray(axis, np.float64) for axis in coordinates))
    points, values = np.ascontiguousarray(np.stack(axes, -1)), np.empty(axes[0].shape)
    job = Job(model, {"box": (-1, 1), "level": 0, "device": "cpu"}, len(axes))
    if values.size:
        job.turns.call(
            lib.zs_engine_evaluate, open_engine(job), points.ctypes.data, values.size, values.ctypes.data
        )
    return values[()]
