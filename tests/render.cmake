# Tests of the ray tracer and the viewer.

zs_add_test(render_api render_api.c CUDA)
zs_add_test(render_surfaces render_surfaces.c CUDA)
zs_add_test(render_cases render_cases.c CUDA)
zs_add_test(render_random render_random.c LIBS MPFR::MPFR CUDA)
zs_add_test(render_twins render_twins.c CUDA)
zs_add_test(sdl_interface sdl_interface.c)
zs_add_python_test(cli_render CUDA)
zs_add_python_test(view)
