/* Marching squares: its steps, in order, and what passes between them. */
#ifndef ZS_MESHING_CONTOUR_TRACER_H
#define ZS_MESHING_CONTOUR_TRACER_H

#include "base/array.h"
#include "engine/backend/host.h"
#include "engine/engine.h"
#include "meshing/uniform/kernels/tree.h"
#include "zerosieve/contour.h"

typedef struct zs_polyline {
    uint32_t first, count;
    bool closed;
} zs_polyline;

/* Whether three points lie on one line that runs along x or y. */
static inline bool zs_are_along_an_axis(const double a[2], const double b[2], const double c[2]) {
    return (a[0] == b[0] && b[0] == c[0]) || (a[1] == b[1] && b[1] == c[1]);
}

struct zs_contour {
    zs_contour_info info;
    zs_level_stats stats[ZS_TREE_LEVELS];
    double (*vertices)[2];
    ZS_ARRAY(zs_polyline) polylines;
    zs_input_files inputs; /* the model's */
};

/* A listed cell of the last level: active, or inside and at the box's edge. Its corners are numbered
 * counter-clockwise from the low one, and side k runs from corner k to the next.
 *
 * A corner or a side belongs to the cell that has it at its low end, or on the box's high edges to the last
 * cell. That cell alone evaluates f there, so all agree; and it holds the points just beside them. */
typedef struct zs_square {
    uint32_t at[2];
    uint32_t first;             /* of its nodes */
    uint8_t nodes;              /* a bit for each of its own sides that has one, then for each own corner */
    uint8_t negative, doubtful; /* corners; at a doubtful one no enclosure proves a sign */
    bool inside;
} zs_square;

#define ZS_NO_VERTEX UINT32_MAX

/* A crossing of a side, or a negative corner on the box's edge. */
typedef struct zs_contour_node {
    double p[2];
    uint32_t next;
    bool dropped; /* it is on a cap or a break, in an open contour; or a polyline has taken it */
    bool reached; /* from a node that is not dropped */
} zs_contour_node;

typedef struct zs_tracer {
    zs_engine *host; /* on the CPU; the buffers below are its */
    bool open;
    int level;
    zs_descent follower; /* its list is the squares' parents */
    zs_level_record levels[ZS_TREE_LEVELS];
    zs_tree tree;
    zs_frame frame;  /* in f64 */
    zs_buffer links; /* of the squares: see zs_link_children */
    zs_buffer squares, nodes;
    uint32_t square_count, node_count;
} zs_tracer;

/* Whether corner k is at the high end of an axis. */
static inline unsigned zs_corner_is_high(unsigned k, int axis) {
    return (axis ? k : k + 1) >> 1 & 1;
}

static inline bool zs_square_is_last(const zs_tracer *t, const zs_square *square, int axis) {
    return square->at[axis] == t->tree.last[axis];
}

/* The axes along which a square's corner belongs to a later cell, as a mask. */
static inline unsigned zs_corner_owner(const zs_tracer *t, const zs_square *square, unsigned k) {
    return (zs_corner_is_high(k, 0) && !zs_square_is_last(t, square, 0)) |
           (zs_corner_is_high(k, 1) && !zs_square_is_last(t, square, 1)) << 1;
}

/* The number of the same corner in that cell. */
static inline unsigned zs_corner_in_owner(unsigned k, unsigned axes) {
    return k ^ (axes & 1) ^ (axes & 2 ? 3 : 0);
}

/* The place of the next square along each of the axes, or square_count if one on the way is not listed. */
static inline uint32_t zs_square_after(const zs_tracer *t, uint32_t place, unsigned axes) {
    const uint32_t *links = t->links.data;
    for (unsigned axis = 0; axis < 2; axis++)
        if (axes >> axis & 1 && place < t->square_count) place = links[3 * (size_t)place + axis];
    return place;
}

/* Takes a descent on the engine to the tracer's level, and lists the squares on the host. */
zs_status zs_tracer_follow(zs_tracer *t, zs_engine *engine, zs_descent *descent);

/* Runs a task, on all threads, over ranges of squares in which the evaluator's program is f. */
typedef void zs_square_task(const zs_tracer *t, const zs_batch *batch, const zs_interpreter *interpreter,
                            const zs_evaluator *evaluator, uint32_t begin, uint32_t end);
zs_status zs_tracer_run(const zs_tracer *t, zs_method method, zs_square_task *task);

zs_status zs_tracer_sign(zs_tracer *t);        /* Finds the signs of the squares' corners. */
zs_status zs_tracer_march(zs_tracer *t);       /* Creates the nodes, and links each to the next. */
zs_status zs_tracer_place(const zs_tracer *t); /* Finds the nodes' coordinates. */

/* Collects the polylines, and their counts and area. */
zs_status zs_tracer_join(const zs_tracer *t, zs_contour *contour);

/* Fills in a contour that is all zero. With apart, the host works with an engine of its own, as it must
 * beside a GPU. */
zs_status zs_contour_build(zs_contour *contour, zs_engine *engine, bool open, bool apart);

#endif
