/* Bounds on f over the whole box, by one enclosure or to a tolerance. */
#include "queries/bounds/bounds.h"

#include <math.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "engine/precision/double_word/double_word.h"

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
    ZS_TAKE_OPTIONS(&options, given, zs_options);
    if (tolerance && !(*tolerance > 0))
        return ZS_FAIL(ZS_BAD_INPUT, "the tolerance must be positive, not %g", *tolerance);
    if (tolerance) ZS_TRY(zs_words_refuse(NULL, options.precision, "bounds with a tolerance"));
    options.level = 0;
    options.cell_size = 0;
    options.threads = 1;
    zs_options_set_device(&options, tolerance ? ZS_HOST : options.device);
    zs_engine *engine = NULL;
    zs_model *written = NULL;
    zs_status status = zs_model_as_written(&written, model);
    if (status == ZS_OK) status = zs_engine_open(&engine, written, options, true);
    zs_model_destroy(written);
    ZS_TRY(status);
    zs_method method = zs_plan_cells(engine, 0, engine->options.rounding);
    method.precision = zs_precision_or_f64(engine);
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
