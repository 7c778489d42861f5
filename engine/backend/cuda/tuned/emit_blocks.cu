/* Replaces the portable emit_blocks, with one thread block for each tile of mesh blocks.
 *
 * Mesh blocks have very unequal amounts to write. So each thread first stores its block's data in shared
 * memory, with a short note for each vertex and triangle. Then all threads share out the notes and make
 * coalesced writes. A block on a face of the box, or one whose notes do not fit, is written by its own
 * thread. */
#include "engine/backend/cuda/compiled.h"
#include "meshing/uniform/kernels/jobs.h"

namespace {

constexpr unsigned vertex_room = 7 * ZS_TILE, triangle_room = 13 * ZS_TILE;
constexpr unsigned owners = 7; /* A block itself, and its neighbours beyond it along one or two axes. */
constexpr uint32_t no_triangle = ~0u;
constexpr uint16_t no_vertex = 0xffff;

struct tile_notes {
    uint64_t edges[ZS_TILE][owners];
    uint32_t first_vertex[ZS_TILE][owners];
    uint4 origin[ZS_TILE];             /* The first corner's coordinates, and the mask of negative corners. */
    uint32_t triangles[triangle_room]; /* A byte for each of the three edges, and then one for the block. */
    uint16_t vertices[vertex_room];    /* A byte for the edge, and then one for the block. */
    zs_edge_place place[64];
    uchar2 owner[64]; /* For each edge: the axes that lead to the block that owns it, and its bit there. */
};

__device__ void note_block(tile_notes &notes, const zs_blocks &blocks, uint32_t block, uint64_t key,
                           zs_block_record record) {
    const unsigned own = threadIdx.x;
    const uint32_t negative = blocks.negative[block];
#pragma unroll
    for (unsigned axes = 0; axes < owners; axes++) {
        const uint32_t owner = zs_block_beyond(&blocks, block, axes);
        const zs_block_record theirs = axes ? blocks.records[owner] : record;
        notes.edges[own][axes] = theirs.edges;
        notes.first_vertex[own][axes] = zs_record_first_vertex(&blocks, owner, theirs);
    }
    notes.origin[own] = {2 * (uint32_t)zs_parent_index(key, 3, 0), 2 * (uint32_t)zs_parent_index(key, 3, 1),
                         2 * (uint32_t)zs_parent_index(key, 3, 2), negative};
    uint16_t *vertex = notes.vertices + record.first_vertex;
    for (uint64_t rest = record.edges; rest; rest &= rest - 1)
        *vertex++ = (uint16_t)(own << 8 | zs_lowest_bit(rest));

    uint32_t *triangle = notes.triangles + record.first_triangle;
#pragma unroll
    for (unsigned cell = 0; cell < 8; cell++) {
        const uint4 row = __ldg((const uint4 *)zs_cell_case(blocks.tables, negative, ~0u, cell));
        const uint32_t words[5] = {row.x, row.y, row.z, row.w, 0}, count = row.x & 0xff;
        const uint32_t added = own << 24 | ((cell & 1) + (cell >> 1 & 1) * 3) * 0x010101u;
#pragma unroll
        for (unsigned n = 1; n < 16; n += 3)
            if (n < count)
                triangle[n / 3] =
                    (__funnelshift_r(words[n / 4], words[n / 4 + 1], n % 4 * 8) & 0xffffffu) + added;
        triangle += count * 43 >> 7; /* This is count / 3. */
    }
}

template <class Note> __device__ void leave_blank(Note *notes, unsigned from, unsigned to, Note blank) {
    for (unsigned i = from; i < to; i++) notes[i] = blank;
}

__global__ void __launch_bounds__(ZS_TILE, 8)
    emit_tiles(const zs_blocks blocks, uint32_t *sites, unsigned stride, uint32_t *indices,
               uint8_t *missing_vertex) {
    __shared__ tile_notes notes;
    const zs_mesh_counts start = blocks.tiles[blockIdx.x], end = blocks.tiles[blockIdx.x + 1];
    const unsigned all_vertices = (unsigned)(end.vertices - start.vertices),
                   all_triangles = (unsigned)(end.triangles - start.triangles);
    sites += start.vertices * stride;
    indices += start.triangles * 3;
    if (const unsigned bit = threadIdx.x; bit < 64) {
        const unsigned axes = blocks.tables->far_axes[bit];
        notes.place[bit] = blocks.tables->edge[bit];
        notes.owner[bit] = {(uint8_t)axes, axes ? blocks.tables->owner_bit[bit][axes] : (uint8_t)bit};
    }

    const uint32_t first_block = blockIdx.x * ZS_TILE, block = first_block + threadIdx.x;
    bool alone = false;
    if (block < blocks.count) {
        const uint64_t key = blocks.keys[block];
        const zs_block_record record = blocks.records[block];
        const bool last = threadIdx.x + 1 == ZS_TILE || block + 1 == blocks.count;
        const unsigned vertices = last ? all_vertices : blocks.records[block + 1].first_vertex,
                       triangles = last ? all_triangles : blocks.records[block + 1].first_triangle;
        const zs_block_shape shape = zs_block_shape_of(&blocks, key);
        alone = shape.first | shape.last || vertices > vertex_room || triangles > triangle_room;
        if (alone) {
            leave_blank(notes.vertices, record.first_vertex, min(vertices, vertex_room), no_vertex);
            leave_blank(notes.triangles, record.first_triangle, min(triangles, triangle_room), no_triangle);
        } else {
            note_block(notes, blocks, block, key, record);
        }
    }
    const bool any_alone = __syncthreads_or(alone);

    for (unsigned i = threadIdx.x; i < min(all_vertices, vertex_room); i += ZS_TILE) {
        const unsigned note = notes.vertices[i];
        if (note == no_vertex) continue;
        const uint4 origin = notes.origin[note >> 8];
        zs_site_store(zs_edge_site(notes.place[note & 0xff], origin.x, origin.y, origin.z, origin.w),
                      sites + i * stride);
    }
    for (unsigned i = threadIdx.x; i < min(all_triangles, triangle_room); i += ZS_TILE) {
        const uint32_t note = notes.triangles[i], own = note >> 24;
        if (note == no_triangle) continue;
        unsigned whole = 1;
        uint32_t found[3];
#pragma unroll
        for (unsigned k = 0; k < 3; k++) {
            const uchar2 owner = notes.owner[note >> 8 * k & 0xff];
            found[k] =
                zs_edge_vertex(notes.edges[own][owner.x], notes.first_vertex[own][owner.x], owner.y, &whole);
        }
        indices[3 * i] = found[0];
        indices[3 * i + 1] = found[1];
        indices[3 * i + 2] = found[2];
        if (!whole && zs_block_is_own(&blocks, first_block + own)) *missing_vertex = 1;
    }

    if (!any_alone) return;
    __syncthreads();
    if (alone && !zs_block_emit(&blocks, block, sites + blocks.records[block].first_vertex * stride, stride,
                                indices + blocks.records[block].first_triangle * 3))
        *missing_vertex = 1;
}

} // namespace

int zs_tuned_emit_blocks(cudaStream_t stream, const zs_emit_job *job) {
    emit_tiles<<<zs_tiles_for(job->blocks.count), ZS_TILE, 0, stream>>>(job->blocks, job->sites, job->stride,
                                                                        job->triangles, job->missing_vertex);
    return cudaGetLastError();
}
