zs_add_test(solve_api GPU)
zs_add_test(solve_cases GPU)
zs_add_test(solve_order GPU)
zs_add_test(solve_random GPU)
