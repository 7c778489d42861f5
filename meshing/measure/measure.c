/* Measures a solid by a descent that sums the inside cells of every level and the fills of the last one. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "base/heartbeat.h"
#include "engine/partition/division.h"
#include "engine/precision/double_word/double_word.h"
#include "meshing/measure/totals.h"

/* Below this resolution, f64 is used. The planes that bound the surface are about its square apart, and f32's
 * rounding adds some 2^-21. */
#define F32_RESOLUTION 0x1p-9

/* The most cells in one zs_list_sums. It is the same on every device, as adding one to the totals rounds. */
enum { MOST_CELLS_PER_SUM = 1 << 30 };

struct zs_measure {
    zs_measure_info info;
    zs_level_stats stats[ZS_LEVELS];
};

typedef struct measure_state {
    zs_engine *engine;
    zs_descent descent;
    zs_totals inside; /* The inside cells of all levels so far. */
    zs_measure *result;
    int level;     /* The level of the work in pieces. */
    zs_totals sum; /* The sum of the finished pieces. */
} measure_state;

/* Fills need affine forms, whatever the engine classifies with. Levels above the target only count cells, so
 * they reuse the target's method and kernel. */
static zs_method choose_method(const measure_state *m) {
    const zs_engine *engine = m->engine;
    const int level = m->descent.level > engine->grid.level ? m->descent.level : engine->grid.level;
    zs_method method = zs_plan_cells(engine, level, m->descent.rounding);
    if (engine->options.precision == ZS_PRECISION_AUTO &&
        zs_grid_uncut_resolution(&engine->grid, level) < F32_RESOLUTION)
        method.precision = ZS_PRECISION_F64;
    /* The planes are some 2^6 times closer than a cell is wide, so cancellation needs f64 6 levels sooner. */
    if (method.precision == ZS_PRECISION_F32) method.precision = zs_plan_precision(engine, level + 6);
    method.kind = ZS_KIND_AF1;
    return method;
}

static void merge_sums(zs_list_sums *into, const zs_list_sums *other) {
    for (int cut = 0; cut < 8; cut++)
        for (int i = 0; i < 2 * ZS_SUMS; i++) into->sums[cut][i / 2][i % 2] += other->sums[cut][i / 2][i % 2];
    for (int i = 0; i < 6; i++) into->extremes[i] = zs_greater(into->extremes[i], other->extremes[i]);
}

/* Runs the job on the batch's cells, and adds each worker's sums to *list_sums, which is on the host. */
static zs_status sum_batch(zs_backend *backend, const zs_fill_job *job, const zs_batch *cells,
                           zs_list_sums *list_sums) {
    ZS_TRY(
        backend->ops->fill(backend, job->worker_sums, 0, (size_t)backend->can.workers * sizeof *list_sums));
    const unsigned grain = job->evaluates && cells->use_sparse ? ZS_ITEMS_PER_SUM : 0;
    ZS_TRY(zs_backend_launch(backend, (zs_launch){ZS_JOB(sum_fills, job), .items = cells->count,
                                                  .method = cells->method, .questions = job->evaluates,
                                                  .grain = grain}));
    for (int worker = 0; worker < backend->can.workers; worker++) {
        zs_list_sums part;
        ZS_TRY(backend->ops->download(backend, &part, job->worker_sums + worker, sizeof part));
        merge_sums(list_sums, &part);
    }
    return ZS_OK;
}

/* Intervals and direct callbacks give no planes, so the whole of an active cell is then in doubt. */
static zs_status add_list(measure_state *m, zs_list which, zs_totals *totals) {
    zs_engine *engine = m->engine;
    const bool inside = which == ZS_LIST_INSIDE;
    const bool planes = engine->options.forms != ZS_FORMS_INTERVAL && !engine->backend->model->direct;
    zs_batch cells = zs_descent_batch(engine, &m->descent, m->descent.level, choose_method(m));
    zs_fill_job job = {.context = zs_batch_context(engine->backend, &cells),
                       .evaluates = !inside && planes,
                       .fill = {inside ? ZS_FULL : 0, ZS_FULL}};
    if (!job.evaluates && cells.method.slots) cells.method.slots = 1;
    zs_find_cuts(&job, &engine->grid, &cells);
    const zs_cell_list list = m->descent.lists[which];
    ZS_HEARTBEAT_SCOPE(engine->options.progress, engine->options.progress_user, m->descent.level,
                       m->descent.level);
    zs_buffer worker_sums;
    zs_status status = zs_memory_take(engine->backend, (uint64_t)engine->backend->can.workers,
                                      sizeof(zs_list_sums), &worker_sums);
    job.worker_sums = worker_sums.data;
    for (uint64_t done = 0; done < list.count && status == ZS_OK; done += cells.count) {
        job.context.parents = (const zs_cell *)list.keys.data + done;
        cells.count = list.count - done < MOST_CELLS_PER_SUM ? list.count - done : MOST_CELLS_PER_SUM;
        zs_list_sums list_sums = {0};
        status = sum_batch(engine->backend, &job, &cells, &list_sums);
        if (status == ZS_OK) zs_totals_add(totals, &engine->grid, &cells.frame, &list_sums);
    }
    zs_memory_give(engine->backend, &worker_sums);
    return status;
}

static zs_status step(measure_state *m, int last_level) {
    ZS_TRY(zs_descent_step(m->engine, &m->descent, last_level, NULL));
    return add_list(m, ZS_LIST_INSIDE, &m->inside);
}

static zs_bracket intersection(zs_bracket a, zs_bracket b) {
    return (zs_bracket){fmax(a.lo, b.lo), fmin(a.hi, b.hi)};
}

/* Intersects the result's brackets with those that the totals give. */
static void narrow(measure_state *m, const zs_totals *totals, int level) {
    zs_measure_info *info = &m->result->info;
    const zs_measure_info before = *info;
    zs_totals_bracket(totals, &m->engine->grid, &info->volume, info->centre);
    info->level = level;
    if (before.level < 0) return;
    info->volume = intersection(info->volume, before.volume);
    /* If the solid may be empty, the brackets on its centre need not overlap. */
    for (int axis = 0; axis < 3 && before.volume.lo > 0; axis++)
        info->centre[axis] = intersection(info->centre[axis], before.centre[axis]);
}

/* Continues the descent from its current level. */
static zs_status measure_whole(measure_state *m, int level, int last_level) {
    while (m->descent.level < level) ZS_TRY(step(m, last_level));
    zs_totals totals = m->inside;
    ZS_TRY(add_list(m, ZS_LIST_ACTIVE, &totals));
    memcpy(m->result->stats, m->descent.stats, sizeof m->descent.stats);
    narrow(m, &totals, level);
    return ZS_OK;
}

/* ---- In pieces. Every cell, inside or active, belongs to exactly one of them. ---- */

static zs_status make_piece(void *context, const zs_subtrees *only, zs_chunk *chunk) {
    measure_state *m = context;
    m->descent =
        (zs_descent){.level = -1, .rounding = m->result->info.rounding, .keep_inside = true, .only = only};
    m->inside = (zs_totals){.occupied = false};
    while (m->descent.level < m->level) ZS_TRY(step(m, m->level));
    zs_chunk_set_stats(chunk, &m->descent);
    chunk->parts[0] = &m->inside;
    chunk->sizes[0] = sizeof m->inside;
    return add_list(m, ZS_LIST_ACTIVE, &m->inside);
}

static void release_piece(void *context) {
    measure_state *m = context;
    zs_descent_reset(m->engine->backend, &m->descent);
}

static zs_status take_piece(void *context, const zs_chunk *chunk) {
    measure_state *m = context;
    zs_totals_merge(&m->sum, chunk->parts[0]);
    return ZS_OK;
}

static double cell_bytes(const zs_engine *engine) {
    return engine->grid.dimension == 3 ? 22 : 30;
}

/* Each piece starts from the root, so this function itself predicts whether last_level has too many cells. */
static zs_status measure_in_pieces(measure_state *m, int level, int last_level) {
    zs_engine *engine = m->engine;
    const zs_level_stats *known = &m->result->stats[level > 0 ? level - 1 : 0];
    if (level > 1 && known->cells >= ZS_MIN_CELLS_TO_FORECAST) {
        const double expected = (double)known->cells * pow((double)known->cells / (double)known[-1].cells,
                                                           last_level - known->level);
        if (expected > (double)engine->options.max_cells)
            return ZS_FAIL(ZS_LIMIT,
                           "level %d would have about %.2g cells, past the limit of %" PRIu64 " cells",
                           last_level, expected, engine->options.max_cells);
    }
    ZS_TRY(zs_grid_check_level(&engine->grid, level));
    m->level = level;
    m->sum = (zs_totals){.occupied = false};
    m->result->info.in_pieces = true;
    zs_division division = {.engine = engine,
                            .level = level,
                            .rounding = m->result->info.rounding,
                            .cell_bytes = cell_bytes(engine),
                            .make = make_piece,
                            .release = release_piece,
                            .take = take_piece,
                            .context = m};
    ZS_TRY(zs_divide(&division));
    ZS_TRY(zs_team_broadcast(engine, &m->sum, sizeof m->sum));
    memcpy(m->result->stats, division.stats, sizeof division.stats);
    narrow(m, &m->sum, level);
    return ZS_OK;
}

/* ---- Choosing levels. ---- */

static zs_status measure_level(measure_state *m, int level, int last_level) {
    if (!m->result->info.in_pieces) {
        const zs_status status =
            zs_whole_begin(m->engine, cell_bytes(m->engine)) ? measure_whole(m, level, last_level) : ZS_OK;
        if (!zs_whole_end(m->engine, status)) return status;
        release_piece(m);
    }
    return measure_in_pieces(m, level, last_level);
}

static double width_of(zs_bracket b) {
    return zs_enclose_binary(ZS_OP_SUB, zs_point(b.hi), zs_point(b.lo)).hi;
}

/* Goes deeper until the bracket is narrow enough. Each step predicts the last level from the latest rate of
 * shrinking, so that the descent can refuse early if that level would be too large. */
static zs_status refine(measure_state *m, double tolerance) {
    const zs_measure_info *info = &m->result->info;
    if (isinf(info->volume.hi)) return ZS_FAIL(ZS_LIMIT, "the volume may be too large for f64");
    for (double width = width_of(info->volume), shrink = 4; width > tolerance;) {
        if (!m->result->stats[info->level].cells)
            return ZS_FAIL(ZS_LIMIT, "all that is left is the rounding of f64");
        const double levels = ceil((log2(width) - log2(tolerance)) / log2(shrink));
        ZS_TRY(measure_level(m, info->level + 1, info->level + (int)fmin(fmax(levels, 1), ZS_LEVELS)));
        shrink = fmax(width / width_of(info->volume), 2);
        width = width_of(info->volume);
    }
    return ZS_OK;
}

/* Sets *usable to whether the result holds brackets, as it always does after ZS_OK. */
static zs_status run(measure_state *m, double tolerance, bool *usable) {
    const int target = m->engine->grid.level;
    ZS_TRY(measure_level(m, target, target));
    const zs_status status = tolerance > 0 ? refine(m, tolerance) : ZS_OK;
    *usable = status == ZS_OK || status == ZS_LIMIT || status == ZS_OUT_OF_MEMORY;
    if (status == ZS_OK || !*usable) return status;
    return ZS_FAIL(ZS_LIMIT, "the bracket is %.3g wide at level %d, and cannot be narrowed to %g: %s",
                   width_of(m->result->info.volume), m->result->info.level, tolerance, zs_error_message());
}

zs_status zs_measure_create(zs_measure **out, zs_engine *engine, const zs_measure_options *options) {
    if (out) *out = NULL;
    if (!out || !engine) return ZS_FAIL(ZS_BAD_INPUT, "zs_measure_create was given NULL");
    ZS_TRY(zs_engine_refuse_double_word(engine, "measures"));
    ZS_FPENV_SCOPE;
    zs_measure_options merged = zs_default_measure_options();
    ZS_TAKE_OPTIONS(&merged, options, zs_measure_options);
    if (!(merged.tolerance >= 0))
        return ZS_FAIL(ZS_BAD_INPUT, "the tolerance must be positive, or 0 for none, not %g",
                       merged.tolerance);
    zs_backend *backend = engine->backend;
    ZS_BACKEND_SCOPE(backend);
    measure_state m = {
        .engine = engine,
        .descent = {.level = -1, .rounding = zs_plan_proof_rounding(engine), .keep_inside = true},
        .result = calloc(1, sizeof(zs_measure))};
    if (!m.result) return ZS_FAIL_MEMORY();
    m.result->info = (zs_measure_info){.level = -1, .rounding = m.descent.rounding};
    const double start = zs_backend_work_ms(backend);
    bool usable = false;
    const zs_status status = run(&m, merged.tolerance, &usable);
    m.result->info.ms = zs_backend_work_ms(backend) - start;
    zs_descent_reset(backend, &m.descent);
    if (usable)
        *out = m.result;
    else
        free(m.result);
    return status;
}

void zs_measure_destroy(zs_measure *measure) {
    free(measure);
}

const zs_measure_info *zs_measure_get_info(const zs_measure *measure) {
    return measure ? &measure->info : NULL;
}

const zs_level_stats *zs_measure_level_stats(const zs_measure *measure, int level) {
    return measure && level >= 0 && level <= measure->info.level ? &measure->stats[level] : NULL;
}
