#include "engine/backend/devices.h"

#include "base/error.h"
#include "zerosieve/direct.h"
#ifdef ZS_HAVE_CUDA
#include "engine/backend/cuda/gpu.h"
#endif

zs_status zs_device_for_direct(const zs_model *model, zs_options *options) {
    const zs_direct *direct = model->direct;
    const bool on_cpu = zs_model_runs_on_cpu(model);
    if (options->device == ZS_DEVICE_CUDA && !direct->cuda_source)
        return ZS_FAIL(ZS_UNSUPPORTED, "the direct callback has no CUDA source, so it runs only on the CPU");
    if (options->device == ZS_DEVICE_CPU && !on_cpu)
        return ZS_FAIL(ZS_UNSUPPORTED, "the direct callback has only CUDA source, so it runs only on a GPU");
    if (!on_cpu || !direct->cuda_source) options->device = on_cpu ? ZS_DEVICE_CPU : ZS_DEVICE_CUDA;
    return ZS_OK;
}

zs_backend *zs_backend_try_gpu(ZS_UNUSED const zs_model *model, ZS_UNUSED int dimension,
                               ZS_UNUSED const zs_options *options) {
#ifdef ZS_HAVE_CUDA
    /* A GPU without NVRTC has few of the kernels that a job may need. */
    const bool implied = zs_device_is_implied(options);
    if (!implied && zs_nvrtc_load() != ZS_OK) return NULL;
    zs_options on_gpu = *options;
    on_gpu.device = ZS_DEVICE_CUDA;
    zs_backend *backend = NULL;
    if (zs_backend_create(&backend, model, dimension, &on_gpu) != ZS_OK) return NULL;
    if (implied || zs_cuda_has_room_for_frames(backend)) return backend;
    zs_backend_drop(backend);
#endif
    return NULL;
}
