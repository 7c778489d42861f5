/* The precision probe follows a bounded sample of the active cells down the levels, on one host core and in
 * emulated rounding. Its results depend only on the model, its parameters, the box and the options. */
#ifndef ZS_ENGINE_PRECISION_PROBE_H
#define ZS_ENGINE_PRECISION_PROBE_H

#include "engine/engine.h"

enum { ZS_PROBE_MAX_CELLS = 256 };

typedef struct zs_precision_probe zs_precision_probe;

/* The probe's result for one level. */
typedef struct zs_probe_result {
    int level;
    /* The sample, in Morton order, and how many active cells each stands for. Valid until the next step. */
    const zs_cell *cells;
    const double *weights;
    size_t count;
    bool whole;    /* The sample holds every active cell. */
    bool compared; /* The fields below are valid. False with no cells, or if the pruner classified them. */
    /* Two estimates of the fraction of active cells that the wide precision would discard. The one from the
     * enclosures' widths is smooth, and the one from their verdicts also detects jumps and overflows. */
    double by_width, by_verdict;
    size_t discarded; /* The number of sampled cells on which by_verdict is based. */
} zs_probe_result;

/* Samples at most `capacity` cells that are active in `narrow`, and compares them in `wide` if that differs.
 * It keeps no pointer to the engine. Destroy *out even on failure. These functions need ZS_FPENV_SCOPE. */
zs_status zs_precision_probe_create(zs_precision_probe **out, const zs_engine *engine, zs_precision narrow,
                                    zs_precision wide, size_t capacity);
void zs_precision_probe_destroy(zs_precision_probe *probe);

/* Advances one level, starting with level 0. After a failure the probe can only be destroyed. */
zs_status zs_precision_probe_step(zs_precision_probe *probe, zs_probe_result *result);

/* Makes a rough estimate without advancing: the largest relative amount by which f32 widens an f64 enclosure,
 * on a few cells of that level scattered over the box. It does not support bare forms. */
zs_status zs_precision_probe_estimate(zs_precision_probe *probe, int level, double *widening);

#endif
