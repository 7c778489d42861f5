/* Draws what an SVG file would print on white paper. Whatever would show but has no outline is an error. */
#include "geometry/read/outlines/svg.h"

#include "base/heartbeat.h"
#include "geometry/read/outlines/readers.h"

/* The chord error, as a share of the drawing's diagonal. */
#define TOLERANCE 1e-4

/* A stroke is a hairline if it is within this many millimetres, and within this share of the page. */
#define HAIRLINE 0.08
#define HAIRLINE_SHARE 0.005

typedef struct reader {
    zs_svg_tree tree;
    zs_svg_rules rules;
    zs_drawing drawing;
    double inch; /* in pixels */
    double page; /* its diagonal in millimetres, or 0 */
    uint32_t layers;
    uint64_t work, visits;
    bool is_placed; /* The message has its line. */
} reader;

/* What an element takes from its parent. */
typedef struct context {
    zs_svg_style style;
    zs_affine transform;
    zs_xy viewport;
    uint32_t layer, clip;
    bool is_clip; /* Only the geometry counts. */
    zs_svg_ground ground;
    double opacity;
    uint32_t first_erased; /* What is in a translucent group hides nothing that is beneath the group. */
    int depth;
} context;

static zs_status visit(reader *r, const zs_svg_element *e, const context *outer, const zs_svg_element *use);

static bool is_named(const zs_svg_element *e, const char *name) {
    return !strcmp(e->name, name);
}

static bool is_among(const zs_svg_element *e, const char *const *names) {
    return zs_span_is_among(zs_span_of(e->name), names);
}

static bool has_value(const context *c, int property, const char *word) {
    return zs_span_matches(c->style.values[property], word);
}

static bool is_used(const context *c, int property) {
    return c->style.values[property].length && !has_value(c, property, "none");
}

/* *value stays as it is if the attribute is not given. Icons give their pages in ems, which are 16 pixels. */
static zs_status read_length(const reader *r, const zs_svg_element *e, const char *name, double whole,
                             double *value) {
    const char *text = zs_svg_attribute(e, name), *unit = text;
    if (!text || !*text || !strcmp(text, "auto") || zs_svg_length(zs_span_of(text), r->inch, whole, value))
        return ZS_OK;
    if (e == r->tree.root && zs_svg_number(&unit, value) && (!strcmp(unit, "em") || !strcmp(unit, "rem"))) {
        *value *= 16;
        return ZS_OK;
    }
    return ZS_FAIL(ZS_BAD_INPUT, "has '%s' for %s, which is not a length in px, mm, cm, in, pt, pc or %%",
                   zs_show(zs_span_of(text)).text, name);
}

/* What 100% is, for a length that is neither a width nor a height. */
static double mean_side(const context *c) {
    return hypot(c->viewport.x, c->viewport.y) / M_SQRT2;
}

static zs_status read_pair(const reader *r, const zs_svg_element *e, const context *c, const char *x,
                           const char *y, zs_xy *pair) {
    ZS_TRY(read_length(r, e, x, c->viewport.x, &pair->x));
    return read_length(r, e, y, c->viewport.y, &pair->y);
}

/* ---- Shapes ---- */

/* An ellipse is a box whose corners take all of it. Dashes show where each starts: a box on its top side,
 * and an ellipse on its right. */
static void draw_box(zs_drawing *d, zs_xy lo, zs_xy size, zs_xy radii, bool is_ellipse) {
    if (!(size.x > 0 && size.y > 0)) return;
    const bool is_round = radii.x > 0 && radii.y > 0;
    const double rx = is_round ? fmin(radii.x, size.x / 2) : 0, ry = is_round ? fmin(radii.y, size.y / 2) : 0;
    static const zs_xy outward[5] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 0}};
    zs_drawing_move(d, is_ellipse ? (zs_xy){lo.x + size.x, lo.y + ry} : (zs_xy){lo.x + rx, lo.y});
    for (int corner = 0; corner < 4; corner++) {
        const int i = is_ellipse ? corner : (corner + 3) % 4;
        const zs_xy centre = {lo.x + (i == 0 || i == 3 ? size.x - rx : rx),
                              lo.y + (i < 2 ? size.y - ry : ry)};
        zs_drawing_line(d, (zs_xy){centre.x + rx * outward[i].x, centre.y + ry * outward[i].y});
        if (is_round)
            zs_drawing_arc(d, (zs_affine){rx, 0, 0, ry, centre.x, centre.y}, i * M_PI_2, M_PI_2,
                           (zs_xy){centre.x + rx * outward[i + 1].x, centre.y + ry * outward[i + 1].y});
    }
    zs_drawing_close(d);
}

static zs_status draw_geometry(reader *r, const zs_svg_element *e, const context *c) {
    zs_drawing *d = &r->drawing;
    if (is_among(e, (const char *const[]){"path", "polygon", "polyline", NULL})) {
        const char *data = zs_svg_attribute(e, is_named(e, "path") ? "d" : "points");
        if (!data || !strcmp(data, "none")) return ZS_OK;
        ZS_TRY(is_named(e, "path") ? zs_svg_path(d, data) : zs_svg_points(d, data));
        if (is_named(e, "polygon") && d->first < d->curves.count) zs_drawing_close(d);
        return ZS_OK;
    }
    zs_xy at = {0, 0}, size = {0, 0}, radii = {-1, -1};
    if (is_named(e, "line")) {
        ZS_TRY(read_pair(r, e, c, "x1", "y1", &at));
        ZS_TRY(read_pair(r, e, c, "x2", "y2", &size));
        zs_drawing_move(d, at);
        zs_drawing_line(d, size);
        return ZS_OK;
    }
    if (is_named(e, "circle"))
        ZS_TRY(read_length(r, e, "r", mean_side(c), &radii.x));
    else
        ZS_TRY(read_pair(r, e, c, "rx", "ry", &radii));
    radii = (zs_xy){radii.x < 0 ? radii.y : radii.x, radii.y < 0 ? radii.x : radii.y};
    if (is_named(e, "rect")) {
        ZS_TRY(read_pair(r, e, c, "x", "y", &at));
        ZS_TRY(read_pair(r, e, c, "width", "height", &size));
        draw_box(d, at, size, radii, false);
    } else {
        ZS_TRY(read_pair(r, e, c, "cx", "cy", &at));
        draw_box(d, (zs_xy){at.x - radii.x, at.y - radii.y}, (zs_xy){2 * radii.x, 2 * radii.y}, radii, true);
    }
    return ZS_OK;
}

/* Fills the shape, or strokes it if there is a pen. */
static zs_status draw_path(reader *r, const zs_svg_element *e, const context *c, zs_svg_effect effect,
                           const zs_pen *pen) {
    if (effect == ZS_SVG_NO_EFFECT) return ZS_OK;
    zs_drawing *d = &r->drawing;
    const bool is_even_odd =
        !pen && has_value(c, c->is_clip ? ZS_SVG_CLIP_RULE : ZS_SVG_FILL_RULE, "evenodd");
    zs_drawing_begin(d,
                     (zs_filled_path){is_even_odd, c->layer, c->clip, effect == ZS_SVG_ERASES,
                                      .first_erased = c->first_erased},
                     pen, c->transform);
    ZS_TRY(draw_geometry(r, e, c));
    zs_drawing_end(d);
    return d->status == ZS_OK ? ZS_OK : ZS_FAIL(d->status, "cannot be drawn: %s", zs_error_message());
}

/* A hairline marks where to cut, and has no width of its own. */
static zs_status choose_pen(const reader *r, const zs_svg_element *e, const context *c, bool is_filled,
                            zs_pen *pen, zs_svg_effect *effect) {
    ZS_TRY(zs_svg_pen(&c->style, r->inch, mean_side(c), pen));
    const double pixel = 25.4 / r->inch;
    const bool is_unscaled = has_value(c, ZS_SVG_VECTOR_EFFECT, "non-scaling-stroke");
    pen->transform = is_unscaled ? (zs_affine){pixel, 0, 0, pixel, 0, 0} : c->transform;
    const double width = pen->width * zs_affine_stretch(pen->transform);
    const bool is_hairline = has_value(c, ZS_SVG_INKSCAPE_STROKE, "hairline") ||
                             (width <= HAIRLINE && !(r->page > 0 && width > HAIRLINE_SHARE * r->page));
    if (is_hairline && width > 0 && *effect == ZS_SVG_INK && !is_filled)
        return ZS_FAIL(ZS_UNSUPPORTED, "is a hairline with no fill; fill it, widen its stroke or hide it");
    if (is_hairline || !(width > 0))
        *effect = ZS_SVG_NO_EFFECT;
    else if (pen->dash_count && zs_svg_attribute(e, "pathLength"))
        return ZS_FAIL(ZS_UNSUPPORTED, "has dashes and a pathLength; convert its stroke to a path");
    return ZS_OK;
}

static bool is_stroked_first(const context *c) {
    const zs_span order = c->style.values[ZS_SVG_PAINT_ORDER];
    const char *stroke = order.length ? memmem(order.text, order.length, "stroke", 6) : NULL;
    return stroke && !memmem(order.text, (size_t)(stroke - order.text), "fill", 4);
}

static zs_status draw_shape(reader *r, const zs_svg_element *e, const context *c) {
    if (c->is_clip) return draw_path(r, e, c, ZS_SVG_INK, NULL);
    zs_svg_brush brush = {&r->tree, &r->rules, &c->style, c->ground, c->opacity, r->work};
    zs_svg_effect fill = ZS_SVG_NO_EFFECT, stroke;
    zs_pen pen;
    if (!is_named(e, "line")) ZS_TRY(zs_svg_paint(&brush, false, &fill));
    ZS_TRY(zs_svg_paint(&brush, true, &stroke));
    r->work = brush.work;
    if (stroke != ZS_SVG_NO_EFFECT) ZS_TRY(choose_pen(r, e, c, fill != ZS_SVG_NO_EFFECT, &pen, &stroke));
    const uint32_t first = r->drawing.curves.count;
    if (is_stroked_first(c)) ZS_TRY(draw_path(r, e, c, stroke, &pen));
    ZS_TRY(draw_path(r, e, c, fill, NULL));
    if (!is_stroked_first(c)) ZS_TRY(draw_path(r, e, c, stroke, &pen));
    const bool takes_markers = !is_among(e, (const char *const[]){"rect", "circle", "ellipse", NULL});
    for (int marker = ZS_SVG_MARKER; marker <= ZS_SVG_MARKER_END && takes_markers; marker++)
        if (is_used(c, marker) && first < r->drawing.curves.count)
            return ZS_FAIL(ZS_UNSUPPORTED, "has markers; convert its stroke to a path");
    return ZS_OK;
}

/* ---- Groups, clones, clips and masks ---- */

static zs_status visit_children(reader *r, const zs_svg_element *e, const context *c) {
    const bool chooses = is_named(e, "switch");
    for (const zs_svg_element *child = e->child; child; child = child->next) {
        r->work += ZS_SVG_ELEMENT_WORK;
        if (zs_svg_attribute(child, "requiredExtensions") ||
            (chooses && child->next && zs_svg_attribute(child, "systemLanguage")))
            continue;
        ZS_TRY(visit(r, child, c, NULL));
        if (chooses && !strchr(child->name, ':') &&
            !is_among(child, (const char *const[]){"title", "desc", "metadata", NULL}))
            break;
    }
    return ZS_OK;
}

/* Makes the element's style and transform, and counts the work. */
static zs_status enter(reader *r, const zs_svg_element *e, context *c) {
    r->work += zs_svg_cascade(&c->style, &r->rules, e);
    if (++c->depth > ZS_SVG_DEPTH)
        return ZS_FAIL(ZS_LIMIT, "is part of itself, or is nested more than %d deep", ZS_SVG_DEPTH);
    if (r->work >= ZS_SVG_MOST_WORK)
        return ZS_FAIL(ZS_LIMIT, "is past the limit on the work for clones and styles");
    ZS_TRY(zs_heartbeat_at(++r->visits));
    return zs_svg_transform(c->style.values[ZS_SVG_TRANSFORM], &c->transform);
}

static void clip_to_box(reader *r, context *c, zs_xy lo, zs_xy size) {
    zs_drawing_begin(&r->drawing, (zs_filled_path){.layer = ++r->layers, .clip = c->clip}, NULL,
                     c->transform);
    draw_box(&r->drawing, lo, size, (zs_xy){0, 0}, false);
    c->clip = r->layers;
}

static bool has_attribute(const zs_svg_element *e, const char *name, const char *value) {
    const char *own = zs_svg_attribute(e, name);
    return own && !strcmp(own, value);
}

/* A mask shows nothing beyond its own box. One that is given in shares of the masked element is taken to hold
 * all of that, as it does by default. */
static zs_status enter_mask(reader *r, const zs_svg_element *mask, context *c) {
    c->ground = has_value(c, ZS_SVG_MASK_TYPE, "alpha") ? ZS_SVG_ON_CLEAR : ZS_SVG_ON_BLACK;
    if (!has_attribute(mask, "maskUnits", "userSpaceOnUse") || !zs_svg_attribute(mask, "width")) return ZS_OK;
    zs_xy lo = {-0.1 * c->viewport.x, -0.1 * c->viewport.y},
          size = {1.2 * c->viewport.x, 1.2 * c->viewport.y};
    ZS_TRY(read_pair(r, mask, c, "x", "y", &lo));
    ZS_TRY(read_pair(r, mask, c, "width", "height", &size));
    clip_to_box(r, c, lo, size);
    return ZS_OK;
}

/* In a mask, a filter may change what shows. Cairo has one that makes every colour white. */
static zs_status enter_filter(const reader *r, context *c) {
    static const char whitening[] = "0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 0 0 0 1 0";
    zs_span link = c->style.values[ZS_SVG_FILTER];
    const zs_svg_element *filter;
    if (c->ground != ZS_SVG_ON_BLACK || !zs_svg_follow(&r->tree, &link, &filter) || !filter) return ZS_OK;
    const zs_svg_element *step = filter->child;
    const char *at = step && !step->next ? zs_svg_attribute(step, "values") : NULL;
    size_t matched = 0;
    for (double value;
         at && matched < sizeof whitening && zs_svg_number(&at, &value) && value == whitening[matched] - '0';)
        matched += 2;
    if (matched < sizeof whitening)
        return ZS_FAIL(ZS_UNSUPPORTED, "has a filter, and is in a mask; release the mask, or make it a clip");
    c->ground = ZS_SVG_ON_CLEAR;
    return ZS_OK;
}

/* A clip or a mask inherits from its own ancestors, and not from the element that uses it. */
static void inherit(reader *r, const zs_svg_element *e, zs_svg_style *style) {
    if (!e || r->work >= ZS_SVG_MOST_WORK) return;
    inherit(r, e->parent, style);
    r->work += zs_svg_cascade(style, &r->rules, e);
}

/* Draws the element's clip and its mask, each as a layer of its own, within the clip that it already has. As
 * in a viewer, a link to nothing hides nothing. */
static zs_status apply_clip(reader *r, context *c) {
    for (int is_mask = 0; is_mask <= !c->is_clip; is_mask++) {
        const int property = is_mask ? ZS_SVG_MASK : ZS_SVG_CLIP_PATH;
        const char *tag = is_mask ? "mask" : "clipPath";
        if (!is_used(c, property)) continue;
        const zs_svg_element *clip;
        if (!zs_svg_follow(&r->tree,
                           &(zs_span){c->style.values[property].text, c->style.values[property].length},
                           &clip))
            return ZS_FAIL(ZS_UNSUPPORTED, "has a %s that is not a link to a <%s>",
                           is_mask ? "mask" : "clip-path", tag);
        if (!clip || !is_named(clip, tag)) continue;
        if (has_attribute(clip, is_mask ? "maskContentUnits" : "clipPathUnits", "objectBoundingBox"))
            return ZS_FAIL(ZS_UNSUPPORTED, "has a <%s> in units of its bounding box, which is not read", tag);
        context inner = {.transform = c->transform,
                         c->viewport,
                         ++r->layers,
                         c->clip,
                         !is_mask,
                         .opacity = 1,
                         .depth = c->depth};
        c->clip = inner.layer;
        inherit(r, clip->parent, &inner.style);
        ZS_TRY(enter(r, clip, &inner));
        if (is_mask) ZS_TRY(enter_mask(r, clip, &inner));
        ZS_TRY(apply_clip(r, &inner));
        ZS_TRY(visit_children(r, clip, &inner));
    }
    return ZS_OK;
}

static zs_status read_view_box(const zs_svg_element *e, double box[4], bool *is_given) {
    const char *text = zs_svg_attribute(e, "viewBox"), *at = text;
    *is_given = text && *text;
    for (int i = 0; i < 4 && *is_given; i++)
        if (!zs_svg_number(&at, &box[i]) || (i >= 2 && !(box[i] > 0)) || (i == 3 && *at))
            return ZS_FAIL(ZS_BAD_INPUT, "has a viewBox that is not a corner and two positive sizes: '%s'",
                           zs_show(zs_span_of(text)).text);
    return ZS_OK;
}

/* Fits the element's viewBox into a viewport of that size at the origin. */
static zs_status enter_viewport(const zs_svg_element *e, context *c, zs_xy size) {
    double box[4];
    bool is_given;
    ZS_TRY(read_view_box(e, box, &is_given));
    c->viewport = is_given ? (zs_xy){box[2], box[3]} : size;
    if (!is_given) return ZS_OK;
    const char *fit = zs_svg_attribute(e, "preserveAspectRatio");
    if (!fit) fit = "";
    zs_xy scale = {size.x / box[2], size.y / box[3]};
    if (!strstr(fit, "none")) scale.x = scale.y = (strstr(fit, "slice") ? fmax : fmin)(scale.x, scale.y);
    const double x = (strstr(fit, "xMin") ? 0 : strstr(fit, "xMax") ? 1 : 0.5) * (size.x - scale.x * box[2]);
    const double y = (strstr(fit, "YMin") ? 0 : strstr(fit, "YMax") ? 1 : 0.5) * (size.y - scale.y * box[3]);
    c->transform = zs_affine_product(
        c->transform, (zs_affine){scale.x, 0, 0, scale.y, x - scale.x * box[0], y - scale.y * box[1]});
    return ZS_OK;
}

static zs_status shift(const reader *r, const zs_svg_element *e, context *c) {
    zs_xy at = {0, 0};
    ZS_TRY(read_pair(r, e, c, "x", "y", &at));
    c->transform = zs_affine_product(c->transform, (zs_affine){1, 0, 0, 1, at.x, at.y});
    return ZS_OK;
}

/* An inner svg or a symbol, which shows only what is within its viewport. */
static zs_status visit_picture(reader *r, const zs_svg_element *e, context *c, const zs_svg_element *use) {
    zs_xy size = c->viewport;
    ZS_TRY(read_pair(r, e, c, "width", "height", &size));
    if (use) ZS_TRY(read_pair(r, use, c, "width", "height", &size));
    ZS_TRY(shift(r, e, c));
    if (!has_value(c, ZS_SVG_OVERFLOW, "visible") && !has_value(c, ZS_SVG_OVERFLOW, "auto"))
        clip_to_box(r, c, (zs_xy){0, 0}, size);
    ZS_TRY(enter_viewport(e, c, size));
    return visit_children(r, e, c);
}

/* A pixel is 1/96 of an inch, except to the programs that have had their own. */
static double pixels_in_an_inch(const zs_svg_tree *tree) {
    const char *text = zs_svg_attribute(tree->root, "inkscape:version");
    double version;
    if (text) return zs_svg_number(&text, &version) && version < 0.915 ? 90 : 96;
    return tree->is_from_illustrator ? 72 : 96;
}

/* A side that is not an absolute length follows from the viewBox. A page of unknown size is centred later. */
static zs_status visit_page(reader *r, const zs_svg_element *e, context *c) {
    double box[4] = {0};
    bool has_box;
    zs_xy size = {0, 0};
    ZS_TRY(read_view_box(e, box, &has_box));
    ZS_TRY(read_pair(r, e, c, "width", "height", &size));
    if (has_box && !(size.x > 0)) size.x = size.y > 0 ? size.y * box[2] / box[3] : box[2];
    if (has_box && !(size.y > 0)) size.y = size.x * box[3] / box[2];
    const double pixel = 25.4 / r->inch;
    r->page = pixel * hypot(size.x, size.y);
    c->transform = zs_affine_product(
        (zs_affine){pixel, 0, 0, -pixel, -pixel * size.x / 2, pixel * size.y / 2}, c->transform);
    ZS_TRY(enter_viewport(e, c, size));
    ZS_TRY(apply_clip(r, c));
    ZS_TRY(visit_children(r, e, c));
    zs_xy lo, hi;
    if (!(size.x > 0 && size.y > 0) && zs_drawing_bounds(&r->drawing, &lo, &hi))
        zs_drawing_shift(&r->drawing, (zs_xy){-(lo.x + hi.x) / 2, -(lo.y + hi.y) / 2});
    return ZS_OK;
}

static zs_status visit_clone(reader *r, const zs_svg_element *e, context *c) {
    const char *link = zs_svg_attribute(e, "href");
    if (!link) return ZS_OK;
    const zs_svg_element *original = *link == '#' ? zs_svg_find(&r->tree, zs_span_of(link + 1)) : NULL;
    if (!original)
        return ZS_FAIL(ZS_BAD_INPUT, "refers to '%s', which is not in this file",
                       zs_show(zs_span_of(link)).text);
    ZS_TRY(shift(r, e, c));
    ZS_TRY(apply_clip(r, c));
    return visit(r, original, c, e);
}

static zs_status draw_element(reader *r, const zs_svg_element *e, context *c, const zs_svg_element *use) {
    static const char *const shapes[] = {"path",    "rect",     "circle", "ellipse",
                                         "polygon", "polyline", "line",   NULL};
    static const char *const groups[] = {"g", "a", "switch", NULL}, *const texts[] = {"text", "flowRoot",
                                                                                      NULL};
    const bool is_picture = is_named(e, "svg") || (use && is_named(e, "symbol"));
    const bool is_raster = is_named(e, "image") || is_named(e, "foreignObject");
    if (!is_picture && !is_raster && !is_among(e, shapes) && !is_among(e, groups) && !is_named(e, "use") &&
        !(is_among(e, texts) && e->has_text))
        return ZS_OK;
    ZS_TRY(enter(r, e, c));
    const double opacity = c->is_clip ? 1 : zs_svg_opacity(c->style.values[ZS_SVG_OPACITY]);
    c->opacity *= opacity;
    if (has_value(c, ZS_SVG_DISPLAY, "none") || c->opacity <= ZS_SVG_FAINT) return ZS_OK;
    if (opacity < 1 - ZS_SVG_FAINT) c->first_erased = r->drawing.paths.count;
    ZS_TRY(enter_filter(r, c));
    if (is_used(c, ZS_SVG_TRANSFORM) && is_used(c, ZS_SVG_TRANSFORM_ORIGIN))
        return ZS_FAIL(ZS_UNSUPPORTED, "has a transform-origin, which is not read");
    if (e == r->tree.root && c->depth == 1) return visit_page(r, e, c);
    if (is_named(e, "use")) return visit_clone(r, e, c);
    ZS_TRY(apply_clip(r, c));
    if (is_picture) return visit_picture(r, e, c, use);
    if (is_among(e, groups)) return visit_children(r, e, c);
    if (has_value(c, ZS_SVG_VISIBILITY, "hidden") || has_value(c, ZS_SVG_VISIBILITY, "collapse"))
        return ZS_OK;
    if (is_raster) return ZS_FAIL(ZS_UNSUPPORTED, "has no outline; trace it to paths, or delete or hide it");
    if (is_among(e, texts))
        return ZS_FAIL(ZS_UNSUPPORTED, "is live text; convert it to paths, or delete or hide it");
    return draw_shape(r, e, c);
}

/* `use` is the element that clones this one, if there is one. */
static zs_status visit(reader *r, const zs_svg_element *e, const context *outer, const zs_svg_element *use) {
    context c = *outer;
    const zs_status status = draw_element(r, e, &c, use);
    if (status == ZS_OK || status == ZS_OUT_OF_MEMORY || status == ZS_CANCELLED || r->is_placed)
        return status;
    r->is_placed = true;
    return ZS_FAIL(status, "line %lu: <%s%s%s%s> %s", e->line, e->name, *e->id ? " id=\"" : "",
                   zs_show(zs_span_of(e->id)).text, *e->id ? "\"" : "", zs_error_message());
}

static zs_status read_svg(zs_data **out, reader *r, zs_span file) {
    ZS_TRY(zs_svg_parse(&r->tree, file));
    const zs_svg_element *root = r->tree.root;
    if (!is_named(root, "svg"))
        return ZS_FAIL(ZS_BAD_INPUT, "line %lu: this is not an SVG file, since it starts with <%s>",
                       root->line, zs_show(zs_span_of(root->name)).text);
    ZS_TRY(zs_svg_read_rules(&r->rules, r->tree.style.items));
    r->inch = pixels_in_an_inch(&r->tree);
    /* A drawing that has no ink at all is white for a dark ground. */
    for (int pass = 0; pass < 2; pass++) {
        const context page = {.transform = {1, 0, 0, 1, 0, 0},
                              .ground = pass ? ZS_SVG_ON_CLEAR : ZS_SVG_ON_WHITE,
                              .opacity = 1};
        r->drawing.paths.count = r->drawing.curves.count = r->drawing.first = 0;
        ZS_TRY(visit(r, root, &page, NULL));
        ZS_TRY(r->drawing.status);
        zs_xy lo, hi;
        if (zs_drawing_bounds(&r->drawing, &lo, &hi))
            return zs_drawing_fill(out, &r->drawing, TOLERANCE * zs_xy_distance(lo, hi));
    }
    return ZS_FAIL(ZS_BAD_INPUT, "no visible shape is filled or stroked");
}

zs_status zs_outline_of_svg(zs_data **out, zs_span file) {
    reader r = {0};
    const zs_status status = read_svg(out, &r, file);
    zs_svg_release(&r.tree);
    free(r.rules.items);
    zs_drawing_release(&r.drawing);
    return status;
}
