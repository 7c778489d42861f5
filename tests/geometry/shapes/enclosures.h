/* Holds the methods of a kind of data to a reference, in both precisions. */
#ifndef ZS_TESTS_GEOMETRY_SHAPES_ENCLOSURES_H
#define ZS_TESTS_GEOMETRY_SHAPES_ENCLOSURES_H

#include "geometry/data/data.h"
#include "geometry/eval/taylor.h"
#include "tests/support/support.h"

typedef long double reference(const zs_data *data, const double p[3]);

/* The reference may be off by this much. */
#define REFERENCE_ERROR 1e-16L

#define DEFINE_BOX_CHECK(bits, T)                                                                            \
    static inline void check_box##bits(const zs_data *data, reference *f, const double given[6],             \
                                       uint64_t *seed) {                                                     \
        T box[6];                                                                                            \
        for (int k = 0; k < 6; k++) box[k] = (T)given[k];                                                    \
        const zs_data_methods##bits *methods = &data->view.kind->f##bits;                                    \
        zs_patch##bits patch, range;                                                                         \
        zs_partials##bits d;                                                                                 \
        methods->patches(data->view.block, 1, box, 1, &patch);                                               \
        methods->patches(data->view.block, 1, box, 0, &range);                                               \
        methods->partials(data->view.block, 1, box, 7, &d);                                                  \
        double before[3] = {0};                                                                              \
        for (int i = 0; i < 12; i++) {                                                                       \
            double p[3];                                                                                     \
            for (int k = 0; k < 3; k++)                                                                      \
                p[k] = i < 8 ? box[k + 3 * (i >> k & 1)] : (T)random_between(seed, box[k], box[k + 3]);      \
            const long double value = f(data, p), rise = value - f(data, before), e = REFERENCE_ERROR;       \
            long double rest = value, least = 0, most = 0;                                                   \
            for (int k = 0; k < 3; k++) {                                                                    \
                const long double step = (long double)p[k] - before[k];                                      \
                rest -= patch.slope[k] * ((long double)p[k] - patch.origin[k]);                              \
                least += step * (step < 0 ? d.most[k] : d.least[k]);                                         \
                most += step * (step < 0 ? d.least[k] : d.most[k]);                                          \
                before[k] = p[k];                                                                            \
            }                                                                                                \
            T near;                                                                                          \
            methods->values(data->view.block, 1, (T[]){(T)p[0], (T)p[1], (T)p[2]}, &near, NULL);             \
            CHECK(patch.lo <= value + e && value - e <= patch.hi && range.lo <= value + e &&                 \
                      value - e <= range.hi && d.lo <= value + e && value - e <= d.hi &&                     \
                      patch.rest_lo <= rest + e && rest - e <= patch.rest_hi &&                              \
                      (!i || (least <= rise + e && rise - e <= most)) &&                                     \
                      fabsl(near - value) < ((bits) == 32 ? 1e-5 : 1e-12),                                   \
                  "f%d at (%a, %a, %a) in a box %g wide", bits, p[0], p[1], p[2], given[3] - given[0]);      \
        }                                                                                                    \
    }
DEFINE_BOX_CHECK(32, float)
DEFINE_BOX_CHECK(64, double)

/* On a box of random size that holds the point. */
static inline void check_enclosures(const zs_data *data, reference *f, const double p[3], uint64_t *seed) {
    const double size = pow(10, random_between(seed, random_below(seed, 4) ? -3 : -14, 0.5));
    double box[6];
    for (int k = 0; k < 6; k++)
        box[k] = p[k % 3] + (k < 3 ? -size : size) * (random_below(seed, 6) ? random_between(seed, 0, 1) : 0);
    check_box32(data, f, box, seed);
    check_box64(data, f, box, seed);
}

static inline double volume_of(const char *formula, const char *box, int level, double tolerance) {
    zs_engine *engine = engine_of(formula, options_for(box, level));
    zs_mesh_options options = zs_default_mesh_options();
    options.tolerance = tolerance;
    zs_mesh *mesh = NULL;
    double volume = 0;
    MUST(zs_mesh_create(&mesh, engine, &options));
    MUST(zs_mesh_volume(mesh, &volume));
    zs_mesh_destroy(mesh);
    zs_engine_destroy(engine);
    return volume;
}

#endif
