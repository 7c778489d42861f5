/* Expands masks of children into the next level's list of cells, and computes a list's digest. */
#include <string.h>

#include "base/error.h"
#include "engine/backend/cpu/cpu.h"

enum { GRAIN = 8192 };

typedef struct expansion {
    const zs_cell *parents;
    const uint8_t *masks;
    uint64_t *starts; /* The index of each range's first child, followed by the total. */
    zs_cell *children;
    uint32_t *first;
    int dimension;
} expansion;

ZS_CLONED static void count_range(void *context, uint64_t begin, uint64_t end, ZS_UNUSED int worker) {
    const expansion *x = context;
    uint64_t count = 0, i = begin;
    for (uint64_t eight; i + 8 <= end; i += 8) {
        memcpy(&eight, x->masks + i, sizeof eight);
        count += zs_popcount(eight);
    }
    for (; i < end; i++) count += zs_popcount(x->masks[i]);
    x->starts[begin / GRAIN + 1] = count;
}

ZS_CLONED static void write_range(void *context, uint64_t begin, uint64_t end, ZS_UNUSED int worker) {
    /* The positions of the set bits of each 4-bit number. */
    static const uint64_t bits[16][4] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                         {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                         {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    const expansion x = *(const expansion *)context;
    uint64_t at = x.starts[begin / GRAIN];
    const uint64_t stop = x.starts[begin / GRAIN + 1];
    for (uint64_t i = begin; i < end; i++) {
        const zs_cell key = x.parents[i] << x.dimension;
        const unsigned mask = x.masks[i];
        if (x.first) x.first[i] = (uint32_t)at;
        if (at + 8 > stop) {
            for (unsigned rest = mask; rest; rest &= rest - 1) x.children[at++] = key | zs_lowest_bit(rest);
            continue;
        }
        /* Writing four keys and keeping only some is cheaper than an unpredictable branch. */
        for (int c = 0; c < 4; c++) x.children[at + c] = key | bits[mask & 15][c];
        at += zs_popcount(mask & 15);
        for (int c = 0; c < 4; c++) x.children[at + c] = key | 4 | bits[mask >> 4][c];
        at += zs_popcount(mask >> 4);
    }
}

zs_status zs_cpu_expand(zs_backend *backend, const zs_cell *parents, uint64_t count, const uint8_t *masks,
                        zs_buffer *children, uint32_t *first, uint64_t *total) {
    const uint64_t ranges = (count + GRAIN - 1) / GRAIN;
    zs_buffer starts;
    ZS_TRY(zs_memory_take(backend, ranges + 1, sizeof(uint64_t), &starts));
    expansion x = {parents, masks, starts.data, NULL, first, backend->dimension};
    zs_host_for(backend, count, GRAIN, count_range, &x);
    x.starts[0] = 0;
    for (uint64_t range = 0; range < ranges; range++) x.starts[range + 1] += x.starts[range];
    *total = x.starts[ranges];
    const zs_status status = children ? zs_memory_take(backend, *total, sizeof(zs_cell), children) : ZS_OK;
    if (children && status == ZS_OK) {
        x.children = children->data;
        zs_host_for(backend, count, GRAIN, write_range, &x);
    }
    zs_memory_give(backend, &starts);
    return status;
}

typedef struct digest_work {
    const zs_cell *cells;
    uint64_t *sum;
} digest_work;

static void digest_range(void *context, uint64_t begin, uint64_t end, ZS_UNUSED int worker) {
    const digest_work *d = context;
    uint64_t sum = 0;
    for (uint64_t i = begin; i < end; i++) sum += zs_cell_mix(d->cells[i]);
    zs_atomic_add(d->sum, sum);
}

zs_status zs_cpu_digest(zs_backend *backend, const zs_cell *cells, uint64_t count, uint64_t *digest) {
    *digest = 0;
    zs_host_for(backend, count, 1 << 16, digest_range, &(digest_work){cells, digest});
    return ZS_OK;
}
