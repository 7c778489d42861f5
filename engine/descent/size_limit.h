/* Refuses a result that will not fit its file format, before it is computed. See zs_engine_plan_output. */
#ifndef ZS_ENGINE_DESCENT_SIZE_LIMIT_H
#define ZS_ENGINE_DESCENT_SIZE_LIMIT_H

#include "zerosieve/files.h"

enum { ZS_CONTENTS = ZS_CONTENT_SOLUTION + 1 };

/* The size of a result, or a lower bound on it. */
typedef struct zs_counts {
    uint64_t cells, vertices, triangles;
    int dimension; /* The dimension of the cells. */
    bool doubles;  /* The vertices are doubles rather than floats. */
} zs_counts;

/* Fails with a message if a particular file format cannot hold a result of that size. */
typedef zs_status zs_size_check(const zs_counts *counts);

/* Rounds a count down to an integer, and saturates far above every format's limit. */
static inline uint64_t zs_count_of(double count) {
    return count < 0x1p50 ? (uint64_t)count : (uint64_t)1 << 50;
}

/* What a coarse level proves about the target level. A column of coarse cells has a sign change wherever it
 * passes between a proven inside cell and a proven outside cell. Every grid line of the target level in that
 * column then changes sign too, and every row of its cells has an active cell. */
typedef struct zs_sign_changes {
    double along[3];         /* The number of sign changes in the columns along each axis. */
    double lines_per_column; /* The target level's grid lines, or rows of cells, per column. */
} zs_sign_changes;

typedef struct zs_size_forecast {
    bool has_caps; /* Everything beyond the box counts as outside. */
    /* Each callback fails if the result would be too large. The first judges by an estimated number of active
     * cells. The second judges by proven sign changes, and may be NULL. */
    zs_status (*check_estimate)(double cells, const void *context);
    zs_status (*check_proof)(const zs_sign_changes *changes, const void *context);
    const void *context;
} zs_size_forecast;

/* Descends part of the way to the target level, and returns the failure of check_proof, if any. Otherwise
 * *looks_too_large says whether check_estimate still fails, in which case only a full count can decide. Needs
 * ZS_FPENV_SCOPE and ZS_BACKEND_SCOPE. */
zs_status zs_forecast_size(zs_engine *engine, const zs_size_forecast *forecast, bool *looks_too_large);

/* These check the engine's own list at the target level: first by a forecast, then by the count so far. */
zs_status zs_forecast_cells(zs_engine *engine, bool *looks_too_large);
zs_status zs_check_cell_count(const zs_engine *engine, zs_content content, uint64_t cells);

#endif
