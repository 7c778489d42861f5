/* The levels above a mesh: finding neighbours in them, and settling the sign of a doubtful corner.
 * Both back ends run this code. */
#ifndef ZS_MESHING_UNIFORM_KERNELS_TREE_H
#define ZS_MESHING_UNIFORM_KERNELS_TREE_H

#include "engine/kernels/lattice.h"

enum { ZS_TREE_LEVELS = 22 };

/* For each parent of a level: see zs_level_record. */
typedef struct zs_tree_level {
    const uint8_t *active, *inside;
    const uint32_t *first;
    uint32_t parents, children;
} zs_tree_level;

typedef struct zs_tree {
    zs_tree_level levels[ZS_TREE_LEVELS];
    int depth;        /* the mesh's level */
    uint32_t last[3]; /* cell of that level */
} zs_tree;

ZS_INLINE uint32_t zs_child_place(unsigned active, uint32_t first, unsigned child) {
    return first + zs_popcount(active & ((1u << child) - 1));
}

/* A cell's links are the places of the next cells along x, y and z in its level's list, or the length of the
 * list where that cell is not in it. This works out those of a parent's children from the parent's. */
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
            const uint32_t across =
                0u - (child >> axis & 1); /* all ones for a cousin, and none for a sibling */
            const unsigned other = child ^ 1u << axis,
                           family = active[3] ^ ((active[3] ^ active[axis]) & across);
            const uint32_t place =
                zs_child_place(family, first[3] ^ ((first[3] ^ first[axis]) & across), other);
            links[axis] = level->children ^ ((level->children ^ place) & (0u - (family >> other & 1)));
        }
    }
}

/* Which child holds a cell that is `shift` levels further down. */
ZS_INLINE unsigned zs_child_on_path(uint32_t i, uint32_t j, uint32_t k, int shift) {
    return (i >> shift & 1) | (j >> shift & 1) << 1 | (k >> shift & 1) << 2;
}

/* -1 if the cell or one above it was proven inside, 1 if outside, and 0 if it is active. */
ZS_INLINE int zs_tree_verdict(const zs_tree *tree, uint32_t i, uint32_t j, uint32_t k) {
    uint32_t place = 0;
    for (int level = 0;; level++) {
        const int shift = tree->depth - level;
        const unsigned child = zs_child_on_path(i, j, k, shift);
        const unsigned active = tree->levels[level].active[place];
        if (tree->levels[level].inside[place] >> child & 1) return -1;
        if (!(active >> child & 1)) return 1;
        if (!shift) return 0;
        place = zs_child_place(active, tree->levels[level].first[place], child);
    }
}

/* The place of the block that holds a cell, or the length of their list if it is not there. */
ZS_INLINE uint32_t zs_tree_block(const zs_tree *tree, uint32_t i, uint32_t j, uint32_t k) {
    uint32_t place = 0;
    for (int level = 0; level < tree->depth; level++) {
        const unsigned child = zs_child_on_path(i, j, k, tree->depth - level),
                       active = tree->levels[level].active[place];
        if (!(active >> child & 1)) return tree->levels[tree->depth].parents;
        place = zs_child_place(active, tree->levels[level].first[place], child);
    }
    return place;
}

/* That of a discarded cell around a corner, or 0 if all are active. */
ZS_INLINE int zs_corner_verdict(const zs_tree *tree, const uint32_t corner[3]) {
    SVNA_NO_UNROLL for (unsigned back = 0; back < 8; back++) {
        /* Below 0 an index wraps, and is then past the last too. */
        const uint32_t i = corner[0] - (~back & 1), j = corner[1] - (~back >> 1 & 1),
                       k = corner[2] - (~back >> 2 & 1);
        if (i > tree->last[0] || j > tree->last[1] || k > tree->last[2]) continue;
        const int verdict = zs_tree_verdict(tree, i, j, k);
        if (verdict) return verdict;
    }
    return 0;
}

/* The solid of a <= b takes in the regions where a = b, but not mere sheets, curves and points of those. A
 * corner that lies in either is negative by the step of nonstrict alone, so its sign is not taken as proven,
 * and the look beside it decides. This gives the upper end of such an enclosure, and any other as it is. */
ZS_INLINE double zs_doubt_shallow(const zs_frame *frame, double hi) {
    return hi < 0 && hi >= (double)-frame->shallow ? 0 : hi;
}

/* Whether an enclosure at a corner leaves no need to look beside it. */
ZS_INLINE int zs_sign_is_proven(double lo, double hi, unsigned flags) {
    return !(flags & SVNA_MAYBE_UNDEFINED) && (hi < 0 || lo > 0);
}

/* How far f may be from 0 at a corner whose sign is not proven, rounded up to a float. An enclosure speaks
 * for f only within the reach of its tape. */
ZS_INLINE float zs_corner_slack(double lo, double hi, unsigned flags, double reach) {
    const double size = hi > -lo ? hi : -lo;
    if (zs_sign_is_proven(lo, hi, flags) || size == 0) return 0;
    if (!(size < reach)) return 0x1.fffffep127f * (float)(2 + size); /* which overflows to infinity */
    return (float)(size * (1 + 0x1p-22)) + 0x1p-126f;
}

enum { ZS_NUDGES = 3 };

/* How many half cells to move from a corner along an axis to look beside it: a fixed direction that no
 * model is likely to hold, turned inward on the box's high faces. Each try goes further. */
ZS_INLINE float zs_nudge_within(uint32_t last, int axis, uint32_t corner, int attempt) {
    const float length = attempt == 0 ? 0x1p-14f : attempt == 1 ? 0x1p-7f : 0x1p-1f;
    const float step = (axis == 0 ? 0.8315f : axis == 1 ? 0.4669f : 0.3011f) * length;
    return corner > last ? -step : step;
}

ZS_INLINE float zs_nudge(const zs_tree *tree, int axis, uint32_t corner, int attempt) {
    return zs_nudge_within(tree->last[axis], axis, corner, attempt);
}

/* Whether an enclosure beside a corner tells if f is negative there. */
ZS_INLINE int zs_nudge_tells(double lo, double hi, unsigned flags) {
    return lo >= 0 || flags & SVNA_NOWHERE_DEFINED || (hi < 0 && !(flags & SVNA_MAYBE_UNDEFINED));
}

/* Whether a corner counts as negative, from enclosures of f at it and just beside it.
 *
 * A proven sign agrees with every discarded cell around the corner, since those are proven too. Failing that,
 * such a cell gives its sign, and they cannot disagree: f is defined and negative on all of an inside cell,
 * and at no point of an outside one. Only a corner among active cells takes the sign beside it. The search is
 * skipped where it can find nothing to change that. */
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

/* The integer coordinates of one of a block's corners. Returns 0 if it is past the box. */
ZS_INLINE int zs_block_corner(const zs_tree *tree, uint64_t key, unsigned bit, uint32_t corner[3]) {
    int in_box = 1;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++, bit /= 3) {
        corner[axis] = 2 * (uint32_t)zs_parent_index(key, 3, axis) + bit % 3;
        in_box &= corner[axis] <= tree->last[axis] + 1;
    }
    return in_box;
}

#endif
