/* The mesher that works to a tolerance T, on the host.
 *
 * It splits the model into atoms (csg/), subdivides the box until linear interpolation of the atoms has a
 * proven error and clips the tetrahedra of the leaves against the expression (leaves/). The facets of an
 * imported mesh need no interpolation, and are clipped as they are (csg/polyhedra.h). It then thins out and
 * decimates that raw mesh (surface/), or in a plane replaces its segments by chords (outline.c).
 *
 * The guarantee: a point that is on the raw mesh, or on its wrong side, is within T of the true surface.
 * Thinning sweeps only such points, and leaves each triangle with a proven error e. Decimation and the last
 * placing of the vertices carry each point of that mesh by at most T - e, and that motion covers the result
 * (meshing/edit/overlay.h). A point that changes sides is passed by that motion. So each point of the result,
 * and each point on its wrong side, is within T of the true surface. */
#ifndef ZS_MESHING_ADAPTIVE_ADAPTIVE_H
#define ZS_MESHING_ADAPTIVE_ADAPTIVE_H

#include "meshing/contour/tracer.h"
#include "meshing/uniform/mesher.h"

/* These fill in a mesh from zs_mesh_start, or a zeroed contour. The model must run on the CPU. A tolerance of
 * 0 asks for the default. They need ZS_FPENV_SCOPE and ZS_BACKEND_SCOPE. */
zs_status zs_mesh_build_adaptive(zs_mesh *mesh, zs_engine *engine, double tolerance, bool open);
zs_status zs_contour_build_adaptive(zs_contour *contour, zs_engine *engine, double tolerance, bool open);

#endif
