# Each demo is built as a user's program would be: plain C, against the shared library.
# tests/library/test_demos.py runs them and checks the files that they write.
foreach(demo hello_sphere quadtree_png octree_vtk direct_callback plot_enclosures plot_signs ray_surface ray_gallery
             heat_sink potential_flow)
  add_executable(${demo} ${demo}.c)
  target_link_libraries(${demo} PRIVATE zerosieve)
endforeach()
target_link_libraries(direct_callback PRIVATE svna)
target_link_libraries(potential_flow PRIVATE m)
target_compile_definitions(heat_sink PRIVATE MODELS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/models")
target_compile_definitions(ray_gallery PRIVATE GALLERY_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/gallery")

# This one calls Vulkan itself, so it links the loader. tests/python/test_python_shader.py runs it.
if(ZS_HAVE_VULKAN)
  find_library(ZS_VULKAN_LOADER vulkan)
endif()
if(ZS_HAVE_VULKAN AND ZS_VULKAN_LOADER)
  add_executable(shader_plot shader_plot.c)
  target_include_directories(shader_plot SYSTEM PRIVATE "${ZS_VULKAN_INCLUDE_DIR}")
  target_link_libraries(shader_plot PRIVATE zerosieve "${ZS_VULKAN_LOADER}")
endif()

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  add_executable(operators operators.cpp)
  target_link_libraries(operators PRIVATE zerosieve)
  set_target_properties(operators PROPERTIES CXX_STANDARD 17)
endif()

# This one needs svna's headers alone, and checks its own result.
if(ZS_HAVE_CUDA)
  add_executable(svna_kernel svna_kernel.cu)
  target_link_libraries(svna_kernel PRIVATE svna CUDA::cudart_static)
  add_test(NAME svna_kernel COMMAND svna_kernel)
  set_tests_properties(svna_kernel PROPERTIES SKIP_RETURN_CODE 77 LABELS "svna;cuda")
endif()
