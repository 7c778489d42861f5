/* Finds the chains of min or of max that have many spheres and capsules, and puts one item of beams for
 * those. */
#include "geometry/data/beams/graphs.h"
#include "geometry/shapes/build.h"

/* Parts share an item if they have the same scale and the same parameters. This many such groups are tried.
 */
enum { MOST_GROUPS = 16 };

typedef struct part {
    zs_node_id node;
    bool is_waiting; /* It is a piece whose group has not been tried. */
    bool is_taken;
    zs_piece piece;
} part;

typedef struct indexing {
    zs_graph *graph;
    uint8_t *uses;
    bool *absorbed; /* It is part of a longer chain, and has no other use. */
    zs_node_id *image;
    ZS_ARRAY(zs_node_id) stack;
    ZS_ARRAY(part) parts;
} indexing;

static bool is_chain(const zs_node *node) {
    return node->axes && (zs_node_is(node, ZS_OP_MIN) || zs_node_is(node, ZS_OP_MAX));
}

static zs_status list_parts(indexing *x, zs_node_id top) {
    x->parts.count = 0;
    ZS_TRY(ZS_PUSH(x->stack, top));
    while (x->stack.count) {
        const zs_node_id id = x->stack.items[--x->stack.count];
        if (id != top && !x->absorbed[id])
            ZS_TRY(ZS_PUSH(x->parts, ((part){.node = id})));
        else
            for (int k = 0; k < 2; k++) ZS_TRY(ZS_PUSH(x->stack, x->graph->nodes[id].in[k]));
    }
    return ZS_OK;
}

/* Takes the waiting parts that go with the first, if they are enough. *node is then their least value. */
static zs_status take_group(indexing *x, const zs_piece *first, zs_hull *hulls, zs_node_id *node) {
    zs_graph *graph = x->graph;
    const double scale = fabs(first->scale - 1) < ZS_BEAMS_MOST_BLUR / 4 ? 1 : first->scale;
    double blur = 0;
    x->stack.count = 0;
    for (uint32_t i = 0; i < x->parts.count; i++) {
        part *p = &x->parts.items[i];
        const double own = p->piece.blur + 2 * fabs(p->piece.scale / scale - 1);
        if (!p->is_waiting || p->piece.radius != first->radius || own > ZS_BEAMS_MOST_BLUR) continue;
        p->is_waiting = false;
        blur = fmax(blur, own);
        hulls[x->stack.count] = p->piece.hull;
        ZS_TRY(ZS_PUSH(x->stack, i));
    }
    const uint32_t count = x->stack.count;
    x->stack.count = 0;
    if (count < ZS_FEWEST_INDEXED) return ZS_OK;
    for (uint32_t i = 0; i < count; i++) x->parts.items[x->stack.items[i]].is_taken = true;
    zs_data *beams = NULL;
    ZS_TRY(zs_beams_of_hulls(&beams, hulls, count, 0, blur));
    *node = MUL(zs_graph_data_at(graph, beams, (zs_node_id[]){AXIS_X, AXIS_Y, AXIS_Z}), NUMBER(scale));
    zs_data_destroy(beams);
    if (first->radius != ZS_NO_NODE) *node = SUB(*node, SUB(first->radius, NUMBER(first->base)));
    return graph->status;
}

static zs_node_id join(zs_graph *graph, zs_op op, zs_node_id chain, zs_node_id next) {
    return chain == ZS_NO_NODE ? next : zs_graph_binary(graph, op, chain, next);
}

/* Sets the image of a chain's top, unless nothing in the chain changes. */
static zs_status index_chain(indexing *x, zs_node_id top) {
    zs_graph *graph = x->graph;
    const zs_op op = graph->nodes[top].op;
    ZS_TRY(list_parts(x, top));
    part *const parts = x->parts.items, *const end = parts + x->parts.count;
    uint32_t pieces = 0;
    bool changes = false;
    for (part *p = parts; p < end; p++) {
        changes |= x->image[p->node] != p->node;
        p->is_waiting = x->parts.count >= ZS_FEWEST_INDEXED &&
                        zs_recognise_piece(graph, p->node, op == ZS_OP_MIN ? 1 : -1, &p->piece);
        pieces += p->is_waiting;
    }
    zs_hull *hulls = pieces >= ZS_FEWEST_INDEXED ? calloc(pieces, sizeof *hulls) : NULL;
    zs_status status = pieces >= ZS_FEWEST_INDEXED && !hulls ? ZS_FAIL_MEMORY() : ZS_OK;
    zs_node_id chain = ZS_NO_NODE;
    int groups = 0;
    for (const part *p = parts; hulls && p < end && groups < MOST_GROUPS && status == ZS_OK; p++) {
        if (!p->is_waiting) continue;
        zs_node_id least = ZS_NO_NODE;
        status = take_group(x, &p->piece, hulls, &least);
        groups++;
        if (least != ZS_NO_NODE) chain = join(graph, op, chain, op == ZS_OP_MIN ? least : NEG(least));
    }
    free(hulls);
    ZS_TRY(status);
    if (chain == ZS_NO_NODE && !changes) return ZS_OK;
    for (const part *p = end; p-- > parts;)
        if (!p->is_taken) chain = join(graph, op, chain, x->image[p->node]);
    x->image[top] = chain;
    return graph->status;
}

static zs_status index_all(indexing *x, zs_node_id root) {
    zs_graph *graph = x->graph;
    for (zs_node_id id = 0; id <= root; id++) {
        const zs_node *node = &graph->nodes[id];
        x->image[id] = id;
        for (int k = 0; k < 2 && x->uses[id] && is_chain(node); k++) {
            const zs_node *operand = &graph->nodes[node->in[k]];
            x->absorbed[node->in[k]] =
                is_chain(operand) && operand->op == node->op && x->uses[node->in[k]] == 1;
        }
    }
    for (zs_node_id id = 0; id <= root && graph->status == ZS_OK; id++) {
        if (!x->uses[id] || x->absorbed[id]) continue;
        if (is_chain(&graph->nodes[id]))
            ZS_TRY(index_chain(x, id));
        else
            x->image[id] = zs_graph_with_images(graph, id, x->image);
    }
    return graph->status;
}

zs_node_id zs_graph_index_unions(zs_graph *graph, zs_node_id root) {
    if (graph->status != ZS_OK || root < 2 * ZS_FEWEST_INDEXED) return root;
    const size_t count = (size_t)root + 1;
    indexing x = {graph, zs_graph_count_uses(graph, root), calloc(count, sizeof(bool)),
                  .image = calloc(count, sizeof(zs_node_id))};
    graph->status = x.uses && x.absorbed && x.image ? index_all(&x, root) : ZS_FAIL_MEMORY();
    root = graph->status == ZS_OK ? x.image[root] : ZS_NO_NODE;
    void *owned[] = {x.uses, x.absorbed, x.image, x.stack.items, x.parts.items};
    for (size_t i = 0; i < sizeof owned / sizeof *owned; i++) free(owned[i]);
    return root;
}
