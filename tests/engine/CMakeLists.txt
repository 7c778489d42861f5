zs_add_test(engine_aa CUDA)
zs_add_test(engine_api GPU)
zs_add_test(engine_defaults GPU)
zs_add_test(engine_direct CUDA)
zs_add_test(engine_extremes)
zs_add_test(engine_pruning GPU)
zs_add_test(engine_soundness GPU)
zs_add_test(engine_tightness)
zs_add_test(engine_twins GPU PARTS 4)
zs_add_test(pieces GPU)
zs_add_test(precision_auto)
zs_add_test(size_limits GPU)
zs_add_test(words_engine GPU)
zs_set_gpu_properties(engine_soundness COST 300) # these two compile the most
zs_set_gpu_properties(engine_pruning COST 300)
zs_set_gpu_properties(engine_api RUN_SERIAL ON COST 500) # it fills the card

add_subdirectory(backend)
