/* The interface to a device. Pointers are to the device's memory, unless a comment says "host". */
#ifndef ZS_ENGINE_BACKEND_BACKEND_H
#define ZS_ENGINE_BACKEND_BACKEND_H

#include <math.h>

#include "engine/backend/launch.h"
#include "engine/backend/memory.h"
#include "engine/prune/regions.h"
#include "geometry/model.h"
#include "zerosieve/engine.h"

/* The number type that a tape runs on. The first four are svna's, and the last two are those of
 * geometry/eval/gradient.inl: a gradient at a point, and an enclosure of the gradient. */
typedef enum zs_kind {
    ZS_KIND_FORM,
    ZS_KIND_AF1,
    ZS_KIND_INTERVAL,
    ZS_KIND_VALUE,
    ZS_KIND_SLOPE,
    ZS_KIND_SLOPES
} zs_kind;

/* The arithmetic in which f is evaluated. */
typedef struct zs_method {
    zs_kind kind; /* It is always af1 for a direct callback. */
    zs_precision precision;
    zs_rounding rounding;
    bool aa;        /* Run the back end's aa_tape, on forms with ZS_AA_SYMBOLS noise symbols. */
    uint32_t slots; /* The most slots that a pruned tape needs, or 0 to run the whole tape. */
} zs_method;

/* Double words support only the operations classify and enclose: see engine/precision/double_word/. */
static inline bool zs_is_double_word(zs_precision precision) {
    return precision == ZS_PRECISION_F32X2 || precision == ZS_PRECISION_F64X2;
}

/* Pruning uses one method for every rounding mode. What f64 proves of a cell holds for double words too. */
static inline zs_method zs_pruning_method(zs_precision precision) {
    if (zs_is_double_word(precision)) precision = ZS_PRECISION_F64;
    return (zs_method){ZS_KIND_INTERVAL, precision, ZS_ROUNDING_EMULATED, false, 1};
}

/* The unit of work: a run of parent cells in Morton order, and how to evaluate f on their children. */
typedef struct zs_batch {
    const zs_cell *parents;
    uint64_t count;
    zs_method method;
    zs_frame frame; /* The grid of the children's level. */
    zs_regions regions;
    zs_child_predictions
        predicted;   /* Cached child predictions. Only a back end with keeps_prediction reads them. */
    bool use_sparse; /* The tape is long or pruned, so evaluate as few cells and corners as possible. */
} zs_batch;

/* Above this zs_tape_cost for one point, a tape takes seconds to compile, and is classified sparsely. */
enum { ZS_LONG_TAPE = 1000 };

/* The capacity of an array of masks, and the start of a batch within it, are multiples of this. */
enum { ZS_MASK_GROUP = 32 };

typedef struct zs_backend zs_backend;

/* One launch of a kernel. With no items and no pixels, it only compiles or loads the kernel. */
typedef struct zs_launch {
    zs_kernel_id kernel;
    const void *job;     /* It is on the host, and is copied before the call returns. */
    uint64_t items;      /* The number of work items, for a kernel that takes items. */
    zs_pixel size;       /* The image size, for a kernel that takes pixels. */
    zs_reduction *total; /* A reduction's result, on the host. The call waits for it. */
    zs_method method;    /* Only kernels that evaluate f use it. */
    /* The rest are hints, which change no result. */
    unsigned questions; /* How often an item is likely to evaluate f. */
    unsigned grain;     /* How many items a host thread takes at a time; 0 selects 4096. */
    /* If it is not NULL, a long launch may call this with the fraction done, and stops if it fails. */
    zs_status (*report)(const void *user, double share);
    const void *report_user;
} zs_launch;

/* What the rest of the library may know about a device. It never asks which device it has. */
typedef struct zs_capabilities {
    bool host_memory;      /* The host can access its memory, and all calls are synchronous. */
    bool lends_memory;     /* It is a GPU whose addresses the caller's own kernels can use. */
    bool compiles;         /* It compiles a kernel for the model at its first launch. */
    bool keeps_prediction; /* It can use the cached child predictions of a batch. */
    int workers;           /* The worker numbers that a loop kernel sees are below this. */
    int run_length;        /* The number of doubles in `run`: see plain_bodies.inl. */
} zs_capabilities;

/* Work may still be running when a call returns, unless the call gives a result on the host. */
typedef struct zs_backend_ops {
    void (*destroy)(zs_backend *backend);
    /* These make the device current on the calling thread, and undo that. Calls may nest. */
    void (*enter)(zs_backend *backend);
    void (*leave)(zs_backend *backend);

    void *(*allocate)(zs_backend *backend, size_t bytes); /* It returns NULL if memory is short. */
    void (*release)(zs_backend *backend, void *data);
    zs_status (*upload)(zs_backend *backend, void *to, const void *host, size_t bytes);
    zs_status (*download)(zs_backend *backend, void *host, const void *from, size_t bytes);
    zs_status (*fill)(zs_backend *backend, void *to, uint8_t value, size_t bytes);
    /* Returns how many more bytes can safely be allocated. */
    uint64_t (*free_memory)(zs_backend *backend);

    zs_status (*launch)(zs_backend *backend, const zs_launch *launch);
    /* Computes an exclusive prefix sum, in place, over `count` triples of uint64. */
    zs_status (*scan)(zs_backend *backend, void *entries, uint64_t count);
    /* Only for a back end that compiles: announces the kernels and methods of coming launches, so that they
     * can be compiled in parallel. Each call replaces the previous list. */
    void (*expect)(zs_backend *backend, const zs_launch *launches, int count);

    /* Each back end runs its work in order. `mark` records an event after the work queued so far. `await`
     * makes later work wait for another back end's event on the same device. `finish` blocks the host. */
    zs_status (*mark)(zs_backend *backend);
    zs_status (*await)(zs_backend *backend, zs_backend *other);
    zs_status (*finish)(zs_backend *backend);

    /* Writes a mask of active children for each parent and, unless it is NULL, one of inside children.
     * See zs_finish_masks. */
    zs_status (*classify)(zs_backend *backend, const zs_batch *batch, bool keep_faces, uint8_t *active,
                          uint8_t *inside);
    /* Counts the children in the masks into the host's *total. If `children` is not NULL, it also lists them
     * in a new buffer, and `first`, if not NULL, gets the index of each parent's first child. */
    zs_status (*expand)(zs_backend *backend, const zs_cell *parents, uint64_t count, const uint8_t *masks,
                        zs_buffer *children, uint32_t *first, uint64_t *total);
    zs_status (*digest)(zs_backend *backend, const zs_cell *cells, uint64_t count, uint64_t *host_digest);
    /* Encloses f on each of the 2^dimension children of each parent. */
    zs_status (*enclose)(zs_backend *backend, const zs_batch *batch, zs_enclosure *enclosures);
    /* Prunes the tapes of one level's regions. */
    zs_status (*prune)(zs_backend *backend, zs_precision precision, const zs_prune_job *job);
    /* Optional: classify and expand in one pass. The batch must not be empty, and `expected` estimates its
     * active children. The masks are always written, but *children may be left empty for expand to fill. */
    zs_status (*classify_and_list)(zs_backend *backend, const zs_batch *batch, bool keep_faces,
                                   uint8_t *active, uint8_t *inside, uint64_t expected, zs_buffer *children,
                                   uint32_t *first, uint64_t *total);
} zs_backend_ops;

/* The state that all back ends share. Meshes hold references to it, so it can outlive its engine. */
struct zs_backend {
    const zs_backend_ops *ops;
    int references;
    zs_device device;
    char name[128];
    zs_capabilities can;
    bool tuned;   /* Tuned kernels replace portable ones, unless ZEROSIEVE_TUNED is 0. */
    void *stream; /* A back end created with this stream in its options shares this one's work queue. */
    int threads;
    uint64_t batch_cost; /* The work between progress reports, in parents times zs_model_cost. */
    zs_memory memory;
    double startup_ms, setup_ms;

    zs_model *model;
    zs_tape aa_tape; /* It is empty unless AA was requested and differs from AF1. */
    int dimension;
    /* The tape's constants in each precision, on the host. constants_version changes whenever they do. */
    zs_constant32 *constants32;
    zs_constant64 *constants64;
    void *double_word_constants; /* They are af1 numbers in the engine's double-word precision, or NULL. */
    unsigned constants_version;
    bool undecided;             /* A constant may lie exactly on a jump: see zs_settings. */
    struct zs_data_view *items; /* The model's data, or NULL if it has none. */
};

/* Release *out with zs_backend_drop. options->device must not be auto. */
zs_status zs_backend_create(zs_backend **out, const zs_model *model, int dimension,
                            const zs_options *options);
void zs_backend_drop(zs_backend *backend);

zs_status zs_backend_set_constants(zs_backend *backend, const zs_settings *settings);

/* Copies the model's data to the device, and sets `items`. */
zs_status zs_backend_send_data(zs_backend *backend);

static inline const zs_tape *zs_backend_tape(const zs_backend *backend, zs_method method) {
    return method.aa ? &backend->aa_tape : &backend->model->tape;
}

/* Returns the program of the whole tape, whose steps are stored at `steps`. */
static inline zs_program zs_tape_program(const zs_tape *tape, const zs_instruction *steps) {
    return (zs_program){steps, tape->length, tape->result_slot, tape->slots, tape->axes, (double)INFINITY};
}

/* Returns the constants as zs_constant32, zs_constant64 or double words. */
static inline const void *zs_backend_constants(const zs_backend *backend, zs_precision precision) {
    if (zs_is_double_word(precision)) return backend->double_word_constants;
    return precision == ZS_PRECISION_F32 ? (const void *)backend->constants32 : backend->constants64;
}

/* Each allocates its own struct, which begins with a zs_backend, and fills in ops, name and the limits. */
zs_status zs_cpu_create(zs_backend **out, const zs_options *options);
zs_status zs_cuda_create(zs_backend **out, const zs_options *options);
zs_status zs_vulkan_create(zs_backend **out, const zs_options *options);

/* Whether Vulkan has a real GPU, on which it can do all that the options ask for. */
bool zs_vulkan_suits(const zs_options *options);

static inline zs_status zs_backend_launch(zs_backend *backend, zs_launch launch) {
    return backend->ops->launch(backend, &launch);
}

static inline zs_context zs_batch_context(const zs_backend *backend, const zs_batch *batch) {
    return (zs_context){.frame = batch->frame,
                        .regions = batch->regions,
                        .parents = batch->parents,
                        .dimension = backend->dimension};
}

/* Approximates f at points of `dimension` coordinates each. */
zs_status zs_backend_evaluate(zs_backend *backend, zs_method method, const double *points, uint64_t count,
                              double *values);

/* Returns the name that messages use for the device's memory. */
static inline const char *zs_memory_name(const zs_backend *backend) {
    return backend->can.host_memory ? "host" : "GPU";
}

static inline zs_backend *zs_backend_enter(zs_backend *backend) {
    backend->ops->enter(backend);
    return backend;
}

static inline void zs_backend_leave(zs_backend *const *backend) {
    (*backend)->ops->leave(*backend);
}

/* Keeps the back end's device current until the end of the enclosing block. */
#define ZS_BACKEND_SCOPE(backend)                                                                            \
    zs_backend *const zs_entered __attribute__((cleanup(zs_backend_leave), unused)) =                        \
        zs_backend_enter(backend)

/* Reads a clock that excludes the time spent on set-up, such as compiling and allocating. */
double zs_backend_work_ms(const zs_backend *backend);

#endif
