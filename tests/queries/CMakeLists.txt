zs_add_test(explain)
zs_add_test(precision_formats)
zs_add_test(roots)
