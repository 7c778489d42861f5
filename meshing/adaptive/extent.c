/* Finds a box around the solid, by subdividing only those cells that could enlarge it. */
#include "base/heartbeat.h"
#include "meshing/adaptive/plan.h"

enum { DEPTH = 9, MOST_PASSES = 6, MOST_STEPS = 1 << 23 };

typedef struct search {
    const zs_csg *csg;
    zs_workspace space;
    aabb found;
    uint64_t steps;
} search;

static uint32_t classify(search *s, const zs_local *local, const aabb *box) {
    const vec centre = bounds_centre(box);
    s->steps += local->cost;
    return zs_local_classify(s->csg, local, centre, vec_sub(box->hi, centre), &s->space);
}

/* Whether the solid may enter a part of the cell that lies beyond a side of the box that has been found. */
static bool may_enlarge(search *s, const zs_local *local, const aabb *cell) {
    if (!bounds_overlap(&s->found, cell)) return true;
    for (int k = 0; k < s->csg->dimension; k++) {
        aabb below = *cell, above = *cell;
        below.hi.at[k] = s->found.lo.at[k];
        above.lo.at[k] = s->found.hi.at[k];
        if ((below.lo.at[k] < below.hi.at[k] && classify(s, local, &below) != ZS_FALSE) ||
            (above.lo.at[k] < above.hi.at[k] && classify(s, local, &above) != ZS_FALSE))
            return true;
    }
    return false;
}

/* The children that are farthest from the centre of the whole box come first. */
static zs_status visit(search *s, const zs_local *local, const aabb *cell, int depth) {
    if (!may_enlarge(s, local, cell)) return ZS_OK;
    const vec centre = bounds_centre(cell);
    const uint32_t side = classify(s, local, cell);
    if (side == ZS_FALSE) return ZS_OK;
    if (side == ZS_TRUE || depth == DEPTH || (s->steps > MOST_STEPS && depth > 3)) {
        s->found = bounds_hull(s->found, cell);
        return ZS_OK;
    }
    if (depth < 4) ZS_TRY(zs_heartbeat());
    ZS_TRY(zs_local_narrow(&local, local, &s->space));
    for (int i = 0; i < 1 << s->csg->dimension; i++) {
        aabb child = *cell;
        for (int k = 0; k < s->csg->dimension; k++)
            ((i >> k & 1) == (centre.at[k] > 0) ? child.hi.at : child.lo.at)[k] = centre.at[k];
        ZS_TRY(visit(s, local, &child, depth + 1));
    }
    return ZS_OK;
}

/* A pass that shrinks the box by much is followed by another, which looks more closely. */
static zs_status find(search *s, aabb *extent) {
    const zs_local *whole = NULL;
    ZS_TRY(zs_workspace_init(&s->space, s->csg));
    ZS_TRY(zs_local_of_csg(&whole, s->csg, &s->space));
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        s->found = bounds_empty();
        if (whole) ZS_TRY(visit(s, whole, extent, 0));
        if (s->found.lo.at[0] > s->found.hi.at[0]) break;
        const double before = zs_csg_diagonal(s->csg, extent);
        *extent = s->found;
        if (zs_csg_diagonal(s->csg, extent) > before / 2) break;
    }
    return ZS_OK;
}

zs_status zs_csg_find_extent(const zs_csg *f, aabb *extent) {
    search s = {.csg = f};
    *extent = (aabb){vec_scale(-1, f->half), f->half};
    const zs_status status = find(&s, extent);
    zs_workspace_release(&s.space);
    return status;
}
