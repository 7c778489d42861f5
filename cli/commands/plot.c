/* zerosieve plot */
#include <math.h>
#include <stdio.h>

#include "cli/command.h"
#include "cli/commands/find_box.h"
#include "cli/json.h"
#include "cli/load.h"
#include "cli/messages.h"
#include "cli/report.h"

enum { BARE_LEVEL = 10, SIGNS_LEVEL = 6, TREE_LEVEL = 8 };

/* ---- The options. ---- */

typedef struct plot_request {
    zs_plot_mode mode;
    bool bare, has_pieces, has_refinement;
    int pieces, refinement;
    const char *title;
} plot_request;

static const choice mode_choice = {"--mode", {"auto", "graph", "curve", "region", "signs", "tree"}};

static plot_request *own(const request *r) {
    return r->own;
}

static zs_status set_mode(request *r, const char *text) {
    int index;
    TRY(parse_choice(&mode_choice, text, &index));
    own(r)->mode = (zs_plot_mode)index;
    return ZS_OK;
}

static zs_status set_bare(request *r, const char *text) {
    (void)text;
    own(r)->bare = true;
    return ZS_OK;
}

static zs_status set_title(request *r, const char *text) {
    own(r)->title = text;
    return ZS_OK;
}

static zs_status set_pieces(request *r, const char *text) {
    own(r)->has_pieces = true;
    return parse_integer("--pieces", text, 0, ZS_PLOT_MOST_PIECES, &own(r)->pieces);
}

static zs_status set_refinement(request *r, const char *text) {
    own(r)->has_refinement = true;
    return parse_integer("--refine", text, 0, ZS_PLOT_MOST_REFINEMENT, &own(r)->refinement);
}

static const option plot_options[] = {
    {"--mode", NULL, "MODE", FOR_PLOT, "auto (default), graph, curve, region, signs or tree", set_mode},
    {"--bare", NULL, NULL, FOR_PLOT, "the box alone, a pixel a cell unless there is a --size", set_bare},
    {"--title", NULL, "TEXT", FOR_PLOT, "a line of text above the plot", set_title},
    {"--pieces", NULL, "N", FOR_PLOT, "a graph's affine enclosures: 16 by default, 0 for none", set_pieces},
    {"--refine", NULL, "LEVELS", FOR_PLOT, "how far below the cells to look, to thin a curve",
     set_refinement},
    {0},
};

static zs_plot_options plot_options_of(const request *r) {
    zs_plot_options options = zs_default_plot_options();
    const plot_request *p = own(r);
    options.mode = p->mode;
    options.title = p->title;
    options.flags = p->bare ? ZS_PLOT_BARE : 0;
    options.width = r->width;
    options.height = r->height;
    if (p->has_pieces) options.pieces = p->pieces;
    if (p->has_refinement) options.refinement = p->refinement;
    return options;
}

/* ---- What is not given. ---- */

static int default_level(const request *r, zs_plot_mode mode) {
    if (own(r)->bare && !r->width) return BARE_LEVEL;
    if (mode == ZS_PLOT_SIGNS) return SIGNS_LEVEL;
    return mode == ZS_PLOT_TREE ? TREE_LEVEL : zs_plot_level_for(r->width > r->height ? r->width : r->height);
}

static zs_status find_set(const zs_model *model, zs_set set, double lo[3], double hi[3], bool *found) {
    bool empty = false;
    const zs_status status = zs_find_box(model, 2, set, lo, hi, &empty);
    *found = status == ZS_OK && !empty;
    return status == ZS_LIMIT ? ZS_OK : status;
}

/* Around the whole of a bounded curve or region, with a margin; else what a graphing calculator shows. */
static zs_status choose_box(zs_options *options, box_text *box, const zs_model *model, zs_plot_mode mode) {
    double lo[3], hi[3];
    bool solid = false, zeros = false;
    if (options->dimension == 2 && mode == ZS_PLOT_REGION) TRY(find_set(model, ZS_SET_SOLID, lo, hi, &solid));
    if (options->dimension == 2 && !solid) TRY(find_set(model, ZS_SET_ZEROS, lo, hi, &zeros));
    const double margin = solid || zeros ? fmax(hi[0] - lo[0], hi[1] - lo[1]) / 16 : 0;
    if (!(margin > 1e-280 && margin < 1e280)) {
        options->box = "-10:10";
        note("note: using --box %s; there may be more outside it", options->box);
        return ZS_OK;
    }
    /* The ends are rounded outward to the margin's first digit. */
    const int power = (int)floor(log10(margin));
    const double unit = pow(10, power);
    for (int k = 0, at = 0; k < 2; k++) {
        const double ends[2] = {floor((lo[k] - margin) / unit) * unit, ceil((hi[k] + margin) / unit) * unit};
        const int digits = (int)fmin(fmax(log10(fmax(fabs(ends[0]), fabs(ends[1]))) - power + 2, 6), 17);
        at += snprintf(box->text + at, sizeof box->text - (size_t)at, "%s%.*g:%.*g", k ? "," : "", digits,
                       ends[0] + 0.0, digits, ends[1] + 0.0);
    }
    options->box = box->text;
    note("note: found a box that is proven to hold %s; using --box %s",
         solid ? "the whole region" : "every zero of f", box->text);
    return ZS_OK;
}

/* ---- The work. ---- */

typedef struct plot_job {
    zs_engine *engine;
    zs_plot_options options;
    zs_plot *plot; /* the last one made */
} plot_job;

static zs_status plot_once(timing *once, void *user) {
    plot_job *job = user;
    zs_plot_destroy(job->plot);
    TRY(zs_plot_create(&job->plot, job->engine, &job->options));
    const zs_plot_info *info = zs_plot_get_info(job->plot);
    once->ms = info->ms;
    once->level = info->level;
    for (int level = 0; level <= info->level; level++)
        once->levels[level] = *zs_plot_level_stats(job->plot, level);
    return ZS_OK;
}

static void json_graph(const zs_plot *plot) {
    const zs_plot_info *info = zs_plot_get_info(plot);
    json_begin_object("range");
    json_number("lo", info->lo[1], ROUND_NEAREST);
    json_number("hi", info->hi[1], ROUND_NEAREST);
    json_end_object();
    json_begin_array("pieces");
    for (int i = 0; i < info->piece_count; i++) {
        const zs_plot_piece *p = zs_plot_get_piece(plot, i);
        json_begin_object(NULL);
        json_number("x", p->x, ROUND_NEAREST);
        json_number("radius", p->radius, ROUND_NEAREST);
        json_number("centre", p->centre, ROUND_NEAREST);
        json_number("slope", p->slope, ROUND_NEAREST);
        json_number("error", p->error, ROUND_UP);
        json_number("lo", p->least, ROUND_DOWN);
        json_number("hi", p->most, ROUND_UP);
        json_end_object();
    }
    json_end_array();
}

static void report(const request *r, const run_report *run, const zs_plot *plot) {
    const zs_plot_info *info = zs_plot_get_info(plot);
    clear_progress();
    if (r->json) {
        json_begin_object(NULL);
        json_string("mode", mode_choice.words[info->mode]);
        json_integer("cells", info->cells);
        if (info->signs) json_integer("undecided", info->undecided);
        if (info->mode == ZS_PLOT_GRAPH) json_graph(plot);
        json_ms("ms", run->times.ms);
        json_run(run);
        json_end_object();
        return;
    }
    print_levels(run);
    print_field("mode", "%s", mode_choice.words[info->mode]);
    if (info->signs)
        print_field("undecided", "%s of %d x %d cells", grouped(info->undecided).text, info->columns,
                    info->rows);
    if (info->mode == ZS_PLOT_GRAPH) print_field("pieces", "%s", grouped((uint64_t)info->piece_count).text);
    print_run(run, r, run->times.ms);
}

static void explain(const request *r, const zs_engine_info *engine, const zs_plot_info *plot) {
    if (plot->level < engine->target_level)
        note("note: stopped at level %d, whose %s cells are already smaller than the picture shows",
             plot->level, grouped(plot->cells).text);
    const uint64_t all = (uint64_t)plot->columns * (uint64_t)plot->rows;
    if (plot->mode == ZS_PLOT_CURVE && !plot->undecided)
        note("the curve is empty: the box is %s hold no point with f = 0",
             engine->rounding == ZS_ROUNDING_IGNORE ? "found to" : "proven to");
    if (all >= 4096 && plot->undecided > all / 4)
        note("warning: over a quarter of the cells are undecided: f may be zero on a whole region, have "
             "detail finer than the cells, or be lost in rounding error");
    if (!r->output && !r->json) note("note: nothing was drawn; add -o FILE.png or -o FILE.svg");
}

static zs_status draw(const request *r, plot_job *job) {
    run_report run = {.in_pieces = false};
    TRY(time_work(&run.times, plot_once, job, r->repeat));
    const double start = now_ms();
    if (r->output) TRY(zs_plot_write(job->plot, r->output));
    run.output_ms = now_ms() - start + zs_plot_get_info(job->plot)->output_ms;
    run.engine = *zs_engine_get_info(job->engine);
    report(r, &run, job->plot);
    explain(r, &run.engine, zs_plot_get_info(job->plot));
    return ZS_OK;
}

static zs_status plot_model(const request *r, const zs_model *model, plot_job *job) {
    zs_options options = declared_options(r, model);
    if (zs_model_dimension(model) == 3)
        return REFUSE("a plot is at most 2D, but the model uses z; put a number in its place for a slice, or "
                      "use render");
    if (options.dimension == 3) return REFUSE("a plot is at most 2D, but the box has three ranges");
    if (r->output) TRY(zs_plot_check_output(r->output, &job->options));
    zs_plot_mode *mode = &job->options.mode;
    if (*mode == ZS_PLOT_AUTO && zs_model_dimension(model) == 1 && job->options.pieces > 0)
        *mode = ZS_PLOT_GRAPH;
    if (*mode == ZS_PLOT_AUTO && zs_model_dimension(model) == 1 && options.dimension == 2 &&
        zs_model_relation(model) == ZS_RELATION_NONE)
        note("note: with two ranges this is the set f = 0 in the plane; for the graph of f add --mode graph");
    if (*mode == ZS_PLOT_AUTO) *mode = zs_plot_mode_for(model, options.dimension);
    if (options.level < 0) options.level = default_level(r, *mode);
    box_text box;
    if (!options.box) TRY(choose_box(&options, &box, model, *mode));
    TRY(zs_engine_create(&job->engine, model, &options));
    return draw(r, job);
}

static zs_status run_plot(const request *r) {
    zs_model *model;
    TRY(load_only_model(&model, r));
    plot_job job = {.options = plot_options_of(r)};
    const zs_status status = plot_model(r, model, &job);
    zs_plot_destroy(job.plot);
    zs_engine_destroy(job.engine);
    zs_model_destroy(model);
    return status;
}

const command plot_command = {
    "plot",
    FOR_PLOT,
    "MODEL [--box LO:HI] -o FILE [options]",
    "draw a graph, a curve or a region, to PNG or SVG",
    "Draws a formula in x as its graph with affine enclosures, an equation as the curve\n"
    "f = 0, and an inequality as a region. Only what is proven empty is left blank, so\n"
    "no point or thin curve is missed; poles and jumps are not drawn. -o writes .png\n"
    "or .svg. With no box it looks for one around the curve, and else takes -10:10.\n",
    "  zerosieve plot \"y = tan(x)\" --box -4:4 -o tan.png\n"
    "  zerosieve plot \"x*sin(3x)\" --box 0:2pi --pieces 12 -o graph.svg\n"
    "  zerosieve plot \"sin(x*y) < cos(x+y)\" --box -6:6 --title Waves -o region.png\n"
    "  zerosieve plot prospero.vm --box -1:1 --mode region --bare -o text.png\n",
    .run = run_plot,
    .options = plot_options,
    .own_size = sizeof(plot_request),
};
