/* The signed distance to a simple polygon, without a jump.
 *
 * Its size D is the least distance to an edge. Its sign is that of S, a formula in min and max that has each
 * edge's half-plane once (Dobkin, Guibas, Hershberger and Snoeyink, "An efficient algorithm for finding the
 * CSG representation of a simple polygon", 1988). Prolong the ends of a chain of edges, and split it at a
 * corner of its hull. The two edges there, prolonged in turn, leave the hull and meet nothing else. So the
 * region left of the chain is the intersection of those of its halves if the corner turns left, and else
 * their union, and S is zero on the outline alone.
 *
 * The result is STEEP S clamped to [-D, D]. It always has the sign of S, and it is the distance wherever
 * |S| >= D / STEEP. */
#include <stdlib.h>

#include "base/error.h"
#include "geometry/exact/constants.h"
#include "geometry/shapes/build.h"
#include "geometry/shapes/outline.h"

#define STEEP 0x1p20
enum { MAX_VERTICES = 20000 };

/* The edges from vertex first to vertex last. */
typedef struct chain {
    uint32_t first, split, last;
} chain;

/* Returns the distance to the edge, and stores the signed one to its line, which is negative on the left. */
static zs_node_id measure_edge(zs_graph *graph, const zs_shape_call *call, const zs_value from[2],
                               const zs_value to[2], zs_node_id *side) {
    const zs_node_id zero = NUMBER(0);
    zs_node_id along[3] = {zero, zero, zero}, point[3] = {zero, zero, zero};
    for (int k = 0; k < 2; k++) {
        along[k] = zs_minus(graph, to[k].node, from[k].node);
        point[k] = SUB(zs_graph_axis(k), from[k].node);
    }
    const zs_node_id length = zs_shape_normalise(graph, call, along, "two vertices cannot be told apart");
    *side = SUB(zs_times(graph, along[1], point[0]), zs_times(graph, along[0], point[1]));
    const zs_node_id from_middle = SUB(zs_shape_dot(graph, along, point), HALF(length));
    return HYPOT(*side, GREATEST(zs_beyond(graph, from_middle, length), zero));
}

/* Makes S from the edges' sides, which it overwrites. There is room for a chain a vertex. */
static zs_node_id join_sides(zs_graph *graph, const zs_outline *outline, zs_node_id *sides, chain *chains) {
    uint32_t count = 0;
    chains[count++] = (chain){.last = outline->count};
    for (uint32_t i = 0; i < count; i++) {
        chain *c = &chains[i];
        c->split = zs_outline_split(outline, c->first, c->last);
        if (c->split - c->first > 1) chains[count++] = (chain){.first = c->first, .last = c->split};
        if (c->last - c->split > 1) chains[count++] = (chain){.first = c->split, .last = c->last};
    }
    while (count--) { /* halves before wholes, each kept at its first edge */
        const chain c = chains[count];
        const zs_op op = zs_outline_turns_left(outline, c.split) ? ZS_OP_MAX : ZS_OP_MIN;
        sides[c.first] = zs_graph_binary(graph, op, sides[c.first], sides[c.split]);
    }
    return sides[0];
}

static uint32_t index_of(const zs_outline *outline, uint32_t vertex) {
    return outline->vertices[vertex % outline->count].index;
}

static bool read_outline(zs_graph *graph, const zs_shape_call *call, zs_outline *outline) {
    for (uint32_t i = 0; i < call->count && graph->status == ZS_OK; i++) {
        const zs_node *node = &graph->nodes[ARGUMENT(i)];
        if (node->axes) (void)zs_shape_refuse(graph, call, "vertex %u depends on x, y or z", i / 2 + 1);
        zs_outline_vertex *vertex = &outline->vertices[i / 2];
        *(i % 2 ? &vertex->y : &vertex->x) = zs_enclosure_middle(zs_constant_on_jumps(graph, ARGUMENT(i)));
        vertex->index = i / 2;
        zs_shape_fix(graph, ARGUMENT(i));
    }
    if (graph->status != ZS_OK) return false;
    zs_outline_normalise(outline);
    uint32_t edges[2];
    if (outline->count < 3)
        (void)zs_shape_refuse(graph, call, "the vertices lie on one line");
    else if (zs_outline_find_crossing(outline, edges))
        (void)zs_shape_refuse(graph, call,
                              "the edge between vertices %u and %u meets the one between %u and %u",
                              index_of(outline, edges[0]) + 1, index_of(outline, edges[0] + 1) + 1,
                              index_of(outline, edges[1]) + 1, index_of(outline, edges[1] + 1) + 1);
    return graph->status == ZS_OK;
}

static zs_node_id signed_distance(zs_graph *graph, const zs_shape_call *call, const zs_outline *outline,
                                  zs_node_id *sides, chain *chains) {
    zs_node_id distance = ZS_NO_NODE;
    for (uint32_t i = 0; i < outline->count; i++) {
        const size_t from = index_of(outline, i), to = index_of(outline, i + 1);
        const zs_node_id next =
            measure_edge(graph, call, &call->arguments[2 * from], &call->arguments[2 * to], &sides[i]);
        distance = i ? LEAST(distance, next) : next;
    }
    const zs_node_id steep = MUL(join_sides(graph, outline, sides, chains), NUMBER(STEEP));
    return GREATEST(LEAST(steep, distance), NEG(distance));
}

ZS_BUILDER(polygon) {
    const uint32_t count = call->count / 2;
    if (count > MAX_VERTICES)
        return zs_graph_fail(graph,
                             ZS_FAIL(ZS_LIMIT, "a polygon is past the limit of %d vertices", MAX_VERTICES));
    if (!zs_shape_count_steps(graph, count + count * count / 256))
        return ZS_NO_NODE; /* for all pairs of edges */

    zs_outline outline = {calloc(count, sizeof *outline.vertices), count};
    zs_node_id *sides = calloc(count, sizeof *sides), result = ZS_NO_NODE;
    chain *chains = calloc(count, sizeof *chains);
    if (!outline.vertices || !sides || !chains)
        graph->status = ZS_FAIL_MEMORY();
    else if (read_outline(graph, call, &outline))
        result = signed_distance(graph, call, &outline, sides, chains);
    free(outline.vertices);
    free(sides);
    free(chains);
    return result;
}
