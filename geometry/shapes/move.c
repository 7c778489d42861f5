/* The operands of a ZS_NODE_MOVED are the shape and two triples. A map of constants is a triple of rows and a
 * triple of offsets. Any other map is the triple of its three results, twice. */
#include "geometry/shapes/move.h"

#include "base/array.h"
#include "geometry/shapes/build.h"

static const zs_node_id axes[3] = {AXIS_X, AXIS_Y, AXIS_Z};

static zs_node_id triple(zs_graph *graph, const zs_node_id items[3]) {
    unsigned used = 0;
    for (int k = 0; k < 3 && graph->status == ZS_OK; k++) used |= graph->nodes[items[k]].axes;
    return zs_graph_link(graph, ZS_NODE_TRIPLE, items, used);
}

static void apply(zs_graph *graph, const zs_map *map, const zs_node_id point[3], zs_node_id result[3]) {
    for (int i = 0; i < 3; i++) result[i] = ADD(zs_shape_dot(graph, map->rows[i], point), map->offset[i]);
}

zs_node_id zs_graph_move(zs_graph *graph, zs_node_id shape, const zs_map *map) {
    if (!zs_shape_count_steps(graph, 1)) return ZS_NO_NODE;
    unsigned varying = 0, used = 0;
    for (int i = 0; i < 3; i++) {
        unsigned in_entries = graph->nodes[map->offset[i]].axes, in_point = 0;
        for (int j = 0; j < 3; j++) {
            in_entries |= graph->nodes[map->rows[i][j]].axes;
            if (!zs_graph_is_number(graph, map->rows[i][j], 0)) in_point |= 1u << j;
        }
        varying |= in_entries;
        if (graph->nodes[shape].axes >> i & 1) used |= in_entries | in_point;
    }
    if (!used) return shape;
    zs_node_id parts[3], in[3] = {shape};
    if (varying) {
        apply(graph, map, axes, parts);
        in[1] = in[2] = triple(graph, parts);
    } else {
        for (int i = 0; i < 3; i++) parts[i] = triple(graph, map->rows[i]);
        in[1] = triple(graph, parts);
        in[2] = triple(graph, map->offset);
    }
    return zs_graph_link(graph, ZS_NODE_MOVED, in, used);
}

/* The coordinate frame under some moves. A run of maps with constant entries is multiplied out on the host,
 * so that a cell pays for only one map. */
typedef struct frame {
    zs_node_id point;   /* the triple that stands for x, y and z */
    zs_node_id base[3]; /* what stood for them before the run */
    uint32_t run;       /* how many maps it has, this frame's being the last */
    zs_map total;       /* their product */
    zs_map block;       /* that of the last 2^k, for the greatest 2^k that divides run */
} frame;

/* What a node became where `point` stood for the axes. No point is node 0, so all zero is an empty entry. */
typedef struct image {
    zs_node_id node, point, result;
} image;

typedef struct task {
    zs_node_id node;
    int done; /* how many of its operands have their results */
    zs_node_id results[3];
} task;

typedef struct pass {
    zs_graph *graph;
    ZS_ARRAY(frame) frames; /* from the root to the node in work */
    ZS_ARRAY(task) tasks;
    zs_node_id result; /* the root's */
    image *images;     /* open addressing */
    uint32_t image_count, image_room;
} pass;

static image *find_image(const pass *p, zs_node_id node, zs_node_id point) {
    for (uint64_t i = ((uint64_t)point << 22 ^ node) * 0x9e3779b97f4a7c15u >> 32;; i++) {
        image *entry = &p->images[i & (p->image_room - 1)];
        if (!entry->point || (entry->node == node && entry->point == point)) return entry;
    }
}

static zs_status grow_images(pass *p) {
    image *old = p->images;
    const uint32_t old_room = p->image_room, room = old_room ? 2 * old_room : 256;
    image *images = calloc(room, sizeof *images);
    if (!images) return ZS_FAIL_MEMORY();
    p->images = images;
    p->image_room = room;
    for (uint32_t i = 0; i < old_room; i++)
        if (old[i].point) *find_image(p, old[i].node, old[i].point) = old[i];
    free(old);
    return ZS_OK;
}

static zs_node_id current_point(const pass *p) {
    return p->frames.items[p->frames.count - 1].point;
}

/* p to second(first(p)). */
static zs_map product(zs_graph *graph, const zs_map *second, const zs_map *first) {
    zs_map result;
    for (int j = 0; j < 3; j++) {
        const zs_node_id column[3] = {first->rows[0][j], first->rows[1][j], first->rows[2][j]};
        for (int i = 0; i < 3; i++) result.rows[i][j] = zs_shape_dot(graph, second->rows[i], column);
    }
    apply(graph, second, first->offset, result.offset);
    return result;
}

static zs_status enter_point(pass *p, zs_node_id point) {
    ZS_TRY(p->graph->status);
    const zs_node_id *items = p->graph->nodes[point].in;
    const frame next = {.point = point, .base = {items[0], items[1], items[2]}};
    return ZS_PUSH(p->frames, next);
}

/* Each product of enclosed rotations widens their entries by a factor, so n products in a row would lose a
 * number of digits in proportion to n. In blocks of 2^k, as in a Fenwick tree, they lose log n. */
static zs_status enter_map(pass *p, zs_node_id rows, zs_node_id offset) {
    zs_graph *graph = p->graph;
    const frame *end = p->frames.items + p->frames.count;
    frame next = end[-1];
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) next.block.rows[i][j] = graph->nodes[graph->nodes[rows].in[i]].in[j];
        next.block.offset[i] = graph->nodes[offset].in[i];
    }
    uint32_t span = 1;
    for (next.run++; !(next.run & span); span *= 2)
        next.block = product(graph, &next.block, &(end - span)->block);
    next.total = span == next.run ? next.block : product(graph, &next.block, &(end - span)->total);
    zs_node_id point[3];
    apply(graph, &next.total, next.base, point);
    next.point = triple(graph, point);
    ZS_TRY(graph->status);
    return ZS_PUSH(p->frames, next);
}

/* Hands a result to the task that waits for it. */
static zs_status deliver(pass *p, zs_node_id result) {
    task *waiting = p->tasks.count ? &p->tasks.items[p->tasks.count - 1] : NULL;
    *(waiting ? &waiting->results[waiting->done++] : &p->result) = result;
    return ZS_OK;
}

/* Delivers the node's result if it is known, and else starts a task. */
static zs_status visit(pass *p, zs_node_id id) {
    const zs_node *nodes = p->graph->nodes;
    if (!nodes[id].axes) return deliver(p, id);
    if (nodes[id].kind == ZS_NODE_AXIS) return deliver(p, nodes[current_point(p)].in[id]);
    const image *known = find_image(p, id, current_point(p));
    return known->point ? deliver(p, known->result) : ZS_PUSH(p->tasks, (task){.node = id});
}

static zs_status finish(pass *p, zs_node_id result) {
    if (!zs_shape_count_steps(p->graph, 1)) return p->graph->status;
    if (2 * p->image_count == p->image_room) ZS_TRY(grow_images(p));
    const zs_node_id id = p->tasks.items[--p->tasks.count].node, point = current_point(p);
    *find_image(p, id, point) = (image){id, point, result};
    p->image_count++;
    return deliver(p, result);
}

/* The map comes first, in the frame outside, and then the shape in the new one. */
static zs_status step_moved(pass *p, const zs_node *node, const task *t) {
    if (t->done == 0) return visit(p, node->in[1]);
    if (t->done == 1) {
        ZS_TRY(node->in[1] == node->in[2] ? enter_point(p, t->results[0])
                                          : enter_map(p, node->in[1], node->in[2]));
        return visit(p, node->in[0]);
    }
    p->frames.count--;
    return finish(p, t->results[1]);
}

static zs_status step(pass *p) {
    const task t = p->tasks.items[p->tasks.count - 1];
    const zs_node node = p->graph->nodes[t.node];
    if (node.kind == ZS_NODE_MOVED) return step_moved(p, &node, &t);
    if (t.done < (node.kind == ZS_NODE_TRIPLE ? 3 : zs_op_operands(node.op)))
        return visit(p, node.in[t.done]);
    if (node.kind == ZS_NODE_TRIPLE) return finish(p, triple(p->graph, t.results));
    return finish(p, zs_graph_reapply(p->graph, node.op, t.results, node.integer));
}

static zs_status run(pass *p, zs_node_id root) {
    ZS_TRY(grow_images(p));
    ZS_TRY(enter_point(p, triple(p->graph, axes)));
    ZS_TRY(visit(p, root));
    while (p->tasks.count) ZS_TRY(step(p));
    return ZS_OK;
}

zs_node_id zs_graph_make_moves(zs_graph *graph, zs_node_id root) {
    if (graph->status != ZS_OK) return ZS_NO_NODE;
    if (!graph->shape_steps) return root;
    pass p = {.graph = graph};
    graph->status = run(&p, root);
    free(p.frames.items);
    free(p.tasks.items);
    free(p.images);
    return graph->status == ZS_OK ? p.result : ZS_NO_NODE;
}
