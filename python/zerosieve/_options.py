"""From keywords to zs_options, with the defaults that the command line has."""

from __future__ import annotations

import difflib
import re
from collections.abc import Sequence
from ctypes import byref, c_bool
from typing import Any, Callable, TypedDict, Union

import numpy as np

from . import _convert as convert
from . import _structs as c
from ._calls import Progress, Turns
from ._errors import BadInputError, LimitError
from ._library import lib
from ._model import Model, ModelLike, Params, as_model

Box = Union[str, Sequence[convert.Number], Sequence[Sequence[convert.Number]], "np.ndarray[Any, Any]"]

_CUDA_STREAM_LEGACY = 1  # CUDA's handle for stream 0; to the library, a null pointer means no stream


class CommonOptions(TypedDict, total=False):
    """What every call takes. docs/python.md says what each means."""

    box: Box | None
    params: Params | None
    forms: str
    rounding: str
    precision: str
    device: str
    threads: int
    max_cells: int
    memory: int | str
    cuda_stream: int | None
    progress: Callable[[Progress], object] | None


class Options(CommonOptions, total=False):
    """What calls that subdivide take."""

    level: int | str | None
    cell: float | None


def _bytes_of(memory: int | str) -> int:
    if not isinstance(memory, str):
        return convert.integer("memory", memory, most=2**64 - 1)
    found = re.fullmatch(r"\s*(\d+\.?\d*)\s*([KMGT]?)(I?B)?\s*", memory.upper())
    if not found:
        raise BadInputError(
            f"memory must be a number of bytes, or text such as '512M' or '8G', not {memory!r}"
        )
    return _bytes_of(int(float(found[1]) * 1024 ** " KMGT".index(found[2] or " ")))


def set_box(options: Any, box: Box) -> int:
    """Fills in the box of a struct, and returns how many ranges it has."""
    if isinstance(box, str):
        options.box = convert.text("box", box)
        return min(box.count(":"), 3)
    try:
        ranges = np.array(box, np.float64, ndmin=2)
    except (TypeError, ValueError, OverflowError):
        ranges = np.empty(0)
    if ranges.shape not in ((1, 2), (2, 2), (3, 2)):
        raise BadInputError(f"box must be (lo, hi), one such pair for each axis, or text; not {box!r}")
    ends = np.array(box, object, ndmin=2)
    # Only text can give C an end that is no double, or the double that stands for an end that is not set.
    if any(map(convert.exact_text, ends.flat)) or (abs(ranges) == c.ZS_UNSET_END).any():
        texts = (":".join(convert.formula("an end of the box", end) for end in pair) for pair in ends)
        return set_box(options, ",".join(texts))
    for axis, (lo, hi) in enumerate((3 * ranges.tolist())[:3]):
        options.lo[axis], options.hi[axis] = lo, hi
    return len(ranges)


def search_box(
    turns: Turns, model: Model, dimension: int, which: int
) -> tuple[tuple[float, float], ...] | None:
    """zs_find_box, with None for a set that is proven empty."""
    lo, hi, empty = c.Vector(), c.Vector(), c_bool()
    options = c.zs_options(dimension=dimension, progress=turns.callback)
    turns.call(lib.zs_find_box_with, model._handle, byref(options), which, lo, hi, byref(empty))
    return None if empty else tuple(zip(lo[:dimension], hi[:dimension]))


def found_box(turns: Turns, model: Model, dimension: int, or_zeros: bool) -> Box:
    """Around the solid; or, if that has none and the work is on the zeros, around them.

    An engine can find its own box, but where there is none it takes -1 to 1, and this refuses.
    """
    try:
        return search_box(turns, model, dimension, c.ZS_SET_SOLID) or (-1, 1)
    except LimitError as error:
        cause = f"{error}; give one, as in box=(-2, 2)"
    try:
        if or_zeros and dimension > 1 and (zeros := search_box(turns, model, dimension, c.ZS_SET_ZEROS)):
            return zeros
    except LimitError:
        pass
    raise LimitError(cause)


def common_options(given: Any, allowed: type = CommonOptions) -> tuple[c.zs_options, Turns]:
    """All but the box and the level; and the turns of whatever is made with them."""
    names = list(allowed.__annotations__)
    for name in given:
        if name not in names:
            near = difflib.get_close_matches(name, names, 1)
            raise TypeError(f"unknown option '{name}'" + (f"; did you mean '{near[0]}'?" if near else ""))
    turns = Turns(given.get("progress"))
    options = c.zs_options(progress=turns.callback)
    for name in ("forms", "rounding", "precision", "device"):
        if name in given:
            setattr(options, name, convert.choice(name, given[name], c.WORDS[name.upper()]))
    options.threads = convert.integer("threads", given.get("threads", 0))
    options.max_cells = convert.integer("max_cells", given.get("max_cells", 0), most=2**64 - 1)
    options.memory = _bytes_of(given.get("memory", 0))
    if (stream := given.get("cuda_stream")) is not None:
        options.cuda_stream = convert.integer("cuda_stream", stream, most=2**64 - 1) or _CUDA_STREAM_LEGACY
    return options, turns


class Job:
    """A model and its options, with what was given first, and then what the model declares."""

    def __init__(self, source: ModelLike, given: Any, dimension: int = 0, allowed: type = Options) -> None:
        self.options, self.turns = common_options(given, allowed)
        self.model = as_model(source, given.get("params"))
        box = given.get("box")
        if box is None and (declared := lib.zs_model_box(self.model._handle)):
            box = declared.decode()
        self.has_box = box is not None
        ranges = self.ranges = set_box(self.options, box) if self.has_box else 1
        if dimension and ranges not in (0, 1, dimension):
            raise BadInputError(f"this works in {dimension}D, but the box has {ranges} ranges")
        self.options.dimension = dimension or (ranges if ranges > 1 else max(self.model.dimension, 1))

        level, cell = given.get("level"), given.get("cell")
        if level is not None and cell is not None:
            raise BadInputError("give level or cell, not both")
        self.options.level = (
            lib.zs_model_level(self.model._handle) if level is None else convert.integer("level", level)
        )
        self.options.cell_size = convert.positive("cell", cell)
        if level is None and cell is None:
            self.options.cell_size = lib.zs_model_cell_size(self.model._handle)
            self.options.flags |= c.ZS_DECLARED_LEVEL

    def _find_box(self, or_zeros: bool) -> None:
        if not self.has_box:
            set_box(self.options, found_box(self.turns, self.model, self.options.dimension, or_zeros))

    def complete(self, or_zeros: bool = False, level: int | None = None) -> Job:
        """Finds a box and picks a level, where there is still none."""
        self._find_box(or_zeros)
        if self.options.level < 0:
            self.options.level = level or (7 if self.options.dimension == 3 else 10)
        return self

    def complete_for_mesh(self, mesh: c.zs_mesh_options) -> Job:
        """Finds a box where there is still none, and leaves the choice of mesher to the library."""
        self._find_box(or_zeros=False)
        lib.zs_mesh_prepare_options(byref(self.options), self.model._handle, byref(mesh))
        return self
