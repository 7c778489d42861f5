/* What clip.c, which cuts polygons by planes, shares with facets.c, which adds the exact atom. */
#ifndef ZS_MESHING_ADAPTIVE_CLIPPER_H
#define ZS_MESHING_ADAPTIVE_CLIPPER_H

#include "meshing/adaptive/leaves/clip.h"
#include "meshing/adaptive/leaves/tetrahedra.h"
#include "meshing/edit/front.h"

enum { ZS_MOST_CLIP_PLANES = 2 * ZS_MOST_LEAF_ATOMS, ZS_MOST_CLIP_CORNERS = 64 };

typedef struct zs_clip_plane {
    uint32_t atom, side; /* the atom's index in the leaf, and 1 for the half-space in which it is false */
    double at[4];        /* a function that is negative in the half-space, at the tetrahedron's corners */
} zs_clip_plane;

typedef struct zs_clip_corner {
    double weights[4];
    uint8_t simplex;                /* a bit for each corner of the tetrahedron that has a weight */
    uint8_t plane_count, planes[3]; /* the planes that it lies on, in rising order */
    uint8_t facet_corners;          /* a bit for each corner of the facet that has a weight, or 0 */
    uint32_t facet;
} zs_clip_corner;

typedef struct zs_clip_polygon {
    int count;
    zs_clip_corner corners[ZS_MOST_CLIP_CORNERS];
} zs_clip_polygon;

/* Where a piece of a facet ends on a plane. */
typedef struct zs_seam {
    int plane;
    uint64_t cell; /* a digest of the other half-spaces that it lies in */
    zs_clip_corner ends[2];
} zs_seam;

/* A place on the border of a polygon. */
typedef struct zs_border_stop {
    double place; /* the number of its side, plus its share of the way along that */
    const zs_clip_corner *corner;
    int change; /* 1 where a seam arrives and -1 where one leaves */
} zs_border_stop;

typedef struct zs_clipper {
    zs_patch *patch;
    const zs_octree *tree;
    zs_leaf *leaf;
    zs_workspace *space;
    zs_hash_map vertices, faces;
    zs_walker *walker;
    zs_clip_plane exact; /* Its atom is ZS_NONE unless the leaf has an exact one. */
    const zs_polyhedron *polyhedron;
    ZS_ARRAY(uint32_t) facets; /* those that meet the leaf */
    /* The rest is for the tetrahedron in hand. */
    const zs_site_values *nodes;
    vec positions[4];
    zs_clip_plane planes[ZS_MOST_CLIP_PLANES];
    int plane_count;
    bool within[ZS_MOST_LEAF_ATOMS][2]; /* whether the piece in hand is in each half-space */
    uint32_t facet;                     /* the one that the piece in hand is part of, or ZS_NONE */
    ZS_ARRAY(zs_seam) seams;
    ZS_ARRAY(zs_border_stop) stops;
    zs_front front;
} zs_clipper;

/* ---- clip.c ---- */

/* The point at that share of the way between two corners. It lies on the planes that both lie on. */
zs_clip_corner zs_clip_between(const zs_clip_corner *a, const zs_clip_corner *b, double share);

/* Cuts a piece of one of the planes, or of the exact atom, by the planes from `next` on, and adds the parts
 * that bound the solid. */
zs_status zs_clip_cut(zs_clipper *c, const zs_clip_plane *own, const zs_clip_polygon *piece, int next);

/* Whether the solid lies just behind the piece in hand, and not just before it. */
zs_status zs_clip_bounds_solid(zs_clipper *c, const zs_clip_plane *own, bool *bounds);

zs_status zs_clip_add_vertex(zs_clipper *c, const zs_clip_corner *k, zs_front_vertex *vertex);

/* Adds a convex polygon. */
zs_status zs_clip_add_fan(zs_clipper *c, const zs_clip_plane *own, const zs_front_vertex *vertices,
                          int count);
zs_status zs_clip_add_piece(zs_clipper *c, const zs_clip_plane *own, const zs_clip_polygon *piece);

vec zs_clip_position(const zs_clipper *c, const zs_clip_corner *k);
vec zs_clip_gradient(const zs_clipper *c, const zs_clip_plane *p);

/* ---- facets.c ---- */

/* Sets the exact atom and the facets, for the leaf in hand. */
zs_status zs_clip_list_facets(zs_clipper *c);

/* Adds the pieces of the facets in the tetrahedron, and lists their seams. */
zs_status zs_clip_facets(zs_clipper *c);

/* Adds what bounds the solid, of a piece that no plane cuts, in a leaf with the exact atom. */
zs_status zs_clip_beside_facets(zs_clipper *c, const zs_clip_plane *own, const zs_clip_polygon *piece);

/* A digest of the vertex, the edge or the facet that a corner lies in. */
uint64_t zs_clip_facet_name(const zs_clipper *c, const zs_clip_corner *k);

#endif
