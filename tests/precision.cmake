# Tests of auto precision, narrow formats and explanations.

zs_add_test(precision_auto precision_auto.c)
zs_add_test(precision_formats precision_formats.c LIBS MPFR::MPFR)
zs_add_test(explain explain.c LIBS MPFR::MPFR)
zs_add_python_test(cli_explain)
