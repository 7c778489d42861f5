/* Converts the model's tape to links, the form in which the pruner reads it, and measures its cost. */
#include <stdlib.h>

#include "base/error.h"
#include "engine/prune/pruning.h"

zs_status zs_tape_cost_summary(const zs_tape *tape, zs_cost_summary *summary) {
    const uint32_t first = zs_tape_first_result(tape);
    bool *required = calloc((size_t)first + tape->length, sizeof *required);
    if (!required) return ZS_FAIL_MEMORY();
    *summary = (zs_cost_summary){0};
    required[tape->result] = true;
    for (uint32_t i = tape->length; i-- > 0;) {
        const zs_instruction *code = &tape->code[i];
        const unsigned cost = zs_op_cost(code->op);
        const bool choice = zs_op_is_choice(code->op);
        summary->cost += cost;
        summary->optional += required[code->out] ? 0 : cost;
        summary->choices += choice;
        for (int k = 0; k < 3; k++) required[code->in[k]] |= required[code->out] && !choice;
    }
    free(required);
    return ZS_OK;
}

/* A sort key holds an instruction's wave, operation and index, from the top bits down. Neighbouring threads
 * then mostly run the same operation. */
enum { INDEX_BITS = 28, WAVE_SHIFT = INDEX_BITS + 8 };

static int compare_keys(const void *a, const void *b) {
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static uint32_t operand(const zs_instruction *code, int k) {
    return code->in[k == 2 && code->paired ? 0 : k];
}

static void sort_into_waves(const zs_tape *tape, uint64_t *sort_keys) {
    const uint32_t first = zs_tape_first_result(tape);
    for (uint32_t i = 0; i < tape->length; i++) {
        uint64_t wave = 0;
        for (int k = 0; k < 3; k++) {
            const uint32_t value = operand(&tape->code[i], k);
            if (value >= first && sort_keys[value - first] >> WAVE_SHIFT >= wave)
                wave = (sort_keys[value - first] >> WAVE_SHIFT) + 1;
        }
        sort_keys[i] = wave << WAVE_SHIFT | (uint64_t)tape->code[i].op << INDEX_BITS | i;
    }
    qsort(sort_keys, tape->length, sizeof *sort_keys, compare_keys);
}

zs_status zs_tape_links(const zs_tape *tape, zs_link *links) {
    const uint32_t first = zs_tape_first_result(tape);
    uint64_t *sort_keys = calloc(tape->length, sizeof *sort_keys);
    if (!sort_keys) return ZS_FAIL_MEMORY();
    sort_into_waves(tape, sort_keys);
    for (uint32_t i = 0; i < tape->length; i++) {
        links[i].source = (uint32_t)sort_keys[i] & ((1u << INDEX_BITS) - 1);
        links[links[i].source].order = i;
    }
    for (uint32_t i = 0, begin = 0, end = 0; i < tape->length; i++) {
        if (i == end)
            for (begin = i; end < tape->length && sort_keys[end] >> WAVE_SHIFT == sort_keys[i] >> WAVE_SHIFT;)
                end++;
        zs_link *link = &links[i];
        const zs_instruction *code = &tape->code[link->source];
        for (int k = 0; k < 3; k++) {
            const uint32_t value = operand(code, k);
            link->in[k] = value < first ? value : first + links[value - first].order;
        }
        link->begin = begin;
        link->end = end;
        link->op = code->op;
        link->cost = (uint8_t)zs_op_cost(code->op);
        link->manages_symbols = code->folded || code->fresh;
    }
    free(sort_keys);
    return ZS_OK;
}
