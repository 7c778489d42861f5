/* A Vulkan device. It is opened once, and all back ends of the process share it. They also share its one
 * stream of commands, so their work is in order without events. */
#ifndef ZS_ENGINE_BACKEND_VULKAN_DEVICE_H
#define ZS_ENGINE_BACKEND_VULKAN_DEVICE_H

#define VK_NO_PROTOTYPES
#include <pthread.h>
#include <vulkan/vulkan_core.h>

#include "engine/backend/vulkan/code.h"

/* ---- loader.c: the loader is opened at run time, so that the library loads on machines without one. ---- */

/* clang-format off */
#define ZS_VULKAN_FUNCTIONS(X)                                                                               \
    X(EnumeratePhysicalDevices) X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2)               \
    X(GetPhysicalDeviceFeatures2) X(GetPhysicalDeviceMemoryProperties2)                                      \
    X(GetPhysicalDeviceQueueFamilyProperties) X(EnumerateDeviceExtensionProperties) X(CreateDevice)          \
    X(DestroyDevice) X(GetDeviceQueue) X(CreateBuffer) X(DestroyBuffer) X(GetBufferMemoryRequirements)       \
    X(AllocateMemory) X(FreeMemory) X(BindBufferMemory) X(MapMemory) X(GetBufferDeviceAddress)               \
    X(CreateCommandPool) X(DestroyCommandPool) X(AllocateCommandBuffers) X(ResetCommandPool)                 \
    X(BeginCommandBuffer) X(EndCommandBuffer) X(CreateFence) X(DestroyFence) X(ResetFences)                  \
    X(WaitForFences) X(GetFenceStatus) X(QueueSubmit) X(CmdPipelineBarrier) X(CmdCopyBuffer)                 \
    X(CmdFillBuffer) X(CmdBindPipeline) X(CmdBindDescriptorSets) X(CmdDispatch)                              \
    X(CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout) X(CreatePipelineLayout)                       \
    X(DestroyPipelineLayout) X(CreateDescriptorPool) X(DestroyDescriptorPool) X(AllocateDescriptorSets)      \
    X(UpdateDescriptorSets) X(CreateShaderModule) X(DestroyShaderModule) X(CreatePipelineCache)              \
    X(DestroyPipelineCache) X(GetPipelineCacheData) X(CreateComputePipelines) X(DestroyPipeline)
/* clang-format on */

typedef struct zs_vulkan_functions {
#define ZS_MEMBER(name) PFN_vk##name name;
    ZS_VULKAN_FUNCTIONS(ZS_MEMBER)
#undef ZS_MEMBER
} zs_vulkan_functions;

/* They can be called once zs_vulkan_adapters has succeeded. */
extern zs_vulkan_functions zs_vk;

/* A physical device, as it describes itself. */
typedef struct zs_adapter {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    uint32_t family, subgroup_size;
    uint64_t largest_allocation;
    bool has_f64, has_budget;
    const char *lacks; /* The first thing that the kernels need and it lacks, or NULL. */
} zs_adapter;

enum { ZS_MOST_ADAPTERS = 16 };

/* Lists the adapters, in the loader's order. The first call starts Vulkan. */
zs_status zs_vulkan_adapters(const zs_adapter **adapters, int *count);

static inline bool zs_adapter_is_software(const zs_adapter *adapter) {
    return adapter->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

/* Returns the index of the adapter that ZEROSIEVE_VULKAN_DEVICE names, or else that of the most capable kind.
 * Among equals, a team's `gpu` chooses, unless it is negative. */
zs_status zs_adapter_choose(int gpu, int *index);

/* Returns the bytes of the adapter's own memory, and sets *available to what this process may still take. */
uint64_t zs_adapter_memory(const zs_adapter *adapter, uint64_t held, uint64_t *available);

/* ---- device.c ---- */

typedef struct zs_allocation {
    uint64_t address, size;
    VkBuffer buffer;
    VkDeviceMemory memory;
    char *mapped; /* It is NULL unless the host can access it. */
} zs_allocation;

typedef struct zs_pipeline {
    struct zs_pipeline *next;
    zs_key key;
    VkPipeline handle;
    int users;
} zs_pipeline;

typedef struct zs_vulkan_device {
    pthread_mutex_t lock; /* It is recursive, and guards all that changes after the device has been opened. */
    const zs_adapter *adapter;
    zs_arithmetic_choice arithmetic;
    bool flushes; /* The probe saw a subnormal float become zero. */
    bool lost;    /* All further work fails, and a new back end opens the adapter again. */
    struct zs_vulkan_device *replaces; /* A lost device, which its back ends may still hold. */
    VkDevice handle;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    bool recording;
    uint64_t barriers; /* How many have been recorded. */
    bool may_overlap;  /* Since the last one there were only dispatches that have a `turn`. */
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool set_pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    zs_allocation staging, arguments, results; /* The host can access these three. */
    size_t staging_used, arguments_used;       /* By the commands that have not finished. */
    double slices_queued;                      /* Their estimated duration. */
    ZS_ARRAY(zs_allocation) allocations;
    uint64_t held;
    zs_pipeline *pipelines; /* The most recently used is first. */
} zs_vulkan_device;

/* What kernels write for the host to read, in `results`. */
typedef struct zs_vulkan_results {
    uint64_t total;
    uint32_t loop_cut, disorder;
} zs_vulkan_results;

enum { ZS_STAGING_BYTES = 16 << 20, ZS_ARGUMENTS_RING_BYTES = 1 << 18 };

/* Opens and probes an adapter on the first call. The device stays open as long as the process runs. */
zs_status zs_vulkan_device_get(int index, zs_vulkan_device **device);

/* Converts a result to a status. `doing` finishes the sentence "Vulkan failed while ...". */
zs_status zs_vulkan_check(zs_vulkan_device *device, VkResult result, const char *doing);

static inline zs_vulkan_device *zs_vulkan_lock(zs_vulkan_device *device) {
    (void)pthread_mutex_lock(&device->lock);
    return device;
}

static inline void zs_vulkan_unlock(zs_vulkan_device *const *device) {
    (void)pthread_mutex_unlock(&(*device)->lock);
}

/* Holds the device's lock until the end of the enclosing block. The functions below need it. */
#define ZS_VULKAN_LOCK(device)                                                                               \
    zs_vulkan_device *const zs_locked __attribute__((cleanup(zs_vulkan_unlock), unused)) =                   \
        zs_vulkan_lock(device)

/* Kernels hold device addresses as pointers. */
static inline void *zs_device_pointer(uint64_t address) {
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr): the host never follows it
}

/* ---- memory.c ---- */

/* Takes memory that has the properties `needed`, and if possible those `wished`. */
zs_status zs_allocation_create(zs_vulkan_device *device, uint64_t bytes, VkMemoryPropertyFlags needed,
                               VkMemoryPropertyFlags wished, zs_allocation *allocation);
void zs_allocation_destroy(zs_vulkan_device *device, zs_allocation *allocation);

/* These work as those of zs_backend_ops. */
void *zs_vulkan_allocate(zs_vulkan_device *device, size_t bytes);
void zs_vulkan_release(zs_vulkan_device *device, void *data);
zs_status zs_vulkan_upload(zs_vulkan_device *device, void *to, const void *host, size_t bytes);
zs_status zs_vulkan_download(zs_vulkan_device *device, void *host, const void *from, size_t bytes);
zs_status zs_vulkan_fill(zs_vulkan_device *device, void *to, uint8_t value, size_t bytes);

/* ---- stream.c ---- */

/* Makes `commands` ready for one more command, which runs after all before it. */
zs_status zs_stream_next(zs_vulkan_device *device);

/* Submits the commands, and waits for them. */
zs_status zs_stream_finish(zs_vulkan_device *device);

typedef struct zs_bytes {
    const void *data;
    size_t size;
} zs_bytes;

typedef struct zs_dispatch {
    zs_launch_header launch;
    zs_bytes job, constants; /* On the host. */
    uint64_t groups;
    uint64_t slice; /* The most workgroups in one submission, or 0 for no limit. */
    /* Unless this is NULL, the dispatch may run beside those of other back ends. It is its back end's note of
     * the barrier before its last such dispatch. */
    uint64_t *turn;
} zs_dispatch;

zs_status zs_stream_dispatch(zs_vulkan_device *device, const zs_pipeline *pipeline, zs_dispatch dispatch);

/* ---- pipeline.c ---- */

/* Gets the pipeline of a kernel, which it links and compiles unless the device or the kernel cache has it.
 * The caller becomes one of its users. The lock is let go while the driver compiles, so that other threads
 * can compile too, unless the caller has taken it twice. */
zs_status zs_pipeline_get(zs_vulkan_device *device, const zs_kernel_recipe *recipe, zs_pipeline **pipeline);

/* ---- probe.c ---- */

/* Chooses the device's arithmetic, and fails if the device breaks an assumption of the kernels. */
zs_status zs_vulkan_probe(zs_vulkan_device *device);

#endif
