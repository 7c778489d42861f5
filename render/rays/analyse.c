/* The host's analysis of an object before its rays are cast: whether it needs f64, and where it has wires.
 * This takes longer than a GPU takes for a picture, so it is repeated only when the result may have
 * changed. */
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "geometry/eval/equation.h"
#include "render/rays/scene.h"

static double parameter_value(const zs_engine *engine, uint32_t index) {
    const zs_graph *graph = &engine->backend->model->graph;
    const zs_setting *setting = zs_setting_of(&engine->settings, graph->parameters[index]);
    return setting ? setting->value : zs_enclosure_middle(graph->nodes[graph->parameters[index]].value);
}

/* Whether any parameter has changed by more than a factor of two. The time t may always change by 1. */
static bool has_moved_far(const zs_engine *engine, const double *earlier) {
    const zs_graph *graph = &engine->backend->model->graph;
    for (uint32_t i = 0; i < graph->parameter_count; i++) {
        const double was = earlier[i], is = parameter_value(engine, i);
        const double least = strcmp(graph->nodes[graph->parameters[i]].text, "t") == 0;
        if (fabs(is - was) > fmax(fmin(fabs(was), fabs(is)), least)) return true;
    }
    return false;
}

/* Finds the smallest radius in the model; with only_moving, among those that depend on parameters. A radius
 * is a positive constant that is compared with a length or with a sum of squares. */
static zs_status find_thinnest_radius(const zs_engine *engine, bool only_moving, double *thinnest) {
    const zs_model *model = engine->backend->model;
    const zs_node *nodes = model->graph.nodes;
    *thinnest = INFINITY;
    for (zs_node_id id = 0; id <= model->root; id++) {
        if (!model->uses[id] || !zs_node_is(&nodes[id], ZS_OP_SUB)) continue;
        const int k = nodes[nodes[id].in[0]].axes != 0;
        const zs_node *radius = &nodes[nodes[id].in[k]], *length = &nodes[nodes[id].in[!k]];
        if (radius->axes || (only_moving && !radius->has_parameters) || !length->axes ||
            length->range.lo != 0)
            continue;
        zs_enclosure value = radius->value;
        if (radius->has_parameters)
            ZS_TRY(zs_constants_enclose(&model->graph, &engine->settings, &nodes[id].in[k], 1, &value, NULL));
        const bool is_squared = zs_node_is(length, ZS_OP_ADD) && zs_node_is(&nodes[length->in[1]], ZS_OP_SQR);
        if (value.lo > 0) *thinnest = fmin(*thinnest, is_squared ? sqrt(value.lo) : value.lo);
    }
    return ZS_OK;
}

/* Near a 0 / 0 both terms suffer cancellation, in a layer too thin for the precision probe to find. */
static zs_status find_indeterminate(const zs_engine *engine, bool *found) {
    zs_equation equation;
    const zs_status status = zs_equation_init(&equation, engine->backend->model, &engine->settings);
    *found = equation.quotients != NULL;
    zs_equation_release(&equation);
    return status;
}

static zs_status analyse_precision(zs_object *object, int level) {
    zs_engine *engine = object->engine;
    zs_object_analysis *analysis = &object->analysis;
    analysis->needs_f64 = analysis->is_indeterminate = false;
    if (engine->analysis.may_break) ZS_TRY(find_indeterminate(engine, &analysis->is_indeterminate));
    if (engine->options.precision != ZS_PRECISION_AUTO) return ZS_OK;
    analysis->needs_f64 = analysis->is_indeterminate;
    return analysis->needs_f64 ? ZS_OK : zs_level_needs_f64(engine, level - 1, &analysis->needs_f64);
}

zs_status zs_object_analyse(zs_scene *scene, zs_object *object, const zs_view *view, double pixel) {
    zs_engine *engine = object->engine;
    zs_object_analysis *analysis = &object->analysis;
    const zs_bounds box = zs_object_box(object);
    const int level = ilogb(fmin(fmax(zs_bounds_longest_side(&box) / pixel, 4), 0x1p20));
    const bool is_stale = level != analysis->level || has_moved_far(engine, analysis->values.items);
    engine->options.precision = scene->options.precision;
    analysis->level = 0; /* a failure leaves the analysis stale */
    if (is_stale) {
        analysis->may_be_thin = false;
        analysis->values.count = 0;
        for (uint32_t i = 0; i < engine->backend->model->graph.parameter_count; i++)
            ZS_TRY(ZS_PUSH(analysis->values, parameter_value(engine, i)));
        ZS_TRY(analyse_precision(object, level));
    }
    if ((analysis->needs_f64 || analysis->may_be_thin) && engine->options.precision == ZS_PRECISION_AUTO)
        engine->options.precision = ZS_PRECISION_F64;
    const bool is_due = is_stale || analysis->has_wires;
    double radius = INFINITY;
    if (is_due || engine->settings.count) ZS_TRY(find_thinnest_radius(engine, !is_due, &radius));
    if (is_due || radius < 2 * pixel) {
        const double start = zs_now_ms();
        const bool had_wires = analysis->has_wires;
        const zs_status status = zs_find_wires(scene, object, view, pixel, radius);
        if (!had_wires) scene->other_setup_ms += zs_now_ms() - start;
        ZS_TRY(status);
    }
    analysis->level = level;
    return ZS_OK;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* A wall too thin for f32 needs a tiny constant, two constants that are nearly equal, or a huge factor. Faces
 * that merely coincide need none of these. */
zs_status zs_object_check_thin_walls(zs_object *object, bool *changed) {
    const zs_backend *backend = object->engine->backend;
    if (object->pass.sees == ZS_SEES_ZEROS || object->analysis.may_be_thin) return ZS_OK;
    const uint32_t count = backend->model->tape.constant_count + 1;
    double *sizes = calloc(count, sizeof *sizes);
    if (!sizes) return ZS_FAIL_MEMORY();
    for (uint32_t i = 1; i < count; i++)
        sizes[i] = backend->constants64[i - 1].flags ? 0 : fabs(backend->constants64[i - 1].lo);
    qsort(sizes, count, sizeof *sizes, compare_doubles);
    const zs_bounds box = zs_object_box(object);
    const double thin = 0x1p-16 * fmax(zs_bounds_magnitude(&box), 1);
    bool may_be_thin = sizes[count - 1] > 0x1p15;
    for (uint32_t i = 1; i < count; i++) {
        const double gap = sizes[i] - sizes[i - 1];
        may_be_thin |= gap > 0x1p-44 * sizes[i] && gap < thin;
    }
    free(sizes);
    object->analysis.may_be_thin = may_be_thin;
    *changed |= may_be_thin;
    return ZS_OK;
}
