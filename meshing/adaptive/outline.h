/* The closed loops of a contour, on their way from the raw segments of the leaves to the result. */
#ifndef ZS_MESHING_ADAPTIVE_OUTLINE_H
#define ZS_MESHING_ADAPTIVE_OUTLINE_H

#include "meshing/adaptive/plan.h"

/* A raw vertex, and the segment that follows it. */
typedef struct zs_outline_vertex {
    vec position;
    const zs_face *face; /* It belongs to a patch. */
    float limit, deficit;
    bool is_corner, keeps_margin;
} zs_outline_vertex;

typedef struct zs_outline_chord {
    uint32_t first, end; /* It stands for the raw segments from the first to before the end. */
    uint32_t next;       /* the following chord of its loop */
    vec start;
} zs_outline_chord;

typedef struct zs_outline {
    const zs_adaptive_plan *plan;
    ZS_ARRAY(zs_outline_vertex) raw; /* Loop by loop. Each ends by repeating its start, without a face. */
    ZS_ARRAY(zs_outline_chord) chords;
} zs_outline;

/* Sets the chords, of which none cross if *is_sound. They start at points in the model's coordinates, divided
 * by the expression's unit. */
zs_status zs_outline_simplify(zs_outline *outline, bool *is_sound);

#endif
