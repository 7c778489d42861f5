/* Finds the feature points of a surface, and checks them against the signs of f around them. */
#include "meshing/edit/features.h"

#include <string.h>

#include "base/heartbeat.h"

/* How many cells away a feature point may be. The tip of a right-angled corner can be more than two cells
 * from every grid point inside it. */
#define CREASE_RADIUS 2.5
#define CORNER_RADIUS 4.0
enum { CORNER_STEPS = 8, SAMPLES = 8 };
#define LEAST_DETERMINANT 0.02 /* The least determinant of three unit normals that fix a point. */

unsigned zs_box_faces(const zs_features *f, vec point) {
    unsigned faces = 0;
    for (int axis = 0; axis < 3; axis++)
        faces |= (unsigned)((point.at[axis] <= f->lo.at[axis] + f->face_margin.at[axis]) |
                            (point.at[axis] >= f->hi.at[axis] - f->face_margin.at[axis]) << 1)
                 << 2 * axis;
    return faces;
}

/* Returns the x with rows[i] . x = values[i], by Cramer's rule. */
static vec solve(const vec rows[3], vec values) {
    vec sum = {{0}};
    for (int i = 0; i < 3; i++)
        sum = vec_step(sum, values.at[i], vec_cross(rows[(i + 1) % 3], rows[(i + 2) % 3]));
    return vec_scale(1 / vec_dot(rows[0], vec_cross(rows[1], rows[2])), sum);
}

/* A length greater than a vertex's distance from the surface, which is due to rounding or its edge margin. */
static double shortest_step(const zs_features *f, const zs_surface *s) {
    return fmax(0x1p-8 * s->cell, 4 * vec_length(f->face_margin));
}

/* On a smooth arc of length L that turns by an angle A, the tangents at the ends meet about L A / 8 from the
 * arc. A somewhat shorter probe tells such an arc from a crease, and still allows for curved faces. */
static double probe_length(const zs_features *f, const zs_surface *s, uint32_t a, uint32_t b) {
    const double turn = vec_length(vec_sub(zs_surface_normal(s, a), zs_surface_normal(s, b)));
    return fmax(shortest_step(f, s), vec_length(vec_sub(s->points[a], s->points[b])) * turn / 14);
}

typedef struct planes {
    vec normals[3], through[3];
    int tangent;    /* How many of the planes are tangent to the surface. Those come first. */
    unsigned faces; /* If the last plane is a face of the box, its mask from zs_box_faces. */
} planes;

/* Adds the planes' common point, if there is one near enough, and sets *index to its index. */
static zs_status add_feature(zs_features *f, const zs_surface *s, const planes *p, double probe,
                             uint32_t *index) {
    if (!(fabs(vec_dot(p->normals[0], vec_cross(p->normals[1], p->normals[2]))) >= LEAST_DETERMINANT))
        return ZS_OK;
    zs_feature feature = {.plane_count = p->tangent == 3 || p->faces ? 3 : 2};
    const vec origin = p->through[2];
    vec heights = {{0}}, outward = {{0}};
    for (int i = 0; i < p->tangent; i++) {
        heights.at[i] = vec_dot(p->normals[i], vec_sub(p->through[i], origin));
        outward.at[i] = probe;
        feature.normal = vec_add(feature.normal, p->normals[i]);
    }
    const vec offset = solve(p->normals, heights);
    if (!(vec_length(offset) <= (p->tangent == 3 ? CORNER_RADIUS : CREASE_RADIUS) * s->cell)) return ZS_OK;
    feature.normal = vec_unit(feature.normal);
    feature.probe = solve(p->normals, outward);
    if (p->tangent == 2) feature.aside = solve(p->normals, (vec){{2 * probe, -2 * probe, 0}});
    if (p->faces) feature.inward = solve(p->normals, (vec){{0, 0, shortest_step(f, s)}});
    for (int axis = 0; axis < 3; axis++) {
        const double exact = origin.at[axis] + (p->faces >> 2 * axis & 3 ? 0 : offset.at[axis]);
        feature.point.at[axis] = s->doubles ? exact : (float)(exact * s->unit) / s->unit;
    }
    feature.off_surface = zs_box_faces(f, feature.point) != p->faces;
    *index = f->list.count;
    return ZS_PUSH(f->list, feature);
}

static bool is_sharp(const zs_surface *s, uint32_t side) {
    return vec_dot(zs_surface_normal(s, s->vertices[side]),
                   zs_surface_normal(s, s->vertices[zs_corner_after(side)])) < ZS_SMOOTH_COSINE;
}

/* Adds the crease's point nearest the side's middle or, if the side is in a face of the box, in that face. */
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

/* A point is on the surface if the inner end of its probe is in the solid and the outer end is not. It is on
 * a ridge if both steps aside from the inner end leave the solid, and in a valley if both from the outer end
 * enter it; on a smooth saddle neither holds. Only signs count, so f's scale does not matter. */
static zs_status mark_off_surface(zs_features *f, const zs_surface *s, zs_engine *engine) {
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
        feature->off_surface |= !in[0] || in[1] || !bent;
        feature->exact = in[6] && !in[7];
    }
    free(samples);
    return status;
}

static bool is_on_surface(const zs_features *f, uint32_t index) {
    return index != ZS_NONE && !f->list.items[index].off_surface;
}

/* A crease leaves a triangle by another side, or ends in it at a corner. A point with no such neighbour is on
 * a tight saddle by chance and counts as off the surface, unless it is an exact corner, like a cone's tip. */
static void mark_isolated(zs_features *f, const zs_surface *s) {
    for (uint32_t t = 0; t < s->triangle_count; t++) {
        const uint32_t *sides = f->on_side + 3 * (size_t)t,
                       indices[4] = {sides[0], sides[1], sides[2], f->in_triangle[t]};
        int count = 0;
        for (int k = 0; k < 4; k++) count += is_on_surface(f, indices[k]);
        for (int k = 0; count > 1 && k < 4; k++)
            if (is_on_surface(f, indices[k])) f->list.items[indices[k]].has_neighbour = true;
    }
    for (uint32_t i = 0; i < f->list.count; i++) {
        zs_feature *feature = &f->list.items[i];
        feature->off_surface |= !feature->has_neighbour && !(feature->plane_count == 3 && feature->exact);
    }
}

/* Rejects the off-surface points, except those near a corner, which mending can merge into that corner. */
static void reject_far_from_corners(zs_features *f, const zs_surface *s) {
    zs_feature *all = f->list.items;
    for (uint32_t i = 0; i < f->list.count; i++)
        all[i].steps = all[i].plane_count == 3 && !all[i].off_surface;
    for (int step = 1; step <= CORNER_STEPS; step++)
        for (uint32_t t = 0; t < s->triangle_count; t++) {
            const uint32_t *sides = f->on_side + 3 * (size_t)t;
            bool reached = f->in_triangle[t] != ZS_NONE && all[f->in_triangle[t]].steps == step;
            for (int k = 0; k < 3; k++) reached |= sides[k] != ZS_NONE && all[sides[k]].steps == step;
            for (int k = 0; reached && k < 3; k++)
                if (sides[k] != ZS_NONE && !all[sides[k]].steps) all[sides[k]].steps = (uint8_t)(step + 1);
        }
    for (uint32_t i = 0; i < f->list.count; i++) all[i].rejected = all[i].off_surface && !all[i].steps;
}

zs_status zs_features_find(zs_features *f, const zs_surface *s, zs_engine *engine) {
    const zs_grid *grid = &engine->grid;
    *f = (zs_features){0};
    for (int axis = 0; axis < 3; axis++) {
        f->lo.at[axis] = grid->lo[axis].lo / s->unit;
        f->hi.at[axis] = grid->hi[axis].hi / s->unit;
        /* Half of what a vertex keeps from the ends of its edge. */
        f->face_margin.at[axis] = (s->doubles ? 0x1p-51 : 0x1p-22) * zs_grid_magnitude(grid, axis) / s->unit;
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
    ZS_TRY(mark_off_surface(f, s, engine));
    mark_isolated(f, s);
    reject_far_from_corners(f, s);
    return ZS_OK;
}

void zs_features_release(zs_features *f) {
    free(f->list.items);
    free(f->on_side);
}
