/* Joins the pieces of a mesh into one, a piece at a time, in Morton order.
 *
 * A triangle's vertices belong to its own block or to later ones. So a piece holds its own vertices, then
 * some borrowed from later pieces. A vertex gets its index from the first piece that has it, and a borrowed
 * one is remembered until its owner arrives. Vertices are matched by coordinates, since no two coincide. */
#ifndef ZS_MESHING_UNIFORM_JOINER_H
#define ZS_MESHING_UNIFORM_JOINER_H

#include "zerosieve/mesh.h"

typedef struct zs_mesh_piece {
    const void *vertices;
    const float *normals; /* It may be NULL. */
    const uint32_t *triangles;
    uint64_t vertex_count, own_vertices, triangle_count;
} zs_mesh_piece;

/* Set the first three fields and zero the rest. Free `borrowed` at the end. */
typedef struct zs_joiner {
    zs_precision vertex_type;
    zs_mesh_visitor visit;
    void *user;
    uint64_t vertices, triangles;        /* How many have been visited so far. */
    struct zs_borrowed_vertex *borrowed; /* A hash table with linear probing. */
    uint64_t borrowed_count, table_size;
} zs_joiner;

/* Hands the piece's new vertices to `visit`, and then its triangles. */
zs_status zs_joiner_add(zs_joiner *joiner, const zs_mesh_piece *piece);

#endif
