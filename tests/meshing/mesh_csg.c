/* Random CSG models give closed manifolds: as they come, sharp, and simplified. Sharpening makes none cross
 * itself. */
#include <stdarg.h>

#include "tests/meshing/features.h"

typedef struct writer {
    uint64_t *state;
    bool aligned; /* sizes and moves are multiples of a cell, and turns of 45 degrees */
    char text[4096];
    size_t length;
} writer;

static __attribute__((format(printf, 2, 3))) void put(writer *w, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    w->length += (size_t)vsnprintf(w->text + w->length, sizeof w->text - w->length, format, arguments);
    va_end(arguments);
    if (!CHECK(w->length < sizeof w->text, "the model is too long")) exit(1);
}

static void put_shape(writer *w, int depth);

/* In a pattern S is a shape, L a length, D a move and A an angle. */
static void put_pattern(writer *w, const char *pattern, int depth) {
    for (; *pattern; pattern++) {
        if (*pattern == 'S')
            put_shape(w, depth - 1);
        else if (*pattern == 'L')
            put(w, "%.4g",
                w->aligned ? 0.25 * (1 + random_below(w->state, 4)) : random_between(w->state, 0.2, 1));
        else if (*pattern == 'D')
            put(w, "(%.4g)",
                w->aligned ? 0.25 * (random_below(w->state, 5) - 2) : random_between(w->state, -0.5, 0.5));
        else if (*pattern == 'A')
            put(w, "radians(%.5g)",
                w->aligned ? 45. * random_below(w->state, 8) : random_between(w->state, 0, 360));
        else
            put(w, "%c", *pattern);
    }
}

static void put_shape(writer *w, int depth) {
    static const char *const solids[] = {
        "box(2*L, 2*L, 2*L)",
        "box(2*L, L, 2*L)",
        "max(abs(x) - L, abs(y) - L, abs(z) - L)",
        "sphere(L)",
        "cylinder(L, 2*L)",
        "cone(L, 2*L)",
        "torus(L, L/2)",
        "capsule(L/2, L)",
        "rounded_box(2*L, 2*L, 2*L, 0.125)",
        "plane(D, D, 1, D)",
        "(abs(x) + abs(y) + abs(z) - L)",
        "gyroid(2, L/2)",
        "extrude(polygon(0, 0, L, 0, 0, L), 2*L)",
    };
    static const char *const operations[] = {
        "union(S, translate(S, D, D, D))",
        "difference(S, translate(S, D, D, D))",
        "intersection(S, translate(S, D, D, D))",
        "union(S, rotate_x(S, A))",
        "difference(S, rotate_y(S, A))",
        "rotate_z(rotate_x(S, A), A)",
        "translate(S, D, D, D)",
        "smooth_union(S, translate(S, D, D, D), 0.25)",
        "shell(S, L/2)",
        "repeat_polar(translate(S, L, 0), 3)",
        /* Jumps, and parts where f is undefined. */
        "(S + floor(2x + D)/4)",
        "(S + sign(z - D)/4)",
        "(S + 0*sqrt(y + L))",
        "max(S, log(x + L) - D)",
    };
    put_pattern(w,
                depth ? operations[random_below(w->state, COUNT(operations))]
                      : solids[random_below(w->state, COUNT(solids))],
                depth);
}

static void check_in_box(const char *name, const specimen *s, const specimen *plain) {
    for (int axis = 0; axis < 3; axis++)
        CHECK(s->facts.lo[axis] >= -1 && s->facts.hi[axis] <= 1 &&
                  (plain->facts.lo[axis] > -1 || s->facts.lo[axis] == -1) &&
                  (plain->facts.hi[axis] < 1 || s->facts.hi[axis] == 1),
              "%s: from %g to %g", name, s->facts.lo[axis], s->facts.hi[axis]);
}

/* Whether the segment passes through the triangle, by more than rounding could bring about. */
static bool passes_through(vec p, vec q, const specimen *s, size_t t) {
    const vec normal = normal_of(s, t), a = corner_of(s, t, 0);
    const double from = vec_dot(vec_sub(p, a), normal), to = vec_dot(vec_sub(q, a), normal);
    if (fmin(from, to) > -1e-9 || fmax(from, to) < 1e-9) return false;
    return to_triangle(vec_step(p, from / (from - to), vec_sub(q, p)), s, t) < 1e-12;
}

static long crossings_of(const specimen *s) {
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

int main(void) {
    need_device();
    setenv("ZEROSIEVE_LAYOUT", "interpreted", 1);
    uint64_t state = test_seed();
    const long trials = test_cases(1000);
    long solid = 0, sharpened = 0;
    for (long trial = 0; trial < trials; trial++) {
        writer w = {.state = &state, .aligned = trial % 2};
        put_shape(&w, 1 + random_below(&state, 3));
        const int level = trial % 100 < 2 ? 5 : 2 + random_below(&state, 3);
        zs_engine *engine = solid_engine(w.text, "-1:1", level);
        put(&w, " at level %d", level);
        specimen plain = specimen_of(engine, edits(false, 0)), sharp = specimen_of(engine, edits(true, 0));
        check_manifold(w.text, &plain, &plain);
        check_manifold(w.text, &sharp, &plain);
        check_in_box(w.text, &sharp, &plain);
        CHECK(plain.facts.volume >= 0 && sharp.facts.volume >= 0, "%s is inside out", w.text);
        if (trial % 3 == 0 && sharp.info.triangles < 600 && crossings_of(&sharp))
            CHECK(crossings_of(&plain), "%s crosses itself", w.text);
        solid += plain.facts.parts > 0, sharpened += sharp.info.vertices != plain.info.vertices;
        if (trial % 9 == 0) {
            const bool from_sharp = trial % 5;
            const double distance = exp2(random_between(&state, -10, -1));
            specimen simple = specimen_of(engine, edits(from_sharp, distance));
            check_manifold(w.text, &simple, &plain);
            CHECK(simple.facts.volume >= 0, "%s is inside out", w.text);
            check_within(w.text, from_sharp ? &sharp : &plain, &simple, distance);
            release(&simple);
        }
        release(&plain), release(&sharp);
        zs_engine_destroy(engine);
    }
    printf("%ld models: %ld with a solid, %ld sharpened\n", trials, solid, sharpened);
    CHECK(solid > trials * 3 / 4 && sharpened > trials / 2, "too few to mean much");
    return test_result();
}
