/* Proves a leaf's error from the Taylor models of its functions.
 *
 * Let p be a point of the leaf, and l the interpolants of the functions g, each divided by the length of its
 * gradient at the centre. That leaves the gradient a unit normal n. For a step s no longer than m,
 *     |g(p + s) - l(p) - n . s| <= e + turn m,
 * where e bounds the interpolation error and `turn` the change of the quadratic's gradient.
 *
 * The aim is a step after which the true atoms say what the approximation says at p. Then p + s is truly on
 * the side that the approximation gives p. If p is on the other side, the true surface crosses that step. If
 * p is on the approximation's boundary, there is such a step to each side, and the surface passes between the
 * two. e includes each atom's slack, so the step may also choose either side of an atom that is within its
 * margin.
 *
 * The step has two parts. The first gives up to three functions exactly the values that are wanted. It is a
 * sum of the duals of their normals, and exists by Brouwer's theorem because the functions are continuous.
 * The second is square to those normals, and is for functions that the expression uses in only one sense. It
 * moves all of them past their errors in the direction that helps, which cannot change the side.
 *
 * A function that may jump can only be pushed, unless it is alone and used in one sense, which comes to the
 * same.
 *
 * Functions whose surfaces stay apart are treated apart. If p is within e of one's level, the others keep
 * their sides along any step that is short enough. */
#include "meshing/adaptive/leaves/proof.h"
#include "svna/config.h"

/* Nothing is divided by less than this, which bounds how much a rounding error can grow. */
#define LEAST_PIVOT 0x1p-10

/* The square of the radius of a ball that holds a tetrahedron of the unit cube, after each bisection. */
static const double ball[3] = {0.75, 0.5, 0.28125};

/* A symmetric matrix is `value` times the square of a unit `axis`, plus a rest. Any axis would be sound. */
typedef struct spectrum {
    vec axis;
    double value;
    double norm, rest; /* bounds on the largest eigenvalues, in size, of the whole and of the rest */
} spectrum;

/* That of the Hessian, after each symbol k is scaled by scale[k]. The norm is the eighth root of the sum of
 * the eigenvalues' eighth powers, so it is at most 15% too large. */
static spectrum spectrum_of(const zs_taylor *model, vec scale) {
    vec rows[3], squared[3], fourth[3];
    double largest = 0;
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        rows[k].at[k] = 2 * model->square[k] * scale.at[k] * scale.at[k];
        rows[i].at[j] = rows[j].at[i] = model->cross[k] * scale.at[i] * scale.at[j];
        largest += fabs(rows[k].at[k]) + fabs(rows[i].at[j]);
    }
    if (largest < 0x1p-900) return (spectrum){{{1, 0, 0}}, 0, 2 * largest, 2 * largest};
    for (int i = 0; i < 3; i++) rows[i] = vec_scale(1 / largest, rows[i]);
    for (int i = 0; i < 9; i++) squared[i / 3].at[i % 3] = vec_dot(rows[i / 3], rows[i % 3]);
    for (int i = 0; i < 9; i++) fourth[i / 3].at[i % 3] = vec_dot(squared[i / 3], squared[i % 3]);
    int longest = 0;
    double sum = 0, value = 0, rest = 0x1p-40;
    for (int i = 0; i < 3; i++) {
        sum += vec_square(fourth[i]);
        if (fourth[i].at[i] > fourth[longest].at[longest]) longest = i;
    }
    const vec axis = vec_unit(fourth[longest]);
    for (int i = 0; i < 3; i++) value += axis.at[i] * vec_dot(rows[i], axis);
    for (int i = 0; i < 3; i++) rest += vec_square(vec_step(rows[i], -value * axis.at[i], axis));
    return (spectrum){axis, largest * fabs(value), largest * sqrt(sqrt(sqrt(sum))), largest * sqrt(rest)};
}

/* How far the corners of a tetrahedron of the unit cube can be apart along a direction. At first the corners
 * differ by sums of the steps that make up the leaf's diagonal. After one bisection three lie in a face and
 * one at the centre, and after two only an edge's ends are left of those three. */
static void find_widths(const zs_leaf *leaf, vec direction, double widths[3]) {
    double forwards = 0, sum = 0, least = INFINITY, most = 0;
    for (int k = 0; k < 3; k++) {
        const double along = direction.at[k], size = fabs(along);
        if ((along < 0) == !!(leaf->corner.at[k] & leaf->side)) forwards += size;
        sum += size;
        least = size < least ? size : least;
        most = size > most ? size : most;
    }
    widths[0] = forwards > sum / 2 ? forwards : sum - forwards;
    widths[1] = widths[0] < sum - least ? widths[0] : sum - least;
    widths[2] = most > sum / 2 ? most : sum / 2;
}

/* How far the quadratic's gradient gets from that at the centre. That is convex, so it is greatest at a
 * corner, and opposite corners have the same. */
static double change_of_gradient(const zs_taylor *model, vec per_length) {
    double most = 0;
    for (int corner = 0; corner < 4; corner++) {
        const double e[3] = {corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, 1};
        vec change;
        for (int k = 0; k < 3; k++) {
            const int i = (k + 1) % 3, j = (k + 2) % 3;
            change.at[k] = (2 * model->square[k] * e[k] + model->cross[i] * e[j] + model->cross[j] * e[i]) *
                           per_length.at[k];
        }
        most = fmax(most, vec_square(change));
    }
    return sqrt(most);
}

/* The error of interpolating a quadratic on a simplex is half the product of its Hessian with a covariance of
 * the corners. Along one axis, that variance is at most the square of half their width, and in all it is at
 * most the squared radius of a ball around them. The model's own error counts once at the corners and once at
 * p + s. */
static bool measure(zs_leaf_function *g, const zs_leaf *leaf, const zs_surroundings *around) {
    const zs_taylor *model = g->model;
    if (model->range.flags & SVNA_MAYBE_UNDEFINED) return false;
    g->may_jump = model->range.flags & SVNA_MAYBE_JUMPS;
    vec per_length, per_side, gradient;
    for (int k = 0; k < 3; k++) {
        per_length.at[k] = 1 / around->half.at[k];
        per_side.at[k] = around->sides.at[k] * per_length.at[k];
        gradient.at[k] = model->slope[k] * per_length.at[k];
    }
    g->steepness = vec_length(gradient);
    if (!(g->steepness > 0x1p-400 && g->steepness < 0x1p400)) return false;
    g->normal = vec_scale(1 / g->steepness, gradient);
    g->remainder = (2 * model->err + 2 * g->slack) / g->steepness;
    if (!(g->remainder < around->reach)) return false;
    const spectrum hessian = spectrum_of(model, per_side);
    double widths[3];
    find_widths(leaf, hessian.axis, widths);
    for (int k = 0; k < 3; k++)
        g->sags[k] =
            fmin(hessian.norm * ball[k], hessian.value * widths[k] * widths[k] / 4 + hessian.rest * ball[k]) /
            2 / g->steepness;
    g->turn = change_of_gradient(model, per_length) / g->steepness;
    double curvature = 0; /* along the axis on which the leaf bends most */
    for (int k = 0; k < 3; k++)
        curvature += hessian.norm * hessian.axis.at[k] * hessian.axis.at[k] /
                     (around->sides.at[k] * around->sides.at[k]);
    g->radius = g->steepness / curvature;
    g->is_flat = model->err + zs_taylor_bend(model) < 0x1p-36 * g->steepness;
    return true;
}

/* A gate whose error is within its play may be taken to be exact, so it needs no place in the proof. */
static bool is_within_play(const zs_leaf_proof *proof, const zs_step *step, const zs_atom *atom) {
    const zs_taylor *model = &proof->around->models[step->in[0]];
    const double play = fabs((double)proof->csg->steps.items[atom->function].play);
    if (!(play > 0) || model->range.flags) return false;
    vec gradient;
    for (int k = 0; k < 3; k++) gradient.at[k] = model->slope[k] / proof->around->half.at[k];
    return 2 * (model->err + zs_taylor_bend(model) + atom->slack) +
               vec_length(gradient) * proof->around->reach <
           play;
}

static bool list_functions(zs_leaf_proof *proof, const zs_leaf *leaf) {
    const zs_local *local = proof->local;
    if (local->atom_count > ZS_MOST_PROOF_ATOMS) return false;
    for (uint32_t i = 0; i < local->first_atom;
         i++) /* After an overflow, a corner's value may be outside its model. */
        if (!zs_is_bounded(proof->around->models[i].range) &&
            !(proof->around->models[i].range.flags & SVNA_MAYBE_JUMPS))
            return false;
    for (uint32_t i = 0; i < local->atom_count; i++) {
        const zs_step *step = &local->steps[local->first_atom + i];
        proof->function_of[i] = -1;
        proof->levels[i] = zs_local_atom(proof->csg, local, i)->level;
        proof->has_cones |= zs_leaf_atom_has_cones(proof, i);
        if (zs_leaf_atom_has_cones(proof, i) ||
            is_within_play(proof, step, zs_local_atom(proof->csg, local, i)))
            continue;
        int j = 0;
        while (j < proof->count && proof->functions[j].model != &proof->around->models[step->in[0]]) j++;
        if (j == ZS_MOST_PROOF_FUNCTIONS) return false;
        if (j == proof->count)
            proof->functions[proof->count++] =
                (zs_leaf_function){.model = &proof->around->models[step->in[0]]};
        zs_leaf_function *g = &proof->functions[proof->function_of[i] = j];
        g->senses |= step->senses;
        g->slack = fmax(g->slack, zs_local_atom(proof->csg, local, i)->slack);
    }
    if (proof->around->kink && proof->count == ZS_MOST_PROOF_FUNCTIONS) return false;
    proof->atom_count = local->atom_count;
    if (proof->around->kink) {
        proof->levels[proof->atom_count] = 0;
        proof->function_of[proof->atom_count++] = proof->count;
        proof->functions[proof->count++] = (zs_leaf_function){proof->around->kink, .senses = 3};
    }
    for (int j = 0; j < proof->count; j++)
        if (!measure(&proof->functions[j], leaf, proof->around)) return false;
    return !proof->has_cones || zs_leaf_add_cones(proof);
}

/* The distance along the best direction found that gains each need, or infinity. The direction is that of the
 * point nearest 0 in the hull of normal / need, by Gilbert's algorithm. Any direction would be sound. */
static double push_length(const vec *normals, const double *needs, int count) {
    vec points[ZS_MOST_PROOF_FUNCTIONS];
    double largest = 0, shortest = INFINITY;
    for (int j = 0; j < count; j++) largest = fmax(largest, needs[j]);
    for (int j = 0; j < count; j++) points[j] = vec_scale(largest / fmax(needs[j], largest / 8), normals[j]);
    vec nearest = points[0];
    for (int round = 0; round < 4 * count; round++) {
        int worst = 0;
        for (int j = 1; j < count; j++)
            if (vec_dot(points[j], nearest) < vec_dot(points[worst], nearest)) worst = j;
        const double gain = vec_dot(points[worst], vec_unit(nearest));
        if (gain > LEAST_PIVOT) shortest = fmin(shortest, largest / gain);
        if (gain > 0.95 * vec_length(nearest)) break;
        const vec edge = vec_sub(points[worst], nearest);
        nearest = vec_step(nearest, within_unit(-vec_dot(nearest, edge) / vec_square(edge)), edge);
    }
    return shortest;
}

/* Bounds the step for a group of functions, of which those in `exact` get exact values. The bound holds if it
 * is at most `limit`. */
static double step_length(const zs_leaf_proof *proof, unsigned group, unsigned exact, double limit) {
    vec normals[ZS_MOST_PROOF_FUNCTIONS], basis[3];
    double needs[ZS_MOST_PROOF_FUNCTIONS], first = 0, volume = 1;
    int rank = 0, count = 0;
    for (int j = 0; j < proof->count; j++) {
        const zs_leaf_function *g = &proof->functions[j];
        if (!(exact >> j & 1)) continue;
        if (rank == 3 || (g->may_jump && (g->senses == 3 || group != 1u << j))) return INFINITY;
        vec rest = normals[rank] = g->normal;
        for (int i = 0; i < rank; i++) rest = vec_step(rest, -vec_dot(rest, basis[i]), basis[i]);
        volume *= vec_length(rest);
        if (!(volume > LEAST_PIVOT)) return INFINITY;
        needs[rank] = g->e + g->turn * limit;
        basis[rank++] = vec_unit(rest);
    }
    for (int i = 0; i < rank; i++)
        first += needs[i] / volume *
                 (rank < 3 ? 1 : vec_length(vec_cross(normals[(i + 1) % 3], normals[(i + 2) % 3])));
    for (int j = 0; j < proof->count; j++) {
        const zs_leaf_function *g = &proof->functions[j];
        if (!((group & ~exact) >> j & 1)) continue;
        vec rest = vec_scale(g->senses == 1 ? 1 : -1, g->normal);
        for (int i = 0; i < rank; i++) rest = vec_step(rest, -vec_dot(rest, basis[i]), basis[i]);
        normals[count] = rest;
        needs[count++] = g->e + g->turn * limit + first;
    }
    return ZS_ROUNDED_UP * (first + (count ? push_length(normals, needs, count) : 0));
}

static double group_error(const zs_leaf_proof *proof, unsigned group, double limit) {
    unsigned two_sided = 0;
    for (int j = 0; j < proof->count; j++) two_sided |= (unsigned)(proof->functions[j].senses == 3) << j;
    const double all_exact = step_length(proof, group, group, limit);
    if (!(group & (group - 1)) || !(group & ~two_sided)) return all_exact;
    return fmin(all_exact, step_length(proof, group, group & two_sided, limit));
}

/* Encloses the sum of two atoms' distances from their levels if their normals are opposed, and otherwise the
 * difference. */
static zs_enclosure gap_between(const zs_leaf_proof *proof, uint32_t a, uint32_t b) {
    const zs_leaf_function *g = &proof->functions[proof->function_of[a]],
                           *h = &proof->functions[proof->function_of[b]];
    const double to_g = 1 / g->steepness, to_h = (vec_dot(g->normal, h->normal) < 0 ? 1 : -1) / h->steepness;
    zs_taylor gap;
    zs_taylor_combine(&gap, to_g, g->model, to_h, h->model);
    const double at_levels = to_g * proof->levels[a] + to_h * proof->levels[b];
    return (zs_enclosure){gap.range.lo - at_levels, gap.range.hi - at_levels, 0};
}

/* Where both are near, both are small, and so is their difference. */
bool zs_leaf_atoms_are_apart(const zs_leaf_proof *proof, uint32_t a, uint32_t b, double limit) {
    const zs_leaf_function *g = &proof->functions[proof->function_of[a]],
                           *h = &proof->functions[proof->function_of[b]];
    if (g->has_cones || h->has_cones) return zs_leaf_cones_are_apart(proof, a, b, limit);
    const zs_enclosure gap = gap_between(proof, a, b);
    const double near = ZS_ROUNDED_UP * (g->e + h->e + (2 + g->turn + h->turn) * limit);
    return gap.lo > near || gap.hi < -near;
}

/* Whether the leaf has just the two sides of a wall or a gap that is too thin to be kept, as near a tangent.
 * Their true surfaces must not meet, and the solid must end on each. A point on the approximation's boundary
 * or on its wrong side then has an atom within its error of its level, and a step reaches that atom's
 * surface. */
static bool is_thin_sheet(const zs_leaf_proof *proof) {
    const zs_local *local = proof->local;
    if (proof->atom_count != 2 || proof->count != 2 || proof->around->kink || proof->has_cones) return false;
    const zs_leaf_function *g = proof->functions, *h = g + 1;
    const zs_enclosure gap = gap_between(proof, 0, 1);
    const double spread = zs_local_atom(proof->csg, local, 0)->spread / g->steepness +
                          zs_local_atom(proof->csg, local, 1)->spread / h->steepness;
    if (g->may_jump || h->may_jump || !(gap.lo > 2 * spread || gap.hi < -2 * spread) ||
        zs_magnitude(gap) > proof->around->thinnest)
        return false;
    uint32_t *truths = proof->around->scratch;
    for (uint32_t i = 0; i < 2; i++) truths[local->first_atom + i] = zs_table_column(i);
    const uint32_t table = zs_local_holds(local, truths);
    /* Between the surfaces, both terms of the gap have its sign. */
    const bool opposed = vec_dot(g->normal, h->normal) < 0;
    const unsigned between = (gap.hi < 0) | (unsigned)((gap.hi < 0) == opposed) << 1;
    return (table >> between ^ table >> (between ^ 1)) & (table >> between ^ table >> (between ^ 2)) & 1;
}

static double error_in_groups(const zs_leaf_proof *proof, double limit) {
    unsigned groups[ZS_MOST_PROOF_FUNCTIONS];
    for (int j = 0; j < proof->count; j++) groups[j] = 1u << j;
    for (int j = 0; j < proof->count && proof->has_cones; j++)
        for (unsigned rest = proof->functions[j].companions; rest; rest &= rest - 1)
            groups[__builtin_ctz(rest)] = proof->functions[j].companions;
    for (uint32_t a = 0; a < proof->atom_count; a++)
        for (uint32_t b = 0; b < a; b++) {
            if (proof->function_of[a] < 0 || proof->function_of[b] < 0) continue;
            const unsigned first = groups[proof->function_of[a]], second = groups[proof->function_of[b]];
            if (first == second || zs_leaf_atoms_are_apart(proof, a, b, limit)) continue;
            for (int j = 0; j < proof->count; j++)
                if ((first | second) >> j & 1) groups[j] = first | second;
        }
    double error = 0;
    for (int j = 0; j < proof->count; j++)
        if (__builtin_ctz(groups[j]) == j) error = fmax(error, group_error(proof, groups[j], limit));
    return error;
}

/* Returns infinity if there is no proof. Where surfaces had to be told apart, *is_crowded is set. */
static double error_after(zs_leaf_proof *proof, int bisections, bool *is_crowded) {
    const double reach = proof->around->most;
    double largest = 0;
    for (int j = 0; j < proof->count; j++) {
        zs_leaf_function *g = &proof->functions[j];
        g->e = g->sags[bisections] + g->remainder;
        largest = fmax(largest, g->e);
    }
    if (largest > reach) return INFINITY;
    double error = group_error(proof, (1u << proof->count) - 1, reach);
    if (error <= reach || proof->count == 1) return error <= reach ? error : (double)INFINITY;
    error = error_in_groups(proof, reach);
    if (error <= reach) return error;
    *is_crowded = true;
    if (is_thin_sheet(proof)) {
        error = fmax(group_error(proof, 1, reach), group_error(proof, 2, reach));
        if (error <= proof->around->thinnest / 2) return error;
    }
    const double limit = 1.25 * largest;
    error = limit < reach ? error_in_groups(proof, limit) : (double)INFINITY;
    return error <= limit ? error : (double)INFINITY;
}

/* Surfaces that have been told apart would cross if each moved by more than half of the gap between them. */
static double clearance_in_crowd(const zs_leaf_proof *proof, double error) {
    double gap = INFINITY;
    for (uint32_t a = 0; a < proof->atom_count; a++)
        for (uint32_t b = 0; b < a; b++) {
            if (proof->function_of[a] < 0 || proof->function_of[b] < 0) continue;
            const zs_enclosure between = gap_between(proof, a, b);
            if (between.lo > 0 || between.hi < 0) gap = fmin(gap, fmin(fabs(between.lo), fabs(between.hi)));
        }
    return fmin(fmax(0.4 * gap, error / 2), 2 * error);
}

zs_status zs_leaf_certify(zs_leaf *leaf, const zs_csg *f, const zs_surroundings *around, zs_arena *arena) {
    zs_leaf_proof proof;
    proof.csg = f;
    proof.local = leaf->local;
    proof.around = around;
    proof.count = 0;
    proof.has_cones = proof.has_crack = false;
    proof.clearance = leaf->error = INFINITY;
    if (!list_functions(&proof, leaf)) return ZS_OK;
    uint32_t flat = 0;
    for (uint32_t i = 0; i < leaf->local->atom_count; i++) {
        if (proof.function_of[i] < 0) continue;
        const zs_leaf_function *g = &proof.functions[proof.function_of[i]];
        const zs_atom *atom = zs_local_atom(f, leaf->local, i);
        const bool is_nearly_flat = atom->polyhedron && atom->polyhedron->is_similar &&
                                    g->model->err + zs_taylor_bend(g->model) < atom->margin;
        flat |= (uint32_t)(g->is_flat || is_nearly_flat) << i;
        if (g->is_flat) continue;
        const double spacing = atom->spacing / g->steepness;
        proof.clearance = fmin(proof.clearance, fmin(g->radius / 4, spacing / 3));
    }
    if (around->most_smooth > 0 && !proof.has_cones) ZS_TRY(zs_leaf_certify_smooth(leaf, &proof, arena));
    for (int bisections = 0; bisections < 3 && isinf(leaf->error); bisections++) {
        bool is_crowded = false;
        const double error = error_after(&proof, bisections, &is_crowded);
        if (is_crowded && isfinite(proof.clearance))
            proof.clearance = fmin(proof.clearance, clearance_in_crowd(&proof, error));
        leaf->error = (float)(ZS_ROUNDED_UP * error);
        leaf->bisections = (uint8_t)bisections;
    }
    leaf->flat = isinf(leaf->error) ? 0 : flat;
    leaf->is_all_inside = proof.has_crack && isfinite(leaf->error);
    leaf->clearance = (float)proof.clearance;
    return ZS_OK;
}
