/* Evaluates f at points that the caller gives. */
#include <math.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "engine/precision/double_word/double_word.h"

enum { POINT_BATCH = 1 << 20 };

static zs_status evaluate_batches(zs_engine *engine, const double *points, size_t count, double *values,
                                  zs_buffer *in, zs_buffer *out) {
    zs_backend *backend = engine->backend;
    const size_t dimension = (size_t)engine->grid.dimension, most = count < POINT_BATCH ? count : POINT_BATCH;
    const zs_method method = zs_plan_values(engine, zs_precision_or_f64(engine));
    if (backend->can.host_memory) return zs_backend_evaluate(backend, method, points, count, values);
    ZS_TRY(zs_memory_take(backend, most * dimension, sizeof(double), in));
    ZS_TRY(zs_memory_take(backend, most, sizeof(double), out));
    for (size_t done = 0; done < count; done += most) {
        const size_t size = count - done < most ? count - done : most;
        ZS_TRY(backend->ops->upload(backend, in->data, points + done * dimension,
                                    size * dimension * sizeof(double)));
        ZS_TRY(zs_backend_evaluate(backend, method, in->data, size, out->data));
        ZS_TRY(backend->ops->download(backend, values + done, out->data, size * sizeof(double)));
    }
    return ZS_OK;
}

zs_status zs_engine_evaluate_solid(zs_engine *engine, const double *points, size_t count, double *values) {
    ZS_TRY(zs_refuse_double_word(NULL, engine->options.precision, "values at points"));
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

zs_status zs_engine_evaluate(zs_engine *engine, const double *points, size_t count, double *values) {
    if (!engine || (count && (!points || !values)))
        return ZS_FAIL(ZS_BAD_INPUT, "zs_engine_evaluate was given NULL");
    if (engine->backend->model->is_nonstrict && !engine->as_written)
        ZS_TRY(zs_engine_open_as_written(engine));
    return zs_engine_evaluate_solid(engine->as_written ? engine->as_written : engine, points, count, values);
}
