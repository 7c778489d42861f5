/* Triangle soups for the tests of the distance to a mesh, and that distance by brute force. */
#ifndef ZS_TESTS_GEOMETRY_DATA_MESH_SOUPS_H
#define ZS_TESTS_GEOMETRY_DATA_MESH_SOUPS_H

#include <math.h>
#include <string.h>

#include "geometry/data/data.h"
#include "meshing/edit/vector.h"
#include "tests/support/support.h"

enum { MOST_TRIANGLES = 20000 };

typedef struct soup {
    int count;
    vec corners[MOST_TRIANGLES][3];
} soup;

static inline void add_triangle(soup *s, vec a, vec b, vec c) {
    if (s->count == MOST_TRIANGLES) abort();
    memcpy(s->corners[s->count++], (vec[]){a, b, c}, sizeof s->corners[0]);
}

static inline void reverse_triangle(soup *s, int i) {
    const vec first = s->corners[i][0];
    s->corners[i][0] = s->corners[i][1];
    s->corners[i][1] = first;
}

static inline void reverse_from(soup *s, int first) {
    for (int i = first; i < s->count; i++) reverse_triangle(s, i);
}

/* Each face is a grid. With `is_uneven` they have different grids, which meet in T-junctions. */
static inline void add_box(soup *s, vec lo, vec hi, int cells, bool is_uneven) {
    for (int face = 0; face < 6; face++) {
        const int k = face / 2, i = (k + 1 + face % 2) % 3, j = 3 - k - i, n = cells + is_uneven * face;
        for (int cell = 0; cell < n * n; cell++) {
            vec at[4];
            for (int c = 0; c < 4; c++) {
                const int row = cell / n + c / 2, column = cell % n + c % 2;
                at[c].at[k] = face % 2 ? lo.at[k] : hi.at[k];
                at[c].at[i] = column == n ? hi.at[i] : lo.at[i] + (hi.at[i] - lo.at[i]) * column / n;
                at[c].at[j] = row == n ? hi.at[j] : lo.at[j] + (hi.at[j] - lo.at[j]) * row / n;
            }
            add_triangle(s, at[0], at[1], at[3]);
            add_triangle(s, at[0], at[3], at[2]);
        }
    }
}

/* A ball with smooth bumps of that height, and noise at each vertex. Every ray from 0 meets it once. */
static inline void add_ball(soup *s, int cells, double bumps, double noise) {
    const int first = s->count;
    add_box(s, (vec){{-1, -1, -1}}, (vec){{1, 1, 1}}, cells, false);
    for (int i = 3 * first; i < 3 * s->count; i++) {
        vec *p = &s->corners[i / 3][i % 3];
        const vec way = vec_unit(*p);
        const double bump = sin(3 * way.at[0]) * sin(4 * way.at[1] + 1) * sin(2 * way.at[2] + 2);
        *p = vec_scale(1 + bumps * bump + noise * sin(1e4 * vec_dot(way, (vec){{1, 2.3, 3.7}})), way);
    }
}

/* A rotation, a scale and a shift. */
typedef struct placement {
    vec axes[3], shift;
    double scale;
} placement;

static inline vec random_vec(uint64_t *state, double size) {
    vec p;
    for (int k = 0; k < 3; k++) p.at[k] = random_between(state, -size, size);
    return p;
}

static inline placement unturned(void) {
    return (placement){{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}, {{0}}, 1};
}

static inline placement random_turn(uint64_t *state) {
    const vec x = vec_unit(random_vec(state, 1)), y = vec_unit(vec_cross(x, random_vec(state, 1)));
    return (placement){{x, y, vec_cross(x, y)}, {{0}}, 1};
}

static inline vec placed(const placement *to, vec p) {
    vec sum = {{0}};
    for (int k = 0; k < 3; k++) sum = vec_step(sum, p.at[k], to->axes[k]);
    return vec_step(to->shift, to->scale, sum);
}

static inline void place_soup(soup *s, const placement *to, bool as_floats) {
    for (int i = 0; i < 3 * s->count; i++) {
        vec *p = &s->corners[i / 3][i % 3];
        *p = placed(to, *p);
        for (int k = 0; k < 3 && as_floats; k++) p->at[k] = (volatile float){(float)p->at[k]};
    }
}

static inline zs_status data_from(zs_data **out, const soup *s) {
    static uint32_t numbers[3 * MOST_TRIANGLES];
    for (int i = 0; i < 3 * s->count; i++) numbers[i] = (uint32_t)i;
    return zs_data_create_mesh(out, (const double *)s->corners, 3 * (size_t)s->count, numbers,
                               (size_t)s->count);
}

static inline double value_at(const zs_data *data, vec p, vec *gradient) {
    double value;
    data->view.kind->f64.values(data->view.block, 1, p.at, &value, gradient ? gradient->at : NULL);
    return value;
}

/* For a clean mesh. The sign comes from the sum of the triangles' solid angles. */
static inline double brute_force(const soup *s, vec p) {
    double least = INFINITY, angle = 0;
    for (int i = 0; i < s->count; i++) {
        vec to[3];
        for (int j = 0; j < 3; j++) to[j] = vec_sub(s->corners[i][j], p);
        double below = vec_length(to[0]) * vec_length(to[1]) * vec_length(to[2]);
        for (int j = 0; j < 3; j++) {
            least = fmin(least, point_to_segment(vec_scale(-1, to[j]), vec_sub(to[(j + 1) % 3], to[j])));
            below += vec_dot(to[j], to[(j + 1) % 3]) * vec_length(to[(j + 2) % 3]);
        }
        least = fmin(least,
                     point_over_triangle(vec_scale(-1, to[0]), vec_sub(to[1], to[0]), vec_sub(to[2], to[0])));
        angle += atan2(vec_dot(to[0], vec_cross(to[1], to[2])), below);
    }
    return fabs(angle) > M_PI ? -sqrt(least) : sqrt(least);
}

#endif
