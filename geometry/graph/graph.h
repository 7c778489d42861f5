/* The expression graph that tracing and the readers build.
 *
 * Equal subexpressions are one node, and operands always come before their users. Errors are sticky: after
 * the first, every call returns ZS_NO_NODE, and `status` with zs_error_message() tells of it. */
#ifndef ZS_GEOMETRY_GRAPH_GRAPH_H
#define ZS_GEOMETRY_GRAPH_GRAPH_H

#include <math.h>

#include "base/os/inputs.h"
#include "geometry/graph/ops.h"
#include "zerosieve/core.h"

typedef uint32_t zs_node_id;
#define ZS_NO_NODE UINT32_MAX
#define ZS_MAX_NODES (1u << 22)

typedef enum zs_node_kind {
    ZS_NODE_AXIS,
    ZS_NODE_NUMBER,
    ZS_NODE_PARAMETER,
    ZS_NODE_OPERATION,
    /* Coordinate changes that have not been applied yet: see shapes/move.h. A finished model has neither kind
     * under its root. */
    ZS_NODE_MOVED,
    ZS_NODE_TRIPLE
} zs_node_kind;

typedef struct zs_node {
    uint8_t kind, op;
    uint8_t axes;        /* a bit for each axis that it depends on; with none it is a constant */
    bool has_parameters; /* Its value can change after the model is made. */
    bool has_nonstrict;  /* It contains NONSTRICT, other than in the condition of a SELECT. */
    bool undecided;      /* It uses a constant that may lie on a jump: see exact/constants.h. */
    zs_node_id in[3];    /* the operands, padded with the first; or a parameter's default */
    int32_t integer;     /* the exponent of POWI, the index of an item of data, or ZS_REAL_ROOT */
    bool fixed;          /* Its value shaped the graph, as a repeat count does, so it must not change. */
    char *text;          /* a parameter's name, or the exact source of a number that is not a double */
    zs_enclosure value;  /* Encloses a constant, with the parameters at their defaults. */
    zs_enclosure range;  /* Encloses the node at every point, for all values of the parameters. */
} zs_node;

/* Marks the constant POW of -1 to an exponent as the real root: 1 or -1 for a fraction with an odd
 * denominator, and undefined for any other number. */
enum { ZS_REAL_ROOT = 1 };

static inline bool zs_node_is(const zs_node *node, zs_op op) {
    return node->kind == ZS_NODE_OPERATION && node->op == op;
}

/* A sum, a difference or a negation. */
static inline bool zs_op_is_additive(zs_op op) {
    return op == ZS_OP_NEG || op == ZS_OP_ADD || op == ZS_OP_SUB;
}

static inline bool zs_node_is_sum(const zs_node *node) {
    return zs_node_is(node, ZS_OP_ADD) || zs_node_is(node, ZS_OP_SUB);
}

/* The power to which an operation raises its operand, or 1 if it is no integer power. */
static inline int zs_op_exponent(zs_op op, int integer) {
    return op == ZS_OP_RCP ? -1 : op == ZS_OP_SQR ? 2 : op == ZS_OP_POWI ? integer : 1;
}

static inline int zs_node_exponent(const zs_node *node) {
    return node->kind == ZS_NODE_OPERATION ? zs_op_exponent(node->op, node->integer) : 1;
}

typedef struct zs_graph {
    zs_node *nodes; /* the first three are x, y and z */
    uint32_t count, capacity;
    zs_node_id *table;      /* finds equal nodes by open addressing; it has 2 * capacity entries */
    uint32_t shape_steps;   /* see zs_shape_count_steps */
    zs_node_id *parameters; /* in the order of their nodes */
    uint32_t parameter_count, parameter_room;
    struct zs_data **data; /* the items that it samples, with a reference to each */
    uint32_t data_count;
    zs_input_files inputs;          /* the files that its text has named */
    struct zs_constants *constants; /* caches high-precision constants while the graph is built */
    zs_status status;
} zs_graph;

/* Needs the environment of base/fpenv.h, as do the calls below. Release it even after an error. */
void zs_graph_init(zs_graph *graph);
/* Initialises the graph as a copy of another, whose nodes keep their ids. */
void zs_graph_clone(zs_graph *graph, const zs_graph *from);
void zs_graph_release(zs_graph *graph);

/* Returns the item's index in the graph's table, which then holds a reference to it. */
int32_t zs_graph_add_data(zs_graph *graph, const struct zs_data *data);

/* Records a failure in the graph, and returns ZS_NO_NODE. */
static inline zs_node_id zs_graph_fail(zs_graph *graph, zs_status status) {
    graph->status = status;
    return ZS_NO_NODE;
}

static inline bool zs_graph_is_number(const zs_graph *graph, zs_node_id id, double number) {
    const zs_node *node = graph->status == ZS_OK ? &graph->nodes[id] : NULL;
    return node && node->kind == ZS_NODE_NUMBER && node->value.lo == number && node->value.hi == number;
}

static inline zs_node_id zs_graph_axis(int axis) {
    return (zs_node_id)axis;
}

/* The node for exactly that double, which must be finite. */
zs_node_id zs_graph_number(zs_graph *graph, double value);
/* The real number spelt by length bytes of source, which lies in [lo, hi]. An end may be infinite. */
zs_node_id zs_graph_literal(zs_graph *graph, const char *source, size_t length, double lo, double hi);
zs_node_id zs_graph_pi(zs_graph *graph);
/* An unknown number in [lo, hi], which may differ from point to point. Unknowns with different tags are
 * independent. The text of such a node starts with ZS_UNKNOWN_MARK. */
#define ZS_UNKNOWN_MARK '?'
zs_node_id zs_graph_unknown(zs_graph *graph, double lo, double hi, uint32_t tag);
/* A constant that is defined nowhere. */
zs_node_id zs_graph_undefined(zs_graph *graph);
/* default_value must be a constant, and the same each time for one name. If it has parameters, this one
 * follows them until it is set itself. */
zs_node_id zs_graph_parameter(zs_graph *graph, const char *name, zs_node_id default_value);

/* These build an operation and simplify it. They take neither POWI nor operations with data; POW becomes POWI
 * when its exponent is a known integer. */
zs_node_id zs_graph_unary(zs_graph *graph, zs_op op, zs_node_id a);
zs_node_id zs_graph_binary(zs_graph *graph, zs_op op, zs_node_id a, zs_node_id b);
/* The same for any arity. It reads as many operands as op takes. */
zs_node_id zs_graph_apply(zs_graph *graph, zs_op op, const zs_node_id *operands);

/* Rebuilds a node's operation on other operands. It also takes POWI and operations with data, which use
 * `integer`. */
zs_node_id zs_graph_reapply(zs_graph *graph, zs_op op, const zs_node_id *operands, int32_t integer);
/* a (1 / b), which is a / b. */
zs_node_id zs_graph_times_reciprocal(zs_graph *graph, zs_node_id a, zs_node_id b);

/* An operation as given: constants are folded, and nothing else is simplified. */
zs_node_id zs_graph_operation(zs_graph *graph, zs_op op, const zs_node_id *operands, int32_t integer);

/* A node of kind ZS_NODE_MOVED or ZS_NODE_TRIPLE. */
zs_node_id zs_graph_link(zs_graph *graph, zs_node_kind kind, const zs_node_id in[3], unsigned axes);

/* How many times the expression under root uses each node up to root, saturating at 255; root counts once.
 * The caller frees the array. NULL when out of memory. */
uint8_t *zs_graph_count_uses(const zs_graph *graph, zs_node_id root);

/* Lengthens a table that has a pointer for each node, and sets the new ones to NULL. Returns the table, which
 * may have moved. Without memory, it and *length stay as they are. */
void *zs_graph_extend_table(const zs_graph *graph, void *table, uint32_t *length);

/* The node of that parameter, or ZS_NO_NODE. */
zs_node_id zs_graph_find_parameter(const zs_graph *graph, const char *name);

/* The columns of svna/operations.h. */
const char *zs_op_name(zs_op op);
int zs_op_operands(zs_op op);
unsigned zs_op_cost(zs_op op);
/* Whether it has any of those traits, such as SVNA_POLES. */
bool zs_op_has(zs_op op, unsigned traits);

/* A polynomial operation or a division. */
static inline bool zs_op_is_arithmetic(zs_op op) {
    return op <= ZS_OP_DIV;
}

/* Encloses one operation, and clears SVNA_MAYBE_JUMPS. Only an operation with data needs the graph. */
zs_enclosure zs_graph_enclose(const zs_graph *graph, zs_op op, const zs_enclosure operands[3], int integer);
/* The same, but it keeps all of svna's flags. */
zs_enclosure zs_graph_enclose_with_jumps(const zs_graph *graph, zs_op op, const zs_enclosure operands[3],
                                         int integer);

static inline zs_enclosure zs_op_enclose(zs_op op, const zs_enclosure operands[3], int integer) {
    return zs_graph_enclose(NULL, op, operands, integer);
}

static inline zs_enclosure zs_point(double a) {
    return (zs_enclosure){a, a, 0};
}

static inline double zs_width(zs_enclosure x) {
    return x.hi - x.lo;
}

static inline double zs_magnitude(zs_enclosure x) {
    return fmax(fabs(x.lo), fabs(x.hi));
}

static inline bool zs_is_bounded(zs_enclosure x) {
    return isfinite(x.lo) && isfinite(x.hi);
}

static inline double zs_enclosure_middle(zs_enclosure x) {
    return x.lo == x.hi ? x.lo : 0.5 * x.lo + 0.5 * x.hi;
}

static inline zs_enclosure zs_enclose_binary(zs_op op, zs_enclosure a, zs_enclosure b) {
    return zs_op_enclose(op, (zs_enclosure[3]){a, b}, 0);
}

#endif
