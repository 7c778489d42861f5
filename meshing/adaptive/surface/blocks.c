#include "meshing/adaptive/surface/blocks.h"

#include <math.h>
#include <string.h>

#include "base/heartbeat.h"

enum { MOST_PASSES = 200, MOST_BLOCKS = 48 };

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

/* Gives each vertex the block of the nearest seed, by a breadth-first search, so that the blocks have short
 * borders however long the triangles are. Each round has other seeds. A part without one joins the last seed
 * before it. */
static void grow_blocks(const zs_vertex_blocks *b, uint32_t live, uint32_t count, int round) {
    const zs_surface *s = b->surface;
    const double shift = fmod(0.618 * round, 1);
    uint32_t *queue = b->members, end = 0;
    for (uint32_t v = 0, rank = 0, seed = (uint32_t)(shift * live / count); v < s->vertex_count; v++) {
        b->block_of[v] = UNSEEN;
        if (s->first[v] == ZS_NONE || rank++ != seed) continue;
        b->block_of[v] = end;
        queue[end++] = v;
        seed = (uint32_t)((end + shift) * live / count);
    }
    for (uint32_t i = 0; i < end && count > 1; i++)
        for (uint32_t corner = s->first[queue[i]]; corner != ZS_NONE; corner = s->next[corner]) {
            const uint32_t next = s->vertices[zs_corner_after(corner)];
            if (b->block_of[next] != UNSEEN) continue;
            b->block_of[next] = b->block_of[queue[i]];
            queue[end++] = next;
        }
    for (uint32_t v = 0, last = 0; v < s->vertex_count; v++)
        if (s->first[v] != ZS_NONE) last = b->block_of[v] = b->block_of[v] == UNSEEN ? last : b->block_of[v];
}

/* Of two neighbours in different blocks, the one in the earlier block is shared. So the vertices of a
 * triangle that are not shared all belong to one block. */
static uint32_t partition(const zs_vertex_blocks *b, uint32_t least_size, int round) {
    const zs_surface *s = b->surface;
    uint32_t live = 0;
    for (uint32_t v = 0; v < s->vertex_count; v++) live += s->first[v] != ZS_NONE;
    const uint32_t count = live / least_size < MOST_BLOCKS ? 1 + live / least_size : MOST_BLOCKS;
    grow_blocks(b, live, count, round);
    const uint32_t *grown = memcpy(b->members, b->block_of, s->vertex_count * sizeof *b->members);
    for (uint32_t side = 0; side < 3 * s->triangle_count && count > 1; side++) {
        const uint32_t v = s->vertices[side];
        if (v != ZS_NONE && grown[v] < grown[s->vertices[zs_corner_after(side)]]) b->block_of[v] = ZS_SHARED;
    }
    memset(b->starts, 0, (count + 2) * sizeof *b->starts);
    for (uint32_t v = 0; v < s->vertex_count; v++)
        if (b->block_of[v] < UNSEEN) b->starts[b->block_of[v] + 2]++;
    for (uint32_t i = 0; i < count; i++) b->starts[i + 2] += b->starts[i + 1];
    for (uint32_t v = 0; v < s->vertex_count; v++)
        if (b->block_of[v] < UNSEEN) b->members[b->starts[b->block_of[v] + 1]++] = v;
    return count;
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
    ZS_TRY(allocate(b, MOST_BLOCKS));
    memset(b->states, b->on_seam ? ZS_SETTLED : ZS_DUE, b->surface->vertex_count);
    for (int round = 0; round < rounds; round++) {
        wake_seams(b);
        const uint32_t blocks = partition(b, round > 1 && round == rounds - 1 ? UINT32_MAX : size, round);
        ZS_TRY(zs_workers_run(b->workers, run_block, b, blocks));
        if (blocks == 1) break;
    }
    return ZS_OK;
}

zs_status zs_vertex_blocks_run(zs_vertex_blocks *b, uint32_t least_size, int rounds) {
    return release(b, run_rounds(b, least_size, rounds));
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
