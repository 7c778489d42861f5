/* Draws a solution on a plane. It uses a plot's page, and the colour bar is a second, narrow page. */
#include "solver/output/slice.h"

#include <string.h>

#include "base/fpenv.h"
#include "base/heartbeat.h"
#include "base/utf8.h"
#include "render/plot/page.h"

enum { MOST_LINES = 1000, LEAST_WIDTH = 240, LEAST_HEIGHT = 180 };

/* Lengths in the page's unit. */
enum { BAR_ROOM = 130, BAR_WIDTH = 22, BAR_MARGIN = 26 };

static zs_status check_options(zs_slice_view *slice, const zs_slice_options *given) {
    zs_slice_options *o = &slice->options;
    const zs_solution_info *info = &slice->solution->info;
    ZS_TAKE_OPTIONS(o, given, zs_slice_options);
    if (o->axis < 0 || o->axis > 2)
        return ZS_FAIL(ZS_BAD_INPUT, "a slice's axis is 0, 1 or 2, not %d", o->axis);
    if (info->dimension == 2 && (o->axis != 2 || !isnan(o->at)))
        return ZS_FAIL(ZS_BAD_INPUT, "the solution is 2D, so it is drawn whole and has no slices");
    if (isnan(o->at)) o->at = 0.5 * info->lo[o->axis] + 0.5 * info->hi[o->axis];
    if (o->at < info->lo[o->axis] || o->at > info->hi[o->axis])
        return ZS_FAIL(ZS_BAD_INPUT, "the slice %c = %g is outside the box, which reaches from %g to %g",
                       'x' + o->axis, o->at, info->lo[o->axis], info->hi[o->axis]);
    if (o->isolines < 0 || o->isolines > MOST_LINES || o->streamlines < 0 || o->streamlines > MOST_LINES)
        return ZS_FAIL(ZS_BAD_INPUT, "a slice has from 0 to %d isolines and streamlines", MOST_LINES);
    if ((o->width || o->height) && (o->width < LEAST_WIDTH || o->height < LEAST_HEIGHT ||
                                    o->width > ZS_MOST_PIXELS_A_SIDE || o->height > ZS_MOST_PIXELS_A_SIDE))
        return ZS_FAIL(ZS_BAD_INPUT, "a slice has from %dx%d to %dx%d pixels, not %dx%d", LEAST_WIDTH,
                       LEAST_HEIGHT, ZS_MOST_PIXELS_A_SIDE, ZS_MOST_PIXELS_A_SIDE, o->width, o->height);
    for (const char *at = o->title; at && *at;)
        if (zs_utf8_next(&at) < ' ' || at - o->title >= ZS_PLOT_TITLE)
            return ZS_FAIL(ZS_BAD_INPUT, "the title must be one line of UTF-8, of at most %d bytes",
                           ZS_PLOT_TITLE - 1);
    slice->axes[0] = o->axis == 0;
    slice->axes[1] = o->axis == 2 ? 1 : 2;
    return zs_font_check();
}

/* Returns the picture's width. */
static int lay_out(zs_slice_view *slice, zs_plot *plot, zs_page *page) {
    const zs_solution_info *info = &slice->solution->info;
    const zs_slice_options *o = &slice->options;
    const int bar =
        o->width ? (int)(o->width * (double)BAR_ROOM / (BAR_ROOM + ZS_PLOT_WIDTH)) + 30 : BAR_ROOM;
    *plot = (zs_plot){.info.mode = ZS_PLOT_CURVE, .dimension = 2, .rigorous = true};
    plot->options.width = o->width ? o->width - bar : 0;
    plot->options.height = o->height;
    for (int k = 0; k < 2; k++) {
        plot->info.lo[k] = info->lo[slice->axes[k]];
        plot->info.hi[k] = info->hi[slice->axes[k]];
        plot->side[k] = plot->info.hi[k] - plot->info.lo[k];
    }
    if (o->title)
        (void)snprintf(plot->title, sizeof plot->title, "%s", o->title);
    else if (info->dimension == 3)
        (void)snprintf(plot->title, sizeof plot->title, "u at %c = %g", 'x' + o->axis, o->at);
    zs_page_lay_out(page, plot);
    for (int k = 0; k < 2; k++) {
        char *name = strchr(page->ticks[k].title, 'x' + k);
        if (name) *name = (char)('x' + slice->axes[k]);
    }
    slice->area = page->area;
    return page->width + bar;
}

/* ---- The values. ---- */

/* The solid's outline comes from f itself, at four points of each pixel. */
static zs_status sample_row(zs_slice_view *slice, int y, double *scratch) {
    const zs_solution *solution = slice->solution;
    const zs_solution_info *info = &solution->info;
    const size_t each = (size_t)info->dimension, count = 4 * (size_t)slice->area.width;
    const int across = slice->options.axis;
    double *f = scratch, *points = scratch + count;
    for (size_t i = 0; i < count; i++) {
        zs_slice_point(slice, ((double)i + 0.5) / 4, y + ((double)(i * 3 % 4) + 0.5) / 4, points + i * each);
        if (each == 3)
            points[i * each + across] +=
                (slice->options.at < info->hi[across] ? 1e-6 : -1e-6) * info->spacing[across];
    }
    ZS_TRY(zs_engine_evaluate_solid(solution->shape, points, count, f));
    for (int x = 0; x < slice->area.width; x++, f += 4) {
        zs_slice_pixel *pixel = &slice->pixels[(size_t)y * (size_t)slice->area.width + (size_t)x];
        *pixel = (zs_slice_pixel){NAN, 0, (float)((f[0] < 0) + (f[1] < 0) + (f[2] < 0) + (f[3] < 0)) / 4};
        double point[3] = {0}, gradient[3] = {0};
        zs_slice_point(slice, x + 0.5, y + 0.5, point);
        if (pixel->coverage > 0) pixel->value = zs_solution_at(solution, point, gradient);
        if (isnan(pixel->value)) pixel->coverage = 0;
        const double slope = hypot(gradient[slice->axes[0]] * zs_slice_step(slice, 0),
                                   gradient[slice->axes[1]] * zs_slice_step(slice, 1));
        pixel->slope = (float)(slope / (info->greatest - info->least));
        if (pixel->coverage == 1 || (pixel->coverage > 0 && slice->least > slice->greatest)) {
            slice->least = fmin(slice->least, pixel->value);
            slice->greatest = fmax(slice->greatest, pixel->value);
        }
    }
    return zs_heartbeat();
}

static zs_status sample(zs_slice_view *slice) {
    ZS_TRY(zs_solution_fetch(slice->solution));
    slice->pixels =
        zs_host_allocate((size_t)slice->area.width * (size_t)slice->area.height * sizeof *slice->pixels);
    double *scratch = calloc(16 * (size_t)slice->area.width, sizeof *scratch);
    zs_status status = slice->pixels && scratch ? ZS_OK : ZS_FAIL_MEMORY();
    for (int y = 0; y < slice->area.height && status == ZS_OK; y++) status = sample_row(slice, y, scratch);
    free(scratch);
    ZS_TRY(status);
    if (slice->least > slice->greatest && slice->solution->info.dimension == 2)
        return ZS_FAIL(ZS_BAD_INPUT, "the solid is too small to be seen in the picture");
    if (slice->least > slice->greatest)
        return ZS_FAIL(ZS_BAD_INPUT, "the slice %c = %g misses the solid; choose another",
                       'x' + slice->options.axis, slice->options.at);
    /* A solution that is constant up to the solver's error is drawn as constant. */
    const zs_solution_info *info = &slice->solution->info;
    const double size = fmax(fabs(info->least), fabs(info->greatest));
    if (slice->greatest - slice->least <= 1e-6 * size) {
        slice->least -= size > 0 ? size / 100 : 1;
        slice->greatest += size > 0 ? size / 100 : 1;
        slice->options.isolines = slice->options.streamlines = 0;
    }
    return ZS_OK;
}

/* ---- The colours. ---- */

/* The colours grow steadily lighter, so that they can also be read in grey. */
static void colour_of(double part, double colour[3]) {
    static const double stops[][3] = {{28, 24, 84},   {74, 42, 146},  {150, 54, 150},
                                      {216, 82, 108}, {246, 140, 62}, {250, 218, 84}};
    enum { LAST = sizeof stops / sizeof *stops - 1 };
    const double along = fmin(fmax(part, 0), 1) * LAST;
    const int low = (int)fmin(along, LAST - 1);
    for (int k = 0; k < 3; k++)
        colour[k] = stops[low][k] + (along - low) * (stops[low + 1][k] - stops[low][k]);
}

/* Rounds to 1, 2 or 5 times a power of ten. */
static double round_interval(double wanted) {
    const double power = pow(10, floor(log10(wanted))), digit = wanted / power;
    return power * (digit < 1.42 ? 1 : digit < 3.2 ? 2 : digit < 7.1 ? 5 : 10);
}

/* Colours the box. The figure has drawn the streamlines there black on white; they and the isolines become
 * white on colour. */
static void paint_box(const zs_slice_view *slice, const zs_picture *picture, uint8_t *pixels, double unit) {
    const zs_solution_info *info = &slice->solution->info;
    const double range = slice->greatest - slice->least,
                 interval = slice->options.isolines ? round_interval(range / slice->options.isolines) : 0;
    const zs_slice_pixel *pixel = slice->pixels;
    for (int y = 0; y < slice->area.height; y++)
        for (int x = 0; x < slice->area.width; x++, pixel++) {
            uint8_t *rgb = pixels + 3 * ((size_t)(slice->area.top + y) * (size_t)picture->width +
                                         (size_t)(slice->area.left + x));
            double colour[3], light = 1 - rgb[0] / 255.0;
            colour_of((pixel->value - slice->least) / range, colour);
            const double slope = pixel->slope * (info->greatest - info->least);
            if (interval > 0 && pixel->coverage > 0 && slope > 1e-5 * interval && slope < interval / 2) {
                const double pixels_away = fabs(remainder(pixel->value, interval)) / slope;
                light = fmax(light, 0.4 * fmin(0.5 + 0.55 * unit - pixels_away, 1));
            }
            for (int k = 0; k < 3; k++)
                rgb[k] = (uint8_t)lround(255 - (255 - colour[k]) * (1 - light) * pixel->coverage);
        }
}

static void add_bar(zs_figure *figure, const zs_slice_view *slice, const zs_page *page, const zs_plot *plot) {
    zs_page bar = {figure->width, figure->height, page->area, .unit = page->unit};
    zs_ticks_choose(&bar.ticks[1], "u", slice->least, slice->greatest - slice->least,
                    (int)fmin(fmax(bar.area.height / (60 * bar.unit), 2), ZS_MOST_STEPS));
    bar.label_width = zs_widest_label(&bar.ticks[1], bar.unit);
    bar.area.width = (int)(BAR_WIDTH * bar.unit);
    bar.area.left = (int)fmin(page->area.left + page->area.width + bar.label_width + 76 * bar.unit,
                              figure->width - bar.area.width - BAR_MARGIN * bar.unit / 4);
    for (int y = 0; y < bar.area.height; y++) {
        double colour[3];
        colour_of(1 - (y + 0.5) / bar.area.height, colour);
        zs_figure_begin(figure, ZS_STYLE_FILL,
                        (zs_colour){(uint8_t)colour[0], (uint8_t)colour[1], (uint8_t)colour[2]}, 0, false);
        zs_figure_rectangle(figure, bar.area.left, bar.area.top + y, bar.area.left + bar.area.width,
                            bar.area.top + y + 1);
    }
    zs_plot untitled = *plot;
    untitled.title[0] = '\0';
    zs_page_add_annotations(figure, &bar, &untitled);
}

static zs_status draw(zs_slice_view *slice, zs_figure *figure) {
    zs_solution *solution = slice->solution;
    zs_plot plot;
    zs_page page;
    figure->width = lay_out(slice, &plot, &page);
    figure->height = page.height;
    figure->area = page.area;
    ZS_TRY(sample(slice));
    zs_figure_begin(figure, ZS_STYLE_STROKE, (zs_colour){0, 0, 0}, 0.7 * page.unit, true);
    ZS_TRY(zs_slice_add_streamlines(slice, figure));
    zs_page_add_annotations(figure, &page, &plot);
    add_bar(figure, slice, &page, &plot);
    ZS_TRY(figure->status);
    uint8_t *pixels = zs_host_allocate(3 * (size_t)figure->width * (size_t)figure->height);
    if (!pixels) return ZS_FAIL_MEMORY();
    free((void *)solution->picture.pixels);
    solution->picture = (zs_picture){figure->width, figure->height, pixels, solution->caption.text};
    ZS_TRY(zs_figure_draw(figure, pixels));
    paint_box(slice, &solution->picture, pixels, page.unit);
    return ZS_OK;
}

zs_status zs_solution_draw(zs_solution *solution, const zs_slice_options *options,
                           const zs_picture **picture) {
    if (picture) *picture = NULL;
    if (!solution || !picture) return ZS_FAIL(ZS_BAD_INPUT, "zs_solution_draw was given NULL");
    ZS_FPENV_SCOPE;
    zs_slice_view slice = {solution, zs_default_slice_options(), .least = INFINITY, .greatest = -INFINITY};
    zs_figure figure = {0};
    ZS_TRY(check_options(&slice, options));
    const zs_status status = draw(&slice, &figure);
    zs_figure_release(&figure);
    free(slice.pixels);
    if (status == ZS_OK) *picture = &solution->picture;
    return status;
}
