/* Makes a GPU cut its launches as finely as it can. */
#ifndef ZS_TESTS_SUPPORT_SLICES_H
#define ZS_TESTS_SUPPORT_SLICES_H

#include "engine/engine.h"
#ifdef ZS_HAVE_CUDA
#include "engine/backend/cuda/gpu.h"
#endif
#ifdef ZS_HAVE_VULKAN
#include "engine/backend/vulkan/vulkan.h"
#endif

/* A card with no multiprocessors gets the smallest slices, of one block each. */
static inline void shrink_card(zs_engine *engine) {
    zs_backend *backend = engine->backend;
#ifdef ZS_HAVE_CUDA
    if (backend->device == ZS_DEVICE_CUDA) zs_cuda_of(backend)->size.multiprocessors = 0;
#endif
#ifdef ZS_HAVE_VULKAN
    if (backend->device == ZS_DEVICE_VULKAN) zs_vulkan_of(backend)->size.multiprocessors = 0;
#endif
}

#endif
