/* The tape: a graph as straight-line code.
 *
 * Values are numbered x, y, z, then the constants, then one for each instruction. A constant is any
 * subexpression without an axis. Its enclosure is worked out on the host (exact/constants.h) and reaches the
 * code as data, so a parameter changes nothing that is compiled. */
#ifndef ZS_GEOMETRY_TAPE_TAPE_H
#define ZS_GEOMETRY_TAPE_TAPE_H

#include "geometry/graph/graph.h"

typedef struct zs_tape {
    uint32_t length, constant_count;
    zs_node_id *constants; /* the node of each constant */
    zs_instruction *code;  /* in static single assignment form, for compilers */
    uint32_t result;       /* the number of the value that is f */
    /* The same code for interpreters, with the results assigned to `slots` reusable slots: see route.h. No
     * step overwrites its own operand. */
    zs_instruction *steps;
    uint32_t slots, result_slot;
    uint8_t axes;     /* of the result */
    bool polynomial;  /* affine forms can run it without an interval beside them */
    bool common;      /* all its operations are SVNA_COMMON */
    bool tree;        /* no axis or result is used twice, so intervals lose nothing */
    uint64_t cost[4]; /* the costs of zs_op_cost, summed over instructions of 1, 2 and 3 axes */
} zs_tape;

/* Lays out the expression under root. */
zs_status zs_tape_build(zs_tape *tape, const zs_graph *graph, zs_node_id root);
void zs_tape_release(zs_tape *tape);

/* Makes the same tape for AA, with the constants of `plain`. It stays empty if AA would gain nothing over
 * AF1. */
zs_status zs_tape_with_symbols(zs_tape *tape, const zs_tape *plain);

/* Fills in steps and slots from the code. scratch has two entries for each instruction. */
void zs_tape_assign_slots(zs_tape *tape, uint32_t *scratch);

/* The first value after the constants. */
static inline uint32_t zs_tape_first_result(const zs_tape *tape) {
    return 3 + tape->constant_count;
}

static inline uint32_t zs_tape_value_count(const zs_tape *tape) {
    return zs_tape_first_result(tape) + tape->length;
}

/* The cost of evaluating the tape on a lattice with `side` points along each axis. An instruction runs once
 * for each combination of the axes that it depends on. */
static inline uint64_t zs_tape_cost(const zs_tape *tape, uint64_t side) {
    return 1 + side * (tape->cost[1] + side * (tape->cost[2] + side * tape->cost[3]));
}

/* The same function, quicker to evaluate on cells but rounded differently: its sums are ordered by the axes
 * that their terms depend on, constant divisors are factors, and exponential blends are one operation. */
zs_node_id zs_graph_regroup(zs_graph *graph, zs_node_id root);

#endif
