zs_add_test(gradient)
target_compile_options(test_gradient PRIVATE -O0)
zs_add_test(traits)
zs_add_test(tape_prune)
