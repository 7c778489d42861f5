/* The signed distance to a triangle mesh, as a shape for zs_data_at. It is negative inside, and is not
 * sampled, so offsets and shells of it are true.
 *
 * The triangles need not share vertices, wind one way or close exactly, and parts may overlap: see
 * docs/imported_meshes.md. A mesh with no inside is ZS_BAD_INPUT. Release *out with zs_data_destroy. On
 * failure *out is NULL. */
#ifndef ZEROSIEVE_MESH_DISTANCE_H
#define ZEROSIEVE_MESH_DISTANCE_H

#include "zerosieve/data.h"

/* There are three coordinates for each vertex, and three vertex numbers, from 0, for each triangle. The
 * arrays are only borrowed for this call. */
ZS_API zs_status zs_data_create_mesh(zs_data **out, const double *vertices, size_t vertex_count,
                                     const uint32_t *triangles, size_t triangle_count);

/* Reads an STL, OBJ, PLY or 3MF file. */
ZS_API zs_status zs_data_load_mesh(zs_data **out, const char *path);

#endif
