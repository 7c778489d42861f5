/* A function that is the signed distance to closed triangles, in linear coordinates, has a polyhedron: those
 * triangles in the expression's units.
 *
 * An atom that is the inside of a polyhedron may be exact. Its facets then go into the mesh as they are, in
 * the place of an interpolant's zeros. Exact atoms stay so far apart that no leaf needs two. At other levels,
 * the polyhedron tells where the creases are: see leaves/planes.c. */
#ifndef ZS_MESHING_ADAPTIVE_POLYHEDRA_H
#define ZS_MESHING_ADAPTIVE_POLYHEDRA_H

#include "geometry/data/bvh.h"
#include "geometry/data/structure.h"
#include "meshing/adaptive/csg/csg.h"

/* Facets that are joined and lie in one plane, to the rounding of a file. */
typedef struct zs_flat_region {
    vec normal;
    double offset;
    float prominence; /* About how far the surface would move if the region were given up. */
    uint32_t sheet;   /* Regions share it if they are joined by shallow edges. */
} zs_flat_region;

typedef struct zs_polyhedron {
    const zs_data *data;
    uint32_t function;
    zs_linear axes[3]; /* the data's coordinates */
    double steepness;  /* The function changes no faster than this. */
    bool is_similar;   /* The function is `steepness` times the distance in our units. */
    double blur;       /* No point is farther than this from the true one. */
    /* Where the data's triangles leave hairline gaps, they are split to close those, which moves no point by
     * more than `seam`. The parts that are added come after the `given` triangles. */
    double seam;
    uint32_t given;
    bool *is_at_seam; /* for each of those */
    zs_surface surface;
    aabb bounds;
    uint32_t *across; /* for each side, the opposite one */
    vec *normals;     /* This and the next two have an element for each facet. */
    float *heights;   /* over the longest side */
    uint32_t *region_of;
    ZS_ARRAY(zs_flat_region) regions;
    zs_bvh tree;
    zs_bvh_item *items;
} zs_polyhedron;

/* Whether a region is kept as a flat face. Others are parts of a curved one. */
static inline bool zs_region_is_flat(const zs_flat_region *region, double tolerance) {
    return (double)region->prominence > tolerance;
}

static inline vec zs_polyhedron_corner(const zs_polyhedron *p, uint32_t corner) {
    return p->surface.points[p->surface.vertices[corner]];
}

/* Follows zs_csg_split. */
zs_status zs_csg_find_polyhedra(zs_csg *f);
void zs_csg_release_polyhedra(zs_csg *f);

/* Follows zs_csg_set_margins, and makes atoms exact, the largest first. In the place of a margin, their
 * facets are shifted by less than half of that distance. */
zs_status zs_csg_choose_exact(zs_csg *f, double margin, double tolerance);

/* The `list_nearest` of structure.h, for a box in our units. */
uint32_t zs_polyhedron_list_nearest(const zs_polyhedron *p, vec centre, vec half, uint32_t *facets,
                                    uint32_t room);

/* Lists the facets that meet a box, each with the polygon that is within it. */
typedef struct zs_facet_search {
    const zs_polyhedron *polyhedron;
    vec centre, half;
    zs_bvh_search items;
    uint32_t facet;
    int count;
    vec corners[16];
} zs_facet_search;

/* The box is widened by more than the shift of an exact atom. */
void zs_facet_search_start(zs_facet_search *s, const zs_csg *f, const zs_polyhedron *p, vec centre, vec half);
bool zs_facet_search_next(zs_facet_search *s);

#endif
