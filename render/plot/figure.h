/* A figure: layers of shapes under labels, in pixels from the top left corner. The same one becomes a picture
 * or an SVG file. Running out of memory is sticky, so one look at `status` is enough. */
#ifndef ZS_RENDER_PLOT_FIGURE_H
#define ZS_RENDER_PLOT_FIGURE_H

#include "base/array.h"
#include "render/image.h"
#include "render/plot/font.h"

typedef struct zs_area {
    int left, top, width, height;
} zs_area;

/* A shape with upright sides at x[0] <= x[1]. Most are rectangles. */
typedef struct zs_slab {
    float x[2], top[2], bottom[2];
} zs_slab;

typedef enum zs_style {
    ZS_STYLE_FILL,    /* slabs that do not overlap */
    ZS_STYLE_TILES,   /* the same, of rectangles that meet those of other layers and must show no seams */
    ZS_STYLE_INK,     /* rectangles, and all that is within `pen` of them */
    ZS_STYLE_OUTLINE, /* all that is within `pen` of the slabs' edges */
} zs_style;

typedef struct zs_layer {
    zs_style style;
    zs_colour colour;
    double pen;
    bool clipped;        /* to the figure's area */
    uint32_t first, end; /* its slabs */
} zs_layer;

typedef struct zs_figure {
    int width, height;
    zs_area area; /* the box */
    ZS_ARRAY(zs_layer) layers;
    ZS_ARRAY(zs_slab) slabs;
    ZS_ARRAY(zs_label) labels;
    zs_status status;
} zs_figure;

#define ZS_TEXT_COLOUR ((zs_colour){28, 28, 32})

static inline void zs_figure_begin(zs_figure *figure, zs_style style, zs_colour colour, double pen,
                                   bool clipped) {
    const zs_layer layer = {style, colour, pen, clipped, figure->slabs.count, figure->slabs.count};
    if (figure->status == ZS_OK) figure->status = ZS_PUSH(figure->layers, layer);
}

/* To the layer that was begun last. */
static inline void zs_figure_add(zs_figure *figure, zs_slab slab) {
    if (figure->status == ZS_OK) figure->status = ZS_PUSH(figure->slabs, slab);
    if (figure->status == ZS_OK) figure->layers.items[figure->layers.count - 1].end++;
}

static inline void zs_figure_rectangle(zs_figure *figure, double left, double top, double right,
                                       double bottom) {
    zs_figure_add(
        figure,
        (zs_slab){{(float)left, (float)right}, {(float)top, (float)top}, {(float)bottom, (float)bottom}});
}

static inline void zs_figure_release(zs_figure *figure) {
    free(figure->layers.items);
    free(figure->slabs.items);
    free(figure->labels.items);
}

/* figure_pixels.c: onto white, as the pixels of a zs_picture. */
zs_status zs_figure_draw(const zs_figure *figure, uint8_t *pixels);

/* figure_svg.c. The title is the file's, and is not drawn. */
void zs_figure_write_svg(const zs_figure *figure, const char *title, zs_output *file);

#endif
