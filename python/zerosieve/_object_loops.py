"""NumPy's ufuncs on plain arrays that hold expressions, such as np.array([x, y, z]).

For such an array NumPy asks the items nothing, and runs the ufunc's loop over objects. Some of those loops
cannot serve: np.maximum takes the truth of a >= b, np.sqrt calls a method that the numbers in the array lack,
and np.logaddexp has none. So this module gives those ufuncs new loops over objects, in their C structs.
They keep every result that NumPy gave before, and the loops for all other types stay as they are.
"""

from __future__ import annotations

import ctypes
import operator
import sys
from ctypes import POINTER, PYFUNCTYPE, c_char, c_char_p, c_int, c_void_p, py_object
from typing import Any, Callable

import numpy as np

from ._arrays import capsule_pointer
from ._expr import UFUNCS, Expr, lift
from ._structs import fields

# From NumPy's headers: two type numbers, and the place of PyUFunc_RegisterLoopForType in its ufunc API.
_OBJECT, _VOID = 17, 20
_REGISTER_LOOP_FOR_TYPE = 2
_CALL_INFO = b"numpy_1.24_ufunc_call_info"

Loop = tuple[int, Any]  # the addresses of a C function and of its data, which may be None


class _Ufunc(ctypes.Structure):
    """The start of PyUFuncObject, in numpy/ufuncobject.h."""

    _fields_ = fields(
        head=c_char * object.__basicsize__,
        nin=c_int,
        nout=c_int,
        nargs=c_int,
        identity=c_int,
        functions=POINTER(c_void_p),
        data=POINTER(c_void_p),
        ntypes=c_int,
        reserved=c_int,
        name=c_char_p,
        types=POINTER(c_char),
    )


def _struct_of(ufunc: np.ufunc) -> _Ufunc | None:
    """None if this NumPy lays the struct out in another way."""
    found = _Ufunc.from_address(id(ufunc))
    counts = found.nin, found.nout, found.nargs, found.ntypes
    agrees = counts == (ufunc.nin, ufunc.nout, ufunc.nargs, ufunc.ntypes)
    return found if agrees and found.name == ufunc.__name__.encode() else None


def _immortal(value: Any) -> Any:
    """NumPy may use a loop until the process ends, which is later than this module does."""
    ctypes.pythonapi.Py_IncRef(py_object(value))
    return value


def _table(kind: Any, items: Any) -> Any:
    return ctypes.cast(_immortal((kind * len(items))(*items)), POINTER(kind))


def _store_loops(target: _Ufunc, loops: list[Loop]) -> None:
    target.functions = _table(c_void_p, [function for function, _ in loops])
    target.data = _table(c_void_p, [data for _, data in loops])


def _replace_cached_loop(ufunc: Any, old: Loop, new: Loop) -> None:
    """From NumPy 2.5 on, the method that runs a loop has a copy of its two addresses, side by side.

    PyUFunc_ReplaceLoopBySignature would change only the first, and the new function would crash on the old
    data. Here both change or neither does.
    """
    try:
        _, info = ufunc._resolve_dtypes_and_context((np.dtype(object),) * ufunc.nargs)
        context: Any = (c_void_p * 2).from_address(capsule_pointer(info, _CALL_INFO))[1]
    except (AttributeError, TypeError, ValueError):
        return
    method = (py_object * 2).from_address(context)[1]
    words = (c_void_p * (type(method).__basicsize__ // ctypes.sizeof(c_void_p))).from_address(id(method))
    for place in range(len(words) - 1):
        if (words[place], words[place + 1]) == old:
            words[place], words[place + 1] = new


def _set_loop(api: Any, ufunc: np.ufunc, function: Callable[..., Any]) -> None:
    """The loop is the one that np.frompyfunc makes, so that it runs in C and passes exceptions on."""
    target, source = _struct_of(ufunc), _struct_of(_immortal(np.frompyfunc(function, ufunc.nin, 1)))
    if target is None or source is None:
        return
    new, count = (source.functions[0], source.data[0]), target.ntypes
    loops = [(target.functions[i], target.data[i] if target.data else None) for i in range(count)]
    letters = "O" * ufunc.nin + "->O"
    if letters in ufunc.types:
        index = ufunc.types.index(letters)
        _replace_cached_loop(ufunc, loops[index], new)
        _store_loops(target, [*loops[:index], new, *loops[index + 1 :]])
        return
    signature = [_OBJECT] * ufunc.nargs
    _store_loops(target, [*loops, new])
    target.types = _table(c_char, [*target.types[: count * ufunc.nargs], *signature])
    target.ntypes = count + 1
    # This call tells NumPy's dispatcher of the signature. Of the built-in types, it files only under void.
    register = PYFUNCTYPE(c_int, py_object, c_int, c_void_p, c_void_p, c_void_p)(api[_REGISTER_LOOP_FOR_TYPE])
    register(ufunc, _VOID, new[0], _table(c_int, signature), new[1])


def _extreme(name: str, keeps_first: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def extreme(a: Any, b: Any) -> Any:
        if type(a) is Expr or type(b) is Expr:
            return UFUNCS[name](lift(a), lift(b))
        return a if keeps_first(a, b) else b

    return extreme


def _sign(a: Any) -> Any:
    if type(a) is Expr:
        return UFUNCS["sign"](a)
    for compare, sign in ((operator.lt, -1), (operator.gt, 1), (operator.eq, 0)):
        if compare(a, 0):
            return sign
    raise TypeError("unorderable types for comparison")


def _by_method(ufunc: np.ufunc) -> Callable[..., Any]:
    name = ufunc.__name__

    def apply(*operands: Any) -> Any:
        if Expr in map(type, operands):
            return UFUNCS[name](*map(lift, operands))
        if method := getattr(operands[0], name, None):
            return method(*operands[1:])
        if all(isinstance(one, (int, float, np.integer, np.floating)) for one in operands):
            return ufunc(*map(float, operands))
        raise TypeError(f"np.{name} cannot take a {type(operands[0]).__name__}, which has no {name} method")

    return apply


_BY_METHOD = (
    "sqrt cbrt exp exp2 expm1 log log2 log10 log1p logaddexp float_power sin cos tan sinh cosh tanh arcsin "
    "arccos arctan arctan2 arcsinh arccosh arctanh hypot rint fmod fabs radians deg2rad degrees rad2deg"
)


def install() -> None:
    """Where it cannot, those ufuncs raise a TypeError on plain arrays, and still work on an ExprArray."""
    modules = (sys.modules.get(f"numpy.{core}._multiarray_umath") for core in ("_core", "core"))
    umath: Any = next((module for module in modules if hasattr(module, "_UFUNC_API")), None)
    if umath is None or sys.implementation.name != "cpython":
        return
    api = ctypes.cast(capsule_pointer(umath._UFUNC_API, None), POINTER(c_void_p))
    greater, lesser = _extreme("maximum", operator.ge), _extreme("minimum", operator.le)
    loops: dict[str, Callable[..., Any]] = {
        "maximum": greater,
        "minimum": lesser,
        "fmax": _extreme("fmax", operator.ge),
        "fmin": _extreme("fmin", operator.le),
        "clip": lambda a, lo, hi: lesser(greater(a, lo), hi),
        "sign": _sign,
        **{name: _by_method(getattr(umath, name)) for name in _BY_METHOD.split()},
    }
    for name, function in loops.items():
        _set_loop(api, getattr(umath, name), function)
