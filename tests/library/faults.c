/* Each allocation of each job fails in turn, alone and with all that follow it; and so does each write. The
 * job then gives an error or its right result, nothing is leaked or left on disk, and the same engine works
 * again.
 *
 * This links a copy of the library in which the calls below have been renamed; see reliability.cmake. */
#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

#include "tests/support/works.h"
#ifdef ZS_HAVE_CUDA
#include <cuda_runtime_api.h>
#endif
#ifdef ZS_HAVE_VULKAN
#include "engine/backend/vulkan/device.h"
#endif

#ifdef __SANITIZE_ADDRESS__
#define SANITIZED true
#else
#define SANITIZED false
#endif

typedef enum resource { HOST, DEVICE, DISK, RESOURCES } resource;
static const char *const resource_names[] = {"host allocation", "device allocation", "write"};

static struct {
    resource kind;
    long first, last; /* of the requests to refuse, counted from 1 */
    atomic_long requests, held;
} fault;

static bool refuses(resource kind) {
    if (kind != fault.kind) return false;
    const long request = ++fault.requests;
    if (request < fault.first || request > fault.last) return false;
    errno = kind == DISK ? ENOSPC : ENOMEM;
    return true;
}

static void *counted(void *data) {
    fault.held += data != NULL;
    return data;
}

void *faulty_malloc(size_t size) {
    return refuses(HOST) ? NULL : counted(malloc(size));
}

void *faulty_calloc(size_t count, size_t size) {
    return refuses(HOST) ? NULL : counted(calloc(count, size));
}

void *faulty_realloc(void *data, size_t size) {
    return refuses(HOST) ? NULL : data ? realloc(data, size) : counted(malloc(size));
}

char *faulty_strdup(const char *text) {
    return refuses(HOST) ? NULL : counted(strdup(text));
}

char *faulty_strndup(const char *text, size_t size) {
    return refuses(HOST) ? NULL : counted(strndup(text, size));
}

int faulty_posix_memalign(void **data, size_t alignment, size_t size) {
    const int error = refuses(HOST) ? ENOMEM : posix_memalign(data, alignment, size);
    fault.held += !error;
    return error;
}

void faulty_free(void *data) {
    fault.held -= data != NULL;
    free(data);
}

int faulty_pthread_create(pthread_t *thread, const pthread_attr_t *how, void *(*body)(void *), void *user) {
    return refuses(HOST) ? EAGAIN : pthread_create(thread, how, body, user);
}

#ifdef ZS_HAVE_CUDA
static cudaError_t counted_on_gpu(cudaError_t error) {
    fault.held += error == cudaSuccess;
    return error;
}

cudaError_t faulty_cudaMalloc(void **data, size_t size) {
    return refuses(DEVICE) ? cudaErrorMemoryAllocation : counted_on_gpu(cudaMalloc(data, size));
}

cudaError_t faulty_cudaMallocHost(void **data, size_t size) {
    return refuses(DEVICE) ? cudaErrorMemoryAllocation : counted_on_gpu(cudaMallocHost(data, size));
}

cudaError_t faulty_cudaFree(void *data) {
    fault.held -= data != NULL;
    return cudaFree(data);
}

cudaError_t faulty_cudaFreeHost(void *data) {
    fault.held -= data != NULL;
    return cudaFreeHost(data);
}
#endif

#ifdef ZS_HAVE_VULKAN
static zs_vulkan_functions driver;
static zs_vulkan_device *vulkan_device;

static VkResult faulty_allocate(VkDevice device, const VkMemoryAllocateInfo *info,
                                const VkAllocationCallbacks *callbacks, VkDeviceMemory *memory) {
    if (refuses(DEVICE)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    const VkResult result = driver.AllocateMemory(device, info, callbacks, memory);
    fault.held += result == VK_SUCCESS;
    return result;
}

static void faulty_release(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *callbacks) {
    fault.held -= memory != VK_NULL_HANDLE;
    driver.FreeMemory(device, memory, callbacks);
}

static void intercept_vulkan(void) {
    int index = 0;
    MUST(zs_adapter_choose(-1, &index));
    MUST(zs_vulkan_device_get(index, &vulkan_device));
    driver = zs_vk;
    zs_vk.AllocateMemory = faulty_allocate;
    zs_vk.FreeMemory = faulty_release;
}
#endif

/* A Vulkan device keeps its kernels for later jobs, in one block each. */
static long blocks_held(void) {
    long held = fault.held;
#ifdef ZS_HAVE_VULKAN
    for (const zs_pipeline *kept = vulkan_device ? vulkan_device->pipelines : NULL; kept; kept = kept->next)
        held--;
#endif
    return held;
}

/* As a disk does that fills up: the last write that succeeds is a short one. */
ssize_t faulty_write(int file, const void *data, size_t size) {
    if (refuses(DISK)) return -1;
    return write(file, data, fault.kind == DISK && fault.requests + 1 == fault.first ? (size + 1) / 2 : size);
}

int faulty_close(int file) {
    return close(file) || refuses(DISK) ? -1 : 0;
}

int faulty_rename(const char *from, const char *to) {
    return refuses(DISK) ? -1 : rename(from, to);
}

int faulty_linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
    return refuses(DISK) ? -1 : linkat(from_folder, from, to_folder, to, flags);
}

static int entries_in(const char *folder) {
    DIR *listing = opendir(folder);
    int count = -2;
    while (listing && readdir(listing)) count++;
    if (listing) closedir(listing);
    return count;
}

static char folder[] = "faults-XXXXXX";
static long failures;

/* False if the job made too few requests to meet the fault. */
static bool check_fault(const work *job, const zs_model *model, uint64_t expected, resource kind, long first,
                        long last) {
    char what[128];
    snprintf(what, sizeof what, "%s, %s %ld%s", job->name, resource_names[kind], first,
             last > first ? " on" : "");
    const long held = blocks_held();
    const int files = entries_in("/proc/self/fd");
    workshop w = workshop_for(job, model, folder, 2);
    fault.kind = kind, fault.first = first, fault.last = last, fault.requests = 0;
    zs_status status = do_work(job, &w);
    fault.kind = RESOURCES;
    const bool met = fault.requests >= first;
    if (status != ZS_OK) {
        failures++;
        CHECK(met && status == (kind == DISK ? ZS_IO_ERROR : ZS_OUT_OF_MEMORY) &&
                  strstr(zs_error_message(), kind == DISK ? "space" : "memory"),
              "%s: status %d, %s", what, status, zs_error_message());
        status = do_work(job, &w);
    }
    /* Work in pieces takes smaller ones when it is refused, and so numbers its vertices differently. */
    CHECK(status == ZS_OK && (w.hash == expected || (job->memory && job->run == mesh && kind != DISK)),
          "%s: %s", what, status == ZS_OK ? "another result" : zs_error_message());
    close_workshop(&w);
    CHECK(blocks_held() == held, "%s: %ld blocks leaked", what, blocks_held() - held);
    CHECK(entries_in(folder) == 0 && entries_in("/proc/self/fd") == files, "%s: a file was left", what);
    return met;
}

/* Past the first of many requests, which come from loops, it takes growing steps. */
static void check_work(const work *job) {
    zs_model *model = model_of(job->formula);
    uint64_t expected;
    MUST(hash_of(job, model, folder, 2, &expected));
    const long all = test_cases(on_gpu() || SANITIZED ? 16 : 200);
    for (resource kind = on_gpu() && test_cases(1) == 1 ? DEVICE : HOST; kind < (on_gpu() ? DISK : RESOURCES);
         kind++)
        for (long n = 1; check_fault(job, model, expected, kind, n, INT32_MAX);
             n += n < all || n < 6 ? 1 : n / 6)
            check_fault(job, model, expected, kind, n, n);
    zs_model_destroy(model);
}

int main(int argc, char **argv) {
    fault.kind = RESOURCES;
    need_device();
#ifdef ZS_HAVE_VULKAN
    if (on_vulkan()) intercept_vulkan();
#endif
    if (!mkdtemp(folder)) return 1;
    for (size_t i = 0; i < COUNT(works); i++)
        if (argc > 1 ? strcmp(argv[1], works[i].name) == 0 : !(on_gpu() && works[i].host_only))
            check_work(&works[i]);
    printf("%ld failures were survived\n", failures);
    CHECK(failures > 0 && rmdir(folder) == 0, "the renamed calls were not made");
    return test_result();
}
