/* The parts of the reader of SVG files. Their messages have no place unless they say so. */
#ifndef ZS_GEOMETRY_READ_OUTLINES_SVG_H
#define ZS_GEOMETRY_READ_OUTLINES_SVG_H

#include "base/arena.h"
#include "geometry/read/outlines/drawing.h"
#include "geometry/read/text.h"

/* Elements nest at most this deeply, also with their clones made. */
enum { ZS_SVG_DEPTH = 256 };

/* ---- svg_tree.c ---- */

typedef struct zs_svg_element {
    const char *name;
    const char **attributes; /* Names and values alternate, up to a NULL. */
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

/* ---- svg_values.c ---- */

static inline bool zs_svg_is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

/* Reads a number of a list, and moves *at past the blanks and the comma after it. */
bool zs_svg_number(const char **at, double *value);

/* In user units, of which `inch` make an inch, and `whole` make 100%. */
bool zs_svg_length(const char *text, double inch, double whole, double *value);

zs_status zs_svg_transform(zs_span text, zs_affine *map);

/* These add to the drawing's present path. */
zs_status zs_svg_path(zs_drawing *d, const char *data);
zs_status zs_svg_points(zs_drawing *d, const char *points);

#endif
