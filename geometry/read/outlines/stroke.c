/* The edges around what a pen covers, as SVG defines that: a straight nib stays square to the path and sweeps
 * along it, and joins and caps are added. All the parts wind one way, so the nonzero rule unites them.
 *
 * The work is in the coordinates in which the pen is round. */
#include "geometry/read/outlines/drawing.h"

enum { LEFT, RIGHT, MOST_DEPTH = 32 };

typedef struct nib {
    zs_xy at, way; /* the way that it moves, of length 1 */
} nib;

/* The latest edge of a chain, which grows for as long as the chain runs straight on. */
typedef struct chain {
    zs_xy from, to;
} chain;

typedef struct stroker {
    zs_flat_drawing *flat;
    const zs_pen *pen;
    uint32_t path;
    double radius, tolerance;
    nib last;
    bool is_down;
    chain sides[2];
    uint32_t dash;
    double dash_left;
} stroker;

static double cross(zs_xy u, zs_xy v) {
    return u.x * v.y - u.y * v.x;
}

static double dot(zs_xy u, zs_xy v) {
    return u.x * v.x + u.y * v.y;
}

static zs_xy step_between(zs_xy from, zs_xy to) {
    return (zs_xy){to.x - from.x, to.y - from.y};
}

static zs_xy way_between(zs_xy from, zs_xy to) {
    const double length = zs_xy_distance(from, to);
    return length > 0 ? (zs_xy){(to.x - from.x) / length, (to.y - from.y) / length} : (zs_xy){1, 0};
}

static double angle_between(zs_xy u, zs_xy v) {
    return atan2(cross(u, v), dot(u, v));
}

static zs_xy point_of(nib n, double ahead, double leftwards) {
    return (zs_xy){n.at.x + ahead * n.way.x - leftwards * n.way.y,
                   n.at.y + ahead * n.way.y + leftwards * n.way.x};
}

static double offset_of(const stroker *s, int side) {
    return side == LEFT ? s->radius : -s->radius;
}

/* ---- Edges. Those on the left run forwards, and those on the right backwards. ---- */

static void flush(stroker *s, int side) {
    chain *c = &s->sides[side];
    const zs_xy ends[2] = {zs_affine_image(s->pen->transform, c->from),
                           zs_affine_image(s->pen->transform, c->to)};
    zs_flat_drawing_add(s->flat, ends[side], ends[!side], s->path);
    c->from = c->to;
}

static void extend(stroker *s, int side, zs_xy to) {
    chain *c = &s->sides[side];
    const zs_xy before = step_between(c->from, c->to), next = step_between(c->to, to);
    if (fabs(cross(before, next)) > 1e-9 * dot(before, next)) flush(s, side);
    c->to = to;
}

/* Goes round the nib's centre from the end on that side, and stops one step short of that angle. */
static void extend_round(stroker *s, int side, nib n, double angle) {
    const int count = zs_curve_parts(s->radius * angle * angle / 8, s->tolerance);
    for (int i = 1; i < count; i++) {
        const double turn = angle * i / count, offset = offset_of(s, side);
        extend(s, side, point_of(n, -offset * sin(turn), offset * cos(turn)));
    }
}

/* From the nib's left end to its right one. It uses the left chain, which must have been flushed. */
static void cap(stroker *s, nib n) {
    const double r = s->radius;
    s->sides[LEFT] = (chain){point_of(n, 0, r), point_of(n, 0, r)};
    if (s->pen->cap == ZS_ROUND_CAP) extend_round(s, LEFT, n, -M_PI);
    for (int i = 1; i >= -1 && s->pen->cap == ZS_SQUARE_CAP; i -= 2) extend(s, LEFT, point_of(n, r, i * r));
    extend(s, LEFT, point_of(n, 0, -r));
    flush(s, LEFT);
}

static void cap_behind(stroker *s, nib n) {
    cap(s, (nib){n.at, {-n.way.x, -n.way.y}});
}

static void put_down(stroker *s) {
    s->is_down = true;
    for (int side = LEFT; side <= RIGHT; side++)
        s->sides[side].from = s->sides[side].to = point_of(s->last, 0, offset_of(s, side));
}

static void lift(stroker *s) {
    s->is_down = false;
    flush(s, LEFT);
    flush(s, RIGHT);
}

/* In a tight bend the two nibs cross, and the triangle beyond that point is swept backwards. Going round it
 * twice the other way makes it wind as the rest does. */
static void sweep(stroker *s, nib to) {
    const nib from = s->last;
    const zs_xy step = step_between(from.at, to.at);
    const double sine = cross(from.way, to.way);
    const double first = sine != 0 ? dot(step, to.way) / sine : INFINITY,
                 second = sine != 0 ? dot(step, from.way) / sine : INFINITY;
    s->last = to;
    for (int side = LEFT; side <= RIGHT && s->is_down; side++) {
        const zs_xy start = s->sides[side].to, end = point_of(to, 0, offset_of(s, side));
        if (side == (sine < 0) && fabs(first) < s->radius && fabs(second) < s->radius) {
            const zs_xy crossing = point_of(from, 0, first), detour[4] = {crossing, end, start, crossing};
            for (int i = 0; i < 4; i++) extend(s, side, detour[i]);
        }
        extend(s, side, end);
    }
}

/* The inner side goes through the corner itself, which adds nothing. A slight turn is left to the next sweep.
 */
static void turn(stroker *s, zs_xy way, zs_line_join join) {
    const nib from = s->last;
    const double angle = angle_between(from.way, way);
    if (s->is_down && s->radius * fabs(angle) < s->tolerance / 4 && fabs(angle) < 0.125) return;
    s->last.way = way;
    if (!s->is_down) return;
    const int outer = angle > 0 ? RIGHT : LEFT;
    extend(s, !outer, from.at);
    if (join == ZS_ROUND_JOIN) extend_round(s, outer, from, angle);
    if (join == ZS_MITER_JOIN && s->pen->miter_limit * cos(angle / 2) >= 1)
        extend(s, outer, point_of(from, s->radius * tan(fabs(angle) / 2), offset_of(s, outer)));
    for (int side = LEFT; side <= RIGHT; side++) extend(s, side, point_of(s->last, 0, offset_of(s, side)));
}

/* ---- Dashes. The even ones are drawn, and the odd ones are gaps. ---- */

static void next_dash(stroker *s) {
    s->dash = (s->dash + 1) % (2 * s->pen->dash_count);
    s->dash_left = s->pen->dashes[s->dash % s->pen->dash_count];
}

static void start_dashes(stroker *s) {
    const zs_pen *pen = s->pen;
    s->dash = 0;
    s->dash_left = pen->dash_count ? pen->dashes[0] : INFINITY;
    if (!pen->dash_count) return;
    double period = 0;
    for (uint32_t i = 0; i < pen->dash_count; i++) period += 2 * pen->dashes[i];
    double passed = fmod(pen->dash_offset, period) + (pen->dash_offset < 0 ? period : 0);
    for (; passed > 0 && passed >= s->dash_left; next_dash(s)) passed -= s->dash_left;
    s->dash_left -= passed;
}

static void advance(stroker *s, nib to) {
    double length = zs_xy_distance(s->last.at, to.at);
    while (s->dash_left < length && zs_flat_drawing_step(s->flat)) {
        const double t = s->dash_left / length;
        length -= s->dash_left;
        sweep(s, (nib){zs_xy_between(s->last.at, to.at, t),
                       way_between((zs_xy){0, 0}, zs_xy_between(s->last.way, to.way, t))});
        if (s->is_down) {
            lift(s);
            cap(s, s->last);
        } else {
            cap_behind(s, s->last);
            put_down(s);
        }
        next_dash(s);
    }
    s->dash_left -= length;
    sweep(s, to);
}

/* ---- Curves ---- */

/* The directions of the sides of the control polygon. Returns their number. A side that is far below the
 * tolerance comes from rounding, and its direction means nothing. */
static int ways_of(const stroker *s, const zs_curve *curve, zs_xy ways[3]) {
    int count = 0;
    for (int k = 1, from = 0; k < 4; k++) {
        if (zs_xy_distance(curve->at[from], curve->at[k]) <= s->tolerance / 64) continue;
        ways[count++] = way_between(curve->at[from], curve->at[k]);
        from = k;
    }
    return count;
}

/* A curve turns no more than its control polygon does. Where the nib turns by a, its ends stay within
 * r a^2 / 8 of their chords, beyond the error of its centre. A cusp gets a round join. */
static void follow(stroker *s, zs_curve curve, int depth) {
    zs_xy ways[3];
    const int count = ways_of(s, &curve, ways);
    if (!zs_flat_drawing_step(s->flat) || !count) return;
    double angle = 0;
    for (int k = 1; k < count; k++) angle += fabs(angle_between(ways[k - 1], ways[k]));
    const double error = zs_curve_chord_error(&curve) + fmax(s->radius / 8, s->tolerance) * angle * angle;
    if (error <= s->tolerance || depth == MOST_DEPTH) {
        turn(s, ways[0], ZS_ROUND_JOIN);
        advance(s, (nib){curve.at[3], ways[count - 1]});
        return;
    }
    for (int left = zs_curve_parts(error, s->tolerance); left > 1; left--)
        follow(s, zs_curve_cut_off(&curve, 1.0 / left), depth + 1);
    follow(s, curve, depth + 1);
}

/* A contour of no length has just its caps. */
static void stroke(stroker *s, const zs_curve *curves, uint32_t count, zs_affine inverse) {
    const bool is_closed = curves[count - 1].closes;
    nib head = s->last = (nib){zs_affine_image(inverse, curves->at[0]), {1, 0}};
    bool has_begun = false;
    start_dashes(s);
    const bool starts_down = s->dash % 2 == 0;
    for (uint32_t i = 0; i < count; i++) {
        zs_curve curve = {.at = {s->last.at}};
        for (int k = 1; k < 4; k++) curve.at[k] = zs_affine_image(inverse, curves[i].at[k]);
        zs_xy ways[3];
        if (!ways_of(s, &curve, ways)) continue;
        turn(s, ways[0], s->pen->join);
        if (!has_begun) head = s->last;
        if (!has_begun && starts_down) put_down(s);
        has_begun = true;
        follow(s, curve, 0);
    }
    if (!has_begun && starts_down) put_down(s);
    if (is_closed && has_begun && starts_down && s->is_down) {
        turn(s, head.way, s->pen->join);
        for (int side = LEFT; side <= RIGHT; side++) extend(s, side, point_of(head, 0, offset_of(s, side)));
        lift(s);
        return;
    }
    if (s->is_down) {
        lift(s);
        cap(s, s->last);
    }
    if (starts_down) cap_behind(s, head);
}

void zs_stroke_contour(zs_flat_drawing *flat, const zs_pen *pen, const zs_curve *curves, uint32_t count,
                       double tolerance) {
    const zs_affine m = pen->transform;
    const double stretch = zs_affine_stretch(m), area = m.a * m.d - m.b * m.c;
    if (!(fabs(area) > 1e-9 * stretch * stretch)) return; /* The pen is pressed flat. */
    const zs_affine inverse =
        zs_affine_product((zs_affine){m.d / area, -m.b / area, -m.c / area, m.a / area, 0, 0},
                          (zs_affine){1, 0, 0, 1, -m.e, -m.f});
    stroker s = {flat, pen, curves->path, pen->width / 2, .tolerance = tolerance / stretch};
    stroke(&s, curves, count, inverse);
}
