"""Meshes, plots and pictures of implicit functions, with no zero missed.

    import numpy as np
    import zerosieve as zs

    def torus(x, y, z):
        return np.hypot(np.hypot(x, y) - 1, z) - 0.25

    zs.mesh(torus, level=8).save("torus.stl")

docs/python.md is the manual.
"""

# fmt: off
# isort: off
from ._arrays import DeviceArray
from ._beams import balls, beams
from ._blobs import blobs
from ._calls import Progress
from ._choices import select, where
from ._engine import Engine, cells, contour, measure, mesh
from ._errors import (
    Error, BadInputError, LimitError, UnsupportedError, OutOfMemoryError, DeviceError, NoDeviceError,
    FileError, ResultWarning,
)
from ._expr import Expr, pi, x, y, z
from ._expr_array import ExprArray, array
from ._field import Field
from ._files import get_include
from ._functions import (
    acos, acosh, asin, asinh, atan, atan2, atanh, cbrt, ceil, clip, cos, cosh, cospi, cot, erf, erfc, exp,
    exp10, exp2, expm1, floor, fma, fmod, fract, hypot, ieee_remainder, lerp, lgamma, log, log10, log1p, log2,
    logaddexp, maximum, minimum, mod, normcdf, parameter, positive_part, radians, rcbrt, rcp, rhypot, rint,
    rnorm3d, rsqrt, sign, sin, sinh, sinpi, smooth_max, smooth_min, smoothstep, sqr, sqrt, tan, tanh, tgamma,
    trunc, nonstrict, min_defined, extend, constant,
)
from ._functions import abs as abs, round as round
from ._gpu.devices import Device, devices
from ._gpu.shader import shader_stubs, splice_shader
from ._mesh_distance import from_mesh
from ._model import Model
from ._numerics import Bound, Root, bound, find_box, roots
from ._pictures import Picture, Plot, Rendering, plot, render
from ._results import Cells, Contour, Interval, Level, Measure, Mesh
from ._shapes import (
    box, capsule, capsule_between, circle, cone, cylinder, diamond, difference, ellipsoid, gyroid,
    intersection, plane, polygon, rectangle, rounded_box, schwarz_p, sphere, svg, text, thread, torus, union,
)
from ._solve import Boundary, Solution, solve
from ._library import lib as _lib
from ._object_loops import install as _install_object_loops

_install_object_loops()

__version__: str = _lib.zs_version().decode()

# abs and round are left out, so that `from zerosieve import *` hides no built-in.
__all__ = [
    "DeviceArray", "Progress", "Engine", "cells", "contour", "measure", "mesh", "Error", "BadInputError",
    "LimitError", "UnsupportedError", "OutOfMemoryError", "DeviceError", "NoDeviceError", "FileError",
    "ResultWarning", "Expr", "pi", "x", "y", "z", "Field", "get_include", "acos", "acosh", "asin", "asinh",
    "atan", "atan2", "atanh", "cbrt", "ceil", "clip", "cos", "cosh", "cospi", "cot", "erf", "erfc", "exp",
    "exp10", "exp2", "expm1", "floor", "fma", "fmod", "fract", "hypot", "ieee_remainder", "lerp", "lgamma",
    "log", "log10", "log1p", "log2", "logaddexp", "maximum", "minimum", "mod", "normcdf", "parameter",
    "positive_part", "radians", "rcbrt", "rcp", "rhypot", "rint", "rnorm3d", "rsqrt", "sign", "sin", "sinh",
    "sinpi", "smooth_max", "smooth_min", "smoothstep", "sqr", "sqrt", "tan", "tanh", "tgamma", "trunc",
    "nonstrict", "min_defined", "extend", "constant", "select", "where", "array", "ExprArray", "Model",
    "Bound", "Root", "bound", "find_box", "roots", "Picture", "Plot", "Rendering", "plot", "render", "Cells",
    "Contour", "Interval", "Level", "Measure", "Mesh", "box", "capsule", "capsule_between", "circle", "cone",
    "cylinder", "diamond", "difference", "ellipsoid", "gyroid", "intersection", "plane", "polygon",
    "rectangle", "rounded_box", "schwarz_p", "sphere", "torus", "union", "Boundary", "Solution", "solve",
    "svg", "text", "thread", "from_mesh", "blobs", "balls", "beams",
    "Device", "devices", "shader_stubs", "splice_shader",
]
