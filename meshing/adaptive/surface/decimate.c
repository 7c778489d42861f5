/* Decimates the raw mesh by half-edge collapses, edge flips and small moves. This file chooses the edits, and
 * the overlay keeps each point of the raw mesh within its limit of the result.
 *
 * A vertex on a crease collapses only along the crease, a corner stays, and a flat face stays in its plane.
 * Each triangle keeps account of the volume between it and the true surface, and moves cancel that volume. */
#include <float.h>

#include "meshing/adaptive/surface/blocks.h"
#include "meshing/adaptive/surface/faceted.h"
#include "meshing/edit/overlay.h"

enum { MOST_TRIES = 3, BLOCK_VERTICES = 2048, POLISHING_PASSES = 16 };

/* The first stage only collapses, within this share of each limit, so that the second has less to try. */
#define FIRST_SHARE 0.4

typedef struct decimator {
    zs_faceted *m;
    zs_overlay *overlay;
    double share;  /* of each limit, in this stage */
    bool polishes; /* Edges are flipped and vertices moved. */
    zs_vertex_blocks blocks;
} decimator;

/* Features below this size come from the margins, and may be collapsed in any direction. */
static double negligible(const zs_faceted *m) {
    return fmin(16 * m->margin, m->tolerance / 16);
}

static zs_status record(const decimator *d, int worker, uint32_t vertex, const uint32_t *corners, int count) {
    zs_faceted *m = d->m;
    zs_edit *edit =
        zs_arena_take(&m->histories[worker], sizeof *edit + (size_t)count * sizeof *edit->formers);
    if (!edit) return ZS_FAIL_MEMORY();
    *edit = (zs_edit){(uint32_t)count, vertex, m->surface.points[vertex]};
    for (int i = 0; i < count; i++) {
        const uint32_t t = corners[i] / 3, *v = zs_surface_triangle(&m->surface, t);
        edit->formers[i] = (zs_former){m->last_edits[t], t, {v[0], v[1], v[2]}};
        m->last_edits[t] = edit;
    }
    return ZS_OK;
}

/* ---- The shape of a star. A run is a range of its triangles that belong to one face. ---- */

typedef struct star_shape {
    vec normals[ZS_MOST_VALENCE];     /* of each triangle, as long as twice its area */
    vec run_normals[ZS_MOST_VALENCE]; /* the sum of those over each run */
    const zs_face *faces[ZS_MOST_VALENCE];
    uint8_t run_of[ZS_MOST_VALENCE];
    int runs;
    uint32_t creases; /* a bit for each spoke between two runs */
    double lowest;    /* The square of the height below which a new triangle is too thin. */
} star_shape;

static double height_squared(vec normal, vec a, vec b, vec c) {
    return vec_square(normal) / longest_side_squared(a, b, c);
}

static void find_shape(const zs_faceted *m, const zs_star *star, star_shape *shape) {
    const vec *points = m->surface.points, centre = points[star->centre];
    const int count = star->count;
    shape->lowest = 4 * m->margin * m->margin;
    shape->creases = 0;
    for (int i = 0; i < count; i++) {
        const vec b = points[star->ring[i]], c = points[star->ring[i + 1]];
        shape->normals[i] = triangle_normal(centre, b, c);
        shape->faces[i] = zs_face_at(m, star->corners[i]);
        const double height = height_squared(shape->normals[i], centre, b, c);
        if (height < shape->lowest) shape->lowest = height;
    }
    for (int i = 0, j = count - 1; i < count; j = i++)
        shape->creases |= (uint32_t)zs_faces_make_crease(shape->faces[i], shape->normals[i], shape->faces[j],
                                                         shape->normals[j], m->keeps_borders)
                          << i;
    shape->runs = 0;
    for (int n = 0, i = shape->creases ? (int)zs_lowest_bit(shape->creases) : 0; n < count;
         n++, i = i + 1 < count ? i + 1 : 0) {
        if (!n || shape->creases >> i & 1) shape->run_normals[shape->runs++] = (vec){{0}};
        shape->run_of[i] = (uint8_t)(shape->runs - 1);
        shape->run_normals[shape->runs - 1] = vec_add(shape->run_normals[shape->runs - 1], shape->normals[i]);
    }
}

/* Whether the star's triangle i may have its apex at that point. It must not turn over, become too thin or
 * leave its plane. A step within a cluster of vertices may thin it more, since the next collapse removes it.
 */
static bool may_become(const zs_faceted *m, const zs_star *star, const star_shape *shape, int i, vec apex) {
    const vec b = m->surface.points[star->ring[i]], c = m->surface.points[star->ring[i + 1]];
    const vec normal = triangle_normal(apex, b, c);
    const zs_face *face = shape->faces[i];
    const bool is_in_cluster =
        vec_square(vec_sub(apex, m->surface.points[star->centre])) < 16 * m->margin * m->margin;
    if (!(height_squared(normal, apex, b, c) >= shape->lowest / (is_in_cluster ? 16 : 1))) return false;
    if (face->is_flat)
        return vec_agree(normal, face->normal, 0.5) &&
               fabs(vec_dot(face->normal, apex) - face->offset) <= negligible(m);
    return vec_agree(normal, shape->run_normals[shape->run_of[i]], 0.7) ||
           vec_agree(normal, shape->normals[i], 0.9);
}

/* Books a step of the centre. Each run's deficit is spread by area over its triangles that stay. */
static void book(zs_faceted *m, const zs_star *star, const star_shape *shape, vec step, const bool *stays) {
    double deficits[ZS_MOST_VALENCE], totals[ZS_MOST_VALENCE], areas[ZS_MOST_VALENCE];
    const vec *points = m->surface.points, apex = vec_add(points[star->centre], step);
    for (int run = 0; run < shape->runs; run++) {
        deficits[run] = -vec_dot(shape->run_normals[run], step) / 6;
        totals[run] = DBL_MIN;
    }
    for (int i = 0; i < star->count; i++) {
        areas[i] = stays[i]
                       ? vec_length(triangle_normal(apex, points[star->ring[i]], points[star->ring[i + 1]]))
                       : 0;
        totals[shape->run_of[i]] += areas[i];
        deficits[shape->run_of[i]] += (double)m->deficits[star->corners[i] / 3];
    }
    for (int i = 0; i < star->count; i++)
        m->deficits[star->corners[i] / 3] =
            (float)(deficits[shape->run_of[i]] * (areas[i] / totals[shape->run_of[i]]));
}

/* ---- Collapses. ---- */

/* The cost of a collapse is the weighted squared distance of the neighbour from the star's planes, plus a
 * term for the edge's length, which decides where the surface is flat. It is infinite where a crease forbids
 * it. */
static void find_costs(const decimator *d, const zs_star *star, const star_shape *shape, double *costs) {
    const vec *points = d->m->surface.points;
    const double least = negligible(d->m);
    double total = 0;
    for (int i = 0; i < star->count; i++) total += vec_square(shape->normals[i]);
    for (int j = 0; j < star->count; j++) {
        const vec step = vec_sub(points[star->ring[j]], points[star->centre]);
        const bool follows = shape->runs == 1 || (shape->runs == 2 && shape->creases >> j & 1);
        const bool is_own = zs_collapse_is_own(&d->blocks, star, j);
        costs[j] = is_own && (follows || vec_square(step) <= least * least) ? 1e-5 * total * vec_square(step)
                                                                            : (double)INFINITY;
        for (int i = 0; i < star->count && !isinf(costs[j]); i++)
            costs[j] += vec_dot(shape->normals[i], step) * vec_dot(shape->normals[i], step);
    }
}

static zs_status try_collapse(const decimator *d, int worker, const zs_star *star, const star_shape *shape,
                              bool *done) {
    zs_faceted *m = d->m;
    zs_surface *s = &m->surface;
    double costs[ZS_MOST_VALENCE] = {0};
    find_costs(d, star, shape, costs);
    *done = false;
    for (int tries = 0; tries < MOST_TRIES;) {
        const int best = zs_take_cheapest(costs, star->count);
        if (best < 0) break;
        const uint32_t target = star->ring[best];
        bool stays[ZS_MOST_VALENCE], is_fit = true;
        for (int i = 0; i < star->count && is_fit; i++) {
            stays[i] = star->ring[i] != target && star->ring[i + 1] != target;
            is_fit = !stays[i] || may_become(m, star, shape, i, s->points[target]);
        }
        if (!is_fit || zs_surface_valence(s, target) + star->count - 4 > ZS_MOST_VALENCE) continue;
        zs_star rotated;
        zs_star_rotate(star, best, &rotated);
        if (!zs_surface_may_collapse(s, &rotated)) continue;
        tries++;
        ZS_TRY(zs_overlay_collapse(d->overlay, worker, &rotated, d->share, done));
        if (!*done) continue;
        ZS_TRY(record(d, worker, star->centre, star->corners, star->count));
        book(m, star, shape, vec_sub(s->points[target], s->points[star->centre]), stays);
        zs_surface_collapse(s, &rotated);
        for (int i = 0; i < star->count; i++) zs_vertex_wake(&d->blocks, star->ring[i], ZS_WAITING);
        break;
    }
    return ZS_OK;
}

/* ---- Moves. ---- */

/* The step that cancels a third of each curved run's deficit, since a triangle has three vertices. It is
 * square to the normals of flat runs, and is damped where the runs' normals nearly agree. */
static vec centring_step(const zs_faceted *m, const zs_star *star, const star_shape *shape) {
    double deficits[ZS_MOST_VALENCE] = {0};
    bool is_flat[ZS_MOST_VALENCE] = {0};
    vec fixed[3], step = {{0}};
    int rank = 0;
    for (int i = 0; i < star->count; i++) {
        deficits[shape->run_of[i]] += (double)m->deficits[star->corners[i] / 3];
        if (!shape->faces[i]->is_flat || is_flat[shape->run_of[i]]) continue;
        is_flat[shape->run_of[i]] = true;
        vec rest = shape->faces[i]->normal;
        for (int j = 0; j < rank; j++) rest = vec_step(rest, -vec_dot(rest, fixed[j]), fixed[j]);
        if (rank < 3 && vec_length(rest) > 1e-9) fixed[rank++] = vec_unit(rest);
    }
    for (int run = 0; run < shape->runs; run++) {
        const vec normal = shape->run_normals[run];
        vec rest = normal;
        for (int j = 0; j < rank; j++) rest = vec_step(rest, -vec_dot(rest, fixed[j]), fixed[j]);
        if (!is_flat[run] && vec_square(rest) > 0.1 * vec_square(normal))
            step = vec_step(step, (2 * deficits[run] - vec_dot(normal, step)) / vec_square(rest), rest);
    }
    return step;
}

static zs_status try_move(const decimator *d, int worker, const zs_star *star, const star_shape *shape,
                          bool *done) {
    zs_faceted *m = d->m;
    vec step = centring_step(m, star, shape);
    const double least = d->share * (double)m->limits[star->centre] / 32;
    bool stays[ZS_MOST_VALENCE];
    *done = false;
    for (int tries = 0; tries < 2 && vec_length(step) > least; tries++, step = vec_scale(0.4, step)) {
        const vec point = vec_add(m->surface.points[star->centre], step);
        *done = true;
        for (int i = 0; i < star->count && *done; i++)
            *done = stays[i] = may_become(m, star, shape, i, point);
        *done = *done && zs_overlay_may_move(d->overlay, star, point, d->share);
        if (!*done) continue;
        ZS_TRY(record(d, worker, star->centre, star->corners, star->count));
        book(m, star, shape, step, stays);
        m->surface.points[star->centre] = point;
        for (int i = 0; i < star->count; i++) zs_vertex_wake(&d->blocks, star->ring[i], ZS_DUE);
        zs_vertex_wake(&d->blocks, star->centre, ZS_DUE);
        break;
    }
    return ZS_OK;
}

/* ---- Flips. ---- */

static vec normal_beyond(const zs_surface *s, uint32_t from, uint32_t to) {
    const uint32_t side = zs_surface_side(s, to, from);
    if (side == ZS_NONE) return (vec){{0}};
    return vec_unit(
        triangle_normal(s->points[to], s->points[from], s->points[s->vertices[zs_corner_before(side)]]));
}

/* How much a quadrilateral bends with the diagonal from p[first], as the sum of length times angle over the
 * diagonal and the four sides. The least follows the direction in which the surface is straightest. */
static double bending(const vec p[4], const vec beyond[4], int first, vec normals[2]) {
    for (int i = 0; i < 2; i++)
        normals[i] =
            triangle_normal(p[(first + 2 * i) % 4], p[(first + 2 * i + 1) % 4], p[(first + 2 * i + 2) % 4]);
    const vec units[2] = {vec_unit(normals[0]), vec_unit(normals[1])};
    double sum = sqrt(vec_square(vec_sub(p[first], p[first + 2])) * vec_square(vec_sub(units[0], units[1])));
    for (int i = 0; beyond && i < 4; i++) {
        const int k = (first + i) % 4;
        sum += sqrt(vec_square(vec_sub(p[k], p[(k + 1) % 4])) * vec_square(vec_sub(units[i / 2], beyond[k])));
    }
    return sum;
}

/* Tries to flip the spoke to the star's ring[i]. In a flat face, the better diagonal gives the fatter
 * triangles. */
static zs_status try_flip(const decimator *d, int worker, const zs_star *star, int i, bool *done) {
    zs_faceted *m = d->m;
    zs_surface *s = &m->surface;
    const int before = i ? i - 1 : star->count - 1;
    const uint32_t side = star->corners[i], opposite = zs_corner_before(star->corners[before]);
    const uint32_t v[4] = {star->centre, star->ring[before], star->ring[i], star->ring[i + 1]};
    vec p[4], beyond[4], old[2], new[2];
    *done = false;
    for (int k = 0; k < 4; k++) {
        if (zs_vertex_is_shared(&d->blocks, v[k])) return ZS_OK;
        p[k] = s->points[v[k]];
    }
    const bool is_flat = zs_face_at(m, side)->is_flat;
    for (int k = 0; k < 4 && !is_flat; k++) beyond[k] = normal_beyond(s, v[k], v[(k + 1) % 4]);
    const double old_bending = bending(p, is_flat ? NULL : beyond, 0, old);
    const double new_bending = bending(p, is_flat ? NULL : beyond, 1, new);
    const double old_height =
        fmin(height_squared(old[0], p[0], p[1], p[2]), height_squared(old[1], p[2], p[3], p[0]));
    const double new_height =
        fmin(height_squared(new[0], p[1], p[2], p[3]), height_squared(new[1], p[3], p[0], p[1]));
    const double thin = negligible(m) * negligible(m);
    const bool is_better = is_flat || old_height < thin
                               ? new_height > 1.2 * old_height
                               : new_height >= thin && new_bending < 0.95 * old_bending;
    const vec mean = vec_add(old[0], old[1]);
    if (!is_better || !vec_agree(new[0], mean, 0.8) || !vec_agree(new[1], mean, 0.8) ||
        zs_surface_side(s, v[1], v[3]) != ZS_NONE || zs_surface_valence(s, v[1]) >= ZS_MOST_VALENCE ||
        zs_surface_valence(s, v[3]) >= ZS_MOST_VALENCE)
        return ZS_OK;
    ZS_TRY(zs_overlay_flip(d->overlay, worker, side, opposite, d->share, done));
    if (!*done) return ZS_OK;
    ZS_TRY(record(d, worker, v[0], (const uint32_t[]){side, opposite}, 2));
    const double gained = vec_dot(old[0], vec_sub(p[3], p[0])) / 6;
    const double deficit = (double)m->deficits[side / 3] + (double)m->deficits[opposite / 3] - gained;
    const double share = vec_length(new[1]) / (vec_length(new[0]) + vec_length(new[1]));
    m->deficits[side / 3] = (float)(deficit * share);
    m->deficits[opposite / 3] = (float)(deficit * (1 - share));
    zs_surface_flip(s, side, opposite);
    for (int k = 0; k < 4; k++) zs_vertex_wake(&d->blocks, v[k], ZS_DUE);
    return ZS_OK;
}

/* ---- Stages. ---- */

static zs_status visit(void *context, int worker, const zs_star *star, int pass) {
    const decimator *d = context;
    star_shape shape;
    bool done = false;
    find_shape(d->m, star, &shape);
    ZS_TRY(try_collapse(d, worker, star, &shape, &done));
    if (done || !d->polishes || pass >= POLISHING_PASSES) return ZS_OK;
    for (int i = 0; i < star->count && !done; i++)
        if (!(shape.creases >> i & 1)) ZS_TRY(try_flip(d, worker, star, i, &done));
    return done ? ZS_OK : try_move(d, worker, star, &shape, &done);
}

static zs_status decimate(decimator *d) {
    ZS_TRY(
        zs_overlay_create(&d->overlay, &d->m->surface, d->m->raw_points, d->m->limits, d->m->workers->count));
    d->share = FIRST_SHARE;
    ZS_TRY(zs_vertex_blocks_run(&d->blocks, BLOCK_VERTICES, 2));
    d->share = 1;
    d->polishes = true;
    ZS_TRY(zs_vertex_blocks_run(&d->blocks, BLOCK_VERTICES / 8, 4));
    return ZS_OK;
}

zs_status zs_faceted_decimate(zs_faceted *m) {
    decimator d = {m, .blocks = {&m->surface, m->workers, .visit = visit, .context = &d}};
    const zs_status status = decimate(&d);
    zs_overlay_destroy(d.overlay);
    return status;
}
