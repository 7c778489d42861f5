/* The parts of the reader of SVG files. Their messages have no place unless they say so. */
#ifndef ZS_GEOMETRY_READ_OUTLINES_SVG_H
#define ZS_GEOMETRY_READ_OUTLINES_SVG_H

#include "base/arena.h"
#include "geometry/read/outlines/drawing.h"
#include "geometry/read/text.h"

/* Elements nest at most this deeply, also with their clones made. */
enum { ZS_SVG_DEPTH = 256 };

/* Work counts the bytes that are read, with every clone made. */
enum { ZS_SVG_MOST_WORK = 1 << 29, ZS_SVG_ELEMENT_WORK = 256 };

/* ---- svg_tree.c ---- */

typedef struct zs_svg_element {
    const char *name;
    const char **attributes;  /* Names and values alternate, up to a NULL. */
    const char *id, *classes; /* empty if it has none */
    struct zs_svg_element *parent, *child, *next;
    unsigned long line;
    uint32_t serial; /* its place in the file */
    size_t bytes;    /* of its attributes */
    bool has_text;   /* It or a descendant holds more than blanks. */
} zs_svg_element;

typedef struct zs_svg_tree {
    zs_svg_element *root;
    ZS_ARRAY(struct zs_svg_name) named; /* those that have an id, in its order */
    ZS_ARRAY(char) style;               /* all its style sheets, ended by a zero */
    bool is_from_illustrator;
    zs_arena arena;
} zs_svg_tree;

/* The tree starts as all zero. Release it after a failure too. Messages give the place. */
zs_status zs_svg_parse(zs_svg_tree *tree, zs_span file);
void zs_svg_release(zs_svg_tree *tree);

/* These give NULL if there is none. */
const char *zs_svg_attribute(const zs_svg_element *element, const char *name);
const zs_svg_element *zs_svg_find(const zs_svg_tree *tree, zs_span id);

/* If the value starts with url(...), finds that element or NULL, and leaves the rest of the value. */
bool zs_svg_follow(const zs_svg_tree *tree, zs_span *value, const zs_svg_element **element);

/* ---- svg_style.c ---- */

/* The properties that bear on the outline. Those before OPACITY are inherited. */
#define ZS_SVG_PROPERTIES(X)                                                                                 \
    X(FILL, "fill")                                                                                          \
    X(FILL_RULE, "fill-rule")                                                                                \
    X(FILL_OPACITY, "fill-opacity")                                                                          \
    X(CLIP_RULE, "clip-rule")                                                                                \
    X(STROKE, "stroke")                                                                                      \
    X(STROKE_WIDTH, "stroke-width")                                                                          \
    X(STROKE_OPACITY, "stroke-opacity")                                                                      \
    X(STROKE_LINECAP, "stroke-linecap")                                                                      \
    X(STROKE_LINEJOIN, "stroke-linejoin")                                                                    \
    X(STROKE_MITERLIMIT, "stroke-miterlimit")                                                                \
    X(STROKE_DASHARRAY, "stroke-dasharray")                                                                  \
    X(STROKE_DASHOFFSET, "stroke-dashoffset")                                                                \
    X(INKSCAPE_STROKE, "-inkscape-stroke")                                                                   \
    X(PAINT_ORDER, "paint-order")                                                                            \
    X(COLOR, "color")                                                                                        \
    X(VISIBILITY, "visibility")                                                                              \
    X(MARKER, "marker")                                                                                      \
    X(MARKER_START, "marker-start")                                                                          \
    X(MARKER_MID, "marker-mid")                                                                              \
    X(MARKER_END, "marker-end")                                                                              \
    X(OPACITY, "opacity")                                                                                    \
    X(DISPLAY, "display")                                                                                    \
    X(OVERFLOW, "overflow")                                                                                  \
    X(CLIP_PATH, "clip-path")                                                                                \
    X(MASK, "mask")                                                                                          \
    X(FILTER, "filter")                                                                                      \
    X(MASK_TYPE, "mask-type")                                                                                \
    X(STOP_COLOR, "stop-color")                                                                              \
    X(STOP_OPACITY, "stop-opacity")                                                                          \
    X(VECTOR_EFFECT, "vector-effect")                                                                        \
    X(TRANSFORM, "transform")                                                                                \
    X(TRANSFORM_ORIGIN, "transform-origin")

#define ZS_SVG_CODE(code, name) ZS_SVG_##code,
enum { ZS_SVG_PROPERTIES(ZS_SVG_CODE) ZS_SVG_PROPERTY_COUNT };
#undef ZS_SVG_CODE

/* A value that is not set is empty. A character that ends a number follows each. */
typedef struct zs_svg_style {
    zs_span values[ZS_SVG_PROPERTY_COUNT];
} zs_svg_style;

typedef ZS_ARRAY(struct zs_svg_rule) zs_svg_rules;

/* Overwrites the sheet's comments, and borrows the rest. The caller frees the rules, also on failure. */
zs_status zs_svg_read_rules(zs_svg_rules *rules, char *sheet);

/* Turns the style of an element's parent into its own. Returns about how many bytes it has read. */
uint64_t zs_svg_cascade(zs_svg_style *style, const zs_svg_rules *rules, const zs_svg_element *element);

/* ---- svg_paint.c ---- */

/* What differs from the ground by no more than this, with its opacity counted, does not show. */
#define ZS_SVG_FAINT 0.0625

/* On a clear ground, every colour shows. */
typedef enum zs_svg_ground { ZS_SVG_ON_WHITE, ZS_SVG_ON_BLACK, ZS_SVG_ON_CLEAR } zs_svg_ground;
typedef enum zs_svg_effect { ZS_SVG_NO_EFFECT, ZS_SVG_INK, ZS_SVG_ERASES } zs_svg_effect;

typedef struct zs_svg_brush {
    const zs_svg_tree *tree;
    const zs_svg_rules *rules;
    const zs_svg_style *style;
    zs_svg_ground ground;
    double opacity; /* of the element and the groups that it is in */
    uint64_t work;  /* It grows by the bytes that are read. */
} zs_svg_brush;

zs_status zs_svg_paint(zs_svg_brush *brush, bool is_stroke, zs_svg_effect *effect);

/* From 0 to 1, which it is if the text is not a number. */
double zs_svg_opacity(zs_span text);

/* Sets all but the transform. The units are as in zs_svg_length. */
zs_status zs_svg_pen(const zs_svg_style *style, double inch, double whole, zs_pen *pen);

/* ---- svg_values.c ---- */

static inline bool zs_svg_is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static inline zs_span zs_svg_trimmed(zs_span s) {
    while (s.length && zs_svg_is_blank(s.text[s.length - 1])) s.length--;
    while (s.length && zs_svg_is_blank(*s.text)) s = (zs_span){s.text + 1, s.length - 1};
    return s;
}

/* Reads a number of a list, and moves *at past the blanks and the comma after it. */
bool zs_svg_number(const char **at, double *value);

/* In user units, of which `inch` make an inch, and `whole` make 100%. */
bool zs_svg_length(zs_span text, double inch, double whole, double *value);

zs_status zs_svg_transform(zs_span text, zs_affine *map);

/* These add to the drawing's present path. */
zs_status zs_svg_path(zs_drawing *d, const char *data);
zs_status zs_svg_points(zs_drawing *d, const char *points);

#endif
