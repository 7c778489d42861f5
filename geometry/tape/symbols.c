/* AA on a tape: which results get a symbol of their own, and until when.
 *
 * A symbol pays only where two paths from its result meet again. So a result gets one if it is used more than
 * once and carries some approximation, and the symbol is folded into the error term at the first instruction
 * that every such path passes through: the result's immediate post-dominator. Any choice here is sound; when
 * the symbols run out, a result goes without, as in AF1. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "geometry/tape/tape.h"

#define NONE UINT32_MAX

/* One for each instruction. The post-dominators form a tree whose root is the last. */
typedef struct note {
    uint32_t dominator;   /* its parent in that tree: the immediate post-dominator */
    uint32_t skip, depth; /* a farther ancestor, placed so that any is reached in few steps (Myers, 1983) */
    uint32_t uses;
    bool approximate; /* its error term holds more than rounding */
} note;

static uint32_t common_ancestor(const note *notes, uint32_t a, uint32_t b) {
    if (notes[a].depth < notes[b].depth) return common_ancestor(notes, b, a);
    while (a != b) {
        if (notes[a].depth > notes[b].depth)
            a = notes[notes[a].skip].depth >= notes[b].depth ? notes[a].skip : notes[a].dominator;
        else if (notes[a].skip != notes[b].skip) {
            a = notes[a].skip;
            b = notes[b].skip;
        } else {
            a = notes[a].dominator;
            b = notes[b].dominator;
        }
    }
    return a;
}

static int operands_read(const zs_instruction *code) {
    return code->paired ? 3 : zs_op_operands(code->op);
}

/* min(a, b) + max(a, b) = a + b, so the later of the two can be written in terms of the earlier. */
static void pair_extrema(zs_tape *tape, uint32_t *latest) {
    const uint32_t first = zs_tape_first_result(tape);
    memset(latest, 0xff, ((size_t)first + tape->length) * sizeof *latest);
    for (uint32_t i = 0; i < tape->length; i++) {
        zs_instruction *code = &tape->code[i];
        if (code->op != ZS_OP_MIN && code->op != ZS_OP_MAX) continue;
        for (int k = 0; k < 2; k++) {
            const uint32_t earlier = latest[code->in[k]];
            latest[code->in[k]] = i;
            if (earlier == NONE) continue;
            const zs_instruction *other = &tape->code[earlier];
            if (other->op != code->op && other->in[0] == code->in[0] && other->in[1] == code->in[1]) {
                code->paired = 1;
                code->in[2] = other->out;
                code->in_axes[2] = other->axes;
            }
        }
    }
}

/* From the result backwards, so that all of a value's users are in the tree before it is. */
static void find_post_dominators(const zs_tape *tape, note *notes) {
    const uint32_t first = zs_tape_first_result(tape), last = tape->length - 1;
    notes[last].dominator = notes[last].skip = last;
    for (uint32_t i = last + 1; i-- > 0;) {
        if (i != last) {
            const note *parent = &notes[notes[i].dominator], *far = &notes[parent->skip];
            notes[i].depth = parent->depth + 1;
            notes[i].skip = parent->depth - far->depth == far->depth - notes[far->skip].depth
                                ? far->skip
                                : notes[i].dominator;
        }
        for (int k = 0; k < operands_read(&tape->code[i]); k++) {
            if (tape->code[i].in[k] < first) continue;
            note *operand = &notes[tape->code[i].in[k] - first];
            operand->dominator = operand->uses++ ? common_ancestor(notes, operand->dominator, i) : i;
        }
    }
}

static bool is_affine(const zs_instruction *code) {
    return zs_op_is_additive(code->op) || (code->op == ZS_OP_MUL && !(code->in_axes[0] && code->in_axes[1]));
}

/* Returns whether any result got a symbol. */
static bool assign_symbols(zs_tape *tape, note *notes) {
    const uint32_t first = zs_tape_first_result(tape);
    unsigned spare = (1u << ZS_AA_SYMBOLS) - 8;
    bool any = false;
    for (uint32_t i = 0; i < tape->length; i++) {
        zs_instruction *code = &tape->code[i];
        bool approximate = !is_affine(code) || code->folded;
        for (int k = 0; k < operands_read(code); k++)
            approximate |= code->in[k] >= first && notes[code->in[k] - first].approximate;
        spare |= code->folded;
        if (approximate && notes[i].uses > 1 && spare) {
            code->fresh = (unsigned char)__builtin_ctz(spare);
            spare &= spare - 1;
            tape->code[notes[i].dominator].folded |= 1u << code->fresh;
            approximate = false;
            any = true;
        }
        notes[i].approximate = approximate;
    }
    tape->code[tape->length - 1].folded = 0; /* its range takes them all in anyway */
    return any;
}

zs_status zs_tape_with_symbols(zs_tape *tape, const zs_tape *plain) {
    *tape = (zs_tape){0};
    if (!plain->length) return ZS_OK;
    *tape = *plain;
    tape->constants = NULL;
    tape->code = calloc(2 * (size_t)plain->length, sizeof *tape->code);
    note *notes = calloc(plain->length, sizeof *notes);
    uint32_t *scratch = calloc(zs_tape_first_result(plain) + 2 * (size_t)plain->length, sizeof *scratch);
    const bool enough = tape->code && notes && scratch;
    if (enough) {
        memcpy(tape->code, plain->code, plain->length * sizeof *tape->code);
        tape->steps = tape->code + tape->length;
        pair_extrema(tape, scratch);
        find_post_dominators(tape, notes);
    }
    if (enough && assign_symbols(tape, notes))
        zs_tape_assign_slots(tape, scratch);
    else
        zs_tape_release(tape);
    free(notes);
    free(scratch);
    return enough ? ZS_OK : ZS_FAIL_MEMORY();
}
