/* Translates the instructions of a tape, and recognises the groups of them that are better taken as one step.
 */
#include "geometry/eval/box.h"
#include "meshing/adaptive/csg/csg.h"

/* The index of the operand of a binary step that has that operation, or -1. */
static int operand_with(const zs_tape *tape, const zs_instruction *step, zs_op op) {
    const uint32_t first = zs_tape_first_result(tape);
    for (int k = 0; k < 2; k++)
        if (step->in[k] >= first && tape->code[step->in[k] - first].op == op) return k;
    return -1;
}

static const zs_instruction *producer(const zs_tape *tape, const zs_instruction *step, int operand) {
    return &tape->code[step->in[operand] - zs_tape_first_result(tape)];
}

/* Recognises the distance to a square corner as the shapes write it, max(max(a, b), min(hypot(a, b), a + b)).
 * The pieces of that have kinks that the whole does not have. */
static bool is_corner(zs_csg *f, const zs_tape *tape, const zs_instruction *step, const uint32_t *image,
                      uint32_t sides[2]) {
    const int inner = step->op == ZS_OP_MAX ? operand_with(tape, step, ZS_OP_MAX) : -1;
    if (inner < 0 || operand_with(tape, step, ZS_OP_MIN) != !inner) return false;
    const zs_instruction *greater = producer(tape, step, inner), *lesser = producer(tape, step, !inner);
    const uint32_t a = sides[0] = image[greater->in[0]], b = sides[1] = image[greater->in[1]];
    const int tip = operand_with(tape, lesser, ZS_OP_HYPOT);
    if (tip < 0 || image[lesser->in[tip]] != zs_csg_step(f, ZS_OP_HYPOT, a, b, a, 0)) return false;
    const uint32_t gate = image[lesser->in[!tip]];
    for (int k = 0; k < 2; k++) { /* The graph writes a + (-b) as a - b. */
        const zs_step side = f->steps.items[sides[k]];
        if (side.op == ZS_OP_NEG && gate == zs_csg_step(f, ZS_OP_SUB, sides[!k], side.in[0], sides[!k], 0))
            return true;
    }
    return gate == zs_csg_step(f, ZS_OP_ADD, a, b, a, 0);
}

/* Recognises max(min(c S, D), -D), which is how a polygon gives its distance D the sign of S. Along an edge
 * that is smooth, but its pieces are not. */
static bool is_signed(const zs_csg *f, int op, const uint32_t in[3], uint32_t parts[3]) {
    const zs_step *steps = f->steps.items;
    for (int i = 0; i < 8 && op == ZS_OP_MAX; i++) {
        const zs_step *lesser = &steps[in[i % 2]], *negative = &steps[in[!(i % 2)]];
        if (lesser->op != ZS_OP_MIN || negative->op != ZS_OP_NEG || negative->in[0] != lesser->in[i / 2 % 2])
            continue;
        const zs_step *steep = &steps[lesser->in[!(i / 2 % 2)]];
        if (steep->op != ZS_OP_MUL) continue;
        parts[0] = steep->in[i / 4];
        parts[1] = negative->in[0];
        parts[2] = steep->in[!(i / 4)];
        const zs_enclosure *ranges = f->ranges.items;
        if (steps[parts[2]].op == ZS_STEP_CONSTANT && ranges[parts[2]].lo >= 1 && ranges[parts[1]].lo >= 0 &&
            !(ranges[parts[0]].flags | ranges[parts[1]].flags | ranges[parts[2]].flags))
            return true;
    }
    return false;
}

static zs_step step_at(const zs_csg *f, uint32_t index) {
    return f->steps.items[index];
}

/* Lists the terms of a tree of one operation. Returns false if there are more than three. */
static bool list_terms(const zs_csg *f, uint32_t index, int op, uint32_t terms[3], int *count) {
    terms[0] = index;
    *count = 1;
    for (int i = 0; i < *count;) {
        const zs_step step = step_at(f, terms[i]);
        if (step.op != op) {
            i++;
            continue;
        }
        if (*count == 3) return false;
        terms[i] = step.in[0];
        terms[(*count)++] = step.in[1];
    }
    return true;
}

/* Whether a step is that operation on 0 and another operand, which then replaces it. */
static bool take_beside_zero(const zs_csg *f, int op, uint32_t *index) {
    const zs_step step = step_at(f, *index);
    for (int k = 0; k < 2 && step.op == op; k++) {
        if (!zs_is_zero(f->ranges.items[step.in[k]])) continue;
        *index = step.in[!k];
        return true;
    }
    return false;
}

/* The root of a sum of two or three squares is a length, whose model is far tighter. */
static bool is_length(zs_csg *f, uint32_t sum, uint32_t *result) {
    uint32_t terms[3];
    int count = 0;
    if (!list_terms(f, sum, ZS_OP_ADD, terms, &count) || count < 2) return false;
    for (int k = 0; k < count; k++) {
        if (step_at(f, terms[k]).op != ZS_OP_SQR) return false;
        terms[k] = step_at(f, terms[k]).in[0];
    }
    *result = zs_csg_step(f, count == 2 ? ZS_OP_HYPOT : ZS_OP_HYPOT3, terms[0], terms[1],
                          terms[count == 2 ? 0 : 2], 0);
    return true;
}

/* Recognises the distance to a box as people write it: the length of the positive parts of some numbers, plus
 * the negative part of their greatest. */
static bool is_box(zs_csg *f, uint32_t outside, uint32_t inside, uint32_t *result) {
    const zs_step length = step_at(f, outside);
    uint32_t terms[3];
    int count = 0;
    if (!take_beside_zero(f, ZS_OP_MIN, &inside) || !list_terms(f, inside, ZS_OP_MAX, terms, &count) ||
        count < 2 || length.op != (count == 2 ? ZS_OP_HYPOT : ZS_OP_HYPOT3))
        return false;
    unsigned matched = 0;
    for (int k = 0; k < count; k++) {
        uint32_t side = length.in[k];
        if (!take_beside_zero(f, ZS_OP_MAX, &side)) return false;
        for (int i = 0; i < count; i++) matched |= (unsigned)(terms[i] == side) << i;
        if (k && (length.in[k] == length.in[0] || length.in[k] == length.in[k - 1])) return false;
    }
    if (matched != (1u << count) - 1 || terms[0] == terms[1] ||
        (count == 3 && (terms[2] == terms[0] || terms[2] == terms[1])))
        return false;
    *result = terms[0];
    for (int k = 1; k < count; k++) *result = zs_csg_step(f, ZS_STEP_CORNER, *result, terms[k], *result, 0);
    return true;
}

/* Takes the constant factors off a step, and multiplies *factor by them. */
static uint32_t without_factors(const zs_csg *f, uint32_t index, zs_enclosure *factor, int *count) {
    for (;; ++*count) {
        const zs_step step = step_at(f, index);
        const int constant = step.op == ZS_OP_DIV || step_at(f, step.in[0]).op != ZS_STEP_CONSTANT;
        if (step.op == ZS_OP_NEG) {
            *factor = svna_f64_interval_neg(*factor);
        } else if ((step.op == ZS_OP_MUL || step.op == ZS_OP_DIV) &&
                   step_at(f, step.in[constant]).op == ZS_STEP_CONSTANT) {
            *factor = zs_enclose_binary(step.op, *factor, f->ranges.items[step.in[constant]]);
        } else {
            return index;
        }
        index = step.in[!constant && step.op != ZS_OP_NEG];
    }
}

/* An exponential blend is one operation, and a chain of them has one factor between each two. */
static uint32_t exponent_of(zs_csg *f, uint32_t power) {
    zs_enclosure factor = zs_point(1);
    int count = 0;
    const uint32_t exponent = step_at(f, power).in[0], rest = without_factors(f, exponent, &factor, &count);
    if (count < 2 || factor.flags || !(zs_width(factor) < 0x1p-44 * zs_magnitude(factor))) return exponent;
    const uint32_t constant = zs_csg_constant(f, factor);
    return zs_csg_step(f, ZS_OP_MUL, constant, rest, constant, 0);
}

static bool is_exponential_blend(zs_csg *f, zs_step sum, uint32_t *result) {
    if (sum.op != ZS_OP_ADD || step_at(f, sum.in[0]).op != ZS_OP_EXP || step_at(f, sum.in[1]).op != ZS_OP_EXP)
        return false;
    const uint32_t a = exponent_of(f, sum.in[0]), b = exponent_of(f, sum.in[1]);
    *result = zs_csg_step(f, ZS_OP_LOGADDEXP, a, b, a, 0);
    return true;
}

uint32_t zs_csg_translate(zs_csg *f, const zs_tape *tape, const zs_instruction *step, const uint32_t *image) {
    const uint32_t in[3] = {image[step->in[0]], image[step->in[1]], image[step->in[2]]};
    uint32_t sides[3], result = 0;
    if ((step->op == ZS_OP_SQRT && is_length(f, in[0], &result)) ||
        (step->op == ZS_OP_LOG && is_exponential_blend(f, step_at(f, in[0]), &result)) ||
        (step->op == ZS_OP_ADD && (is_box(f, in[0], in[1], &result) || is_box(f, in[1], in[0], &result))))
        return result;
    if (is_corner(f, tape, step, image, sides))
        return zs_csg_step(f, ZS_STEP_CORNER, sides[0], sides[1], sides[0], 0);
    if (is_signed(f, step->op, in, sides))
        return zs_csg_step(f, ZS_STEP_SIGNED, sides[0], sides[1], sides[2], 0);
    if (step->op == ZS_OP_POSITIVE_PART)
        return zs_csg_step(f, ZS_OP_MAX, in[0], zs_csg_constant(f, zs_point(0)), in[0], 0);
    if (step->op == ZS_OP_CLAMP) {
        const uint32_t raised = zs_csg_step(f, ZS_OP_MAX, in[0], in[1], in[0], 0);
        return zs_csg_step(f, ZS_OP_MIN, raised, in[2], raised, 0);
    }
    return zs_csg_step(f, step->op, in[0], in[1], in[2], step->integer);
}
