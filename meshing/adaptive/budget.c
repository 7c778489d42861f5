/* Chooses a tolerance whose work is within the budget, and the shape of the cells, from forecasts. */
#include "meshing/adaptive/plan.h"

/* The budgets of work count leaves, and a leaf takes up to LEAF_BYTES by the time that it is meshed. */
enum { LEAF_BYTES = 3000, DEFAULT_LEAVES = 750000, MOST_LEAVES = 8000000 };

/* A leaf with bulk data is slow, and such detail saves little when it is loosened. So the default has this
 * budget, and is loosened at most so many times before a uniform mesh takes its place. */
enum { BULK_LEAVES = 140000, BULK_LOOSENING = 4 };

/* Small meshes are quick, and get a uniform mesh only where the usual budget fails too. The limit is higher
 * if one is not exact, since the work is then along its edges, which loosening does save. A facet takes about
 * 200 bytes. */
enum { SMALL_BYTES = 1 << 17, BLUNT_BYTES = 1 << 21, USUAL_LOOSENING = 16 };

/* A forecast ends at this many times the budget. */
enum { HORIZON = 8, MOST_DOUBLINGS = 5 };

/* A stretch is tried if a forecast takes at most TRIAL_SHARE of the work, and kept if it leaves
 * STRETCHED_SHARE. */
#define TRIAL_SHARE 0.04
#define STRETCHED_SHARE 0.92

typedef struct search {
    zs_adaptive_plan *plan;
    int attempt;
    uint64_t room; /* for leaves in memory */
    double tolerance;
    bool has_tried_stretches;
    uint64_t later_budget; /* Unless it is 0, this is the budget once the tolerance has been raised. */
} search;

static bool has_bulk_data(const zs_csg *f) {
    for (uint32_t i = 0; i < f->graph->data_count; i++)
        if (!zs_structure_of(f->graph->data[i]).is_drawn) return true;
    return false;
}

/* The plan must have been prepared. */
static bool has_only_small_meshes(const zs_csg *f) {
    size_t bytes = 0, most = SMALL_BYTES;
    for (uint32_t i = 0; i < f->graph->data_count; i++) {
        const zs_data_structure structure = zs_structure_of(f->graph->data[i]);
        if (!structure.is_drawn && !structure.facets) return false;
        if (!structure.is_drawn) bytes += f->graph->data[i]->bytes;
    }
    for (const zs_atom *atom = f->atoms.items; atom < f->atoms.items + f->atoms.count; atom++) {
        const zs_step *function = &f->steps.items[atom->function];
        if (function->op == ZS_OP_SAMPLE && function->has_creases && atom->level == 0 && !atom->is_exact)
            most = BLUNT_BYTES;
    }
    return bytes <= most;
}

static bool has_hidden_creases(const zs_csg *f) {
    for (uint32_t i = 0; i < f->graph->data_count; i++)
        if (!f->graph->data[i]->view.kind->structure) return true;
    return false;
}

static zs_status refine(const search *s, uint64_t most_leaves, bool is_forecast) {
    zs_adaptive_plan *plan = s->plan;
    zs_adaptive_plan_drop_tree(plan);
    plan->tree = (zs_octree){&plan->csg,
                             &plan->workers,
                             .stretch = plan->stretch,
                             .tolerance = (1 - ZS_PLACING) * plan->tolerance,
                             .margin = plan->margin,
                             .is_rough = has_hidden_creases(&plan->csg),
                             .may_mend = !plan->biases,
                             .has_gauges = !s->attempt && plan->csg.dimension == 3,
                             .most_leaves = most_leaves,
                             .is_forecast = is_forecast};
    plan->tree.aim = plan->tree.tolerance;
    if (plan->coarsest_aim > 0) plan->tree.aim = fmin(plan->tree.aim, plan->coarsest_aim / plan->csg.unit);
    /* Where the aim is far below the tolerance, small leaves are cheaper than kinks. */
    plan->tree.has_kinks = !s->attempt && plan->tree.aim > plan->tree.tolerance / 2;
    return zs_octree_refine(&plan->tree);
}

/* Takes the axis whose first doubling saves the most, and goes on while doublings save. The lattice must
 * still have room for leaves smaller than the tolerance. */
static zs_status choose_stretch(search *s, double *leaves) {
    zs_adaptive_plan *plan = s->plan;
    zs_stretch best = {0};
    s->has_tried_stretches = true;
    for (int doublings = 1; doublings == best.doublings + 1 && doublings <= MOST_DOUBLINGS &&
                            ldexp(plan->least_tolerance, doublings) <= plan->tolerance;
         doublings++) {
        double enough = STRETCHED_SHARE * *leaves;
        for (int axis = 0; axis < 3; axis++) {
            if (doublings > 1 && axis != best.axis) continue;
            plan->stretch = (zs_stretch){axis, doublings};
            ZS_TRY(refine(s, (uint64_t)enough, true));
            if (isinf(plan->tree.leaves_of_work)) continue;
            best = plan->stretch;
            *leaves = enough = plan->tree.leaves_of_work;
        }
    }
    plan->stretch = best;
    return ZS_OK;
}

static zs_status forecast(search *s, uint64_t budget, double *leaves) {
    const zs_octree *tree = &s->plan->tree;
    ZS_TRY(zs_adaptive_plan_prepare(s->plan, s->tolerance, s->attempt));
    ZS_TRY(refine(s, HORIZON * budget, true));
    *leaves = tree->leaves_of_work;
    const bool repays = isfinite(*leaves) && (double)tree->effort < TRIAL_SHARE * (double)tree->work;
    return repays && tree->has_gauges && !s->has_tried_stretches ? choose_stretch(s, leaves) : ZS_OK;
}

/* Raises the tolerance, up to `most`, until the forecast is within the budget. If it `builds`, the tree must
 * then be too, with some allowance for the forecast's error. The work falls at most as fast as the
 * tolerance's square. */
static zs_status fit(search *s, uint64_t budget, double most, bool builds, bool *fits) {
    const zs_adaptive_plan *plan = s->plan;
    for (;;) {
        double leaves = 0;
        ZS_TRY(forecast(s, budget, &leaves));
        if (builds && leaves <= (double)budget) {
            ZS_TRY(refine(s, 2 * budget < s->room ? 2 * budget : s->room, false));
            leaves = isinf(plan->tree.leaves_of_work) ? 2 * (double)budget : 0;
        }
        *fits = leaves <= (double)budget;
        if (*fits || s->tolerance >= most || plan->tolerance < s->tolerance / plan->csg.unit) return ZS_OK;
        if (s->later_budget) budget = s->later_budget;
        const double factor = fmin(1.15 * pow(leaves / (double)budget, 0.6), 4);
        s->tolerance = zs_shortened(fmin(factor * s->tolerance, most), ceil);
    }
}

/* A default is first loosened a little, and then aims at less than the usual budget. Where that is not
 * enough, the model has so much detail that a coarser mesh would lose it, so the budget is raised. */
static zs_status fit_thriftily(search *s, uint64_t usual, bool *fits) {
    zs_adaptive_plan *plan = s->plan;
    const bool is_rough = plan->engine->analysis.may_break || plan->csg.direct;
    if (!plan->is_loosened && !plan->csg.direct) plan->coarsest_aim = 4 * plan->asked;
    s->later_budget = usual * 2 / 3;
    ZS_TRY(fit(s, usual, (is_rough ? 4 : 1) * USUAL_LOOSENING * plan->asked, true, fits));
    s->later_budget = 0;
    if (*fits) return ZS_OK;
    plan->coarsest_aim = 0;
    plan->stretch = (zs_stretch){0};
    s->has_tried_stretches = false;
    s->tolerance = plan->asked;
    return ZS_OK;
}

/* The last forecast of fit_thriftily tells. */
zs_status zs_adaptive_plan_may_try_harder(zs_adaptive_plan *plan, bool *may) {
    if ((*may = has_only_small_meshes(&plan->csg))) return ZS_OK;
    search s = {plan, .tolerance = USUAL_LOOSENING * plan->default_tolerance, .has_tried_stretches = true};
    plan->coarsest_aim = 4 * plan->default_tolerance;
    const zs_status status = fit(&s, DEFAULT_LEAVES * 2 / 3, s.tolerance, false, may);
    plan->coarsest_aim = 0;
    zs_adaptive_plan_drop_tree(plan);
    return status;
}

zs_status zs_adaptive_plan_refine(zs_adaptive_plan *plan, int attempt) {
    const zs_options *options = &plan->engine->options;
    search s = {plan, attempt, (options->memory ? options->memory : zs_host_free_memory()) / LEAF_BYTES,
                .tolerance = plan->asked};
    const uint64_t usual = plan->csg.dimension == 3 ? DEFAULT_LEAVES : DEFAULT_LEAVES / 2;
    const uint64_t allowed = plan->may_loosen ? 6 * usual : MOST_LEAVES,
                   budget = s.room < allowed ? s.room : allowed;
    const char *limit = s.room < allowed ? "memory than there is" : "work than the limit allows";
    bool fits = false;
    plan->stretch = (zs_stretch){0};
    const bool is_bulk =
        plan->may_loosen && plan->may_be_uniform && BULK_LEAVES < budget && has_bulk_data(&plan->csg);
    if (is_bulk) ZS_TRY(zs_adaptive_plan_prepare(plan, s.tolerance, attempt));
    const bool is_large = is_bulk && !has_only_small_meshes(&plan->csg),
               is_thrifty = !is_large && plan->may_loosen && usual < budget && !attempt;
    if (is_large) ZS_TRY(fit(&s, BULK_LEAVES, BULK_LOOSENING * plan->default_tolerance, true, &fits));
    if (is_thrifty) ZS_TRY(fit_thriftily(&s, usual, &fits));
    plan->is_too_detailed = !fits && (is_large || (is_bulk && is_thrifty));
    if (plan->is_too_detailed) return ZS_OK;
    if (!fits) ZS_TRY(fit(&s, budget, plan->may_loosen ? (double)INFINITY : plan->asked, true, &fits));
    if (fits) {
        plan->is_loosened |= s.tolerance > plan->asked;
        plan->asked = s.tolerance;
        return ZS_OK;
    }
    if (!plan->may_loosen) {
        s.tolerance = zs_shortened(1.25 * plan->asked, ceil);
        ZS_TRY(fit(&s, budget / 2, INFINITY, false, &fits));
    }
    if (fits)
        return ZS_FAIL(ZS_LIMIT, "a tolerance of %g needs more %s; %g would do", plan->asked, limit,
                       s.tolerance);
    return ZS_FAIL(ZS_LIMIT, "a tolerance of %g needs more %s, and so does any other", plan->asked, limit);
}
