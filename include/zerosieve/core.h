/* Statuses, and the choices of arithmetic that every other header shares.
 *
 * Conventions of the whole API:
 * - A call that can fail returns a zs_status and sets its outputs to NULL or zero on failure.
 *   The library never prints, exits or aborts.
 * - Option structs start from their zs_default_*() function. One that does not, such as a zeroed one, is
 *   refused with ZS_BAD_INPUT. NULL stands for the defaults.
 * - Structs that the library returns by pointer belong to it.
 * - A release that changes the layout of a struct also changes the library's SONAME.
 * - Every zs_*_destroy accepts NULL. */
#ifndef ZEROSIEVE_CORE_H
#define ZEROSIEVE_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define ZS_LINKAGE extern "C"
#else
#define ZS_LINKAGE extern
#endif
#ifdef __GNUC__
#define ZS_API ZS_LINKAGE __attribute__((visibility("default")))
#else
#define ZS_API ZS_LINKAGE
#endif

/* Each zs_default_*() function puts this arbitrary number in the member `initialised`. Leave it there. */
#define ZS_INITIALISED 0x5a534f50u

typedef enum zs_status {
    ZS_OK = 0,
    ZS_BAD_INPUT = 1,     /* a mistake in an argument, a formula or a file */
    ZS_LIMIT = 2,         /* past a documented limit, or one that the caller set */
    ZS_UNSUPPORTED = 3,   /* this model or this release cannot do what was asked */
    ZS_OUT_OF_MEMORY = 4, /* on the host or the GPU */
    ZS_NO_DEVICE = 5,     /* a GPU was asked for and cannot be used */
    ZS_DEVICE_ERROR = 6,  /* the GPU failed during the work */
    ZS_IO_ERROR = 7,      /* reading or writing failed part-way */
    ZS_CANCELLED = 8      /* the progress callback asked to stop */
} zs_status;

typedef enum zs_forms {
    ZS_FORMS_AF1 = 0, /* a centre, a coefficient per axis and one error term */
    ZS_FORMS_INTERVAL = 1,
    ZS_FORMS_AA = 2 /* af1, and a symbol for each nonlinear result that is used again */
} zs_forms;

typedef enum zs_rounding {
    ZS_ROUNDING_NATIVE = 0,   /* rigorous: directed rounding on a GPU, emulated on a CPU */
    ZS_ROUNDING_EMULATED = 1, /* rigorous, with the same bits on every CPU and GPU */
    ZS_ROUNDING_IGNORE = 2    /* not rigorous: for pictures only */
} zs_rounding;

typedef enum zs_precision {
    ZS_PRECISION_AUTO = 0,
    ZS_PRECISION_F32 = 1,
    ZS_PRECISION_F64 = 2,
    /* Double words, for lists of cells and for zs_bound; other work returns ZS_UNSUPPORTED. */
    ZS_PRECISION_F32X2 = 3, /* two floats: about 46 bits, with the range of one */
    ZS_PRECISION_F64X2 = 4  /* two doubles: about 104 bits */
} zs_precision;

/* The cause and place of the last failure on this thread. Valid until the thread's next failing call. */
ZS_API const char *zs_error_message(void);

/* "MAJOR.MINOR.PATCH" */
ZS_API const char *zs_version(void);

#endif
