/* Contours as SVG 1.1. The page is the box at its true size. SVG's y runs down, so points are measured from
 * the box's top left corner, which leaves no transform for a cutter's software to get wrong. */
#include <math.h>

#include "base/caption.h"
#include "base/error.h"
#include "base/svg.h"
#include "meshing/write/tiles.h"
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

/* Without antialiasing, no seam shows where two tiles meet. */
static zs_status put_tile(const zs_loops *tile, void *user) {
    drawing *d = user;
    zs_output_text(d->svg.file, "<path fill=\"" FILL_COLOUR "\" fill-rule=\"evenodd\" stroke=\"none\""
                                " shape-rendering=\"crispEdges\" d=\"");
    for (uint32_t i = 0; i < tile->loop_count; i++)
        ZS_TRY(put_run(d, tile->vertices, tile->loops[i], 0, tile->loops[i].count));
    zs_svg_end_path(&d->svg);
    return ZS_OK;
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

/* A hole must be in the same path as the loop around it. Nested loops have opposite directions, so both of
 * SVG's fill rules give the region. A region too large for one path is filled tile by tile, under outlines
 * that have no fill. An open contour has no inside to fill. */
static zs_status put_paths(drawing *d) {
    const zs_contour *contour = d->contour;
    if (contour->info.open) return put_outlines(d, "none");
    if (contour->info.vertices <= PATH_VERTICES) return put_outlines(d, FILL_COLOUR);
    const zs_loops region = {contour->vertices, contour->polylines.items, (uint32_t)contour->info.vertices,
                             contour->polylines.count};
    ZS_TRY(zs_visit_tiles(&region, PATH_VERTICES, put_tile, d));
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
    zs_output_text(file, "<title>%s</title>\n", zs_caption_of("contour", info->level, info->rounding).text);
    /* The lines of an open contour have no fill, so they must be wide enough to see. */
    drawing d = {{file, 0}, contour, info->open ? size / 500 : fmin(unit->hairline, size / 1000)};
    if (info->polylines) ZS_TRY(put_paths(&d));
    zs_output_text(file, "</svg>\n");
    return ZS_OK;
}
