/* Opens an adapter, with all that its stream of commands needs. */
#include "engine/backend/vulkan/device.h"

zs_status zs_vulkan_check(zs_vulkan_device *device, VkResult result, const char *doing) {
    if (result == VK_SUCCESS) return ZS_OK;
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY ||
        result == VK_ERROR_TOO_MANY_OBJECTS)
        return ZS_FAIL(ZS_OUT_OF_MEMORY, "Vulkan ran out of %s memory while %s",
                       result == VK_ERROR_OUT_OF_HOST_MEMORY ? "host" : "GPU", doing);
    if (result != VK_ERROR_DEVICE_LOST)
        return ZS_FAIL(ZS_DEVICE_ERROR, "Vulkan failed while %s (error %d)", doing, (int)result);
    device->lost = true;
    return ZS_FAIL(ZS_DEVICE_ERROR,
                   "the Vulkan device %s was lost while %s: its driver reset it, or it was removed",
                   device->adapter->properties.deviceName, doing);
}

#define STARTING(call) ZS_TRY(zs_vulkan_check(device, zs_vk.call, "starting"))

/* These are the features that loader.c requires. */
static zs_status create_device(zs_vulkan_device *device) {
    const zs_adapter *adapter = device->adapter;
    VkPhysicalDeviceVulkan11Features f11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                            .storageBuffer16BitAccess = true};
    const VkPhysicalDeviceVulkan12Features f12 = {.sType =
                                                      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                  .pNext = &f11,
                                                  .storageBuffer8BitAccess = true,
                                                  .shaderBufferInt64Atomics = true,
                                                  .shaderSubgroupExtendedTypes = true,
                                                  .bufferDeviceAddress = true,
                                                  .vulkanMemoryModel = true};
    const VkPhysicalDeviceFeatures f10 = {.shaderInt64 = true, .shaderFloat64 = adapter->has_f64};
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = adapter->family,
                                           .queueCount = 1,
                                           .pQueuePriorities = (const float[]){0.5f}};
    const VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                     .pNext = &f12,
                                     .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue,
                                     .pEnabledFeatures = &f10};
    VkDevice handle = VK_NULL_HANDLE;
    STARTING(CreateDevice(adapter->handle, &info, NULL, &handle));
    device->handle = handle;
    zs_vk.GetDeviceQueue(handle, adapter->family, 0, &device->queue);
    return ZS_OK;
}

static zs_status create_stream(zs_vulkan_device *device) {
    const VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                          .queueFamilyIndex = device->adapter->family};
    STARTING(CreateCommandPool(device->handle, &pool, NULL, &device->pool));
    const VkCommandBufferAllocateInfo commands = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                  .commandPool = device->pool,
                                                  .commandBufferCount = 1};
    STARTING(AllocateCommandBuffers(device->handle, &commands, &device->commands));
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    STARTING(CreateFence(device->handle, &fence, NULL, &device->fence));
    const VkMemoryPropertyFlags mapped =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    ZS_TRY(zs_allocation_create(device, ZS_STAGING_BYTES, mapped, VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
                                &device->staging));
    ZS_TRY(zs_allocation_create(device, sizeof(zs_vulkan_results), mapped, VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
                                &device->results));
    *(zs_vulkan_results *)device->results.mapped = (zs_vulkan_results){0};
    return zs_allocation_create(device, ZS_ARGUMENTS_RING_BYTES, mapped, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                                &device->arguments);
}

/* Every kernel has one binding, its arguments. An offset selects them within the ring. */
static zs_status create_binding(zs_vulkan_device *device) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    const VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    const VkDescriptorSetLayoutCreateInfo set_layout = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings = &binding};
    STARTING(CreateDescriptorSetLayout(device->handle, &set_layout, NULL, &device->set_layout));
    const VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                               .setLayoutCount = 1,
                                               .pSetLayouts = &device->set_layout};
    STARTING(CreatePipelineLayout(device->handle, &layout, NULL, &device->layout));
    const VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                             .maxSets = 1,
                                             .poolSizeCount = 1,
                                             .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
    STARTING(CreateDescriptorPool(device->handle, &pool, NULL, &device->set_pool));
    const VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                             .descriptorPool = device->set_pool,
                                             .descriptorSetCount = 1,
                                             .pSetLayouts = &device->set_layout};
    STARTING(AllocateDescriptorSets(device->handle, &set, &device->set));
    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = device->set,
        .descriptorCount = 1,
        .descriptorType = type,
        .pBufferInfo = &(VkDescriptorBufferInfo){device->arguments.buffer, 0, ZS_ARGUMENTS_BYTES}};
    zs_vk.UpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
    return ZS_OK;
}

/* Only a device that failed to open is destroyed. */
static void destroy(zs_vulkan_device *device) {
    for (zs_pipeline *next; device->pipelines; device->pipelines = next) {
        next = device->pipelines->next;
        zs_vk.DestroyPipeline(device->handle, device->pipelines->handle, NULL);
        free(device->pipelines);
    }
    if (device->handle) {
        zs_allocation_destroy(device, &device->staging);
        zs_allocation_destroy(device, &device->arguments);
        zs_allocation_destroy(device, &device->results);
        zs_vk.DestroyDescriptorPool(device->handle, device->set_pool, NULL);
        zs_vk.DestroyPipelineLayout(device->handle, device->layout, NULL);
        zs_vk.DestroyDescriptorSetLayout(device->handle, device->set_layout, NULL);
        zs_vk.DestroyFence(device->handle, device->fence, NULL);
        zs_vk.DestroyCommandPool(device->handle, device->pool, NULL);
        zs_vk.DestroyDevice(device->handle, NULL);
    }
    free(device->allocations.items);
    free(device);
}

static zs_status open_device(const zs_adapter *adapter, zs_vulkan_device **out) {
    if (adapter->lacks)
        return ZS_FAIL(ZS_NO_DEVICE, "cannot use the Vulkan device %s: it lacks %s",
                       adapter->properties.deviceName, adapter->lacks);
    zs_vulkan_device *device = malloc(sizeof *device);
    if (!device) return ZS_FAIL_MEMORY();
    *device = (zs_vulkan_device){
        .lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP, .adapter = adapter, .replaces = *out};
    zs_status status = create_device(device);
    if (status == ZS_OK) status = create_stream(device);
    if (status == ZS_OK) status = create_binding(device);
    if (status == ZS_OK) {
        ZS_VULKAN_LOCK(device);
        status = zs_vulkan_probe(device);
    }
    if (status == ZS_OK)
        *out = device;
    else
        destroy(device);
    return status;
}

static bool is_usable(zs_vulkan_device *device) {
    if (!device) return false;
    ZS_VULKAN_LOCK(device);
    return !device->lost;
}

zs_status zs_vulkan_device_get(int index, zs_vulkan_device **device) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static zs_vulkan_device *devices[ZS_MOST_ADAPTERS];
    const zs_adapter *adapters = NULL;
    int count = 0;
    ZS_TRY(zs_vulkan_adapters(&adapters, &count));
    (void)pthread_mutex_lock(&lock);
    const zs_status status =
        is_usable(devices[index]) ? ZS_OK : open_device(&adapters[index], &devices[index]);
    *device = devices[index];
    (void)pthread_mutex_unlock(&lock);
    return status;
}
