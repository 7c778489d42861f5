"""The C library and its prototypes. ctypes releases the GIL for every call."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from typing import Any

from . import _structs as c
from ._errors import BY_STATUS, Error
from ._files import LIBRARY, offer_nvrtc

if not LIBRARY.exists():
    raise ImportError(f"{LIBRARY} is missing: this is zerosieve's source, which pip must build and install")
offer_nvrtc()
lib = ctypes.CDLL(str(LIBRARY))


def check(status: int) -> None:
    if status:
        raise BY_STATUS.get(status, Error)(lib.zs_error_message().decode(errors="replace"))


# Each letter is an argument: any pointer, text, an int, a size_t, a uint64_t or a double.
ARGUMENTS = {"p": c_void_p, "t": c_char_p, "i": c_int, "s": c_size_t, "u": c_uint64, "d": c_double}
STATUS = c_int

PROTOTYPES: dict[str, tuple[Any, str]] = {
    "zs_error_message": (c_char_p, ""),
    "zs_version": (c_char_p, ""),
    "zs_set_loading_progress": (None, "pp"),
    "zs_model_trace": (STATUS, "ppp"),
    "zs_model_parse": (STATUS, "ptsp"),
    "zs_model_load": (STATUS, "ptp"),
    "zs_model_destroy": (None, "p"),
    "zs_model_dimension": (c_int, "p"),
    "zs_model_operations": (c_size_t, "p"),
    "zs_model_box": (c_char_p, "p"),
    "zs_model_level": (c_int, "p"),
    "zs_model_cell_size": (c_double, "p"),
    "zs_model_relation": (c_int, "p"),
    "zs_model_parameter": (c_char_p, "psp"),
    "zs_find_box_with": (STATUS, "ppippp"),
    "zs_blobs_create": (STATUS, "pippps"),
    "zs_beams_create": (STATUS, "pppspsd"),
    "zs_beams_load": (STATUS, "ptdd"),
    "zs_data_destroy": (None, "p"),
    "zs_field_create_from": (STATUS, "pppppi"),
    "zs_data_from_text": (STATUS, "ptdti"),
    "zs_data_load_svg": (STATUS, "pt"),
    "zs_data_create_mesh": (STATUS, "ppsps"),
    "zs_data_load_mesh": (STATUS, "pt"),
    "zs_field_load": (STATUS, "ptt"),
    "zs_field_destroy": (None, "p"),
    "zs_engine_create": (STATUS, "ppp"),
    "zs_engine_destroy": (None, "p"),
    "zs_engine_get_info": (POINTER(c.zs_engine_info), "p"),
    "zs_engine_set_parameter": (STATUS, "ptd"),
    "zs_engine_descend": (STATUS, "pi"),
    "zs_engine_level_stats": (POINTER(c.zs_level_stats), "pi"),
    "zs_engine_cells": (STATUS, "pipp"),
    "zs_engine_device_cells": (STATUS, "pipp"),
    "zs_engine_digest": (STATUS, "pp"),
    "zs_engine_evaluate": (STATUS, "ppsp"),
    "zs_cells_write": (STATUS, "ptp"),
    "zs_bound": (STATUS, "ppppp"),
    "zs_bound_within": (STATUS, "ppdppp"),
    "zs_mesh_prepare_options": (c_bool, "ppp"),
    "zs_mesh_create": (STATUS, "ppp"),
    "zs_mesh_destroy": (None, "p"),
    "zs_mesh_get_info": (POINTER(c.zs_mesh_info), "p"),
    "zs_mesh_arrays": (STATUS, "ppp"),
    "zs_mesh_device_arrays": (STATUS, "ppp"),
    "zs_mesh_normals": (STATUS, "pp"),
    "zs_mesh_device_normals": (STATUS, "pp"),
    "zs_mesh_volume": (STATUS, "pp"),
    "zs_mesh_write": (STATUS, "ptp"),
    "zs_contour_create": (STATUS, "ppp"),
    "zs_contour_destroy": (None, "p"),
    "zs_contour_get_info": (POINTER(c.zs_contour_info), "p"),
    "zs_contour_polyline": (c_void_p, "pupp"),
    "zs_contour_write": (STATUS, "ptp"),
    "zs_measure_create": (STATUS, "ppp"),
    "zs_measure_destroy": (None, "p"),
    "zs_measure_get_info": (POINTER(c.zs_measure_info), "p"),
    "zs_equations_parse": (STATUS, "pptsp"),
    "zs_equations_load": (STATUS, "pptp"),
    "zs_roots_find": (STATUS, "ppsp"),
    "zs_roots_destroy": (None, "p"),
    "zs_roots_count": (c_size_t, "p"),
    "zs_roots_get": (POINTER(c.zs_root), "ps"),
    "zs_plot_level_for": (c_int, "i"),
    "zs_plot_create": (STATUS, "ppp"),
    "zs_plot_destroy": (None, "p"),
    "zs_plot_get_info": (POINTER(c.zs_plot_info), "p"),
    "zs_plot_get_picture": (STATUS, "pp"),
    "zs_plot_write": (STATUS, "pt"),
    "zs_check_distinct_outputs": (STATUS, "pps"),
    "zs_picture_write": (STATUS, "pt"),
    "zs_scene_create": (STATUS, "pp"),
    "zs_scene_destroy": (None, "p"),
    "zs_scene_add": (STATUS, "ppp"),
    "zs_scene_frame": (STATUS, "pp"),
    "zs_scene_render": (STATUS, "pp"),
    "zs_scene_picture": (STATUS, "pp"),
    "zs_scene_depths": (STATUS, "pp"),
    "zs_scene_device_arrays": (STATUS, "ppp"),
    "zs_scene_get_info": (POINTER(c.zs_scene_info), "p"),
    "zs_devices_find": (STATUS, "p"),
    "zs_devices_destroy": (None, "p"),
    "zs_devices_count": (c_size_t, "p"),
    "zs_devices_get": (POINTER(c.zs_device_info), "ps"),
    "zs_shader_stubs": (c_char_p, ""),
    "zs_shader_splice": (STATUS, "ppspp"),
    "zs_shader_splice_file": (STATUS, "ptpp"),
    "zs_shader_destroy": (None, "p"),
    "zs_shader_code": (c_void_p, "pp"),
    "zs_solve_grid": (STATUS, "pp"),
    "zs_solution_create": (STATUS, "ppp"),
    "zs_solution_destroy": (None, "p"),
    "zs_solution_get_info": (POINTER(c.zs_solution_info), "p"),
    "zs_solution_read": (STATUS, "pppp"),
    "zs_solution_sample": (STATUS, "ppspp"),
    "zs_solution_draw": (STATUS, "ppp"),
    "zs_solution_write": (STATUS, "ptp"),
}

for _name, (_result, _letters) in PROTOTYPES.items():
    _function = getattr(lib, _name)
    _function.restype, _function.argtypes = _result, [ARGUMENTS[letter] for letter in _letters]
del _name, _result, _letters, _function
