#include "geometry/picture_model.h"

#include "base/error.h"
#include "geometry/algebra/algebra.h"

zs_status zs_model_for_pictures(zs_model **out, const zs_model *model, double magnitude) {
    *out = NULL;
    zs_graph graph = {0};
    zs_value f = model->written;
    if (!model->direct && !model->is_for_pictures && model->graph.count <= ZS_MOST_ALGEBRA_NODES) {
        zs_graph_clone(&graph, &model->graph);
        f.node = zs_graph_cancel_large_terms(&graph, f.node, magnitude);
        f.node = zs_graph_join_fractions(&graph, f.node);
        f.node = zs_graph_expand_differences(&graph, f.node);
    }
    if (graph.status != ZS_OK || f.node != model->written.node) {
        ZS_TRY(zs_model_from_graph(out, &graph, f));
        (*out)->is_for_pictures = true;
        return ZS_OK;
    }
    zs_graph_release(&graph);
    *out = zs_model_retain(model);
    return ZS_OK;
}
