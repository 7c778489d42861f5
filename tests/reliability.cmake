# Every kind of job, with failing allocations and writes, on several threads, and in strange environments.

zs_add_test(threads threads.c CUDA)
zs_add_test(environment environment.c CUDA)
set_property(TEST environment environment_cuda APPEND PROPERTY ENVIRONMENT "LOCPATH=${locales}")

# Renaming reaches the library's own calls alone. The linker's --wrap would also catch the CUDA runtime's.
set(renames malloc calloc realloc strdup strndup posix_memalign free pthread_create cudaMalloc cudaMallocHost cudaFree
            cudaFreeHost write close rename linkat)
list(TRANSFORM renames REPLACE "(.+)" "--redefine-sym=\\1=faulty_\\1")
set(faulty "${CMAKE_CURRENT_BINARY_DIR}/libfaulty.a")
add_custom_command(OUTPUT "${faulty}" COMMAND "${CMAKE_OBJCOPY}" ${renames} $<TARGET_FILE:zerosieve_static> "${faulty}"
                   DEPENDS zerosieve_static VERBATIM)
zs_add_test(faults faults.c "${faulty}" CUDA)
set_property(TARGET test_faults PROPERTY LINK_LIBRARIES "${faulty}" zs_settings)
