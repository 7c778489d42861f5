"""svna and models in the caller's own Vulkan shaders. docs/spirv.md is the manual."""

from __future__ import annotations

import os
from ctypes import byref, c_size_t, string_at

from .. import _convert as convert
from .. import _structs as c
from .._calls import Handle
from .._errors import BadInputError
from .._library import check, lib
from .._model import ModelLike, Params, as_model


def shader_stubs() -> str:
    """The GLSL that declares the stubs, for a shader to include."""
    return str(lib.zs_shader_stubs().decode())


def splice_shader(
    spirv: bytes | str | os.PathLike[str],
    model: ModelLike | None = None,
    *,
    params: Params | None = None,
    fused_fma: bool = False,
) -> bytes:
    """Replaces the stubs that a compiled shader calls. It is given as bytes, or as the path of a file.

    With `fused_fma` the code is faster, but is rigorous only on a device whose fma is fused.
    """
    if params and model is None:
        raise BadInputError("params need a model")
    handle = None if model is None else as_model(model, params)._handle
    shader, options = Handle(lib.zs_shader_destroy), c.zs_shader_options(fused_fma=fused_fma)
    if isinstance(spirv, (str, os.PathLike)):
        check(lib.zs_shader_splice_file(shader.out, convert.path(spirv), handle, byref(options)))
    else:
        code = memoryview(spirv).tobytes()
        check(lib.zs_shader_splice(shader.out, code, len(code), handle, byref(options)))
    size = c_size_t()
    return string_at(lib.zs_shader_code(shader, byref(size)), size.value)
