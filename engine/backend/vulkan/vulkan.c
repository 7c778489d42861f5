/* The Vulkan back end's table of operations. */
#include "engine/backend/vulkan/vulkan.h"

#include <stdio.h>

/* A driver may compute with floats on the caller's thread, so the caller's flags and traps are set aside. */
static void enter(zs_backend *backend) {
    zs_vulkan *vulkan = zs_vulkan_of(backend);
    if (vulkan->scope_depth++ == 0) vulkan->caller_fenv = zs_fpenv_enter();
}

static void leave(zs_backend *backend) {
    zs_vulkan *vulkan = zs_vulkan_of(backend);
    if (--vulkan->scope_depth == 0) zs_fpenv_leave(&vulkan->caller_fenv);
}

static void destroy(zs_backend *backend) {
    ZS_FPENV_SCOPE;
    zs_vulkan *vulkan = zs_vulkan_of(backend);
    ZS_VULKAN_LOCK(vulkan->device);
    if (vulkan->steps) zs_vulkan_release(vulkan->device, vulkan->steps);
    for (uint32_t i = 0; i < vulkan->kernels.count; i++) vulkan->kernels.items[i].pipeline->users--;
    free(vulkan->kernels.items);
    free(vulkan->constants);
    zs_backend_drop(vulkan->host);
    free(vulkan);
}

/* Declares `device`, and holds its lock. */
#define TAKE_DEVICE(backend)                                                                                 \
    zs_vulkan_device *const device = zs_vulkan_of(backend)->device;                                          \
    ZS_VULKAN_LOCK(device)

static void *allocate(zs_backend *backend, size_t bytes) {
    TAKE_DEVICE(backend);
    return zs_vulkan_allocate(device, bytes);
}

static void release(zs_backend *backend, void *data) {
    TAKE_DEVICE(backend);
    zs_vulkan_release(device, data);
}

static zs_status upload(zs_backend *backend, void *to, const void *host, size_t bytes) {
    TAKE_DEVICE(backend);
    return zs_vulkan_upload(device, to, host, bytes);
}

static zs_status download(zs_backend *backend, void *host, const void *from, size_t bytes) {
    TAKE_DEVICE(backend);
    return zs_vulkan_download(device, host, from, bytes);
}

static zs_status fill(zs_backend *backend, void *to, uint8_t value, size_t bytes) {
    TAKE_DEVICE(backend);
    return zs_vulkan_fill(device, to, value, bytes);
}

/* A tenth is left for the driver. */
static uint64_t free_memory(zs_backend *backend) {
    TAKE_DEVICE(backend);
    uint64_t available = 0;
    (void)zs_adapter_memory(device->adapter, device->held, &available);
    return available / 10 * 9;
}

static zs_status finish(zs_backend *backend) {
    TAKE_DEVICE(backend);
    return zs_stream_finish(device);
}

/* The back ends of one device share its stream, so one need only keep its next dispatch from overlapping. */
static zs_status mark(ZS_UNUSED zs_backend *backend) {
    return ZS_OK;
}

static zs_status await(zs_backend *backend, ZS_UNUSED zs_backend *other) {
    TAKE_DEVICE(backend);
    device->may_overlap = false;
    return ZS_OK;
}

static const char *refusal(const zs_options *options) {
    if (options->rounding == ZS_ROUNDING_EMULATED)
        return "emulated rounding is not offered on Vulkan, which does not promise the same bits; use native "
               "rounding, or another device";
    return options->forms == ZS_FORMS_AA
               ? "the forms aa are not offered on Vulkan; use af1, or another device"
               : NULL;
}

/* Most jobs use some doubles, which in software take very long to compile. */
bool zs_vulkan_suits(const zs_options *options) {
    ZS_FPENV_SCOPE;
    const zs_adapter *adapters = NULL;
    int count = 0, index = 0;
    return !refusal(options) && !zs_is_double_word(options->precision) &&
           zs_vulkan_adapters(&adapters, &count) == ZS_OK && zs_adapter_choose(-1, &index) == ZS_OK &&
           !adapters[index].lacks && adapters[index].has_f64 && !zs_adapter_is_software(&adapters[index]);
}

zs_status zs_vulkan_create(zs_backend **out, const zs_options *options) {
    static const zs_backend_ops ops = {.destroy = destroy,
                                       .enter = enter,
                                       .leave = leave,
                                       .allocate = allocate,
                                       .release = release,
                                       .upload = upload,
                                       .download = download,
                                       .fill = fill,
                                       .free_memory = free_memory,
                                       .launch = zs_vulkan_launch,
                                       .scan = zs_vulkan_scan,
                                       .expect = zs_vulkan_expect,
                                       .mark = mark,
                                       .await = await,
                                       .finish = finish,
                                       .classify = zs_vulkan_classify,
                                       .expand = zs_vulkan_expand,
                                       .digest = zs_vulkan_digest,
                                       .enclose = zs_vulkan_enclose,
                                       .prune = zs_vulkan_prune,
                                       .classify_and_list = zs_vulkan_classify_and_list};
    ZS_FPENV_SCOPE;
    if (refusal(options)) return ZS_FAIL(ZS_UNSUPPORTED, "%s", refusal(options));
    int index = 0;
    zs_vulkan_device *device = NULL;
    ZS_TRY(zs_adapter_choose(options->team ? options->team->gpu : -1, &index));
    ZS_TRY(zs_vulkan_device_get(index, &device));
    zs_vulkan *vulkan = calloc(1, sizeof *vulkan);
    if (!vulkan) return ZS_FAIL_MEMORY();
    const VkPhysicalDeviceProperties *properties = &device->adapter->properties;
    vulkan->device = device;
    vulkan->host_threads = options->threads;
    /* Vulkan does not tell a GPU's size, so this is that of a small one of its kind. Doubles in software also
     * slow the kernels of f32, which use some. */
    const bool is_large = properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    vulkan->size = (zs_gpu_size){.multiprocessors = !device->arithmetic.has_f64 ? 1
                                                    : is_large                  ? 32
                                                                                : 4,
                                 .f64_slowdown = device->arithmetic.has_f64 ? 32 : 256};
    vulkan->base.ops = &ops;
    vulkan->base.can = (zs_capabilities){.compiles = true, .workers = 1, .run_length = ZS_VULKAN_RUN_LENGTH};
    vulkan->base.batch_cost = (uint64_t)1 << (zs_adapter_is_software(device->adapter) ? 27 : 36);
    (void)snprintf(vulkan->base.name, sizeof vulkan->base.name, "%.127s", properties->deviceName);
    *out = &vulkan->base;
    return ZS_OK;
}
