/* Doing work several times, and keeping the median of each of its times. */
#ifndef ZS_CLI_TIMING_H
#define ZS_CLI_TIMING_H

#include "zerosieve/mesh.h"

enum { MOST_LEVELS = 64 };

typedef struct timing {
    int level; /* the last */
    zs_level_stats levels[MOST_LEVELS];
    double ms; /* of the whole work */
} timing;

/* Milliseconds on a clock that never goes back. */
double now_ms(void);

/* Each of these works once if runs is 0. */

/* Descends from the root to the target level. The whole is timed by the wall clock. */
zs_status time_descent(timing *out, zs_engine *engine, int runs);

/* Meshes, and keeps the last mesh: release *mesh with zs_mesh_destroy, on failure too. */
zs_status time_mesh(timing *out, zs_mesh **mesh, zs_engine *engine, const zs_mesh_options *options, int runs);

/* The general case. work fills in *once, and the last run's counts are kept. */
zs_status time_work(timing *out, zs_status (*work)(timing *once, void *user), void *user, int runs);

#endif
