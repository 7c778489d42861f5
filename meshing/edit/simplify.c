/* Simplifies a surface by half-edge collapses. Vertices never move, so they stay distinct and on the surface,
 * and keep their normals. This file chooses the collapses; overlay.h bounds their distance. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/heartbeat.h"
#include "meshing/edit/overlay.h"

#define LEAST_COSINE 0.5 /* A collapse may turn a triangle by at most 60 degrees. */
#define THIN 0.01        /* A triangle is thin below this ratio of height to longest side. */
enum { MOST_TRIES = 4 }; /* How many neighbours of a vertex are tried against the overlay. */
enum { STAGES = 3 };     /* Each stage has 4 times the tolerance of the one before. */

/* After a neighbour is removed, a vertex waits for the next pass, so that triangles grow evenly. */
enum { SETTLED, DUE, WAITING };

typedef struct simplifier {
    zs_surface *surface;
    zs_overlay *overlay;
    vec *outward;             /* For each vertex, the mean normal of the full mesh's triangles there. */
    uint8_t *states;          /* For each vertex, SETTLED, DUE or WAITING. */
    zs_components components; /* Those of the full mesh. */
    double *growth;           /* For each component, the volume that it has gained. */
} simplifier;

static void find_outward(simplifier *z) {
    const zs_surface *s = z->surface;
    for (uint32_t t = 0; t < s->triangle_count; t++) {
        const uint32_t *v = zs_surface_triangle(s, t);
        if (v[0] == ZS_NONE) continue;
        const vec normal = triangle_normal(s->points[v[0]], s->points[v[1]], s->points[v[2]]);
        for (int k = 0; k < 3; k++) z->outward[v[k]] = vec_add(z->outward[v[k]], normal);
    }
    for (uint32_t v = 0; v < s->vertex_count; v++) z->outward[v] = vec_unit(z->outward[v]);
}

/* A star's triangles before a collapse. */
typedef struct star_shape {
    vec normals[ZS_MOST_VALENCE];
    double thinnest; /* The square of the least of THIN and their ratios. */
} star_shape;

static double thinness_squared(vec normal, vec a, vec b, vec c) {
    const double longest = longest_side_squared(a, b, c);
    return vec_square(normal) / (longest * longest);
}

/* Whether no triangle of the fan from the star's ring[start] is thinner than before, turns too far, or faces
 * into the full mesh. The last test stops many small turns from adding up to a flip. */
static bool fan_is_acceptable(const simplifier *z, const zs_star *star, const star_shape *shape, int start) {
    const vec *points = z->surface->points;
    const uint32_t a = star->ring[start];
    for (int i = 0; i < star->count; i++) {
        const uint32_t b = star->ring[i], c = star->ring[i + 1];
        if (b == a || c == a) continue;
        const vec normal = triangle_normal(points[a], points[b], points[c]), old = shape->normals[i];
        const double along = vec_dot(normal, old);
        if (!(along > 0 &&
              along * along > LEAST_COSINE * LEAST_COSINE * vec_square(normal) * vec_square(old)) ||
            thinness_squared(normal, points[a], points[b], points[c]) < shape->thinnest ||
            vec_dot(normal, vec_add(z->outward[a], vec_add(z->outward[b], z->outward[c]))) <= 0)
            return false;
    }
    return true;
}

/* The cost of a collapse is the weighted squared distance of the neighbour from the star's planes, plus a
 * small term for the edge's length, which decides where the surface is flat. */
static void find_costs(const zs_surface *s, const zs_star *star, star_shape *shape, double *costs) {
    const vec centre = s->points[star->centre];
    double total = 0;
    shape->thinnest = THIN * THIN;
    for (int i = 0; i < star->count; i++) {
        const vec b = s->points[star->ring[i]], c = s->points[star->ring[i + 1]];
        shape->normals[i] = triangle_normal(centre, b, c);
        const double thinness = thinness_squared(shape->normals[i], centre, b, c);
        if (thinness < shape->thinnest) shape->thinnest = thinness;
        total += vec_square(shape->normals[i]);
    }
    for (int j = 0; j < star->count; j++) {
        const vec step = vec_sub(s->points[star->ring[j]], centre);
        costs[j] = 1e-6 * total * vec_square(step);
        for (int i = 0; i < star->count; i++) {
            const double height = vec_dot(shape->normals[i], step);
            costs[j] += height * height;
        }
    }
}

/* The volume that a component gains by the collapse into ring[start]. */
static double growth_of(const zs_surface *s, const zs_star *star, const star_shape *shape, int start) {
    const vec step = vec_sub(s->points[star->ring[start]], s->points[star->centre]);
    double growth = 0;
    for (int i = 0; i < star->count; i++) growth += vec_dot(shape->normals[i], step);
    return growth;
}

static zs_status try_vertex(simplifier *z, uint32_t vertex, double tolerance, bool *collapsed) {
    zs_star star, rotated;
    star_shape shape;
    double costs[ZS_MOST_VALENCE];
    *collapsed = false;
    if (!zs_surface_star(z->surface, vertex, &star)) return ZS_OK;
    find_costs(z->surface, &star, &shape, costs);
    const uint32_t component = z->components.of[vertex];
    const double volume = z->components.volumes[component];
    double growth = 0;
    for (int left = star.count, tries = 0; left && tries < MOST_TRIES && !*collapsed; left--) {
        int best = 0;
        for (int i = 1; i < star.count; i++)
            if (costs[i] < costs[best]) best = i;
        costs[best] = INFINITY;
        if (!fan_is_acceptable(z, &star, &shape, best)) continue;
        growth = z->growth[component] + growth_of(z->surface, &star, &shape, best);
        if (z->surface->closed && !zs_component_keeps_volume(volume, volume + growth)) continue;
        zs_star_rotate(&star, best, &rotated);
        if (!zs_surface_may_collapse(z->surface, &rotated)) continue;
        tries++;
        ZS_TRY(zs_overlay_collapse(z->overlay, 0, &rotated, tolerance, collapsed));
    }
    if (!*collapsed) return ZS_OK;
    zs_surface_collapse(z->surface, &rotated);
    z->growth[component] = growth;
    for (int i = 0; i < star.count; i++) z->states[star.ring[i]] = WAITING;
    return ZS_OK;
}

static zs_status collapse_all(simplifier *z, double tolerance) {
    memset(z->states, DUE, z->surface->vertex_count);
    uint32_t tried = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t v = 0; v < z->surface->vertex_count; v++) {
            if (z->states[v] != DUE) continue;
            bool collapsed;
            ZS_TRY(zs_heartbeat_at(tried++));
            z->states[v] = SETTLED;
            ZS_TRY(try_vertex(z, v, tolerance, &collapsed));
            changed |= collapsed;
        }
        for (uint32_t v = 0; v < z->surface->vertex_count; v++) z->states[v] = z->states[v] ? DUE : SETTLED;
    }
    return ZS_OK;
}

static zs_status simplify(simplifier *z, double distance) {
    const zs_surface *s = z->surface;
    ZS_TRY(zs_overlay_create(&z->overlay, s, s->points, NULL, 1));
    ZS_TRY(zs_components_find(&z->components, s));
    z->outward = calloc(s->vertex_count, sizeof *z->outward);
    z->states = malloc(s->vertex_count);
    z->growth = calloc(s->vertex_count, sizeof *z->growth);
    if (!z->growth || !z->outward || !z->states) return ZS_FAIL_MEMORY();
    find_outward(z);
    /* A distance is computed from differences of vertices, each shorter than twice the box's longest side,
     * with some twenty roundings of 2^-53 of that. So its error is less than 2^-46 of the side. */
    const double tolerance = fmin(distance / s->unit, 2 * s->root) - 0x1p-46 * s->root;
    for (int stage = 1; tolerance > 0 && stage <= STAGES; stage++)
        ZS_TRY(collapse_all(z, ldexp(tolerance, 2 * (stage - STAGES))));
    return ZS_OK;
}

zs_status zs_surface_simplify(zs_surface *surface, double distance) {
    simplifier z = {.surface = surface};
    const zs_status status = simplify(&z, distance);
    zs_overlay_destroy(z.overlay);
    zs_components_release(&z.components);
    free(z.growth);
    free(z.outward);
    free(z.states);
    return status;
}
