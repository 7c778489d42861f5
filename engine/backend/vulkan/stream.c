/* The device's stream of commands. They are recorded into one buffer, which is submitted when the host needs
 * a result. */
#include <stddef.h>
#include <string.h>

#include "base/clock.h"
#include "engine/backend/vulkan/device.h"

enum { POLLED_MS = 4, ARGUMENTS_ALIGNMENT = 256 /* No device asks for more. */ };

static void wait_for_earlier_commands(const zs_vulkan_device *device, VkPipelineStageFlags stages,
                                      VkAccessFlags access) {
    const VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL,
                                     VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT, access};
    zs_vk.CmdPipelineBarrier(device->commands,
                             VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT, stages, 0,
                             1, &barrier, 0, NULL, 0, NULL);
}

static zs_status check_present(zs_vulkan_device *device) {
    return zs_vulkan_check(device, device->lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS,
                           "running an earlier kernel");
}

zs_status zs_stream_next(zs_vulkan_device *device) {
    ZS_TRY(check_present(device));
    if (!device->recording) {
        const VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                               .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
        ZS_TRY(zs_vulkan_check(device, zs_vk.ResetCommandPool(device->handle, device->pool, 0),
                               "queueing work"));
        ZS_TRY(zs_vulkan_check(device, zs_vk.BeginCommandBuffer(device->commands, &info), "queueing work"));
        device->recording = true;
    }
    wait_for_earlier_commands(device, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT,
                              VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT |
                                  VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT);
    device->barriers++;
    device->may_overlap = false;
    return ZS_OK;
}

/* Waking a thread takes longer than most levels do, so this polls at first, unless the device is the host. */
static VkResult wait_for_fence(const zs_vulkan_device *device) {
    const double end = zs_now_ms() + (zs_adapter_is_software(device->adapter) ? 0 : POLLED_MS);
    while (zs_now_ms() < end && zs_vk.GetFenceStatus(device->handle, device->fence) == VK_NOT_READY) continue;
    return zs_vk.WaitForFences(device->handle, 1, &device->fence, true, UINT64_MAX);
}

zs_status zs_stream_finish(zs_vulkan_device *device) {
    if (!device->recording) return check_present(device);
    device->recording = device->may_overlap = false;
    device->staging_used = device->arguments_used = 0;
    device->slices_queued = 0;
    wait_for_earlier_commands(device, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &device->commands};
    VkResult result = zs_vk.EndCommandBuffer(device->commands);
    if (result == VK_SUCCESS) result = zs_vk.QueueSubmit(device->queue, 1, &submit, device->fence);
    if (result == VK_SUCCESS) result = wait_for_fence(device);
    if (result == VK_SUCCESS) result = zs_vk.ResetFences(device->handle, 1, &device->fence);
    /* The commands that were dropped may be any back end's, so none can go on. */
    device->lost |= result != VK_SUCCESS;
    ZS_TRY(zs_vulkan_check(device, result, "running a kernel"));
    if (!((const zs_vulkan_results *)device->results.mapped)->disorder) return ZS_OK;
    device->lost = true;
    return ZS_FAIL(ZS_NO_DEVICE, "cannot use the Vulkan device %s: its subgroups are not runs of threads",
                   device->adapter->properties.deviceName);
}

static zs_status dispatch_slice(zs_vulkan_device *device, const zs_pipeline *pipeline, zs_dispatch *d,
                                uint32_t groups) {
    if (device->arguments_used + ZS_ARGUMENTS_BYTES > ZS_ARGUMENTS_RING_BYTES)
        ZS_TRY(zs_stream_finish(device));
    if (!d->turn || !device->may_overlap || *d->turn == device->barriers) ZS_TRY(zs_stream_next(device));
    device->may_overlap = d->turn != NULL;
    if (d->turn) *d->turn = device->barriers;
    const uint32_t offset = (uint32_t)device->arguments_used;
    zs_launch_arguments *arguments = (zs_launch_arguments *)(device->arguments.mapped + offset);
    d->launch.address = device->arguments.address + offset;
    arguments->launch = d->launch;
    memcpy(arguments->job, d->job.data, d->job.size);
    if (d->constants.size) memcpy(arguments->constants, d->constants.data, d->constants.size);
    const size_t used = d->constants.size ? offsetof(zs_launch_arguments, constants) + d->constants.size
                                          : offsetof(zs_launch_arguments, job) + d->job.size;
    device->arguments_used += (used + ARGUMENTS_ALIGNMENT - 1) / ARGUMENTS_ALIGNMENT * ARGUMENTS_ALIGNMENT;
    zs_vk.CmdBindPipeline(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline->handle);
    zs_vk.CmdBindDescriptorSets(device->commands, VK_PIPELINE_BIND_POINT_COMPUTE, device->layout, 0, 1,
                                &device->set, 1, &offset);
    zs_vk.CmdDispatch(device->commands, groups, 1, 1);
    return ZS_OK;
}

/* See zs_check_loops. */
static zs_status check_loops(zs_vulkan_device *device) {
    ZS_TRY(zs_stream_finish(device));
    zs_vulkan_results *results = (zs_vulkan_results *)device->results.mapped;
    if (!results->loop_cut) return ZS_OK;
    results->loop_cut = 0;
    return ZS_FAIL(ZS_UNSUPPORTED,
                   "the software Vulkan device %s cuts off loops as long as this model needs; use the CPU",
                   device->adapter->properties.deviceName);
}

zs_status zs_stream_dispatch(zs_vulkan_device *device, const zs_pipeline *pipeline, zs_dispatch d) {
    if (!d.groups) return ZS_OK;
    if (d.groups > UINT32_MAX) return ZS_FAIL(ZS_LIMIT, "too much work for one launch on the GPU");
    d.launch.two = 2;
    d.launch.loop_cut = zs_device_pointer(device->results.address + offsetof(zs_vulkan_results, loop_cut));
    d.launch.disorder = zs_device_pointer(device->results.address + offsetof(zs_vulkan_results, disorder));
    const uint64_t allowed = device->adapter->properties.limits.maxComputeWorkGroupCount[0];
    const uint64_t most = d.slice && d.slice < allowed ? d.slice : allowed;
    for (uint64_t left = (d.groups + most - 1) / most; left; left--) {
        const uint32_t groups = (uint32_t)((d.groups - d.launch.first_group) / left);
        /* A watchdog times whole submissions. */
        const double slices = d.slice ? (double)groups / (double)d.slice : 0;
        if (device->slices_queued > 0.5 && device->slices_queued + slices > 1)
            ZS_TRY(zs_stream_finish(device));
        ZS_TRY(dispatch_slice(device, pipeline, &d, groups));
        device->slices_queued += slices;
        d.launch.first_group += groups;
    }
    return zs_adapter_is_software(device->adapter) ? check_loops(device) : ZS_OK;
}
