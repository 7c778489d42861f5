/* Compiles kernels with NVRTC. The library is loaded when a kernel is needed that is not precompiled, or when
 * an automatic device considers the GPU. */
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <limits.h>
#include <nvrtc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "engine/backend/codegen/source.h"

#define FUNCTIONS(X)                                                                                         \
    X(nvrtcVersion)                                                                                          \
    X(nvrtcGetErrorString)                                                                                   \
    X(nvrtcGetNumSupportedArchs)                                                                             \
    X(nvrtcGetSupportedArchs)                                                                                \
    X(nvrtcCreateProgram)                                                                                    \
    X(nvrtcDestroyProgram)                                                                                   \
    X(nvrtcCompileProgram)                                                                                   \
    X(nvrtcGetProgramLogSize)                                                                                \
    X(nvrtcGetProgramLog)                                                                                    \
    X(nvrtcGetCUBINSize)                                                                                     \
    X(nvrtcGetCUBIN)                                                                                         \
    X(nvrtcGetPTXSize)                                                                                       \
    X(nvrtcGetPTX)

static struct {
#define MEMBER(name) __typeof__(name) *name;
    FUNCTIONS(MEMBER)
#undef MEMBER
    bool loaded;
    int major, minor;
    char why_not[512], version[64];
} nvrtc;

/* NVRTC opens its builtins library by name alone, so it misses one in a folder that the loader does not
 * search, as in NVIDIA's Python wheel. Loading it by path first makes the name resolve. */
static void load_builtins(const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash) return;
    char beside[PATH_MAX];
    (void)snprintf(beside, sizeof beside, "%.*s/libnvrtc-builtins.so.%d.%d", (int)(slash - path), path,
                   nvrtc.major, nvrtc.minor);
    (void)dlopen(beside, RTLD_NOW | RTLD_LOCAL);
}

/* NVRTC does not report its patch level, so the size of its library stands in for that. */
static void read_version(void) {
    Dl_info place;
    struct stat about;
    const bool sized = dladdr(*(void **)&nvrtc.nvrtcVersion, &place) && stat(place.dli_fname, &about) == 0;
    (void)nvrtc.nvrtcVersion(&nvrtc.major, &nvrtc.minor);
    (void)snprintf(nvrtc.version, sizeof nvrtc.version, "%d.%d of %lld bytes", nvrtc.major, nvrtc.minor,
                   sized ? (long long)about.st_size : 0);
}

static bool try_library(const char *path) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    bool complete = library != NULL;
#define FIND(name) complete = complete && (*(void **)&nvrtc.name = dlsym(library, #name)) != NULL;
    FUNCTIONS(FIND)
#undef FIND
    if (!complete && !nvrtc.why_not[0]) (void)snprintf(nvrtc.why_not, sizeof nvrtc.why_not, "%s", dlerror());
    if (!complete && library) dlclose(library);
    if (complete) {
        read_version();
        load_builtins(path);
    }
    return nvrtc.loaded = complete;
}

/* The build's major version comes first, because a driver that runs this library can load its code. */
static void load(void) {
    const char *chosen = getenv("ZEROSIEVE_NVRTC");
    if (chosen && *chosen) {
        try_library(chosen);
        return;
    }
    static const char *const folders[] = {"", ZS_CUDA_LIBRARY_DIR "/", "/usr/local/cuda/lib64/"};
    for (int major = CUDART_VERSION / 1000; major >= 11; major--)
        for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
            char path[1024];
            (void)snprintf(path, sizeof path, "%slibnvrtc.so.%d%s", folders[i], major,
                           major == 11 ? ".2" : "");
            if (try_library(path)) return;
        }
    try_library("libnvrtc.so");
}

zs_status zs_nvrtc_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (nvrtc.loaded) return ZS_OK;
    return ZS_FAIL(ZS_NO_DEVICE,
                   "cannot use CUDA: NVRTC did not load (%s); install it, or set ZEROSIEVE_NVRTC to its path",
                   nvrtc.why_not);
}

const char *zs_nvrtc_version(void) {
    return zs_nvrtc_load() == ZS_OK ? nvrtc.version : "none";
}

/* Returns the GPU's architecture if NVRTC supports it, or else the newest one below it, or else 0. */
static int nearest_architecture(int architecture) {
    int known[128], count = 0, best = 0;
    if (nvrtc.nvrtcGetNumSupportedArchs(&count) != NVRTC_SUCCESS || count > 128 ||
        nvrtc.nvrtcGetSupportedArchs(known) != NVRTC_SUCCESS)
        return 0;
    for (int i = 0; i < count; i++)
        if (known[i] <= architecture && known[i] > best) best = known[i];
    return best;
}

static zs_status report(nvrtcProgram program, nvrtcResult result) {
    size_t size = 0;
    char *log = nvrtc.nvrtcGetProgramLogSize(program, &size) == NVRTC_SUCCESS ? calloc(size + 1, 1) : NULL;
    if (log) (void)nvrtc.nvrtcGetProgramLog(program, log);
    zs_error_set("a kernel did not compile (%s):\n%s", nvrtc.nvrtcGetErrorString(result), log ? log : "");
    free(log);
    return result == NVRTC_ERROR_COMPILATION ? ZS_BAD_INPUT : ZS_DEVICE_ERROR;
}

static zs_status build(nvrtcProgram program, int architecture, zs_kernel_image *image) {
    const int target = nearest_architecture(architecture);
    if (!target)
        return ZS_FAIL(ZS_NO_DEVICE, "cannot use CUDA: this NVRTC is too new for a GPU of architecture sm_%d",
                       architecture);
    const bool native = target == architecture;
    char option[48];
    (void)snprintf(option, sizeof option, "--gpu-architecture=%s_%d", native ? "sm" : "compute", target);
    /* Division, roots and subnormals are IEEE by default. NVRTC's cache (from 12.9) would duplicate ours. */
    const char *const options[] = {option, "--std=c++17", "--fmad=false", "--no-cache"};
    nvrtcResult result =
        nvrtc.nvrtcCompileProgram(program, 100 * nvrtc.major + nvrtc.minor >= 1209 ? 4 : 3, options);
    if (result == NVRTC_SUCCESS)
        result = (native ? nvrtc.nvrtcGetCUBINSize : nvrtc.nvrtcGetPTXSize)(program, &image->size);
    if (result != NVRTC_SUCCESS) return report(program, result);
    if (!(image->data = malloc(image->size))) return ZS_FAIL_MEMORY();
    result = (native ? nvrtc.nvrtcGetCUBIN : nvrtc.nvrtcGetPTX)(program, image->data);
    return result == NVRTC_SUCCESS ? ZS_OK : report(program, result);
}

zs_status zs_source_compile(const char *source, const zs_kernel_file *file, int architecture,
                            zs_kernel_image *image) {
    enum { MOST_FILES = 256 };
    *image = (zs_kernel_image){0};
    ZS_TRY(zs_nvrtc_load());
    const char *names[MOST_FILES], *texts[MOST_FILES];
    int count = 0;
    const char *const *const lists[2] = {zs_engine_kernel_files, file->files};
    for (int i = 0; i < 2; i++)
        for (const char *const *entry = lists[i]; entry && *entry && count < MOST_FILES; entry += 2) {
            names[count] = entry[0];
            texts[count++] = entry[1];
        }
    nvrtcProgram program = NULL;
    const nvrtcResult result =
        nvrtc.nvrtcCreateProgram(&program, source, "zerosieve.cu", count, texts, names);
    if (result != NVRTC_SUCCESS)
        return ZS_FAIL(ZS_DEVICE_ERROR, "NVRTC failed: %s", nvrtc.nvrtcGetErrorString(result));
    const zs_status status = build(program, architecture, image);
    (void)nvrtc.nvrtcDestroyProgram(&program);
    if (status != ZS_OK) {
        free(image->data);
        *image = (zs_kernel_image){0};
    }
    return status;
}

char *zs_cache_key(const char *source, const zs_kernel_file *file, int architecture) {
    zs_text text = {0};
    /* Raise the first number whenever the options above change. */
    zs_text_append(&text, "1 sm_%d NVRTC %s\n%s", architecture, zs_nvrtc_version(), source);
    const char *const *const lists[2] = {zs_engine_kernel_files, file->files};
    for (int i = 0; i < 2; i++)
        for (const char *const *entry = lists[i]; entry && *entry; entry++)
            zs_text_append(&text, "\f%s", *entry);
    if (text.failed) free(text.data);
    return text.failed ? NULL : text.data;
}
