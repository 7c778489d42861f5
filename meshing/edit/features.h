/* Feature points: where the tangent planes at the ends of a mesh edge meet in a crease, and where those at a
 * triangle's vertices meet in a corner. */
#ifndef ZS_MESHING_EDIT_FEATURES_H
#define ZS_MESHING_EDIT_FEATURES_H

#include "base/array.h"
#include "meshing/edit/surface.h"

#define ZS_SMOOTH_COSINE 0.94 /* Normals within 20 degrees belong to one face. */

typedef struct zs_feature {
    vec point;  /* It is rounded to the mesh's vertex type. */
    vec normal; /* The mean of its planes' normals. */
    vec probe;  /* A short step outward from all its planes. */
    vec aside;  /* On a crease, a step across it that rises or falls two probes from each face. */
    vec inward; /* On a face of the box, where f may be 0 throughout, a step inward along the crease. */
    uint8_t plane_count; /* With any face of the box: 2 on a crease and 3 at a corner. */
    bool off_surface;    /* It is off the surface, as a crease's points are beyond its corner. */
    bool exact;          /* It is on the surface to within a small fraction of its probe. */
    bool rejected;       /* Drafts do not use it. */
    bool has_neighbour;  /* It shares a triangle with another point, and both are on the surface. */
    uint8_t steps;       /* 1 + its distance from a corner, in triangles, or 0 if it is near none. */
} zs_feature;

typedef struct zs_features {
    ZS_ARRAY(zs_feature) list;
    uint32_t *on_side, *in_triangle; /* Indices in the list, or ZS_NONE. They share one allocation. */
    vec lo, hi;                      /* The box. */
    vec face_margin;                 /* A coordinate this near a face of the box lies in that face. */
} zs_features;

/* The surface needs normals. Release the features after a failure too. */
zs_status zs_features_find(zs_features *features, const zs_surface *s, zs_engine *engine);
void zs_features_release(zs_features *features);

/* The faces of the box in which a point lies: bit 2 axis for a low face, and the next bit for a high one. */
unsigned zs_box_faces(const zs_features *features, vec point);

/* The face of the box in which a triangle lies, or 0 if the triangle is not part of a cap. */
static inline unsigned zs_cap_face(const zs_features *features, vec a, vec b, vec c) {
    const unsigned faces = zs_box_faces(features, a);
    return faces ? faces & zs_box_faces(features, b) & zs_box_faces(features, c) : 0;
}

#endif
