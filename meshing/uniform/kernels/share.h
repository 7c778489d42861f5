/* Corner signs for an f that is costly, or whose enclosures differ from region to region. Most corners take
 * the sign of an adjacent discarded cell. Each of the rest is evaluated once, by the block that owns it, and
 * the other blocks copy the result. Both back ends run this code. */
#ifndef ZS_MESHING_UNIFORM_KERNELS_SHARE_H
#define ZS_MESHING_UNIFORM_KERNELS_SHARE_H

#include "meshing/uniform/kernels/block.h"
#include "meshing/uniform/kernels/tree.h"

/* Returns the corners of a block's discarded cells, and sets *negative to those of its inside cells. */
ZS_INLINE uint32_t zs_known_corners(const zs_blocks *blocks, uint32_t block, zs_block_shape shape,
                                    uint32_t *negative) {
    const unsigned inside = blocks->inside[block], discarded = inside | ~(unsigned)blocks->active[block];
    uint32_t known = *negative = 0;
    SVNA_UNROLL for (unsigned cell = 0; cell < 8; cell++) {
        const unsigned low = (cell & 1) + (cell >> 1 & 1) * 3 + (cell >> 2) * 9;
        const uint32_t corners = (0x361bu << low) & (0u - (shape.in_box >> (low + 13) & 1));
        known |= corners & (0u - (discarded >> cell & 1));
        *negative |= corners & (0u - (inside >> cell & 1));
    }
    return known;
}

/* Returns the corners at which the block must evaluate f. With a long tape it is quicker to search the tree
 * for an adjacent discarded cell first, which changes no sign. */
ZS_INLINE uint32_t zs_wanted_corners(const zs_blocks *blocks, const zs_tree *tree, uint32_t block,
                                     uint32_t length, uint32_t *negative) {
    const uint64_t key = blocks->keys[block];
    const zs_block_shape shape = zs_block_shape_of(blocks, key);
    uint32_t wanted = shape.owned & shape.in_box & ~zs_known_corners(blocks, block, shape, negative);
    for (uint32_t rest = length > 150 ? wanted : 0; rest; rest &= rest - 1) {
        const unsigned bit = zs_lowest_bit(rest);
        uint32_t corner[3];
        zs_block_corner(tree, key, bit, corner);
        const int verdict = zs_corner_verdict(tree, corner);
        wanted ^= (uint32_t)(verdict != 0) << bit;
        *negative |= (uint32_t)(verdict < 0) << bit;
    }
    return wanted;
}

/* The corners of a block that belong to the block that is next along each of `axes`. */
ZS_INLINE uint32_t zs_corners_beyond(zs_block_shape shape, unsigned axes) {
    uint32_t corners = axes & shape.last ? 0 : shape.in_box;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        const uint32_t far = zs_corner_plane(axis, 2);
        corners &= axes >> axis & 1 ? far : shape.last >> axis & 1 ? ~0u : ~far;
    }
    return corners;
}

/* Gathers all of a block's negative corners from their owners. If a block on the way to a corner's owner is
 * not in the list, then it was discarded, and gives the sign because it has that corner too. */
ZS_INLINE uint32_t zs_shared_corners(const zs_blocks *blocks, const zs_tree *tree, uint32_t block) {
    const uint64_t key = blocks->keys[block];
    const zs_block_shape shape = zs_block_shape_of(blocks, key);
    uint32_t negative, owners[8], lost[8], missing = 0;
    const uint32_t unknown = ~zs_known_corners(blocks, block, shape, &negative);
    negative = blocks->negative[block];
    owners[0] = block;
    SVNA_UNROLL for (unsigned axes = 1; axes < 8; axes++) {
        const unsigned axis = axes >> 2 ? 2 : axes >> 1;
        const uint32_t owner = owners[axes] = blocks->links[3 * (uint64_t)owners[axes ^ 1u << axis] + axis];
        const uint32_t corners = unknown & zs_corners_beyond(shape, axes),
                       absent = 0u - (owner == blocks->count);
        const unsigned shift = 2 * ((axes & 1) + (axes >> 1 & 1) * 3 + (axes >> 2) * 9);
        negative |= blocks->negative[owner & ~absent] << shift & corners & ~absent;
        lost[axes] = corners & absent;
    }
    /* Corners are handed back to the first block on their way that is missing. */
    SVNA_UNROLL for (unsigned axes = 7; axes; axes--) {
        const unsigned before = axes >> 2 ? axes ^ 4 : axes >> 1 ? axes ^ 2 : 0;
        const uint32_t earlier = 0u - (owners[before] == blocks->count);
        if (before) lost[before] |= lost[axes] & earlier;
        missing |= (unsigned)((lost[axes] & ~earlier) != 0) << axes;
    }
    for (; missing; missing &= missing - 1) {
        const unsigned axes = zs_lowest_bit(missing);
        const int verdict = zs_tree_verdict(tree, 2 * ((uint32_t)zs_parent_index(key, 3, 0) + (axes & 1)),
                                            2 * ((uint32_t)zs_parent_index(key, 3, 1) + (axes >> 1 & 1)),
                                            2 * ((uint32_t)zs_parent_index(key, 3, 2) + (axes >> 2)));
        negative |= verdict < 0 ? lost[axes] : 0;
    }
    return negative;
}

#endif
