/* Where functions have kinks or jumps, or too many meet, a small leaf has another proof. The true surface
 * passes between any point that is proven inside and one that is proven outside. So no point of the leaf is
 * farther from the surface than from the farther of those two witnesses. */
#include "meshing/adaptive/leaves/leaves.h"

enum { BISECTIONS = 4, SCATTERED = 256, SEGMENTS = 48, SLIVER_DEPTH = 20 };

/* The two sides of a sliver would cross if they moved by more than its width, or a margin, which is about
 * this share of the tolerance. */
#define LEAST_CLEARANCE 0.003

typedef struct search {
    const zs_csg *csg;
    const zs_local *local; /* It holds for all the points that are tried. */
    zs_workspace *space;
    vec witnesses[2]; /* inside and outside */
    unsigned found;   /* a bit for each */
    double width;     /* about that of the sliver in which a witness was found, or 0 */
} search;

/* In two dimensions the leaves lie on the bottom of the box, which is no side of the solid. */
static bool is_in_box(const zs_csg *f, vec point) {
    for (int k = 0; k < f->dimension; k++)
        if (!(fabs(point.at[k]) <= f->half.at[k])) return false;
    return true;
}

/* Returns whether the point's side is proven, and then keeps it as that side's witness. */
static bool try_point(search *s, vec point) {
    const uint32_t side = is_in_box(s->csg, point)
                              ? zs_local_classify(s->csg, s->local, point, (vec){{0}}, s->space)
                              : ZS_FALSE;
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

/* Guesses the side of a point from values that are not enclosed, which is far quicker. Each atom's truth
 * there sets that bit of w->places. */
static void guess_atoms(const search *s, vec point, int bit) {
    const zs_local *local = s->local;
    zs_steps_evaluate(s->csg, local->steps, local->first_atom, point, s->space->numbers);
    for (uint32_t i = local->first_atom; i < local->first_atom + local->atom_count; i++) {
        const bool holds =
            s->space->numbers[local->steps[i].in[0]] < s->csg->atoms.items[local->steps[i].integer].level;
        s->space->places[i] = (bit ? s->space->places[i] : 0) | (uint32_t)holds << bit;
    }
}

static bool guess_inside(const search *s, vec point) {
    guess_atoms(s, point, 0);
    return zs_local_holds(s->local, s->space->places) & 1;
}

/* Tries witnesses that are closer together, by bisection. */
static void close_in(search *s, vec inside, vec outside) {
    for (int i = 0; i < BISECTIONS && !s->csg->direct; i++) {
        const vec middle = vec_scale(0.5, vec_add(inside, outside));
        *(guess_inside(s, middle) ? &inside : &outside) = middle;
    }
    (void)try_point(s, inside);
    (void)try_point(s, outside);
}

static void set_error(zs_leaf *leaf, const zs_octree *tree, const search *s) {
    leaf->error = INFINITY;
    if (s->found != 3) return;
    double error = 0;
    for (int i = 0; i < 2; i++) {
        vec farthest = vec_sub(s->witnesses[i], centre_of(leaf, tree));
        for (int k = 0; k < 3; k++) farthest.at[k] = fabs(farthest.at[k]) + half_of(leaf, tree).at[k];
        error = fmax(error, (1 + 0x1p-16) * vec_length(farthest));
    }
    if (error <= tree->tolerance) leaf->error = (float)error;
}

/* Whether the expression is decided by the atoms that are the same at all corners. The others are tried both
 * ways, in each combination of the first few. */
static bool is_steady(const zs_local *local, uint32_t *truths) {
    for (uint32_t i = local->first_atom, varied = 0; i < local->first_atom + local->atom_count; i++) {
        if (truths[i] && truths[i] != 0xff && varied == ZS_TABLE_ATOMS) return false;
        truths[i] = truths[i] == 0xff ? UINT32_MAX : truths[i] ? zs_table_column(varied++) : 0;
    }
    const uint32_t solid = zs_local_holds(local, truths);
    return !solid || !~solid;
}

/* Tries a point if it seems to be on a side that has no witness yet. Returns a digest of its atoms' truths.
 */
static uint64_t probe(search *s, vec point) {
    uint64_t digest = 0;
    bool is_inside = false;
    if (is_in_box(s->csg, point) && !s->csg->direct) {
        is_inside = guess_inside(s, point);
        for (uint32_t i = 0; i < s->local->atom_count; i++)
            digest = 0x9e3779b97f4a7c15u * (digest + 1 + s->space->places[s->local->first_atom + i]);
    }
    const search before = *s;
    if (s->csg->direct || !(s->found >> !is_inside & 1)) (void)try_point(s, point);
    if (s->found == before.found) *s = before; /* The first witness of a side is the nearest. */
    return digest;
}

/* A sliver between two surfaces is found by closing in on each place where an atom changes. */
static void search_between(search *s, vec a, uint64_t at_a, vec b, uint64_t at_b, int depth) {
    if (at_a == at_b || depth == SLIVER_DEPTH || s->found == 3) return;
    const vec middle = vec_scale(0.5, vec_add(a, b));
    const uint64_t at_middle = probe(s, middle);
    if (s->found == 3) s->width = vec_length(vec_sub(b, a)) / 4;
    search_between(s, a, at_a, middle, at_middle, depth + 1);
    search_between(s, middle, at_middle, b, at_b, depth + 1);
}

/* Looks for a sliver along the diagonals whose ends differ in some atom. */
static void search_diagonals(search *s, const vec corners[8]) {
    s->space->ignores_margins = true;
    for (int i = 0; i < 4 && s->found != 3; i++) {
        const uint64_t at_start = probe(s, corners[i]);
        search_between(s, corners[i], at_start, corners[i ^ 7], probe(s, corners[i ^ 7]), 0);
    }
    if (s->found == 3) close_in(s, s->witnesses[0], s->witnesses[1]);
    s->space->ignores_margins = false;
}

bool zs_leaf_witness_corners(zs_leaf *leaf, const zs_octree *tree, zs_workspace *w) {
    search s = {tree->csg, leaf->local, w, .found = 0};
    vec corners[8];
    for (int i = 0; i < 8; i++) {
        zs_lattice_point corner = leaf->corner;
        for (int k = 0; k < 3; k++) corner.at[k] += (i >> k & 1) * leaf->side;
        corners[i] = zs_lattice_position(&tree->box, corner);
        guess_atoms(&s, corners[i], i);
    }
    const uint32_t inside = zs_local_holds(leaf->local, w->places) & 0xff;
    const bool is_missed = tree->csg->direct || is_steady(leaf->local, w->places);
    for (int i = 0; i < 8 && !s.found; i++)
        if (inside >> i & 1 && !(inside >> (i ^ 7) & 1)) close_in(&s, corners[i], corners[i ^ 7]);
    /* If the mesh does not enter the leaf and a corner is on the right side, then any point on the wrong side
     * has the true surface between it and that corner. */
    leaf->is_safe_if_empty = s.found == 3;
    for (int i = 0; i < 8 && s.found != 3; i++) {
        const bool is_new = !(s.found >> !(inside >> i & 1) & 1) || tree->csg->direct;
        if (is_new || !leaf->is_safe_if_empty) leaf->is_safe_if_empty |= try_point(&s, corners[i]);
    }
    const bool is_empty = is_missed && leaf->is_safe_if_empty && s.found != 3;
    if (!is_empty && s.found != 3 && leaf->local->atom_count > 1) search_diagonals(&s, corners);
    leaf->clearance = s.width > 0 ? (float)fmax(s.width, LEAST_CLEARANCE * tree->tolerance) : INFINITY;
    leaf->bisections = 0;
    leaf->is_small = true;
    set_error(leaf, tree, &s);
    return is_empty;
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
    ZS_TRY(zs_local_narrow(&s.local, tree->whole, w));
    w->ignores_margins = true;
    vec points[SCATTERED];
    uint64_t digests[SCATTERED];
    for (int i = 0; i < SCATTERED && s.found != 3; i++) {
        points[i] = vec_step(centre, 0.99 * radius, scattered(i));
        digests[i] = probe(&s, points[i]);
    }
    for (int i = SCATTERED - 1; i > SCATTERED - SEGMENTS && s.found != 3 && s.local->atom_count > 1; i--)
        for (int j = i - 2; j < i; j++) search_between(&s, points[i], digests[i], points[j], digests[j], 0);
    if (s.found == 3) close_in(&s, s.witnesses[0], s.witnesses[1]);
    w->ignores_margins = false;
    leaf->is_all_inside = s.found == 1;
    set_error(leaf, tree, &s);
    return ZS_OK;
}
