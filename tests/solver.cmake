# Tests of the Poisson solver.

zs_add_test(solve_order solve_order.c CUDA)
zs_add_test(solve_cases solve_cases.c CUDA)
zs_add_test(solve_random solve_random.c CUDA)
zs_add_test(solve_api solve_api.c CUDA)
zs_add_python_test(cli_solve CUDA)
