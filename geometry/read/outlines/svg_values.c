/* The small languages of SVG's attributes: numbers, lengths, transforms and path data. */
#include "geometry/read/number.h"
#include "geometry/read/outlines/svg.h"

static const char *skip_blanks(const char *at) {
    while (zs_svg_is_blank(*at)) at++;
    return at;
}

static const char *skip_separator(const char *at) {
    at = skip_blanks(at);
    return *at == ',' ? skip_blanks(at + 1) : at;
}

bool zs_svg_number(const char **at, double *value) {
    const char *sign = skip_blanks(*at), *digits = sign + (*sign == '-' || *sign == '+');
    const size_t length = zs_number_length(digits);
    if (!length) return false;
    double above;
    zs_number_enclose((zs_span){digits, length}, value, &above);
    if (!(above < 1e100)) return false;
    if (*sign == '-') *value = -*value;
    *at = skip_separator(digits + length);
    return true;
}

bool zs_svg_length(zs_span text, double inch, double whole, double *value) {
    const struct {
        const char *name;
        double size;
    } units[] = {
        {"", 1},           {"px", 1},        {"in", inch},      {"mm", inch / 25.4}, {"cm", inch / 2.54},
        {"pt", inch / 72}, {"pc", inch / 6}, {"%", whole / 100}};
    const char *at = text.text, *end = at + text.length;
    if (!zs_svg_number(&at, value)) return false;
    const zs_span unit = zs_svg_trimmed((zs_span){at, at < end ? (size_t)(end - at) : 0});
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        if (!zs_span_matches(unit, units[i].name)) continue;
        *value *= units[i].size;
        return true;
    }
    return false;
}

static zs_affine rotation(double degrees) {
    const double angle = fmod(degrees, 360) * (M_PI / 180), c = cos(angle), s = sin(angle);
    return (zs_affine){c, s, -s, c, 0, 0};
}

static bool make_transform(zs_span name, const double v[6], int count, zs_affine *map) {
    if (zs_span_matches(name, "matrix") && count == 6)
        *map = (zs_affine){v[0], v[1], v[2], v[3], v[4], v[5]};
    else if (zs_span_matches(name, "translate") && (count == 1 || count == 2))
        *map = (zs_affine){1, 0, 0, 1, v[0], v[1]};
    else if (zs_span_matches(name, "scale") && (count == 1 || count == 2))
        *map = (zs_affine){v[0], 0, 0, v[count - 1], 0, 0};
    else if (zs_span_matches(name, "rotate") && (count == 1 || count == 3))
        *map = zs_affine_product((zs_affine){1, 0, 0, 1, v[1], v[2]},
                                 zs_affine_product(rotation(v[0]), (zs_affine){1, 0, 0, 1, -v[1], -v[2]}));
    else if (zs_span_matches(name, "skewx") && count == 1)
        *map = (zs_affine){1, 0, tan(v[0] * (M_PI / 180)), 1, 0, 0};
    else if (zs_span_matches(name, "skewy") && count == 1)
        *map = (zs_affine){1, tan(v[0] * (M_PI / 180)), 0, 1, 0, 0};
    else
        return false;
    return true;
}

/* In a style, its numbers may be in pixels or degrees. */
zs_status zs_svg_transform(zs_span text, zs_affine *map) {
    if (!text.length || zs_span_matches(text, "none")) return ZS_OK;
    for (const char *at = text.text; at < text.text + text.length; at = skip_separator(at + 1)) {
        zs_span name = {at, 0};
        for (; zs_is_ascii_letter(*at); at++) name.length++;
        at = skip_blanks(at);
        double values[6] = {0};
        int count = 0;
        if (*at == '(')
            for (at++; count < 6 && zs_svg_number(&at, &values[count]); count++)
                if (!strncmp(at, "px", 2) || !strncmp(at, "deg", 3))
                    at = skip_separator(at + (*at == 'p' ? 2 : 3));
        zs_affine next;
        if (*at != ')' || !make_transform(name, values, count, &next))
            return ZS_FAIL(ZS_BAD_INPUT, "has a transform that cannot be read: '%s'", zs_show(text).text);
        *map = zs_affine_product(*map, next);
    }
    return ZS_OK;
}

/* Undoing the ellipse's axes makes the arc one of the unit circle, whose centre lies on the bisector of the
 * chord. Radii that are too small for the chord are scaled up to fit. */
static void draw_arc(zs_drawing *d, const double v[7], zs_xy to) {
    const zs_xy from = d->pen;
    const zs_affine turn = rotation(v[2]);
    const double dx = (to.x - from.x) / 2, dy = (to.y - from.y) / 2;
    double x = (turn.a * dx + turn.b * dy) / fabs(v[0]), y = (turn.c * dx + turn.d * dy) / fabs(v[1]);
    const double half = sqrt(x * x + y * y);
    if (!(half > 1e-6 && half < 1e100)) {
        zs_drawing_line(d, to);
        return;
    }
    const double growth = fmax(half, 1), sine = half / growth, direction = v[4] != 0 ? 1 : -1;
    const double apothem = (v[3] != 0 ? -1 : 1) * sqrt(1 - sine * sine), offset = direction * apothem / sine;
    x /= growth;
    y /= growth;
    const zs_xy centre = {-y * offset, x * offset};
    const zs_affine middle = {1, 0, 0, 1, from.x + dx, from.y + dy};
    const double rx = growth * fabs(v[0]), ry = growth * fabs(v[1]);
    const zs_affine axes = {rx, 0, 0, ry, rx * centre.x, ry * centre.y};
    zs_drawing_arc(d, zs_affine_product(middle, zs_affine_product(turn, axes)),
                   atan2(-y - centre.y, -x - centre.x), 2 * direction * atan2(sine, apothem), to);
}

/* The flags of an arc are single digits, which need nothing after them. */
static bool read_arguments(const char **at, char command, double *values, int count) {
    for (int i = 0; i < count; i++) {
        if (command != 'a' || i < 3 || i > 4) {
            if (!zs_svg_number(at, &values[i])) return false;
            continue;
        }
        if (**at != '0' && **at != '1') return false;
        values[i] = **at == '1';
        *at = skip_separator(*at + 1);
    }
    return true;
}

/* `mirrored` is the first control point of a smooth curve. Returns the last control point. */
static zs_xy draw(zs_drawing *d, char command, zs_xy base, const double v[7], zs_xy mirrored) {
    zs_xy p[3];
    for (size_t i = 0; i < 3; i++) p[i] = (zs_xy){base.x + v[2 * i], base.y + v[2 * i + 1]};
    switch (command) {
    case 'm': zs_drawing_move(d, p[0]); break;
    case 'l': zs_drawing_line(d, p[0]); break;
    case 'h': zs_drawing_line(d, (zs_xy){p[0].x, d->pen.y}); break;
    case 'v': zs_drawing_line(d, (zs_xy){d->pen.x, base.y + v[0]}); break;
    case 'c': zs_drawing_cubic(d, p[0], p[1], p[2]); return p[1];
    case 's': zs_drawing_cubic(d, mirrored, p[0], p[1]); return p[0];
    case 'q': zs_drawing_quadratic(d, p[0], p[1]); return p[0];
    case 't': zs_drawing_quadratic(d, mirrored, p[0]); return mirrored;
    case 'a': draw_arc(d, v, (zs_xy){base.x + v[5], base.y + v[6]}); break;
    default: zs_drawing_close(d); break;
    }
    return d->pen;
}

static zs_status refuse_at(const char *attribute, const char *text, const char *at) {
    if (!*at) return ZS_FAIL(ZS_BAD_INPUT, "has too few numbers at the end of '%s'", attribute);
    return ZS_FAIL(ZS_BAD_INPUT, "cannot be read at character %zu of '%s': '%s'", (size_t)(at - text) + 1,
                   attribute, zs_show((zs_span){at, strnlen(at, 20)}).text);
}

zs_status zs_svg_path(zs_drawing *d, const char *data) {
    static const char commands[] = "csqtmlhvaz", counts[] = {6, 4, 4, 2, 2, 2, 1, 1, 7, 0};
    char letter = 0;
    ptrdiff_t before = -1;
    zs_xy control = {0, 0};
    for (const char *at = skip_blanks(data); *at && d->status == ZS_OK;) {
        const char *start = at;
        if (zs_is_ascii_letter(*at)) {
            letter = *at;
            at = skip_separator(at + 1);
        }
        const char command = (char)zs_lower(letter), *row = letter ? strchr(commands, command) : NULL;
        if (!row || (before < 0 && command != 'm')) return refuse_at("d", data, start);
        double values[7] = {0};
        if (!read_arguments(&at, command, values, counts[row - commands])) return refuse_at("d", data, at);
        const bool continues = before / 2 == (row - commands) / 2; /* It follows a curve of its own degree. */
        const zs_xy mirrored =
            continues ? (zs_xy){2 * d->pen.x - control.x, 2 * d->pen.y - control.y} : d->pen;
        control = draw(d, command, letter == command ? d->pen : (zs_xy){0, 0}, values, mirrored);
        before = row - commands;
        if (command == 'm') letter--; /* Further points are lines, and L comes just before M. */
        if (command == 'z') letter = 0;
    }
    return ZS_OK;
}

zs_status zs_svg_points(zs_drawing *d, const char *points) {
    const char *first = skip_blanks(points);
    for (const char *at = first; *at && d->status == ZS_OK;) {
        const bool begins = at == first;
        zs_xy p;
        if (!zs_svg_number(&at, &p.x) || !zs_svg_number(&at, &p.y)) return refuse_at("points", points, at);
        (begins ? zs_drawing_move : zs_drawing_line)(d, p);
    }
    return ZS_OK;
}
