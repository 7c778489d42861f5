/* The readers behind zerosieve/outlines.h, on bytes in memory. They need the environment of base/fpenv.h. */
#ifndef ZS_GEOMETRY_READ_OUTLINES_READERS_H
#define ZS_GEOMETRY_READ_OUTLINES_READERS_H

#include "geometry/read/text.h"
#include "zerosieve/outlines.h"

/* The built-in font is used if font.text is NULL. `font_name` is for messages. */
zs_status zs_outline_of_text(zs_data **out, const char *text, double size, zs_align align, zs_span font,
                             const char *font_name);

/* Its messages give the line, but not the name of the file. */
zs_status zs_outline_of_svg(zs_data **out, zs_span file);

#endif
