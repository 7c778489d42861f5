/* Whether a mesh has a speck or a small tunnel near a group of cells, as it does where it tears a knife edge.
 * Both back ends run this code.
 *
 * The window is the 8 x 8 x 8 corners around the group. The mesh joins corners that are not negative along
 * edges only, so its outside in the window has the shape of the complex of corners, edges, faces and cells
 * that have no negative corner. One more disc parts the two negative corners of a cell if they are opposite.
 *
 * The Euler number of that complex is its parts, less its loops, plus its cavities. Beside a whole knife edge
 * there is no loop and no cavity, and each part reaches the window's rim. */
#ifndef ZS_MESHING_UNIFORM_KERNELS_TEARS_H
#define ZS_MESHING_UNIFORM_KERNELS_TEARS_H

#include "meshing/uniform/kernels/block.h"
#include "meshing/uniform/kernels/tree.h"

/* A set of corners of the window. Corner (i, j, k) is bit i + 8 j of layer k. The last layer stays empty. */
typedef struct zs_window {
    uint64_t layers[9];
} zs_window;

/* These move the set in a layer by one corner, so that each corner gets the bit of its next or last one. */
ZS_INLINE uint64_t zs_next_along_x(uint64_t layer) {
    return layer >> 1 & 0x7f7f7f7f7f7f7f7fu;
}

ZS_INLINE uint64_t zs_last_along_x(uint64_t layer) {
    return layer << 1 & 0xfefefefefefefefeu;
}

/* Reads the low corner of each cell of the window. `known` gets those that are in the box, and `outer` those
 * of them that are not negative. */
ZS_INLINE void zs_read_window(const zs_blocks *blocks, const zs_tree *tree, uint64_t key, zs_window *known,
                              zs_window *outer) {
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
            outer->layers[way / 16 * 2 + up] |= square << shift;
        }
    }
}

/* The corners, less the edges, plus the faces of the complex within one layer. */
ZS_INLINE int zs_layer_euler(uint64_t layer) {
    const uint64_t edges = layer & zs_next_along_x(layer);
    return (int)(zs_popcount(layer) + zs_popcount(edges & edges >> 8)) -
           (int)(zs_popcount(edges) + zs_popcount(layer & layer >> 8));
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

/* Removes from the set the part that has the lowest corner of a layer. Returns whether it reaches the rim. */
ZS_INLINE bool zs_remove_part(zs_window *set, const zs_window *known, int layer) {
    zs_window part = {{0}};
    part.layers[layer] = set->layers[layer] & (0 - set->layers[layer]);
    for (bool grows = true; grows;) {
        grows = false;
        SVNA_NO_UNROLL for (int k = 0; k < 8; k++) {
            const uint64_t old = part.layers[k];
            part.layers[k] = set->layers[k] & (old | zs_next_along_x(old) | zs_last_along_x(old) | old >> 8 |
                                               old << 8 | part.layers[k + 1] | (k ? part.layers[k - 1] : 0));
            grows |= part.layers[k] != old;
        }
    }
    uint64_t on_rim = 0;
    SVNA_NO_UNROLL for (int k = 0; k < 8; k++) {
        const uint64_t all = known->layers[k];
        on_rim |= part.layers[k] & ~(zs_next_along_x(all) & zs_last_along_x(all) & all >> 8 & all << 8 &
                                     known->layers[k + 1] & (k ? known->layers[k - 1] : 0));
        set->layers[k] &= ~part.layers[k];
    }
    return on_rim != 0;
}

/* The key is that of any block of the group. */
ZS_INLINE bool zs_is_torn(const zs_blocks *blocks, const zs_tree *tree, uint64_t key) {
    zs_window known = {{0}}, outer = {{0}};
    zs_read_window(blocks, tree, key, &known, &outer);
    int euler = 0;
    SVNA_NO_UNROLL for (int k = 0; k < 8; k++) {
        const uint64_t below = outer.layers[k], above = outer.layers[k + 1];
        euler += zs_layer_euler(below) - zs_layer_euler(below & above) + zs_parting_discs(below, above);
    }
    SVNA_NO_UNROLL for (int k = 0; k < 8; k++) {
        for (; outer.layers[k]; euler--)
            if (!zs_remove_part(&outer, &known, k)) return true;
    }
    return euler != 0;
}

#endif
