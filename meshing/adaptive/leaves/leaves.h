/* The leaves: the cells in which the solid is approximated by interpolating each atom's function linearly on
 * tetrahedra. Each has a proven `error` with this meaning. Take a point of the leaf that lies on the boundary
 * of the approximation, or on the wrong side of it. Then the true surface passes within `error` of that
 * point. */
#ifndef ZS_MESHING_ADAPTIVE_LEAVES_H
#define ZS_MESHING_ADAPTIVE_LEAVES_H

#include "meshing/adaptive/csg/local.h"
#include "meshing/adaptive/leaves/gauge.h"
#include "meshing/adaptive/leaves/planes.h"
#include "meshing/adaptive/leaves/sites.h"
#include "meshing/adaptive/workers.h"

/* Cells have their corners on an integer lattice. The root is a cube of ZS_ROOT_SIDE, and the box is a whole
 * number of the cells of ZS_BRANCH_LEVEL along each axis. So cells are nearly cubes in space too, unless they
 * are stretched. */
enum { ZS_BRANCH_LEVEL = 4 };
enum { ZS_MOST_LEAF_ATOMS = 128 };

/* Cells may be longer along an axis in whose direction the surface is nearly straight, as an extrusion is. */
typedef struct zs_stretch {
    int axis, doublings;
} zs_stretch;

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
    const zs_gauge *gauge;   /* or NULL */
    const zs_planes *planes; /* or NULL */
    zs_lattice_point corner;
    int32_t side;
    float error; /* infinite where there is no proof */
    float
        clearance; /* An estimate of how far the mesh may move without harming a thin or sharply bent part. */
    uint32_t flat; /* A bit for each of the first 32 atoms whose function is linear here. */
    uint32_t kink; /* Unless it is 0, the tetrahedra must be cut where this step of the local expression
                      switches. */
    float kink_width;      /* A corner counts as on the kink if its function is no larger than this. */
    uint8_t parted_pairs;  /* While it is being cut, how many pairs of its planes are done. */
    bool is_miscut;        /* The cuts of another kink keep that from being so. */
    uint8_t bisections;    /* Its six tetrahedra are bisected at least this often: 0, 1 or 2 times. */
    bool is_small;         /* Its proof is by witnesses, and does not rest on the interpolated values. */
    bool is_all_inside;    /* It has no proof, since the margins leave a void where the solid has none. */
    bool is_safe_if_empty; /* Without a proof it is still right, if the mesh does not enter it. */
} zs_leaf;

static inline int zs_leaf_level(const zs_leaf *leaf) {
    return ZS_LATTICE_BITS - __builtin_ctz((unsigned)leaf->side);
}

/* How far a piece of the leaf that has that error may still move. */
static inline float zs_leaf_limit(const zs_leaf *leaf, double error, double tolerance) {
    return fminf((float)(isinf(error) ? tolerance / 4 : (tolerance - error) * (1 - 0x1p-20)),
                 leaf->clearance);
}

/* The leaves within one cell of ZS_BRANCH_LEVEL, or a single larger one. A branch is one task for a thread.
 */
typedef struct zs_branch {
    zs_leaf root;
    ZS_ARRAY(zs_leaf) leaves;
    zs_site_set midpoints; /* The sites in and on it at which an edge of a tetrahedron is bisected. */
} zs_branch;

/* A point on an edge of a tetrahedron. Its site is the nearest one. */
typedef struct zs_cut {
    zs_key edge;
    zs_lattice_point site;
    vec position;
} zs_cut;

typedef struct zs_octree {
    const zs_csg *csg;
    zs_workers *workers;
    const zs_local *whole; /* the expression on the whole box */
    zs_stretch stretch;
    zs_lattice_box box;
    double tolerance; /* No leaf's error is greater than this. */
    double aim;       /* Leaves other than the small ones take this as the tolerance. It is no greater. */
    double margin;
    bool is_rough;              /* It has data that does not tell where its creases are. */
    bool may_mend;              /* Margins that leave a void can still be moved outwards. */
    bool has_gauges, has_kinks; /* Leaves may have those. */
    ZS_ARRAY(zs_branch) branches;
    zs_workspace *spaces; /* one for each worker */
    zs_arena *arenas;     /* one for each worker, for gauges */
    uint64_t most_leaves; /* The budget of work. Enclosing many steps counts as a leaf too. */
    bool is_forecast;     /* The work is estimated from a sample of the cells, and no leaves are kept. */
    _Atomic uint64_t work, effort; /* In steps: for the whole mesh, and for the cells that were visited. */
    double leaves_of_work;         /* It is infinite past the budget. */
    ZS_ARRAY(zs_cut) cuts;
    zs_hash_map cut_of; /* For the key of an edge, its cut. The ends of those edges are in it too. */
} zs_octree;

/* ---- refine.c ---- */

/* Needs the expression, the workers, the tolerance and most_leaves. If the work would be more than that, it
 * stops early. Release the tree after a failure too. */
zs_status zs_octree_refine(zs_octree *tree);

/* Subdivides the leaves that are miscut, and gives none of their parts a kink. */
zs_status zs_octree_refine_miscut(zs_octree *tree);
void zs_octree_release(zs_octree *tree);

/* ---- certify.c ---- */

/* A leaf, and the larger box around it on which `models` enclose the steps of its local expression. */
typedef struct zs_surroundings {
    vec centre, half;  /* of the larger box */
    vec middle, sides; /* of the leaf */
    double reach; /* The larger box holds all points of the model's box within this distance of the leaf. */
    double most, most_smooth; /* The greatest error of a leaf without a gauge, and with one. Neither is above
                                 the reach. */
    double thinnest;          /* A thinner wall or gap need not be kept. */
    bool may_mend;
    const zs_taylor *models;
    const zs_taylor
        *kink; /* Unless it is NULL, the models hold only on one side of the zeros of this function. */
    const zs_planes *planes; /* Unless it is NULL, these stand for the model of their function. */
    uint32_t *scratch;       /* with room for each step */
} zs_surroundings;

/* Tries to prove an error from the functions' derivatives, and fills in the leaf. Its error is infinite if
 * that fails. */
zs_status zs_leaf_certify(zs_leaf *leaf, const zs_csg *f, const zs_surroundings *around, zs_arena *arena);

/* ---- kinks.c ---- */

/* Like zs_leaf_certify, for a leaf whose functions are smooth on each side of one kink. */
zs_status zs_leaf_certify_kink(zs_leaf *leaf, const zs_octree *tree, const zs_surroundings *around,
                               zs_workspace *w);

/* Like zs_leaf_certify, for a leaf in which the distance to a polyhedron is near a few planes. */
zs_status zs_leaf_certify_planes(zs_leaf *leaf, const zs_octree *tree, const zs_surroundings *around,
                                 zs_arena *arena);

/* Conforms the tree, and cuts the edges that cross the kinks of their leaves. */
zs_status zs_octree_cut(zs_octree *tree);

/* The function whose sign tells which branch a min, a max or an absolute value takes. */
static inline double zs_kink_value(const zs_step *step, const double *numbers) {
    return numbers[step->in[0]] - (step->op == ZS_OP_ABS ? 0 : numbers[step->in[1]]);
}

/* ---- witness.c ---- */

/* These try to prove the error of a leaf that is smaller than the tolerance from signs at points. The first
 * fills in the leaf from its corners, and tells whether the mesh is likely to miss it. The second looks
 * farther, which is slow. */
bool zs_leaf_witness_corners(zs_leaf *leaf, const zs_octree *tree, zs_workspace *w);
zs_status zs_leaf_witness_around(zs_leaf *leaf, const zs_octree *tree, zs_workspace *w);

/* ---- bisection.c ---- */

/* Fills in the midpoints, so that each leaf is bisected as it asks and all tetrahedra meet face to face. */
zs_status zs_octree_conform(zs_octree *tree);

/* One of a leaf's six tetrahedra. The edge from the first site to the last is the one to bisect first. */
void zs_leaf_tetrahedron(const zs_leaf *leaf, int which, zs_lattice_point sites[4]);

#endif
