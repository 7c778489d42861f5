/* The engine: a model, a box, a device, and the list of active cells at one level.
 *
 * Level L has 2^L closed cells a side. A cell is outside (f > 0 wherever it is defined), inside (f is
 * defined and negative throughout) or active. Unless rounding is ignored, every zero of f in the box lies
 * in an active cell. One thread at a time may use an engine. */
#ifndef ZEROSIEVE_ENGINE_H
#define ZEROSIEVE_ENGINE_H

#include "zerosieve/core.h"
#include "zerosieve/model.h"
#include "zerosieve/team.h"

typedef struct zs_engine zs_engine;

/* A cell's Morton key: the bits of its integer coordinates interleaved, with x lowest. */
typedef uint64_t zs_cell;

typedef enum zs_device {
    ZS_DEVICE_AUTO = 0,
    ZS_DEVICE_CPU = 1,
    ZS_DEVICE_CUDA = 2,
    ZS_DEVICE_VULKAN = 3
} zs_device;

typedef struct zs_progress {
    /* The level in work, and the one asked for. Both are negative in work that has no levels. */
    int level, last_level;
    /* Parents of that level classified so far, and in all; for work in pieces, a share. */
    uint64_t done, total;
} zs_progress;

typedef struct zs_options {
    uint32_t initialised;
    /* The box. If no end is set, it is the one that the model declares, or else is found as by zs_find_box,
     * and found again when a parameter is set. Where none can be found, and for bounds, an unset end is -1
     * or 1. */
    double lo[3], hi[3];
    /* In place of lo and hi: "LO:HI[,LO:HI[,LO:HI]]", with constant formulas that keep their exact value. */
    const char *box;
    /* 1, 2 or 3. With 0, the number of ranges in box if there are several, else the model's. */
    int dimension;
    /* The level to descend to and to mesh at: at most 21 in 3D, 32 in 2D and 63 in 1D. With the default,
     * ZS_UNSET_LEVEL, meshes and contours are adaptive, and all other work is at level 7. */
    int level;
    /* If positive, sets the level instead: cubic cells of this size, in a root cube that starts at
     * the box's low corner. Cells are cut at the box, and those beyond it are dropped. */
    double cell_size;
    zs_forms forms;
    zs_rounding rounding;
    zs_precision precision;
    zs_device device;   /* auto takes the GPU when a level or cell size makes it worth starting */
    int threads;        /* of the CPU back end; 0 for every core that the process may use */
    bool keep_inside;   /* also list the cells that each level proves inside */
    uint64_t max_cells; /* ZS_LIMIT for a list that passes this, or is bound to; 0 for 2^36 */
    uint64_t memory;    /* cap on the bytes of lists, meshes, tapes and scratch; 0 for what is free */
    /* A cudaStream_t of the current device for all GPU work. With NULL, the work keeps in order with the
     * legacy default stream. With any other, such as cudaStreamLegacy, auto takes the GPU. It must outlive
     * the engine and its meshes. Every call returns with its work finished. */
    void *cuda_stream;
    /* Called on the caller's thread after each batch of cells, and many times a second during other long
     * work, except compiling. Return false to stop with ZS_CANCELLED. */
    bool (*progress)(const zs_progress *progress, void *user);
    void *progress_user;
    uint64_t flags;      /* any of those below */
    const zs_team *team; /* to share the work with, or NULL; with one, all work is in pieces */
} zs_options;

/* Runs the whole model in every cell, however large it is: to measure what pruning gains. */
#define ZS_NO_PRUNING 1u
/* Descents, meshes and measures that do not fit in memory go subtree by subtree, in place of failing. Such a
 * level's list is not held: it can be visited and written, each time by working it out again, but not had
 * whole. */
#define ZS_IN_PIECES 2u
/* For a progress callback that is dear, and only there to cancel: quick levels pass without a call. */
#define ZS_RARE_PROGRESS 4u
/* For an engine that is to solve: ZS_DEVICE_AUTO then goes by the box's volume too, not just the surface. */
#define ZS_FOR_SOLVING 8u
/* The level and the cell size were copied from the model. Until they are changed, a tolerance that the model
 * also declares wins over them in meshes and contours. */
#define ZS_DECLARED_LEVEL 16u

#define ZS_UNSET_LEVEL (-1)

/* The size of an end of the box that has not been set. It is the double just above 1. */
#define ZS_UNSET_END 1.0000000000000002

static inline zs_options zs_default_options(void) {
    zs_options options = {ZS_INITIALISED,
                          {-ZS_UNSET_END, -ZS_UNSET_END, -ZS_UNSET_END},
                          {ZS_UNSET_END, ZS_UNSET_END, ZS_UNSET_END},
                          NULL,
                          0,
                          ZS_UNSET_LEVEL,
                          0,
                          ZS_FORMS_AF1,
                          ZS_ROUNDING_NATIVE,
                          ZS_PRECISION_AUTO,
                          ZS_DEVICE_AUTO,
                          0,
                          false,
                          0,
                          0,
                          NULL,
                          NULL,
                          NULL,
                          0,
                          NULL};
    return options;
}

/* The defaults, with the box and the level or cell size that the model declares. The box borrows from the
 * model. To choose another level, also set cell_size to 0; to use lo and hi, set box to NULL. */
static inline zs_options zs_default_options_for(const zs_model *model) {
    zs_options options = zs_default_options();
    options.box = zs_model_box(model);
    options.cell_size = zs_model_cell_size(model);
    options.level = zs_model_level(model);
    options.flags = ZS_DECLARED_LEVEL;
    return options;
}

/* Borrows options for the call. The new engine stands before level 0. Release *out with zs_engine_destroy. */
ZS_API zs_status zs_engine_create(zs_engine **out, const zs_model *model, const zs_options *options);
ZS_API void zs_engine_destroy(zs_engine *engine);

typedef struct zs_engine_info {
    int dimension;
    int target_level;    /* the level or cell_size of the options, or else 7 */
    int level;           /* of the present list; -1 before level 0 */
    double lo[3], hi[3]; /* the box, to the nearest doubles */
    double root[3];      /* the root cell's sides: cell i of level L starts at lo + i root / 2^L */
    zs_forms forms;
    zs_rounding rounding;
    zs_device device;        /* never auto */
    const char *device_name; /* such as "NVIDIA H100 80GB HBM3" or "AVX2, 8 threads" */
    int threads;             /* 0 on a GPU */
    double startup_ms;       /* starting the GPU or the threads */
    double setup_ms;         /* so far: start-up, compilation and allocation */
    uint64_t peak_memory;    /* so far: the most bytes held for lists and meshes */
    bool listless;           /* the present level was done in pieces */
} zs_engine_info;

/* Valid until the next call that takes the engine. */
ZS_API const zs_engine_info *zs_engine_get_info(zs_engine *engine);

/* Gives a parameter a new value, without compiling anything again, and goes back before level 0. */
ZS_API zs_status zs_engine_set_parameter(zs_engine *engine, const char *name, double value);

/* ---- Subdividing. On failure the engine stays at the last level that it finished. ---- */

/* Goes one level down. */
ZS_API zs_status zs_engine_step(zs_engine *engine);

#define ZS_TARGET_LEVEL (-1)
/* Steps to level, or to ZS_TARGET_LEVEL. Starts again from the root if it is already deeper. */
ZS_API zs_status zs_engine_descend(zs_engine *engine, int level);

/* Goes back before level 0, keeping kernels and memory for the next descent. */
ZS_API void zs_engine_reset(zs_engine *engine);

typedef struct zs_level_stats {
    int level;
    zs_precision precision;
    uint64_t cells;  /* active */
    uint64_t inside; /* proven inside at this level; counted only with keep_inside */
    double ms;       /* all the work of this level, less what setup_ms counts */
} zs_level_stats;

/* NULL unless the engine has passed through that level since it last stood before level 0. */
ZS_API const zs_level_stats *zs_engine_level_stats(const zs_engine *engine, int level);

/* ---- The lists of the present level, in Morton order. ---- */

typedef enum zs_list { ZS_LIST_ACTIVE = 0, ZS_LIST_INSIDE = 1 } zs_list;

/* The whole list in host memory. The engine owns it, until its level next changes. ZS_LIMIT if the level was
 * done in pieces. */
ZS_API zs_status zs_engine_cells(zs_engine *engine, zs_list list, const zs_cell **cells, uint64_t *count);

/* The same in GPU memory, without a copy. ZS_UNSUPPORTED on any back end but CUDA. */
ZS_API zs_status zs_engine_device_cells(zs_engine *engine, zs_list list, const zs_cell **cells,
                                        uint64_t *count);

/* Hands the list to visit a batch at a time, in host memory that is valid during that call.
 * A status other than ZS_OK from visit ends the walk and is returned. */
typedef zs_status (*zs_cell_visitor)(const zs_cell *cells, size_t count, void *user);
ZS_API zs_status zs_engine_visit_cells(zs_engine *engine, zs_list list, zs_cell_visitor visit, void *user);

/* The sum modulo 2^64 of a fixed mix of each active cell's key. */
ZS_API zs_status zs_engine_digest(zs_engine *engine, uint64_t *digest);

/* A key's integer coordinates; those past the dimension are 0. */
ZS_API void zs_cell_coordinates(zs_cell cell, int dimension, uint64_t coordinates[3]);

/* ---- f itself. ---- */

/* Approximates f at count points of `dimension` coordinates each, both arrays in host memory. The value is
 * NaN where f is undefined. Works in f64 unless the options say f32; double words are ZS_UNSUPPORTED. */
ZS_API zs_status zs_engine_evaluate(zs_engine *engine, const double *points, size_t count, double *values);

typedef enum zs_defined {
    ZS_DEFINED_EVERYWHERE = 0,
    ZS_DEFINED_MAYBE = 1,
    ZS_DEFINED_NOWHERE = 2
} zs_defined;

/* Encloses the values that f takes in the box of the options, whose sides may have length zero. Works in
 * f64 unless the options name a precision, and on the CPU unless they name a GPU. Where f is defined nowhere
 * the enclosure is empty: *lo is +infinity and *hi is -infinity. */
ZS_API zs_status zs_bound(const zs_model *model, const zs_options *options, double *lo, double *hi,
                          zs_defined *defined);

/* The same, refined on the CPU by branch and bound until *lo is within tolerance of f's least value and *hi
 * of its greatest. ZS_LIMIT if that cannot be had, as when f is unbounded; the outputs then still enclose f.
 */
ZS_API zs_status zs_bound_within(const zs_model *model, const zs_options *options, double tolerance,
                                 double *lo, double *hi, zs_defined *defined);

#endif
