/* A Taylor model of a field on a box of a few voxels, for the adaptive mesher.
 *
 * The box's knots along an axis are its two ends and the grid's layers between them. They cut it into pieces
 * on which the field is multilinear. Any quadratic would be sound, and this one is fitted to the knots. */
#include "geometry/data/field/field.h"
#include "geometry/eval/taylor.h"
#include "svna/svna.h"

enum { MOST_KNOTS = 7 };

typedef struct knots {
    int count;
    double e[MOST_KNOTS];          /* the model's symbol at each knot */
    double share[MOST_KNOTS];      /* how far the knot is from the first of its two layers to the second */
    size_t offsets[MOST_KNOTS][2]; /* of those layers' samples */
} knots;

typedef double knot_values[MOST_KNOTS][MOST_KNOTS][MOST_KNOTS];

/* The box is rounded outward, so the knots cover every symbol from -1 to 1. */
static bool find_knots(knots *n, double centre, double half, double last, size_t stride) {
    const double lo = svna_f64_sub_down(centre, half), hi = svna_f64_add_up(centre, half);
    if (!(half < MOST_KNOTS && fabs(centre) < 0x1p40)) return false;
    n->count = 0;
    for (double at = lo;;) {
        if (n->count == MOST_KNOTS) return false;
        const double clamped = at < 0 ? 0 : at > last ? last : at;
        const int layer = (int)clamped;
        n->e[n->count] = (at - centre) / half;
        n->share[n->count] = clamped - layer;
        n->offsets[n->count][0] = stride * (size_t)layer;
        n->offsets[n->count++][1] = stride * (size_t)(layer + (clamped > layer));
        if (at == hi) return true;
        const double next = at < 0 ? 0 : at >= last ? hi : layer + 1;
        at = next < hi ? next : hi;
    }
}

/* Returns the size of the largest sample that has any weight. */
static inline double interpolate(knot_values v, const zs_field_data *data, zs_stored_type type,
                                 const knots n[3]) {
    double size = 0;
    for (int k = 0; k < n[2].count; k++)
        for (int j = 0; j < n[1].count; j++)
            for (int i = 0; i < n[0].count; i++) {
                double c[8];
                SVNA_UNROLL for (int b = 0; b < 8; b++) {
                    c[b] = zs_field_number(data, type,
                                           n[0].offsets[i][b & 1] + n[1].offsets[j][b >> 1 & 1] +
                                               n[2].offsets[k][b >> 2]);
                    size = fabs(c[b]) > size ? fabs(c[b]) : size;
                }
                for (int b = 0; b < 8; b += 2) c[b] += n[0].share[i] * (c[b + 1] - c[b]);
                for (int b = 0; b < 8; b += 4) c[b] += n[1].share[j] * (c[b + 2] - c[b]);
                v[k][j][i] = c[0] + n[2].share[k] * (c[4] - c[0]);
            }
    return size;
}

static double value_at(knot_values v, const int at[3]) {
    return v[at[2]][at[1]][at[0]];
}

/* The slopes and the cross terms come from the box's corners. Each square is how far the middles of the four
 * edges along its axis lie below their ends. */
static void fit(zs_taylor *model, knot_values v, const knots n[3]) {
    for (int c = 0; c < 8; c++) {
        const int at[3] = {c & 1 ? n[0].count - 1 : 0, c & 2 ? n[1].count - 1 : 0,
                           c & 4 ? n[2].count - 1 : 0};
        const double part = value_at(v, at) / 8;
        for (int a = 0; a < 3; a++) {
            model->slope[a] += at[a] ? part : -part;
            model->cross[a] += !at[(a + 1) % 3] == !at[(a + 2) % 3] ? part : -part;
            if (n[a].count == 2) continue;
            int after[3] = {at[0], at[1], at[2]}, before[3] = {at[0], at[1], at[2]};
            for (after[a] = 1; n[a].e[after[a]] <= 0;) after[a]++;
            before[a] = after[a] - 1;
            const double share = n[a].e[before[a]] / (n[a].e[before[a]] - n[a].e[after[a]]);
            model->square[a] += part - (value_at(v, before) * (1 - share) + value_at(v, after) * share) / 8;
        }
    }
}

/* Bound:    on a piece from e0 to e1, e^2 is its chord less (e - e0) (e1 - e), which is from 0 to a quarter
 * of the piece's length squared. With chords for its squares the quadratic is multilinear, so the field's
 * difference from it is extreme at knots. Rounding: a knot's value takes three interpolations, and the
 * quadratic a dozen operations on symbols that have two roundings and are below 2 in size. Together they are
 * off by less than 2^-46 of the largest sample plus the coefficients' sizes. Four times that is charged, and
 * 2^-1000 for underflows. */
bool zs_field_expand(const void *block, const double centre[3], const double half[3], zs_taylor *model) {
    const zs_field_data *data = block;
    knots n[3];
    knot_values v;
    size_t stride = 1;
    for (int a = 0; a < 3; stride *= data->last[a++] + 1)
        if (!find_knots(&n[a], centre[a], half[a], data->last[a], stride) ||
            n[a].e[n[a].count - 1] - n[a].e[0] > 2.5)
            return false;
    double size = interpolate(v, data, data->type, n);
    if (!(size < 0x1p900)) return false;
    *model = (zs_taylor){.range = {INFINITY, -INFINITY, 0}};
    fit(model, v, n);
    double lo = INFINITY, hi = -INFINITY;
    for (int k = 0; k < n[2].count; k++)
        for (int j = 0; j < n[1].count; j++)
            for (int i = 0; i < n[0].count; i++) {
                const double e[3] = {n[0].e[i], n[1].e[j], n[2].e[k]}, value = v[k][j][i];
                double rest = value;
                if (isnan(value)) return false;
                for (int a = 0; a < 3; a++)
                    rest -= e[a] * (model->slope[a] + model->square[a] * e[a]) +
                            model->cross[a] * e[(a + 1) % 3] * e[(a + 2) % 3];
                lo = rest < lo ? rest : lo;
                hi = rest > hi ? rest : hi;
                model->range.lo = value < model->range.lo ? value : model->range.lo;
                model->range.hi = value > model->range.hi ? value : model->range.hi;
            }
    const double rounding = 0x1p-44 * size + 0x1p-1000;
    for (int a = 0; a < 3; a++) {
        double longest = 0;
        for (int i = 1; i < n[a].count; i++) longest = fmax(longest, n[a].e[i] - n[a].e[i - 1]);
        *(model->square[a] > 0 ? &hi : &lo) += model->square[a] * longest * longest / 4;
        size += fabs(model->slope[a]) + fabs(model->square[a]) + fabs(model->cross[a]);
    }
    model->centre = (lo + hi) / 2;
    model->err = (hi - lo) / 2 + 0x1p-44 * size + 0x1p-1000;
    model->range.lo -= rounding;
    model->range.hi += rounding;
    return true;
}
