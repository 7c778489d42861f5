"""Cells, meshes, contours and measures. Their arrays are read-only views of the library's own memory."""

from __future__ import annotations

from ctypes import byref, c_bool, c_double, c_uint64, c_void_p
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _convert as convert
from . import _structs as c
from ._arrays import DeviceArray, host_array
from ._calls import Handle, Turns
from ._library import lib


class Interval(NamedTuple):
    """The true value is from lo to hi."""

    lo: float
    hi: float


class Level(NamedTuple):
    """One level of a subdivision."""

    level: int
    cells: int
    precision: str
    ms: float


class Measure(NamedTuple):
    """Proven brackets on the solid's volume (area in 2D), and on its centre of mass along each axis."""

    volume: Interval
    centre: tuple[Interval, ...]
    level: int


class Result:
    """Owns a C object, and knows where it was made."""

    def __init__(self, handle: Handle, turns: Turns, engine: c.zs_engine_info) -> None:
        self._handle, self._turns = handle, turns
        self.device: str = c.WORDS["DEVICE"][engine.device]
        self.device_name: str = engine.device_name.decode()
        self.box = tuple(zip(engine.lo[: engine.dimension], engine.hi[: engine.dimension]))

    def _address(self, function: Any, place: int = 0, outputs: int = 1) -> int | None:
        """One of the pointers that a function can give."""
        address = c_void_p()
        self._turns.call(
            function, self._handle, *(byref(address) if i == place else None for i in range(outputs))
        )
        return address.value

    def _write(self, function: Any, path: convert.Path, ascii: bool, units: str = "mm") -> None:
        options = c.zs_write_options(
            ascii=ascii, units=convert.choice("units", units, c.UNITS), progress=self._turns.callback
        )
        self._turns.call(function, self._handle, convert.path(path), byref(options))


class Cells(Result):
    """The active cells of one level, in Morton order. Every zero of f in the box lies in one of them.

    Cell i of an axis runs from box[axis][0] + i * size[axis], for size[axis].
    """

    def __init__(self, engine: Handle, turns: Turns) -> None:
        info = lib.zs_engine_get_info(engine)[0]
        super().__init__(engine, turns, info)
        self.level: int = info.level
        self.size: tuple[float, ...] = tuple(side / 2**info.level for side in info.root[: info.dimension])
        stats = (lib.zs_engine_level_stats(engine, level)[0] for level in range(info.level + 1))
        self.levels = tuple(Level(s.level, s.cells, c.WORDS["PRECISION"][s.precision], s.ms) for s in stats)

    def __len__(self) -> int:
        return self.levels[-1].cells

    def __repr__(self) -> str:
        return f"<Cells: {len(self):,} of level {self.level}, in {len(self.box)}D>"

    def _list(self, function: Any) -> int | None:
        address = c_void_p()
        self._turns.call(function, self._handle, c.ZS_LIST_ACTIVE, byref(address), byref(c_uint64()))
        return address.value

    @cached_property
    def keys(self) -> NDArray[np.uint64]:
        """Each cell's integer coordinates, with their bits interleaved and x lowest."""
        return host_array(self._handle, self._list(lib.zs_engine_cells), (len(self),), np.uint64)

    @property
    def device_keys(self) -> DeviceArray:
        """The same on the GPU."""
        return DeviceArray(self._handle, self._list(lib.zs_engine_device_cells), (len(self),), np.uint64)

    @property
    def indices(self) -> NDArray[np.int64]:
        """A new array, with a row of integer coordinates for each cell."""
        dimension, keys = len(self.box), self.keys.view(np.int64)
        indices = np.zeros((len(self), dimension), np.int64)
        for axis in range(dimension):
            indices[:, axis] = sum((keys >> (bit * dimension + axis) & 1) << bit for bit in range(self.level))
        return indices

    @property
    def centres(self) -> NDArray[np.float64]:
        """A new array, with a row for each cell."""
        return np.asarray(np.array(self.box)[:, 0] + (self.indices + 0.5) * self.size, np.float64)

    @property
    def digest(self) -> str:
        """The 16 hex digits that `zerosieve cells` prints."""
        digest = c_uint64()
        self._turns.call(lib.zs_engine_digest, self._handle, byref(digest))
        return f"{digest.value:016x}"

    def save(self, path: convert.Path, *, ascii: bool = False) -> None:
        """Writes .csv or .vtk, whole or not at all."""
        self._write(lib.zs_cells_write, path, ascii)


class Boundary(Result):
    """A mesh or a contour. A uniform one has no `tolerance`, `parts` or `voids`, which are then None."""

    def __init__(self, handle: Handle, turns: Turns, engine: c.zs_engine_info, info: Any) -> None:
        super().__init__(handle, turns, engine)
        self._info = info
        adaptive = info.tolerance > 0
        self.tolerance: float | None = info.tolerance if adaptive else None
        self.tolerance_proven: bool = info.tolerance_proven
        self.tolerance_loosened: bool = info.tolerance_loosened
        self.unresolved_cells: int = info.unresolved_cells
        self.parts: int | None = info.parts if adaptive else None
        self.voids: int | None = info.voids if adaptive else None

    def _tolerance_text(self) -> str:
        loosened = "loosened to " if self.tolerance_loosened else ""
        return f"tolerance {loosened}{self.tolerance:g}, {'proven' if self.tolerance_proven else 'unproven'}"


class Mesh(Boundary):
    """The boundary of the solid within the box: triangles that wind counter-clockwise seen from outside."""

    def __init__(self, mesh: Handle, turns: Turns, engine: c.zs_engine_info) -> None:
        info = lib.zs_mesh_get_info(mesh)[0]
        super().__init__(mesh, turns, engine, info)
        self._real = np.float32 if c.WORDS["PRECISION"][info.vertex_type] == "f32" else np.float64
        self.level: int = info.level
        self.topology_proven: bool = info.topology_proven
        self.ms: float = info.ms
        self.area: float | None = info.area if self.tolerance else None
        self.voxels: tuple[int, ...] | None = tuple(info.voxels) if info.voxels[0] else None

    def __repr__(self) -> str:
        topology = f"topology {'proven' if self.topology_proven else 'unproven'}"
        counts = f"{self._info.vertices:,} vertices, {self._info.triangles:,} triangles"
        counts += " on a field's voxels" if self.voxels else ""
        return f"<Mesh: {counts}, {self._tolerance_text() if self.tolerance else topology}>"

    @cached_property
    def vertices(self) -> NDArray[np.floating[Any]]:
        """A row of x, y and z for each: float32, or float64 where that is too coarse for the cells."""
        address = self._address(lib.zs_mesh_arrays, 0, 2)
        return host_array(self._handle, address, (self._info.vertices, 3), self._real)

    @cached_property
    def triangles(self) -> NDArray[np.uint32]:
        """A row of three vertex numbers for each."""
        address = self._address(lib.zs_mesh_arrays, 1, 2)
        return host_array(self._handle, address, (self._info.triangles, 3), np.uint32)

    @cached_property
    def normals(self) -> NDArray[np.float32] | None:
        """A unit vector for each vertex; None for a plain or an empty mesh."""
        address = self._address(lib.zs_mesh_normals)
        return host_array(self._handle, address, (self._info.vertices, 3), np.float32) if address else None

    @property
    def device_vertices(self) -> DeviceArray:
        address = self._address(lib.zs_mesh_device_arrays, 0, 2)
        return DeviceArray(self._handle, address, (self._info.vertices, 3), self._real)

    @property
    def device_triangles(self) -> DeviceArray:
        address = self._address(lib.zs_mesh_device_arrays, 1, 2)
        return DeviceArray(self._handle, address, (self._info.triangles, 3), np.uint32)

    @property
    def device_normals(self) -> DeviceArray | None:
        address = self._address(lib.zs_mesh_device_normals)
        return DeviceArray(self._handle, address, (self._info.vertices, 3), np.float32) if address else None

    @cached_property
    def volume(self) -> float:
        """What the triangles enclose. `measure` bounds the solid's."""
        volume = c_double()
        self._turns.call(lib.zs_mesh_volume, self._handle, byref(volume))
        return volume.value

    def save(self, path: convert.Path, *, ascii: bool = False, units: str = "mm") -> None:
        """Writes .stl, .3mf, .ply, .obj or .vtk, whole or not at all."""
        self._write(lib.zs_mesh_write, path, ascii, units)


class Contour(Boundary):
    """The boundary of a 2D region, as polylines with the region on their left.

    `polylines` has an array of (x, y) rows for each, and `closed` says whether it returns to its first row.
    """

    def __init__(self, contour: Handle, turns: Turns, engine: c.zs_engine_info) -> None:
        info = lib.zs_contour_get_info(contour)[0]
        super().__init__(contour, turns, engine, info)
        self.area: float = info.area
        self.pixels: tuple[int, ...] | None = tuple(info.pixels) if info.pixels[0] else None
        self.polylines: list[NDArray[np.float64]] = []
        self.closed: list[bool] = []
        count, closed = c_uint64(), c_bool()
        for index in range(info.polylines):
            address = lib.zs_contour_polyline(contour, index, byref(count), byref(closed))
            self.polylines.append(host_array(contour, address, (count.value, 2), np.float64))
            self.closed.append(closed.value)

    def __repr__(self) -> str:
        claim = f", {self._tolerance_text()}" if self.tolerance else ""
        return f"<Contour: {len(self.polylines):,} polylines, area {self.area:.7g}{claim}>"

    def save(self, path: convert.Path, *, ascii: bool = False, units: str = "mm") -> None:
        """Writes .svg or .vtk, whole or not at all."""
        self._write(lib.zs_contour_write, path, ascii, units)
