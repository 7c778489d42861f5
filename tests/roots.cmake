# Tests of automatic derivatives and of the root finder.

zs_add_test(gradient gradient.c LIBS MPFR::MPFR)
target_compile_options(test_gradient PRIVATE -O0)
zs_add_test(roots roots.c LIBS MPFR::MPFR)
zs_add_python_test(cli_roots)
