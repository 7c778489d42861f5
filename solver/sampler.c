/* Opens and evaluates samplers of every kind, and checks their values. */
#include "solver/sampler.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/heartbeat.h"

/* A component of the outward normal of the sampler's face of the box. It is 0 in the solid. */
static double face_normal(const zs_sampler *sampler, int axis) {
    return sampler->place < 0 || axis != sampler->place / 2 ? 0 : sampler->place & 1 ? 1 : -1;
}

/* ---- Arrays, with a value for each cell of the grid or of one face of the box. ---- */

static zs_status open_array(zs_sampler *sampler) {
    const uint32_t *cells = sampler->spacing.cells;
    const uint64_t all = (uint64_t)cells[0] * cells[1] * cells[2];
    const bool on_face = sampler->place >= 0 && sampler->place < ZS_BOUNDARY_SURFACE;
    const uint64_t layer = on_face ? all / cells[sampler->place / 2] : all;
    memcpy(sampler->counts, cells, sizeof sampler->counts);
    if (sampler->quantity.count == all) return ZS_OK;
    if (!on_face || sampler->quantity.count != layer)
        return ZS_FAIL(ZS_BAD_INPUT, "%s is an array of %zu values, but the %s has %" PRIu64 " cells",
                       sampler->name, sampler->quantity.count, on_face ? "face" : "grid", layer);
    sampler->counts[sampler->place / 2] = 1;
    return ZS_OK;
}

/* A NaN takes the mean of its neighbours, so that a solution, with NaN in slivers, can be used as data. */
static double value_at(const zs_sampler *sampler, uint64_t index) {
    const double *values = sampler->quantity.data;
    if (!isnan(values[index])) return values[index];
    double sum = 0, count = 0;
    for (unsigned beside = 0; beside < 27; beside++) {
        uint64_t at = 0, stride = 1;
        bool exists = true;
        for (unsigned axis = 0, steps = beside; axis < 3; stride *= sampler->counts[axis++], steps /= 3) {
            const uint64_t along = index / stride % sampler->counts[axis] + steps % 3 - 1;
            exists = exists && along < sampler->counts[axis];
            at += along * stride;
        }
        if (exists && !isnan(values[at])) {
            sum += values[at];
            count++;
        }
    }
    return count > 0 ? sum / count : NAN;
}

/* In the solid, each cell has its own value. On a boundary, the values are interpolated or extrapolated
 * linearly from the centres. */
static double look_up(const zs_sampler *sampler, const double *point) {
    const zs_spacing *spacing = &sampler->spacing;
    const bool linear = sampler->place != ZS_IN_THE_SOLID;
    uint64_t first = 0, strides[3] = {0}, stride = 1;
    double onward[3] = {0};
    for (int axis = 0; axis < sampler->dimension; stride *= sampler->counts[axis++]) {
        if (sampler->counts[axis] == 1) continue;
        const double along = (point[axis] - spacing->lo[axis]) / spacing->step[axis] - (linear ? 0.5 : 0);
        const uint32_t cell = (uint32_t)fmin(fmax(along, 0), sampler->counts[axis] - 1 - linear);
        first += cell * stride;
        strides[axis] = stride;
        const double from = zs_cell_point(spacing, axis, cell, 0.5);
        if (linear)
            onward[axis] = (point[axis] - from) / (zs_cell_point(spacing, axis, cell + 1, 0.5) - from);
    }
    double sum = 0;
    for (unsigned corner = 0; corner < (linear ? 8u : 1u); corner++) {
        double weight = 1;
        uint64_t offset = 0;
        for (int axis = 0; axis < 3; axis++) {
            weight *= corner >> axis & 1 ? onward[axis] : 1 - onward[axis];
            offset += (corner >> axis & 1) * strides[axis];
        }
        if (weight != 0) sum += weight * value_at(sampler, first + offset);
    }
    return sum;
}

/* ---- Models and formulas. On a boundary they may use the normal, as the parameters nx, ny and nz. ---- */

/* The evaluator shares the device of `beside`. If that is NULL it runs on the host, if the model can. */
static zs_status open_evaluator(zs_engine **out, const zs_model *model, int dimension, int threads,
                                const zs_backend *beside) {
    zs_options options = zs_default_options();
    options.dimension = dimension;
    options.level = 0;
    options.threads = threads;
    options.device = zs_model_runs_on_cpu(model) ? ZS_HOST : ZS_CALLERS_GPU;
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

static zs_status open_model(zs_sampler *sampler, const zs_model *model, const zs_engine *engine) {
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

static zs_status open_formula(zs_sampler *sampler, const char *text, const zs_engine *engine) {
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
    const zs_status status = open_model(sampler, model, engine);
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

/* The points, normals and values are in host memory. */
static zs_status evaluate_model(zs_sampler *sampler, const double *points, const double *normals,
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

/* Evaluates in the back end's memory, on an engine whose work is ordered with the back end's. */
static zs_status run_model(zs_sampler *sampler, zs_backend *backend, zs_samples samples, size_t count) {
    zs_engine *engine = sampler->host;
    if (!backend->can.host_memory && !sampler->device) {
        const double start = zs_now_ms();
        ZS_TRY(open_evaluator(&sampler->device, sampler->quantity.data, sampler->dimension, 0, backend));
        backend->setup_ms += zs_now_ms() - start;
    }
    if (!backend->can.host_memory) engine = sampler->device;
    ZS_TRY(
        set_normal(sampler, engine,
                   (double[3]){face_normal(sampler, 0), face_normal(sampler, 1), face_normal(sampler, 2)}));
    const double before = engine->backend->setup_ms;
    ZS_TRY(zs_backend_evaluate(engine->backend, zs_plan_values(engine, ZS_PRECISION_F64), samples.points,
                               count, samples.values));
    backend->setup_ms += engine->backend->setup_ms - before;
    return ZS_OK;
}

/* ---- Any kind of quantity. ---- */

static zs_status check_values(const zs_sampler *sampler, const double *points, size_t count,
                              const double *values) {
    static const char *const demands[] = {"must be finite", "must be positive and finite",
                                          "must be finite and not negative"};
    for (size_t i = 0; i < count; i++) {
        if (zs_obeys(sampler->rule, values[i])) continue;
        char value[32] = "undefined", place[96] = "";
        if (!isnan(values[i])) (void)snprintf(value, sizeof value, "%g", values[i]);
        for (int k = 0, at = 0; points && k < sampler->dimension; k++)
            at += snprintf(place + at, sizeof place - (size_t)at, "%s%g%s", k ? ", " : " at (",
                           points[i * sampler->dimension + k], k + 1 == sampler->dimension ? ")" : "");
        return ZS_FAIL(ZS_BAD_INPUT, "%s %s, but is %s%s", sampler->name, demands[sampler->rule], value,
                       place);
    }
    return ZS_OK;
}

zs_status zs_sampler_open(zs_sampler *sampler, const zs_engine *engine) {
    const zs_quantity given = sampler->quantity;
    sampler->dimension = engine->grid.dimension;
    if ((unsigned)given.kind > ZS_QUANTITY_ARRAY)
        return ZS_FAIL(ZS_BAD_INPUT, "%s has none of the known kinds of quantity", sampler->name);
    if (given.kind == ZS_QUANTITY_CALLBACK ? !given.function
                                           : given.kind != ZS_QUANTITY_NUMBER && !given.data)
        return ZS_FAIL(ZS_BAD_INPUT, "%s is NULL", sampler->name);
    if (given.kind == ZS_QUANTITY_FORMULA) ZS_TRY(open_formula(sampler, given.data, engine));
    if (given.kind == ZS_QUANTITY_MODEL) ZS_TRY(open_model(sampler, given.data, engine));
    if (given.kind == ZS_QUANTITY_ARRAY) ZS_TRY(open_array(sampler));
    return zs_sampler_is_constant(sampler) ? check_values(sampler, NULL, 1, &sampler->quantity.number)
                                           : ZS_OK;
}

void zs_sampler_release(zs_sampler *sampler) {
    zs_engine_destroy(sampler->host);
    zs_engine_destroy(sampler->device);
}

zs_status zs_sampler_evaluate(zs_sampler *sampler, const double *points, const double *normals, size_t count,
                              double *values) {
    const zs_quantity *q = &sampler->quantity;
    if (count == 0) return ZS_OK;
    if (q->kind == ZS_QUANTITY_MODEL) {
        ZS_TRY(evaluate_model(sampler, points, normals, count, values));
    } else if (q->kind == ZS_QUANTITY_CALLBACK) {
        if (!q->function(points, normals, count, values, (void *)q->data))
            return ZS_FAIL(ZS_CANCELLED, "cancelled by the callback for %s", sampler->name);
    } else {
        for (size_t i = 0; i < count; i++)
            values[i] =
                q->kind == ZS_QUANTITY_NUMBER ? q->number : look_up(sampler, points + i * sampler->dimension);
    }
    return check_values(sampler, points, count, values);
}

/* ---- Points that are in a device's memory. ---- */

/* Evaluates only the points that are wanted, after moving them to the front. */
static zs_status evaluate_wanted(zs_sampler *sampler, zs_samples host, size_t count, double *normals) {
    const size_t each = (size_t)sampler->dimension;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (!host.wanted[i]) continue;
        for (size_t k = 0; k < each; k++) {
            host.points[kept * each + k] = host.points[i * each + k];
            if (normals) normals[kept * each + k] = face_normal(sampler, (int)k);
        }
        kept++;
    }
    ZS_TRY(zs_sampler_evaluate(sampler, host.points, normals, kept, host.values));
    for (size_t i = count; i--;) host.values[i] = host.wanted[i] ? host.values[--kept] : 1;
    return ZS_OK;
}

static void run_on_host(zs_sampler *sampler, zs_runner *runner, zs_samples samples, size_t count) {
    const size_t each = (size_t)sampler->dimension;
    const bool on_face = sampler->place != ZS_IN_THE_SOLID;
    const zs_samples host = {.points = zs_runner_fetch(runner, samples.points, count * each, sizeof(double)),
                             .wanted = zs_runner_fetch(runner, samples.wanted, count, 1),
                             .values = calloc(count * (on_face ? 1 + each : 1), sizeof(double))};
    if (runner->status == ZS_OK)
        runner->status = host.values
                             ? evaluate_wanted(sampler, host, count, on_face ? host.values + count : NULL)
                             : ZS_FAIL_MEMORY();
    zs_runner_upload(runner, samples.values, host.values, count * sizeof(double));
    free(host.points);
    free(host.wanted);
    free(host.values);
}

void zs_sampler_run(zs_sampler *sampler, zs_runner *runner, zs_samples samples, size_t count, bool large) {
    const zs_model *model = sampler->quantity.kind == ZS_QUANTITY_MODEL ? sampler->quantity.data : NULL;
    if (runner->status != ZS_OK || count == 0) return;
    if (zs_sampler_is_constant(sampler)) {
        zs_runner_fill(runner, samples.values, count, sampler->quantity.number);
        return;
    }
    if (model && !model->direct && (large || runner->backend->can.host_memory)) {
        runner->status = run_model(sampler, runner->backend, samples, count);
        samples.rule = sampler->rule;
        if (zs_run_check_samples(runner, &samples, count).sum[0] == 0) return;
    }
    run_on_host(sampler, runner, samples, count); /* this also reports a value that breaks the rule */
}
