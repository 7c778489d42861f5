/* Text and SVG files as 2D shapes. docs/shapes.md says how they are sized and placed.
 *
 * Each is a signed distance in x and y, so zs_data_at(outline, x, y, 0) is its shape in a traced callback.
 * Release *out with zs_data_destroy. On failure *out is NULL. Strings are borrowed for the call. */
#ifndef ZEROSIEVE_OUTLINES_H
#define ZEROSIEVE_OUTLINES_H

#include "zerosieve/data.h"

/* Which part of each line is at x = 0. */
typedef enum zs_align { ZS_ALIGN_CENTER, ZS_ALIGN_LEFT, ZS_ALIGN_RIGHT } zs_align;

/* `text` is UTF-8, and may have several lines. `size` is the height of its capitals. `font` is the path of a
 * TrueType or OpenType file, or NULL for the built-in font. */
ZS_API zs_status zs_data_from_text(zs_data **out, const char *text, double size, const char *font,
                                   zs_align align);

/* What the file would print, in millimetres, with the centre of its page at the origin. */
ZS_API zs_status zs_data_load_svg(zs_data **out, const char *path);

#endif
