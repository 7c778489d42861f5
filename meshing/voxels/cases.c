/* The uniform mesher's case table, in the terms of march.h. It is applied along the axes i, j and k that the
 * user sees, so the triangles do not depend on the order in which the samples lie in memory. */
#include "meshing/voxels/march.h"

/* The list of the edge along an axis from a corner, where corners have a bit for each axis. */
static unsigned list_of(int axis, unsigned corner) {
    return axis == 0 ? corner >> 1 : axis == 1 ? 4 + (corner >> 2) : 6 + (corner >> 1 & 1);
}

/* A trilinear function's surface is one disc in a voxel, as the table's is, unless the signs alternate round
 * a face or two opposite corners differ from all the others. See Chernyaev, "Marching Cubes 33", 1995. */
static bool is_ambiguous(unsigned signs) {
    for (unsigned c = 0; c < 8; c++) {
        const unsigned opposites = 1u << c | 1u << (7 - c);
        if (signs == opposites || signs == (255 ^ opposites)) return true;
        for (int axis = 0; axis < 3; axis++) {
            const unsigned u = 1u << axis, w = 1u << (axis + 1) % 3;
            if (signs >> c & signs >> (c ^ u ^ w) & ~(signs >> (c ^ u) | signs >> (c ^ w)) & 1) return true;
        }
    }
    return false;
}

static void make_case(zs_voxel_case *made, unsigned signs, const int order[3], bool is_mirrored) {
    const zs_mesh_tables *tables = zs_mesh_tables_get();
    unsigned their_signs = 0;
    for (unsigned c = 0; c < 8; c++) {
        their_signs |= (signs >> c & 1)
                       << ((c & 1) << order[0] | (c >> 1 & 1) << order[1] | c >> 2 << order[2]);
        for (int axis = 0; axis < 3; axis++)
            if (!(c & (1u | 1u << axis)))
                made->passed[list_of(axis, c)] = (signs >> c ^ signs >> (c | 1u << axis)) & 1;
    }
    const uint8_t *row = tables->cube[0][their_signs];
    made->triangles = row[0] / 3;
    made->is_ambiguous = is_ambiguous(signs);
    for (int n = 0; n < row[0]; n++) {
        const zs_edge_place edge = tables->edge[row[1 + (is_mirrored ? row[0] - 1 - n : n)]];
        const unsigned at[3] = {edge.i, edge.j, edge.k};
        const int axis = order[0] == edge.axis ? 0 : order[1] == edge.axis ? 1 : 2;
        made->corners[n] =
            (uint8_t)(list_of(axis, at[order[1]] << 1 | at[order[2]] << 2) + ZS_VOXEL_LISTS * at[order[0]]);
    }
}

void zs_voxel_cases_make(zs_voxels *v) {
    const int *order = v->t->field->order;
    const bool is_odd = order[1] != (order[0] + 1) % 3;
    for (unsigned signs = 0; signs < 256; signs++)
        make_case(&v->cases[signs], signs, order, v->t->place.is_mirrored != is_odd);
}
