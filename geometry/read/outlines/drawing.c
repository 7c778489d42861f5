#include "geometry/read/outlines/drawing.h"

#include "base/heartbeat.h"
#include "geometry/read/outlines/overlay.h"

static zs_status too_many_edges(void) {
    return ZS_FAIL(ZS_LIMIT, "the outline is past the limit of %d edges", ZS_MOST_OUTLINE_EDGES);
}

static zs_status check_point(zs_xy p) {
    return fabs(p.x) < 1e29 && fabs(p.y) < 1e29 ? ZS_OK
                                                : ZS_FAIL(ZS_LIMIT, "a coordinate is past the limit of 1e29");
}

void zs_drawing_begin(zs_drawing *d, zs_filled_path path, const zs_pen *pen, zs_affine transform) {
    zs_drawing_end(d);
    if (d->status == ZS_OK && d->paths.count == ZS_MOST_OUTLINE_EDGES) d->status = too_many_edges();
    if (d->status == ZS_OK && pen) d->status = ZS_PUSH(d->pens, *pen);
    path.pen = pen ? d->pens.count : 0;
    if (d->status == ZS_OK) d->status = ZS_PUSH(d->paths, path);
    d->transform = transform;
    d->start = d->pen = (zs_xy){0, 0};
}

void zs_drawing_move(zs_drawing *d, zs_xy to) {
    zs_drawing_end(d);
    d->start = d->pen = to;
}

void zs_drawing_cubic(zs_drawing *d, zs_xy first, zs_xy second, zs_xy to) {
    zs_curve curve = {{d->pen, first, second, to}, .path = d->paths.count - 1};
    d->pen = to;
    for (zs_xy *p = curve.at; p < curve.at + 4 && d->status == ZS_OK; p++) {
        *p = zs_affine_image(d->transform, *p);
        d->status = check_point(*p);
    }
    if (d->status == ZS_OK)
        d->status = d->curves.count < ZS_MOST_OUTLINE_EDGES ? ZS_PUSH(d->curves, curve) : too_many_edges();
}

void zs_drawing_line(zs_drawing *d, zs_xy to) {
    zs_drawing_cubic(d, d->pen, to, to);
}

void zs_drawing_quadratic(zs_drawing *d, zs_xy control, zs_xy to) {
    zs_drawing_cubic(d, zs_xy_between(d->pen, control, 2.0 / 3), zs_xy_between(to, control, 2.0 / 3), to);
}

/* A cubic for at most an eighth of a turn is within 5 10^-6 of the radius of its arc, and that error falls
 * with the sixth power of the angle. */
void zs_drawing_arc(zs_drawing *d, zs_affine ellipse, double from, double sweep, zs_xy to) {
    const int count = (int)fmin(ceil(fabs(sweep) / M_PI_4 * (1 - 0x1p-30)), 8);
    if (count < 1) zs_drawing_line(d, to);
    for (int i = 0; i < count; i++) {
        const double step = sweep / count, a = from + i * step, b = a + step, arm = 4 * tan(step / 4) / 3;
        const zs_xy u = {cos(a), sin(a)}, v = {cos(b), sin(b)};
        zs_drawing_cubic(d, zs_affine_image(ellipse, (zs_xy){u.x - arm * u.y, u.y + arm * u.x}),
                         zs_affine_image(ellipse, (zs_xy){v.x + arm * v.y, v.y - arm * v.x}),
                         i + 1 < count ? zs_affine_image(ellipse, v) : to);
    }
}

static void end_contour(zs_drawing *d, bool closes) {
    if (d->status != ZS_OK || !d->paths.count) return;
    const bool is_stroked = d->paths.items[d->paths.count - 1].pen;
    const bool is_apart = d->pen.x != d->start.x || d->pen.y != d->start.y;
    /* A stroke of a single point that is closed still has its caps. */
    if (is_stroked ? closes && (is_apart || d->first == d->curves.count) : is_apart)
        zs_drawing_line(d, d->start);
    if (d->first < d->curves.count) {
        d->curves.items[d->curves.count - 1].ends = true;
        d->curves.items[d->curves.count - 1].closes = closes;
    }
    d->first = d->curves.count;
}

void zs_drawing_close(zs_drawing *d) {
    end_contour(d, true);
}

void zs_drawing_end(zs_drawing *d) {
    end_contour(d, false);
}

void zs_drawing_shift(zs_drawing *d, zs_xy by) {
    for (uint32_t i = 0; i < d->curves.count; i++)
        for (zs_xy *p = d->curves.items[i].at; p < d->curves.items[i].at + 4; p++)
            *p = (zs_xy){p->x + by.x, p->y + by.y};
}

static bool is_added(const zs_filled_path *path) {
    return !path->layer && !path->erases;
}

static void include(zs_xy *lo, zs_xy *hi, zs_xy p, zs_xy reach) {
    *lo = (zs_xy){fmin(lo->x, p.x - reach.x), fmin(lo->y, p.y - reach.y)};
    *hi = (zs_xy){fmax(hi->x, p.x + reach.x), fmax(hi->y, p.y + reach.y)};
}

bool zs_drawing_bounds(const zs_drawing *d, zs_xy *lo, zs_xy *hi) {
    *lo = (zs_xy){INFINITY, INFINITY};
    *hi = (zs_xy){-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < d->curves.count; i++) {
        zs_curve rest = d->curves.items[i];
        const zs_filled_path *path = &d->paths.items[rest.path];
        if (!is_added(path)) continue;
        const zs_pen *pen = path->pen ? &d->pens.items[path->pen - 1] : &(zs_pen){0};
        const zs_affine m = pen->transform;
        const zs_xy reach = {pen->width / 2 * hypot(m.a, m.c), pen->width / 2 * hypot(m.b, m.d)};
        include(lo, hi, rest.at[3], reach);
        for (int left = 8; left > 0; left--)
            include(lo, hi, zs_curve_cut_off(&rest, 1.0 / left).at[0], reach);
    }
    return lo->x <= hi->x;
}

bool zs_flat_drawing_step(zs_flat_drawing *flat) {
    if (flat->status == ZS_OK)
        flat->status = ++flat->steps > 8 * (uint64_t)ZS_MOST_OUTLINE_EDGES ? too_many_edges()
                                                                           : zs_heartbeat_at(flat->steps);
    return flat->status == ZS_OK;
}

void zs_flat_drawing_add(zs_flat_drawing *flat, zs_xy from, zs_xy to, uint32_t path) {
    if (flat->status == ZS_OK) flat->status = check_point(to);
    if (flat->status == ZS_OK)
        flat->status = flat->edges.count < ZS_MOST_OUTLINE_EDGES
                           ? ZS_PUSH(flat->edges, ((zs_flat_edge){from, to, path}))
                           : too_many_edges();
}

/* Equal steps give a curve the same vertices in both directions, so a border that two paths share stays
 * shared. A curve that rounding keeps from getting any flatter ends at the limit on depth. */
static void flatten(zs_flat_drawing *flat, zs_curve curve, double tolerance, int depth) {
    if (!zs_flat_drawing_step(flat)) return;
    const double error = zs_curve_chord_error(&curve);
    if (error <= tolerance || depth == 64) {
        zs_flat_drawing_add(flat, curve.at[0], curve.at[3], curve.path);
        return;
    }
    for (int left = zs_curve_parts(error, tolerance); left > 1; left--)
        flatten(flat, zs_curve_cut_off(&curve, 1.0 / left), tolerance, depth + 1);
    flatten(flat, curve, tolerance, depth + 1);
}

static zs_status flatten_all(zs_flat_drawing *flat, const zs_drawing *d, double tolerance) {
    for (uint32_t i = 0, first = 0; i < d->curves.count; i++) {
        const zs_curve *curve = &d->curves.items[i];
        const uint32_t pen = d->paths.items[curve->path].pen;
        if (!pen) flatten(flat, *curve, tolerance, 0);
        if (!curve->ends) continue;
        if (pen)
            zs_stroke_contour(flat, &d->pens.items[pen - 1], d->curves.items + first, i + 1 - first,
                              tolerance);
        first = i + 1;
    }
    return flat->status;
}

/* The grid has a power of ten as its step, so that coordinates of a few decimals stay as they are. It covers
 * just what is added to layer 0, since a clip or a background may be far larger. */
static zs_status choose_grid(zs_overlay *overlay, const zs_flat_drawing *flat, double tolerance) {
    zs_xy lo = {INFINITY, INFINITY}, hi = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < flat->edges.count; i++)
        if (is_added(&overlay->paths[flat->edges.items[i].path]))
            include(&lo, &hi, flat->edges.items[i].to, (zs_xy){0, 0});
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
    zs_flat_drawing flat = {0};
    zs_status status = flatten_all(&flat, d, 0.8 * tolerance);
    if (status == ZS_OK) status = choose_grid(&overlay, &flat, tolerance);
    for (uint32_t i = 0; i < flat.edges.count && status == ZS_OK; i++)
        status = zs_overlay_add(&overlay, flat.edges.items[i].from, flat.edges.items[i].to,
                                flat.edges.items[i].path);
    free(flat.edges.items);
    if (status == ZS_OK) status = zs_overlay_outline(out, &overlay);
    free(overlay.edges.items);
    return status;
}

void zs_drawing_release(zs_drawing *d) {
    free(d->paths.items);
    free(d->curves.items);
    free(d->pens.items);
}
