/* The steps of meshing that each back end carries out, and what a mesh holds. */
#ifndef ZS_MESHING_UNIFORM_MESHER_H
#define ZS_MESHING_UNIFORM_MESHER_H

#include "base/os/spill.h"
#include "engine/engine.h"
#include "meshing/uniform/proof.h"
#include "meshing/uniform/share.h"
#include "zerosieve/mesh.h"

/* How to turn sites into vertices, in place. */
typedef struct zs_placement {
    zs_batch values; /* the blocks, and how to approximate f in them */
    double margin;   /* the least distance from an edge's end, over its length */
    double error;    /* a power of two, above the distance by which a vertex may be off the surface */
    bool doubles;    /* the type of the vertices */
    void *vertices;
    bool refined;       /* they are found by a search along their edges */
    uint8_t *undefined; /* unless NULL, gets for each vertex whether f is undefined just outside it */
    void *normals;      /* unless NULL, gets the sites, for `shade` to turn into normals */
    uint64_t count;
} zs_placement;

/* How each step evaluates f. */
typedef struct zs_mesh_methods {
    zs_method quick, careful;     /* for signs */
    zs_method values;             /* for vertices */
    zs_method normals, proof;     /* if it is differentiated */
    bool sparing;                 /* as a batch is */
    bool refined, differentiated; /* as a placement is; and it gets normals and the proof */
} zs_mesh_methods;

/* Pointers to arrays are to the device's memory, and so is a tree. Other structs are on the host. */
typedef struct zs_mesher_ops {
    /* zs_link_children for each parent. */
    zs_status (*link)(zs_backend *backend, const zs_tree_level *level, const uint32_t *parent_links,
                      uint32_t *links);
    /* Fills in the negative corners of each block: by `quick` where that proves a sign, and otherwise by
     * `careful` and zs_corner_is_negative. With a sparing batch, it evaluates only zs_wanted_corners. */
    zs_status (*sign)(zs_backend *backend, const zs_batch *quick, const zs_batch *careful,
                      const zs_tree *tree, const zs_blocks *blocks);
    /* zs_shared_corners for each block. */
    zs_status (*share)(zs_backend *backend, const zs_blocks *blocks, const zs_tree *tree, uint32_t *negative);
    /* Fills in the records, and the tiles with one more for the total. */
    zs_status (*count)(zs_backend *backend, const zs_blocks *blocks, zs_tally *total);
    /* zs_block_emit for each block, then the placement. *whole is whether every block was. */
    zs_status (*emit)(zs_backend *backend, const zs_blocks *blocks, const zs_placement *placement,
                      uint32_t *triangles, bool *whole);
    /* The normals, by a placement whose method is that for gradients. */
    zs_status (*shade)(zs_backend *backend, const zs_blocks *blocks, const zs_placement *placement);
    /* Fills in the proof's masks. */
    zs_status (*prove)(zs_backend *backend, const zs_batch *batch, const zs_tree *tree,
                       const zs_blocks *blocks, const zs_proof *proof);
    /* May be NULL. Says what is to come, so that it can be compiled at once; or with NULL, that it is over.
     */
    void (*expect)(zs_backend *backend, const zs_mesh_methods *methods);
} zs_mesher_ops;

extern const zs_mesher_ops zs_cpu_mesher, zs_cuda_mesher;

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
    const zs_mesher_ops *ops;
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
void zs_mesh_release_arrays(zs_mesh *mesh);

/* Keeps the triangles in a range, and the vertices that they use. If the device has an array that marks the
 * vertices at the edge of f's domain, the triangles at those and at poles and jumps go too. */
zs_status zs_mesh_drop(zs_mesh *mesh, const zs_engine *engine, zs_buffer undefined, const zs_tally range[2]);

#endif
