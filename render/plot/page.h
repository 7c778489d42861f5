/* The layout of a plot's page: the position of the box, and the axes, title and legend around it. */
#ifndef ZS_RENDER_PLOT_PAGE_H
#define ZS_RENDER_PLOT_PAGE_H

#include "render/plot/figure.h"
#include "render/plot/legend.h"
#include "render/plot/ticks.h"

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
