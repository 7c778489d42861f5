/* Device memory. Each allocation is a buffer of its own, and the rest of the library knows only its address.
 */
#include <assert.h>
#include <string.h>

#include "engine/backend/vulkan/device.h"

/* Returns the first type of memory that has those properties, which Vulkan lists so that it is the fastest.
 */
static uint32_t memory_type(const zs_adapter *adapter, uint32_t allowed, VkMemoryPropertyFlags flags) {
    VkPhysicalDeviceMemoryProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2};
    zs_vk.GetPhysicalDeviceMemoryProperties2(adapter->handle, &all);
    for (uint32_t i = 0; i < all.memoryProperties.memoryTypeCount; i++)
        if (allowed >> i & 1 && (all.memoryProperties.memoryTypes[i].propertyFlags & flags) == flags)
            return i;
    return UINT32_MAX;
}

static VkResult back_buffer(zs_vulkan_device *device, VkMemoryPropertyFlags flags,
                            zs_allocation *allocation) {
    VkMemoryRequirements needs;
    zs_vk.GetBufferMemoryRequirements(device->handle, allocation->buffer, &needs);
    const VkMemoryAllocateFlagsInfo addressed = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                                 .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &addressed, needs.size,
                                       memory_type(device->adapter, needs.memoryTypeBits, flags)};
    if (info.memoryTypeIndex == UINT32_MAX) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    VkDeviceMemory memory = VK_NULL_HANDLE;
    const VkResult result = zs_vk.AllocateMemory(device->handle, &info, NULL, &memory);
    if (result == VK_SUCCESS) allocation->memory = memory;
    return result;
}

zs_status zs_allocation_create(zs_vulkan_device *device, uint64_t bytes, VkMemoryPropertyFlags needed,
                               VkMemoryPropertyFlags wished, zs_allocation *allocation) {
    *allocation = (zs_allocation){.size = bytes};
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = bytes,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT};
    VkBuffer buffer = VK_NULL_HANDLE;
    ZS_TRY(zs_vulkan_check(device,
                           bytes > device->adapter->largest_allocation
                               ? VK_ERROR_OUT_OF_DEVICE_MEMORY
                               : zs_vk.CreateBuffer(device->handle, &info, NULL, &buffer),
                           "allocating"));
    allocation->buffer = buffer;
    VkResult result = back_buffer(device, needed | wished, allocation);
    if (result != VK_SUCCESS && wished) result = back_buffer(device, needed, allocation);
    if (result == VK_SUCCESS) result = zs_vk.BindBufferMemory(device->handle, buffer, allocation->memory, 0);
    if (result == VK_SUCCESS && needed & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)
        result = zs_vk.MapMemory(device->handle, allocation->memory, 0, VK_WHOLE_SIZE, 0,
                                 (void **)&allocation->mapped);
    const VkBufferDeviceAddressInfo which = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                             .buffer = buffer};
    if (result == VK_SUCCESS)
        allocation->address = zs_vk.GetBufferDeviceAddress(device->handle, &which);
    else
        zs_allocation_destroy(device, allocation);
    return zs_vulkan_check(device, result, "allocating");
}

void zs_allocation_destroy(zs_vulkan_device *device, zs_allocation *allocation) {
    zs_vk.DestroyBuffer(device->handle, allocation->buffer, NULL);
    zs_vk.FreeMemory(device->handle, allocation->memory, NULL);
    *allocation = (zs_allocation){0};
}

void *zs_vulkan_allocate(zs_vulkan_device *device, size_t bytes) {
    zs_allocation made;
    if (zs_allocation_create(device, bytes, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0, &made) != ZS_OK)
        return NULL;
    if (ZS_PUSH(device->allocations, made) != ZS_OK) zs_allocation_destroy(device, &made);
    device->held += made.size;
    return zs_device_pointer(made.address);
}

/* The pointer must be within an allocation. The latest ones are the likeliest. */
static zs_allocation *allocation_around(const zs_vulkan_device *device, const void *pointer) {
    zs_allocation *at = device->allocations.items + device->allocations.count;
    do assert(at > device->allocations.items);
    while (at--, (uintptr_t)pointer - at->address >= at->size);
    return at;
}

/* Commands that have not run may use the memory. */
void zs_vulkan_release(zs_vulkan_device *device, void *data) {
    (void)zs_stream_finish(device);
    zs_allocation *own = allocation_around(device, data);
    device->held -= own->size;
    zs_allocation_destroy(device, own);
    *own = device->allocations.items[--device->allocations.count];
}

/* Queues a copy of up to *bytes between the device's memory and the staging buffer, and sets *bytes to what
 * fits. Returns the place in the staging buffer through *staged. */
static zs_status stage(zs_vulkan_device *device, const void *pointer, bool to_device, size_t *bytes,
                       char **staged) {
    if (*bytes > ZS_STAGING_BYTES) *bytes = ZS_STAGING_BYTES;
    if (*bytes > ZS_STAGING_BYTES - device->staging_used) ZS_TRY(zs_stream_finish(device));
    ZS_TRY(zs_stream_next(device));
    const zs_allocation *own = allocation_around(device, pointer);
    const uint64_t offset = (uintptr_t)pointer - own->address;
    if (to_device)
        zs_vk.CmdCopyBuffer(device->commands, device->staging.buffer, own->buffer, 1,
                            &(VkBufferCopy){device->staging_used, offset, *bytes});
    else
        zs_vk.CmdCopyBuffer(device->commands, own->buffer, device->staging.buffer, 1,
                            &(VkBufferCopy){offset, device->staging_used, *bytes});
    *staged = device->staging.mapped + device->staging_used;
    device->staging_used += (*bytes + 15) / 16 * 16;
    return ZS_OK;
}

zs_status zs_vulkan_upload(zs_vulkan_device *device, void *to, const void *host, size_t bytes) {
    for (size_t done = 0, part; (part = bytes - done); done += part) {
        char *staged = NULL;
        ZS_TRY(stage(device, (char *)to + done, true, &part, &staged));
        memcpy(staged, (const char *)host + done, part);
    }
    return ZS_OK;
}

zs_status zs_vulkan_download(zs_vulkan_device *device, void *host, const void *from, size_t bytes) {
    for (size_t done = 0, part; (part = bytes - done); done += part) {
        char *staged = NULL;
        ZS_TRY(stage(device, (const char *)from + done, false, &part, &staged));
        ZS_TRY(zs_stream_finish(device));
        memcpy((char *)host + done, staged, part);
    }
    return ZS_OK;
}

/* Vulkan fills only whole words, so the bytes before and after them are uploaded. */
zs_status zs_vulkan_fill(zs_vulkan_device *device, void *to, uint8_t value, size_t bytes) {
    const uint32_t word = 0x01010101u * value;
    const size_t to_word = -(uintptr_t)to % 4, head = to_word < bytes ? to_word : bytes,
                 middle = (bytes - head) / 4 * 4;
    ZS_TRY(zs_vulkan_upload(device, to, &word, head));
    ZS_TRY(zs_vulkan_upload(device, (char *)to + head + middle, &word, bytes - head - middle));
    if (!middle) return ZS_OK;
    ZS_TRY(zs_stream_next(device));
    const zs_allocation *own = allocation_around(device, to);
    zs_vk.CmdFillBuffer(device->commands, own->buffer, (uintptr_t)to + head - own->address, middle, word);
    return ZS_OK;
}
