/* The boundary of the approximated solid within one branch, as triangles. In two dimensions it is the
 * segments in which they meet the bottom of the box, each as a triangle whose last vertex is not used. */
#ifndef ZS_MESHING_ADAPTIVE_CLIP_H
#define ZS_MESHING_ADAPTIVE_CLIP_H

#include "meshing/adaptive/leaves/leaves.h"

/* The part of the mesh that one atom bounds from one side. Each flat part of it is a face of its own, and so
 * are the strips on the two sides of a kink. */
typedef struct zs_face {
    zs_key name; /* Its high half tells the atom and the side. */
    bool is_flat;
    vec normal; /* For a flat face, the true surface is normal . p = offset, without the margin. */
    double offset;
} zs_face;

/* Whether a crease lies between two triangles with those faces and normals. Curved faces that meet at less
 * than about 8 degrees have none, unless all borders between atoms are to be kept. */
static inline bool zs_faces_make_crease(const zs_face *a, vec a_normal, const zs_face *b, vec b_normal,
                                        bool keeps_borders) {
    const bool is_one_atom = a->name.high == b->name.high;
    if (is_one_atom && a->name.low == b->name.low) return false;
    if (a->is_flat || b->is_flat || (keeps_borders && !is_one_atom)) return true;
    return !(is_one_atom && (!a->name.low || !b->name.low)) && !vec_agree(a_normal, b_normal, 0.99);
}

/* The nearest point on the true planes of those faces that are flat, or on as many as are within the
 * allowance. */
static inline vec zs_faces_snap(const zs_face *const *faces, int count, vec point, double allowance) {
    vec fixed[3], step = {{0}};
    for (int i = 0, rank = 0; i < count && rank < 3; i++) {
        vec rest = faces[i]->normal;
        for (int j = 0; j < rank; j++) rest = vec_step(rest, -vec_dot(rest, fixed[j]), fixed[j]);
        if (!faces[i]->is_flat || vec_square(rest) < 1e-12) continue;
        const double off = faces[i]->offset - vec_dot(faces[i]->normal, vec_add(point, step));
        const vec longer = vec_step(step, off / vec_square(rest), rest);
        if (!(vec_length(longer) <= allowance)) continue;
        step = longer;
        fixed[rank++] = vec_unit(rest);
    }
    return vec_add(point, step);
}

typedef struct zs_raw_vertex {
    zs_key name; /* the simplex that it lies in, and the half-spaces that it lies on */
    vec position;
    bool is_shared;  /* It lies on the branch's boundary. */
    bool is_crowded; /* It belongs to a tetrahedron that several surfaces cross. */
} zs_raw_vertex;

typedef struct zs_raw_triangle {
    uint32_t vertices[3], face;
    float deficit; /* An estimate of the solid's volume that lies outside it, less the reverse. */
    const zs_leaf *leaf;
} zs_raw_triangle;

typedef struct zs_patch {
    ZS_ARRAY(zs_raw_vertex) vertices;
    ZS_ARRAY(zs_raw_triangle) triangles;
    ZS_ARRAY(zs_face) faces;
    ZS_ARRAY(zs_leaf) unproven; /* Their local expressions are not kept. */
} zs_patch;

/* *patch starts as all zero. Release it after a failure too. */
zs_status zs_branch_clip(zs_patch *patch, const zs_octree *tree, const zs_branch *branch, int worker);
void zs_patch_release(zs_patch *patch);

#endif
