/* Every operation of svna in MPFR. This needs nothing else of the tests:
 *     row_exact(svna_rows[i], z, a, b, c, integer, mode)     for the i-th operation of SVNA_OPS
 *     row_exact(&row_sin, z, a, NULL, NULL, 0, mode) */
#ifndef ZS_TESTS_SVNA_SVNA_REFERENCE_H
#define ZS_TESTS_SVNA_SVNA_REFERENCE_H

#include "svna/operations.h"
#include "tests/svna/svna_row.h"

#include "tests/svna/rows/svna_rows_algebraic.h"
#include "tests/svna/rows/svna_rows_choice.h"
#include "tests/svna/rows/svna_rows_piecewise.h"
#include "tests/svna/rows/svna_rows_exponential.h"
#include "tests/svna/rows/svna_rows_circular.h"
#include "tests/svna/rows/svna_rows_special.h"

#define ROW_ADDRESS(CODE, name, SHAPE, ...) &row_##name,
static const row *const svna_rows[] __attribute__((unused)) = {SVNA_OPS(ROW_ADDRESS)};
#undef ROW_ADDRESS

#endif
