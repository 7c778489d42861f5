/* A scout follows a bounded sample of the active cells down the levels, on one core of the host and in
 * emulated rounding. What it finds depends only on the model, its parameters, the box and the options. */
#ifndef ZS_ENGINE_PRECISION_PROBE_H
#define ZS_ENGINE_PRECISION_PROBE_H

#include "engine/engine.h"

enum { ZS_SCOUT_MOST_CELLS = 256 };

typedef struct zs_scout zs_scout;

/* One level, as the sample shows it. */
typedef struct zs_sighting {
    int level;
    /* The sample, in Morton order, and how many active cells each stands for. Valid until the next step. */
    const zs_cell *cells;
    const double *weights;
    size_t count;
    bool whole;    /* the sample is the whole list */
    bool compared; /* the rest is known; it is not without cells, or where the pruner classifies them */
    /* Two estimates of the share of the active cells that the wide precision would discard: from the widths
     * of their enclosures, which is smooth, and from their verdicts, which also sees jumps and overflows. */
    double by_width, by_verdict;
    size_t discarded; /* the cells behind by_verdict */
} zs_sighting;

/* Follows at most `room` of the cells that are active in `narrow`, and compares with `wide` unless that is
 * the same. It keeps nothing of the engine. Destroy *out also on failure. These need ZS_FPENV_SCOPE. */
zs_status zs_scout_create(zs_scout **out, const zs_engine *engine, zs_precision narrow, zs_precision wide,
                          size_t room);
void zs_scout_destroy(zs_scout *scout);

/* Goes one level down, first to level 0. After a failure the scout can only be destroyed. */
zs_status zs_scout_step(zs_scout *scout, zs_sighting *sighting);

/* A cheaper and rougher look, which takes no step: the most by which f32 widens the enclosure of f64, as a
 * part of it, on a few cells of that level that are scattered over the box. Not for bare forms. */
zs_status zs_scout_glance(zs_scout *scout, int level, double *widening);

#endif
