/* The message for a file that cannot be opened or read. */
#ifndef ZS_GEOMETRY_READ_FILE_ERROR_H
#define ZS_GEOMETRY_READ_FILE_ERROR_H

#include <errno.h>

#include "geometry/read/source.h"

/* number is an errno. status is returned for one that has no message of its own here. */
static inline zs_status zs_file_error(const char *path, int number, zs_status status) {
    const zs_source file = {.name = path};
    if (number == ENOENT || number == ENOTDIR) return ZS_FAIL_AT(&file, ZS_NOWHERE, "no such file");
    if (number == EISDIR) return ZS_FAIL_AT(&file, ZS_NOWHERE, "this is a folder, not a file");
    if (number == ENOMEM) return ZS_FAIL_MEMORY();
    zs_source_error(&file, ZS_NOWHERE, "cannot be read: %s", strerror(number));
    return status;
}

#endif
