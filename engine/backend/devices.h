/* Choosing a device. The rest of the library knows only the host, and "a GPU". */
#ifndef ZS_ENGINE_BACKEND_DEVICES_H
#define ZS_ENGINE_BACKEND_DEVICES_H

#include "engine/backend/backend.h"

/* The device whose memory and threads are the host's own. */
#define ZS_HOST ZS_DEVICE_CPU

bool zs_device_is_known(zs_device device);

/* The device to try for work that would repay starting a GPU. */
zs_device zs_preferred_gpu(void);

/* Whether the options name a stream, which leaves an automatic device no choice. */
bool zs_device_is_implied(const zs_options *options);

/* Sets the device, and drops a stream that is not that device's. */
void zs_options_set_device(zs_options *options, zs_device device);

/* Makes the options those of a back end that shares this one's device and order of work. */
void zs_options_follow(zs_options *options, const zs_backend *backend);

/* Settles the device if the direct callback runs on only one, and refuses one that it does not run on. */
zs_status zs_device_for_direct(const zs_model *model, zs_options *options);

/* A back end on a GPU, or NULL if there is none that would do the model's work well. */
zs_backend *zs_backend_try_gpu(const zs_model *model, int dimension, const zs_options *options);

#endif
