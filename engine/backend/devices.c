#include "engine/backend/devices.h"

#include "base/error.h"
#include "zerosieve/direct.h"
#ifdef ZS_HAVE_CUDA
#include "engine/backend/cuda/frames.h"
#include "engine/backend/cuda/gpu.h"
#endif
#ifdef ZS_HAVE_VULKAN
#include "engine/backend/vulkan/vulkan.h"
#endif

zs_status zs_device_for_direct(const zs_model *model, zs_options *options) {
    const zs_direct *direct = model->direct;
    const bool on_cpu = zs_model_runs_on_cpu(model);
    if (options->device == ZS_DEVICE_VULKAN)
        return ZS_FAIL(ZS_UNSUPPORTED,
                       "a direct callback does not run on Vulkan, only on the CPU or on CUDA");
    if (options->device == ZS_DEVICE_CUDA && !direct->cuda_source)
        return ZS_FAIL(ZS_UNSUPPORTED, "the direct callback has no CUDA source, so it runs only on the CPU");
    if (options->device == ZS_DEVICE_CPU && !on_cpu)
        return ZS_FAIL(ZS_UNSUPPORTED, "the direct callback has only CUDA source, so it runs only on a GPU");
    if (!on_cpu || !direct->cuda_source) options->device = on_cpu ? ZS_DEVICE_CPU : ZS_DEVICE_CUDA;
    return ZS_OK;
}

zs_device zs_next_gpu(zs_device after, const zs_options *options) {
    if (after == ZS_HOST) return ZS_DEVICE_CUDA;
    const bool is_next =
        after == ZS_DEVICE_CUDA && !zs_device_is_implied(options) && zs_vulkan_suits(options);
    return is_next ? ZS_DEVICE_VULKAN : ZS_HOST;
}

static bool has_room_for_frames(ZS_UNUSED zs_backend *backend) {
#ifdef ZS_HAVE_CUDA
    if (backend->device == ZS_DEVICE_CUDA)
        return zs_has_room_for_frames(backend, &zs_cuda_of(backend)->size, zs_largest_frame_bytes(backend));
#endif
#ifdef ZS_HAVE_VULKAN
    if (backend->device == ZS_DEVICE_VULKAN) return zs_vulkan_has_room_for_frames(backend);
#endif
    return true;
}

static zs_backend *try_device(const zs_model *model, const zs_grid *grid, const zs_options *options) {
    const bool is_implied = zs_device_is_implied(options);
    /* Vulkan cannot run a direct callback, and leaves double words to the CPU. */
    if (options->device == ZS_DEVICE_VULKAN && (model->direct || grid->past_f64)) return NULL;
#ifdef ZS_HAVE_CUDA
    /* Without NVRTC, CUDA has few of the kernels that a job may need. */
    if (options->device == ZS_DEVICE_CUDA && !is_implied && zs_nvrtc_load() != ZS_OK) return NULL;
#endif
    zs_backend *backend = NULL;
    if (zs_backend_create(&backend, model, grid->dimension, options) != ZS_OK) return NULL;
    if (is_implied || has_room_for_frames(backend)) return backend;
    zs_backend_drop(backend);
    return NULL;
}

zs_backend *zs_backend_try_gpu(const zs_model *model, const zs_grid *grid, const zs_options *options) {
    zs_options own = *options;
    own.device = ZS_HOST;
    zs_backend *backend = NULL;
    while (!backend && (own.device = zs_next_gpu(own.device, options)) != ZS_HOST)
        backend = try_device(model, grid, &own);
    return backend;
}
