/* Rasterises a figure. Each layer first accumulates its coverage of every pixel and is then blended once, so
 * that its shapes neither show seams nor darken where they overlap. */
#include <math.h>
#include <string.h>

#include "engine/backend/memory.h"
#include "render/plot/figure.h"

enum { FULL = 1 << 15, STRIPS = 8 };

typedef struct canvas {
    int width, height;
    uint8_t *pixels;
    uint16_t *coverage;     /* up to FULL; all zero between layers */
    int lo[2], hi[2];       /* the layer's clipping rectangle */
    int first_row, end_row; /* the rows that the layer has touched */
} canvas;

typedef struct span {
    int begin, end;
} span;

/* Returns the pixels that meet that interval of an axis, and records the rows as touched. */
static span span_of(canvas *c, int axis, double from, double to) {
    const span s = {(int)fmin(fmax(floor(from), c->lo[axis]), c->hi[axis]),
                    (int)fmax(fmin(ceil(to), c->hi[axis]), c->lo[axis])};
    if (axis && s.begin < c->first_row) c->first_row = s.begin;
    if (axis && s.end > c->end_row) c->end_row = s.end;
    return s;
}

static double overlap(int pixel, double from, double to) {
    return (to < pixel + 1 ? to : pixel + 1) - (from > pixel ? from : pixel);
}

static void fill_rectangle(canvas *c, double left, double top, double right, double bottom) {
    const span columns = span_of(c, 0, left, right), rows = span_of(c, 1, top, bottom);
    for (int y = rows.begin; y < rows.end; y++)
        for (int x = columns.begin; x < columns.end; x++) {
            uint16_t *covered = &c->coverage[(size_t)y * c->width + x];
            const double sum = *covered + FULL * overlap(x, left, right) * overlap(y, top, bottom) + 0.5;
            *covered = (uint16_t)(sum < FULL ? sum : FULL);
        }
}

/* A slanted shape is filled as vertical strips, several per pixel. */
static void fill(canvas *c, const zs_trapezoid *s) {
    const double width = s->x[1] - s->x[0];
    const int strips = s->top[0] == s->top[1] && s->bottom[0] == s->bottom[1] ? 1 : 1 + (int)(STRIPS * width);
    for (int i = 0; i < strips; i++) {
        const double t = (i + 0.5) / strips;
        fill_rectangle(c, s->x[0] + width * i / strips, s->top[0] + t * (s->top[1] - s->top[0]),
                       s->x[0] + width * (i + 1) / strips, s->bottom[0] + t * (s->bottom[1] - s->bottom[0]));
    }
}

/* Covers a pixel with a round pen whose centre is (dx, dy) from the pixel's centre. */
static void touch(canvas *c, int x, int y, double pen, double dx, double dy) {
    const double part = pen + 0.5 - sqrt(dx * dx + dy * dy), most = pen < 0.5 ? 2 * pen : 1;
    uint16_t *covered = &c->coverage[(size_t)y * c->width + x];
    const double value = FULL * (part < most ? part : most);
    if (value > *covered) *covered = (uint16_t)value;
}

static double gap(double at, double from, double to) {
    return at < from ? from - at : at > to ? at - to : 0;
}

static void stroke(canvas *c, const zs_trapezoid *s, double pen) {
    const span columns = span_of(c, 0, s->x[0] - pen - 0.5, s->x[1] + pen + 0.5);
    const span rows = span_of(c, 1, s->top[0] - pen - 0.5, s->bottom[0] + pen + 0.5);
    for (int y = rows.begin; y < rows.end; y++)
        for (int x = columns.begin; x < columns.end; x++)
            touch(c, x, y, pen, gap(x + 0.5, s->x[0], s->x[1]), gap(y + 0.5, s->top[0], s->bottom[0]));
}

/* The line must run rightward from (x0, y0), or be vertical. */
static void line(canvas *c, double x0, double y0, double x1, double y1, double pen) {
    const double extent = pen + 1, dx = x1 - x0, dy = y1 - y0, square = dx * dx + dy * dy;
    const span columns = span_of(c, 0, x0 - extent, x1 + extent);
    for (int x = columns.begin; x < columns.end; x++) {
        const double enters = dx > 0 ? y0 + dy * fmax((x - extent - x0) / dx, 0) : y0,
                     leaves = dx > 0 ? y0 + dy * fmin((x + 1 + extent - x0) / dx, 1) : y1;
        const span rows = span_of(c, 1, fmin(enters, leaves) - extent, fmax(enters, leaves) + extent);
        for (int y = rows.begin; y < rows.end; y++) {
            const double u = x + 0.5 - x0, v = y + 0.5 - y0,
                         t = square > 0 ? fmin(fmax((u * dx + v * dy) / square, 0), 1) : 0;
            touch(c, x, y, pen, u - t * dx, v - t * dy);
        }
    }
}

static void outline(canvas *c, const zs_trapezoid *s, double pen) {
    line(c, s->x[0], s->top[0], s->x[1], s->top[1], pen);
    line(c, s->x[0], s->bottom[0], s->x[1], s->bottom[1], pen);
    for (int k = 0; k < 2; k++) line(c, s->x[k], s->top[k], s->x[k], s->bottom[k], pen);
}

static void blend(uint8_t pixel[3], zs_colour colour, int part) {
    const int channels[3] = {colour.red, colour.green, colour.blue};
    for (int k = 0; k < 3; k++)
        pixel[k] = (uint8_t)((pixel[k] * (FULL - part) + channels[k] * part + FULL / 2) / FULL);
}

static void draw_layer(canvas *c, const zs_figure *figure, const zs_figure_layer *layer) {
    const zs_area a = layer->clipped ? figure->area : (zs_area){0, 0, c->width, c->height};
    c->lo[0] = a.left;
    c->lo[1] = a.top;
    c->hi[0] = a.left + a.width;
    c->hi[1] = a.top + a.height;
    c->first_row = c->height;
    c->end_row = 0;
    for (uint32_t i = layer->first; i < layer->end; i++) {
        const zs_trapezoid *s = &figure->shapes.items[i];
        switch (layer->style) {
        case ZS_STYLE_FILL: fill(c, s); break;
        case ZS_STYLE_TILES:
            fill_rectangle(c, roundf(s->x[0]), roundf(s->top[0]), roundf(s->x[1]), roundf(s->bottom[0]));
            break;
        case ZS_STYLE_STROKE: stroke(c, s, layer->pen); break;
        case ZS_STYLE_OUTLINE: outline(c, s, layer->pen); break;
        }
    }
    for (size_t i = (size_t)c->first_row * c->width; i < (size_t)c->end_row * c->width; i++)
        if (c->coverage[i]) {
            blend(&c->pixels[3 * i], layer->colour, c->coverage[i]);
            c->coverage[i] = 0;
        }
}

static void draw_glyph(const zs_glyph *glyph, void *user) {
    const canvas *c = user;
    for (int row = 0; row < glyph->height; row++)
        for (int column = 0; column < glyph->width; column++) {
            const int x = glyph->left + column, y = glyph->top + row;
            if (x < 0 || x >= c->width || y < 0 || y >= c->height) continue;
            blend(&c->pixels[3 * ((size_t)y * c->width + x)], ZS_TEXT_COLOUR,
                  glyph->coverage[(size_t)row * glyph->width + column] * FULL / 255);
        }
}

zs_status zs_figure_draw(const zs_figure *figure, uint8_t *pixels) {
    const size_t count = (size_t)figure->width * (size_t)figure->height;
    canvas c = {.width = figure->width,
                .height = figure->height,
                .pixels = pixels,
                .coverage = zs_host_allocate(count * sizeof(uint16_t))};
    if (!c.coverage) return ZS_FAIL_MEMORY();
    memset(pixels, 255, 3 * count);
    memset(c.coverage, 0, count * sizeof *c.coverage);
    for (uint32_t i = 0; i < figure->layers.count; i++) draw_layer(&c, figure, &figure->layers.items[i]);
    free(c.coverage);
    for (uint32_t i = 0; i < figure->labels.count; i++)
        ZS_TRY(zs_label_draw(&figure->labels.items[i], draw_glyph, &c));
    return ZS_OK;
}
