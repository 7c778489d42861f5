/* The precision probe. Where f is nearly linear, a cell is active if its centre value is within the radius of
 * its enclosure, so the number of active cells is proportional to that radius. The mean of 1 - wide width /
 * narrow width over the active cells is then the fraction that is due to rounding. Each term is at most 1, so
 * a small sample estimates the mean well. No proof depends on this file. */
#include "engine/precision/probe.h"

#include <stdlib.h>

#include "base/error.h"
#include "engine/backend/host.h"
#include "engine/precision/double_word/run.h"

enum { ESTIMATE_CELLS = 8 };

typedef struct candidate {
    zs_cell key;
    double weight, rounding; /* `rounding` is the fraction of its width that is due to rounding. */
} candidate;

struct zs_precision_probe {
    zs_engine trial; /* A CPU engine in the narrow precision, whose active list is `cells`. */
    zs_precision wide;
    size_t capacity;
    bool subsampled;
    zs_cell cells[ZS_PROBE_MAX_CELLS];
    double weights[ZS_PROBE_MAX_CELLS];
    candidate candidates[8 * ZS_PROBE_MAX_CELLS];
    zs_enclosure enclosures[2][8 * ZS_PROBE_MAX_CELLS]; /* Of each child: narrow, then wide. */
};

zs_status zs_precision_probe_create(zs_precision_probe **out, const zs_engine *engine, zs_precision narrow,
                                    zs_precision wide, size_t capacity) {
    zs_precision_probe *probe = *out = calloc(1, sizeof *probe);
    if (!probe) return ZS_FAIL_MEMORY();
    probe->wide = wide;
    probe->capacity = capacity < ZS_PROBE_MAX_CELLS ? capacity : ZS_PROBE_MAX_CELLS;

    zs_options options = zs_default_options();
    options.forms = engine->options.forms;
    options.precision = narrow;
    options.device = ZS_HOST;
    options.threads = 1;
    zs_engine *trial = &probe->trial;
    *trial = (zs_engine){.options = options, .grid = engine->grid, .kind = engine->kind, .descent.level = -1};
    trial->prunable.seed.cost = engine->prunable.seed.cost;
    trial->descent.lists[ZS_LIST_ACTIVE] = (zs_cell_list){{probe->cells, sizeof probe->cells}, 1};
    probe->weights[0] = 1;
    ZS_TRY(zs_backend_create(&trial->backend, engine->backend->model, trial->grid.dimension, &options));
    return zs_backend_set_constants(trial->backend, &engine->settings);
}

void zs_precision_probe_destroy(zs_precision_probe *probe) {
    if (!probe) return;
    if (probe->trial.backend) {
        zs_pruning_release(&probe->trial.descent.pruning, probe->trial.backend);
        zs_prunable_release(&probe->trial.prunable, probe->trial.backend);
    }
    zs_backend_drop(probe->trial.backend);
    free(probe);
}

/* Hashes a seed to a pseudo-random number in [0, 1). */
static double hash_to_unit(uint64_t seed) {
    return (double)(zs_cell_mix(seed) >> 11) * 0x1p-53;
}

static zs_batch batch_in(const zs_precision_probe *probe, int level, zs_precision precision) {
    zs_method method = zs_plan_cells(&probe->trial, level, ZS_ROUNDING_EMULATED);
    method.precision = precision;
    return zs_descent_batch(&probe->trial, &probe->trial.descent, level, method);
}

/* A small or pruned batch runs one SIMD vector at a time, since few parents then share a tape. */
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

static uint8_t active_children(const zs_precision_probe *probe, const zs_batch *batch, size_t parent) {
    const int dimension = probe->trial.grid.dimension, level = probe->trial.descent.level;
    unsigned verdicts = 0;
    if (zs_is_settled(batch->regions, level))
        verdicts = zs_settled_verdicts(batch->regions, dimension, probe->cells[parent], level);
    else
        for (unsigned child = 0; child < 1u << dimension; child++)
            verdicts |= zs_enclosure_verdict(probe->enclosures[0][parent << dimension | child]) << child;
    uint8_t active = 0;
    zs_store_verdicts(&batch->frame, dimension, probe->cells[parent], false, verdicts, &active, NULL);
    return active;
}

/* A negative cell is active only because f may be undefined in it, so its verdicts are compared instead of
 * its widths. An overflow or a pole leaves no widths to compare. */
static double rounding_fraction(zs_enclosure narrow, zs_enclosure wide) {
    if (narrow.hi < 0) return zs_enclosure_verdict(wide) != 0;
    const double width = zs_width(narrow);
    return width > 0 && isfinite(width) ? fmax(1 - zs_width(wide) / width, -1) : 0;
}

/* Lists the active children as candidates, computes the result's estimates, and returns their number. */
static size_t list_candidates(zs_precision_probe *probe, const zs_batch *batch, zs_probe_result *result) {
    const int dimension = probe->trial.grid.dimension;
    size_t count = 0;
    double total = 0;
    for (size_t parent = 0; parent < batch->count; parent++)
        for (unsigned rest = active_children(probe, batch, parent); rest; rest &= rest - 1) {
            const size_t child = zs_lowest_bit(rest), at = parent << dimension | child;
            candidate *c = &probe->candidates[count++];
            *c = (candidate){probe->cells[parent] << dimension | child, probe->weights[parent], 0};
            total += c->weight;
            if (!result->compared) continue;
            c->rounding = rounding_fraction(probe->enclosures[0][at], probe->enclosures[1][at]);
            result->by_width += c->weight * c->rounding;
            if (zs_enclosure_verdict(probe->enclosures[1][at])) {
                result->by_verdict += c->weight;
                result->discarded++;
            }
        }
    if (count) {
        result->by_width /= total;
        result->by_verdict /= total;
    }
    return count;
}

/* Cells with above-average rounding get up to half of the draws, so that the sample does not lose a small
 * part of the surface with large errors. */
static double importance(const candidate *c, double mean) {
    return mean > 0 ? c->weight * fmax(c->rounding / mean, 1) : c->weight;
}

/* Stratified sampling draws once from each of `capacity` equal strata of the candidates' total importance. A
 * cell's weight is multiplied by its draws over their expected number, which keeps weighted sums unbiased. */
static size_t subsample(zs_precision_probe *probe, size_t count, int level, double mean) {
    const candidate *c = probe->candidates;
    if (count <= probe->capacity) {
        for (size_t i = 0; i < count; i++) {
            probe->cells[i] = c[i].key;
            probe->weights[i] = c[i].weight;
        }
        return count;
    }
    probe->subsampled = true;
    double total = 0, reached = importance(c, mean);
    for (size_t i = 0; i < count; i++) total += importance(&c[i], mean);
    const double stratum = total / (double)probe->capacity;
    size_t kept = 0;
    for (size_t draw = 0, i = 0; draw < probe->capacity; draw++) {
        const double at = stratum * ((double)draw + hash_to_unit((uint64_t)level << 32 | draw));
        while (reached < at && i + 1 < count) reached += importance(&c[++i], mean);
        if (!kept || probe->cells[kept - 1] != c[i].key) {
            probe->cells[kept] = c[i].key;
            probe->weights[kept++] = 0;
        }
        probe->weights[kept - 1] += c[i].weight * stratum / importance(&c[i], mean);
    }
    return kept;
}

zs_status zs_precision_probe_step(zs_precision_probe *probe, zs_probe_result *result) {
    zs_engine *trial = &probe->trial;
    zs_cell_list *list = &trial->descent.lists[ZS_LIST_ACTIVE];
    const int level = trial->descent.level + 1;
    *result = (zs_probe_result){.level = level, .cells = probe->cells, .weights = probe->weights};
    if (level == 0 && trial->prunable.seed.cost)
        ZS_TRY(zs_prunable_init(&trial->prunable, trial->backend, trial->prunable.seed.cost));
    if (list->count) {
        ZS_TRY(zs_descent_prune(trial, &trial->descent, level));
        const zs_batch narrow = batch_in(probe, level, trial->options.precision);
        const bool settled = zs_is_settled(narrow.regions, level - 1);
        if (!settled) ZS_TRY(enclose_children(trial->backend, &narrow, probe->enclosures[0]));
        result->compared = !settled && probe->wide != trial->options.precision;
        if (result->compared) {
            const zs_batch wide = batch_in(probe, level, probe->wide);
            ZS_TRY(enclose_children(trial->backend, &wide, probe->enclosures[1]));
        }
        const size_t candidates = list_candidates(probe, &narrow, result);
        list->count = subsample(probe, candidates, level, fmax(result->by_width, 0));
    }
    trial->descent.level = level;
    result->count = list->count;
    result->whole = !probe->subsampled;
    result->compared &= result->count > 0;
    return ZS_OK;
}

zs_status zs_precision_probe_estimate(zs_precision_probe *probe, int level, double *widening) {
    const zs_engine *trial = &probe->trial;
    const zs_grid *grid = &trial->grid;
    zs_box_query boxes[2][ESTIMATE_CELLS] = {0};
    for (uint64_t i = 0; i < ESTIMATE_CELLS; i++)
        for (int axis = 0; axis < grid->dimension; axis++) {
            /* There is one cell in each octant of the box. */
            const double part = ((double)(i >> axis & 1) + hash_to_unit(3 * i + (uint64_t)axis)) / 2;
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
        job.interpreter->boxes(&job.first, boxes[wide], ESTIMATE_CELLS);
    }
    *widening = -INFINITY;
    for (int i = 0; i < ESTIMATE_CELLS; i++)
        if (!(boxes[1][i].f.flags & SVNA_NOWHERE_DEFINED)) /* fmax ignores a NaN. */
            *widening = fmax(*widening, zs_width(boxes[0][i].f) / zs_width(boxes[1][i].f) - 1);
    if (*widening == -INFINITY) *widening = INFINITY; /* No cell gave an estimate. */
    return ZS_OK;
}
