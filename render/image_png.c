#include "render/image.h"

#include <png.h>

#include "base/error.h"

/* libpng's own handlers print, and abort if there is nowhere to jump to. */
static void on_error(png_structp png, png_const_charp message) {
    zs_error_set("libpng: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void on_write(png_structp png, png_bytep bytes, size_t size) {
    zs_output_bytes(png_get_io_ptr(png), bytes, size);
}

static void on_flush(png_structp png) {
    (void)png;
}

static void encode(png_structp png, png_infop header, const zs_image *image, const char *title) {
    png_color palette[256];
    for (int i = 0; i < image->colours; i++)
        palette[i] = (png_color){image->palette[i].red, image->palette[i].green, image->palette[i].blue};
    const png_text text = {.compression = PNG_TEXT_COMPRESSION_NONE, .key = "Title", .text = (char *)title};
    png_set_IHDR(png, header, (png_uint_32)image->width, (png_uint_32)image->height, 8,
                 PNG_COLOR_TYPE_PALETTE, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_PLTE(png, header, palette, image->colours);
    png_set_text(png, header, &text, 1);
    png_write_info(png, header);
    for (int y = image->height - 1; y >= 0; y--) png_write_row(png, image->pixels + (size_t)y * image->width);
    png_write_end(png, NULL);
}

/* Apart from its callers, so that the jump crosses no variable that changes. */
static bool try_encode(png_structp png, png_infop header, const zs_image *image, const char *title) {
    if (setjmp(png_jmpbuf(png))) return false;
    encode(png, header, image, title);
    return true;
}

zs_status zs_image_write_png(const zs_image *image, const char *title, zs_output *file) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    png_infop header = png ? png_create_info_struct(png) : NULL;
    zs_status status = header ? ZS_OK : ZS_FAIL_MEMORY();
    if (status == ZS_OK) {
        png_set_write_fn(png, file, on_write, on_flush);
        /* The file keeps its own failures, so libpng can fail only for want of memory. */
        if (!try_encode(png, header, image, title)) status = ZS_OUT_OF_MEMORY;
    }
    png_destroy_write_struct(&png, &header);
    return status;
}
