/* Lists CUDA's GPUs, without making a context on any. */
#include "engine/backend/cuda/gpu.h"
#include "engine/backend/device_list.h"

zs_status zs_cuda_list(zs_devices *list) {
    int count = 0, current = 0;
    if (zs_cuda_check(cudaGetDeviceCount(&count), "listing its GPUs") != ZS_OK) return ZS_OK;
    if (zs_cuda_check(cudaGetDevice(&current), "listing its GPUs") != ZS_OK) return ZS_OK;
    for (int i = 0; i < count; i++) {
        struct cudaDeviceProp about = {0};
        const zs_status status = zs_cuda_check(cudaGetDeviceProperties(&about, i), "describing a GPU");
        zs_device_info info = zs_device_able(ZS_DEVICE_CUDA, i, about.name, about.totalGlobalMem);
        if (status != ZS_OK) zs_device_refuse(&info);
        info.selected = i == current;
        info.automatic = status == ZS_OK && info.selected && zs_nvrtc_load() == ZS_OK;
        ZS_TRY(ZS_PUSH(list->entries, info));
    }
    return ZS_OK;
}
