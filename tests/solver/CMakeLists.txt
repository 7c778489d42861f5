zs_add_test(solve_api CUDA)
zs_add_test(solve_cases CUDA)
zs_add_test(solve_order CUDA)
zs_add_test(solve_random CUDA)
