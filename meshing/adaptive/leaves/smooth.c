/* Gives a gauge to a leaf in which the surface is smooth. Its raw triangles are then thinned out and centred
 * before their errors are measured, so they may start with nearly the whole tolerance.
 *
 * The interpolant of each function is within e of it. So the gauge's own steps, of e in its scale, make the
 * true atoms say what the approximation says. That is the proof of the leaf's error: see certify.c. */
#include "meshing/adaptive/leaves/proof.h"

/* The least share of its steepness at which a function must rise along the gauge's direction. */
#define LEAST_GAIN 0.3

/* Shares of the greatest error: for the raw triangles, and for a pad, which no edit can win back. */
#define RAW_ERROR 0.9
#define MOST_PAD 0.35

/* An atom's function less its level, times `sign`, in the scale of the box. */
static zs_quadric quadric_of(const zs_leaf_proof *proof, uint32_t atom, double sign) {
    const zs_leaf_function *g = &proof->functions[proof->function_of[atom]];
    const zs_taylor *model = g->model;
    const double level = zs_local_atom(proof->csg, proof->local, atom)->level, *half = proof->around->half.at;
    const double rounding =
        0x1p-30 * (zs_width(model->range) + zs_taylor_bend(model)) + 0x1p-50 * fabs(level);
    zs_quadric q = {sign * (model->centre - level), model->err + g->slack + rounding,
                    .atom = (uint32_t)proof->local->steps[proof->local->first_atom + atom].integer};
    for (int k = 0; k < 3; k++) {
        q.slope.at[k] = sign * model->slope[k] / half[k];
        q.square.at[k] = sign * model->square[k] / (half[k] * half[k]);
        q.cross.at[k] = sign * model->cross[k] / (half[(k + 1) % 3] * half[(k + 2) % 3]);
    }
    return q;
}

/* The least derivative along a direction, at offsets up to `extent` along each axis. */
static double least_rise(const zs_quadric *q, vec direction, vec extent) {
    const double *u = direction.at;
    double rise = vec_dot(q->slope, direction);
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        rise -=
            extent.at[k] * fabs(2 * q->square.at[k] * u[k] + q->cross.at[j] * u[i] + q->cross.at[i] * u[j]);
    }
    return rise / ZS_ROUNDED_UP;
}

static void scale(zs_quadric *q, double factor) {
    *q = (zs_quadric){factor * q->value,           factor * q->pad,
                      vec_scale(factor, q->slope), vec_scale(factor, q->square),
                      vec_scale(factor, q->cross), q->atom};
}

/* Evaluates the expression for all sets of the gauge's atoms at once, a bit for each. A gate may always be
 * taken to let its blend through: see lift.c. */
static uint16_t truth_of(const zs_leaf_proof *proof, uint32_t *truths) {
    const zs_local *local = proof->local;
    for (uint32_t i = 0, listed = 0; i < local->atom_count; i++) {
        uint32_t *truth = &truths[local->first_atom + i];
        if (proof->function_of[i] >= 0)
            *truth = local->steps[local->first_atom + i].senses == 1 ? zs_table_column(listed++)
                                                                     : ~zs_table_column(listed++);
        else
            *truth =
                proof->csg->steps.items[zs_local_atom(proof->csg, local, i)->function].play > 0 ? 0xffff : 0;
    }
    return (uint16_t)zs_local_holds(local, truths);
}

/* The mean of the outward normals, or 0 unless all atoms are used in one sense and have nearly that normal.
 */
static vec common_direction(const zs_leaf_proof *proof) {
    vec sum = {{0}};
    for (const zs_leaf_function *g = proof->functions; g < proof->functions + proof->count; g++) {
        const double sign = g->senses == 1 ? 1 : -1;
        if (g->senses == 3 || sign * vec_dot(g->normal, vec_unit(sum)) < (g == proof->functions ? 0 : 0.85))
            return (vec){{0}};
        sum = vec_step(sum, sign, g->normal);
    }
    return vec_unit(sum);
}

/* Levels of one function count as apart, since a step can give the function any value. Gates are not known
 * well enough to tell which side of them a triangle is on. */
static bool are_all_apart(zs_leaf_proof *proof, double most) {
    for (int j = 0; j < proof->count; j++) proof->functions[j].e = most * (1 + proof->functions[j].turn);
    for (uint32_t a = 0; a < proof->local->atom_count; a++) {
        if (proof->function_of[a] < 0 || proof->functions[proof->function_of[a]].may_jump) return false;
        for (uint32_t b = 0; b < a; b++)
            if (proof->function_of[a] != proof->function_of[b] &&
                !zs_leaf_atoms_are_apart(proof, a, b, proof->around->reach))
                return false;
    }
    return true;
}

zs_status zs_leaf_certify_smooth(zs_leaf *leaf, zs_leaf_proof *proof, zs_arena *arena) {
    const zs_surroundings *around = proof->around;
    const double most = fmin(around->most_smooth, proof->clearance);
    const vec common = common_direction(proof);
    const bool is_apart = vec_square(common) == 0;
    vec extent = vec_scale(0.5, around->sides);
    for (int k = 0; k < 3; k++)
        extent.at[k] += around->reach + fabs(around->middle.at[k] - around->centre.at[k]);
    zs_quadric quadrics[ZS_MOST_GAUGE_ATOMS];
    double errors[3] = {0};
    int count = 0;
    for (uint32_t i = 0; i < proof->local->atom_count; i++) {
        if (proof->function_of[i] < 0) continue;
        const zs_leaf_function *g = &proof->functions[proof->function_of[i]];
        if (count == ZS_MOST_GAUGE_ATOMS || g->remainder > most) return ZS_OK;
        zs_quadric *q = &quadrics[count++];
        *q = quadric_of(proof, i, is_apart || g->senses == 1 ? 1 : -1);
        const double rise = least_rise(q, is_apart ? g->normal : common, extent);
        if (!(rise > LEAST_GAIN * g->steepness)) return ZS_OK;
        scale(q, 1 / rise);
        if (q->pad > MOST_PAD * most) return ZS_OK;
        for (int k = 0; k < 3; k++)
            errors[k] = fmax(errors[k], (g->sags[k] + g->remainder) * g->steepness / rise);
    }
    int bisections = 0;
    while (bisections < 3 && !(errors[bisections] <= RAW_ERROR * most)) bisections++;
    if (!count || bisections == 3 || (is_apart && !are_all_apart(proof, most))) return ZS_OK;

    zs_gauge *gauge = zs_arena_take(arena, sizeof *gauge + (size_t)count * sizeof *quadrics);
    if (!gauge) return ZS_FAIL_MEMORY();
    *gauge = (zs_gauge){around->centre,
                        around->middle,
                        vec_scale(0.5, around->sides),
                        around->reach / ZS_ROUNDED_UP,
                        most,
                        count,
                        is_apart,
                        is_apart ? 0 : truth_of(proof, around->scratch)};
    for (int i = 0; i < count; i++) gauge->quadrics[i] = quadrics[i];
    if (!is_apart && (gauge->truth & 1 || !(gauge->truth >> ((1 << count) - 1) & 1))) return ZS_OK;
    leaf->gauge = gauge;
    leaf->bisections = (uint8_t)bisections;
    leaf->error = (float)(ZS_ROUNDED_UP * errors[bisections]);
    return ZS_OK;
}
