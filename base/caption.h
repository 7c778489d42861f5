#ifndef ZS_BASE_CAPTION_H
#define ZS_BASE_CAPTION_H

#include <stdio.h>

#include "base/digits.h"

typedef struct zs_caption {
    char text[80];
} zs_caption;

/* The title that a file gives itself: what it holds, and a warning if rounding was ignored. */
static inline zs_caption zs_caption_of(const char *contents, int level, zs_rounding rounding) {
    zs_caption caption;
    (void)snprintf(caption.text, sizeof caption.text, "zerosieve %s, level %d%s", contents, level,
                   rounding == ZS_ROUNDING_IGNORE ? ", rounding ignored: not rigorous" : "");
    return caption;
}

/* The same for a mesh or a contour, which has a tolerance in place of a level if it is adaptive. */
static inline zs_caption zs_caption_within(const char *contents, double tolerance, int level,
                                           zs_rounding rounding) {
    zs_caption caption = zs_caption_of(contents, level, rounding);
    char digits[ZS_NUMBER_TEXT + 1] = "";
    if (tolerance > 0) {
        *zs_put_double(digits, tolerance) = 0;
        (void)snprintf(caption.text, sizeof caption.text, "zerosieve %s, tolerance %s", contents, digits);
    }
    return caption;
}

#endif
