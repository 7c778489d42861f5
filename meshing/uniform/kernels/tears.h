/* Whether a mesh has a speck or a small tunnel near a group of cells, as it does where it tears a knife edge.
 * Both back ends run this code.
 *
 * The window is the 8 x 8 x 8 corners around the group. A speck is a part of either side that does not reach
 * the window's rim. A tunnel shows as a loop on each side, whereas a neck or a hole that only passes through
 * the window gives a loop on one side. Without specks, a side's loops are its parts less its Euler number.
 *
 * The mesh joins negative corners along edges and across faces, and the others along edges only. So its
 * outside has the shape of the complex of corners, edges, faces and cells that have no negative corner, with
 * one more disc in each cell whose two negative corners are opposite. By Alexander duality, the Euler number
 * of the inside is 1 more than the same alternating sum over the members that do not lie in the rim. */
#ifndef ZS_MESHING_UNIFORM_KERNELS_TEARS_H
#define ZS_MESHING_UNIFORM_KERNELS_TEARS_H

#include "meshing/uniform/kernels/block.h"
#include "meshing/uniform/kernels/tree.h"

/* A set of corners of the window. Corner (i, j, k) is bit i + 8 j of layer k. The last layer stays empty. */
typedef struct zs_window {
    uint64_t layers[9];
} zs_window;

/* These move the set in a layer by one corner, so that each corner gets the bit of its next or previous one.
 */
ZS_INLINE uint64_t zs_next_along_x(uint64_t layer) {
    return layer >> 1 & 0x7f7f7f7f7f7f7f7fu;
}

ZS_INLINE uint64_t zs_previous_along_x(uint64_t layer) {
    return layer << 1 & 0xfefefefefefefefeu;
}

/* Adds the neighbours within the layer. */
ZS_INLINE uint64_t zs_grow_layer(uint64_t layer) {
    return layer | zs_next_along_x(layer) | zs_previous_along_x(layer) | layer >> 8 | layer << 8;
}

/* Reads the low corner of each cell of the window. `known` gets those that are in the box, and `outside`
 * those of them that are not negative. */
ZS_INLINE void zs_read_window(const zs_blocks *blocks, const zs_tree *tree, uint64_t key, zs_window *known,
                              zs_window *outside) {
    SVNA_NO_UNROLL for (unsigned way = 0; way < 64; way++) {
        /* A negative index wraps around, and so is past the last too. */
        const uint32_t i = 2 * (((uint32_t)zs_parent_index(key, 3, 0) & ~1u) + way % 4 - 1),
                       j = 2 * (((uint32_t)zs_parent_index(key, 3, 1) & ~1u) + way / 4 % 4 - 1),
                       k = 2 * (((uint32_t)zs_parent_index(key, 3, 2) & ~1u) + way / 16 - 1);
        if (i > tree->last[0] || j > tree->last[1] || k > tree->last[2]) continue;
        const uint32_t block = zs_tree_block(tree, i, j, k);
        const uint32_t positive =
            block != blocks->count ? ~blocks->negative[block] : 0u - (zs_tree_verdict(tree, i, j, k) > 0);
        const unsigned shift = way % 4 * 2 + way / 4 % 4 * 16;
        for (unsigned up = 0; up < 2; up++) {
            const uint64_t square = (positive >> 9 * up & 3) | (positive >> (9 * up + 3) & 3) << 8;
            known->layers[way / 16 * 2 + up] |= (uint64_t)0x303 << shift;
            outside->layers[way / 16 * 2 + up] |= square << shift;
        }
    }
}

/* The corners, less the edges, plus the faces of the complex within one layer. A member counts only if it is
 * in `x` or extends along x, and likewise for y. */
ZS_INLINE int zs_layer_euler(uint64_t layer, uint64_t x, uint64_t y) {
    const uint64_t edges = layer & zs_next_along_x(layer);
    return (int)(zs_popcount(layer & x & y) + zs_popcount(edges & edges >> 8)) -
           (int)(zs_popcount(edges & y) + zs_popcount(layer & layer >> 8 & x));
}

/* The number of cells between two layers in which just two opposite corners are missing from the set. */
ZS_INLINE int zs_parting_discs(uint64_t below, uint64_t above) {
    const uint64_t corners[8] = {below, zs_next_along_x(below), below >> 8, zs_next_along_x(below) >> 8,
                                 above, zs_next_along_x(above), above >> 8, zs_next_along_x(above) >> 8};
    uint64_t cells = 0;
    SVNA_UNROLL for (int missing = 0; missing < 4; missing++) {
        uint64_t match = ~(uint64_t)0;
        SVNA_UNROLL for (int c = 0; c < 8; c++) match &=
            c == missing || c == 7 - missing ? ~corners[c] : corners[c];
        cells |= match;
    }
    return (int)zs_popcount(cells);
}

/* Empties the set, and returns the number of its parts, or -1 if one of them lies wholly within `inner`. */
ZS_INLINE int zs_count_parts(zs_window *set, const zs_window *inner, bool joins_across_faces) {
    int parts = 0;
    SVNA_NO_UNROLL for (int first = 0; first < 8; first += !set->layers[first]) {
        if (!set->layers[first]) continue;
        zs_window part = {{0}};
        part.layers[first] = set->layers[first] & (0 - set->layers[first]);
        for (bool grows = true; grows;) {
            grows = false;
            SVNA_NO_UNROLL for (int k = first; k < 8; k++) {
                const uint64_t old = part.layers[k],
                               beside = part.layers[k + 1] | (k ? part.layers[k - 1] : 0);
                const uint64_t rows = zs_next_along_x(old) | zs_previous_along_x(old);
                const uint64_t across =
                    joins_across_faces ? rows >> 8 | rows << 8 | zs_grow_layer(beside) : 0;
                part.layers[k] = set->layers[k] & (zs_grow_layer(old) | beside | across);
                grows |= part.layers[k] != old;
            }
        }
        uint64_t on_rim = 0;
        SVNA_NO_UNROLL for (int k = first; k < 8; k++) {
            on_rim |= part.layers[k] & ~inner->layers[k];
            set->layers[k] &= ~part.layers[k];
        }
        if (!on_rim) return -1;
        parts++;
    }
    return parts;
}

/* The key is that of any block of the group. */
ZS_INLINE bool zs_is_torn(const zs_blocks *blocks, const zs_tree *tree, uint64_t key) {
    zs_window known = {{0}}, outside = {{0}}, inside = {{0}}, inner = {{0}};
    zs_read_window(blocks, tree, key, &known, &outside);
    int outside_euler = 0, inside_euler = 1;
    SVNA_NO_UNROLL for (int k = 0; k < 8; k++) {
        const uint64_t all = known.layers[k], x = zs_next_along_x(all) & zs_previous_along_x(all),
                       y = all >> 8 & all << 8, z = known.layers[k + 1] & (k ? known.layers[k - 1] : 0);
        const uint64_t below = outside.layers[k], above = outside.layers[k + 1];
        const int discs = zs_parting_discs(below, above);
        outside_euler += zs_layer_euler(below, all, all) - zs_layer_euler(below & above, all, all) + discs;
        inside_euler += zs_layer_euler(below & z, x, y) - zs_layer_euler(below & above, x, y) + discs;
        inner.layers[k] = x & y & z;
        inside.layers[k] = all & ~below;
    }
    const int outside_parts = zs_count_parts(&outside, &inner, false),
              inside_parts = zs_count_parts(&inside, &inner, true);
    return outside_parts < 0 || inside_parts < 0 ||
           (outside_parts > outside_euler && inside_parts > inside_euler);
}

#endif
