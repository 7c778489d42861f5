#include "meshing/edit/features.h"

#include <string.h>

#include "base/heartbeat.h"

/* In cells. The tip of a right-angled corner can be more than two from every grid point inside it. */
#define CREASE_REACH 2.5
#define CORNER_REACH 4.0
enum { STRAY_STEPS = 8, SAMPLES = 8 };
#define LEAST_SPREAD 0.02 /* the determinant of three unit normals that fix a point */

unsigned zs_box_faces(const zs_features *f, vec point) {
    unsigned faces = 0;
    for (int axis = 0; axis < 3; axis++)
        faces |= (unsigned)((point.at[axis] <= f->lo.at[axis] + f->grain.at[axis]) |
                            (point.at[axis] >= f->hi.at[axis] - f->grain.at[axis]) << 1)
                 << 2 * axis;
    return faces;
}

/* The x with rows[i] . x = values[i], by Cramer's rule. */
static vec solve(const vec rows[3], vec values) {
    vec sum = {{0}};
    for (int i = 0; i < 3; i++)
        sum = vec_step(sum, values.at[i], vec_cross(rows[(i + 1) % 3], rows[(i + 2) % 3]));
    return vec_scale(1 / vec_dot(rows[0], vec_cross(rows[1], rows[2])), sum);
}

/* More than a vertex is off the surface, by rounding or by keeping from the end of its edge. */
static double shortest_step(const zs_features *f, const zs_surface *s) {
    return fmax(0x1p-8 * s->cell, 4 * vec_length(f->grain));
}

/* On a smooth arc of length L that turns by an angle A, the tangents at the ends meet about L A / 8 off it.
 * A probe somewhat shorter tells that from a crease, and still forgives faces that are curved. */
static double probe_length(const zs_features *f, const zs_surface *s, uint32_t a, uint32_t b) {
    const double turn = vec_length(vec_sub(zs_surface_normal(s, a), zs_surface_normal(s, b)));
    return fmax(shortest_step(f, s), vec_length(vec_sub(s->points[a], s->points[b])) * turn / 14);
}

typedef struct planes {
    vec normals[3], through[3];
    int tangent;    /* how many are the surface's; those come first */
    unsigned faces; /* of the box, if the last is one */
} planes;

/* Adds the planes' common point, if there is one within reach, and sets *place to it. */
static zs_status add_feature(zs_features *f, const zs_surface *s, const planes *p, double probe,
                             uint32_t *place) {
    if (!(fabs(vec_dot(p->normals[0], vec_cross(p->normals[1], p->normals[2]))) >= LEAST_SPREAD))
        return ZS_OK;
    zs_feature feature = {.rank = p->tangent == 3 || p->faces ? 3 : 2};
    const vec origin = p->through[2];
    vec heights = {{0}}, outward = {{0}};
    for (int i = 0; i < p->tangent; i++) {
        heights.at[i] = vec_dot(p->normals[i], vec_sub(p->through[i], origin));
        outward.at[i] = probe;
        feature.normal = vec_add(feature.normal, p->normals[i]);
    }
    const vec offset = solve(p->normals, heights);
    if (!(vec_length(offset) <= (p->tangent == 3 ? CORNER_REACH : CREASE_REACH) * s->cell)) return ZS_OK;
    feature.normal = vec_unit(feature.normal);
    feature.probe = solve(p->normals, outward);
    if (p->tangent == 2) feature.aside = solve(p->normals, (vec){{2 * probe, -2 * probe, 0}});
    if (p->faces) feature.inward = solve(p->normals, (vec){{0, 0, shortest_step(f, s)}});
    for (int axis = 0; axis < 3; axis++) {
        const double exact = origin.at[axis] + (p->faces >> 2 * axis & 3 ? 0 : offset.at[axis]);
        feature.point.at[axis] = s->doubles ? exact : (float)(exact * s->unit) / s->unit;
    }
    feature.stray = zs_box_faces(f, feature.point) != p->faces;
    *place = f->list.count;
    return ZS_PUSH(f->list, feature);
}

static bool is_sharp(const zs_surface *s, uint32_t side) {
    return vec_dot(zs_surface_normal(s, s->vertices[side]),
                   zs_surface_normal(s, s->vertices[zs_corner_after(side)])) < ZS_SMOOTH_COSINE;
}

/* The crease's nearest point to the side's middle, or its point in the box's face if the side lies in one. */
static zs_status find_crease(zs_features *f, const zs_surface *s, uint32_t side) {
    const uint32_t a = s->vertices[side], b = s->vertices[zs_corner_after(side)];
    planes p = {.normals = {zs_surface_normal(s, a), zs_surface_normal(s, b)},
                .through = {s->points[a], s->points[b],
                            vec_step(s->points[a], 0.5, vec_sub(s->points[b], s->points[a]))},
                .tangent = 2,
                .faces = zs_box_faces(f, s->points[a]) & zs_box_faces(f, s->points[b])};
    if (p.faces)
        p.normals[2].at[zs_lowest_bit(p.faces) / 2] = zs_lowest_bit(p.faces) % 2 ? -1 : 1;
    else
        p.normals[2] = vec_unit(vec_cross(p.normals[0], p.normals[1]));
    ZS_TRY(add_feature(f, s, &p, probe_length(f, s, a, b), &f->on_side[side]));
    const uint32_t twin = zs_surface_side(s, b, a);
    if (twin != ZS_NONE) f->on_side[twin] = f->on_side[side];
    return ZS_OK;
}

static zs_status find_in_triangle(zs_features *f, const zs_surface *s, uint32_t t) {
    const uint32_t *v = zs_surface_triangle(s, t);
    if (zs_cap_face(f, s->points[v[0]], s->points[v[1]], s->points[v[2]])) return ZS_OK;
    int sharp = 0;
    for (uint32_t side = 3 * t; side < 3 * t + 3; side++) {
        if (!is_sharp(s, side)) continue;
        sharp++;
        if (f->on_side[side] == ZS_NONE) ZS_TRY(find_crease(f, s, side));
    }
    if (sharp < 3) return ZS_OK;
    planes p = {.tangent = 3};
    double probe = 0;
    for (int k = 0; k < 3; k++) {
        p.normals[k] = zs_surface_normal(s, v[k]);
        p.through[k] = s->points[v[k]];
        probe = fmax(probe, probe_length(f, s, v[k], v[(k + 1) % 3]));
    }
    return add_feature(f, s, &p, probe, &f->in_triangle[t]);
}

/* A point is on the surface if the solid holds the inner end of its probe and not the outer. It is on a ridge
 * if both steps aside from the inner end leave the solid, and in a valley if both from the outer end enter
 * it; on a smooth saddle neither do. Only signs count, so f's scale does not matter. */
static zs_status find_strays(zs_features *f, const zs_surface *s, zs_engine *engine) {
    static const double steps[SAMPLES][2] = {{-1, 0}, {1, 0}, {-1, -1},     {-1, 1},
                                             {1, -1}, {1, 1}, {-0x1p-5, 0}, {0x1p-5, 0}};
    const size_t count = SAMPLES * (size_t)f->list.count;
    double *samples = malloc(4 * count * sizeof *samples);
    if (!samples) return ZS_FAIL_MEMORY();
    double *values = samples + 3 * count;
    for (size_t i = 0; i < count; i++) {
        const zs_feature *feature = &f->list.items[i / SAMPLES];
        const double *step = steps[i % SAMPLES];
        const vec sample =
            vec_step(vec_step(vec_add(feature->point, feature->inward), step[0], feature->probe), step[1],
                     feature->aside);
        memcpy(samples + 3 * i, vec_scale(s->unit, sample).at, sizeof sample.at);
    }
    const zs_status status = zs_engine_evaluate_solid(engine, samples, count, values);
    for (size_t i = 0; status == ZS_OK && i < f->list.count; i++) {
        zs_feature *feature = &f->list.items[i];
        bool in[SAMPLES];
        for (size_t n = 0; n < SAMPLES; n++) in[n] = values[SAMPLES * i + n] < 0;
        const bool bent = vec_square(feature->aside) == 0 || (!in[2] && !in[3]) || (in[4] && in[5]);
        feature->stray |= !in[0] || in[1] || !bent;
        feature->exact = in[6] && !in[7];
    }
    free(samples);
    return status;
}

static bool is_sound(const zs_features *f, uint32_t place) {
    return place != ZS_NONE && !f->list.items[place].stray;
}

/* A crease leaves a triangle by another side or ends in it at a corner. A point with no such
 * neighbour is on a tight saddle by chance, unless it is an exact corner such as a cone's tip. */
static zs_status find_loners(zs_features *f, const zs_surface *s) {
    bool *company = calloc(f->list.count, sizeof *company);
    if (!company) return ZS_FAIL_MEMORY();
    for (uint32_t t = 0; t < s->triangle_count; t++) {
        const uint32_t *sides = f->on_side + 3 * (size_t)t,
                       places[4] = {sides[0], sides[1], sides[2], f->in_triangle[t]};
        int count = 0;
        for (int k = 0; k < 4; k++) count += is_sound(f, places[k]);
        for (int k = 0; count > 1 && k < 4; k++)
            if (is_sound(f, places[k])) company[places[k]] = true;
    }
    for (uint32_t i = 0; i < f->list.count; i++) {
        zs_feature *feature = &f->list.items[i];
        feature->stray |= !company[i] && !(feature->rank == 3 && feature->exact);
    }
    free(company);
    return ZS_OK;
}

/* A crease's strays can merge into the corner where it ends. All others are given up. */
static zs_status keep_strays_near_corners(zs_features *f, const zs_surface *s) {
    uint8_t *steps = calloc(f->list.count, 1); /* 1 at a corner, and one more for each triangle from there */
    if (!steps) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < f->list.count; i++)
        steps[i] = f->list.items[i].rank == 3 && !f->list.items[i].stray;
    for (int step = 1; step <= STRAY_STEPS; step++)
        for (uint32_t t = 0; t < s->triangle_count; t++) {
            const uint32_t *places = f->on_side + 3 * (size_t)t;
            bool reached = f->in_triangle[t] != ZS_NONE && steps[f->in_triangle[t]] == step;
            for (int k = 0; k < 3; k++) reached |= places[k] != ZS_NONE && steps[places[k]] == step;
            for (int k = 0; reached && k < 3; k++)
                if (places[k] != ZS_NONE && !steps[places[k]]) steps[places[k]] = (uint8_t)(step + 1);
        }
    for (uint32_t i = 0; i < f->list.count; i++)
        f->list.items[i].given_up = f->list.items[i].stray && !steps[i];
    free(steps);
    return ZS_OK;
}

zs_status zs_features_find(zs_features *f, const zs_surface *s, zs_engine *engine) {
    const zs_grid *grid = &engine->grid;
    *f = (zs_features){0};
    for (int axis = 0; axis < 3; axis++) {
        f->lo.at[axis] = grid->lo[axis].lo / s->unit;
        f->hi.at[axis] = grid->hi[axis].hi / s->unit;
        /* Half of what a vertex keeps from the ends of its edge. */
        f->grain.at[axis] = (s->doubles ? 0x1p-51 : 0x1p-22) * zs_grid_magnitude(grid, axis) / s->unit;
    }
    const size_t size = 4 * (size_t)s->triangle_count * sizeof *f->on_side;
    if (!(f->on_side = malloc(size))) return ZS_FAIL_MEMORY();
    memset(f->on_side, 0xff, size);
    f->in_triangle = f->on_side + 3 * (size_t)s->triangle_count;
    for (uint32_t t = 0; t < s->triangle_count; t++) {
        ZS_TRY(zs_heartbeat_at(t));
        ZS_TRY(find_in_triangle(f, s, t));
    }
    if (!f->list.count) return ZS_OK;
    ZS_TRY(find_strays(f, s, engine));
    ZS_TRY(find_loners(f, s));
    return keep_strays_near_corners(f, s);
}

void zs_features_release(zs_features *f) {
    free(f->list.items);
    free(f->on_side);
}
