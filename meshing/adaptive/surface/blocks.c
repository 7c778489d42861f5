#include "meshing/adaptive/surface/blocks.h"

#include <string.h>

#include "base/heartbeat.h"

enum { MOST_PASSES = 200 };

#define UNSEEN (UINT32_MAX - 1)

static zs_status run_block(void *context, uint32_t block, int worker) {
    const zs_vertex_blocks *b = context;
    uint32_t *members = b->members + b->starts[block], count = b->starts[block + 1] - b->starts[block];
    bool any_due = true;
    for (int pass = 0; any_due && pass < MOST_PASSES; pass++) {
        for (uint32_t i = 0; i < count; i++) {
            if (b->states[members[i]] != ZS_DUE) continue;
            b->states[members[i]] = ZS_SETTLED;
            if (worker == 0) ZS_TRY(zs_heartbeat_at(i));
            zs_star star;
            if (zs_surface_star(b->surface, members[i], &star))
                ZS_TRY(b->visit(b->context, worker, &star, pass));
        }
        any_due = false;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            if (b->surface->first[members[i]] == ZS_NONE) continue;
            if (b->states[members[i]] == ZS_WAITING) b->states[members[i]] = ZS_DUE;
            any_due |= b->states[members[i]] == ZS_DUE;
            members[kept++] = members[i];
        }
        count = kept;
    }
    return ZS_OK;
}

/* Divides the triangles into blocks of that many live ones, after a first block of `lead`. */
static uint32_t partition(const zs_vertex_blocks *b, uint32_t size, uint32_t lead) {
    const zs_surface *s = b->surface;
    uint32_t blocks = 1, room = lead;
    for (uint32_t v = 0; v < s->vertex_count; v++) b->block_of[v] = UNSEEN;
    for (uint32_t t = 0; t < s->triangle_count; t++) {
        const uint32_t *v = zs_surface_triangle(s, t);
        if (v[0] == ZS_NONE) continue;
        if (!room--) {
            room = size - 1;
            blocks++;
        }
        for (int k = 0; k < 3; k++)
            b->block_of[v[k]] =
                b->block_of[v[k]] == UNSEEN || b->block_of[v[k]] == blocks - 1 ? blocks - 1 : ZS_SHARED;
    }
    memset(b->starts, 0, (blocks + 2) * sizeof *b->starts);
    for (uint32_t v = 0; v < s->vertex_count; v++)
        if (b->block_of[v] < UNSEEN) b->starts[b->block_of[v] + 2]++;
    for (uint32_t i = 0; i < blocks; i++) b->starts[i + 2] += b->starts[i + 1];
    for (uint32_t v = 0; v < s->vertex_count; v++)
        if (b->block_of[v] < UNSEEN) b->members[b->starts[b->block_of[v] + 1]++] = v;
    return blocks;
}

/* Wakes the vertices that the blocks kept from being treated: the shared ones and their neighbours. */
static void wake_seams(const zs_vertex_blocks *b) {
    const zs_surface *s = b->surface;
    for (uint32_t v = 0; v < s->vertex_count; v++) {
        if (!zs_vertex_is_shared(b, v)) continue;
        b->states[v] = ZS_DUE;
        for (uint32_t corner = s->first[v]; corner != ZS_NONE; corner = s->next[corner])
            b->states[s->vertices[zs_corner_after(corner)]] = ZS_DUE;
    }
}

static zs_status allocate(zs_vertex_blocks *b, uint32_t most_blocks) {
    const size_t count = b->surface->vertex_count;
    b->states = malloc(count);
    b->block_of = malloc(count * sizeof *b->block_of);
    b->members = malloc(count * sizeof *b->members);
    b->starts = calloc((size_t)most_blocks + 4, sizeof *b->starts);
    if (!b->states || !b->block_of || !b->members || !b->starts) return ZS_FAIL_MEMORY();
    for (size_t v = 0; v < count; v++) b->block_of[v] = b->on_seam && b->on_seam[v] ? ZS_SHARED : 0;
    return ZS_OK;
}

static zs_status release(zs_vertex_blocks *b, zs_status status) {
    free(b->states);
    free(b->block_of);
    free(b->members);
    free(b->starts);
    return status;
}

static zs_status run_rounds(zs_vertex_blocks *b, uint32_t size, int rounds) {
    ZS_TRY(allocate(b, b->surface->triangle_count / size));
    memset(b->states, b->on_seam ? ZS_SETTLED : ZS_DUE, b->surface->vertex_count);
    for (int round = 0; round < rounds; round++) {
        wake_seams(b);
        const uint32_t blocks = round == 2 ? partition(b, UINT32_MAX, UINT32_MAX)
                                           : partition(b, size << round, size + round * size / 2);
        ZS_TRY(zs_workers_run(b->workers, run_block, b, blocks));
        if (blocks == 1) break;
    }
    return ZS_OK;
}

zs_status zs_vertex_blocks_run(zs_vertex_blocks *b, uint32_t triangles_per_block, int rounds) {
    return release(b, run_rounds(b, triangles_per_block, rounds));
}

static zs_status run_alone(zs_vertex_blocks *b, int worker) {
    ZS_TRY(allocate(b, 1));
    memset(b->states, ZS_DUE, b->surface->vertex_count);
    for (uint32_t v = 0; v < b->surface->vertex_count; v++)
        if (!zs_vertex_is_shared(b, v)) b->members[b->starts[1]++] = v;
    return run_block(b, 0, worker);
}

zs_status zs_vertex_blocks_run_alone(zs_vertex_blocks *b, int worker) {
    return release(b, run_alone(b, worker));
}
