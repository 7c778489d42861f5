/* Meshes and contours of a threshold of a field, on the field's own grid and the host's threads.
 *
 * Each sample is compared with the threshold exactly, so no enclosure is needed. The field is linear along an
 * edge of the grid, so interpolation puts a vertex on the true surface. The solid is capped at the grid's
 * faces. */
#ifndef ZS_MESHING_VOXELS_VOXELS_H
#define ZS_MESHING_VOXELS_VOXELS_H

#include "geometry/data/field/threshold.h"
#include "meshing/contour/tracer.h"
#include "meshing/uniform/mesher.h"

/* These fill in a mesh from zs_mesh_start, or a zeroed contour. They need ZS_FPENV_SCOPE and
 * ZS_BACKEND_SCOPE. */
zs_status zs_mesh_build_on_voxels(zs_mesh *mesh, zs_engine *engine, const zs_threshold *t, bool open);
zs_status zs_contour_build_on_pixels(zs_contour *contour, zs_engine *engine, const zs_threshold *t,
                                     bool open);

/* How a vertex is stored, and the least share of an edge that must lie between it and the edge's ends. */
typedef struct zs_vertex_format {
    bool doubles;
    double margin;
} zs_vertex_format;

/* Fails if even doubles cannot tell the grid's vertices apart. A contour always has doubles. */
zs_status zs_vertex_format_for(zs_vertex_format *format, const zs_placement *place);

/* How far along an edge, from the sample a to the sample b, its vertex is. Just one of them is in the solid.
 * If the other is missing, the solid ends at once. */
static inline double zs_edge_share(const zs_threshold *t, double a, double b, double margin) {
    const double level = (a < t->lo) | (b < t->lo) ? t->lo : t->hi;
    const double share = (level - a) / (b - a), raised = share > margin ? share : margin;
    return raised < 1 - margin && !isnan(a) ? raised : 1 - margin;
}

#endif
