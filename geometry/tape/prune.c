#include "geometry/tape/prune.h"

#include <stdlib.h>
#include <string.h>

#include "geometry/eval/box.h"
#include "geometry/tape/route.h"

#include "geometry/eval/prune_rules.inl"

static bool is_used(const zs_prune_note *note) {
    return note->below <= note->above;
}

static void use(zs_prune_note *note, zs_enclosure window) {
    note->below = svna_f64_min(note->below, window.lo);
    note->above = svna_f64_max(note->above, window.hi);
}

/* Passes an instruction's window on to the operands that it needs. */
static void decide(const zs_instruction *step, uint32_t first, zs_prune_note *notes) {
    zs_prune_note *note = &notes[step->out];
    zs_enclosure in[3];
    unsigned constants = 0;
    SVNA_UNROLL for (int k = 0; k < 3; k++) {
        in[k] = notes[step->in[k]].value;
        constants |= (unsigned)zs_value_is_constant(step->in[k], first) << k;
    }
    const svna_f64_ruling ruling = svna_f64_rule_on(step->op, in, constants, note->value,
                                                    svna_f64_interval_of(note->below, note->above));
    note->target = ruling.alone < 0 ? step->out : step->in[ruling.alone];
    use(&notes[ruling.alone < 0 ? step->in[0] : note->target], ruling.window[0]);
    const int operands = ruling.alone < 0 ? zs_op_operands(step->op) : 1;
    if (operands > 1) use(&notes[step->in[1]], ruling.window[1]);
    if (operands > 2) use(&notes[step->in[2]], ruling.window[2]);
}

/* The number that a value has on the new tape. An axis is noted there as being read. */
static uint32_t renumbered(zs_tape *out, const zs_prune_note *notes, uint32_t value) {
    if (value >= zs_tape_first_result(out)) value = notes[value].target;
    if (value < 3) out->axes |= 1u << value;
    return value;
}

__attribute__((flatten)) void zs_tape_prune(zs_tape *out, const zs_tape *tape, zs_prune_note *notes) {
    const uint32_t first = zs_tape_first_result(tape), length = tape->length;
    for (uint32_t i = first; i < first + length; i++) {
        notes[i].below = INFINITY;
        notes[i].above = -INFINITY;
    }
    use(&notes[tape->result], svna_f64_interval_of(0, 0));
    for (uint32_t i = length; i-- > 0;)
        if (is_used(&notes[first + i])) decide(&tape->code[i], first, notes);

    zs_tape pruned = {
        .code = out->code, .constants = tape->constants, .constant_count = tape->constant_count};
    for (uint32_t i = 0; i < length; i++) {
        zs_prune_note *note = &notes[first + i];
        if (!is_used(note)) continue;
        if (note->target != first + i) {
            note->target = renumbered(&pruned, notes, note->target);
            continue;
        }
        note->target = first + pruned.length;
        zs_instruction *step = &pruned.code[pruned.length++];
        *step = tape->code[i];
        step->out = note->target;
        SVNA_UNROLL for (int k = 0; k < 3; k++) step->in[k] = renumbered(&pruned, notes, step->in[k]);
    }
    pruned.result = renumbered(&pruned, notes, tape->result);
    *out = pruned;
}

zs_tape *zs_tape_keep(const zs_tape *pruned, const zs_tape *whole) {
    if (pruned->length >= whole->length - whole->length / 8) return NULL;
    struct {
        zs_tape tape;
        zs_instruction code[];
    } *copy = malloc(sizeof *copy + pruned->length * sizeof *pruned->code);
    if (!copy) return NULL;
    copy->tape = *pruned;
    copy->tape.code = memcpy(copy->code, pruned->code, pruned->length * sizeof *pruned->code);
    return &copy->tape;
}
