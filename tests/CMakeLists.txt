find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

set(ZS_SHARED_MODELS "${PROJECT_SOURCE_DIR}/../shared/models" CACHE PATH
    "Where bear.vm and prospero.vm are; the tests that read them skip without it")
set(ZS_TEST_ENVIRONMENT "ZS_SHARED_MODELS=${ZS_SHARED_MODELS}" "ZS_SCENES=${PROJECT_SOURCE_DIR}/demos/scenes"
    "ZEROSIEVE_CACHE=${PROJECT_BINARY_DIR}/kernel-cache")

# zs_add_test(NAME SOURCE... [LIBS LIBRARY...] [CUDA]) makes a test program that sees the library's
# internals. With CUDA it runs a second time, as NAME_cuda, with ZS_TEST_DEVICE=cuda.
function(zs_add_test name)
  cmake_parse_arguments(test "CUDA" "" "LIBS" ${ARGN})
  add_executable(test_${name} ${test_UNPARSED_ARGUMENTS})
  target_link_libraries(test_${name} PRIVATE zerosieve_static ${test_LIBS})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${ZS_TEST_ENVIRONMENT}")
  if(test_CUDA)
    add_test(NAME ${name}_cuda COMMAND test_${name})
    set_tests_properties(${name}_cuda PROPERTIES SKIP_RETURN_CODE 77 LABELS cuda
                         ENVIRONMENT "${ZS_TEST_ENVIRONMENT};ZS_TEST_DEVICE=cuda")
  endif()
endfunction()

include(svna.cmake)
include(read.cmake)
include(engine.cmake)
include(cli.cmake)
include(words.cmake)
include(formats.cmake)
include(shapes.cmake)
include(features.cmake)
include(find_box.cmake)
include(field.cmake)
include(measure.cmake)
include(roots.cmake)
include(plot.cmake)
include(render.cmake)
include(precision.cmake)
include(pieces.cmake)
include(solver.cmake)
include(reliability.cmake)
include(install.cmake)

foreach(benchmark mesh_speed smoother_speed rates)
  add_executable(${benchmark} "${PROJECT_SOURCE_DIR}/bench/${benchmark}.c")
  target_link_libraries(${benchmark} PRIVATE zerosieve_static)
endforeach()
if(ZS_HAVE_CUDA)
  zs_embed(rates rates_files bench/rates.cu bench/rates.h)
endif()
