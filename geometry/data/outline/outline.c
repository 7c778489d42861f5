#include "geometry/data/outline/outline.h"

#include <string.h>

#include "geometry/data/bvh.h"

/* Sorts the rings so that those which follow each other are close together. */
static zs_status order_rings(const zs_ring *rings, uint32_t count, zs_bvh_item *order) {
    for (uint32_t i = 0; i < count; i++) {
        const float x = (float)rings[i].vertices->x, y = (float)rings[i].vertices->y;
        order[i] = (zs_bvh_item){{x, y, 0}, {x, y, 0}, i};
    }
    zs_bvh tree = {0};
    const zs_status status = zs_bvh_build(&tree, order, count, 1);
    free(tree.items);
    return status;
}

static void write_ring(zs_outline_edge *edges, uint32_t first, const zs_ring *ring) {
    for (uint32_t i = 0; i < ring->count; i++) {
        const zs_ring_vertex a = ring->vertices[i], b = ring->vertices[(i + 1) % ring->count];
        const double x = b.x - a.x, y = b.y - a.y, length = sqrt(x * x + y * y);
        edges[first + i] = (zs_outline_edge){{a.x, a.y}, {b.x, b.y}, {x / length, y / length}, length, first};
    }
}

/* A run is cut between two rings if that leaves about a quarter or more on each side. But it is halved where
 * anything else could make the tree deeper than ZS_OUTLINE_DEPTH. */
static uint32_t cut_of(const zs_outline_edge *edges, uint32_t first, uint32_t count, int depth) {
    const uint32_t middle = first + count / 2;
    if ((uint64_t)count << depth >> (ZS_OUTLINE_DEPTH - 2)) return middle;
    for (uint32_t step = 0; step <= count / 4; step++) {
        if (edges[middle - step].ring == middle - step) return middle - step;
        if (edges[middle + step].ring == middle + step) return middle + step;
    }
    return middle;
}

/* Returns the index after the subtree that it writes at `at`. Without nodes it only counts. */
static uint32_t write_tree(zs_outline_node *nodes, uint32_t at, const zs_outline_edge *edges, uint32_t first,
                           uint32_t count, int depth) {
    zs_outline_node node = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}, first, count, at + 1};
    if (count > ZS_OUTLINE_LEAF) {
        const uint32_t cut = cut_of(edges, first, count, depth);
        node.next = write_tree(nodes, node.next, edges, first, cut - first, depth + 1);
        node.next = write_tree(nodes, node.next, edges, cut, first + count - cut, depth + 1);
    }
    if (!nodes) return node.next;
    for (const zs_outline_edge *edge = edges + first; edge < edges + first + count; edge++)
        for (int k = 0; k < 2; k++) {
            node.lo[k] = fmin(node.lo[k], fmin(edge->from[k], edge->to[k]));
            node.hi[k] = fmax(node.hi[k], fmax(edge->from[k], edge->to[k]));
        }
    nodes[at] = node;
    return node.next;
}

static zs_status pack(zs_data **out, const zs_outline_edge *edges, uint32_t count) {
    const uint32_t node_count = write_tree(NULL, 0, edges, 0, count, 0);
    *out = zs_data_create(&zs_outline_kind, sizeof **out,
                          sizeof(zs_outline_data) + node_count * sizeof(zs_outline_node) +
                              count * sizeof *edges);
    if (!*out) return ZS_FAIL_MEMORY();
    zs_outline_data *data = (zs_outline_data *)(*out)->view.block;
    zs_outline_node *root = (zs_outline_node *)(data + 1);
    (void)write_tree(root, 0, edges, 0, count, 0);
    memcpy(root + node_count, edges, count * sizeof *edges);
    static atomic_ullong serials;
    *data = (zs_outline_data){node_count, count, atomic_fetch_add(&serials, 1) + 1,
                              fmax(fmax(-root->lo[0], root->hi[0]), fmax(-root->lo[1], root->hi[1]))};
    (*out)->is_shape = true;
    (*out)->cost = 300;
    (*out)->exceeds_f32 = data->size < 0x1p-60 || data->size > 0x1p60;
    return ZS_OK;
}

zs_status zs_outline_create(zs_data **out, const zs_ring *rings, uint32_t count) {
    uint32_t edge_count = rings[0].count;
    for (uint32_t i = 1; i < count; i++) edge_count += rings[i].count;
    zs_bvh_item *order = calloc(count, sizeof *order);
    zs_outline_edge *edges = calloc(edge_count, sizeof *edges);
    zs_status status = order && edges ? order_rings(rings, count, order) : ZS_FAIL_MEMORY();
    for (uint32_t i = 0, first = 0; i < count && status == ZS_OK; first += rings[order[i++].name].count)
        write_ring(edges, first, &rings[order[i].name]);
    if (status == ZS_OK) status = pack(out, edges, edge_count);
    free(order);
    free(edges);
    return status;
}
