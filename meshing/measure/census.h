/* Adding up the fills of a list of cells, and their moments. All is in integers, so the order of the work
 * changes nothing. Shared with the kernels that NVRTC compiles. */
#ifndef ZS_MESHING_MEASURE_CENSUS_H
#define ZS_MESHING_MEASURE_CENSUS_H

#include "engine/kernels/fill.h"

/* Of a fill, lo is sure and hi - lo is in doubt. A moment is either of those times a cell's index along an
 * axis; in 1D the second "axis" takes the high half of the index. For the wobble, see zs_run_add. */
enum { ZS_SURE, ZS_DOUBT, ZS_WOBBLE, ZS_SURE_MOMENT, ZS_DOUBT_MOMENT = ZS_SURE_MOMENT + 3, ZS_SUMS = 9 };

/* A term is below 2^56, so this many fit in a word. A census has room for fewer than 2^32 runs. */
enum { ZS_RUN_CELLS = 256 };

typedef struct zs_run {
    uint64_t sums[ZS_SUMS];
    /* Over the cells that are not proven empty: the greatest index along each axis, then the greatest
     * complement of one. All 0 if there is no such cell. */
    uint64_t reach[6];
} zs_run;

typedef struct zs_census {
    uint64_t sums[8][ZS_SUMS][2]; /* by the axes along which the box cuts the cells; low halves, then high */
    uint64_t reach[6];
} zs_census;

typedef struct zs_census_rules {
    zs_cuts cuts;
    uint64_t cut_index[3]; /* of the cells that are cut; all ones if none is */
    int evaluates;         /* f gives each cell its fill; otherwise all have this one: */
    zs_fill fill;
} zs_census_rules;

/* Sets the index of a cell, and returns the axes along which the box cuts it. */
ZS_INLINE unsigned zs_census_place(const zs_census_rules *rules, int dimension, uint64_t key,
                                   uint64_t index[3]) {
    unsigned cut = 0;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        index[axis] = axis < dimension
                          ? zs_parent_index(key >> dimension, dimension, axis) << 1 | (key >> axis & 1)
                          : 0;
        cut |= (unsigned)(index[axis] == rules->cut_index[axis]) << axis;
    }
    return cut;
}

ZS_INLINE uint64_t zs_greater(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

/* A set that fills v of a cell has its greatest moment about the cell's middle when it is packed against one
 * face: v (1 - v) times the cell's volume and half its side. The wobble is an upper bound on v (1 - v). */
ZS_INLINE void zs_run_add(zs_run *run, int dimension, const uint64_t index[3], zs_fill fill) {
    if (!fill.hi) return;
    const uint64_t sure = fill.lo, doubt = fill.hi - fill.lo;
    const uint64_t wobble = ((uint64_t)fill.hi * (ZS_FULL - fill.lo) + ZS_FULL - 1) >> ZS_FILL_BITS;
    run->sums[ZS_SURE] += sure, run->sums[ZS_DOUBT] += doubt;
    run->sums[ZS_WOBBLE] += wobble < ZS_FULL / 4 ? wobble : ZS_FULL / 4;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        const uint32_t arm = (uint32_t)(dimension == 1 && axis == 1 ? index[0] >> 32 : index[axis]);
        run->sums[ZS_SURE_MOMENT + axis] += sure * arm, run->sums[ZS_DOUBT_MOMENT + axis] += doubt * arm;
        run->reach[axis] = zs_greater(run->reach[axis], index[axis]);
        run->reach[3 + axis] = zs_greater(run->reach[3 + axis], ~index[axis]);
    }
}

/* On a GPU all threads share one census. On a CPU each has its own. */
#ifdef __CUDA_ARCH__
#define ZS_CENSUS_ADD(word, term) atomicAdd((unsigned long long *)&(word), (unsigned long long)(term))
#define ZS_CENSUS_RAISE(word, least) atomicMax((unsigned long long *)&(word), (unsigned long long)(least))
#else
#define ZS_CENSUS_ADD(word, term) ((word) += (term))
#define ZS_CENSUS_RAISE(word, least) ((word) = zs_greater(word, least))
#endif

ZS_INLINE void zs_census_add(zs_census *census, unsigned cut, const zs_run *run) {
    if (!run->reach[3]) return;
    SVNA_UNROLL for (int i = 0; i < ZS_SUMS; i++) {
        const uint64_t low = run->sums[i] & 0xffffffffu, high = run->sums[i] >> 32;
        if (low) ZS_CENSUS_ADD(census->sums[cut][i][0], low);
        if (high) ZS_CENSUS_ADD(census->sums[cut][i][1], high);
    }
    SVNA_UNROLL for (int i = 0; i < 6; i++) ZS_CENSUS_RAISE(census->reach[i], run->reach[i]);
}

/* A whole cell joins the run. Cut cells are few, and go straight into the census. */
ZS_INLINE void zs_census_count(zs_census *census, zs_run *run, int dimension, const uint64_t index[3],
                               unsigned cut, zs_fill fill) {
    if (cut) {
        zs_run alone = {{0}, {0}};
        zs_run_add(&alone, dimension, index, fill);
        zs_census_add(census, cut, &alone);
    } else {
        zs_run_add(run, dimension, index, fill);
    }
}

#endif
