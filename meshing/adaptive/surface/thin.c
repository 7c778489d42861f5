/* Thins out the raw mesh, by edits that are far cheaper to prove than those of decimation.
 *
 * Where each triangle of a star has a gauge, the centre may collapse or move as long as all that it sweeps is
 * within the tolerance. So no point changes sides that should not, and afterwards the gauges measure the
 * triangles' errors anew. That leaves about two triangles in a leaf, which are centred on the true surface.
 *
 * A vertex in the middle of a flat face may then collapse if no triangle turns over, since the face stays the
 * same set of points. */
#include "meshing/adaptive/surface/blocks.h"
#include "meshing/adaptive/surface/faceted.h"

enum { BLOCK_TRIANGLES = 1 << 13, MOST_TRIES = 2, MOVING_PASSES = 10 };

/* Shares of a gauge's greatest error: the span of heights that a collapse of a long edge may leave, and the
 * least move that is worth making. A target may lie outside a leaf by MOST_EXCESS of its reach. */
#define MOST_SPAN 0.5
#define LEAST_MOVE 0.04
#define MOST_EXCESS 0.6

typedef struct thinner {
    zs_faceted *m;
    zs_vertex_blocks blocks;
} thinner;

typedef struct fan {
    const zs_star *star;
    vec centre, ring[ZS_MOST_VALENCE + 1];
    vec normal;    /* the unit normal of the whole */
    double lowest; /* The square of the height below which a new triangle is too thin. */
} fan;

static const zs_gauge *gauge_at(const zs_faceted *m, uint32_t corner) {
    return m->leaves[corner / 3]->gauge;
}

static uint32_t side_at(const zs_faceted *m, uint32_t corner) {
    return (uint32_t)zs_face_at(m, corner)->name.high;
}

static void spread(const zs_faceted *m, const zs_star *star, fan *f) {
    f->star = star;
    f->centre = m->surface.points[star->centre];
    f->normal = (vec){{0}};
    f->lowest = 4 * m->margin * m->margin;
    for (int i = 0; i <= star->count; i++) f->ring[i] = m->surface.points[star->ring[i]];
    for (int i = 0; i < star->count; i++) {
        const vec normal = triangle_normal(f->centre, f->ring[i], f->ring[i + 1]);
        const double longest = longest_side_squared(f->centre, f->ring[i], f->ring[i + 1]);
        if (vec_square(normal) < f->lowest * longest) f->lowest = vec_square(normal) / longest;
        f->normal = vec_add(f->normal, normal);
    }
    f->normal = vec_unit(f->normal);
}

/* Whether the triangles keep their way up and some height, apart from those that end at the target. */
static bool stays_upright(const fan *f, vec apex, uint32_t target) {
    for (int i = 0; i < f->star->count; i++) {
        if (f->star->ring[i] == target || f->star->ring[i + 1] == target) continue;
        const vec normal = triangle_normal(apex, f->ring[i], f->ring[i + 1]);
        const double along = vec_dot(normal, f->normal), square = vec_square(normal);
        if (!(along > 0 && along * along > 0.6 * square &&
              square >= f->lowest * longest_side_squared(apex, f->ring[i], f->ring[i + 1])))
            return false;
    }
    return true;
}

/* Sets *heights to those of the triangles that stay. */
static bool is_within_gauges(const zs_faceted *m, const fan *f, vec apex, uint32_t target, zs_span *heights) {
    *heights = (zs_span){INFINITY, -INFINITY};
    for (int i = 0; i < f->star->count; i++) {
        if (f->star->ring[i] == target || f->star->ring[i + 1] == target) continue;
        const uint32_t corner = f->star->corners[i];
        const zs_reading reading =
            zs_gauge_read_move(gauge_at(m, corner), side_at(m, corner),
                               (const vec[]){f->centre, f->ring[i], f->ring[i + 1]}, apex);
        if (isinf(reading.error)) return false;
        if (reading.heights.lo < heights->lo) heights->lo = reading.heights.lo;
        if (reading.heights.hi > heights->hi) heights->hi = reading.heights.hi;
    }
    return true;
}

static bool collapse(const thinner *t, const zs_star *star, int target) {
    zs_star rotated;
    zs_star_rotate(star, target, &rotated);
    if (zs_surface_valence(&t->m->surface, star->ring[target]) + star->count - 4 > ZS_MOST_VALENCE / 2 ||
        !zs_surface_may_collapse(&t->m->surface, &rotated))
        return false;
    zs_surface_collapse(&t->m->surface, &rotated);
    for (int i = 0; i < star->count; i++) zs_vertex_wake(&t->blocks, star->ring[i], ZS_DUE);
    return true;
}

/* A target must lie in or near all the star's leaves. If the star has a flat face, it must lie in that too.
 */
static bool try_collapse(const thinner *t, const fan *f, const aabb *room, const zs_face *flat) {
    const zs_faceted *m = t->m;
    const zs_star *star = f->star;
    double lengths[ZS_MOST_VALENCE] = {0};
    for (int i = 0, before = star->count - 1; i < star->count; before = i++) {
        const bool is_fit = bounds_overlap(room, &(aabb){f->ring[i], f->ring[i]}) &&
                            (!flat || zs_face_at(m, star->corners[i]) == flat ||
                             zs_face_at(m, star->corners[before]) == flat) &&
                            zs_collapse_is_own(&t->blocks, star, i);
        lengths[i] = is_fit ? vec_square(vec_sub(f->ring[i], f->centre)) : (double)INFINITY;
    }
    const double most = gauge_at(m, star->corners[0])->most;
    for (int tries = 0, i; tries < MOST_TRIES && (i = zs_take_cheapest(lengths, star->count)) >= 0;) {
        if (!stays_upright(f, f->ring[i], star->ring[i])) continue;
        tries++;
        zs_span heights;
        if (is_within_gauges(m, f, f->ring[i], star->ring[i], &heights) &&
            (heights.hi - heights.lo <= MOST_SPAN * most ||
             vec_square(vec_sub(f->ring[i], f->centre)) < most * most) &&
            collapse(t, star, i))
            return true;
    }
    return false;
}

/* Moves the centre along the normal, so that its triangles reach as far outside the true surface as inside.
 */
static void try_move(const thinner *t, const fan *f) {
    zs_faceted *m = t->m;
    const zs_star *star = f->star;
    zs_span heights = {INFINITY, -INFINITY};
    for (int i = 0; i < star->count; i++) { /* The half of each triangle that is next to the centre counts. */
        const vec corners[3] = {f->centre, vec_scale(0.5, vec_add(f->centre, f->ring[i])),
                                vec_scale(0.5, vec_add(f->centre, f->ring[i + 1]))};
        const zs_span span =
            zs_gauge_read(gauge_at(m, star->corners[i]), side_at(m, star->corners[i]), corners).heights;
        if (span.lo < heights.lo) heights.lo = span.lo;
        if (span.hi > heights.hi) heights.hi = span.hi;
    }
    double rise = -(heights.lo + heights.hi) / 2;
    const double least = LEAST_MOVE * gauge_at(m, star->corners[0])->most;
    for (int tries = 0; tries < MOST_TRIES && fabs(rise) > least; tries++, rise /= 2) {
        const vec apex = vec_step(f->centre, rise, f->normal);
        if (!stays_upright(f, apex, ZS_NONE) || !is_within_gauges(m, f, apex, ZS_NONE, &heights)) continue;
        m->surface.points[star->centre] = apex;
        if (fabs(rise) < 1.5 * least) return;
        zs_vertex_wake(&t->blocks, star->centre, ZS_WAITING);
        for (int i = 0; i < star->count; i++) zs_vertex_wake(&t->blocks, star->ring[i], ZS_WAITING);
        return;
    }
}

static zs_status visit_smooth(void *context, int worker, const zs_star *star, int pass) {
    (void)worker;
    const thinner *t = context;
    const zs_faceted *m = t->m;
    const zs_face *flat = NULL;
    aabb room = {{{-INFINITY, -INFINITY, -INFINITY}}, {{INFINITY, INFINITY, INFINITY}}};
    const zs_gauge *last = NULL;
    for (int i = 0; i < star->count; i++) {
        const zs_gauge *gauge = gauge_at(m, star->corners[i]);
        const zs_face *face = zs_face_at(m, star->corners[i]);
        if (!gauge || (face->is_flat && flat && face != flat) ||
            (m->keeps_borders && face != zs_face_at(m, star->corners[0])))
            return ZS_OK;
        if (face->is_flat) flat = face;
        for (int k = 0; k < 3 && gauge != last; k++) {
            const double half = gauge->half.at[k] + MOST_EXCESS * gauge->reach, centre = gauge->centre.at[k];
            if (centre - half > room.lo.at[k]) room.lo.at[k] = centre - half;
            if (centre + half < room.hi.at[k]) room.hi.at[k] = centre + half;
        }
        last = gauge;
    }
    fan f;
    spread(m, star, &f);
    if (try_collapse(t, &f, &room, flat) || flat) return ZS_OK;
    if (!pass) zs_vertex_wake(&t->blocks, star->centre, ZS_WAITING);
    if (pass && pass < MOVING_PASSES) try_move(t, &f);
    return ZS_OK;
}

/* Only triangles with like limits take part, since each new one takes the least limit of the old. */
static zs_status visit_flat(void *context, int worker, const zs_star *star, int pass) {
    (void)worker;
    (void)pass;
    const thinner *t = context;
    zs_faceted *m = t->m;
    const zs_face *face = zs_face_at(m, star->corners[0]);
    float limit = INFINITY, most = 0;
    for (int i = 0; i < star->count; i++) {
        if (!face->is_flat || zs_face_at(m, star->corners[i]) != face) return ZS_OK;
        limit = fminf(limit, m->triangle_limits[star->corners[i] / 3]);
        most = fmaxf(most, m->triangle_limits[star->corners[i] / 3]);
    }
    if (limit < 0.7f * most) return ZS_OK;
    fan f;
    spread(m, star, &f);
    double lengths[ZS_MOST_VALENCE] = {0};
    for (int i = 0; i < star->count; i++)
        lengths[i] = zs_collapse_is_own(&t->blocks, star, i) ? vec_square(vec_sub(f.ring[i], f.centre))
                                                             : (double)INFINITY;
    for (int i; (i = zs_take_cheapest(lengths, star->count)) >= 0;) {
        if (!stays_upright(&f, f.ring[i], star->ring[i]) || !collapse(t, star, i)) continue;
        for (int j = 0; j < star->count; j++) {
            m->triangle_limits[star->corners[j] / 3] = limit;
            zs_vertex_wake(&t->blocks, star->ring[j], ZS_WAITING);
        }
        break;
    }
    return ZS_OK;
}

/* Every edit leaves a finite reading, so a triangle without one is still a raw one and has its leaf's error.
 */
static zs_status measure_block(void *context, uint32_t block, int worker) {
    (void)worker;
    zs_faceted *m = context;
    const zs_surface *s = &m->surface;
    for (uint32_t t = block * BLOCK_TRIANGLES; t < (block + 1) * BLOCK_TRIANGLES && t < s->triangle_count;
         t++) {
        const uint32_t *v = zs_surface_triangle(s, t);
        if (v[0] == ZS_NONE) continue;
        const zs_leaf *leaf = m->leaves[t];
        double error = (double)leaf->error;
        if (leaf->gauge) {
            const vec corners[3] = {s->points[v[0]], s->points[v[1]], s->points[v[2]]};
            const zs_reading reading = zs_gauge_read(leaf->gauge, side_at(m, 3 * t), corners);
            const double area = vec_length(triangle_normal(corners[0], corners[1], corners[2])) / 2;
            if (!isinf(reading.error)) error = reading.error;
            m->deficits[t] = zs_face_at(m, 3 * t)->is_flat ? 0 : (float)(-reading.mean * area);
        }
        m->triangle_limits[t] = zs_leaf_limit(leaf, error, m->leaf_tolerance);
    }
    return ZS_OK;
}

static zs_status thin_patch(zs_faceted *m, zs_patch *patch, int worker) {
    ZS_TRY(zs_faceted_assemble(m, patch, 1));
    thinner t = {m, {&m->surface, .visit = visit_smooth, .context = &t, .on_seam = m->on_seam}};
    ZS_TRY(zs_vertex_blocks_run_alone(&t.blocks, worker));
    return zs_faceted_rewrite_patch(m, patch);
}

zs_status zs_patch_thin(zs_patch *patch, const zs_faceted *scales, int worker) {
    if (!patch->triangles.count) return ZS_OK;
    zs_faceted m = *scales;
    const zs_status status = thin_patch(&m, patch, worker);
    zs_faceted_release(&m);
    return status;
}

zs_status zs_faceted_thin(zs_faceted *m, bool edits) {
    thinner t = {m, {&m->surface, m->workers, .visit = visit_smooth, .context = &t, .on_seam = m->on_seam}};
    const uint32_t count = m->surface.triangle_count;
    if (edits) ZS_TRY(zs_vertex_blocks_run(&t.blocks, BLOCK_TRIANGLES / 4, 2));
    if (!(m->triangle_limits = calloc(count, sizeof *m->triangle_limits))) return ZS_FAIL_MEMORY();
    ZS_TRY(zs_workers_run(m->workers, measure_block, m, (count + BLOCK_TRIANGLES - 1) / BLOCK_TRIANGLES));
    t.blocks.visit = visit_flat;
    t.blocks.on_seam = NULL;
    return edits ? zs_vertex_blocks_run(&t.blocks, BLOCK_TRIANGLES / 4, 1) : ZS_OK;
}
