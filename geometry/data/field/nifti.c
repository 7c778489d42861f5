/* Fields from single-file NIfTI-1 and NIfTI-2 images, after the format's headers nifti1.h and nifti2.h.
 * docs/fields.md says why the format's own library is not used. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "geometry/data/field/stream.h"

/* Where a version has the members that matter here. The qform is three parts of a quaternion and an offset,
 * and the sform is three rows of four. The sform's code follows the qform's. */
typedef struct version {
    size_t size, magic, datatype, dim, pixdim, vox_offset, scl_slope, xyzt_units, qform_code, qform, sform;
} version;

enum { FIRST_SIZE = 348, SECOND_SIZE = 540 };
static const version first = {FIRST_SIZE, 344, 70, 40, 76, 108, 112, 123, 252, 256, 280};
static const version second = {SECOND_SIZE, 4, 12, 16, 104, 168, 176, 500, 344, 352, 400};

typedef struct header {
    unsigned char bytes[SECOND_SIZE];
    const version *at;
    bool big_endian;
} header;

static int64_t integer_at(const header *h, size_t offset, size_t size) {
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | h->bytes[offset + (h->big_endian ? i : size - 1 - i)];
    return size == 2 ? (int16_t)bits : size == 4 ? (int32_t)bits : (int64_t)bits;
}

/* An element of an array of floats, which are doubles in NIfTI-2. */
static double real_at(const header *h, size_t offset, size_t index) {
    if (h->at == &second)
        return (union {
                   int64_t i;
                   double d;
               }){integer_at(h, offset + 8 * index, 8)}
            .d;
    return (union {
               int32_t i;
               float f;
           }){(int32_t)integer_at(h, offset + 4 * index, 4)}
        .f;
}

static zs_status read_header(zs_stream *s, header *h) {
    ZS_TRY(zs_stream_read(s, h->bytes, 4, "its header"));
    h->big_endian = !h->bytes[0];
    const int64_t size = integer_at(h, 0, 4);
    if (size != FIRST_SIZE && size != SECOND_SIZE)
        return ZS_FAIL(ZS_BAD_INPUT, "it is not a NIfTI image, whose first four bytes hold 348 or 540");
    h->at = size == FIRST_SIZE ? &first : &second;
    ZS_TRY(zs_stream_read(s, h->bytes + 4, h->at->size - 4, "its header"));
    const unsigned char *magic = h->bytes + h->at->magic;
    if (h->at == &first ? !memcmp(magic, "n+1", 4) : !memcmp(magic, "n+2\0\r\n\x1a\n", 8)) return ZS_OK;
    return ZS_FAIL(ZS_BAD_INPUT, "at byte %zu, %s", h->at->magic,
                   magic[0] == 'n' && magic[1] == 'i'
                       ? "it says that its samples are in another file; save the image as one .nii file"
                       : "it lacks the signature of a NIfTI image");
}

static zs_status read_type(const header *h, zs_sample_type *type) {
    static const struct {
        int code;
        zs_sample_type type;
    } types[] = {{2, ZS_SAMPLE_U8},     {4, ZS_SAMPLE_I16},   {8, ZS_SAMPLE_I32},   {16, ZS_SAMPLE_F32},
                 {64, ZS_SAMPLE_F64},   {256, ZS_SAMPLE_I8},  {512, ZS_SAMPLE_U16}, {768, ZS_SAMPLE_U32},
                 {1024, ZS_SAMPLE_I64}, {1280, ZS_SAMPLE_U64}};
    const int64_t code = integer_at(h, h->at->datatype, 2);
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        *type = types[i].type;
        if (types[i].code == code) return ZS_OK;
    }
    return ZS_FAIL(ZS_BAD_INPUT,
                   "at byte %zu, its datatype is %" PRId64
                   ", and a field needs real numbers of up to 64 bits",
                   h->at->datatype, code);
}

/* The axes after the third together number the volumes. */
static zs_status read_counts(const header *h, size_t counts[3], double *volumes) {
    const size_t size = h->at == &first ? 2 : 8;
    const int64_t axes = integer_at(h, h->at->dim, size);
    if (axes < 1 || axes > 7)
        return ZS_FAIL(ZS_BAD_INPUT, "at byte %zu, it has %" PRId64 " axes, and not 1 to 7", h->at->dim,
                       axes);
    *volumes = 1;
    for (size_t a = 0; a < (size_t)axes; a++) {
        const size_t offset = h->at->dim + (a + 1) * size;
        const int64_t count = integer_at(h, offset, size);
        if (count < 1)
            return ZS_FAIL(ZS_BAD_INPUT, "at byte %zu, an axis has %" PRId64 " samples", offset, count);
        if (a < 3) counts[a] = (size_t)count;
        if (a >= 3) *volumes *= (double)count;
    }
    return ZS_OK;
}

/* The images of x, y and z under the qform's rotation. The quaternion's real part is left out of the file,
 * and is 0 if the others leave only a rounding error for it. */
static void rotate_axes(const header *h, double axes[9]) {
    double v[3], square = 0;
    for (size_t k = 0; k < 3; k++) {
        v[k] = real_at(h, h->at->qform, k);
        square += v[k] * v[k];
    }
    const double rest = 1 - square, real = rest > (h->at == &first ? 1e-7 : 1e-15) ? sqrt(rest) : 0;
    for (int a = 0; a < 3; a++) {
        const int b = (a + 1) % 3, c = (a + 2) % 3;
        const double twice = real > 0 ? 2 : 2 / square;
        axes[3 * a + a] = 1 - twice * (v[b] * v[b] + v[c] * v[c]);
        axes[3 * a + b] = twice * (v[a] * v[b] + real * v[c]);
        axes[3 * a + c] = twice * (v[a] * v[c] - real * v[b]);
    }
}

/* Takes the sform, or else the qform, or else only the spacing, in millimetres. */
static zs_status place(const header *h, zs_field_options *options, double steps[9]) {
    const version *at = h->at;
    const size_t size = at == &first ? 2 : 4;
    const bool has_qform = integer_at(h, at->qform_code, size) > 0;
    const bool has_sform = integer_at(h, at->qform_code + size, size) > 0;
    const int64_t unit = integer_at(h, at->xyzt_units, at == &first ? 1 : 4) & 7;
    const double times = unit == 1 ? 1000 : 1, over = unit == 3 ? 1000 : 1;
    double axes[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    if (has_qform) rotate_axes(h, axes);
    for (size_t a = 0; a < 3; a++) {
        double spacing = fabs(real_at(h, at->pixdim, a + 1));
        if (spacing == 0) spacing = 1;
        if (a == 2 && has_qform && real_at(h, at->pixdim, 0) < 0) spacing = -spacing;
        for (size_t k = 0; k < 3; k++)
            steps[3 * a + k] =
                (has_sform ? real_at(h, at->sform, 4 * k + a) : axes[3 * a + k] * spacing) * times / over;
        const double origin = has_sform   ? real_at(h, at->sform, 4 * a + 3)
                              : has_qform ? real_at(h, at->qform, 3 + a)
                                          : 0;
        options->origin[a] = origin * times / over;
    }
    const zs_status status = zs_field_check(options, steps);
    if (status != ZS_BAD_INPUT) return status;
    return ZS_FAIL(status, "by its %s at byte %zu, %s",
                   has_sform   ? "sform"
                   : has_qform ? "qform"
                               : "pixdim",
                   has_sform   ? at->sform
                   : has_qform ? at->qform
                               : at->pixdim,
                   zs_error_message());
}

static zs_status choose_volume(const char *text, double volumes, double *volume) {
    const size_t digits = text ? strspn(text, "0123456789") : 0;
    *volume = digits && digits < 10 && !text[digits] ? (double)strtol(text, NULL, 10) : text ? INFINITY : 0;
    if (text ? *volume < volumes : volumes == 1) return ZS_OK;
    if (volumes == 1) return ZS_FAIL(ZS_BAD_INPUT, "it has only one volume, so name no array");
    return ZS_FAIL(ZS_BAD_INPUT, "it has %.15g volumes; name one as the array, from \"0\" to \"%.15g\"",
                   volumes, volumes - 1);
}

/* Four bytes follow the header, and extensions may follow those. Some writers leave the offset at 0. */
static zs_status skip_to_volume(zs_stream *s, const header *h, const zs_field_options *options,
                                double volume) {
    const version *at = h->at;
    double start = at == &first ? real_at(h, at->vox_offset, 0) : (double)integer_at(h, at->vox_offset, 8);
    if (start == 0) start = (double)at->size + 4;
    if (!(start >= (double)at->size && start <= (double)s->most))
        return ZS_FAIL(ZS_BAD_INPUT, "at byte %zu, it says that its samples start at byte %g", at->vox_offset,
                       start);
    const size_t *counts = options->counts;
    start += volume * (double)(counts[0] * counts[1] * counts[2] * zs_sample_size(options->type));
    if (start > (double)s->most) return ZS_FAIL(ZS_BAD_INPUT, "it is too short to hold volume %g", volume);
    return zs_stream_read(s, NULL, (uint64_t)start - s->offset, "what comes before its samples");
}

zs_status zs_read_nifti(zs_stream *s, zs_field **out, const char *volume) {
    header h;
    zs_field_options options = zs_default_field_options();
    double steps[9], volumes = 0, number = 0;
    ZS_TRY(read_header(s, &h));
    ZS_TRY(read_type(&h, &options.type));
    ZS_TRY(read_counts(&h, options.counts, &volumes));
    ZS_TRY(place(&h, &options, steps));
    ZS_TRY(choose_volume(volume, volumes, &number));
    ZS_TRY(skip_to_volume(s, &h, &options, number));
    const bool swapped = h.big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    ZS_TRY(zs_stream_read_field(s, out, &options, NULL, steps, swapped));
    const double slope = real_at(&h, h.at->scl_slope, 0);
    if (slope == 0 || !isfinite(slope)) return ZS_OK; /* Both are in use for "not scaled". */
    const zs_status status = zs_field_rescale(*out, slope, real_at(&h, h.at->scl_slope, 1));
    return status == ZS_OK ? ZS_OK : ZS_FAIL(status, "at byte %zu, %s", h.at->scl_slope, zs_error_message());
}
