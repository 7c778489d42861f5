/* Lists Vulkan's adapters, with what the probe finds on each. */
#include "engine/backend/device_list.h"
#include "engine/backend/vulkan/device.h"

static zs_device_info describe(const zs_adapter *adapter, int number) {
    uint64_t available = 0;
    const bool tells_memory = adapter->properties.apiVersion >= VK_API_VERSION_1_1;
    zs_device_info info = zs_device_able(ZS_DEVICE_VULKAN, number, adapter->properties.deviceName,
                                         tells_memory ? zs_adapter_memory(adapter, 0, &available) : 0);
    info.software = zs_adapter_is_software(adapter);
    zs_vulkan_device *device = NULL;
    if (zs_vulkan_device_get(number, &device) != ZS_OK) {
        zs_device_refuse(&info);
        return info;
    }
    info.roundings &= ~(1u << ZS_ROUNDING_EMULATED);
    info.forms &= ~(1u << ZS_FORMS_AA);
    info.hardware_f64 = device->arithmetic.has_f64;
    info.fused_fma = device->arithmetic.fuses_f32;
    info.flushes_subnormals = device->flushes;
    info.double_words = false;
    return info;
}

zs_status zs_vulkan_list(zs_devices *list) {
    const zs_options options = zs_default_options();
    const zs_adapter *adapters = NULL;
    int count = 0, selected = -1;
    if (zs_vulkan_adapters(&adapters, &count) != ZS_OK) return ZS_OK;
    if (zs_adapter_choose(-1, &selected) != ZS_OK) selected = -1;
    for (int i = 0; i < count; i++) {
        zs_device_info info = describe(&adapters[i], i);
        info.selected = i == selected;
        info.automatic = info.selected && !*info.refusal && zs_vulkan_suits(&options);
        ZS_TRY(ZS_PUSH(list->entries, info));
    }
    return ZS_OK;
}
