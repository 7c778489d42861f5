/* Paints the subdivision as a picture, from the root down.
 *
 * In 2D each level paints the children of the active cells above it, so a discarded cell keeps the colour of
 * the level that discarded it. In 1D each level has a row, with the root's at the top. The active cells of
 * the last level are painted last, in the dark colour called ink. */
#include "render/quadtree_png.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/caption.h"
#include "base/error.h"

/* The palette has a pair of entries for each pen: its fill, then its border. */
enum { PEN_PAPER, PEN_INK, PEN_LEVEL_0 };

/* A cell this many pixels wide gets a border. Ink needs more, since borders would break up a thin curve. */
enum { BORDERED_PIXELS = 4, BORDERED_INK_PIXELS = 8 };

enum { DEEPEST_2D = 32 };

typedef struct tree_picture {
    zs_image *image;
    int dimension, last_level;
    bool exact;     /* a cell is a pixel, and is not widened */
    double root[2]; /* the root cell's sides in pixels; with cell_size it reaches past the picture */
    /* What paint_cells paints: each cell that it is given, or with `children` each one's children. */
    int level, pen;
    bool children;
} tree_picture;

/* The pixels from begin up to end, along one axis. */
typedef struct span {
    int begin, end;
} span;

/* ---- Colours. ---- */

static zs_colour blend(zs_colour a, zs_colour b, double t) {
    return (zs_colour){(uint8_t)lround(a.red + t * (b.red - a.red)),
                       (uint8_t)lround(a.green + t * (b.green - a.green)),
                       (uint8_t)lround(a.blue + t * (b.blue - a.blue))};
}

/* The colour at t from 0 to 1. It darkens steadily, so that levels differ in grey too, and it ends light
 * enough for ink to show on it. */
static zs_colour ramp(double t) {
    static const zs_colour stops[] = {{255, 253, 244}, {254, 238, 176}, {196, 230, 168},
                                      {128, 208, 196}, {112, 166, 226}, {160, 122, 214}};
    const int last = (int)(sizeof stops / sizeof *stops) - 1, below = t < 1 ? (int)(t * last) : last - 1;
    return blend(stops[below], stops[below + 1], t * last - below);
}

static void add_pen(zs_image *image, zs_colour fill, zs_colour border) {
    image->palette[image->colours++] = fill;
    image->palette[image->colours++] = border;
}

/* The ramp runs from `first` at the root to its end at level `deepest`. It starts slowly, because the first
 * levels cover most of the picture. */
static void choose_colours(zs_image *image, double first, int deepest) {
    const zs_colour white = {255, 255, 255}, ink = {22, 24, 52};
    add_pen(image, white, white);
    add_pen(image, ink, blend(ink, white, 0.3));
    for (int level = 0; level <= deepest; level++) {
        const double depth = level > 0 ? (double)level / deepest : 0;
        const zs_colour fill = ramp(first + (1 - first) * depth * sqrt(depth));
        add_pen(image, fill, blend(fill, ink, 0.25));
    }
}

/* ---- Painting. ---- */

static int clamp(double value, int lo, int hi) {
    return value > lo ? (value < hi ? (int)value : hi) : lo;
}

/* The pixels whose centres lie in the cell, or if those are too few, the `least` that are nearest to it. */
static span cell_span(uint64_t index, double side, int least, int limit) {
    const double from = (double)index * side, to = from + side;
    const span within = {clamp(from + 0.5, 0, limit), clamp(to + 0.5, 0, limit)};
    if (within.end - within.begin >= least) return within;
    const int width = least < limit ? least : limit,
              begin = clamp((from + to - width) / 2 + 0.5, 0, limit - width);
    return (span){begin, begin + width};
}

static span level_row(const tree_picture *picture, int level) {
    const int height = picture->image->height, rows = picture->last_level + 1;
    return cell_span((uint64_t)(picture->last_level - level), (double)height / rows, 1, height);
}

/* A border runs along the low sides only, so that neighbours share one line. */
static void paint_box(zs_image *image, span x, span y, int pen, bool bordered) {
    for (int row = y.begin; row < y.end && x.begin < x.end; row++) {
        uint8_t *line = image->pixels + (size_t)row * image->width;
        memset(line + x.begin, 2 * pen + (bordered && row == y.begin), (size_t)(x.end - x.begin));
        if (bordered) line[x.begin] = (uint8_t)(2 * pen + 1);
    }
}

static zs_status paint_cells(const zs_cell *cells, size_t count, void *user) {
    tree_picture *picture = user;
    zs_image *image = picture->image;
    const bool is_1d = picture->dimension == 1;
    const double width = ldexp(picture->root[0], -picture->level),
                 height = ldexp(picture->root[1], -picture->level);
    const int room = picture->pen == PEN_INK ? BORDERED_INK_PIXELS : BORDERED_PIXELS;
    const bool bordered = (is_1d ? width : fmin(width, height)) >= room;
    /* An isolated active cell stays visible however small it is. Children may lie beyond the box. */
    const int least = picture->children || picture->exact
                          ? 0
                          : 2 + (image->width > image->height ? image->width : image->height) / 2048;
    const int shift = picture->children, parts = picture->children ? 1 << picture->dimension : 1;
    for (size_t i = 0; i < count; i++) {
        uint64_t index[3];
        zs_cell_coordinates(cells[i], picture->dimension, index);
        for (int part = 0; part < parts; part++) {
            const span x = cell_span(index[0] << shift | (part & 1), width, least, image->width);
            const span y = is_1d ? level_row(picture, picture->level)
                                 : cell_span(index[1] << shift | part >> 1, height, least, image->height);
            paint_box(image, x, y, picture->pen, bordered);
        }
    }
    return ZS_OK;
}

/* Paints cells of one level: the active ones, or all the children of the level above. */
static zs_status paint_level(tree_picture *picture, zs_engine *engine, int level, int pen, bool children) {
    picture->level = level;
    picture->pen = pen;
    picture->children = children;
    ZS_TRY(zs_engine_descend(engine, children ? level - 1 : level));
    return zs_engine_visit_cells(engine, ZS_LIST_ACTIVE, paint_cells, picture);
}

/* In 2D the colour ramp spans the levels down to `deepest`, whatever the depth of this tree. */
static zs_status paint_tree(tree_picture *picture, zs_engine *engine, int deepest) {
    zs_image *image = picture->image;
    const int last = picture->last_level;
    if (picture->dimension == 1) {
        choose_colours(image, 0.15, last);
        for (int level = 0; level < last; level++)
            ZS_TRY(paint_level(picture, engine, level, PEN_LEVEL_0 + level, false));
    } else {
        choose_colours(image, 0, deepest);
        paint_box(image, (span){0, image->width}, (span){0, image->height}, PEN_LEVEL_0, false);
        for (int level = 1; level <= deepest && level <= last; level++)
            ZS_TRY(paint_level(picture, engine, level, PEN_LEVEL_0 + level, true));
    }
    return paint_level(picture, engine, last, PEN_INK, false);
}

/* ---- The size of the picture. ---- */

/* The length of the box along an axis. The root's side is used unless the root is padded, because hi - lo
 * loses the size of a tiny box far from the origin. */
double zs_box_side(const zs_engine_info *info, int axis) {
    const double side = info->hi[axis] - info->lo[axis];
    const double rounding = 4 * DBL_EPSILON * fmax(fabs(info->lo[axis]), fabs(info->hi[axis]));
    return side > 0 && side < info->root[axis] - rounding ? side : info->root[axis];
}

static void choose_size(zs_image *image, const zs_engine_info *info, int size) {
    if (info->dimension == 1) {
        image->width = size;
        image->height = clamp(size / 24.0 * (info->level + 1), 1, size / 2);
    } else {
        const double width = zs_box_side(info, 0), height = zs_box_side(info, 1),
                     longer = fmax(width, height);
        image->width = clamp(size * (width / longer) + 0.5, 1, size);
        image->height = clamp(size * (height / longer) + 0.5, 1, size);
    }
}

/* The root cell's side in pixels. */
static double root_side(const zs_image *image, const zs_engine_info *info, int axis) {
    if (axis >= info->dimension) return 0;
    return (axis ? image->height : image->width) * (info->root[axis] / zs_box_side(info, axis));
}

int zs_tree_deepest_colour(double root_pixels) {
    return clamp(logb(root_pixels / 2), 0, DEEPEST_2D);
}

zs_colour zs_tree_colour(int level, int deepest) {
    zs_image image = {0};
    choose_colours(&image, 0, deepest);
    return image.palette[(size_t)2 * (level < 0 ? PEN_INK : PEN_LEVEL_0 + level)];
}

zs_status zs_tree_paint(zs_image *image, zs_engine *engine, int deepest, bool exact) {
    const zs_engine_info info = *zs_engine_get_info(engine);
    tree_picture picture = {.image = image,
                            .dimension = info.dimension,
                            .last_level = info.level,
                            .exact = exact,
                            .root = {root_side(image, &info, 0), root_side(image, &info, 1)}};
    if (exact) picture.root[0] = picture.root[1] = ldexp(1, info.level);
    image->colours = 0;
    image->pixels = calloc((size_t)image->width, (size_t)image->height);
    return image->pixels ? paint_tree(&picture, engine, deepest) : ZS_FAIL_MEMORY();
}

zs_status zs_cells_write_png(zs_engine *engine, zs_output *file, const zs_write_options *options) {
    const zs_engine_info info = *zs_engine_get_info(engine);
    zs_image image = {0};
    choose_size(&image, &info, options->image_size);
    const zs_caption title = zs_caption_of("tree of cells", info.level, info.rounding);
    const int deepest =
        zs_tree_deepest_colour(fmax(root_side(&image, &info, 0), root_side(&image, &info, 1)));
    zs_status status = zs_tree_paint(&image, engine, deepest, false);
    if (status == ZS_OK) status = zs_image_write_png(&image, title.text, file);
    free(image.pixels);
    return status;
}
