/* Lifts a min or a max out of a function, so that its crease comes to lie between two atoms. If g rises with
 * its operand, g(min(a, b)) is min(g(a), g(b)), and if it falls, that is a max. */
#include "meshing/adaptive/csg/csg.h"

/* Lifting through one operand copies the others, so their pieces multiply. */
enum { MOST_PRODUCT = 32, MOST_PIECES = 4096, MOST_DEPTH = 12 };

static bool is_blend(int op) {
    return op == ZS_OP_SMOOTH_MIN || op == ZS_OP_SMOOTH_MAX;
}

static int sign_of(const zs_csg *f, uint32_t step) {
    const zs_enclosure range = f->ranges.items[step];
    return range.lo > 0 ? 1 : range.hi < 0 ? -1 : 0;
}

/* 1 if a step rises with that operand throughout the box, -1 if it falls, and otherwise 0. */
static int direction(const zs_csg *f, const zs_step *step, int operand) {
    if (step->op == ZS_OP_ADD || is_blend(step->op)) return 1;
    if (step->op == ZS_OP_SUB) return operand ? -1 : 1;
    if (step->op == ZS_OP_NEG) return operand ? 0 : -1;
    if (step->op == ZS_OP_MUL || (step->op == ZS_OP_DIV && !operand)) return sign_of(f, step->in[!operand]);
    return 0;
}

/* A gate's play, after a step that rises or falls with it. */
static float play_through(const zs_csg *f, const zs_step *step, int operand) {
    const zs_enclosure other = f->ranges.items[step->in[!operand]];
    const double gain = step->op == ZS_OP_MUL   ? fmin(fabs(other.lo), fabs(other.hi))
                        : step->op == ZS_OP_DIV ? 1 / zs_magnitude(other)
                                                : 1;
    return (float)fmax(fmin(gain * (double)f->steps.items[step->in[operand]].play, 1e30), -1e30);
}

void zs_step_count_pieces(const zs_csg *f, zs_step *step) {
    const zs_step *in[2] = {&f->steps.items[step->in[0]], &f->steps.items[step->in[1]]};
    uint64_t pieces = 1;
    for (int k = 0; k < 2; k++) {
        const int rises = direction(f, step, k);
        if (rises) pieces *= in[k]->pieces;
        if (rises && in[k]->dip) step->dip = (int8_t)(rises * in[k]->dip);
        const float play = rises && !is_blend(step->op) ? (float)rises * play_through(f, step, k) : 0;
        if (fabsf(play) > fabsf(step->play)) step->play = play;
        step->has_creases |= rises && in[k]->has_creases;
    }
    if (is_blend(step->op) && step->integer && (in[0]->has_blend || in[1]->has_blend)) pieces = 1;
    step->has_blend = is_blend(step->op) || in[0]->has_blend || in[1]->has_blend;
    if (is_blend(step->op)) step->dip = (int8_t)(!step->integer ? 0 : step->op == ZS_OP_SMOOTH_MIN ? -1 : 1);
    if (is_blend(step->op) && !step->integer && step->has_creases)
        pieces = 2 + (uint64_t)in[0]->pieces + in[1]->pieces;
    if ((step->op == ZS_OP_MIN || step->op == ZS_OP_MAX) && !step->integer)
        pieces = in[0]->pieces + in[1]->pieces;
    else if (step->op == ZS_OP_MIN || step->op == ZS_OP_MAX)
        step->play = (float)((step->op == ZS_OP_MAX ? 0.49 : -0.49) * f->ranges.items[step->integer - 1].lo);
    if (step->op == ZS_OP_ABS && !step->may_jump) pieces = 2 * (uint64_t)in[0]->pieces;
    step->pieces = (uint16_t)(pieces < UINT16_MAX ? pieces : UINT16_MAX);
    step->has_creases |= pieces > 1 || step->op == ZS_OP_ABS || step->op == ZS_STEP_CORNER ||
                         step->op == ZS_STEP_SIGNED || step->op == ZS_OP_SELECT || step->op == ZS_OP_EXTEND;
}

static uint32_t binary(zs_csg *f, int op, uint32_t a, uint32_t b) {
    return zs_csg_step(f, op, a, b, a, 0);
}

static int opposite(int op) {
    return op == ZS_OP_MIN ? ZS_OP_MAX : ZS_OP_MIN;
}

/* A smooth minimum m is min(a, b, max(m, max(a, b) - k)). For if a and b are within k, the last term is at
 * most m, and otherwise m is the lesser of them. So m's own surface counts only where it blends, and each
 * operand keeps its creases elsewhere. The last term is the gate. Anything greater would do for its k, so it
 * gets 3 k / 2, and may then be off by k / 2 either way. The gate's max names k in its `integer`. */
static uint32_t expand_blend(zs_csg *f, zs_step step) {
    const int sharp = step.op == ZS_OP_SMOOTH_MIN ? ZS_OP_MIN : ZS_OP_MAX;
    const uint32_t a = step.in[0], b = step.in[1], k = step.in[2];
    const uint32_t blend = zs_csg_step(f, step.op, a, b, k, 1);
    const uint32_t farther = zs_csg_step(f, opposite(sharp), a, b, a, 1 + (int32_t)k);
    const uint32_t gate = binary(f, sharp == ZS_OP_MIN ? ZS_OP_SUB : ZS_OP_ADD, farther,
                                 binary(f, ZS_OP_MUL, k, zs_csg_constant(f, zs_point(1.5))));
    const uint32_t gated = binary(f, opposite(sharp), blend, gate);
    return binary(f, sharp, binary(f, sharp, a, b), gated);
}

/* The step with another operand. The blend with each single piece is expanded, so that it drops out far from
 * that piece. */
static uint32_t with_operand(zs_csg *f, zs_step step, int operand, uint32_t replacement) {
    step.in[operand] = replacement;
    if (is_blend(step.op))
        return f->steps.items[replacement].pieces > 1
                   ? zs_csg_step(f, step.op, step.in[0], step.in[1], step.in[2], 1)
                   : expand_blend(f, step);
    return binary(f, step.op, step.in[0], step.op == ZS_OP_NEG ? replacement : step.in[1]);
}

static bool lift(zs_csg *f, uint32_t index, int depth, uint32_t *lifted) {
    const zs_step step = f->steps.items[index];
    if (f->status != ZS_OK || step.pieces < 2 || f->ranges.items[index].flags || depth == MOST_DEPTH)
        return false;
    *lifted = index;
    if (step.op == ZS_OP_ABS)
        *lifted = binary(f, ZS_OP_MAX, step.in[0], binary(f, ZS_OP_NEG, step.in[0], step.in[0]));
    if (is_blend(step.op) && !step.integer) *lifted = expand_blend(f, step);
    if (*lifted != index || step.op == ZS_OP_MIN || step.op == ZS_OP_MAX) return true;
    const bool multiplies =
        is_blend(step.op) || (step.op != ZS_OP_NEG && f->steps.items[step.in[0]].pieces > 1 &&
                              f->steps.items[step.in[1]].pieces > 1);
    for (int k = 0; k < 2 && step.pieces <= (multiplies ? MOST_PRODUCT : MOST_PIECES); k++) {
        const int rises = direction(f, &step, k);
        if (!rises || !lift(f, step.in[k], depth + 1, lifted) || f->status != ZS_OK) continue;
        const zs_step inner = f->steps.items[*lifted];
        const uint32_t a = with_operand(f, step, k, inner.in[0]), b = with_operand(f, step, k, inner.in[1]);
        *lifted = binary(f, rises > 0 ? inner.op : opposite(inner.op), a, b);
        return true;
    }
    return false;
}

bool zs_csg_lift(zs_csg *f, uint32_t index, uint32_t *lifted) {
    return lift(f, index, 0, lifted) && *lifted != index && f->status == ZS_OK;
}
