/* What the tests of measures share. */
#ifndef ZS_TESTS_MESHING_MEASURE_H
#define ZS_TESTS_MESHING_MEASURE_H

#include "tests/support/support.h"

static inline zs_measure_info measure_of(const zs_model *model, zs_options options) {
    zs_engine *engine = NULL;
    zs_measure *measure = NULL;
    MUST(zs_engine_create(&engine, model, &options));
    MUST(zs_measure_create(&measure, engine, NULL));
    zs_engine_destroy(engine);
    const zs_measure_info info = *zs_measure_get_info(measure);
    zs_measure_destroy(measure);
    return info;
}

static inline double width(zs_bracket b) {
    return b.hi - b.lo;
}

static inline bool same_brackets(const zs_measure_info *a, const zs_measure_info *b) {
    bool same = a->volume.lo == b->volume.lo && a->volume.hi == b->volume.hi;
    for (int axis = 0; axis < 3; axis++)
        same = same && a->centre[axis].lo == b->centre[axis].lo && a->centre[axis].hi == b->centre[axis].hi;
    return same;
}

#endif
