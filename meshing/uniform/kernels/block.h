/* Marching cubes on one block: the 8 children and 27 corners of a cell one level above the mesh's.
 * Both back ends run this code, so their meshes agree to the byte.
 *
 * Corner (i, j, k) of a block is bit i + 3 j + 9 k of a set of corners. An edge is named by its low corner:
 * in a set of edges, those along x take that bit, those along y bit 26 + i + 3 j + 6 k, and those along z bit
 * 44 + i + 3 j + 9 k.
 *
 * A vertex lies on an edge whose ends differ in sign or, for a cap, on a negative corner in a face of the
 * box. It belongs to the block in which its corner has no coordinate 2, or to the last block before the box's
 * high face. That block is always in the list: a cell with corners of both signs is never discarded, and
 * neither is one that touches a face of the box at a negative corner. */
#ifndef ZS_MESHING_UNIFORM_KERNELS_BLOCK_H
#define ZS_MESHING_UNIFORM_KERNELS_BLOCK_H

#include "meshing/uniform/kernels/site.h"

enum { ZS_TILE = 128 }; /* The blocks in a tile, whose vertices and triangles can be counted in 16 bits. */

ZS_INLINE uint32_t zs_tiles_for(uint64_t blocks) {
    return (uint32_t)((blocks + ZS_TILE - 1) / ZS_TILE);
}
enum { ZS_EDGE_BITS = 62 };

typedef struct __attribute__((aligned(4))) zs_edge_place {
    uint8_t i, j, k, axis;
} zs_edge_place;

typedef struct __attribute__((aligned(16))) zs_mesh_tables {
    /* Indexed by the cell's k and its corner signs. A row holds the number of indices, and then each index as
     * an edge of cell (0, 0, k). */
    uint8_t cube[2][256][16];
    /* Indexed by a square's corner signs, with (u, v) at bit u + 2 v. A row holds the number of indices, and
     * then each index as a corner c, or as 4 + c for the edge from c along u, or as 8 + c for the edge along
     * v. The triangles face along u x v. */
    uint8_t cap[16][16];
    zs_edge_place edge[64];
    /* The number of indices in two cells that are adjacent along x, by the signs of their 12 corners. */
    uint8_t pair_indices[4096];
    uint8_t far_axes[64];     /* For each edge, the axes along which its corner has coordinate 2. */
    uint8_t owner_bit[64][8]; /* The edge's bit in the block that is next along some of those axes. */
} zs_mesh_tables;

/* The vertices that a block owns, edges first, and where its output starts within its tile. */
typedef struct __attribute__((aligned(16))) zs_block_record {
    uint64_t edges;
    uint32_t corners;
    uint16_t first_vertex, first_triangle;
} zs_block_record;

typedef struct zs_mesh_counts {
    uint64_t vertices, triangles, cells;
} zs_mesh_counts;

/* The list of blocks. links and records end with a sentinel at `count`, which stands for a missing block. */
typedef struct zs_blocks {
    const uint64_t *keys;
    const uint32_t *links; /* For each block, the index of the next block along x, y and z. */
    const uint8_t *active, *inside;
    uint32_t *negative; /* For each block, the set of its negative corners. */
    float *slack;       /* See zs_proof. It is NULL if there is no proof. */
    zs_block_record *records;
    zs_mesh_counts *tiles; /* For each tile, the sum over the tiles before it. */
    const zs_mesh_tables *tables;
    uint32_t count;
    uint64_t last_key; /* The key of the block that is last along all three axes. */
    unsigned halved;   /* The axes along which only one cell of that block is in the box. */
    int caps;
    uint64_t own[2]; /* A piece owns this range of blocks. The rest are its halo, whose rim lacks vertices. */
} zs_blocks;

/* How the box cuts a block. */
typedef struct zs_block_shape {
    uint32_t in_box, owned, on_faces; /* Sets of corners. */
    unsigned first, last;             /* The axes along which it touches the low and the high face. */
} zs_block_shape;

ZS_INLINE unsigned zs_corner_stride(int axis) {
    return axis == 0 ? 1 : axis == 1 ? 3 : 9;
}

/* The set of corners that have that coordinate along an axis. */
ZS_INLINE uint32_t zs_corner_plane(int axis, unsigned coordinate) {
    return (axis == 0   ? 0x1249249u
            : axis == 1 ? 0x01c0e07u
                        : 0x00001ffu)
           << zs_corner_stride(axis) * coordinate;
}

ZS_INLINE unsigned zs_edge_bit(unsigned corner, int axis) {
    return axis == 0 ? corner : axis == 1 ? 26 + corner - corner / 9 * 3 : 44 + corner;
}

ZS_INLINE zs_block_shape zs_block_shape_of(const zs_blocks *blocks, uint64_t key) {
    zs_block_shape shape = {(1u << 27) - 1, 0x000361bu, 0, 0, 0};
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        const uint64_t bits = 0x1249249249249249u << axis;
        shape.first |= (unsigned)!(key & bits) << axis;
        shape.last |= (unsigned)!((key ^ blocks->last_key) & bits) << axis;
    }
    if (!(shape.first | shape.last)) return shape;
    shape.owned = shape.in_box;
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) {
        const unsigned last = shape.last >> axis & 1, halved = last & blocks->halved >> axis;
        if (halved) shape.in_box &= ~zs_corner_plane(axis, 2);
        if (halved || !last) shape.owned &= ~zs_corner_plane(axis, 2);
        if (shape.first >> axis & 1) shape.on_faces |= zs_corner_plane(axis, 0);
        if (last) shape.on_faces |= zs_corner_plane(axis, 2 - halved);
    }
    shape.on_faces = blocks->caps ? shape.on_faces & shape.in_box : 0;
    return shape;
}

/* The edges in the box that change sign and start at one of the corners `from`. */
ZS_INLINE uint64_t zs_crossings(uint32_t negative, uint32_t in_box, uint32_t from) {
    const uint32_t x = (negative ^ negative >> 1) & from & in_box >> 1 & ~zs_corner_plane(0, 2);
    const uint32_t y = (negative ^ negative >> 3) & from & in_box >> 3;
    const uint32_t z = (negative ^ negative >> 9) & from & in_box >> 9;
    return x | (uint64_t)((y & 0x3fu) | (y >> 3 & 0xfc0u) | (y >> 6 & 0x3f000u)) << 26 | (uint64_t)z << 44;
}

/* Returns a cell's row of the cube table, or the empty row 0 for a cell outside the box. */
ZS_INLINE const uint8_t *zs_cell_case(const zs_mesh_tables *tables, uint32_t negative, uint32_t in_box,
                                      unsigned cell) {
    const unsigned corner = (cell & 1) + (cell >> 1 & 1) * 3 + (cell >> 2) * 9;
    const uint32_t s = negative >> corner & (0u - (in_box >> (corner + 13) & 1));
    return tables->cube[cell >> 2][(s & 3) | (s >> 1 & 0xc) | (s >> 5 & 0x30) | (s >> 6 & 0xc0)];
}

/* Squares 0 to 23 are four on each of the block's sides. Returns the row of the cap table, which is empty
 * unless the square lies in a face of the box, and sets its low corner and its axes u and v. */
ZS_INLINE const uint8_t *zs_cap_case(const zs_blocks *blocks, uint32_t negative, zs_block_shape shape,
                                     unsigned square, unsigned *corner, int *u, int *v) {
    const int axis = (int)(square >> 3), high = (int)(square >> 2 & 1);
    *u = (axis + 2 - high) % 3;
    *v = (axis + 1 + high) % 3;
    const unsigned du = zs_corner_stride(*u), dv = zs_corner_stride(*v);
    const unsigned height = high ? 2 - (blocks->halved >> axis & 1) : 0;
    *corner = height * zs_corner_stride(axis) + (square & 1) * du + (square >> 1 & 1) * dv;
    const uint32_t s = negative >> *corner;
    const uint64_t exists =
        (high ? shape.last : shape.first) >> axis & shape.in_box >> (*corner + du + dv) & 1;
    return blocks->tables
        ->cap[exists * ((s & 1) | (s >> du & 1) << 1 | (s >> dv & 1) << 2 | (s >> (du + dv) & 1) << 3)];
}

/* Returns the block's record, with its own counts in first_vertex and first_triangle. */
ZS_INLINE zs_block_record zs_block_count(const zs_blocks *blocks, uint32_t block) {
    const uint32_t negative = blocks->negative[block];
    const zs_block_shape shape = zs_block_shape_of(blocks, blocks->keys[block]);
    unsigned indices = 0, corner;
    if (shape.last & blocks->halved) {
        for (unsigned cell = 0; cell < 8; cell++)
            indices += *zs_cell_case(blocks->tables, negative, shape.in_box, cell);
    } else {
        SVNA_UNROLL for (unsigned row = 0; row < 4; row++) {
            const uint32_t s = negative >> ((row & 1) * 3 + (row >> 1) * 9);
            indices += blocks->tables->pair_indices[(s & 0x3f) | (s >> 3 & 0xfc0)];
        }
    }
    int u, v;
    if (negative & shape.on_faces)
        for (unsigned square = 0; square < 24; square++)
            indices += *zs_cap_case(blocks, negative, shape, square, &corner, &u, &v);
    zs_block_record record = {zs_crossings(negative, shape.in_box, shape.owned),
                              negative & shape.on_faces & shape.owned, 0, (uint16_t)(indices / 3)};
    record.first_vertex = (uint16_t)(zs_popcount(record.edges) + zs_popcount(record.corners));
    return record;
}

ZS_INLINE unsigned zs_block_active_cells(const zs_blocks *blocks, uint32_t block) {
    return zs_popcount(blocks->active[block] & ~(unsigned)blocks->inside[block]);
}

ZS_INLINE uint32_t zs_record_first_vertex(const zs_blocks *blocks, uint32_t block, zs_block_record record) {
    return (uint32_t)blocks->tiles[block / ZS_TILE].vertices + record.first_vertex;
}

ZS_INLINE uint32_t zs_first_vertex(const zs_blocks *blocks, uint32_t block) {
    return zs_record_first_vertex(blocks, block, blocks->records[block]);
}

/* The block that is next along each of `axes`. */
ZS_INLINE uint32_t zs_block_beyond(const zs_blocks *blocks, uint32_t block, unsigned axes) {
    SVNA_UNROLL for (int axis = 0; axis < 3; axis++) if (axes >> axis & 1) block =
        blocks->links[3 * (uint64_t)block + axis];
    return block;
}

/* The slot in edge_vertices for the vertex on a crossed edge. A GPU keeps that array in memory that is
 * interleaved between threads, where it pays to have no gaps. */
ZS_INLINE unsigned zs_edge_slot(uint64_t crossings, unsigned bit) {
#if ZS_SCALAR_THREADS
    return zs_popcount(crossings << (63 - bit)) - 1;
#else
    (void)crossings;
    return bit;
#endif
}

/* Returns the index of the vertex on a corner. Clears *complete if the corner's owner does not have it. */
ZS_INLINE uint32_t zs_corner_vertex(const zs_blocks *blocks, uint32_t block, unsigned last, unsigned corner,
                                    unsigned *complete) {
    const unsigned beyond = ((corner % 3 == 2) | (corner / 3 % 3 == 2) << 1 | (corner / 9 == 2) << 2) & ~last;
    corner -= 2 * ((beyond & 1) + (beyond >> 1 & 1) * 3 + (beyond >> 2) * 9);
    block = zs_block_beyond(blocks, block, beyond);
    const zs_block_record owner = blocks->records[block];
    *complete &= owner.corners >> corner;
    return zs_first_vertex(blocks, block) + zs_popcount(owner.edges) +
           zs_popcount(owner.corners & ((1u << corner) - 1));
}

ZS_INLINE void zs_emit_caps(const zs_blocks *blocks, uint32_t block, zs_block_shape shape, uint64_t crossings,
                            const uint32_t *edge_vertices, uint32_t *indices, unsigned *complete) {
    for (unsigned square = 0; square < 24; square++) {
        unsigned low;
        int u, v;
        const uint8_t *row = zs_cap_case(blocks, blocks->negative[block], shape, square, &low, &u, &v);
        for (unsigned n = 1; n <= row[0]; n++) {
            const unsigned corner =
                low + (row[n] & 1) * zs_corner_stride(u) + (row[n] >> 1 & 1) * zs_corner_stride(v);
            *indices++ =
                row[n] < 4 ? zs_corner_vertex(blocks, block, shape.last, corner, complete)
                           : edge_vertices[zs_edge_slot(crossings, zs_edge_bit(corner, row[n] < 8 ? u : v))];
        }
    }
}

/* The site on an edge of the block whose first corner is at x, y, z. */
ZS_INLINE zs_site zs_edge_site(zs_edge_place edge, uint32_t x, uint32_t y, uint32_t z, uint32_t negative) {
    const zs_site site = {{x + edge.i, y + edge.j, z + edge.k},
                          edge.axis,
                          negative >> (edge.i + 3 * edge.j + 9 * edge.k) & 1,
                          0};
    return site;
}

/* The index of the vertex on an own edge, given the block's first. Clears *complete if the edge has none. */
ZS_INLINE uint32_t zs_edge_vertex(uint64_t edges, uint32_t first, unsigned bit, unsigned *complete) {
    const uint64_t up_to = edges << (63 - bit);
    *complete &= (unsigned)(up_to >> 63);
    return first + zs_popcount(up_to) - 1;
}

/* Copies a row's edges, adding an offset. A CPU moves 16 bytes at once; the last is from the next row. */
ZS_INLINE void zs_copy_case(uint8_t *edges, const uint8_t *row, uint8_t offset) {
#if ZS_SCALAR_THREADS
    for (unsigned n = 0; n < row[0]; n++) edges[n] = row[n + 1] + offset;
#else
    uint8_t bytes __attribute__((vector_size(16)));
    __builtin_memcpy(&bytes, row + 1, sizeof bytes);
    bytes += offset;
    __builtin_memcpy(edges, &bytes, sizeof bytes);
#endif
}

/* Whether a block is outside the halo, so that its neighbours must have the vertices that it needs. */
ZS_INLINE unsigned zs_block_is_own(const zs_blocks *blocks, uint32_t block) {
    return (block >= blocks->own[0]) & (block < blocks->own[1]);
}

/* Writes the block's triangles, and a site for each of its vertices, `stride` uint32 apart. Returns 0 if a
 * neighbour lacks a vertex that it should own, which only a wrong enclosure can cause. */
ZS_INLINE unsigned zs_block_emit(const zs_blocks *blocks, uint32_t block, uint32_t *sites, unsigned stride,
                                 uint32_t *indices) {
    const zs_mesh_tables *tables = blocks->tables;
    const uint64_t key = blocks->keys[block];
    const uint32_t negative = blocks->negative[block];
    const zs_block_shape shape = zs_block_shape_of(blocks, key);
    const zs_block_record record = blocks->records[block];
    const uint32_t x = 2 * (uint32_t)zs_parent_index(key, 3, 0), y = 2 * (uint32_t)zs_parent_index(key, 3, 1),
                   z = 2 * (uint32_t)zs_parent_index(key, 3, 2);

    const uint64_t crossings = zs_crossings(negative, shape.in_box, shape.in_box);
    uint32_t edge_vertices[ZS_EDGE_BITS], next = zs_first_vertex(blocks, block);
    for (uint64_t rest = record.edges; rest; rest &= rest - 1, sites += stride) {
        const unsigned bit = zs_lowest_bit(rest);
        edge_vertices[zs_edge_slot(crossings, bit)] = next++;
        zs_site_store(zs_edge_site(tables->edge[bit], x, y, z, negative), sites);
    }
    for (uint32_t rest = record.corners; rest; rest &= rest - 1, sites += stride) {
        const unsigned corner = zs_lowest_bit(rest);
        const zs_site site = {{x + corner % 3, y + corner / 3 % 3, z + corner / 9}, ZS_ON_CORNER, 1, 0};
        zs_site_store(site, sites);
    }

    uint32_t beyond[7];
    SVNA_UNROLL for (unsigned axes = 1; axes < 7; axes++) beyond[axes] = zs_block_beyond(blocks, block, axes);
    unsigned complete = 1;
    for (uint64_t rest = crossings & ~record.edges; rest; rest &= rest - 1) {
        const unsigned bit = zs_lowest_bit(rest), axes = tables->far_axes[bit] & ~shape.last;
        edge_vertices[zs_edge_slot(crossings, bit)] =
            zs_edge_vertex(blocks->records[beyond[axes]].edges, zs_first_vertex(blocks, beyond[axes]),
                           tables->owner_bit[bit][axes], &complete);
    }

    /* The cells' rows are concatenated first, so that only one loop has an unpredictable length. */
    uint8_t edges[8 * 16];
    unsigned count = 0;
    SVNA_UNROLL for (unsigned cell = 0; cell < 8; cell++) {
        const uint8_t *row = zs_cell_case(tables, negative, shape.in_box, cell);
        zs_copy_case(edges + count, row, (uint8_t)((cell & 1) + (cell >> 1 & 1) * 3));
        count += row[0];
    }
    for (unsigned n = 0; n < count; n += 3) {
        SVNA_UNROLL for (unsigned i = 0; i < 3; i++) *indices++ =
            edge_vertices[zs_edge_slot(crossings, edges[n + i])];
    }
    if (negative & shape.on_faces)
        zs_emit_caps(blocks, block, shape, crossings, edge_vertices, indices, &complete);
    return complete | !zs_block_is_own(blocks, block);
}

#endif
