/* The list that zs_devices_find makes. Each back end adds its own devices. */
#ifndef ZS_ENGINE_BACKEND_DEVICE_LIST_H
#define ZS_ENGINE_BACKEND_DEVICE_LIST_H

#include "base/array.h"
#include "zerosieve/devices.h"

struct zs_devices {
    ZS_ARRAY(zs_device_info) entries;
};

/* Returns the entry of a device that can do everything. */
zs_device_info zs_device_able(zs_device device, int number, const char *name, uint64_t memory);

/* Takes away a device's abilities, and gives the thread's error message as the cause. */
void zs_device_refuse(zs_device_info *info);

/* Each adds nothing if its back end has no device. */
zs_status zs_cuda_list(zs_devices *list);
zs_status zs_vulkan_list(zs_devices *list);

#endif
