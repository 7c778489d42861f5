/* The first pass, which makes each sample's bit. Where the pyramid shows that a word's samples are all on one
 * side, they are not read. */
#include <string.h>

#include "base/clones.h"
#include "meshing/voxels/march.h"
#include "svna/convert.h"

/* Packs 64 bytes that are 0 or 1. The product moves each of 8 bytes' bits into its own top byte. */
static inline uint64_t pack(const uint8_t flags[64]) {
    uint64_t word = 0;
    for (size_t i = 0; i < 64; i += 8) {
        uint64_t eight;
        memcpy(&eight, flags + i, sizeof eight);
        if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) eight = __builtin_bswap64(eight);
        word |= eight * 0x0102040810204080u >> 56 << i;
    }
    return word;
}

/* The least number of the stored type that is not below a. */
static double stored_above(zs_stored_type type, double a) {
    return type == ZS_STORED_F32 ? svna_float_above(a) : type == ZS_STORED_F64 ? a : ceil(a);
}

/* The ends must be numbers of the stored type. */
static inline uint64_t compare(const zs_field_data *data, const double ends[2], size_t start, size_t count) {
    uint8_t flags[64] = {0};
#define COMPARE(code, T)                                                                                     \
    if (data->type == ZS_STORED_##code) {                                                                    \
        const T *samples = (const T *)(data + 1) + start, least = (T)ends[0], most = (T)ends[1];             \
        for (size_t i = 0; i < count; i++) flags[i] = (samples[i] >= least) & (samples[i] <= most);          \
    }
    ZS_STORED_TYPES(COMPARE)
    return pack(flags);
}

enum { HAS_SOLID = 1, HAS_SPACE = 2 };

static unsigned contents(const zs_threshold *t, size_t block) {
    const zs_field_data *data = zs_field_block(t->field);
    const bool is_full = zs_field_number(data, data->type, block) >= t->lo &&
                         zs_field_number(data, data->type, block + 1) <= t->hi &&
                         zs_field_number(data, data->type, block + 2) == 0;
    return (zs_threshold_meets(t, block, true) ? HAS_SOLID : 0) | (is_full ? 0 : HAS_SPACE);
}

ZS_CLONED static void sign_block(const zs_voxels *v, zs_threshold t, uint64_t *bits, size_t block_j,
                                 size_t block_k) {
    const zs_field_data *data = zs_field_block(t.field);
    /* A grid that is smaller than a block has its top block on a lower level. */
    const int top = zs_field_top_level(data);
    const zs_field_level blocks = zs_field_level_of(data, top < ZS_SIGN_LEVEL ? top : ZS_SIGN_LEVEL);
    const size_t j0 = block_j * ZS_SIGN_SIDE, k0 = block_k * ZS_SIGN_SIDE, length = v->counts[0];
    /* These matter only if the solid meets the samples' range. */
    const double ends[2] = {stored_above(data->type, fmax(t.lo, data->range32[0])),
                            -stored_above(data->type, -fmin(t.hi, data->range32[1]))};
    for (size_t w = 0; w < v->words; w++) {
        unsigned found = 0;
        for (size_t i = 64 * w / ZS_SIGN_SIDE; i < 64 * (w + 1) / ZS_SIGN_SIDE && i < blocks.counts[0]; i++)
            found |= contents(&t, zs_field_index(&blocks, i, block_j, block_k));
        const uint64_t all = zs_first_bits(length, w);
        for (size_t k = k0; k < k0 + ZS_SIGN_SIDE && k < v->counts[2]; k++)
            for (size_t j = j0; j < j0 + ZS_SIGN_SIDE && j < v->counts[1]; j++) {
                const size_t row = j + k * v->counts[1], start = row * length + 64 * w;
                bits[row * v->words + w] = found == HAS_SPACE   ? 0
                                           : found == HAS_SOLID ? all
                                           : all == UINT64_MAX  ? compare(data, ends, start, 64)
                                                                : compare(data, ends, start, length % 64);
            }
    }
}

void zs_voxels_sign(const zs_voxels *v, size_t block_j, size_t block_k) {
    sign_block(v, *v->t, v->bits, block_j, block_k);
    if (!v->above) return;
    const zs_threshold above = {v->t->field, .lo = nextafter(v->t->hi, INFINITY), .hi = INFINITY};
    sign_block(v, above, v->above, block_j, block_k);
}
