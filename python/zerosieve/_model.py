"""Models, from functions, expressions, text and files, and what is done to them as shapes."""

from __future__ import annotations

import inspect
import os
from collections.abc import Mapping, Sequence
from ctypes import byref, c_char_p, c_double
from pathlib import Path
from typing import Any, Callable, NoReturn, Union, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _convert as convert
from ._calls import Handle, load
from ._errors import BadInputError
from ._expr import NO_BRANCHES, Expr, Operand, lift, x, y, z
from ._expr_array import broadcast
from ._functions import parameter
from ._library import lib
from ._structs import WORDS, ZS_READ_SPARE_PARAMETERS, zs_read_options
from ._trace import checked, fold, trace

ModelLike = Union["Model", Expr, convert.Number, str, "os.PathLike[str]", Callable[..., Any]]
Params = Mapping[str, Union[convert.Number, str]]


def is_file(source: object) -> bool:
    """A path object, or text that ends as a model file's name does and is not a formula with a comment."""
    if isinstance(source, str):
        named = source.lower().endswith((".zs", ".vm", ".stl", ".obj", ".ply", ".3mf")) and "\n" not in source
        return named and (" #" not in source or os.path.exists(source))
    return isinstance(source, os.PathLike)


def read_options(source: object, params: Params) -> zs_read_options:
    settings = [
        convert.text("a parameter", f"{name}={convert.formula(name, value)}")
        for name, value in params.items()
    ]
    return zs_read_options(
        parameters=(c_char_p * len(settings))(*settings),
        parameter_count=len(settings),
        folder=None if is_file(source) else b".",
    )


def _read(source: Any, params: Params, flags: int = 0) -> Handle:
    model, options = Handle(lib.zs_model_destroy), read_options(source, params)
    options.flags = flags
    if is_file(source):
        load(lib.zs_model_load, model.out, convert.path(source), byref(options))
    else:
        text = convert.model_text(source)
        load(lib.zs_model_parse, model.out, text, len(text), byref(options))
    return model


def call_on_axes(function: Callable[..., Any]) -> Any:
    """With as many of x, y and z as it needs; one that has a default is given only if that is its name."""
    if isinstance(function, np.ufunc):
        return function(*(x, y, z)[: function.nin])
    try:
        wanted = list(inspect.signature(function).parameters.values())
    except ValueError:  # a built-in that does not say
        return function(x)
    axes: list[Expr] = []
    for one, axis, name in zip(wanted, (x, y, z), "xyz"):
        if one.kind == one.VAR_POSITIONAL:
            return function(x, y, z)
        if one.kind > one.VAR_POSITIONAL or (one.default is not one.empty and one.name != name):
            break
        axes.append(axis)
    return function(*axes)


class Model:
    """A function f of x, y and z, and the solid or region where it is negative. It never changes.

    The source is a Python function of up to three arguments, an expression, formula text, or the path of a
    .zs, .vm or mesh file. `params` gives its parameters other values: numbers or constant formulas.
    """

    _is_shape = False  # whether a comparison, a shape or an operation on shapes made it in Python
    _not_an_operand = (
        "this takes an expression, and was given a shape or a comparison. A shape's `.value` is its f; "
        "shapes are joined with |, & and -, and grown with .offset(); np.where(condition, 1, 0) is a number"
    )

    def __init__(self, source: ModelLike, params: Params | None = None) -> None:
        self._text: Any = None  # or a path
        self._params: Params = dict(params or {})
        self._expr: Expr | None = None
        self._made: Handle | None = None
        if callable(source) and not isinstance(source, Model):
            source = call_on_axes(source)
            if not isinstance(source, (Model, Expr, np.ndarray, *convert.NUMBERS)):
                raise TypeError(f"the function returned {source!r}, and not an expression or a shape")
        if isinstance(source, Model):
            self._text, self._expr, self._is_shape = source._text, source._expr, source._is_shape
            self._made = None if params else source._made
            self._params = {**source._params, **self._params}
        elif isinstance(source, (str, os.PathLike)):
            self._text = Path(source).expanduser().absolute() if is_file(source) else source
        else:
            self._expr = lift(source)
        if self._expr is None:
            self._made = self._handle  # so that a mistake in the text is raised here
        elif params:
            self._expr = _with_defaults(self._expr, params)

    @classmethod
    def _of(cls, expr: Expr) -> Model:
        model = cls(expr)
        model._is_shape = True
        return model

    @classmethod
    def _adopt(cls, handle: Handle) -> Model:
        """A zs_model that has no source here, and so serves only to be passed to C."""
        model = cls(x)
        model._made = handle
        return model

    @property
    def _handle(self) -> Handle:
        """The zs_model, made when it is first needed."""
        if self._made is None:
            self._made = _read(self._text, self._params) if self._expr is None else trace(self._expr)
        return self._made

    @property
    def _root(self) -> Expr:
        """f as it was written, which tells C whether it is a number, a solid or an equation."""
        return Expr("model_at", self, x, y, z) if self._expr is None else self._expr

    @property
    def _relation(self) -> str:
        """C's word for how f was written, except that a shape made in Python counts as an inequality."""
        word = WORDS["RELATION"][lib.zs_model_relation(self._handle)]
        return "inequality" if word == "none" and self._is_shape else word

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_made": None}

    def __deepcopy__(self, memo: Any) -> Model:
        return self

    def __repr__(self) -> str:
        return f"<Model in {self.dimension}D, {lib.zs_model_operations(self._handle):,} operations>"

    def _repr_png_(self) -> bytes | None:
        from ._pictures import preview

        return preview(self)

    @property
    def dimension(self) -> int:
        """1, 2 or 3 for the last of x, y and z that f uses; 0 for a constant."""
        return int(lib.zs_model_dimension(self._handle))

    @property
    def params(self) -> dict[str, float]:
        """Its parameters, with their values."""
        found: dict[str, float] = {}
        value = c_double()
        while name := lib.zs_model_parameter(self._handle, len(found), byref(value)):
            found[name.decode()] = value.value
        return found

    @property
    def value(self) -> Expr:
        """f, as an expression to compute with."""
        return _as_number(self._root)

    @overload
    def __call__(self, first: Expr, /, *point: Operand) -> Expr: ...
    @overload
    def __call__(self, first: ArrayLike, /, *point: ArrayLike) -> NDArray[np.float64]: ...
    def __call__(self, *point: Any) -> Any:
        """f at a point of expressions; or, approximately, at arrays of points, with NaN where undefined."""
        if not max(self.dimension, 1) <= len(point) <= 3:
            raise TypeError(f"a model in {self.dimension}D cannot take {len(point)} coordinates")
        if any(isinstance(one, Expr) for one in point):
            return _as_number(Expr("model_at", self, *map(lift, (*point, 0, 0)[:3])))
        from ._engine import evaluate

        return evaluate(self, point)

    # ---- Joining. ----

    def __or__(self, other: ModelLike) -> Model:
        return _join("union", self, other)

    def __and__(self, other: ModelLike) -> Model:
        return _join("intersection", self, other)

    def __sub__(self, other: Model) -> Model:
        return _difference(self, other)

    def __ror__(self, other: ModelLike) -> Model:
        return _join("union", other, self)

    def __rand__(self, other: ModelLike) -> Model:
        return _join("intersection", other, self)

    def __rsub__(self, other: Model) -> Model:
        return _difference(other, self)

    def __invert__(self) -> Model:
        return Model._of(Expr("not", self._root))

    def __bool__(self) -> NoReturn:
        raise TypeError(NO_BRANCHES)

    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError(self._not_an_operand)

    __add__ = __radd__ = __mul__ = __rmul__ = __truediv__ = __neg__ = __abs__ = _refuse

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        from ._dispatch import apply_ufunc

        return apply_ufunc(ufunc, method, inputs, keywords)

    def __array_function__(self, function: Any, types: Any, arguments: Any, keywords: Any) -> Any:
        from ._dispatch import CHOICES

        return CHOICES.get(function, self._refuse)(*arguments, **keywords)

    # ---- The operations of docs/shapes.md. Angles are radians. ----

    def _then(self, call: str, *arguments: Operand) -> Model:
        return self._made_by(call, *map(lift, arguments))

    def _made_by(self, call: str, *arguments: Any) -> Model:
        return Model._of(checked(call, self._root, *arguments))

    def translate(self, dx: Operand | Sequence[Operand] = 0, dy: Operand = 0, dz: Operand = 0) -> Model:
        """By those distances, or by one vector."""
        return self._then("translate", *_vector(dx, dy, dz))

    def rotate(self, angle: Operand, axis: Sequence[Operand] = (0, 0, 1)) -> Model:
        """About an axis through the origin, counter-clockwise as seen from its tip."""
        return self._then("rotate", angle, *_vector(axis, 0, 0))

    def rotate_x(self, angle: Operand) -> Model:
        return self._then("rotate_x", angle)

    def rotate_y(self, angle: Operand) -> Model:
        return self._then("rotate_y", angle)

    def rotate_z(self, angle: Operand) -> Model:
        return self._then("rotate_z", angle)

    def scale(
        self, factor: Operand, y_factor: Operand | None = None, z_factor: Operand | None = None
    ) -> Model:
        """By one factor, or by one for x, one for y and perhaps one for z."""
        if y_factor is None and z_factor is None:
            return self._then("scale", factor)
        others = (1 if one is None else one for one in (y_factor, z_factor))
        return self._then("scale_xyz", factor, *others)

    def mirror(self, nx: Operand | Sequence[Operand] = 0, ny: Operand = 0, nz: Operand = 0) -> Model:
        """In the plane through the origin with that normal. The original is not kept."""
        return self._then("mirror", *_vector(nx, ny, nz))

    def twist(self, rate: Operand) -> Model:
        """About z, by that angle for each unit of z."""
        return self._then("twist", rate)

    def bend(self, radius: Operand) -> Model:
        """Wraps the x axis round the circle about (0, radius)."""
        return self._then("bend", radius)

    def repeat_linear(
        self, count: int, dx: Operand | Sequence[Operand] = 0, dy: Operand = 0, dz: Operand = 0
    ) -> Model:
        """That many copies, a step apart. The first stays where it is."""
        return self._made_by(
            "repeat_linear", convert.integer("count", count), *map(lift, _vector(dx, dy, dz))
        )

    def repeat_polar(self, count: int) -> Model:
        """That many copies, evenly about z."""
        return self._made_by("repeat_polar", convert.integer("count", count))

    def extrude(self, height: Operand) -> Model:
        """From z = -height/2 to height/2."""
        return self._then("extrude", height)

    def revolve(self) -> Model:
        """About z: the shape's x becomes the distance from the axis, and its y the height."""
        return self._then("revolve")

    def offset(self, distance: Operand) -> Model:
        """Grows it, or shrinks it by a negative distance."""
        return self._then("offset", distance)

    def shell(self, thickness: Operand) -> Model:
        """Hollows it, and keeps its outer surface."""
        return self._then("shell", thickness)

    def morph(self, other: ModelLike, fraction: Operand) -> Model:
        """This shape at 0, and the other at 1."""
        return self._then("morph", shape_of(other), fraction)


def as_model(source: ModelLike, params: Params | None = None) -> Model:
    return source if isinstance(source, Model) and not params else Model(source, params)


def share_params(sources: Sequence[ModelLike], params: Params | None) -> list[Model]:
    """Among several models, each takes those of the parameters that it has. Each must serve one."""
    if len(sources) == 1 or not params:
        return [as_model(source, params) for source in sources]
    models = []
    for source in sources:
        if isinstance(source, (str, os.PathLike)):
            has = Model._adopt(_read(source, params, ZS_READ_SPARE_PARAMETERS)).params
        else:
            source = as_model(source)
            has = source.params
        models.append(as_model(source, {name: params[name] for name in has if name in params}))
    for name in params:
        if not any(name in model.params for model in models):
            raise BadInputError(f"no model has the parameter '{name}'")
    return models


def _with_defaults(root: Expr, params: Params) -> Expr:
    """The same expression, with those values for its parameters and for those of the models in it."""
    unused = set(params)

    def remake(expr: Expr, made: dict[int, Expr]) -> Expr:
        if expr._call in ("parameter", "parameter_of") and (name := expr._arguments[0].decode()) in params:
            unused.discard(name)
            return parameter(name, params[name])
        return Expr(expr._call, *(renew(one, made) for one in expr._arguments))

    def renew(argument: Any, made: dict[int, Expr]) -> Any:
        if isinstance(argument, Model):
            own = {name: params[name] for name in argument.params if name in params}
            unused.difference_update(own)
            return as_model(argument, own)
        if isinstance(argument, tuple):
            return tuple(made[id(shape)] for shape in argument)
        return made[id(argument)] if isinstance(argument, Expr) else argument

    result = fold(root, remake, {id(axis): axis for axis in (x, y, z)})
    if unused:
        raise BadInputError(f"the model has no parameter '{min(unused)}'; zerosieve.parameter makes one")
    return result


def _as_number(expr: Expr) -> Expr:
    """Arithmetic makes C forget that it was a comparison, and adding 0 costs no operation."""
    return expr + 0


def shape_of(source: ModelLike) -> Expr:
    """True is all of space, and False is nothing."""
    if isinstance(source, (bool, np.bool_)):
        return lift(-1 if source else 1)
    return as_model(source)._root


def _join(call: str, a: Any, b: Any) -> Model:
    joined: Model = broadcast(lambda a, b: Model._of(Expr(call, shape_of(a), shape_of(b))), a, b)
    return joined


def _difference(a: Any, b: Any) -> Model:
    if any(isinstance(one, (Expr, *convert.NUMBERS)) for one in (a, b)):
        raise TypeError(
            "between a shape and an expression or a number, - could cut or subtract. To cut, write the "
            "expression as `f < 0`; to subtract, take the shape's `.value`; to grow it, use .offset()"
        )
    return Model._of(Expr("difference", shape_of(a), shape_of(b)))


def _vector(first: Any, second: Operand, third: Operand) -> tuple[Operand, ...]:
    if not isinstance(first, (list, tuple, np.ndarray)):
        return first, second, third
    if len(first) not in (2, 3) or any(isinstance(one, Expr) or one for one in (second, third)):
        raise TypeError("give one vector of two or three numbers, or the numbers one by one")
    return (*first, 0)[:3]
