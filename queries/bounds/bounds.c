/* Bounds f over the whole box: by one enclosure, to a tolerance, or in a narrow floating-point format. */
#include "queries/explain/stepper.h"

#include "base/error.h"
#include "base/fpenv.h"
#include "engine/precision/double_word/double_word.h"
#include "queries/bounds/bounds.h"
#include "queries/explain/format.h"

/* Opens an engine whose only cell is the box. It runs the model as written, since regrouping can undo a
 * cancellation. */
static zs_status open_engine(zs_engine **out, const zs_model *model, zs_options options, zs_device device) {
    ZS_TRY(zs_options_check(&options));
    options.level = 0;
    options.cell_size = 0;
    options.threads = 1;
    zs_options_set_device(&options, device);
    zs_model *written = NULL;
    zs_status status = zs_model_as_written(&written, model);
    if (status == ZS_OK) status = zs_engine_open(out, written, options, true);
    zs_model_destroy(written);
    return status;
}

zs_status zs_engine_for_bound(zs_engine **out, const zs_model *model, const zs_options *given) {
    if (model->direct)
        return ZS_FAIL(ZS_UNSUPPORTED, "a direct callback does not show its operations, so they cannot be "
                                       "explained or rounded to a format");
    zs_options options = zs_default_options();
    ZS_TAKE_OPTIONS(&options, given, zs_options);
    return open_engine(out, model, options, ZS_HOST);
}

static zs_status enclose_root(zs_engine *engine, zs_method method, zs_enclosure *root) {
    zs_backend *backend = engine->backend;
    ZS_BACKEND_SCOPE(backend);
    zs_cell_list seed = {0};
    zs_buffer children = {0};
    zs_status status = zs_descent_seed(backend, &seed);
    const zs_batch batch = zs_engine_batch(engine, seed, 0, method);
    if (status == ZS_OK) status = zs_memory_take(backend, 8, sizeof *root, &children);
    if (status == ZS_OK) status = backend->ops->enclose(backend, &batch, children.data);
    if (status == ZS_OK) status = backend->ops->download(backend, root, children.data, sizeof *root);
    zs_memory_give(backend, &seed.keys);
    zs_memory_give(backend, &children);
    return status;
}

/* `tolerance` is NULL for a single enclosure. */
static zs_status enclose_range(const zs_model *model, const zs_options *given, const double *tolerance,
                               zs_enclosure *range) {
    zs_options options = zs_default_options();
    ZS_TAKE_OPTIONS(&options, given, zs_options);
    if (tolerance && !(*tolerance > 0))
        return ZS_FAIL(ZS_BAD_INPUT, "the tolerance must be positive, not %g", *tolerance);
    if (tolerance) ZS_TRY(zs_refuse_double_word(NULL, options.precision, "bounds with a tolerance"));
    zs_engine *engine = NULL;
    ZS_TRY(open_engine(&engine, model, options, tolerance ? ZS_HOST : options.device));
    zs_method method = zs_plan_cells(engine, 0, engine->options.rounding);
    method.precision = zs_precision_or_f64(engine);
    const zs_status status = tolerance ? zs_engine_extremes(engine, method, *tolerance, range)
                                       : enclose_root(engine, method, range);
    zs_engine_destroy(engine);
    return status;
}

static zs_status enclose_in_format(const zs_model *model, const zs_options *options, zs_float_format format,
                                   zs_enclosure *range) {
    zs_engine *engine = NULL;
    ZS_TRY(zs_format_check(format));
    ZS_TRY(zs_engine_for_bound(&engine, model, options));
    const zs_method method = zs_plan_cells(engine, 0, ZS_ROUNDING_EMULATED);
    zs_stepper stepper;
    const zs_status status = zs_stepper_init(&stepper, engine, zs_backend_tape(engine->backend, method),
                                             (zs_arithmetic){method.kind, ZS_PRECISION_F64, format});
    if (status == ZS_OK) *range = zs_stepper_run(&stepper, 0, 0);
    zs_stepper_release(&stepper);
    zs_engine_destroy(engine);
    return status;
}

/* At most one of tolerance and format is not NULL. */
static zs_status bound(const zs_model *model, const zs_options *options, const double *tolerance,
                       const zs_float_format *format, double *lo, double *hi, zs_defined *defined) {
    if (!model || !lo || !hi || !defined) return ZS_FAIL(ZS_BAD_INPUT, "the model or an output is NULL");
    ZS_FPENV_SCOPE;
    zs_enclosure range = {-INFINITY, INFINITY, SVNA_MAYBE_UNDEFINED};
    const zs_status status = format ? enclose_in_format(model, options, *format, &range)
                                    : enclose_range(model, options, tolerance, &range);
    const bool nowhere = range.flags & SVNA_NOWHERE_DEFINED;
    *lo = nowhere ? INFINITY : range.lo == 0 ? 0 : range.lo; /* This turns -0 into 0. */
    *hi = nowhere ? -INFINITY : range.hi == 0 ? 0 : range.hi;
    *defined = nowhere                              ? ZS_DEFINED_NOWHERE
               : range.flags & SVNA_MAYBE_UNDEFINED ? ZS_DEFINED_MAYBE
                                                    : ZS_DEFINED_EVERYWHERE;
    return status;
}

zs_status zs_bound(const zs_model *model, const zs_options *options, double *lo, double *hi,
                   zs_defined *defined) {
    return bound(model, options, NULL, NULL, lo, hi, defined);
}

zs_status zs_bound_within(const zs_model *model, const zs_options *options, double tolerance, double *lo,
                          double *hi, zs_defined *defined) {
    return bound(model, options, &tolerance, NULL, lo, hi, defined);
}

zs_status zs_bound_in_format(const zs_model *model, const zs_options *options, zs_float_format format,
                             double *lo, double *hi, zs_defined *defined) {
    return bound(model, options, NULL, &format, lo, hi, defined);
}
