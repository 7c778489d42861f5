/* Sums the fills of a list of cells (the fractions in which f < 0) and their moments. The sums are integers,
 * so the order of the work changes nothing. Shared with the kernels that NVRTC compiles. */
#ifndef ZS_MESHING_MEASURE_KERNELS_FILL_SUMS_H
#define ZS_MESHING_MEASURE_KERNELS_FILL_SUMS_H

#include "engine/kernels/kernel.h"

/* The sure part of a fill is lo, and its doubt is hi - lo. A moment is either of those times a cell's index
 * along an axis; in 1D the second "axis" takes the index's high half. ZS_OFFSET sums the moment errors that
 * come from the solid's offset within its cells: see zs_fill_sums_add. */
enum { ZS_SURE, ZS_DOUBT, ZS_OFFSET, ZS_SURE_MOMENT, ZS_DOUBT_MOMENT = ZS_SURE_MOMENT + 3, ZS_SUMS = 9 };

/* The sums over a run of cells. A term is below 2^56, so the sum of ZS_ITEMS_PER_SUM of them fits in a
 * uint64. A zs_list_sums has room for fewer than 2^32 runs. */
typedef struct zs_fill_sums {
    uint64_t sums[ZS_SUMS];
    /* The greatest index along each axis, and then the greatest complement of an index, over the cells that
     * are not proven empty. All are 0 if there is no such cell. */
    uint64_t extremes[6];
} zs_fill_sums;

typedef struct zs_list_sums {
    /* Indexed by the mask of axes on which the box cuts a cell. Each sum is a low half and a high half. */
    uint64_t sums[8][ZS_SUMS][2];
    uint64_t extremes[6];
} zs_list_sums;

/* An item is a cell in the context's list, at the level of the context's frame. */
typedef struct zs_fill_job {
    zs_context context;
    uint64_t cut_index[3]; /* The index of the cells that the box cuts; all ones if it cuts none. */
    int evaluates;         /* Each cell's fill comes from f. Otherwise all cells have `fill`. */
    zs_fill fill;
    zs_list_sums *worker_sums; /* One for each worker. They start as zeros. */
} zs_fill_job;

/* Sets the index of a cell, and returns the axes along which the box cuts it. */
ZS_INLINE unsigned zs_locate_cell(const zs_fill_job *job, int dimension, uint64_t key, uint64_t index[3]) {
    unsigned cut = 0;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        index[axis] = axis < dimension
                          ? zs_parent_index(key >> dimension, dimension, axis) << 1 | (key >> axis & 1)
                          : 0;
        cut |= (unsigned)(index[axis] == job->cut_index[axis]) << axis;
    }
    return cut;
}

ZS_INLINE uint64_t zs_greater(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* A set that fills the fraction v of a cell has its greatest moment about the cell's middle when it is packed
 * against one face: v (1 - v) times the cell's volume and half its side. The moment error bounds v (1 -
 * v). */
ZS_INLINE void zs_fill_sums_add(zs_fill_sums *run, int dimension, const uint64_t index[3], zs_fill fill) {
    if (!fill.hi) return;
    const uint64_t sure = fill.lo, doubt = fill.hi - fill.lo;
    const uint64_t moment_error = ((uint64_t)fill.hi * (ZS_FULL - fill.lo) + ZS_FULL - 1) >> ZS_FILL_BITS;
    run->sums[ZS_SURE] += sure;
    run->sums[ZS_DOUBT] += doubt;
    run->sums[ZS_OFFSET] += moment_error < ZS_FULL / 4 ? moment_error : ZS_FULL / 4;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        const uint32_t arm = (uint32_t)(dimension == 1 && axis == 1 ? index[0] >> 32 : index[axis]);
        run->sums[ZS_SURE_MOMENT + axis] += sure * arm;
        run->sums[ZS_DOUBT_MOMENT + axis] += doubt * arm;
        run->extremes[axis] = zs_greater(run->extremes[axis], index[axis]);
        run->extremes[3 + axis] = zs_greater(run->extremes[3 + axis], ~index[axis]);
    }
}

ZS_INLINE void zs_list_sums_add(zs_list_sums *list_sums, unsigned cut, const zs_fill_sums *run) {
    if (!run->extremes[3]) return;
    SVNA_UNROLL for (int i = 0; i < ZS_SUMS; i++) {
        const uint64_t low = run->sums[i] & 0xffffffffu, high = run->sums[i] >> 32;
        if (low) zs_atomic_add(&list_sums->sums[cut][i][0], low);
        if (high) zs_atomic_add(&list_sums->sums[cut][i][1], high);
    }
    SVNA_UNROLL for (int i = 0; i < 6; i++) zs_atomic_max(&list_sums->extremes[i], run->extremes[i]);
}

/* Adds an uncut cell to the run. Cut cells are few, and go straight into the list's sums. */
ZS_INLINE void zs_count_cell(zs_list_sums *list_sums, zs_fill_sums *run, int dimension,
                             const uint64_t index[3], unsigned cut, zs_fill fill) {
    if (cut) {
        zs_fill_sums alone = {{0}, {0}};
        zs_fill_sums_add(&alone, dimension, index, fill);
        zs_list_sums_add(list_sums, cut, &alone);
    } else {
        zs_fill_sums_add(run, dimension, index, fill);
    }
}

ZS_INLINE void zs_fill_sums_commit(const zs_fill_job *job, zs_fill_sums *run, int worker) {
    SVNA_UNROLL for (int i = 0; i < ZS_SUMS; i++) run->sums[i] = zs_subgroup_sum(run->sums[i]);
    SVNA_UNROLL for (int i = 0; i < 6; i++) run->extremes[i] = zs_subgroup_max(run->extremes[i]);
    if (zs_subgroup_is_first()) zs_list_sums_add(&job->worker_sums[worker], 0, run);
}

#endif
