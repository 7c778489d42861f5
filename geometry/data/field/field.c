/* Making a field: its samples in the narrowest type that holds them, and the pyramid over them (data.h).
 * The work is done a row at a time, in doubles. */
#include "geometry/data/field/field.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "svna/convert.h"

#define SAMPLE_TYPES(X)                                                                                      \
    X(F32, float)                                                                                            \
    X(F64, double)                                                                                           \
    X(U8, uint8_t)                                                                                           \
    X(I8, int8_t)                                                                                            \
    X(U16, uint16_t) X(I16, int16_t) X(U32, uint32_t) X(I32, int32_t) X(U64, uint64_t) X(I64, int64_t)

enum { FACES = 6 };

#define SAME_TYPE(code, T) ZS_SAMPLE_##code,
static const zs_sample_type stored_as[] = {ZS_STORED_TYPES(SAME_TYPE)};

size_t zs_sample_size(zs_sample_type type) {
#define SIZE(code, T) [ZS_SAMPLE_##code] = sizeof(T),
    static const size_t sizes[] = {SAMPLE_TYPES(SIZE)};
    return sizes[type];
}

/* Infinities become NaN. The array need not be aligned. */
static void read_row(zs_sample_type type, const void *array, size_t start, size_t count, double *row) {
    switch (type) {
#define READ(code, T)                                                                                        \
    case ZS_SAMPLE_##code:                                                                                   \
        for (size_t i = 0; i < count; i++) {                                                                 \
            T sample;                                                                                        \
            memcpy(&sample, (const char *)array + (start + i) * sizeof sample, sizeof sample);               \
            row[i] = isfinite((double)sample) ? (double)sample : NAN;                                        \
        }                                                                                                    \
        break;
        SAMPLE_TYPES(READ)
    }
}

static void write_row(const zs_field_data *data, size_t start, size_t count, const double *row) {
    switch (data->type) {
#define WRITE(code, T)                                                                                       \
    case ZS_STORED_##code:                                                                                   \
        for (size_t i = 0; i < count; i++) ((T *)(data + 1))[start + i] = (T)row[i];                         \
        break;
        ZS_STORED_TYPES(WRITE)
    }
}

zs_status zs_field_check(const zs_field_options *options) {
    if ((unsigned)options->type > ZS_SAMPLE_I64)
        return ZS_FAIL(ZS_BAD_INPUT, "the type of the field's samples is none of the known values");
    uint64_t total = 1;
    for (int axis = 0; axis < 3; axis++) {
        const size_t count = options->counts[axis];
        const double origin = options->origin[axis], spacing = options->spacing[axis];
        if (!count) return ZS_FAIL(ZS_BAD_INPUT, "the field has no samples along %c", "xyz"[axis]);
        if (count > ZS_MAX_FIELD_SIDE)
            return ZS_FAIL(ZS_LIMIT, "the field has %zu samples along %c, and the limit is %u", count,
                           "xyz"[axis], ZS_MAX_FIELD_SIDE);
        if (!isfinite(2 * (fabs(origin) + (double)count * fabs(spacing))) || (spacing == 0 && count > 1))
            return ZS_FAIL(ZS_BAD_INPUT, "the field has the origin %g and the spacing %g along %c, which %s",
                           origin, spacing, "xyz"[axis],
                           spacing == 0 ? "leave it no length" : "make no finite grid");
        total *= count;
    }
    if (total > ZS_MAX_FIELD_SAMPLES || total > SIZE_MAX / 64)
        return ZS_FAIL(ZS_LIMIT, "the field has %llu samples, and the limit is 2^36",
                       (unsigned long long)total);
    return ZS_OK;
}

static void place(zs_field_info *info, zs_field_data *data, const zs_field_options *options) {
    for (int axis = 0; axis < 3; axis++) {
        const double origin = info->origin[axis] = options->origin[axis];
        const double spacing = info->spacing[axis] = options->spacing[axis];
        info->counts[axis] = options->counts[axis];
        const double last = data->last[axis] = (unsigned)(options->counts[axis] - 1);
        info->lo[axis] = fmin(origin, svna_f64_add_down(origin, svna_f64_mul_down(last, spacing)));
        info->hi[axis] = fmax(origin, svna_f64_add_up(origin, svna_f64_mul_up(last, spacing)));
    }
}

/* Finds the samples' range and the type to keep them in. */
static zs_status scan_samples(zs_field_info *info, zs_field_data *data, zs_sample_type type,
                              const void *samples, double *row) {
    const size_t length = info->counts[0], rows = info->counts[1] * info->counts[2];
    double lo = INFINITY, hi = -INFINITY;
    bool whole = true, floats = true;
    for (size_t r = 0; r < rows; r++) {
        read_row(type, samples, r * length, length, row);
        for (size_t i = 0; i < length; i++) {
            const double v = row[i];
            lo = v < lo ? v : lo;
            hi = v > hi ? v : hi;
            info->missing += isnan(v) != 0;
            whole = whole && fabs(v) <= UINT16_MAX && v == (int)v;
            floats = floats && (isnan(v) || (fabs(v) <= FLT_MAX && v == (float)v));
        }
    }
    if ((type == ZS_SAMPLE_U64 || type == ZS_SAMPLE_I64) && fmax(hi, -lo) >= 0x1p53)
        return ZS_FAIL(ZS_LIMIT, "the field has a sample of about %g, and integers must be below 2^53",
                       hi > -lo ? hi : lo);
    data->type = !floats                                       ? ZS_STORED_F64
                 : whole && lo >= 0 && hi <= UINT8_MAX         ? ZS_STORED_U8
                 : whole && lo >= INT16_MIN && hi <= INT16_MAX ? ZS_STORED_I16
                 : whole && lo >= 0                            ? ZS_STORED_U16
                                                               : ZS_STORED_F32;
    data->range32[0] = -svna_float_above(-lo);
    data->range32[1] = svna_float_above(hi);
    info->least = lo <= hi ? lo : NAN;
    info->greatest = lo <= hi ? hi : NAN;
    return ZS_OK;
}

/* Level 0 is the samples. */
typedef struct level {
    size_t start, counts[3], width; /* width is the numbers in each sample or block */
} level;

static size_t level_size(level l) {
    return l.counts[0] * l.counts[1] * l.counts[2];
}

static level next_level(level l) {
    return (level){l.start + l.width * level_size(l),
                   {(l.counts[0] + 1) / 2, (l.counts[1] + 1) / 2, (l.counts[2] + 1) / 2},
                   ZS_BLOCK_NUMBERS};
}

static size_t row_start(level l, size_t j, size_t k) {
    return l.start + l.width * l.counts[0] * (j + l.counts[1] * k);
}

static void start_blocks(double *blocks, size_t count) {
    for (double *b = blocks; count; count--, b += ZS_BLOCK_NUMBERS) {
        b[0] = INFINITY;
        b[1] = -INFINITY;
        b[2] = 0;
    }
}

/* Adds a sample or a block, by its width. */
static void merge(double *block, const double *part, size_t width) {
    const double lo = part[0], hi = part[width > 1];
    block[0] = lo < block[0] ? lo : block[0];
    block[1] = hi > block[1] ? hi : block[1];
    if (width > 1 ? part[2] != 0 : isnan(lo)) block[2] = 1;
}

static void write_blocks(const zs_field_data *data, size_t start, double *blocks, size_t count) {
    for (double *b = blocks; b < blocks + ZS_BLOCK_NUMBERS * count; b += ZS_BLOCK_NUMBERS)
        if (b[0] > b[1]) b[0] = b[1] = NAN;
    write_row(data, start, ZS_BLOCK_NUMBERS * count, blocks);
}

static void build_level(const zs_field_data *data, level below, double *row, double *blocks) {
    const level l = next_level(below);
    for (size_t k = 0; k < l.counts[2]; k++)
        for (size_t j = 0; j < l.counts[1]; j++) {
            start_blocks(blocks, l.counts[0]);
            for (size_t z = 2 * k; z < 2 * k + 2 && z < below.counts[2]; z++)
                for (size_t y = 2 * j; y < 2 * j + 2 && y < below.counts[1]; y++) {
                    read_row(stored_as[data->type], data + 1, row_start(below, y, z),
                             below.width * below.counts[0], row);
                    for (size_t i = 0; i < below.counts[0]; i++)
                        merge(blocks + i / 2 * ZS_BLOCK_NUMBERS, row + i * below.width, below.width);
                }
            write_blocks(data, row_start(l, j, k), blocks, l.counts[0]);
        }
}

/* Copies the samples, and makes the faces' blocks on the way. */
static void store(const zs_field_data *data, level l, zs_sample_type type, const void *samples, double *row) {
    double faces[FACES * ZS_BLOCK_NUMBERS];
    start_blocks(faces, FACES);
    for (size_t k = 0; k < l.counts[2]; k++)
        for (size_t j = 0; j < l.counts[1]; j++) {
            read_row(type, samples, row_start(l, j, k), l.counts[0], row);
            write_row(data, row_start(l, j, k), l.counts[0], row);
            merge(faces, row, 1);
            merge(faces + ZS_BLOCK_NUMBERS, row + data->last[0], 1);
            const bool on_face[FACES] = {
                false, false, j == 0, j == data->last[1], k == 0, k == data->last[2]};
            for (size_t face = 2; face < FACES; face++)
                for (size_t i = 0; on_face[face] && i < l.counts[0]; i++)
                    merge(faces + face * ZS_BLOCK_NUMBERS, row + i, 1);
        }
    write_blocks(data, data->faces, faces, FACES);
}

/* Samples that all lie within 2^-6 of their size would leave f32 fewer digits than cells need. */
static bool exceeds_f32(const zs_field_info *info) {
    const double size = fmax(fabs(info->least), fabs(info->greatest));
    return size > 0x1p80 || (size != 0 && size < 0x1p-80) || info->greatest - info->least < 0x1p-6 * size;
}

/* rows has room for two rows of any level. */
static zs_status create(zs_field **out, const void *samples, const zs_field_options *options, double *rows) {
    zs_field_info info = {0};
    zs_field_data head = {0};
    place(&info, &head, options);
    ZS_TRY(scan_samples(&info, &head, options->type, samples, rows));
    const level first = {0, {info.counts[0], info.counts[1], info.counts[2]}, 1};
    level top = first;
    while (level_size(top) > 1) top = next_level(top);
    head.faces = next_level(top).start;
    const size_t bytes =
        (head.faces + (size_t)FACES * ZS_BLOCK_NUMBERS) * zs_sample_size(stored_as[head.type]);
    zs_field *field = (zs_field *)zs_data_create(&zs_field_kind, sizeof *field, sizeof head + bytes);
    if (!field) return ZS_FAIL_MEMORY();
    field->info = info;
    field->data.exceeds_f32 = exceeds_f32(&info);
    const zs_field_data *data = memcpy((void *)field->data.view.block, &head, sizeof head);
    store(data, first, options->type, samples, rows);
    for (level l = first; level_size(l) > 1; l = next_level(l))
        build_level(data, l, rows, rows + ZS_BLOCK_NUMBERS * first.counts[0]);
    *out = field;
    return ZS_OK;
}

zs_status zs_field_create(zs_field **out, const void *samples, const zs_field_options *options) {
    if (out) *out = NULL;
    if (!out || !samples) return ZS_FAIL(ZS_BAD_INPUT, "zs_field_create was given NULL");
    ZS_FPENV_SCOPE;
    zs_field_options merged = zs_default_field_options();
    ZS_TAKE_OPTIONS(&merged, options, zs_field_options);
    ZS_TRY(zs_field_check(&merged));
    double *rows = calloc(2 * merged.counts[0], ZS_BLOCK_NUMBERS * sizeof *rows);
    const zs_status status = rows ? create(out, samples, &merged, rows) : ZS_FAIL_MEMORY();
    free(rows);
    return status;
}

void zs_field_destroy(zs_field *field) {
    zs_data_destroy((zs_data *)field);
}

const zs_field_info *zs_field_get_info(const zs_field *field) {
    return field ? &field->info : NULL;
}
