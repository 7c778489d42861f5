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

/* Gathers all of a block's negative corners from their owners. If a block on the way to a corner's owner is
 * not in the list, then it was discarded, and gives the sign because it has that corner too. */
ZS_INLINE uint32_t zs_shared_corners(const zs_blocks *blocks, const zs_tree *tree, uint32_t block) {
    const uint64_t key = blocks->keys[block];
    const zs_block_shape shape = zs_block_shape_of(blocks, key);
    uint32_t negative;
    const uint32_t unknown = shape.in_box & ~zs_known_corners(blocks, block, shape, &negative);
    negative = blocks->negative[block];
    for (unsigned axes = 1; axes < 8; axes++) {
        uint32_t corners = axes & shape.last ? 0 : unknown, owner = block;
        unsigned shift = 0, stepped = 0;
        SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
            if (axes >> axis & 1) {
                corners &= zs_corner_plane(axis, 2);
                shift += 2 * zs_corner_stride(axis);
            } else if (!(shape.last >> axis & 1))
                corners &= ~zs_corner_plane(axis, 2);
        }
        if (!corners) continue;
        SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
            if (axes >> axis & 1 && owner != blocks->count) {
                owner = blocks->links[3 * (uint64_t)owner + axis];
                stepped |= 1u << axis;
            }
        }
        if (owner != blocks->count)
            negative |= blocks->negative[owner] << shift & corners;
        else if (zs_tree_verdict(tree, 2 * ((uint32_t)zs_parent_index(key, 3, 0) + (stepped & 1)),
                                 2 * ((uint32_t)zs_parent_index(key, 3, 1) + (stepped >> 1 & 1)),
                                 2 * ((uint32_t)zs_parent_index(key, 3, 2) + (stepped >> 2))) < 0)
            negative |= corners;
    }
    return negative;
}

#endif
