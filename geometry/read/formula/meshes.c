/* The meshes that formula text names. */
#include "geometry/read/formula/quotes.h"
#include "zerosieve/mesh_distance.h"

static zs_status load(zs_data **out, const char *path, const void *variant) {
    (void)variant;
    return zs_data_load_mesh(out, path);
}

zs_status zs_call_mesh(const zs_quoted_call *call, zs_value *result) {
    const zs_data *mesh = NULL;
    zs_node_id point[3];
    ZS_TRY(zs_call_point(call, 1, point));
    ZS_TRY(zs_call_load(call, load, "", 0, &mesh));
    result->sense = ZS_SENSE_SHAPE;
    result->node = zs_graph_data_at(call->graph, mesh, point);
    return ZS_OK;
}
