zs_add_test(find_box)
zs_add_test(find_box_growth)
zs_add_test(find_box_random)
