/* Turns a plot into a picture, or writes it as a PNG or SVG file. */
#include <string.h>

#include "base/fpenv.h"
#include "render/plot/page.h"

/* Returns the raster that is itself the whole picture, or NULL if a figure must be drawn. */
static const zs_raster *raster_alone(const zs_plot *plot) {
    if (!zs_plot_has_pixel_cells(plot) || plot->info.mode == ZS_PLOT_TREE || plot->info.piece_count)
        return NULL;
    return plot->info.mode == ZS_PLOT_GRAPH ? &plot->graph : &plot->signs;
}

static zs_image image_of(const zs_plot *plot, const zs_raster *raster) {
    zs_image image = {raster->count[0], raster->count[1], raster->cells, ZS_ANY_SIGN + 1, {{0}}};
    memset(image.palette, 255, sizeof image.palette);
    const bool signs = plot->info.mode == ZS_PLOT_SIGNS;
    const zs_meaning first = signs                               ? ZS_MEANS_NEGATIVE
                             : plot->info.mode == ZS_PLOT_REGION ? ZS_MEANS_REGION
                                                                 : ZS_MEANS_CURVE;
    for (zs_meaning meaning = first; meaning <= (signs ? ZS_MEANS_UNDEFINED : first); meaning++) {
        const zs_legend_item item = zs_legend_item_of(plot, meaning);
        for (int value = 0; value < image.colours; value++)
            if (item.signs >> value & 1) image.palette[value] = item.fill;
    }
    return image;
}

static zs_status start_picture(zs_plot *plot, int width, int height, uint8_t **pixels) {
    *pixels = zs_host_allocate(3 * (size_t)width * (size_t)height);
    plot->picture = (zs_picture){.width = width, .height = height, .title = plot->caption.text};
    return *pixels ? ZS_OK : ZS_FAIL_MEMORY();
}

static void expand(const zs_image *image, uint8_t *pixels) {
    for (int row = image->height; row-- > 0;)
        for (int column = 0; column < image->width; column++) {
            const zs_colour colour = image->palette[image->pixels[(size_t)row * image->width + column]];
            *pixels++ = colour.red;
            *pixels++ = colour.green;
            *pixels++ = colour.blue;
        }
}

/* The caller frees *pixels, also on failure. */
static zs_status draw(zs_plot *plot, uint8_t **pixels) {
    const zs_raster *raster = raster_alone(plot);
    if (raster) {
        const zs_image image = image_of(plot, raster);
        ZS_TRY(start_picture(plot, image.width, image.height, pixels));
        expand(&image, *pixels);
        return ZS_OK;
    }
    zs_figure figure;
    zs_status status = zs_figure_of_plot(&figure, plot);
    if (status == ZS_OK) status = start_picture(plot, figure.width, figure.height, pixels);
    if (status == ZS_OK) status = zs_figure_draw(&figure, *pixels);
    zs_figure_release(&figure);
    return status;
}

zs_status zs_plot_get_picture(zs_plot *plot, const zs_picture **picture) {
    if (picture) *picture = NULL;
    if (!plot || !picture) return ZS_FAIL(ZS_BAD_INPUT, "zs_plot_get_picture was given NULL");
    ZS_FPENV_SCOPE;
    if (!plot->picture.pixels) {
        uint8_t *pixels = NULL;
        const zs_status status = draw(plot, &pixels);
        if (status != ZS_OK) free(pixels);
        ZS_TRY(status);
        plot->picture.pixels = pixels;
    }
    *picture = &plot->picture;
    return ZS_OK;
}

static zs_status write_png(zs_plot *plot, zs_output *file) {
    const zs_raster *raster = raster_alone(plot);
    if (raster) {
        const zs_image image = image_of(plot, raster);
        return zs_image_write_png(&image, plot->caption.text, file);
    }
    const zs_picture *picture = NULL;
    ZS_TRY(zs_plot_get_picture(plot, &picture));
    return zs_picture_write_png(picture, file);
}

static zs_status write_svg(const zs_plot *plot, zs_output *file) {
    zs_figure figure;
    const zs_status status = zs_figure_of_plot(&figure, plot);
    if (status == ZS_OK) zs_figure_write_svg(&figure, plot->caption.text, file);
    zs_figure_release(&figure);
    return status;
}

static zs_status check_format(const char *path, uint64_t flags) {
    if (!path) return ZS_FAIL(ZS_BAD_INPUT, "the plot's path is NULL");
    if (zs_path_has_extension(path, ".svg")) return ZS_OK;
    if (zs_path_has_extension(path, ".png")) return flags & ZS_PLOT_BARE ? ZS_OK : zs_font_check();
    return ZS_FAIL(ZS_BAD_INPUT, "cannot write %.1500s: the extension must be .png or .svg for a plot", path);
}

zs_status zs_plot_check_output(const char *path, const zs_plot_options *options) {
    zs_plot_options merged = zs_default_plot_options();
    ZS_TAKE_OPTIONS(&merged, options, zs_plot_options);
    ZS_TRY(check_format(path, merged.flags));
    return zs_output_check(path);
}

zs_status zs_plot_write(zs_plot *plot, const char *path) {
    if (!plot) return ZS_FAIL(ZS_BAD_INPUT, "the plot is NULL");
    ZS_TRY(check_format(path, plot->options.flags));
    ZS_FPENV_SCOPE;
    zs_output *file = NULL;
    ZS_TRY(zs_output_open(&file, path, &plot->inputs));
    return zs_output_finish(file, zs_path_has_extension(path, ".svg") ? write_svg(plot, file)
                                                                      : write_png(plot, file));
}
