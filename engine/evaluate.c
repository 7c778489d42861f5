/* f itself: its values at points, and its bounds on the box. */
#include <math.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "engine/engine.h"
#include "engine/words/words.h"

enum { POINT_BATCH = 1 << 20 };

static zs_precision f64_unless_asked(const zs_engine *engine) {
    return engine->options.precision == ZS_PRECISION_AUTO ? ZS_PRECISION_F64 : engine->options.precision;
}

static zs_status evaluate_batches(zs_engine *engine, const double *points, size_t count, double *values,
                                  zs_buffer *in, zs_buffer *out) {
    zs_backend *backend = engine->backend;
    const size_t dimension = (size_t)engine->grid.dimension, most = count < POINT_BATCH ? count : POINT_BATCH;
    const zs_method method = zs_plan_values(engine, f64_unless_asked(engine));
    if (backend->device == ZS_DEVICE_CPU)
        return backend->ops->evaluate(backend, method, points, count, values);
    ZS_TRY(zs_memory_take(backend, most * dimension, sizeof(double), in));
    ZS_TRY(zs_memory_take(backend, most, sizeof(double), out));
    for (size_t done = 0; done < count; done += most) {
        const size_t size = count - done < most ? count - done : most;
        ZS_TRY(backend->ops->upload(backend, in->data, points + done * dimension,
                                    size * dimension * sizeof(double)));
        ZS_TRY(backend->ops->evaluate(backend, method, in->data, size, out->data));
        ZS_TRY(backend->ops->download(backend, values + done, out->data, size * sizeof(double)));
    }
    return ZS_OK;
}

zs_status zs_engine_evaluate_solid(zs_engine *engine, const double *points, size_t count, double *values) {
    ZS_TRY(zs_words_refuse(NULL, engine->options.precision, "values at points"));
    ZS_FPENV_SCOPE;
    ZS_BACKEND_SCOPE(engine->backend);
    const size_t dimension = (size_t)engine->grid.dimension;
    for (size_t i = 0; i < count * dimension; i++)
        if (!isfinite(points[i]))
            return ZS_FAIL(ZS_BAD_INPUT, "point %zu has a coordinate that is not finite", i / dimension);
    zs_buffer in = {0}, out = {0};
    const zs_status status = count ? evaluate_batches(engine, points, count, values, &in, &out) : ZS_OK;
    zs_memory_give(engine->backend, &in);
    zs_memory_give(engine->backend, &out);
    return status;
}

static zs_status open_plain(zs_engine *engine) {
    ZS_FPENV_SCOPE;
    zs_model *written = NULL;
    zs_engine *twin = NULL;
    zs_status status = zs_model_as_written(&written, engine->backend->model);
    if (status == ZS_OK) status = zs_engine_open_twin(&twin, engine, written, engine->backend->device);
    zs_model_destroy(written);
    if (status == ZS_OK)
        engine->plain = twin;
    else
        zs_engine_destroy(twin);
    return status;
}

zs_status zs_engine_evaluate(zs_engine *engine, const double *points, size_t count, double *values) {
    if (!engine || (count && (!points || !values)))
        return ZS_FAIL(ZS_BAD_INPUT, "zs_engine_evaluate was given NULL");
    if (engine->backend->model->is_nonstrict && !engine->plain) ZS_TRY(open_plain(engine));
    return zs_engine_evaluate_solid(engine->plain ? engine->plain : engine, points, count, values);
}

static zs_status enclose_with(zs_engine *engine, zs_method method, zs_cell_list *seed, zs_buffer *children,
                              zs_enclosure *root) {
    zs_backend *backend = engine->backend;
    ZS_BACKEND_SCOPE(backend);
    ZS_TRY(zs_descent_seed(backend, seed));
    ZS_TRY(zs_memory_take(backend, 8, sizeof *root, children));
    const zs_batch batch = zs_engine_batch(engine, *seed, 0, method);
    ZS_TRY(backend->ops->enclose(backend, &batch, children->data));
    return backend->ops->download(backend, root, children->data, sizeof *root);
}

static zs_status enclose_root(zs_engine *engine, zs_method method, zs_enclosure *root) {
    zs_cell_list seed = {0};
    zs_buffer children = {0};
    const zs_status status = enclose_with(engine, method, &seed, &children, root);
    zs_memory_give(engine->backend, &seed.keys);
    zs_memory_give(engine->backend, &children);
    return status;
}

/* tolerance is NULL for a single enclosure. */
static zs_status enclose_range(const zs_model *model, const zs_options *given, const double *tolerance,
                               zs_enclosure *range) {
    zs_options options = zs_default_options();
    ZS_TRY(zs_options_merge(&options, given, "zs_options"));
    if (tolerance && !(*tolerance > 0))
        return ZS_FAIL(ZS_BAD_INPUT, "the tolerance must be positive, not %g", *tolerance);
    if (tolerance) ZS_TRY(zs_words_refuse(NULL, options.precision, "bounds with a tolerance"));
    options.level = 0, options.cell_size = 0, options.threads = 1;
    if (tolerance) options.device = ZS_DEVICE_CPU;
    if (options.device != ZS_DEVICE_CUDA) options.cuda_stream = NULL;
    zs_engine *engine = NULL;
    zs_model *written = NULL;
    zs_status status = zs_model_as_written(&written, model);
    if (status == ZS_OK) status = zs_engine_open(&engine, written, options, true);
    zs_model_destroy(written);
    ZS_TRY(status);
    zs_method method = zs_plan_cells(engine, 0, engine->options.rounding);
    method.precision = f64_unless_asked(engine);
    status = tolerance ? zs_engine_extremes(engine, method, *tolerance, range)
                       : enclose_root(engine, method, range);
    zs_engine_destroy(engine);
    return status;
}

void zs_bound_report(zs_enclosure range, double *lo, double *hi, zs_defined *defined) {
    const bool nowhere = range.flags & SVNA_NOWHERE_DEFINED;
    *lo = nowhere ? INFINITY : range.lo == 0 ? 0 : range.lo; /* one zero, without a sign */
    *hi = nowhere ? -INFINITY : range.hi == 0 ? 0 : range.hi;
    *defined = nowhere                              ? ZS_DEFINED_NOWHERE
               : range.flags & SVNA_MAYBE_UNDEFINED ? ZS_DEFINED_MAYBE
                                                    : ZS_DEFINED_EVERYWHERE;
}

static zs_status bound(const zs_model *model, const zs_options *options, const double *tolerance, double *lo,
                       double *hi, zs_defined *defined) {
    if (!model || !lo || !hi || !defined) return ZS_FAIL(ZS_BAD_INPUT, "the model or an output is NULL");
    ZS_FPENV_SCOPE;
    zs_enclosure range = {-INFINITY, INFINITY, SVNA_MAYBE_UNDEFINED};
    const zs_status status = enclose_range(model, options, tolerance, &range);
    zs_bound_report(range, lo, hi, defined);
    return status;
}

zs_status zs_bound(const zs_model *model, const zs_options *options, double *lo, double *hi,
                   zs_defined *defined) {
    return bound(model, options, NULL, lo, hi, defined);
}

zs_status zs_bound_within(const zs_model *model, const zs_options *options, double tolerance, double *lo,
                          double *hi, zs_defined *defined) {
    return bound(model, options, &tolerance, lo, hi, defined);
}
