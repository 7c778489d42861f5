/* Refusing a result that will not fit its file, before it is made. See zs_engine_plan_output. */
#ifndef ZS_ENGINE_DESCENT_SIZE_LIMIT_H
#define ZS_ENGINE_DESCENT_SIZE_LIMIT_H

#include "zerosieve/files.h"

enum { ZS_CONTENTS = ZS_CONTENT_SOLUTION + 1 };

/* The size of a result, or a lower bound on it. */
typedef struct zs_counts {
    uint64_t cells, vertices, triangles;
    int dimension; /* of the cells */
    bool doubles;  /* the type of the vertices */
} zs_counts;

/* Fails, with a message, if some format cannot hold a result of that size. */
typedef zs_status zs_size_check(const zs_counts *counts);

/* A count that has been worked out in doubles, rounded down. It stops far above every format's limit. */
static inline uint64_t zs_count_of(double count) {
    return count < 0x1p50 ? (uint64_t)count : (uint64_t)1 << 50;
}

/* What a coarser level proves of the target level. A column of coarse cells along an axis has a sign change
 * wherever it passes from a cell that is proven inside to one that is proven outside, or back. Every line of
 * the target's grid within that column then changes sign too, and every row of its cells has an active one.
 */
typedef struct zs_sign_changes {
    double along[3];         /* how many there are, by the axis of their column */
    double lines_per_column; /* and as many rows of cells */
} zs_sign_changes;

typedef struct zs_size_forecast {
    bool has_caps; /* all that is beyond the box counts as outside */
    /* Each fails if the result is too large: with that many active cells, by an estimate; and with those sign
     * changes, for certain. The second may be NULL. */
    zs_status (*check_estimate)(double cells, const void *context);
    zs_status (*check_proof)(const zs_sign_changes *changes, const void *context);
    const void *context;
} zs_size_forecast;

/* Descends some of the way to the target level. Returns what check_proof fails with, if it does. Otherwise
 * *looks_too_large says whether the estimate still fails, so that only counting can tell. It needs
 * ZS_FPENV_SCOPE and ZS_BACKEND_SCOPE. */
zs_status zs_forecast_size(zs_engine *engine, const zs_size_forecast *forecast, bool *looks_too_large);

/* The two steps for the engine's own list at its target level: the forecast, and the cells counted so far. */
zs_status zs_forecast_cells(zs_engine *engine, bool *looks_too_large);
zs_status zs_check_cell_count(const zs_engine *engine, zs_content content, uint64_t cells);

#endif
