#include "cli/zero_region.h"

#include <math.h>

#include "cli/messages.h"

enum { POINTS = 2048 };

bool note_zero_region(zs_engine *engine, const char *result) {
    /* Steps that are irrational put no point on a face of the model. */
    const double steps[3] = {sqrt(2), sqrt(3), sqrt(7)};
    const zs_engine_info info = *zs_engine_get_info(engine);
    double points[3 * POINTS], values[POINTS];
    for (int i = 0; i < POINTS; i++)
        for (int k = 0; k < info.dimension; k++)
            points[info.dimension * i + k] =
                info.lo[k] + (info.hi[k] - info.lo[k]) * fmod((i + 1) * steps[k], 1);
    if (zs_engine_evaluate(engine, points, POINTS, values) != ZS_OK) return false;
    int zeros = 0;
    for (int i = 0; i < POINTS; i++) zeros += values[i] == 0;
    if (zeros < 3) return false;
    note("warning: the %s is empty, since it bounds the points where f < 0, and f is 0 on a region (about "
         "%.2g%% of the box); "
         "to take that in, write the model as f <= 0",
         result, 100.0 * zeros / POINTS);
    return true;
}
