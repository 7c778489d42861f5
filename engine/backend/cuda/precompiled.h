/* The precompiled kernels. The interpreters that most large models need are compiled with the library, so
 * that the first result does not wait for NVRTC. scripts/precompile_kernels.c writes the table. */
#ifndef ZS_ENGINE_BACKEND_CUDA_PRECOMPILED_H
#define ZS_ENGINE_BACKEND_CUDA_PRECOMPILED_H

#include <string.h>

typedef struct zs_precompiled_kernel {
    const char *source;
    int architecture;
    const void *cubin;
} zs_precompiled_kernel;

extern const zs_precompiled_kernel zs_precompiled_kernels[]; /* It ends in a row of zeros. */

/* Returns the cubin for a source, or NULL. A cubin also runs on later GPUs of the same major version. */
static inline const void *zs_precompiled_find(const char *source, int architecture) {
    for (const zs_precompiled_kernel *k = zs_precompiled_kernels; k->source; k++)
        if (k->architecture / 10 == architecture / 10 && k->architecture <= architecture &&
            strcmp(k->source, source) == 0)
            return k->cubin;
    return NULL;
}

#endif
