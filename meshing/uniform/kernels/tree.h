/* Finds neighbouring cells in the tree of levels above a mesh, and decides the sign of a doubtful corner.
 * Both back ends run this code. */
#ifndef ZS_MESHING_UNIFORM_KERNELS_TREE_H
#define ZS_MESHING_UNIFORM_KERNELS_TREE_H

#include "engine/kernels/lattice.h"

enum { ZS_TREE_LEVELS = 22 };

/* The arrays of a zs_level_record, which have an element for each parent. */
typedef struct zs_tree_level {
    const uint8_t *active, *inside;
    const uint32_t *first;
    uint32_t parents, children;
} zs_tree_level;

typedef struct zs_tree {
    zs_tree_level levels[ZS_TREE_LEVELS];
    int depth;        /* The level of the mesh. */
    uint32_t last[3]; /* The coordinates of that level's last cell. */
} zs_tree;

ZS_INLINE uint32_t zs_child_index(unsigned active, uint32_t first, unsigned child) {
    return first + zs_popcount(active & ((1u << child) - 1));
}

/* A cell's links are the indices of the next cells along x, y and z in its level's list, or the length of the
 * list where such a cell is missing. This derives the links of a parent's children from the parent's. */
ZS_INLINE void zs_link_children(const zs_tree_level *level, const uint32_t *parent_links, uint32_t parent,
                                uint32_t *links) {
    unsigned active[4] = {0, 0, 0, level->active[parent]};
    uint32_t first[4] = {0, 0, 0, level->first[parent]};
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        const uint32_t next = parent_links[3 * (uint64_t)parent + axis],
                       read = next < level->parents ? next : parent;
        active[axis] = next < level->parents ? level->active[read] : 0;
        first[axis] = level->first[read];
    }
    links += 3 * (uint64_t)first[3];
    for (unsigned rest = active[3]; rest; rest &= rest - 1, links += 3) {
        const unsigned child = zs_lowest_bit(rest);
        SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
            const uint32_t across = 0u - (child >> axis & 1); /* All ones for a cousin, 0 for a sibling. */
            const unsigned other = child ^ 1u << axis,
                           family = active[3] ^ ((active[3] ^ active[axis]) & across);
            const uint32_t index =
                zs_child_index(family, first[3] ^ ((first[3] ^ first[axis]) & across), other);
            links[axis] = level->children ^ ((level->children ^ index) & (0u - (family >> other & 1)));
        }
    }
}

/* Which child holds a cell that is `shift` levels further down. */
ZS_INLINE unsigned zs_child_on_path(uint32_t i, uint32_t j, uint32_t k, int shift) {
    return (i >> shift & 1) | (j >> shift & 1) << 1 | (k >> shift & 1) << 2;
}

/* -1 if the cell or one above it was proven inside, 1 if outside, and 0 if it is active. */
ZS_INLINE int zs_tree_verdict(const zs_tree *tree, uint32_t i, uint32_t j, uint32_t k) {
    uint32_t index = 0;
    for (int level = 0;; level++) {
        const int shift = tree->depth - level;
        const unsigned child = zs_child_on_path(i, j, k, shift);
        const unsigned active = tree->levels[level].active[index];
        if (tree->levels[level].inside[index] >> child & 1) return -1;
        if (!(active >> child & 1)) return 1;
        if (!shift) return 0;
        index = zs_child_index(active, tree->levels[level].first[index], child);
    }
}

/* The index of the block that holds a cell, or the number of blocks if it is not in the list. */
ZS_INLINE uint32_t zs_tree_block(const zs_tree *tree, uint32_t i, uint32_t j, uint32_t k) {
    uint32_t index = 0;
    for (int level = 0; level < tree->depth; level++) {
        const unsigned child = zs_child_on_path(i, j, k, tree->depth - level),
                       active = tree->levels[level].active[index];
        if (!(active >> child & 1)) return tree->levels[tree->depth].parents;
        index = zs_child_index(active, tree->levels[level].first[index], child);
    }
    return index;
}

/* The verdict of a discarded cell around a corner, or 0 if all those cells are active. */
ZS_INLINE int zs_corner_verdict(const zs_tree *tree, const uint32_t corner[3]) {
    SVNA_NO_UNROLL for (unsigned back = 0; back < 8; back++) {
        /* A negative index wraps around, and so is past the last too. */
        const uint32_t i = corner[0] - (~back & 1), j = corner[1] - (~back >> 1 & 1),
                       k = corner[2] - (~back >> 2 & 1);
        if (i > tree->last[0] || j > tree->last[1] || k > tree->last[2]) continue;
        const int verdict = zs_tree_verdict(tree, i, j, k);
        if (verdict) return verdict;
    }
    return 0;
}

/* The solid of a <= b includes regions where a = b, but not mere sheets, curves or points. At a corner in any
 * of these, f is negative only because the operation nonstrict moves 0 down by a tiny step, so a nudge must
 * decide the sign. This raises the upper end of such an enclosure to 0, and returns any other as it is. */
ZS_INLINE double zs_unproven_nonstrict(const zs_frame *frame, double hi) {
    return hi < 0 && hi >= (double)-frame->shallow ? 0 : hi;
}

/* Whether an enclosure at a corner decides its sign, so that no nudge is needed. */
ZS_INLINE int zs_sign_is_proven(double lo, double hi, unsigned flags) {
    return !(flags & SVNA_MAYBE_UNDEFINED) && (hi < 0 || lo > 0);
}

/* Bounds |f| at a corner whose sign is not proven, rounded up to a float. The enclosure is valid for f only
 * below exact_range, where the pruned tape equals f. */
ZS_INLINE float zs_corner_slack(double lo, double hi, unsigned flags, double exact_range) {
    const double size = hi > -lo ? hi : -lo;
    if (zs_sign_is_proven(lo, hi, flags) || size == 0) return 0;
    if (!(size < exact_range)) return 0x1.fffffep127f * (float)(2 + size); /* It overflows to infinity. */
    return (float)(size * (1 + 0x1p-22)) + 0x1p-126f;
}

enum { ZS_NUDGES = 3 };

/* A nudge moves from a corner to a point just beside it, by this many half cells along an axis. Its fixed
 * direction is one that no model is likely to contain, turned inward on the box's high faces. Each attempt
 * goes further. */
ZS_INLINE float zs_nudge_within(uint32_t last, int axis, uint32_t corner, int attempt) {
    const float length = attempt == 0 ? 0x1p-14f : attempt == 1 ? 0x1p-7f : 0x1p-1f;
    const float step = (axis == 0 ? 0.8315f : axis == 1 ? 0.4669f : 0.3011f) * length;
    return corner > last ? -step : step;
}

ZS_INLINE float zs_nudge(const zs_tree *tree, int axis, uint32_t corner, int attempt) {
    return zs_nudge_within(tree->last[axis], axis, corner, attempt);
}

/* Whether an enclosure beside a corner decides if f is negative there. */
ZS_INLINE int zs_nudge_decides(double lo, double hi, unsigned flags) {
    return lo >= 0 || flags & SVNA_NOWHERE_DEFINED || (hi < 0 && !(flags & SVNA_MAYBE_UNDEFINED));
}

/* Whether a corner counts as negative, given enclosures of f at it and just beside it.
 *
 * A proven sign agrees with every discarded cell around the corner, since those are proven too. Otherwise
 * such a cell gives the sign, and two of them cannot disagree: f is defined and negative on all of an inside
 * cell, and at no point of an outside one. Only a corner with only active cells around it takes the sign
 * beside it. The search for a discarded cell is skipped where it could not change the result. */
ZS_INLINE int zs_corner_is_negative(const zs_tree *tree, const uint32_t corner[3], double lo, double hi,
                                    unsigned flags, double beside_hi, unsigned beside_flags) {
    const int defined = !(flags & SVNA_MAYBE_UNDEFINED);
    const int beside = beside_hi < 0 && !(beside_flags & SVNA_MAYBE_UNDEFINED);
    if (zs_sign_is_proven(lo, hi, flags)) return hi < 0;
    if (defined && lo == 0 && hi == 0) return beside;
    if (!beside && (lo >= 0 || flags & SVNA_NOWHERE_DEFINED)) return 0;
    const int verdict = zs_corner_verdict(tree, corner);
    return verdict ? verdict < 0 : beside;
}

/* Finds the integer coordinates of one of a block's corners. Returns 0 if it is outside the box. */
ZS_INLINE int zs_block_corner(const zs_tree *tree, uint64_t key, unsigned bit, uint32_t corner[3]) {
    int in_box = 1;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++, bit /= 3) {
        corner[axis] = 2 * (uint32_t)zs_parent_index(key, 3, axis) + bit % 3;
        in_box &= corner[axis] <= tree->last[axis] + 1;
    }
    return in_box;
}

#endif
