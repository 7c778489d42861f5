/* What a mesh holds, and the steps that make one. */
#ifndef ZS_MESHING_UNIFORM_MESHER_H
#define ZS_MESHING_UNIFORM_MESHER_H

#include "base/os/spill.h"
#include "engine/engine.h"
#include "meshing/uniform/kernels/jobs.h"
#include "zerosieve/mesh.h"

const zs_mesh_tables *zs_mesh_tables_get(void);

enum { ZS_SPILL_VERTICES, ZS_SPILL_NORMALS, ZS_SPILL_TRIANGLES, ZS_SPILL_UNRESOLVED, ZS_SPILLS };

/* The stray cells that are left after subdividing them some more levels, from 0 to ZS_STRAY_DEPTHS - 1. */
enum { ZS_STRAY_DEPTHS = 5 };
typedef struct zs_strays {
    uint64_t listed;     /* active cells of that deeper level */
    uint64_t cells;      /* cells of the mesh's level that hold them */
    double lo[3], hi[3]; /* a box around those */
    bool is_last;        /* they were subdivided no further */
} zs_strays;

struct zs_mesh {
    zs_backend *backend;
    zs_buffer vertices, normals, triangles;
    void *host_vertices, *host_normals, *host_triangles; /* copies from a GPU */
    zs_buffer unresolved; /* their keys, if there are any and a proof was tried */
    void *host_unresolved;
    uint64_t beyond_reach; /* blocks that the proof failed in because the tapes kept too few values */
    zs_strays strays[ZS_STRAY_DEPTHS]; /* a mesh that is made whole fills in only the last that it reaches */
    zs_mesh_info info;
    zs_engine_info grid;
    zs_level_stats stats[ZS_TREE_LEVELS];
    /* Of a piece: see joiner.h. Its figures are those of its own blocks. */
    const zs_subtrees *only;
    uint64_t own_vertices;
    /* Of a mesh that was made in pieces, which has none of the buffers. */
    bool is_followers; /* it is on a member of a team that is not the first */
    zs_spill spills[ZS_SPILLS];
    double volume;
};

/* An empty mesh on the engine's back end. */
zs_status zs_mesh_start(zs_mesh **out, zs_engine *engine);

/* Roughly, for each active cell: a vertex, its normal, two triangles, and a share of the blocks and the tree.
 */
static inline double zs_mesh_cell_bytes(const zs_mesh_options *options) {
    return options->plain ? 52 : 66;
}

/* Hands a mesh that was made whole to the visitor, in batches. */
zs_status zs_mesh_visit(zs_mesh *mesh, zs_mesh_visitor visit, void *user);

static inline void zs_vertex_at(const void *vertices, bool doubles, uint64_t vertex, double p[3]) {
    SVNA_UNROLL for (uint64_t k = 0; k < 3; k++) p[k] =
        doubles ? ((const double *)vertices)[3 * vertex + k] : ((const float *)vertices)[3 * vertex + k];
}

/* The signed volume of the tetrahedra from a point to each triangle. */
double zs_sum_tetrahedra(const void *vertices, bool doubles, const uint32_t *triangles, uint64_t count,
                         const double apex[3]);

static inline size_t zs_vertex_size(const zs_mesh *mesh) {
    return 3 * (mesh->info.vertex_type == ZS_PRECISION_F64 ? sizeof(double) : sizeof(float));
}

/* Fills in a mesh as zs_mesh_start gave it. Without all_values, it may stop short with beyond_reach set. */
typedef zs_status zs_mesh_builder(zs_mesh *mesh, zs_engine *engine, const zs_mesh_options *options, int level,
                                  bool all_values);
zs_mesh_builder zs_mesh_build, zs_mesh_build_in_pieces;

/* Whether, without all_values, the pruned tapes keep only f's values near 0. Only then can a build stop
 * short. */
bool zs_mesh_starts_narrow(const zs_engine *engine, const zs_mesh_options *options);

/* Whether floats are too coarse for the vertices at that level. */
bool zs_mesh_needs_doubles(const zs_grid *grid, int level);

/* Fails if a mesh with at least those counts cannot be written to the file that is planned, or be kept. */
zs_status zs_mesh_check_size(const zs_engine *engine, const zs_mesh_options *options, uint64_t vertices,
                             uint64_t triangles);

/* zs_forecast_size for a mesh. In a team, only member 0 looks. */
zs_status zs_mesh_forecast_size(zs_engine *engine, const zs_mesh_options *options, bool *looks_too_large);

/* What a mesh is being made from, once its corners have their signs. */
typedef struct zs_meshing {
    const zs_engine *engine;
    const zs_descent *descent;
    const zs_tree *tree; /* in the device's memory */
    const zs_blocks *blocks;
    zs_method method; /* for the proof */
} zs_meshing;

/* Sets what the mesh knows of its unresolved and stray cells. */
zs_status zs_mesh_prove(zs_mesh *mesh, const zs_meshing *meshing);

/* Sets the info's stray cells from `strays`, at the depth that the mesh's size allows. */
void zs_mesh_report_strays(zs_mesh *mesh);

/* These need ZS_BACKEND_SCOPE. The new arrays are the caller's, on the host, and are copied; normals may be
 * NULL. After a failure the mesh is fit only to be destroyed. */
zs_status zs_mesh_replace(zs_mesh *mesh, const void *vertices, const float *normals, uint64_t vertex_count,
                          const uint32_t *triangles, uint64_t triangle_count);

/* Keeps the triangles in a range, and the vertices that they use. If the device has an array that marks the
 * vertices at the edge of f's domain, the triangles at those and at poles and jumps go too. */
zs_status zs_mesh_drop(zs_mesh *mesh, const zs_engine *engine, zs_buffer undefined,
                       const zs_mesh_counts range[2]);

#endif
