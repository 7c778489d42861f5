/* Contours: the boundary of the region {f < 0} within a 2D box, as polylines with the region on their left.
 * So a loop around a part runs counter-clockwise, and one around a hole clockwise. No two polylines cross or
 * share a vertex, and none meets itself. */
#ifndef ZEROSIEVE_CONTOUR_H
#define ZEROSIEVE_CONTOUR_H

#include "zerosieve/engine.h"

typedef struct zs_contour zs_contour;

typedef struct zs_contour_options {
    uint32_t initialised;
    uint64_t flags; /* any of those below */
    /* If positive, the contour is adaptive whatever the engine's level, and within this distance of the true
     * boundary. With 0, the choice and the tolerance are as for a mesh: see zs_mesh_options. */
    double tolerance;
} zs_contour_options;

/* No caps where the region meets the box or the edge of f's domain, so polylines may end there. */
#define ZS_CONTOUR_OPEN 1u

static inline zs_contour_options zs_default_contour_options(void) {
    zs_contour_options options = {ZS_INITIALISED, 0, 0};
    return options;
}

/* An adaptive contour is made on the host. A uniform one subdivides to the target level, at most 21, on the
 * engine's device, and follows the boundary on the host. The engine must be 2D; its own list is left as it
 * was. ZS_ROUNDING_IGNORE counts as native, as for a mesh. The contour does not need the engine afterwards.
 * Release *out with zs_contour_destroy. */
ZS_API zs_status zs_contour_create(zs_contour **out, zs_engine *engine, const zs_contour_options *options);
ZS_API void zs_contour_destroy(zs_contour *contour);

typedef struct zs_contour_info {
    uint64_t vertices, polylines;
    uint64_t loops;      /* the polylines that are closed: all, unless the contour is open */
    double area;         /* the signed area within the loops; it is not a bound on the region's */
    double lo[2], hi[2]; /* the box, to the nearest doubles */
    int level;
    zs_rounding rounding;
    bool open;
    uint64_t cells; /* active at that level; with none and no cap, the box is proven empty */
    double ms;      /* from level 0 to the polylines, less what setup_ms counts */
    /* The rest is set only for an adaptive contour, and means what it does in zs_mesh_info. */
    double tolerance;
    bool tolerance_proven, tolerance_loosened;
    uint64_t unresolved_cells;
    double stray_lo[2], stray_hi[2];
    uint64_t parts, voids; /* the loops that run around a part, and those around a hole */
    /* These are 0 unless the contour was made on a field's pixels: their numbers and sides. */
    uint64_t pixels[2];
    double pixel_sides[2];
} zs_contour_info;

/* Valid while the contour is. */
ZS_API const zs_contour_info *zs_contour_get_info(const zs_contour *contour);

/* The subdivision behind the contour. NULL past its level. Inside cells along the caps count as active. */
ZS_API const zs_level_stats *zs_contour_level_stats(const zs_contour *contour, int level);

/* x and y of each vertex of one polyline, in order, owned by the contour. A closed one does not repeat its
 * first vertex. NULL past the last polyline. Either output may be NULL. */
ZS_API const double *zs_contour_polyline(const zs_contour *contour, uint64_t index, uint64_t *vertices,
                                         bool *closed);

#endif
