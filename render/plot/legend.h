/* The colours of a plot and their legend. */
#ifndef ZS_RENDER_PLOT_LEGEND_H
#define ZS_RENDER_PLOT_LEGEND_H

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

typedef struct zs_legend_item {
    char text[48];
    zs_swatch swatch;
    zs_colour fill, edge;
    unsigned signs; /* bit v is set if a raster cell with value v has this meaning */
} zs_legend_item;

zs_legend_item zs_legend_item_of(const zs_plot *plot, zs_meaning meaning);

enum { ZS_MOST_LEGEND_ITEMS = 20 };

/* Fills in the plot's legend, and returns the number of items. */
int zs_legend_list(zs_legend_item items[ZS_MOST_LEGEND_ITEMS], const zs_plot *plot);

#endif
