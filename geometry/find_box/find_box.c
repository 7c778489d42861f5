#include "geometry/find_box/find_box.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/fpenv.h"
#include "base/heartbeat.h"
#include "geometry/algebra/algebra.h"
#include "geometry/data/data.h"
#include "geometry/data/field/find_box.h"
#include "geometry/find_box/stages.h"
#include "geometry/gathered.h"
#include "geometry/graph/copy.h"

static zs_status fail_unbounded(zs_set set, int dimension, const double direction[3]) {
    char text[64] = "";
    for (int k = 0, at = 0; k < dimension; k++)
        at += snprintf(text + at, sizeof text - (size_t)at, "%s%g", k ? ", " : "",
                       round(1000 * direction[k]) / 1000 + 0);
    return ZS_FAIL(ZS_LIMIT,
                   "no box was found that holds %s, which may go on without end in the direction (%s)",
                   set == ZS_SET_SOLID ? "the whole solid" : "all the zeros of f", text);
}

/* The double nearest to count 10^exponent. The text has no decimal point for a locale to change. */
static double decimal(double count, int exponent) {
    char text[48];
    (void)snprintf(text, sizeof text, "%.0fe%d", count, exponent);
    return strtod(text, NULL);
}

/* A short decimal above `end` by about 1% to 2% of the width. It is several doubles above, so the decimal is
 * above it too. */
static double padded(double end, double width) {
    const double least = end + fmax(0.01 * width, 0x1p-50 * fabs(end));
    int exponent = (int)floor(log10(width / 80));
    const double rounded = decimal(ceil(least / decimal(1, exponent)), exponent);
    return rounded - end >= 0.5 * (least - end) ? rounded + 0 : least;
}

/* Whether only f64 kept the search from closing in further, as on a point, or a circle in a plane. */
static bool is_flat(const zs_extent *outer, const zs_extent *inner, int k) {
    const double width = outer->hi[k] - outer->lo[k];
    return width <= fmax(0x1p-46 * fabs(outer->hi[k]), 1e-290) ||
           (width < 1e-30 && inner->hi[k] - inner->lo[k] < 0.25 * width);
}

/* Pads the box and rounds it to short decimals. A flat side becomes as long as the longest other, so that
 * cells have room. */
static void choose_box(const zs_extent *outer, const zs_extent *inner, int dimension, double lo[3],
                       double hi[3]) {
    double longest = 0;
    for (int k = 0; k < dimension; k++)
        if (!is_flat(outer, inner, k)) longest = fmax(longest, outer->hi[k] - outer->lo[k]);
    for (int k = 0; k < dimension; k++) {
        const double room = fmax(longest > 0 ? 0.5 * longest : 1, 0x1p-30 * fabs(outer->hi[k]));
        const double more = is_flat(outer, inner, k) ? room : 0;
        const double low = outer->lo[k] - more, high = outer->hi[k] + more;
        lo[k] = 0 - padded(-low, high - low);
        hi[k] = padded(high, high - low);
    }
}

static zs_status search(zs_sign_evaluator *e, int dimension, zs_set set, double lo[3], double hi[3],
                        bool *empty) {
    int start = 0;
    double direction[3] = {0};
    if (!zs_find_bounding_cube(e, dimension, &start, direction))
        return e->cancelled ? ZS_CANCELLED : fail_unbounded(set, dimension, direction);
    zs_extent outer = {0}, inner;
    for (int k = 0; k < dimension; k++) {
        outer.lo[k] = -ldexp(1, start);
        outer.hi[k] = ldexp(1, start);
    }
    ZS_TRY(zs_shrink_box(e, dimension, &outer, &inner));
    if (e->cancelled) return ZS_CANCELLED;
    *empty = outer.lo[0] > outer.hi[0];
    for (int k = 0; k < dimension; k++) {
        lo[k] = -1;
        hi[k] = 1;
    }
    if (!*empty) choose_box(&outer, &inner, dimension, lo, hi);
    return ZS_OK;
}

static zs_status search_graph(const zs_graph *graph, zs_node_id root, int dimension, zs_set set, double lo[3],
                              double hi[3], bool *empty) {
    ZS_TRY(graph->status);
    zs_sign_evaluator e;
    zs_status status = zs_sign_evaluator_init(&e, graph, root);
    if (status == ZS_OK) status = search(&e, dimension, set, lo, hi, empty);
    zs_sign_evaluator_release(&e);
    return status;
}

static bool has_stairs(const zs_tape *tape) {
    for (uint32_t i = 0; i < tape->length; i++)
        if (zs_op_has(tape->code[i].op, SVNA_STAIRS) || tape->code[i].op == ZS_OP_FRACT) return true;
    return false;
}

/* zs_find_box, with some parameters set. */
static zs_status find_box_as_it_is(const zs_model *model, const zs_settings *settings, int dimension,
                                   zs_set set, double lo[3], double hi[3], bool *empty) {
    bool unasked;
    if (!empty) empty = &unasked;
    *empty = false;
    if (!lo || !hi) return ZS_FAIL(ZS_BAD_INPUT, "zs_find_box needs lo and hi");
    for (int k = 0; k < 3; k++) lo[k] = hi[k] = 0;
    if (!model) return ZS_FAIL(ZS_BAD_INPUT, "zs_find_box needs a model");
    if (set != ZS_SET_SOLID && set != ZS_SET_ZEROS)
        return ZS_FAIL(ZS_BAD_INPUT, "%d is not a zs_set", (int)set);
    if (dimension == 0) dimension = model->dimension ? model->dimension : 1;
    if (dimension < 1 || dimension > 3 || dimension < model->dimension)
        return ZS_FAIL(ZS_BAD_INPUT, "a %dD model has no box of dimension %d", model->dimension, dimension);
    if (model->direct) return ZS_FAIL(ZS_UNSUPPORTED, "no box can be found for a direct callback");

    ZS_FPENV_SCOPE;
    zs_node_id root = set == ZS_SET_SOLID || !model->is_nonstrict ? model->indexed : model->root;
    const bool is_plain = !settings->count && !has_stairs(&model->tape);
    if (is_plain && set == ZS_SET_SOLID)
        return zs_find_box_with_fields(search_graph, &model->graph, root, dimension, set, lo, hi, empty);
    zs_graph own;
    if (is_plain) {
        zs_graph_clone(&own, &model->graph);
    } else {
        zs_graph_init(&own);
        root = zs_graph_bound_remainders(&own, zs_graph_copy(&own, &model->graph, root, NULL, settings));
    }
    if (set == ZS_SET_ZEROS) root = zs_graph_unary(&own, ZS_OP_ABS, root); /* Its solid is f's zeros. */
    const zs_status status = zs_find_box_with_fields(search_graph, &own, root, dimension, set, lo, hi, empty);
    zs_graph_release(&own);
    return status;
}

static bool hides_growth(const zs_model *model) {
    for (uint32_t i = model->written_data; i < model->graph.data_count; i++)
        if (model->graph.data[i]->hides_growth) return true;
    return false;
}

static zs_status find_box(const zs_model *model, const zs_settings *settings, int dimension, zs_set set,
                          double lo[3], double hi[3], bool *empty) {
    zs_status status = find_box_as_it_is(model, settings, dimension, set, lo, hi, empty);
    if (status != ZS_LIMIT || !hides_growth(model)) return status;
    zs_model *written = NULL;
    status = zs_model_term_by_term(&written, model);
    if (status == ZS_OK) status = find_box_as_it_is(written, settings, dimension, set, lo, hi, empty);
    zs_model_destroy(written);
    return status;
}

zs_status zs_find_box(const zs_model *model, int dimension, zs_set set, double lo[3], double hi[3],
                      bool *empty) {
    return find_box(model, &(zs_settings){0}, dimension, set, lo, hi, empty);
}

zs_status zs_find_box_with(const zs_model *model, const zs_options *options, zs_set set, double lo[3],
                           double hi[3], bool *empty) {
    zs_options merged = zs_default_options();
    ZS_TAKE_OPTIONS(&merged, options, zs_options);
    ZS_HEARTBEAT_SCOPE(merged.progress, merged.progress_user, -1, -1);
    return zs_find_box(model, merged.dimension, set, lo, hi, empty);
}

zs_status zs_find_default_box(zs_options *options, const zs_model *model, const zs_settings *settings) {
    ZS_HEARTBEAT_SCOPE(options->progress, options->progress_user, -1, -1);
    const int dimension = options->dimension ? options->dimension : model->dimension;
    double lo[3], hi[3];
    bool empty = false;
    zs_status status = find_box(model, settings, dimension, ZS_SET_SOLID, lo, hi, &empty);
    if (status == ZS_LIMIT && dimension > 1)
        status = find_box(model, settings, dimension, ZS_SET_ZEROS, lo, hi, &empty);
    for (int k = 0; k < dimension && status == ZS_OK && !empty; k++) {
        options->lo[k] = lo[k];
        options->hi[k] = hi[k];
    }
    return status == ZS_CANCELLED || status == ZS_OUT_OF_MEMORY ? status : ZS_OK;
}
