/* Makes the grid of data.h, whose cells list the beams that pass near them. */
#define SVNA_ONLY_BITS 64
#include <string.h>

#include "base/clones.h"
#include "base/heartbeat.h"
#include "geometry/data/beams/beams.h"
#include "svna/svna.h"

#define SVNA_BITS 64
#define SV(name) svna_f64_##name
#include "geometry/data/beams/body.inl"

/* Finer cells have shorter lists, but take longer to fill, and fewer neighbouring points share one. */
enum { CELLS_PER_BEAM = 6, ENTRIES_PER_BEAM = 56, MOST_ALONG_AXIS = 4096 };
#define BAND_IN_CELLS 0.9

/* search.inl finds a cell with three roundings, which in f32 is right to 2^-10 of a side. */
#define CELL_MARGIN 0x1p-8

#define INDEX_MASK ((1u << ZS_BEAMS_INDEX_BITS) - 1)

static double far_radius(const zs_beam64 *beam) {
    return beam->radius + beam->taper * beam->length;
}

/* Sets a grid with cells of about that side, and returns their number. */
static double set_grid(zs_beams_numbers64 *n, double side, double typical) {
    n->density = (double)(float)(1 / side);
    const double band = BAND_IN_CELLS * (typical > 0 ? fmin(side, 2 * typical) : side) + n->blend / 2;
    n->step = (double)(float)fmax(band / (ZS_BEAMS_RANKS - ZS_BEAMS_ZERO_RANK), 0x1p-100);
    n->band = n->step * (ZS_BEAMS_RANKS - ZS_BEAMS_ZERO_RANK);
    for (int k = 0; k < 3; k++) {
        n->origin[k] = (double)(float)(n->lo[k] - n->band);
        n->cells[k] = fmax(ceil((n->hi[k] + n->band - n->origin[k]) * n->density), 1);
    }
    return fmax(n->cells[0], fmax(n->cells[1], n->cells[2])) > MOST_ALONG_AXIS
               ? (double)INFINITY
               : n->cells[0] * n->cells[1] * n->cells[2];
}

/* About how many cells are within the band of each beam, in all. */
static double expected_entries(const zs_beams_numbers64 *n, const zs_beam64 *beams, uint32_t count,
                               double cells) {
    double sum = 0;
    for (const zs_beam64 *b = beams; b < beams + count; b++) {
        const double reach = (svna_f64_max(b->radius, far_radius(b)) + n->band) * n->density + 0.75;
        sum += svna_f64_min(M_PI * reach * reach * (b->length * n->density + reach * 4 / 3), cells);
    }
    return sum;
}

/* Takes the finest grid within the budgets. A cell is much wider than a rounding of its coordinates. */
static uint32_t choose_grid(zs_beams_numbers64 *n, const zs_beam64 *beams, uint32_t count) {
    double typical = 0, side = 0x1p-50;
    for (const zs_beam64 *b = beams; b < beams + count; b++)
        typical += (b->length + b->radius + far_radius(b)) / count;
    for (int k = 0; k < 3; k++) side = fmax(side, 0x1p-20 * fmax(fabs(n->lo[k]), fabs(n->hi[k])));
    for (;; side *= 1.0625) {
        const double cells = set_grid(n, side, typical);
        if (cells > fmin(CELLS_PER_BEAM * (double)count + 64, INDEX_MASK)) continue;
        if (expected_entries(n, beams, count, cells) > ENTRIES_PER_BEAM * (double)count) continue;
        n->fine = count <= ZS_FEW_BEAMS ? (double)INFINITY : n->band / 2;
        return (uint32_t)cells;
    }
}

typedef struct marker {
    zs_beam_marks *m;
    const zs_beams_numbers64 *n;
    const zs_beam64 *beam;
    double side;
    double margin; /* Covers the rounding of a bound, and that of a rank times the step in f32. */
} marker;

/* The cells from `first` up to but not including `end`. */
typedef struct range {
    int first[3], end[3];
} range;

/* A lower bound on the beam's d in a cell with that centre, by its tangent plane. */
SVNA_INLINE double least_in_cell(const marker *m, const double centre[3]) {
    const double half = (0.5 + CELL_MARGIN) * m->side;
    const svna_f64_beam_offset o = svna_f64_beam_offset_of(m->beam, centre);
    const double slope = o.length > half ? (fabs(o.v[0]) + fabs(o.v[1]) + fabs(o.v[2])) / o.length : 1.7321;
    return o.d - slope * half - m->margin;
}

ZS_WITH_FMA static zs_status mark_each(const marker *m, range r) {
    const zs_beams_numbers64 *n = m->n;
    const double ranks = 1 / n->step;
    for (int z = r.first[2]; z < r.end[2]; z++)
        for (int y = r.first[1]; y < r.end[1]; y++)
            for (int x = r.first[0]; x < r.end[0]; x++) {
                const double least = least_in_cell(m, (double[]){n->origin[0] + (x + 0.5) * m->side,
                                                                 n->origin[1] + (y + 0.5) * m->side,
                                                                 n->origin[2] + (z + 0.5) * m->side});
                const double rank = least * ranks + ZS_BEAMS_ZERO_RANK;
                if (rank >= ZS_BEAMS_RANKS) continue;
                const uint32_t cell = (uint32_t)((z * n->cells[1] + y) * n->cells[0] + x);
                ZS_TRY(ZS_PUSH(m->m->marks, (rank > 0 ? (uint32_t)rank : 0) << ZS_BEAMS_INDEX_BITS | cell));
            }
    return ZS_OK;
}

/* A long beam that runs aslant passes few of the cells in its box, so a large range is halved. */
ZS_WITH_FMA static zs_status mark(const marker *m, range r) {
    double centre[3], diagonal = 0, cells = 1;
    int longest = 0;
    for (int k = 0; k < 3; k++) {
        const int width = r.end[k] - r.first[k];
        centre[k] = m->n->origin[k] + 0.5 * (r.first[k] + r.end[k]) * m->side;
        diagonal += (width + 1) * (width + 1);
        cells *= width;
        if (width > r.end[longest] - r.first[longest]) longest = k;
    }
    const double least = svna_f64_beam_offset_of(m->beam, centre).d - 0.5 * sqrt(diagonal) * m->side;
    if (least - m->margin > m->n->band) return ZS_OK;
    if (cells <= 128) return mark_each(m, r);
    range second = r;
    r.end[longest] = second.first[longest] = (r.first[longest] + r.end[longest]) / 2;
    ZS_TRY(mark(m, r));
    return mark(m, second);
}

static range range_around(const marker *m) {
    const zs_beam64 *b = m->beam;
    const double reach =
        svna_f64_max(b->radius, far_radius(b)) + m->n->band + m->margin + CELL_MARGIN * m->side;
    range r;
    for (int k = 0; k < 3; k++) {
        const double from = b->start[k] - m->n->origin[k], to = from + b->length * b->axis[k];
        r.first[k] = (int)svna_f64_max((svna_f64_min(from, to) - reach) * m->n->density, 0);
        r.end[k] = (int)svna_f64_min((svna_f64_max(from, to) + reach) * m->n->density + 1, m->n->cells[k]);
    }
    return r;
}

zs_status zs_beams_mark_grid(zs_beam_marks *m, zs_beams_numbers64 *numbers, const zs_beam64 *beams,
                             uint32_t count) {
    m->cells = choose_grid(numbers, beams, count);
    if (!(m->ends = calloc(count, sizeof *m->ends))) return ZS_FAIL_MEMORY();
    const double side = 1 / numbers->density;
    double extent = numbers->size + 8 * (numbers->band + side);
    for (int k = 0; k < 3; k++) extent += fmax(fabs(numbers->lo[k]), fabs(numbers->hi[k]));
    const double margin = numbers->step / 256 + (0x1p-42 + 8 * numbers->blur) * extent;
    for (uint32_t i = 0; i < count; i++) {
        const marker each = {m, numbers, &beams[i], side, margin};
        ZS_TRY(zs_heartbeat_at(i));
        ZS_TRY(mark(&each, range_around(&each)));
        m->ends[i] = m->marks.count;
    }
    return ZS_OK;
}

static void sort_list(uint32_t *list, uint32_t length) {
    for (uint32_t i = 1; i < length; i++) {
        const uint32_t entry = list[i];
        uint32_t at = i;
        for (; at && list[at - 1] > entry; at--) list[at] = list[at - 1];
        list[at] = entry;
    }
}

/* Each start begins at its list's end, and moves down as the list is filled. */
zs_status zs_beams_write_lists(const zs_beam_marks *m, uint32_t count, uint32_t *starts, uint32_t *entries) {
    const uint32_t *marks = m->marks.items;
    memset(starts, 0, ((size_t)m->cells + 1) * sizeof *starts);
    for (uint32_t i = 0; i < m->marks.count; i++) starts[marks[i] & INDEX_MASK]++;
    for (uint32_t cell = 0; cell < m->cells; cell++) starts[cell + 1] += starts[cell];
    for (uint32_t beam = 0, i = 0; beam < count; beam++) {
        ZS_TRY(zs_heartbeat_at(beam));
        for (; i < m->ends[beam]; i++)
            entries[--starts[marks[i] & INDEX_MASK]] = (marks[i] & ~INDEX_MASK) | beam;
    }
    for (uint32_t cell = 0; cell < m->cells; cell++) {
        const uint32_t length = starts[cell + 1] - starts[cell];
        if (length <= ZS_BEAMS_LONGEST_LIST) sort_list(entries + starts[cell], length);
    }
    return ZS_OK;
}
