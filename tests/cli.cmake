# Tests of the program, the files that it writes and the demos.

# zs_add_python_test(NAME [CUDA]) runs test_NAME.py. CUDA is as for zs_add_test.
function(zs_add_python_test name)
  cmake_parse_arguments(test "CUDA" "" "" ${ARGN})
  set(command "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
  set(environment ${ZS_TEST_ENVIRONMENT} "ZEROSIEVE=$<TARGET_FILE:zerosieve_program>"
      "ZS_DEMOS=$<TARGET_FILE_DIR:hello_sphere>")
  add_test(NAME ${name} COMMAND ${command})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")
  if(test_CUDA)
    add_test(NAME ${name}_cuda COMMAND ${command})
    set_tests_properties(${name}_cuda PROPERTIES SKIP_RETURN_CODE 77 LABELS cuda
                         ENVIRONMENT "${environment};ZS_TEST_DEVICE=cuda")
  endif()
endfunction()

zs_add_python_test(cli)
zs_add_python_test(cli_models)
zs_add_python_test(cli_features)
zs_add_python_test(cli_commands CUDA)
zs_add_python_test(cli_bound CUDA)
zs_add_python_test(cli_meaning CUDA)
zs_add_python_test(cli_breaks CUDA)
zs_add_python_test(files CUDA)
zs_add_python_test(files_whole)
zs_add_python_test(files_distinct)
zs_add_python_test(vtk_reads CUDA)
zs_add_python_test(demos)

zs_add_test(write test_write.c)

# The same again under a locale with a decimal comma, which is compiled here because few machines have one.
set(locales "${CMAKE_CURRENT_BINARY_DIR}/locales")
if(NOT EXISTS "${locales}")
  file(MAKE_DIRECTORY "${locales}")
  execute_process(COMMAND localedef -i de_DE -f ISO-8859-1 "${locales}/de_DE" OUTPUT_QUIET ERROR_QUIET)
endif()
add_test(NAME write_locale COMMAND test_write de_DE)
set_tests_properties(write_locale PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "LOCPATH=${locales}")
