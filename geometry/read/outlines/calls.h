/* The outlines that formula text names. */
#ifndef ZS_GEOMETRY_READ_OUTLINES_CALLS_H
#define ZS_GEOMETRY_READ_OUTLINES_CALLS_H

#include "geometry/read/formula/quotes.h"

/* text("TEXT", SIZE [, "FONT"] [, "ALIGN"]) and svg("FILE"). */
zs_quoted_builder zs_call_text, zs_call_svg;

#endif
