/* The page around the box: where it lies, and its axes, title and legend. */
#ifndef ZS_RENDER_PLOT_PAGE_H
#define ZS_RENDER_PLOT_PAGE_H

#include "render/plot/figure.h"
#include "render/plot/key.h"
#include "render/plot/ticks.h"

typedef struct zs_page {
    int width, height;
    zs_area area; /* the box */
    double unit;  /* what a pixel of the default size becomes */
    zs_ticks ticks[2];
    double label_width; /* of the widest on the vertical axis */
    zs_key keys[ZS_MOST_KEYS];
    int key_count;
} zs_page;

/* A bare plot gets no ticks or keys. */
void zs_page_lay_out(zs_page *page, const zs_plot *plot);

/* In pixels, on a page with that unit. */
double zs_widest_label(const zs_ticks *ticks, double unit);

/* What goes under the plot itself, and what goes around it. */
void zs_page_add_grid(zs_figure *figure, const zs_page *page, const zs_plot *plot);
void zs_page_add_surround(zs_figure *figure, const zs_page *page, const zs_plot *plot);

/* marks.c: the whole figure. Release it also on failure. */
zs_status zs_figure_of_plot(zs_figure *figure, const zs_plot *plot);

#endif
