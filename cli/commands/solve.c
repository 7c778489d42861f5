/* zerosieve solve */
#include "cli/commands/solve.h"

#include <stdio.h>

#include "base/os/path.h"
#include "cli/command.h"
#include "cli/commands/find_box.h"
#include "cli/json.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/report.h"

typedef struct solve_job {
    zs_engine *engine;
    problem problem;
    zs_solution *solution;
} solve_job;

static zs_status solve_once(timing *once, void *user) {
    solve_job *job = user;
    zs_solution_destroy(job->solution);
    TRY(zs_solution_create(&job->solution, job->engine, &job->problem.options));
    once->ms = zs_solution_get_info(job->solution)->ms;
    once->level = zs_solution_get_info(job->solution)->level;
    for (int level = 0; level <= once->level; level++)
        once->levels[level] = *zs_solution_level_stats(job->solution, level);
    return ZS_OK;
}

/* ---- The report. ---- */

static zs_condition_kind kind_at(const zs_solve_options *options, int place) {
    return options->conditions[place].kind ? options->conditions[place].kind
           : options->otherwise.kind       ? options->otherwise.kind
                                           : ZS_CONDITION_DIRICHLET;
}

static bool is_met(const solve_job *job, int place) {
    return zs_solution_get_info(job->solution)->areas[place] != 0 ||
           kind_at(&job->problem.options, place) == ZS_CONDITION_PERIODIC;
}

static void json_unless_nan(const char *key, double value) {
    if (isnan(value))
        json_null(key);
    else
        json_number(key, value, ROUND_NEAREST);
}

static void report_json(const solve_job *job, const run_report *run) {
    const zs_solution_info *info = zs_solution_get_info(job->solution);
    json_begin_object(NULL);
    json_integer("cycles", (uint64_t)info->cycles);
    json_number("residual", info->residual, ROUND_NEAREST);
    json_vector("residuals", info->residuals, info->cycles);
    json_string("method", method_choice.words[info->method]);
    json_string("norm", norm_choice.words[job->problem.options.norm]);
    if (job->problem.options.exact) json_unless_nan("max_error", info->max_error);
    json_number("min", info->least, ROUND_NEAREST);
    json_number("max", info->greatest, ROUND_NEAREST);
    json_number("mean", info->mean, ROUND_NEAREST);
    json_begin_object("boundaries");
    for (int place = 0; place < ZS_BOUNDARIES; place++) {
        if (!is_met(job, place)) continue;
        json_begin_object(boundary_words[place]);
        json_string("condition", condition_words[kind_at(&job->problem.options, place)]);
        json_unless_nan("area", info->areas[place]);
        json_number("inflow", info->inflows[place], ROUND_NEAREST);
        json_end_object();
    }
    json_end_object();
    json_integer("floating_parts", info->floating_parts);
    json_number("imbalance", info->imbalance, ROUND_NEAREST);
    json_integer("unknowns", info->unknowns);
    json_integer("cells", run->times.levels[info->level].cells);
    json_ms("ms", run->times.ms);
    json_ms("assembly_ms", info->assembly_ms);
    json_run(run);
    json_end_object();
}

static void report_text(const request *r, const solve_job *job, const run_report *run) {
    const zs_solution_info *info = zs_solution_get_info(job->solution);
    printf("%-11s %-10s %12s %13s\n", "boundary", "condition", info->dimension == 3 ? "area" : "length",
           "inflow");
    for (int place = 0; place < ZS_BOUNDARIES; place++) {
        const zs_condition_kind kind = kind_at(&job->problem.options, place);
        char area[24] = "";
        if (!isnan(info->areas[place])) (void)snprintf(area, sizeof area, "%.6g", info->areas[place]);
        if (kind == ZS_CONDITION_PERIODIC)
            print_field(boundary_words[place], "periodic");
        else if (is_met(job, place))
            print_field(boundary_words[place], "%-10s %12s %13.6g", condition_words[kind], area,
                        info->inflows[place]);
    }
    putchar('\n');
    print_field("u", "from %.6g to %.6g, mean %.6g (an approximation, not a bound)", info->least,
                info->greatest, info->mean);
    if (job->problem.options.exact) print_field("max_error", "%.4g", info->max_error);
    if (info->floating_parts)
        print_field("floating", "%s part%s given a mean of 0; imbalance %.2g",
                    grouped(info->floating_parts).text, info->floating_parts == 1 ? "" : "s",
                    info->imbalance);
    print_field("unknowns", "%s", grouped(info->unknowns).text);
    print_field("cycles", "%d (%s)", info->cycles, method_choice.words[info->method]);
    print_field("residual", "%.3g (relative, %s)", info->residual,
                norm_choice.words[job->problem.options.norm]);
    print_run(run, r, run->times.ms);
}

static void add_notes(const request *r, const solve_job *job) {
    const solve_request *asked = r->own;
    for (int place = 0; place < ZS_BOUNDARIES; place++)
        if (asked->conditions[place].kind && !is_met(job, place))
            note("warning: the condition on %s has no effect: the solid %s", boundary_words[place],
                 place == ZS_BOUNDARY_SURFACE ? "fills the box" : "does not reach that face of the box");
    const zs_solution_info *info = zs_solution_get_info(job->solution);
    if (info->residual > 1e-8 && !(r->tolerance > 0))
        note("note: the rounding of f64 allows no smaller residual than %.2g on this grid", info->residual);
    if (info->cycles == 0) note("note: the source and all the boundary values are 0, and so is u");
}

/* ---- The work. ---- */

static bool wants_picture(const request *r) {
    return zs_path_has_extension(r->output, ".png");
}

static zs_status check_output(const request *r, int dimension) {
    const solve_request *asked = r->own;
    const char *for_picture = asked->has_slice           ? "--slice"
                              : asked->has_isolines      ? "--isolines"
                              : asked->slice.streamlines ? "--streamlines"
                              : asked->slice.title       ? "--title"
                              : r->width                 ? "--size"
                                                         : NULL;
    if (for_picture && !wants_picture(r)) return REFUSE("%s is for a picture: add -o FILE.png", for_picture);
    if (asked->has_slice && dimension == 2) return REFUSE("--slice is for 3D; a 2D solution is drawn whole");
    return r->output ? zs_solution_check_output(r->output, &r->write) : ZS_OK;
}

static zs_status write_output(const request *r, zs_solution *solution) {
    if (!wants_picture(r)) return r->output ? zs_solution_write(solution, r->output, &r->write) : ZS_OK;
    const solve_request *asked = r->own;
    zs_slice_options slice = zs_default_slice_options();
    if (asked->has_slice) {
        slice.axis = asked->slice.axis;
        slice.at = asked->slice.at;
    }
    if (asked->has_isolines) slice.isolines = asked->slice.isolines;
    slice.streamlines = asked->slice.streamlines;
    slice.title = asked->slice.title;
    slice.width = r->width;
    slice.height = r->height;
    const zs_picture *picture;
    TRY(zs_solution_draw(solution, &slice, &picture));
    return zs_picture_write(picture, r->output);
}

/* Where neither the box nor the model says, as for -1, the formulas do. */
static int dimension_for(const request *r, const zs_model *model, const problem *p) {
    int dimension = declared_options(r, model).dimension;
    if (dimension > 1) return dimension;
    for (int i = 0; i < p->model_count; i++)
        if (zs_model_dimension(p->models[i]) > dimension) dimension = zs_model_dimension(p->models[i]);
    const bool names_z =
        p->options.conditions[ZS_BOUNDARY_Z_MIN].kind || p->options.conditions[ZS_BOUNDARY_Z_MAX].kind;
    return names_z || dimension == 3 ? 3 : 2;
}

static zs_status solve(const request *r, const zs_model *model, solve_job *job) {
    TRY(read_problem(&job->problem, r, model));
    zs_options options = options_for(r, model, dimension_for(r, model, &job->problem));
    TRY(check_output(r, options.dimension));
    box_text found;
    TRY(find_missing_box(&options, &found, model, ZS_SET_SOLID));
    options.flags |= ZS_FOR_SOLVING;
    TRY(zs_engine_create(&job->engine, model, &options));
    TRY(zs_engine_plan_output(job->engine, ZS_CONTENT_SOLUTION, r->output, &r->write));
    run_report run = {.output_ms = 0};
    TRY(time_work(&run.times, solve_once, job, r->repeat));
    const double start = now_ms();
    TRY(write_output(r, job->solution));
    run.output_ms = now_ms() - start;
    run.engine = *zs_engine_get_info(job->engine);
    if (run.engine.rounding == ZS_ROUNDING_IGNORE) run.engine.rounding = ZS_ROUNDING_NATIVE;
    clear_progress();
    if (r->json)
        report_json(job, &run);
    else
        report_text(r, job, &run);
    add_notes(r, job);
    return ZS_OK;
}

static zs_status run_solve(const request *given) {
    /* A --param may be meant for the model or for any of the formulas. */
    request r = *given;
    r.read_flags |= ZS_READ_SPARE_PARAMETERS;
    zs_model *model;
    TRY(load_only_model(&model, &r));
    solve_job job = {0};
    const zs_status status = solve(&r, model, &job);
    zs_solution_destroy(job.solution);
    zs_engine_destroy(job.engine);
    release_problem(&job.problem);
    zs_model_destroy(model);
    return status;
}

const command solve_command = {
    "solve",
    FOR_SOLVE,
    "MODEL [--source S] [--dirichlet G] [options]",
    "solve Poisson's equation on the solid f < 0, with no mesh",
    "Solves -div(k grad u) = s on the solid f < 0 within the box, in 2D or 3D, by\n"
    "multigrid. The model -1 is the whole box. The result is an approximation, not a\n"
    "bound. -o writes .vtk, or a slice as .png.\n\n"
    "A condition may begin with where it holds: xmin, xmax, ymin, ymax, zmin or zmax\n"
    "for a face of the box, x, y or z for two, surface for f = 0, or several with\n"
    "commas. One that does not holds wherever no other does; by default that is u = 0.\n"
    "Its formulas may use the outward normal as nx, ny and nz.\n",
    "  zerosieve solve \"x^2+y^2 < 1\" --source 4 --exact \"1-x^2-y^2\" -o disc.png\n"
    "  zerosieve solve -1 --box 0:1,0:1 --dirichlet xmin:1 --robin \"5,0\" -o plate.vtk\n"
    "  zerosieve solve fins.zs --conductivity 0.2 --neumann zmin:0.01 --robin 1e-4,0\n",
    .run = run_solve,
    .options = solve_options,
    .own_size = sizeof(solve_request),
};
