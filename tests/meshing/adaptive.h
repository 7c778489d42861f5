/* What the tests of adaptive meshes share: the guarantee, checked at sampled points by the engine's own f. */
#ifndef ZS_TESTS_MESHING_ADAPTIVE_H
#define ZS_TESTS_MESHING_ADAPTIVE_H

#include "engine/engine.h"
#include "svna/config.h"
#include "tests/meshing/features.h"

static inline zs_mesh_options within(double tolerance) {
    zs_mesh_options options = zs_default_mesh_options();
    options.tolerance = tolerance;
    return options;
}

static inline vec random_in_ball(uint64_t *state) {
    vec p = {{1, 1, 1}};
    while (vec_square(p) > 1)
        for (int k = 0; k < 3; k++) p.at[k] = random_between(state, -1, 1);
    return p;
}

/* Bit 0 is set if any of the points is outside the solid or the box, and bit 1 if any is inside both. */
static inline unsigned sides_of(zs_engine *engine, const vec *points, size_t count) {
    double values[256];
    unsigned sides = 0;
    MUST(zs_engine_evaluate_solid(engine, points->at, count, values));
    const zs_engine_info *box = zs_engine_get_info(engine);
    for (size_t i = 0; i < count; i++) {
        if (fabs(values[i]) <= 1e-12 && fabs(values[i]) > SVNA_NONSTRICT_STEP)
            continue; /* It may be rounding. */
        bool inside = values[i] < 0;
        for (int k = 0; k < 3; k++) inside &= points[i].at[k] > box->lo[k] && points[i].at[k] < box->hi[k];
        sides |= 1u << inside;
    }
    return sides;
}

/* Looks for points on both sides of the true surface within that distance, first along the normal. */
static inline bool has_surface_near(zs_engine *engine, vec p, vec normal, double distance, uint64_t *state) {
    unsigned sides = 0;
    for (int round = 0; round < 2000 && sides != 3; round++) {
        vec points[256];
        for (int i = 0; i < 256; i++)
            points[i] = round ? vec_step(p, ldexp(distance, -(i % 4) * (round % 3)), random_in_ball(state))
                              : vec_step(p, distance * (i - 127.5) / 128, normal);
        sides |= sides_of(engine, points, COUNT(points));
    }
    return sides == 3;
}

static inline bool mesh_holds(const specimen *s, vec p) {
    double angle = 0; /* The solid angles are by the formula of Van Oosterom and Strackee. */
    for (size_t t = 0; t < s->info.triangles; t++) {
        const vec a = vec_unit(vec_sub(corner_of(s, t, 0), p)), b = vec_unit(vec_sub(corner_of(s, t, 1), p));
        const vec c = vec_unit(vec_sub(corner_of(s, t, 2), p));
        angle += 2 * atan2(vec_dot(a, vec_cross(b, c)), 1 + vec_dot(a, b) + vec_dot(b, c) + vec_dot(c, a));
    }
    return angle > 2 * M_PI;
}

/* Samples triangles, points just beyond the tolerance from them, and points anywhere in the box. */
static inline void check_guarantee(const char *name, zs_engine *engine, const specimen *s, int samples,
                                   uint64_t *state) {
    const double tolerance = s->info.tolerance;
    const zs_engine_info box = *zs_engine_get_info(engine);
    for (int i = 0; i < samples; i++) {
        vec p, normal = {{1, 0, 0}};
        for (int k = 0; k < 3; k++) p.at[k] = random_between(state, box.lo[k], box.hi[k]);
        if (s->info.triangles && i % 4) {
            const size_t t = (size_t)random_below(state, (int)s->info.triangles);
            const double along = i % 3 ? random_between(state, 0, 1) : 0,
                         across = i % 2 ? random_between(state, 0, 1) : 0;
            p = vec_step(corner_of(s, t, 0), along, vec_sub(corner_of(s, t, 1), corner_of(s, t, 0)));
            p = vec_step(p, across, vec_sub(corner_of(s, t, 2), p));
            normal = normal_of(s, t);
            if (s->info.tolerance_proven)
                CHECK(has_surface_near(engine, p, normal, tolerance, state),
                      "%s: the triangle at %.9g, %.9g, %.9g", name, p.at[0], p.at[1], p.at[2]);
            p = vec_step(p, 3 * tolerance, random_in_ball(state));
        }
        if (sides_of(engine, &p, 1) == 1u << !mesh_holds(s, p))
            CHECK(has_surface_near(engine, p, normal, tolerance, state), "%s: the side of %.9g, %.9g, %.9g",
                  name, p.at[0], p.at[1], p.at[2]);
    }
}

#endif
