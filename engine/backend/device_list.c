#include "engine/backend/device_list.h"

#include <stdio.h>
#include <string.h>

#include "base/fpenv.h"
#include "base/os/host.h"
#include "engine/backend/cpu/cpu.h"

zs_device_info zs_device_able(zs_device device, int number, const char *name, uint64_t memory) {
    zs_device_info info = {.device = device,
                           .number = number,
                           .memory = memory,
                           .roundings = 1u << ZS_ROUNDING_NATIVE | 1u << ZS_ROUNDING_EMULATED |
                                        1u << ZS_ROUNDING_IGNORE,
                           .forms = 1u << ZS_FORMS_AF1 | 1u << ZS_FORMS_INTERVAL | 1u << ZS_FORMS_AA,
                           .hardware_f64 = true,
                           .fused_fma = true,
                           .double_words = true};
    (void)snprintf(info.name, sizeof info.name, "%.255s", name);
    return info;
}

void zs_device_refuse(zs_device_info *info) {
    zs_device_info refused = {
        .device = info->device, .number = info->number, .memory = info->memory, .software = info->software};
    memcpy(refused.name, info->name, sizeof refused.name);
    (void)snprintf(refused.refusal, sizeof refused.refusal, "%.511s", zs_error_message());
    *info = refused;
}

static zs_status list_cpu(zs_devices *list) {
    const zs_instruction_set *set = NULL;
    if (zs_instruction_set_choose(&set) != ZS_OK) return ZS_OK;
    const uint64_t memory = zs_host_free_memory();
    const int cores = zs_host_cores();
    zs_device_info info = zs_device_able(ZS_DEVICE_CPU, 0, "", memory == UINT64_MAX ? 0 : memory);
    (void)snprintf(info.name, sizeof info.name, "%s, %d thread%s", set->name, cores, cores == 1 ? "" : "s");
    info.selected = info.automatic = true;
    return ZS_PUSH(list->entries, info);
}

static const struct {
    zs_device device;
    zs_status (*create)(zs_backend **out, const zs_options *options);
    zs_status (*list)(zs_devices *list); /* It is NULL for a back end that was not built. */
} backends[] = {
    {ZS_DEVICE_CPU, zs_cpu_create, list_cpu},
#ifdef ZS_HAVE_CUDA
    {ZS_DEVICE_CUDA, zs_cuda_create, zs_cuda_list},
#else
    {ZS_DEVICE_CUDA, zs_cuda_create, NULL},
#endif
#ifdef ZS_HAVE_VULKAN
    {ZS_DEVICE_VULKAN, zs_vulkan_create, zs_vulkan_list},
#else
    {ZS_DEVICE_VULKAN, zs_vulkan_create, NULL},
#endif
};

/* A back end that lists no device is asked to start, so that the cause is the one that a job would get. */
static zs_status list_all(zs_devices *list) {
    const zs_options options = zs_default_options();
    for (size_t i = 0; i < sizeof backends / sizeof *backends; i++) {
        const uint32_t before = list->entries.count;
        if (backends[i].list) ZS_TRY(backends[i].list(list));
        if (list->entries.count > before) continue;
        zs_backend *backend = NULL;
        if (backends[i].create(&backend, &options) == ZS_OK) {
            backend->ops->destroy(backend);
            zs_error_set("its driver did not describe any device");
        }
        zs_device_info none = {.device = backends[i].device, .number = -1};
        zs_device_refuse(&none);
        ZS_TRY(ZS_PUSH(list->entries, none));
    }
    return ZS_OK;
}

zs_status zs_devices_find(zs_devices **out) {
    if (!out) return ZS_FAIL(ZS_BAD_INPUT, "zs_devices_find: out is NULL");
    ZS_FPENV_SCOPE;
    /* Refusals are not failures of this call, so the thread gets its earlier message back. */
    char *earlier = strdup(zs_error_message());
    *out = calloc(1, sizeof **out);
    const zs_status status = earlier && *out ? list_all(*out) : ZS_FAIL_MEMORY();
    if (status == ZS_OK) {
        zs_error_set("%s", earlier);
    } else {
        zs_devices_destroy(*out);
        *out = NULL;
    }
    free(earlier);
    return status;
}

void zs_devices_destroy(zs_devices *devices) {
    if (devices) free(devices->entries.items);
    free(devices);
}

size_t zs_devices_count(const zs_devices *devices) {
    return devices ? devices->entries.count : 0;
}

const zs_device_info *zs_devices_get(const zs_devices *devices, size_t index) {
    return index < zs_devices_count(devices) ? &devices->entries.items[index] : NULL;
}
