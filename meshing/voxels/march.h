/* Marching cubes on a field's voxels, a row at a time. The axes are those of the field's block, and row
 * j + k counts[1] has the samples (0, j, k), (1, j, k) and so on.
 *
 * One pass makes a bit for each sample, a second counts each row's vertices and triangles, and a third writes
 * them in the places that the counts give. As in Flying Edges (Schroeder, Maynard and Geveci, 2015), a voxel
 * finds its vertices by counting the crossed edges before it, so nothing is hashed. */
#ifndef ZS_MESHING_VOXELS_MARCH_H
#define ZS_MESHING_VOXELS_MARCH_H

#include "meshing/voxels/voxels.h"

/* A row's vertices come in four lists: on the edges from its samples along each axis, and at its samples in
 * the caps. */
enum { ZS_CAP_LIST = 3, ZS_ROW_LISTS = 4 };

/* A voxel's edges lie in eight lists, of the four rows at its corners. Lists 0 to 3 are those along i. Lists
 * 4 and 5 are along j, in the rows (j, k) and (j, k + 1). Lists 6 and 7 are along k, in (j, k) and (j + 1,
 * k). */
enum { ZS_VOXEL_LISTS = 8 };

/* A voxel's triangles, by the signs of its corners. */
typedef struct zs_voxel_case {
    uint32_t passed[ZS_VOXEL_LISTS]; /* Whether each list has a vertex that the next voxel does not have. */
    /* A corner of a triangle is its list, plus ZS_VOXEL_LISTS if its edge is on the voxel's far side. */
    uint8_t corners[15], triangles;
    bool is_ambiguous; /* Its signs allow the surface more than one topology. */
} zs_voxel_case;

/* What some rows have, or where their output starts. */
typedef struct zs_voxel_counts {
    uint64_t vertices, triangles, crossed, unresolved;
} zs_voxel_counts;

typedef struct zs_voxels {
    const zs_threshold *t;
    size_t counts[3], rows, words; /* `words` is the length of a row of bits. */
    bool caps;
    zs_vertex_format format;
    zs_voxel_case cases[256];
    uint64_t *bits;  /* A bit is set for each sample in the solid. A word of zeros follows the last row. */
    uint64_t *above; /* For a band, the same for the samples above it. Otherwise NULL. */
    uint64_t *busy;  /* For each row, a bit for each word that may have vertices or crossed voxels. */
    uint32_t
        *lists; /* For each row, the lengths of its lists and later their first vertices; then the total. */
    void *vertices;
    float *normals;
    uint32_t *triangles;
    uint64_t *unresolved; /* These voxels, each as the index of its lowest sample. */
} zs_voxels;

/* The bits of a row's word w that are among its first `count`. */
static inline uint64_t zs_first_bits(size_t count, size_t w) {
    return count >= 64 * (w + 1) ? UINT64_MAX : ((uint64_t)1 << (count - 64 * w)) - 1;
}

/* Words from the 64th on are always taken to be busy. */
static inline size_t zs_next_busy(uint64_t busy, size_t w) {
    return w >= 63 ? w : w + zs_lowest_bit((busy | (uint64_t)1 << 63) >> w);
}

#define ZS_EACH_BUSY_WORD(w, v, row)                                                                         \
    for (size_t w = zs_next_busy((v)->busy[row], 0); w < (v)->words; w = zs_next_busy((v)->busy[row], w + 1))

/* A word of the next samples along the row. */
static inline uint64_t zs_next_bits(const uint64_t *word) {
    return word[0] >> 1 | word[1] << 63;
}

/* A row's bits, and those of the next rows along j and k. On the last layer, those are the row itself. */
typedef struct zs_voxel_row {
    size_t j, k;
    const uint64_t *bits, *next[2];
    bool is_in_cap;
} zs_voxel_row;

static inline zs_voxel_row zs_voxel_row_at(const zs_voxels *v, size_t row) {
    const size_t j = row % v->counts[1], k = row / v->counts[1];
    const bool last_j = j + 1 == v->counts[1], last_k = k + 1 == v->counts[2];
    const uint64_t *bits = v->bits + row * v->words;
    return (zs_voxel_row){j,
                          k,
                          bits,
                          {bits + (last_j ? 0 : v->words), bits + (last_k ? 0 : v->words * v->counts[1])},
                          !j || !k || last_j || last_k};
}

/* The samples of word w that have a vertex in that list. */
static inline uint64_t zs_list_bits(const zs_voxels *v, const zs_voxel_row *row, int list, size_t w) {
    const uint64_t *word = row->bits + w;
    if (list == 0) return (*word ^ zs_next_bits(word)) & zs_first_bits(v->counts[0] - 1, w);
    if (list != ZS_CAP_LIST) return *word ^ row->next[list - 1][w];
    const uint64_t ends = (w == 0) | (uint64_t)(w + 1 == v->words) << (v->counts[0] - 1) % 64;
    return !v->caps ? 0 : row->is_in_cap ? *word : *word & ends;
}

void zs_voxel_cases_make(zs_voxels *v);

/* The first pass, on the rows of ZS_SIGN_SIDE layers along j and along k. */
enum { ZS_SIGN_LEVEL = 3, ZS_SIGN_SIDE = 1 << ZS_SIGN_LEVEL };
void zs_voxels_sign(const zs_voxels *v, size_t block_j, size_t block_k);

/* The second and third passes, on the rows from `begin` up to `end`. */
zs_voxel_counts zs_voxels_count(const zs_voxels *v, size_t begin, size_t end);
void zs_voxels_write_vertices(const zs_voxels *v, size_t begin, size_t end);
void zs_voxels_write_triangles(const zs_voxels *v, size_t begin, size_t end, const zs_voxel_counts range[2]);

/* Counts the triangles of the caps' squares that start in a row, and writes them unless `to` is NULL. */
uint64_t zs_voxels_cap(const zs_voxels *v, const zs_voxel_row *row, uint32_t *to);

/* A band may pass between two samples, where the mesh lacks it. This appends each voxel that has corners on
 * both sides of the band to that many unresolved ones, and counts it as stray if the band crosses an edge. */
zs_status zs_voxels_add_thin_parts(zs_voxels *v, uint64_t *count, zs_mesh_info *info);

/* Sets the mesh's grid, and its unresolved cells from that many voxels, which may repeat. It overwrites their
 * list. */
zs_status zs_voxels_store_unresolved(const zs_voxels *v, uint64_t count, zs_mesh *mesh);

#endif
