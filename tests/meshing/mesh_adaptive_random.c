/* Random CSG models, with blends, thin walls, coincident faces and tangencies, meshed within a tolerance. */
#include "tests/meshing/adaptive.h"
#include "tests/meshing/random_csg.h"

int main(void) {
    uint64_t state = test_seed();
    const long trials = test_cases(100);
    long solid = 0, proven = 0;
    for (long trial = 0; trial < trials; trial++) {
        writer w = {.state = &state, .aligned = trial % 2, .continuous = trial % 10 > 1};
        put_shape(&w, 1 + random_below(&state, 3));
        const double tolerance = (w.continuous ? 0.02 : 0.1) * (1 + random_below(&state, 3));
        zs_engine *engine = solid_engine(w.text, "-1:1", 0);
        put(&w, " within %g", tolerance);
        specimen s = specimen_of(engine, within(tolerance));
        check_manifold(w.text, &s, &s);
        CHECK(s.facts.volume >= 0 && (long)(s.info.parts + s.info.voids) == s.facts.parts, "%s", w.text);
        if (s.info.triangles < 2000) CHECK(!crossings_of(&s), "%s crosses itself", w.text);
        uint64_t samples = random_bits(&state);
        check_guarantee(w.text, engine, &s, 200, &samples);
        solid += s.facts.parts > 0;
        proven += s.info.tolerance_proven;
        release(&s);
        zs_engine_destroy(engine);
    }
    printf("%ld models: %ld with a solid, %ld proven\n", trials, solid, proven);
    CHECK(solid > trials * 3 / 4 && proven >= trials * 9 / 10, "too few to mean much");
    return test_result();
}
