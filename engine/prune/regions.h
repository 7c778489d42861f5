/* Regions: the cells near the root, each with the part of the tape that matters in it. They form a tree, in
 * which any cell finds its tape by its key. Shared with the kernels that NVRTC compiles.
 *
 * The tape of a region has f's sign, and is defined where f is, at every point of the closed cell that lies
 * in the box. Beyond its program's reach, its values may differ from f's. */
#ifndef ZS_ENGINE_PRUNE_REGIONS_H
#define ZS_ENGINE_PRUNE_REGIONS_H

#include "engine/kernels/lattice.h"
#include "geometry/tape/route.h"

/* What an interpreter runs: see the steps of zs_tape. */
typedef struct zs_program {
    const zs_instruction *steps;
    uint32_t length, result_slot, slots, axes;
    double reach; /* it equals f wherever either is no further than this from 0 */
} zs_program;

ZS_INLINE int zs_same_program(const zs_program *a, const zs_program *b) {
    return a->steps == b->steps && a->length == b->length && a->result_slot == b->result_slot &&
           a->reach == b->reach;
}

/* An instruction as the pruner reads it. Links are ordered in waves, whose members do not depend on each
 * other, and their values are numbered in that order. */
typedef struct __attribute__((aligned(16))) zs_link {
    uint32_t in[3];
    uint32_t source;     /* its place among the steps of the model's tape */
    uint32_t begin, end; /* of its wave */
    uint32_t turn;       /* the link that an interpreter runs in this place */
    uint8_t op, cost;
    uint8_t managed; /* it does something to AA's symbols */
} zs_link;

/* Shifted by a child's number, these make up the verdicts on a parent's children. */
enum { ZS_INSIDE = 1, ZS_OUTSIDE = 1 << 8, ZS_CROSSED = 1 << 16 };

#define ZS_CLOSED 0xffffffffu

typedef struct zs_region {
    zs_program program; /* above zs_top_level it may be an ancestor's, longer than the links */
    const zs_link *links;
    uint32_t link_count, result;
    struct zs_region *children; /* only those that are in their level's list are filled in */
    uint32_t brood;             /* its place among the open regions of its level, or ZS_CLOSED */
    uint32_t cost;
    uint16_t verdict; /* of its interval */
    uint16_t idle;    /* how often in a row pruning has gained nothing, from zs_shallow_level */
} zs_region;

typedef struct zs_regions {
    zs_region *seed;  /* the parent of the root cell; NULL if nothing is pruned */
    int deepest;      /* the last level that has its regions */
    int settled;      /* down to this level they have the verdicts: zs_top_level, unless memory ran out */
    uint32_t longest; /* the most links of a region that has no smaller ones */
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

/* Down to this level the tapes are long and the cells few. The pruner's intervals classify them, and levels
 * without regions keep every child. */
ZS_INLINE int zs_top_level(int dimension) {
    return dimension == 3 ? 3 : 5;
}

/* From this level on there are thousands of cells, and a tape of a cell's own must be worth more. */
ZS_INLINE int zs_shallow_level(int dimension) {
    return dimension == 3 ? 5 : dimension == 2 ? 7 : 11;
}

/* The size of a tape, in the costs of svna/operations.h. */
typedef struct zs_heft {
    uint32_t cost;
    uint32_t optional; /* what the result needs only by way of a choice */
    uint32_t choices;
} zs_heft;

/* Whether the children of a cell with such a tape are pruned. It does not ask how deep the descent will go,
 * so that a cell's verdict does not depend on that. */
ZS_INLINE int zs_stays_open(zs_heft heft, int dimension, int level, unsigned idle) {
    const int past = level - zs_shallow_level(dimension), doublings = past < 0 ? 0 : past < 2 ? past + 1 : 3;
    return heft.optional >= 120 && heft.optional >= heft.cost / 2 && level + 2 < ZS_PRUNED_LEVELS &&
           (uint64_t)heft.choices >> (doublings + (int)idle);
}

/* The smallest region around a cell that is, or was, in its level's list. Unless it is NULL, *below gets how
 * many levels under that region the cell is. */
ZS_INLINE zs_region *zs_region_around(zs_regions regions, int dimension, uint64_t key, int level,
                                      int *below) {
    zs_region *region = regions.seed;
    const int stride = zs_region_stride(dimension), last = level < regions.deepest ? level : regions.deepest;
    int at = -1;
    while (at + stride <= last && region->brood != ZS_CLOSED) {
        at += stride;
        region = region->children + (key >> dimension * (level - at) & ((1u << dimension * stride) - 1));
    }
    if (below) *below = level - at;
    return region;
}

ZS_INLINE int zs_parent_level(const zs_frame *frame) {
    return (int)zs_lowest_bit(frame->side) - 1;
}

/* What the enclosures of one level's cells foresaw of their children (see foresight.inl), so that the next
 * level need not enclose those cells again. There is a word for each child of each parent, and 0 says
 * nothing. */
typedef struct zs_foreseen {
    const uint64_t *parents; /* of the level before; NULL if it kept no words */
    const uint32_t *words;
    uint64_t count;
    uint32_t *next_words; /* for this level's; may be NULL */
} zs_foreseen;

/* What pruning one level came to. */
typedef struct zs_prune_tally {
    unsigned long long used;       /* of the arena; if that is more than it has, the level is unfinished */
    unsigned long long open_links; /* the links of all the open regions */
    unsigned long long visited, cost;
    uint32_t open, longest;  /* how many regions are open, and the most links of one */
    uint32_t slots;          /* the most of any program */
    uint32_t longest_closed; /* the most links of a region that is not open */
} zs_prune_tally;

/* The work of making one level's regions. All pointers are to the device's memory. */
typedef struct zs_prune_job {
    zs_frame frame; /* of that level */
    zs_regions regions;
    const uint64_t *keys;
    uint64_t count; /* of cells: the keys, or down to zs_top_level all their children */
    int dimension;
    double breadth; /* see zs_pruning; for this level */
    uint32_t first_result;
    uint32_t longest; /* the most links of any parent */
    const zs_instruction *steps;
    const struct zs_field_data *fields;
    zs_region *children;
    zs_link *arena; /* for new links and steps, which have one size */
    uint64_t room;
    zs_prune_tally *tally; /* starts at zero */
} zs_prune_job;

/* An upper bound on the scratch memory that pruning one cell takes. */
ZS_INLINE uint64_t zs_prune_scratch(uint32_t links, int wide) {
    return ((uint64_t)links + 1) * (wide ? 96 : 64);
}

#endif
