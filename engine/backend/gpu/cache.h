/* A cache of compiled kernels on disk. It only saves time, so it reports no errors. */
#ifndef ZS_ENGINE_BACKEND_GPU_CACHE_H
#define ZS_ENGINE_BACKEND_GPU_CACHE_H

#include "zerosieve/core.h"

typedef struct zs_kernel_image {
    char *data; /* What the device's compiler made. The owner frees it. */
    size_t size;
} zs_kernel_image;

uint64_t zs_cache_checksum(const char *data, size_t size);
bool zs_cache_is_on(void);

/* A key is text that holds everything on which the image depends. */
bool zs_cache_read(const char *key, zs_kernel_image *image);
void zs_cache_write(const char *key, zs_kernel_image image);

#endif
