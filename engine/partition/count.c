/* Counts or visits a level in pieces, without ever holding its whole list. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "engine/partition/division.h"

typedef struct counting {
    zs_engine *engine;
    int level;
    zs_descent descent;
    uint64_t digest, sum, cells; /* The current chunk's digest, and the totals of digests and cells. */
    zs_cell_visitor visit;       /* NULL when counting. */
    void *user, *copy;
    zs_list list;
} counting;

static zs_status make(void *context, const zs_subtrees *only, zs_chunk *chunk) {
    counting *c = context;
    zs_backend *backend = c->engine->backend;
    const zs_descent *own = &c->engine->descent;
    c->descent = (zs_descent){.level = -1,
                              .rounding = own->rounding,
                              .keep_inside = own->keep_inside,
                              .allow_double_word = true,
                              .only = only};
    while (c->descent.level < c->level) ZS_TRY(zs_descent_step(c->engine, &c->descent, c->level, NULL));
    zs_chunk_set_stats(chunk, &c->descent);
    const zs_cell_list list = c->descent.lists[c->list];
    chunk->sizes[0] = c->visit ? list.count * sizeof(zs_cell) : sizeof c->digest;
    if (c->visit) return zs_memory_on_host(backend, list.keys, chunk->sizes[0], &c->copy, &chunk->parts[0]);
    chunk->parts[0] = &c->digest;
    return backend->ops->digest(backend, list.keys.data, list.count, &c->digest);
}

static void release(void *context) {
    counting *c = context;
    zs_descent_reset(c->engine->backend, &c->descent);
    free(c->copy);
    c->copy = NULL;
}

static zs_status take(void *context, const zs_chunk *chunk) {
    counting *c = context;
    if (!c->visit) {
        c->sum += *(const uint64_t *)chunk->parts[0];
        c->cells += chunk->stats[c->level].cells;
        if (c->level != c->engine->grid.level) return ZS_OK;
        return zs_check_cell_count(c->engine, ZS_CONTENT_CELLS, c->cells);
    }
    const uint64_t count = chunk->sizes[0] / sizeof(zs_cell);
    for (uint64_t done = 0; done < count; done += ZS_VISIT_BATCH)
        ZS_TRY(c->visit((const zs_cell *)chunk->parts[0] + done,
                        count - done < ZS_VISIT_BATCH ? count - done : ZS_VISIT_BATCH, c->user));
    return ZS_OK;
}

static zs_division division_of(counting *c) {
    return (zs_division){c->engine, c->level, c->engine->descent.rounding,
                         true,      0,        zs_list_cell_bytes(c->engine),
                         make,      release,  take,
                         c,         {{0}}};
}

zs_status zs_count_in_pieces(zs_engine *engine, int level) {
    counting c = {engine, level, .list = ZS_LIST_ACTIVE};
    zs_division division = division_of(&c);
    zs_engine_reset(engine);
    ZS_TRY(zs_divide(&division));
    ZS_TRY(zs_team_broadcast(engine, &c.sum, sizeof c.sum));
    memcpy(engine->descent.stats, division.stats, sizeof division.stats);
    engine->descent.level = level;
    engine->listless = true;
    engine->digest = c.sum;
    return ZS_OK;
}

zs_status zs_visit_in_pieces(zs_engine *engine, zs_list list, zs_cell_visitor visit, void *user) {
    counting c = {engine, engine->descent.level, .visit = visit, .user = user, .list = list};
    zs_division division = division_of(&c);
    return zs_divide(&division);
}
