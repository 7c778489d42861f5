/* Filled and stroked paths of lines and curves, as fonts and SVG files have them. */
#ifndef ZS_GEOMETRY_READ_OUTLINES_DRAWING_H
#define ZS_GEOMETRY_READ_OUTLINES_DRAWING_H

#include "geometry/data/data.h"
#include "geometry/read/outlines/curves.h"

/* The most lines and curves of a drawing, and the most edges that they may become. */
enum { ZS_MOST_OUTLINE_EDGES = 500000 };

enum { ZS_MOST_DASHES = 16 };

typedef enum zs_line_cap { ZS_BUTT_CAP, ZS_ROUND_CAP, ZS_SQUARE_CAP } zs_line_cap;
typedef enum zs_line_join { ZS_MITER_JOIN, ZS_ROUND_JOIN, ZS_BEVEL_JOIN } zs_line_join;

/* Its lengths are those before its transform. */
typedef struct zs_pen {
    zs_affine transform;
    double width, miter_limit;
    zs_line_cap cap;
    zs_line_join join;
    uint32_t dash_count; /* Unless it is 0, the dashes are not negative, and have a positive sum. */
    double dashes[ZS_MOST_DASHES], dash_offset;
} zs_pen;

/* A path adds what it fills to its `layer`, of which 0 is the drawing itself. Unless `clip` is 0, it counts
 * only within that layer, whose paths must all come before it. */
typedef struct zs_filled_path {
    bool is_even_odd;
    uint32_t layer, clip;
    bool erases;           /* It takes what it fills away from the paths before it, */
    uint32_t first_erased; /* but only from this one on. */
    uint32_t pen;          /* For a stroke, 1 more than the index of its pen. */
} zs_filled_path;

/* All zero is empty. Errors are sticky. */
typedef struct zs_drawing {
    ZS_ARRAY(zs_filled_path) paths;
    ZS_ARRAY(zs_curve) curves;
    ZS_ARRAY(zs_pen) pens;
    zs_affine transform; /* of the present path */
    zs_xy start, pen;    /* of the present contour, before that transform */
    uint32_t first;      /* that contour's first curve */
    zs_status status;
} zs_drawing;

/* Begins a path, which is stroked if it has a pen, and otherwise filled. Each of its contours begins with a
 * move, and lasts until a move, a close or an end. A contour that is filled is closed in any case. */
void zs_drawing_begin(zs_drawing *d, zs_filled_path path, const zs_pen *pen, zs_affine transform);
void zs_drawing_move(zs_drawing *d, zs_xy to);
void zs_drawing_line(zs_drawing *d, zs_xy to);
void zs_drawing_quadratic(zs_drawing *d, zs_xy control, zs_xy to);
void zs_drawing_cubic(zs_drawing *d, zs_xy first, zs_xy second, zs_xy to);
/* The image under `ellipse` of the unit circle's arc from the angle `from`, which ends at `to`. */
void zs_drawing_arc(zs_drawing *d, zs_affine ellipse, double from, double sweep, zs_xy to);
void zs_drawing_close(zs_drawing *d);
void zs_drawing_end(zs_drawing *d);

void zs_drawing_shift(zs_drawing *d, zs_xy by);

/* Nearly the box around what is added to layer 0. False if nothing is. */
bool zs_drawing_bounds(const zs_drawing *d, zs_xy *lo, zs_xy *hi);

/* Makes the outline of what is filled. There must be at least one curve. Its edges are within the tolerance
 * of the curves, and within that of the arcs if the tolerance is at least 10^-4 of the diagonal of the
 * bounds. */
zs_status zs_drawing_fill(zs_data **out, const zs_drawing *d, double tolerance);

void zs_drawing_release(zs_drawing *d);

/* ---- For stroke.c ---- */

typedef struct zs_flat_edge {
    zs_xy from, to;
    uint32_t path;
} zs_flat_edge;

/* The straight edges that a drawing becomes. Errors are sticky. */
typedef struct zs_flat_drawing {
    ZS_ARRAY(zs_flat_edge) edges;
    uint64_t steps;
    zs_status status;
} zs_flat_drawing;

void zs_flat_drawing_add(zs_flat_drawing *flat, zs_xy from, zs_xy to, uint32_t path);

/* Counts work that may add no edge. False once there is an error. */
bool zs_flat_drawing_step(zs_flat_drawing *flat);

void zs_stroke_contour(zs_flat_drawing *flat, const zs_pen *pen, const zs_curve *curves, uint32_t count,
                       double tolerance);

#endif
