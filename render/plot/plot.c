/* Creates a plot: resolves its options and runs its steps in order. */
#include "render/plot/plot.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/error.h"
#include "base/fpenv.h"
#include "base/heartbeat.h"
#include "base/utf8.h"
#include "engine/precision/double_word/double_word.h"
#include "render/plot/page.h"
#include "render/quadtree_png.h"

enum { DEEPEST_RASTER = 14, DEFAULT_PIECES = 16, LEAST_WIDTH = 200, LEAST_HEIGHT = 150 };
_Static_assert(1 << DEEPEST_RASTER == ZS_MOST_PIXELS_A_SIDE, "a raster must fit a picture");

zs_plot_mode zs_plot_mode_for(const zs_model *model, int dimension) {
    const zs_relation relation = zs_model_relation(model);
    if (relation == ZS_RELATION_INEQUALITY) return ZS_PLOT_REGION;
    return dimension == 1 && relation == ZS_RELATION_NONE ? ZS_PLOT_GRAPH : ZS_PLOT_CURVE;
}

int zs_plot_level_for(int pixels) {
    int level = 1;
    while (level < DEEPEST_RASTER && 1 << (level - 1) < (pixels > 0 ? pixels : ZS_PLOT_WIDTH)) level++;
    return level;
}

zs_raster zs_raster_of(const zs_plot *plot, const zs_engine *engine, int level) {
    zs_frame frame;
    zs_grid_frame(&engine->grid, level, ZS_PRECISION_F64, ZS_ROUNDING_EMULATED, &frame);
    zs_raster raster = {NULL, {1, 1}, {1, 1}};
    for (int axis = 0; axis < plot->dimension; axis++) {
        raster.count[axis] = (int)frame.last[axis] + 1;
        raster.share[axis] = ldexp(zs_enclosure_middle(engine->grid.root[axis]) / plot->side[axis], -level);
    }
    return raster;
}

/* ---- The options. ---- */

/* Tabs and line breaks become spaces. Other control characters are refused, since XML cannot hold them. */
static zs_status take_title(zs_plot *plot, const char *title) {
    if (!title) return ZS_OK;
    if (strlen(title) >= sizeof plot->title)
        return ZS_FAIL(ZS_LIMIT, "the title is past the limit of %zu bytes", sizeof plot->title - 1);
    for (const char *at = title; *at;) {
        const size_t place = (size_t)(at - title);
        const int code = zs_utf8_next(&at);
        if (code < 0) return ZS_FAIL(ZS_BAD_INPUT, "the title is not UTF-8, at byte %zu", place + 1);
        const bool blank = code == '\t' || code == '\n' || code == '\r';
        if ((code < ' ' && !blank) || code == 0xfffe || code == 0xffff)
            return ZS_FAIL(ZS_BAD_INPUT, "the title has the character U+%04X, which is not text",
                           (unsigned)code);
        memcpy(plot->title + place, blank ? " " : title + place, (size_t)(at - title) - place);
    }
    return ZS_OK;
}

static zs_status check_options(const zs_plot_options *o) {
    if ((unsigned)o->mode > ZS_PLOT_TREE || o->flags & ~(uint64_t)ZS_PLOT_BARE)
        return ZS_FAIL(ZS_BAD_INPUT, "the plot's mode or flags have none of their known values");
    if (o->pieces < -1 || o->pieces > ZS_PLOT_MOST_PIECES)
        return ZS_FAIL(ZS_BAD_INPUT, "a graph has from 0 to %d pieces, not %d", ZS_PLOT_MOST_PIECES,
                       o->pieces);
    if (o->refinement < -1 || o->refinement > ZS_PLOT_MOST_REFINEMENT)
        return ZS_FAIL(ZS_BAD_INPUT, "the refinement is from 0 to %d levels, not %d", ZS_PLOT_MOST_REFINEMENT,
                       o->refinement);
    const bool bare = o->flags & ZS_PLOT_BARE;
    if (bare && o->title && *o->title) return ZS_FAIL(ZS_BAD_INPUT, "a bare plot has no room for a title");
    const int width = bare ? 1 : LEAST_WIDTH, height = bare ? 1 : LEAST_HEIGHT;
    if ((o->width || o->height) && (o->width < width || o->height < height ||
                                    o->width > ZS_MOST_PIXELS_A_SIDE || o->height > ZS_MOST_PIXELS_A_SIDE))
        return ZS_FAIL(ZS_BAD_INPUT, "a plot %s is at least %dx%d pixels and at most %d a side, not %dx%d",
                       bare ? "that is bare" : "with axes", width, height, ZS_MOST_PIXELS_A_SIDE, o->width,
                       o->height);
    return ZS_OK;
}

static zs_status choose_mode(zs_plot *plot, const zs_model *model) {
    zs_plot_options *o = &plot->options;
    if (o->mode == ZS_PLOT_AUTO) o->mode = zs_plot_mode_for(model, plot->dimension);
    plot->info.mode = o->mode;
    const bool graph = o->mode == ZS_PLOT_GRAPH;
    if (graph && model->direct)
        return ZS_FAIL(ZS_UNSUPPORTED, "a graph needs f's operations, which a direct callback does not show");
    if (graph && model->dimension > 1)
        return ZS_FAIL(ZS_BAD_INPUT,
                       "a graph is of a formula in x alone, but the model uses y; plot it as a curve");
    if (!graph && o->pieces > 0)
        return ZS_FAIL(ZS_BAD_INPUT, "only a graph has pieces: that of a formula in x alone");
    if (o->pieces < 0) o->pieces = graph && !zs_plot_is_bare(plot) ? DEFAULT_PIECES : 0;
    /* One spurious cell doubles a curve's width, but hardly shows at the edge of a region. */
    if (o->refinement < 0) o->refinement = o->mode == ZS_PLOT_REGION ? 1 : 3;
    return ZS_OK;
}

static zs_status choose_box(zs_plot *plot, zs_engine *engine) {
    const zs_engine_info info = *zs_engine_get_info(engine);
    for (int axis = 0; axis < 2; axis++) {
        const bool used = axis < plot->dimension;
        plot->info.lo[axis] = used ? info.lo[axis] : 0;
        plot->info.hi[axis] = used ? info.hi[axis] : 1;
        plot->side[axis] = used ? zs_box_side(&info, axis) : 1;
    }
    const int level = info.target_level, fine = zs_plot_level_for(zs_plot_longer_side(plot));
    if (zs_plot_has_pixel_cells(plot) && level > DEEPEST_RASTER)
        return ZS_FAIL(ZS_LIMIT,
                       "a bare plot has a pixel a cell, so level %d is past the limit of %d; give it a size "
                       "to go deeper",
                       level, DEEPEST_RASTER);
    plot->raster_level = zs_plot_has_pixel_cells(plot) || level < fine ? level : fine;
    plot->signs = zs_raster_of(plot, engine, plot->raster_level);
    plot->rigorous = info.rounding != ZS_ROUNDING_IGNORE;
    plot->affine = info.forms != ZS_FORMS_INTERVAL;
    return ZS_OK;
}

/* ---- The work. ---- */

static zs_status paint_tree(zs_plot *plot, zs_engine *engine) {
    ZS_TRY(zs_engine_descend(engine, plot->info.level));
    zs_page page;
    const int longer = zs_plot_longer_side(plot);
    /* The layout depends on the legend's colours, so these assume that the box fills the picture. */
    plot->tree_colours = zs_tree_deepest_colour(zs_plot_has_pixel_cells(plot) ? ldexp(1, plot->raster_level)
                                                : longer                      ? longer
                                                                              : ZS_PLOT_WIDTH);
    zs_page_lay_out(&page, plot);
    plot->tree.width = page.area.width;
    plot->tree.height = page.area.height;
    return zs_tree_paint(&plot->tree, engine, plot->tree_colours, zs_plot_has_pixel_cells(plot));
}

static zs_status work_on_host(zs_plot *plot, zs_engine *engine) {
    const zs_plot_mode mode = plot->info.mode;
    ZS_HEARTBEAT_SCOPE(engine->options.progress, engine->options.progress_user, -1, -1);
    if (mode == ZS_PLOT_TREE) return paint_tree(plot, engine);
    if (mode != ZS_PLOT_GRAPH) ZS_TRY(zs_plot_clear_breaks(plot, engine));
    const bool beside = plot->dimension == 1 && !zs_plot_is_bare(plot) && !engine->backend->model->direct;
    return mode == ZS_PLOT_GRAPH || beside ? zs_plot_find_graph(plot, engine) : ZS_OK;
}

static void publish_signs(zs_plot *plot) {
    zs_plot_info *info = &plot->info;
    info->signs = plot->signs.cells;
    info->columns = plot->signs.count[0];
    info->rows = plot->signs.count[1];
    uint64_t undecided = 0;
    for (size_t i = 0; i < zs_raster_size(&plot->signs); i++)
        undecided += plot->signs.cells[i] == ZS_ANY_SIGN;
    info->undecided = undecided;
}

static zs_status make(zs_plot *plot, zs_engine *engine, const zs_plot_options *options) {
    static const char *const contents[] = {"", "graph", "curve", "region", "signs", "tree of cells"};
    plot->options = zs_default_plot_options();
    ZS_TAKE_OPTIONS(&plot->options, options, zs_plot_options);
    ZS_TRY(check_options(&plot->options));
    ZS_TRY(take_title(plot, plot->options.title));
    plot->options.title = NULL;
    ZS_TRY(zs_input_files_merge(&plot->inputs, &engine->backend->model->inputs));
    plot->dimension = engine->grid.dimension;
    if (plot->dimension == 3) return ZS_FAIL(ZS_BAD_INPUT, "a plot is 1D or 2D, but the engine is 3D");
    ZS_TRY(choose_mode(plot, engine->backend->model));
    ZS_TRY(zs_engine_set_on_jumps(engine, plot->info.mode != ZS_PLOT_TREE)); /* a tree shows what is proven */
    ZS_TRY(choose_box(plot, engine));

    const zs_plot_mode mode = plot->info.mode;
    ZS_TRY(zs_plot_find_signs(plot, engine, mode != ZS_PLOT_GRAPH && mode != ZS_PLOT_TREE));
    const double start = zs_backend_work_ms(engine->backend);
    ZS_TRY(work_on_host(plot, engine));
    const double finished = zs_now_ms();
    plot->info.ms += zs_backend_work_ms(engine->backend) - start;
    if (plot->signs.cells) publish_signs(plot);
    plot->info.output_ms += zs_now_ms() - finished;
    plot->caption = zs_caption_of(contents[mode], plot->info.level, engine->options.rounding);
    return ZS_OK;
}

zs_status zs_plot_create(zs_plot **out, zs_engine *engine, const zs_plot_options *options) {
    if (out) *out = NULL;
    if (!out || !engine) return ZS_FAIL(ZS_BAD_INPUT, "zs_plot_create was given NULL");
    ZS_TRY(zs_engine_refuse_double_word(engine, "plots"));
    ZS_FPENV_SCOPE;
    zs_plot *plot = calloc(1, sizeof *plot);
    if (!plot) return ZS_FAIL_MEMORY();
    const zs_status status = zs_engine_clear_on_jumps(engine, make(plot, engine, options));
    if (status == ZS_OK)
        *out = plot;
    else
        zs_plot_destroy(plot);
    return status;
}

void zs_plot_destroy(zs_plot *plot) {
    if (!plot) return;
    free(plot->signs.cells);
    free(plot->graph.cells);
    free(plot->pieces);
    free(plot->tree.pixels);
    free((uint8_t *)plot->picture.pixels);
    zs_input_files_release(&plot->inputs);
    free(plot);
}

const zs_plot_info *zs_plot_get_info(const zs_plot *plot) {
    return plot ? &plot->info : NULL;
}

const zs_plot_piece *zs_plot_get_piece(const zs_plot *plot, int index) {
    return plot && index >= 0 && index < plot->info.piece_count ? &plot->pieces[index] : NULL;
}

const zs_level_stats *zs_plot_level_stats(const zs_plot *plot, int level) {
    return plot && level >= 0 && level <= plot->info.level ? &plot->stats[level] : NULL;
}
