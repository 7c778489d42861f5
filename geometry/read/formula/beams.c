/* The lattices that formula text names. */
#include "geometry/data/beams/beams.h"
#include "geometry/read/formula/quotes.h"
#include "geometry/shapes/build.h"

typedef struct sizes {
    double radius, blend;
} sizes;

static zs_status load(zs_data **out, const char *path, const void *variant) {
    const sizes *given = variant;
    return zs_beams_load(out, path, given->radius, given->blend);
}

/* The bounds of beams allow for a radius and a blend that are off by a few roundings. */
static bool is_known(const zs_node *node) {
    return !node->axes && !node->value.flags && zs_is_bounded(node->value) &&
           zs_width(node->value) <= 0x1p-48 * zs_magnitude(node->value);
}

static zs_status take_blend(const zs_quoted_call *call, double *blend) {
    zs_node_id id = ZS_NO_NODE;
    ZS_TRY(zs_call_node(call, 2, &id));
    if (!is_known(&call->graph->nodes[id]))
        return ZS_FAIL(ZS_BAD_INPUT, "the blend of beams must be a definite number, without x, y or z");
    *blend = zs_enclosure_middle(call->graph->nodes[id].value);
    zs_shape_fix(call->graph, id);
    return call->graph->status;
}

/* The item gets a constant radius itself, since it is quickest near its own surface. Whatever else the radius
 * is or may become is subtracted, which the blend passes through. */
zs_status zs_call_beams(const zs_quoted_call *call, zs_value *result) {
    zs_graph *graph = call->graph;
    zs_node_id radius = ZS_NO_NODE;
    sizes given = {0};
    ZS_TRY(graph->status);
    ZS_TRY(zs_call_node(call, 1, &radius));
    if (call->count > 2) ZS_TRY(take_blend(call, &given.blend));
    const zs_node node = graph->nodes[radius];
    if (is_known(&node)) given.radius = zs_enclosure_middle(node.value);
    const zs_data *beams = NULL;
    ZS_TRY(zs_call_load(call, load, &given, sizeof given, &beams));
    *result =
        (zs_value){zs_graph_data_at(graph, beams, (zs_node_id[]){AXIS_X, AXIS_Y, AXIS_Z}), ZS_SENSE_SHAPE};
    if (!is_known(&node) || node.has_parameters)
        result->node = SUB(result->node, SUB(radius, NUMBER(given.radius)));
    return ZS_OK;
}
