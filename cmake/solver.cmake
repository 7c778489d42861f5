# The Poisson solver. The bodies in solver/kernels/ are compiled once for the host and once for the GPU.

file(GLOB sources CONFIGURE_DEPENDS solver/*.c)
target_sources(zs_objects PRIVATE ${sources})
# No vector leaves that file, so it does not matter how other code would pass one.
set_source_files_properties(solver/runner_cpu.c PROPERTIES COMPILE_OPTIONS -Wno-psabi)
if(ZS_HAVE_CUDA)
  target_sources(zs_objects PRIVATE solver/runner_cuda.cu)
  # Two cells must get the same bits for the link between them.
  set_source_files_properties(solver/runner_cuda.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
endif()
