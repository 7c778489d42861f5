# What holds for the library as a whole: every kind of job, and its public headers.

zs_add_test(cancel GPU)
zs_add_python_test(demos)
zs_add_python_test(operation_names)
zs_add_test(threads GPU)
zs_add_test(environment GPU ENVIRONMENT "LOCPATH=${locales}")

# Renaming reaches the library's own calls alone. The linker's --wrap would also catch the CUDA runtime's.
set(renames malloc calloc realloc strdup strndup posix_memalign free pthread_create cudaMalloc cudaMallocHost cudaFree
            cudaFreeHost write close rename linkat)
list(TRANSFORM renames REPLACE "(.+)" "--redefine-sym=\\1=faulty_\\1")
set(faulty "${CMAKE_CURRENT_BINARY_DIR}/libfaulty.a")
add_custom_command(OUTPUT "${faulty}" COMMAND "${CMAKE_OBJCOPY}" ${renames} $<TARGET_FILE:zerosieve_static> "${faulty}"
                   DEPENDS zerosieve_static VERBATIM)
zs_add_test(faults faults.c "${faulty}" GPU)
set_property(TARGET test_faults PROPERTY LINK_LIBRARIES "${faulty}" zs_settings)

if(CMAKE_CXX_COMPILER)
  zs_add_test(operators operators.cpp)
  set_target_properties(test_operators PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)
  target_compile_options(test_operators PRIVATE -Wall -Wextra -Wshadow -Wpedantic $<$<BOOL:${ZS_WERROR}>:-Werror>)
endif()
