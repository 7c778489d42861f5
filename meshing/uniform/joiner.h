/* Joining the pieces of a mesh into one, a piece at a time, in Morton order.
 *
 * A triangle's vertices belong to its own block or to later ones. So a piece holds its own vertices, and
 * after them some that it has borrowed from later pieces. A vertex gets its number from the first piece that
 * has it, and one that is borrowed is remembered until its owner comes. They are known by their coordinates:
 * no two vertices coincide. */
#ifndef ZS_MESHING_UNIFORM_JOINER_H
#define ZS_MESHING_UNIFORM_JOINER_H

#include "zerosieve/mesh.h"

typedef struct zs_mesh_piece {
    const void *vertices;
    const float *normals; /* or NULL */
    const uint32_t *triangles;
    uint64_t vertex_count, own_vertices, triangle_count;
} zs_mesh_piece;

/* It starts with the first three set, and zeros. */
typedef struct zs_joiner {
    zs_precision vertex_type;
    zs_mesh_visitor visit;
    void *user;
    uint64_t vertices, triangles; /* so far */
    struct zs_loan *loans;        /* open addressing */
    uint64_t loan_count, table_size;
} zs_joiner;

/* Hands the piece's new vertices to `visit`, and then its triangles. */
zs_status zs_joiner_add(zs_joiner *joiner, const zs_mesh_piece *piece);

#endif
