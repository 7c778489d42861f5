/* A figure is layers of shapes with labels on top, in pixels from the top left corner. It can be rasterised
 * or written as SVG. After a failed allocation further calls do nothing, so one check of `status` is
 * enough. */
#ifndef ZS_RENDER_PLOT_FIGURE_H
#define ZS_RENDER_PLOT_FIGURE_H

#include "base/array.h"
#include "render/image.h"
#include "render/plot/font.h"

typedef struct zs_area {
    int left, top, width, height;
} zs_area;

/* A trapezoid with vertical sides at x[0] <= x[1]. Most are rectangles. */
typedef struct zs_trapezoid {
    float x[2], top[2], bottom[2];
} zs_trapezoid;

typedef enum zs_style {
    ZS_STYLE_FILL,    /* filled shapes that do not overlap */
    ZS_STYLE_TILES,   /* filled rectangles that abut those of other layers and must show no seams */
    ZS_STYLE_STROKE,  /* rectangles, grown by a round pen of radius `pen` */
    ZS_STYLE_OUTLINE, /* the shapes' edges, drawn with that pen */
} zs_style;

typedef struct zs_figure_layer {
    zs_style style;
    zs_colour colour;
    double pen;
    bool clipped;        /* drawing is clipped to the figure's area */
    uint32_t first, end; /* its range in the figure's shapes */
} zs_figure_layer;

typedef struct zs_figure {
    int width, height;
    zs_area area; /* the pixels that show the model's box */
    ZS_ARRAY(zs_figure_layer) layers;
    ZS_ARRAY(zs_trapezoid) shapes;
    ZS_ARRAY(zs_label) labels;
    zs_status status;
} zs_figure;

#define ZS_TEXT_COLOUR ((zs_colour){28, 28, 32})

static inline void zs_figure_begin(zs_figure *figure, zs_style style, zs_colour colour, double pen,
                                   bool clipped) {
    const zs_figure_layer layer = {style, colour, pen, clipped, figure->shapes.count, figure->shapes.count};
    if (figure->status == ZS_OK) figure->status = ZS_PUSH(figure->layers, layer);
}

/* Adds a shape to the layer that was begun last. */
static inline void zs_figure_add(zs_figure *figure, zs_trapezoid shape) {
    if (figure->status == ZS_OK) figure->status = ZS_PUSH(figure->shapes, shape);
    if (figure->status == ZS_OK) figure->layers.items[figure->layers.count - 1].end++;
}

static inline void zs_figure_rectangle(zs_figure *figure, double left, double top, double right,
                                       double bottom) {
    zs_figure_add(figure, (zs_trapezoid){{(float)left, (float)right},
                                         {(float)top, (float)top},
                                         {(float)bottom, (float)bottom}});
}

static inline void zs_figure_release(zs_figure *figure) {
    free(figure->layers.items);
    free(figure->shapes.items);
    free(figure->labels.items);
}

/* figure_pixels.c: rasterises the figure on white, in the pixel format of zs_picture. */
zs_status zs_figure_draw(const zs_figure *figure, uint8_t *pixels);

/* figure_svg.c: the title is the file's metadata, and is not drawn. */
void zs_figure_write_svg(const zs_figure *figure, const char *title, zs_output *file);

#endif
