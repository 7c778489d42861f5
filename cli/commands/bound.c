/* zerosieve bound */
#include "cli/command.h"
#include "cli/commands/explain.h"
#include "cli/commands/find_box.h"
#include "cli/json.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/report.h"

typedef struct bound_job {
    const zs_model *model;
    zs_options options;
    zs_float_format format;
    double tolerance, lo, hi;
    zs_defined defined;
} bound_job;

static zs_status bound_once(timing *once, void *user) {
    bound_job *job = user;
    const double start = now_ms();
    if (job->format.exponent_bits)
        TRY(zs_bound_in_format(job->model, &job->options, job->format, &job->lo, &job->hi, &job->defined));
    else if (job->tolerance)
        TRY(zs_bound_within(job->model, &job->options, job->tolerance, &job->lo, &job->hi, &job->defined));
    else
        TRY(zs_bound(job->model, &job->options, &job->lo, &job->hi, &job->defined));
    once->ms = now_ms() - start;
    return ZS_OK;
}

static void report(const request *r, const bound_job *job, double ms) {
    static const char *const defined[] = {"everywhere", "maybe", "nowhere"};
    const zs_options *options = &job->options;
    if (r->json) {
        json_begin_object(NULL);
        json_number("lo", job->lo, ROUND_DOWN);
        json_number("hi", job->hi, ROUND_UP);
        json_string("defined", defined[job->defined]);
        json_string("forms", forms_name(options->forms));
        json_string("rounding", rounding_name(options->rounding));
        json_string("precision", precision_text(options->precision, job->format).text);
        json_string("device", device_name(options->device));
        json_ms("ms", ms);
        json_explanation();
        json_end_object();
        return;
    }
    if (job->defined == ZS_DEFINED_NOWHERE)
        print_field("bound", "empty");
    else
        print_field("bound", "[%s, %s]", decimal_of(job->lo, ROUND_DOWN).text,
                    decimal_of(job->hi, ROUND_UP).text);
    print_field("defined", "%s%s", defined[job->defined],
                job->defined == ZS_DEFINED_MAYBE ? ": f may be undefined in part of the box" : "");
    print_arithmetic(options->forms, options->rounding);
    print_field("precision", "%s", precision_text(options->precision, job->format).text);
    print_field("device", "%s", device_name(options->device));
    if (r->repeat > 0) print_field("time", "%.3f ms (median of %d)", ms, r->repeat);
    print_explanation();
}

static zs_status run_bound(const request *r) {
    const bool narrow = r->format.exponent_bits;
    if (narrow && r->tolerance)
        return REFUSE("--tolerance works in f32 or f64, not in %s",
                      precision_text(r->engine.precision, r->format).text);
    zs_model *model;
    TRY(load_only_model(&model, r));
    bound_job job = {
        .model = model, .options = options_for(r, model, 0), .format = r->format, .tolerance = r->tolerance};
    zs_status status = job.options.box ? ZS_OK : REFUSE(BOX_IS_REQUIRED);
    job.options.level = 0;
    job.options.cell_size = 0; /* those of the model are for cells */
    /* What auto means to zs_bound, spelled out so that the report can name it. */
    if (job.options.precision == ZS_PRECISION_AUTO) job.options.precision = ZS_PRECISION_F64;
    if (job.options.device == ZS_DEVICE_AUTO || r->tolerance || narrow) job.options.device = ZS_DEVICE_CPU;
    if (narrow) job.options.rounding = ZS_ROUNDING_EMULATED;
    timing times;
    if (status == ZS_OK) status = time_work(&times, bound_once, &job, r->repeat);
    if (status == ZS_OK) status = explain_bound(r, model, &job.options);
    if (status == ZS_OK) report(r, &job, times.ms);
    zs_model_destroy(model);
    return status;
}

const command bound_command = {
    "bound",
    FOR_BOUND,
    "MODEL [--box LO:HI] [options]",
    "enclose the values that f takes in the box",
    "Prints an interval that holds every value of f in the box, and says whether f is\n"
    "defined there. It may be wider than the true range, unless --tolerance is given,\n"
    "which searches on the CPU. A side of the box may be a point (LO = HI). The\n"
    "defaults are f64 and the CPU. --precision eEmM rounds every step outward to E bits\n"
    "of exponent and M of fraction, to show how much precision a formula needs.\n",
    "  zerosieve bound \"x*exp(-x)\" --box 0:1\n"
    "  zerosieve bound \"x*exp(-x)\" --box 0:4 --tolerance 1e-9\n"
    "  zerosieve bound \"sin(x)\" --box 1e22:1e22 --json\n"
    "  zerosieve bound \"(x+100)^2-100^2\" --box 0:1 --precision bf16 --explain\n",
    .run = run_bound,
};
