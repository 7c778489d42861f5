#include "geometry/tape/tape.h"

#include <assert.h>
#include <stdlib.h>

#include "base/error.h"
#include "geometry/data/data.h"
#include "geometry/tape/route.h"

#define UNNUMBERED UINT32_MAX

static bool is_instruction(const zs_node *node) {
    return node->kind == ZS_NODE_OPERATION && node->axes;
}

/* Sethi and Ullman's count of the slots that each node takes to compute, as if the graph were a tree. */
static void count_needs(const zs_graph *graph, zs_node_id root, uint32_t *need) {
    for (zs_node_id id = 0; id <= root; id++) {
        const zs_node *node = &graph->nodes[id];
        if (!is_instruction(node)) continue;
        for (int k = 0; k < zs_op_operands(node->op); k++) {
            const uint32_t next = need[node->in[k]];
            need[id] = next == need[id] ? next + 1 : next > need[id] ? next : need[id];
        }
    }
}

/* Numbers the constants that instructions read, and counts the instructions. */
static void number_constants(zs_tape *tape, const zs_graph *graph, zs_node_id root, const uint8_t *uses,
                             uint32_t *value) {
    for (zs_node_id id = 0; id <= root; id++) {
        const zs_node *node = &graph->nodes[id];
        value[id] = id < 3 ? id : UNNUMBERED;
        const bool live = uses[id] && is_instruction(node);
        tape->length += live;
        const zs_node_id *operands = live ? node->in : &id;
        for (int i = 0; i < (live ? 3 : id == root); i++) {
            if (graph->nodes[operands[i]].axes || value[operands[i]] != UNNUMBERED) continue;
            value[operands[i]] = 3 + tape->constant_count;
            tape->constants[tape->constant_count++] = operands[i];
        }
    }
}

/* Depth first, the needier operand before the other, so that few values are alive at once. */
static void emit(zs_tape *tape, const zs_graph *graph, zs_node_id root, const uint8_t *uses,
                 const uint32_t *need, uint32_t *value, zs_node_id *stack) {
    uint32_t emitted = 0;
    size_t depth = 0;
    if (value[root] == UNNUMBERED) stack[depth++] = root;
    while (depth) {
        const zs_node_id id = stack[depth - 1];
        const zs_node *node = &graph->nodes[id];
        zs_node_id next = ZS_NO_NODE;
        for (int k = 0; k < 3; k++)
            if (value[node->in[k]] == UNNUMBERED && (next == ZS_NO_NODE || need[node->in[k]] > need[next]))
                next = node->in[k];
        if (next != ZS_NO_NODE) {
            stack[depth++] = next;
            continue;
        }
        depth--;
        value[id] = zs_tape_first_result(tape) + emitted;
        zs_instruction *code = &tape->code[emitted++];
        *code =
            (zs_instruction){.op = node->op, .axes = node->axes, .out = value[id], .integer = node->integer};
        for (int k = 0; k < 3; k++) {
            code->in[k] = value[node->in[k]];
            code->in_axes[k] = graph->nodes[node->in[k]].axes;
            if (code->in_axes[k] && uses[node->in[k]] > 1) tape->tree = false;
        }
        /* Costly data is worth a form, whose slopes settle most of a cell's children. */
        if (zs_op_has(node->op, SVNA_DATA) && graph->data[node->integer]->cost > 2000) tape->tree = false;
        tape->common = tape->common && zs_op_has(node->op, SVNA_COMMON);
        tape->polynomial &= zs_op_is_arithmetic(node->op) && node->op != ZS_OP_DIV && node->integer >= 0;
        tape->cost[__builtin_popcount(node->axes)] +=
            zs_op_has(node->op, SVNA_DATA) ? graph->data[node->integer]->cost : zs_op_cost(node->op);
    }
    tape->result = value[root];
}

/* Whether each instruction reads only earlier values, and its step writes a slot that it does not read. */
static inline bool is_well_ordered(const zs_tape *tape) {
    for (uint32_t i = 0; i < tape->length; i++) {
        const zs_instruction *code = &tape->code[i], *step = &tape->steps[i];
        if (code->out != zs_tape_first_result(tape) + i || step->out >= 3 + tape->slots) return false;
        for (int k = 0; k < 3; k++)
            if (code->in[k] >= code->out || step->in[k] == step->out) return false;
    }
    return true;
}

void zs_tape_assign_slots(zs_tape *tape, uint32_t *scratch) {
    const uint32_t first = zs_tape_first_result(tape);
    uint32_t *last_use = scratch, *free_slots = scratch + tape->length, free_count = 0;
    for (uint32_t i = 0; i < tape->length; i++)
        for (int k = 0; k < 3; k++)
            if (tape->code[i].in[k] >= first) last_use[tape->code[i].in[k] - first] = i;
    tape->slots = 0;
    for (uint32_t i = 0; i < tape->length; i++) {
        zs_instruction *step = &tape->steps[i];
        *step = tape->code[i];
        step->route =
            (uint8_t)zs_route(step->op, step->paired, step->in, i ? step->out - 1 : UNNUMBERED, first);
        if (step->route & ZS_REREADS) step[-1].route |= ZS_STORES;
        if (i + 1 < tape->length && last_use[i] > i + 1) step->route |= ZS_STORES;
        step->out = free_count ? free_slots[--free_count] : 3 + tape->slots++;
        for (int k = 0; k < 3; k++) {
            if (step->in[k] < first) {
                step->in[k] = zs_operand_for(step->in[k]);
                continue;
            }
            const uint32_t producer = step->in[k] - first;
            step->in[k] = tape->steps[producer].out;
            if (last_use[producer] == i) {
                free_slots[free_count++] = step->in[k];
                last_use[producer] = UNNUMBERED;
            }
        }
    }
    tape->result_slot =
        tape->result < first ? zs_operand_for(tape->result) : tape->steps[tape->result - first].out;
    assert(is_well_ordered(tape));
}

zs_status zs_tape_build(zs_tape *tape, const zs_graph *graph, zs_node_id root) {
    *tape = (zs_tape){.polynomial = true, .common = true, .tree = true};
    const size_t count = (size_t)root + 1;
    uint8_t *uses = zs_graph_count_uses(graph, root);
    uint32_t *scratch = calloc(3 * count, sizeof *scratch);
    tape->constants = calloc(count, sizeof *tape->constants);
    if (uses && scratch && tape->constants) {
        uint32_t *need = scratch, *value = scratch + count, *stack = scratch + 2 * count;
        count_needs(graph, root, need);
        number_constants(tape, graph, root, uses, value);
        tape->code = calloc(2 * (size_t)tape->length + 1, sizeof *tape->code);
        if (tape->code) {
            tape->steps = tape->code + tape->length;
            tape->axes = graph->nodes[root].axes;
            emit(tape, graph, root, uses, need, value, stack);
            zs_tape_assign_slots(tape, scratch);
        }
    }
    free(uses);
    free(scratch);
    if (tape->code) return ZS_OK;
    zs_tape_release(tape);
    return ZS_FAIL_MEMORY();
}

void zs_tape_release(zs_tape *tape) {
    free(tape->constants);
    free(tape->code);
    *tape = (zs_tape){0};
}
