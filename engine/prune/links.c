/* The model's tape as the pruner reads it. */
#include <stdlib.h>

#include "base/error.h"
#include "engine/prune/pruning.h"

zs_status zs_tape_heft(const zs_tape *tape, zs_heft *heft) {
    const uint32_t first = zs_tape_first_result(tape);
    bool *certain = calloc((size_t)first + tape->length, sizeof *certain);
    if (!certain) return ZS_FAIL_MEMORY();
    *heft = (zs_heft){0};
    certain[tape->result] = true;
    for (uint32_t i = tape->length; i-- > 0;) {
        const zs_instruction *code = &tape->code[i];
        const unsigned cost = zs_op_cost(code->op);
        const bool choice = zs_op_is_choice(code->op);
        heft->cost += cost;
        heft->optional += certain[code->out] ? 0 : cost;
        heft->choices += choice;
        for (int k = 0; k < 3; k++) certain[code->in[k]] |= certain[code->out] && !choice;
    }
    free(certain);
    return ZS_OK;
}

/* An instruction's wave, operation and place, from the top bits down. Threads that run side by side then
 * mostly have the same operation. */
enum { PLACE_BITS = 28, WAVE_SHIFT = PLACE_BITS + 8 };

static int by_rank(const void *a, const void *b) {
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static uint32_t operand(const zs_instruction *code, int k) {
    return code->in[k == 2 && code->paired ? 0 : k];
}

static void rank_instructions(const zs_tape *tape, uint64_t *ranks) {
    const uint32_t first = zs_tape_first_result(tape);
    for (uint32_t i = 0; i < tape->length; i++) {
        uint64_t wave = 0;
        for (int k = 0; k < 3; k++) {
            const uint32_t value = operand(&tape->code[i], k);
            if (value >= first && ranks[value - first] >> WAVE_SHIFT >= wave)
                wave = (ranks[value - first] >> WAVE_SHIFT) + 1;
        }
        ranks[i] = wave << WAVE_SHIFT | (uint64_t)tape->code[i].op << PLACE_BITS | i;
    }
    qsort(ranks, tape->length, sizeof *ranks, by_rank);
}

zs_status zs_tape_links(const zs_tape *tape, zs_link *links) {
    const uint32_t first = zs_tape_first_result(tape);
    uint64_t *ranks = calloc(tape->length, sizeof *ranks);
    if (!ranks) return ZS_FAIL_MEMORY();
    rank_instructions(tape, ranks);
    for (uint32_t i = 0; i < tape->length; i++) {
        links[i].source = (uint32_t)ranks[i] & ((1u << PLACE_BITS) - 1);
        links[links[i].source].turn = i;
    }
    for (uint32_t i = 0, begin = 0, end = 0; i < tape->length; i++) {
        if (i == end)
            for (begin = i; end < tape->length && ranks[end] >> WAVE_SHIFT == ranks[i] >> WAVE_SHIFT;) end++;
        zs_link *link = &links[i];
        const zs_instruction *code = &tape->code[link->source];
        for (int k = 0; k < 3; k++) {
            const uint32_t value = operand(code, k);
            link->in[k] = value < first ? value : first + links[value - first].turn;
        }
        link->begin = begin;
        link->end = end;
        link->op = code->op;
        link->cost = (uint8_t)zs_op_cost(code->op);
        link->managed = code->folded || code->fresh;
    }
    free(ranks);
    return ZS_OK;
}
