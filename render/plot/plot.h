/* The private structure of a plot: what has been computed about f, before any of it is drawn. */
#ifndef ZS_RENDER_PLOT_PLOT_H
#define ZS_RENDER_PLOT_PLOT_H

#include "base/caption.h"
#include "engine/breaks.h"
#include "render/image.h"
#include "zerosieve/plot.h"

enum { ZS_PLOT_WIDTH = 960, ZS_PLOT_TITLE = 512 };

/* One byte per cell, row by row from the bottom. */
typedef struct zs_raster {
    uint8_t *cells;
    int count[2];    /* columns and rows */
    double share[2]; /* the fraction of the box's side that a cell spans; the last may reach past the box */
} zs_raster;

static inline size_t zs_raster_size(const zs_raster *raster) {
    return (size_t)raster->count[0] * (size_t)raster->count[1];
}

struct zs_plot {
    zs_plot_info info;
    zs_plot_options options; /* with all defaults resolved, except the size */
    char title[ZS_PLOT_TITLE];
    zs_caption caption;
    int dimension;
    bool rigorous, affine;
    double side[2]; /* hi - lo, kept separately because subtracting loses it in a deep zoom */
    zs_level_stats stats[ZS_LEVELS];

    int raster_level;
    zs_raster signs;
    bool fills_area; /* the undecided cells fill an area, as they do where f underflows */
    zs_raster graph; /* ZS_MAY_BE_ZERO where f's graph may pass; used in 1D by every mode but the tree */
    zs_plot_piece *pieces;
    zs_image tree;
    int tree_colours; /* the deepest level that has its own colour */

    zs_picture picture;    /* the plot owns its pixels */
    zs_input_files inputs; /* the files that the model was read from */
};

static inline bool zs_plot_is_bare(const zs_plot *plot) {
    return plot->options.flags & ZS_PLOT_BARE;
}

static inline bool zs_plot_has_pixel_cells(const zs_plot *plot) {
    return zs_plot_is_bare(plot) && !plot->options.width;
}

/* In pixels, or 0 if no size was given. */
static inline int zs_plot_longer_side(const zs_plot *plot) {
    return plot->options.width > plot->options.height ? plot->options.width : plot->options.height;
}

/* ---- These need ZS_FPENV_SCOPE. The plot owns what they allocate, also on failure. ---- */

/* The dimensions of a raster of the engine's cells at that level. Its cells are not allocated. */
zs_raster zs_raster_of(const zs_plot *plot, const zs_engine *engine, int level);

/* signs.c: descends, and fills in the statistics, level and times. It also fills in `signs` if `wanted`. */
zs_status zs_plot_find_signs(zs_plot *plot, zs_engine *engine, bool wanted);

/* breaks.c: removes from `signs` the possible zeros that are only poles, jumps or the edge of f's domain. */
zs_status zs_plot_clear_breaks(zs_plot *plot, const zs_engine *engine);

/* graph.c: fills in graph and pieces, and in 1D the vertical range. */
zs_status zs_plot_find_graph(zs_plot *plot, const zs_engine *engine);

#endif
