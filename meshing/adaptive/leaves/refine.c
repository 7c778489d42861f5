/* Subdivides the box until each cell is decided, has a proven error, or is smaller than the tolerance. */
#include <stdatomic.h>

#include "base/heartbeat.h"
#include "meshing/adaptive/leaves/leaves.h"

/* Shares of the tolerance. A smaller error needs more leaves, and a larger one leaves less for decimation.
 * Leaves are cheap in a plane, so there they get half of LEAF_ERROR. */
#define LEAF_ERROR 0.3
#define THINNEST 0.1
#define SMALL_ERROR 0.75
#define SMOOTH_REACH 1.25
#define LEAST_KINKED_DIAGONAL 1.5
#define SMALL_DIAGONAL 0.98
#define LEAST_DIAGONAL 0.4

enum { BRANCH_SIDE = ZS_ROOT_SIDE >> ZS_BRANCH_LEVEL };

/* Meshing a leaf takes about as long as enclosing LEAF_STEPS steps, and its own a few times. Bisections add
 * to that, and a leaf without a gauge is not thinned out. In a small leaf, each pair of atoms may have to be
 * clipped too. */
enum { LEAF_STEPS = 600, PAIR_STEPS = 30, VISIT_STEPS = 45 };

typedef struct refiner {
    zs_octree *tree;
    zs_workspace *space;
    zs_arena *arena;
    zs_branch *branch; /* NULL above the branches */
    bool finds_kinks;
    bool beats; /* It runs on the thread that may be cancelled. */
    uint64_t visits, most_work;
    uint64_t weight;       /* In a forecast, how many cells the one in hand stands for. Otherwise it is 1. */
    uint64_t work, effort; /* These are not yet added to the tree's. */
} refiner;

/* No error may pass the reach. A smooth function's falls faster than the side does, but a rough one's does
 * not. */
static zs_surroundings surroundings_of(const zs_octree *tree, const zs_leaf *cell) {
    const double side = cell->side * vec_median(tree->box.spacing), tolerance = tree->aim;
    const double most_reach = (tree->has_gauges ? SMOOTH_REACH : LEAF_ERROR) * tolerance;
    zs_surroundings around = {.reach = fmin(fmax(side / (tree->is_rough ? 3 : 6), tolerance / 8), most_reach),
                              .may_mend = tree->may_mend};
    around.most = fmin(around.reach, LEAF_ERROR * tolerance / (tree->csg->dimension == 2 ? 2 : 1));
    around.most_smooth = tree->has_gauges ? fmin(around.reach, tolerance) : 0;
    around.thinnest = fmin(THINNEST * tolerance, around.most);
    const vec low = zs_lattice_position(&tree->box, cell->corner), half = tree->csg->half;
    for (int k = 0; k < 3; k++) {
        around.sides.at[k] = cell->side * tree->box.spacing.at[k];
        around.middle.at[k] = low.at[k] + around.sides.at[k] / 2;
        const double lo = fmax(low.at[k] - around.reach, -half.at[k]);
        const double hi = fmin(low.at[k] + around.sides.at[k] + around.reach, half.at[k]);
        around.centre.at[k] = (lo + hi) / 2;
        around.half.at[k] = (hi - lo) / 2;
    }
    return around;
}

static zs_status check_crowding(const refiner *r, const zs_leaf *leaf) {
    if (leaf->local->atom_count <= ZS_MOST_LEAF_ATOMS) return ZS_OK;
    const zs_csg *f = r->tree->csg;
    const vec at = vec_step(f->centre, f->unit, zs_lattice_position(&r->tree->box, leaf->corner));
    return ZS_FAIL(ZS_LIMIT, "more than %d surfaces pass within the tolerance of the point %g, %g, %g",
                   ZS_MOST_LEAF_ATOMS, at.at[0], at.at[1], at.at[2]);
}

static zs_status add_leaf(refiner *r, zs_leaf *leaf) {
    zs_octree *tree = r->tree;
    if (tree->aim < tree->tolerance) leaf->clearance = fminf(leaf->clearance, (float)tree->aim);
    const uint64_t cost = leaf->local->cost, atoms = leaf->local->atom_count;
    const uint64_t steps = leaf->is_small
                               ? (uint64_t)2 * LEAF_STEPS + 6 * cost + PAIR_STEPS * atoms * atoms
                               : (LEAF_STEPS + 2 * cost) * (2 + leaf->bisections) * (leaf->gauge ? 1 : 2) / 3;
    const uint64_t parts = leaf->planes ? (uint64_t)leaf->planes->count : 1;
    r->work += r->weight * steps * (1 + parts * parts) / 2;
    if (tree->is_forecast) return ZS_OK;
    if (r->branch) return ZS_PUSH(r->branch->leaves, *leaf);
    ZS_TRY(ZS_PUSH(tree->branches, ((zs_branch){.root = *leaf})));
    return ZS_PUSH(tree->branches.items[tree->branches.count - 1].leaves, *leaf);
}

/* The part of the surroundings that is a cell's child, or the whole cell for a child of -1. It is a little
 * wider, for rounding. */
static bool is_decided(const refiner *r, const zs_leaf *cell, const zs_surroundings *around, int child) {
    vec centre, half;
    for (int k = 0; k < 3; k++) {
        const double quarter = around->sides.at[k] / 4, shift = child < 0        ? 0
                                                                : child >> k & 1 ? quarter
                                                                                 : -quarter;
        centre.at[k] = (around->middle.at[k] + shift - around->centre.at[k]) / around->half.at[k];
        half.at[k] = (child < 0 ? 2 : 1) * quarter / around->half.at[k] + 0x1p-24;
    }
    return zs_local_is_decided_within(r->tree->csg, cell->local, centre, half, r->space);
}

/* A forecast follows one in this many of a cell's children, from a random start (Knuth, "Estimating the
 * efficiency of backtrack programs", 1975). A surface has about four, and a curve two. */
static uint64_t stride_of(const zs_octree *tree, const zs_leaf *cell) {
    const int depth = zs_leaf_level(cell) - ZS_BRANCH_LEVEL;
    if (!tree->is_forecast || depth < 0) return 1;
    if (tree->csg->dimension == 2) return depth >= 4 && depth < 8 ? 2 : 1;
    return depth < 2 ? 4 : depth < 6 ? 2 : 1;
}

static zs_status visit(refiner *r, zs_leaf cell) {
    zs_octree *tree = r->tree;
    bool is_whole = true;
    for (int k = 0; k < 3; k++) {
        if (cell.corner.at[k] >= tree->box.end.at[k]) return ZS_OK;
        is_whole &= cell.corner.at[k] + cell.side <= tree->box.end.at[k];
    }
    if (!r->branch && cell.side == BRANCH_SIDE) return ZS_PUSH(tree->branches, ((zs_branch){.root = cell}));
    if (r->work > (uint64_t)64 * LEAF_STEPS) {
        tree->work += r->work;
        r->work = 0;
    }
    if (atomic_load_explicit(&tree->work, memory_order_relaxed) > r->most_work) return ZS_OK;
    r->work += r->weight * cell.local->cost;
    r->effort += VISIT_STEPS + cell.local->cost;
    if (r->beats) ZS_TRY(zs_heartbeat_at(r->branch ? r->visits++ : 0));

    zs_surroundings around = surroundings_of(tree, &cell);
    if (zs_local_classify(tree->csg, cell.local, around.centre, around.half, r->space) >= ZS_TRUE)
        return ZS_OK;
    ZS_TRY(zs_local_narrow(&cell.local, cell.local, r->space));
    around.models = r->space->models;
    around.scratch = r->space->places;
    if (is_whole && is_decided(r, &cell, &around, -1)) return ZS_OK;
    if (is_whole) ZS_TRY(zs_leaf_certify(&cell, tree->csg, &around, r->arena));
    if (is_whole && !isinf(cell.error)) return add_leaf(r, &cell);
    unsigned undecided = 0;
    for (int i = 0; i < 1 << tree->csg->dimension; i++)
        undecided |= (unsigned)!(is_whole && is_decided(r, &cell, &around, i)) << i;
    if (!undecided) return ZS_OK;
    const double diagonal = vec_length(around.sides) / tree->tolerance;
    if (is_whole && r->finds_kinks && diagonal > LEAST_KINKED_DIAGONAL) {
        ZS_TRY(zs_leaf_certify_planes(&cell, tree, &around, r->arena));
        if (cell.planes) return add_leaf(r, &cell);
        ZS_TRY(zs_leaf_certify_kink(&cell, tree, &around, r->space));
        if (cell.kink) return add_leaf(r, &cell);
    }
    if (is_whole && diagonal <= SMALL_DIAGONAL) {
        const bool is_missed = zs_leaf_witness_corners(&cell, tree, r->space);
        if (is_missed || (double)cell.error <= SMALL_ERROR * tree->tolerance || diagonal <= LEAST_DIAGONAL) {
            ZS_TRY(check_crowding(r, &cell));
            return add_leaf(r, &cell);
        }
    }
    const uint64_t weight = r->weight, stride = stride_of(tree, &cell);
    uint64_t turn =
        stride > 1 ? zs_key_hash((zs_key){zs_site_number(cell.corner), (uint64_t)cell.side}) >> 32 : 0;
    for (int i = 0; i < 1 << tree->csg->dimension; i++) {
        zs_leaf child = {.local = cell.local, .corner = cell.corner, .side = cell.side / 2};
        for (int k = 0; k < 3; k++) child.corner.at[k] += (i >> k & 1) * child.side;
        r->weight = weight * stride;
        if (undecided >> i & 1 && turn++ % stride == 0) ZS_TRY(visit(r, child));
    }
    return ZS_OK;
}

static zs_status descend(refiner r, zs_leaf root) {
    r.weight = 1;
    const zs_status status = visit(&r, root);
    r.tree->work += r.work;
    r.tree->effort += r.effort;
    return status;
}

static zs_status refine_branch(void *context, uint32_t task, int worker) {
    zs_octree *tree = context;
    zs_branch *branch = &tree->branches.items[task];
    if (branch->leaves.count) return ZS_OK;
    return descend((refiner){tree, &tree->spaces[worker], &tree->arenas[worker], branch, tree->has_kinks,
                             worker == 0, 1, .most_work = tree->most_leaves * LEAF_STEPS},
                   branch->root);
}

/* Without has_kinks, all leaves with a kink are treated so. A leaf's expression already holds for its
 * surroundings. */
static zs_status refine_miscut(void *context, uint32_t task, int worker) {
    zs_octree *tree = context;
    zs_branch *branch = &tree->branches.items[task];
    for (uint32_t i = branch->leaves.count; i-- > 0;) {
        const zs_leaf leaf = branch->leaves.items[i];
        if (!leaf.is_miscut && (tree->has_kinks || !leaf.kink)) continue;
        branch->leaves.items[i] = branch->leaves.items[--branch->leaves.count];
        ZS_TRY(descend((refiner){tree, &tree->spaces[worker], &tree->arenas[worker], branch, false,
                                 worker == 0, 1, .most_work = UINT64_MAX},
                       (zs_leaf){leaf.local, .corner = leaf.corner, .side = leaf.side}));
    }
    return ZS_OK;
}

zs_status zs_octree_refine_miscut(zs_octree *tree) {
    return zs_workers_run(tree->workers, refine_miscut, tree, tree->branches.count);
}

static zs_lattice_box lattice_of(vec half, zs_stretch stretch) {
    const double longest = fmax(half.at[0], fmax(half.at[1], half.at[2]));
    zs_lattice_box box = {.origin = vec_scale(-1, half)};
    for (int k = 0; k < 3; k++) {
        const double branches = ldexp(ceil(ldexp(half.at[k] / longest, ZS_BRANCH_LEVEL)),
                                      k == stretch.axis ? -stretch.doublings : 0);
        box.end.at[k] = (int32_t)(BRANCH_SIDE * (branches < 1 ? exp2(ceil(log2(branches))) : ceil(branches)));
        box.spacing.at[k] = 2 * half.at[k] / box.end.at[k];
    }
    return box;
}

zs_status zs_octree_refine(zs_octree *tree) {
    tree->box = lattice_of(tree->csg->half, tree->stretch);
    tree->spaces = calloc((size_t)tree->workers->count, sizeof *tree->spaces);
    tree->arenas = calloc((size_t)tree->workers->count, sizeof *tree->arenas);
    if (!tree->spaces || !tree->arenas) return ZS_FAIL_MEMORY();
    for (int i = 0; i < tree->workers->count; i++) ZS_TRY(zs_workspace_init(&tree->spaces[i], tree->csg));
    zs_leaf root = {.side = ZS_ROOT_SIDE};
    ZS_TRY(zs_local_of_csg(&root.local, tree->csg, tree->spaces));
    if (!(tree->whole = root.local)) return ZS_OK;
    const uint64_t budget = tree->most_leaves * LEAF_STEPS;
    ZS_TRY(descend((refiner){tree, tree->spaces, tree->arenas, NULL, false, true, 0, .most_work = budget},
                   root));
    ZS_TRY(zs_workers_run(tree->workers, refine_branch, tree, tree->branches.count));
    tree->leaves_of_work = tree->work > budget ? (double)INFINITY : (double)tree->work / LEAF_STEPS;
    return ZS_OK;
}

void zs_octree_release(zs_octree *tree) {
    for (uint32_t i = 0; i < tree->branches.count; i++) {
        free(tree->branches.items[i].leaves.items);
        free(tree->branches.items[i].midpoints.slots);
    }
    for (int i = 0; tree->spaces && i < tree->workers->count; i++) zs_workspace_release(&tree->spaces[i]);
    for (int i = 0; tree->arenas && i < tree->workers->count; i++) zs_arena_release(&tree->arenas[i]);
    free(tree->branches.items);
    free(tree->cuts.items);
    zs_hash_release(&tree->cut_of);
    free(tree->spaces);
    free(tree->arenas);
}
