# Tests of numbers as text, of other programs reading our files, and of contours.

zs_add_test(digits write_digits.c)
