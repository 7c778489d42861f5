/* Replaces the portable emit_blocks, with a group of ZS_TILE threads for each tile of mesh blocks.
 *
 * Mesh blocks have very unequal amounts to write. So each thread first stores its block's data in shared
 * memory, with a short note for each vertex and triangle. Then all threads share out the notes and make
 * coalesced writes. A block on a face of the box, or one whose notes do not fit, is written by its own
 * thread.
 *
 * The includer defines ZS_GROUP_INLINE, zs_group_sync(), the type zs_short_note of at least 16 bits, and the
 * type zs_quad of the four words x, y, z and w, which ZS_READ_QUAD(pointer) loads at once. */
#include "meshing/uniform/kernels/jobs.h"

enum {
    VERTEX_ROOM = 7 * ZS_TILE,
    TRIANGLE_ROOM = 13 * ZS_TILE,
    OWNERS = 7, /* A block itself, and its neighbours beyond it along one or two axes. */
    NO_VERTEX = 0xffff
};
#define NO_TRIANGLE 0xffffffffu

typedef struct zs_tile_notes {
    uint64_t edges[ZS_TILE][OWNERS];
    uint32_t first_vertex[ZS_TILE][OWNERS];
    zs_quad origin[ZS_TILE];           /* The first corner's coordinates, and the mask of negative corners. */
    uint32_t triangles[TRIANGLE_ROOM]; /* A byte for each of the three edges, and then one for the block. */
    zs_short_note vertices[VERTEX_ROOM]; /* A byte for the edge, and then one for the block. */
    zs_edge_place place[64];
    zs_short_note
        owner[64]; /* For each edge, bytes for the axes that lead to its owner, and for its bit there. */
} zs_tile_notes;

ZS_GROUP_INLINE unsigned at_most(unsigned value, unsigned most) {
    return value < most ? value : most;
}

ZS_GROUP_INLINE void note_block(zs_tile_notes *notes, const zs_blocks *blocks, uint32_t block, unsigned own,
                                uint64_t key, zs_block_record record) {
    const uint32_t negative = blocks->negative[block];
    SVNA_UNROLL for (unsigned axes = 0; axes < OWNERS; axes++) {
        const uint32_t owner = zs_block_beyond(blocks, block, axes);
        zs_block_record theirs = record;
        if (axes) theirs = blocks->records[owner];
        notes->edges[own][axes] = theirs.edges;
        notes->first_vertex[own][axes] = zs_record_first_vertex(blocks, owner, theirs);
    }
    const zs_quad origin = {2 * (uint32_t)zs_parent_index(key, 3, 0),
                            2 * (uint32_t)zs_parent_index(key, 3, 1),
                            2 * (uint32_t)zs_parent_index(key, 3, 2), negative};
    notes->origin[own] = origin;
    zs_short_note *vertex = notes->vertices + record.first_vertex;
    for (uint64_t rest = record.edges; rest; rest &= rest - 1)
        *vertex++ = (zs_short_note)(own << 8 | zs_lowest_bit(rest));

    uint32_t *triangle = notes->triangles + record.first_triangle;
    SVNA_UNROLL for (unsigned cell = 0; cell < 8; cell++) {
        const zs_quad row = ZS_READ_QUAD((const zs_quad *)zs_cell_case(blocks->tables, negative, ~0u, cell));
        const uint32_t words[5] = {row.x, row.y, row.z, row.w, 0}, count = row.x & 0xff;
        const uint32_t added = own << 24 | ((cell & 1) + (cell >> 1 & 1) * 3) * 0x010101u;
        SVNA_UNROLL for (unsigned n = 1; n < 16; n += 3) {
            const uint32_t edges =
                n % 4 ? zs_shift_in(words[n / 4 + 1], words[n / 4], 32 - n % 4 * 8) : words[n / 4];
            if (n < count) triangle[n / 3] = (edges & 0xffffffu) + added;
        }
        triangle += count * 43 >> 7; /* This is count / 3. */
    }
}

/* Notes the thread's block, and returns whether the thread must write it alone instead. */
ZS_GROUP_INLINE bool take_block(zs_tile_notes *notes, const zs_blocks *blocks, uint32_t block,
                                unsigned vertices, unsigned triangles) {
    const unsigned own = block % ZS_TILE;
    const uint64_t key = blocks->keys[block];
    const zs_block_record record = blocks->records[block];
    if (own + 1 < ZS_TILE && block + 1 < blocks->count) {
        vertices = blocks->records[block + 1].first_vertex;
        triangles = blocks->records[block + 1].first_triangle;
    }
    const zs_block_shape shape = zs_block_shape_of(blocks, key);
    if (!(shape.first | shape.last) && vertices <= VERTEX_ROOM && triangles <= TRIANGLE_ROOM) {
        note_block(notes, blocks, block, own, key, record);
        return false;
    }
    for (unsigned i = record.first_vertex; i < at_most(vertices, VERTEX_ROOM); i++)
        notes->vertices[i] = NO_VERTEX;
    for (unsigned i = record.first_triangle; i < at_most(triangles, TRIANGLE_ROOM); i++)
        notes->triangles[i] = NO_TRIANGLE;
    return true;
}

ZS_GROUP_INLINE void zs_emit_tile(const zs_emit_job *job, zs_tile_notes *notes, uint32_t tile,
                                  unsigned thread) {
    const zs_blocks *blocks = &job->blocks;
    const zs_mesh_counts start = blocks->tiles[tile], end = blocks->tiles[tile + 1];
    const unsigned vertices = (unsigned)(end.vertices - start.vertices),
                   triangles = (unsigned)(end.triangles - start.triangles);
    uint32_t *sites = job->sites + start.vertices * job->stride,
             *indices = job->triangles + start.triangles * 3;
    if (thread < 64) {
        const unsigned axes = blocks->tables->far_axes[thread];
        notes->place[thread] = blocks->tables->edge[thread];
        notes->owner[thread] =
            (zs_short_note)(axes | (axes ? blocks->tables->owner_bit[thread][axes] : thread) << 8);
    }
    const uint32_t first_block = tile * ZS_TILE, block = first_block + thread;
    const bool alone = block < blocks->count && take_block(notes, blocks, block, vertices, triangles);
    zs_group_sync();

    for (unsigned i = thread; i < at_most(vertices, VERTEX_ROOM); i += ZS_TILE) {
        const unsigned note = notes->vertices[i];
        if (note == NO_VERTEX) continue;
        const zs_quad origin = notes->origin[note >> 8];
        zs_site_store(zs_edge_site(notes->place[note & 0xff], origin.x, origin.y, origin.z, origin.w),
                      sites + i * job->stride);
    }
    for (unsigned i = thread; i < at_most(triangles, TRIANGLE_ROOM); i += ZS_TILE) {
        const uint32_t note = notes->triangles[i], own = note >> 24;
        if (note == NO_TRIANGLE) continue;
        unsigned whole = 1;
        uint32_t found[3];
        SVNA_UNROLL for (unsigned k = 0; k < 3; k++) {
            const unsigned owner = notes->owner[note >> 8 * k & 0xff], axes = owner & 0xff;
            found[k] =
                zs_edge_vertex(notes->edges[own][axes], notes->first_vertex[own][axes], owner >> 8, &whole);
        }
        SVNA_UNROLL for (unsigned k = 0; k < 3; k++) indices[3 * i + k] = found[k];
        if (!whole && zs_block_is_own(blocks, first_block + own))
            zs_store_shared_byte(job->missing_vertex, 1);
    }

    if (!alone) return;
    const zs_block_record record = blocks->records[block];
    if (!zs_block_emit(blocks, block, sites + record.first_vertex * job->stride, job->stride,
                       indices + record.first_triangle * 3))
        zs_store_shared_byte(job->missing_vertex, 1);
}
