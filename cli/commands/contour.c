/* zerosieve contour */
#include "cli/command.h"
#include "cli/commands/explain.h"
#include "cli/commands/find_box.h"
#include "cli/commands/tolerance.h"
#include "cli/commands/voxels.h"
#include "cli/commands/zero_region.h"
#include "cli/json.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/report.h"

typedef struct contour_job {
    const zs_model *model;
    zs_engine *engine;
    zs_contour_options options;
    zs_contour *contour; /* the last one made */
} contour_job;

static zs_status trace_once(timing *once, void *user) {
    contour_job *job = user;
    zs_contour_destroy(job->contour);
    TRY(zs_contour_create(&job->contour, job->engine, &job->options));
    const zs_contour_info *info = zs_contour_get_info(job->contour);
    once->ms = info->ms;
    once->level = info->level;
    for (int level = 0; level <= info->level; level++)
        once->levels[level] = *zs_contour_level_stats(job->contour, level);
    return ZS_OK;
}

static tolerance_report tolerance_of(const zs_contour_info *contour) {
    return (tolerance_report){contour->tolerance,
                              contour->tolerance_proven,
                              contour->tolerance_loosened,
                              contour->parts,
                              contour->voids,
                              contour->unresolved_cells,
                              contour->stray_lo,
                              contour->stray_hi,
                              2};
}

static void report(const request *r, const run_report *run, const zs_contour_info *contour) {
    const bool adaptive = contour->tolerance > 0;
    const tolerance_report tolerance = tolerance_of(contour);
    clear_progress();
    if (r->json) {
        json_begin_object(NULL);
        json_integer("loops", contour->loops);
        json_integer("polylines", contour->polylines);
        json_integer("vertices", contour->vertices);
        json_number("area", contour->area, ROUND_NEAREST);
        json_integer("cells", contour->cells);
        if (adaptive) {
            json_integer("unresolved_cells", contour->unresolved_cells);
            json_tolerance(&tolerance);
        }
        if (contour->pixels[0]) json_voxels(contour->pixels, contour->pixel_sides, 2);
        json_ms("ms", run->times.ms);
        json_run(run);
        json_end_object();
        return;
    }
    if (!adaptive && !contour->pixels[0]) print_levels(run);
    print_field("loops", "%s", grouped(contour->loops).text);
    if (contour->open) print_field("open lines", "%s", grouped(contour->polylines - contour->loops).text);
    print_field("vertices", "%s", grouped(contour->vertices).text);
    if (adaptive && !contour->open) print_parts(&tolerance);
    print_field("area", "%.7g%s", contour->area, contour->open ? ", within the loops alone" : "");
    if (adaptive) {
        print_tolerance(&tolerance);
        print_outcome(run, r, run->times.ms);
    } else if (contour->pixels[0]) {
        print_voxels(contour->pixels, contour->pixel_sides, 2);
        print_outcome(run, r, run->times.ms);
    } else {
        print_run(run, r, run->times.ms);
    }
}

static void explain(const request *r, const contour_job *job, const zs_contour_info *contour) {
    if (r->engine.rounding == ZS_ROUNDING_IGNORE)
        note("note: a contour closes only over proven cells, so %s rounding was used",
             rounding_name(contour->rounding));
    const bool adaptive = contour->tolerance > 0;
    if (!contour->polylines && (contour->cells || adaptive || contour->pixels[0]) &&
        note_zero_region(job->model, job->engine, "contour"))
        return;
    const tolerance_report tolerance = tolerance_of(contour);
    if ((adaptive && warn_if_unproven(&tolerance)) || contour->polylines > 0) return;
    if (adaptive && contour->cells > 0)
        note("the contour is empty: no part of the region in the box is thicker than twice the tolerance");
    else if (contour->cells > 0)
        note("warning: the contour is empty, but active cells remain (%s): f may touch zero without changing "
             "sign, or a thin part may need a higher --level",
             grouped(contour->cells).text);
    else
        note("the contour is empty: the box is proven to hold no point with f %s 0",
             contour->open                    ? "="
             : adaptive || contour->pixels[0] ? "<"
                                              : "<=");
}

static zs_status trace(const request *r, contour_job *job) {
    run_report run = {.in_pieces = false};
    TRY(time_work(&run.times, trace_once, job, r->repeat));
    const double start = now_ms();
    if (r->output) TRY(zs_contour_write(job->contour, r->output, &r->write));
    run.output_ms = now_ms() - start;
    const zs_contour_info *info = zs_contour_get_info(job->contour);
    run.engine = *zs_engine_get_info(job->engine);
    run.engine.rounding = info->rounding;
    TRY(explain_level(r, job->engine, run.times.level));
    report(r, &run, info);
    explain(r, job, info);
    return ZS_OK;
}

static zs_status run_contour(const request *r) {
    zs_model *model;
    TRY(load_only_model(&model, r));
    zs_options options = declared_options(r, model);
    options.dimension = 2;
    (void)zs_mesh_prepare_options(&options, model, &r->mesh);
    box_text found;
    contour_job job = {.model = model, .options = zs_default_contour_options()};
    job.options.tolerance = r->mesh.tolerance;
    if (r->mesh.open) job.options.flags |= ZS_CONTOUR_OPEN;
    zs_status status = r->output ? zs_contour_check_output(r->output, &r->write) : ZS_OK;
    if (status == ZS_OK && zs_model_dimension(model) == 3)
        status = REFUSE(
            "a contour is 2D, but the model uses z; put a number in its place for a slice, or use mesh");
    if (status == ZS_OK)
        status = find_missing_box(&options, &found, model, r->mesh.open ? ZS_SET_ZEROS : ZS_SET_SOLID);
    if (status == ZS_OK) status = zs_engine_create(&job.engine, model, &options);
    if (status == ZS_OK) status = trace(r, &job);
    zs_contour_destroy(job.contour);
    zs_engine_destroy(job.engine);
    zs_model_destroy(model);
    return status;
}

const command contour_command = {
    "contour",
    FOR_CONTOUR,
    "MODEL [--box LO:HI] [options]",
    "outline the region f < 0 in 2D, to SVG or VTK",
    "Follows the boundary of the region f < 0 in 2D as closed loops, with caps where\n"
    "it meets the box. The loops have sharp corners and few vertices, and are proven to\n"
    "lie within a tolerance of the boundary. With --level (at most 21) or --cell they\n"
    "come from a uniform grid, and by default those of a threshold of a field come from\n"
    "its own pixels. -o writes .svg, at true size, or .vtk; without it only the figures\n"
    "are printed.\n",
    "  zerosieve contour \"abs(hypot(x,y)-20)-5\" --tolerance 0.01 -o washer.svg\n"
    "  zerosieve contour \"y^2 = x^3-x\" --box -2:2 --open -o curve.vtk\n",
    .run = run_contour,
};
