/* Keeping an SVG file within the limits of libxml2, with which programs such as xmllint read it.
 *
 * It refuses an attribute of more than 10 MB. It also refuses a file once 10 MB have gathered in its buffer,
 * and up to version 2.9 it is sure to empty that buffer only where text runs across the end of a block that
 * it has read. So paths are kept short, and long runs of them are parted by blank text. */
#ifndef ZS_BASE_SVG_H
#define ZS_BASE_SVG_H

#include "base/os/output_file.h"

/* The most bytes that a path's data may take. */
enum { ZS_SVG_PATH_BYTES = 9000000 };

/* It starts with its file, and 0. */
typedef struct zs_svg {
    zs_output *file;
    uint64_t last_blank; /* the file's size after the last blank text */
} zs_svg;

/* Closes the last attribute of a path, and the element. */
void zs_svg_end_path(zs_svg *svg);

#endif
