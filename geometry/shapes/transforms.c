/* The operations that move a shape. Each map takes a point of the result back to where it came from. */
#include <math.h>

#include "base/error.h"
#include "geometry/exact/constants.h"
#include "geometry/shapes/build.h"
#include "geometry/shapes/move.h"

enum { MAX_COPIES = 100000 };

static zs_map identity(zs_graph *graph) {
    const zs_node_id zero = NUMBER(0), one = NUMBER(1);
    return (zs_map){{{one, zero, zero}, {zero, one, zero}, {zero, zero, one}}, {zero, zero, zero}};
}

/* Moves by `times` the vector in the arguments from `first` on, whose z may be left out. */
static zs_node_id shifted(zs_graph *graph, const zs_shape_call *call, uint32_t first, double times) {
    zs_map map = identity(graph);
    const zs_node_id factor = NUMBER(-times);
    for (uint32_t k = 0; k < 3; k++) map.offset[k] = zs_times(graph, factor, ARGUMENT_OR(first + k, 0));
    return zs_graph_move(graph, ARGUMENT(0), &map);
}

ZS_BUILDER(translate) {
    return shifted(graph, call, 1, 1);
}

/* Returns angle / pi if pi is a factor of the angle, at most `depth` operations deep, and else ZS_NO_NODE. */
static zs_node_id half_turns(zs_graph *graph, zs_node_id angle, int depth) {
    const zs_node_id pi = zs_graph_pi(graph);
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    if (angle == pi) return NUMBER(1);
    zs_node node = graph->nodes[angle];
    if (node.kind != ZS_NODE_OPERATION || node.axes || !depth) return ZS_NO_NODE;
    const int factors = node.op == ZS_OP_MUL ? 2 : node.op == ZS_OP_DIV || node.op == ZS_OP_NEG;
    for (int k = 0; k < factors; k++) {
        const zs_node_id rest = half_turns(graph, node.in[k], depth - 1);
        if (rest == ZS_NO_NODE) continue;
        node.in[k] = rest;
        return zs_graph_apply(graph, node.op, node.in);
    }
    return ZS_NO_NODE;
}

typedef struct turn {
    zs_node_id cos, sin;
} turn;

/* Exact at quarter turns, which so keep a shape's faces square to the axes. */
static turn turn_by_halves(zs_graph *graph, zs_node_id halves) {
    const zs_node_id cosine = UNARY(COSPI, halves);
    return (turn){cosine, UNARY(SINPI, halves)};
}

static turn turn_by(zs_graph *graph, zs_node_id angle) {
    const zs_node_id halves = half_turns(graph, angle, 4);
    if (halves != ZS_NO_NODE) return turn_by_halves(graph, halves);
    const zs_node_id cosine = UNARY(COS, angle);
    return (turn){cosine, UNARY(SIN, angle)};
}

/* The transpose of Rodrigues' matrix for the unit vector u, in a form that is exact in the row and the column
 * of a u along an axis. */
static zs_node_id turned(zs_graph *graph, zs_node_id shape, turn t, const zs_node_id u[3]) {
    zs_map map = identity(graph);
    const zs_node_id versine = SUB(NUMBER(1), t.cos);
    for (int k = 0; k < 3; k++) {
        const int i = (k + 1) % 3, j = (k + 2) % 3;
        const zs_node_id square = UNARY(SQR, u[k]), odd = zs_times(graph, t.sin, u[k]);
        const zs_node_id even = zs_times(graph, versine, zs_times(graph, u[i], u[j]));
        map.rows[k][k] = ADD(square, zs_times(graph, t.cos, SUB(NUMBER(1), square)));
        map.rows[i][j] = ADD(even, odd);
        map.rows[j][i] = SUB(even, odd);
    }
    return zs_graph_move(graph, shape, &map);
}

static zs_node_id turned_about(zs_graph *graph, zs_node_id shape, turn t, int axis) {
    const zs_map directions = identity(graph);
    return turned(graph, shape, t, directions.rows[axis]);
}

ZS_BUILDER(rotate) {
    const int about = call->code == ZS_SHAPE_rotate_x   ? AXIS_X
                      : call->code == ZS_SHAPE_rotate_y ? AXIS_Y
                                                        : AXIS_Z;
    if (call->count == 2) return turned_about(graph, ARGUMENT(0), turn_by(graph, ARGUMENT(1)), about);
    zs_node_id axis[3] = {ARGUMENT(2), ARGUMENT(3), ARGUMENT(4)};
    (void)zs_shape_normalise(graph, call, axis, "the axis must not be zero");
    return turned(graph, ARGUMENT(0), turn_by(graph, ARGUMENT(1)), axis);
}

ZS_BUILDER(twist) {
    return turned_about(graph, ARGUMENT(0), turn_by(graph, zs_times(graph, ARGUMENT(1), AXIS_Z)), AXIS_Z);
}

ZS_BUILDER(radians) {
    return MUL(DIV(ARGUMENT(0), NUMBER(180)), zs_graph_pi(graph));
}

/* Along the shape's own axes, no length shrinks by more than the least factor. */
ZS_BUILDER(scale) {
    const unsigned used = graph->nodes[ARGUMENT(0)].axes;
    if (!used) return ARGUMENT(0);
    zs_map map = identity(graph);
    zs_node_id least = ZS_NO_NODE;
    for (uint32_t k = 0; k < 3; k++) {
        const zs_node_id factor = call->count == 2 ? ARGUMENT(1) : ARGUMENT_OR(1 + k, 1);
        map.rows[k][k] = DIV(NUMBER(1), factor);
        if (used >> k & 1) least = least == ZS_NO_NODE ? factor : LEAST(least, factor);
    }
    return MUL(zs_graph_move(graph, ARGUMENT(0), &map), least);
}

ZS_BUILDER(mirror) {
    zs_node_id normal[3] = {ARGUMENT(1), ARGUMENT(2), ARGUMENT_OR(3, 0)};
    (void)zs_shape_normalise(graph, call, normal, "the normal must not be zero");
    zs_map map = identity(graph);
    for (int i = 0; i < 3; i++) {
        const zs_node_id twice = MUL(normal[i], NUMBER(2));
        for (int j = 0; j < 3; j++) map.rows[i][j] = SUB(map.rows[i][j], zs_times(graph, twice, normal[j]));
    }
    return zs_graph_move(graph, ARGUMENT(0), &map);
}

/* Substitutes those expressions for x and y. */
static zs_node_id warped(zs_graph *graph, zs_node_id shape, zs_node_id x, zs_node_id y) {
    zs_map map = identity(graph);
    map.rows[0][0] = map.rows[1][1] = NUMBER(0);
    map.offset[0] = x;
    map.offset[1] = y;
    return zs_graph_move(graph, shape, &map);
}

ZS_BUILDER(bend) {
    const zs_node_id radius = ARGUMENT(1), to_centre = SUB(radius, AXIS_Y);
    const zs_node_id arc = MUL(radius, BINARY(ATAN2, AXIS_X, to_centre));
    return warped(graph, ARGUMENT(0), arc, SUB(radius, HYPOT(AXIS_X, to_centre)));
}

ZS_BUILDER(revolve) {
    if (graph->nodes[ARGUMENT(0)].axes >> AXIS_Z)
        return zs_shape_refuse(graph, call, "shape must be 2D, in x and y alone");
    return warped(graph, ARGUMENT(0), HYPOT(AXIS_X, AXIS_Y), AXIS_Z);
}

/* A repeat's count, or 0 with the call refused. */
static uint32_t copies_of(zs_graph *graph, const zs_shape_call *call) {
    const bool varies = graph->nodes[ARGUMENT(1)].axes;
    const zs_enclosure count = varies ? (zs_enclosure){0} : zs_constant_on_jumps(graph, ARGUMENT(1));
    const double n = count.lo;
    if (n != count.hi || n != floor(n) || n < 1)
        (void)zs_shape_refuse(graph, call, "count must be exactly a whole number, 1 or more");
    else if (n > MAX_COPIES)
        graph->status = ZS_FAIL(ZS_LIMIT, "%s: count is past the limit of %d", call->signature, MAX_COPIES);
    zs_shape_fix(graph, ARGUMENT(1));
    return graph->status == ZS_OK ? (uint32_t)n : 0;
}

static zs_node_id nth_copy(zs_graph *graph, const zs_shape_call *call, uint32_t i, uint32_t count) {
    if (call->code == ZS_SHAPE_repeat_linear) return shifted(graph, call, 2, i);
    return turned_about(graph, ARGUMENT(0), turn_by_halves(graph, DIV(NUMBER(2 * i), NUMBER(count))), AXIS_Z);
}

ZS_BUILDER(repeat) {
    const uint32_t count = copies_of(graph, call);
    zs_value all = {ARGUMENT(0), *call->sense};
    for (uint32_t i = 1; i < count && graph->status == ZS_OK; i++)
        all = zs_logic_or(graph, all, (zs_value){nth_copy(graph, call, i, count), all.sense});
    return graph->status == ZS_OK ? all.node : ZS_NO_NODE;
}
