/* Chooses a device. The rest of the library distinguishes only the host and "a GPU". */
#ifndef ZS_ENGINE_BACKEND_DEVICES_H
#define ZS_ENGINE_BACKEND_DEVICES_H

#include "engine/backend/backend.h"
#include "engine/grid.h"

/* The device whose memory and threads are the host's own. */
#define ZS_HOST ZS_DEVICE_CPU

static inline bool zs_device_is_known(zs_device device) {
    return (unsigned)device <= ZS_DEVICE_VULKAN;
}

/* The device of a caller's stream, and of a direct callback that does not run on the host. */
#define ZS_CALLERS_GPU ZS_DEVICE_CUDA

/* Returns the next GPU to try for work that is large enough to repay starting one, or ZS_HOST if none is
 * left. The first is the one after ZS_HOST. */
zs_device zs_next_gpu(zs_device after, const zs_options *options);

/* Whether the options name a CUDA stream, which forces an automatic device to be the GPU. */
static inline bool zs_device_is_implied(const zs_options *options) {
    return options->cuda_stream != NULL;
}

/* Sets the device, and clears a stream that belongs to another device. */
static inline void zs_options_set_device(zs_options *options, zs_device device) {
    options->device = device;
    if (device != ZS_DEVICE_CUDA) options->cuda_stream = NULL;
}

/* Sets the options so that a new back end shares this one's device and work queue. */
static inline void zs_options_share_device(zs_options *options, const zs_backend *backend) {
    options->device = backend->device;
    options->cuda_stream = backend->stream;
}

/* Selects the device if the direct callback runs on only one, and refuses one that it cannot run on. */
zs_status zs_device_for_direct(const zs_model *model, zs_options *options);

/* Returns a new back end on a GPU, or NULL if no GPU would run the model well. */
zs_backend *zs_backend_try_gpu(const zs_model *model, const zs_grid *grid, const zs_options *options);

#endif
