# Tests of numbers as text, of other programs reading our files, and of contours.

zs_add_test(digits write_digits.c)
zs_add_test(contour contour.c CUDA)
zs_add_python_test(cli_contour CUDA)
zs_add_python_test(large_svg)
zs_add_python_test(readers)
