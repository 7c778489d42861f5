/* Splits work into chunks. A short descent gives a coarse list, which is cut into ranges that are expected to
 * fit in memory. Each chunk descends from the root again, which is cheap and needs no saved state. A chunk
 * that does not fit is halved, and a single cell that does not fit gets a coarse list of its own.
 *
 * A team deals out equal shares of the list in rounds, so rank 0 can collect them in order while all work. */
#include "engine/partition/division.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/error.h"

enum {
    COARSE_CELLS = 8192, /* The length wanted of a coarse list. A team wants at least 256 per rank. */
    MIN_ROUNDS = 4,
    MAX_FILLING_CELLS = 1 << 27,
    MAX_FULL_MESH_CELLS = 1 << 22 /* A mesh spends a hundred times as long on each cell. */
};

/* Larger chunks are no faster, and take longer to allocate. */
#define MAX_HOST_BYTES 0x1p28
#define MAX_GPU_BYTES 0x1p33

/* The active list of a short descent, on the host. Every field before `keys` is broadcast to the team. */
typedef struct coarse_list {
    int level;
    uint64_t count, shares; /* The number of cells, and of the shares that are dealt out to ranks. */
    double expansion;       /* The expected number of last-level cells under each cell of the list. */
    bool full_mesh;         /* The work is a mesh, and every cell of this level is active. */
    zs_cell *keys;
} coarse_list;

typedef struct scheduler {
    zs_division *d;
    zs_backend *backend;
    int finest;         /* The deepest level at which the work can be split. */
    double chunk_cells; /* The number of last-level cells to aim for in a chunk. */
    double done, step;  /* The fraction of the work that is finished, and that of the current chunk. */
    coarse_list top;    /* The coarse list of the whole box. */
    double (*times)[ZS_LEVELS]; /* The milliseconds that each rank has spent on each level. */
    zs_options saved_options;
} scheduler;

bool zs_whole_begin(zs_engine *engine, double cell_bytes) {
    engine->cell_bytes = engine->options.flags & ZS_IN_PIECES ? cell_bytes : 0;
    engine->backend->memory.refused = false;
    return !engine->options.team;
}

static bool did_not_fit(const zs_backend *backend, zs_status status) {
    return backend->memory.refused && (status == ZS_LIMIT || status == ZS_OUT_OF_MEMORY);
}

bool zs_whole_end(zs_engine *engine, zs_status status) {
    engine->cell_bytes = 0;
    return engine->options.team ||
           (engine->options.flags & ZS_IN_PIECES && did_not_fit(engine->backend, status));
}

void zs_chunk_set_stats(zs_chunk *chunk, const zs_descent *descent) {
    for (int level = 0; level <= descent->level; level++) {
        chunk->stats[level] = descent->stats[level];
        chunk->stats[level].cells = descent->own_cells[level];
    }
}

/* ---- The coarse list. ---- */

static zs_status copy_list(const scheduler *w, const zs_descent *descent, coarse_list *c) {
    const zs_cell_list list = descent->lists[ZS_LIST_ACTIVE];
    const double before = descent->level ? (double)descent->stats[descent->level - 1].cells : 1;
    *c = (coarse_list){descent->level,
                       list.count,
                       1,
                       pow(fmax((double)list.count / fmax(before, 1), 1), w->d->level - descent->level),
                       w->d->halo && (double)list.count == zs_grid_cells(&w->d->engine->grid, descent->level),
                       calloc(list.count + 1, sizeof *c->keys)};
    if (!c->keys) return ZS_FAIL_MEMORY();
    if (list.count)
        return w->backend->ops->download(w->backend, c->keys, list.keys.data, list.count * sizeof *c->keys);
    c->count = 1;
    c->expansion = 1; /* An empty list still gets one chunk, which supplies the statistics. */
    return ZS_OK;
}

/* Descends at least one level below `within`. The caller frees c->keys, even on failure. */
static zs_status make_coarse_list(const scheduler *w, const zs_subtrees *within, coarse_list *c) {
    zs_engine *engine = w->d->engine;
    zs_descent descent = {.level = -1,
                          .rounding = w->d->rounding,
                          .allow_double_word = w->d->allow_double_word,
                          .keep_faces = w->d->halo > 0,
                          .only = within};
    const uint64_t wanted = (uint64_t)fmax(COARSE_CELLS, within ? 0 : 256.0 * engine->team.members);
    const int least = within ? within->level + 1 : 0;
    zs_status status = ZS_OK;
    w->backend->memory.refused = false;
    while (status == ZS_OK && descent.level < w->finest &&
           (descent.level < least ||
            (descent.stats[descent.level].cells && descent.stats[descent.level].cells < wanted)))
        status = zs_descent_step(engine, &descent, descent.level + 1, NULL);
    if (descent.level >= least && (status == ZS_OK || did_not_fit(w->backend, status)))
        status = copy_list(w, &descent, c);
    zs_descent_reset(w->backend, &descent);
    return status;
}

/* ---- Collecting results. ---- */

/* Fails early if the cells so far predict a total above the limit. Memory does not stop work in pieces, so a
 * list that still fills space at its last level has a lower limit, unless the caller has set one. */
static zs_status check_total(const scheduler *w) {
    const zs_division *d = w->d;
    const double cells = (double)d->stats[d->level].cells, expected = fmax(cells / w->done, cells);
    const double growth = d->level ? cells / fmax((double)d->stats[d->level - 1].cells, 1) : 0;
    const bool fills_space =
        d->engine->options.max_cells == ZS_DEFAULT_MAX_CELLS && zs_fills_space(growth, w->backend->dimension);
    const uint64_t most = !fills_space       ? d->engine->options.max_cells
                          : w->top.full_mesh ? MAX_FULL_MESH_CELLS
                                             : MAX_FILLING_CELLS;
    if (cells <= (double)most && (cells < ZS_MIN_CELLS_TO_FORECAST || expected <= 2 * (double)most))
        return ZS_OK;
    return ZS_FAIL(ZS_LIMIT,
                   "level %d would have about %.2g cells, past the limit of %" PRIu64 " cells: %s%s",
                   d->level, expected, most, zs_likely_cause(growth, w->backend->dimension),
                   fills_space ? "; to go on all the same, set the limit on cells" : "");
}

/* The message that precedes a chunk's parts. A header with weight 0 ends a share. */
typedef struct chunk_header {
    double weight; /* The chunk's fraction of the work. */
    zs_chunk chunk;
} chunk_header;

static zs_status accept_chunk(scheduler *w, int from, const chunk_header *header) {
    zs_division *d = w->d;
    for (int level = 0; level <= d->level; level++) {
        const zs_level_stats *part = &header->chunk.stats[level];
        zs_level_stats *sum = &d->stats[level];
        w->times[from][level] += part->ms;
        *sum = (zs_level_stats){level, part->precision, sum->cells + part->cells, sum->inside + part->inside,
                                fmax(sum->ms, w->times[from][level])};
    }
    w->done += header->weight;
    ZS_TRY(check_total(w));
    return d->take(d->context, &header->chunk);
}

static zs_status deliver(scheduler *w, const chunk_header *header) {
    const zs_engine *engine = w->d->engine;
    if (!engine->team.member) return header->weight > 0 ? accept_chunk(w, 0, header) : ZS_OK;
    chunk_header sent = *header;
    for (int i = 0; i < ZS_CHUNK_PARTS; i++) sent.chunk.parts[i] = NULL;
    ZS_TRY(zs_team_send(engine, 0, &sent, sizeof sent));
    for (int i = 0; i < ZS_CHUNK_PARTS; i++)
        ZS_TRY(zs_team_send(engine, 0, header->chunk.parts[i], header->chunk.sizes[i]));
    w->done += header->weight * engine->team.members;
    return ZS_OK;
}

static zs_status collect_share(scheduler *w, int from) {
    for (;;) {
        chunk_header header;
        ZS_TRY(zs_team_receive(w->d->engine, from, &header, sizeof header));
        if (header.weight == 0) return ZS_OK;
        void *parts[ZS_CHUNK_PARTS] = {NULL};
        zs_status status = ZS_OK;
        for (int i = 0; i < ZS_CHUNK_PARTS && status == ZS_OK; i++) {
            header.chunk.parts[i] = parts[i] = zs_host_allocate(header.chunk.sizes[i]);
            status = parts[i] ? zs_team_receive(w->d->engine, from, parts[i], header.chunk.sizes[i])
                              : ZS_FAIL_MEMORY();
        }
        if (status == ZS_OK) status = accept_chunk(w, from, &header);
        for (int i = 0; i < ZS_CHUNK_PARTS; i++) free(parts[i]);
        ZS_TRY(status);
    }
}

/* ---- Running chunks. ---- */

/* Returns the subtrees of list entries [begin, end). Consecutive ranges leave no gaps in key space, because
 * inside cells and cells of coarser levels must belong to some chunk too. */
static zs_subtrees subtrees_of(const scheduler *w, const zs_subtrees *within, const coarse_list *c,
                               uint64_t begin, uint64_t end) {
    const int bits = w->backend->dimension * (c->level - within->level);
    const zs_cell first = zs_morton_shift(within->first, bits),
                  last = zs_morton_shift(within->last + 1, bits) - 1;
    return (zs_subtrees){c->level, begin ? c->keys[begin] : first, end < c->count ? c->keys[end] - 1 : last,
                         w->d->halo ? w->finest : -1};
}

static zs_status run_range(scheduler *w, const zs_subtrees *within, coarse_list *c, uint64_t begin,
                           uint64_t end, double weight);

static zs_status run_within(scheduler *w, zs_subtrees within, double weight) {
    coarse_list c = {0};
    within.halo = -1;
    zs_status status = make_coarse_list(w, &within, &c);
    if (status == ZS_OK) status = run_range(w, &within, &c, 0, c.count, weight / (double)c.count);
    free(c.keys);
    return status;
}

/* Returns ZS_OK with *fits false if the chunk did not fit in memory but can be divided further. */
static zs_status run_chunk(scheduler *w, const zs_subtrees *only, double weight, bool divisible, bool *fits,
                           double *cells) {
    zs_division *d = w->d;
    chunk_header header = {.weight = weight};
    w->backend->memory.refused = false;
    w->step = weight;
    zs_status status = d->make(d->context, only, &header.chunk);
    *fits = !did_not_fit(w->backend, status);
    *cells = (double)header.chunk.stats[d->level].cells;
    w->step = 0;
    if (status == ZS_OK) status = deliver(w, &header);
    d->release(d->context);
    return !*fits && divisible ? ZS_OK : status;
}

/* Runs list entries [begin, end) in chunks. `weight` is the fraction of the work in each entry. */
static zs_status run_range(scheduler *w, const zs_subtrees *within, coarse_list *c, uint64_t begin,
                           uint64_t end, double weight) {
    for (double most = INFINITY; begin < end;) {
        const double left = (double)(end - begin), room = fmin(w->chunk_cells / c->expansion, most);
        const uint64_t count = (uint64_t)ceil(left / ceil(left / fmax(floor(room), 1)));
        const zs_subtrees only = subtrees_of(w, within, c, begin, begin + count);
        const bool deeper = c->level < w->finest;
        bool fits = false;
        double cells = 0;
        if (room >= 0.5 || !deeper)
            ZS_TRY(run_chunk(w, &only, weight * (double)count, count > 1 || deeper, &fits, &cells));
        if (!fits && count > 1) {
            most = (double)count / 2;
            w->chunk_cells *= 0.75;
            continue;
        }
        if (fits)
            c->expansion = fmax(fmax(cells / (double)count, c->expansion / 2), 1);
        else
            ZS_TRY(run_within(w, only, weight));
        begin += count;
        most *= 1.5;
    }
    return ZS_OK;
}

static zs_status broadcast_list(const scheduler *w, coarse_list *c) {
    const zs_engine *engine = w->d->engine;
    const double members = engine->team.members;
    if (!engine->team.member) {
        ZS_TRY(make_coarse_list(w, NULL, c));
        const double rounds =
            fmax(ceil((double)c->count * c->expansion / (0.8 * w->chunk_cells * members)), MIN_ROUNDS);
        if (members > 1) c->shares = (uint64_t)fmin(rounds * members, (double)c->count);
    }
    ZS_TRY(zs_team_broadcast(engine, c, offsetof(coarse_list, keys)));
    if (engine->team.member && !(c->keys = calloc(c->count, sizeof *c->keys))) return ZS_FAIL_MEMORY();
    return zs_team_broadcast(engine, c->keys, c->count * sizeof *c->keys);
}

static zs_status run_shares(scheduler *w, coarse_list *c) {
    const zs_engine *engine = w->d->engine;
    const zs_subtrees root = {0, 0, 0, -1};
    ZS_TRY(zs_team_check_same_job(engine, w->d->level));
    ZS_TRY(broadcast_list(w, c));
    if (c->full_mesh) c->expansion *= 8; /* This keeps the first chunk small, so a refusal comes quickly. */
    for (uint64_t share = 0; share < c->shares; share++) {
        const int member = (int)(share % (uint64_t)engine->team.members);
        if (member == engine->team.member) {
            ZS_TRY(run_range(w, &root, c, c->count * share / c->shares, c->count * (share + 1) / c->shares,
                             1 / (double)c->count));
            ZS_TRY(deliver(w, &(chunk_header){0}));
        } else if (!engine->team.member) {
            ZS_TRY(collect_share(w, member));
        }
    }
    return zs_team_broadcast(engine, w->d->stats, sizeof w->d->stats);
}

/* Converts the progress within a chunk to progress of the whole work, for the caller's callback. */
static bool report_whole(const zs_progress *part, void *user) {
    const scheduler *w = user;
    const double within =
        part->level == w->d->level && part->total ? (double)part->done / (double)part->total : 0;
    const uint64_t scale = 1000000;
    const zs_progress whole = {w->d->level, w->d->level,
                               (uint64_t)((double)scale * fmin(w->done + w->step * within / 2, 1)), scale};
    return w->saved_options.progress(&whole, w->saved_options.progress_user);
}

/* Ranks on one machine share its free memory, but a memory cap applies to each rank separately. */
static double chunk_bytes(const zs_engine *engine) {
    const double room =
        (double)zs_memory_room(engine->backend) / (engine->options.memory ? 1 : engine->team.neighbours);
    return fmin(room, engine->backend->can.host_memory ? MAX_HOST_BYTES : MAX_GPU_BYTES);
}

zs_status zs_divide(zs_division *d) {
    zs_engine *engine = d->engine;
    zs_backend *backend = engine->backend;
    zs_memory_trim(backend);
    const double bytes = chunk_bytes(engine);
    scheduler w = {d,
                   backend,
                   d->level > d->halo ? d->level - d->halo : 0,
                   0.6 * bytes / d->cell_bytes,
                   .times = calloc((size_t)engine->team.members, sizeof *w.times),
                   .saved_options = engine->options};
    if (!w.times) return ZS_FAIL_MEMORY();
    for (int level = 0; level <= d->level; level++) d->stats[level] = (zs_level_stats){.level = level};
    if (engine->options.progress) {
        engine->options.progress = report_whole;
        engine->options.progress_user = &w;
    }
    backend->memory.spare_limit = (uint64_t)bytes;
    const zs_status status = run_shares(&w, &w.top);
    backend->memory.spare_limit = 0;
    engine->options = w.saved_options;
    free(w.top.keys);
    free(w.times);
    return status;
}
