/* What the colours of a plot mean. */
#ifndef ZS_RENDER_PLOT_KEY_H
#define ZS_RENDER_PLOT_KEY_H

#include "render/plot/plot.h"

typedef enum zs_meaning {
    ZS_MEANS_GRAPH,
    ZS_MEANS_ENCLOSURE,
    ZS_MEANS_BROKEN_ENCLOSURE,
    ZS_MEANS_ROOT,
    ZS_MEANS_REGION,
    ZS_MEANS_CURVE,
    ZS_MEANS_NEGATIVE,
    ZS_MEANS_POSITIVE,
    ZS_MEANS_UNDECIDED,
    ZS_MEANS_BREAK,
    ZS_MEANS_UNDEFINED
} zs_meaning;

typedef enum zs_swatch { ZS_SWATCH_PATCH, ZS_SWATCH_LINE, ZS_SWATCH_DOT, ZS_SWATCH_NONE } zs_swatch;

typedef struct zs_key {
    char text[48];
    zs_swatch swatch;
    zs_colour fill, edge;
    unsigned signs; /* a bit for each value of a raster's byte that has this meaning */
} zs_key;

zs_key zs_key_of(const zs_plot *plot, zs_meaning meaning);

enum { ZS_MOST_KEYS = 20 };

/* The legend: returns how many entries it has. */
int zs_keys_list(zs_key keys[ZS_MOST_KEYS], const zs_plot *plot);

#endif
