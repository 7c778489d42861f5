#include "meshing/adaptive/plan.h"

#include <inttypes.h>
#include <string.h>

#include "meshing/uniform/mesher.h"

/* Shares of the tolerance. */
#define LEAST_MARGIN 0.0025
#define MOST_MARGIN 0.01

/* Shares of the diagonal: of the solid for the default tolerance, and of the box for the least. The lattice
 * has room for leaves that small. */
#define DEFAULT_TOLERANCE (1.0 / 4000)
#define LEAST_TOLERANCE 0x1p-17

/* After the second attempt, there are more only if the tree has at most CHEAP_LEAVES. */
enum { ATTEMPTS = 4, CHEAP_LEAVES = 50000 };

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
    ZS_TRY(zs_csg_split(f, root));
    return zs_csg_find_polyhedra(f);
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
    plan->least_tolerance = least_tolerance(f);
    plan->tolerance = fmin(tolerance / f->unit, fmin(diagonal / 16, 8 * thinnest));
    double rounding = ldexp(1, ilogb(farthest) - 23);
    plan->doubles = f->dimension == 2 || 3 * rounding > MOST_MARGIN * plan->tolerance ||
                    zs_mesh_needs_doubles(&plan->engine->grid, 0);
    if (plan->doubles) rounding = 0x1p-39 * farthest;
    plan->margin = fmax(LEAST_MARGIN * fmin(plan->tolerance, diagonal / 2000), 3 * rounding);
    plan->allowance = ZS_PLACING * plan->tolerance - rounding - plan->margin / 4;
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

double zs_shortened(double x, double (*rounding)(double)) {
    const double scale = pow(10, fabs(2 - floor(log10(x))));
    return x < 1000 ? rounding(x * scale) / scale : rounding(x / scale) * scale;
}

static zs_status keep_unmoved(zs_adaptive_plan *plan) {
    const zs_csg *f = &plan->csg;
    plan->steps = calloc(f->steps.count, sizeof *plan->steps);
    plan->atoms = calloc(f->atoms.count, sizeof *plan->atoms);
    if (!plan->steps || !plan->atoms) return ZS_FAIL_MEMORY();
    memcpy(plan->steps, f->steps.items, f->steps.count * sizeof *plan->steps);
    memcpy(plan->atoms, f->atoms.items, f->atoms.count * sizeof *plan->atoms);
    return ZS_OK;
}

static zs_status start(zs_adaptive_plan *plan, zs_engine *engine, double tolerance) {
    const int threads = engine->options.threads ? engine->options.threads : zs_host_cores();
    *plan = (zs_adaptive_plan){engine, {zs_pool_create(threads), threads}, .may_loosen = tolerance == 0};
    if (!plan->workers.pool) return ZS_FAIL_MEMORY();
    for (int k = 0; k < engine->grid.dimension; k++) {
        plan->box.lo.at[k] = zs_engine_get_info(engine)->lo[k];
        plan->box.hi.at[k] = zs_engine_get_info(engine)->hi[k];
    }
    double diagonal = 0;
    ZS_TRY(fit_box(plan, &diagonal));
    ZS_TRY(keep_unmoved(plan));
    const double *root = zs_engine_get_info(engine)->root;
    plan->spare_levels = (int)fmin(fmax(log2(hypot(hypot(root[0], root[1]), root[2]) / diagonal), 0), 64);
    const double least = 1.02 * least_tolerance(&plan->csg) * plan->csg.unit;
    plan->is_loosened = plan->may_loosen && DEFAULT_TOLERANCE * diagonal < least;
    plan->asked = plan->default_tolerance =
        plan->may_loosen ? zs_shortened(fmax(DEFAULT_TOLERANCE * diagonal, least), floor) : tolerance;
    return ZS_OK;
}

zs_status zs_adaptive_plan_prepare(zs_adaptive_plan *plan, double tolerance, int attempt) {
    zs_csg *f = &plan->csg;
    zs_adaptive_plan_drop_tree(plan);
    memcpy(f->steps.items, plan->steps, f->steps.count * sizeof *plan->steps);
    memcpy(f->atoms.items, plan->atoms, f->atoms.count * sizeof *plan->atoms);
    f->exact_count = 0;
    ZS_TRY(set_scales(plan, tolerance));
    for (uint32_t i = 0; plan->biases && i < plan->csg.atoms.count; i++)
        if (plan->biases[i]) plan->csg.atoms.items[i].bias = plan->biases[i];
    plan->csg.plane_margin = attempt || plan->biases ? 0 : plan->margin;
    ZS_TRY(zs_csg_set_margins(f, plan->margin, (uint64_t)attempt));
    return plan->shuns_exact ? ZS_OK : zs_csg_choose_exact(f, plan->margin, plan->tolerance);
}

static zs_status make_tree(zs_adaptive_plan *plan, int attempt) {
    ZS_TRY(zs_adaptive_plan_refine(plan, attempt));
    if (plan->is_too_detailed) return ZS_OK;
    uint64_t leaves = 0;
    for (uint32_t i = 0; i < plan->tree.branches.count; i++)
        leaves += plan->tree.branches.items[i].leaves.count;
    if (leaves > plan->engine->options.max_cells)
        return ZS_FAIL(ZS_LIMIT,
                       "%" PRIu64 " cells are past the limit of %" PRIu64
                       " cells: try a larger tolerance than %g",
                       leaves, plan->engine->options.max_cells, plan->asked);
    ZS_TRY(zs_octree_cut(&plan->tree));
    plan->patches = calloc((size_t)plan->tree.branches.count + 1, sizeof *plan->patches);
    return plan->patches ? ZS_OK : ZS_FAIL_MEMORY();
}

zs_status zs_adaptive_plan_clip(void *context, uint32_t branch, int worker) {
    zs_adaptive_plan *plan = context;
    const zs_status status =
        zs_branch_clip(&plan->patches[branch], &plan->tree, &plan->tree.branches.items[branch], worker);
    free(plan->tree.branches.items[branch].midpoints.slots);
    plan->tree.branches.items[branch].midpoints = (zs_site_set){0};
    return status;
}

/* Where three faces meet along a line within the solid, their margins leave a hairline void, which has no
 * proof. Such atoms get their margins on the outside instead. That is tried once. */
zs_status zs_adaptive_plan_mend(zs_adaptive_plan *plan) {
    const zs_csg *f = &plan->csg;
    if (plan->biases) return ZS_OK;
    if (!(plan->biases = calloc(f->atoms.count, sizeof *plan->biases))) return ZS_FAIL_MEMORY();
    for (const zs_patch *patch = plan->patches; patch < plan->patches + plan->tree.branches.count; patch++)
        for (uint32_t i = 0; i < patch->unproven.count; i++) {
            const zs_local *local = patch->unproven.items[i].local;
            for (uint32_t j = 0; j < local->atom_count && patch->unproven.items[i].is_all_inside; j++) {
                const zs_step *step = &local->steps[local->first_atom + j];
                if (local->atom_count == 1 || step->senses == 3 ||
                    f->atoms.items[step->integer].bias * (step->senses == 1 ? 1 : -1) > 0)
                    continue;
                plan->biases[step->integer] = step->senses == 1 ? 2 : -2;
                plan->is_mending = true;
            }
        }
    return ZS_OK;
}

static zs_status make_attempts(zs_adaptive_plan *plan, zs_adaptive_attempt *attempt,
                               zs_adaptive_attempt *last_resort, void *result, bool *is_sound) {
    zs_status status = ZS_OK;
    for (int number = 0, most = ATTEMPTS;
         number < most && !plan->is_hopeless && status == ZS_OK && !*is_sound; number += !plan->is_mending) {
        plan->is_mending = false;
        status = make_tree(plan, number);
        if (plan->is_too_detailed) break;
        if (plan->tree.leaves_of_work > CHEAP_LEAVES) most = 2;
        if (status == ZS_OK) status = attempt(plan, result, is_sound);
        if (!*is_sound && !plan->is_mending && plan->csg.exact_count) { /* Its facets may touch each other. */
            plan->shuns_exact = plan->is_mending = true;
            plan->is_hopeless = false;
        }
    }
    zs_adaptive_plan_drop_tree(plan);
    return status == ZS_OK && !*is_sound && last_resort ? last_resort(plan, result, is_sound) : status;
}

/* The uniform mesh has missed something, or has failed. It is made again only if the budget of a model
 * without data gives no mesh at all. */
static zs_status try_harder(zs_adaptive_plan *plan, zs_adaptive_attempt *attempt,
                            zs_adaptive_attempt *last_resort, void *result, bool *is_sound) {
    plan->may_be_uniform = plan->is_too_detailed = false;
    const zs_status status = make_attempts(plan, attempt, NULL, result, is_sound);
    if (status != ZS_LIMIT && (status != ZS_OK || (*is_sound && !plan->is_empty))) return status;
    plan->is_too_detailed = plan->accepts_strays = true;
    return last_resort(plan, result, is_sound);
}

zs_status zs_adaptive_run(zs_engine *engine, double tolerance, zs_adaptive_attempt *attempt,
                          zs_adaptive_attempt *last_resort, void *result, double *ms) {
    const double before = zs_backend_work_ms(engine->backend);
    zs_adaptive_plan plan;
    zs_status status = start(&plan, engine, tolerance);
    bool is_sound = false;
    plan.may_be_uniform = last_resort && ZS_LAST_DETAILED_LEVEL + plan.spare_levels <= zs_deepest_level(3);
    if (status == ZS_OK) status = make_attempts(&plan, attempt, last_resort, result, &is_sound);
    if (last_resort && plan.is_too_detailed && status != ZS_CANCELLED && (status != ZS_OK || !is_sound))
        status = try_harder(&plan, attempt, last_resort, result, &is_sound);
    zs_csg_release(&plan.csg);
    free(plan.biases);
    free(plan.steps);
    free(plan.atoms);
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
