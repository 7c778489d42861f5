/* Round numbers along an axis, and their labels. */
#ifndef ZS_RENDER_PLOT_TICKS_H
#define ZS_RENDER_PLOT_TICKS_H

#include "zerosieve/core.h"

enum { ZS_MOST_STEPS = 12 };

typedef struct zs_tick {
    double at;     /* the position along the axis, from 0 to 1 */
    char text[32]; /* empty for a minor tick */
} zs_tick;

typedef struct zs_ticks {
    zs_tick list[5 * ZS_MOST_STEPS + 2];
    int count;
    /* The axis title. If labels would be long, it has an offset or a scale, as in (x − 0.6) / 10⁻⁹. */
    char title[160];
} zs_ticks;

/* Chooses ticks from lo to lo + side, with labels at least side / steps apart. `side` must be positive and at
 * least one ulp of lo. If both ends are multiples of pi / 2, the labels are multiples of pi. */
void zs_ticks_choose(zs_ticks *ticks, const char *name, double lo, double side, int steps);

/* Chooses ticks for a picture with one row per level and the root at the top. */
void zs_ticks_of_levels(zs_ticks *ticks, int last_level, int steps);

#endif
