zs_add_test(gpu_frames CUDA)
zs_add_test(gpu_slices CUDA)
zs_add_test(gpu_streams CUDA)
zs_add_test(kernel_cache)
zs_add_test(kernels_compile)
zs_add_test(soft_f64)
zs_add_test(tuning)
set_tests_properties(gpu_frames_cuda PROPERTIES RUN_SERIAL ON COST 500) # it measures the whole card's memory
