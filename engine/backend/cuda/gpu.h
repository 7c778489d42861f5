/* The declarations that the files of the CUDA back end share. */
#ifndef ZS_ENGINE_BACKEND_CUDA_GPU_H
#define ZS_ENGINE_BACKEND_CUDA_GPU_H

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "base/fpenv.h"
#include "engine/backend/codegen/source.h"
#include "engine/backend/cuda/kernels/host_data.h"
#include "engine/backend/cuda/tuning.h"
#include "engine/backend/gpu/effort.h"

/* The driver functions that the runtime API lacks in some toolkits. The driver is opened at run time, so that
 * the library loads on machines without one. Some of the names are macros for versioned symbols. */
#define ZS_DRIVER_FUNCTIONS(X)                                                                               \
    X(cuCtxGetCurrent)                                                                                       \
    X(cuCtxSetCurrent)                                                                                       \
    X(cuCtxPushCurrent)                                                                                      \
    X(cuCtxPopCurrent)                                                                                       \
    X(cuGetErrorString)                                                                                      \
    X(cuModuleLoadData)                                                                                      \
    X(cuModuleUnload)                                                                                        \
    X(cuModuleGetFunction)                                                                                   \
    X(cuFuncSetAttribute)                                                                                    \
    X(cuModuleGetGlobal)                                                                                     \
    X(cuLaunchKernel)

typedef struct zs_driver {
#define ZS_MEMBER(name) __typeof__(name) *name;
    ZS_DRIVER_FUNCTIONS(ZS_MEMBER)
#undef ZS_MEMBER
} zs_driver;

/* The part of a zs_kernel that a launch modifies. */
typedef struct zs_launch_state {
    zs_tuning tuning;
    cudaEvent_t start, stop;
    bool wanted, running; /* The next launch is to be timed; the last launch was timed. */
    zs_slice slice;       /* A copy of the kernel's zs_this_slice. */
} zs_launch_state;

/* A kernel that is compiled for the back end's model and loaded on the GPU. */
typedef struct zs_kernel {
    struct zs_kernel *next;
    const zs_kernel_file *file;
    zs_method method;
    zs_layout layout;
    uint32_t slots;       /* See zs_local_slots. */
    uint64_t frame_bytes; /* zs_large_frame_bytes for the method of the last zs_kernel_get. */
    unsigned most_shared; /* The most dynamic shared memory that a launch may request, in bytes. */
    CUmodule module;
    CUfunction function;
    void *data;  /* The device address of its zs_data, or NULL. */
    void *tape;  /* An interpreter's steps, followed by its constants. */
    void *slice; /* The device address of its zs_this_slice, or NULL. */
    unsigned constants_version;
    zs_launch_state *state;
} zs_kernel;

enum { ZS_PINNED_RESULT_SIZE = 64, ZS_STAGING_SIZE = 1 << 20 };

typedef struct zs_cuda {
    zs_backend base;
    const zs_driver *driver;
    CUcontext context;
    cudaStream_t stream;
    bool owns_stream;
    cudaEvent_t mark; /* It is created on first use. */
    int architecture;
    zs_gpu_size size;
    size_t most_shared;  /* The most shared memory of a block, in bytes. */
    void *pinned_result; /* Pinned host memory for small results. */
    char *staging;       /* Copies of the data that queued uploads may still read. */
    size_t staging_used;
    uint64_t *tile_status; /* This and `launches` are the status and launch of zs_listing. */
    unsigned launches;
    zs_kernel *kernels;
    zs_expected_kernels expected; /* These are compiled in parallel with the next missing kernel. */
    int scope_depth;              /* The number of open ZS_BACKEND_SCOPEs. */
    fenv_t caller_fenv;           /* The floating-point environment before the outermost scope. */
} zs_cuda;

static inline zs_cuda *zs_cuda_of(zs_backend *backend) {
    return (zs_cuda *)backend;
}

/* Converts a cudaError_t to a status. `doing` finishes the sentence "CUDA failed while ...". */
zs_status zs_cuda_check(int error, const char *doing);

/* Gets a kernel, with the current constants uploaded. Its first use compiles it or reads it from the cache.
 * The back end owns it. */
zs_status zs_kernel_get(zs_backend *backend, const zs_kernel_file *file, zs_method method,
                        const zs_kernel **kernel);

/* Launches at least `threads` threads, in blocks of at most ZS_THREADS (see kernels/function.cu). */
zs_status zs_kernel_launch(zs_backend *backend, const zs_kernel *kernel, uint64_t threads, zs_effort effort,
                           const void *const *arguments);

/* The same, with the block size autotuned among three sizes. The first is the default. */
zs_status zs_kernel_launch_tuned(zs_backend *backend, const zs_kernel *kernel, const unsigned sizes[3],
                                 uint64_t threads, zs_effort effort, const void *const *arguments);

/* Launches a kernel whose warps each take *share items, and run a tape up to `tasks` times per item. This
 * sets *share, which must be one of the arguments. */
zs_status zs_kernel_launch_sharing(zs_backend *backend, const zs_kernel *kernel, uint64_t items,
                                   zs_regions regions, unsigned tasks, unsigned *share,
                                   const void *const *arguments);

static inline zs_evaluation zs_evaluation_of(const zs_kernel *kernel) {
    return (zs_evaluation){kernel->method, kernel->layout,
                           kernel->layout == ZS_LAYOUT_STENCIL ? kernel->file->side : 1};
}

typedef struct zs_launch_shape {
    uint64_t blocks;
    unsigned threads, shared; /* The threads and the bytes of dynamic shared memory of each block. */
} zs_launch_shape;

zs_status zs_kernel_launch_as(zs_backend *backend, const zs_kernel *kernel, zs_launch_shape shape,
                              zs_effort effort, const void *const *arguments);

/* Returns the index of the shape that the kernel's next launch should have: see tuning.h. */
unsigned zs_kernel_shape(zs_backend *backend, const zs_kernel *kernel, unsigned shapes, uint64_t work);

zs_status zs_driver_check(const zs_cuda *cuda, CUresult result, const char *doing);

/* Starts CUDA on device `gpu`, or on the current device if that is negative. It does not set `ops`. */
zs_status zs_cuda_start(zs_cuda *cuda, void *stream, int gpu);
void zs_kernels_release(zs_cuda *cuda);

static inline uint64_t zs_threads_for_children(const zs_backend *backend, const zs_kernel *kernel,
                                               uint64_t parents) {
    return kernel->layout == ZS_LAYOUT_STENCIL ? parents : parents << backend->dimension;
}

zs_status zs_cuda_launch(zs_backend *backend, const zs_launch *launch);
void zs_cuda_expect(zs_backend *backend, const zs_launch *launches, int count);
zs_status zs_cuda_prune(zs_backend *backend, zs_precision precision, const zs_prune_job *job);
/* Works in double words. It encloses if `enclosures` is not NULL, and otherwise classifies. */
zs_status zs_cuda_run_double_word(zs_backend *backend, const zs_batch *batch, int keep_faces, uint8_t *active,
                                  uint8_t *inside, zs_enclosure *enclosures);
zs_status zs_cuda_classify(zs_backend *backend, const zs_batch *batch, bool keep_faces, uint8_t *active,
                           uint8_t *inside);
zs_status zs_cuda_classify_and_list(zs_backend *backend, const zs_batch *batch, bool keep_faces,
                                    uint8_t *active, uint8_t *inside, uint64_t expected, zs_buffer *children,
                                    uint32_t *first, uint64_t *total);

#endif
