#include "geometry/find_box/program.h"

#include <stdlib.h>
#include <string.h>

#include "svna/svna.h"

static bool is_operation(const zs_sign_step *step, zs_op op) {
    return zs_sign_step_has_operands(step) && step->op == op;
}

/* A wave is a function of sines, cosines and constants alone. Its entry in `waves` is the step of its one
 * angle, or one of these. */
enum { NO_WAVE = -1, NO_ANGLE = -2, SEVERAL_ANGLES = -3 };
/* What is known of an angle. */
enum { SINE = 1, COSINE = 2, FACTOR = 4 };

static unsigned trig_kind(const zs_sign_step *step) {
    if (is_operation(step, ZS_OP_SIN) || is_operation(step, ZS_OP_SINPI)) return SINE;
    return is_operation(step, ZS_OP_COS) || is_operation(step, ZS_OP_COSPI) ? COSINE : 0;
}

static int32_t join_waves(int32_t a, int32_t b) {
    if (a == NO_WAVE || b == NO_WAVE) return NO_WAVE;
    return a == NO_ANGLE ? b : b == NO_ANGLE || a == b ? a : SEVERAL_ANGLES;
}

/* An angle turns a vector if both its sine and its cosine are taken, and a wave of it alone multiplies
 * something other than a wave. A gyroid has none. This only chooses where effort goes. `marks` starts as
 * zeros. */
static void find_turns(zs_sign_program *program, int32_t *waves, uint8_t *marks) {
    for (uint32_t i = 0; i < program->length; i++) {
        const zs_sign_step *step = &program->steps[i];
        const uint32_t *in = step->in;
        if (!zs_sign_step_has_operands(step))
            waves[i] = step->kind == ZS_SIGN_CONSTANT ? NO_ANGLE : NO_WAVE;
        else if (trig_kind(step))
            waves[i] = (int32_t)in[0], marks[in[0]] |= trig_kind(step);
        else
            waves[i] = join_waves(join_waves(waves[in[0]], waves[in[1]]), waves[in[2]]);
        for (int k = 0; k < 2 && (is_operation(step, ZS_OP_MUL) || is_operation(step, ZS_OP_FMA)); k++)
            if (waves[in[k]] >= 0 && waves[in[!k]] == NO_WAVE) marks[waves[in[k]]] |= FACTOR;
    }
    for (zs_sign_step *step = program->steps; step < program->steps + program->length; step++)
        if ((trig_kind(step) && marks[step->in[0]] == (SINE | COSINE | FACTOR)) ||
            is_operation(step, ZS_OP_ATAN2))
            step->kind = ZS_SIGN_TURN, program->turns = true;
}

/* Appends a step whose operands are renumbered by place, and returns its own number. */
static uint32_t append(zs_sign_program *program, zs_sign_step step, const uint32_t *place) {
    for (int k = 0; k < 3 && zs_sign_step_has_operands(&step); k++) step.in[k] = place[step.in[k]];
    if (step.kind == ZS_SIGN_AXIS) program->axes |= 1u << step.integer;
    program->turns |= step.kind == ZS_SIGN_TURN;
    program->steps[program->length] = step;
    return program->length++;
}

static zs_sign_step step_of(const zs_graph *graph, zs_node_id id) {
    const zs_node *node = &graph->nodes[id];
    if (node->kind == ZS_NODE_AXIS) return (zs_sign_step){.kind = ZS_SIGN_AXIS, .integer = (int32_t)id};
    if (!node->axes) return (zs_sign_step){.kind = ZS_SIGN_CONSTANT, .integer = (int32_t)id};
    return (zs_sign_step){
        ZS_SIGN_OPERATION, node->op, node->integer, {node->in[0], node->in[1], node->in[2]}};
}

zs_sign_program *zs_sign_program_create(const zs_graph *graph, zs_node_id root, bool absolute) {
    zs_sign_program *program = calloc(1, zs_sign_program_bytes(root + 2));
    uint32_t *place = calloc((size_t)root + 2, sizeof *place);
    uint8_t *marks = calloc((size_t)root + 2, 1);
    if (!program || !place || !marks) return free(program), free(place), free(marks), NULL;
    /* An entry says whether the node is needed, until it has a place. */
    place[root] = true;
    for (zs_node_id id = root; id >= 3; id--)
        for (int k = 0; k < 3 && place[id] && graph->nodes[id].axes; k++)
            place[graph->nodes[id].in[k]] = true;
    for (zs_node_id id = 0; id <= root; id++)
        if (place[id]) place[id] = append(program, step_of(graph, id), place);
    if (absolute) append(program, (zs_sign_step){ZS_SIGN_OPERATION, ZS_OP_ABS, 0, {root, root, root}}, place);
    find_turns(program, (int32_t *)place, marks);
    free(place), free(marks);
    return program;
}

/* What a step's users ask of it. */
enum { NOTHING, SIGN, VALUE };

/* The operand that a choice is proven to take, or -1. */
static int chosen(const zs_sign_step *step, const zs_growth *value) {
    const zs_growth *first = &value[step->in[0]];
    const bool defined = !(first->flags & SVNA_MAYBE_UNDEFINED),
               nowhere = first->flags & SVNA_NOWHERE_DEFINED;
    if (step->op == ZS_OP_EXTEND) return defined ? 0 : -1;
    if (step->op == ZS_OP_SELECT)
        return nowhere || first->lo.factor >= 0 ? 2 : defined && first->hi.factor < 0 ? 1 : -1;
    return nowhere ? 1 : value[step->in[1]].flags & SVNA_NOWHERE_DEFINED ? 0 : -1;
}

/* The operand that can stand for a choice, a minimum or a maximum, or -1. The other must be defined
 * throughout. It may go if it never wins, or if only the sign is asked: min(a, b) has the sign of a where b >
 * 0. */
static int survivor(const zs_sign_step *step, const zs_growth *value, uint32_t need) {
    if (step->op == ZS_OP_SELECT || step->op == ZS_OP_EXTEND || step->op == ZS_OP_MIN_DEFINED)
        return chosen(step, value);
    const bool least = is_operation(step, ZS_OP_MIN) || is_operation(step, ZS_OP_SMOOTH_MIN);
    if (!least && !is_operation(step, ZS_OP_MAX) && !is_operation(step, ZS_OP_SMOOTH_MAX)) return -1;
    const bool smooth = zs_op_operands(step->op) == 3;
    const zs_growth *width = &value[step->in[2]];
    if (smooth && (width->lo.factor < 0 || width->flags & SVNA_MAYBE_UNDEFINED)) return -1;
    for (int k = 0; k < 2; k++) {
        const zs_growth *kept = &value[step->in[k]], *other = &value[step->in[!k]];
        const double worst = least ? kept->hi.factor : -kept->lo.factor;
        const double rival = least ? other->lo.factor : -other->hi.factor;
        if (other->flags & SVNA_MAYBE_UNDEFINED) continue;
        /* smooth_min(a, b, w) is a where a <= b - w. Elsewhere a = b - w + h with h > 0, so for b > w both a
         * and b exceed min(h, w), which is more than the blend takes off: it is positive, as a is. */
        const double margin = smooth ? width->hi.factor : 0;
        if (rival >= svna_f64_add_up(worst, margin) || (need == SIGN && rival > margin)) return k;
    }
    return -1;
}

static bool keeps_signs(const zs_sign_step *step) {
    return step->op == ZS_OP_MIN || step->op == ZS_OP_MAX || step->op == ZS_OP_NEG || step->op == ZS_OP_ABS ||
           step->op == ZS_OP_EXTEND || step->op == ZS_OP_MIN_DEFINED;
}

void zs_sign_program_prune(zs_sign_program *out, const zs_sign_program *program, const zs_growth *value,
                           uint32_t *scratch) {
    uint32_t *need = memset(scratch, 0, program->length * sizeof *need), *place = scratch + program->length;
    need[program->length - 1] = SIGN;
    /* Until a step has a place, that entry names the step that stands for it. */
    for (uint32_t i = program->length; i-- > 0;) {
        const zs_sign_step *step = &program->steps[i];
        place[i] = i;
        if (need[i] == NOTHING || !zs_sign_step_has_operands(step)) continue;
        const int kept = survivor(step, value, need[i]);
        if (kept >= 0) place[i] = step->in[kept];
        const uint32_t asked = kept >= 0 || keeps_signs(step) ? need[i] : VALUE;
        for (int k = 0; k < 3; k++)
            if ((kept < 0 || k == kept) && need[step->in[k]] < asked) need[step->in[k]] = asked;
    }
    *out = (zs_sign_program){0};
    for (uint32_t i = 0; i < program->length; i++)
        if (need[i] != NOTHING)
            place[i] = place[i] == i ? append(out, program->steps[i], place) : place[place[i]];
}

zs_sign_program *zs_sign_program_keep(const zs_sign_program *pruned, const zs_sign_program *whole) {
    const size_t bytes = zs_sign_program_bytes(pruned->length);
    zs_sign_program *copy = pruned->length < whole->length - whole->length / 8 ? malloc(bytes) : NULL;
    return copy ? memcpy(copy, pruned, bytes) : NULL;
}
