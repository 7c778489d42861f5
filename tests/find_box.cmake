# Tests of finding a box.

zs_add_test(find_box find_box.c)
zs_add_test(find_box_growth find_box_growth.c)
zs_add_test(find_box_random find_box_random.c LIBS MPFR::MPFR)
zs_add_python_test(cli_find_box)
