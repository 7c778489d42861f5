find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)

set(ZS_SHARED_MODELS "${PROJECT_SOURCE_DIR}/../shared/models" CACHE PATH
    "Where bear.vm and prospero.vm are; the tests that read them skip without it")
set(ZS_TEST_ENVIRONMENT "ZS_SHARED_MODELS=${ZS_SHARED_MODELS}" "ZS_SCENES=${PROJECT_SOURCE_DIR}/demos/scenes"
    "ZEROSIEVE_CACHE=${PROJECT_BINARY_DIR}/kernel-cache" "ZS_BUILD=${PROJECT_BINARY_DIR}")
if(ZS_SANITIZE MATCHES address)
  list(APPEND ZS_TEST_ENVIRONMENT
       "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/foreign_leaks.txt:print_suppressions=0")
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
endif()

# A locale with a decimal comma is compiled here, because few machines have one.
set(locales "${CMAKE_CURRENT_BINARY_DIR}/locales")
if(NOT EXISTS "${locales}")
  file(MAKE_DIRECTORY "${locales}")
  execute_process(COMMAND localedef -i de_DE -f ISO-8859-1 "${locales}/de_DE" OUTPUT_QUIET ERROR_QUIET)
endif()

# zs_register_test(NAME COMMAND WORD... [GPU | CUDA] [PARTS COUNT] [PACKAGE] [ENVIRONMENT SETTING...])
# With GPU the test runs again as NAME_cuda and, in a build with Vulkan, as NAME_vulkan. Those runs have their device as
# their label and in ZS_TEST_DEVICE. CUDA adds only the first. PARTS divides each into NAME_0_cuda and so on, so that its
# kernels compile side by side. With PACKAGE the test needs the Python package, which the test python_site installs.
function(zs_register_test name)
  cmake_parse_arguments(test "GPU;CUDA;PACKAGE" "PARTS" "COMMAND;ENVIRONMENT" ${ARGN})
  set(stems ${name})
  if(test_PARTS)
    set(stems "")
    math(EXPR last "${test_PARTS} - 1")
    foreach(part RANGE ${last})
      list(APPEND stems ${name}_${part})
    endforeach()
  endif()
  set(names ${name})
  foreach(stem IN LISTS stems)
    if(test_GPU OR test_CUDA)
      list(APPEND names ${stem}_cuda)
    endif()
    if(test_GPU AND ZS_HAVE_VULKAN)
      list(APPEND names ${stem}_vulkan)
    endif()
  endforeach()
  foreach(each IN LISTS names)
    add_test(NAME ${each} COMMAND ${test_COMMAND})
    set_property(TEST ${each} PROPERTY SKIP_RETURN_CODE 77)
    set_property(TEST ${each} PROPERTY ENVIRONMENT ${ZS_TEST_ENVIRONMENT} ${test_ENVIRONMENT})
    if(test_PACKAGE)
      set_property(TEST ${each} PROPERTY FIXTURES_REQUIRED python_site)
    endif()
    if(each MATCHES "_(cuda|vulkan)$")
      set_property(TEST ${each} PROPERTY LABELS ${CMAKE_MATCH_1})
      set_property(TEST ${each} APPEND PROPERTY ENVIRONMENT ZS_TEST_DEVICE=${CMAKE_MATCH_1})
    endif()
    if(test_PARTS AND each MATCHES "_([0-9]+)_(cuda|vulkan)$")
      set_property(TEST ${each} APPEND PROPERTY ENVIRONMENT ZS_TEST_PARTS=${test_PARTS} ZS_TEST_PART=${CMAKE_MATCH_1})
      set_property(TEST ${each} PROPERTY COST 300)
    endif()
  endforeach()
endfunction()

# zs_set_gpu_properties(NAME PROPERTY VALUE...) sets properties of a test's runs on GPUs.
function(zs_set_gpu_properties name)
  foreach(each ${name}_cuda ${name}_vulkan)
    if(TEST ${each})
      set_tests_properties(${each} PROPERTIES ${ARGN})
    endif()
  endforeach()
endfunction()

# zs_add_test(NAME [SOURCE...] [GPU | CUDA] [PARTS COUNT] [ENVIRONMENT SETTING...]) makes a test program that sees the
# library's internals. Its source is NAME.c unless others are given.
function(zs_add_test name)
  cmake_parse_arguments(test "GPU;CUDA" "PARTS" "ENVIRONMENT" ${ARGN})
  if(NOT test_UNPARSED_ARGUMENTS)
    set(test_UNPARSED_ARGUMENTS ${name}.c)
  endif()
  add_executable(test_${name} ${test_UNPARSED_ARGUMENTS})
  target_link_libraries(test_${name} PRIVATE zerosieve_static)
  list(REMOVE_ITEM ARGN ${test_UNPARSED_ARGUMENTS})
  zs_register_test(${name} ${ARGN} COMMAND test_${name})
endfunction()

# zs_add_python_test(NAME [GPU | CUDA] [PACKAGE] [ENVIRONMENT SETTING...]) runs test_NAME.py.
function(zs_add_python_test name)
  set(python_path "${PROJECT_SOURCE_DIR}/tests/support")
  if(PACKAGE IN_LIST ARGN)
    string(APPEND python_path ":${PROJECT_BINARY_DIR}/tests/site")
  endif()
  zs_register_test(${name} ${ARGN} COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py"
                   ENVIRONMENT "PYTHONPATH=${python_path}" "ZEROSIEVE=$<TARGET_FILE:zerosieve_program>"
                   "ZS_DEMOS=$<TARGET_FILE_DIR:hello_sphere>")
endfunction()

foreach(folder svna base geometry engine meshing queries render solver library cli)
  add_subdirectory(${folder})
endforeach()
if(ZS_INSTALL)
  add_subdirectory(python)
endif()
if(ZS_INSTALL AND NOT ZS_SANITIZE) # under a sanitizer, a user's program would not link
  add_subdirectory(docs)
  add_subdirectory(packaging)
endif()

# These are built in every configuration so that they keep compiling. fuzz/run links them with libFuzzer.
file(GLOB sources CONFIGURE_DEPENDS fuzz/*.c)
add_library(fuzz_targets OBJECT ${sources})
target_link_libraries(fuzz_targets PRIVATE zs_settings)

foreach(benchmark mesh_speed read_mesh smoother_speed rates)
  add_executable(${benchmark} "${PROJECT_SOURCE_DIR}/bench/${benchmark}.c")
  target_link_libraries(${benchmark} PRIVATE zerosieve_static)
endforeach()
if(ZS_HAVE_CUDA)
  zs_embed(rates rates_files bench/rates.cu bench/rates.h)
endif()
