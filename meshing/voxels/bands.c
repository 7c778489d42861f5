/* Finds where a band between two thresholds is thinner than a voxel. */
#include <stdlib.h>

#include "base/error.h"
#include "base/heartbeat.h"
#include "meshing/voxels/march.h"

/* The voxels of a word that have a corner above the band, and another that is below it or missing. */
static uint64_t straddling(const zs_voxels *v, size_t row, size_t w) {
    uint64_t has_above = 0, lacks_below = UINT64_MAX;
    for (size_t i = 0; i < 4; i++) {
        const size_t at = (row + i % 2 + i / 2 * v->counts[1]) * v->words + w;
        const uint64_t above = v->above[at], next = zs_next_bits(v->above + at);
        has_above |= above | next;
        lacks_below &= (above | v->bits[at]) & (next | zs_next_bits(v->bits + at));
    }
    return has_above & ~lacks_below & zs_first_bits(v->counts[0] - 1, w);
}

static void add_if_stray(const zs_voxels *v, size_t i, size_t row, zs_mesh_info *info) {
    const zs_field_data *data = zs_field_block(v->t->field);
    unsigned above = 0, below = 0;
    for (size_t c = 0; c < 8; c++) {
        const size_t sample = i + c % 2 + v->counts[0] * (row + c / 2 % 2 + v->counts[1] * (c / 4));
        const double value = zs_field_number(data, data->type, sample);
        above |= (unsigned)(value > v->t->hi) << c;
        below |= (unsigned)(value < v->t->lo) << c;
    }
    unsigned neighbours = 0;
    for (int axis = 0; axis < 3; axis++) {
        const unsigned high = zs_second_children(axis), step = 1u << axis;
        neighbours |= (above & high) >> step | (above & ~high) << step;
    }
    if (!(neighbours & below)) return;
    const unsigned first[3] = {(unsigned)i, (unsigned)(row % v->counts[1]), (unsigned)(row / v->counts[1])};
    double lo[3], hi[3];
    zs_placement_bound(&v->t->place, first, (unsigned[3]){first[0] + 1, first[1] + 1, first[2] + 1}, lo, hi);
    zs_mesh_add_strays(info, 1, lo, hi);
}

/* Without an info, it only counts. */
static zs_status visit(const zs_voxels *v, uint64_t *count, zs_mesh_info *info) {
    for (size_t row = 0; row + v->counts[1] < v->rows; row++) {
        ZS_TRY(zs_heartbeat_at(row));
        if ((row + 1) % v->counts[1] == 0) continue;
        for (size_t w = 0; w < v->words; w++)
            for (uint64_t rest = straddling(v, row, w); rest; rest &= rest - 1, ++*count) {
                if (!info) continue;
                const size_t i = 64 * w + zs_lowest_bit(rest);
                v->unresolved[*count] = row * v->counts[0] + i;
                add_if_stray(v, i, row, info);
            }
    }
    return ZS_OK;
}

zs_status zs_voxels_add_thin_parts(zs_voxels *v, uint64_t *count, zs_mesh_info *info) {
    uint64_t total = *count;
    ZS_TRY(visit(v, &total, NULL));
    if (total == *count) return ZS_OK;
    uint64_t *longer = realloc(v->unresolved, total * sizeof *longer);
    if (!longer) return ZS_FAIL_MEMORY();
    v->unresolved = longer;
    return visit(v, count, info);
}
