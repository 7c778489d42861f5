# Tests of volumes and centres of mass.

zs_add_test(measure_fill measure_fill.c LIBS MPFR::MPFR)
zs_add_test(measure_shapes measure_shapes.c CUDA)
zs_add_test(measure_random measure_random.c LIBS MPFR::MPFR CUDA)
zs_add_python_test(cli_measure CUDA)
