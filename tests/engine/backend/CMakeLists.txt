if(ZS_HAVE_CUDA OR ZS_HAVE_VULKAN)
  zs_add_test(gpu_slices GPU)
endif()

if(ZS_HAVE_CUDA)
  zs_add_test(gpu_frames CUDA)
  zs_add_test(gpu_streams CUDA)
  zs_add_test(kernel_cache)
  zs_add_test(kernels_compile)
  zs_add_test(tuning)
  zs_set_gpu_properties(gpu_frames RUN_SERIAL ON COST 500) # it measures the whole card's memory
endif()

zs_add_test(soft_f64)
if(ZS_HAVE_VULKAN)
  add_subdirectory(vulkan)
endif()
