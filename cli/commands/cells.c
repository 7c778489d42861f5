/* zerosieve cells */
#include <inttypes.h>
#include <stdio.h>

#include "cli/command.h"
#include "cli/commands/explain.h"
#include "cli/commands/find_box.h"
#include "cli/json.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/process.h"
#include "cli/report.h"

static void report(const request *r, const run_report *run, uint64_t digest) {
    const uint64_t cells = run->times.levels[run->times.level].cells;
    char hex[17];
    (void)snprintf(hex, sizeof hex, "%016" PRIx64, digest);
    clear_progress();
    if (r->json) {
        json_begin_object(NULL);
        json_integer("cells", cells);
        json_string("digest", hex);
        json_run(run);
        json_end_object();
        return;
    }
    double ms = 0;
    for (int level = 0; level <= run->times.level; level++) ms += run->times.levels[level].ms;
    const bool proven_empty = cells == 0 && run->engine.rounding != ZS_ROUNDING_IGNORE;
    print_levels(run);
    print_field("cells", "%s%s", grouped(cells).text,
                proven_empty ? ": f is proven to have no zero in the box" : "");
    print_field("digest", "%s", hex);
    print_run(run, r, ms);
}

static zs_status subdivide(const request *r, zs_engine *engine) {
    run_report run = {.in_pieces = false};
    TRY(time_descent(&run.times, engine, r->repeat));
    const double start = now_ms();
    uint64_t digest;
    TRY(zs_engine_digest(engine, &digest));
    if (r->output) TRY(zs_cells_write(engine, r->output, &r->write));
    run.output_ms = now_ms() - start;
    run.engine = *zs_engine_get_info(engine);
    run.in_pieces = run.engine.listless;
    TRY(explain_level(r, engine, run.times.level));
    report(r, &run, digest);
    return ZS_OK;
}

static zs_status run_cells(const request *r) {
    zs_model *model;
    TRY(load_only_model(&model, r));
    zs_options options = options_for(r, model, 0);
    box_text found;
    zs_engine *engine = NULL;
    zs_status status = r->output && !process_follows()
                           ? zs_cells_check_output(r->output, options.dimension, &r->write)
                           : ZS_OK;
    if (status == ZS_OK) status = find_missing_box(&options, &found, model, ZS_SET_ZEROS);
    if (status == ZS_OK) status = zs_engine_create(&engine, model, &options);
    if (status == ZS_OK) status = zs_engine_plan_output(engine, ZS_CONTENT_CELLS, r->output, &r->write);
    if (status == ZS_OK) status = subdivide(r, engine);
    zs_engine_destroy(engine);
    zs_model_destroy(model);
    return status;
}

const command cells_command = {
    "cells",
    FOR_CELLS,
    "MODEL [--box LO:HI] [options]",
    "list the cells that may hold a zero of f, in 1D, 2D or 3D",
    "Subdivides the box, and keeps the active cells: those not proven free of zeros\n"
    "of f. The default level is 7 in 3D and 10 in 1D and 2D. -o writes .csv (integer\n"
    "coordinates), .vtk, or in 1D and 2D .png (the tree, a colour for each level).\n",
    "  zerosieve cells \"y^2 = x^3-x\" --box -2:2 --level 8 -o curve.png\n"
    "  zerosieve cells \"x^2+y^2+z^2-r^2\" --param r=0.9 --box -1:1 -o sphere.vtk\n",
    .run = run_cells,
};
