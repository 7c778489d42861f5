/* A surface whose triangles know their faces, on its way from the raw mesh of the leaves to the result. */
#ifndef ZS_MESHING_ADAPTIVE_FACETED_H
#define ZS_MESHING_ADAPTIVE_FACETED_H

#include "meshing/adaptive/leaves/clip.h"
#include "meshing/edit/surface.h"

/* A triangle as it was before an edit. */
typedef struct zs_former {
    struct zs_edit *edit; /* the edit that had made it so, or NULL */
    uint32_t triangle, vertices[3];
} zs_former;

/* A collapse, a flip or a move. Once the later edits of its triangles are undone, it can be undone too. */
typedef struct zs_edit {
    uint32_t count, vertex;
    vec position; /* where that vertex was */
    zs_former formers[];
} zs_edit;

typedef struct zs_faceted {
    zs_surface surface;
    double tolerance, margin;
    double leaf_tolerance; /* the part of the tolerance that the leaves and decimation share */
    bool keeps_borders;    /* No triangle may span two faces, since some faces will be left out. */
    bool is_hopeless;      /* Finishing has found that other margins would not help. */
    bool *on_seam;         /* for each vertex until compacting, whether it lay on the boundary of a patch */
    vec *raw_points;
    float *limits; /* for each vertex, how far the mesh may move from it */
    ZS_ARRAY(zs_face) faces;
    uint32_t *face_of;      /* This and the next four have an element for each triangle. */
    float *deficits;        /* as in zs_raw_triangle */
    const zs_leaf **leaves; /* until the mesh is thinned out */
    float *triangle_limits; /* from then until it is decimated */
    zs_edit **last_edits;   /* NULL for a triangle that no edit of decimation has changed */
    zs_arena *histories;    /* The edits, in an arena for each worker. */
    const zs_workers *workers;
} zs_faceted;

static inline const zs_face *zs_face_at(const zs_faceted *m, uint32_t corner) {
    return &m->faces.items[m->face_of[corner / 3]];
}

/* ---- assemble.c ---- */

/* Joins the patches. The tolerance, the margin and the workers must be
 * set. Release the surface after a failure too. */
zs_status zs_faceted_assemble(zs_faceted *m, zs_patch *patches, uint32_t count);
void zs_faceted_release(zs_faceted *m);

/* Replaces the one patch that was assembled by what is left of it. */
zs_status zs_faceted_rewrite_patch(zs_faceted *m, zs_patch *patch);

/* Drops the unused triangles and vertices, and takes the rest as the mesh that decimation must stay near. */
zs_status zs_faceted_compact(zs_faceted *m);

/* ---- thin.c ---- */

/* Thins out the inside of a patch. `scales` is a surface that has not been assembled yet. */
zs_status zs_patch_thin(zs_patch *patch, const zs_faceted *scales, int worker);

/* Sets the triangles' limits. With `edits`, it first thins out the seams between patches, and then flat
 * faces. */
zs_status zs_faceted_thin(zs_faceted *m, bool edits);

/* ---- specks.c ---- */

/* It needs the triangles' limits. */
zs_status zs_faceted_remove_specks(zs_faceted *m);

/* ---- decimate.c ---- */

/* Removes triangles while no point of the raw mesh moves by more than its limit. */
zs_status zs_faceted_decimate(zs_faceted *m);

/* ---- finish.c ---- */

/* Puts flat faces on their true planes, rounds the vertices to what the file will hold, and undoes edits
 * until no triangles cross. Each vertex moves by at most `allowance`. Points are then in the model's
 * coordinates, divided by the unit. *is_sound tells whether the result is closed, manifold and free of
 * crossings. */
zs_status zs_faceted_finish(zs_faceted *m, const zs_csg *csg, double allowance, bool *is_sound);

/* ---- offenders.c ---- */

/* Marks each triangle that is degenerate, meets another where it should not, or has a side without exactly
 * one opposite, and each one at a vertex where the surface is no manifold. */
zs_status zs_surface_find_offenders(const zs_surface *s, const zs_workers *workers, bool *offends);

#endif
