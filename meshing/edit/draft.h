/* A draft of the sharp mesh: the given ("plain") one cut at its feature points, and then mended where that
 * folds it. */
#ifndef ZS_MESHING_EDIT_DRAFT_H
#define ZS_MESHING_EDIT_DRAFT_H

#include "meshing/edit/features.h"

/* What is known of a triangle that has been cut or changed. */
typedef struct zs_facet {
    vec facing;                /* the unit normal of the face in which it should lie */
    uint32_t triangle, source; /* in the draft, and the plain one that it came from */
    bool crosses;              /* another triangle */
} zs_facet;

typedef struct zs_draft {
    const zs_surface *plain;
    const zs_features *features;
    zs_surface surface; /* feature i is the vertex i places after the plain mesh's last */
    ZS_ARRAY(zs_facet) facets;
    uint32_t *facet_of; /* by triangle: 1 + its place among them, or 0 */
} zs_draft;

/* NULL for a vertex of the plain mesh. */
static inline zs_feature *zs_draft_feature(const zs_draft *d, uint32_t vertex) {
    return vertex < d->plain->vertex_count ? NULL : &d->features->list.items[vertex - d->plain->vertex_count];
}

/* Cuts at the features that are not given up. Release the draft after a failure too. */
zs_status zs_draft_cut(zs_draft *d, const zs_surface *plain, const zs_features *features);
void zs_draft_release(zs_draft *d);

/* A triangle's facing, which for one that has no facet is its own normal. */
vec zs_draft_facing(const zs_draft *d, uint32_t triangle);

/* Gives a triangle of the plain mesh a facet, if it has none, before it is changed. */
zs_status zs_draft_touch(zs_draft *d, uint32_t triangle);

/* Flips edges within faces, and merges vertices within faces and along creases, where that leaves fewer
 * triangles that are thin or unfit. Each step keeps the topology. */
zs_status zs_draft_mend(zs_draft *d);

/* Sets `crosses` in the facets. */
zs_status zs_draft_find_crossings(zs_draft *d);

/* Whether the facet's triangle is flat, turned away from its facing, at a stray point, or crosses another. */
bool zs_draft_is_unfit(const zs_draft *d, const zs_facet *facet);

#endif
