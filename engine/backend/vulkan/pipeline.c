/* Compiles kernels. The device keeps the latest ones, and the kernel cache keeps the driver's code for each.
 */
#include <inttypes.h>
#include <stdio.h>

#include "engine/backend/gpu/cache.h"
#include "engine/backend/vulkan/device.h"

enum { MOST_UNUSED = 96 };

/* The driver checks for itself that cached code is its own, and that it is for this module. */
static void name_entry(char *key, size_t size, const zs_adapter *adapter, zs_words module) {
    const VkPhysicalDeviceProperties *p = &adapter->properties;
    (void)snprintf(key, size, "Vulkan %x %x %x %016" PRIx64 " %016" PRIx64, p->vendorID, p->deviceID,
                   p->driverVersion, zs_cache_checksum((const char *)p->pipelineCacheUUID, VK_UUID_SIZE),
                   zs_cache_checksum((const char *)module.items, module.count * sizeof *module.items));
}

static void store_entry(const zs_vulkan_device *device, VkPipelineCache cache, const char *key) {
    zs_kernel_image image = {0};
    if (!zs_cache_is_on() ||
        zs_vk.GetPipelineCacheData(device->handle, cache, &image.size, NULL) != VK_SUCCESS ||
        image.size <= sizeof(VkPipelineCacheHeaderVersionOne) || !(image.data = malloc(image.size)))
        return;
    if (zs_vk.GetPipelineCacheData(device->handle, cache, &image.size, image.data) == VK_SUCCESS)
        zs_cache_write(key, image);
    free(image.data);
}

static zs_status compile(zs_vulkan_device *device, zs_words module, VkPipeline *pipeline) {
    char key[128];
    name_entry(key, sizeof key, device->adapter, module);
    zs_kernel_image image;
    const bool is_cached = zs_cache_read(key, &image);
    const VkPipelineCacheCreateInfo contents = {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, NULL, 0,
                                                image.size, image.data};
    VkPipelineCache cache = VK_NULL_HANDLE;
    if (zs_vk.CreatePipelineCache(device->handle, &contents, NULL, &cache) != VK_SUCCESS)
        cache = VK_NULL_HANDLE;
    free(image.data);
    const VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                           module.count * sizeof *module.items, module.items};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = device->layout};
    VkResult result = zs_vk.CreateShaderModule(device->handle, &code, NULL, &info.stage.module);
    if (result == VK_SUCCESS) {
        zs_vulkan_unlock(&device);
        result = zs_vk.CreateComputePipelines(device->handle, cache, 1, &info, NULL, pipeline);
        (void)zs_vulkan_lock(device);
        zs_vk.DestroyShaderModule(device->handle, info.stage.module, NULL);
    }
    if (result == VK_SUCCESS && cache && !is_cached) store_entry(device, cache, key);
    zs_vk.DestroyPipelineCache(device->handle, cache, NULL);
    return zs_vulkan_check(device, result, "compiling a kernel");
}

/* Commands that have not run may use a pipeline that has no users left. */
static zs_status forget_old(zs_vulkan_device *device) {
    int unused = 0;
    for (zs_pipeline **link = &device->pipelines, *at; (at = *link);) {
        if (at->users || ++unused <= MOST_UNUSED) {
            link = &at->next;
            continue;
        }
        ZS_TRY(zs_stream_finish(device));
        *link = at->next;
        zs_vk.DestroyPipeline(device->handle, at->handle, NULL);
        free(at);
    }
    return ZS_OK;
}

static zs_status add_pipeline(zs_vulkan_device *device, const zs_kernel_recipe *recipe,
                              const zs_kernel_parts *parts, zs_pipeline **pipeline) {
    ZS_TRY(forget_old(device));
    char entry[ZS_NAME_SIZE];
    (void)snprintf(entry, sizeof entry, "zs_run_%s", recipe->name);
    zs_pipeline *made = calloc(1, sizeof *made);
    if (!made) return ZS_FAIL_MEMORY();
    made->key = parts->key;
    zs_words module;
    zs_status status = zs_link_kernel(&parts->inputs, entry, recipe->threads, &module);
    if (status == ZS_OK) status = compile(device, module, &made->handle);
    free(module.items);
    if (status == ZS_OK)
        *pipeline = made;
    else
        free(made);
    return status;
}

/* Takes the pipeline with that key out of the device's list, or returns NULL. */
static zs_pipeline *take_known(zs_vulkan_device *device, zs_key key) {
    for (zs_pipeline **link = &device->pipelines, *at; (at = *link); link = &at->next) {
        if (at->key.high != key.high || at->key.low != key.low) continue;
        *link = at->next;
        return at;
    }
    return NULL;
}

zs_status zs_pipeline_get(zs_vulkan_device *device, const zs_kernel_recipe *recipe, zs_pipeline **pipeline) {
    zs_kernel_parts parts;
    zs_status status =
        zs_kernel_parts_init(&parts, recipe, device->arithmetic, zs_adapter_is_software(device->adapter));
    if (status == ZS_OK && !(*pipeline = take_known(device, parts.key)))
        status = add_pipeline(device, recipe, &parts, pipeline);
    zs_kernel_parts_release(&parts);
    ZS_TRY(status);
    (*pipeline)->users++;
    (*pipeline)->next = device->pipelines;
    device->pipelines = *pipeline;
    return ZS_OK;
}
