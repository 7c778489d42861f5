/* Meshes as people have them give the distance to the solid that they mean. The solids are made of unit
 * cubes, so that distance is known exactly, however the mesh divides or damages them. */
#include <time.h>

#include "tests/geometry/data/mesh_soups.h"

enum { SIDE = 5 };

/* Where faces are cut, the surface may be off by this. */
#define RESOLUTION (0x1p-20 * SIDE)

static soup s;
static bool is_solid[SIDE][SIDE][SIDE];

static void clear(void) {
    s.count = 0;
    memset(is_solid, 0, sizeof is_solid);
}

static void add_block(vec lo, vec hi, bool is_part, int cells, bool is_uneven) {
    const int first = s.count;
    add_box(&s, lo, hi, cells, is_uneven);
    if (!is_part) reverse_from(&s, first);
    for (int i = (int)lo.at[0]; i < hi.at[0]; i++)
        for (int j = (int)lo.at[1]; j < hi.at[1]; j++)
            for (int k = (int)lo.at[2]; k < hi.at[2]; k++) is_solid[i][j][k] = is_part;
}

static void add_cube(int lo, int hi, bool is_part, int cells, bool is_uneven) {
    add_block((vec){{lo, lo, lo}}, (vec){{hi, hi, hi}}, is_part, cells, is_uneven);
}

static double true_distance(vec p) {
    double to_solid = INFINITY, to_void = INFINITY;
    for (int k = 0; k < 3; k++) to_void = fmin(to_void, fmax(fmin(p.at[k], SIDE - p.at[k]), 0));
    for (int cube = 0; cube < SIDE * SIDE * SIDE; cube++) {
        const int at[3] = {cube % SIDE, cube / SIDE % SIDE, cube / SIDE / SIDE};
        vec gap;
        for (int k = 0; k < 3; k++) gap.at[k] = fmax(fabs(p.at[k] - at[k] - 0.5) - 0.5, 0);
        double *least = is_solid[at[0]][at[1]][at[2]] ? &to_solid : &to_void;
        *least = fmin(*least, vec_length(gap));
    }
    return to_solid - to_void;
}

/* Some points lie in the planes of the faces, and on the lines of the edges. */
static void expect_solid(const char *name, uint64_t *state, double jitter) {
    const int variant = random_below(state, 4);
    placement to = variant % 2 ? random_turn(state) : unturned();
    if (variant > 1) to.shift = random_vec(state, variant == 2 ? 1e6 : 40);
    const bool as_floats = variant % 2 && random_below(state, 3);
    const double error = jitter + (variant % 2 ? 1e-4 : 1e-8);
    place_soup(&s, &to, as_floats);
    zs_data *data;
    if (!CHECK(data_from(&data, &s) == ZS_OK, "%s: %s", name, zs_error_message())) return;
    for (int i = 0; i < 300; i++) {
        vec p = vec_add((vec){{2.5, 2.5, 2.5}}, random_vec(state, 3.5));
        for (int k = 0; k < 3; k++) p.at[k] = random_below(state, 4) ? p.at[k] : round(p.at[k]);
        const vec q = placed(&to, p);
        const double f = value_at(data, q, NULL), size = exp2(random_between(state, -8, 0));
        if (!CHECK(fabs(f - true_distance(p)) <= error, "%s, variant %d: %.9g for %.9g", name, variant, f,
                   true_distance(p)))
            break;
        const vec lo = vec_sub(q, (vec){{size, size, size}}), hi = vec_add(q, (vec){{size, size, size}});
        const vec other = vec_add(q, random_vec(state, size));
        zs_patch64 patch;
        data->view.kind->f64.patches(data->view.block, 1,
                                     (double[]){lo.at[0], lo.at[1], lo.at[2], hi.at[0], hi.at[1], hi.at[2]},
                                     1, &patch);
        double rest = value_at(data, other, NULL);
        for (int k = 0; k < 3; k++) rest -= patch.slope[k] * (other.at[k] - patch.origin[k]);
        CHECK(patch.rest_lo <= rest && rest <= patch.rest_hi && patch.hi - patch.lo < 3.5 * size + 1e-3,
              "%s: %g", name, rest);
    }
    zs_data_destroy(data);
}

static void expect_value(const char *name, vec p, double lo, double hi) {
    zs_data *data;
    MUST(data_from(&data, &s));
    const double f = value_at(data, p, NULL);
    CHECK(lo <= f && f <= hi, "%s: %g", name, f);
    zs_data_destroy(data);
}

static void mix_winding(uint64_t *state, int first) {
    for (int i = first; i < s.count; i++)
        if (random_below(state, 2)) reverse_triangle(&s, i);
}

static void test_damage(uint64_t *state) {
    clear();
    add_cube(0, 5, true, 2, true);
    mix_winding(state, 0);
    expect_solid("T-junctions", state, 0);

    clear();
    add_cube(0, 5, true, 3, random_below(state, 2));
    mix_winding(state, 0);
    for (int i = 0; i < 3 * s.count; i++)
        s.corners[i / 3][i % 3] = vec_add(s.corners[i / 3][i % 3], random_vec(state, 1e-3));
    expect_solid("cracks", state, 3e-3);

    clear();
    add_cube(0, 5, true, 9, false);
    for (int i = s.count; i-- > 0;) {
        const vec middle = vec_scale(0.5, vec_add(s.corners[i][0], s.corners[i][2]));
        int inner = 0;
        for (int k = 0; k < 3; k++) inner += fabs(middle.at[k] - 2.5) < 1.5;
        if (inner == 2 && !random_below(state, 3))
            memmove(s.corners[i], s.corners[--s.count], sizeof s.corners[0]);
    }
    expect_solid("holes", state, 0);

    clear();
    add_cube(0, 5, true, 3, false);
    s.count -= 18;
    expect_solid("no bottom", state, 0);

    clear();
    add_cube(1, 4, true, 2, false);
    for (int i = 0, count = s.count, all = random_below(state, 2); i < count; i++) {
        const vec a = s.corners[i][0], b = s.corners[i][1], c = s.corners[i][2];
        const int fault = all ? 0 : random_below(state, 8);
        if (fault < 2) add_triangle(&s, fault ? a : b, fault ? b : a, c);
        if (fault == 2) add_triangle(&s, a, a, c);
        if (fault == 3) add_triangle(&s, a, vec_scale(0.5, vec_add(a, b)), b);
    }
    add_triangle(&s, (vec){{0, 0, 0}}, (vec){{2, 2, 2}}, (vec){{0, 1, 0}});
    expect_solid("copies, degenerate faces and a stray one", state, 0);
}

/* What is thinner than the resolution vanishes with its rim. Text with six digits leaves a wider gap. */
static void test_thin_walls(uint64_t *state) {
    clear();
    add_block((vec){{0, 0, 0}}, (vec){{5, 5, 2}}, true, 1, false);
    add_box(&s, (vec){{1, 2, 1}}, (vec){{4, 2 + RESOLUTION / 3, 5}}, 1, false);
    expect_solid("a fin", state, 4 * RESOLUTION);

    clear();
    add_cube(0, 5, true, 1, false);
    add_box(&s, (vec){{1, 2, 1}}, (vec){{4, 2 + RESOLUTION / 3, 4}}, 1, false);
    reverse_from(&s, 12);
    expect_solid("a slit", state, 4 * RESOLUTION);

    clear();
    add_block((vec){{0, 0, 0}}, (vec){{5, 5, 2}}, true, 1, false);
    add_block((vec){{1, 1, 2}}, (vec){{4, 4, 5}}, true, 1, false);
    placement to = random_turn(state);
    to.scale = 4;
    place_soup(&s, &to, false);
    for (double *at = (double *)s.corners; at < (double *)(s.corners + s.count); at++) {
        char text[32];
        (void)snprintf(text, sizeof text, "%g", *at);
        *at = strtod(text, NULL);
    }
    expect_value("where rounded parts touch", placed(&to, (vec){{2.5, 2.5, 2}}), -6.001, -5.999);
}

static void test_cavities(uint64_t *state) {
    for (int variant = 0; variant < 3; variant++) {
        clear();
        add_cube(0, 5, true, 4, false);
        add_cube(1, 4, false, 4, false);
        add_cube(2, 3, true, 4, false);
        if (variant == 1) reverse_from(&s, 0);
        if (variant == 2) mix_winding(state, 0);
        expect_solid("an island in a cavity", state, 0);
    }
    clear();
    add_cube(0, 5, true, 1, false);
    add_cube(1, 4, true, 1, false);
    expect_solid("a buried part", state, 0);

    clear();
    add_cube(0, 3, true, 1, false);
    const int first = s.count;
    add_cube(2, 5, true, 2, false);
    reverse_from(&s, first);
    expect_solid("a part that is inside out", state, 0);

    clear();
    add_cube(0, 5, true, 1, false);
    add_cube(1, 3, false, 2, false);
    add_cube(2, 4, false, 1, false);
    if (random_below(state, 2)) reverse_from(&s, 0);
    expect_solid("cavities that overlap", state, RESOLUTION);

    clear();
    add_cube(0, 5, true, 1, false);
    add_block((vec){{1, 1, 2}}, (vec){{4, 4, 5}}, false, 2, false);
    expect_solid("a cavity that is flush with the top", state, RESOLUTION);

    clear();
    add_cube(0, 5, true, 1, false);
    add_cube(1, 4, false, 1, false);
    add_cube(2, 3, true, 1, false);
    reverse_from(&s, 24);
    expect_solid("an island that is inside out", state, 0);

    /* Its corners and the middles of its faces are all buried. */
    clear();
    add_block((vec){{0, 0, 0}}, (vec){{1, 5, 5}}, true, 1, false);
    add_block((vec){{2, 0, 0}}, (vec){{5, 5, 5}}, true, 1, false);
    add_block((vec){{0, 2, 2}}, (vec){{5, 3, 3}}, true, 1, false);
    reverse_from(&s, 24);
    expect_solid("a bridge that is inside out", state, RESOLUTION);
}

static void test_unions(uint64_t *state) {
    clear();
    for (int part = 2 + random_below(state, 8); part > 0; part--) {
        vec lo, hi;
        for (int k = 0; k < 3; k++) {
            lo.at[k] = random_below(state, SIDE);
            hi.at[k] = lo.at[k] + 1 + random_below(state, SIDE - (int)lo.at[k]);
        }
        add_block(lo, hi, true, 1 + random_below(state, 3), false);
    }
    if (random_below(state, 2)) reverse_from(&s, 0);
    expect_solid("overlapping blocks", state, RESOLUTION);

    clear();
    for (int cube = 0; cube < 64; cube++) {
        const vec lo = {{cube & 3, cube >> 2 & 3, cube >> 4}};
        if (!cube || random_below(state, 3)) add_block(lo, vec_add(lo, (vec){{1, 1, 1}}), true, 1, false);
    }
    expect_solid("touching cubes", state, 0);
}

/* Outside a union, the distance is the lesser one. Inside it, a ball of that radius lies within the union,
 * and ends at a point of its boundary. */
static void test_crossing_balls(uint64_t *state) {
    static soup parts[2];
    s.count = 0;
    for (int i = 0; i < 2; i++) {
        placement to = random_turn(state);
        to.shift = random_vec(state, random_below(state, 2) ? 0.6 : 0.001);
        parts[i].count = 0;
        add_ball(&parts[i], 3 + random_below(state, 5), 0.1 * random_below(state, 3), 0);
        place_soup(&parts[i], &to, true);
        for (int j = 0; j < parts[i].count; j++)
            add_triangle(&s, parts[i].corners[j][0], parts[i].corners[j][1], parts[i].corners[j][2]);
    }
    zs_data *data;
    MUST(data_from(&data, &s));
    for (int i = 0; i < 100; i++) {
        vec gradient;
        const vec p = random_vec(state, 1.3);
        const double f = value_at(data, p, &gradient),
                     lesser = fmin(brute_force(&parts[0], p), brute_force(&parts[1], p));
        const vec foot = vec_step(p, -f, gradient);
        CHECK(lesser > 0 ? fabs(f - lesser) < 1e-5 : f < lesser + 1e-5, "%.9g for %.9g", f, lesser);
        CHECK(fabs(fmin(brute_force(&parts[0], foot), brute_force(&parts[1], foot))) < 1e-5,
              "the foot is not on the boundary");
    }
    zs_data_destroy(data);
}

static void expect_refusal(const char *cause) {
    zs_data *data = (zs_data *)&s;
    CHECK(data_from(&data, &s) == ZS_BAD_INPUT && !data && strstr(zs_error_message(), cause), "%s: %s", cause,
          zs_error_message());
}

static void test_refusals(void) {
    const vec a = {{0, 0, 0}}, b = {{1, 0, 0}}, c = {{0, 1, 0}};
    clear();
    expect_refusal("no triangles");
    add_triangle(&s, a, a, a);
    expect_refusal("a single point");
    add_triangle(&s, a, b, b);
    expect_refusal("none of its triangles has an area");
    add_triangle(&s, a, b, c);
    expect_refusal("100% of its area is in open sheets");
    add_triangle(&s, a, b, (vec){{0, NAN, 0}});
    expect_refusal("vertex 11 of the mesh has a coordinate that is not finite");
    clear();
    add_box(&s, a, (vec){{1, 1, 1e-9}}, 2, false);
    expect_refusal("enclose no volume");
    zs_data *data;
    CHECK(zs_data_create_mesh(&data, a.at, 1, (uint32_t[]){0, 0, 1}, 1) == ZS_BAD_INPUT &&
              strstr(zs_error_message(), "triangle 0 of the mesh uses vertex 1"),
          "%s", zs_error_message());
}

/* Any triangles at all give a function or a refusal. */
static void test_nonsense(uint64_t *state) {
    clear();
    for (int i = 4 + random_below(state, 40); i > 0; i--) {
        vec at[3];
        for (int j = 0; j < 9; j++) at[j / 3].at[j % 3] = random_below(state, 2 + (j % 3 == 0));
        add_triangle(&s, at[0], at[1], at[2]);
    }
    zs_data *data;
    if (data_from(&data, &s) != ZS_OK) {
        CHECK(strstr(zs_error_message(), "no inside") != NULL, "%s", zs_error_message());
        return;
    }
    for (int i = 0; i < 200; i++) {
        const vec p = vec_add((vec){{1, 0.5, 0.5}}, random_vec(state, 1)), step = random_vec(state, 0.1);
        const double rise = value_at(data, vec_add(p, step), NULL) - value_at(data, p, NULL);
        CHECK(fabs(rise) <= vec_length(step) + 1e-4, "it rises by %g in %g", rise, vec_length(step));
    }
    zs_data_destroy(data);
}

/* A prism from y = 0 to 1 over a convex quadrilateral in x and z. */
static void add_prism(const double section[4][2]) {
    vec near[4], far[4];
    for (int i = 0; i < 4; i++) {
        near[i] = (vec){{section[i][0], 0, section[i][1]}};
        far[i] = (vec){{section[i][0], 1, section[i][1]}};
    }
    for (int i = 0; i < 4; i++) {
        add_triangle(&s, near[i], near[(i + 1) % 4], far[(i + 1) % 4]);
        add_triangle(&s, near[i], far[(i + 1) % 4], far[i]);
    }
    for (int i = 1; i < 3; i++) {
        add_triangle(&s, near[0], near[i + 1], near[i]);
        add_triangle(&s, far[0], far[i], far[i + 1]);
    }
}

static void test_slivers(void) {
    clear();
    add_prism((const double[4][2]){{0, 0}, {1, 5e-4}, {1, -5e-4}, {0.005, -2.50025e-6}});
    expect_value("beside a blade", (vec){{-1e-4, 0.5, 0.1}}, 0.0999, 0.1001);
    clear();
    add_prism((const double[4][2]){{0, 0.5}, {1, 0.5}, {1, 1e-6}, {0, 0}});
    add_prism((const double[4][2]){{0, 0}, {1, -1e-6}, {1, -0.5}, {0, -0.5}});
    expect_value("in a gap that is closed", (vec){{0.25, 0.5, 0}}, -0.25, 1e-5);
    clear();
    add_prism((const double[4][2]){{0, 0}, {0.009, 0.003}, {0.01, 0}, {0.009, -0.003}});
    expect_value("at the edge of a slender bar", (vec){{0, 1e-5, 0}}, -1e-14, 1e-14);
    expect_value("at its other end", (vec){{0, 1 - 1e-5, 0}}, -1e-14, 1e-14);
    expect_value("beside that edge", (vec){{0.9e-7, 1e-5, 0}}, -2.8461e-8, -2.846e-8);
}

static void test_parts_that_are_inside_out(void) {
    clear();
    add_cube(0, 5, true, 1, false);
    add_cube(1, 4, false, 1, false);
    const int first = s.count;
    add_box(&s, (vec){{2.5, -1, -1}}, (vec){{8, 6, 6}}, 1, false);
    reverse_from(&s, first);
    expect_value("a cavity beside one", (vec){{1.5, 2.5, 2.5}}, 0.499, 0.501);
    clear();
    add_prism((const double[4][2]){{0, 1}, {1, 0}, {0, -1}, {-1, 0}});
    add_box(&s, (vec){{-0.53, 0.2, -0.53}}, (vec){{0.53, 0.8, 0.53}}, 1, false);
    reverse_from(&s, 12);
    expect_value("one whose edges stick out", (vec){{0, 0.5, 0}}, -0.501, -0.499);
}

/* A prism or a pyramid over a regular polygon about the z axis, with fans from the axis or from a corner. */
static void add_fans(int sides, double radius, double bottom, double top, bool is_pyramid, bool from_corner) {
    const double hub = from_corner ? radius : 0;
    for (int i = 0; i < sides; i++) {
        vec at[4];
        for (int c = 0; c < 4; c++) {
            const double angle = 2 * M_PI * ((i + c % 2) % sides) / sides;
            at[c] = (vec){{radius * cos(angle), radius * sin(angle), c < 2 || is_pyramid ? bottom : top}};
        }
        add_triangle(&s, (vec){{hub, 0, bottom}}, at[1], at[0]);
        add_triangle(&s, (vec){{hub, 0, top}}, at[2], at[3]);
        if (is_pyramid) continue;
        add_triangle(&s, at[0], at[1], at[3]);
        add_triangle(&s, at[0], at[3], at[2]);
    }
}

/* Slivers are searched in a way of their own. A cone and a rod pass through the top of a cylinder, so inside,
 * near the axis, the nearest boundary is the circle where they leave it. */
static void test_fans(uint64_t *state) {
    enum { SIDES = 600 };
    for (int variant = 0; variant < 4; variant++) {
        clear();
        add_fans(SIDES, 2, -3, 0, false, variant / 2);
        add_fans(SIDES, variant % 2 ? 1 : 0.5, -1, 1, variant % 2, false);
        const placement to = random_below(state, 3) ? random_turn(state) : unturned();
        place_soup(&s, &to, true);
        zs_data *data;
        MUST(data_from(&data, &s));
        for (int i = 0; i < 200; i++) {
            const double angle = random_between(state, 0, 2 * M_PI), r = random_between(state, 0, 1.5),
                         depth = random_between(state, 0.5, 0.8) * (r < 0.5 ? 1 : 0.5);
            const double f =
                value_at(data, placed(&to, (vec){{r * cos(angle), r * sin(angle), -depth}}), NULL);
            CHECK(fabs(f + hypot(fmax(0.5 - r, 0), depth)) < 1e-4, "variant %d: %g at %g", variant, f, r);
        }
        zs_data_destroy(data);
    }
}

static bool refuse(const zs_progress *progress, void *calls) {
    ++*(int *)calls;
    return progress->level >= 0;
}

/* The first call is due after some milliseconds. */
static void test_cancelling(void) {
    clear();
    add_cube(0, 1, true, 1, false);
    int calls = 0;
    zs_data *data = NULL;
    zs_set_loading_progress(refuse, &calls);
    (void)nanosleep(&(struct timespec){.tv_nsec = 30000000}, NULL);
    CHECK(data_from(&data, &s) == ZS_CANCELLED && !data && calls == 1, "%d calls", calls);
    zs_set_loading_progress(NULL, NULL);
    expect_value("after cancelling", (vec){{2, 0, 0}}, 1, 1);
}

int main(void) {
    uint64_t state = test_seed();
    for (long round = 0; round < test_cases(20); round++) {
        test_damage(&state);
        test_cavities(&state);
        test_thin_walls(&state);
        test_unions(&state);
        test_unions(&state);
        test_crossing_balls(&state);
        test_nonsense(&state);
    }
    test_fans(&state);
    test_cancelling();
    test_slivers();
    test_parts_that_are_inside_out();
    test_refusals();
    return test_result();
}
