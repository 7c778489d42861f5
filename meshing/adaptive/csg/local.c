#include "meshing/adaptive/csg/local.h"

#include <string.h>

#include "geometry/eval/box.h"
#include "meshing/adaptive/csg/polyhedra.h"
#include "svna/config.h"

enum { MOST_JUMPS = 3, DIRECT_COST = 60 };

zs_status zs_workspace_init(zs_workspace *w, const zs_csg *f) {
    const size_t count = f->steps.count;
    *w = (zs_workspace){.models = calloc(2 * count, sizeof *w->models),
                        .numbers = calloc(count, sizeof *w->numbers),
                        .samples = calloc(f->graph->data_count ? ZS_RECENT_SAMPLES : 1, sizeof *w->samples),
                        .targets = calloc(2 * count, sizeof *w->targets),
                        .steps = calloc(2 * count, sizeof *w->steps),
                        .draft = calloc(1, sizeof *w->draft + count * sizeof *w->steps)};
    if (!w->draft || !w->models || !w->numbers || !w->samples || !w->targets || !w->steps)
        return ZS_FAIL_MEMORY();
    w->branch_models = w->models + count;
    w->places = w->targets + count;
    w->branch_steps = w->steps + count;
    return ZS_OK;
}

void zs_workspace_release(zs_workspace *w) {
    free(w->models);
    free(w->numbers);
    free(w->samples);
    free(w->targets);
    free(w->steps);
    free(w->draft);
    zs_arena_release(&w->arena);
}

/* ---- Narrowing. A step's target is the step that replaces it, or for a Boolean step the literal. ---- */

static uint32_t decide_atom(const zs_workspace *w, const zs_atom *atom, zs_enclosure range,
                            uint32_t undecided) {
    const double slack = w->ignores_margins ? atom->spread : atom->slack;
    if (range.flags & SVNA_NOWHERE_DEFINED || range.lo > atom->level + slack) return ZS_FALSE;
    return !(range.flags & SVNA_MAYBE_UNDEFINED) && range.hi < atom->level - slack ? ZS_TRUE : undecided;
}

/* Where a corner has become one of its operands, and that is a plane, its atom adds nothing to the plane's
 * own, beside which it always stands. So it may be taken to hold, if its margin keeps it out of the plane's
 * way. */
static bool is_needless(const zs_csg *f, const zs_atom *atom, const zs_step *function, const zs_taylor *model,
                        vec half) {
    if (!atom->is_corner || function->op == ZS_STEP_CORNER || model->range.flags) return false;
    vec gradient;
    for (int k = 0; k < 3; k++) gradient.at[k] = model->slope[k] / half.at[k];
    const double steepness = vec_length(gradient);
    return model->err + zs_taylor_bend(model) < 0x1p-36 * steepness && f->plane_margin > 0 &&
           (atom->bias - 1) * atom->margin > 1.1 * f->plane_margin * steepness;
}

/* A box that no facet meets is on the side of its centre. That says nothing of an interpolant, so it serves
 * only an exact atom, or any before it has a margin. */
static uint32_t decide_by_facets(const zs_csg *f, const zs_atom *atom, const zs_step *function, vec centre,
                                 vec half, uint32_t undecided) {
    if (!atom->polyhedron || (!atom->is_exact && (atom->level != 0 || atom->margin > 0))) return undecided;
    zs_facet_search search;
    zs_facet_search_start(&search, f, atom->polyhedron, centre, half);
    if (zs_facet_search_next(&search)) return undecided;
    zs_enclosure point[3];
    for (int k = 0; k < 3; k++) {
        const zs_linear *axis = &atom->polyhedron->axes[k];
        point[k] = zs_point(vec_dot(axis->normal, centre) + axis->offset);
    }
    const zs_enclosure value = zs_graph_enclose(f->graph, ZS_OP_SAMPLE, point, function->integer);
    return value.hi < 0 ? ZS_TRUE : value.lo > 0 ? ZS_FALSE : undecided;
}

static uint32_t target_of(const zs_workspace *w, uint32_t literal) {
    return w->targets[literal / 2] ^ literal % 2;
}

static uint32_t conjoin(uint32_t a, uint32_t b, uint32_t otherwise) {
    return a == ZS_FALSE || b == ZS_TRUE || a == b ? a : b == ZS_FALSE || a == ZS_TRUE ? b : otherwise;
}

/* A model that spans a jump says little. So an atom is also decided if it has one value for every choice
 * among the branches of the first few steps that jump. The branches that a point takes are among those
 * choices. */
static void decide_by_branches(const zs_csg *f, const zs_local *local, vec centre, vec half,
                               zs_workspace *w) {
    uint32_t *verdicts = w->places;
    for (unsigned choice = 0, choices = 1; choice < choices; choice++) {
        unsigned jumps = 0;
        memcpy(w->branch_steps, w->steps, local->first_atom * sizeof *w->steps);
        for (uint32_t i = 0; i < local->first_atom; i++) {
            if (w->targets[i] != i) continue;
            if (jumps < MOST_JUMPS &&
                zs_step_enclose_branch(w->branch_steps, i, choice >> jumps & 1, w->branch_models))
                jumps++;
            else
                (void)zs_step_enclose(f, w->branch_steps, i, centre, half, w->branch_models);
        }
        if (1u << jumps > choices) choices = 1u << jumps;
        for (uint32_t i = local->first_atom; i < local->first_atom + local->atom_count; i++) {
            const uint32_t verdict = decide_atom(w, &f->atoms.items[w->steps[i].integer],
                                                 w->branch_models[w->steps[i].in[0]].range, 2 * i);
            verdicts[i] = !choice || verdicts[i] == verdict ? verdict : 2 * i;
        }
    }
    for (uint32_t i = local->first_atom; i < local->first_atom + local->atom_count; i++)
        if (verdicts[i] >= ZS_TRUE) w->targets[i] = verdicts[i];
}

uint32_t zs_local_classify(const zs_csg *f, const zs_local *local, vec centre, vec half, zs_workspace *w) {
    const uint32_t first_conjunction = local->first_atom + local->atom_count;
    bool may_jump = false;
    memcpy(w->steps, local->steps, local->count * sizeof *w->steps);
    for (uint32_t i = 0; i < first_conjunction; i++) {
        zs_step *step = &w->steps[i];
        for (int k = 0; k < 3 && zs_step_has_operands(step); k++) step->in[k] = w->targets[step->in[k]];
        if (i < local->first_atom) {
            w->targets[i] = zs_step_enclose(f, w->steps, i, centre, half, w->models);
        } else {
            w->targets[i] =
                decide_atom(w, &f->atoms.items[step->integer], w->models[step->in[0]].range, 2 * i);
            if (w->targets[i] < ZS_TRUE && is_needless(f, &f->atoms.items[step->integer],
                                                       &w->steps[step->in[0]], &w->models[step->in[0]], half))
                w->targets[i] = ZS_TRUE;
            if (w->targets[i] < ZS_TRUE)
                w->targets[i] = decide_by_facets(f, &f->atoms.items[step->integer], &w->steps[step->in[0]],
                                                 centre, half, 2 * i);
            may_jump |= w->targets[i] < ZS_TRUE && w->models[step->in[0]].range.flags & SVNA_MAYBE_JUMPS;
        }
    }
    if (may_jump) decide_by_branches(f, local, centre, half, w);
    for (uint32_t i = first_conjunction; i < local->count; i++) {
        zs_step *step = &w->steps[i];
        const uint32_t a = step->in[0] = step->in[2] = target_of(w, step->in[0]);
        const uint32_t b = step->in[1] = target_of(w, step->in[1]);
        w->targets[i] = conjoin(a, b, 2 * i);
    }
    return target_of(w, local->solid);
}

bool zs_local_is_decided_within(const zs_csg *f, const zs_local *local, vec centre, vec half,
                                zs_workspace *w) {
    for (uint32_t i = local->first_atom; i < local->count; i++) {
        const zs_step *step = &local->steps[i];
        w->targets[i] =
            step->op == ZS_STEP_AND
                ? conjoin(target_of(w, step->in[0]), target_of(w, step->in[1]), 2 * i)
                : decide_atom(w, &f->atoms.items[step->integer],
                              zs_taylor_range_within(&w->models[step->in[0]], centre.at, half.at), 2 * i);
    }
    return target_of(w, local->solid) >= ZS_TRUE;
}

static int kind_of(const zs_step *step) {
    return step->op < ZS_STEP_ATOM ? 0 : step->op == ZS_STEP_ATOM ? 1 : 2;
}

/* Gives a sense to each of the workspace's steps that the literal needs, and counts those of each kind. */
static void mark_used(zs_step *steps, uint32_t count, uint32_t solid, uint32_t counts[3]) {
    for (uint32_t i = 0; i < count; i++) steps[i].senses = 0;
    steps[solid / 2].senses = (uint8_t)(1u << solid % 2);
    for (uint32_t i = count; i-- > 0;) {
        const unsigned senses = steps[i].senses, swapped = (senses >> 1 | senses << 1) & 3;
        if (!senses) continue;
        counts[kind_of(&steps[i])]++;
        for (int k = 0; k < 3 && zs_step_has_operands(&steps[i]); k++) {
            const uint32_t in = steps[i].in[k];
            if (steps[i].op == ZS_STEP_AND)
                steps[in / 2].senses |= in % 2 ? swapped : senses;
            else
                steps[in].senses = 1;
        }
    }
}

/* Copies the marked steps, and moves their models along with them. */
static zs_status gather(const zs_local **out, zs_workspace *w, uint32_t count, uint32_t solid,
                        const uint32_t counts[3]) {
    const uint32_t total = counts[0] + counts[1] + counts[2];
    zs_local *local = w->draft;
    uint64_t hash = solid, cost = 0;
    uint32_t next[3] = {0, counts[0], counts[0] + counts[1]};
    for (uint32_t i = 0; i < count; i++) {
        zs_step step = w->steps[i];
        if (!step.senses) continue;
        const uint32_t place = w->places[i] = next[kind_of(&step)]++;
        for (int k = 0; k < 3 && zs_step_has_operands(&step); k++)
            step.in[k] = step.op == ZS_STEP_AND ? 2 * w->places[step.in[k] / 2] + step.in[k] % 2
                                                : w->places[step.in[k]];
        local->steps[place] = step;
        hash = (hash ^ step.in[0] ^ (uint64_t)step.op << 20 ^ (uint64_t)(uint32_t)step.integer << 28) *
               0x9e3779b97f4a7c15u;
        cost += step.op == ZS_STEP_DIRECT ? DIRECT_COST : step.op < ZS_OP_COUNT ? zs_taylor_cost(step.op) : 1;
        if (place < counts[0] && place != i) w->models[place] = w->models[i];
    }
    local->count = total;
    local->first_atom = counts[0];
    local->atom_count = counts[1];
    local->solid = 2 * w->places[solid / 2] + solid % 2;
    local->cost = (uint32_t)(cost < UINT32_MAX ? cost : UINT32_MAX);
    const size_t size = sizeof *local + total * sizeof *local->steps;
    const zs_local **recent = &w->recent[(hash >> 40) % ZS_RECENT_LOCALS];
    if (!*recent || (*recent)->count != total || memcmp(*recent, local, size) != 0) {
        zs_local *copy = zs_arena_take(&w->arena, size);
        if (!copy) return ZS_FAIL_MEMORY();
        *recent = memcpy(copy, local, size);
    }
    *out = *recent;
    return ZS_OK;
}

zs_status zs_local_narrow(const zs_local **out, const zs_local *local, zs_workspace *w) {
    const uint32_t solid = target_of(w, local->solid);
    uint32_t counts[3] = {0};
    mark_used(w->steps, local->count, solid, counts);
    *out = local;
    if (counts[0] + counts[1] + counts[2] == local->count) return ZS_OK;
    return gather(out, w, local->count, solid, counts);
}

zs_status zs_local_of_csg(const zs_local **out, const zs_csg *f, zs_workspace *w) {
    *out = NULL;
    if (f->solid == ZS_FALSE) return ZS_OK;
    uint32_t counts[3] = {0};
    memcpy(w->steps, f->steps.items, f->steps.count * sizeof *w->steps);
    mark_used(w->steps, f->steps.count, f->solid, counts);
    return gather(out, w, f->steps.count, f->solid, counts);
}
