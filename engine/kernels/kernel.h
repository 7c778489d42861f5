/* The rules for writing a kernel's body. A body is portable C that belongs to a feature, and each back end
 * has one runner for each of the three types below. The `job` is a struct whose pointers are to device
 * memory.
 *
 * A plain kernel does not call f. It is one function of a work item: see ZS_KERNEL.
 *
 * A loop kernel asks questions about f, one at a time for each item, until the item is finished. The back end
 * answers for many items at once. For each precision, the body defines:
 *
 * - NAME_state, a struct that begins with `parent`, the cell whose tape is to be run;
 * - NAME_start(job, item, state, sums), which returns whether the item has a question;
 * - NAME_ask(job, state), which returns the next question;
 * - NAME_use(job, state, answer, sums), which returns whether the item has another question.
 *
 * Items may add to `sums`, which start at zero. At the end, each subgroup passes its sums to
 * zs_SUMS_commit(job, sums, worker). They cover at most ZS_ITEMS_PER_SUM items or ZS_PIXELS_PER_SUM pixels.
 *
 * A task kernel asks several questions for an item at once, in rounds, and the back end spreads them over its
 * lanes. Its items are the context's parents. For each precision, the body defines:
 *
 * - NAME_state, a struct with a member `found`, of type zs_task_bits;
 * - NAME_start(job, item, length, state), which gets the length of the item's tape and returns the number of
 *   its rounds;
 * - NAME_tasks(job, item, state, round), which returns a mask of tasks, and 0 after the item's last round;
 * - NAME_ask(job, item, task, round), which returns the question of one task;
 * - NAME_use(job, state, task, round, answer), which returns the bits that are to be set in `found`;
 * - NAME_finish(job, item, state).
 *
 * The job of a kernel that calls f begins with a zs_context. questions.inl lists the kinds of question. */
#ifndef ZS_ENGINE_KERNELS_KERNEL_H
#define ZS_ENGINE_KERNELS_KERNEL_H

#include "engine/kernels/fill.h"
#include "engine/kernels/parts.h"
#include "engine/kernels/affine_bound.h"
#include "engine/prune/regions.h"

/* The sums, minimum and maximum over a plain kernel's items. The order of summation depends only on the
 * number of items and the kind of device. */
typedef struct zs_reduction {
    double sum[2], least, most;
} zs_reduction;

ZS_INLINE zs_reduction zs_reduction_empty(void) {
    const double infinity = 1e300 * 1e300;
    const zs_reduction empty = {{0, 0}, infinity, -infinity};
    return empty;
}

ZS_INLINE void zs_reduction_add(zs_reduction *total, zs_reduction more) {
    total->sum[0] += more.sum[0];
    total->sum[1] += more.sum[1];
    total->least = more.least < total->least ? more.least : total->least;
    total->most = more.most > total->most ? more.most : total->most;
}

/* The traits of a plain kernel. */
enum {
    ZS_REDUCES = 1,     /* It adds to `total`. */
    ZS_BY_DIMENSION = 2 /* It is compiled for 2D and for 3D, with `dimension` as a constant. */
};

/* Begins the body of a plain kernel. */
#define ZS_KERNEL(name, type)                                                                                \
    ZS_INLINE void zs_kernel_##name(const type *job, ZS_UNUSED const int dimension, const uint64_t item,     \
                                    ZS_UNUSED zs_reduction *total)

/* What a back end needs to answer questions about f. */
typedef struct zs_context {
    zs_frame frame;          /* The grid of the parents' children. */
    zs_regions regions;      /* The pruned tapes, if there are any. */
    const uint64_t *parents; /* A list of cells, for the kernels that work on one. */
    int dimension;
    double slack[3];    /* For segments: how far a point may be from its line. */
    double point_error; /* For gradients: a power of two that bounds the error of a point. */
    zs_cuts cuts;       /* For fills. */
} zs_context;

/* A back end that compiles a kernel for one model makes the dimension a constant. */
#ifdef ZS_DIMENSION
#define zs_dimension_of(context) ZS_DIMENSION
#else
#define zs_dimension_of(context) ((context)->dimension)
#endif

typedef struct zs_pixel {
    int x, y;
} zs_pixel;

/* The type of an item, selected by the ITEMS or PIXELS entry in a list of kernels. */
typedef uint64_t zs_one_of_ITEMS;
typedef zs_pixel zs_one_of_PIXELS;

enum { ZS_ITEMS_PER_SUM = 256, ZS_PIXELS_PER_SUM = 2048 };

/* The sums of a kernel that has none. */
typedef struct zs_no_sums {
    int unused;
} zs_no_sums;
#define zs_no_sums_commit(job, sums, worker) ((void)(job), (void)(sums), (void)(worker))

typedef struct zs_task_bits {
    uint32_t bits[2];
} zs_task_bits;

/* A grid corner in 3D, and an offset from it in half cells. */
typedef struct zs_corner_point {
    uint32_t corner[3];
    float nudge[3];
} zs_corner_point;

/* A child of a cell, or another part of it. The kind of question says how `part` is read. */
typedef struct zs_cell_part {
    uint64_t parent;
    unsigned part;
} zs_cell_part;

#endif
