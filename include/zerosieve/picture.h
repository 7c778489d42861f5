/* Pictures, as plots and scenes give them. */
#ifndef ZEROSIEVE_PICTURE_H
#define ZEROSIEVE_PICTURE_H

#include "zerosieve/core.h"

#define ZS_MOST_PIXELS_A_SIDE 16384

typedef struct zs_picture {
    int width, height;
    const uint8_t *pixels; /* red, green and blue in sRGB, a row at a time from the top, with no padding */
    const char *title;     /* for the file; it says so if rounding was ignored */
} zs_picture;

/* Writes a picture that the library gave as .png, whole or not at all. A picture does not know its
 * models: to keep it from replacing one of their files, ask zs_check_distinct_outputs first. */
ZS_API zs_status zs_picture_write(const zs_picture *picture, const char *path);

/* Says before the work whether that call knows the format and could create the file. It leaves nothing. */
ZS_API zs_status zs_picture_check_output(const char *path);

#endif
