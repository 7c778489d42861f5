/* Where to look for the features that a mesh has lost. Both back ends run this code.
 *
 * A cell is also unresolved at a crease, a jump or a pole, or if its enclosures are loose, so that alone is
 * no reason to warn. A warning needs a witness: a point of an edge, a face or the interior of the cell at
 * which f has the other sign than at all the corners of that region. The mesh has such a point on the wrong
 * side.
 *
 * The tip of a crease has witnesses too. So a witness counts only if it is far from the mesh, or lies in a
 * wall, a gap or a pin that is thinner than the cell, or in a knife edge that the mesh has torn.
 *
 * Cells are examined in groups of 4 x 4 x 4, which no piece of a mesh splits. A group's search ends with the
 * first witness that counts, or when its budget is spent, so a large lost wall or jump costs little. */
#ifndef ZS_MESHING_UNIFORM_KERNELS_STRAYS_H
#define ZS_MESHING_UNIFORM_KERNELS_STRAYS_H

#include "meshing/uniform/kernels/proof.h"
#include "meshing/uniform/kernels/tree.h"

/* Whether the block exists and is in the same group as the one before it. */
ZS_INLINE bool zs_continues_group(const zs_blocks *blocks, uint64_t block) {
    return block && block < blocks->count && !((blocks->keys[block] ^ blocks->keys[block - 1]) >> 3);
}

/* The active cells among the 27 that have a corner of the block as their low corner. A block that the links
 * do not lead to is left out, since a discarded one is then beside it. */
ZS_INLINE uint32_t zs_active_at_corners(const zs_blocks *blocks, uint32_t block) {
    uint32_t corners = 0;
    SVNA_UNROLL for (unsigned axes = 0; axes < 7; axes++) {
        const uint32_t other = zs_block_beyond(blocks, block, axes);
        const uint32_t cells = other == blocks->count ? 0 : zs_cells_to_prove(blocks, other);
        uint32_t own = (cells & 3) | (cells & 0xc) << 1 | (cells & 0x30) << 5 | (cells & 0xc0) << 6;
        SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
            if (axes >> axis & 1) own = (own & zs_corner_plane(axis, 0)) << 2 * zs_corner_stride(axis);
        }
        corners |= own;
    }
    return corners;
}

/* A region ends at a cell's high corner and spans a set of axes. This returns a mask of cells for each set,
 * in the byte of that number, with the unresolved cells in which that region is to be searched.
 *
 * Along an axis in which f is monotone, its extremes are on the cell's faces, and the low face belongs to
 * another cell. A region is left out if it is part of a larger one, or of a discarded cell. */
ZS_INLINE uint64_t zs_regions_to_search(const zs_blocks *blocks, const zs_proof *proof, uint32_t block) {
    const unsigned unresolved = proof->unresolved[block];
    if (!unresolved || !proof->turning[block]) return 0;
    const uint32_t negative = blocks->negative[block], turning = proof->turning[block],
                   active = zs_active_at_corners(blocks, block);
    uint64_t regions = 0;
    SVNA_UNROLL for (unsigned axes = 7; axes > 0; axes--) {
        uint32_t inner = negative, outer = ~negative, around = active;
        unsigned cells = unresolved;
        SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
            const unsigned stride = zs_corner_stride(axis);
            if (axes >> axis & 1) {
                inner &= inner >> stride;
                outer &= outer >> stride;
                cells &= turning >> 8 * axis;
            } else {
                inner >>= stride;
                outer >>= stride;
                around &= around >> stride;
            }
        }
        SVNA_UNROLL for (unsigned larger = axes + 1; larger < 8; larger++) {
            if ((larger & axes) == axes) cells &= ~(unsigned)(regions >> 8 * larger);
        }
        regions |= (uint64_t)(cells & zs_cells_of_corners((inner | outer) & around)) << 8 * axes;
    }
    return regions;
}

/* Leaves no region to search in the group that starts at that block. */
ZS_INLINE void zs_clear_regions(const zs_blocks *blocks, const zs_proof *proof, uint32_t block) {
    do proof->turning[block] = 0;
    while (zs_continues_group(blocks, ++block));
}

/* Marks as stray all the unresolved cells of the group that starts at that block. */
ZS_INLINE void zs_mark_strays(const zs_blocks *blocks, const zs_proof *proof, uint32_t block,
                              uint8_t *stray) {
    do stray[block] = proof->unresolved[block];
    while (zs_continues_group(blocks, ++block));
}

/* Whether some face of a cell has all its corners in the set. */
ZS_INLINE unsigned zs_fills_a_face(uint32_t corners) {
    const uint32_t x = corners & corners >> 1 & ~zs_corner_plane(0, 2),
                   y = corners & corners >> 3 & ~zs_corner_plane(1, 2);
    return ((x & y & x >> 3) | (x & x >> 9) | (y & y >> 9)) != 0;
}

enum { ZS_INNER_SIDE = 1, ZS_OUTER_SIDE = 2, ZS_BOTH_SIDES = 3 };

/* The sides of the surface that fill a whole face of some cell in the block, and so are more than specks. */
ZS_INLINE unsigned zs_block_sides(const zs_blocks *blocks, uint32_t block) {
    const uint32_t in_box = zs_block_shape_of(blocks, blocks->keys[block]).in_box,
                   negative = blocks->negative[block];
    return zs_fills_a_face(negative & in_box) * ZS_INNER_SIDE |
           zs_fills_a_face(~negative & in_box) * ZS_OUTER_SIDE;
}

/* The sides that appear within `radius` blocks of this one. The search stops once it has found both. */
ZS_INLINE unsigned zs_sides_around(const zs_blocks *blocks, const zs_tree *tree, uint64_t key,
                                   unsigned radius) {
    const unsigned width = 2 * radius + 1;
    unsigned sides = 0;
    SVNA_NO_UNROLL for (unsigned way = 0; way < width * width * width; way++) {
        /* A negative index wraps around, and so is past the last too. */
        const uint32_t i = 2 * ((uint32_t)zs_parent_index(key, 3, 0) + way % width - radius),
                       j = 2 * ((uint32_t)zs_parent_index(key, 3, 1) + way / width % width - radius),
                       k = 2 * ((uint32_t)zs_parent_index(key, 3, 2) + way / width / width - radius);
        if (i > tree->last[0] || j > tree->last[1] || k > tree->last[2]) continue;
        const uint32_t other = zs_tree_block(tree, i, j, k);
        if (other != blocks->count) sides |= zs_block_sides(blocks, other);
        if (sides == ZS_BOTH_SIDES) break;
    }
    return sides;
}

/* Whether the blocks up to two away do not show both sides of the surface. The part of a crease that the mesh
 * cuts off is always beside the mesh of something thick, unless the crease is a knife edge. */
ZS_INLINE bool zs_is_far_from_mesh(const zs_blocks *blocks, const zs_tree *tree, uint32_t block) {
    if (zs_block_sides(blocks, block) == ZS_BOTH_SIDES) return false;
    for (unsigned radius = 1; radius <= 2; radius++)
        if (zs_sides_around(blocks, tree, blocks->keys[block], radius) == ZS_BOTH_SIDES) return false;
    return true;
}

#endif
