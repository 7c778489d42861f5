/* The layout of a plot's page: the position of the box, and the axes, title and legend around it. */
#ifndef ZS_RENDER_PLOT_PAGE_H
#define ZS_RENDER_PLOT_PAGE_H

#include "render/plot/figure.h"
#include "render/plot/plot.h"
#include "render/plot/ticks.h"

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

/* legend.c: the colours and text with which the plot shows that meaning. */
zs_legend_item zs_legend_item_of(const zs_plot *plot, zs_meaning meaning);

enum { ZS_MOST_LEGEND_ITEMS = 20 };

/* legend.c: fills in the plot's legend, and returns the number of items. */
int zs_legend_list(zs_legend_item items[ZS_MOST_LEGEND_ITEMS], const zs_plot *plot);

typedef struct zs_page {
    int width, height;
    zs_area area; /* the pixels that show the model's box */
    double unit;  /* the scale of text and lines: 1 on a page of the default size */
    zs_ticks ticks[2];
    double label_width; /* the width of the widest label on the vertical axis */
    zs_legend_item items[ZS_MOST_LEGEND_ITEMS];
    int item_count;
} zs_page;

/* A bare plot gets no ticks or legend. */
void zs_page_lay_out(zs_page *page, const zs_plot *plot);

/* The width in pixels of the widest label, on a page with that unit. */
double zs_widest_label(const zs_ticks *ticks, double unit);

/* The grid goes under the plot. The annotations are the axes, title and legend. */
void zs_page_add_grid(zs_figure *figure, const zs_page *page, const zs_plot *plot);
void zs_page_add_annotations(zs_figure *figure, const zs_page *page, const zs_plot *plot);

/* marks.c: builds the whole figure. The caller releases it, also on failure. */
zs_status zs_figure_of_plot(zs_figure *figure, const zs_plot *plot);

#endif
