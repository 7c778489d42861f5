#include "cli/commands/zero_region.h"

#include <math.h>

#include "cli/messages.h"

enum { POINTS = 2048 };

bool note_zero_region(const zs_model *model, zs_engine *engine, const char *result) {
    /* Steps that are irrational put no point on a face of the model. */
    const double steps[3] = {sqrt(2), sqrt(3), sqrt(7)};
    const zs_engine_info info = *zs_engine_get_info(engine);
    double points[3 * POINTS], values[POINTS];
    for (int i = 0; i < POINTS; i++)
        for (int k = 0; k < 3 && k < info.dimension; k++)
            points[info.dimension * i + k] =
                info.lo[k] + (info.hi[k] - info.lo[k]) * fmod((i + 1) * steps[k], 1);
    if (zs_engine_evaluate(engine, points, POINTS, values) != ZS_OK) return false;
    int zeros = 0;
    for (int i = 0; i < POINTS; i++) zeros += values[i] == 0;
    if (zeros < 3) return false;
    const double percent = 100.0 * zeros / POINTS;
    if (zs_model_relation(model) == ZS_RELATION_INEQUALITY)
        note("warning: the %s is empty, and the two sides seem equal on a region (about %.2g%% of the box); "
             "'<' leaves such a region out, and '<=' takes it in only where they are proven equal",
             result, percent);
    else
        note("warning: the %s is empty, since it bounds the points where f < 0, and f is 0 on a region "
             "(about %.2g%% of the box); to take that in, write the model as f <= 0",
             result, percent);
    return true;
}
