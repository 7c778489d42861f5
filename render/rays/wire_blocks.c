/* Decides which blocks may be on wires, by looking at each block's 26 neighbours. */
#include "render/rays/wire_blocks.h"

enum {
    BLOCKS_TO_JUNCTION = 2, /* a wire is followed this far into the blocks near a surface */
    MOST_WIRE_WIDTH = 11    /* in cells; three of the smallest blocks span 12 */
};

typedef struct zs_wire_block {
    zs_cell key;
    uint16_t cells; /* how many of its cells were kept at the current level */
    uint8_t holds;
    uint8_t distance; /* 1 on a wire, plus one for each block of distance from it; 0 if it is not near one */
    bool is_crowded;  /* the block is on a sheet */
} block;

void zs_wire_blocks_release(zs_wire_blocks *blocks) {
    free(blocks->blocks.items);
    free(blocks->table);
}

/* Cells arrive in key order, which is also the order of the blocks. */
static block *block_of(zs_wire_blocks *s, zs_cell cell, int level) {
    while (s->blocks.items[s->at].key != cell >> 3 * (level - s->level)) s->at++;
    return &s->blocks.items[s->at];
}

zs_status zs_wire_blocks_note(zs_wire_blocks *blocks, zs_cell cell, int level, unsigned holds, bool stays) {
    if (level < blocks->level) return ZS_OK;
    if (level == blocks->level) ZS_TRY(ZS_PUSH(blocks->blocks, ((block){.key = cell})));
    block *b = block_of(blocks, cell, level);
    b->holds |= (uint8_t)holds;
    b->cells += stays;
    return ZS_OK;
}

/* ---- Neighbours. ---- */

/* Returns the hash table's entry for that parent's eight children, or the empty entry where it belongs. */
static uint32_t *entry_of(const zs_wire_blocks *s, zs_cell parent) {
    for (uint64_t i = parent * 0x9e3779b97f4a7c15u >> 32;; i++) {
        uint32_t *entry = &s->table[i & (s->table_size - 1)];
        if (!*entry || s->blocks.items[*entry - 1].key >> 3 == parent) return entry;
    }
}

static zs_status make_table(zs_wire_blocks *s) {
    for (s->table_size = 1; s->table_size <= s->blocks.count / 4;) s->table_size *= 2;
    s->table = calloc(s->table_size, sizeof *s->table);
    if (!s->table) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < s->blocks.count; i += 8) *entry_of(s, s->blocks.items[i].key >> 3) = i + 1;
    return ZS_OK;
}

/* Lists those of a block and its 26 neighbours that the descent has visited, and returns how many. They are
 * children of the block's parent and of seven of the parent's neighbours. */
static int list_around(const zs_wire_blocks *s, const block *b, block *around[27]) {
    zs_cell own[3], next[3];
    for (int k = 0; k < 3; k++) {
        const zs_cell axis = (zs_cell)0x1249249249249249 << k;
        own[k] = b->key >> 3 & axis;
        /* Steps one coordinate of a Morton key. With the other axes' bits set, a carry passes over them. */
        next[k] = (b->key >> k & 1 ? (own[k] | ~axis) + 1 : own[k] - 1) & axis;
    }
    int count = 0;
    for (unsigned moved = 0; moved < 8; moved++) {
        const uint32_t first = *entry_of(s, (moved & 1 ? next : own)[0] | (moved & 2 ? next : own)[1] |
                                                (moved & 4 ? next : own)[2]);
        for (unsigned child = 0; first && child < 8; child++)
            if (((child ^ b->key) & moved) == moved) around[count++] = &s->blocks.items[first - 1 + child];
    }
    return count;
}

/* ---- Verdicts. ---- */

static bool has_both_signs(unsigned holds) {
    return holds & ZS_HOLDS_NEGATIVE && holds & ZS_HOLDS_POSITIVE;
}

/* A wire has a few cells per unit of length, whereas a sheet has as many as it is wide. */
static bool is_crowded(const zs_wire_blocks *s, const block *b) {
    const int side = 3 << (s->last_level - s->level);
    block *around[27];
    int cells = 0;
    for (int i = list_around(s, b, around); i-- > 0;) cells += around[i]->cells;
    return cells > MOST_WIRE_WIDTH * side;
}

/* A block at the edge of a sheet also has few cells around it, but it has a crowded neighbour. */
static bool may_be_on_wire(const zs_wire_blocks *s, const block *b) {
    unsigned holds = 0;
    const block *siblings = b - b->key % 8;
    for (int i = 0; i < 8; i++) holds |= siblings[i].holds;
    if (has_both_signs(holds)) return false;
    block *around[27];
    for (int i = list_around(s, b, around); i-- > 0;) {
        if (around[i]->is_crowded) return false;
        holds |= around[i]->holds;
    }
    return !has_both_signs(holds) && !(holds & ZS_HOLDS_POLE);
}

static void mark_neighbours(const zs_wire_blocks *s, const block *b) {
    block *around[27];
    for (int i = list_around(s, b, around); i-- > 0;) {
        block *near = around[i];
        if (near->cells && !near->distance && !near->is_crowded && !(near->holds & ZS_HOLDS_POLE))
            near->distance = b->distance + 1;
    }
}

zs_status zs_wire_blocks_filter(zs_wire_blocks *blocks, int level, zs_cell *cells, uint32_t *count) {
    if (level < blocks->level) return ZS_OK;
    if (!blocks->table) ZS_TRY(make_table(blocks));
    const bool is_last = level == blocks->last_level;
    block *const first = blocks->blocks.items, *const end = first + blocks->blocks.count;
    for (block *b = first; b < end && is_last; b++)
        b->is_crowded = b->cells && !has_both_signs(b->holds) && is_crowded(blocks, b);
    for (block *b = first; b < end; b++)
        b->distance = b->cells && (!is_last || b->holds & ZS_HOLDS_CURVED) && may_be_on_wire(blocks, b);
    for (int distance = 1; distance <= BLOCKS_TO_JUNCTION; distance++)
        for (const block *b = first; b < end; b++)
            if (b->distance == distance) mark_neighbours(blocks, b);
    uint32_t kept = 0;
    blocks->at = 0;
    for (uint32_t i = 0; i < *count; i++)
        if (block_of(blocks, cells[i], level)->distance) cells[kept++] = cells[i];
    *count = kept;
    blocks->at = 0;
    for (block *b = first; b < end; b++) b->cells = 0;
    return ZS_OK;
}
