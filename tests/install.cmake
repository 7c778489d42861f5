# What users install: the C++ header, the Python package, the prefix and the packages; and the manual's examples.

if(CMAKE_CXX_COMPILER)
  zs_add_test(operators operators.cpp)
  set_target_properties(test_operators PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
  target_compile_options(test_operators PRIVATE -Wall -Wextra -Wshadow -Wpedantic $<$<BOOL:${ZS_WERROR}>:-Werror>)
endif()

if(NOT ZS_INSTALL)
  return()
endif()

function(zs_test_needs name)
  foreach(test ${name} ${name}_cuda)
    if(TEST ${test})
      set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT "ZS_BUILD=${PROJECT_BINARY_DIR}" ${ARGN})
      set_property(TEST ${test} PROPERTY FIXTURES_REQUIRED python_site)
    endif()
  endforeach()
endfunction()

set(site "${CMAKE_CURRENT_BINARY_DIR}/site")
add_test(NAME python_site COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --component python --prefix "${site}")
set_tests_properties(python_site PROPERTIES FIXTURES_SETUP python_site)

# Python is not built with the sanitizer, whose runtime must be loaded first, and it frees little at its exit.
set(sanitized "")
if(ZS_SANITIZE MATCHES address)
  execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libasan.so OUTPUT_VARIABLE runtime
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(sanitized "LD_PRELOAD=${runtime}" ASAN_OPTIONS=detect_leaks=0)
endif()
foreach(name python_abi python_models python_meaning python_numpy python_calls)
  zs_add_python_test(${name})
  zs_test_needs(${name} "PYTHONPATH=${site}" ${sanitized})
endforeach()
zs_add_python_test(operation_names)
foreach(name python_results python_solve)
  zs_add_python_test(${name} CUDA)
  zs_test_needs(${name} "PYTHONPATH=${site}" ${sanitized})
endforeach()
zs_add_python_test(completion)

if(ZS_SANITIZE)
  return() # a user's program would not link
endif()
zs_add_python_test(manual CUDA)
zs_test_needs(manual "PYTHONPATH=${site}")
zs_add_python_test(install)
zs_test_needs(install)

option(ZS_TEST_PACKAGES "Also test FetchContent and pip, which build the library again and use the network" OFF)
if(ZS_TEST_PACKAGES)
  zs_add_python_test(packages)
  set_tests_properties(packages PROPERTIES COST 1000 TIMEOUT 2400)
endif()
