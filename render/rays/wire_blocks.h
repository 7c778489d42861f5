/* Telling wires from creases and sheets, by what lies around them. Blocks are the cells of a level a little
 * above that at which cells are as wide as pixels. Around a wire there is space of only one sign, and there
 * are fewer cells than a sheet would have. */
#ifndef ZS_RENDER_RAYS_WIRE_BLOCKS_H
#define ZS_RENDER_RAYS_WIRE_BLOCKS_H

#include "base/array.h"
#include "zerosieve/engine.h"

/* What a cell or a block holds, as a mask. The last two are said only of cells of the last level. */
enum { ZS_HOLDS_NEGATIVE = 1, ZS_HOLDS_POSITIVE = 2, ZS_HOLDS_POLE = 4, ZS_HOLDS_CURVED = 8 };

/* Start with the two levels, and the rest zero. */
typedef struct zs_wire_blocks {
    int level, last_level;
    ZS_ARRAY(struct zs_wire_block) blocks; /* in the order of their keys */
    uint32_t at;                           /* the one that was last wanted */
    uint32_t *table; /* for each parent of blocks, one more than the place of its first */
    uint32_t table_size;
} zs_wire_blocks;

void zs_wire_blocks_release(zs_wire_blocks *blocks);

/* For all eight children of each parent of a level, in the order of their keys. */
zs_status zs_wire_blocks_note(zs_wire_blocks *blocks, zs_cell cell, int level, unsigned holds, bool stays);

/* After each level: of the cells that stayed, keeps those in and near the blocks that may still be on wires.
 */
zs_status zs_wire_blocks_filter(zs_wire_blocks *blocks, int level, zs_cell *cells, uint32_t *count);

#endif
