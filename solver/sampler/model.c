/* Quantities that are models or formulas. On a boundary they may use the normal, as the parameters nx, ny and
 * nz. */
#include <string.h>

#include "base/clock.h"
#include "base/heartbeat.h"
#include "solver/sampler/sources.h"
#include "zerosieve/direct.h"

/* The evaluator shares the device of `beside`. If that is NULL it runs on the host, if the model can. */
static zs_status open_evaluator(zs_engine **out, const zs_model *model, int dimension, int threads,
                                const zs_backend *beside) {
    zs_options options = zs_default_options();
    options.dimension = dimension;
    options.level = 0;
    options.threads = threads;
    options.device = zs_model_runs_on_cpu(model) ? ZS_HOST : zs_preferred_gpu();
    if (beside) zs_options_share_device(&options, beside);
    return zs_engine_open(out, model, options, true);
}

zs_status zs_shape_open(zs_engine **out, const zs_engine *engine) {
    ZS_TRY(
        open_evaluator(out, engine->backend->model, engine->grid.dimension, engine->options.threads, NULL));
    return zs_backend_set_constants((*out)->backend, &engine->settings);
}

static int degree_of(const zs_node *node, const uint8_t *degrees) {
    if (node->kind == ZS_NODE_PARAMETER) return degrees[node->in[0]];
    if (node->kind != ZS_NODE_OPERATION) return 0;
    const int a = degrees[node->in[0]], b = degrees[node->in[1]], c = degrees[node->in[2]];
    if (node->op == ZS_OP_ADD || node->op == ZS_OP_SUB || node->op == ZS_OP_NEG) return a > b ? a : b;
    if (node->op == ZS_OP_MUL) return a + b < 2 ? a + b : 2;
    if (node->op == ZS_OP_DIV && b == 0) return a;
    return a || b || c ? 2 : 0;
}

static zs_status find_normal(zs_sampler *sampler, const zs_model *model) {
    if (model->direct) return ZS_OK;
    uint8_t *degrees = calloc(model->graph.count, 1);
    if (!degrees) return ZS_FAIL_MEMORY();
    for (int axis = 0; axis < 3; axis++) {
        sampler->normal[axis] = zs_graph_find_parameter(&model->graph, (char[]){'n', (char)('x' + axis), 0});
        if (sampler->normal[axis] != ZS_NO_NODE) degrees[sampler->normal[axis]] = 1;
    }
    for (zs_node_id id = 0; id <= model->root; id++)
        if (!degrees[id]) degrees[id] = (uint8_t)degree_of(&model->graph.nodes[id], degrees);
    sampler->degree = degrees[model->root];
    free(degrees);
    return ZS_OK;
}

static zs_status set_normal(const zs_sampler *sampler, zs_engine *engine, const double *normal) {
    if (!sampler->degree) return ZS_OK;
    zs_setting settings[3];
    size_t count = 0;
    for (int axis = 0; axis < 3; axis++)
        if (sampler->normal[axis] != ZS_NO_NODE)
            settings[count++] =
                (zs_setting){sampler->normal[axis], axis < sampler->dimension ? normal[axis] : 0};
    return zs_backend_set_constants(engine->backend, &(zs_settings){settings, count, false});
}

zs_status zs_sampler_open_model(zs_sampler *sampler, const zs_model *model, const zs_engine *engine) {
    if (zs_model_relation(model) != ZS_RELATION_NONE)
        return ZS_FAIL(ZS_BAD_INPUT,
                       "%s must be a value, and not a comparison; for 1 where a < b and 0 elsewhere, write "
                       "if(a < b, 1, 0)",
                       sampler->name);
    if (model->dimension > sampler->dimension)
        return ZS_FAIL(ZS_BAD_INPUT, "%s uses z, but the problem is 2D; give the box three ranges",
                       sampler->name);
    ZS_TRY(open_evaluator(&sampler->host, model, sampler->dimension, engine->options.threads, NULL));
    sampler->quantity = zs_quantity_model(model);
    if (sampler->place != ZS_IN_THE_SOLID) ZS_TRY(find_normal(sampler, model));
    if (model->direct || model->dimension || sampler->degree) return ZS_OK;
    sampler->quantity = zs_quantity_number(0);
    return zs_engine_evaluate(sampler->host, sampler->spacing.lo, 1, &sampler->quantity.number);
}

zs_status zs_sampler_open_formula(zs_sampler *sampler, const char *text, const zs_engine *engine) {
    static const char *const normal[] = {"nx=0", "ny=0", "nz=0"};
    zs_read_options options = zs_default_read_options();
    options.name = sampler->name;
    options.syntax = ZS_SYNTAX_FORMULA;
    options.flags = ZS_READ_SPARE_PARAMETERS;
    if (sampler->place != ZS_IN_THE_SOLID) {
        options.parameters = normal;
        options.parameter_count = 3;
    }
    zs_model *model = NULL;
    ZS_TRY(zs_model_parse(&model, text, strlen(text), &options));
    const zs_status status = zs_sampler_open_model(sampler, model, engine);
    zs_model_destroy(model); /* the evaluator has a reference */
    return status;
}

/* The normal is a parameter, which is slow to set. So a model that is linear in it is evaluated only with a
 * zero normal and with each axis as the normal. */
static zs_status evaluate_linear(zs_sampler *sampler, const double *points, const double *normals,
                                 size_t count, double *values, double *scratch) {
    double *base = scratch, *along = scratch + count;
    ZS_TRY(set_normal(sampler, sampler->host, (double[3]){0}));
    ZS_TRY(zs_engine_evaluate(sampler->host, points, count, base));
    memcpy(values, base, count * sizeof *values);
    for (int axis = 0; axis < sampler->dimension; axis++) {
        ZS_TRY(set_normal(sampler, sampler->host, (double[3]){axis == 0, axis == 1, axis == 2}));
        ZS_TRY(zs_engine_evaluate(sampler->host, points, count, along));
        for (size_t i = 0; i < count; i++)
            values[i] += (along[i] - base[i]) * normals[i * sampler->dimension + axis];
    }
    return ZS_OK;
}

zs_status zs_sampler_evaluate_model(zs_sampler *sampler, const double *points, const double *normals,
                                    size_t count, double *values) {
    if (!sampler->degree || !normals) return zs_engine_evaluate(sampler->host, points, count, values);
    if (sampler->degree == 1 && sampler->place == ZS_BOUNDARY_SURFACE) {
        double *scratch = malloc(2 * count * sizeof *scratch);
        const zs_status status =
            scratch ? evaluate_linear(sampler, points, normals, count, values, scratch) : ZS_FAIL_MEMORY();
        free(scratch);
        return status;
    }
    const size_t each = (size_t)sampler->dimension;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const double *normal = normals + first * each;
        for (bool same = true; same && ++end < count;)
            for (size_t k = 0; k < each; k++) same = same && normals[end * each + k] == normal[k];
        ZS_TRY(set_normal(sampler, sampler->host, normal));
        ZS_TRY(zs_engine_evaluate(sampler->host, points + first * each, end - first, values + first));
        ZS_TRY(zs_heartbeat());
    }
    return ZS_OK;
}

zs_status zs_sampler_run_model(zs_sampler *sampler, zs_backend *backend, zs_samples samples, size_t count) {
    zs_engine *engine = sampler->host;
    if (!backend->can.host_memory && !sampler->device) {
        const double start = zs_now_ms();
        ZS_TRY(open_evaluator(&sampler->device, sampler->quantity.data, sampler->dimension, 0, backend));
        backend->setup_ms += zs_now_ms() - start;
    }
    if (!backend->can.host_memory) engine = sampler->device;
    ZS_TRY(set_normal(sampler, engine,
                      (double[3]){zs_sampler_face_normal(sampler, 0), zs_sampler_face_normal(sampler, 1),
                                  zs_sampler_face_normal(sampler, 2)}));
    const double before = engine->backend->setup_ms;
    ZS_TRY(zs_backend_evaluate(engine->backend, zs_plan_values(engine, ZS_PRECISION_F64), samples.points,
                               count, samples.values));
    backend->setup_ms += engine->backend->setup_ms - before;
    return ZS_OK;
}
