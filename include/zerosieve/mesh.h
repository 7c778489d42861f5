/* Meshes: the boundary of the solid {f < 0} within the box, as triangles that share their vertices and
 * wind counter-clockwise seen from outside.
 *
 * A mesh is adaptive unless it is plain or the engine has a level or a cell size. It then keeps edges,
 * corners and thin walls, has few triangles, and is made whole, on the host. Otherwise it is marching cubes
 * on the engine's uniform grid and device, and so is the mesh of a direct callback that has only CUDA source.
 * With no level, cell size or tolerance, a threshold of a field is meshed on its own voxels, on the host.
 */
#ifndef ZEROSIEVE_MESH_H
#define ZEROSIEVE_MESH_H

#include "zerosieve/engine.h"

typedef struct zs_mesh zs_mesh;

/* Some vertices, or some triangles, in host memory that is valid during the visit. Vertices are numbered in
 * the order in which they come, and a triangle uses only those that came before it. */
typedef struct zs_mesh_batch {
    zs_precision vertex_type;
    uint64_t first_vertex, vertex_count;
    const void *vertices;
    const float *normals; /* or NULL */
    uint64_t triangle_count;
    const uint64_t *triangles;
} zs_mesh_batch;

/* A status other than ZS_OK ends the work and is returned. */
typedef zs_status (*zs_mesh_visitor)(const zs_mesh_batch *batch, void *user);

typedef struct zs_mesh_options {
    uint32_t initialised;
    bool open;       /* no caps where the solid meets the box or the edge of f's domain */
    bool plain;      /* marching cubes and nothing more: no root finding, normals or proof */
    uint64_t flags;  /* any of those below */
    double simplify; /* another name for tolerance; give one or the other */
    /* Unless NULL, gets the whole mesh. One that is made in pieces (see ZS_IN_PIECES) comes as it is made. */
    zs_mesh_visitor visit;
    void *visit_user;
    /* A mesh that is made in pieces has only its figures, unless this is a path: then it also has its arrays,
     * in nameless files of that path's folder. */
    const char *keep_beside;
    /* If positive, the mesh is adaptive whatever the engine's level, and within this distance of the surface:
     * see tolerance_proven. Not with plain. With 0, an adaptive mesh takes the tolerance that the model
     * declares, or else 1/4,000 of the solid's diagonal, which is loosened if it needs too much work. */
    double tolerance;
} zs_mesh_options;

/* Makes the mesh adaptive even if the engine has a level or a cell size. A twentieth of the cell's longest
 * side is then the tolerance, unless the options give one. Not with plain. */
#define ZS_MESH_SHARP 1u
/* Meshes as if neither a level nor a cell size had been set. Not with plain. */
#define ZS_MESH_AUTO_LEVEL 2u

static inline zs_mesh_options zs_default_mesh_options(void) {
    zs_mesh_options options = {ZS_INITIALISED, false, false, 0, 0, NULL, NULL, NULL, 0};
    return options;
}

/* Returns whether an engine with these options would make this mesh, or a contour with its tolerance,
 * adaptively or on a field's voxels. If so, ZS_DEVICE_AUTO becomes the CPU unless there is a stream, so that
 * a level which will not be used starts no GPU. A threshold of a field that the options' box cuts gets its
 * voxels' side as the cell size. Other options with no level or cell size do not need this. */
ZS_API bool zs_mesh_prepare_options(zs_options *options, const zs_model *model, const zs_mesh_options *mesh);

/* The engine must be 3D; its own list is left as it was. A mesh closes only over proven cells, so
 * ZS_ROUNDING_IGNORE counts as native here. The mesh may outlive the engine, but while both exist one thread
 * at a time may use them. Release *out with zs_mesh_destroy. */
ZS_API zs_status zs_mesh_create(zs_mesh **out, zs_engine *engine, const zs_mesh_options *options);
ZS_API void zs_mesh_destroy(zs_mesh *mesh);

typedef struct zs_mesh_info {
    uint64_t vertices, triangles;
    zs_precision vertex_type; /* f32, or f64 where floats are too coarse for the cells */
    int level;
    zs_rounding rounding;
    bool open;
    uint64_t cells;            /* active at that level; with none and no triangle, the box is proven empty */
    uint64_t unresolved_cells; /* those where the mesh is not proven to have the surface's topology */
    bool topology_proven;
    double ms; /* from level 0 to the indexed mesh in the device's memory, less what setup_ms counts */
    /* The unresolved cells in which a wall, a gap or a part was found that the mesh lacks, and a box around
     * them. */
    uint64_t stray_cells;
    double stray_lo[3], stray_hi[3];
    bool in_pieces;
    /* The rest is set only for an adaptive mesh. Its cells are leaves of several levels, of which `level` is
     * the deepest. Its unresolved cells and its stray cells are those of that level where the tolerance is
     * not proven. */
    double tolerance;
    /* Every triangle lies within the tolerance of the true surface, and every point that is farther than that
     * from the true surface is on the same side of the mesh as of the solid. */
    bool tolerance_proven;
    uint64_t parts, voids; /* the connected surfaces that face outwards, and those that face into a cavity */
    double area;
    bool tolerance_loosened; /* The default tolerance would have needed too much work or memory. */
    /* These are 0 unless the mesh was made on a field's voxels: their numbers and sides along i, j and k. */
    uint64_t voxels[3];
    double voxel_sides[3];
} zs_mesh_info;

/* Valid while the mesh is. */
ZS_API const zs_mesh_info *zs_mesh_get_info(const zs_mesh *mesh);

/* The subdivision behind the mesh. NULL past its level. Inside cells along the caps count as active. */
ZS_API const zs_level_stats *zs_mesh_level_stats(const zs_mesh *mesh, int level);

/* The arrays in host memory, owned by the mesh: x, y, z of each vertex as floats or doubles (see
 * vertex_type), and three vertex indices a triangle. Either output may be NULL. */
ZS_API zs_status zs_mesh_arrays(zs_mesh *mesh, const void **vertices, const uint32_t **triangles);

/* The same in GPU memory, without a copy. ZS_UNSUPPORTED on any back end but CUDA. */
ZS_API zs_status zs_mesh_device_arrays(zs_mesh *mesh, const void **vertices, const uint32_t **triangles);

/* A unit normal for each vertex, as three floats in host memory that the mesh owns. A plain mesh has none,
 * nor has a uniform mesh of a direct callback; they set *normals to NULL. */
ZS_API zs_status zs_mesh_normals(zs_mesh *mesh, const float **normals);

/* The same in GPU memory, without a copy. ZS_UNSUPPORTED on any back end but CUDA. */
ZS_API zs_status zs_mesh_device_normals(zs_mesh *mesh, const float **normals);

/* The keys of the unresolved cells, in Morton order and in host memory that the mesh owns. ZS_UNSUPPORTED
 * where there are some and no proof was tried: in a plain mesh, or a uniform one of a direct callback. */
ZS_API zs_status zs_mesh_unresolved_cells(zs_mesh *mesh, const zs_cell **cells, uint64_t *count);

/* The signed volume that the triangles enclose. It is the mesh's, not a bound on the solid's. */
ZS_API zs_status zs_mesh_volume(zs_mesh *mesh, double *volume);

#endif
