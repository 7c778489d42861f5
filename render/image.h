/* Images with a palette of up to 256 colours, and PNG output for these and for RGB pictures. */
#ifndef ZS_RENDER_IMAGE_H
#define ZS_RENDER_IMAGE_H

#include "base/os/output_file.h"
#include "zerosieve/picture.h"

typedef struct zs_colour {
    uint8_t red, green, blue;
} zs_colour;

typedef struct zs_image {
    int width, height;
    uint8_t *pixels; /* indices into the palette, row by row from the bottom */
    int colours;
    zs_colour palette[256];
} zs_image;

/* The title is stored in a PNG text chunk. */
zs_status zs_image_write_png(const zs_image *image, const char *title, zs_output *file);
zs_status zs_picture_write_png(const zs_picture *picture, zs_output *file);

#endif
