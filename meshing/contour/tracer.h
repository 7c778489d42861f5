/* The steps of marching squares, in order, and the data that passes between them. */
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
    zs_input_files inputs; /* The model's input files, which no output may overwrite. */
};

/* A listed cell of the last level: active, or inside and at the box's edge. Its corners are numbered
 * counter-clockwise from the low one, and side k runs from corner k to the next.
 *
 * A corner or a side belongs to the cell that has it at its low end, or on the box's high edges to the last
 * cell. Only that cell evaluates f there, so all agree. It also contains the points just beside them. */
typedef struct zs_square {
    uint32_t at[2];
    uint32_t first;             /* The index of its first node. */
    uint8_t nodes;              /* Bits 0 to 3 mark own sides with a node, and bits 4 to 7 own corners. */
    uint8_t negative, doubtful; /* Masks of corners. At a doubtful one, no enclosure proves a sign. */
    bool inside;
} zs_square;

#define ZS_NO_VERTEX UINT32_MAX

/* A vertex of the contour: a crossing of a side, or a negative corner on the box's edge. */
typedef struct zs_contour_node {
    double p[2];
    uint32_t next;
    bool dropped;         /* It is on a cap or a break of an open contour, or is already in a polyline. */
    bool has_predecessor; /* A node that is not dropped links to it. */
} zs_contour_node;

typedef struct zs_tracer {
    zs_engine *host; /* An engine on the CPU, whose back end owns the buffers below. */
    bool open;
    int level;
    zs_descent host_descent; /* It mirrors the engine's descent. Its list holds the squares' parents. */
    zs_level_record levels[ZS_TREE_LEVELS];
    zs_tree tree;
    zs_frame frame;  /* It is in f64. */
    zs_buffer links; /* The squares' neighbours: see zs_link_children. */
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

/* The number of the same corner in the cell that owns it. */
static inline unsigned zs_corner_in_owner(unsigned k, unsigned axes) {
    return k ^ (axes & 1) ^ (axes & 2 ? 3 : 0);
}

/* The index of the next square along each of the axes, or square_count if one on the way is not listed. */
static inline uint32_t zs_square_after(const zs_tracer *t, uint32_t index, unsigned axes) {
    const uint32_t *links = t->links.data;
    for (unsigned axis = 0; axis < 2; axis++)
        if (axes >> axis & 1 && index < t->square_count) index = links[3 * (size_t)index + axis];
    return index;
}

/* Descends on the engine to the tracer's level, and lists the squares on the host. */
zs_status zs_tracer_follow(zs_tracer *t, zs_engine *engine, zs_descent *descent);

/* Runs a task on all threads, over ranges of squares that each share one pruned program. */
typedef void zs_square_task(const zs_tracer *t, const zs_batch *batch, const zs_interpreter *interpreter,
                            const zs_evaluator *evaluator, uint32_t begin, uint32_t end);
zs_status zs_tracer_run(const zs_tracer *t, zs_method method, zs_square_task *task);

zs_status zs_tracer_sign(zs_tracer *t);        /* Finds the signs of the squares' corners. */
zs_status zs_tracer_march(zs_tracer *t);       /* Creates the nodes, and links each to the next. */
zs_status zs_tracer_place(const zs_tracer *t); /* Finds the nodes' coordinates. */

/* The signed area of a loop, which is negative for a hole. */
double zs_area_within(double (*p)[2], uint32_t count);

/* Collects the polylines, and their counts and area. */
zs_status zs_tracer_join(const zs_tracer *t, zs_contour *contour);

/* Fills in a zeroed contour. With separate_host, which a GPU needs, the host gets an engine of its own. */
zs_status zs_contour_build(zs_contour *contour, zs_engine *engine, bool open, bool separate_host);

#endif
