# Tests of the engine and the mesher.

zs_add_test(engine_api engine_api.c CUDA)
zs_add_test(engine_aa engine_aa.c CUDA)
zs_add_test(engine_extremes engine_extremes.c)
zs_add_test(engine_direct engine_direct.c CUDA)
zs_add_test(engine_defaults engine_defaults.c CUDA)
zs_add_test(engine_soundness engine_soundness.c LIBS MPFR::MPFR CUDA)
zs_add_test(engine_pruning engine_pruning.c CUDA)
zs_add_test(engine_tightness engine_tightness.c)
zs_add_test(engine_twins engine_twins.c CUDA)
zs_add_test(mesh_closed mesh_closed.c LIBS MPFR::MPFR CUDA)
zs_add_test(random_sweep random_sweep.c LIBS MPFR::MPFR CUDA)
zs_add_test(mesh_surface mesh_surface.c CUDA)
zs_add_test(mesh_topology mesh_topology.c CUDA)
set_tests_properties(engine_soundness_cuda engine_twins_cuda engine_pruning_cuda PROPERTIES COST 300) # they compile the most
set_tests_properties(engine_api_cuda PROPERTIES RUN_SERIAL ON) # it fills the card
if(ZS_HAVE_CUDA)
  zs_add_test(kernels_compile kernels_compile.c)
  zs_add_test(kernel_cache kernel_cache.c)
  zs_add_test(tuning tuning.c)
  zs_add_test(gpu_frames gpu_frames.c CUDA)
  zs_add_test(gpu_slices gpu_slices.c CUDA)
  zs_add_test(gpu_streams gpu_streams.c CUDA)
  set_tests_properties(gpu_frames_cuda PROPERTIES RUN_SERIAL ON) # it measures the whole card's memory
endif()
