/* An overlay records how the full mesh lies over a simplified one. It is updated at each collapse, to bound
 * the distance between them in both directions. The bound is against the full mesh, so errors do not add up.
 *
 * Each edge of the full mesh is routed over the triangles of the simple one. A triangle T lists the ends of
 * full edges that lie in it, and the full edges that cross each of its sides. A route that comes in goes out,
 * so each edge is listed an even number of times. With d the tolerance, there are two invariants:
 *   1. An end that T lists is within d of T.
 *   2. An edge that crosses a side has a point within d of that side.
 *
 * Join the points of (2) for a side ab by chords across the full triangles. Counted modulo 2, they make a
 * path from a to b on the full mesh, within d of ab because the points within d of a segment are a convex
 * set. The paths of T's sides bound a region R of the full mesh, and the regions of all triangles sum to the
 * whole of it.
 *
 * Full to simple: in each full triangle, R lies in the hull of points of (1) and (2), so it is within d of T.
 * Simple to full: project R on T's plane. A point p of T is either under a point of R, which is then within d
 * of p, or it is swept when the projected paths are drawn straight back to their sides. Then p lies between
 * the foot of a path's point g and g's nearest point on the side, and is no further from g than that is. */
#ifndef ZS_MESHING_EDIT_OVERLAY_H
#define ZS_MESHING_EDIT_OVERLAY_H

#include "meshing/edit/surface.h"

typedef struct zs_overlay zs_overlay;

/* Borrows the surface, and takes its current state as the full mesh. Destroy *out after a failure too. */
zs_status zs_overlay_create(zs_overlay **out, const zs_surface *surface);
void zs_overlay_destroy(zs_overlay *overlay);

/* Sets *within to whether collapsing the star stays within the tolerance, which must never decrease between
 * calls. If so, the overlay has recorded the collapse, and the caller must apply it to the surface. */
zs_status zs_overlay_collapse(zs_overlay *overlay, const zs_star *star, double tolerance, bool *within);

#endif
