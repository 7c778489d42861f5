/* Contours as SVG 1.1. The page is the box at its true size. SVG's y runs down, so points are measured from
 * the box's top left corner, which leaves no transform for a cutter's software to get wrong. */
#include <math.h>

#include "base/caption.h"
#include "base/svg.h"
#include "meshing/contour/tracer.h"
#include "meshing/write/write.h"

/* SVG has no microns, metres or feet, so a length becomes `times` / `over` of the unit `name`. */
static const struct page_unit {
    const char *name;
    double times, over;
    double hairline; /* A thousandth of an inch, the widest line that some cutters will cut. */
} page_units[] = {[ZS_UNITS_MILLIMETRE] = {"mm", 1, 1, 0.0254},  [ZS_UNITS_MICRON] = {"mm", 1, 1000, 25.4},
                  [ZS_UNITS_CENTIMETRE] = {"cm", 1, 1, 0.00254}, [ZS_UNITS_METRE] = {"mm", 1000, 1, 2.54e-5},
                  [ZS_UNITS_INCH] = {"in", 1, 1, 0.001},         [ZS_UNITS_FOOT] = {"in", 12, 1, 0.001 / 12}};

static void put_number(zs_output *file, const char *before, double value, const char *after) {
    zs_output_advance(file,
                      zs_put_text(zs_put_double(zs_put_text(zs_output_room(file), before), value), after));
}

/* A vertex takes two numbers, and at most a letter before them, a comma, a Z and the end of its line. */
enum { PATH_VERTICES = ZS_SVG_PATH_BYTES / (2 * ZS_NUMBER_TEXT + 4) };

#define FILL_COLOUR "silver"

typedef struct drawing {
    zs_svg svg;
    const zs_contour *contour;
    double stroke_width;
} drawing;

/* Writes `count` vertices from vertex `start` on, wrapping around if need be. Only a whole loop is closed. */
static zs_status put_run(const drawing *d, double (*vertices)[2], zs_polyline line, uint64_t start,
                         uint64_t count) {
    const zs_contour_info *info = &d->contour->info;
    const bool closes = line.closed && count == line.count;
    for (uint64_t i = 0; i < count; i++) {
        const double *p = vertices[line.first + (start + i) % line.count];
        put_number(d->svg.file, i == 0 ? "M" : i == 1 ? "L" : "", p[0] - info->lo[0], ",");
        put_number(d->svg.file, "", info->hi[1] - p[1], closes && i + 1 == count ? "Z\n" : "\n");
    }
    return zs_output_status(d->svg.file);
}

static void begin_outlines(const drawing *d, const char *fill) {
    zs_output_text(d->svg.file,
                   "<path fill=\"%s\" fill-rule=\"evenodd\" stroke=\"black\" stroke-linejoin=\"round\"",
                   fill);
    put_number(d->svg.file, " stroke-width=\"", d->stroke_width, "\" d=\"");
}

/* Packs the polylines into as few paths as keep each whole. One that is too long for any path is written as
 * runs, each of which starts where the one before ends. */
static zs_status put_outlines(drawing *d, const char *fill) {
    const zs_contour *contour = d->contour;
    uint64_t room = PATH_VERTICES;
    begin_outlines(d, fill);
    for (uint32_t i = 0; i < contour->polylines.count; i++) {
        const zs_polyline line = contour->polylines.items[i];
        const uint64_t length = (uint64_t)line.count + (line.closed && line.count > PATH_VERTICES);
        for (uint64_t start = 0; start + 1 < length; start += PATH_VERTICES - 1) {
            const uint64_t count = length - start < PATH_VERTICES ? length - start : PATH_VERTICES;
            if (count > room) {
                zs_svg_end_path(&d->svg);
                begin_outlines(d, fill);
                room = PATH_VERTICES;
            }
            ZS_TRY(put_run(d, contour->vertices, line, start, count));
            room -= count;
        }
    }
    zs_svg_end_path(&d->svg);
    return ZS_OK;
}

/* ---- Tiles. A region is halved recursively across its longer side. Each loop is clipped to a half by the
 * Sutherland-Hodgman method, which runs along the cut wherever the loop was beyond it. A point in a tile has
 * the same winding number as in the region, so either fill rule gives what it gave before. A tile's loops may
 * overlap along its border, and so are good only for filling. ---- */

/* Closed loops, and the region that they enclose. */
typedef struct loop_set {
    double (*vertices)[2];
    const zs_polyline *loops;
    uint32_t vertex_count, loop_count;
} loop_set;

typedef struct vertex {
    double at[2];
} vertex;

typedef struct clipped {
    ZS_ARRAY(vertex) vertices;
    ZS_ARRAY(zs_polyline) loops;
} clipped;

/* The points whose coordinate along an axis is at most, or at least, that of a cut. */
typedef struct half_plane {
    int axis;
    double cut;
    bool is_high;
} half_plane;

static bool holds(half_plane half, const double p[2]) {
    return half.is_high ? p[half.axis] >= half.cut : p[half.axis] <= half.cut;
}

/* Both halves compute the same bits for a crossing, so they meet exactly. */
static vertex crossing(half_plane half, const double from[2], const double to[2]) {
    const int axis = half.axis, other = 1 - axis;
    const double fraction = (half.cut - from[axis]) / (to[axis] - from[axis]);
    vertex v;
    v.at[axis] = half.cut;
    v.at[other] = from[other] + fraction * (to[other] - from[other]);
    return v;
}

/* Adds a vertex to the loop that starts at `first`. Runs along a cut are merged, so they do not pile up. */
static zs_status add_vertex(clipped *out, uint32_t first, vertex v) {
    while (out->vertices.count >= first + 2 &&
           zs_are_along_an_axis(out->vertices.items[out->vertices.count - 2].at,
                                out->vertices.items[out->vertices.count - 1].at, v.at))
        out->vertices.count--;
    return ZS_PUSH(out->vertices, v);
}

static zs_status clip_loop(const loop_set *region, zs_polyline loop, half_plane half, clipped *out) {
    const uint32_t first = out->vertices.count;
    const double *from = region->vertices[loop.first + loop.count - 1];
    for (uint32_t i = loop.first; i < loop.first + loop.count; i++) {
        const double *to = region->vertices[i];
        if (holds(half, from) != holds(half, to)) ZS_TRY(add_vertex(out, first, crossing(half, from, to)));
        if (holds(half, to)) ZS_TRY(add_vertex(out, first, (vertex){{to[0], to[1]}}));
        from = to;
    }
    const zs_polyline kept = {first, out->vertices.count - first, true};
    if (kept.count >= 3) return ZS_PUSH(out->loops, kept);
    out->vertices.count = first;
    return ZS_OK;
}

static half_plane low_half(const loop_set *region) {
    double lo[2] = {INFINITY, INFINITY}, hi[2] = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < region->vertex_count; i++)
        for (int axis = 0; axis < 2; axis++) {
            lo[axis] = fmin(lo[axis], region->vertices[i][axis]);
            hi[axis] = fmax(hi[axis], region->vertices[i][axis]);
        }
    const int axis = hi[1] - lo[1] > hi[0] - lo[0];
    return (half_plane){axis, (lo[axis] + hi[axis]) / 2, false};
}

/* Without antialiasing, no seam shows where two tiles meet. */
static zs_status put_tile(drawing *d, const loop_set *tile) {
    zs_output_text(d->svg.file, "<path fill=\"" FILL_COLOUR "\" fill-rule=\"evenodd\" stroke=\"none\""
                                " shape-rendering=\"crispEdges\" d=\"");
    for (uint32_t i = 0; i < tile->loop_count; i++)
        ZS_TRY(put_run(d, tile->vertices, tile->loops[i], 0, tile->loops[i].count));
    zs_svg_end_path(&d->svg);
    return ZS_OK;
}

/* Fills the region's part in each tile that is not empty. Each loop that encloses a whole tile leaves a few
 * vertices in it, so PATH_VERTICES must be well above the depth to which loops nest. */
static zs_status put_tiles(drawing *d, const loop_set *region) {
    if (region->vertex_count <= PATH_VERTICES) return region->loop_count ? put_tile(d, region) : ZS_OK;
    half_plane half = low_half(region);
    zs_status status = ZS_OK;
    for (int side = 0; side < 2 && status == ZS_OK; side++) {
        half.is_high = side;
        clipped out = {0};
        for (uint32_t i = 0; i < region->loop_count && status == ZS_OK; i++)
            status = clip_loop(region, region->loops[i], half, &out);
        const loop_set part = {(double(*)[2])out.vertices.items, out.loops.items, out.vertices.count,
                               out.loops.count};
        if (status == ZS_OK) status = put_tiles(d, &part);
        free(out.vertices.items);
        free(out.loops.items);
    }
    return status;
}

/* ---- The page. ---- */

/* A hole must be in the same path as the loop around it. Nested loops have opposite directions, so both of
 * SVG's fill rules give the region. A region too large for one path is filled tile by tile, under outlines
 * that have no fill. An open contour has no inside to fill. */
static zs_status put_paths(drawing *d) {
    const zs_contour *contour = d->contour;
    if (contour->info.open) return put_outlines(d, "none");
    if (contour->info.vertices <= PATH_VERTICES) return put_outlines(d, FILL_COLOUR);
    const loop_set region = {contour->vertices, contour->polylines.items, (uint32_t)contour->info.vertices,
                             contour->polylines.count};
    ZS_TRY(put_tiles(d, &region));
    return put_outlines(d, "none");
}

zs_status zs_contour_write_svg(const zs_contour *contour, zs_output *file, const zs_write_options *options) {
    const zs_contour_info *info = zs_contour_get_info(contour);
    const struct page_unit *unit = &page_units[options->units];
    const double width = info->hi[0] - info->lo[0], height = info->hi[1] - info->lo[1],
                 size = fmax(width, height);
    if (!isfinite(size * unit->times)) return ZS_FAIL(ZS_LIMIT, "the box is too large for a page of SVG");
    zs_output_text(file, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                         "<svg xmlns=\"http://www.w3.org/2000/svg\" version=\"1.1\"");
    put_number(file, " width=\"", width * unit->times / unit->over, unit->name);
    put_number(file, "\" height=\"", height * unit->times / unit->over, unit->name);
    put_number(file, "\" viewBox=\"0 0 ", width, " ");
    put_number(file, "", height, "\">\n");
    zs_output_text(file, "<title>%s</title>\n",
                   zs_caption_within("contour", info->tolerance, info->level, info->rounding).text);
    /* The lines of an open contour have no fill, so they must be wide enough to see. */
    drawing d = {{file, 0}, contour, info->open ? size / 500 : fmin(unit->hairline, size / 1000)};
    if (info->polylines) ZS_TRY(put_paths(&d));
    zs_output_text(file, "</svg>\n");
    return ZS_OK;
}
