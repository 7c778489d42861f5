/* How the library reports failure: a status, and a message kept for the calling thread. */
#ifndef ZS_BASE_ERROR_H
#define ZS_BASE_ERROR_H

#include "zerosieve/core.h"

/* Sets the thread's message. The arguments may include zs_error_message(), to add a place to it. */
ZS_LINKAGE void zs_error_set(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Sets the message and yields status: return ZS_FAIL(ZS_BAD_INPUT, "level %d is ...", level); */
#define ZS_FAIL(status, ...) (zs_error_set(__VA_ARGS__), (status))
#define ZS_FAIL_MEMORY() ZS_FAIL(ZS_OUT_OF_MEMORY, "out of memory")

/* Returns from the calling function if call fails. */
#define ZS_TRY(call)                                                                                         \
    do {                                                                                                     \
        const zs_status zs_tried = (call);                                                                   \
        if (zs_tried != ZS_OK) return zs_tried;                                                              \
    } while (0)

/* Replaces the defaults in *own with the caller's option struct, unless that is NULL. Returns from the
 * calling function if the struct did not start from its defaults, because zero is a valid but unintended
 * value for many options. */
#define ZS_TAKE_OPTIONS(own, given, type)                                                                    \
    do {                                                                                                     \
        const type *zs_given = (given);                                                                      \
        if (zs_given && zs_given->initialised != ZS_INITIALISED)                                             \
            return ZS_FAIL(ZS_BAD_INPUT, "this " #type " did not start from its zs_default function");       \
        if (zs_given) *(own) = *zs_given;                                                                    \
    } while (0)

#endif
