/* Turns a plot's results into shapes. A curve is drawn as its cells, widened by a pen if they are tiny. */
#include "render/plot/page.h"

/* Lengths in the page's unit. */
#define CURVE_WIDTH 2.2
#define EDGE_WIDTH 1.3
#define POINT_RADIUS 1.4 /* in widths of the curve */
#define ROOT_RADIUS 4.5

#define FAR_AWAY 1e5 /* in pixels: the farthest at which floats and SVG readers still place a line well */

typedef struct drawing {
    zs_figure *figure;
    const zs_plot *plot;
    zs_page page;
} drawing;

/* ---- Cells. ---- */

static double cell_pixels(const drawing *d, const zs_raster *raster, int axis) {
    if (zs_plot_has_pixel_cells(d->plot)) return 1;
    return raster->share[axis] * (axis ? d->page.area.height : d->page.area.width);
}

/* The pixel coordinate of the cell edge with that index. */
static double edge_at(const drawing *d, const zs_raster *raster, int axis, double index) {
    const zs_area a = d->page.area;
    const double along = index * cell_pixels(d, raster, axis);
    return axis ? a.top + fmax(a.height - along, 0) : a.left + fmin(along, a.width);
}

/* Whether the cell exists and its value's bit is set in `values`. Only values below 32 can match. */
static bool matches(const zs_raster *raster, unsigned values, int column, int row) {
    if (column < 0 || column >= raster->count[0] || row < 0 || row >= raster->count[1]) return false;
    const unsigned value = raster->cells[(size_t)row * raster->count[0] + column];
    return value < 32 && values >> value & 1;
}

/* Whether the cells from begin up to end are a maximal run of matching cells in that row. */
static bool is_run(const zs_raster *raster, unsigned values, int begin, int end, int row) {
    if (matches(raster, values, begin - 1, row) || matches(raster, values, end, row)) return false;
    while (begin < end && matches(raster, values, begin, row)) begin++;
    return begin == end;
}

/* Adds a rectangle for each run of matching cells, merged with the identical runs above it. */
static void add_cells(const drawing *d, const zs_raster *raster, unsigned values) {
    for (int row = 0; row < raster->count[1]; row++)
        for (int begin = 0, end; begin < raster->count[0]; begin = end + 1) {
            for (end = begin; matches(raster, values, end, row);) end++;
            if (end == begin || is_run(raster, values, begin, end, row - 1)) continue;
            int above = row + 1;
            while (is_run(raster, values, begin, end, above)) above++;
            zs_figure_rectangle(d->figure, edge_at(d, raster, 0, begin), edge_at(d, raster, 1, above),
                                edge_at(d, raster, 0, end), edge_at(d, raster, 1, row));
        }
}

static void add_patches(const drawing *d, zs_meaning meaning, zs_style style) {
    const zs_legend_item item = zs_legend_item_of(d->plot, meaning);
    zs_figure_begin(d->figure, style, item.fill, 0, true);
    add_cells(d, &d->plot->signs, item.signs);
}

/* Draws the cells that have this meaning as a line at least `width` wide. */
static void add_line(const drawing *d, const zs_raster *raster, zs_meaning meaning, double width) {
    const zs_legend_item item = zs_legend_item_of(d->plot, meaning);
    const double cell = fmin(cell_pixels(d, raster, 0), cell_pixels(d, raster, 1)),
                 pen = (width * d->page.unit - cell) / 2;
    const bool enough = zs_plot_has_pixel_cells(d->plot) || (cell >= 1.5 && pen < 0.25);
    zs_figure_begin(d->figure, enough ? ZS_STYLE_TILES : ZS_STYLE_STROKE, item.fill,
                    enough ? 0 : fmax(pen, 0.5), enough);
    add_cells(d, raster, item.signs);
}

static bool is_ringed_by_blanks(const zs_raster *raster, unsigned values, int column, int row,
                                const int extent[2]) {
    for (int i = -extent[0]; i <= extent[0]; i++)
        if (matches(raster, values, column + i, row - extent[1]) ||
            matches(raster, values, column + i, row + extent[1]))
            return false;
    for (int i = -extent[1]; i <= extent[1]; i++)
        if (matches(raster, values, column - extent[0], row + i) ||
            matches(raster, values, column + extent[0], row + i))
            return false;
    return true;
}

/* Draws a line, with dots on its isolated cells so that they are not mistaken for dust. */
static void add_curve(const drawing *d, const zs_raster *raster, zs_meaning meaning, double width) {
    add_line(d, raster, meaning, width);
    const zs_legend_item item = zs_legend_item_of(d->plot, meaning);
    const double radius = POINT_RADIUS * width * d->page.unit;
    int extent[2];
    for (int axis = 0; axis < 2; axis++)
        extent[axis] = (int)fmin(fmax(radius / 2 / cell_pixels(d, raster, axis), 2), 64);
    if (zs_plot_has_pixel_cells(d->plot) || cell_pixels(d, raster, 0) > radius) return;
    zs_figure_begin(d->figure, ZS_STYLE_STROKE, item.fill, radius, false);
    for (int row = 0; row < raster->count[1]; row++)
        for (int column = 0; column < raster->count[0]; column++)
            if (matches(raster, item.signs, column, row) &&
                is_ringed_by_blanks(raster, item.signs, column, row, extent)) {
                const double x = edge_at(d, raster, 0, column + 0.5), y = edge_at(d, raster, 1, row + 0.5);
                zs_figure_rectangle(d->figure, x - 0.1, y - 0.1, x + 0.1, y + 0.1);
            }
}

/* Borders are drawn only if the cells are large enough to count by eye. */
static void add_cell_borders(const drawing *d, const zs_raster *raster) {
    const double rule = fmax(round(d->page.unit), 1);
    if (fmin(cell_pixels(d, raster, 0), cell_pixels(d, raster, 1)) < 9 * rule) return;
    zs_figure_begin(d->figure, ZS_STYLE_FILL, (zs_colour){255, 255, 255}, 0, true);
    const zs_area a = d->page.area;
    for (int i = 1; i < raster->count[0]; i++)
        zs_figure_rectangle(d->figure, round(edge_at(d, raster, 0, i)), a.top,
                            round(edge_at(d, raster, 0, i)) + rule / 2, a.top + a.height);
    for (int i = 1; i < raster->count[1]; i++)
        zs_figure_rectangle(d->figure, a.left, round(edge_at(d, raster, 1, i)), a.left + a.width,
                            round(edge_at(d, raster, 1, i)) + rule / 2);
}

static void add_signs(const drawing *d) {
    const zs_raster *signs = &d->plot->signs;
    add_patches(d, ZS_MEANS_UNDEFINED, ZS_STYLE_TILES);
    add_patches(d, ZS_MEANS_POSITIVE, ZS_STYLE_TILES);
    add_patches(d, ZS_MEANS_NEGATIVE, ZS_STYLE_TILES);
    add_line(d, signs, ZS_MEANS_BREAK, EDGE_WIDTH);
    add_line(d, signs, ZS_MEANS_UNDECIDED, EDGE_WIDTH);
    add_cell_borders(d, signs);
}

static void add_tree(const drawing *d) {
    const zs_image *tree = &d->plot->tree;
    /* add_cells distinguishes only 32 values, so the palette is handled 32 colours at a time. */
    uint8_t *group = calloc((size_t)tree->width, (size_t)tree->height);
    if (!group) d->figure->status = ZS_FAIL_MEMORY();
    const zs_raster raster = {group, {tree->width, tree->height}, {1.0 / tree->width, 1.0 / tree->height}};
    for (int colour = 0; group && colour < tree->colours; colour++) {
        for (size_t i = 0; colour % 32 == 0 && i < (size_t)tree->width * (size_t)tree->height; i++)
            group[i] = (uint8_t)(tree->pixels[i] - colour);
        zs_figure_begin(d->figure, ZS_STYLE_TILES, tree->palette[colour], 0, true);
        add_cells(d, &raster, 1u << colour % 32);
    }
    free(group);
}

/* ---- Graphs. ---- */

static double pixel_of(const drawing *d, int axis, double value) {
    const zs_area a = d->page.area;
    const double part = (value - d->plot->info.lo[axis]) / d->plot->side[axis];
    return axis ? a.top + (1 - part) * a.height : a.left + part * a.width;
}

/* Adds the affine form's parallelogram, or the interval's rectangle if the form is missing or too large. */
static void add_piece(const drawing *d, const zs_plot_piece *p) {
    const zs_area a = d->page.area;
    zs_trapezoid shape;
    bool near = true;
    for (int k = 0; k < 2; k++) {
        const double e = 2 * k - 1, line = p->centre + e * p->slope;
        const double top = pixel_of(d, 1, line + p->error), bottom = pixel_of(d, 1, line - p->error);
        near &= fabs(top) < FAR_AWAY && fabs(bottom) < FAR_AWAY;
        shape.x[k] = (float)fmin(fmax(pixel_of(d, 0, p->x + e * p->radius), a.left), a.left + a.width);
        shape.top[k] = near ? (float)top : 0;
        shape.bottom[k] = near ? (float)bottom : 0;
    }
    const double top = fmax(pixel_of(d, 1, p->most), -a.height),
                 bottom = fmin(pixel_of(d, 1, p->least), a.top + 2 * a.height);
    if (near)
        zs_figure_add(d->figure, shape);
    else if (top <= bottom)
        zs_figure_rectangle(d->figure, shape.x[0], top, shape.x[1], bottom);
}

static void add_pieces(const drawing *d, bool broken, zs_style style) {
    const zs_plot *plot = d->plot;
    const zs_legend_item item =
        zs_legend_item_of(plot, broken ? ZS_MEANS_BROKEN_ENCLOSURE : ZS_MEANS_ENCLOSURE);
    zs_figure_begin(d->figure, style, style == ZS_STYLE_FILL ? item.fill : item.edge, 0.55 * d->page.unit,
                    true);
    for (int i = 0; i < plot->info.piece_count; i++)
        if (plot->pieces[i].broken == broken && plot->pieces[i].least <= plot->pieces[i].most)
            add_piece(d, &plot->pieces[i]);
}

/* Marks the possible roots of a 1D plot on the line f = 0. */
static void add_roots(const drawing *d) {
    const zs_raster *signs = &d->plot->signs;
    const zs_legend_item item = zs_legend_item_of(d->plot, ZS_MEANS_ROOT);
    const double y = pixel_of(d, 1, d->plot->graph.cells ? 0 : 0.5);
    zs_figure_begin(d->figure, ZS_STYLE_STROKE, item.fill, ROOT_RADIUS * d->page.unit, false);
    for (int begin = 0, end; begin < signs->count[0]; begin = end + 1) {
        for (end = begin; matches(signs, item.signs, end, 0);) end++;
        if (end > begin)
            zs_figure_rectangle(d->figure, edge_at(d, signs, 0, begin), y - 0.1, edge_at(d, signs, 0, end),
                                y + 0.1);
    }
}

/* ---- The whole figure. ---- */

static void add_marks(const drawing *d) {
    const zs_plot *plot = d->plot;
    const zs_plot_mode mode = plot->info.mode;
    const bool zeros = mode == ZS_PLOT_CURVE || mode == ZS_PLOT_REGION,
               on_axis = plot->dimension == 1 && !zs_plot_is_bare(plot);
    if (mode == ZS_PLOT_TREE)
        add_tree(d);
    else if (mode == ZS_PLOT_SIGNS)
        add_signs(d);
    else
        zs_page_add_grid(d->figure, &d->page, plot);
    if (mode == ZS_PLOT_REGION) add_patches(d, ZS_MEANS_REGION, ZS_STYLE_FILL);
    if (zeros && !on_axis)
        add_curve(d, &plot->signs, ZS_MEANS_CURVE, mode == ZS_PLOT_REGION ? EDGE_WIDTH : CURVE_WIDTH);
    if (plot->info.piece_count) {
        add_pieces(d, true, ZS_STYLE_FILL);
        add_pieces(d, false, ZS_STYLE_FILL);
        add_pieces(d, true, ZS_STYLE_OUTLINE);
        add_pieces(d, false, ZS_STYLE_OUTLINE);
    }
    if (plot->graph.cells) add_curve(d, &plot->graph, ZS_MEANS_GRAPH, CURVE_WIDTH);
    if (zeros && on_axis) add_roots(d);
}

zs_status zs_figure_of_plot(zs_figure *figure, const zs_plot *plot) {
    drawing d = {.figure = figure, .plot = plot};
    zs_page_lay_out(&d.page, plot);
    *figure = (zs_figure){.width = d.page.width, .height = d.page.height, .area = d.page.area};
    add_marks(&d);
    zs_page_add_annotations(figure, &d.page, plot);
    return figure->status;
}
