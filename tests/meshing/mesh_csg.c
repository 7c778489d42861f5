/* Random CSG models give closed manifolds on a uniform grid, within the box. */
#include "tests/meshing/features.h"
#include "tests/meshing/random_csg.h"

int main(void) {
    need_device();
    setenv("ZEROSIEVE_LAYOUT", "interpreted", 1);
    uint64_t state = test_seed();
    const long trials = test_cases(1000);
    long solid = 0;
    for (long trial = 0; trial < trials; trial++) {
        writer w = {.state = &state, .aligned = trial % 2};
        put_shape(&w, 1 + random_below(&state, 3));
        const int level = trial % 100 < 2 ? 5 : 2 + random_below(&state, 3);
        zs_engine *engine = solid_engine(w.text, "-1:1", level);
        put(&w, " at level %d", level);
        specimen s = specimen_of(engine, zs_default_mesh_options());
        check_manifold(w.text, &s, &s);
        CHECK(s.facts.volume >= 0, "%s is inside out", w.text);
        for (int axis = 0; axis < 3; axis++)
            CHECK(s.facts.lo[axis] >= -1 && s.facts.hi[axis] <= 1, "%s: from %g to %g", w.text,
                  s.facts.lo[axis], s.facts.hi[axis]);
        solid += s.facts.parts > 0;
        release(&s);
        zs_engine_destroy(engine);
    }
    printf("%ld models: %ld with a solid\n", trials, solid);
    CHECK(solid > trials * 3 / 4, "too few to mean much");
    return test_result();
}
