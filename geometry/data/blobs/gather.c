/* Finds the long sums of blobs that are written out in a graph, and makes each an item of data.
 *
 * A sum is a tree of linear nodes, of which only the top may have other users. So a term leaves it by
 * becoming 0 as an operand of its one user there. Terms that are not blobs stay as they are. */
#include <string.h>

#include "base/heartbeat.h"
#include "geometry/data/blobs/match.h"
#include "geometry/graph/copy.h"

/* A shorter sum is about as quick as it is. */
enum { LEAST_BLOBS = 32 };

typedef struct found_blob {
    zs_blob_match match;
    zs_term term;
    uint32_t order;
} found_blob;

/* An item that is added to the top of a sum. */
typedef struct addition {
    zs_node_id top, coordinates[3];
    const zs_data *data;
} addition;

typedef struct gathering {
    zs_graph *graph;
    uint8_t *closed;  /* for each node, whether it is not within a larger sum */
    uint8_t *dropped; /* a bit for each of its operands that becomes 0 */
    zs_node_id *images;
    zs_sum sum, scratch[2];
    ZS_ARRAY(found_blob) found;
    ZS_ARRAY(addition) additions; /* in the order of their tops */
    uint32_t added;
} gathering;

static int compare_kinds(const zs_blob_match *a, const zs_blob_match *b) {
    for (int k = 0; k < 3; k++)
        if (a->coordinates[k] != b->coordinates[k]) return a->coordinates[k] < b->coordinates[k] ? -1 : 1;
    return (int)a->kernel - (int)b->kernel;
}

static int compare_found(const void *first, const void *second) {
    const found_blob *a = first, *b = second;
    const int kinds = compare_kinds(&a->match, &b->match);
    return kinds ? kinds : (a->order > b->order) - (a->order < b->order);
}

/* Functions of one axis are left alone, since their roots and plots may need double words. */
static zs_status gather_run(gathering *g, zs_node_id top, const found_blob *run, uint32_t count) {
    addition item = {.top = top};
    unsigned axes = 0;
    for (int k = 0; k < 3; k++)
        if ((item.coordinates[k] = run->match.coordinates[k]) != ZS_NO_NODE)
            axes |= g->graph->nodes[item.coordinates[k]].axes;
    if (count < LEAST_BLOBS || __builtin_popcount(axes) < 2) return ZS_OK;
    zs_blob *blobs = malloc(count * sizeof *blobs);
    if (!blobs) return ZS_FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++) {
        blobs[i] = run[i].match.blob;
        const zs_node *user = &g->graph->nodes[run[i].term.user];
        for (int k = 0; k < 2; k++) g->dropped[run[i].term.user] |= (user->in[k] == run[i].term.node) << k;
    }
    zs_data *data = NULL;
    const zs_status status = zs_blobs_build(&data, run->match.kernel, blobs, count);
    free(blobs);
    ZS_TRY(status);
    zs_graph_add_data(g->graph, item.data = data);
    zs_data_destroy(data);
    ZS_TRY(g->graph->status);
    return ZS_PUSH(g->additions, item);
}

static zs_status gather_sum(gathering *g, zs_node_id top) {
    zs_sum_clear(&g->sum);
    g->closed[top] = false;
    zs_sum_add(&g->sum, g->graph, top, zs_point(1), g->closed, UINT64_MAX);
    g->closed[top] = true;
    if (g->sum.terms.count < LEAST_BLOBS) return g->graph->status;
    g->found.count = 0;
    for (uint32_t i = 0; i < g->sum.terms.count; i++) {
        ZS_TRY(zs_heartbeat_at(i));
        found_blob next = {.term = g->sum.terms.items[i], .order = i};
        /* Both operands of a + a would be dropped together, even if only one of them matched. */
        const zs_node *user = &g->graph->nodes[next.term.user];
        if (zs_node_is_sum(user) && user->in[0] == user->in[1]) continue;
        if (zs_match_blob(&next.match, g->graph, next.term, g->scratch)) ZS_TRY(ZS_PUSH(g->found, next));
    }
    found_blob *found = g->found.items;
    if (g->found.count) qsort(found, g->found.count, sizeof *found, compare_found);
    for (uint32_t first = 0, end = 0; first < g->found.count; first = end) {
        while (end < g->found.count && !compare_kinds(&found[first].match, &found[end].match)) end++;
        ZS_TRY(gather_run(g, top, found + first, end - first));
    }
    return g->graph->status;
}

static zs_node_id replace(zs_graph *graph, zs_node_id old, zs_node_id rebuilt, void *context) {
    gathering *g = context;
    if (g->dropped[old]) {
        const zs_node node = graph->nodes[old];
        zs_node_id in[3] = {0};
        for (int k = 0; k < 2; k++)
            in[k] = g->dropped[old] >> k & 1 ? zs_graph_number(graph, 0) : g->images[node.in[k]];
        rebuilt = zs_graph_apply(graph, node.op, in);
    }
    for (; g->added < g->additions.count && g->additions.items[g->added].top == old; g->added++) {
        const addition *item = &g->additions.items[g->added];
        zs_node_id p[3];
        for (int k = 0; k < 3; k++) { /* The image of a node within a sum lacks that sum's blobs. */
            const zs_node_id c = item->coordinates[k];
            p[k] = c == ZS_NO_NODE ? zs_graph_number(graph, 0) : g->closed[c] ? g->images[c] : c;
        }
        rebuilt = zs_graph_binary(graph, ZS_OP_ADD, rebuilt, zs_graph_data_at(graph, item->data, p));
    }
    return g->images[old] = rebuilt;
}

static zs_status find_sums(gathering *g, zs_node_id root, const uint8_t *uses) {
    const zs_node *nodes = g->graph->nodes;
    memset(g->closed, true, (size_t)root + 1);
    for (zs_node_id id = 0; id <= root; id++)
        for (int k = 0;
             uses[id] && zs_node_is_linear(g->graph, &nodes[id]) && k < zs_op_operands(nodes[id].op); k++)
            g->closed[nodes[id].in[k]] = uses[nodes[id].in[k]] > 1;
    for (zs_node_id id = 0; id <= root; id++)
        if (uses[id] && g->closed[id] && zs_node_is_linear(g->graph, &nodes[id])) ZS_TRY(gather_sum(g, id));
    return ZS_OK;
}

zs_node_id zs_graph_gather_blobs(zs_graph *graph, zs_node_id root) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    uint32_t kernels = 0;
    for (const zs_node *node = graph->nodes; node <= graph->nodes + root; node++)
        kernels += zs_node_is(node, ZS_OP_EXP) || zs_node_exponent(node) == 3;
    if (kernels < LEAST_BLOBS) return root;
    const size_t count = (size_t)root + 1;
    uint8_t *uses = zs_graph_count_uses(graph, root);
    gathering g = {graph, malloc(count), calloc(count, 1), .images = calloc(count, sizeof root)};
    graph->status = uses && g.closed && g.dropped && g.images ? find_sums(&g, root, uses) : ZS_FAIL_MEMORY();
    if (g.additions.count) root = zs_graph_rewrite(graph, root, replace, &g);
    free(uses);
    free(g.closed);
    free(g.dropped);
    free(g.images);
    free(g.found.items);
    free(g.additions.items);
    zs_sum_release(&g.sum);
    for (int i = 0; i < 2; i++) zs_sum_release(&g.scratch[i]);
    return graph->status == ZS_OK ? root : ZS_NO_NODE;
}
