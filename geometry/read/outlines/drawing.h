/* Filled paths of lines and curves, as fonts and SVG files have them. */
#ifndef ZS_GEOMETRY_READ_OUTLINES_DRAWING_H
#define ZS_GEOMETRY_READ_OUTLINES_DRAWING_H

#include "geometry/data/data.h"

/* The most lines and curves of a drawing, and the most edges that they may become. */
enum { ZS_MOST_OUTLINE_EDGES = 500000 };

typedef struct zs_xy {
    double x, y;
} zs_xy;

/* It takes (x, y) to (a x + c y + e, b x + d y + f). */
typedef struct zs_affine {
    double a, b, c, d, e, f;
} zs_affine;

/* The map that applies `inner` first. */
zs_affine zs_affine_product(zs_affine outer, zs_affine inner);

/* A path adds what it fills to its `layer`, of which 0 is the drawing itself. Unless `clip` is 0, it counts
 * only within that layer, whose paths must all come before it. */
typedef struct zs_filled_path {
    bool is_even_odd;
    uint32_t layer, clip;
} zs_filled_path;

/* A cubic Bézier curve. A line has its control points at its ends. */
typedef struct zs_curve {
    zs_xy at[4];
    uint32_t path;
} zs_curve;

/* All zero is empty. Errors are sticky. */
typedef struct zs_drawing {
    ZS_ARRAY(zs_filled_path) paths;
    ZS_ARRAY(zs_curve) curves;
    zs_affine transform; /* of the present path */
    zs_xy start, pen;    /* of the present contour, before that transform */
    uint32_t first;      /* that contour's first curve */
    bool has_bare_line;  /* A contour of the present path lies on one line, so it fills nothing. */
    zs_status status;
} zs_drawing;

/* Begins a path. Each of its contours begins with a move, and is closed by the next move or by a close. */
void zs_drawing_begin(zs_drawing *d, zs_filled_path path, zs_affine transform);
void zs_drawing_move(zs_drawing *d, zs_xy to);
void zs_drawing_line(zs_drawing *d, zs_xy to);
void zs_drawing_quadratic(zs_drawing *d, zs_xy control, zs_xy to);
void zs_drawing_cubic(zs_drawing *d, zs_xy first, zs_xy second, zs_xy to);
/* The image under `ellipse` of the unit circle's arc from the angle `from`, which ends at `to`. */
void zs_drawing_arc(zs_drawing *d, zs_affine ellipse, double from, double sweep, zs_xy to);
void zs_drawing_close(zs_drawing *d);

void zs_drawing_shift(zs_drawing *d, zs_xy by);

/* A box within the one around the curves of layer 0, and nearly as large. False if there are none. */
bool zs_drawing_bounds(const zs_drawing *d, zs_xy *lo, zs_xy *hi);

/* Makes the outline of what is filled. There must be at least one curve. Its edges are within the tolerance
 * of the curves, and within that of the arcs if the tolerance is at least 10^-4 of the diagonal of the
 * bounds. */
zs_status zs_drawing_fill(zs_data **out, const zs_drawing *d, double tolerance);

void zs_drawing_release(zs_drawing *d);

#endif
