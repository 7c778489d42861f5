/* Writes an outline as the steps that the same polygon would have, so that its walls are exact planes. */
#include "geometry/data/outline/outline.h"
#include "meshing/adaptive/csg/csg.h"

static uint32_t binary(zs_csg *f, int op, uint32_t a, uint32_t b) {
    return zs_csg_step(f, op, a, b, a, 0);
}

static uint32_t number(zs_csg *f, double value, double err) {
    return zs_csg_constant(f, (zs_enclosure){value - err, value + err, 0});
}

static uint32_t join_steps(void *f, zs_join how, uint32_t a, uint32_t b) {
    if (how == ZS_JOIN_DIFFERENCE) b = binary(f, ZS_OP_NEG, b, b);
    return binary(f, how == ZS_JOIN_UNION ? ZS_OP_MIN : ZS_OP_MAX, a, b);
}

/* a p[0] + b p[1], for a unit vector that is good to a few roundings. */
static uint32_t project(zs_csg *f, double a, double b, const uint32_t p[2]) {
    const uint32_t first = binary(f, ZS_OP_MUL, number(f, a, 0x1p-50 * fabs(a)), p[0]);
    return binary(f, ZS_OP_ADD, first, binary(f, ZS_OP_MUL, number(f, b, 0x1p-50 * fabs(b)), p[1]));
}

/* Returns the distance to the edge, and stores the signed one to its line, which is negative on the left. */
static uint32_t measure_edge(zs_csg *f, const double from[2], const double to[2], const uint32_t point[2],
                             uint32_t *side) {
    const double x = to[0] - from[0], y = to[1] - from[1], length = sqrt(x * x + y * y);
    uint32_t p[2];
    for (int k = 0; k < 2; k++) p[k] = binary(f, ZS_OP_SUB, point[k], number(f, from[k], 0));
    *side = project(f, y / length, -x / length, p);
    const uint32_t half = number(f, length / 2, 0x1p-50 * length);
    const uint32_t along = binary(f, ZS_OP_SUB, project(f, x / length, y / length, p), half);
    const uint32_t beyond = binary(f, ZS_OP_SUB, binary(f, ZS_OP_ABS, along, along), half);
    return binary(f, ZS_OP_HYPOT, *side, binary(f, ZS_OP_MAX, beyond, number(f, 0, 0)));
}

static uint32_t expand(zs_csg *f, const zs_outline_data *data, const uint32_t point[2],
                       zs_ring_vertex *vertices, zs_ring *rings, uint32_t *sides) {
    const zs_outline_edge *edges = ZS_OUTLINE_EDGES(data);
    uint32_t count = 0, distance = 0, *side = sides;
    for (uint32_t i = 0; i < data->edge_count; i++) {
        vertices[i] = (zs_ring_vertex){edges[i].from[0], edges[i].from[1], i};
        if (edges[i].ring == i) rings[count++] = (zs_ring){vertices + i, 0};
        rings[count - 1].count++;
    }
    zs_rings_normalise(rings, count);
    for (const zs_ring *ring = rings; ring < rings + count; ring++)
        for (uint32_t i = 0; i < ring->count && f->status == ZS_OK; i++, side++) {
            const uint32_t from = ring->vertices[i].index, to = ring->vertices[(i + 1) % ring->count].index;
            const uint32_t next = measure_edge(f, edges[from].from, edges[to].from, point, side);
            distance = side > sides ? binary(f, ZS_OP_MIN, distance, next) : next;
        }
    const zs_status status =
        f->status == ZS_OK ? zs_rings_join(rings, count, sides, join_steps, f) : f->status;
    if (f->status == ZS_OK) f->status = status;
    return zs_csg_step(f, ZS_STEP_SIGNED, sides[0], distance, number(f, ZS_POLYGON_STEEPNESS, 0), 0);
}

bool zs_csg_expand_outline(zs_csg *f, int32_t item, const uint32_t point[3], uint32_t *result) {
    const zs_data_view *view = &f->graph->data[item]->view;
    if (view->kind != &zs_outline_kind || !zs_csg_is_total(f, point[2])) return false;
    const zs_outline_data *data = view->block;
    zs_ring_vertex *vertices = calloc(data->edge_count, sizeof *vertices);
    zs_ring *rings = calloc(data->edge_count, sizeof *rings);
    uint32_t *sides = calloc(data->edge_count, sizeof *sides);
    if (vertices && rings && sides)
        *result = expand(f, data, point, vertices, rings, sides);
    else
        f->status = ZS_FAIL_MEMORY();
    free(vertices);
    free(rings);
    free(sides);
    return true;
}
