/* Where functions have kinks or jumps, or too many meet, a small leaf has another proof. The true surface
 * passes between any point that is proven inside and one that is proven outside. So no point of the leaf is
 * farther from the surface than from the farther of those two witnesses. */
#include "meshing/adaptive/leaves/leaves.h"

enum { BISECTIONS = 4, SCATTERED = 256 };

typedef struct search {
    const zs_csg *csg;
    const zs_local *local; /* It holds for all the points that are tried. */
    zs_workspace *space;
    vec witnesses[2]; /* inside and outside */
    unsigned found;   /* a bit for each */
} search;

/* Returns whether the point's side is proven, and then keeps it as that side's witness. */
static bool try_point(search *s, vec point) {
    bool is_in_box = true;
    for (int k = 0; k < 3; k++) is_in_box &= fabs(point.at[k]) <= s->csg->half.at[k];
    const uint32_t side =
        is_in_box ? zs_local_classify(s->csg, s->local, point, (vec){{0}}, s->space) : ZS_FALSE;
    if (side < ZS_TRUE) return false;
    s->found |= 1u << side % 2;
    s->witnesses[side % 2] = point;
    return true;
}

/* Points that fill the unit ball evenly from its centre outwards, by the generalised golden ratio. */
static vec scattered(int i) {
    const double height = 2 * fmod(0.7548776662466927 * i, 1) - 1,
                 turn = 2 * fmod(0.5698402909980532 * i, 1) - 1;
    const double across = sqrt(1 - height * height) / (1 + turn * turn), side = i % 2 ? across : -across;
    return vec_scale(sqrt((i + 1.0) / SCATTERED), (vec){{side * (1 - turn * turn), side * 2 * turn, height}});
}

static vec half_of(const zs_leaf *leaf, const zs_octree *tree) {
    return vec_scale(0.5 * leaf->side, tree->box.spacing);
}

static vec centre_of(const zs_leaf *leaf, const zs_octree *tree) {
    return vec_add(zs_lattice_position(&tree->box, leaf->corner), half_of(leaf, tree));
}

static void set_error(zs_leaf *leaf, const zs_octree *tree, search *s) {
    leaf->error = INFINITY;
    if (s->found != 3) return;
    for (int i = 0; i < BISECTIONS; i++)
        if (!try_point(s, vec_scale(0.5, vec_add(s->witnesses[0], s->witnesses[1])))) break;
    double error = 0;
    for (int i = 0; i < 2; i++) {
        vec farthest = vec_sub(s->witnesses[i], centre_of(leaf, tree));
        for (int k = 0; k < 3; k++) farthest.at[k] = fabs(farthest.at[k]) + half_of(leaf, tree).at[k];
        error = fmax(error, (1 + 0x1p-16) * vec_length(farthest));
    }
    if (error <= tree->tolerance) leaf->error = (float)error;
}

void zs_leaf_witness_corners(zs_leaf *leaf, const zs_octree *tree, zs_workspace *w) {
    search s = {tree->csg, leaf->local, w, .found = 0};
    for (int i = 0; i < 8 && s.found != 3; i++) {
        zs_lattice_point corner = leaf->corner;
        const int which = i % 2 ? i ^ 6 : i; /* Opposite corners follow each other. */
        for (int k = 0; k < 3; k++) corner.at[k] += (which >> k & 1) * leaf->side;
        (void)try_point(&s, zs_lattice_position(&tree->box, corner));
    }
    /* If the mesh does not enter the leaf and one corner is on the right side, then any point on the wrong
     * side has the true surface between it and that corner. */
    leaf->is_safe_if_empty = s.found;
    leaf->clearance = INFINITY;
    leaf->bisections = 0;
    leaf->is_small = true;
    set_error(leaf, tree, &s);
}

zs_status zs_leaf_witness_around(zs_leaf *leaf, const zs_octree *tree, zs_workspace *w) {
    const vec centre = centre_of(leaf, tree), box = tree->csg->half;
    const double radius = tree->tolerance - vec_length(half_of(leaf, tree));
    vec middle, half;
    for (int k = 0; k < 3; k++) {
        const double lo = fmax(centre.at[k] - radius, -box.at[k]),
                     hi = fmin(centre.at[k] + radius, box.at[k]);
        middle.at[k] = (lo + hi) / 2;
        half.at[k] = (hi - lo) / 2;
    }
    if (zs_local_classify(tree->csg, tree->whole, middle, half, w) >= ZS_TRUE) return ZS_OK;
    search s = {tree->csg, NULL, w, .found = 0};
    zs_arena arena = {0};
    ZS_TRY(zs_local_narrow(&s.local, tree->whole, w, &arena));
    for (int i = 0; i < SCATTERED && s.found != 3; i++) {
        const search before = s;
        (void)try_point(&s, vec_step(centre, 0.99 * radius, scattered(i)));
        if (s.found == before.found) s = before; /* The first witness of a side is the nearest. */
    }
    set_error(leaf, tree, &s);
    zs_arena_release(&arena);
    return ZS_OK;
}
