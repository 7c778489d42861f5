/* The host's thread pool and SIMD interpreter, for work that runs on the host whatever the device is. These
 * functions need a back end that has host memory. */
#ifndef ZS_ENGINE_BACKEND_HOST_H
#define ZS_ENGINE_BACKEND_HOST_H

#include "base/clones.h"
#include "base/pool.h"
#include "engine/backend/backend.h"

/* The most SIMD vectors that one value of the tape occupies. */
enum { ZS_STENCIL_ROOM = 32 };

/* The distance between slots, in numbers. An even stride would map all slots to the same few cache sets. */
enum { ZS_SLOT_STRIDE = ZS_STENCIL_ROOM + 1 };

/* The grid of points that one run of the tape evaluates: `side` points along each axis, in each lane of
 * `vectors` SIMD vectors. A value that depends on only some axes is computed once for all the points that
 * agree on those. So it has one element for each vector and each combination of points along its own axes. */
typedef struct zs_stencil {
    int side, vectors;
    uint8_t count[8]; /* The number of elements of a value, by its mask of axes. */
    /* source[result's axes][operand's axes][result's element] is the operand's element. */
    uint8_t source[8][8][ZS_STENCIL_ROOM];
} zs_stencil;

void zs_stencil_init(zs_stencil *stencil, int side, int dimension, int room);

/* What one thread needs to run the tape with one method. */
typedef struct zs_evaluator {
    zs_program program;
    const struct zs_direct *direct;
    const void *constants;
    int dimension;
    const zs_stencil *children, *corners, *points;
    void *slots; /* This thread's storage for the tape's values. */
    const struct zs_data_view *items;
} zs_evaluator;

/* An arbitrary box, with the enclosure and affine slopes of f on it. Its ends are exact in the precision. */
typedef struct zs_box_query {
    double lo[3], hi[3];
    zs_enclosure f;
    double slope[3];
} zs_box_query;

/* The entry points of the interpreter for one instruction set, precision, rounding mode and kind of number.
 * Those that the engine never needs in that combination are NULL. */
typedef struct zs_interpreter {
    size_t number_size;
    void (*classify)(const zs_evaluator *e, const zs_frame *frame, const zs_cell *parents, size_t count,
                     bool keep_faces, uint8_t *active, uint8_t *inside);
    void (*enclose)(const zs_evaluator *e, const zs_frame *frame, const zs_cell *parents, size_t count,
                    zs_enclosure *enclosures);
    /* In 3D, signs the 27 corners of each parent's children, as bit i + 3 j + 9 k. `negative` marks where f
     * is proven defined and negative, and `doubtful` where it is not proven defined and of either sign. */
    void (*corners)(const zs_evaluator *e, const zs_frame *frame, const zs_cell *parents, size_t count,
                    uint32_t *negative, uint32_t *doubtful);
    /* Encloses f at corners of the grid, or beside them. */
    void (*probe)(const zs_evaluator *e, const zs_frame *frame, const zs_corner_point *probes, size_t count,
                  zs_enclosure *enclosures);
    /* Approximates f at points. The arrays have the precision's type; those of unused axes are not read. */
    void (*values)(const zs_evaluator *e, const void *const coordinates[3], size_t count, void *values);
    void (*boxes)(const zs_evaluator *e, zs_box_query *boxes, size_t count);
    /* Gives the verdict on one child of each parent or, if `children` is NULL, those predicted for all. */
    void (*verdicts)(const zs_evaluator *e, const zs_frame *frame, const zs_cell *parents,
                     const uint8_t *children, size_t count, uint32_t *verdicts);
    /* Bounds the filled fraction of one child of each parent. Bit 3 + k of a child marks a cut on axis k. */
    void (*fills)(const zs_evaluator *e, const zs_frame *frame, const zs_cuts *cuts, const zs_cell *parents,
                  const uint8_t *children, size_t count, zs_fill *fills);
    /* In 3D, replaces points, given as for `values`, by the gradients there times `error`. */
    void (*gradients)(const zs_evaluator *e, void *const coordinates[3], size_t count, double error);
    /* In 3D, encloses f and its gradient on one part of each parent. */
    void (*bound_parts)(const zs_evaluator *e, const zs_frame *frame, const zs_cell *parents,
                        const uint16_t *parts, size_t count, zs_part_bounds *bounds);
    /* In 3D, these give the affine form of f on each segment, or on each child of each parent. */
    void (*affine_on_segments)(const zs_evaluator *e, const zs_frame *frame, const double slack[3],
                               const void *segments, size_t count, void *forms);
    void (*affine_on_children)(const zs_evaluator *e, const zs_frame *frame, const zs_cell *parents,
                               size_t count, void *forms);
} zs_interpreter;

/* An interpreter with slots for every thread. It is valid until the back end next prepares or runs a tape. */
typedef struct zs_host_job {
    const zs_interpreter *interpreter;
    zs_evaluator first;
    size_t stride; /* The bytes from one thread's slots to the next thread's. */
} zs_host_job;

zs_status zs_host_prepare(zs_backend *backend, zs_method method, zs_host_job *job);

static inline zs_evaluator zs_host_evaluator(const zs_host_job *job, int worker) {
    zs_evaluator evaluator = job->first;
    evaluator.slots = (char *)evaluator.slots + (size_t)worker * job->stride;
    return evaluator;
}

/* Gives the evaluator the tape of parent `begin`. Returns the first parent with another tape, or `end`. */
uint64_t zs_host_take_program(zs_evaluator *e, const zs_batch *batch, uint64_t begin, uint64_t end);
/* The same for the parents of a kernel's context. */
uint64_t zs_host_program_for(zs_evaluator *e, const zs_context *context, uint64_t begin, uint64_t end);

/* Runs `body` over [0, count) on all threads, in ranges of `grain` items. */
typedef void (*zs_range_task)(void *context, uint64_t begin, uint64_t end, int worker);
void zs_host_for(zs_backend *backend, uint64_t count, uint64_t grain, zs_range_task body, void *context);

/* The same, but it calls zs_heartbeat. After ZS_CANCELLED some ranges have not been run. */
zs_status zs_host_run(zs_backend *backend, uint64_t count, uint64_t grain, zs_range_task body, void *context);

/* Returns how many parents are worth one task, when the tape runs on `side` points along each axis. */
uint64_t zs_host_grain(const zs_backend *backend, int side);

#endif
