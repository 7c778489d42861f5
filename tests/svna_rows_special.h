/* The rows of SVNA_SPECIAL_OPS. */
#ifndef ZS_TESTS_SVNA_ROWS_SPECIAL_H
#define ZS_TESTS_SVNA_ROWS_SPECIAL_H

#include "tests/svna_row.h"

#endif
