/* The steps from the triangles that people have to the facets that bound a solid. In order:
 *     weld.c    merges equal vertices and equal faces, and links the faces at each edge
 *     stitch.c  closes cracks and T-junctions
 *     orient.c  winds the faces consistently, has holes.c close the holes, and tells parts from cavities
 *     expose.c  keeps what lies between the inside and the outside, and cuts faces where that changes
 *     tree.c    builds the block of data.h
 * After the third step the surface is closed, and a point is inside if its parts wind around it more often
 * than its cavities do. */
#ifndef ZS_GEOMETRY_DATA_MESH_SURFACE_H
#define ZS_GEOMETRY_DATA_MESH_SURFACE_H

#include <math.h>

#include "base/heartbeat.h"
#include "geometry/data/bvh.h"
#include "geometry/data/data.h"
#include "svna/svna.h"

#include "geometry/data/mesh/data.h"

extern const zs_data_kind zs_mesh_kind;

typedef struct zs_face {
    uint32_t corners[3];
    int8_t sense;      /* 1 if it winds as its corners do, -1 if against them, and 0 if it does not count */
    bool is_two_sided; /* It was given with both windings. */
    bool is_filling;   /* It closes a hole. */
    bool is_in_cavity; /* It is a wall of one. */
} zs_face;

/* Side 3 f + i of a surface goes from corner i of face f to the next corner. */
typedef struct zs_surface {
    ZS_ARRAY(zs_vec) points; /* They are local, and multiples of 2^-52, so their differences are exact. */
    ZS_ARRAY(zs_face) faces;
    uint32_t *ring;    /* for each side, the next one on the same edge, in a cycle */
    double size;       /* the longest side of a box around the points */
    double resolution; /* Faces that are closer than this touch. */
    double rounding;   /* By rounding to decimals, parts that touch may have come this far apart. */
    zs_bvh tree;       /* of the faces, once they are all there */
    zs_bvh_item *items;
    struct zs_hull *hulls; /* for each child in the tree */
} zs_surface;

static inline uint32_t zs_side_start(const zs_surface *s, uint32_t side) {
    return s->faces.items[side / 3].corners[side % 3];
}

static inline uint32_t zs_side_end(const zs_surface *s, uint32_t side) {
    return s->faces.items[side / 3].corners[(side + 1) % 3];
}

/* 1 if the side runs to its vertex with the greater number, with its face's sense, and -1 if from it. */
static inline int zs_side_direction(const zs_surface *s, uint32_t side) {
    return s->faces.items[side / 3].sense * (zs_side_start(s, side) < zs_side_end(s, side) ? 1 : -1);
}

/* Whether its edge has exactly two faces. */
static inline bool zs_side_is_paired(const zs_surface *s, uint32_t side) {
    return s->ring[side] != side && s->ring[s->ring[side]] == side;
}

static inline zs_vec zs_corner(const zs_surface *s, uint32_t face, int corner) {
    return s->points.items[s->faces.items[face].corners[corner]];
}

/* The normal of the face's corners, as long as twice its area. It is accurate even for a sliver. */
zs_vec zs_face_normal(const zs_surface *s, uint32_t face);

/* A point well within a triangle, at which no ordinary mesh has an edge or a vertex in line with an axis. */
static inline zs_vec zs_generic_point(zs_vec a, zs_vec b, zs_vec c) {
    return zs_vec_step(zs_vec_step(a, 0.3247179572447460, zs_vec_sub(b, a)), 0.3472963553338607,
                       zs_vec_sub(c, a));
}

/* An item whose box holds the points, with that margin. */
zs_bvh_item zs_item_around(const zs_vec *points, int count, double margin, uint32_t name);

static inline zs_bvh_item zs_item_of_child(const zs_bvh_node *node, uint32_t lane) {
    return (zs_bvh_item){{node->lo[0][lane], node->lo[1][lane], node->lo[2][lane]},
                         {node->hi[0][lane], node->hi[1][lane], node->hi[2][lane]},
                         0};
}

/* ---- search.c ---- */

/* Sets the tree, its items and its hulls. */
zs_status zs_surface_index(zs_surface *s);

typedef zs_status zs_face_visitor(void *context, uint32_t face);

/* Visits the faces that come near a triangle, whose corners run anticlockwise about that unit normal. It may
 * pass over those that only share a corner with it. A segment repeats one end, and has the normal 0. */
zs_status zs_surface_search(const zs_surface *s, const zs_vec *corners, zs_vec normal, zs_face_visitor *visit,
                            void *context);

/* ---- weld.c ---- */

/* Gives each face the first of the points that are equal to its corners. */
zs_status zs_surface_weld(zs_surface *s);

/* Sets the ring. */
zs_status zs_surface_link(zs_surface *s);

/* Removes faces with a repeated corner, repeated faces and walls between touching parts, and sets the ring.
 */
zs_status zs_surface_tidy(zs_surface *s);

/* A partition of the faces. Set i is members[starts[i]] up to members[starts[i + 1]], and each member but its
 * first is joined to an earlier one. */
typedef struct zs_face_sets {
    uint32_t count, *starts, *members, *set_of;
} zs_face_sets;

/* Whether the faces of two sides on one edge belong together. */
typedef bool zs_joins(const zs_surface *s, uint32_t side, uint32_t other, const void *context);

/* Without `joins`, faces belong together at paired sides, and the sets are called patches. *sets starts as
 * zero or as an earlier result. Release it after a failure too. */
zs_status zs_surface_partition(const zs_surface *s, zs_joins *joins, const void *context, zs_face_sets *sets);
void zs_face_sets_release(zs_face_sets *sets);

/* ---- The other steps. ---- */

zs_status zs_surface_stitch(zs_surface *s);

/* Adds faces until the directions of each edge's sides cancel. The ring is then stale. */
zs_status zs_surface_fill_holes(zs_surface *s);

/* Sets the faces' senses and the tree. */
zs_status zs_surface_orient(zs_surface *s);

/* The winding numbers just behind a point and just in front of it, at the resolution's distance from the
 * plane with that unit normal. Each face counts with its weight, or with its sense if `weights` is NULL.
 * Cavities take a number down to 0, but no further. */
void zs_surface_windings(const zs_surface *s, const int8_t *weights, zs_vec point, zs_vec normal,
                         int windings[2]);

/* A question about the points just behind some faces, or just in front of them. */
typedef struct zs_winding_query {
    const int8_t *weights;
    int side;     /* 0 for behind, and 1 for in front */
    bool is_zero; /* whether the winding number that is sought is 0, or any other */
} zs_winding_query;

/* In expose.c. Whether any of those points has that winding number. The faces must be connected. Strips that
 * are only a few resolutions wide do not count. */
zs_status zs_surface_has_winding(const zs_surface *s, const uint32_t *faces, uint32_t count,
                                 zs_winding_query query, bool *is_found);

typedef struct zs_triangle {
    zs_vec corners[3], normal; /* The normal has the length 1, and points out of the solid. */
    double turn;               /* as in a facet */
} zs_triangle;

typedef struct zs_boundary {
    ZS_ARRAY(zs_triangle) triangles;
    double slack; /* as in data.h */
} zs_boundary;

/* *boundary starts as zero, and the caller frees its triangles, also on failure. */
zs_status zs_surface_expose(const zs_surface *s, zs_boundary *boundary);

/* There must be a triangle. `frame` has the centre and the units. */
zs_status zs_facet_tree_create(zs_data **out, const zs_boundary *boundary, zs_facet_tree frame);

#endif
