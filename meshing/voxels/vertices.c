/* Writes the vertices and their normals. Their samples are first gathered into a batch, so that the
 * arithmetic runs on vectors.
 *
 * A normal is the field's gradient. Across an edge of the grid the gradient jumps, so there it is the mean of
 * the two sides, which is a central difference. */
#include "base/clones.h"
#include "base/error.h"
#include "meshing/voxels/march.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { BATCH = 128 };

/* The vertices on edges along one axis. The two other axes follow it in cyclic order. */
typedef struct batch {
    size_t count;
    uint32_t vertex[BATCH];
    int32_t at[3][BATCH];       /* the edge's first sample */
    double ends[2][BATCH];      /* the values at both ends */
    double across[2][2][BATCH]; /* along each other axis, the slope at each end */
} batch;

/* Given:    a grid coordinate changes by at most `size` times a relative error of the point's coordinates.
 * Bound:    storing a vertex moves it by at most an eighth of the margin along each axis of the grid. So
 *           vertices stay distinct, and no triangle becomes flat.
 * Rounding: a float is off by 2^-24, and the sum that makes a double by less than 2^-50. */
zs_status zs_vertex_format_for(zs_vertex_format *format, const zs_placement *place) {
    double lo[3], hi[3], size = 0;
    zs_placement_bound(place, place->first, place->last, lo, hi);
    format->doubles = place->dimension == 2;
    for (int a = 0; a < 3; a++) {
        double sum = 0;
        for (int k = 0; k < place->dimension; k++) {
            const double magnitude = fmax(-lo[k], hi[k]);
            format->doubles |= !(magnitude > 0x1p-80 && magnitude < 0x1p100);
            sum += fabs(place->inverse[a][k]) * magnitude;
        }
        size = fmax(size, sum);
    }
    format->doubles |= size > 0x1p16;
    format->margin = fmax(0x1p-10, size * (format->doubles ? 0x1p-47 : 0x1p-21));
    if (size <= 0x1p45) return ZS_OK;
    return ZS_FAIL(ZS_LIMIT,
                   "the field's voxels are too small to hold distinct vertices so far from the origin");
}

ALWAYS_INLINE void store(const zs_voxels *v, size_t vertex, const double point[3], const float normal[3]) {
    for (size_t k = 0; k < 3; k++) v->normals[3 * vertex + k] = normal[k];
    for (size_t k = 0; k < 3 && v->format.doubles; k++) ((double *)v->vertices)[3 * vertex + k] = point[k];
    for (size_t k = 0; k < 3 && !v->format.doubles; k++)
        ((float *)v->vertices)[3 * vertex + k] = (float)point[k];
}

/* Slopes are taken as multiples of the one along the edge, so they have no scale. One that is still not a
 * moderate number, as beside a missing sample, counts as 0. */
ZS_CLONED static void flush(const zs_voxels *v, batch *b, int axis) {
    const zs_threshold t = *v->t;
    const zs_placement place = t.place;
    const double margin = v->format.margin;
    const int u = (axis + 1) % 3, w = (axis + 2) % 3;
    double points[3][BATCH];
    float normals[3][BATCH];
    for (size_t n = 0; n < b->count; n++) {
        const double first = b->ends[0][n], second = b->ends[1][n], scale = 1 / (second - first);
        const double share = zs_edge_share(&t, first, second, margin);
        double slopes[2], normal[3], square = 0;
        for (int i = 0; i < 2; i++) {
            const double slope = (b->across[i][0][n] * (1 - share) + b->across[i][1][n] * share) * scale;
            slopes[i] = fabs(slope) < 0x1p100 ? slope : 0;
        }
        for (int k = 0; k < 3; k++) {
            points[k][n] = place.origin[k] + (b->at[axis][n] + share) * place.steps[axis][k] +
                           (b->at[u][n] * place.steps[u][k] + b->at[w][n] * place.steps[w][k]);
            normal[k] =
                place.inverse[axis][k] + (slopes[0] * place.inverse[u][k] + slopes[1] * place.inverse[w][k]);
            square += normal[k] * normal[k];
        }
        const double outward = (zs_threshold_holds(&t, first) ? 1 : -1) / sqrt(square);
        for (int k = 0; k < 3; k++) normals[k][n] = (float)(normal[k] * outward);
    }
    for (size_t n = 0; n < b->count; n++)
        store(v, b->vertex[n], (double[3]){points[0][n], points[1][n], points[2][n]},
              (float[3]){normals[0][n], normals[1][n], normals[2][n]});
    b->count = 0;
}

ALWAYS_INLINE void gather_edge(const zs_voxels *v, zs_stored_type type, batch *b, int axis,
                               const size_t at[3], uint32_t vertex) {
    const zs_field_data *data = zs_field_block(v->t->field);
    const size_t strides[3] = {1, v->counts[0], v->counts[0] * v->counts[1]}, n = b->count++;
    const size_t first = at[0] + at[1] * strides[1] + at[2] * strides[2];
    /* The surface probably goes on, and the layers ahead along k are not yet in the cache. */
    for (size_t layer = 1; layer <= 1 + (axis == 2) && at[2] + layer + 1 < v->counts[2]; layer++)
        __builtin_prefetch(zs_field_address(data, type, first + layer * strides[2] + 2 * strides[1]));
    b->vertex[n] = vertex;
    SVNA_UNROLL for (int k = 0; k < 3; k++) b->at[k][n] = (int32_t)at[k];
    SVNA_UNROLL for (size_t end = 0; end < 2; end++) {
        const size_t sample = first + end * strides[axis];
        b->ends[end][n] = zs_field_number(data, type, sample);
        SVNA_UNROLL for (int i = 0; i < 2; i++) {
            const int other = (axis + 1 + i) % 3;
            const size_t back = at[other] ? strides[other] : 0;
            const size_t ahead = at[other] + 1 < v->counts[other] ? strides[other] : 0;
            const double rise =
                zs_field_number(data, type, sample + ahead) - zs_field_number(data, type, sample - back);
            b->across[i][end][n] = rise * (back == ahead ? 0.5 : 1);
        }
    }
}

/* Its normal is the mean of those of the faces that it lies in. */
static void write_cap_vertex(const zs_voxels *v, const size_t at[3], uint32_t vertex) {
    const zs_placement *place = &v->t->place;
    double point[3] = {place->origin[0], place->origin[1], place->origin[2]}, sum[3] = {0};
    for (int a = 0; a < 3; a++) {
        const double *n = place->inverse[a], side = (at[a] + 1 == v->counts[a]) - (at[a] == 0);
        const double scale = side == 0 ? 0 : side / sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
        for (int k = 0; k < 3; k++) {
            point[k] += (double)at[a] * place->steps[a][k];
            sum[k] += scale * n[k];
        }
    }
    const double scale = 1 / sqrt(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]);
    store(v, vertex, point,
          (float[3]){(float)(sum[0] * scale), (float)(sum[1] * scale), (float)(sum[2] * scale)});
}

ALWAYS_INLINE void write_list(const zs_voxels *v, zs_stored_type type, batch *batches,
                              const zs_voxel_row *row, size_t r, int list) {
    const uint32_t *first = v->lists + ZS_ROW_LISTS * r + list;
    if (first[0] == first[1]) return;
    uint32_t vertex = first[0];
    ZS_EACH_BUSY_WORD(w, v, r)
    for (uint64_t rest = zs_list_bits(v, row, list, w); rest; rest &= rest - 1, vertex++) {
        const size_t at[3] = {64 * w + zs_lowest_bit(rest), row->j, row->k};
        if (list == ZS_CAP_LIST) {
            write_cap_vertex(v, at, vertex);
            continue;
        }
        gather_edge(v, type, &batches[list], list, at, vertex);
        if (batches[list].count == BATCH) flush(v, &batches[list], list);
    }
}

/* The loops are compiled for each type of sample and each list. */
ZS_CLONED static void write_vertices(const zs_voxels *v, size_t begin, size_t end) {
    batch batches[3];
    for (int axis = 0; axis < 3; axis++) batches[axis].count = 0;
#define WRITE(code, T)                                                                                       \
    for (size_t r = begin; zs_field_block(v->t->field)->type == ZS_STORED_##code && r < end; r++) {          \
        const zs_voxel_row row = zs_voxel_row_at(v, r);                                                      \
        SVNA_UNROLL for (int list = 0; list < ZS_ROW_LISTS; list++)                                          \
            write_list(v, ZS_STORED_##code, batches, &row, r, list);                                         \
    }
    ZS_STORED_TYPES(WRITE)
    for (int axis = 0; axis < 3; axis++) flush(v, &batches[axis], axis);
}

void zs_voxels_write_vertices(const zs_voxels *v, size_t begin, size_t end) {
    write_vertices(v, begin, end);
}
