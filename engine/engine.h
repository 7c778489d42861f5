/* The engine's internal interface, for meshing, queries, rendering and the solver. */
#ifndef ZS_ENGINE_ENGINE_H
#define ZS_ENGINE_ENGINE_H

#include "engine/backend/devices.h"
#include "engine/descent/size_limit.h"
#include "engine/grid.h"
#include "engine/partition/subtrees.h"
#include "engine/prune/pruning.h"

enum {
    ZS_LEVELS = 64,
    ZS_VISIT_BATCH = 1 << 20,
    ZS_MIN_CELLS_TO_FORECAST = 2000000 /* Lists shorter than this say little about later growth. */
};

#define ZS_DEFAULT_MAX_CELLS ((uint64_t)1 << 36)

/* Returns whether nearly every child stays active, given the ratio of a list's length to that of the list
 * above. zs_likely_cause words this diagnosis for an error message. */
static inline bool zs_fills_space(double growth, int dimension) {
    return growth >= 0.85 * (1 << dimension);
}
const char *zs_likely_cause(double growth, int dimension);

/* The Morton keys of cells of one level, in device memory. */
typedef struct zs_cell_list {
    zs_buffer keys;
    uint64_t count;
} zs_cell_list;

/* The state of a subdivision from the root. The engine has one, and jobs such as meshing make their own. */
typedef struct zs_descent {
    int level;             /* The current level, or -1 before level 0. */
    zs_cell_list lists[2]; /* Indexed by zs_list. */
    zs_level_stats stats[ZS_LEVELS];
    zs_pruning pruning;
    zs_cell_list previous_list; /* The active list of the level above, kept while predictions are cached. */
    zs_buffer predictions;      /* The cached verdicts of zs_child_predictions. */
    zs_rounding rounding;
    bool keep_inside;
    bool keep_faces;        /* Inside cells on the box's faces stay in the active list, for a mesh's caps. */
    bool allow_double_word; /* Automatic precision may exceed f64. Set only when listing cells. */
    double exact_range_factor; /* See zs_pruning. */
    const zs_subtrees *only; /* The subtrees to which the descent is restricted, or NULL for the whole box. */
    uint64_t own_cells[ZS_LEVELS]; /* For each level, the number of active cells that those subtrees own. */
} zs_descent;

/* Records one subdivision. For each parent it has a byte mask of the active children, a byte mask of the
 * inside children, and the uint32 index of the first active child in the next list. */
typedef struct zs_level_record {
    zs_buffer active, inside, first;
    uint64_t parents;
} zs_level_record;

/* What one interval evaluation over the whole box shows, with the current parameter values. */
typedef struct zs_box_analysis {
    bool exceeds_f32_range; /* A constant is too large or small for f32, or two overflows may cancel. */
    bool total;             /* f is proven to be defined on the whole box. */
    bool may_break;         /* f may have a pole or a jump in the box, or be undefined in part of it. */
} zs_box_analysis;

/* Tracks the level at which automatic precision must switch from f32 to f64. */
typedef struct zs_f32_monitor zs_f32_monitor;

struct zs_engine {
    zs_backend *backend;
    zs_options options; /* `box` is NULL. A direct callback overrides forms, precision and rounding. */
    zs_grid grid;
    zs_kind kind;         /* The kind of number with which cells are enclosed. */
    zs_prunable prunable; /* Empty unless the tape is pruned. */
    bool use_sparse;      /* Cells are classified sparsely: see zs_batch. */
    zs_box_analysis analysis;
    zs_f32_monitor *f32_monitor; /* If this is NULL, automatic precision uses zs_precision_by_rule. */
    int double_word_level; /* The first level at which automatic precision uses f64x2, where it is allowed. */
    zs_settings settings;
    bool finds_box;        /* No box was given, so one is found again whenever a parameter changes. */
    zs_engine *as_written; /* Evaluates a nonstrict model as it was written. Opened on first use. */
    zs_descent descent;
    bool listless;   /* The level was counted in pieces, so there are statistics but no lists. */
    uint64_t digest; /* The digest of a level that was counted in pieces. */
    zs_team team;
    double cell_bytes; /* Bytes per last-level cell. Unless 0, a descent stops if they would not fit. */
    zs_size_check *size_checks[ZS_CONTENTS]; /* The size limit of each planned output file, or NULL. */
    void *host_lists[2];                     /* Host copies of a GPU's lists, made on demand. */
    zs_engine_info info;
};

static inline bool zs_level_is_unset(const zs_options *options) {
    return options->level == ZS_UNSET_LEVEL && options->cell_size == 0;
}

/* Validates every option except the box and the level. */
zs_status zs_options_check(const zs_options *options);

/* Like zs_engine_create, for options with their defaults filled in. With allow_flat, a side of the box may
 * have length zero, and the engine neither prunes nor looks for a box. */
zs_status zs_engine_open(zs_engine **out, const zs_model *model, zs_options options, bool allow_flat);

/* Opens engine->as_written, with the same grid, device and parameters. */
zs_status zs_engine_open_as_written(zs_engine *engine);
/* Copies the settings and recomputes the tape's constants with them. */
zs_status zs_engine_apply_settings(zs_engine *engine, const zs_settings *settings);

/* Meshes, contours, pictures and solutions assume that a constant which may lie on a jump lies exactly on it.
 * They call the first function before their work, and pass the work's status through the second. */
zs_status zs_engine_set_on_jumps(zs_engine *engine, bool on_jumps);
zs_status zs_engine_clear_on_jumps(zs_engine *engine, zs_status status);

/* Like zs_engine_evaluate, but values are negative throughout the solid, even where a <= b has a = b. */
zs_status zs_engine_evaluate_solid(zs_engine *engine, const double *points, size_t count, double *values);

/* Returns the requested precision, with f64 in place of auto. */
static inline zs_precision zs_precision_or_f64(const zs_engine *engine) {
    return engine->options.precision == ZS_PRECISION_AUTO ? ZS_PRECISION_F64 : engine->options.precision;
}

/* Estimates the bytes per cell of a descent's last level: its key and its share of the parents' keys and
 * masks. That share is larger below 3D, where lists grow less from level to level. */
static inline double zs_list_cell_bytes(const zs_engine *engine) {
    return (engine->grid.dimension == 3 ? 11 : 15) * (engine->descent.keep_inside ? 2 : 1);
}

/* ---- plan.c ---- */

/* These set engine->prunable with the choice of sparse mode, the kind of number, and the box analysis. */
zs_status zs_plan_pruning(zs_engine *engine);
zs_status zs_plan_kind(zs_engine *engine);
zs_status zs_plan_analysis(zs_engine *engine);
/* Allocates an interval for each tape value and fills in the constants. Returns NULL if out of memory. */
zs_enclosure *zs_engine_intervals(const zs_engine *engine);
bool zs_plan_wants_gpu(const zs_model *model, const zs_grid *grid, const zs_options *options);
/* Returns the rounding mode for work whose result must be proven. */
zs_rounding zs_plan_proof_rounding(const zs_engine *engine);
/* These choose the method for enclosing f on cells, for enclosing it at points, and for approximating it. */
zs_method zs_plan_cells(const zs_engine *engine, int level, zs_rounding rounding);
zs_method zs_plan_points(const zs_engine *engine, zs_precision precision, zs_rounding rounding);
zs_method zs_plan_values(const zs_engine *engine, zs_precision precision);
/* Chooses the method for ray segments, the shortest of which is `resolution` times the largest coordinate. */
zs_method zs_plan_rays(const zs_engine *engine, double resolution);

/* ---- precision.c. These need ZS_FPENV_SCOPE. ---- */

/* Creates the f32 monitor if the precision is auto. Engines for rays, bounds and trials have none. */
zs_status zs_precision_start(zs_engine *engine);

/* Chooses the precision of a level, which never decreases with depth. Levels may be requested in any order.
 * The first request runs the precision probe, which counts as set-up time and fails only if out of memory. */
zs_status zs_precision_choose(const zs_engine *engine, int level, zs_precision *precision);
/* The same, but returns f64 on failure. A descent reports the failure when it reaches that level. */
zs_precision zs_plan_precision(const zs_engine *engine, int level);
/* Chooses a precision without probing, for lengths down to `resolution` times the largest coordinate. */
zs_precision zs_precision_by_rule(const zs_engine *engine, double resolution);

/* Runs a temporary precision probe to find whether f32 is too coarse at that level. */
zs_status zs_level_needs_f64(const zs_engine *engine, int level, bool *needs_f64);
void zs_f32_monitor_destroy(zs_f32_monitor *monitor);

/* ---- descent.c. These need ZS_FPENV_SCOPE and ZS_BACKEND_SCOPE. ---- */

/* Subdivides once, on the way to last_level. On failure the descent stays at its level.
 *
 * Meshing passes a record and then owns its buffers. Inside cells on the box's faces then stay in the active
 * list, and the cells of last_level are only counted, so the list still holds their parents. */
zs_status zs_descent_step(zs_engine *engine, zs_descent *descent, int last_level, zs_level_record *record);

/* Builds the deepest regions that can serve `level`, unless an earlier call did: those of the parents' level
 * or, down to zs_top_level, those of `level` itself. A step may stop above them: see zs_pruned_level. */
zs_status zs_descent_prune(zs_engine *engine, zs_descent *descent, int level);

/* Releases the lists and regions, and sets the level to -1. */
void zs_descent_reset(zs_backend *backend, zs_descent *descent);

void zs_level_record_release(zs_backend *backend, zs_level_record *record);

/* Returns a batch whose parents are the descent's active cells, with their regions. */
zs_batch zs_descent_batch(const zs_engine *engine, const zs_descent *descent, int level, zs_method method);

/* Makes a list that holds one imaginary parent, whose only child is the root. */
zs_status zs_descent_seed(zs_backend *backend, zs_cell_list *list);

/* Returns a batch of these parents, without regions. `level` is that of their children. */
zs_batch zs_engine_batch(const zs_engine *engine, zs_cell_list parents, int level, zs_method method);

#endif
