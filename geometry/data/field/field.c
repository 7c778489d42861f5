/* Making a field: the checks of its grid, and its place in space. */
#include "geometry/data/field/field.h"

#include <string.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "geometry/model.h"
#include "svna/convert.h"

long double zs_invert_columns(long double rows[3][3], long double m[3][3]) {
    long double determinant = 0;
    for (int a = 0; a < 3; a++)
        for (int k = 0; k < 3; k++) {
            const long double *u = m[(a + 1) % 3], *v = m[(a + 2) % 3];
            rows[a][k] = u[(k + 1) % 3] * v[(k + 2) % 3] - u[(k + 2) % 3] * v[(k + 1) % 3];
        }
    for (int k = 0; k < 3; k++) determinant += rows[0][k] * m[0][k];
    for (int i = 0; i < 9; i++) rows[i / 3][i % 3] /= determinant;
    return determinant;
}

static double length_of(const double v[3]) {
    return hypot(hypot(v[0], v[1]), v[2]);
}

/* An axis with one sample needs no step. It then gets one, so that the steps span space. */
static void take_steps(double own[3][3], const zs_field_options *options, const double steps[9]) {
    for (int a = 0; a < 3; a++) {
        for (int k = 0; k < 3; k++) own[a][k] = steps ? steps[3 * a + k] : a == k ? options->spacing[a] : 0;
        if (options->counts[a] == 1 && length_of(own[a]) == 0) own[a][a] = 1;
    }
}

static zs_status check_steps(const zs_field_options *options, const double steps[9]) {
    double own[3][3];
    long double directions[3][3], inverse[3][3];
    take_steps(own, options, steps);
    for (int a = 0; a < 3; a++) {
        const double length = length_of(own[a]), origin = options->origin[a];
        if (!isfinite(8 * (fabs(origin) + (double)options->counts[a] * length)) || length == 0)
            return ZS_FAIL(ZS_BAD_INPUT, "the field has the origin %g and the spacing %g along %c, which %s",
                           origin, steps ? length : options->spacing[a], "xyz"[a],
                           length == 0 ? "leave it no length" : "make no finite grid");
        for (int k = 0; k < 3; k++) directions[a][k] = own[a][k] / length;
    }
    if (fabsl(zs_invert_columns(inverse, directions)) > 0x1p-20) return ZS_OK;
    return ZS_FAIL(ZS_BAD_INPUT, "the three axes of the field's grid lie in one plane");
}

zs_status zs_field_check(const zs_field_options *options, const double steps[9]) {
    if ((unsigned)options->type > ZS_SAMPLE_F16)
        return ZS_FAIL(ZS_BAD_INPUT, "the type of the field's samples is none of the known values");
    uint64_t total = 1;
    for (int axis = 0; axis < 3; axis++) {
        const size_t count = options->counts[axis];
        if (!count) return ZS_FAIL(ZS_BAD_INPUT, "the field has no samples along %c", "xyz"[axis]);
        if (count > ZS_MAX_FIELD_SIDE)
            return ZS_FAIL(ZS_LIMIT, "the field has %zu samples along %c, and the limit is %u", count,
                           "xyz"[axis], ZS_MAX_FIELD_SIDE);
        total *= count;
    }
    if (total > ZS_MAX_FIELD_SAMPLES || total > SIZE_MAX / 64)
        return ZS_FAIL(ZS_LIMIT, "the field has %llu samples, and the limit is 2^36",
                       (unsigned long long)total);
    return check_steps(options, steps);
}

static void place(zs_field_info *info, const zs_field_options *options, const double steps[9]) {
    take_steps(info->steps, options, steps);
    for (int k = 0; k < 3; k++) {
        const double *step = info->steps[k];
        const bool is_along = step[(k + 1) % 3] == 0 && step[(k + 2) % 3] == 0;
        info->counts[k] = options->counts[k];
        info->spacing[k] = !steps ? options->spacing[k] : is_along ? step[k] : length_of(step);
        info->lo[k] = info->hi[k] = info->origin[k] = options->origin[k];
        for (int a = 0; a < 3; a++) {
            const double last = (double)(options->counts[a] - 1), part = info->steps[a][k];
            if (last * part < 0) info->lo[k] = svna_f64_add_down(info->lo[k], svna_f64_mul_down(last, part));
            if (last * part > 0) info->hi[k] = svna_f64_add_up(info->hi[k], svna_f64_mul_up(last, part));
        }
    }
}

/* Sorts the axes by their strides, so that the samples are copied in the order in which they lie. An axis
 * with one sample has no true stride, and stays where it is. */
static void choose_order(int order[3], const size_t counts[3], const int64_t strides[3]) {
    for (int s = 0; s < 3; s++)
        for (int later = s + 1; later < 3; later++) {
            const int a = order[s], b = order[later];
            if (counts[a] == 1 || counts[b] == 1 || fabs((double)strides[a]) <= fabs((double)strides[b]))
                continue;
            order[s] = b;
            order[later] = a;
        }
}

zs_status zs_field_create_from(zs_field **out, const void *samples, const zs_field_options *options,
                               const int64_t strides[3], const double steps[9], bool swapped) {
    if (out) *out = NULL;
    if (!out || !samples) return ZS_FAIL(ZS_BAD_INPUT, "zs_field_create was given NULL");
    ZS_FPENV_SCOPE;
    zs_field_options merged = zs_default_field_options();
    ZS_TAKE_OPTIONS(&merged, options, zs_field_options);
    ZS_TRY(zs_field_check(&merged, steps));
    int64_t packed[3] = {(int64_t)zs_sample_size(merged.type)};
    for (int a = 1; a < 3; a++) packed[a] = packed[a - 1] * (int64_t)merged.counts[a - 1];
    if (!strides) strides = packed;
    int order[3] = {0, 1, 2};
    choose_order(order, merged.counts, strides);
    zs_sample_array array = {.first = samples, .type = merged.type, .swapped = swapped};
    for (int s = 0; s < 3; s++) {
        array.counts[s] = merged.counts[order[s]];
        array.strides[s] = strides[order[s]];
    }
    ZS_TRY(zs_field_store(out, &array));
    place(&(*out)->info, &merged, steps);
    memcpy((*out)->order, order, sizeof order);
    (*out)->slope = 1;
    return ZS_OK;
}

zs_status zs_field_create(zs_field **out, const void *samples, const zs_field_options *options) {
    return zs_field_create_from(out, samples, options, NULL, NULL, false);
}

zs_status zs_field_rescale(zs_field *field, double slope, double intercept) {
    zs_field_info *info = &field->info;
    const double a = fma(slope, info->least, intercept), b = fma(slope, info->greatest, intercept);
    if (!isfinite(intercept) || isinf(a) || isinf(b))
        return ZS_FAIL(ZS_BAD_INPUT, "the slope %g and the intercept %g make values that are not finite",
                       slope, intercept);
    field->slope = slope;
    field->intercept = intercept;
    info->least = fmin(a, b);
    info->greatest = fmax(a, b);
    return ZS_OK;
}

void zs_field_destroy(zs_field *field) {
    zs_data_destroy((zs_data *)field);
}

const zs_field_info *zs_field_get_info(const zs_field *field) {
    return field ? &field->info : NULL;
}

bool zs_model_has_fields(const zs_model *model) {
    return model && zs_graph_has_fields(&model->graph);
}
