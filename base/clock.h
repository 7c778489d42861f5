#ifndef ZS_BASE_CLOCK_H
#define ZS_BASE_CLOCK_H

#include <time.h>

/* Milliseconds on a clock that never goes back. */
static inline double zs_now_ms(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

#endif
