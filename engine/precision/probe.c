/* Where f is close to linear, the cells that stay are those whose centre value is within the radius of their
 * enclosure, so their number is in proportion to that radius. The mean of 1 - wide width / narrow width over
 * the active cells is then the share of them that is due to rounding. Each term is at most 1, so a small
 * sample gives it well. No proof rests on anything here. */
#include "engine/precision/probe.h"

#include <stdlib.h>

#include "base/error.h"
#include "engine/backend/host.h"
#include "engine/precision/double_word/run.h"

enum { GLANCED_CELLS = 8 };

typedef struct candidate {
    zs_cell key;
    double weight, rounding; /* the latter as a share of its width */
} candidate;

struct zs_scout {
    zs_engine trial; /* in the narrow precision; its descent's list is `cells` */
    zs_precision wide;
    size_t room;
    bool thinned;
    zs_cell cells[ZS_SCOUT_MOST_CELLS];
    double weights[ZS_SCOUT_MOST_CELLS];
    candidate candidates[8 * ZS_SCOUT_MOST_CELLS];
    zs_enclosure enclosures[2][8 * ZS_SCOUT_MOST_CELLS]; /* of each child of each cell: narrow, then wide */
};

zs_status zs_scout_create(zs_scout **out, const zs_engine *engine, zs_precision narrow, zs_precision wide,
                          size_t room) {
    zs_scout *scout = *out = calloc(1, sizeof *scout);
    if (!scout) return ZS_FAIL_MEMORY();
    scout->wide = wide;
    scout->room = room < ZS_SCOUT_MOST_CELLS ? room : ZS_SCOUT_MOST_CELLS;

    zs_engine *trial = &scout->trial;
    trial->options = zs_default_options();
    trial->options.forms = engine->options.forms;
    trial->options.precision = narrow;
    trial->options.device = ZS_HOST;
    trial->options.threads = 1;
    trial->grid = engine->grid;
    trial->kind = engine->kind;
    trial->prunable.seed.cost = engine->prunable.seed.cost;
    trial->descent.level = -1;
    trial->descent.lists[ZS_LIST_ACTIVE] = (zs_cell_list){{scout->cells, sizeof scout->cells}, 1};
    scout->weights[0] = 1;
    ZS_TRY(
        zs_backend_create(&trial->backend, engine->backend->model, trial->grid.dimension, &trial->options));
    return zs_backend_set_constants(trial->backend, &engine->settings);
}

void zs_scout_destroy(zs_scout *scout) {
    if (!scout) return;
    if (scout->trial.backend) {
        zs_pruning_release(&scout->trial.descent.pruning, scout->trial.backend);
        zs_prunable_release(&scout->trial.prunable, scout->trial.backend);
    }
    zs_backend_drop(scout->trial.backend);
    free(scout);
}

/* From 0 to 1, and unrelated to that of any other seed. */
static double fraction(uint64_t seed) {
    return (double)(zs_cell_mix(seed) >> 11) * 0x1p-53;
}

static zs_batch batch_in(const zs_scout *scout, int level, zs_precision precision) {
    zs_method method = zs_plan_cells(&scout->trial, level, ZS_ROUNDING_EMULATED);
    method.precision = precision;
    return zs_descent_batch(&scout->trial, &scout->trial.descent, level, method);
}

/* Few parents share a region's tape, so those take one SIMD vector at a time. */
static zs_status enclose_children(zs_backend *backend, const zs_batch *batch, zs_enclosure *enclosures) {
    zs_host_job job;
    ZS_TRY(zs_host_prepare(backend, batch->method, &job));
    zs_evaluator e = job.first;
    zs_stencil one_vector;
    if (batch->regions.seed || batch->count < 32) {
        zs_stencil_init(&one_vector, 2, e.dimension, 1 << e.dimension);
        e.children = &one_vector;
    }
    for (uint64_t begin = 0, end; begin < batch->count; begin = end) {
        end = zs_host_take_program(&e, batch, begin, batch->count);
        job.interpreter->enclose(&e, &batch->frame, batch->parents + begin, end - begin,
                                 enclosures + (begin << e.dimension));
    }
    return ZS_OK;
}

static uint8_t active_children(const zs_scout *scout, const zs_batch *batch, size_t parent) {
    const int dimension = scout->trial.grid.dimension, level = scout->trial.descent.level;
    unsigned verdicts = 0;
    if (zs_is_settled(batch->regions, level))
        verdicts = zs_settled_verdicts(batch->regions, dimension, scout->cells[parent], level);
    else
        for (unsigned child = 0; child < 1u << dimension; child++)
            verdicts |= zs_enclosure_verdict(scout->enclosures[0][parent << dimension | child]) << child;
    uint8_t active = 0;
    zs_store_verdicts(&batch->frame, dimension, scout->cells[parent], false, verdicts, &active, NULL);
    return active;
}

/* A negative cell stays only for the edge of f's domain, which its width says nothing of. An overflow or a
 * pole leaves no widths to compare. */
static double rounding_share(zs_enclosure narrow, zs_enclosure wide) {
    if (narrow.hi < 0) return zs_enclosure_verdict(wide) != 0;
    const double width = zs_width(narrow);
    return width > 0 && isfinite(width) ? fmax(1 - zs_width(wide) / width, -1) : 0;
}

/* Lists the active children as candidates, and returns how many they are. */
static size_t gather(zs_scout *scout, const zs_batch *batch, zs_sighting *seen) {
    const int dimension = scout->trial.grid.dimension;
    size_t count = 0;
    double total = 0;
    for (size_t parent = 0; parent < batch->count; parent++)
        for (unsigned rest = active_children(scout, batch, parent); rest; rest &= rest - 1) {
            const size_t child = zs_lowest_bit(rest), at = parent << dimension | child;
            candidate *c = &scout->candidates[count++];
            *c = (candidate){scout->cells[parent] << dimension | child, scout->weights[parent], 0};
            total += c->weight;
            if (!seen->compared) continue;
            c->rounding = rounding_share(scout->enclosures[0][at], scout->enclosures[1][at]);
            seen->by_width += c->weight * c->rounding;
            if (zs_enclosure_verdict(scout->enclosures[1][at])) {
                seen->by_verdict += c->weight;
                seen->discarded++;
            }
        }
    if (count) {
        seen->by_width /= total;
        seen->by_verdict /= total;
    }
    return count;
}

/* Cells with more than the mean rounding get up to half of the draws, so that a small part of the surface
 * with large errors stays in sight. */
static double appeal(const candidate *c, double mean) {
    return mean > 0 ? c->weight * fmax(c->rounding / mean, 1) : c->weight;
}

/* Stratified sampling: one draw from each of `room` equal stretches of the candidates' summed appeal. A
 * cell's weight is multiplied by its draws over their expected number, which keeps weighted sums unbiased. */
static size_t thin(zs_scout *scout, size_t count, int level, double mean) {
    const candidate *c = scout->candidates;
    if (count <= scout->room) {
        for (size_t i = 0; i < count; i++) {
            scout->cells[i] = c[i].key;
            scout->weights[i] = c[i].weight;
        }
        return count;
    }
    scout->thinned = true;
    double total = 0, reached = appeal(c, mean);
    for (size_t i = 0; i < count; i++) total += appeal(&c[i], mean);
    const double stretch = total / (double)scout->room;
    size_t kept = 0;
    for (size_t draw = 0, i = 0; draw < scout->room; draw++) {
        const double at = stretch * ((double)draw + fraction((uint64_t)level << 32 | draw));
        while (reached < at && i + 1 < count) reached += appeal(&c[++i], mean);
        if (!kept || scout->cells[kept - 1] != c[i].key) {
            scout->cells[kept] = c[i].key;
            scout->weights[kept++] = 0;
        }
        scout->weights[kept - 1] += c[i].weight * stretch / appeal(&c[i], mean);
    }
    return kept;
}

zs_status zs_scout_step(zs_scout *scout, zs_sighting *seen) {
    zs_engine *trial = &scout->trial;
    zs_cell_list *list = &trial->descent.lists[ZS_LIST_ACTIVE];
    const int level = trial->descent.level + 1;
    *seen = (zs_sighting){.level = level, .cells = scout->cells, .weights = scout->weights};
    if (level == 0 && trial->prunable.seed.cost)
        ZS_TRY(zs_prunable_init(&trial->prunable, trial->backend, trial->prunable.seed.cost));
    if (list->count) {
        ZS_TRY(zs_descent_prune(trial, &trial->descent, level));
        const zs_batch narrow = batch_in(scout, level, trial->options.precision);
        const bool settled = zs_is_settled(narrow.regions, level - 1);
        if (!settled) ZS_TRY(enclose_children(trial->backend, &narrow, scout->enclosures[0]));
        seen->compared = !settled && scout->wide != trial->options.precision;
        if (seen->compared) {
            const zs_batch wide = batch_in(scout, level, scout->wide);
            ZS_TRY(enclose_children(trial->backend, &wide, scout->enclosures[1]));
        }
        const size_t candidates = gather(scout, &narrow, seen);
        list->count = thin(scout, candidates, level, fmax(seen->by_width, 0));
    }
    trial->descent.level = level;
    seen->count = list->count;
    seen->whole = !scout->thinned;
    seen->compared &= seen->count > 0;
    return ZS_OK;
}

zs_status zs_scout_glance(zs_scout *scout, int level, double *widening) {
    const zs_engine *trial = &scout->trial;
    const zs_grid *grid = &trial->grid;
    zs_free_box boxes[2][GLANCED_CELLS] = {0};
    for (uint64_t i = 0; i < GLANCED_CELLS; i++)
        for (int axis = 0; axis < grid->dimension; axis++) {
            /* One in each octant. */
            const double part = ((double)(i >> axis & 1) + fraction(3 * i + (uint64_t)axis)) / 2;
            const double lo = (1 - part) * grid->lo[axis].lo + part * grid->hi[axis].hi,
                         hi = lo + ldexp(grid->root[axis].hi, -level);
            const zs_constant32 outer = zs_constant32_from((zs_enclosure){lo, hi, 0});
            boxes[0][i].lo[axis] = outer.lo;
            boxes[0][i].hi[axis] = outer.hi;
            boxes[1][i].lo[axis] = lo;
            boxes[1][i].hi[axis] = hi;
        }
    zs_method method = zs_plan_cells(trial, level, ZS_ROUNDING_EMULATED);
    for (int wide = 0; wide < 2; wide++) {
        zs_host_job job;
        method.precision = wide ? ZS_PRECISION_F64 : ZS_PRECISION_F32;
        ZS_TRY(zs_host_prepare(trial->backend, method, &job));
        job.interpreter->boxes(&job.first, boxes[wide], GLANCED_CELLS);
    }
    *widening = -INFINITY;
    for (int i = 0; i < GLANCED_CELLS; i++)
        if (!(boxes[1][i].f.flags & SVNA_NOWHERE_DEFINED)) /* fmax passes over a NaN */
            *widening = fmax(*widening, zs_width(boxes[0][i].f) / zs_width(boxes[1][i].f) - 1);
    if (*widening == -INFINITY) *widening = INFINITY; /* nothing was learned */
    return ZS_OK;
}
