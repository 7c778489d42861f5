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
 * Functions whose surfaces stay apart are treated apart. If p is within e of one's level, the others keep
 * their sides along any step that is short enough. */
#include "meshing/adaptive/leaves/leaves.h"
#include "svna/config.h"

enum { MOST_FUNCTIONS = 8, MOST_ATOMS = 16 };

/* Pays for the rounding of the few hundred operations here. Nothing is divided by less than LEAST_PIVOT,
 * which bounds how much an error can grow. */
#define ROUNDED_UP (1 + 0x1p-16)
#define LEAST_PIVOT 0x1p-10

/* The square of the radius of a ball that holds a tetrahedron of the unit cube, after each bisection. */
static const double ball[3] = {0.75, 0.5, 0.28125};

typedef struct function {
    uint32_t step;
    unsigned senses;
    vec normal;
    double steepness, slack;
    double curving, remainder, turn; /* e is curving times `ball`, plus the remainder. */
    double e;
    bool is_flat;
} function;

typedef struct leaf_proof {
    const zs_csg *csg;
    const zs_local *local;
    const zs_surroundings *around;
    function functions[MOST_FUNCTIONS];
    int count, function_of[MOST_ATOMS]; /* -1 for an atom that is left out */
} leaf_proof;

/* Bounds the largest eigenvalue, in size, of the Hessian after each symbol k is scaled by scale[k]. The bound
 * is the eighth root of the sum of their eighth powers, so it is at most 15% too large. */
static double hessian_norm(const zs_taylor *model, vec scale) {
    double m[3][3], largest = 0;
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        m[k][k] = 2 * model->square[k] * scale.at[k] * scale.at[k];
        m[i][j] = m[j][i] = model->cross[k] * scale.at[i] * scale.at[j];
        largest += fabs(m[k][k]) + fabs(m[i][j]);
    }
    if (largest < 0x1p-900) return 2 * largest;
    vec rows[3], squared[3];
    for (int i = 0; i < 3; i++) rows[i] = vec_scale(1 / largest, (vec){{m[i][0], m[i][1], m[i][2]}});
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) squared[i].at[j] = vec_dot(rows[i], rows[j]);
    double sum = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) sum += vec_dot(squared[i], squared[j]) * vec_dot(squared[i], squared[j]);
    return largest * sqrt(sqrt(sqrt(sum)));
}

/* Interpolating a quadratic on a simplex errs by at most half the Hessian's norm times the squared radius of
 * a ball around it. The model's own error counts once at the corners and once at p + s. */
static bool measure(function *g, const zs_surroundings *around) {
    const zs_taylor *model = &around->models[g->step];
    if (model->range.flags & (SVNA_MAYBE_UNDEFINED | SVNA_MAYBE_JUMPS)) return false;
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
    g->curving = hessian_norm(model, per_side) / 2 / g->steepness;
    g->turn = hessian_norm(model, per_length) * vec_length(around->half) / g->steepness;
    g->is_flat = model->err + zs_taylor_bend(model) < 0x1p-36 * g->steepness;
    return true;
}

/* A gate whose error is within its play may be taken to be exact, so it needs no place in the proof. */
static bool is_within_play(const leaf_proof *proof, const zs_step *step, const zs_atom *atom) {
    const zs_taylor *model = &proof->around->models[step->in[0]];
    const double play = (double)proof->csg->steps.items[atom->function].play;
    if (!(play > 0) || model->range.flags) return false;
    vec gradient;
    for (int k = 0; k < 3; k++) gradient.at[k] = model->slope[k] / proof->around->half.at[k];
    return 2 * (model->err + zs_taylor_bend(model) + atom->slack) +
               vec_length(gradient) * proof->around->reach <
           play;
}

static bool list_functions(leaf_proof *proof) {
    const zs_local *local = proof->local;
    if (local->atom_count > MOST_ATOMS) return false;
    for (uint32_t i = 0; i < local->first_atom;
         i++) /* After an overflow, a corner's value may be outside its model. */
        if (!zs_is_bounded(proof->around->models[i].range)) return false;
    for (uint32_t i = 0; i < local->atom_count; i++) {
        const zs_step *step = &local->steps[local->first_atom + i];
        proof->function_of[i] = -1;
        if (is_within_play(proof, step, zs_local_atom(proof->csg, local, i))) continue;
        int j = 0;
        while (j < proof->count && proof->functions[j].step != step->in[0]) j++;
        if (j == MOST_FUNCTIONS) return false;
        if (j == proof->count) proof->functions[proof->count++] = (function){.step = step->in[0]};
        function *g = &proof->functions[proof->function_of[i] = j];
        g->senses |= step->senses;
        g->slack = fmax(g->slack, zs_local_atom(proof->csg, local, i)->slack);
    }
    for (int j = 0; j < proof->count; j++)
        if (!measure(&proof->functions[j], proof->around)) return false;
    return true;
}

/* The distance along the best direction found that gains each need, or infinity. The direction is that of the
 * point nearest 0 in the hull of normal / need, by Gilbert's algorithm. Any direction would be sound. */
static double push_length(const vec *normals, const double *needs, int count) {
    vec points[MOST_FUNCTIONS];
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
static double step_length(const leaf_proof *proof, unsigned group, unsigned exact, double limit) {
    vec normals[MOST_FUNCTIONS], basis[3];
    double needs[MOST_FUNCTIONS], first = 0, volume = 1;
    int rank = 0, count = 0;
    for (int j = 0; j < proof->count; j++) {
        const function *g = &proof->functions[j];
        if (!(exact >> j & 1)) continue;
        if (rank == 3) return INFINITY;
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
        const function *g = &proof->functions[j];
        if (!((group & ~exact) >> j & 1)) continue;
        vec rest = vec_scale(g->senses == 1 ? 1 : -1, g->normal);
        for (int i = 0; i < rank; i++) rest = vec_step(rest, -vec_dot(rest, basis[i]), basis[i]);
        normals[count] = rest;
        needs[count++] = g->e + g->turn * limit + first;
    }
    return ROUNDED_UP * (first + (count ? push_length(normals, needs, count) : 0));
}

static double group_error(const leaf_proof *proof, unsigned group, double limit) {
    unsigned two_sided = 0;
    for (int j = 0; j < proof->count; j++) two_sided |= (unsigned)(proof->functions[j].senses == 3) << j;
    const double all_exact = step_length(proof, group, group, limit);
    if (!(group & (group - 1)) || !(group & ~two_sided)) return all_exact;
    return fmin(all_exact, step_length(proof, group, group & two_sided, limit));
}

/* Whether no point of the leaf is near the levels of both atoms. A function is near if a step of that length
 * might give it another side than its interpolant has. Both are then small, and so is their difference. */
static bool are_apart(const leaf_proof *proof, uint32_t a, uint32_t b, double limit) {
    const function *g = &proof->functions[proof->function_of[a]],
                   *h = &proof->functions[proof->function_of[b]];
    const double to_g = 1 / g->steepness, to_h = (vec_dot(g->normal, h->normal) < 0 ? 1 : -1) / h->steepness;
    zs_taylor gap;
    zs_taylor_combine(&gap, to_g, &proof->around->models[g->step], to_h, &proof->around->models[h->step]);
    const double at_levels = to_g * zs_local_atom(proof->csg, proof->local, a)->level +
                             to_h * zs_local_atom(proof->csg, proof->local, b)->level;
    const double near = ROUNDED_UP * (g->e + h->e + (2 + g->turn + h->turn) * limit);
    return gap.range.lo > at_levels + near || gap.range.hi < at_levels - near;
}

static double error_in_groups(const leaf_proof *proof, double limit) {
    unsigned groups[MOST_FUNCTIONS];
    for (int j = 0; j < proof->count; j++) groups[j] = 1u << j;
    for (uint32_t a = 0; a < proof->local->atom_count; a++)
        for (uint32_t b = 0; b < a; b++) {
            if (proof->function_of[a] < 0 || proof->function_of[b] < 0) continue;
            const unsigned first = groups[proof->function_of[a]], second = groups[proof->function_of[b]];
            if (first == second || are_apart(proof, a, b, limit)) continue;
            for (int j = 0; j < proof->count; j++)
                if ((first | second) >> j & 1) groups[j] = first | second;
        }
    double error = 0;
    for (int j = 0; j < proof->count; j++)
        if (__builtin_ctz(groups[j]) == j) error = fmax(error, group_error(proof, groups[j], limit));
    return error;
}

/* Returns infinity if there is no proof. Where surfaces had to be told apart, *is_crowded is set. */
static double error_after(leaf_proof *proof, int bisections, bool *is_crowded) {
    const double reach = proof->around->reach;
    double largest = 0;
    for (int j = 0; j < proof->count; j++) {
        function *g = &proof->functions[j];
        g->e = g->curving * ball[bisections] + g->remainder;
        largest = fmax(largest, g->e);
    }
    if (largest > reach) return INFINITY;
    double error = group_error(proof, (1u << proof->count) - 1, reach);
    if (error <= reach || proof->count == 1) return error <= reach ? error : (double)INFINITY;
    error = error_in_groups(proof, reach);
    if (error <= reach) return error;
    *is_crowded = true;
    const double limit = 1.25 * largest;
    error = limit < reach ? error_in_groups(proof, limit) : (double)INFINITY;
    return error <= limit ? error : (double)INFINITY;
}

bool zs_leaf_certify(zs_leaf *leaf, const zs_csg *f, const zs_surroundings *around) {
    leaf_proof proof = {.csg = f, .local = leaf->local, .around = around};
    if (!list_functions(&proof)) return false;
    double error = INFINITY, clearance = INFINITY;
    bool is_crowded = false;
    for (int bisections = 0; bisections < 3 && isinf(error); bisections++) {
        is_crowded = false;
        error = error_after(&proof, bisections, &is_crowded);
        leaf->bisections = (uint8_t)bisections;
    }
    if (isinf(error)) return false;
    leaf->flat = 0;
    for (uint32_t i = 0; i < leaf->local->atom_count; i++) {
        if (proof.function_of[i] < 0) continue;
        const function *g = &proof.functions[proof.function_of[i]];
        leaf->flat |= (uint32_t)g->is_flat << i;
        if (g->is_flat) continue;
        const double radius = vec_length(around->half) / g->turn;
        clearance =
            fmin(clearance, fmin(radius / 8, zs_local_atom(f, leaf->local, i)->spacing / g->steepness / 3));
        if (is_crowded) clearance = fmin(clearance, 2 * error);
    }
    leaf->error = (float)(ROUNDED_UP * error);
    leaf->clearance = (float)clearance;
    return true;
}
