/* Counts each row's vertices and triangles, and writes the triangles. */
#include <string.h>

#include "base/clones.h"
#include "meshing/voxels/march.h"

/* The signs at the corners of 64 voxels. A corner has a bit for each axis. */
typedef struct corner_words {
    uint64_t at[8];
} corner_words;

static inline bool has_voxels(const zs_voxel_row *row) {
    return row->next[0] != row->bits && row->next[1] != row->bits;
}

/* Returns the voxels that have corners of both signs. */
static inline uint64_t read_corners(corner_words *c, const zs_voxels *v, const zs_voxel_row *row, size_t w) {
    const uint64_t *const rows[4] = {row->bits, row->next[0], row->next[1], row->next[1] + v->words};
    uint64_t any = 0, all = UINT64_MAX;
    for (size_t i = 0; i < 4; i++) {
        c->at[2 * i] = rows[i][w];
        c->at[2 * i + 1] = zs_next_bits(rows[i] + w);
        any |= c->at[2 * i] | c->at[2 * i + 1];
        all &= c->at[2 * i] & c->at[2 * i + 1];
    }
    return any & ~all & zs_first_bits(v->counts[0] - 1, w);
}

static inline const zs_voxel_case *case_at(const zs_voxels *v, const corner_words *c, unsigned bit) {
    uint64_t signs = 0;
    if (bit < 63) /* Both corners along a row are then in one word. */
        for (int i = 0; i < 8; i += 2) signs |= (c->at[i] >> bit & 3) << i;
    else
        for (int i = 0; i < 8; i++) signs |= c->at[i] >> 63 << i;
    return &v->cases[signs];
}

static bool has_missing_corner(const zs_voxels *v, size_t sample) {
    const zs_field_data *data = zs_field_block(v->t->field);
    bool found = false;
    for (size_t c = 0; c < 8; c++)
        found |= isnan(zs_field_number(data, data->type,
                                       sample + c % 2 + v->counts[0] * (c / 2 % 2 + v->counts[1] * (c / 4))));
    return found;
}

/* A word is idle if its voxels' corners all have one sign, and none of them is a vertex of a cap. */
static inline uint64_t find_busy_words(const zs_voxels *v, const zs_voxel_row *row) {
    if (row->is_in_cap) return UINT64_MAX;
    const uint64_t *a = row->bits, *b = row->next[0], *c = row->next[1], *d = c + v->words;
    const size_t last = v->words - 1 < 63 ? v->words - 1 : 63;
    uint64_t busy = (a[0] != 0) | (uint64_t)(a[last] != 0) << last;
    for (size_t w = 0; w <= last; w++) {
        const uint64_t sign = 0 - (a[w] & 1);
        const uint64_t own = (a[w] ^ sign) | (b[w] ^ sign) | (c[w] ^ sign) | (d[w] ^ sign);
        const uint64_t next = (a[w + 1] ^ sign) | (b[w + 1] ^ sign) | (c[w + 1] ^ sign) | (d[w + 1] ^ sign);
        busy |= (uint64_t)((own | (next & 1)) != 0) << w;
    }
    return busy;
}

ZS_CLONED static zs_voxel_counts count_rows(const zs_voxels *v, size_t begin, size_t end) {
    const bool may_miss = v->t->field->info.missing;
    zs_voxel_counts sum = {0};
    for (size_t r = begin; r < end; r++) {
        const zs_voxel_row row = zs_voxel_row_at(v, r);
        uint32_t lengths[ZS_ROW_LISTS] = {0};
        v->busy[r] = find_busy_words(v, &row);
        ZS_EACH_BUSY_WORD(w, v, r) {
            SVNA_UNROLL for (int list = 0; list < ZS_ROW_LISTS; list++) lengths[list] +=
                zs_popcount(zs_list_bits(v, &row, list, w));
            corner_words c;
            for (uint64_t rest = has_voxels(&row) ? read_corners(&c, v, &row, w) : 0; rest;
                 rest &= rest - 1) {
                const unsigned bit = zs_lowest_bit(rest);
                const zs_voxel_case *found = case_at(v, &c, bit);
                sum.crossed++;
                sum.triangles += found->triangles;
                sum.unresolved += found->is_ambiguous |
                                  (may_miss && has_missing_corner(v, r * v->counts[0] + 64 * w + bit));
            }
        }
        memcpy(v->lists + ZS_ROW_LISTS * r, lengths, sizeof lengths);
        sum.vertices += lengths[0] + lengths[1] + lengths[2] + lengths[ZS_CAP_LIST];
        if (v->caps) sum.triangles += zs_voxels_cap(v, &row, NULL);
    }
    return sum;
}

zs_voxel_counts zs_voxels_count(const zs_voxels *v, size_t begin, size_t end) {
    return count_rows(v, begin, end);
}

/* Three triangles are enough for nearly all voxels. Writing that many always saves a branch that cannot be
 * predicted, and the next voxel overwrites those that were too many. */
static inline uint32_t *write_voxel(uint32_t *restrict to, const uint32_t *end, const zs_voxel_case *found,
                                    const uint32_t *restrict vertices) {
    enum { USUAL = 9 };
    const int count = 3 * found->triangles;
    int n = 0;
    if (end - to >= USUAL) SVNA_UNROLL for (; n < USUAL; n++) to[n] = vertices[found->corners[n]];
    for (; n < count; n++) to[n] = vertices[found->corners[n]];
    return to + count;
}

ZS_CLONED static void write_triangles(const zs_voxels *v, size_t begin, size_t end,
                                      const zs_voxel_counts range[2]) {
    const bool may_miss = v->t->field->info.missing;
    uint32_t *to = v->triangles + 3 * range[0].triangles, *const stop = v->triangles + 3 * range[1].triangles;
    uint64_t *unresolved = v->unresolved + range[0].unresolved;
    for (size_t r = begin; r < end && to < stop; r++) {
        const zs_voxel_row row = zs_voxel_row_at(v, r);
        if (v->caps) to += 3 * zs_voxels_cap(v, &row, to);
        if (!has_voxels(&row)) continue;
        const uint32_t *a = v->lists + ZS_ROW_LISTS * r, *b = a + ZS_ROW_LISTS;
        const uint32_t *c = a + ZS_ROW_LISTS * v->counts[1], *d = c + ZS_ROW_LISTS;
        uint32_t next[ZS_VOXEL_LISTS] = {a[0], b[0], c[0], d[0], a[1], c[1], a[2], b[2]};
        ZS_EACH_BUSY_WORD(w, v, r) {
            corner_words corners;
            for (uint64_t rest = read_corners(&corners, v, &row, w); rest; rest &= rest - 1) {
                const unsigned bit = zs_lowest_bit(rest);
                const zs_voxel_case *found = case_at(v, &corners, bit);
                uint32_t vertices[2 * ZS_VOXEL_LISTS];
                memcpy(vertices, next, sizeof next);
                for (int list = 0; list < ZS_VOXEL_LISTS; list++) next[list] += found->passed[list];
                memcpy(vertices + ZS_VOXEL_LISTS, next, sizeof next);
                to = write_voxel(to, stop, found, vertices);
                const size_t sample = r * v->counts[0] + 64 * w + bit;
                if (found->is_ambiguous || (may_miss && has_missing_corner(v, sample)))
                    *unresolved++ = sample;
            }
        }
    }
}

void zs_voxels_write_triangles(const zs_voxels *v, size_t begin, size_t end, const zs_voxel_counts range[2]) {
    write_triangles(v, begin, end, range);
}
