/* The connected parts of a closed surface and their volumes, so that an edit can be kept from flattening a
 * thin part or turning it inside out. */
#ifndef ZS_MESHING_EDIT_PARTS_H
#define ZS_MESHING_EDIT_PARTS_H

#include "meshing/edit/surface.h"

/* A part is named by its first vertex. Volumes are six times the true ones, and negative for cavities. */
typedef struct zs_parts {
    uint32_t *of;    /* by vertex */
    double *volumes; /* by name */
} zs_parts;

/* Release the parts after a failure too. */
zs_status zs_parts_find(zs_parts *parts, const zs_surface *s);
void zs_parts_release(zs_parts *parts);

/* Whether a part whose volume was `before` is still enough of itself. */
static inline bool zs_part_keeps_body(double before, double after) {
    return before < 0 ? after <= before / 4 : after >= before / 4;
}

#endif
