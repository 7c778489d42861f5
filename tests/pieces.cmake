# Tests of work in pieces, teams, MPI and cancelling.

zs_add_test(pieces pieces.c CUDA)
zs_add_test(size_limits size_limits.c CUDA)
zs_add_test(cancel cancel.c CUDA)
zs_add_python_test(cli_pieces CUDA)

if(TARGET zerosieve_mpi)
  zs_add_python_test(mpi CUDA)
  set_property(TEST mpi mpi_cuda APPEND PROPERTY ENVIRONMENT "ZEROSIEVE_MPI=$<TARGET_FILE:zerosieve_mpi>")
endif()
