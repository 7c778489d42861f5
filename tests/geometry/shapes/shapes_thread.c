/* The thread against the dimensions of ISO 68-1, and its helix against brute force. */
#include "geometry/model.h"
#include "tests/geometry/shapes/enclosures.h"
#include "tests/geometry/shapes/shapes.h"

static uint64_t seed;

static long double helix(const zs_data *data, const double p[3]) {
    (void)data;
    const long double phase = p[2] - atan2l(p[1], p[0]) / (2 * M_PIl);
    return fabsl(phase - rintl(phase)) * fminl(1, 8 * hypotl(p[0], p[1]));
}

static bool check_expansion(const zs_data *data, const double centre[3]) {
    double half[3];
    for (int k = 0; k < 3; k++) half[k] = pow(10, random_between(&seed, -3, -0.5));
    zs_taylor model;
    if (!data->view.kind->expand(data->view.block, centre, half, &model)) return false;
    for (int i = 0; i < 12; i++) {
        double e[3], p[3], expected = model.centre;
        for (int k = 0; k < 3; k++) e[k] = i < 8 ? (i >> k & 1) * 2 - 1 : random_between(&seed, -1, 1);
        for (int k = 0; k < 3; k++) {
            p[k] = centre[k] + half[k] * e[k];
            expected += (model.slope[k] + model.square[k] * e[k]) * e[k] +
                        model.cross[k] * e[(k + 1) % 3] * e[(k + 2) % 3];
        }
        const long double value = helix(data, p);
        CHECK(fabsl(value - expected) <= model.err && model.range.lo <= value && value <= model.range.hi,
              "at (%a, %a, %a)", p[0], p[1], p[2]);
    }
    return true;
}

static void test_helix(void) {
    zs_model *model = model_of("union(thread(6, 1, 9), thread(8, 1.25, 2))");
    CHECK(model->graph.data_count == 1, "threads share their data");
    const long cases = test_cases(3000);
    long expanded = 0;
    for (long i = 0; i < cases; i++) {
        const double r = i % 4 ? 5 : 0.3;
        double p[3] = {random_between(&seed, -r, r), random_between(&seed, -r, r),
                       random_between(&seed, -9, 9)};
        if (i % 5 < 2) p[i % 5] = 0; /* Branches of the angle end there. */
        check_enclosures(model->graph.data[0], helix, p, &seed);
        expanded += check_expansion(model->graph.data[0], p);
    }
    CHECK(expanded > cases / 2, "only %ld models", expanded);
    zs_model_destroy(model);
}

/* M20 x 2.5 has a pitch diameter of 18.376, where a ridge is half of the pitch, and a minor one of 17.294. */
static void test_profile(void) {
    zs_engine *engine = evaluator_of("thread(20, 2.5, 30)");
    static const double profile[][2] = {{20, 0},         {20, 1.0 / 16},  {18.376, 0.25},
                                        {18.376, -0.25}, {17.294, 0.375}, {17.294, 0.5}};
    for (int i = -8; i <= 8; i++)
        for (size_t j = 0; j < COUNT(profile); j++) {
            const double r = profile[j][0] / 2, angle = i * M_PI / 4, z = 2.5 * (i / 8.0 + profile[j][1]);
            CHECK(fabs(value_at(engine, r * cos(angle), r * sin(angle), z)) < 3e-4, "point %zu at %d", j, i);
        }
    const double off_flank = value_at(engine, 18.376 / 2 + 0.1, 0, 0.625 + 0.1 * sqrt(3));
    CHECK(fabs(off_flank - 0.2) < 3e-4, "%g from the flank", off_flank);
    CHECK(fabs(value_at(engine, 0, 0, 16) - 1) < 1e-5 && value_at(engine, 0, 0, 0) < -8, "on the axis");
    zs_engine_destroy(engine);
}

/* Each cross-section has the same area, which is pi times the mean square of the radius. */
static void test_volume(void) {
    const double major = 3, minor = major - 5 * sqrt(3) / 16;
    const double exact =
        2 * M_PI *
        (major * major / 8 + minor * minor / 4 + 5 * (major * major + major * minor + minor * minor) / 24);
    const double uniform = volume_of("thread(6, 1, 2)", "-3.1:3.2,-3.1:3.2,-1.1:1.2", 6, 0);
    const double adaptive = volume_of("thread(6, 1, 2)", "-3.1:3.2", 0, 0.01);
    CHECK(fabs(uniform / exact - 1) < 3e-3 && fabs(adaptive / exact - 1) < 3e-4, "%g and %g, not %g", uniform,
          adaptive, exact);
}

/* The manual's nut turns on its bolt, and stays the clearance away from it. It cannot slide along it. */
static void test_fit(void) {
    zs_engine *bolt = evaluator_of("thread(8, 1.25, 20)"),
              *nut = evaluator_of("difference(cylinder(6, 4), offset(thread(8, 1.25, 6), 0.15))");
    double least = INFINITY, least_if_slid = INFINITY;
    for (int i = 0; i < 2000; i++) {
        const double r = random_between(&seed, 3, 4.5), angle = random_between(&seed, 0, 2 * M_PI),
                     z = random_between(&seed, -2, 2), turns = random_between(&seed, -4, 4);
        if (value_at(nut, r * cos(angle), r * sin(angle), z) > 0) continue;
        const double turned = angle + 2 * M_PI * turns;
        least = fmin(least, value_at(bolt, r * cos(turned), r * sin(turned), z + 1.25 * turns));
        least_if_slid = fmin(least_if_slid, value_at(bolt, r * cos(angle), r * sin(angle), z + 0.5));
    }
    CHECK(least > 0.1499 && least < 0.16 && least_if_slid < -0.1, "%g and %g", least, least_if_slid);
    zs_engine_destroy(bolt);
    zs_engine_destroy(nut);
}

int main(void) {
    need_device();
    seed = test_seed();
    test_helix();
    test_profile();
    test_fit();
    test_volume();
    return test_result();
}
