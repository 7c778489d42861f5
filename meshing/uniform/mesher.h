/* The contents of a mesh, and the steps of marching cubes on a uniform grid that fill them in. */
#ifndef ZS_MESHING_UNIFORM_MESHER_H
#define ZS_MESHING_UNIFORM_MESHER_H

#include "base/os/spill.h"
#include "engine/engine.h"
#include "meshing/uniform/kernels/jobs.h"
#include "zerosieve/mesh.h"

const zs_mesh_tables *zs_mesh_tables_get(void);

/* The arrays of a mesh. The last holds the unresolved cells' keys, if the proof ran and left any. */
enum { ZS_MESH_TRIANGLES, ZS_MESH_VERTICES, ZS_MESH_NORMALS, ZS_MESH_UNRESOLVED, ZS_MESH_ARRAYS };

struct zs_mesh {
    zs_backend *backend;
    zs_buffer buffers[ZS_MESH_ARRAYS];
    void *host_copies[ZS_MESH_ARRAYS]; /* Copies from a GPU, made on demand. */
    uint64_t blocks_out_of_range; /* Blocks whose proof failed because f left their tape's exact range. */
    zs_mesh_info info;
    zs_engine_info grid;
    zs_level_stats stats[ZS_TREE_LEVELS];
    /* These two are set in a piece (see joiner.h). Its statistics cover only its own blocks. */
    const zs_subtrees *only;
    uint64_t own_vertices;
    /* The rest is for a mesh that was made in pieces, which has none of the device buffers. */
    bool on_worker_rank; /* True on every rank except 0. */
    zs_spill spills[ZS_MESH_ARRAYS];
    double volume;
};

/* Creates an empty mesh on the engine's back end. */
zs_status zs_mesh_start(zs_mesh **out, zs_engine *engine);

/* These go by the counts in the mesh's info. Uploading allocates the buffer if need be, and *host is set to
 * NULL for an array that the mesh does not have. */
size_t zs_mesh_bytes(const zs_mesh *mesh, int array);
zs_status zs_mesh_allocate(zs_mesh *mesh, int array);
zs_status zs_mesh_upload(zs_mesh *mesh, int array, const void *host);
zs_status zs_mesh_on_host(zs_mesh *mesh, int array, const void **host);

/* Estimates the bytes per active cell: a vertex, its normal, two triangles, and a share of the tree. */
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

/* Fills in a mesh from zs_mesh_start. Without all_values it may stop early, with blocks_out_of_range set. */
typedef zs_status zs_mesh_builder(zs_mesh *mesh, zs_engine *engine, const zs_mesh_options *options, int level,
                                  bool all_values);
zs_mesh_builder zs_mesh_build, zs_mesh_build_in_pieces;

/* Whether, without all_values, pruned tapes equal f only near 0. Only then can a build stop early. */
bool zs_mesh_limits_range(const zs_engine *engine, const zs_mesh_options *options);

/* Whether floats are too coarse for the vertices at that level. */
bool zs_mesh_needs_doubles(const zs_grid *grid, int level);

/* Fails if a mesh with at least these counts would not fit the planned file, or keep_beside's arrays. */
zs_status zs_mesh_check_size(const zs_engine *engine, const zs_mesh_options *options, uint64_t vertices,
                             uint64_t triangles);

/* Runs zs_forecast_size for a mesh. In a team, only rank 0 makes the forecast. */
zs_status zs_mesh_forecast_size(zs_engine *engine, const zs_mesh_options *options, bool *looks_too_large);

/* The inputs of the topology proof. The blocks' corners already have their signs. */
typedef struct zs_proof_inputs {
    const zs_engine *engine;
    const zs_descent *descent;
    const zs_tree *tree; /* It is in device memory. */
    const zs_blocks *blocks;
    zs_method method, stray_method;
} zs_proof_inputs;

/* Runs the proof, and records the mesh's unresolved and stray cells. */
zs_status zs_mesh_prove(zs_mesh *mesh, const zs_proof_inputs *inputs);

/* Adds stray cells within a box to the info's. */
void zs_mesh_add_strays(zs_mesh_info *info, uint64_t cells, const double lo[3], const double hi[3]);

/* Replaces the mesh's arrays with copies of these host arrays; normals may be NULL. It needs
 * ZS_BACKEND_SCOPE. After a failure the mesh can only be destroyed. */
zs_status zs_mesh_replace(zs_mesh *mesh, const void *vertices, const float *normals, uint64_t vertex_count,
                          const uint32_t *triangles, uint64_t triangle_count);

/* Keeps the triangles in `range` and the vertices that they use. Unless `undefined` is empty, it marks the
 * vertices at the edge of f's domain, and the triangles at those, at poles and at jumps are removed too. */
zs_status zs_mesh_drop(zs_mesh *mesh, const zs_engine *engine, zs_buffer undefined,
                       const zs_mesh_counts range[2]);

#endif
