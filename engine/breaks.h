/* A break is a pole, a jump or a point such as 0 / 0. It keeps cells active that hold no zero, and f may
 * change sign across it. Plots, rays, open meshes and open contours discard such cells on the host, with the
 * piecewise enclosures of geometry/eval/equation.h (Tupper, "Reliable two-dimensional graphing methods",
 * 2001). */
#ifndef ZS_ENGINE_BREAKS_H
#define ZS_ENGINE_BREAKS_H

#include <stdatomic.h>

#include "base/pool.h"
#include "engine/engine.h"
#include "geometry/eval/equation.h"
#include "zerosieve/plot.h"

enum { ZS_MAX_POOL_EQUATIONS = 16 };

/* A pool of host threads, each with its own zs_equation for the engine's model. */
typedef struct zs_equation_pool {
    zs_pool *pool;
    zs_model *model; /* The result of zs_model_for_pictures. */
    int threads;
    zs_equation equations[ZS_MAX_POOL_EQUATIONS];
    atomic_bool cancelled;
} zs_equation_pool;

/* Starts at most `tasks` threads and borrows the engine's settings. Release the pool even on failure. */
zs_status zs_equation_pool_init(zs_equation_pool *equation_pool, const zs_engine *engine, uint64_t tasks);
void zs_equation_pool_release(zs_equation_pool *equation_pool);
/* Tasks poll this, and should return as soon as it is true. */
bool zs_equation_pool_cancelled(zs_equation_pool *equation_pool, int worker);

/* Encloses the coordinates from cell index `begin` to `end` of that level, clipped to the box. */
zs_enclosure zs_grid_span(const zs_grid *grid, int axis, int level, int64_t begin, int64_t end);

enum { ZS_ANY_SIGN = ZS_MAY_BE_NEGATIVE | ZS_MAY_BE_ZERO | ZS_MAY_BE_POSITIVE };

/* Returns a mask of the signs that f may have where it is defined. */
unsigned zs_signs_of(const zs_ranges *f);

/* One enclosure runs the tape several times, so the work counts as spent if four more runs would not fit. */
static inline bool zs_work_is_spent(const zs_equation *equation, uint64_t work_limit) {
    return equation->work + 4 * (uint64_t)equation->tape.length >= work_limit;
}

/* Bisects a cell until every part is proven free of zeros, and returns f's signs. Otherwise ZS_ANY_SIGN. */
unsigned zs_search_signs(zs_equation *equation, zs_box cell, uint64_t work_limit);

/* Reads the vertex with that index. Returns false if the vertex is to be skipped. */
typedef bool zs_vertex_reader(const void *vertices, uint64_t index, double vertex[3]);

/* Marks each vertex whose grid edge at that level may cross a break, but is proven free of zeros. */
zs_status zs_mark_breaks(const zs_engine *engine, int level, zs_vertex_reader *read, const void *vertices,
                         uint64_t count, uint8_t *marks);

#endif
