zs_add_test(digits)
