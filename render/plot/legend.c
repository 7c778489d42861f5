/* The colours of a plot. They differ in lightness as well as hue, so that they survive printing in grey. */
#include <stdio.h>

#include "render/plot/page.h"
#include "render/quadtree_png.h"

enum {
    NEGATIVE = 1 << ZS_MAY_BE_NEGATIVE,
    POSITIVE = 1 << ZS_MAY_BE_POSITIVE,
    BOTH = 1 << (ZS_MAY_BE_NEGATIVE | ZS_MAY_BE_POSITIVE),
    ZERO = 1 << ZS_MAY_BE_ZERO | 1 << ZS_ANY_SIGN,
    UNDEFINED = 1
};

zs_legend_item zs_legend_item_of(const zs_plot *plot, zs_meaning meaning) {
    static const zs_legend_item items[] = {
        [ZS_MEANS_GRAPH] = {"f(x)", ZS_SWATCH_LINE, {18, 52, 110}, {18, 52, 110}, ZERO},
        [ZS_MEANS_ENCLOSURE] = {"affine enclosure", ZS_SWATCH_PATCH, {253, 229, 190}, {214, 128, 32}, 0},
        [ZS_MEANS_BROKEN_ENCLOSURE] =
            {"may hold a pole, jump or gap", ZS_SWATCH_PATCH, {236, 236, 240}, {160, 160, 172}, 0},
        [ZS_MEANS_ROOT] = {"f may be 0", ZS_SWATCH_DOT, {200, 48, 40}, {200, 48, 40}, ZERO},
        [ZS_MEANS_REGION] =
            {"f < 0", ZS_SWATCH_PATCH, {168, 203, 238}, {168, 203, 238}, NEGATIVE | BOTH | ZERO},
        [ZS_MEANS_CURVE] = {"f may be 0", ZS_SWATCH_LINE, {18, 52, 110}, {18, 52, 110}, ZERO},
        [ZS_MEANS_NEGATIVE] = {"negative", ZS_SWATCH_PATCH, {126, 176, 226}, {126, 176, 226}, NEGATIVE},
        [ZS_MEANS_POSITIVE] = {"positive", ZS_SWATCH_PATCH, {253, 224, 184}, {253, 224, 184}, POSITIVE},
        [ZS_MEANS_UNDECIDED] = {"undecided", ZS_SWATCH_PATCH, {34, 36, 60}, {34, 36, 60}, ZERO},
        [ZS_MEANS_BREAK] = {"pole or jump", ZS_SWATCH_PATCH, {196, 92, 170}, {196, 92, 170}, BOTH},
        [ZS_MEANS_UNDEFINED] = {"undefined", ZS_SWATCH_PATCH, {240, 240, 242}, {200, 200, 206}, UNDEFINED},
    };
    zs_legend_item item = items[meaning];
    if (meaning == ZS_MEANS_ENCLOSURE && !plot->affine)
        (void)snprintf(item.text, sizeof item.text, "interval enclosure");
    if (zs_plot_is_bare(plot) && plot->info.mode != ZS_PLOT_SIGNS && item.signs)
        item.fill = (zs_colour){0, 0, 0};
    return item;
}

static bool has_signs(const zs_raster *raster, unsigned signs) {
    for (size_t i = 0; i < zs_raster_size(raster); i++)
        if (signs >> raster->cells[i] & 1) return true;
    return false;
}

static bool has_piece(const zs_plot *plot, bool broken) {
    for (int i = 0; i < plot->info.piece_count; i++)
        if (plot->pieces[i].broken == broken && plot->pieces[i].least <= plot->pieces[i].most) return true;
    return false;
}

static int list_levels(zs_legend_item *items, const zs_plot *plot) {
    const int last = plot->info.level < plot->tree_colours ? plot->info.level : plot->tree_colours;
    int count = 0;
    if (last > 0) items[count++] = (zs_legend_item){.text = "empty at level", .swatch = ZS_SWATCH_NONE};
    for (int level = 1; level <= last; level++) {
        items[count] =
            (zs_legend_item){.fill = zs_tree_colour(level, plot->tree_colours), .edge = {170, 170, 176}};
        const bool more = level == last && last < plot->info.level;
        (void)snprintf(items[count++].text, sizeof items->text, "%d%s", level, more ? "+" : "");
    }
    const zs_colour ink = zs_tree_colour(-1, plot->tree_colours);
    items[count++] = (zs_legend_item){.text = "active", .fill = ink, .edge = ink};
    return count;
}

static bool is_listed(const zs_plot *plot, zs_meaning meaning) {
    const zs_plot_mode mode = plot->info.mode;
    switch (meaning) {
    case ZS_MEANS_GRAPH: return plot->graph.cells && (mode != ZS_PLOT_GRAPH || plot->info.piece_count);
    case ZS_MEANS_ENCLOSURE: return has_piece(plot, false);
    case ZS_MEANS_BROKEN_ENCLOSURE: return has_piece(plot, true);
    case ZS_MEANS_ROOT: return plot->dimension == 1 && (mode == ZS_PLOT_CURVE || mode == ZS_PLOT_REGION);
    case ZS_MEANS_REGION: return mode == ZS_PLOT_REGION;
    case ZS_MEANS_CURVE: return plot->dimension == 2 && mode == ZS_PLOT_REGION;
    case ZS_MEANS_NEGATIVE:
    case ZS_MEANS_POSITIVE:
    case ZS_MEANS_UNDECIDED: return mode == ZS_PLOT_SIGNS;
    case ZS_MEANS_BREAK:
    case ZS_MEANS_UNDEFINED:
        return mode == ZS_PLOT_SIGNS && has_signs(&plot->signs, zs_legend_item_of(plot, meaning).signs);
    }
    return false;
}

int zs_legend_list(zs_legend_item items[ZS_MOST_LEGEND_ITEMS], const zs_plot *plot) {
    int count = plot->info.mode == ZS_PLOT_TREE && plot->dimension == 2 ? list_levels(items, plot) : 0;
    for (zs_meaning meaning = ZS_MEANS_GRAPH; meaning <= ZS_MEANS_UNDEFINED; meaning++)
        if (is_listed(plot, meaning)) items[count++] = zs_legend_item_of(plot, meaning);
    if (!plot->rigorous)
        items[count++] = (zs_legend_item){.text = "rounding ignored: not rigorous", .swatch = ZS_SWATCH_NONE};
    return count;
}
