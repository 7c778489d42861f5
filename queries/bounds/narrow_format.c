/* Bounds in a narrow format. */
#include "queries/explain/stepper.h"

#include "base/error.h"
#include "base/fpenv.h"
#include "queries/bounds/bounds.h"
#include "queries/explain/format.h"

zs_status zs_engine_for_bound(zs_engine **out, const zs_model *model, const zs_options *given) {
    if (model->direct)
        return ZS_FAIL(ZS_UNSUPPORTED, "a direct callback does not show its operations, so they cannot be "
                                       "explained or rounded to a format");
    zs_options options = zs_default_options();
    ZS_TAKE_OPTIONS(&options, given, zs_options);
    ZS_TRY(zs_options_check(&options));
    options.level = 0;
    options.cell_size = 0;
    options.threads = 1;
    zs_options_set_device(&options, ZS_HOST);
    zs_model *written = NULL;
    zs_status status = zs_model_as_written(&written, model);
    if (status == ZS_OK) status = zs_engine_open(out, written, options, true);
    zs_model_destroy(written);
    return status;
}

static zs_status enclose(const zs_model *model, const zs_options *options, zs_float_format format,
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

zs_status zs_bound_in_format(const zs_model *model, const zs_options *options, zs_float_format format,
                             double *lo, double *hi, zs_defined *defined) {
    if (!model || !lo || !hi || !defined) return ZS_FAIL(ZS_BAD_INPUT, "the model or an output is NULL");
    ZS_FPENV_SCOPE;
    zs_enclosure range = {-INFINITY, INFINITY, SVNA_MAYBE_UNDEFINED};
    const zs_status status = enclose(model, options, format, &range);
    zs_bound_report(range, lo, hi, defined);
    return status;
}
