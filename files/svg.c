/* Contours as SVG 1.1. The page is the box at its true size. SVG's y runs down, so points are measured from
 * the box's top left corner, which leaves no transform for a cutter's software to get wrong. */
#include <math.h>

#include "base/caption.h"
#include "base/error.h"
#include "files/write.h"

/* SVG has no microns, metres or feet. */
static const struct page_unit {
    const char *name;
    double times, over;
} page_units[] = {[ZS_UNITS_MILLIMETRE] = {"mm", 1, 1}, [ZS_UNITS_MICRON] = {"mm", 1, 1000},
                  [ZS_UNITS_CENTIMETRE] = {"cm", 1, 1}, [ZS_UNITS_METRE] = {"mm", 1000, 1},
                  [ZS_UNITS_INCH] = {"in", 1, 1},       [ZS_UNITS_FOOT] = {"in", 12, 1}};

/* A thousandth of an inch, the widest line that some cutters will cut, in each of the units. */
static const double hairlines[] = {
    [ZS_UNITS_MILLIMETRE] = 0.0254, [ZS_UNITS_MICRON] = 25.4, [ZS_UNITS_CENTIMETRE] = 0.00254,
    [ZS_UNITS_METRE] = 2.54e-5,     [ZS_UNITS_INCH] = 0.001,  [ZS_UNITS_FOOT] = 0.001 / 12};

static void put_number(zs_output *file, const char *before, double value, const char *after) {
    zs_output_advance(file,
                      zs_put_text(zs_put_double(zs_put_text(zs_output_room(file), before), value), after));
}

static zs_status put_polyline(zs_output *file, const zs_contour *contour, uint64_t index) {
    const zs_contour_info *info = zs_contour_get_info(contour);
    uint64_t count;
    bool closed;
    const double *p = zs_contour_polyline(contour, index, &count, &closed);
    for (uint64_t i = 0; i < count; i++, p += 2) {
        put_number(file, i == 0 ? "M" : i == 1 ? "L" : "", p[0] - info->lo[0], ",");
        put_number(file, "", info->hi[1] - p[1], closed && i + 1 == count ? "Z\n" : "\n");
    }
    return zs_output_status(file);
}

/* A hole is a hole only in the same path as its part. Loops nest with opposite directions, so both of SVG's
 * fill rules give the region. Without its caps it has no inside to fill, and the lines must be wide enough to
 * see. */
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
    put_number(file, "\" viewBox=\"0 0 ", width, " "), put_number(file, "", height, "\">\n");
    zs_output_text(file, "<title>%s</title>\n", zs_caption_of("contour", info->level, info->rounding).text);
    if (info->polylines) {
        zs_output_text(file,
                       "<path fill=\"%s\" fill-rule=\"evenodd\" stroke=\"black\" stroke-linejoin=\"round\"",
                       info->open ? "none" : "silver");
        put_number(file, " stroke-width=\"",
                   info->open ? size / 500 : fmin(hairlines[options->units], size / 1000), "\" d=\"");
        for (uint64_t i = 0; i < info->polylines; i++) ZS_TRY(put_polyline(file, contour, i));
        zs_output_text(file, "\"/>\n");
    }
    zs_output_text(file, "</svg>\n");
    return ZS_OK;
}
