/* Stores a field's samples in the narrowest type that holds them, and builds the pyramid over them (data.h).
 * The work is done a row at a time. A row that changes its type passes through doubles. */
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/clones.h"
#include "base/error.h"
#include "base/heartbeat.h"
#include "geometry/data/field/field.h"
#include "svna/convert.h"

#define T unsigned char
#define ROWS(name) name##_U8
#include "geometry/data/field/rows.inl"
#define T short
#define ROWS(name) name##_I16
#include "geometry/data/field/rows.inl"
#define T unsigned short
#define ROWS(name) name##_U16
#include "geometry/data/field/rows.inl"
#define T float
#define ROWS(name) name##_F32
#include "geometry/data/field/rows.inl"
#define T double
#define ROWS(name) name##_F64
#include "geometry/data/field/rows.inl"

static const struct stored_type {
    zs_sample_type type;
    size_t size;
    __typeof__(narrow_U8) *narrow;
    __typeof__(mark_missing_U8) *mark_missing;
    __typeof__(reduce_samples_U8) *reduce_samples;
    __typeof__(reduce_blocks_U8) *reduce_blocks;
} stored_types[] = {
#define ROW(code, T)                                                                                         \
    {ZS_SAMPLE_##code,      sizeof(T),           narrow_##code, mark_missing_##code,                         \
     reduce_samples_##code, reduce_blocks_##code},
    ZS_STORED_TYPES(ROW)};

/* All but F16, for which C has no type. */
#define SAMPLE_TYPES(X)                                                                                      \
    ZS_STORED_TYPES(X) X(I8, int8_t) X(U32, uint32_t) X(I32, int32_t) X(U64, uint64_t) X(I64, int64_t)

enum { FACES = 6 };

typedef struct storing {
    const zs_sample_array *array;
    char *gathered; /* a row of the array, packed and in this machine's byte order */
    double *row;    /* the same as doubles */
    void *scratch;  /* for reducing rows */
    zs_field *field;
    bool has_misfit; /* The field's type does not hold some sample. */
} storing;

size_t zs_sample_size(zs_sample_type type) {
#define SIZE(code, T) [ZS_SAMPLE_##code] = sizeof(T),
    static const size_t sizes[] = {[ZS_SAMPLE_F16] = 2, SAMPLE_TYPES(SIZE)};
    return sizes[type];
}

/* How many samples or blocks of a level lie along a block of the next. */
static size_t factor_of(zs_field_level l) {
    return l.width == 1 ? 1 << ZS_FIRST_BLOCK_LEVEL : 2;
}

static zs_field_level next_level(zs_field_level l) {
    zs_field_level next = {.start = zs_field_index(&l, 0, 0, l.counts[2]), .width = ZS_BLOCK_NUMBERS};
    for (int a = 0; a < 3; a++) next.counts[a] = (l.counts[a] - 1) / factor_of(l) + 1;
    return next;
}

int zs_field_top_level(const zs_field_data *data) {
    int top = ZS_FIRST_BLOCK_LEVEL;
    while ((data->last[0] | data->last[1] | data->last[2]) >> top) top++;
    return top;
}

zs_field_level zs_field_level_of(const zs_field_data *data, int level) {
    zs_field_level l = {0, {data->last[0] + 1, data->last[1] + 1, data->last[2] + 1}, 1};
    for (; level >= ZS_FIRST_BLOCK_LEVEL; level--) l = next_level(l);
    return l;
}

/* ---- Reading the array, which need not be aligned. ---- */

static const char *packed_row(const storing *s, size_t j, size_t k) {
    const zs_sample_array *a = s->array;
    const char *from = a->first + (int64_t)j * a->strides[1] + (int64_t)k * a->strides[2];
    const size_t size = zs_sample_size(a->type), count = a->counts[0];
    const int64_t stride = a->strides[0];
    const bool swapped = a->swapped;
    char *to = s->gathered;
    if (!swapped && stride == (int64_t)size) return from;
#define GATHER(T, swap)                                                                                      \
    for (size_t i = 0; size == sizeof(T) && i < count; i++) {                                                \
        T bits;                                                                                              \
        memcpy(&bits, from + (int64_t)i * stride, sizeof bits);                                              \
        if (swapped) bits = swap(bits);                                                                      \
        memcpy(to + i * sizeof bits, &bits, sizeof bits);                                                    \
    }
    GATHER(uint8_t, (uint8_t))
    GATHER(uint16_t, __builtin_bswap16)
    GATHER(uint32_t, __builtin_bswap32)
    GATHER(uint64_t, __builtin_bswap64)
    return to;
}

/* A half's bits, put in a float's places, give its value but for the bias of the exponent. */
static inline double value_of_half(const char *at) {
    uint16_t half;
    float value;
    memcpy(&half, at, sizeof half);
    const uint32_t bits =
        (half & 0x8000u) << 16 | (half & 0x7fffu) << 13 | ((half & 0x7c00u) == 0x7c00u ? 0x7f800000u : 0);
    memcpy(&value, &bits, sizeof value);
    return (double)value * 0x1p112;
}

ZS_CLONED static void widen(double *row, const char *from, zs_sample_type type, size_t count) {
    switch (type) {
#define WIDEN(code, T)                                                                                       \
    case ZS_SAMPLE_##code:                                                                                   \
        for (size_t i = 0; i < count; i++) {                                                                 \
            T sample;                                                                                        \
            memcpy(&sample, from + i * sizeof sample, sizeof sample);                                        \
            row[i] = (double)sample;                                                                         \
        }                                                                                                    \
        break;
        SAMPLE_TYPES(WIDEN)
    case ZS_SAMPLE_F16:
        for (size_t i = 0; i < count; i++) row[i] = value_of_half(from + 2 * i);
    }
}

/* ---- Choosing the type. ---- */

/* Whether a stored type holds all of a row. Only floats hold a missing sample. */
ZS_CLONED static bool holds(zs_stored_type type, const double *row, size_t count) {
    const double lo = type == ZS_STORED_I16 ? INT16_MIN : 0;
    const double hi = type == ZS_STORED_U8 ? UINT8_MAX : type == ZS_STORED_I16 ? INT16_MAX : UINT16_MAX;
    int64_t misfits = 0;
    for (size_t i = 0; type < ZS_STORED_F32 && i < count; i++)
        misfits += (row[i] < lo) | (row[i] > hi) | (row[i] + 0x1.8p52 - 0x1.8p52 != row[i]);
    for (size_t i = 0; type == ZS_STORED_F32 && i < count; i++)
        misfits += isfinite(row[i]) & ((double)(float)row[i] != row[i]);
    return !misfits;
}

/* Whether a type holds a few rows that are spread over the array. It seldom fails on the others. */
static bool may_hold(const storing *s, zs_stored_type type) {
    enum { ROWS_APART = 61 };
    const zs_sample_array *a = s->array;
    for (size_t r = 0; stored_types[type].type != a->type && r < a->counts[1] * a->counts[2];
         r += ROWS_APART) {
        widen(s->row, packed_row(s, r % a->counts[1], r / a->counts[1]), a->type, a->counts[0]);
        if (!holds(type, s->row, a->counts[0])) return false;
    }
    return true;
}

/* ---- Filling the block. ---- */

static void *number_at(const storing *s, size_t index) {
    const zs_field_data *data = zs_field_block(s->field);
    return (void *)zs_field_address(data, data->type, index);
}

static void store_row(storing *s, void *to, size_t j, size_t k) {
    const zs_stored_type type = zs_field_block(s->field)->type;
    const struct stored_type *stored = &stored_types[type];
    const size_t count = s->array->counts[0];
    const char *from = packed_row(s, j, k);
    if (stored->type == s->array->type) {
        memcpy(to, from, count * stored->size);
    } else {
        widen(s->row, from, s->array->type, count);
        s->has_misfit |= !holds(type, s->row, count);
        if (s->has_misfit) return;
        stored->narrow(to, s->row, count);
    }
    s->field->info.missing += stored->mark_missing(to, count);
}

/* Makes the level above. The samples are stored on the way, so that they are still in the cache. */
static zs_status build_level(storing *s, zs_field_level below) {
    const struct stored_type *stored = &stored_types[zs_field_block(s->field)->type];
    const zs_field_level l = next_level(below);
    const size_t factor = factor_of(below);
    for (size_t r = 0; r < l.counts[1] * l.counts[2]; r++) {
        const size_t j = r % l.counts[1], k = r / l.counts[1];
        void *rows[16] = {0};
        for (size_t i = 0; i < factor * factor; i++) {
            const size_t y = factor * j + i % factor, z = factor * k + i / factor;
            const bool exists = y < below.counts[1] && z < below.counts[2];
            rows[i] = exists ? number_at(s, zs_field_index(&below, 0, y, z)) : rows[0];
            if (exists && below.width == 1) store_row(s, rows[i], y, z);
        }
        if (s->has_misfit) break;
        (below.width == 1 ? stored->reduce_samples : stored->reduce_blocks)(
            number_at(s, zs_field_index(&l, 0, j, k)), rows, below.counts[0], s->scratch);
        ZS_TRY(zs_heartbeat_at(r));
    }
    return ZS_OK;
}

static void store_face(const storing *s, int face) {
    const zs_field_data *data = zs_field_block(s->field);
    const zs_field_level l = zs_field_level_of(data, 0);
    const int axis = face / 2, u = axis == 0, v = axis == 2 ? 1 : 2;
    double block[ZS_BLOCK_NUMBERS] = {INFINITY, -INFINITY, 0};
    size_t at[3];
    at[axis] = face % 2 ? data->last[axis] : 0;
    for (at[v] = 0; at[v] < l.counts[v]; at[v]++)
        for (at[u] = 0; at[u] < l.counts[u]; at[u]++) {
            const double value = zs_field_number(data, data->type, zs_field_index(&l, at[0], at[1], at[2]));
            block[0] = value < block[0] ? value : block[0];
            block[1] = value > block[1] ? value : block[1];
            if (isnan(value)) block[2] = 1;
        }
    if (block[0] > block[1]) block[0] = block[1] = NAN;
    stored_types[data->type].narrow(number_at(s, data->faces + (size_t)face * ZS_BLOCK_NUMBERS), block,
                                    ZS_BLOCK_NUMBERS);
}

/* Samples that all lie within 2^-6 of their size would leave f32 fewer digits than cells need. */
static bool exceeds_f32(const zs_field_info *info) {
    const double size = fmax(fabs(info->least), fabs(info->greatest));
    return size > 0x1p80 || (size != 0 && size < 0x1p-80) || info->greatest - info->least < 0x1p-6 * size;
}

static zs_status take_range(const storing *s, zs_field_data *data, zs_field_level top) {
    zs_field_info *info = &s->field->info;
    const double lo = info->least = zs_field_number(data, data->type, top.start);
    const double hi = info->greatest = zs_field_number(data, data->type, top.start + 1);
    if ((s->array->type == ZS_SAMPLE_U64 || s->array->type == ZS_SAMPLE_I64) && fmax(hi, -lo) >= 0x1p53)
        return ZS_FAIL(ZS_LIMIT, "the field has a sample of about %g, and integers must be below 2^53",
                       hi > -lo ? hi : lo);
    data->range32[0] = -svna_float_above(isnan(lo) ? -INFINITY : -lo);
    data->range32[1] = svna_float_above(isnan(hi) ? -INFINITY : hi);
    s->field->data.exceeds_f32 = exceeds_f32(info);
    return ZS_OK;
}

static zs_status store_as(storing *s, zs_stored_type type) {
    zs_field_data head = {.type = type};
    for (int axis = 0; axis < 3; axis++) head.last[axis] = (unsigned)(s->array->counts[axis] - 1);
    const zs_field_level top = zs_field_level_of(&head, zs_field_top_level(&head));
    head.faces = top.start + ZS_BLOCK_NUMBERS;
    const size_t bytes = (head.faces + (size_t)FACES * ZS_BLOCK_NUMBERS) * stored_types[type].size;
    s->field = (zs_field *)zs_data_create(&zs_field_kind, sizeof *s->field, sizeof head + bytes);
    if (!s->field) return ZS_FAIL_MEMORY();
    zs_field_data *data = memcpy((void *)zs_field_block(s->field), &head, sizeof head);
    for (zs_field_level l = zs_field_level_of(data, 0); l.start < top.start; l = next_level(l)) {
        ZS_TRY(build_level(s, l));
        if (s->has_misfit) return ZS_OK;
    }
    for (int face = 0; face < FACES; face++) store_face(s, face);
    return take_range(s, data, top);
}

/* The types are tried in order. The last holds every sample. */
zs_status zs_field_store(zs_field **out, const zs_sample_array *array) {
    const size_t count = array->counts[0];
    double *rows = calloc(8 * count + 9, sizeof *rows);
    if (!rows) return ZS_FAIL_MEMORY();
    zs_status status = ZS_OK;
    *out = NULL;
    for (zs_stored_type type = ZS_STORED_U8; status == ZS_OK && !*out; type++) {
        storing s = {array, (char *)rows, rows + count, rows + 2 * count, NULL, false};
        if (!may_hold(&s, type)) continue;
        status = store_as(&s, type);
        if (status == ZS_OK && !s.has_misfit)
            *out = s.field;
        else
            zs_field_destroy(s.field);
    }
    free(rows);
    return status;
}
