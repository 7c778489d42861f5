/* zerosieve measure */
#include <stdio.h>

#include "cli/command.h"
#include "cli/commands/explain.h"
#include "cli/commands/find_box.h"
#include "cli/json.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/report.h"

static const char *const measure_names[] = {NULL, "length", "area", "volume"};

typedef struct measure_job {
    zs_engine *engine;
    zs_measure_options options;
    zs_measure *measure;
} measure_job;

static zs_status measure_once(timing *once, void *user) {
    measure_job *job = user;
    zs_measure_destroy(job->measure);
    TRY(zs_measure_create(&job->measure, job->engine, &job->options));
    once->ms = zs_measure_get_info(job->measure)->ms;
    once->level = zs_measure_get_info(job->measure)->level;
    for (int level = 0; level <= once->level; level++)
        once->levels[level] = *zs_measure_level_stats(job->measure, level);
    return ZS_OK;
}

typedef struct bracket_text {
    char text[2 * sizeof(number_text) + 4];
} bracket_text;

static bracket_text text_of(zs_bracket b) {
    bracket_text out;
    (void)snprintf(out.text, sizeof out.text, "[%s, %s]", decimal_of(b.lo, ROUND_DOWN).text,
                   decimal_of(b.hi, ROUND_UP).text);
    return out;
}

static void json_centre(const zs_measure_info *info, int dimension) {
    json_begin_object("centre");
    json_begin_array("lo");
    for (int axis = 0; axis < dimension; axis++) json_number(NULL, info->centre[axis].lo, ROUND_DOWN);
    json_end_array();
    json_begin_array("hi");
    for (int axis = 0; axis < dimension; axis++) json_number(NULL, info->centre[axis].hi, ROUND_UP);
    json_end_array();
    json_end_object();
}

static void report_json(const run_report *run, const zs_measure_info *info) {
    json_begin_object(NULL);
    json_begin_object("volume");
    json_number("lo", info->volume.lo, ROUND_DOWN);
    json_number("hi", info->volume.hi, ROUND_UP);
    json_end_object();
    if (info->volume.hi > 0)
        json_centre(info, run->engine.dimension);
    else
        json_null("centre");
    json_integer("cells", run->times.levels[info->level].cells);
    json_ms("ms", run->times.ms);
    json_run(run);
    json_end_object();
}

static void report_text(const request *r, const run_report *run, const zs_measure_info *info) {
    const zs_bracket volume = info->volume;
    const double width = volume.hi - volume.lo;
    print_levels(run);
    print_field(measure_names[run->engine.dimension], "%s", text_of(volume).text);
    if (volume.lo > 0)
        print_field("width", "%.3g (relative %.3g)", width, width / volume.lo);
    else if (volume.hi > 0)
        print_field("width", "%.3g: the solid may be empty, or thinner than a cell", width);
    else
        print_field("centre", "none: the solid is proven empty");
    for (int axis = 0; axis < run->engine.dimension && volume.hi > 0; axis++) {
        char label[] = "centre x";
        label[sizeof label - 2] = (char)('x' + axis);
        print_field(label, "%s", text_of(info->centre[axis]).text);
    }
    print_run(run, r, run->times.ms);
}

static zs_status measure(const request *r, measure_job *job) {
    run_report run = {.output_ms = 0};
    const zs_status status = time_work(&run.times, measure_once, job, r->repeat);
    const zs_measure_info *info = zs_measure_get_info(job->measure);
    if (!info) return status;
    run.engine = *zs_engine_get_info(job->engine);
    if (status != ZS_OK)
        return FAIL(status, "%s\nthe best bracket on the %s is %s", zs_error_message(),
                    measure_names[run.engine.dimension], text_of(info->volume).text);
    run.engine.rounding = info->rounding;
    run.in_pieces = info->in_pieces;
    TRY(explain_level(r, job->engine, run.times.level));
    clear_progress();
    if (r->json)
        report_json(&run, info);
    else
        report_text(r, &run, info);
    if (r->engine.rounding != info->rounding)
        note("note: a bracket is a proof, so rigorous %s rounding was used instead of --rounding %s",
             rounding_name(info->rounding), rounding_name(r->engine.rounding));
    return ZS_OK;
}

static zs_status run_measure(const request *r) {
    zs_model *model;
    TRY(load_only_model(&model, r));
    zs_options options = options_for(r, model, 0);
    box_text found;
    measure_job job = {.options = zs_default_measure_options()};
    job.options.tolerance = r->tolerance;
    zs_status status = find_missing_box(&options, &found, model, ZS_SET_SOLID);
    if (status == ZS_OK) status = zs_engine_create(&job.engine, model, &options);
    if (status == ZS_OK) status = measure(r, &job);
    zs_measure_destroy(job.measure);
    zs_engine_destroy(job.engine);
    zs_model_destroy(model);
    return status;
}

const command measure_command = {
    "measure",
    FOR_MEASURE,
    "MODEL [--box LO:HI] [options]",
    "bracket the volume and centre of mass of the solid f < 0",
    "Prints intervals that are proven to hold the volume of the solid f < 0 within the\n"
    "box (its area in 2D, its length in 1D) and its centre of mass. Where the surface\n"
    "is smooth, each level makes them four times narrower. The default level is 7 in\n"
    "3D and 10 in 1D and 2D; --tolerance goes on from there.\n",
    "  zerosieve measure \"x^2+y^2+z^2-1\" --level 9\n"
    "  zerosieve measure \"x^4+y^4 < 1\" --box -2:2 --tolerance 1e-8\n"
    "  zerosieve measure part.zs --param r=2 --json\n",
    .run = run_measure,
};
