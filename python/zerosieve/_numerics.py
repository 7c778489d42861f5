"""Bounds, roots and boxes."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from ctypes import byref, c_double, c_int, c_size_t, c_void_p
from typing import TYPE_CHECKING, Any, Callable, NamedTuple

from . import _convert as convert
from . import _structs as c
from ._calls import Handle, Progress, Turns
from ._errors import BadInputError, LimitError
from ._library import check, lib
from ._model import Model, ModelLike, Params, as_model, call_on_axes, is_file, read_options, share_params
from ._options import CommonOptions, Job, search_box, set_box

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Bound(NamedTuple):
    """Every value of f in the box is from lo to hi. It is defined "everywhere", "maybe" or "nowhere"."""

    lo: float
    hi: float
    defined: str


class Root(NamedTuple):
    """A box that holds one root ("unique"), at least one ("exists"), or any number ("possible")."""

    lo: tuple[float, ...]
    hi: tuple[float, ...]
    status: str


def bound(model: ModelLike, *, tolerance: float | None = None, **options: Unpack[CommonOptions]) -> Bound:
    """Encloses f over the box. With a tolerance, each end comes that near to f's least or greatest value."""
    job = Job(model, options, allowed=CommonOptions)
    if not job.has_box:
        raise BadInputError("a bound needs a box, as in box=(0, 1)")
    job.complete()
    lo, hi, defined = c_double(), c_double(), c_int()
    outputs = byref(lo), byref(hi), byref(defined)
    if within := convert.positive("tolerance", tolerance):
        job.turns.call(lib.zs_bound_within, job.model._handle, byref(job.options), within, *outputs)
    else:
        job.turns.call(lib.zs_bound, job.model._handle, byref(job.options), *outputs)
    return Bound(lo.value, hi.value, c.WORDS["DEFINED"][defined.value])


def _read_equations(source: Any, params: Params) -> list[Model]:
    pointers, count, options = (c_void_p * 3)(), c_size_t(), read_options(source, params)
    if is_file(source):
        check(lib.zs_equations_load(pointers, byref(count), convert.path(source), byref(options)))
    else:
        text = convert.model_text(source)
        check(lib.zs_equations_parse(pointers, byref(count), text, len(text), byref(options)))
    return [
        Model._adopt(Handle(lib.zs_model_destroy, pointer=pointer)) for pointer in pointers[: count.value]
    ]


def _equations(source: Any, params: Params) -> list[Model]:
    if isinstance(source, str) or is_file(source):
        return _read_equations(source, params)
    if callable(source) and not isinstance(source, Model):
        source = call_on_axes(source)
    several = hasattr(source, "__iter__") and getattr(source, "ndim", None) != 0
    return share_params(list(source) if several else [source], params)


def roots(equations: ModelLike | Sequence[ModelLike], **options: Unpack[CommonOptions]) -> list[Root]:
    """Every root of n equations in n unknowns, for n up to 3, each in a narrow box.

    The equations are a list of models, a function that returns a list, or text with ; between them.
    """
    models = _equations(equations, options.get("params") or {})
    if not 1 <= len(models) <= 3:
        raise BadInputError(f"roots takes one, two or three equations, not {len(models)}")
    count = len(models)
    job = Job(models[0], {**options, "params": None}, allowed=CommonOptions)
    if job.ranges < 2:
        job.options.dimension = 0
    for model in models:
        if not job.has_box and max(one.dimension for one in models) == count:
            with suppress(LimitError):
                set_box(job.options, search_box(job.turns, model, count, c.ZS_SET_ZEROS) or (-1, 1))
                job.has_box = True
    if not job.has_box:
        raise LimitError("no box was found that holds every root; give one, as in box=(-2, 2)")
    found, pointers = (
        Handle(lib.zs_roots_destroy),
        (c_void_p * count)(*(one._handle._as_parameter_ for one in models)),
    )
    job.turns.call(lib.zs_roots_find, found.out, pointers, count, byref(job.complete().options))
    each = (lib.zs_roots_get(found, index)[0] for index in range(lib.zs_roots_count(found)))
    return [Root(tuple(r.lo[:count]), tuple(r.hi[:count]), c.WORDS["ROOT"][r.status]) for r in each]


def find_box(
    model: ModelLike,
    *,
    zeros: bool = False,
    params: Params | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> tuple[tuple[float, float], ...] | None:
    """A box that is proven to hold the whole solid, or every zero; None if there is proven to be nothing."""
    ready = as_model(model, params)
    which = c.ZS_SET_ZEROS if zeros else c.ZS_SET_SOLID
    return search_box(Turns(progress), ready, max(ready.dimension, 1), which)
