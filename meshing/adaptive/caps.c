/* Finds the caps of a closed result. They lie in a side of the box, or else at a pole, a jump or the edge of
 * f's domain, where f is proven to have no zero within the tolerance. */
#include "engine/breaks.h"
#include "meshing/adaptive/plan.h"

enum { TASK_SIZE = 64 };

typedef struct marking {
    const zs_adaptive_plan *plan;
    zs_equation_pool equations;
    const vec *points;
    const uint32_t *corners;
    uint32_t count;
    bool *is_cap;
} marking;

static bool lies_in_a_side(const marking *m, const uint32_t *corners) {
    const zs_csg *f = &m->plan->csg;
    for (int side = 0; side < 2 * f->dimension; side++) {
        const double at = (side % 2 ? f->box.hi : f->box.lo).at[side / 2] / f->unit;
        int near = 0;
        for (int i = 0; i < f->dimension; i++)
            near += fabs(m->points[corners[i]].at[side / 2] - at) <= m->plan->allowance;
        if (near == f->dimension) return true;
    }
    return false;
}

static bool is_far_from_zeros(const marking *m, zs_equation *equation, vec point) {
    const zs_csg *f = &m->plan->csg;
    zs_box box;
    for (int k = 0; k < 3; k++)
        box.side[k] = (zs_enclosure){fmax((point.at[k] - m->plan->tolerance) * f->unit, f->box.lo.at[k]),
                                     fmin((point.at[k] + m->plan->tolerance) * f->unit, f->box.hi.at[k]), 0};
    return zs_equation_range(equation, &box).flags &&
           zs_search_signs(equation, box, UINT64_MAX) != ZS_ANY_SIGN;
}

static void mark_breaks(void *context, uint64_t task, int worker) {
    marking *m = context;
    const int dimension = m->plan->csg.dimension;
    zs_equation *equation = &m->equations.equations[worker];
    for (uint64_t i = task * TASK_SIZE; i < (task + 1) * TASK_SIZE && i < m->count; i++) {
        const uint32_t *corners = m->corners + i * (uint64_t)dimension;
        if (zs_equation_pool_cancelled(&m->equations, worker)) return;
        vec centre = {{0}};
        for (int k = 0; k < dimension && !m->is_cap[i]; k++) {
            centre = vec_step(centre, 1.0 / dimension, m->points[corners[k]]);
            m->is_cap[i] = is_far_from_zeros(m, equation, m->points[corners[k]]);
        }
        m->is_cap[i] = m->is_cap[i] || is_far_from_zeros(m, equation, centre);
    }
}

zs_status zs_adaptive_mark_caps(const zs_adaptive_plan *plan, const vec *points, const uint32_t *corners,
                                uint32_t count, bool *is_cap) {
    marking m = {plan, .points = points, .corners = corners, .count = count, .is_cap = is_cap};
    for (uint32_t i = 0; i < count; i++, corners += plan->csg.dimension)
        is_cap[i] = *corners == UINT32_MAX || lies_in_a_side(&m, corners);
    if (!plan->engine->analysis.may_break || plan->csg.direct) return ZS_OK;
    const zs_status status = zs_equation_pool_init(&m.equations, plan->engine, count / TASK_SIZE);
    if (status == ZS_OK) zs_pool_run(m.equations.pool, mark_breaks, &m, (count + TASK_SIZE - 1) / TASK_SIZE);
    zs_equation_pool_release(&m.equations);
    return status == ZS_OK && m.equations.cancelled ? ZS_CANCELLED : status;
}
