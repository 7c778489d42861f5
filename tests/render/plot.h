/* What the tests of plots share. */
#ifndef ZS_TESTS_RENDER_PLOT_H
#define ZS_TESTS_RENDER_PLOT_H

#include "tests/support/support.h"

static inline zs_plot_options bare_options(zs_plot_mode mode) {
    zs_plot_options options = zs_default_plot_options();
    options.mode = mode, options.flags = ZS_PLOT_BARE;
    return options;
}

static inline zs_plot *plot_of(const zs_model *model, zs_options options, zs_plot_options how) {
    zs_engine *engine = NULL;
    zs_plot *plot = NULL;
    MUST(zs_engine_create(&engine, model, &options));
    MUST(zs_plot_create(&plot, engine, &how));
    zs_engine_destroy(engine);
    return plot;
}

static inline zs_plot *bare_plot(const char *formula, const char *box, int level, zs_plot_mode mode) {
    zs_model *model = model_of(formula);
    zs_plot *plot = plot_of(model, options_for(box, level), bare_options(mode));
    zs_model_destroy(model);
    return plot;
}

static inline const zs_picture *picture_of(zs_plot *plot) {
    const zs_picture *picture = NULL;
    MUST(zs_plot_get_picture(plot, &picture));
    return picture;
}

/* Rows count from the bottom. */
static inline bool is_ink(const zs_picture *p, int column, int row) {
    return column >= 0 && column < p->width && row >= 0 && row < p->height &&
           p->pixels[3 * ((size_t)(p->height - 1 - row) * p->width + column)] == 0;
}

/* A bare plot's picture, and what it spans. */
typedef struct view {
    const zs_picture *picture;
    const zs_plot_info *info;
} view;

static inline view view_of(zs_plot *plot) {
    return (view){picture_of(plot), zs_plot_get_info(plot)};
}

/* In pixels. */
static inline double place_of(view v, int axis, double value) {
    return (value - v.info->lo[axis]) / (v.info->hi[axis] - v.info->lo[axis]) *
           (axis ? v.picture->height : v.picture->width);
}

/* Whether there is ink within that many pixels of a point. */
static inline bool has_ink_near(view v, double x, double y, double reach) {
    const double column = place_of(v, 0, x), row = place_of(v, 1, y);
    for (int j = (int)floor(row - reach); j <= row + reach; j++)
        for (int i = (int)floor(column - reach); i <= column + reach; i++)
            if (is_ink(v.picture, i, j)) return true;
    return false;
}

#endif
