/* Plots of a 1D or 2D model, as figures with axes or as the box alone. A cell is left blank only if it is
 * proven to hold nothing of what is plotted. docs/plots.md has more. */
#ifndef ZEROSIEVE_PLOT_H
#define ZEROSIEVE_PLOT_H

#include "zerosieve/engine.h"
#include "zerosieve/picture.h"

typedef struct zs_plot zs_plot;

typedef enum zs_plot_mode {
    ZS_PLOT_AUTO = 0, /* region for an inequality, graph for a plain formula in 1D, else curve */
    ZS_PLOT_GRAPH =
        1, /* f against x. On a 2D engine f must not use y, and the box gives the vertical range */
    ZS_PLOT_CURVE = 2,  /* f = 0, without poles and jumps */
    ZS_PLOT_REGION = 3, /* f < 0, and that curve */
    ZS_PLOT_SIGNS = 4,  /* each cell's sign */
    ZS_PLOT_TREE = 5    /* the subdivision by level. It moves the engine's own list to the plot's level */
} zs_plot_mode;

/* The box alone: no axes or text. Without a size it has a pixel a cell, and the level is at most 14. */
#define ZS_PLOT_BARE 1u

#define ZS_PLOT_MOST_PIECES (1 << 20)
#define ZS_PLOT_MOST_REFINEMENT 16

typedef struct zs_plot_options {
    uint32_t initialised;
    zs_plot_mode mode;
    int width, height; /* of the whole picture in pixels; both 0 to suit the box */
    int pieces;     /* of a graph: how many affine enclosures to draw. -1 for 16, or for none if it is bare */
    int refinement; /* how many levels below the cells to look at most; -1 to suit the mode */
    const char *title; /* UTF-8, or NULL */
    uint64_t flags;    /* any of those above */
} zs_plot_options;

static inline zs_plot_options zs_default_plot_options(void) {
    zs_plot_options options = {ZS_INITIALISED, ZS_PLOT_AUTO, 0, 0, -1, -1, NULL, 0};
    return options;
}

/* What ZS_PLOT_AUTO means for a model in that dimension. */
ZS_API zs_plot_mode zs_plot_mode_for(const zs_model *model, int dimension);

/* The level at which cells are half a pixel or less in a picture of that longer side, or 0 for the default
 * size. An engine of that level gives smooth curves. */
ZS_API int zs_plot_level_for(int pixels);

/* Subdivides from the root on the engine's device; poles, jumps and graphs are worked out on the host.
 * Borrows options for the call, and the plot does not need the engine afterwards. Release *out with
 * zs_plot_destroy. */
ZS_API zs_status zs_plot_create(zs_plot **out, zs_engine *engine, const zs_plot_options *options);
ZS_API void zs_plot_destroy(zs_plot *plot);

/* The signs that f may take in a closed cell. With none, it is defined nowhere there. */
enum { ZS_MAY_BE_NEGATIVE = 1, ZS_MAY_BE_ZERO = 2, ZS_MAY_BE_POSITIVE = 4 };

/* For |e| <= 1, f(x + radius e) is within error of centre + slope e and between least and most, wherever it
 * is defined. If it is defined nowhere, least is above most. error may be infinite. */
typedef struct zs_plot_piece {
    double x, radius, centre, slope, error, least, most;
    bool broken; /* f may have a pole, a jump or an undefined point on it */
} zs_plot_piece;

typedef struct zs_plot_info {
    zs_plot_mode mode; /* never auto */
    int level; /* the engine's target, unless that lies so far below a pixel that the plot stopped short */
    uint64_t cells;      /* active at that level */
    double lo[2], hi[2]; /* what the axes span; in 1D the second is the range of f that is shown */
    /* The signs in each cell, a row at a time from the bottom. 1D has one row, and a graph or a tree has
     * none. They are cells of that level, or of zs_plot_level_for the picture if that is less. */
    int columns, rows;
    const uint8_t *signs;
    uint64_t undecided; /* how many of them may hold a zero */
    int piece_count;
    double ms;        /* from level 0 to the signs in the device's memory, and the host's work on them */
    double output_ms; /* reading them back */
} zs_plot_info;

/* What these three return is valid while the plot is. The last two give NULL past the last piece or level. */
ZS_API const zs_plot_info *zs_plot_get_info(const zs_plot *plot);
ZS_API const zs_plot_piece *zs_plot_get_piece(const zs_plot *plot, int index);
ZS_API const zs_level_stats *zs_plot_level_stats(const zs_plot *plot, int level);

/* Draws the picture on the first call. The plot owns it. ZS_UNSUPPORTED if it has text, and the library was
 * built without a font. */
ZS_API zs_status zs_plot_get_picture(zs_plot *plot, const zs_picture **picture);

/* Writes .png or .svg, whole or not at all. */
ZS_API zs_status zs_plot_write(zs_plot *plot, const char *path);

/* Says before the work whether a plot with those options could be written there. It leaves nothing. */
ZS_API zs_status zs_plot_check_output(const char *path, const zs_plot_options *options);

#endif
