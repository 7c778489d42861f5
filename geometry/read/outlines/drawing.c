#include "geometry/read/outlines/drawing.h"

#include "geometry/read/outlines/overlay.h"

zs_affine zs_affine_product(zs_affine outer, zs_affine inner) {
    const zs_affine p = outer, q = inner;
    return (zs_affine){p.a * q.a + p.c * q.b, p.b * q.a + p.d * q.b,       p.a * q.c + p.c * q.d,
                       p.b * q.c + p.d * q.d, p.a * q.e + p.c * q.f + p.e, p.b * q.e + p.d * q.f + p.f};
}

static zs_xy image_of(zs_affine m, zs_xy p) {
    return (zs_xy){m.a * p.x + m.c * p.y + m.e, m.b * p.x + m.d * p.y + m.f};
}

static zs_xy between(zs_xy a, zs_xy b, double t) {
    return (zs_xy){a.x + t * (b.x - a.x), a.y + t * (b.y - a.y)};
}

static zs_status too_many_edges(void) {
    return ZS_FAIL(ZS_LIMIT, "the outline is past the limit of %d edges", ZS_MOST_OUTLINE_EDGES);
}

void zs_drawing_begin(zs_drawing *d, zs_filled_path path, zs_affine transform) {
    zs_drawing_close(d);
    if (d->status == ZS_OK) d->status = ZS_PUSH(d->paths, path);
    d->transform = transform;
    d->start = d->pen = (zs_xy){0, 0};
    d->has_bare_line = false;
}

void zs_drawing_move(zs_drawing *d, zs_xy to) {
    zs_drawing_close(d);
    d->start = d->pen = to;
}

void zs_drawing_cubic(zs_drawing *d, zs_xy first, zs_xy second, zs_xy to) {
    zs_curve curve = {{d->pen, first, second, to}, d->paths.count - 1};
    d->pen = to;
    for (zs_xy *p = curve.at; p < curve.at + 4 && d->status == ZS_OK; p++) {
        *p = image_of(d->transform, *p);
        if (!(fabs(p->x) < 1e29 && fabs(p->y) < 1e29))
            d->status = ZS_FAIL(ZS_LIMIT, "a coordinate is past the limit of 1e29");
    }
    if (d->status == ZS_OK)
        d->status = d->curves.count < ZS_MOST_OUTLINE_EDGES ? ZS_PUSH(d->curves, curve) : too_many_edges();
}

void zs_drawing_line(zs_drawing *d, zs_xy to) {
    zs_drawing_cubic(d, d->pen, to, to);
}

void zs_drawing_quadratic(zs_drawing *d, zs_xy control, zs_xy to) {
    zs_drawing_cubic(d, between(d->pen, control, 2.0 / 3), between(to, control, 2.0 / 3), to);
}

/* A cubic for at most an eighth of a turn is within 5 10^-6 of the radius of its arc, and that error falls
 * with the sixth power of the angle. */
void zs_drawing_arc(zs_drawing *d, zs_affine ellipse, double from, double sweep, zs_xy to) {
    const int count = (int)fmin(ceil(fabs(sweep) / M_PI_4 * (1 - 0x1p-30)), 8);
    if (count < 1) zs_drawing_line(d, to);
    for (int i = 0; i < count; i++) {
        const double step = sweep / count, a = from + i * step, b = a + step, arm = 4 * tan(step / 4) / 3;
        const zs_xy u = {cos(a), sin(a)}, v = {cos(b), sin(b)};
        zs_drawing_cubic(d, image_of(ellipse, (zs_xy){u.x - arm * u.y, u.y + arm * u.x}),
                         image_of(ellipse, (zs_xy){v.x + arm * v.y, v.y - arm * v.x}),
                         i + 1 < count ? image_of(ellipse, v) : to);
    }
}

static bool is_bare_line(const zs_curve *curves, uint32_t count) {
    const zs_xy origin = curves->at[0];
    zs_xy furthest = {0, 0};
    for (const zs_curve *curve = curves; curve < curves + count; curve++)
        for (int k = 1; k < 4; k++) {
            const zs_xy p = {curve->at[k].x - origin.x, curve->at[k].y - origin.y};
            const double square = p.x * p.x + p.y * p.y,
                         most = furthest.x * furthest.x + furthest.y * furthest.y;
            if (fabs(p.x * furthest.y - p.y * furthest.x) > 1e-9 * (square + most)) return false;
            if (square > most) furthest = p;
        }
    return furthest.x != 0 || furthest.y != 0;
}

void zs_drawing_close(zs_drawing *d) {
    if (d->pen.x != d->start.x || d->pen.y != d->start.y) zs_drawing_line(d, d->start);
    if (d->first < d->curves.count)
        d->has_bare_line |= is_bare_line(d->curves.items + d->first, d->curves.count - d->first);
    d->first = d->curves.count;
}

void zs_drawing_shift(zs_drawing *d, zs_xy by) {
    for (uint32_t i = 0; i < d->curves.count; i++)
        for (zs_xy *p = d->curves.items[i].at; p < d->curves.items[i].at + 4; p++)
            *p = (zs_xy){p->x + by.x, p->y + by.y};
}

/* De Casteljau's construction. Returns the part before t, and leaves the rest. */
static zs_curve cut_off(zs_curve *curve, double t) {
    zs_curve before = *curve;
    for (int round = 1; round < 4; round++) {
        for (int k = 0; k + round < 4; k++) curve->at[k] = between(curve->at[k], curve->at[k + 1], t);
        before.at[round] = curve->at[0];
    }
    return before;
}

bool zs_drawing_bounds(const zs_drawing *d, zs_xy *lo, zs_xy *hi) {
    *lo = (zs_xy){INFINITY, INFINITY};
    *hi = (zs_xy){-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < d->curves.count; i++) {
        zs_curve rest = d->curves.items[i];
        for (int left = 8; left > 0 && !d->paths.items[rest.path].layer; left--) {
            const zs_xy p = cut_off(&rest, 1.0 / left).at[0];
            *lo = (zs_xy){fmin(lo->x, p.x), fmin(lo->y, p.y)};
            *hi = (zs_xy){fmax(hi->x, p.x), fmax(hi->y, p.y)};
        }
    }
    return lo->x <= hi->x;
}

static double distance_to_chord(const zs_curve *curve, int k) {
    const zs_xy a = curve->at[0], b = curve->at[3], p = curve->at[k];
    const double square = (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
    const double t = square > 0 ? ((p.x - a.x) * (b.x - a.x) + (p.y - a.y) * (b.y - a.y)) / square : 0;
    const zs_xy foot = between(a, b, fmin(fmax(t, 0), 1));
    return sqrt((p.x - foot.x) * (p.x - foot.x) + (p.y - foot.y) * (p.y - foot.y));
}

/* The distance to a segment is convex, and the two control points never weigh more than 3/4 together. That
 * bounds how far the curve is from its chord. It runs from end to end, so the chord is no further from it.
 * Equal steps give a curve the same vertices in both directions, so a border that two paths share stays
 * shared. */
static zs_status flatten(zs_overlay *overlay, zs_curve curve, double tolerance) {
    const double error = 0.75 * fmax(distance_to_chord(&curve, 1), distance_to_chord(&curve, 2));
    if (error <= tolerance) {
        if (overlay->edges.count >= ZS_MOST_OUTLINE_EDGES) return too_many_edges();
        return zs_overlay_add(overlay, curve.at[0], curve.at[3], curve.path);
    }
    for (int left = (int)fmin(floor(sqrt(error / tolerance)) + 1, 1024); left > 1; left--)
        ZS_TRY(flatten(overlay, cut_off(&curve, 1.0 / left), tolerance));
    return flatten(overlay, curve, tolerance);
}

/* The grid has a power of ten as its step, so that coordinates of a few decimals stay as they are. It covers
 * layer 0 alone, since a clip may be far larger. */
static zs_status choose_grid(zs_overlay *overlay, const zs_drawing *d, double tolerance) {
    zs_xy lo = {INFINITY, INFINITY}, hi = {-INFINITY, -INFINITY};
    for (const zs_curve *curve = d->curves.items; curve < d->curves.items + d->curves.count; curve++)
        for (const zs_xy *p = curve->at; p < curve->at + 4 && !d->paths.items[curve->path].layer; p++) {
            lo = (zs_xy){fmin(lo.x, p->x), fmin(lo.y, p->y)};
            hi = (zs_xy){fmax(hi.x, p->x), fmax(hi.y, p->y)};
        }
    const double side = fmax(hi.x - lo.x, hi.y - lo.y);
    if (!(side > 1e-20)) return ZS_FAIL(ZS_BAD_INPUT, "the outline has no area");
    overlay->scale = 1;
    while (side * overlay->scale < ZS_OVERLAY_SIDE / 10.0) overlay->scale *= 10;
    while (side * overlay->scale > ZS_OVERLAY_SIDE) overlay->scale /= 10;
    overlay->origin = (zs_xy){rint(lo.x * overlay->scale), rint(lo.y * overlay->scale)};
    if (fmax(fabs(overlay->origin.x), fabs(overlay->origin.y)) > 1e4 * ZS_OVERLAY_SIDE)
        return ZS_FAIL(ZS_LIMIT, "the outline is too small for its distance from the origin");
    if (!(tolerance * overlay->scale > 9.9))
        return ZS_FAIL(ZS_LIMIT, "the outline is %g across, which is too much for details of %g", side,
                       tolerance);
    return ZS_OK;
}

/* The grid's step is at most a tenth of the tolerance, and arcs take a twentieth. */
zs_status zs_drawing_fill(zs_data **out, const zs_drawing *d, double tolerance) {
    ZS_TRY(d->status);
    zs_overlay overlay = {.paths = d->paths.items, .path_count = d->paths.count};
    zs_status status = choose_grid(&overlay, d, tolerance);
    for (uint32_t i = 0; i < d->curves.count && status == ZS_OK; i++)
        status = flatten(&overlay, d->curves.items[i], 0.8 * tolerance);
    if (status == ZS_OK) status = zs_overlay_outline(out, &overlay);
    free(overlay.edges.items);
    return status;
}

void zs_drawing_release(zs_drawing *d) {
    free(d->paths.items);
    free(d->curves.items);
}
