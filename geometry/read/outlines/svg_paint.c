/* What an SVG file's fills and strokes do to the outline.
 *
 * A paint is ink if it differs visibly from the ground, which is white in the drawing and black in a mask. An
 * opaque paint of the ground's colour erases. Any other leaves things as they are. */
#include "geometry/read/outlines/svg.h"

enum { MOST_LINKS = 16 };

/* The least and the greatest of red, green and blue, and the opacity. Each is from 0 to 1. */
typedef struct colour {
    double least, most, alpha;
} colour;

/* A number or a percentage of `whole`, as a share of that, and past any slash after it. */
static bool read_share(const char **at, double whole, double *share) {
    if (!zs_svg_number(at, share)) return false;
    *share = fmin(fmax(*share / (**at == '%' ? 100 : whole), 0), 1);
    *at += strspn(*at, "%, /");
    return true;
}

double zs_svg_opacity(zs_span text) {
    double share;
    return text.length && read_share(&text.text, 1, &share) ? share : 1;
}

static colour of_channels(const double v[4]) {
    return (colour){fmin(v[0], fmin(v[1], v[2])), fmax(v[0], fmax(v[1], v[2])), v[3]};
}

/* Any colour that is not known here is neither white nor black, so it is ink on every ground. */
static colour colour_of(zs_span text) {
    static const char *const whites[] = {"white",      "whitesmoke",  "snow",          "ivory",
                                         "ghostwhite", "azure",       "aliceblue",     "honeydew",
                                         "mintcream",  "floralwhite", "lavenderblush", NULL};
    if (!text.length || zs_span_matches(text, "black")) return (colour){0, 0, 1};
    if (zs_span_matches(text, "transparent")) return (colour){0, 0, 0};
    for (const char *const *name = whites; *name; name++)
        if (zs_span_matches(text, *name)) return (colour){1, 1, 1};
    double v[4] = {0, 0, 0, 1};
    const size_t digits = *text.text == '#' ? strspn(text.text + 1, "0123456789abcdefABCDEF") : 0;
    if (digits == 3 || digits == 4 || digits == 6 || digits == 8) {
        const size_t size = digits > 4 ? 2 : 1;
        for (size_t i = 0; i * size < digits; i++)
            v[i] = (double)strtol((char[]){text.text[1 + i * size], text.text[(i + 1) * size], 0}, NULL, 16) /
                   255;
        return of_channels(v);
    }
    const char *at = memchr(text.text, '(', text.length);
    const zs_span model = {text.text, at ? strcspn(text.text, "aA(") : 0};
    const bool is_hsl = zs_span_matches(model, "hsl");
    if (!at || !(is_hsl || zs_span_matches(model, "rgb"))) return (colour){0, 1, 1};
    at++;
    for (int i = 0; i < 4 && read_share(&at, i == 3 ? 1 : is_hsl ? 100 : 255, &v[i]); i++)
        at += strspn(at, "deg, ");
    const double spread = v[1] * fmin(v[2], 1 - v[2]);
    return is_hsl ? (colour){v[2] - spread, v[2] + spread, v[3]} : of_channels(v);
}

static zs_svg_effect effect_of(const zs_svg_brush *b, zs_span text, double alpha) {
    const colour c = colour_of(zs_span_matches(text, "currentcolor") ? b->style->values[ZS_SVG_COLOR] : text);
    const double contrast = b->ground == ZS_SVG_ON_WHITE   ? 1 - c.least
                            : b->ground == ZS_SVG_ON_BLACK ? c.most
                                                           : 1;
    if (contrast > ZS_SVG_FAINT)
        return contrast * c.alpha * alpha * b->opacity > ZS_SVG_FAINT ? ZS_SVG_INK : ZS_SVG_NO_EFFECT;
    return c.alpha * alpha >= 1 - ZS_SVG_FAINT ? ZS_SVG_ERASES : ZS_SVG_NO_EFFECT;
}

/* A gradient is ink if any of its stops is, and erases if all of them do. It may borrow another's stops. */
static zs_svg_effect effect_of_gradient(zs_svg_brush *b, const zs_svg_element *gradient, double alpha) {
    unsigned seen = 0;
    for (int links = 0; gradient && !seen && links < MOST_LINKS; links++) {
        for (const zs_svg_element *stop = gradient->child; stop && b->work < ZS_SVG_MOST_WORK;
             stop = stop->next) {
            zs_svg_style own = {0};
            b->work += zs_svg_cascade(&own, b->rules, stop);
            if (!strcmp(stop->name, "stop"))
                seen |= 1u << effect_of(b, own.values[ZS_SVG_STOP_COLOR],
                                        alpha * zs_svg_opacity(own.values[ZS_SVG_STOP_OPACITY]));
        }
        const char *link = zs_svg_attribute(gradient, "href");
        gradient = link && *link == '#' ? zs_svg_find(b->tree, zs_span_of(link + 1)) : NULL;
    }
    return seen >> ZS_SVG_INK & 1        ? ZS_SVG_INK
           : seen == 1u << ZS_SVG_ERASES ? ZS_SVG_ERASES
                                         : ZS_SVG_NO_EFFECT;
}

/* A link to nothing paints with the colour that follows it, if there is one. */
zs_status zs_svg_paint(zs_svg_brush *b, bool is_stroke, zs_svg_effect *effect) {
    zs_span text = b->style->values[is_stroke ? ZS_SVG_STROKE : ZS_SVG_FILL];
    const double alpha =
        zs_svg_opacity(b->style->values[is_stroke ? ZS_SVG_STROKE_OPACITY : ZS_SVG_FILL_OPACITY]);
    *effect = ZS_SVG_NO_EFFECT;
    if ((is_stroke && !text.length) || alpha == 0) return ZS_OK;
    const zs_svg_element *server;
    if (zs_svg_follow(b->tree, &text, &server)) {
        if (server && !strcmp(server->name, "pattern"))
            return ZS_FAIL(ZS_UNSUPPORTED, "is painted with a pattern or an image; give it a plain colour");
        if (server && strstr(server->name, "Gradient")) {
            *effect = effect_of_gradient(b, server, alpha);
            return ZS_OK;
        }
        if (!text.length) return ZS_OK;
    }
    if (!zs_span_matches(text, "none")) *effect = effect_of(b, text, alpha);
    return ZS_OK;
}

/* ---- Pens ---- */

static zs_status refuse_value(const char *name, zs_span text) {
    return ZS_FAIL(ZS_BAD_INPUT, "has a %s that cannot be read: '%s'", name, zs_show(text).text);
}

static zs_status read_measure(zs_span text, const char *name, double inch, double whole, double *value) {
    return !text.length || zs_svg_length(text, inch, whole, value) ? ZS_OK : refuse_value(name, text);
}

/* As in a viewer, dashes of no length at all mean a solid line. */
static zs_status read_dashes(zs_span text, double inch, double whole, zs_pen *pen) {
    if (zs_span_matches(text, "none")) return ZS_OK;
    double sum = 0;
    for (size_t at = 0, length; at < text.length; at += length + 1) {
        length = 0;
        while (at + length < text.length && text.text[at + length] != ',' &&
               !zs_svg_is_blank(text.text[at + length]))
            length++;
        if (!length) continue;
        if (pen->dash_count == ZS_MOST_DASHES)
            return ZS_FAIL(ZS_LIMIT, "has more than %d lengths in its stroke-dasharray", ZS_MOST_DASHES);
        double *dash = &pen->dashes[pen->dash_count++];
        if (!zs_svg_length((zs_span){text.text + at, length}, inch, whole, dash) || *dash < 0)
            return refuse_value("stroke-dasharray", text);
        sum += *dash;
    }
    if (sum == 0) pen->dash_count = 0;
    return ZS_OK;
}

zs_status zs_svg_pen(const zs_svg_style *style, double inch, double whole, zs_pen *pen) {
    const zs_span *values = style->values, cap = values[ZS_SVG_STROKE_LINECAP],
                  join = values[ZS_SVG_STROKE_LINEJOIN];
    *pen = (zs_pen){.width = 1,
                    .miter_limit = 4,
                    .cap = zs_span_matches(cap, "round")    ? ZS_ROUND_CAP
                           : zs_span_matches(cap, "square") ? ZS_SQUARE_CAP
                                                            : ZS_BUTT_CAP,
                    .join = zs_span_matches(join, "round")   ? ZS_ROUND_JOIN
                            : zs_span_matches(join, "bevel") ? ZS_BEVEL_JOIN
                                                             : ZS_MITER_JOIN};
    ZS_TRY(read_measure(values[ZS_SVG_STROKE_WIDTH], "stroke-width", inch, whole, &pen->width));
    ZS_TRY(
        read_measure(values[ZS_SVG_STROKE_MITERLIMIT], "stroke-miterlimit", inch, whole, &pen->miter_limit));
    ZS_TRY(
        read_measure(values[ZS_SVG_STROKE_DASHOFFSET], "stroke-dashoffset", inch, whole, &pen->dash_offset));
    return read_dashes(values[ZS_SVG_STROKE_DASHARRAY], inch, whole, pen);
}
