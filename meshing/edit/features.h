/* Feature points: where the tangent planes at the ends of a mesh's edge meet in a crease, and where those at
 * a triangle's vertices meet in a corner. */
#ifndef ZS_MESHING_EDIT_FEATURES_H
#define ZS_MESHING_EDIT_FEATURES_H

#include "base/array.h"
#include "meshing/edit/surface.h"

#define ZS_SMOOTH_COSINE 0.94 /* normals within 20 degrees belong to one face */

typedef struct zs_feature {
    vec point;    /* rounded to the mesh's vertex type */
    vec normal;   /* the mean of its planes' */
    vec probe;    /* a short step out of all its planes */
    vec aside;    /* on a crease, a step across it that rises or falls two probes from each face */
    vec inward;   /* in a face of the box, a step along the crease into it, since f may be 0 all over the face
                   */
    uint8_t rank; /* how many planes fix it, with the box's face: 2 on a crease and 3 at a corner */
    bool stray;   /* it is off the surface, as the points of a crease are beyond its corner */
    bool exact;   /* it is on the surface to within a small part of its probe */
    bool given_up; /* it is not to be used */
} zs_feature;

typedef struct zs_features {
    ZS_ARRAY(zs_feature) list;
    uint32_t *on_side, *in_triangle; /* places in the list, or ZS_NONE */
    vec lo, hi;                      /* the box */
    vec grain;                       /* a coordinate this near one of its faces is in it */
} zs_features;

/* The surface needs normals. Release the features after a failure too. */
zs_status zs_features_find(zs_features *features, const zs_surface *s, zs_engine *engine);
void zs_features_release(zs_features *features);

/* Bit 2 axis is for the box's low face, and the next for its high one. */
unsigned zs_box_faces(const zs_features *features, vec point);

/* The face in which a triangle of a cap lies, and 0 for any other. */
static inline unsigned zs_cap_face(const zs_features *features, vec a, vec b, vec c) {
    const unsigned faces = zs_box_faces(features, a);
    return faces ? faces & zs_box_faces(features, b) & zs_box_faces(features, c) : 0;
}

#endif
