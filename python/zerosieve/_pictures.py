"""Plots and ray-traced pictures."""

from __future__ import annotations

import re
import tempfile
import warnings
from collections.abc import Sequence
from contextlib import suppress
from ctypes import POINTER, byref, c_char_p, c_void_p
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _convert as convert
from . import _structs as c
from ._arrays import DeviceArray, host_array
from ._calls import Handle, Turns
from ._engine import open_engine
from ._errors import BadInputError, Error, LimitError, ResultWarning
from ._library import check, lib
from ._model import Model, ModelLike, share_params
from ._options import Box, CommonOptions, Job, Options, common_options, found_box, search_box, set_box

if TYPE_CHECKING:
    from typing_extensions import Unpack

_ANYWHERE = (-10, 10)  # what is shown of a model that has no bounds


class Picture:
    """Pixels that NumPy, Matplotlib and Jupyter take as they are."""

    def __init__(self, handle: Handle, turns: Turns, fetch: Any, models: Sequence[Model] = ()) -> None:
        self._handle, self._turns, self._fetch = handle, turns, fetch
        self._models = models  # whose files it must not replace

    def _picture(self) -> Any:
        picture = POINTER(c.zs_picture)()
        self._turns.call(self._fetch, self._handle, byref(picture))
        return picture

    def _pixels_of(self, picture: c.zs_picture) -> NDArray[np.uint8]:
        return host_array(self._handle, picture.pixels, (picture.height, picture.width, 3), np.uint8)

    @cached_property
    def pixels(self) -> NDArray[np.uint8]:
        """Red, green and blue, by row from the top and then by column. It is read-only."""
        return self._pixels_of(self._picture()[0])

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.pixels, dtype) if copy else np.asarray(self.pixels, dtype)

    def save(self, path: convert.Path) -> None:
        """Writes .png, whole or not at all."""
        name = convert.path(path)
        for model in self._models:
            check(lib.zs_check_distinct_outputs(model._handle, byref(c_char_p(name)), 1))
        self._turns.call(lib.zs_picture_write, self._picture(), name)

    def _repr_png_(self) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "picture.png")
            self.save(path)
            return path.read_bytes()


class Plot(Picture):
    """A figure, in which a cell is blank only if it is proven to hold nothing of what is plotted."""

    def __init__(self, plot: Handle, turns: Turns) -> None:
        super().__init__(plot, turns, lib.zs_plot_get_picture)
        info = lib.zs_plot_get_info(plot)[0]
        self.mode: str = c.WORDS["PLOT"][info.mode]
        self.box = tuple(zip(info.lo, info.hi))

    def __repr__(self) -> str:
        return f"<Plot: a {self.mode} in {self.box}>"

    def save(self, path: convert.Path) -> None:
        """Writes .png or .svg, whole or not at all."""
        self._turns.call(lib.zs_plot_write, self._handle, convert.path(path))


class Rendering(Picture):
    """A ray-traced picture, with the camera that it had."""

    def __init__(
        self, scene: Handle, turns: Turns, view: c.zs_render_options, models: Sequence[Model]
    ) -> None:
        super().__init__(scene, turns, lib.zs_scene_picture, models)
        info = lib.zs_scene_get_info(scene)[0]
        self._shape = view.height, view.width
        self.camera, self.look_at = tuple(view.eye), tuple(view.target)
        self.device: str = c.WORDS["DEVICE"][info.device]
        self.exhausted_rays: int = info.exhausted
        self.ms: float = info.ms

    def __repr__(self) -> str:
        return f"<Rendering: {self._shape[1]}x{self._shape[0]}>"

    @cached_property
    def depths(self) -> NDArray[np.float64]:
        """The distance from the eye to what each pixel sees; infinity for the sky."""
        address = c_void_p()
        self._turns.call(lib.zs_scene_depths, self._handle, byref(address))
        return host_array(self._handle, address.value, self._shape, np.float64)

    @property
    def device_pixels(self) -> DeviceArray:
        address = c_void_p()
        self._turns.call(lib.zs_scene_device_arrays, self._handle, byref(address), None)
        return DeviceArray(self._handle, address.value, (*self._shape, 3), np.uint8)

    @property
    def device_depths(self) -> DeviceArray:
        address = c_void_p()
        self._turns.call(lib.zs_scene_device_arrays, self._handle, None, byref(address))
        return DeviceArray(self._handle, address.value, self._shape, np.float64)


def width_and_height(size: int | Sequence[int]) -> tuple[int, int]:
    if np.shape(size) not in ((), (2,)):
        raise BadInputError(f"size must be (width, height), or one number for both; not {size!r}")
    width, height = (convert.integer("size", side, 1) for side in np.resize(size, 2).tolist())
    return width, height


def _plot_box(turns: Turns, model: Model, mode: str) -> Box:
    """Around the whole of a bounded region or curve, with a margin."""
    for which in (c.ZS_SET_SOLID, c.ZS_SET_ZEROS)[mode != "region" :] if model.dimension == 2 else ():
        with suppress(LimitError):
            if ranges := search_box(turns, model, 2, which):
                margin = max(hi - lo for lo, hi in ranges) / 16
                return [(lo - margin, hi + margin) for lo, hi in ranges]
    return _ANYWHERE


def plot(
    model: ModelLike,
    *,
    mode: str = "auto",
    size: int | Sequence[int] | None = None,
    title: str | None = None,
    pieces: int | None = None,
    refine: int | None = None,
    bare: bool = False,
    **options: Unpack[Options],
) -> Plot:
    """Draws a function of x as its graph, an equation as a curve, and an inequality or a shape as a region.

    The options are those of docs/plots.md. With no box it looks for one, and else takes -10 to 10.
    """
    job = Job(model, options)
    if job.options.dimension == 3:
        raise BadInputError(
            "a plot is at most 2D; for a slice, plot `model(x, y, 0) < 0`, or else use render"
        )
    mode = c.WORDS["PLOT"][convert.choice("mode", mode, c.WORDS["PLOT"])]
    if mode == "auto" and pieces and job.model.dimension == 1:
        mode = "graph"
    if mode == "auto":  # the mode decides which box is looked for
        mode = {"inequality": "region", "equation": "curve"}.get(job.model._relation, mode)
    own = c.zs_plot_options(mode=c.WORDS["PLOT"].index(mode), flags=bool(bare) * c.ZS_PLOT_BARE)
    if size is not None:
        own.width, own.height = width_and_height(size)
    own.title = None if title is None else convert.text("title", title)
    own.pieces = -1 if pieces is None else convert.integer("pieces", pieces)
    own.refinement = -1 if refine is None else convert.integer("refine", refine)
    if not job.has_box:
        set_box(job.options, _plot_box(job.turns, job.model, mode))
        job.has_box = True
    smooth = lib.zs_plot_level_for(max(own.width, own.height))
    job.complete(level=10 if bare and size is None else {"signs": 6, "tree": 8}.get(mode, smooth))
    handle = Handle(lib.zs_plot_destroy)
    job.turns.call(lib.zs_plot_create, handle.out, open_engine(job), byref(own))
    return Plot(handle, job.turns)


def _colour(colour: int | str) -> int:
    if not isinstance(colour, str):
        return convert.integer("colour", colour, most=0xFFFFFF)
    if not re.fullmatch("#?[0-9a-fA-F]{6}", colour):
        raise BadInputError(f"a colour is six hex digits, as in '#4f94dc', not {colour!r}")
    return int(colour[-6:], 16)


def _add_object(scene: Handle, turns: Turns, model: Model, box: Box | None, colour: int | str | None) -> None:
    own = c.zs_object_options(colour=-1 if colour is None else _colour(colour))
    if box is None and not lib.zs_model_box(model._handle):
        box = found_box(turns, model, 3, or_zeros=True)
    if box is not None and set_box(own, box) == 2:
        raise BadInputError("a picture is 3D, but the box has 2 ranges")
    turns.call(lib.zs_scene_add, scene, model._handle, byref(own))


def render(
    *models: ModelLike,
    size: int | Sequence[int] = (1024, 768),
    samples: int = 1,
    mode: str = "shaded",
    method: str = "window",
    colours: Sequence[int | str | None] | None = None,
    camera: Sequence[float] | None = None,
    look_at: Sequence[float] | None = None,
    up: Sequence[float] = (0, 0, 1),
    fov: float = 35,
    light: Sequence[float] = (0, 0, 0),
    floor: bool | float = True,
    shadows: bool = True,
    tolerance: float | None = None,
    max_steps: int = 0,
    **options: Unpack[CommonOptions],
) -> Rendering:
    """Ray traces the surfaces f = 0 of one or more models, with the options of docs/rendering.md.

    `colours` has one for each model, such as "#4f94dc". `floor` is a height, True for under the models, or
    False.
    """
    if not models:
        raise TypeError("render needs a model")
    if colours is not None and (isinstance(colours, str) or len(colours) != len(models)):
        raise BadInputError(f"colours must be a list with one for each of the {len(models)} models")
    view = c.zs_render_options(
        mode=convert.choice("mode", mode, c.WORDS["RENDER"]),
        method=convert.choice("method", method, c.WORDS["MARCH"]),
        samples=convert.integer("samples", samples, 1),
        most_steps=convert.integer("max_steps", max_steps),
        up=convert.triple("up", up),
        degrees=convert.real("fov", fov),
        light=convert.triple("light", light),
        tolerance=convert.positive("tolerance", tolerance),
        flags=(not shadows) * c.ZS_RENDER_NO_SHADOWS | (floor is False) * c.ZS_RENDER_NO_FLOOR,
    )
    view.width, view.height = width_and_height(size)
    if not isinstance(floor, bool):
        view.floor, view.flags = convert.real("floor", floor), view.flags | c.ZS_RENDER_FLOOR_AT

    common, turns = common_options(options)
    scene = Handle(lib.zs_scene_destroy, turns)
    turns.call(lib.zs_scene_create, scene.out, byref(common))
    objects = share_params(models, options.get("params"))
    for model, colour in zip(objects, colours or [None] * len(models)):
        _add_object(scene, turns, model, options.get("box"), colour)
    if camera is None or look_at is None:
        turns.call(lib.zs_scene_frame, scene, byref(view))
    if look_at is not None:
        target = convert.triple("look_at", look_at)
        view.eye, view.target = tuple(np.add(view.eye, target) - view.target), target
    if camera is not None:
        view.eye = convert.triple("camera", camera)
    if tuple(view.eye) == tuple(view.target):
        raise BadInputError("the camera is at the point that it looks at")
    turns.call(lib.zs_scene_render, scene, byref(view))
    picture = Rendering(scene, turns, view, objects)
    if picture.exhausted_rays:
        doubt = f"{picture.exhausted_rays:,} rays ran out of steps, and the eye's are drawn in magenta"
        warnings.warn(f"{doubt}; raise max_steps or tolerance", ResultWarning, stacklevel=2)
    return picture


def preview(model: Model) -> bytes | None:
    """What Jupyter shows of a model. With None it shows the text."""
    with suppress(Error):
        if model.dimension < 3:
            return plot(model, size=(480, 400), device="cpu")._repr_png_()
        try:
            return render(model, size=(480, 360), samples=2)._repr_png_()
        except LimitError:
            return render(model, size=(480, 360), samples=2, box=_ANYWHERE)._repr_png_()
    return None
