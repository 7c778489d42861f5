/* The host's threads and its SIMD interpreter, for work that is done on the host whatever the device is. The
 * back end that is given to these calls must have host memory. */
#ifndef ZS_ENGINE_BACKEND_HOST_H
#define ZS_ENGINE_BACKEND_HOST_H

#include "base/pool.h"
#include "engine/backend/backend.h"

/* The most SIMD vectors that one value of the tape takes. */
enum { ZS_STENCIL_ROOM = 32 };

/* From one slot to the next. Were it even, all slots would start in the same few sets of the cache. */
enum { ZS_SLOT_STRIDE = ZS_STENCIL_ROOM + 1 };

/* The points at which one run of the tape evaluates f: `side` along each axis, in each lane of `vectors` SIMD
 * vectors. A value holds one element for each vector and each combination of points along its own axes. */
typedef struct zs_stencil {
    int side, vectors;
    uint8_t count[8];                      /* elements, by axes */
    uint8_t source[8][8][ZS_STENCIL_ROOM]; /* [axes][an operand's axes][element]: the operand's element */
} zs_stencil;

void zs_stencil_init(zs_stencil *stencil, int side, int dimension, int room);

/* What one thread needs to run the tape by one method. */
typedef struct zs_evaluator {
    zs_program program;
    const struct zs_direct *direct;
    const void *constants;
    int dimension;
    const zs_stencil *children, *corners, *points;
    void *slots; /* this thread's */
    const struct zs_field_data *fields;
} zs_evaluator;

/* A box whose ends the precision holds exactly, and what is found of f on it. */
typedef struct zs_free_box {
    double lo[3], hi[3];
    zs_enclosure f;
    double slope[3];
} zs_free_box;

/* The interpreter for one instruction set, precision, rounding and kind. An entry is NULL where the engine
 * has no use for it. */
typedef struct zs_interpreter {
    size_t number_size;
    void (*classify)(const zs_evaluator *e, const zs_frame *frame, const zs_cell *parents, size_t count,
                     bool keep_faces, uint8_t *active, uint8_t *inside);
    void (*enclose)(const zs_evaluator *e, const zs_frame *frame, const zs_cell *parents, size_t count,
                    zs_enclosure *enclosures);
    /* In 3D, for each parent: bit i + 3 j + 9 k says of that corner of its children that f is proven defined
     * and negative there, or that it is not proven defined and of either sign. */
    void (*corners)(const zs_evaluator *e, const zs_frame *frame, const zs_cell *parents, size_t count,
                    uint32_t *negative, uint32_t *doubtful);
    void (*probe)(const zs_evaluator *e, const zs_frame *frame, const zs_probe *probes, size_t count,
                  zs_enclosure *enclosures);
    /* The arrays hold floats or doubles by the precision; those of axes past the dimension are not read. */
    void (*values)(const zs_evaluator *e, const void *const coordinates[3], size_t count, void *values);
    void (*boxes)(const zs_evaluator *e, zs_free_box *boxes, size_t count);
    /* The verdict on one child of each parent, or without `children` those that the parent foresees. */
    void (*parts)(const zs_evaluator *e, const zs_frame *frame, const zs_cell *parents,
                  const uint8_t *children, size_t count, uint32_t *verdicts);
    /* The fill of one child of each parent. Bit 3 + k of its number marks a cut along axis k. */
    void (*fills)(const zs_evaluator *e, const zs_frame *frame, const zs_cuts *cuts, const zs_cell *parents,
                  const uint8_t *children, size_t count, zs_fill *fills);
    /* In 3D: turns points, given as for values, into the gradients there times `error`: see point_operand. */
    void (*gradients)(const zs_evaluator *e, void *const coordinates[3], size_t count, double error);
    /* In 3D: encloses f and its gradient on one part of each parent. */
    void (*bound_parts)(const zs_evaluator *e, const zs_frame *frame, const zs_cell *parents,
                        const uint16_t *parts, size_t count, zs_part_bounds *bounds);
    /* In 3D: a reading of each segment, and of each child of each parent. Both are of the precision. */
    void (*read_segments)(const zs_evaluator *e, const zs_frame *frame, const double slack[3],
                          const void *segments, size_t count, void *readings);
    void (*read_children)(const zs_evaluator *e, const zs_frame *frame, const zs_cell *parents, size_t count,
                          void *readings);
} zs_interpreter;

/* An interpreter with room for every thread. Valid until the next zs_host_prepare on the back end. */
typedef struct zs_host_job {
    const zs_interpreter *interpreter;
    zs_evaluator first;
    size_t stride; /* between the threads' slots */
} zs_host_job;

zs_status zs_host_prepare(zs_backend *backend, zs_method method, zs_host_job *job);

static inline zs_evaluator zs_host_evaluator(const zs_host_job *job, int worker) {
    zs_evaluator evaluator = job->first;
    evaluator.slots = (char *)evaluator.slots + (size_t)worker * job->stride;
    return evaluator;
}

/* Gives the evaluator the program of the batch's parent `begin`. Returns the first parent that has another,
 * or `end`. */
uint64_t zs_host_take_program(zs_evaluator *e, const zs_batch *batch, uint64_t begin, uint64_t end);
/* The same for the parents of a kernel's context. */
uint64_t zs_host_program_for(zs_evaluator *e, const zs_context *context, uint64_t begin, uint64_t end);

/* Runs body over [0, count) in pieces of `piece` items, on all threads. */
typedef void (*zs_range_task)(void *context, uint64_t begin, uint64_t end, int worker);
void zs_host_for(zs_backend *backend, uint64_t count, uint64_t piece, zs_range_task body, void *context);

/* The same, with a heartbeat. After ZS_CANCELLED some of the pieces have not been run. */
zs_status zs_host_run(zs_backend *backend, uint64_t count, uint64_t piece, zs_range_task body, void *context);

/* How many parents make a piece worth handing to a thread, when the tape runs on `side` points an axis. */
uint64_t zs_host_piece(const zs_backend *backend, int side);

/* For plain C loops that count bits: a copy of the function for newer x86, chosen when the program loads. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define ZS_HAS_CLONES 1
#define ZS_CLONED __attribute__((target_clones("avx2", "default")))
#else
#define ZS_HAS_CLONES 0
#define ZS_CLONED
#endif

#endif
