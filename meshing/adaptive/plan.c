#include "meshing/adaptive/plan.h"

#include "meshing/uniform/mesher.h"

/* Shares of the tolerance. Stitching and the last placing of the vertices have PLACING to themselves. */
#define PLACING 0.05
#define LEAST_MARGIN 0.0025
#define MOST_MARGIN 0.01

/* Shares of the diagonal: of the solid for the default tolerance, and of the box for the least. The lattice
 * has room for leaves that small. */
#define DEFAULT_TOLERANCE (1.0 / 4000)
#define LEAST_TOLERANCE 0x1p-17

/* The budgets of work count leaves, and a leaf takes up to LEAF_BYTES by the time that it is meshed. */
enum { LEAF_BYTES = 3000, DEFAULT_LEAVES = 1000000, MOST_LEAVES = 4000000 };
enum { ATTEMPTS = 4 };

void zs_adaptive_plan_drop_tree(zs_adaptive_plan *plan) {
    for (uint32_t i = 0; plan->patches && i < plan->tree.branches.count; i++)
        zs_patch_release(&plan->patches[i]);
    free(plan->patches);
    plan->patches = NULL;
    zs_octree_release(&plan->tree);
    plan->tree = (zs_octree){0};
}

/* A plane's box is the bottom of a cube, throughout which no function depends on z. */
static zs_status split(zs_adaptive_plan *plan) {
    const zs_model *model = plan->engine->backend->model;
    zs_csg *f = &plan->csg;
    zs_csg_release(f);
    *f = (zs_csg){&model->graph, model->direct, plan->engine->grid.dimension, plan->box,
                  .centre = bounds_centre(&plan->box)};
    f->half = vec_step(vec_scale(0.5, plan->box.hi), -0.5, plan->box.lo);
    if (f->dimension == 2) f->half.at[2] = fmax(f->half.at[0], f->half.at[1]);
    f->unit = ldexp(1, 1 + ilogb(fmax(f->half.at[0], fmax(f->half.at[1], f->half.at[2]))));
    f->half = vec_scale(1 / f->unit, f->half);
    uint32_t root = 0;
    ZS_TRY(zs_csg_read(f, model->solid, &plan->engine->settings, &root));
    return zs_csg_split(f, root);
}

static double farthest_coordinate(const zs_csg *f) {
    double farthest = 0;
    for (int k = 0; k < 3; k++) farthest = fmax(farthest, fabs(f->centre.at[k]) / f->unit + f->half.at[k]);
    return farthest;
}

static double least_tolerance(const zs_csg *f) {
    return fmax(LEAST_TOLERANCE * 2 * vec_length(f->half), 0x1p-30 * farthest_coordinate(f));
}

/* The margins must outlast the rounding of the vertices, which are f64 if f32 is too coarse for that. */
static zs_status set_scales(zs_adaptive_plan *plan, double tolerance) {
    const zs_csg *f = &plan->csg;
    const double diagonal = 2 * vec_length(f->half), farthest = farthest_coordinate(f);
    const double thinnest = 2 * fmin(f->half.at[0], fmin(f->half.at[1], f->half.at[2]));
    if (fmin(tolerance / f->unit, thinnest) < least_tolerance(f))
        return ZS_FAIL(ZS_LIMIT, "in this box, the tolerance and each side must be at least %.3g",
                       1.01 * least_tolerance(f) * f->unit);
    plan->tolerance = fmin(tolerance / f->unit, fmin(diagonal / 16, 8 * thinnest));
    double rounding = ldexp(1, ilogb(farthest) - 23);
    plan->doubles = f->dimension == 2 || 3 * rounding > MOST_MARGIN * plan->tolerance ||
                    zs_mesh_needs_doubles(&plan->engine->grid, 0);
    if (plan->doubles) rounding = 0x1p-39 * farthest;
    plan->margin = fmax(LEAST_MARGIN * fmin(plan->tolerance, diagonal / 2000), 3 * rounding);
    plan->allowance = PLACING * plan->tolerance - rounding - plan->margin / 4;
    return ZS_OK;
}

/* A solid that is small in its box gets a box of its own, whose new sides are proven to be outside it. */
static zs_status fit_box(zs_adaptive_plan *plan, double *diagonal) {
    const zs_csg *f = &plan->csg;
    aabb extent;
    ZS_TRY(split(plan));
    ZS_TRY(zs_csg_find_extent(f, &extent));
    *diagonal = zs_csg_diagonal(f, &extent) * f->unit;
    if (*diagonal > zs_csg_diagonal(f, &plan->box) / 8) return ZS_OK;
    const double room = fmax(*diagonal / 16, 0x1p-24 * farthest_coordinate(f) * f->unit);
    for (int k = 0; k < f->dimension; k++) {
        plan->box.lo.at[k] = fmax(plan->box.lo.at[k], f->centre.at[k] + extent.lo.at[k] * f->unit - room);
        plan->box.hi.at[k] = fmin(plan->box.hi.at[k], f->centre.at[k] + extent.hi.at[k] * f->unit + room);
    }
    return split(plan);
}

/* Rounds to three digits, so that a tolerance that is reported can be typed back. */
static double shortened(double x, double (*rounding)(double)) {
    const double scale = pow(10, fabs(2 - floor(log10(x))));
    return x < 1000 ? rounding(x * scale) / scale : rounding(x / scale) * scale;
}

static zs_status start(zs_adaptive_plan *plan, zs_engine *engine, double tolerance) {
    const int threads = engine->options.threads ? engine->options.threads : zs_host_cores();
    *plan = (zs_adaptive_plan){engine, {zs_pool_create(threads), threads}, .may_loosen = tolerance == 0};
    if (!plan->workers.pool) return ZS_FAIL_MEMORY();
    if (!zs_model_runs_on_cpu(engine->backend->model))
        return ZS_FAIL(ZS_UNSUPPORTED, "a tolerance is met on the CPU, and the direct callback has only CUDA "
                                       "source: give a level or a cell size");
    for (int k = 0; k < engine->grid.dimension; k++) {
        plan->box.lo.at[k] = zs_engine_get_info(engine)->lo[k];
        plan->box.hi.at[k] = zs_engine_get_info(engine)->hi[k];
    }
    double diagonal = 0;
    ZS_TRY(fit_box(plan, &diagonal));
    const double least = 1.02 * least_tolerance(&plan->csg) * plan->csg.unit;
    plan->is_loosened = plan->may_loosen && DEFAULT_TOLERANCE * diagonal < least;
    plan->asked = plan->may_loosen ? shortened(fmax(DEFAULT_TOLERANCE * diagonal, least), floor) : tolerance;
    return ZS_OK;
}

static zs_status refine(zs_adaptive_plan *plan, double tolerance, int attempt, uint64_t most_leaves) {
    zs_adaptive_plan_drop_tree(plan);
    ZS_TRY(split(plan));
    ZS_TRY(set_scales(plan, tolerance));
    ZS_TRY(zs_csg_set_margins(&plan->csg, plan->margin, (uint64_t)attempt));
    plan->tree = (zs_octree){&plan->csg, &plan->workers, .tolerance = (1 - PLACING) * plan->tolerance,
                             .most_leaves = most_leaves};
    return zs_octree_refine(&plan->tree);
}

/* Loosens the tolerance until the work is within the budget. One that the user gave is then refused. */
static zs_status refine_within_budget(zs_adaptive_plan *plan, int attempt) {
    const uint64_t memory =
        plan->engine->options.memory ? plan->engine->options.memory : zs_host_free_memory();
    const uint64_t budget = plan->may_loosen ? DEFAULT_LEAVES : MOST_LEAVES;
    const bool lacks_memory = memory / LEAF_BYTES < budget;
    const char *limit = lacks_memory ? "memory than there is" : "work than the limit allows";
    double tolerance = plan->asked;
    for (;; tolerance = shortened(tolerance * (plan->may_loosen ? 1.5 : 3), ceil)) {
        ZS_TRY(refine(plan, tolerance, attempt, lacks_memory ? memory / LEAF_BYTES : budget));
        if (!plan->tree.is_too_large) break;
        if (plan->tolerance < tolerance / plan->csg.unit)
            return ZS_FAIL(ZS_LIMIT, "a tolerance of %g needs more %s, and so does any other", plan->asked,
                           limit);
    }
    if (tolerance > plan->asked && !plan->may_loosen)
        return ZS_FAIL(ZS_LIMIT, "a tolerance of %g needs more %s; %g would do", plan->asked, limit,
                       tolerance);
    plan->is_loosened |= tolerance > plan->asked;
    plan->asked = tolerance;
    return ZS_OK;
}

static zs_status clip_branch(void *context, uint32_t task, int worker) {
    zs_adaptive_plan *plan = context;
    return zs_branch_clip(&plan->patches[task], &plan->tree, &plan->tree.branches.items[task], worker);
}

static zs_status clip(zs_adaptive_plan *plan, int attempt) {
    ZS_TRY(refine_within_budget(plan, attempt));
    ZS_TRY(zs_octree_conform(&plan->tree));
    const uint32_t count = plan->tree.branches.count;
    if (!(plan->patches = calloc((size_t)count + 1, sizeof *plan->patches))) return ZS_FAIL_MEMORY();
    return zs_workers_run(&plan->workers, clip_branch, plan, count);
}

zs_status zs_adaptive_run(zs_engine *engine, double tolerance, zs_adaptive_attempt *attempt, void *result,
                          double *ms) {
    const double before = zs_backend_work_ms(engine->backend);
    zs_adaptive_plan plan;
    zs_status status = start(&plan, engine, tolerance);
    bool is_sound = false;
    for (int number = 0; number < ATTEMPTS && status == ZS_OK && !is_sound; number++) {
        status = clip(&plan, number);
        if (status == ZS_OK) status = attempt(&plan, result, number, &is_sound);
    }
    zs_adaptive_plan_drop_tree(&plan);
    zs_csg_release(&plan.csg);
    zs_pool_destroy(plan.workers.pool);
    *ms = zs_backend_work_ms(engine->backend) - before;
    if (status != ZS_OK || is_sound) return status;
    return ZS_FAIL(ZS_LIMIT, "no result without crossings was found at a tolerance of %g; try another",
                   plan.asked);
}

zs_leaf_summary zs_adaptive_plan_summarise(const zs_adaptive_plan *plan,
                                           zs_level_stats stats[ZS_TREE_LEVELS]) {
    const zs_octree *tree = &plan->tree;
    zs_leaf_summary summary = {.stray = bounds_empty()};
    for (int level = 0; level < ZS_TREE_LEVELS; level++)
        stats[level] = (zs_level_stats){.level = level, .precision = ZS_PRECISION_F64};
    for (const zs_branch *b = tree->branches.items; b < tree->branches.items + tree->branches.count; b++)
        for (uint32_t i = 0; i < b->leaves.count; i++) {
            const int level = zs_leaf_level(&b->leaves.items[i]);
            stats[level].cells++;
            summary.leaves++;
            if (level > summary.level) summary.level = level;
        }
    for (const zs_patch *patch = plan->patches; patch < plan->patches + tree->branches.count; patch++)
        for (uint32_t i = 0; i < patch->unproven.count; i++) {
            const zs_leaf *leaf = &patch->unproven.items[i];
            const vec lo =
                vec_step(plan->csg.centre, plan->csg.unit, zs_lattice_position(&tree->box, leaf->corner));
            summary.stray = bounds_hull(
                summary.stray, &(aabb){lo, vec_step(lo, plan->csg.unit * leaf->side, tree->box.spacing)});
            summary.unresolved += (uint64_t)1 << plan->csg.dimension * (summary.level - zs_leaf_level(leaf));
        }
    if (!summary.unresolved) summary.stray = (aabb){{{0}}, {{0}}};
    return summary;
}
