/* A min, a max or an absolute value inside a function can make a crease that lies between no two atoms. It is
 * where the kink's function, the difference of the two branches, is 0. The tetrahedra are cut there, so that
 * each lies on one side and interpolates one smooth branch.
 *
 * The proof is that of certify.c, once for each branch. The kink's function takes part as one that must keep
 * its side, so the branch is the true function at the end of each step. A corner on a cut may be on the other
 * side, by at most the leaf's kink_width, which the branch's model allows for. */
#include <string.h>

#include "meshing/adaptive/leaves/tetrahedra.h"

enum { MOST_TRIED = 4, MOST_ROUNDS = 6 };

/* ---- The proof. ---- */

/* Encloses the steps that depend on the kink anew, with that branch in its place. */
static void enclose_branch(const zs_csg *f, const zs_local *local, uint32_t kink, int branch, double width,
                           const zs_surroundings *around, zs_workspace *w) {
    const zs_step *step = &local->steps[kink];
    zs_taylor *models = w->branch_models, widening;
    memcpy(models, around->models, local->first_atom * sizeof *models);
    memcpy(w->branch_steps, local->steps, local->first_atom * sizeof *step);
    if (step->op == ZS_OP_ABS) width *= 2; /* Its branches differ by twice its operand. */
    zs_taylor_constant(&widening, (zs_enclosure){-width, width, 0});
    zs_taylor_combine(&models[kink], branch && step->op == ZS_OP_ABS ? -1 : 1, &models[step->in[branch]], 1,
                      &widening);
    uint32_t *depends = w->targets;
    memset(depends, 0, local->first_atom * sizeof *depends);
    depends[kink] = 1;
    for (uint32_t i = kink + 1; i < local->first_atom; i++) {
        step = &local->steps[i];
        depends[i] = zs_step_has_operands(step) &&
                     (depends[step->in[0]] | depends[step->in[1]] | depends[step->in[2]]);
        if (!depends[i]) continue;
        (void)zs_step_enclose(f, w->branch_steps, i, around->centre, around->half, models);
    }
}

static zs_status certify_branches(zs_leaf *leaf, uint32_t kink, const zs_octree *tree,
                                  const zs_surroundings *around, zs_workspace *w) {
    const zs_step *step = &leaf->local->steps[kink];
    zs_taylor difference, widening;
    zs_taylor_combine(&difference, 1, &around->models[step->in[0]], step->op == ZS_OP_ABS ? 0 : -1,
                      &around->models[step->in[1]]);
    double width = 0;
    for (int k = 0; k < 3; k++)
        width += 4 * (fabs(difference.slope[k]) + zs_taylor_bend(&difference)) * tree->box.spacing.at[k] /
                 around->half.at[k];
    if (difference.range.flags || !(width > 1e-30 && width < 1e30)) return ZS_OK;
    zs_leaf sides[2] = {*leaf, *leaf};
    zs_surroundings branch = *around;
    zs_taylor_constant(&widening, (zs_enclosure){-width, width, 0});
    zs_taylor_combine(&difference, 1, &difference, 1, &widening);
    branch.kink = &difference;
    branch.models = w->branch_models;
    branch.most_smooth = 0;
    for (int i = 0; i < 2; i++) {
        enclose_branch(tree->csg, leaf->local, kink, i, width, around, w);
        ZS_TRY(zs_leaf_certify(&sides[i], tree->csg, &branch, NULL));
        if (isinf(sides[i].error)) return ZS_OK;
    }
    *leaf = sides[sides[1].bisections > sides[0].bisections];
    leaf->error = fmaxf(sides[0].error, sides[1].error);
    leaf->clearance = fminf(sides[0].clearance, sides[1].clearance);
    leaf->is_all_inside = sides[0].is_all_inside || sides[1].is_all_inside;
    leaf->flat = sides[0].flat & sides[1].flat;
    leaf->kink = kink;
    leaf->kink_width = (float)(0.99 * width);
    return ZS_OK;
}

/* The kinks that are nearest to the atoms are tried first. A gate's own makes no crease. */
zs_status zs_leaf_certify_kink(zs_leaf *leaf, const zs_octree *tree, const zs_surroundings *around,
                               zs_workspace *w) {
    const zs_local *local = leaf->local;
    int tried = 0;
    for (uint32_t i = local->first_atom; i-- > 1 && tried < MOST_TRIED && isinf(leaf->error);) {
        const zs_step *step = &local->steps[i];
        if ((step->op != ZS_OP_MIN && step->op != ZS_OP_MAX && step->op != ZS_OP_ABS) || step->integer)
            continue;
        tried++;
        ZS_TRY(certify_branches(leaf, i, tree, around, w));
    }
    return ZS_OK;
}

/* ---- Planes. ---- */

/* Shares of the tolerance, for the error of a leaf with planes, and of that error, for a plane's own. */
#define PLANES_ERROR 0.6
#define PLANE_ERROR 0.28

/* Cuts make many triangles. Where the creases are shallow, smaller leaves that take them as smooth make
 * fewer. */
static bool are_worth_cutting(const zs_planes *planes, double smooth_error, double tolerance) {
    for (int i = 1; i < planes->count; i++)
        if (!vec_agree(planes->items[0].normal, planes->items[i].normal, 0.9)) return true;
    return smooth_error > 0.3 * tolerance * (planes->count - 1) * (planes->count - 1);
}

zs_status zs_leaf_certify_planes(zs_leaf *leaf, const zs_octree *tree, const zs_surroundings *around,
                                 zs_arena *arena) {
    const zs_local *local = leaf->local;
    zs_surroundings creased = *around;
    zs_planes planes;
    creased.most = fmin(around->reach, PLANES_ERROR * tree->aim);
    creased.planes = &planes;
    for (uint32_t i = 0; i < local->atom_count && isinf(leaf->error); i++) {
        const zs_atom *atom = zs_local_atom(tree->csg, local, i);
        const zs_taylor *model = &around->models[local->steps[local->first_atom + i].in[0]];
        if (!(planes.polyhedron = atom->polyhedron) || atom->is_exact) continue;
        if (!zs_planes_find(&planes, atom->polyhedron, around->centre, around->half, model->range,
                            tree->margin, PLANE_ERROR * creased.most))
            continue;
        if (!are_worth_cutting(&planes, model->err / atom->polyhedron->steepness, tree->aim)) continue;
        planes.width = fmax(tree->margin / 2, zs_planes_error(&planes) / (3 * planes.count));
        planes.level = atom->level / atom->polyhedron->steepness;
        planes.far = 2 * creased.most;
        for (uint32_t j = 0; j < local->atom_count; j++) {
            const zs_atom *other = zs_local_atom(tree->csg, local, j);
            if (j != i && other->polyhedron == atom->polyhedron && !other->is_exact) planes.far = INFINITY;
        }
        ZS_TRY(zs_leaf_certify(leaf, tree->csg, &creased, NULL));
    }
    if (isinf(leaf->error)) return ZS_OK;
    zs_planes *kept = zs_arena_take(arena, sizeof *kept);
    if (!kept) return ZS_FAIL_MEMORY();
    *kept = planes;
    leaf->planes = kept;
    return ZS_OK;
}

/* ---- The cuts. ---- */

typedef ZS_ARRAY(zs_cut) cut_list;

typedef struct cutting {
    zs_octree *tree;
    cut_list *found; /* for each branch */
    zs_tetrahedron_visitor *visit;
    int pass; /* Only the first cuts the kinks of steps. */
    _Atomic bool any_miscut, any_unparted;
} cutting;

typedef struct survey {
    cutting *cutting;
    cut_list *found;
    zs_hash_map seen;
    const zs_tangent *pair[2]; /* in hand */
    bool is_unparted;          /* A tetrahedron has corners on both sides of their crease. */
    zs_walker walker;
} survey;

/* Every edge runs along an axis or a diagonal of the lattice, so it has a site at each step. The search is by
 * false position, with a halving every third time. */
static zs_lattice_point find_cut(const zs_walker *w, zs_lattice_point from, zs_lattice_point to,
                                 double at_from, double at_to) {
    const zs_leaf *leaf = w->leaf;
    int32_t lo = 0, hi = 0;
    for (int k = 0; k < 3; k++)
        if (abs(to.at[k] - from.at[k]) > hi) hi = abs(to.at[k] - from.at[k]);
    zs_lattice_point site = from;
    for (int turn = 1; hi - lo > 1; turn++) {
        const double share = turn % 3 ? within_unit(at_from / (at_from - at_to)) : 0.5;
        const int32_t steps = lo + 1 + (int32_t)(share * (hi - lo - 2));
        for (int k = 0; k < 3; k++)
            site.at[k] = from.at[k] + steps * ((to.at[k] > from.at[k]) - (to.at[k] < from.at[k]));
        zs_steps_evaluate(w->tree->csg, leaf->local->steps, leaf->kink,
                          zs_lattice_position(&w->tree->box, site), w->space->numbers, w->space->samples);
        const double value = zs_kink_value(&leaf->local->steps[leaf->kink], w->space->numbers);
        if (fabs(value) <= (double)leaf->kink_width / 3) break;
        *((value < 0) == (at_from < 0) ? &lo : &hi) = steps;
        *((value < 0) == (at_from < 0) ? &at_from : &at_to) = value;
    }
    return site;
}

static zs_cut cut_at_kink(const zs_walker *w, const zs_site_values ends[2]) {
    const uint32_t kink = w->leaf->local->atom_count;
    const zs_lattice_point site =
        find_cut(w, ends[0].site, ends[1].site, ends[0].values[kink], ends[1].values[kink]);
    return (zs_cut){.site = site, zs_lattice_position(&w->tree->box, site)};
}

static zs_cut cut_between_planes(const zs_octree *tree, const zs_site_values ends[2], double share) {
    const vec from = zs_node_position(tree, &ends[0]);
    zs_cut cut = {.position = vec_step(from, share, vec_sub(zs_node_position(tree, &ends[1]), from))};
    for (int k = 0; k < 3; k++)
        cut.site.at[k] =
            ends[0].site.at[k] + (int32_t)lrint(share * (ends[1].site.at[k] - ends[0].site.at[k]));
    return cut;
}

static zs_status list_cuts(void *context, const zs_site_values corners[4]) {
    survey *s = context;
    const zs_octree *tree = s->cutting->tree;
    const zs_leaf *leaf = s->walker.leaf;
    double gaps[4] = {0};
    unsigned far_sides = leaf->planes ? 3 : 0;
    for (int i = 0; i < 4 && leaf->planes; i++) {
        const vec point = zs_node_position(tree, &corners[i]);
        const double a = zs_tangent_at(s->pair[0], point) - leaf->planes->level,
                     b = zs_tangent_at(s->pair[1], point) - leaf->planes->level, far = leaf->planes->far;
        gaps[i] = fabs(a - b) > leaf->planes->width ? a - b : 0;
        far_sides &= (unsigned)(a > far && b > far) | (unsigned)(a < -far && b < -far) << 1;
    }
    if (far_sides) return ZS_OK;
    for (int i = 1; i < 4; i++)
        for (int j = 0; j < i; j++) {
            const zs_site_values ends[2] = {corners[i], corners[j]};
            uint32_t number = s->found->count;
            if (leaf->planes ? gaps[i] * gaps[j] >= 0 : zs_sides_of_kink(leaf, ends, 2) != 3) continue;
            s->is_unparted = true;
            const zs_key edge = zs_edge_key(&ends[0], &ends[1]);
            ZS_TRY(zs_hash_intern(&s->seen, edge, &number));
            if (number < s->found->count) continue;
            zs_cut cut = leaf->planes ? cut_between_planes(tree, ends, gaps[i] / (gaps[i] - gaps[j]))
                                      : cut_at_kink(&s->walker, ends);
            /* An edge of one step has no site to be cut at. It is listed without a name. */
            if (leaf->planes || memcmp(&cut.site, &ends[0].site, sizeof cut.site) != 0) cut.edge = edge;
            ZS_TRY(ZS_PUSH(*s->found, cut));
        }
    return ZS_OK;
}

/* Lists the cuts for the first pair of planes that needs any. Later cuts leave that pair's sides apart. */
static zs_status part_planes(survey *s, zs_leaf *leaf) {
    const zs_planes *planes = leaf->planes;
    if (!s->cutting->pass) leaf->parted_pairs = 0;
    for (int i = 1, pair = 0; i < planes->count; i++)
        for (int j = 0; j < i; j++, pair++) {
            if (pair < leaf->parted_pairs) continue;
            s->pair[0] = &planes->items[i];
            s->pair[1] = &planes->items[j];
            s->is_unparted = false;
            ZS_TRY(zs_walker_visit_leaf(&s->walker, leaf));
            if (s->is_unparted) s->cutting->any_unparted = true;
            if (s->is_unparted) return ZS_OK;
            leaf->parted_pairs++;
        }
    return ZS_OK;
}

static zs_status check_sides(void *context, const zs_site_values corners[4]) {
    survey *s = context;
    if (zs_sides_of_kink(s->walker.leaf, corners, 4) == 3)
        s->cutting->any_miscut = s->walker.leaf->is_miscut = true;
    return ZS_OK;
}

static zs_status survey_branch(void *context, uint32_t task, int worker) {
    cutting *c = context;
    const zs_branch *branch = &c->tree->branches.items[task];
    survey *s = NULL;
    zs_status status = ZS_OK;
    for (uint32_t i = 0; i < branch->leaves.count && status == ZS_OK; i++) {
        zs_leaf *leaf = &branch->leaves.items[i];
        const bool is_unparted =
            leaf->planes && 2 * leaf->parted_pairs < leaf->planes->count * (leaf->planes->count - 1);
        if (c->visit == check_sides && is_unparted) c->any_miscut = leaf->is_miscut = true;
        if (c->visit == check_sides ? !leaf->kink : c->pass ? !is_unparted : !leaf->kink && !leaf->planes)
            continue;
        if (!s) {
            if (!(s = malloc(sizeof *s))) return ZS_FAIL_MEMORY();
            s->cutting = c;
            s->found = &c->found[task];
            s->seen = (zs_hash_map){0};
            zs_walker_init(&s->walker, c->tree, branch, worker, c->visit, s);
        }
        s->walker.skips_values = leaf->planes;
        status = leaf->planes ? part_planes(s, leaf) : zs_walker_visit_leaf(&s->walker, leaf);
    }
    if (s) zs_hash_release(&s->seen);
    free(s);
    return status;
}

/* An edge keeps the first cut that is found for it. */
static zs_status add_cut(zs_octree *tree, const zs_cut *cut) {
    uint32_t number = tree->cuts.count;
    if (!cut->edge.high) return ZS_OK;
    ZS_TRY(zs_hash_intern(&tree->cut_of, cut->edge, &number));
    if (number < tree->cuts.count) return ZS_OK;
    ZS_TRY(zs_hash_intern(&tree->cut_of, (zs_key){cut->edge.high, cut->edge.high}, &(uint32_t){0}));
    ZS_TRY(zs_hash_intern(&tree->cut_of, (zs_key){cut->edge.low, cut->edge.low}, &(uint32_t){0}));
    return ZS_PUSH(tree->cuts, *cut);
}

/* Where the cuts of two kinks get in each other's way, the leaves do without. */
static zs_status cut_all(cutting *c) {
    zs_octree *tree = c->tree;
    for (int round = 0;; round++) {
        zs_hash_release(&tree->cut_of);
        tree->cuts.count = 0;
        ZS_TRY(zs_octree_conform(tree));
        c->visit = list_cuts;
        c->any_unparted = true;
        for (c->pass = 0; c->pass < ZS_MOST_CUTTING_PASSES && c->any_unparted; c->pass++) {
            c->any_unparted = false;
            ZS_TRY(zs_workers_run(tree->workers, survey_branch, c, tree->branches.count));
            for (cut_list *list = c->found; list < c->found + tree->branches.count; list++->count = 0)
                for (uint32_t i = 0; i < list->count; i++) ZS_TRY(add_cut(tree, &list->items[i]));
        }
        c->visit = check_sides;
        c->any_miscut = false;
        ZS_TRY(zs_workers_run(tree->workers, survey_branch, c, tree->branches.count));
        if (!c->any_miscut) return ZS_OK;
        tree->has_kinks = round + 1 < MOST_ROUNDS;
        ZS_TRY(zs_octree_refine_miscut(tree));
    }
}

zs_status zs_octree_cut(zs_octree *tree) {
    cutting c = {tree, calloc((size_t)tree->branches.count + 1, sizeof *c.found), .visit = NULL};
    if (!c.found) return ZS_FAIL_MEMORY();
    const zs_status status = cut_all(&c);
    for (uint32_t i = 0; i < tree->branches.count; i++) free(c.found[i].items);
    free(c.found);
    return status;
}
