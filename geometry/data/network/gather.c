/* Finds the networks that are written out in a graph, and makes each an item of data.
 *
 * A node belongs to a network if linear nodes and activations make it from at most three sources, which may
 * be any expressions. Where something else uses such a node, it is a network's output. The units under it are
 * sorted into layers by their depth and their activation. */
#include <string.h>

#include "base/heartbeat.h"
#include "geometry/data/network/match.h"
#include "geometry/data/network/network.h"
#include "geometry/graph/copy.h"

/* A smaller network is about as quick as it is. Each weight takes two nodes. */
enum { LEAST_NODES = 1000, MOST_LAYERS = ZS_MOST_UNITS / ZS_UNIT_GROUP };

typedef enum role { SOURCE, LINEAR, UNIT } role;

typedef struct facts {
    zs_node_id sources[3]; /* padded with ZS_NO_NODE */
    uint32_t depth;        /* the most units on a path from a source */
    uint32_t size;         /* its nodes as a tree, up to LEAST_NODES */
    uint32_t visit;        /* the last walk that came here */
    int place;             /* among the units of the network that is being built */
    uint8_t role;
    bool is_needed, is_output;
    const zs_data *item; /* what takes its place */
    zs_node_id image;
} facts;

typedef struct found_unit {
    zs_node_id node;
    uint32_t depth;
    zs_unit_match match;
} found_unit;

typedef struct gathering {
    zs_graph *graph;
    facts *of;
    uint8_t *is_source;
    uint32_t visit;
    ZS_ARRAY(zs_node_id) waiting;
    ZS_ARRAY(found_unit) units; /* of one network, and then its output */
    zs_sum sum;
    zs_enclosure *weights;
    bool has_items;
} gathering;

/* ---- What each node is. ---- */

/* The operands that depend on an axis, for a node that may belong to a network. */
static int parts_of(const zs_graph *graph, zs_node_id id, zs_node_id parts[2], role *its_role) {
    const zs_node *node = &graph->nodes[id];
    zs_unit_match match;
    int count = 0;
    *its_role = zs_node_is_linear(graph, node) ? LINEAR : zs_match_unit(&match, graph, id) ? UNIT : SOURCE;
    if (*its_role == UNIT) parts[count++] = match.argument;
    for (int k = 0; *its_role == LINEAR && k < zs_op_operands(node->op); k++)
        if (graph->nodes[node->in[k]].axes) parts[count++] = node->in[k];
    return count;
}

static bool add_sources(facts *f, const facts *part) {
    for (int i = 0; i < 3 && part->sources[i] != ZS_NO_NODE; i++) {
        int k = 0;
        while (k < 3 && f->sources[k] != ZS_NO_NODE && f->sources[k] != part->sources[i]) k++;
        if (k == 3) return false;
        f->sources[k] = part->sources[i];
    }
    return true;
}

/* A much used sum of other things than axes, such as a twisted coordinate, counts as one source. */
static void describe(gathering *g, zs_node_id id, unsigned uses) {
    facts f = {.sources = {ZS_NO_NODE, ZS_NO_NODE, ZS_NO_NODE}, .size = 1};
    zs_node_id parts[2];
    role its_role;
    const int count = parts_of(g->graph, id, parts, &its_role);
    bool belongs = count > 0, is_of_axes = true;
    for (int k = 0; k < count; k++) {
        const facts *part = &g->of[parts[k]];
        belongs &= add_sources(&f, part);
        f.size = f.size + part->size < LEAST_NODES ? f.size + part->size : LEAST_NODES;
        if (part->depth > f.depth) f.depth = part->depth;
    }
    for (int k = 0; k < 3; k++) is_of_axes &= f.sources[k] < 3 || f.sources[k] == ZS_NO_NODE;
    f.depth += its_role == UNIT;
    f.role = (uint8_t)its_role;
    g->is_source[id] = !belongs || (!f.depth && uses >= 4 && !is_of_axes);
    g->of[id] = g->is_source[id] ? (facts){.sources = {id, ZS_NO_NODE, ZS_NO_NODE}} : f;
}

/* What is done last to a single value, such as a shift or an abs, stays outside for the mesher to see. One
 * layer whose sum has one sign, such as that of max(plane, 0) over a solid's faces, may be exactly 0 on a
 * region. So may a deeper network that is used without a shift. Only its own operations can show that. */
static void mark_output(gathering *g, zs_node_id id) {
    zs_node_id parts[2];
    role its_role;
    g->of[id].is_needed = true;
    const zs_enclosure used = g->graph->nodes[id].range;
    while (g->of[id].size == LEAST_NODES && parts_of(g->graph, id, parts, &its_role) == 1) id = parts[0];
    const facts *f = &g->of[id];
    const zs_node *node = &g->graph->nodes[id];
    const bool has_floor =
        (f->depth == 1 || used.lo == 0 || used.hi == 0) && (node->range.lo == 0 || node->range.hi == 0);
    g->of[id].is_output =
        f->size == LEAST_NODES && f->depth && !has_floor && __builtin_popcount(node->axes) > 1;
}

/* Only the sources that are needed count as users. The exponential within a softplus is not one. */
static void find_outputs(gathering *g, zs_node_id root) {
    mark_output(g, root);
    for (zs_node_id id = root; id >= 3; id--) {
        const zs_node *node = &g->graph->nodes[id];
        if (!g->of[id].is_needed || !node->axes) continue;
        for (int k = 0; k < 3; k++)
            if (g->is_source[id])
                mark_output(g, node->in[k]);
            else if (g->of[id].sources[k] != ZS_NO_NODE)
                g->of[g->of[id].sources[k]].is_needed = true;
    }
}

/* Lists the units under an output, and counts its nodes. */
static zs_status list_units(gathering *g, zs_node_id output, uint64_t *nodes) {
    g->visit++;
    g->units.count = g->waiting.count = 0;
    ZS_TRY(ZS_PUSH(g->waiting, output));
    while (g->waiting.count) {
        found_unit unit = {.node = g->waiting.items[--g->waiting.count]};
        facts *f = &g->of[unit.node];
        if (f->visit == g->visit || f->role == SOURCE) continue;
        f->visit = g->visit;
        ++*nodes;
        zs_node_id parts[2];
        role its_role;
        const int count = parts_of(g->graph, unit.node, parts, &its_role);
        for (int k = 0; k < count; k++) ZS_TRY(ZS_PUSH(g->waiting, parts[k]));
        unit.depth = f->depth;
        if (its_role == UNIT && zs_match_unit(&unit.match, g->graph, unit.node))
            ZS_TRY(ZS_PUSH(g->units, unit));
    }
    return ZS_OK;
}

/* ---- One network. ---- */

static int compare_units(const void *first, const void *second) {
    const found_unit *a = first, *b = second;
    if (a->depth != b->depth) return a->depth < b->depth ? -1 : 1;
    if (a->match.activation != b->match.activation) return a->match.activation - b->match.activation;
    return (a->node > b->node) - (a->node < b->node);
}

/* Gives the sorted units their places, and returns the number of layers, or 0 if they do not fit. A layer's
 * count is left without its padding. */
static int place_units(gathering *g, zs_network_layer layers[MOST_LAYERS]) {
    int count = 0, next = ZS_UNIT_GROUP;
    for (const found_unit *u = g->units.items, *end = u + g->units.count; u < end; u++) {
        if (!count || u->depth != u[-1].depth || u->match.activation != u[-1].match.activation) {
            next = zs_padded_units(next);
            layers[count++] =
                (zs_network_layer){.first = next, .from = next, .activation = u->match.activation};
        }
        if (u + 1 < end && next == ZS_MOST_UNITS) return 0;
        g->of[u->node].place = next++;
        layers[count - 1].count++;
    }
    return count;
}

static bool read_sum(gathering *g, const found_unit *unit, uint64_t most_steps) {
    if (g->graph->status == ZS_OK) g->graph->status = zs_heartbeat();
    zs_sum_clear(&g->sum);
    return zs_sum_add(&g->sum, g->graph, unit->match.argument, unit->match.rate, g->is_source, most_steps);
}

/* Finds the run of units that each layer reads. Returns false if that is too much work, or if the matrices
 * would be mostly zeros. */
static bool find_inputs(gathering *g, zs_network_layer *layers, int count, uint64_t nodes) {
    const uint64_t most_steps = g->sum.steps + 4 * nodes + (nodes < 1 << 17 ? 512 * nodes : 1 << 26);
    const found_unit *unit = g->units.items;
    uint64_t terms = 0, weights = 0;
    for (zs_network_layer *layer = layers; layer < layers + count; layer++) {
        int end = 0;
        for (int i = 0; i < layer->count; i++) {
            if (!read_sum(g, unit++, most_steps)) return false;
            terms += g->sum.terms.count;
            for (uint32_t t = 0; t < g->sum.terms.count; t++) {
                const int place = g->of[g->sum.terms.items[t].node].place;
                if (place < layer->from) layer->from = place - place % ZS_UNIT_GROUP;
                if (place >= end) end = zs_padded_units(place + 1);
            }
        }
        layer->inputs = end - layer->from;
        weights += (uint64_t)layer->inputs * (uint64_t)zs_padded_units(layer->count);
    }
    return weights <= 32 * terms;
}

static bool is_usable(zs_enclosure x) {
    return !x.flags && fabs(x.lo) <= ZS_MOST_NETWORK_NUMBER && fabs(x.hi) <= ZS_MOST_NETWORK_NUMBER;
}

static bool set_unit(gathering *g, zs_data *network, const zs_network_layer *layer, int index,
                     const found_unit *found) {
    if (!read_sum(g, found, UINT64_MAX)) return false;
    zs_unit unit = {zs_enclose_sum(g->sum.constant, found->match.phase), found->match.leak, g->weights};
    memset(g->weights, 0, (size_t)layer->inputs * sizeof *g->weights);
    for (const zs_term *t = g->sum.terms.items; t < g->sum.terms.items + g->sum.terms.count; t++) {
        zs_unit_match input;
        if (g->is_source[t->node] || !zs_match_unit(&input, g->graph, t->node))
            input = (zs_unit_match){.factor = zs_point(1)};
        zs_enclosure *weight = &g->weights[g->of[t->node].place - layer->from];
        *weight = zs_enclose_sum(*weight, zs_enclose_product(t->factor, input.factor));
        if (input.shift != 0)
            unit.bias = zs_enclose_sum(unit.bias, zs_enclose_product(t->factor, zs_point(input.shift)));
        if (!is_usable(*weight)) return false;
    }
    if (!is_usable(unit.bias)) return false;
    zs_network_set(network, index, g->of[found->node].place - layer->first, &unit);
    return true;
}

static zs_status gather_network(gathering *g, zs_node_id output) {
    uint64_t nodes = 0;
    ZS_TRY(list_units(g, output, &nodes));
    if (nodes < LEAST_NODES) return ZS_OK;
    qsort(g->units.items, g->units.count, sizeof *g->units.items, compare_units);
    ZS_TRY(ZS_PUSH(g->units, ((found_unit){output, UINT32_MAX, {.argument = output, .rate = zs_point(1)}})));
    for (int k = 0; k < 3; k++)
        if (g->of[output].sources[k] != ZS_NO_NODE) g->of[g->of[output].sources[k]].place = k;
    zs_network_layer layers[MOST_LAYERS], padded[MOST_LAYERS];
    const int count = place_units(g, layers);
    if (!count || !find_inputs(g, layers, count, nodes)) return g->graph->status;
    for (int i = 0; i < count; i++) {
        padded[i] = layers[i];
        if (i + 1 < count) padded[i].count = zs_padded_units(layers[i].count);
    }
    zs_data *network = NULL;
    ZS_TRY(zs_network_begin(&network, padded, count));
    bool is_set = true;
    const found_unit *unit = g->units.items;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < layers[i].count && is_set; j++)
            is_set = set_unit(g, network, &layers[i], i, unit++);
    if (is_set) zs_graph_add_data(g->graph, g->of[output].item = network);
    g->has_items |= is_set;
    zs_data_destroy(network);
    return g->graph->status;
}

/* ---- The whole graph. ---- */

/* Outputs that share their units would each work them out again. If there are many such, as when the last
 * layer has parameters, everything is left as it is. */
static zs_status gather_all(gathering *g, zs_node_id root, const uint8_t *uses) {
    for (zs_node_id id = 0; id <= root; id++)
        if (uses[id]) describe(g, id, uses[id]);
    find_outputs(g, root);
    uint64_t nodes = 0, all = 0;
    for (zs_node_id id = 0; id <= root; id++) all += uses[id] && g->graph->nodes[id].axes;
    for (zs_node_id id = 0; id <= root; id++) {
        if (g->of[id].is_output) ZS_TRY(list_units(g, id, &nodes));
        if (nodes > 8 * all) return ZS_OK;
    }
    for (zs_node_id id = 0; id <= root; id++)
        if (g->of[id].is_output) ZS_TRY(gather_network(g, id));
    return ZS_OK;
}

static zs_node_id replace(zs_graph *graph, zs_node_id old, zs_node_id rebuilt, void *context) {
    facts *of = context;
    zs_node_id p[3];
    for (int k = 0; k < 3 && of[old].item; k++)
        p[k] = of[old].sources[k] == ZS_NO_NODE ? zs_graph_number(graph, 0) : of[of[old].sources[k]].image;
    return of[old].image = of[old].item ? zs_graph_data_at(graph, of[old].item, p) : rebuilt;
}

zs_node_id zs_graph_gather_networks(zs_graph *graph, zs_node_id root) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    if (root < LEAST_NODES) return root;
    const size_t count = (size_t)root + 1;
    uint8_t *uses = zs_graph_count_uses(graph, root);
    gathering g = {graph, calloc(count, sizeof(facts)), calloc(count, 1),
                   .weights = malloc(ZS_MOST_UNITS * sizeof(zs_enclosure))};
    graph->status = uses && g.of && g.is_source && g.weights ? gather_all(&g, root, uses) : ZS_FAIL_MEMORY();
    if (g.has_items) root = zs_graph_rewrite(graph, root, replace, g.of);
    free(uses);
    free(g.of);
    free(g.is_source);
    free(g.weights);
    free(g.waiting.items);
    free(g.units.items);
    zs_sum_release(&g.sum);
    return graph->status == ZS_OK ? root : ZS_NO_NODE;
}
