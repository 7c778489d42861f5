/* Opens the CUDA driver and the GPU, and explains why if that fails. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

#include "base/error.h"
#include "engine/backend/cuda/compiled.h"
#include "engine/backend/cuda/gpu.h"

static zs_driver driver;
static bool driver_loaded;

#define QUOTED(name) #name

static void load_driver(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    driver_loaded = library != NULL;
#define FIND(name)                                                                                           \
    driver_loaded = driver_loaded && (*(void **)&driver.name = dlsym(library, QUOTED(name))) != NULL;
    ZS_DRIVER_FUNCTIONS(FIND)
#undef FIND
}

zs_status zs_cuda_check(int error, const char *doing) {
    if (error == cudaSuccess) return ZS_OK;
    (void)cudaGetLastError(); /* Clear the error, so that a later launch is not blamed for it. */
    return ZS_FAIL(error == cudaErrorMemoryAllocation ? ZS_OUT_OF_MEMORY : ZS_DEVICE_ERROR,
                   "CUDA failed while %s: %s", doing, cudaGetErrorString((cudaError_t)error));
}

zs_status zs_driver_check(const zs_cuda *cuda, CUresult result, const char *doing) {
    if (result == CUDA_SUCCESS) return ZS_OK;
    const char *why = NULL;
    (void)cuda->driver->cuGetErrorString(result, &why);
    return ZS_FAIL(result == CUDA_ERROR_OUT_OF_MEMORY ? ZS_OUT_OF_MEMORY : ZS_DEVICE_ERROR,
                   "CUDA failed while %s: %s", doing, why ? why : "unknown error");
}

static zs_status usable(cudaError_t error) {
    if (error == cudaSuccess) return ZS_OK;
    (void)cudaGetLastError();
    if (error == cudaErrorInsufficientDriver)
        return ZS_FAIL(
            ZS_NO_DEVICE,
            "cannot use CUDA: the NVIDIA driver is too old for CUDA %d, which zerosieve was built with",
            CUDART_VERSION / 1000);
    return ZS_FAIL(ZS_NO_DEVICE, "cannot use CUDA: %s", cudaGetErrorString(error));
}

static zs_status start_on_current_device(zs_cuda *cuda, void *stream) {
    int device = 0;
    struct cudaDeviceProp properties;
    ZS_TRY(usable(cudaGetDevice(&device)));
    ZS_TRY(usable(cudaFree(NULL))); /* This creates the context. */
    ZS_TRY(usable(cudaGetDeviceProperties(&properties, device)));
    ZS_TRY(usable(cudaDeviceGetAttribute(&cuda->size.f64_slowdown,
                                         cudaDevAttrSingleToDoublePrecisionPerfRatio, device)));
    cuda->size.multiprocessors = properties.multiProcessorCount;
    cuda->most_shared = properties.sharedMemPerBlockOptin;
    cuda->architecture = 10 * properties.major + properties.minor;
    (void)snprintf(cuda->base.name, sizeof cuda->base.name, "%.127s", properties.name);
    if (driver.cuCtxGetCurrent(&cuda->context) != CUDA_SUCCESS || !cuda->context)
        return ZS_FAIL(ZS_NO_DEVICE, "cannot use CUDA: the driver gave no context");
    ZS_TRY(usable((cudaError_t)zs_compact_load()));
    ZS_TRY(zs_cuda_check(cudaMallocHost(&cuda->pinned_result, ZS_PINNED_RESULT_SIZE), "starting"));
    cuda->stream = stream;
    if (stream) return ZS_OK;
    ZS_TRY(usable(cudaStreamCreateWithFlags(&cuda->stream, cudaStreamNonBlocking)));
    cuda->owns_stream = true;
    return ZS_OK;
}

zs_status zs_cuda_start(zs_cuda *cuda, void *stream, int gpu) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_driver);
    if (!driver_loaded)
        return ZS_FAIL(ZS_NO_DEVICE,
                       "cannot use CUDA: no NVIDIA driver is installed (libcuda.so.1 did not load)");
    cuda->driver = &driver;
    if (gpu < 0) return start_on_current_device(cuda, stream);
    int count = 0;
    CUcontext caller_context = NULL;
    ZS_TRY(usable(cudaGetDeviceCount(&count)));
    (void)driver.cuCtxGetCurrent(&caller_context);
    zs_status status = usable(cudaSetDevice(count ? gpu % count : 0));
    if (status == ZS_OK) status = start_on_current_device(cuda, stream);
    /* The runtime's current device is that of the current context. Restoring the device by its number would
     * create a context on a GPU that the caller may never use. */
    (void)driver.cuCtxSetCurrent(caller_context);
    return status;
}
