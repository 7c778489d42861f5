#include "base/fpenv.h"

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

__attribute__((noinline)) fenv_t zs_fpenv_enter(void) {
    fenv_t saved;
    (void)fegetenv(&saved);
    (void)fesetenv(FE_DFL_ENV);
#ifdef __SSE2__
    /* C says nothing of flush-to-zero (bit 15) and denormals-are-zero (bit 6). */
    _mm_setcsr(_mm_getcsr() & ~0x8040u);
#endif
    return saved;
}

__attribute__((noinline)) void zs_fpenv_leave(const fenv_t *saved) {
    (void)fesetenv(saved);
}
