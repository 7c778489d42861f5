/* Draws a solution on a plane. It uses a plot's page, and the colour bar is a second, narrow page. */
#include <string.h>

#include "base/fpenv.h"
#include "base/heartbeat.h"
#include "base/utf8.h"
#include "render/plot/page.h"
#include "solver/solution.h"

enum { MOST_LINES = 1000, LEAST_WIDTH = 240, LEAST_HEIGHT = 180 };

/* Lengths in the page's unit. */
enum { BAR_ROOM = 130, BAR_WIDTH = 22, BAR_MARGIN = 26 };

typedef struct slice_pixel {
    double value;   /* NaN outside the solid */
    float slope;    /* the change of the value per pixel, divided by the solution's range */
    float coverage; /* how much of the pixel is in the solid */
} slice_pixel;

/* The solution, sampled at pixels. Coordinates run right and down from the box's top left corner. */
typedef struct slice_view {
    zs_solution *solution;
    zs_slice_options options;
    int axes[2]; /* the model's axes that point right and up */
    zs_area area;
    slice_pixel *pixels;
    double least, greatest;
} slice_view;

/* The signed length of a pixel in the model's units: rightward for k = 0, and downward for k = 1. */
static double pixel_step(const slice_view *slice, int k) {
    const zs_solution_info *info = &slice->solution->info;
    return (info->hi[slice->axes[k]] - info->lo[slice->axes[k]]) /
           (k ? -slice->area.height : slice->area.width);
}

static void model_point(const slice_view *slice, double x, double y, double *point) {
    const zs_solution_info *info = &slice->solution->info;
    if (info->dimension == 3) point[slice->options.axis] = slice->options.at;
    point[slice->axes[0]] = info->lo[slice->axes[0]] + x * pixel_step(slice, 0);
    point[slice->axes[1]] = info->hi[slice->axes[1]] + y * pixel_step(slice, 1);
}

static zs_status check_options(slice_view *slice, const zs_slice_options *given) {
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
static int lay_out(slice_view *slice, zs_plot *plot, zs_page *page) {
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
static zs_status sample_row(slice_view *slice, int y, double *scratch) {
    const zs_solution *solution = slice->solution;
    const zs_solution_info *info = &solution->info;
    const size_t each = (size_t)info->dimension, count = 4 * (size_t)slice->area.width;
    const int across = slice->options.axis;
    double *f = scratch, *points = scratch + count;
    for (size_t i = 0; i < count; i++) {
        model_point(slice, ((double)i + 0.5) / 4, y + ((double)(i * 3 % 4) + 0.5) / 4, points + i * each);
        if (each == 3)
            points[i * each + across] +=
                (slice->options.at < info->hi[across] ? 1e-6 : -1e-6) * info->spacing[across];
    }
    ZS_TRY(zs_engine_evaluate_solid(solution->shape, points, count, f));
    for (int x = 0; x < slice->area.width; x++, f += 4) {
        slice_pixel *pixel = &slice->pixels[(size_t)y * (size_t)slice->area.width + (size_t)x];
        *pixel = (slice_pixel){NAN, 0, (float)((f[0] < 0) + (f[1] < 0) + (f[2] < 0) + (f[3] < 0)) / 4};
        double point[3] = {0}, gradient[3] = {0};
        model_point(slice, x + 0.5, y + 0.5, point);
        if (pixel->coverage > 0) pixel->value = zs_solution_at(solution, point, gradient);
        if (isnan(pixel->value)) pixel->coverage = 0;
        const double slope = hypot(gradient[slice->axes[0]] * pixel_step(slice, 0),
                                   gradient[slice->axes[1]] * pixel_step(slice, 1));
        pixel->slope = (float)(slope / (info->greatest - info->least));
        if (pixel->coverage == 1 || (pixel->coverage > 0 && slice->least > slice->greatest)) {
            slice->least = fmin(slice->least, pixel->value);
            slice->greatest = fmax(slice->greatest, pixel->value);
        }
    }
    return zs_heartbeat();
}

static zs_status sample(slice_view *slice) {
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

/* ---- Evenly spaced streamlines, after Jobard and Lefer (1997): a line starts where no other is near, and
 * ends where it comes too close to one. ---- */

#define STEP 0.6 /* pixels */
enum { FREE, NEAR, TOO_CLOSE };

typedef struct point2 {
    double x, y;
} point2;

typedef struct tracer {
    const slice_view *slice;
    double spacing;
    uint8_t *crowding; /* of each pixel */
    ZS_ARRAY(point2) line;
} tracer;

static bool is_open(const tracer *t, point2 at, uint8_t most) {
    const zs_area area = t->slice->area;
    if (!(at.x >= 0 && at.x < area.width && at.y >= 0 && at.y < area.height)) return false;
    const size_t pixel = (size_t)at.y * (size_t)area.width + (size_t)at.x;
    return t->slice->pixels[pixel].coverage >= 0.5 && t->crowding[pixel] <= most;
}

/* A step along the gradient; NaN where there is none. */
static point2 step_at(const slice_view *slice, point2 at, double length) {
    double point[3] = {0}, gradient[3];
    model_point(slice, at.x, at.y, point);
    zs_solution_at(slice->solution, point, gradient);
    const point2 along = {gradient[slice->axes[0]] / pixel_step(slice, 0),
                          gradient[slice->axes[1]] / pixel_step(slice, 1)};
    const double scale = length / hypot(along.x, along.y);
    return (point2){along.x * scale, along.y * scale};
}

static zs_status follow(tracer *t, point2 at, double length) {
    point2 before = {0, 0};
    for (int left = 8 * (t->slice->area.width + t->slice->area.height); left && is_open(t, at, NEAR);
         left--) {
        ZS_TRY(ZS_PUSH(t->line, at));
        const point2 half = step_at(t->slice, at, length / 2),
                     step = step_at(t->slice, (point2){at.x + half.x, at.y + half.y}, length);
        if (!(step.x * before.x + step.y * before.y >= 0 && step.x * half.x + step.y * half.y > 0)) break;
        at = (point2){at.x + step.x, at.y + step.y};
        before = step;
    }
    return ZS_OK;
}

static void crowd_around(tracer *t, point2 at) {
    const zs_area area = t->slice->area;
    const double near = 0.9 * t->spacing, close = 0.2 * t->spacing;
    for (int y = (int)fmax(at.y - near, 0); y < (int)fmin(at.y + near + 1, area.height); y++)
        for (int x = (int)fmax(at.x - near, 0); x < (int)fmin(at.x + near + 1, area.width); x++) {
            const double dx = x + 0.5 - at.x, dy = y + 0.5 - at.y, square = dx * dx + dy * dy;
            const uint8_t level = square < close * close ? TOO_CLOSE : square < near * near ? NEAR : FREE;
            uint8_t *crowding = &t->crowding[(size_t)y * (size_t)area.width + (size_t)x];
            if (level > *crowding) *crowding = level;
        }
}

static zs_status try_seed(tracer *t, point2 seed, zs_figure *figure) {
    if (!is_open(t, seed, FREE)) return ZS_OK;
    t->line.count = 0;
    ZS_TRY(follow(t, seed, STEP));
    ZS_TRY(follow(t, seed, -STEP));
    const uint32_t stride = 1 + (uint32_t)(0.1 * t->spacing / STEP);
    for (uint32_t i = 0; i < t->line.count && t->line.count > 8; i++) {
        const double x = t->slice->area.left + t->line.items[i].x,
                     y = t->slice->area.top + t->line.items[i].y;
        zs_figure_rectangle(figure, x, y, x, y);
        if (i % stride == 0) crowd_around(t, t->line.items[i]);
    }
    return zs_heartbeat();
}

/* Adds them to the layer that was begun last. */
static zs_status add_streamlines(const slice_view *slice, zs_figure *figure) {
    const zs_area area = slice->area;
    const int rows = (int)fmin(slice->options.streamlines, area.height / 4.0);
    if (!rows) return ZS_OK;
    tracer t = {slice, (double)area.height / rows,
                .crowding = calloc((size_t)area.width, (size_t)area.height)};
    zs_status status = t.crowding ? ZS_OK : ZS_FAIL_MEMORY();
    /* The left edge is seeded first and evenly, and then the gaps that are left. */
    for (int column = 0; column * t.spacing / 4 < area.width; column++)
        for (int row = 0, parts = column ? 4 * rows : rows; row < parts && status == ZS_OK; row++)
            status = try_seed(&t, (point2){0.5 + column * t.spacing / 4, (row + 0.5) * area.height / parts},
                              figure);
    free(t.crowding);
    free(t.line.items);
    return status;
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
static void paint_box(const slice_view *slice, const zs_picture *picture, uint8_t *pixels, double unit) {
    const zs_solution_info *info = &slice->solution->info;
    const double range = slice->greatest - slice->least,
                 interval = slice->options.isolines ? round_interval(range / slice->options.isolines) : 0;
    const slice_pixel *pixel = slice->pixels;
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

static void add_bar(zs_figure *figure, const slice_view *slice, const zs_page *page) {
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
    zs_page_add_annotations(figure, &bar, &(zs_plot){.title = ""});
}

static zs_status draw(slice_view *slice, zs_figure *figure) {
    zs_solution *solution = slice->solution;
    zs_plot plot;
    zs_page page;
    const int width = lay_out(slice, &plot, &page);
    *figure = (zs_figure){.width = width, .height = page.height, .area = page.area};
    ZS_TRY(sample(slice));
    zs_figure_begin(figure, ZS_STYLE_STROKE, (zs_colour){0, 0, 0}, 0.7 * page.unit, true);
    ZS_TRY(add_streamlines(slice, figure));
    zs_page_add_annotations(figure, &page, &plot);
    add_bar(figure, slice, &page);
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
    slice_view slice = {solution, zs_default_slice_options(), .least = INFINITY, .greatest = -INFINITY};
    zs_figure figure = {0};
    ZS_TRY(check_options(&slice, options));
    const zs_status status = draw(&slice, &figure);
    zs_figure_release(&figure);
    free(slice.pixels);
    if (status == ZS_OK) *picture = &solution->picture;
    return status;
}
