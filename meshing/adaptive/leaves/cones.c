/* Brings the atoms of polyhedra into the proof of certify.c. Such an atom has several normals, which all
 * become functions that can only be pushed.
 *
 * The exact atom's facets near the leaf fall into cones, each within its `turn` of one normal. A step that
 * rises along all of those can only leave the polyhedron, and never enters it. So if it gains more than the
 * shift, a point outside the shifted polyhedron ends outside the true one, and likewise for inside. With one
 * cone, the surface is the zeros of a function whose gradient is within the cone's tangent of its normal.
 *
 * An atom with planes is within their error of a combination of them, and so are the values at the corners.
 * In a tetrahedron, each two planes keep one order up to a width. A cycle among those orders makes its planes
 * agree to a width for each of its other steps. So with k planes, the combination and its interpolant are
 * both within k - 1 widths of one plane. */
#include "meshing/adaptive/leaves/proof.h"

enum { MOST_CONES = 8, MOST_FACETS = 160, MOST_FACETS_ALONE = 4000 };

/* Up to this chord, the tangent of an angle is less than 1.03 times its chord. */
#define WIDEST_CONE 0.2

static zs_leaf_function *add_function(zs_leaf_proof *proof, uint32_t atom, vec normal, double error) {
    if (proof->count == ZS_MOST_PROOF_FUNCTIONS) return NULL;
    const zs_step *step = &proof->local->steps[proof->local->first_atom + atom];
    const zs_polyhedron *p = zs_local_atom(proof->csg, proof->local, atom)->polyhedron;
    if (proof->function_of[atom] < 0) proof->function_of[atom] = proof->count;
    zs_leaf_function *first = &proof->functions[proof->function_of[atom]],
                     *g = &proof->functions[proof->count];
    *g = (zs_leaf_function){&proof->around->models[step->in[0]],
                            step->senses,
                            normal,
                            p->steepness,
                            .remainder = error,
                            .radius = INFINITY,
                            .has_cones = true};
    first->companions |= 1u << proof->count++;
    first->may_jump = g->may_jump = g != first;
    return g;
}

/* The quadratic terms are bounded on the surroundings, and the search looks a little beyond those. */
static void include_facet(zs_leaf_function *g, const zs_surroundings *around, const zs_facet_search *search) {
    const double bend = 1.25 * zs_taylor_bend(g->model);
    for (int i = 0; i < search->count; i++) {
        double value = g->model->centre;
        for (int k = 0; k < 3; k++)
            value +=
                g->model->slope[k] * (search->corners[i].at[k] - around->centre.at[k]) / around->half.at[k];
        g->on_facets.lo = fmin(g->on_facets.lo, value - bend);
        g->on_facets.hi = fmax(g->on_facets.hi, value + bend);
    }
}

/* A leaf is refused if it has so many facets that clipping would be slow. */
static bool add_facets(zs_leaf_proof *proof, uint32_t atom) {
    const zs_surroundings *around = proof->around;
    const int first = proof->count;
    const bool is_alone = proof->local->atom_count == 1;
    zs_facet_search search;
    zs_facet_search_start(&search, proof->csg, zs_local_atom(proof->csg, proof->local, atom)->polyhedron,
                          around->centre, around->half);
    for (int j = 0; j < first; j++) proof->functions[j].on_facets = (zs_span){INFINITY, -INFINITY};
    for (int count = 0; zs_facet_search_next(&search); count++) {
        if (count == (is_alone ? MOST_FACETS_ALONE : MOST_FACETS) &&
            vec_length(around->sides) > 64 * around->most)
            return false;
        const zs_polyhedron *p = search.polyhedron;
        const vec normal = p->normals[search.facet];
        zs_leaf_function *g = proof->functions;
        for (; g < proof->functions + first; g++)
            if (!g->has_cones) include_facet(g, around, &search);
        if (is_alone && proof->count) continue;
        while (g < proof->functions + proof->count && vec_length(vec_sub(g->normal, normal)) > WIDEST_CONE)
            g++;
        if (g == proof->functions + proof->count &&
            (proof->count == first + MOST_CONES ||
             !add_function(proof, atom, normal, 2 * vec_length(proof->csg->shift) + p->seam)))
            return false;
        const double chord =
            vec_length(vec_sub(g->normal, normal)) + 4 * p->blur / (double)p->heights[search.facet];
        if (!is_alone && !(chord < 1.2 * WIDEST_CONE)) return false;
        if (!is_alone) g->turn = fmax(g->turn, 1.03 * chord);
    }
    return true;
}

/* Whether the solid, in the hairline between two flush faces, is as it is on one side of them or the other,
 * whatever the other atoms say. Both half-spaces hold there if they overlap, and otherwise neither does. */
static bool is_hairline_harmless(const zs_leaf_proof *proof, uint32_t a, uint32_t b, bool overlaps) {
    const zs_local *local = proof->local;
    uint32_t *truths = proof->around->scratch, solid[3];
    for (int state = 0; state < 3; state++) {
        for (uint32_t i = 0, others = 0; i < local->atom_count; i++) {
            const bool is_within = state == 2 ? overlaps : (i == a) == state;
            const bool holds = is_within == (local->steps[local->first_atom + i].senses == 1);
            truths[local->first_atom + i] = i != a && i != b ? zs_table_column(others++)
                                            : holds          ? UINT32_MAX
                                                             : 0;
        }
        solid[state] = zs_local_holds(local, truths);
    }
    return !((solid[2] ^ solid[0]) & (solid[2] ^ solid[1]));
}

/* Facets that lie in another atom's plane, and face it, cannot be pushed together with it. But beside the
 * hairline they have the sides that the plane's function gives them, so that one function serves both atoms.
 * If the hairline would be a crack, the leaf asks for the plane's margin on its outside. */
static void join_flush_faces(zs_leaf_proof *proof, uint32_t exact) {
    const zs_local *local = proof->local;
    const int first = proof->function_of[exact];
    const zs_leaf_function *facets = &proof->functions[first];
    for (uint32_t i = 0; i < local->atom_count && local->atom_count <= ZS_TABLE_ATOMS + 2; i++) {
        if (i == exact || proof->function_of[i] < 0 || first != proof->count - 1) continue;
        zs_leaf_function *g = &proof->functions[proof->function_of[i]];
        const zs_atom *atom = zs_local_atom(proof->csg, local, i);
        const unsigned senses = local->steps[local->first_atom + i].senses;
        const double sign = senses == 1 ? 1 : -1, near = atom->margin / 4;
        if (!g->is_flat || senses == 3 ||
            !(g->on_facets.lo > atom->level - near && g->on_facets.hi < atom->level + near) ||
            sign * (facets->senses == 1 ? 1 : -1) * vec_dot(g->normal, facets->normal) > -0.9)
            continue;
        const bool overlaps = sign * atom->bias > 1;
        /* The plane's half-space must end clearly on its side of the shifted facets. */
        if (fabs(atom->bias - sign) * atom->margin < near + g->steepness * vec_length(proof->csg->shift))
            continue;
        if (!is_hairline_harmless(proof, exact, i, overlaps)) {
            if (overlaps || !proof->around->may_mend) continue;
            proof->has_crack = true;
        }
        g->senses = 3;
        g->remainder += facets->remainder + 2 * near / g->steepness;
        proof->function_of[exact] = proof->function_of[i];
        proof->levels[exact] = atom->level;
        proof->count--;
    }
}

/* A plane that stays far from the level keeps its side, and needs no place in the proof. */
static bool add_planes(zs_leaf_proof *proof, uint32_t index) {
    const zs_surroundings *around = proof->around;
    const zs_planes *planes = around->planes;
    const zs_atom *atom = zs_local_atom(proof->csg, proof->local, index);
    const double error = 2 * (zs_planes_error(planes) + (planes->count - 1) * planes->width +
                              atom->slack / planes->polyhedron->steepness);
    for (const zs_tangent *plane = planes->items; plane < planes->items + planes->count; plane++) {
        double gap = fabs(zs_tangent_at(plane, around->centre) - atom->level / planes->polyhedron->steepness);
        for (int k = 0; k < 3; k++) gap -= fabs(plane->normal.at[k]) * around->half.at[k];
        if (gap <= ZS_ROUNDED_UP * error && !add_function(proof, index, plane->normal, error)) return false;
    }
    return true;
}

bool zs_leaf_add_cones(zs_leaf_proof *proof) {
    const uint32_t exact = zs_local_exact_atom(proof->csg, proof->local);
    for (uint32_t i = 0; i < proof->local->atom_count; i++) {
        if (i == exact || !zs_leaf_atom_has_cones(proof, i)) continue;
        if (zs_local_atom(proof->csg, proof->local, i)->is_exact || !add_planes(proof, i)) return false;
    }
    if (exact != ZS_NONE && !add_facets(proof, exact)) return false;
    if (exact != ZS_NONE && proof->function_of[exact] >= 0) join_flush_faces(proof, exact);
    return true;
}

/* A point that is near one atom is within e + limit of its surface, and a step adds another limit. So two
 * levels of a polyhedron's function are apart if it cannot change by their difference over such a distance.
 */
bool zs_leaf_cones_are_apart(const zs_leaf_proof *proof, uint32_t a, uint32_t b, double limit) {
    const zs_leaf_function *g = &proof->functions[proof->function_of[a]],
                           *h = &proof->functions[proof->function_of[b]];
    if (!g->has_cones) return zs_leaf_cones_are_apart(proof, b, a, limit);
    if (g->model == h->model)
        return fabs(proof->levels[a] - proof->levels[b]) >
               ZS_ROUNDED_UP * fmax(g->steepness, h->steepness) * (g->e + h->e + 3 * limit);
    if (h->has_cones || !zs_local_atom(proof->csg, proof->local, a)->is_exact) return false;
    const double near = ZS_ROUNDED_UP * h->steepness * (h->e + (1 + h->turn) * (g->e + 2 * limit));
    return h->on_facets.lo > proof->levels[b] + near || h->on_facets.hi < proof->levels[b] - near;
}
