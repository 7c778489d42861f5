"""The structs of the C headers. A test holds their layouts and defaults to the compiler's."""

from __future__ import annotations

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from typing import Any

Vector = c_double * 3
ZS_INITIALISED = 0x5A534F50
ZS_UNSET_END = 1 + 2**-52
ZS_UNSET_LEVEL = -1


def fields(**types: Any) -> list[tuple[str, Any]]:
    return list(types.items())


class OptionStruct(Structure):
    """Starts as its zs_default_*() function would have it."""

    def __init__(self, **values: Any) -> None:
        super().__init__(initialised=ZS_INITIALISED, **{**getattr(self, "defaults", {}), **values})


class zs_progress(Structure):
    _fields_ = fields(level=c_int, last_level=c_int, done=c_uint64, total=c_uint64)


# C also passes `user`, which every Linux calling convention lets a function ignore. See _calls.py for why.
ProgressCallback = CFUNCTYPE(c_bool, POINTER(zs_progress))

# A zs_expr is two 32-bit integers, which travel in one register. ctypes lets no callback return a struct.
zs_expr = c_uint64
TracedCallback = CFUNCTYPE(zs_expr, zs_expr, zs_expr, zs_expr, c_void_p)

# fmt: off


class zs_options(OptionStruct):
    _fields_ = fields(
        initialised=c_uint32, lo=Vector, hi=Vector, box=c_char_p, dimension=c_int, level=c_int,
        cell_size=c_double, forms=c_int, rounding=c_int, precision=c_int, device=c_int, threads=c_int,
        keep_inside=c_bool, max_cells=c_uint64, memory=c_uint64, cuda_stream=c_void_p,
        progress=ProgressCallback, progress_user=c_void_p, flags=c_uint64, team=c_void_p)
    defaults = {"lo": (-ZS_UNSET_END,) * 3, "hi": (ZS_UNSET_END,) * 3, "level": ZS_UNSET_LEVEL}


class zs_read_options(OptionStruct):
    _fields_ = fields(
        initialised=c_uint32, syntax=c_int, name=c_char_p, parameters=POINTER(c_char_p),
        parameter_count=c_size_t, folder=c_char_p, flags=c_uint64)


class zs_write_options(OptionStruct):
    _fields_ = fields(
        initialised=c_uint32, ascii=c_bool, image_size=c_int, units=c_int, progress=ProgressCallback,
        progress_user=c_void_p)


class zs_shader_options(OptionStruct):
    _fields_ = fields(initialised=c_uint32, fused_fma=c_bool)


class zs_device_info(Structure):
    _fields_ = fields(
        device=c_int, number=c_int, name=c_char * 256, refusal=c_char * 512, memory=c_uint64, software=c_bool,
        selected=c_bool, automatic=c_bool, roundings=c_uint32, forms=c_uint32, hardware_f64=c_bool,
        fused_fma=c_bool, flushes_subnormals=c_bool, double_words=c_bool)


class zs_engine_info(Structure):
    _fields_ = fields(
        dimension=c_int, target_level=c_int, level=c_int, lo=Vector, hi=Vector, root=Vector, forms=c_int,
        rounding=c_int, device=c_int, device_name=c_char_p, threads=c_int, startup_ms=c_double,
        setup_ms=c_double)


class zs_level_stats(Structure):
    _fields_ = fields(level=c_int, precision=c_int, cells=c_uint64, inside=c_uint64, ms=c_double)


class zs_mesh_options(OptionStruct):
    _fields_ = fields(
        initialised=c_uint32, open=c_bool, plain=c_bool, flags=c_uint64, simplify=c_double, visit=c_void_p,
        visit_user=c_void_p, keep_beside=c_char_p, tolerance=c_double)


class zs_mesh_info(Structure):
    _fields_ = fields(
        vertices=c_uint64, triangles=c_uint64, vertex_type=c_int, level=c_int, rounding=c_int, open=c_bool,
        cells=c_uint64, unresolved_cells=c_uint64, topology_proven=c_bool, ms=c_double, stray_cells=c_uint64,
        stray_lo=Vector, stray_hi=Vector, in_pieces=c_bool, tolerance=c_double, tolerance_proven=c_bool,
        parts=c_uint64, voids=c_uint64, area=c_double, tolerance_loosened=c_bool, voxels=c_uint64 * 3,
        voxel_sides=Vector)


class zs_contour_options(OptionStruct):
    _fields_ = fields(initialised=c_uint32, flags=c_uint64, tolerance=c_double)


class zs_contour_info(Structure):
    _fields_ = fields(
        vertices=c_uint64, polylines=c_uint64, loops=c_uint64, area=c_double, lo=c_double * 2,
        hi=c_double * 2, level=c_int, rounding=c_int, open=c_bool, cells=c_uint64, ms=c_double,
        tolerance=c_double, tolerance_proven=c_bool, tolerance_loosened=c_bool, unresolved_cells=c_uint64,
        stray_lo=c_double * 2, stray_hi=c_double * 2, parts=c_uint64, voids=c_uint64,
        pixels=c_uint64 * 2, pixel_sides=c_double * 2)


class zs_measure_options(OptionStruct):
    _fields_ = fields(initialised=c_uint32, tolerance=c_double)


class zs_bracket(Structure):
    _fields_ = fields(lo=c_double, hi=c_double)


class zs_measure_info(Structure):
    _fields_ = fields(volume=zs_bracket, centre=zs_bracket * 3, level=c_int)


class zs_root(Structure):
    _fields_ = fields(lo=Vector, hi=Vector, status=c_int)


class zs_field_options(OptionStruct):
    _fields_ = fields(initialised=c_uint32, type=c_int, counts=c_size_t * 3, origin=Vector, spacing=Vector)
    defaults = {"counts": (1, 1, 1), "spacing": (1, 1, 1)}


class zs_picture(Structure):
    _fields_ = fields(width=c_int, height=c_int, pixels=c_void_p, title=c_char_p)


class zs_plot_options(OptionStruct):
    _fields_ = fields(
        initialised=c_uint32, mode=c_int, width=c_int, height=c_int, pieces=c_int, refinement=c_int,
        title=c_char_p, flags=c_uint64)
    defaults = {"pieces": -1, "refinement": -1}


class zs_plot_info(Structure):
    _fields_ = fields(
        mode=c_int, level=c_int, cells=c_uint64, lo=c_double * 2, hi=c_double * 2, columns=c_int, rows=c_int,
        signs=c_void_p)


class zs_object_options(OptionStruct):
    _fields_ = fields(initialised=c_uint32, lo=Vector, hi=Vector, box=c_char_p, colour=c_int64)
    defaults = {"colour": -1}


class zs_render_options(OptionStruct):
    _fields_ = fields(
        initialised=c_uint32, width=c_int, height=c_int, mode=c_int, method=c_int, samples=c_int,
        most_steps=c_int, eye=Vector, target=Vector, up=Vector, degrees=c_double, light=Vector,
        floor=c_double, tolerance=c_double, frames=c_uint64, flags=c_uint64)
    defaults = {"width": 1024, "height": 768, "samples": 1, "up": (0, 0, 1), "degrees": 35, "frames": 1}


class zs_scene_info(Structure):
    _fields_ = fields(
        samples=c_int, steps=c_uint64, hits=c_uint64, exhausted=c_uint64, tolerance=c_double, precision=c_int,
        ms=c_double, forms=c_int, rounding=c_int, device=c_int)


class zs_quantity(Structure):
    _fields_ = fields(kind=c_int, number=c_double, data=c_void_p, count=c_size_t, function=c_void_p)


class zs_condition(Structure):
    _fields_ = fields(kind=c_int, value=zs_quantity, transfer=zs_quantity)


class zs_solve_options(OptionStruct):
    _fields_ = fields(
        initialised=c_uint32, source=zs_quantity, conductivity=zs_quantity, conditions=zs_condition * 7,
        otherwise=zs_condition, exact=POINTER(zs_quantity), tolerance=c_double, norm=c_int, method=c_int,
        max_cycles=c_uint64)
    defaults = {"conductivity": zs_quantity(number=1)}


class zs_solution_info(Structure):
    _fields_ = fields(
        dimension=c_int, level=c_int, counts=c_uint64 * 3, lo=Vector, hi=Vector, spacing=Vector,
        unknowns=c_uint64, method=c_int, cycles=c_int, residual=c_double, residuals=POINTER(c_double),
        least=c_double, greatest=c_double, mean=c_double, areas=c_double * 7, inflows=c_double * 7,
        floating_parts=c_uint64, imbalance=c_double, max_error=c_double, ms=c_double)


class zs_slice_options(OptionStruct):
    _fields_ = fields(
        initialised=c_uint32, at=c_double, axis=c_int, isolines=c_int, streamlines=c_int, width=c_int,
        height=c_int, title=c_char_p)
    defaults = {"at": float("nan"), "axis": 2, "isolines": 12}


# fmt: on

ZS_IN_PIECES = 2
ZS_RARE_PROGRESS = 4
ZS_FOR_SOLVING = 8
ZS_DECLARED_LEVEL = 16
ZS_MESH_SHARP, ZS_MESH_AUTO_LEVEL = 1, 2
ZS_CONTOUR_OPEN = 1
ZS_PLOT_BARE = 1
ZS_RENDER_NO_SHADOWS, ZS_RENDER_NO_FLOOR, ZS_RENDER_FLOOR_AT = 1, 2, 4
ZS_READ_SPARE_PARAMETERS = 2
ZS_SET_SOLID, ZS_SET_ZEROS = 0, 1
ZS_LIST_ACTIVE = 0
ZS_TARGET_LEVEL = -1

# The words of each enum, in order, by the prefix of its constants.
WORDS = {
    "FORMS": ("af1", "interval", "aa"),
    "ROUNDING": ("native", "emulated", "ignore"),
    "PRECISION": ("auto", "f32", "f64", "f32x2", "f64x2"),
    "DEVICE": ("auto", "cpu", "cuda", "vulkan"),
    "DEFINED": ("everywhere", "maybe", "nowhere"),
    "ROOT": ("possible", "exists", "unique"),
    "RELATION": ("none", "equation", "inequality"),
    "PLOT": ("auto", "graph", "curve", "region", "signs", "tree"),
    "RENDER": ("shaded", "normals", "steps"),
    "MARCH": ("window", "sign"),
    "SAMPLE": ("f32", "f64", "u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "f16"),
    "QUANTITY": ("number", "formula", "model", "callback", "array"),
    "CONDITION": ("none", "dirichlet", "neumann", "robin", "periodic"),
    "NORM": ("l2", "l1", "max"),
}
SOLVE_METHODS = ("auto", "v", "fmg", "cg")
UNITS = ("mm", "um", "cm", "m", "in", "ft")
