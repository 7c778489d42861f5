/* A draft of the sharp mesh: the input mesh cut at its feature points, and mended where that folds it. */
#ifndef ZS_MESHING_EDIT_DRAFT_H
#define ZS_MESHING_EDIT_DRAFT_H

#include "meshing/edit/features.h"

/* A record of a triangle that has been cut or otherwise changed. */
typedef struct zs_change {
    vec facing;                /* The unit normal of the face in which it should lie. */
    uint32_t triangle, source; /* Its index in the draft, and that of the input triangle it came from. */
    bool crosses;              /* It intersects another triangle. */
} zs_change;

typedef struct zs_draft {
    const zs_surface *input;
    const zs_features *features;
    zs_surface surface; /* Feature i is its vertex input->vertex_count + i. */
    ZS_ARRAY(zs_change) changes;
    uint32_t *change_of; /* For each triangle, 1 + its index in `changes`, or 0. */
    uint8_t *marks;      /* For each input vertex, 1 if the points around it are to be rejected. */
} zs_draft;

/* Returns NULL for a vertex of the input mesh. */
static inline zs_feature *zs_draft_feature(const zs_draft *d, uint32_t vertex) {
    return vertex < d->input->vertex_count ? NULL : &d->features->list.items[vertex - d->input->vertex_count];
}

/* Cuts at the features that are not rejected. Release the draft after a failure too. */
zs_status zs_draft_cut(zs_draft *d, const zs_surface *input, const zs_features *features);
void zs_draft_release(zs_draft *d);

/* A triangle's `facing`, or its own normal if it is unchanged. */
vec zs_draft_facing(const zs_draft *d, uint32_t triangle);

/* Makes sure that a triangle has a record in `changes`. Call it before changing the triangle. */
zs_status zs_draft_touch(zs_draft *d, uint32_t triangle);

/* Flips edges within faces, and merges vertices within faces and along creases, where that leaves fewer
 * triangles that are thin or unfit. Each step keeps the topology. */
zs_status zs_draft_mend(zs_draft *d);

/* Sets `crosses` in each change whose triangle intersects another. */
zs_status zs_draft_find_crossings(zs_draft *d);

/* Whether the triangle is degenerate, faces the wrong way, has an off-surface point or crosses another. */
bool zs_draft_is_unfit(const zs_draft *d, const zs_change *change);

#endif
