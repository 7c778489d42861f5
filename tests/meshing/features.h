/* A mesh with its arrays, and checks of its geometry. */
#ifndef ZS_TESTS_MESHING_FEATURES_H
#define ZS_TESTS_MESHING_FEATURES_H

#include "meshing/edit/vector.h"
#include "tests/meshing/mesh_check.h"

static inline zs_engine *solid_engine(const char *formula, const char *box, int level) {
    zs_options options = options_for(box, level);
    options.dimension = 3, options.threads = 1;
    return engine_of(formula, options);
}

/* A mesh with its arrays and facts. */
typedef struct specimen {
    zs_mesh *mesh;
    zs_mesh_info info;
    mesh_facts facts;
    vec *points;
    const uint32_t *indices;
} specimen;

static inline specimen specimen_of(zs_engine *engine, zs_mesh_options options) {
    specimen s = {0};
    const void *raw = NULL;
    MUST(zs_mesh_create(&s.mesh, engine, &options));
    MUST(zs_mesh_arrays(s.mesh, &raw, &s.indices));
    s.info = *zs_mesh_get_info(s.mesh), s.facts = facts_of(s.mesh);
    s.points = test_allocate(s.info.vertices, sizeof *s.points);
    for (size_t i = 0; i < 3 * s.info.vertices; i++)
        s.points[i / 3].at[i % 3] =
            s.info.vertex_type == ZS_PRECISION_F64 ? ((const double *)raw)[i] : ((const float *)raw)[i];
    return s;
}

static inline void release(specimen *s) {
    zs_mesh_destroy(s->mesh);
    free(s->points);
}

static inline vec corner_of(const specimen *s, size_t triangle, size_t k) {
    return s->points[s->indices[3 * triangle + k]];
}

static inline vec normal_of(const specimen *s, size_t triangle) {
    return vec_unit(
        triangle_normal(corner_of(s, triangle, 0), corner_of(s, triangle, 1), corner_of(s, triangle, 2)));
}

static inline vec centre_of(const specimen *s, size_t triangle) {
    return vec_scale(1. / 3, vec_add(corner_of(s, triangle, 0),
                                     vec_add(corner_of(s, triangle, 1), corner_of(s, triangle, 2))));
}

static inline double nearest_vertex(const specimen *s, vec p) {
    double least = INFINITY;
    for (size_t v = 0; v < s->info.vertices; v++) least = fmin(least, vec_square(vec_sub(s->points[v], p)));
    return sqrt(least);
}

/* An oriented manifold whose vertices are distinct, so that welding changes nothing, with the topology of
 * `like`. */
static inline bool check_manifold(const char *name, const specimen *s, const specimen *like) {
    const mesh_facts f = s->facts;
    return CHECK(!f.faults && (s->info.open || (!f.open_edges && !f.pinches)),
                 "%s: %llu faults, %llu open edges, %llu pinches", name, (unsigned long long)f.faults,
                 (unsigned long long)f.open_edges, (unsigned long long)f.pinches) &&
           CHECK(f.euler == like->facts.euler && f.parts == like->facts.parts,
                 "%s: Euler number %ld and %ld parts, not %ld and %ld", name, f.euler, f.parts,
                 like->facts.euler, like->facts.parts);
}

/* ---- Distances by brute force, and by other formulas than the library's. ---- */

static inline double to_side(vec p, vec a, vec b) {
    const vec side = vec_sub(b, a);
    if (vec_dot(vec_sub(p, a), side) <= 0) return vec_length(vec_sub(p, a));
    if (vec_dot(vec_sub(p, b), side) >= 0) return vec_length(vec_sub(p, b));
    return vec_length(vec_cross(vec_sub(p, a), side)) / vec_length(side);
}

static inline double to_triangle(vec p, const specimen *s, size_t t) {
    const vec normal = normal_of(s, t);
    double least = INFINITY;
    for (size_t k = 0; k < 3; k++) {
        const vec a = corner_of(s, t, k), b = corner_of(s, t, (k + 1) % 3);
        if (vec_dot(triangle_normal(a, b, p), normal) < 0) least = fmin(least, to_side(p, a, b));
    }
    return least < INFINITY ? least : fabs(vec_dot(vec_sub(p, corner_of(s, t, 0)), normal));
}

/* Whether the segment passes through the triangle, by more than rounding could bring about. */
static inline bool passes_through(vec p, vec q, const specimen *s, size_t t) {
    const vec normal = normal_of(s, t), a = corner_of(s, t, 0);
    const double from = vec_dot(vec_sub(p, a), normal), to = vec_dot(vec_sub(q, a), normal);
    if (fmin(from, to) > -1e-9 || fmax(from, to) < 1e-9) return false;
    return to_triangle(vec_step(p, from / (from - to), vec_sub(q, p)), s, t) < 1e-12;
}

static inline long crossings_of(const specimen *s) {
    long crossings = 0;
    for (size_t t = 0; t < s->info.triangles; t++) {
        const vec middle = centre_of(s, t);
        double reach = 0;
        for (size_t k = 0; k < 3; k++) reach = fmax(reach, vec_length(vec_sub(corner_of(s, t, k), middle)));
        for (size_t side = 0; side < 3 * s->info.triangles; side++) {
            const uint32_t from = s->indices[side], to = s->indices[side % 3 == 2 ? side - 2 : side + 1];
            const vec p = s->points[from], q = s->points[to];
            if (from < to && point_to_segment(vec_sub(middle, p), vec_sub(q, p)) < reach * reach)
                crossings += passes_through(p, q, s, t);
        }
    }
    return crossings;
}

#endif
