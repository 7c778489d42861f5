/* A region is a cell near the root, with the part of the tape that matters in it. Regions form a tree, in
 * which any cell finds its tape by its key. A region is open if its children are pruned further.
 *
 * A region's tape has f's sign, and is defined where f is, at every point of the closed cell that lies in the
 * box. Beyond its program's exact range, its values may differ from f's. NVRTC compiles this header too. */
#ifndef ZS_ENGINE_PRUNE_REGIONS_H
#define ZS_ENGINE_PRUNE_REGIONS_H

#include "engine/kernels/lattice.h"
#include "geometry/tape/route.h"

/* A tape in the form that an interpreter runs: see the steps of zs_tape. */
typedef struct zs_program {
    const zs_instruction *steps;
    uint32_t length, result_slot, slots, axes;
    double exact_range; /* The program equals f wherever either is within this distance of 0. */
} zs_program;

ZS_INLINE int zs_same_program(const zs_program *a, const zs_program *b) {
    return a->steps == b->steps && a->length == b->length && a->result_slot == b->result_slot &&
           a->exact_range == b->exact_range;
}

/* A link is an instruction in the pruner's form. Links are sorted into waves, whose members do not depend on
 * each other and can run in parallel. Their values are numbered in that order. */
typedef struct __attribute__((aligned(16))) zs_link {
    uint32_t in[3];
    uint32_t source;     /* Its index among the steps of the model's tape. */
    uint32_t begin, end; /* The index range of its wave. */
    uint32_t order;      /* A permutation: links[i].order is the link that an interpreter runs i-th. */
    uint8_t op, cost;
    uint8_t manages_symbols; /* The instruction creates or folds symbols of AA. */
} zs_link;

/* Verdict bits, which are shifted left by a child's number. ZS_CROSSED means that f takes both signs. */
enum { ZS_INSIDE = 1, ZS_OUTSIDE = 1 << 8, ZS_CROSSED = 1 << 16 };

#define ZS_NOT_OPEN 0xffffffffu

typedef struct zs_region {
    zs_program program; /* Above zs_top_level this may be an ancestor's, and longer than the links. */
    const zs_link *links;
    uint32_t link_count, result;
    struct zs_region *children; /* Only the children that are in their level's list are filled in. */
    uint32_t open_index;        /* Its index among the open regions of its level, or ZS_NOT_OPEN. */
    uint32_t cost;
    uint16_t verdict;       /* ZS_INSIDE, ZS_OUTSIDE or 0, from its interval enclosure. */
    uint16_t no_gain_count; /* Consecutive prunings that gained nothing, counted from zs_shallow_level. */
} zs_region;

typedef struct zs_regions {
    zs_region *seed;  /* The imaginary parent of the root cell, or NULL if nothing is pruned. */
    int deepest;      /* The deepest level whose regions have been built. */
    int settled;      /* Regions supply the verdicts down to here: zs_top_level, unless memory ran out. */
    uint32_t longest; /* The most links of any leaf region. */
} zs_regions;

enum { ZS_PRUNED_LEVELS = 32 };

/* Regions are this many levels apart, counted from the root's parent, so that each has at least 4 children
 * and at most 16. */
ZS_INLINE int zs_region_stride(int dimension) {
    return dimension == 3 ? 1 : 2;
}

ZS_INLINE int zs_has_regions(int dimension, int level) {
    return (level + 1) % zs_region_stride(dimension) == 0;
}

/* Down to this level the tapes are long and the cells are few, so the pruner's intervals classify the cells.
 * Levels without regions keep every child. */
ZS_INLINE int zs_top_level(int dimension) {
    return dimension == 3 ? 3 : 5;
}

/* From this level on there are thousands of cells, so a cell must gain more to get a tape of its own. */
ZS_INLINE int zs_shallow_level(int dimension) {
    return dimension == 3 ? 5 : dimension == 2 ? 7 : 11;
}

/* The cost of a tape, in the units of svna/operations.h. */
typedef struct zs_cost_summary {
    uint32_t cost;
    uint32_t optional; /* The cost of the instructions that the result needs only through a choice. */
    uint32_t choices;  /* The number of choices, such as min, max and select. */
} zs_cost_summary;

/* Returns whether to prune the children of a cell with such a tape. It ignores the descent's last level, so
 * that a cell's verdict does not depend on that. */
ZS_INLINE int zs_stays_open(zs_cost_summary summary, int dimension, int level, unsigned no_gain_count) {
    const int past = level - zs_shallow_level(dimension), doublings = past < 0 ? 0 : past < 2 ? past + 1 : 3;
    return summary.optional >= 120 && summary.optional >= summary.cost / 2 && level + 2 < ZS_PRUNED_LEVELS &&
           (uint64_t)summary.choices >> (doublings + (int)no_gain_count);
}

/* Returns the smallest region around a cell that is, or was, in its level's list. Unless `below` is NULL, it
 * gets the number of levels between that region and the cell. */
ZS_INLINE zs_region *zs_region_around(zs_regions regions, int dimension, uint64_t key, int level,
                                      int *below) {
    zs_region *region = regions.seed;
    const int stride = zs_region_stride(dimension), last = level < regions.deepest ? level : regions.deepest;
    int at = -1;
    while (at + stride <= last && region->open_index != ZS_NOT_OPEN) {
        at += stride;
        region = region->children + (key >> dimension * (level - at) & ((1u << dimension * stride) - 1));
    }
    if (below) *below = level - at;
    return region;
}

ZS_INLINE int zs_parent_level(const zs_frame *frame) {
    return (int)zs_lowest_bit(frame->side) - 1;
}

/* Caches child predictions (see child_prediction.inl), so that a cell that was enclosed as a child need not
 * be enclosed again as a parent. One uint32 per cell holds its children's verdicts; 0 means not cached. */
typedef struct zs_child_predictions {
    const uint64_t *parents;  /* The parents of the previous step, or NULL if it cached nothing. */
    const uint32_t *verdicts; /* One element for each child of each of those parents. */
    uint64_t count;
    uint32_t *next_verdicts; /* Receives this step's predictions, unless it is NULL. */
} zs_child_predictions;

/* The statistics of pruning one level. */
typedef struct zs_prune_stats {
    unsigned long long used;       /* Arena elements needed. If there are fewer, the level is unfinished. */
    unsigned long long open_links; /* The total number of links in open regions. */
    unsigned long long visited, cost; /* The number of regions pruned, and the total cost of their tapes. */
    uint32_t open, longest;           /* The number of open regions, and the most links in one. */
    uint32_t slots;                   /* The most slots that any program needs. */
    uint32_t longest_closed;          /* The most links in a region that is not open. */
} zs_prune_stats;

/* A zs_part of geometry/tape/parts.h, rounded outward. */
typedef struct __attribute__((aligned(16))) zs_part_box {
    float lo[3], hi[3], slope;
    uint32_t root;
} zs_part_box;

/* The job of building one level's regions. All pointers are to device memory. */
typedef struct zs_prune_job {
    zs_frame frame; /* The frame of that level. */
    zs_regions regions;
    const uint64_t *keys;
    uint64_t count; /* The number of cells: the keys or, down to zs_top_level, all their children. */
    int dimension;
    double exact_range_factor; /* The factor of zs_pruning, scaled to this level. */
    uint32_t first_result;
    uint32_t longest; /* The most links of any parent. */
    const zs_instruction *steps;
    const struct zs_data_view *items;
    zs_region *children;
    zs_link *arena; /* Space for `room` new links and steps, which have the same size. */
    uint64_t room;
    zs_prune_stats *stats; /* Must start at zero. */
    int keys_below;        /* The keys are this many levels down. Each of their ancestors is pruned once. */
    /* The tape's parts, and the part_of of zs_parts. Both are NULL if the tape has no index. */
    const zs_part_box *boxes;
    const uint32_t *part_of;
} zs_prune_job;

/* Returns an upper bound on the scratch bytes needed to prune one cell. `wide` selects f64. */
ZS_INLINE uint64_t zs_prune_scratch(uint32_t links, int wide) {
    return ((uint64_t)links + 1) * (wide ? 96 : 64);
}

#endif
