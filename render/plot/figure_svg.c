/* Writes a figure as SVG, with paths for the layers and text elements for the labels. */
#include <math.h>
#include <string.h>

#include "base/svg.h"
#include "render/plot/figure.h"

enum { SHAPES_PER_PATH = 20000, MOST_SHAPE_BYTES = 128 };
_Static_assert(SHAPES_PER_PATH <= ZS_SVG_PATH_BYTES / MOST_SHAPE_BYTES, "a path is short enough for libxml2");

/* Figures pasted into one web page share their ids, so the clip path's id includes its rectangle. */
#define CLIP_NAME "box-%d-%d-%d-%d"
#define CLIP_NUMBERS(area) (area).left, (area).top, (area).width, (area).height

static void write_character(zs_output *file, char c) {
    const char *entity = c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : NULL;
    zs_output_bytes(file, entity ? entity : &c, entity ? strlen(entity) : 1);
}

static double hundredths(double a) {
    return round(a * 100) / 100 + 0.0;
}

static void write_shape(zs_output *file, const zs_trapezoid *s) {
    const double left = hundredths(s->x[0]), right = hundredths(s->x[1]);
    zs_output_text(file, "M%.9g %.9g", left, hundredths(s->top[0]));
    if (s->top[0] == s->top[1] && s->bottom[0] == s->bottom[1])
        zs_output_text(file, "H%.9gV%.9gH%.9gz", right, hundredths(s->bottom[0]), left);
    else
        zs_output_text(file, "L%.9g %.9gV%.9gL%.9g %.9gz", right, hundredths(s->top[1]),
                       hundredths(s->bottom[1]), left, hundredths(s->bottom[0]));
}

static void write_paint(zs_output *file, const char *name, zs_colour colour) {
    zs_output_text(file, " %s=\"#%02x%02x%02x\"", name, colour.red, colour.green, colour.blue);
}

static void write_path(zs_svg *svg, const zs_figure *figure, const zs_figure_layer *layer, uint32_t first) {
    zs_output *file = svg->file;
    zs_output_text(file, "<path");
    if (layer->style == ZS_STYLE_OUTLINE)
        zs_output_text(file, " fill=\"none\"");
    else
        write_paint(file, "fill", layer->colour);
    if (layer->style == ZS_STYLE_STROKE || layer->style == ZS_STYLE_OUTLINE) {
        write_paint(file, "stroke", layer->colour);
        zs_output_text(file, " stroke-width=\"%.4g\" stroke-linejoin=\"round\" stroke-linecap=\"round\"",
                       2 * layer->pen);
    }
    if (layer->style == ZS_STYLE_TILES) zs_output_text(file, " shape-rendering=\"crispEdges\"");
    if (layer->clipped)
        zs_output_text(file, " clip-path=\"url(#" CLIP_NAME ")\"", CLIP_NUMBERS(figure->area));
    zs_output_text(file, " d=\"");
    for (uint32_t i = first; i < layer->end && i < first + SHAPES_PER_PATH; i++) {
        if (i > first && (i - first) % 8 == 0) zs_output_text(file, "\n");
        write_shape(file, &figure->shapes.items[i]);
    }
    zs_svg_end_path(svg);
}

static void write_label(zs_output *file, const zs_label *label) {
    zs_output_text(file, "<text transform=\"translate(%.9g %.9g)%s\" font-size=\"%.4g\" text-anchor=\"%s\">",
                   hundredths(label->x), hundredths(label->y), label->upward ? " rotate(-90)" : "",
                   label->size,
                   label->anchor == 0   ? "start"
                   : label->anchor == 1 ? "end"
                                        : "middle");
    for (size_t i = 0; label->text[i]; i++)
        if (zs_label_slants(label, i))
            zs_output_text(file, "<tspan font-style=\"italic\">%c</tspan>", label->text[i]);
        else
            write_character(file, label->text[i]);
    zs_output_text(file, "</text>\n");
}

void zs_figure_write_svg(const zs_figure *figure, const char *title, zs_output *file) {
    const zs_area a = figure->area;
    zs_output_text(file,
                   "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                   "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d "
                   "%d\">\n<title>",
                   figure->width, figure->height, figure->width, figure->height);
    for (; *title; title++) write_character(file, *title);
    zs_output_text(file,
                   "</title>\n<clipPath id=\"" CLIP_NAME
                   "\"><rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\"/></clipPath>\n"
                   "<rect width=\"%d\" height=\"%d\" fill=\"#ffffff\"/>\n",
                   CLIP_NUMBERS(a), CLIP_NUMBERS(a), figure->width, figure->height);
    zs_svg svg = {file, 0};
    for (uint32_t i = 0; i < figure->layers.count; i++) {
        const zs_figure_layer *layer = &figure->layers.items[i];
        for (uint32_t first = layer->first; first < layer->end && zs_output_status(file) == ZS_OK;
             first += SHAPES_PER_PATH)
            write_path(&svg, figure, layer, first);
    }
    zs_output_text(file, "<g font-family=\"DejaVu Sans, Verdana, sans-serif\" xml:space=\"preserve\"");
    write_paint(file, "fill", ZS_TEXT_COLOUR);
    zs_output_text(file, ">\n");
    for (uint32_t i = 0; i < figure->labels.count; i++) write_label(file, &figure->labels.items[i]);
    zs_output_text(file, "</g>\n</svg>\n");
}
