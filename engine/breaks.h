/* Poles, jumps and 0 / 0 keep cells active that hold no zero, and f may change sign across them. Plots, rays,
 * open meshes and open contours all leave them out by looking again on the host, with the enclosures in
 * several pieces of geometry/eval/equation.h (Tupper, "Reliable two-dimensional graphing methods", 2001). */
#ifndef ZS_ENGINE_BREAKS_H
#define ZS_ENGINE_BREAKS_H

#include <stdatomic.h>

#include "base/pool.h"
#include "engine/engine.h"
#include "geometry/eval/equation.h"
#include "zerosieve/plot.h"

enum { ZS_MOST_EXAMINERS = 16 };

/* Threads that each have the engine's model as an equation. */
typedef struct zs_examiners {
    zs_pool *pool;
    zs_model *model; /* in its form for pictures */
    int threads;
    zs_equation equations[ZS_MOST_EXAMINERS];
    atomic_bool cancelled;
} zs_examiners;

/* Starts no more threads than there are tasks. Borrows the engine's settings. Release them also on failure.
 */
zs_status zs_examiners_init(zs_examiners *examiners, const zs_engine *engine, uint64_t tasks);
void zs_examiners_release(zs_examiners *examiners);
/* For a task to ask now and then. Once the caller has cancelled, every task should return. */
bool zs_examiners_cancelled(zs_examiners *examiners, int worker);

/* Holds the part of the box from `begin` to `end` along an axis, counted in cells of that level. */
zs_enclosure zs_grid_span(const zs_grid *grid, int axis, int level, int64_t begin, int64_t end);

enum { ZS_ANY_SIGN = ZS_MAY_BE_NEGATIVE | ZS_MAY_BE_ZERO | ZS_MAY_BE_POSITIVE };

/* The signs that f may have where it is defined, as a mask. */
unsigned zs_signs_of(const zs_ranges *f);

/* One look at a box runs the tape several times, so a long tape must not start on too little. */
static inline bool zs_work_is_spent(const zs_equation *equation, uint64_t work_limit) {
    return equation->work + 4 * (uint64_t)equation->tape.length >= work_limit;
}

/* Cuts a cell up until each part is proven free of zeros. ZS_ANY_SIGN if some part is not. */
unsigned zs_search_signs(zs_equation *equation, zs_box cell, uint64_t work_limit);

/* Gives the vertex of that number, and returns false for one that is to be passed over. */
typedef bool zs_vertex_reader(const void *vertices, uint64_t index, double vertex[3]);

/* Sets the mark of each vertex whose edge, among those of the cells of that level, is proven free of zeros.
 */
zs_status zs_mark_breaks(const zs_engine *engine, int level, zs_vertex_reader *read, const void *vertices,
                         uint64_t count, uint8_t *marks);

#endif
