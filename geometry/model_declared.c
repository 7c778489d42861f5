/* What a model says beside f: its parameters, box and resolution. */
#include "base/fpenv.h"
#include "geometry/model.h"

const char *zs_model_box(const zs_model *model) {
    return model ? model->declared.box : NULL;
}

int zs_model_level(const zs_model *model) {
    return model && model->declared.has_level ? model->declared.level : -1;
}

double zs_model_cell_size(const zs_model *model) {
    return model ? model->declared.cell_size : 0;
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
