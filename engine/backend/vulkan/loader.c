/* Starts Vulkan, and finds what each adapter offers. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "engine/backend/vulkan/device.h"

zs_vulkan_functions zs_vk;

static zs_adapter adapters[ZS_MOST_ADAPTERS];
static int adapter_count;
static pid_t starter;
static const char *trouble; /* Why there is no adapter. */

static uint32_t compute_family(VkPhysicalDevice handle) {
    VkQueueFamilyProperties families[16];
    uint32_t count = sizeof families / sizeof *families;
    zs_vk.GetPhysicalDeviceQueueFamilyProperties(handle, &count, families);
    /* A queue without graphics is preferred, so that long work holds up no display. */
    uint32_t found = UINT32_MAX;
    for (uint32_t i = 0; i < count; i++)
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT &&
            (found == UINT32_MAX || families[found].queueFlags & VK_QUEUE_GRAPHICS_BIT))
            found = i;
    return found;
}

static bool has_extension(VkPhysicalDevice handle, const char *name) {
    uint32_t count = 0;
    (void)zs_vk.EnumerateDeviceExtensionProperties(handle, NULL, &count, NULL);
    VkExtensionProperties *all = calloc(count + 1, sizeof *all);
    bool found = false;
    if (all && zs_vk.EnumerateDeviceExtensionProperties(handle, NULL, &count, all) >= 0)
        for (uint32_t i = 0; i < count; i++) found |= strcmp(all[i].extensionName, name) == 0;
    free(all);
    return found;
}

static void describe(zs_adapter *adapter) {
    zs_vk.GetPhysicalDeviceProperties(adapter->handle, &adapter->properties);
    adapter->lacks = "Vulkan 1.2";
    if (adapter->properties.apiVersion < VK_API_VERSION_1_2) return;
    VkPhysicalDeviceVulkan11Properties p11 = {.sType =
                                                  VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES};
    VkPhysicalDeviceVulkan12Properties p12 = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES, .pNext = &p11};
    zs_vk.GetPhysicalDeviceProperties2(
        adapter->handle, &(VkPhysicalDeviceProperties2){
                             .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &p12});
    VkPhysicalDeviceVulkan11Features f11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES};
    VkPhysicalDeviceVulkan12Features f12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                            .pNext = &f11};
    VkPhysicalDeviceFeatures2 f10 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &f12};
    zs_vk.GetPhysicalDeviceFeatures2(adapter->handle, &f10);
    adapter->family = compute_family(adapter->handle);
    adapter->subgroup_size = p11.subgroupSize;
    adapter->largest_allocation = p11.maxMemoryAllocationSize;
    adapter->has_f64 = f10.features.shaderFloat64 && p12.shaderRoundingModeRTEFloat64 &&
                       p12.shaderSignedZeroInfNanPreserveFloat64;
    adapter->has_budget = has_extension(adapter->handle, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
    const VkPhysicalDeviceLimits *limits = &adapter->properties.limits;
    const struct {
        bool has;
        const char *name;
    } needs[] = {
        {adapter->family != UINT32_MAX, "a compute queue"},
        {f10.features.shaderInt64, "shaderInt64"},
        {f11.storageBuffer16BitAccess, "storageBuffer16BitAccess"},
        {f12.storageBuffer8BitAccess, "storageBuffer8BitAccess"},
        {f12.shaderBufferInt64Atomics, "shaderBufferInt64Atomics"},
        {f12.shaderSubgroupExtendedTypes, "shaderSubgroupExtendedTypes"},
        {f12.bufferDeviceAddress, "bufferDeviceAddress"},
        {f12.vulkanMemoryModel, "vulkanMemoryModel"},
        {p12.shaderRoundingModeRTEFloat32, "shaderRoundingModeRTEFloat32"},
        {p12.shaderSignedZeroInfNanPreserveFloat32, "shaderSignedZeroInfNanPreserveFloat32"},
        {p11.subgroupSupportedOperations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT, "subgroup arithmetic"},
        {p11.subgroupSize >= 4 && p11.subgroupSize <= ZS_TASK_THREADS, "subgroups of 4 to 64 threads"},
        {limits->maxComputeWorkGroupInvocations >= ZS_MOST_THREADS &&
             limits->maxComputeWorkGroupSize[0] >= ZS_MOST_THREADS,
         "workgroups of 512 threads"},
        {limits->maxComputeSharedMemorySize >= 32768, "32 KB of shared memory"}};
    adapter->lacks = NULL;
    for (size_t i = 0; i < sizeof needs / sizeof *needs && !adapter->lacks; i++)
        if (!needs[i].has) adapter->lacks = needs[i].name;
}

static void start(void) {
    starter = getpid();
    trouble = "its loader, libvulkan.so.1, is not installed";
    void *library = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
    PFN_vkGetInstanceProcAddr find =
        library ? (PFN_vkGetInstanceProcAddr)dlsym(library, "vkGetInstanceProcAddr") : NULL;
    PFN_vkCreateInstance create = find ? (PFN_vkCreateInstance)find(NULL, "vkCreateInstance") : NULL;
    if (!create) return;
    trouble = "no driver for it is installed, or none has found a GPU";
    const VkApplicationInfo about = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .pEngineName = "zerosieve",
                                     .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                       .pApplicationInfo = &about};
    static VkInstance instance;
    if (create(&info, NULL, &instance) != VK_SUCCESS) return;
    bool complete = true;
#define FIND(name) complete &= (zs_vk.name = (PFN_vk##name)find(instance, "vk" #name)) != NULL;
    ZS_VULKAN_FUNCTIONS(FIND)
#undef FIND
    if (!complete) {
        trouble = "its loader is older than Vulkan 1.2";
        return;
    }
    VkPhysicalDevice handles[ZS_MOST_ADAPTERS];
    uint32_t count = ZS_MOST_ADAPTERS;
    if (zs_vk.EnumeratePhysicalDevices(instance, &count, handles) < 0) return;
    for (; adapter_count < (int)count; adapter_count++) {
        adapters[adapter_count].handle = handles[adapter_count];
        describe(&adapters[adapter_count]);
    }
}

zs_status zs_vulkan_adapters(const zs_adapter **all, int *count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, start);
    *all = adapters;
    *count = starter == getpid() ? adapter_count : 0;
    if (adapter_count && !*count)
        return ZS_FAIL(ZS_NO_DEVICE,
                       "cannot use Vulkan in a process that was forked after its parent had started it");
    return adapter_count ? ZS_OK : ZS_FAIL(ZS_NO_DEVICE, "cannot use Vulkan: %s", trouble);
}

static int rank_of(const zs_adapter *adapter) {
    const VkPhysicalDeviceType type = adapter->properties.deviceType;
    return adapter->lacks                                 ? 0
           : type == VK_PHYSICAL_DEVICE_TYPE_CPU          ? 1
           : type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU ? 3
                                                          : 2;
}

zs_status zs_adapter_choose(int gpu, int *index) {
    const zs_adapter *all = NULL;
    int count = 0;
    ZS_TRY(zs_vulkan_adapters(&all, &count));
    const char *named = getenv("ZEROSIEVE_VULKAN_DEVICE");
    if (named && *named) {
        char *end = NULL;
        const long number = strtol(named, &end, 10);
        *index = (int)number;
        if (!*end && number >= 0 && number < count) return ZS_OK;
        return ZS_FAIL(
            ZS_NO_DEVICE,
            "ZEROSIEVE_VULKAN_DEVICE must be a number from 0 to %d, as `zerosieve devices` lists them",
            count - 1);
    }
    int best[ZS_MOST_ADAPTERS] = {0}, equals = 1;
    for (int i = 1; i < count; i++) {
        if (rank_of(&all[i]) > rank_of(&all[best[0]])) equals = 0;
        if (rank_of(&all[i]) >= rank_of(&all[best[0]])) best[equals++] = i;
    }
    *index = best[gpu < 0 ? 0 : gpu % equals];
    return ZS_OK;
}

uint64_t zs_adapter_memory(const zs_adapter *adapter, uint64_t held, uint64_t *available) {
    VkPhysicalDeviceMemoryBudgetPropertiesEXT budget = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 memory = {.sType =
                                                    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2,
                                                .pNext = adapter->has_budget ? &budget : NULL};
    zs_vk.GetPhysicalDeviceMemoryProperties2(adapter->handle, &memory);
    uint64_t size = 0;
    *available = 0;
    for (uint32_t i = 0; i < memory.memoryProperties.memoryHeapCount; i++) {
        const VkMemoryHeap heap = memory.memoryProperties.memoryHeaps[i];
        if (!(heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) || heap.size <= size) continue;
        size = heap.size;
        const uint64_t most = adapter->has_budget ? budget.heapBudget[i] : size,
                       used = adapter->has_budget ? budget.heapUsage[i] : held;
        *available = most > used ? most - used : 0;
    }
    return size;
}
