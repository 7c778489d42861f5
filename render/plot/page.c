/* Lays out a plot's page, and draws its grid, axes, title and legend. */
#include "render/plot/page.h"

#include <stdio.h>

#include "base/utf8.h"

/* Lengths in the page's unit. */
enum {
    TICK_TEXT = 17,
    AXIS_TEXT = 20,
    TITLE_TEXT = 23,
    LEAST_TITLE_TEXT = 14,
    MARGIN = 22,
    TITLE_ROOM = 34,
    RIGHT_ROOM = 40,
    LABEL_GAP = 13, /* between the box and its labels */
    AXIS_ROOM = 62, /* below the box, for those labels and the axis' title */
    LEGEND_ROW = 30,
    SWATCH = 18,
    SWATCH_GAP = 7,
    ITEM_GAP = 22,
    SHORT_ITEM_GAP = 11,
    MAJOR_TICK = 7,
    MINOR_TICK = 4
};

/* ---- Layout. ---- */

/* The box's height over its width. Returns 0 if the box may be stretched, because its axes measure different
 * things or differ greatly in length. */
static double aspect_ratio(const zs_plot *plot) {
    const double ratio = plot->side[1] / plot->side[0];
    return plot->dimension == 2 && plot->info.mode != ZS_PLOT_GRAPH && ratio > 0.199 && ratio < 3.01 ? ratio
                                                                                                     : 0;
}

double zs_widest_label(const zs_ticks *ticks, double unit) {
    double widest = 0;
    for (int i = 0; i < ticks->count; i++)
        widest = fmax(widest, zs_text_width(ticks->list[i].text, TICK_TEXT * unit));
    return widest;
}

/* Chooses as many ticks as fit with room between their labels. */
static void choose_ticks(zs_page *page, const zs_plot *plot, int axis) {
    zs_ticks *ticks = &page->ticks[axis];
    const double length = (axis ? page->area.height : page->area.width) / page->unit;
    const char *name = !axis ? "x" : plot->dimension == 1 || plot->info.mode == ZS_PLOT_GRAPH ? "f(x)" : "y";
    for (int steps = (int)fmin(fmax(length / (axis && !aspect_ratio(plot) ? 52 : 68), 3), ZS_MOST_STEPS);;
         steps--) {
        if (axis && plot->dimension == 1 && plot->info.mode == ZS_PLOT_TREE)
            zs_ticks_of_levels(ticks, plot->info.level, steps);
        else
            zs_ticks_choose(ticks, name, plot->info.lo[axis], plot->side[axis], steps);
        if (axis || steps == 2 || zs_widest_label(ticks, 1) + 16 < length / steps) break;
    }
    /* A direct callback in 1D has no graph, so the vertical axis has no scale. */
    if (axis && plot->dimension == 1 && !plot->graph.cells && plot->info.mode != ZS_PLOT_TREE) {
        ticks->count = 0;
        ticks->title[0] = '\0';
    }
    if (axis) page->label_width = zs_widest_label(ticks, page->unit);
}

/* The width includes the gap after the item. */
static double item_width(const zs_page *page, int index) {
    const zs_legend_item *item = &page->items[index];
    const double swatch = item->swatch == ZS_SWATCH_NONE ? 0 : SWATCH + SWATCH_GAP;
    return page->unit * (swatch + zs_text_width(item->text, TICK_TEXT) +
                         (page->item_count > 8 ? SHORT_ITEM_GAP : ITEM_GAP));
}

/* Measures the row of the legend that starts at item `first`. Returns the first item of the next row. */
static int legend_row(const zs_page *page, int first, double *width) {
    *width = 0;
    int end = first;
    do *width += item_width(page, end++);
    while (end < page->item_count && *width + item_width(page, end) <= page->width - MARGIN * page->unit);
    return end;
}

/* Centres the box within the margins. If no height was given, the page gets the height that the box needs. */
static void place_box(zs_page *page, const zs_plot *plot, double above, double below) {
    const double unit = page->unit, left = (MARGIN + AXIS_TEXT + 2 * LABEL_GAP) * unit + page->label_width;
    const double room = fmax(page->width - left - RIGHT_ROOM * unit, 16), shape = aspect_ratio(plot);
    const bool free_height = !plot->options.height;
    const double tall =
        free_height ? room * (shape ? fmin(shape, 1) : 0.6) : fmax(page->height - above - below, 16);
    const double width = shape ? fmin(room, tall / shape) : room, height = shape ? width * shape : tall;
    if (free_height) page->height = (int)lround(above + height + below);
    page->area = (zs_area){(int)lround(left + (room - width) / 2), (int)lround(above + (tall - height) / 2),
                           (int)lround(width), (int)lround(height)};
}

static void lay_out_bare(zs_page *page, const zs_plot *plot) {
    const zs_raster *raster = plot->graph.cells ? &plot->graph : &plot->signs;
    if (!page->width) {
        page->width = raster->count[0];
        page->height = raster->count[1];
    }
    if (!plot->options.width && plot->dimension == 1 && plot->info.mode == ZS_PLOT_TREE)
        page->height = plot->info.level + 1;
    page->area = (zs_area){0, 0, page->width, page->height};
    page->unit = fmax(fmax(page->width, page->height) / ZS_PLOT_WIDTH, 0.6);
}

void zs_page_lay_out(zs_page *page, const zs_plot *plot) {
    *page = (zs_page){.width = plot->options.width, .height = plot->options.height, .unit = 1};
    if (zs_plot_is_bare(plot)) {
        lay_out_bare(page, plot);
        return;
    }
    if (page->width)
        page->unit = fmax(fmin(page->width / (double)ZS_PLOT_WIDTH, page->height / 540.0),
                          fmin(0.65, fmin(page->width / 480.0, page->height / 360.0)));
    else
        page->width = ZS_PLOT_WIDTH;
    page->item_count = zs_legend_list(page->items, plot);
    double below = AXIS_ROOM + MARGIN * 0.75, width;
    for (int item = 0; item < page->item_count; item = legend_row(page, item, &width)) below += LEGEND_ROW;
    /* The vertical labels set the left margin, which sets the box's size, which sets those labels. */
    for (int pass = 0; pass < 3; pass++) {
        if (pass) choose_ticks(page, plot, 1);
        place_box(page, plot, (MARGIN + (*plot->title ? TITLE_ROOM : 0)) * page->unit, below * page->unit);
    }
    choose_ticks(page, plot, 0);
}

/* ---- Drawing. ---- */

static void add_label(zs_figure *figure, const char *text, zs_label label) {
    (void)snprintf(label.text, sizeof label.text, "%s", text);
    if (*text && figure->status == ZS_OK) figure->status = ZS_PUSH(figure->labels, label);
}

/* Lines are a whole number of pixels wide, so that they stay sharp. */
static double rule_width(const zs_page *page) {
    return fmax(round(page->unit), 1);
}

static double place_of(const zs_page *page, int axis, double at) {
    const zs_area a = page->area;
    return axis ? a.top + (1 - at) * a.height : a.left + at * a.width;
}

/* Adds a line that crosses the axis at the fraction `at` of its length, and runs between two pixel
 * coordinates on the other axis. At either end of the axis, the line lies just outside the box. */
static void add_rule(zs_figure *figure, const zs_page *page, int axis, double at, double from, double to) {
    const double width = rule_width(page), outward = at < 3e-4 ? -1 : at > 1 - 3e-4 ? 1 : 0;
    const double start = round(place_of(page, axis, at) + ((axis ? -outward : outward) - 1) * width / 2);
    if (axis)
        zs_figure_rectangle(figure, from, start, to, start + width);
    else
        zs_figure_rectangle(figure, start, from, start + width, to);
}

static void add_rule_across(zs_figure *figure, const zs_page *page, int axis, double at, double beyond) {
    add_rule(figure, page, axis, at, place_of(page, !axis, !axis) - beyond,
             place_of(page, !axis, axis) + beyond);
}

void zs_page_add_grid(zs_figure *figure, const zs_page *page, const zs_plot *plot) {
    if (zs_plot_is_bare(plot)) return;
    zs_figure_begin(figure, ZS_STYLE_FILL, (zs_colour){232, 232, 236}, 0, true);
    for (int axis = 0; axis < 2; axis++)
        for (int i = 0; i < page->ticks[axis].count; i++)
            if (*page->ticks[axis].list[i].text)
                add_rule_across(figure, page, axis, page->ticks[axis].list[i].at, 0);
    zs_figure_begin(figure, ZS_STYLE_FILL, (zs_colour){184, 184, 192}, 0, true);
    for (int axis = 0; axis < 2; axis++)
        if (plot->info.lo[axis] < 0 && plot->info.hi[axis] > 0)
            add_rule_across(figure, page, axis, -plot->info.lo[axis] / plot->side[axis], 0);
}

static void add_axis(zs_figure *figure, const zs_page *page, int axis) {
    const zs_ticks *ticks = &page->ticks[axis];
    const double unit = page->unit, left = page->area.left, bottom = page->area.top + page->area.height;
    for (int end = 0; end < 2; end++) add_rule_across(figure, page, axis, end, rule_width(page));
    for (const zs_tick *tick = ticks->list; tick < ticks->list + ticks->count; tick++) {
        const double length = rule_width(page) + round((*tick->text ? MAJOR_TICK : MINOR_TICK) * unit) - 1,
                     at = place_of(page, axis, tick->at);
        add_rule(figure, page, axis, tick->at, axis ? left - length : bottom, axis ? left : bottom + length);
        add_label(figure, tick->text,
                  (zs_label){.x = axis ? left - LABEL_GAP * unit : at,
                             .y = axis ? at + 0.36 * TICK_TEXT * unit
                                       : bottom + (LABEL_GAP + 0.8 * TICK_TEXT) * unit,
                             .size = TICK_TEXT * unit,
                             .anchor = axis ? 1 : 0.5});
    }
    const double room = 0.95 * (axis ? page->height : page->area.width),
                 width = zs_text_width(ticks->title, 1);
    add_label(
        figure, ticks->title,
        (zs_label){.x = axis ? left - page->label_width - (2 * LABEL_GAP + 2) * unit : place_of(page, 0, 0.5),
                   .y = axis ? place_of(page, 1, 0.5) : bottom + (AXIS_ROOM - 5) * unit,
                   .size = fmin(AXIS_TEXT * unit, room / width),
                   .anchor = 0.5,
                   .upward = axis && ticks->title[0] && ticks->title[1],
                   .formula = true});
}

/* Centres something of that width over the box, as nearly as the page's edges allow. */
static double centre_for(const zs_page *page, double width) {
    const double edge = width / 2 + MARGIN * page->unit / 2;
    return fmax(fmin(place_of(page, 0, 0.5), page->width - edge), fmin(edge, page->width / 2.0));
}

/* A long title is first shrunk, and then cut short with an ellipsis. */
static void add_title(zs_figure *figure, const zs_page *page, const char *title) {
    if (!*title) return;
    const double room = page->width - MARGIN * page->unit;
    const double size = fmax(fmin(TITLE_TEXT * page->unit, 0.999 * room / zs_text_width(title, 1)),
                             LEAST_TITLE_TEXT * page->unit);
    char text[ZS_PLOT_TITLE];
    int length = snprintf(text, sizeof text, "%s", title);
    while (length > 0 && zs_text_width(text, size) > room) {
        do length--;
        while (length > 0 && (zs_utf8_continues(title[length]) || length + sizeof "…" > sizeof text));
        (void)snprintf(text, sizeof text, "%.*s…", length, title);
    }
    add_label(figure, text,
              (zs_label){.x = centre_for(page, zs_text_width(text, size)),
                         .y = page->area.top - 18 * page->unit,
                         .size = size,
                         .anchor = 0.5});
}

static void add_swatch(zs_figure *figure, const zs_page *page, const zs_legend_item *item, double left,
                       double middle) {
    const double side = round(SWATCH * page->unit), top = round(middle - side / 2), rule = rule_width(page);
    if (item->swatch == ZS_SWATCH_PATCH) {
        zs_figure_begin(figure, ZS_STYLE_FILL, item->edge, 0, false);
        zs_figure_rectangle(figure, left, top, left + side, top + side);
        zs_figure_begin(figure, ZS_STYLE_FILL, item->fill, 0, false);
        zs_figure_rectangle(figure, left + rule, top + rule, left + side - rule, top + side - rule);
        return;
    }
    const bool dot = item->swatch == ZS_SWATCH_DOT;
    zs_figure_begin(figure, ZS_STYLE_STROKE, item->fill, (dot ? 4.5 : 1) * page->unit, false);
    zs_figure_rectangle(figure, left + (dot ? side / 2 - 0.1 : 0), middle - 0.1,
                        left + (dot ? side / 2 + 0.1 : side), middle + 0.1);
}

static void add_legend(zs_figure *figure, const zs_page *page) {
    const double unit = page->unit;
    double middle = page->area.top + page->area.height + (AXIS_ROOM + 0.7 * LEGEND_ROW) * unit;
    for (int i = 0; i < page->item_count; middle += LEGEND_ROW * unit) {
        double width;
        const int end = legend_row(page, i, &width);
        width -= SHORT_ITEM_GAP * unit;
        double left = centre_for(page, width) - width / 2;
        for (; i < end; left += item_width(page, i++)) {
            const zs_legend_item *item = &page->items[i];
            const bool shown = item->swatch != ZS_SWATCH_NONE;
            if (shown) add_swatch(figure, page, item, round(left), round(middle));
            add_label(figure, item->text,
                      (zs_label){.x = round(left) + (shown ? SWATCH + SWATCH_GAP : 0) * unit,
                                 .y = middle + 0.36 * TICK_TEXT * unit,
                                 .size = TICK_TEXT * unit,
                                 .formula = true});
        }
    }
}

void zs_page_add_annotations(zs_figure *figure, const zs_page *page, const zs_plot *plot) {
    if (zs_plot_is_bare(plot)) return;
    zs_figure_begin(figure, ZS_STYLE_FILL, ZS_TEXT_COLOUR, 0, false);
    for (int axis = 0; axis < 2; axis++) add_axis(figure, page, axis);
    add_title(figure, page, plot->title);
    add_legend(figure, page);
}
