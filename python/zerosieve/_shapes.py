"""The solids, outlines and combinations of docs/shapes.md. Moves are methods of Model."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _convert as convert
from ._data import Data
from ._errors import BadInputError
from ._expr import Expr, Operand, lift
from ._library import lib
from ._model import Model, ModelLike, shape_of
from ._trace import checked


def _shape(call: str, *sizes: Operand) -> Model:
    return Model._of(checked(call, *map(lift, sizes)))


def _point(name: str, point: Sequence[Operand]) -> Sequence[Operand]:
    if len(point) != 3:
        raise BadInputError(f"{name} must have three coordinates, not {len(point)}")
    return point


def sphere(radius: Operand) -> Model:
    return _shape("sphere", radius)


def box(width: Operand, depth: Operand, height: Operand) -> Model:
    """Of those full lengths along x, y and z."""
    return _shape("box", width, depth, height)


def rounded_box(width: Operand, depth: Operand, height: Operand, radius: Operand) -> Model:
    """Of that size overall."""
    return _shape("rounded_box", width, depth, height, radius)


def cylinder(radius: Operand, height: Operand) -> Model:
    """Along z, from -height/2 to height/2."""
    return _shape("cylinder", radius, height)


def cone(radius: Operand, height: Operand, top_radius: Operand = 0) -> Model:
    """Its base is at z = -height/2."""
    return _shape("cone", radius, height, top_radius)


def capsule(radius: Operand, length: Operand) -> Model:
    """Along z. The length is that of the straight part."""
    return _shape("capsule", radius, length)


def capsule_between(radius: Operand, start: Sequence[Operand], end: Sequence[Operand]) -> Model:
    """About the segment between two points."""
    return _shape("capsule_between", radius, *_point("start", start), *_point("end", end))


def torus(ring_radius: Operand, tube_radius: Operand) -> Model:
    """About z."""
    return _shape("torus", ring_radius, tube_radius)


def ellipsoid(x_radius: Operand, y_radius: Operand, z_radius: Operand) -> Model:
    return _shape("ellipsoid", x_radius, y_radius, z_radius)


def plane(normal: Sequence[Operand], distance: Operand = 0) -> Model:
    """All that lies behind the plane at that distance along its outward normal."""
    return _shape("plane", *_point("normal", normal), distance)


def thread(diameter: Operand, pitch: Operand, length: Operand) -> Model:
    """An ISO metric external thread, right-handed, and placed as a cylinder is."""
    return _shape("thread", diameter, pitch, length)


def circle(radius: Operand) -> Model:
    return _shape("circle", radius)


def rectangle(width: Operand, depth: Operand) -> Model:
    return _shape("rectangle", width, depth)


def _ring(vertices: ArrayLike) -> np.ndarray[Any, Any]:
    shape = np.array(vertices, np.float64).shape
    if len(shape) != 2 or shape[1] != 2:
        raise BadInputError(f"a polygon takes (x, y) pairs, not an array of shape {shape}")
    return np.array(vertices, object)


def polygon(vertices: ArrayLike, holes: Iterable[ArrayLike] = ()) -> Model:
    """From (x, y) pairs, either way round an outline that does not meet itself. Holes are such rings too."""
    rings = [_ring(one) for one in (vertices, *holes)]
    if len(rings) > 1:  # A ring ends by repeating its first vertex.
        rings = [np.concatenate([ring, ring[:1]]) for ring in rings]
    array = np.array(np.concatenate(rings), np.float64, order="C")
    coordinates = np.concatenate(rings).ravel()
    if any(map(convert.exact_text, coordinates)):  # zs_polygon takes only doubles
        listed = ",".join(convert.formula("a coordinate", one) for one in coordinates)
        return Model._of(Model(f"polygon({listed})")._root)
    outline = Model._of(Expr("polygon", array))
    outline._made = outline._handle  # Checking it takes as long as making it, so the result is kept.
    return outline


def _make_text(out: Any, string: bytes, font: bytes | None, align: int) -> int:
    return int(lib.zs_data_from_text(out, string, 1, font, align))


def _load_svg(out: Any, path: bytes) -> int:
    return int(lib.zs_data_load_svg(out, path))


def text(string: str, size: Operand, font: convert.Path | None = None, align: str = "center") -> Model:
    """A 2D shape whose capitals are `size` high. `align` may also be "left" or "right"."""
    side = convert.choice("align", "center" if align == "centre" else align, ("center", "left", "right"))
    file = None if font is None else convert.path(font)
    outline = Data(_make_text, convert.text("string", string), file, side)
    return Model._of(checked("scale", outline.at(z=lift(0)), lift(size)))


def svg(path: convert.Path) -> Model:
    """What the file would print, in millimetres, with the centre of its page at the origin."""
    return Model._of(Data(_load_svg, convert.path(path)).at(z=lift(0)))


def gyroid(period: Operand, thickness: Operand) -> Model:
    """A sheet that fills space, at least that thick."""
    return _shape("gyroid", period, thickness)


def schwarz_p(period: Operand, thickness: Operand) -> Model:
    """A sheet that fills space, at least that thick."""
    return _shape("schwarz_p", period, thickness)


def diamond(period: Operand, thickness: Operand) -> Model:
    """A sheet that fills space, at least that thick."""
    return _shape("diamond", period, thickness)


def _combine(name: str, shapes: Sequence[Any], blend: Operand | None) -> Model:
    if len(shapes) == 1 and isinstance(shapes[0], Iterable) and not isinstance(shapes[0], str):
        shapes = list(shapes[0])
    if not shapes:
        raise BadInputError(f"{name} needs at least one shape")
    parts = tuple(map(shape_of, shapes))
    if blend is None:
        return Model._of(Expr(f"{name}_of", parts))
    return Model._of(checked(f"smooth_{name}_of", parts, lift(blend)))


def union(*shapes: ModelLike | Iterable[ModelLike], blend: Operand | None = None) -> Model:
    """Of the shapes, or of one list of them. A blend rounds the seams over that distance."""
    return _combine("union", shapes, blend)


def intersection(*shapes: ModelLike | Iterable[ModelLike], blend: Operand | None = None) -> Model:
    """Of the shapes, or of one list of them. A blend rounds the seams over that distance."""
    return _combine("intersection", shapes, blend)


def difference(*shapes: ModelLike | Iterable[ModelLike], blend: Operand | None = None) -> Model:
    """The first shape less all the others. A blend rounds the seams over that distance."""
    return _combine("difference", shapes, blend)
