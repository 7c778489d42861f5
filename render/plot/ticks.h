/* Round numbers along an axis, and their labels. */
#ifndef ZS_RENDER_PLOT_TICKS_H
#define ZS_RENDER_PLOT_TICKS_H

#include "zerosieve/core.h"

enum { ZS_MOST_STEPS = 12 };

typedef struct zs_tick {
    double at;     /* from 0 at the low end to 1 */
    char text[32]; /* empty for a minor tick */
} zs_tick;

typedef struct zs_ticks {
    zs_tick list[5 * ZS_MOST_STEPS + 2];
    int count;
    /* What the labels measure. Where they would be long it has an offset or a unit, as in (x − 0.6) / 10⁻⁹.
     */
    char title[160];
} zs_ticks;

/* For the axis from lo to lo + side, with labels at least side / steps apart. side is positive, and no less
 * than lo's last place. An axis between multiples of pi / 2 gets such labels. */
void zs_ticks_choose(zs_ticks *ticks, const char *name, double lo, double side, int steps);

/* For a row a level, with the root's at the top. */
void zs_ticks_of_levels(zs_ticks *ticks, int last_level, int steps);

#endif
