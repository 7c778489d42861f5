/* The caps on the grid's faces, from the uniform mesher's table. */
#include "base/clones.h"
#include "meshing/voxels/march.h"

static size_t row_of(const zs_voxels *v, const size_t at[3]) {
    return at[1] + at[2] * v->counts[1];
}

/* Counts the list's vertices before the sample, or those from it on if that is less work. */
static inline uint32_t vertex_at(const zs_voxels *v, const size_t at[3], int list) {
    const zs_voxel_row row = zs_voxel_row_at(v, row_of(v, at));
    const uint32_t *first = v->lists + ZS_ROW_LISTS * row_of(v, at) + list;
    const size_t word = at[0] / 64;
    const bool from_end = 2 * word >= v->words;
    const uint64_t before = zs_first_bits(at[0], word);
    uint32_t count = zs_popcount(zs_list_bits(v, &row, list, word) & (from_end ? ~before : before));
    for (size_t w = from_end ? word + 1 : 0; w < (from_end ? v->words : word); w++)
        count += zs_popcount(zs_list_bits(v, &row, list, w));
    return from_end ? first[1] - count : first[0] + count;
}

/* The square from the sample `low`, across an axis. Its own axes u and w are such that u x w points out. */
ZS_CLONED static unsigned cap_square(const zs_voxels *v, const size_t low[3], int axis, uint32_t *to) {
    const int turned = (low[axis] > 0) != v->t->place.is_mirrored;
    const int u = (axis + 2 - turned) % 3, w = (axis + 1 + turned) % 3;
    size_t corners[4][3];
    unsigned signs = 0;
    for (unsigned c = 0; c < 4; c++) {
        size_t *at = corners[c];
        at[axis] = low[axis];
        at[u] = low[u] + c % 2;
        at[w] = low[w] + c / 2;
        signs |= (unsigned)(v->bits[row_of(v, at) * v->words + at[0] / 64] >> at[0] % 64 & 1) << c;
    }
    const uint8_t *row = zs_mesh_tables_get()->cap[signs];
    for (int n = 0; to && n < row[0]; n++) {
        const unsigned code = row[1 + n];
        to[n] = vertex_at(v, corners[code % 4], code < 4 ? ZS_CAP_LIST : code < 8 ? u : w);
    }
    return row[0] / 3;
}

uint64_t zs_voxels_cap(const zs_voxels *v, const zs_voxel_row *row, uint32_t *to) {
    const bool goes_on[2] = {row->next[0] != row->bits, row->next[1] != row->bits};
    uint64_t count = 0;
    for (size_t side = 0; side < 2 && goes_on[0] && goes_on[1]; side++) {
        const size_t i = side * (v->counts[0] - 1), w = i / 64;
        if ((row->bits[w] | row->next[0][w] | row->next[1][w] | row->next[1][v->words + w]) >> i % 64 & 1)
            count += cap_square(v, (size_t[3]){i, row->j, row->k}, 0, to ? to + 3 * count : NULL);
    }
    for (int axis = 1; axis < 3; axis++) {
        const bool is_in_face = !(axis == 1 ? row->j : row->k) || !goes_on[axis - 1];
        const uint64_t *other = row->next[2 - axis];
        for (size_t w = 0; is_in_face && goes_on[2 - axis] && w < v->words; w++) {
            const uint64_t any =
                row->bits[w] | zs_next_bits(row->bits + w) | other[w] | zs_next_bits(other + w);
            for (uint64_t rest = any & zs_first_bits(v->counts[0] - 1, w); rest; rest &= rest - 1)
                count += cap_square(v, (size_t[3]){64 * w + zs_lowest_bit(rest), row->j, row->k}, axis,
                                    to ? to + 3 * count : NULL);
        }
    }
    return count;
}
