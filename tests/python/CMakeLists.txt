add_test(NAME python_site COMMAND "${CMAKE_COMMAND}" --install "${PROJECT_BINARY_DIR}" --component python
         --prefix "${PROJECT_BINARY_DIR}/tests/site")
set_tests_properties(python_site PROPERTIES FIXTURES_SETUP python_site)

# Python is not built with the sanitizer, whose runtime must be loaded first, and it frees little at its exit.
set(sanitized "")
if(ZS_SANITIZE MATCHES address)
  execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=libasan.so OUTPUT_VARIABLE runtime
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(sanitized "LD_PRELOAD=${runtime}" ASAN_OPTIONS=detect_leaks=0)
endif()
foreach(name python_abi python_models python_meaning python_numpy python_calls python_devices python_shader)
  zs_add_python_test(${name} PACKAGE ENVIRONMENT ${sanitized})
endforeach()
foreach(name python_results python_solve python_from_mesh python_sums)
  zs_add_python_test(${name} GPU PACKAGE ENVIRONMENT ${sanitized})
endforeach()
