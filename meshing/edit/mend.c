/* Mends a draft. Feature points may be out of order along a crease, lie beyond its end, or duplicate a
 * corner. The fragments then still lie in the right faces, but some are folded over within them. */
#include "meshing/edit/draft.h"

#include "base/heartbeat.h"

/* The cost of a triangle, which mending lowers. */
enum { GOOD = 0, POOR = 1, UNFIT = 100 };

enum { MOST_PASSES = 12 };
#define IN_PLANE 0.15 /* The greatest slope at which a vertex may move out of a face. */

static int cost_of(const zs_draft *d, vec facing, uint32_t a, uint32_t b, uint32_t c) {
    const uint32_t v[3] = {a, b, c};
    for (int k = 0; k < 3; k++)
        if (zs_draft_feature(d, v[k]) && zs_draft_feature(d, v[k])->off_surface) return UNFIT;
    const vec *points = d->surface.points, normal = triangle_normal(points[a], points[b], points[c]);
    const double area = vec_length(normal), along = vec_dot(normal, facing);
    const double longest = longest_side_squared(points[a], points[b], points[c]);
    if (!(along > 0.2 * area && area > 1e-5 * longest)) return UNFIT;
    /* A side that is no longer than the rounding error joins two copies of one point. */
    for (int k = 0; k < 3; k++)
        if (zs_draft_feature(d, v[k]) && zs_draft_feature(d, v[(k + 1) % 3]) &&
            vec_square(vec_sub(points[v[k]], points[v[(k + 1) % 3]])) < vec_square(d->features->face_margin))
            return UNFIT;
    return along > 0.8 * area && area > 0.02 * longest ? GOOD : POOR;
}

static int current_cost(const zs_draft *d, uint32_t triangle) {
    const uint32_t *v = zs_surface_triangle(&d->surface, triangle);
    return v[0] == ZS_NONE ? GOOD : cost_of(d, zs_draft_facing(d, triangle), v[0], v[1], v[2]);
}

bool zs_draft_is_unfit(const zs_draft *d, const zs_change *change) {
    return change->crosses || current_cost(d, change->triangle) == UNFIT;
}

static unsigned faces_at(const zs_draft *d, uint32_t vertex) {
    return zs_box_faces(d->features, d->surface.points[vertex]);
}

/* The best step so far: a flip of `side`, or the collapse of `star` if `side` is ZS_NONE. */
typedef struct step {
    int gain;
    double length; /* The length of the collapse. Between equal gains, the shorter one wins. */
    uint32_t side, twin;
    zs_star star;
} step;

static void consider_flip(const zs_draft *d, uint32_t side, step *best) {
    const zs_surface *s = &d->surface;
    const uint32_t a = s->vertices[side], b = s->vertices[zs_corner_after(side)],
                   twin = zs_surface_side(s, b, a);
    if (twin == ZS_NONE) return;
    const uint32_t c = s->vertices[zs_corner_before(side)], e = s->vertices[zs_corner_before(twin)];
    const vec here = zs_draft_facing(d, side / 3), there = zs_draft_facing(d, twin / 3);
    if (vec_dot(here, there) < ZS_SMOOTH_COSINE ||
        (faces_at(d, a) & faces_at(d, b)) != (faces_at(d, c) & faces_at(d, e)))
        return;
    if (c == e || zs_surface_side(s, c, e) != ZS_NONE || zs_surface_side(s, e, c) != ZS_NONE) return;
    const int gain = current_cost(d, side / 3) + current_cost(d, twin / 3) - cost_of(d, here, c, a, e) -
                     cost_of(d, there, e, b, c);
    if (gain > 0 && gain > best->gain) *best = (step){.gain = gain, .side = side, .twin = twin};
}

static int plane_count_at(const zs_draft *d, uint32_t vertex) {
    const zs_feature *feature = zs_draft_feature(d, vertex);
    return !feature ? 1 : feature->off_surface ? 0 : feature->plane_count;
}

/* Whether the collapse keeps the shape: the vertex stays in its faces, and no cap grows or shrinks. */
static bool keeps_shape(const zs_draft *d, const zs_star *star) {
    const uint32_t from = star->centre, to = star->ring[0];
    const int plane_count = plane_count_at(d, from);
    const unsigned left = faces_at(d, from), reached = faces_at(d, to);
    if (plane_count_at(d, to) < (plane_count ? plane_count : 3) || (plane_count && left & ~reached))
        return false;
    const vec move = vec_sub(d->surface.points[to], d->surface.points[from]);
    const double slack = IN_PLANE * vec_length(move) + 0x1p-8 * d->surface.cell;
    for (int i = 0; i < star->count; i++) {
        if (fabs(vec_dot(move, zs_draft_facing(d, star->corners[i] / 3))) > slack) return false;
        if (i > 1 && i < star->count - 1 && reached & ~left & faces_at(d, star->ring[i])) return false;
    }
    return true;
}

static void consider_collapses(const zs_draft *d, uint32_t vertex, step *best) {
    const zs_surface *s = &d->surface;
    zs_star star, rotated;
    if (!zs_surface_star(s, vertex, &star)) return;
    int before = 0;
    for (int i = 0; i < star.count; i++) before += current_cost(d, star.corners[i] / 3);
    for (int start = 0; start < star.count; start++) {
        zs_star_rotate(&star, start, &rotated);
        if (!keeps_shape(d, &rotated) || !zs_surface_may_collapse(s, &rotated)) continue;
        int gain = before;
        for (int i = 1; i < star.count - 1; i++)
            gain -= cost_of(d, zs_draft_facing(d, rotated.corners[i] / 3), rotated.ring[0], rotated.ring[i],
                            rotated.ring[i + 1]);
        const double length = vec_length(vec_sub(s->points[vertex], s->points[rotated.ring[0]]));
        if (gain > best->gain || (gain == best->gain && length < best->length))
            *best = (step){.gain = gain, .length = length, .side = ZS_NONE, .star = rotated};
    }
}

static zs_status apply_step(zs_draft *d, const step *best) {
    zs_surface *s = &d->surface;
    if (best->side == ZS_NONE) {
        for (int i = 0; i < best->star.count; i++) ZS_TRY(zs_draft_touch(d, best->star.corners[i] / 3));
        zs_surface_collapse(s, &best->star);
        return ZS_OK;
    }
    const uint32_t a = s->vertices[best->side], b = s->vertices[best->twin];
    const uint32_t c = s->vertices[zs_corner_before(best->side)],
                   e = s->vertices[zs_corner_before(best->twin)];
    ZS_TRY(zs_draft_touch(d, best->twin / 3));
    zs_surface_set(s, best->side / 3, c, a, e);
    zs_surface_set(s, best->twin / 3, e, b, c);
    return ZS_OK;
}

zs_status zs_draft_mend(zs_draft *d) {
    bool changed = true;
    for (int pass = 0; pass < MOST_PASSES && changed; pass++) {
        changed = false;
        for (uint32_t n = 0, count = d->changes.count; n < count; n++) {
            ZS_TRY(zs_heartbeat_at(n));
            const uint32_t triangle = d->changes.items[n].triangle;
            const int cost = current_cost(d, triangle);
            if (cost == GOOD) continue;
            /* An unfit triangle accepts any collapse that adds no unfit ones, as that may enable the next. */
            const int least = cost == UNFIT ? -UNFIT / 2 : 0;
            step best = {.gain = least};
            for (uint32_t k = 0; k < 3; k++) consider_flip(d, 3 * triangle + k, &best);
            for (uint32_t k = 0; k < 3; k++)
                consider_collapses(d, d->surface.vertices[3 * triangle + k], &best);
            if (best.gain == least) continue;
            ZS_TRY(apply_step(d, &best));
            changed = true;
        }
    }
    return ZS_OK;
}
