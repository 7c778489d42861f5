/* The font that is built into the library, if there is one. Text is UTF-8, and sizes are in pixels. */
#ifndef ZS_RENDER_PLOT_FONT_H
#define ZS_RENDER_PLOT_FONT_H

#include "zerosieve/core.h"

typedef struct zs_label {
    char text[512];
    double x, y;   /* the anchor point on the baseline, from the picture's top left corner */
    double size;   /* the size of an em */
    double anchor; /* where that point is in the text: 0 for the start, 0.5 or 1 for the end */
    bool upward;   /* rotated to read from the bottom up */
    bool formula;  /* variables are set in italics */
} zs_label;

/* Whether the label's character at that byte is slanted. */
bool zs_label_slants(const zs_label *label, size_t byte);

/* Returns ZS_UNSUPPORTED if the library was built without a font. */
zs_status zs_font_check(void);

/* Without a font, this returns an estimate. */
double zs_text_width(const char *text, double size);

/* A glyph's coverage from 0 to 255, in rows from the top. */
typedef struct zs_glyph {
    int left, top, width, height;
    uint8_t *coverage;
} zs_glyph;

/* Rasterises each glyph of the label and passes it to `draw`. */
zs_status zs_label_draw(const zs_label *label, void (*draw)(const zs_glyph *glyph, void *user), void *user);

#endif
