/* Measures of the solid {f < 0} within the box: guaranteed brackets on its volume (area in 2D, length in 1D)
 * and its centre of mass. */
#ifndef ZEROSIEVE_MEASURE_H
#define ZEROSIEVE_MEASURE_H

#include "zerosieve/engine.h"

typedef struct zs_measure zs_measure;

typedef struct zs_measure_options {
    uint32_t initialised;
    /* If positive, goes on past the target level until the volume's hi - lo is at most this. */
    double tolerance;
} zs_measure_options;

static inline zs_measure_options zs_default_measure_options(void) {
    zs_measure_options options = {ZS_INITIALISED, 0};
    return options;
}

/* Subdivides from the root to the target level and measures there, on the engine's device. The engine's own
 * list is left as it was. ZS_ROUNDING_IGNORE counts as native here, except in a direct callback.
 *
 * If the target level was measured but the tolerance cannot be reached, the status is ZS_LIMIT and *out still
 * holds the best brackets. So release *out with zs_measure_destroy, on failure too. It may outlive the
 * engine. */
ZS_API zs_status zs_measure_create(zs_measure **out, zs_engine *engine, const zs_measure_options *options);
ZS_API void zs_measure_destroy(zs_measure *measure);

/* The true value is from lo to hi. */
typedef struct zs_bracket {
    double lo, hi;
} zs_bracket;

typedef struct zs_measure_info {
    zs_bracket volume;
    /* At uniform density, if the volume is not 0. Where volume.hi is 0, lo is +infinity and hi is -infinity.
     * Axes past the dimension hold 0. */
    zs_bracket centre[3];
    int level; /* the last that was measured */
    zs_rounding rounding;
    double ms; /* all the work from level 0, less what setup_ms counts */
    bool in_pieces;
} zs_measure_info;

/* Valid while the measure is. */
ZS_API const zs_measure_info *zs_measure_get_info(const zs_measure *measure);

/* The subdivision behind the measure. NULL past its level. */
ZS_API const zs_level_stats *zs_measure_level_stats(const zs_measure *measure, int level);

#endif
