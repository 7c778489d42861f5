/* The engine from the inside, for the folders that build on it. */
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
    ZS_TELLING_COUNT = 2000000 /* shorter lists say too little about how the next ones will grow */
};

#define ZS_DEFAULT_MAX_CELLS ((uint64_t)1 << 36)

/* Of a list that is that many times as long as the one before. */
static inline bool zs_fills_space(double growth, int dimension) {
    return growth >= 0.85 * (1 << dimension);
}
const char *zs_likely_cause(double growth, int dimension);

/* Cells of one level in the device's memory. */
typedef struct zs_cell_list {
    zs_buffer keys;
    uint64_t count;
} zs_cell_list;

/* A walk down the levels. An engine has one, and a mesh makes its own. */
typedef struct zs_descent {
    int level;             /* -1 before level 0 */
    zs_cell_list lists[2]; /* by zs_list */
    zs_level_stats stats[ZS_LEVELS];
    zs_pruning pruning;
    zs_cell_list earlier; /* the list before, while there are words that it foresaw: see zs_foreseen */
    zs_buffer words;
    zs_rounding rounding;
    bool keep_inside;
    bool keep_faces;               /* inside cells on the box's faces stay, as they do for a mesh */
    bool widens;                   /* it only lists cells, so auto may take double words */
    double breadth;                /* see zs_pruning */
    const zs_subtrees *only;       /* NULL for the whole box */
    uint64_t own_cells[ZS_LEVELS]; /* those of stats that are theirs */
} zs_descent;

/* How a level came from the one above, for each of its parents: masks of the children that stay and that are
 * inside, and the place of the first that stays. */
typedef struct zs_level_record {
    zs_buffer active, inside, first;
    uint64_t parents;
} zs_level_record;

/* What one pass of intervals over the whole box shows, at the parameters' present values. */
typedef struct zs_survey {
    bool outgrows_f32; /* a constant is beyond its range, or two results that overflow it meet */
    bool total;        /* f is defined everywhere */
    bool may_break;    /* f may have a pole or a jump in the box, or be undefined in a part of it */
} zs_survey;

/* Finds the level at which one precision has to give way to a wider one. */
typedef struct zs_watch zs_watch;

struct zs_engine {
    zs_backend *backend;
    zs_options options; /* without box, and with a direct callback's own forms, precision and rounding */
    zs_grid grid;
    zs_kind kind;         /* what cells take */
    zs_prunable prunable; /* empty unless the tape is pruned */
    bool sparing;         /* see zs_batch */
    zs_survey survey;
    zs_watch *f32_watch; /* without one, auto precision goes by rule */
    int word_level;      /* from here on, auto takes f64x2 for a descent that widens */
    zs_settings settings;
    bool finds_box;   /* the options have none, so it follows the parameters */
    zs_engine *plain; /* a twin for the values of a model that is nonstrict, once they are wanted */
    zs_descent descent;
    bool listless;   /* the descent has only the figures of its levels */
    uint64_t digest; /* of the last of those */
    zs_team team;
    double cell_bytes; /* unless it is 0, descents give up if so many for each cell of their last level would
                          not fit */
    zs_size_check *size_checks[ZS_CONTENTS]; /* of the files that results are planned for, or NULL */
    void *host_lists[2];
    zs_engine_info info;
};

/* Checks all but the box and the level. */
zs_status zs_options_check(const zs_options *options);

/* zs_engine_create for options that are complete. With flat_ok, a side of the box may have length zero. */
zs_status zs_engine_open(zs_engine **out, const zs_model *model, zs_options options, bool flat_ok);

/* Opens engine->plain. */
zs_status zs_engine_open_as_written(zs_engine *engine);
/* Reads the constants by a copy of those settings from now on. */
zs_status zs_engine_follow(zs_engine *engine, const zs_settings *settings);

/* Meshes, outlines, pictures and solutions take an undecided constant to be on its jump. They call the first
 * of these before their work, and pass its status through the second. */
zs_status zs_engine_take_jumps(zs_engine *engine, bool on_jumps);
zs_status zs_engine_leave_jumps(zs_engine *engine, zs_status status);

/* As zs_engine_evaluate, but negative throughout the solid, also where a <= b holds with a = b. */
zs_status zs_engine_evaluate_solid(zs_engine *engine, const double *points, size_t count, double *values);

/* The precision that the options ask for, with f64 in place of auto. */
static inline zs_precision zs_precision_or_f64(const zs_engine *engine) {
    return engine->options.precision == ZS_PRECISION_AUTO ? ZS_PRECISION_F64 : engine->options.precision;
}

/* A key, and the lists and masks above it, which are the longer the less a level grows. */
static inline double zs_list_cell_bytes(const zs_engine *engine) {
    return (engine->grid.dimension == 3 ? 11 : 15) * (engine->descent.keep_inside ? 2 : 1);
}

/* ---- plan.c: how to do the work. ---- */

/* These set the engine's members of the same names. */
zs_status zs_plan_pruning(zs_engine *engine); /* prunable and sparing */
zs_status zs_plan_kind(zs_engine *engine);
zs_status zs_plan_survey(zs_engine *engine);
/* An interval for each value of the model's tape, with the constants filled in, or NULL. The caller frees
 * them. */
zs_enclosure *zs_engine_intervals(const zs_engine *engine);
bool zs_plan_wants_gpu(const zs_model *model, const zs_grid *grid, const zs_options *options);
/* The rounding of work that must be a proof. */
zs_rounding zs_plan_rigour(const zs_engine *engine);
/* For the cells of a level; for enclosing f at points; and for approximating it there. */
zs_method zs_plan_cells(const zs_engine *engine, int level, zs_rounding rounding);
zs_method zs_plan_points(const zs_engine *engine, zs_precision precision, zs_rounding rounding);
zs_method zs_plan_values(const zs_engine *engine, zs_precision precision);
/* For segments of rays, the shortest of which is that fraction of the largest coordinate. */
zs_method zs_plan_rays(const zs_engine *engine, double resolution);

/* ---- precision.c. These need ZS_FPENV_SCOPE. ---- */

/* Gives an engine with auto precision its watch. Those that serve rays, bounds and trials do without. */
zs_status zs_precision_start(zs_engine *engine);

/* The precision of a whole level; it never falls on the way down. Levels may be asked for in any order. The
 * first time costs some work on the host, which counts as set-up, and fails only for want of memory. */
zs_status zs_precision_choose(const zs_engine *engine, int level, zs_precision *precision);
/* The same, with f64 for a failure, which a descent reports when it comes to that level. */
zs_precision zs_plan_precision(const zs_engine *engine, int level);
/* Without looking at f, for lengths down to that fraction of the largest coordinate. */
zs_precision zs_precision_by_rule(const zs_engine *engine, double resolution);

/* For an engine without a watch: whether f32 has run out at that level. */
zs_status zs_precision_probe(const zs_engine *engine, int level, bool *outgrown);
void zs_watch_destroy(zs_watch *watch);

/* ---- descent.c. These need ZS_FPENV_SCOPE and ZS_BACKEND_SCOPE. ---- */

/* Goes one level down on the way to last_level; on failure it stays where it was.
 *
 * With a record, it serves a mesh: inside cells on the box's faces stay in the list, the caller gets the
 * record's buffers, and at last_level the children are only counted, so the list stays that of their parents.
 */
zs_status zs_descent_step(zs_engine *engine, zs_descent *descent, int last_level, zs_level_record *record);

/* The first part of a step. Makes the regions that classifying `level` reads, unless it has them from an
 * earlier try: its parents', or near the root its own. */
zs_status zs_descent_prune(zs_engine *engine, zs_descent *descent, int level);

/* Gives the lists back and stands before level 0. */
void zs_descent_reset(zs_backend *backend, zs_descent *descent);

void zs_level_record_release(zs_backend *backend, zs_level_record *record);

/* The descent's list as the parents of `level`, with their regions. */
zs_batch zs_descent_batch(const zs_engine *engine, const zs_descent *descent, int level, zs_method method);

/* The list of the one parent whose only child is the root. */
zs_status zs_descent_seed(zs_backend *backend, zs_cell_list *list);

/* Parents and the frame of their children at `level`, for that method. */
zs_batch zs_engine_batch(const zs_engine *engine, zs_cell_list parents, int level, zs_method method);

#endif
