/* What the engine asks of a device. Unless a comment says "host", pointers are to the device's memory. */
#ifndef ZS_ENGINE_BACKEND_BACKEND_H
#define ZS_ENGINE_BACKEND_BACKEND_H

#include <math.h>

#include "engine/backend/launch.h"
#include "engine/backend/memory.h"
#include "engine/prune/regions.h"
#include "geometry/model.h"
#include "zerosieve/engine.h"

/* The kind of number that a tape runs on: svna's form, af1, interval and value, or one of those of
 * geometry/eval/gradient.inl. */
typedef enum zs_kind {
    ZS_KIND_FORM,
    ZS_KIND_AF1,
    ZS_KIND_INTERVAL,
    ZS_KIND_VALUE,
    ZS_KIND_SLOPE,
    ZS_KIND_SLOPES
} zs_kind;

typedef struct zs_method {
    zs_kind kind; /* always af1 for a direct callback */
    zs_precision precision;
    zs_rounding rounding;
    bool aa;        /* it runs the back end's aa_tape, on forms with ZS_AA_SYMBOLS */
    uint32_t slots; /* unless this is 0, it runs the tapes of regions, which need no more than these */
} zs_method;

/* These run only the back ends' classify and enclose, on intervals or af1: see engine/precision/double_word/.
 */
static inline bool zs_is_double_word(zs_precision precision) {
    return precision == ZS_PRECISION_F32X2 || precision == ZS_PRECISION_F64X2;
}

/* Pruning is the same in every rounding. What f64 proves of a cell holds for double words too. */
static inline zs_method zs_pruning_method(zs_precision precision) {
    if (zs_is_double_word(precision)) precision = ZS_PRECISION_F64;
    return (zs_method){ZS_KIND_INTERVAL, precision, ZS_ROUNDING_EMULATED, false, 1};
}

/* The unit of work: a Morton range of parents, and how to evaluate f on their children. */
typedef struct zs_batch {
    const zs_cell *parents;
    uint64_t count;
    zs_method method;
    zs_frame frame; /* of the children's level */
    zs_regions regions;
    zs_foreseen foreseen; /* only for a back end with keeps_prediction */
    bool sparing;         /* the tape is long or pruned, and runs on as few cells and corners as will do */
} zs_batch;

/* In zs_tape_cost of one point: a longer tape takes seconds to compile, and is run sparingly. */
enum { ZS_LONG_TAPE = 1000 };

/* An array of masks has room for a multiple of this many, and a batch starts at a multiple. */
enum { ZS_MASK_GROUP = 32 };

typedef struct zs_backend zs_backend;

/* One run of a kernel. A launch with no items and no pixels does nothing but get the kernel ready. */
typedef struct zs_launch {
    zs_kernel_id kernel;
    const void *job; /* It is on the host, and is copied before the call returns. */
    uint64_t items;  /* The work of a kernel of items. */
    zs_pixel size;   /* The work of a kernel of pixels. */
    zs_reduction
        *total; /* On the host, for a kernel that reduces. The launch then ends before the call returns. */
    zs_method method; /* For a kernel that calls f. */
    /* The rest are hints, which change no result. */
    unsigned questions; /* How many an item is likely to ask. */
    unsigned grain;     /* How many items are worth handing to a thread of the host; 0 for a few thousand. */
    /* Unless it is NULL, a long launch may call this with the share that is done, and stops if it fails. */
    zs_status (*report)(const void *user, double share);
    const void *report_user;
} zs_launch;

/* What features may know of a device. They never ask which one it is. */
typedef struct zs_capabilities {
    bool host_memory;      /* The host reads and writes its memory directly, and its work is done when a call
                              returns. */
    bool compiles;         /* It compiles a kernel for the model at its first launch. */
    bool keeps_prediction; /* It can use the cached predictions of zs_foreseen. */
    int workers;           /* The `worker` of a kernel's sums is below this. */
    int run_length;        /* How many doubles a plain kernel's `run` holds. */
} zs_capabilities;

/* Work may still be running when a call returns, except where the result is on the host. */
typedef struct zs_backend_ops {
    void (*destroy)(zs_backend *backend);
    /* Make the device the calling thread's current one, and undo that. They nest. */
    void (*enter)(zs_backend *backend);
    void (*leave)(zs_backend *backend);

    void *(*allocate)(zs_backend *backend, size_t bytes); /* NULL if there is no room */
    void (*release)(zs_backend *backend, void *data);
    zs_status (*upload)(zs_backend *backend, void *to, const void *host, size_t bytes);
    zs_status (*download)(zs_backend *backend, void *host, const void *from, size_t bytes);
    zs_status (*fill)(zs_backend *backend, void *to, uint8_t value, size_t bytes);
    /* The bytes that further allocations can safely take. */
    uint64_t (*free_memory)(zs_backend *backend);

    zs_status (*launch)(zs_backend *backend, const zs_launch *launch);
    /* Replaces each of `count` entries, of three uint64 each, by the sum of those before it. */
    zs_status (*scan)(zs_backend *backend, void *entries, uint64_t count);
    /* For a back end that compiles: names the kernels and methods of launches to come, so that they can be
     * compiled side by side. A later call takes the place of this one. */
    void (*expect)(zs_backend *backend, const zs_launch *launches, int count);

    /* Each back end does its work in order. `mark` notes how much is queued, and after `await` further work
     * waits for the mark of another back end on the same device. `finish` makes the host wait for all of it.
     */
    zs_status (*mark)(zs_backend *backend);
    zs_status (*await)(zs_backend *backend, zs_backend *other);
    zs_status (*finish)(zs_backend *backend);

    /* Writes a mask of active children for each parent and, unless it is NULL, one of inside children.
     * See zs_finish_masks. */
    zs_status (*classify)(zs_backend *backend, const zs_batch *batch, bool keep_faces, uint8_t *active,
                          uint8_t *inside);
    /* Counts the children in the masks into the host's *total. Unless children is NULL, lists them in a new
     * buffer; first, unless NULL, then gets the place of each parent's first child. */
    zs_status (*expand)(zs_backend *backend, const zs_cell *parents, uint64_t count, const uint8_t *masks,
                        zs_buffer *children, uint32_t *first, uint64_t *total);
    zs_status (*digest)(zs_backend *backend, const zs_cell *cells, uint64_t count, uint64_t *host_digest);
    /* The enclosure on each of the 2^dimension children of each parent. */
    zs_status (*enclose)(zs_backend *backend, const zs_batch *batch, zs_enclosure *enclosures);
    /* Makes the regions of one level. */
    zs_status (*prune)(zs_backend *backend, zs_precision precision, const zs_prune_job *job);
    /* Optional: classify and expand in one pass, for a batch that is not empty and has about `expected`
     * children that stay. It always writes the masks, but may leave *children empty for expand to fill. */
    zs_status (*classify_and_list)(zs_backend *backend, const zs_batch *batch, bool keep_faces,
                                   uint8_t *active, uint8_t *inside, uint64_t expected, zs_buffer *children,
                                   uint32_t *first, uint64_t *total);
} zs_backend_ops;

/* The part that all back ends share. Meshes hold references, so it can outlive its engine. */
struct zs_backend {
    const zs_backend_ops *ops;
    int references;
    zs_device device;
    char name[128];
    zs_capabilities can;
    bool tuned;   /* Its own tuned kernels stand in for portable ones, unless ZEROSIEVE_TUNED is 0. */
    void *stream; /* Another back end that is given this in its options shares the order of work. */
    int threads;
    uint64_t batch_cost; /* how much work, in parents times zs_model_cost, to do between progress reports */
    zs_memory memory;
    double startup_ms, setup_ms;

    zs_model *model;
    zs_tape aa_tape; /* empty unless AA was asked for and differs from AF1 */
    int dimension;
    /* The tape's constants in each precision, on the host, and a number that changes when they do. */
    zs_constant32 *constants32;
    zs_constant64 *constants64;
    void *word_constants; /* af1 numbers of the one double-word precision that the engine may use, or NULL */
    unsigned constants_version;
    bool undecided;               /* some constant may be on a jump: see zs_settings */
    struct zs_field_data *fields; /* those of the model's graph; NULL if it has none */
};

/* Release *out with zs_backend_drop. options->device must not be auto. */
zs_status zs_backend_create(zs_backend **out, const zs_model *model, int dimension,
                            const zs_options *options);
void zs_backend_drop(zs_backend *backend);

zs_status zs_backend_set_constants(zs_backend *backend, const zs_settings *settings);

/* Fill in and release `fields`. */
zs_status zs_backend_send_fields(zs_backend *backend);

static inline const zs_tape *zs_backend_tape(const zs_backend *backend, zs_method method) {
    return method.aa ? &backend->aa_tape : &backend->model->tape;
}

/* The whole tape, given where its steps are. */
static inline zs_program zs_tape_program(const zs_tape *tape, const zs_instruction *steps) {
    return (zs_program){steps, tape->length, tape->result_slot, tape->slots, tape->axes, (double)INFINITY};
}

/* The constants as zs_constant32, zs_constant64 or double words. */
static inline const void *zs_backend_constants(const zs_backend *backend, zs_precision precision) {
    if (zs_is_double_word(precision)) return backend->word_constants;
    return precision == ZS_PRECISION_F32 ? (const void *)backend->constants32 : backend->constants64;
}

/* Each allocates its own struct, which begins with a zs_backend, and fills in ops, name and the limits. */
zs_status zs_cpu_create(zs_backend **out, const zs_options *options);
zs_status zs_cuda_create(zs_backend **out, const zs_options *options);

static inline zs_status zs_backend_launch(zs_backend *backend, zs_launch launch) {
    return backend->ops->launch(backend, &launch);
}

/* The context of a kernel that works on a batch. */
static inline zs_context zs_batch_context(const zs_backend *backend, const zs_batch *batch) {
    return (zs_context){.frame = batch->frame,
                        .regions = batch->regions,
                        .parents = batch->parents,
                        .dimension = backend->dimension};
}

/* Approximates f at points of `dimension` coordinates each. */
zs_status zs_backend_evaluate(zs_backend *backend, zs_method method, const double *points, uint64_t count,
                              double *values);

/* The word for its memory in messages. */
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

/* A clock that stands still during set-up. */
double zs_backend_work_ms(const zs_backend *backend);

#endif
