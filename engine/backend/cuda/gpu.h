/* What the files of the CUDA back end share. */
#ifndef ZS_ENGINE_BACKEND_CUDA_GPU_H
#define ZS_ENGINE_BACKEND_CUDA_GPU_H

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "base/fpenv.h"
#include "engine/backend/codegen/source.h"
#include "engine/backend/cuda/kernels/host_data.h"
#include "engine/backend/cuda/tuning.h"

/* What the runtime API cannot do in every toolkit. The driver is opened at run time, so that the library
 * loads on machines that have none. Some names are macros for versioned symbols. */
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

/* What launching a kernel changes. */
typedef struct zs_launch_state {
    zs_tuning tuning;
    cudaEvent_t start, stop;
    bool wanted, running; /* the next launch is to be timed, and the last one was */
    zs_slice slice;       /* as the kernel has it */
} zs_launch_state;

/* A kernel, compiled against the back end's model. */
typedef struct zs_kernel {
    struct zs_kernel *next;
    const zs_kernel_file *file;
    zs_method method;
    zs_layout layout;
    uint32_t slots;       /* see zs_local_slots */
    uint64_t frame_bytes; /* zs_large_frame_bytes, for the method that it was last asked for with */
    unsigned most_shared; /* the bytes of shared memory that a launch may ask for */
    CUmodule module;
    CUfunction function;
    void *data;  /* its zs_data, if it has one */
    void *tape;  /* an interpreter's steps, then its constants */
    void *slice; /* its zs_this_slice, if it has one */
    unsigned constants_version;
    zs_launch_state *state;
} zs_kernel;

enum { ZS_MAILBOX_SIZE = 64, ZS_OUTBOX_SIZE = 1 << 20 };

typedef struct zs_cuda {
    zs_backend base;
    const zs_driver *driver;
    CUcontext context;
    cudaStream_t stream;
    bool owns_stream;
    cudaEvent_t mark; /* It is made when it is first wanted. */
    int architecture, multiprocessors;
    int f64_slowdown;      /* how many times quicker f32 is */
    uint64_t spare_memory; /* see zs_frames_room; 0 until that is first asked */
    size_t most_shared;    /* of a block */
    void *mailbox;         /* pinned host memory, for small results */
    char *outbox;          /* copies of what queued uploads may have yet to read */
    size_t outbox_used;
    uint64_t *tile_status; /* see zs_listing */
    unsigned launches;
    zs_kernel *kernels;
    zs_agenda agenda; /* compiled beside the next kernel that is missing */
    int entries;      /* scopes that are open */
    fenv_t callers;   /* from before the first of those */
} zs_cuda;

static inline zs_cuda *zs_cuda_of(zs_backend *backend) {
    return (zs_cuda *)backend;
}

/* ZS_OK for cudaSuccess. `doing` finishes the sentence "CUDA failed while ...". */
zs_status zs_cuda_check(int error, const char *doing);

/* The kernel, compiled or read from the cache if this is its first use, and given the present constants.
 * The back end owns it. */
zs_status zs_kernel_get(zs_backend *backend, const zs_kernel_file *file, zs_method method,
                        const zs_kernel **kernel);

/* What each thread of a launch does, from which its time is estimated. */
typedef struct zs_effort {
    unsigned runs;      /* how often it is likely to run a tape; 0 only if it never does */
    zs_regions regions; /* whose tapes those are, if there are any */
} zs_effort;

/* Queues at least that many threads, in blocks of up to the ZS_THREADS of kernels/function.cu. */
zs_status zs_kernel_launch(zs_backend *backend, const zs_kernel *kernel, uint64_t threads, zs_effort effort,
                           const void *const *arguments);

/* The same in blocks of one of three sizes, of which the first is the likeliest to be best. */
zs_status zs_kernel_launch_among(zs_backend *backend, const zs_kernel *kernel, const unsigned sizes[3],
                                 uint64_t threads, zs_effort effort, const void *const *arguments);

/* For a kernel whose warps each take a share of a sparing batch's parents, and run a tape up to `tasks` times
 * for each. It sets *share, which is to be one of the arguments. */
zs_status zs_kernel_launch_sharing(zs_backend *backend, const zs_kernel *kernel, uint64_t items,
                                   zs_regions regions, unsigned tasks, unsigned *share,
                                   const void *const *arguments);

/* ---- scratch.c ---- */

/* Whether there is room for enough of the model's frames to make the GPU worth using. */
bool zs_cuda_has_room_for_frames(zs_backend *backend);

/* The most bytes that the large frames of a launch take, unless one warp needs more. */
uint64_t zs_frames_room(zs_backend *backend);

/* The same for the pruner's scratch. */
uint64_t zs_pruner_room(const zs_backend *backend);

/* Memory for up to *blocks blocks that need `each` bytes, within `room` unless one needs more. It lowers
 * *blocks to as many as got theirs. The caller gives *scratch back. */
zs_status zs_scratch_take(zs_backend *backend, uint64_t room, uint64_t each, uint64_t *blocks,
                          zs_buffer *scratch);

/* ---- watchdog.c ---- */

/* How many of those threads make a slice that is short enough for a display's watchdog. */
uint64_t zs_threads_a_slice(zs_backend *backend, const zs_kernel *kernel, zs_effort effort);

/* The same for the cells of the pruner's job, in that many blocks. It is at least 1. */
uint64_t zs_cells_a_slice(zs_backend *backend, const zs_kernel *pruner, const zs_prune_job *job,
                          uint64_t blocks);

typedef struct zs_launch_shape {
    uint64_t blocks;
    unsigned threads, shared; /* of each; the second in bytes */
} zs_launch_shape;

zs_status zs_kernel_launch_as(zs_backend *backend, const zs_kernel *kernel, zs_launch_shape shape,
                              zs_effort effort, const void *const *arguments);

/* Which of its shapes the kernel's next launch is to have: see tuning.h. */
unsigned zs_kernel_shape(zs_backend *backend, const zs_kernel *kernel, unsigned shapes, uint64_t work);

zs_status zs_driver_check(const zs_cuda *cuda, CUresult result, const char *doing);

/* Starts CUDA on the thread's current device, or makes `gpu` that unless it is negative, and fills in
 * everything but ops. */
zs_status zs_cuda_start(zs_cuda *cuda, void *stream, int gpu);
void zs_kernels_release(zs_cuda *cuda);

static inline uint64_t zs_threads_for_children(const zs_backend *backend, const zs_kernel *kernel,
                                               uint64_t parents) {
    return kernel->layout == ZS_LAYOUT_STENCIL ? parents : parents << backend->dimension;
}

zs_status zs_cuda_launch(zs_backend *backend, const zs_launch *launch);
void zs_cuda_expect(zs_backend *backend, const zs_launch *launches, int count);
zs_status zs_cuda_prune(zs_backend *backend, zs_precision precision, const zs_prune_job *job);
/* In double words: classify or enclose, whichever has its outputs not NULL. */
zs_status zs_cuda_run_words(zs_backend *backend, const zs_batch *batch, int keep_faces, uint8_t *active,
                            uint8_t *inside, zs_enclosure *enclosures);
zs_status zs_cuda_classify(zs_backend *backend, const zs_batch *batch, bool keep_faces, uint8_t *active,
                           uint8_t *inside);
zs_status zs_cuda_classify_and_list(zs_backend *backend, const zs_batch *batch, bool keep_faces,
                                    uint8_t *active, uint8_t *inside, uint64_t expected, zs_buffer *children,
                                    uint32_t *first, uint64_t *total);

#endif
