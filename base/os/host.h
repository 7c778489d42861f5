/* The host's memory and cores, as far as this process may use them. */
#ifndef ZS_BASE_OS_HOST_H
#define ZS_BASE_OS_HOST_H

#include "zerosieve/core.h"

/* The bytes that can still be allocated, within a container's limit too. UINT64_MAX if that is not known. */
ZS_LINKAGE uint64_t zs_host_free_memory(void);

/* Host memory for a large array, to be released with free. NULL, rather than a promise that the system
 * would break later by killing the process, if that much is not available. */
ZS_LINKAGE void *zs_host_allocate(size_t bytes);

ZS_LINKAGE int zs_host_cores(void);

#endif
