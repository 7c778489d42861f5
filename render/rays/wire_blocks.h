/* Tells wires from creases and sheets by their surroundings. A block is a cell a few levels above the level
 * of pixel-sized cells. Around a wire, f has only one sign, and there are fewer active cells than on a
 * sheet. */
#ifndef ZS_RENDER_RAYS_WIRE_BLOCKS_H
#define ZS_RENDER_RAYS_WIRE_BLOCKS_H

#include "base/array.h"
#include "zerosieve/engine.h"

/* A mask of what a cell or block contains. The last two are set only for cells of the last level. */
enum { ZS_HOLDS_NEGATIVE = 1, ZS_HOLDS_POSITIVE = 2, ZS_HOLDS_POLE = 4, ZS_HOLDS_CURVED = 8 };

/* Initialise the two levels, and set the other fields to zero. */
typedef struct zs_wire_blocks {
    int level, last_level;                 /* the level of the blocks, and that of pixel-sized cells */
    ZS_ARRAY(struct zs_wire_block) blocks; /* sorted by key */
    uint32_t at;                           /* the index of the block that was last looked up */
    uint32_t *table; /* a hash table from each parent of blocks to 1 + the index of its first child */
    uint32_t table_size;
} zs_wire_blocks;

void zs_wire_blocks_release(zs_wire_blocks *blocks);

/* Records a cell in its block. Call it for all eight children of each parent of a level, in key order. */
zs_status zs_wire_blocks_note(zs_wire_blocks *blocks, zs_cell cell, int level, unsigned holds, bool stays);

/* Call this after each level. It keeps only the cells in or near blocks that may still be on a wire. */
zs_status zs_wire_blocks_filter(zs_wire_blocks *blocks, int level, zs_cell *cells, uint32_t *count);

#endif
