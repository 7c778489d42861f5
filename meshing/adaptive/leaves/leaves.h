/* The leaves: the cells in which the solid is approximated by interpolating each atom's function linearly on
 * tetrahedra. Each has a proven `error` with this meaning. Take a point of the leaf that lies on the boundary
 * of the approximation, or on the wrong side of it. Then the true surface passes within `error` of that
 * point. */
#ifndef ZS_MESHING_ADAPTIVE_LEAVES_H
#define ZS_MESHING_ADAPTIVE_LEAVES_H

#include "meshing/adaptive/csg/local.h"
#include "meshing/adaptive/workers.h"

/* Cells have their corners on an integer lattice. The root is a cube of ZS_ROOT_SIDE, and the box is a whole
 * number of the cells of ZS_BRANCH_LEVEL along each axis. So cells are nearly cubes in space too. */
enum { ZS_LATTICE_BITS = 21, ZS_ROOT_SIDE = 1 << ZS_LATTICE_BITS, ZS_BRANCH_LEVEL = 4 };
enum { ZS_MOST_LEAF_ATOMS = 128 };

typedef struct zs_lattice_point {
    int32_t at[3];
} zs_lattice_point;

typedef struct zs_lattice_box {
    zs_lattice_point end; /* The box runs from 0 to here. */
    vec origin, spacing;
} zs_lattice_box;

static inline vec zs_lattice_position(const zs_lattice_box *box, zs_lattice_point site) {
    vec p;
    for (int k = 0; k < 3; k++) p.at[k] = box->origin.at[k] + site.at[k] * box->spacing.at[k];
    return p;
}

typedef struct zs_leaf {
    const zs_local *local;
    zs_lattice_point corner;
    int32_t side;
    float error; /* infinite where there is no proof */
    float
        clearance; /* An estimate of how far the mesh may move without harming a thin or sharply bent part. */
    uint32_t flat; /* A bit for each of the first 32 atoms whose function is linear here. */
    uint8_t bisections;    /* Its six tetrahedra are bisected at least this often: 0, 1 or 2 times. */
    bool is_small;         /* Its proof is by witnesses, and does not rest on the interpolated values. */
    bool is_safe_if_empty; /* Without a proof it is still right, if the mesh does not enter it. */
} zs_leaf;

static inline int zs_leaf_level(const zs_leaf *leaf) {
    return ZS_LATTICE_BITS - __builtin_ctz((unsigned)leaf->side);
}

/* The leaves within one cell of ZS_BRANCH_LEVEL, or a single larger one. A branch is one task for a thread.
 */
typedef struct zs_branch {
    zs_leaf root;
    ZS_ARRAY(zs_leaf) leaves;
} zs_branch;

typedef struct zs_octree {
    const zs_csg *csg;
    zs_workers *workers;
    const zs_local *whole; /* the expression on the whole box */
    zs_lattice_box box;
    double tolerance; /* No leaf's error is greater than this. */
    ZS_ARRAY(zs_branch) branches;
    zs_workspace *spaces;  /* one for each worker */
    zs_arena *arenas;      /* one for each worker, for local expressions */
    uint64_t most_leaves;  /* The budget of work. Enclosing many steps counts as a leaf too. */
    _Atomic uint64_t work; /* in steps */
    bool is_too_large;
    zs_hash_map midpoints; /* The sites at which an edge of a tetrahedron is bisected. */
} zs_octree;

/* ---- refine.c ---- */

/* Needs the expression, the workers, the tolerance and most_leaves. If the work would be more than that, it
 * stops early and sets is_too_large. Release the tree after a failure too. */
zs_status zs_octree_refine(zs_octree *tree);
void zs_octree_release(zs_octree *tree);

/* ---- certify.c ---- */

/* A leaf, and the larger box around it on which `models` enclose the steps of its local expression. */
typedef struct zs_surroundings {
    vec centre, half; /* of the larger box */
    vec sides;        /* of the leaf */
    double reach; /* The larger box holds all points of the model's box within this distance of the leaf. */
    const zs_taylor *models;
} zs_surroundings;

/* Tries to prove an error of at most around->reach from the functions' derivatives, and fills in the leaf. */
bool zs_leaf_certify(zs_leaf *leaf, const zs_csg *f, const zs_surroundings *around);

/* ---- witness.c ---- */

/* These try to prove the error of a leaf that is smaller than the tolerance from signs at points. The first
 * fills in the leaf from its corners. The second looks farther, which is slow. */
void zs_leaf_witness_corners(zs_leaf *leaf, const zs_octree *tree, zs_workspace *w);
zs_status zs_leaf_witness_around(zs_leaf *leaf, const zs_octree *tree, zs_workspace *w);

/* ---- bisection.c ---- */

/* Fills in the midpoints, so that each leaf is bisected as it asks and all tetrahedra meet face to face. */
zs_status zs_octree_conform(zs_octree *tree);

static inline zs_key zs_lattice_key(zs_lattice_point site) {
    return (zs_key){(uint64_t)site.at[0] << 32 | (uint32_t)site.at[1], (uint64_t)site.at[2]};
}

/* One of a leaf's six tetrahedra. The edge from the first site to the last is the one to bisect first. */
void zs_leaf_tetrahedron(const zs_leaf *leaf, int which, zs_lattice_point sites[4]);

#endif
