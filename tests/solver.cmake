# Tests of the Poisson solver, and the program that times its smoother.

zs_add_test(solve_order solve_order.c CUDA)
zs_add_test(solve_cases solve_cases.c CUDA)
zs_add_test(solve_random solve_random.c CUDA)
zs_add_test(solve_api solve_api.c CUDA)
zs_add_python_test(cli_solve CUDA)

add_executable(smoother_speed "${PROJECT_SOURCE_DIR}/bench/smoother_speed.c")
target_link_libraries(smoother_speed PRIVATE zerosieve_static)
