/* A short descent measures where the cells are. Its list is cut into runs that are expected to fit, and each
 * is then done from the root, which costs little beside the deep levels and needs no state to be kept. A run
 * that does not fit is halved, and one cell that does not is measured again within itself.
 *
 * A team deals out equal shares of the list in rounds, so that member 0 can take them in order while all
 * work. */
#include "engine/partition/division.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/error.h"

enum {
    MEASURED_CELLS = 8192, /* of the short descent, and at least 256 for each member */
    LEAST_ROUNDS = 4,
    MOST_FILLING_CELLS = 1 << 27,
    MOST_BLIND_CELLS = 1 << 22 /* a mesh spends a hundred times as long on each cell */
};

/* Larger pieces are no quicker, and take longer to allocate. */
#define MOST_HOST_BYTES 0x1p28
#define MOST_GPU_BYTES 0x1p33

/* The short descent's list. */
typedef struct chart {
    int level;
    uint64_t count, shares;
    double yield; /* how many cells of the last level each is expected to have */
    bool blind;   /* it is for a mesh, and has every cell of its level */
    zs_cell *keys;
} chart;

typedef struct dividing {
    zs_division *d;
    zs_backend *backend;
    int finest;                 /* the deepest level at which pieces can part */
    double piece_cells;         /* how many a piece should have */
    double done, step;          /* the share of the work that is behind, and that of the present piece */
    bool blind;                 /* as the first chart is */
    double (*times)[ZS_LEVELS]; /* of each member */
    zs_options callers;
} dividing;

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

void zs_parcel_take_stats(zs_parcel *parcel, const zs_descent *descent) {
    for (int level = 0; level <= descent->level; level++) {
        parcel->stats[level] = descent->stats[level];
        parcel->stats[level].cells = descent->own_cells[level];
    }
}

/* ---- Measuring. ---- */

static zs_status copy_list(const dividing *w, const zs_descent *descent, chart *c) {
    const zs_cell_list list = descent->lists[ZS_LIST_ACTIVE];
    const double before = descent->level ? (double)descent->stats[descent->level - 1].cells : 1;
    *c = (chart){descent->level,
                 list.count,
                 1,
                 pow(fmax((double)list.count / fmax(before, 1), 1), w->d->level - descent->level),
                 w->d->halo && (double)list.count == zs_grid_cells(&w->d->engine->grid, descent->level),
                 calloc(list.count + 1, sizeof *c->keys)};
    if (!c->keys) return ZS_FAIL_MEMORY();
    if (list.count)
        return w->backend->ops->download(w->backend, c->keys, list.keys.data, list.count * sizeof *c->keys);
    c->count = 1;
    c->yield = 1; /* there is still a piece, for its figures */
    return ZS_OK;
}

/* Goes at least a level below `within`. The caller frees the keys, also on failure. */
static zs_status measure(const dividing *w, const zs_subtrees *within, chart *c) {
    zs_engine *engine = w->d->engine;
    zs_descent descent = {.level = -1,
                          .rounding = w->d->rounding,
                          .widens = w->d->widens,
                          .keep_faces = w->d->halo > 0,
                          .only = within};
    const uint64_t wanted = (uint64_t)fmax(MEASURED_CELLS, within ? 0 : 256.0 * engine->team.members);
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

/* ---- Parcels. ---- */

/* Refuses early, as a whole descent does, if the cells so far point past the limit. Memory no longer stops a
 * list that still fills space at its last level, so that has a lower limit unless the caller has set one. */
static zs_status check_total(const dividing *w) {
    const zs_division *d = w->d;
    const double cells = (double)d->stats[d->level].cells, expected = fmax(cells / w->done, cells);
    const double growth = d->level ? cells / fmax((double)d->stats[d->level - 1].cells, 1) : 0;
    const bool hopeless =
        d->engine->options.max_cells == ZS_DEFAULT_MAX_CELLS && zs_fills_space(growth, w->backend->dimension);
    const uint64_t most = !hopeless  ? d->engine->options.max_cells
                          : w->blind ? MOST_BLIND_CELLS
                                     : MOST_FILLING_CELLS;
    if (cells <= (double)most && (cells < ZS_TELLING_COUNT || expected <= 2 * (double)most)) return ZS_OK;
    return ZS_FAIL(ZS_LIMIT,
                   "level %d would have about %.2g cells, past the limit of %" PRIu64 " cells: %s%s",
                   d->level, expected, most, zs_likely_cause(growth, w->backend->dimension),
                   hopeless ? "; to go on all the same, set the limit on cells" : "");
}

/* What goes before a parcel's parts. One with no weight ends a share. */
typedef struct label {
    double weight; /* its share of the work */
    zs_parcel parcel;
} label;

static zs_status accept_parcel(dividing *w, int from, const label *l) {
    zs_division *d = w->d;
    for (int level = 0; level <= d->level; level++) {
        const zs_level_stats *part = &l->parcel.stats[level];
        zs_level_stats *sum = &d->stats[level];
        w->times[from][level] += part->ms;
        *sum = (zs_level_stats){level, part->precision, sum->cells + part->cells, sum->inside + part->inside,
                                fmax(sum->ms, w->times[from][level])};
    }
    w->done += l->weight;
    ZS_TRY(check_total(w));
    return d->take(d->context, &l->parcel);
}

static zs_status deliver(dividing *w, const label *l) {
    const zs_engine *engine = w->d->engine;
    if (!engine->team.member) return l->weight > 0 ? accept_parcel(w, 0, l) : ZS_OK;
    label sent = *l;
    for (int i = 0; i < ZS_PARCEL_PARTS; i++) sent.parcel.parts[i] = NULL;
    ZS_TRY(zs_team_send(engine, 0, &sent, sizeof sent));
    for (int i = 0; i < ZS_PARCEL_PARTS; i++)
        ZS_TRY(zs_team_send(engine, 0, l->parcel.parts[i], l->parcel.sizes[i]));
    w->done += l->weight * engine->team.members;
    return ZS_OK;
}

static zs_status collect_share(dividing *w, int from) {
    for (;;) {
        label l;
        ZS_TRY(zs_team_receive(w->d->engine, from, &l, sizeof l));
        if (l.weight == 0) return ZS_OK;
        void *parts[ZS_PARCEL_PARTS] = {NULL};
        zs_status status = ZS_OK;
        for (int i = 0; i < ZS_PARCEL_PARTS && status == ZS_OK; i++) {
            l.parcel.parts[i] = parts[i] = zs_host_allocate(l.parcel.sizes[i]);
            status = parts[i] ? zs_team_receive(w->d->engine, from, parts[i], l.parcel.sizes[i])
                              : ZS_FAIL_MEMORY();
        }
        if (status == ZS_OK) status = accept_parcel(w, from, &l);
        for (int i = 0; i < ZS_PARCEL_PARTS; i++) free(parts[i]);
        ZS_TRY(status);
    }
}

/* ---- Pieces. ---- */

/* The runs of a chart leave no gaps, because inside cells and those of higher levels belong to some piece
 * too. */
static zs_subtrees subtrees_of(const dividing *w, const zs_subtrees *within, const chart *c, uint64_t begin,
                               uint64_t end) {
    const int bits = w->backend->dimension * (c->level - within->level);
    const zs_cell first = zs_morton_shift(within->first, bits),
                  last = zs_morton_shift(within->last + 1, bits) - 1;
    return (zs_subtrees){c->level, begin ? c->keys[begin] : first, end < c->count ? c->keys[end] - 1 : last,
                         w->d->halo ? w->finest : -1};
}

static zs_status run_chart(dividing *w, const zs_subtrees *within, chart *c, uint64_t begin, uint64_t end,
                           double weight);

static zs_status run_within(dividing *w, zs_subtrees within, double weight) {
    chart c = {0};
    within.halo = -1;
    zs_status status = measure(w, &within, &c);
    if (status == ZS_OK) status = run_chart(w, &within, &c, 0, c.count, weight / (double)c.count);
    free(c.keys);
    return status;
}

/* *fits is false, with ZS_OK, if it did not but a smaller one might. */
static zs_status run_piece(dividing *w, const zs_subtrees *only, double weight, bool divisible, bool *fits,
                           double *cells) {
    zs_division *d = w->d;
    label l = {.weight = weight};
    w->backend->memory.refused = false;
    w->step = weight;
    zs_status status = d->make(d->context, only, &l.parcel);
    *fits = !did_not_fit(w->backend, status);
    *cells = (double)l.parcel.stats[d->level].cells;
    w->step = 0;
    if (status == ZS_OK) status = deliver(w, &l);
    d->release(d->context);
    return !*fits && divisible ? ZS_OK : status;
}

/* Each of the chart's cells has that weight. */
static zs_status run_chart(dividing *w, const zs_subtrees *within, chart *c, uint64_t begin, uint64_t end,
                           double weight) {
    for (double most = INFINITY; begin < end;) {
        const double left = (double)(end - begin), room = fmin(w->piece_cells / c->yield, most);
        const uint64_t count = (uint64_t)ceil(left / ceil(left / fmax(floor(room), 1)));
        const zs_subtrees only = subtrees_of(w, within, c, begin, begin + count);
        const bool deeper = c->level < w->finest;
        bool fits = false;
        double cells = 0;
        if (room >= 0.5 || !deeper)
            ZS_TRY(run_piece(w, &only, weight * (double)count, count > 1 || deeper, &fits, &cells));
        if (!fits && count > 1) {
            most = (double)count / 2;
            w->piece_cells *= 0.75;
            continue;
        }
        if (fits)
            c->yield = fmax(fmax(cells / (double)count, c->yield / 2), 1);
        else
            ZS_TRY(run_within(w, only, weight));
        begin += count;
        most *= 1.5;
    }
    return ZS_OK;
}

static zs_status share_chart(const dividing *w, chart *c) {
    const zs_engine *engine = w->d->engine;
    const double members = engine->team.members;
    if (!engine->team.member) {
        ZS_TRY(measure(w, NULL, c));
        const double rounds =
            fmax(ceil((double)c->count * c->yield / (0.8 * w->piece_cells * members)), LEAST_ROUNDS);
        if (members > 1) c->shares = (uint64_t)fmin(rounds * members, (double)c->count);
    }
    ZS_TRY(zs_team_tell(engine, c, offsetof(chart, keys)));
    if (engine->team.member && !(c->keys = calloc(c->count, sizeof *c->keys))) return ZS_FAIL_MEMORY();
    return zs_team_tell(engine, c->keys, c->count * sizeof *c->keys);
}

static zs_status run_shares(dividing *w, chart *c) {
    const zs_engine *engine = w->d->engine;
    const zs_subtrees root = {0, 0, 0, -1};
    ZS_TRY(zs_team_agree(engine, w->d->level));
    ZS_TRY(share_chart(w, c));
    w->blind = c->blind;
    if (c->blind) c->yield *= 8; /* a small first piece, for a quick refusal */
    for (uint64_t share = 0; share < c->shares; share++) {
        const int member = (int)(share % (uint64_t)engine->team.members);
        if (member == engine->team.member) {
            ZS_TRY(run_chart(w, &root, c, c->count * share / c->shares, c->count * (share + 1) / c->shares,
                             1 / (double)c->count));
            ZS_TRY(deliver(w, &(label){0}));
        } else if (!engine->team.member) {
            ZS_TRY(collect_share(w, member));
        }
    }
    return zs_team_tell(engine, w->d->stats, sizeof w->d->stats);
}

/* The caller hears of the whole, and not of each piece's levels. */
static bool report_whole(const zs_progress *part, void *user) {
    const dividing *w = user;
    const double within =
        part->level == w->d->level && part->total ? (double)part->done / (double)part->total : 0;
    const uint64_t scale = 1000000;
    const zs_progress whole = {w->d->level, w->d->level,
                               (uint64_t)((double)scale * fmin(w->done + w->step * within / 2, 1)), scale};
    return w->callers.progress(&whole, w->callers.progress_user);
}

/* Free memory is shared with the neighbours. A cap is each member's own. */
static double piece_bytes(const zs_engine *engine) {
    const double room =
        (double)zs_memory_room(engine->backend) / (engine->options.memory ? 1 : engine->team.neighbours);
    return fmin(room, engine->backend->can.host_memory ? MOST_HOST_BYTES : MOST_GPU_BYTES);
}

zs_status zs_divide(zs_division *d) {
    zs_engine *engine = d->engine;
    zs_backend *backend = engine->backend;
    zs_memory_trim(backend);
    const double bytes = piece_bytes(engine);
    dividing w = {d,
                  backend,
                  d->level > d->halo ? d->level - d->halo : 0,
                  0.6 * bytes / d->cell_bytes,
                  .times = calloc((size_t)engine->team.members, sizeof *w.times),
                  .callers = engine->options};
    if (!w.times) return ZS_FAIL_MEMORY();
    for (int level = 0; level <= d->level; level++) d->stats[level] = (zs_level_stats){.level = level};
    if (engine->options.progress) {
        engine->options.progress = report_whole;
        engine->options.progress_user = &w;
    }
    backend->memory.hoard = (uint64_t)bytes;
    chart c = {0};
    const zs_status status = run_shares(&w, &c);
    backend->memory.hoard = 0;
    engine->options = w.callers;
    free(c.keys);
    free(w.times);
    return status;
}
