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
 * the foot of a path's point g and g's nearest point on the side, and is no further from g than that is.
 *
 * The same holds if a vertex of the simple mesh moves by up to d from its place in the full one. And d may
 * vary: each vertex has a limit, each edge the greater of its ends' limits, and each triangle the greatest.
 *
 * Sides: carry each path straight to its side, and each region straight onto its triangle. No point moves by
 * more than d, and the whole full mesh is carried onto the simple one, modulo 2. So a point that is farther
 * than d from the full mesh is on the same side of both. */
#ifndef ZS_MESHING_EDIT_OVERLAY_H
#define ZS_MESHING_EDIT_OVERLAY_H

#include "meshing/edit/surface.h"

typedef struct zs_overlay zs_overlay;

/* Borrows a closed surface, and takes its current triangles on `points` as the full mesh. `limits` has a
 * factor of the tolerance for each vertex. Destroy *out after a failure too. */
zs_status zs_overlay_create(zs_overlay **out, const zs_surface *surface, const vec *points,
                            const float *limits, int workers);
void zs_overlay_destroy(zs_overlay *overlay);

/* These set *within to whether an edit stays within the tolerance, which must never decrease between calls.
 * If so, the overlay has recorded the edit, and the caller must apply it to the surface. Different workers
 * may edit different triangles at once. */
zs_status zs_overlay_collapse(zs_overlay *overlay, int worker, const zs_star *star, double tolerance,
                              bool *within);
zs_status zs_overlay_flip(zs_overlay *overlay, int worker, uint32_t side, uint32_t opposite, double tolerance,
                          bool *within);

/* Whether the star's centre may move to that point. A move needs no record. */
bool zs_overlay_may_move(const zs_overlay *overlay, const zs_star *star, vec point, double tolerance);

#endif
