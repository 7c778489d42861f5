/* The operations of a tape: svna's, and those with data. Shared with the kernels that NVRTC compiles. */
#ifndef ZS_GEOMETRY_GRAPH_OPS_H
#define ZS_GEOMETRY_GRAPH_OPS_H

#include "svna/f64_interval.h"
#include "svna/operations.h"

/* SAMPLE gives the value of an item of the graph's data, which its `integer` numbers, at three coordinates:
 * see geometry/data/view.h. An evaluator defines SVNA_CALL_DATA to say where the items are. */
#define ZS_DATA_OPS(X) X(SAMPLE, sample, DATA, 60, SVNA_DATA)

#define ZS_OPS(X) SVNA_OPS(X) ZS_DATA_OPS(X)

#define ZS_OP_CODE(code, name, shape, ...) ZS_OP_##code,
typedef enum zs_op { ZS_OPS(ZS_OP_CODE) } zs_op;
#undef ZS_OP_CODE

#define ZS_OP_PLACE(code, ...) ZS_PLACE_OF_##code,
enum { ZS_OPS(ZS_OP_PLACE) ZS_OP_COUNT };
#undef ZS_OP_PLACE

enum {
    ZS_OPERANDS_UNARY = 1,
    ZS_OPERANDS_INTEGER = 1,
    ZS_OPERANDS_BINARY = 2,
    ZS_OPERANDS_TERNARY = 3,
    ZS_OPERANDS_DATA = 3
};

/* How many noise symbols an AA form has: three for the axes, and the rest for intermediate results. */
#define ZS_AA_SYMBOLS 12

/* The library's interval: two doubles and svna's flags. */
typedef svna_f64_interval zs_enclosure;

/* One instruction of a tape. `out` and `in` are the numbers of values or of slots: see zs_tape. */
typedef struct __attribute__((aligned(16))) zs_instruction {
    unsigned char op;
    unsigned char route;     /* for interpreters: see zs_route */
    unsigned char axes;      /* a bit for each axis that the result depends on */
    unsigned int out, in[3]; /* operands that the operation does not take repeat the first */
    int integer;
    unsigned char in_axes[3];
    /* In AA, what then happens to the result's form, in this order: */
    unsigned char paired;  /* it is a min or max, and in[2] is the other of the two on the same operands */
    unsigned short folded; /* these symbols go into the error term */
    unsigned char fresh;   /* unless this is 0, the error term becomes that symbol */
} zs_instruction;

#endif
