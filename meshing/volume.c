/* The volume inside a mesh, as the sum of the tetrahedra from one point to each triangle. */
#include "base/error.h"
#include "base/fpenv.h"
#include "meshing/uniform/mesher.h"

/* The apex is a vertex of the mesh, so a mesh far from the origin loses no digits. Summing a few thousand
 * terms at a time keeps the rounding error from growing with the whole count. */
__attribute__((noinline)) double zs_sum_tetrahedra(const void *vertices, bool doubles,
                                                   const uint32_t *triangles, uint64_t count,
                                                   const double apex[3]) {
    double total = 0, part = 0;
    for (uint64_t t = 0; t < count; t++) {
        double p[3][3];
        SVNA_UNROLL for (int corner = 0; corner < 3; corner++) {
            zs_vertex_at(vertices, doubles, triangles[3 * t + corner], p[corner]);
            SVNA_UNROLL for (int axis = 0; axis < 3; axis++) p[corner][axis] -= apex[axis];
        }
        part += p[0][0] * (p[1][1] * p[2][2] - p[1][2] * p[2][1]) +
                p[0][1] * (p[1][2] * p[2][0] - p[1][0] * p[2][2]) +
                p[0][2] * (p[1][0] * p[2][1] - p[1][1] * p[2][0]);
        if (t % 4096 == 4095) {
            total += part;
            part = 0;
        }
    }
    return (total + part) / 6;
}

zs_status zs_mesh_volume(zs_mesh *mesh, double *volume) {
    if (volume) *volume = 0;
    if (!mesh || !volume) return ZS_FAIL(ZS_BAD_INPUT, "zs_mesh_volume was given NULL");
    if (mesh->info.in_pieces) {
        *volume = mesh->volume;
        return ZS_OK;
    }
    const void *vertices = NULL;
    const uint32_t *triangles = NULL;
    ZS_TRY(zs_mesh_arrays(mesh, &vertices, &triangles));
    ZS_FPENV_SCOPE;
    const bool doubles = mesh->info.vertex_type == ZS_PRECISION_F64;
    double apex[3] = {0, 0, 0};
    if (mesh->info.vertices) zs_vertex_at(vertices, doubles, 0, apex);
    *volume = zs_sum_tetrahedra(vertices, doubles, triangles, mesh->info.triangles, apex);
    return ZS_OK;
}
