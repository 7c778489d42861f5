/* Triangulates a region of a plane, which may have holes and several parts. */
#ifndef ZS_MESHING_EDIT_FRONT_H
#define ZS_MESHING_EDIT_FRONT_H

#include <stdint.h>

#include "base/array.h"
#include "meshing/edit/vector.h"

typedef struct zs_front_vertex {
    uint32_t name;
    vec point;
} zs_front_vertex;

typedef struct zs_front_edge {
    zs_front_vertex from, to;
} zs_front_edge;

/* The border of what is still to be triangulated, which lies on the left of each edge. */
typedef ZS_ARRAY(zs_front_edge) zs_front;

/* Takes one triangle off a front that has an edge, as seen from the tip of that unit normal. Its corners
 * are counter-clockwise. If rounding leaves no proper one, it takes a flat one, so that the border stays
 * closed. *is_taken is false if the border was not closed. */
zs_status zs_front_advance(zs_front *front, vec normal, zs_front_vertex triangle[3], bool *is_taken);

#endif
