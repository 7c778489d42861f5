#include "geometry/model.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "geometry/data/beams/graphs.h"
#include "geometry/data/blobs/blobs.h"
#include "geometry/data/field/threshold.h"
#include "geometry/data/network/network.h"
#include "geometry/data/structure.h"
#include "geometry/gathered.h"
#include "geometry/shapes/move.h"
#include "zerosieve/direct.h"

static zs_status make_model(zs_model **out, zs_graph *graph, zs_value f, bool gathers) {
    *out = NULL;
    f.node = zs_graph_make_moves(graph, f.node);
    const zs_node_id root = zs_graph_plain_value(graph, f.node);
    zs_node_id solid = zs_graph_solid(graph, f.node);
    if (f.sense == ZS_SENSE_INEQUALITY) solid = zs_graph_end_oblique_threshold(graph, solid);
    const uint32_t written_data = graph->data_count;
    const zs_node_id gathered =
        gathers ? zs_graph_gather_networks(graph, zs_graph_gather_blobs(graph, solid)) : solid;
    zs_status status = graph->status;
    zs_model *model = status == ZS_OK ? calloc(1, sizeof *model) : NULL;
    if (!model) {
        zs_graph_release(graph);
        return status != ZS_OK ? status : ZS_FAIL_MEMORY();
    }
    *model = (zs_model){.references = 1, .graph = *graph, .written = f, .root = root, .solid = gathered};
    *graph = (zs_graph){0};
    model->uses = zs_graph_count_uses(&model->graph, root);
    model->is_nonstrict = solid != root;
    model->written_data = written_data;
    model->indexed = gathers ? zs_graph_index_unions(&model->graph, gathered) : solid;
    const zs_node_id regrouped = zs_graph_regroup(&model->graph, model->indexed);
    zs_constants_destroy(model->graph.constants); /* The cache serves only while the graph is built. */
    model->graph.constants = NULL;
    status = model->uses ? model->graph.status : ZS_FAIL_MEMORY();
    if (status == ZS_OK) status = zs_tape_build(&model->tape, &model->graph, regrouped);
    if (status == ZS_OK) status = zs_graph_find_cell(&model->graph, model->indexed, &model->data_cell);
    if (status == ZS_OK) status = zs_input_files_merge(&model->inputs, &model->graph.inputs);
    for (uint32_t i = 0; i < model->graph.data_count && status == ZS_OK; i++)
        status = zs_input_files_merge(&model->inputs, &model->graph.data[i]->inputs);
    if (status != ZS_OK) {
        zs_model_destroy(model);
        return status;
    }
    while (model->tape.axes >> model->dimension) model->dimension++;
    *out = model;
    return ZS_OK;
}

zs_status zs_model_from_graph(zs_model **out, zs_graph *graph, zs_value f) {
    return make_model(out, graph, f, true);
}

bool zs_model_is_gathered(const zs_model *model) {
    return model->written_data < model->graph.data_count;
}

static zs_status remake(zs_model **out, const zs_model *model) {
    zs_graph graph, written = model->graph;
    written.data_count = model->written_data;
    zs_graph_clone(&graph, &written);
    ZS_TRY(make_model(out, &graph, model->written, false));
    (*out)->is_for_pictures = model->is_for_pictures;
    (*out)->data_cell = model->data_cell;
    (*out)->declared = model->declared;
    (*out)->declared.box = model->declared.box ? strdup(model->declared.box) : NULL;
    if (model->declared.box && !(*out)->declared.box) return ZS_FAIL_MEMORY();
    return zs_input_files_merge(&(*out)->inputs, &model->inputs);
}

zs_status zs_model_term_by_term(zs_model **out, const zs_model *model) {
    ZS_FPENV_SCOPE;
    if (!model->owner) return remake(out, model);
    zs_model *owner = *out = NULL;
    zs_status status = remake(&owner, model->owner);
    if (status == ZS_OK) status = zs_model_as_written(out, owner);
    zs_model_destroy(owner);
    return status;
}

zs_status zs_model_as_written(zs_model **out, const zs_model *model) {
    if (model->direct) {
        *out = zs_model_retain(model);
        return ZS_OK;
    }
    zs_model *view = *out = calloc(1, sizeof *view);
    if (!view) return ZS_FAIL_MEMORY();
    atomic_init(&view->references, 1);
    view->owner = zs_model_retain(model);
    view->dimension = model->dimension;
    view->graph = model->graph;
    view->root = model->root;
    view->uses = model->uses;
    view->solid = model->is_nonstrict ? model->root : model->solid;
    view->indexed = model->is_nonstrict ? model->root : model->indexed;
    view->written = model->written;
    view->written_data = model->written_data;
    return zs_tape_build(&view->tape, &view->graph, view->solid);
}

zs_model *zs_model_retain(const zs_model *model) {
    zs_model *shared = (zs_model *)model; /* only the count changes */
    atomic_fetch_add(&shared->references, 1);
    return shared;
}

void zs_model_destroy(zs_model *model) {
    if (!model || atomic_fetch_sub(&model->references, 1) > 1) return;
    zs_tape_release(&model->tape);
    zs_input_files_release(&model->inputs);
    if (model->owner) {
        zs_model_destroy(model->owner);
    } else {
        if (model->direct) free((char *)model->direct->cuda_source);
        free(model->direct);
        free(model->uses);
        free(model->declared.box);
        zs_graph_release(&model->graph);
    }
    free(model);
}

int zs_model_dimension(const zs_model *model) {
    return model ? model->dimension : 0;
}

size_t zs_model_operations(const zs_model *model) {
    return model ? model->tape.length : 0;
}

const char *zs_model_box(const zs_model *model) {
    return model ? model->declared.box : NULL;
}

int zs_model_level(const zs_model *model) {
    return model && model->declared.has_level ? model->declared.level : -1;
}

double zs_model_cell_size(const zs_model *model) {
    if (!model) return 0;
    const zs_declared *declared = &model->declared;
    if (declared->cell_size > 0 || declared->has_level || declared->tolerance > 0) return declared->cell_size;
    return model->data_cell;
}

double zs_model_tolerance(const zs_model *model) {
    return model ? model->declared.tolerance : 0;
}

zs_relation zs_model_relation(const zs_model *model) {
    const zs_sense sense = model ? model->written.sense : ZS_SENSE_NUMBER;
    return sense == ZS_SENSE_EQUATION     ? ZS_RELATION_EQUATION
           : sense == ZS_SENSE_INEQUALITY ? ZS_RELATION_INEQUALITY
                                          : ZS_RELATION_NONE;
}

const char *zs_model_parameter(const zs_model *model, size_t index, double *default_value) {
    if (default_value) *default_value = 0;
    if (!model || index >= model->graph.parameter_count) return NULL;
    ZS_FPENV_SCOPE;
    const zs_node *node = &model->graph.nodes[model->graph.parameters[index]];
    if (default_value) *default_value = zs_enclosure_middle(node->value);
    return node->text;
}

int64_t zs_model_colour(const zs_model *model) {
    return model && model->declared.has_colour ? (int64_t)model->declared.colour : -1;
}
