/* An array that grows in a file with no name, and is then read through memory. All zero is none. */
#ifndef ZS_BASE_OS_SPILL_H
#define ZS_BASE_OS_SPILL_H

#include "zerosieve/core.h"

typedef struct zs_spill {
    bool open;
    int fd;
    uint64_t size;
    const void *data; /* once it is mapped */
} zs_spill;

/* The file goes in the folder of `beside`, or where that will not do, in TMPDIR or /tmp. */
zs_status zs_spill_open(zs_spill *spill, const char *beside);
zs_status zs_spill_append(zs_spill *spill, const void *bytes, size_t size);

/* Sets data, which is not NULL even for no bytes. Nothing can be appended afterwards. */
zs_status zs_spill_map(zs_spill *spill);

/* Takes the pages that have been read out of the process's memory, until they are read again. */
void zs_spill_forget(const zs_spill *spill);

void zs_spill_close(zs_spill *spill);

#endif
