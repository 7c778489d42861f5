/* The rows of SVNA_PIECEWISE_OPS. */
#ifndef ZS_TESTS_SVNA_ROWS_PIECEWISE_H
#define ZS_TESTS_SVNA_ROWS_PIECEWISE_H

#include "tests/svna_row.h"

#endif
