/* The signed distance to a polygon, without a jump.
 *
 * Its size D is the least distance to an edge. Its sign is that of S, the formula in min and max of rings.h.
 * The result is c S clamped to [-D, D], for a large c. It always has the sign of S, and it is the distance
 * wherever |S| >= D / c. */
#include <stdlib.h>

#include "base/error.h"
#include "geometry/exact/constants.h"
#include "geometry/shapes/polygon.h"

enum { MAX_VERTICES = 20000 };

/* Returns the distance to the edge, and stores the signed one to its line, which is negative on the left. */
static zs_node_id measure_edge(zs_graph *graph, const zs_shape_call *call, const zs_node_id p[2],
                               const zs_value from[2], const zs_value to[2], zs_node_id *side) {
    const zs_node_id zero = NUMBER(0);
    zs_node_id along[3] = {zero, zero, zero}, point[3] = {zero, zero, zero};
    for (int k = 0; k < 2; k++) {
        along[k] = zs_minus(graph, to[k].node, from[k].node);
        point[k] = SUB(p[k], from[k].node);
    }
    const zs_node_id length = zs_shape_normalise(graph, call, along, "two vertices cannot be told apart");
    *side = SUB(zs_times(graph, along[1], point[0]), zs_times(graph, along[0], point[1]));
    const zs_node_id from_middle = SUB(zs_shape_dot(graph, along, point), HALF(length));
    return HYPOT(*side, GREATEST(zs_beyond(graph, from_middle, length), zero));
}

static uint32_t join_nodes(void *context, zs_join how, uint32_t a, uint32_t b) {
    zs_graph *graph = context;
    return how == ZS_JOIN_UNION ? LEAST(a, b) : GREATEST(a, how == ZS_JOIN_DIFFERENCE ? NEG(b) : b);
}

static void read_vertices(zs_graph *graph, const zs_shape_call *call, zs_ring_vertex *vertices) {
    for (uint32_t i = 0; i < call->count && graph->status == ZS_OK; i++) {
        const zs_node *node = &graph->nodes[ARGUMENT(i)];
        if (node->axes) (void)zs_shape_refuse(graph, call, "vertex %u depends on x, y or z", i / 2 + 1);
        zs_ring_vertex *vertex = &vertices[i / 2];
        *(i % 2 ? &vertex->y : &vertex->x) = zs_enclosure_middle(zs_constant_on_jumps(graph, ARGUMENT(i)));
        vertex->index = i / 2;
        zs_shape_fix(graph, ARGUMENT(i));
    }
}

static bool coincide(const zs_ring_vertex *a, const zs_ring_vertex *b, double near) {
    return hypot(a->x - b->x, a->y - b->y) <= near;
}

/* A ring ends where it has come back to its first vertex. A single vertex that is left over after that can
 * only be a repeat, to within rounding. */
static uint32_t divide_into_rings(zs_ring_vertex *vertices, uint32_t count, zs_ring *rings) {
    double near = 0;
    for (uint32_t i = 0; i < count; i++)
        near = fmax(near, 0x1p-44 * fmax(fabs(vertices[i].x), fabs(vertices[i].y)));
    uint32_t ring_count = 0;
    for (zs_ring_vertex *first = vertices, *next = first, *end = vertices + count; first < end;
         first = next) {
        while (next < end && coincide(next, first, near)) next++;
        while (next < end && !coincide(next, first, near)) next++;
        while (next < end && (coincide(next, first, near) || next + 1 == end)) next++;
        rings[ring_count++] = (zs_ring){first, (uint32_t)(next - first)};
    }
    return ring_count;
}

static void check_rings(zs_graph *graph, const zs_shape_call *call, const zs_ring *rings, uint32_t count) {
    uint32_t ends[4];
    for (uint32_t i = 0; i < count; i++) {
        if (rings[i].count >= 3) continue;
        if (count == 1)
            (void)zs_shape_refuse(graph, call, "the vertices lie on one line");
        else
            (void)zs_shape_refuse(graph, call, "the vertices of ring %u lie on one line", i + 1);
        return;
    }
    if (zs_rings_find_crossing(rings, count, ends))
        (void)zs_shape_refuse(graph, call,
                              "the edge between vertices %u and %u meets the one between %u and %u",
                              ends[0] + 1, ends[1] + 1, ends[2] + 1, ends[3] + 1);
}

zs_node_id zs_polygon_distance(zs_graph *graph, const zs_shape_call *call, const zs_node_id p[2],
                               const zs_ring *rings, uint32_t count, zs_node_id *sides) {
    zs_node_id distance = ZS_NO_NODE, *side = sides;
    for (const zs_ring *ring = rings; ring < rings + count; ring++)
        for (uint32_t i = 0; i < ring->count; i++, side++) {
            const size_t from = ring->vertices[i].index, to = ring->vertices[(i + 1) % ring->count].index;
            const zs_node_id next =
                measure_edge(graph, call, p, &call->arguments[2 * from], &call->arguments[2 * to], side);
            distance = side > sides ? LEAST(distance, next) : next;
        }
    const zs_status status = zs_rings_join(rings, count, sides, join_nodes, graph);
    if (status != ZS_OK) return zs_graph_fail(graph, status);
    const zs_node_id steep = MUL(sides[0], NUMBER(ZS_POLYGON_STEEPNESS));
    return GREATEST(LEAST(steep, distance), NEG(distance));
}

static zs_node_id build(zs_graph *graph, const zs_shape_call *call, zs_ring_vertex *vertices, zs_ring *rings,
                        zs_node_id *sides) {
    read_vertices(graph, call, vertices);
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    const uint32_t count = divide_into_rings(vertices, call->count / 2, rings);
    zs_rings_normalise(rings, count);
    check_rings(graph, call, rings, count);
    return graph->status == ZS_OK
               ? zs_polygon_distance(graph, call, (zs_node_id[]){AXIS_X, AXIS_Y}, rings, count, sides)
               : ZS_NO_NODE;
}

ZS_BUILDER(polygon) {
    const uint32_t count = call->count / 2;
    if (count > MAX_VERTICES)
        return zs_graph_fail(graph,
                             ZS_FAIL(ZS_LIMIT, "a polygon is past the limit of %d vertices", MAX_VERTICES));
    if (!zs_shape_count_steps(graph, count + count * count / 256))
        return ZS_NO_NODE; /* for all pairs of edges */

    zs_ring_vertex *vertices = calloc(count, sizeof *vertices);
    zs_ring *rings = calloc(count, sizeof *rings);
    zs_node_id *sides = calloc(count, sizeof *sides);
    const zs_node_id result = vertices && rings && sides ? build(graph, call, vertices, rings, sides)
                                                         : zs_graph_fail(graph, ZS_FAIL_MEMORY());
    free(vertices);
    free(rings);
    free(sides);
    return result;
}
