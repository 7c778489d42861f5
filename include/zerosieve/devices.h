/* The devices of this machine, and what each can do. */
#ifndef ZEROSIEVE_DEVICES_H
#define ZEROSIEVE_DEVICES_H

#include "zerosieve/engine.h"

/* A device, or a back end that has none. */
typedef struct zs_device_info {
    zs_device device;
    /* Its place among its back end's devices, from 0: for Vulkan, the value of ZEROSIEVE_VULKAN_DEVICE that
     * selects it. It is -1 for a back end without a device, which has nothing but a refusal. */
    int number;
    char name[256];
    char refusal[512]; /* why it cannot be used, or empty; a refused device has no abilities */
    uint64_t memory;   /* the bytes that a GPU has, or that the host has free; 0 if that is not known */
    bool software;     /* it imitates a GPU on the CPU */
    bool selected;     /* it is the one that its zs_device stands for */
    bool automatic;    /* ZS_DEVICE_AUTO may take it */
    /* Its abilities. The first two have the bit 1 << value for each zs_rounding and zs_forms on offer. */
    uint32_t roundings, forms;
    bool hardware_f64;       /* without it, f64 is worked out in integers */
    bool fused_fma;          /* in f32; without it, fma is put together from other operations */
    bool flushes_subnormals; /* in f32 */
    bool double_words;       /* without it, the work in double words is passed to the CPU */
} zs_device_info;

typedef struct zs_devices zs_devices;

/* Lists the CPU, then CUDA's GPUs, then Vulkan's. A missing driver or an unusable device is an entry with a
 * refusal, and not a failure. Each Vulkan device is opened and probed, and stays open until the process ends.
 * Release *out with zs_devices_destroy. */
ZS_API zs_status zs_devices_find(zs_devices **out);
ZS_API void zs_devices_destroy(zs_devices *devices);

ZS_API size_t zs_devices_count(const zs_devices *devices);

/* Valid while the list is. NULL follows the last. */
ZS_API const zs_device_info *zs_devices_get(const zs_devices *devices, size_t index);

#endif
