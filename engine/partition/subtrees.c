/* Applies a range of subtrees to masks and lists, on the host. Only lists near the root are read whole. */
#include "engine/partition/subtrees.h"

#include "base/error.h"

enum { COPY_SIZE = 4096 };

static bool is_owned(const zs_subtrees *only, int dimension, zs_cell key, int level) {
    key = zs_morton_shift(key, dimension * (only->level - level));
    return key >= only->first && key <= only->last;
}

static bool overlaps(const zs_subtrees *only, int dimension, zs_cell key, int level) {
    const int bits = dimension * (only->level - level);
    if (bits <= 0) return is_owned(only, dimension, key, level);
    return key >= zs_morton_shift(only->first, -bits) && key <= zs_morton_shift(only->last, -bits);
}

/* Returns whether the cell or one of its 26 neighbours overlaps the subtrees. */
static bool borders(const zs_subtrees *only, zs_cell key, int level) {
    zs_cell near[3][3];
    for (int axis = 0; axis < 3; axis++) {
        const zs_cell bits = zs_morton_axis_bits(3, axis) & (((zs_cell)1 << 3 * level) - 1), own = key & bits;
        near[axis][0] = own;
        near[axis][1] = own ? zs_morton_step(own, bits, -1) : own;
        near[axis][2] = own != bits ? zs_morton_step(own, bits, 1) : own;
    }
    for (int way = 0; way < 27; way++)
        if (overlaps(only, 3, near[0][way % 3] | near[1][way / 3 % 3] | near[2][way / 9], level)) return true;
    return false;
}

static void clip_parent(const zs_subtrees *only, int dimension, zs_cell parent, int level, uint8_t *active,
                        uint8_t *inside, uint64_t *own) {
    for (unsigned rest = *active | *inside; rest; rest &= rest - 1) {
        const unsigned child = zs_lowest_bit(rest);
        const zs_cell key = parent << dimension | child;
        if (is_owned(only, dimension, key, level)) {
            *own += *active >> child & 1;
            continue;
        }
        *inside &= (uint8_t) ~(1u << child);
        if (!(only->halo < 0 ? overlaps(only, dimension, key, level) : borders(only, key, level)))
            *active &= (uint8_t) ~(1u << child);
    }
}

zs_status zs_subtrees_clip(zs_backend *backend, const zs_subtrees *only, const zs_batch *batch,
                           uint8_t *active, uint8_t *inside, uint64_t *own) {
    const zs_backend_ops *ops = backend->ops;
    const int level = zs_parent_level(&batch->frame) + 1;
    if (only->halo >= 0) inside = NULL;
    *own = 0;
    for (uint64_t done = 0; done < batch->count; done += COPY_SIZE) {
        const size_t count = batch->count - done < COPY_SIZE ? batch->count - done : COPY_SIZE;
        zs_cell keys[COPY_SIZE];
        uint8_t stays[COPY_SIZE], within[COPY_SIZE] = {0};
        ZS_TRY(ops->download(backend, keys, batch->parents + done, count * sizeof *keys));
        ZS_TRY(ops->download(backend, stays, active + done, count));
        if (inside) ZS_TRY(ops->download(backend, within, inside + done, count));
        for (size_t i = 0; i < count; i++)
            clip_parent(only, backend->dimension, keys[i], level, &stays[i], &within[i], own);
        ZS_TRY(ops->upload(backend, active + done, stays, count));
        if (inside) ZS_TRY(ops->upload(backend, inside + done, within, count));
    }
    return ZS_OK;
}

zs_status zs_subtrees_find(zs_backend *backend, const zs_subtrees *only, const zs_cell *keys, uint64_t count,
                           int level, uint64_t range[2]) {
    for (int end = 0; end < 2; end++) {
        range[end] = 0;
        for (uint64_t past = count; range[end] < past;) {
            const uint64_t middle = (range[end] + past) / 2;
            zs_cell key = 0;
            ZS_TRY(backend->ops->download(backend, &key, keys + middle, sizeof key));
            key = zs_morton_shift(key, backend->dimension * (only->level - level));
            if (end ? key <= only->last : key < only->first)
                range[end] = middle + 1;
            else
                past = middle;
        }
    }
    return ZS_OK;
}

zs_status zs_masks_count(zs_backend *backend, const uint8_t *masks, const uint8_t *excluded,
                         const uint64_t range[2], uint64_t *total) {
    *total = 0;
    for (uint64_t at = range[0]; at < range[1]; at += COPY_SIZE * sizeof(uint64_t)) {
        uint64_t words[COPY_SIZE] = {0}, others[COPY_SIZE] = {0};
        const size_t size = range[1] - at < sizeof words ? range[1] - at : sizeof words;
        ZS_TRY(backend->ops->download(backend, words, masks + at, size));
        if (excluded) ZS_TRY(backend->ops->download(backend, others, excluded + at, size));
        for (size_t i = 0; i < (size + 7) / 8; i++) *total += zs_popcount(words[i] & ~others[i]);
    }
    return ZS_OK;
}
