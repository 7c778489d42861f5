# Tests of auto precision, narrow formats and explanations.

zs_add_test(precision_auto precision_auto.c)
