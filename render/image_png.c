/* Encodes PNG files with libpng. */
#include "render/image.h"

#include <png.h>

#include "base/error.h"
#include "engine/backend/portable.h"

/* libpng's default handlers would print, and could abort. */
static void on_error(png_structp png, png_const_charp message) {
    zs_error_set("libpng: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(ZS_UNUSED png_structp png, ZS_UNUSED png_const_charp message) {}

static void on_write(png_structp png, png_bytep bytes, size_t size) {
    zs_output_bytes(png_get_io_ptr(png), bytes, size);
}

static void on_flush(ZS_UNUSED png_structp png) {}

/* With a palette, the picture's pixels are indices into it, and its rows start at the bottom. */
static void encode(png_structp png, png_infop header, const zs_picture *picture, const zs_image *indexed) {
    png_set_IHDR(png, header, (png_uint_32)picture->width, (png_uint_32)picture->height, 8,
                 indexed ? PNG_COLOR_TYPE_PALETTE : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (indexed) {
        png_color palette[256];
        for (int i = 0; i < indexed->colours; i++)
            palette[i] =
                (png_color){indexed->palette[i].red, indexed->palette[i].green, indexed->palette[i].blue};
        png_set_PLTE(png, header, palette, indexed->colours);
    } else {
        /* Trying every filter on every row would take longer than most pictures take to make. */
        png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
        png_set_compression_level(png, 4);
    }
    const png_text text = {
        .compression = PNG_TEXT_COMPRESSION_NONE, .key = "Title", .text = (char *)picture->title};
    if (picture->title) png_set_text(png, header, &text, 1);
    png_write_info(png, header);
    const size_t row_size = (size_t)picture->width * (indexed ? 1 : 3);
    for (int y = 0; y < picture->height; y++)
        png_write_row(png, picture->pixels + (size_t)(indexed ? picture->height - 1 - y : y) * row_size);
    png_write_end(png, NULL);
}

/* setjmp has a function of its own, so that longjmp can clobber no local variable. */
static zs_status try_encode(png_structp png, png_infop header, const zs_picture *picture,
                            const zs_image *indexed) {
    /* zs_output records write errors itself, so libpng can fail only for lack of memory. */
    if (setjmp(png_jmpbuf(png))) return ZS_OUT_OF_MEMORY;
    encode(png, header, picture, indexed);
    return ZS_OK;
}

static zs_status write_png(const zs_picture *picture, const zs_image *indexed, zs_output *file) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    png_infop header = png ? png_create_info_struct(png) : NULL;
    if (header) png_set_write_fn(png, file, on_write, on_flush);
    const zs_status status = header ? try_encode(png, header, picture, indexed) : ZS_FAIL_MEMORY();
    png_destroy_write_struct(&png, &header);
    return status;
}

zs_status zs_image_write_png(const zs_image *image, const char *title, zs_output *file) {
    return write_png(&(zs_picture){image->width, image->height, image->pixels, title}, image, file);
}

zs_status zs_picture_write_png(const zs_picture *picture, zs_output *file) {
    return write_png(picture, NULL, file);
}
