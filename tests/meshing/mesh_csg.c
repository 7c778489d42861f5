/* Random CSG models give closed manifolds: as they come, sharp, and simplified. Sharpening makes none cross
 * itself. */
#include "tests/meshing/features.h"
#include "tests/meshing/random_csg.h"

static void check_in_box(const char *name, const specimen *s, const specimen *plain) {
    for (int axis = 0; axis < 3; axis++)
        CHECK(s->facts.lo[axis] >= -1 && s->facts.hi[axis] <= 1 &&
                  (plain->facts.lo[axis] > -1 || s->facts.lo[axis] == -1) &&
                  (plain->facts.hi[axis] < 1 || s->facts.hi[axis] == 1),
              "%s: from %g to %g", name, s->facts.lo[axis], s->facts.hi[axis]);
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
