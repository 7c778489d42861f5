#include "geometry/data/field/threshold.h"

#include <stdlib.h>

#include "geometry/graph/copy.h"
#include "geometry/shapes/build.h"

/* Larger expressions are not examined, nor is a level that is enclosed by more doubles. */
enum { MOST_NODES = 4096, MOST_STEPS = 2000, MOST_DOUBLES = 64, MOST_PARTS = 8 };

/* ---- The grid's place. ---- */

/* Adds `factor` times a node to a sum of multiples of x, y, z and 1. Long doubles make it likely that a
 * spacing comes back exactly from being inverted twice. */
static bool add_affine(long double sum[4], const zs_graph *graph, zs_node_id id, long double factor,
                       int *steps) {
    const zs_node *node = &graph->nodes[id];
    if (++*steps > MOST_STEPS || (!node->axes && node->value.flags)) return false;
    if (id <= AXIS_Z || !node->axes) {
        sum[node->axes ? id : 3] += factor * (node->axes ? 1 : zs_enclosure_middle(node->value));
        return true;
    }
    if (zs_node_is(node, ZS_OP_NEG)) return add_affine(sum, graph, node->in[0], -factor, steps);
    if (zs_node_is_sum(node))
        return add_affine(sum, graph, node->in[0], factor, steps) &&
               add_affine(sum, graph, node->in[1], node->op == ZS_OP_ADD ? factor : -factor, steps);
    if (!zs_node_is(node, ZS_OP_MUL) && !zs_node_is(node, ZS_OP_DIV)) return false;
    const int which = node->op == ZS_OP_DIV || !graph->nodes[node->in[1]].axes;
    const zs_node *constant = &graph->nodes[node->in[which]];
    if (constant->axes || constant->value.flags) return false;
    const double k = zs_enclosure_middle(constant->value);
    return add_affine(sum, graph, node->in[!which], node->op == ZS_OP_MUL ? factor * k : factor / k, steps);
}

/* Lets z stand for a coordinate that is the same layer everywhere, if it is. */
static bool take_layer(zs_placement *place, int axis, const zs_node *coordinate, long double sum[4]) {
    const zs_enclosure value = coordinate->value;
    const double layer = fmin(fmax(value.lo, 0), place->last[axis]);
    if (place->last[axis] && (coordinate->axes || value.lo != value.hi || layer != floor(layer)))
        return false;
    place->first[axis] = place->last[axis] = place->last[axis] ? (unsigned)layer : 0;
    sum[0] = sum[1] = 0;
    sum[2] = 1;
    sum[3] = place->first[axis];
    return true;
}

bool zs_placement_of(zs_placement *place, const zs_graph *graph, zs_node_id sample, int dimension) {
    const zs_field_data *data = zs_field_block(zs_node_field(graph, sample));
    long double sums[3][4] = {{0}}, columns[3][3], inverse[3][3];
    int layers = 0, steps = 0;
    *place = (zs_placement){.dimension = dimension};
    for (int a = 0; a < 3; a++) {
        const zs_node_id coordinate = graph->nodes[sample].in[a];
        place->last[a] = data->last[a];
        if (!add_affine(sums[a], graph, coordinate, 1, &steps)) return false;
        layers += take_layer(place, a, &graph->nodes[coordinate], sums[a]);
        for (int k = 0; k < 3; k++) columns[k][a] = sums[a][k];
    }
    place->is_mirrored = zs_invert_columns(inverse, columns) < 0;
    double size = 0;
    for (int k = 0; k < 3; k++) {
        long double origin = 0;
        for (int a = 0; a < 3; a++) {
            origin -= inverse[k][a] * sums[a][3];
            place->steps[a][k] = (double)inverse[k][a];
            place->inverse[a][k] = (double)sums[a][k];
            size += fabs(place->steps[a][k]) + fabs(place->inverse[a][k]);
        }
        place->origin[k] = (double)origin;
        size += fabs(place->origin[k]);
    }
    if (dimension < 2 || layers != 3 - dimension || !(size < 0x1p200)) return false;
    /* A grid that is nearly flat cannot be placed accurately. */
    for (int a = 0; a < 3; a++) {
        double condition = 0;
        for (int k = 0; k < 3; k++) condition += fabs(place->steps[a][k] * place->inverse[a][k]);
        if (condition > 0x1p20) return false;
    }
    return true;
}

void zs_placement_bound(const zs_placement *place, const unsigned first[3], const unsigned last[3],
                        double lo[3], double hi[3]) {
    for (int k = 0; k < 3; k++) {
        lo[k] = hi[k] = place->origin[k];
        for (int a = 0; a < 3; a++) {
            lo[k] += fmin(first[a] * place->steps[a][k], last[a] * place->steps[a][k]);
            hi[k] += fmax(first[a] * place->steps[a][k], last[a] * place->steps[a][k]);
        }
    }
}

/* ---- The level. ---- */

/* The solid is where the node is above the constant level, or else below it. */
typedef struct comparison {
    zs_node_id node, level;
    bool is_above, or_equal;
    bool may_hold_if_missing;
} comparison;

/* Moves the node's last operation to the level's side, if that can be done. */
static bool solve_step(zs_graph *graph, comparison *c) {
    const zs_node node = graph->nodes[c->node];
    if (node.kind != ZS_NODE_OPERATION) return false;
    c->node = node.in[0];
    if (node.op == ZS_OP_EXTEND) { /* It is large where its operand is undefined. */
        c->may_hold_if_missing |= c->is_above;
        return true;
    }
    if (node.op == ZS_OP_NONSTRICT) { /* It is never 0. */
        c->or_equal = !c->is_above;
        return zs_graph_is_number(graph, c->level, 0);
    }
    if (node.op == ZS_OP_NEG) {
        if (!zs_graph_is_number(graph, c->level, 0)) c->level = NEG(c->level);
        c->is_above = !c->is_above;
        return true;
    }
    const int which = node.op == ZS_OP_DIV || !graph->nodes[node.in[1]].axes;
    const zs_node_id k = node.in[which];
    const zs_enclosure value = graph->nodes[k].value;
    if (graph->nodes[k].axes || value.flags) return false;
    c->node = node.in[!which];
    if (zs_node_is_sum(&node)) {
        c->level = node.op == ZS_OP_ADD ? SUB(c->level, k) : which ? ADD(c->level, k) : SUB(k, c->level);
        c->is_above ^= node.op == ZS_OP_SUB && !which;
        return true;
    }
    if ((node.op != ZS_OP_MUL && node.op != ZS_OP_DIV) || !(value.lo > 0 || value.hi < 0)) return false;
    if (!zs_graph_is_number(graph, c->level, 0))
        c->level = node.op == ZS_OP_MUL ? DIV(c->level, k) : MUL(c->level, k);
    c->is_above ^= value.hi < 0;
    return true;
}

/* Finds the least double on the upper side of the level, in exact arithmetic: a level such as 0.1 is no
 * double, and a sample may be any double beside it. */
static bool find_cut(zs_graph *graph, const comparison *c, double *cut) {
    const zs_enclosure level = graph->nodes[c->level].value;
    if (level.flags || !(zs_magnitude(level) < 0x1p1000)) return false;
    *cut = level.lo;
    for (int i = 0; i < MOST_DOUBLES; i++) {
        const zs_node_id number = NUMBER(*cut), excess = zs_minus(graph, number, c->level);
        if (graph->status != ZS_OK) return false;
        const zs_enclosure e = graph->nodes[excess].value;
        const bool is_equal = e.lo == 0 && e.hi == 0;
        if (e.lo > 0 || *cut > level.hi || (is_equal && c->is_above == c->or_equal)) return true;
        if (!is_equal && e.hi >= 0) return false;
        *cut = nextafter(*cut, INFINITY);
    }
    return false;
}

/* ---- The whole solid. ---- */

typedef struct reading {
    zs_threshold *t;
    zs_node_id sample, boxes[2];
    int parts;
    bool excludes_missing;
} reading;

/* Narrows the threshold by a comparison, which may be an intersection of several. */
static bool intersect(reading *r, zs_graph *graph, comparison c) {
    if (++r->parts > MOST_PARTS) return false;
    while (graph->status == ZS_OK && c.node != r->sample) {
        if (c.node == r->boxes[0] || c.node == r->boxes[1]) {
            r->t->ends_at_grid = true;
            return !c.is_above && zs_graph_is_number(graph, c.level, 0);
        }
        const zs_node node = graph->nodes[c.node];
        comparison other = c;
        if (zs_node_is(&node, c.is_above ? ZS_OP_MIN : ZS_OP_MAX)) {
            other.node = node.in[1];
        } else if (zs_node_is(&node, ZS_OP_ABS) && !c.is_above) {
            other = (comparison){node.in[0], NEG(c.level), true, c.or_equal, c.may_hold_if_missing};
        } else if (solve_step(graph, &c)) {
            continue;
        } else {
            return false;
        }
        if (!intersect(r, graph, other)) return false;
        c.node = node.in[0];
    }
    double cut = 0;
    if (graph->status != ZS_OK || !find_cut(graph, &c, &cut)) return false;
    if (c.is_above) r->t->lo = fmax(r->t->lo, cut);
    if (!c.is_above) r->t->hi = fmin(r->t->hi, nextafter(cut, -INFINITY));
    r->excludes_missing |= !c.may_hold_if_missing;
    return true;
}

/* The last node up to root that samples a field at a point that varies, or ZS_NO_NODE. */
static zs_node_id last_sample(const zs_graph *graph, zs_node_id root) {
    while (root > AXIS_Z && !(graph->nodes[root].axes && zs_node_field(graph, root))) root--;
    return root > AXIS_Z ? root : ZS_NO_NODE;
}

/* Finds the sample in an expression that depends on the axes only through that. */
static zs_node_id sample_under(const zs_graph *graph, zs_node_id id) {
    while (graph->status == ZS_OK && graph->nodes[id].axes && !zs_node_field(graph, id)) {
        const zs_node_id *in = graph->nodes[id].in;
        id = in[!graph->nodes[in[0]].axes];
    }
    return id;
}

static const zs_field *examine(zs_threshold *t, zs_graph *graph, zs_node_id root, int dimension) {
    const zs_node_id sample = graph->status == ZS_OK ? last_sample(graph, root) : ZS_NO_NODE;
    if (sample == ZS_NO_NODE || !zs_placement_of(&t->place, graph, sample, dimension)) return NULL;
    const zs_field *field = zs_node_field(graph, sample);
    const zs_node_id axes[3] = {AXIS_X, AXIS_Y, AXIS_Z};
    reading r = {t, sample, .boxes = {zs_graph_grid_of(graph, sample), ZS_NO_NODE}};
    if (sample_under(graph, zs_graph_sample(graph, field, axes)) == sample)
        r.boxes[1] = zs_graph_field_box(graph, field, axes);
    if (!intersect(&r, graph, (comparison){root, .level = NUMBER(0)}) || !r.excludes_missing) return NULL;
    const bool may_overflow = fmax(field->info.greatest, -field->info.least) > 0x1p1000;
    return may_overflow || t->lo > t->hi || (dimension < 3 && zs_threshold_is_band(t)) ? NULL : field;
}

zs_status zs_threshold_find(zs_threshold *t, const zs_graph *graph, zs_node_id root,
                            const zs_settings *settings, int dimension) {
    *t = (zs_threshold){.lo = -INFINITY, .hi = INFINITY};
    if (root > MOST_NODES) return ZS_OK;
    zs_graph own;
    zs_graph_init(&own);
    const zs_node_id copy = zs_graph_copy(&own, graph, root, NULL, settings ? settings : &(zs_settings){0});
    t->field = examine(t, &own, copy, dimension);
    const zs_status status = own.status;
    zs_graph_release(&own);
    return status;
}

zs_node_id zs_graph_end_oblique_threshold(zs_graph *graph, zs_node_id root) {
    if (graph->status != ZS_OK || graph->data_count != 1 || !zs_graph_has_fields(graph) ||
        !zs_field_is_oblique((const zs_field *)graph->data[0]))
        return root;
    zs_threshold t;
    graph->status = zs_threshold_find(&t, graph, root, NULL, graph->nodes[root].axes >> 2 ? 3 : 2);
    if (graph->status != ZS_OK || !t.field || t.ends_at_grid) return root;
    /* A steep wall leaves the field's own values on the rest of the surface, where enclosures need them. */
    const zs_field_info *info = &t.field->info;
    const zs_node_id grid = zs_graph_grid_of(graph, sample_under(graph, root));
    const zs_node_id steepness = NUMBER(info->greatest > info->least ? info->greatest - info->least : 1);
    return GREATEST(root, MUL(grid, steepness));
}
