/* Splices a formula into a compute shader, runs that with plain Vulkan, and writes its pixels to shader.png.
 *
 *     zerosieve spirv --stubs > zerosieve.glsl
 *     glslangValidator -V -I. demos/shader_plot.comp -o plot.spv
 *     shader_plot plot.spv "y^2 = x^3 - x"
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>
#include <zerosieve/zerosieve.h>

enum { SIDE = 256, GROUP_SIDE = 8, PIXELS = SIDE * SIDE, NO_DEVICE = 77 };

static void stop(int status, const char *cause) {
    fprintf(stderr, "%s\n", cause);
    exit(status);
}

#define VK(call) ((call) >= VK_SUCCESS ? (void)0 : stop(1, #call " failed"))
#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

/* The spliced shader needs these two properties, and no feature. */
static bool suits(VkPhysicalDevice gpu) {
    VkPhysicalDeviceFloatControlsProperties floats = {TYPE(PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES)};
    VkPhysicalDeviceProperties2 all = {TYPE(PHYSICAL_DEVICE_PROPERTIES_2), .pNext = &floats};
    vkGetPhysicalDeviceProperties(gpu, &all.properties);
    if (all.properties.apiVersion < VK_API_VERSION_1_2) return false;
    vkGetPhysicalDeviceProperties2(gpu, &all);
    return floats.shaderRoundingModeRTEFloat32 && floats.shaderSignedZeroInfNanPreserveFloat32;
}

static VkPhysicalDevice find_gpu(VkInstance instance, uint32_t *family) {
    VkPhysicalDevice gpus[16];
    uint32_t count = 16;
    if (vkEnumeratePhysicalDevices(instance, &count, gpus) < 0) count = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkQueueFamilyProperties families[16];
        uint32_t family_count = 16;
        vkGetPhysicalDeviceQueueFamilyProperties(gpus[i], &family_count, families);
        for (*family = 0; *family < family_count; ++*family)
            if (families[*family].queueFlags & VK_QUEUE_COMPUTE_BIT && suits(gpus[i])) return gpus[i];
    }
    return VK_NULL_HANDLE;
}

/* Every buffer has a type of memory that the host can map. */
static VkDeviceMemory give_memory(VkPhysicalDevice gpu, VkDevice device, VkBuffer buffer) {
    const VkMemoryPropertyFlags mapped =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties has;
    VkMemoryRequirements needs;
    vkGetPhysicalDeviceMemoryProperties(gpu, &has);
    vkGetBufferMemoryRequirements(device, buffer, &needs);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || ~has.memoryTypes[type].propertyFlags & mapped) type++;
    const VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .allocationSize = needs.size,
                                       .memoryTypeIndex = type};
    VkDeviceMemory memory;
    VK(vkAllocateMemory(device, &info, NULL, &memory));
    VK(vkBindBufferMemory(device, buffer, memory, 0));
    return memory;
}

static void dispatch(VkDevice device, uint32_t family, VkPipeline pipeline, VkPipelineLayout layout,
                     VkDescriptorSet set) {
    const VkCommandPoolCreateInfo pool_info = {TYPE(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = family};
    VkCommandPool pool;
    VK(vkCreateCommandPool(device, &pool_info, NULL, &pool));
    const VkCommandBufferAllocateInfo info = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = pool,
                                              .commandBufferCount = 1};
    VkCommandBuffer commands;
    VK(vkAllocateCommandBuffers(device, &info, &commands));
    VK(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){TYPE(COMMAND_BUFFER_BEGIN_INFO)}));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdDispatch(commands, SIDE / GROUP_SIDE, SIDE / GROUP_SIDE, 1);
    const VkMemoryBarrier barrier = {TYPE(MEMORY_BARRIER), .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &barrier, 0, NULL, 0, NULL);
    VK(vkEndCommandBuffer(commands));
    const VkSubmitInfo work = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands};
    VkQueue queue;
    vkGetDeviceQueue(device, family, 0, &queue);
    VK(vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE));
    VK(vkQueueWaitIdle(queue));
    vkDestroyCommandPool(device, pool, NULL);
}

/* Runs the shader with the buffer at binding 0. */
static void run(VkDevice device, uint32_t family, const zs_shader *shader, VkBuffer buffer) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    const VkDescriptorSetLayoutCreateInfo bindings_info = {TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
                                                           .bindingCount = 1, .pBindings = &binding};
    VkDescriptorSetLayout bindings;
    VK(vkCreateDescriptorSetLayout(device, &bindings_info, NULL, &bindings));
    const VkDescriptorPoolCreateInfo pool_info = {TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
                                                  .poolSizeCount = 1,
                                                  .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
    VkDescriptorPool pool;
    VK(vkCreateDescriptorPool(device, &pool_info, NULL, &pool));
    const VkDescriptorSetAllocateInfo set_info = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = pool,
                                                  .descriptorSetCount = 1, .pSetLayouts = &bindings};
    VkDescriptorSet set;
    VK(vkAllocateDescriptorSets(device, &set_info, &set));
    const VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set, .descriptorCount = 1,
                                        .descriptorType = type,
                                        .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE}};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);

    VkShaderModuleCreateInfo code = {TYPE(SHADER_MODULE_CREATE_INFO)};
    code.pCode = zs_shader_code(shader, &code.codeSize);
    const VkPipelineLayoutCreateInfo layout_info = {TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1,
                                                    .pSetLayouts = &bindings};
    VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO),
                                        .stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"}};
    VkPipeline pipeline;
    VK(vkCreateShaderModule(device, &code, NULL, &info.stage.module));
    VK(vkCreatePipelineLayout(device, &layout_info, NULL, &info.layout));
    VK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    dispatch(device, family, pipeline, info.layout, set);
    vkDestroyPipeline(device, pipeline, NULL);
    vkDestroyPipelineLayout(device, info.layout, NULL);
    vkDestroyShaderModule(device, info.stage.module, NULL);
    vkDestroyDescriptorPool(device, pool, NULL);
    vkDestroyDescriptorSetLayout(device, bindings, NULL);
}

static void draw(const zs_shader *shader, uint8_t *rgb) {
    const VkApplicationInfo about = {TYPE(APPLICATION_INFO), .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo instance_info = {TYPE(INSTANCE_CREATE_INFO), .pApplicationInfo = &about};
    VkInstance instance;
    if (vkCreateInstance(&instance_info, NULL, &instance) != VK_SUCCESS)
        stop(NO_DEVICE, "Vulkan has no driver");
    VkDeviceQueueCreateInfo queue = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkPhysicalDevice gpu = find_gpu(instance, &queue.queueFamilyIndex);
    if (!gpu) stop(NO_DEVICE, "no Vulkan device has the float controls that the shader needs");
    const VkDeviceCreateInfo device_info = {TYPE(DEVICE_CREATE_INFO), .queueCreateInfoCount = 1,
                                            .pQueueCreateInfos = &queue};
    VkDevice device;
    VK(vkCreateDevice(gpu, &device_info, NULL, &device));
    const VkBufferCreateInfo buffer_info = {TYPE(BUFFER_CREATE_INFO), .size = PIXELS * sizeof(uint32_t),
                                            .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    VkBuffer buffer;
    VK(vkCreateBuffer(device, &buffer_info, NULL, &buffer));
    VkDeviceMemory memory = give_memory(gpu, device, buffer);

    run(device, queue.queueFamilyIndex, shader, buffer);
    void *rgba;
    VK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &rgba));
    for (size_t i = 0; i < PIXELS; i++) memcpy(rgb + 3 * i, (const uint32_t *)rgba + i, 3);
    vkDestroyBuffer(device, buffer, NULL);
    vkFreeMemory(device, memory, NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
}

int main(int argc, char **argv) {
    if (argc != 3) stop(2, "usage: shader_plot SHADER.spv FORMULA");
    zs_model *model = NULL;
    zs_shader *shader = NULL;
    if (zs_model_parse(&model, argv[2], strlen(argv[2]), NULL) != ZS_OK ||
        zs_shader_splice_file(&shader, argv[1], model, NULL) != ZS_OK)
        stop(2, zs_error_message());
    static uint8_t rgb[3 * PIXELS];
    draw(shader, rgb);
    if (zs_picture_write(&(zs_picture){SIDE, SIDE, rgb, argv[2]}, "shader.png") != ZS_OK)
        stop(1, zs_error_message());
    puts("wrote shader.png");
    zs_shader_destroy(shader);
    zs_model_destroy(model);
    return 0;
}
