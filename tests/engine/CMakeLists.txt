zs_add_test(engine_aa CUDA)
zs_add_test(engine_api CUDA)
zs_add_test(engine_defaults CUDA)
zs_add_test(engine_direct CUDA)
zs_add_test(engine_extremes)
zs_add_test(engine_pruning CUDA)
zs_add_test(engine_soundness CUDA)
zs_add_test(engine_tightness)
zs_add_test(engine_twins CUDA PARTS 4)
zs_add_test(pieces CUDA)
zs_add_test(precision_auto)
zs_add_test(size_limits CUDA)
zs_add_test(words_engine CUDA)
set_tests_properties(engine_soundness_cuda engine_pruning_cuda PROPERTIES COST 300) # they compile the most
set_tests_properties(engine_api_cuda PROPERTIES RUN_SERIAL ON COST 500) # it fills the card

if(ZS_HAVE_CUDA)
  add_subdirectory(backend)
endif()
