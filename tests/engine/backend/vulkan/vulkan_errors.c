/* What goes wrong with Vulkan gives an error that names the cause, and the library goes on working. Each case
 * has a process of its own, since Vulkan starts only once. Faults are made by changing the table zs_vk. */
#include <dlfcn.h>
#include <sys/wait.h>

#include "base/text.h"
#include "engine/engine.h"
#include "tests/engine/backend/vulkan/vulkan.h"
#include "zerosieve/direct.h"

#define CIRCLE "x^2 + y^2 - 0.7"
#define FAILS(call, status, words)                                                                           \
    CHECK((call) == (status) && strstr(zs_error_message(), words), "for '%s': %s", words, zs_error_message())

static zs_vulkan_functions driver;
static zs_adapter *adapter;
static bool hides_loader;

/* The linker sends the library's calls of dlopen here. */
void *__real_dlopen(const char *name, int flags);
void *__wrap_dlopen(const char *name, int flags) {
    return hides_loader && name && strstr(name, "libvulkan") ? NULL : __real_dlopen(name, flags);
}

static zs_options usual(void) {
    return options_for("-1:1.1", 6);
}

static zs_status digest_with(const char *formula, zs_options options, uint64_t *digest) {
    zs_model *model = model_of(formula);
    zs_engine *engine = NULL;
    zs_status status = zs_engine_create(&engine, model, &options);
    if (status == ZS_OK) status = zs_engine_descend(engine, ZS_TARGET_LEVEL);
    if (status == ZS_OK) status = zs_engine_digest(engine, digest);
    zs_engine_destroy(engine);
    zs_model_destroy(model);
    return status;
}

/* A job that succeeds must give the CPU's cells. */
static zs_status attempt_formula(const char *formula, zs_options options) {
    uint64_t digest = 0, right = 0;
    const zs_status status = digest_with(formula, options, &digest);
    if (status != ZS_OK) return status;
    options.device = ZS_DEVICE_CPU;
    MUST(digest_with(formula, options, &right));
    CHECK(digest == right, "other cells than the CPU's");
    return ZS_OK;
}

static zs_status attempt(void) {
    return attempt_formula(CIRCLE, usual());
}

/* Finds the adapter, but does not open it. */
static void start_vulkan(void) {
    const zs_adapter *adapters = NULL;
    int count = 0, index = 0;
    if (zs_vulkan_adapters(&adapters, &count) != ZS_OK) exit_without_vulkan(zs_error_message());
    MUST(zs_adapter_choose(-1, &index));
    adapter = (zs_adapter *)&adapters[index];
    driver = zs_vk;
}

/* Returns the device that `auto` takes for a job that repays a GPU. CUDA is hidden. */
static zs_device automatic_device(zs_options options) {
    options.device = ZS_DEVICE_AUTO;
    options.level = 14;
    options.threads = 1;
    zs_engine *engine = engine_of("x^2 + y^2 + z^2 - 0.7", options);
    const zs_device device = zs_engine_get_info(engine)->device;
    zs_engine_destroy(engine);
    return device;
}

static void test_no_loader(void) {
    hides_loader = true;
    FAILS(attempt(), ZS_NO_DEVICE, "libvulkan.so.1, is not installed");
    CHECK(automatic_device(usual()) == ZS_DEVICE_CPU, "without a loader");
}

static void test_no_driver(void) {
    setenv("VK_DRIVER_FILES", "absent.json", 1);
    setenv("VK_ICD_FILENAMES", "absent.json", 1);
    FAILS(attempt(), ZS_NO_DEVICE, "no driver");
    CHECK(automatic_device(usual()) == ZS_DEVICE_CPU, "without a driver");
}

static svna_f32_af1 plane(svna_f32_af1 x, ZS_UNUSED svna_f32_af1 y, ZS_UNUSED svna_f32_af1 z,
                          ZS_UNUSED void *user) {
    return x;
}

static void test_refusals(void) {
    start_vulkan();
    zs_options options = usual();
    options.rounding = ZS_ROUNDING_EMULATED;
    FAILS(attempt_formula(CIRCLE, options), ZS_UNSUPPORTED, "emulated rounding is not offered on Vulkan");
    options = usual();
    options.forms = ZS_FORMS_AA;
    FAILS(attempt_formula(CIRCLE, options), ZS_UNSUPPORTED, "aa are not offered on Vulkan");

    zs_direct direct = zs_default_direct();
    direct.f32_af1 = plane;
    zs_model *model = NULL;
    zs_engine *engine = NULL;
    MUST(zs_model_direct(&model, &direct));
    options = usual();
    FAILS(zs_engine_create(&engine, model, &options), ZS_UNSUPPORTED,
          "direct callback does not run on Vulkan");
    zs_model_destroy(model);

    engine = engine_of(CIRCLE, options);
    const zs_cell *cells = NULL;
    uint64_t count = cells_at(engine, 2);
    CHECK(zs_engine_device_cells(engine, ZS_LIST_ACTIVE, &cells, &count) == ZS_UNSUPPORTED,
          "it lent its cells");
    zs_engine_destroy(engine);

    setenv("ZEROSIEVE_VULKAN_DEVICE", "99", 1);
    FAILS(attempt(), ZS_NO_DEVICE, "ZEROSIEVE_VULKAN_DEVICE must be a number");
}

/* The same adapter poses as each kind of device. */
static void test_auto(void) {
    start_vulkan();
    int index = 0;
    char number[16];
    MUST(zs_adapter_choose(-1, &index));
    snprintf(number, sizeof number, "%d", index);
    setenv("ZEROSIEVE_VULKAN_DEVICE", number, 1);
    adapter->lacks = "shaderInt64";
    FAILS(attempt(), ZS_NO_DEVICE, "it lacks shaderInt64");
    adapter->lacks = NULL;
    MUST(attempt()); /* It is opened as what it is. */

    adapter->properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_CPU;
    CHECK(automatic_device(usual()) == ZS_DEVICE_CPU, "a software device");
    adapter->properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    CHECK(automatic_device(usual()) == ZS_DEVICE_VULKAN, "a GPU");
    zs_options options = usual();
    options.rounding = ZS_ROUNDING_EMULATED;
    CHECK(automatic_device(options) == ZS_DEVICE_CPU, "a job that Vulkan refuses");
    adapter->lacks = "shaderInt64";
    CHECK(automatic_device(usual()) == ZS_DEVICE_CPU, "a GPU that lacks a feature");
}

/* ---- Memory, and lost devices. ---- */

static int calls_left, allocations;

static VkResult allocate_until_full(VkDevice device, const VkMemoryAllocateInfo *info,
                                    const VkAllocationCallbacks *callbacks, VkDeviceMemory *memory) {
    if (calls_left-- <= 0) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    allocations++;
    return driver.AllocateMemory(device, info, callbacks, memory);
}

static void count_release(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *callbacks) {
    allocations -= memory != VK_NULL_HANDLE;
    driver.FreeMemory(device, memory, callbacks);
}

static VkResult refuse_pipelines(ZS_UNUSED VkDevice device, ZS_UNUSED VkPipelineCache cache,
                                 ZS_UNUSED uint32_t count, ZS_UNUSED const VkComputePipelineCreateInfo *infos,
                                 ZS_UNUSED const VkAllocationCallbacks *callbacks,
                                 ZS_UNUSED VkPipeline *pipelines) {
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

/* The first three allocations are the device's own, which it keeps once it is open. */
static void test_allocations(void) {
    enum { OWN = 3 };
    start_vulkan();
    zs_vk.AllocateMemory = allocate_until_full;
    zs_vk.FreeMemory = count_release;
    for (int allowed = 0; allowed <= OWN; allowed++) {
        calls_left = allowed;
        FAILS(attempt(), ZS_OUT_OF_MEMORY, "GPU memory");
        CHECK(allocations == (allowed < OWN ? 0 : OWN), "%d are left of %d", allocations, allowed);
    }
    int allowed = 0;
    for (zs_status status; calls_left = ++allowed, (status = attempt()) != ZS_OK && allowed < 100;) {
        FAILS(status, ZS_OUT_OF_MEMORY, "GPU memory");
        CHECK(allocations == OWN, "%d are left of %d", allocations, allowed);
    }
    CHECK(allowed < 100 && allocations == OWN, "it never succeeded, or it leaked");
    zs_vk = driver;
    zs_vk.CreateComputePipelines = refuse_pipelines;
    FAILS(attempt_formula("x*y - 0.1", usual()), ZS_OUT_OF_MEMORY, "host memory while compiling a kernel");
    zs_vk = driver;
    MUST(attempt_formula("x*y - 0.1", usual()));
}

static VkResult submit_until_lost(VkQueue queue, uint32_t count, const VkSubmitInfo *work, VkFence fence) {
    return calls_left-- <= 0 ? VK_ERROR_DEVICE_LOST : driver.QueueSubmit(queue, count, work, fence);
}

static void test_lost_device(void) {
    start_vulkan();
    zs_engine *bystander = engine_of(CIRCLE, usual());
    zs_vk.QueueSubmit = submit_until_lost;
    for (int allowed = 0; allowed < 8; allowed += 1 + allowed / 2) {
        calls_left = allowed;
        FAILS(attempt(), ZS_DEVICE_ERROR, "was lost while");
        CHECK(strstr(zs_error_message(), adapter->properties.deviceName), "%s", zs_error_message());
    }
    zs_vk = driver;
    MUST(attempt());
    FAILS(zs_engine_descend(bystander, ZS_TARGET_LEVEL), ZS_DEVICE_ERROR, "was lost while");
    zs_engine_destroy(bystander);
}

/* ---- The probe. ---- */

static zs_trial *trials;
static void (*spoil)(void);

/* The first memory that a device maps holds the probe's trials. */
static VkResult note_mapping(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                             VkMemoryMapFlags flags, void **mapped) {
    const VkResult result = driver.MapMemory(device, memory, offset, size, flags, mapped);
    if (!trials) trials = *mapped;
    return result;
}

static VkResult wait_and_spoil(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                               uint64_t time) {
    const VkResult result = driver.WaitForFences(device, count, fences, all, time);
    if (calls_left-- > 0) spoil();
    return result;
}

static void round_sums_up(void) {
    for (int i = 0; i < ZS_LIST_THREADS; i++)
        trials[i].out32[ZS_PROBE_addition] = nextafterf(trials[i].out32[ZS_PROBE_addition], INFINITY);
}

static void round_wide_products_up(void) {
    for (int i = 0; i < ZS_LIST_THREADS; i++)
        trials[i].out64[ZS_PROBE_multiplication] =
            nextafter(trials[i].out64[ZS_PROBE_multiplication], INFINITY);
}

static void miscount(void) {
    trials[77].scanned++;
}

static void misorder(void) {
    trials->least = 0;
}

static zs_status attempt_spoiled(void (*how)(void), int times) {
    trials = NULL;
    spoil = how;
    calls_left = times;
    return attempt();
}

static void test_probe(void) {
    start_vulkan();
    zs_vk.MapMemory = note_mapping;
    zs_vk.WaitForFences = wait_and_spoil;
    FAILS(attempt_spoiled(round_sums_up, 99), ZS_NO_DEVICE, "its addition in f32 is not IEEE 754's");
    FAILS(attempt_spoiled(round_wide_products_up, 99), ZS_NO_DEVICE,
          "its multiplication in f64 is not IEEE 754's");
    FAILS(attempt_spoiled(miscount, 99), ZS_NO_DEVICE, "its subgroups are not runs of threads");
    FAILS(attempt_spoiled(misorder, 99), ZS_NO_DEVICE, "its atomic operations are wrong");
    /* A device whose own doubles are wrong gets those in software. */
    MUST(attempt_spoiled(round_wide_products_up, adapter->has_f64));
    zs_engine *engine = engine_of(CIRCLE, usual());
    CHECK(!zs_vulkan_of(engine->backend)->device->arithmetic.has_f64, "it kept its doubles");
    zs_engine_destroy(engine);
}

/* Mesa 22's software device silently cuts off a loop as long as this tape, whose last steps decide the cells.
 */
static void test_cut_loop(void) {
    start_vulkan();
    zs_text text = {0};
    zs_text_append(&text, "(0");
    for (int i = 0; i < 25000; i++) zs_text_append(&text, " + abs(y - %d)/1e10", i);
    zs_text_append(&text, ")^2 + x - 0.3");
    zs_options options = usual();
    options.level = 2;
    options.precision = ZS_PRECISION_F32;
    options.forms = ZS_FORMS_INTERVAL;
    options.flags = ZS_NO_PRUNING;
    const zs_status status = attempt_formula(text.data, options);
    free(text.data);
    if (!zs_adapter_is_software(adapter)) {
        MUST(status);
        return;
    }
    if (status != ZS_OK) FAILS(status, ZS_UNSUPPORTED, "cuts off loops");
    /* Later releases run it all, so a kernel's report is also made up here. */
    zs_engine *engine = engine_of(CIRCLE, usual());
    ((zs_vulkan_results *)zs_vulkan_of(engine->backend)->device->results.mapped)->loop_cut = 1;
    FAILS(zs_engine_descend(engine, ZS_TARGET_LEVEL), ZS_UNSUPPORTED, "cuts off loops");
    zs_engine_destroy(engine);
    MUST(attempt());
}

/* ---- The cache of pipelines. ---- */

/* Lavapipe has no code to cache, so a mark is put after whatever the driver has. */
static const char mark[] = "compiled";
static char cache_folder[] = "pipelines-XXXXXX";
static int compiled, found, stored;

static VkResult give_marked_code(VkDevice device, VkPipelineCache cache, size_t *size, void *data) {
    if (data) *size -= sizeof mark;
    const VkResult result = driver.GetPipelineCacheData(device, cache, size, data);
    if (data) memcpy((char *)data + *size, mark, sizeof mark);
    stored += data != NULL;
    *size += sizeof mark;
    return result;
}

static VkResult take_marked_code(VkDevice device, const VkPipelineCacheCreateInfo *info,
                                 const VkAllocationCallbacks *callbacks, VkPipelineCache *cache) {
    VkPipelineCacheCreateInfo own = *info;
    compiled++;
    if (own.initialDataSize) {
        own.initialDataSize -= sizeof mark;
        found += memcmp((const char *)own.pInitialData + own.initialDataSize, mark, sizeof mark) == 0;
    }
    return driver.CreatePipelineCache(device, &own, callbacks, cache);
}

static void run_with_cache(void) {
    setenv("ZEROSIEVE_CACHE", cache_folder, 1);
    start_vulkan();
    zs_vk.GetPipelineCacheData = give_marked_code;
    zs_vk.CreatePipelineCache = take_marked_code;
    MUST(attempt());
    const int first = compiled;
    MUST(attempt_formula("x^2 + y^2 - 0.3", usual()));
    CHECK(first > 2 && compiled == first, "%d kernels, and %d more for another constant", first,
          compiled - first);
}

static void test_cache_is_written(void) {
    run_with_cache();
    CHECK(stored == compiled && !found, "of %d kernels, %d were stored and %d found", compiled, stored,
          found);
}

static void test_cache_is_read(void) {
    run_with_cache();
    CHECK(found == compiled && !stored, "of %d kernels, %d were stored and %d found", compiled, stored,
          found);
}

/* CTest runs this alone, and passes it only if the validation layer's complaint would have failed another
 * test. */
static void make_a_mistake(void) {
    start_vulkan();
    if (!dlopen("libVkLayer_khronos_validation.so", RTLD_LAZY | RTLD_NOLOAD))
        exit_without_vulkan("the validation layer was not loaded");
    zs_engine *engine = engine_of(CIRCLE, usual());
    const zs_vulkan_device *device = zs_vulkan_of(engine->backend)->device;
    VkFence fence = VK_NULL_HANDLE;
    (void)zs_vk.CreateFence(device->handle,
                            &(VkFenceCreateInfo){.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO}, NULL, &fence);
    zs_vk.DestroyFence(device->handle, fence, NULL);
    zs_engine_destroy(engine);
}

/* Returns the process's exit status. */
static int run_apart(void (*test)(void)) {
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        checks_run = checks_failed = 0;
        test();
        exit(test_result());
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

int main(int argc, char **argv) {
    static void (*const tests[])(void) = {test_refusals,     test_no_loader,   test_no_driver,
                                          test_auto,         test_allocations, test_lost_device,
                                          test_probe,        test_cut_loop,    test_cache_is_written,
                                          test_cache_is_read};
    setenv("ZS_TEST_DEVICE", "vulkan", 1);
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    if (argc > 1 && strcmp(argv[1], "mistake") == 0) {
        make_a_mistake();
        return 0;
    }
    if (!mkdtemp(cache_folder)) return 1;
    int status = 0;
    for (size_t i = 0; i < COUNT(tests) && status != TEST_SKIPPED; i++) {
        status = run_apart(tests[i]);
        CHECK(status == 0 || status == TEST_SKIPPED, "case %zu ended with status %d", i, status);
    }
    char command[64];
    snprintf(command, sizeof command, "rm -r %s", cache_folder);
    CHECK(system(command) == 0, "the cache was left");
    return status == TEST_SKIPPED ? status : test_result();
}
