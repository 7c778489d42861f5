/* The floating-point environment that svna assumes: round-to-nearest, subnormals on, no traps. Every entry
 * point that computes, and every worker, sets it; entry points give the caller's back. */
#ifndef ZS_BASE_FPENV_H
#define ZS_BASE_FPENV_H

#include <fenv.h>

/* Out of line, so that a compiler keeps calls on their side of the change. */
fenv_t zs_fpenv_enter(void);
void zs_fpenv_leave(const fenv_t *saved);

/* Holds that environment until the end of the enclosing block. Arithmetic belongs in the functions that the
 * block calls. */
#define ZS_FPENV_SCOPE                                                                                       \
    const fenv_t zs_saved_fpenv __attribute__((cleanup(zs_fpenv_leave), unused)) = zs_fpenv_enter()

#endif
