/* Adding up the fills of a list of cells, and their moments. All is in integers, so the order of the work
 * changes nothing. Shared with the kernels that NVRTC compiles. */
#ifndef ZS_MESHING_MEASURE_KERNELS_CENSUS_H
#define ZS_MESHING_MEASURE_KERNELS_CENSUS_H

#include "engine/kernels/kernel.h"

/* Of a fill, lo is sure and hi - lo is in doubt. A moment is either of those times a cell's index along an
 * axis; in 1D the second "axis" takes the high half of the index. For the wobble, see zs_fill_sums_add. */
enum { ZS_SURE, ZS_DOUBT, ZS_WOBBLE, ZS_SURE_MOMENT, ZS_DOUBT_MOMENT = ZS_SURE_MOMENT + 3, ZS_SUMS = 9 };

/* The sums over a run of cells. A term is below 2^56, so ZS_ITEMS_A_SUM of them fit in a word. A census has
 * room for fewer than 2^32 runs. */
typedef struct zs_fill_sums {
    uint64_t sums[ZS_SUMS];
    /* Over the cells that are not proven empty: the greatest index along each axis, then the greatest
     * complement of one. All 0 if there is no such cell. */
    uint64_t reach[6];
} zs_fill_sums;

typedef struct zs_census {
    uint64_t sums[8][ZS_SUMS][2]; /* by the axes along which the box cuts the cells; low halves, then high */
    uint64_t reach[6];
} zs_census;

/* The items are the cells in the context's list, which are those of its frame. */
typedef struct zs_fill_job {
    zs_context context;
    uint64_t cut_index[3]; /* of the cells that are cut; all ones if none is */
    int evaluates;         /* f gives each cell its fill; otherwise all have this one: */
    zs_fill fill;
    zs_census *censuses; /* One for each worker. They start as zeros. */
} zs_fill_job;

/* Sets the index of a cell, and returns the axes along which the box cuts it. */
ZS_INLINE unsigned zs_census_place(const zs_fill_job *job, int dimension, uint64_t key, uint64_t index[3]) {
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

/* A set that fills v of a cell has its greatest moment about the cell's middle when it is packed against one
 * face: v (1 - v) times the cell's volume and half its side. The wobble is an upper bound on v (1 - v). */
ZS_INLINE void zs_fill_sums_add(zs_fill_sums *run, int dimension, const uint64_t index[3], zs_fill fill) {
    if (!fill.hi) return;
    const uint64_t sure = fill.lo, doubt = fill.hi - fill.lo;
    const uint64_t wobble = ((uint64_t)fill.hi * (ZS_FULL - fill.lo) + ZS_FULL - 1) >> ZS_FILL_BITS;
    run->sums[ZS_SURE] += sure;
    run->sums[ZS_DOUBT] += doubt;
    run->sums[ZS_WOBBLE] += wobble < ZS_FULL / 4 ? wobble : ZS_FULL / 4;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        const uint32_t arm = (uint32_t)(dimension == 1 && axis == 1 ? index[0] >> 32 : index[axis]);
        run->sums[ZS_SURE_MOMENT + axis] += sure * arm;
        run->sums[ZS_DOUBT_MOMENT + axis] += doubt * arm;
        run->reach[axis] = zs_greater(run->reach[axis], index[axis]);
        run->reach[3 + axis] = zs_greater(run->reach[3 + axis], ~index[axis]);
    }
}

ZS_INLINE void zs_census_add(zs_census *census, unsigned cut, const zs_fill_sums *run) {
    if (!run->reach[3]) return;
    SVNA_UNROLL for (int i = 0; i < ZS_SUMS; i++) {
        const uint64_t low = run->sums[i] & 0xffffffffu, high = run->sums[i] >> 32;
        if (low) zs_atomic_add(&census->sums[cut][i][0], low);
        if (high) zs_atomic_add(&census->sums[cut][i][1], high);
    }
    SVNA_UNROLL for (int i = 0; i < 6; i++) zs_atomic_max(&census->reach[i], run->reach[i]);
}

/* A whole cell joins the run. Cut cells are few, and go straight into the census. */
ZS_INLINE void zs_census_count(zs_census *census, zs_fill_sums *run, int dimension, const uint64_t index[3],
                               unsigned cut, zs_fill fill) {
    if (cut) {
        zs_fill_sums alone = {{0}, {0}};
        zs_fill_sums_add(&alone, dimension, index, fill);
        zs_census_add(census, cut, &alone);
    } else {
        zs_fill_sums_add(run, dimension, index, fill);
    }
}

ZS_INLINE void zs_fill_sums_commit(const zs_fill_job *job, zs_fill_sums *run, int worker) {
    SVNA_UNROLL for (int i = 0; i < ZS_SUMS; i++) run->sums[i] = zs_subgroup_sum(run->sums[i]);
    SVNA_UNROLL for (int i = 0; i < 6; i++) run->reach[i] = zs_subgroup_max(run->reach[i]);
    if (zs_subgroup_is_first()) zs_census_add(&job->censuses[worker], 0, run);
}

#endif
