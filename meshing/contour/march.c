/* Links the nodes of each square into segments. Walk round the square counter-clockwise: from each side on
 * which the walk leaves the region, a segment runs to the next side on which it enters. So negative corners
 * are joined, as on a mesh's faces, the region is on the left, and segments do not cross. The next square
 * walks a shared side the other way, so one segment ends at each node and one starts there. On the box's edge
 * the walk itself is the cap. */
#include "meshing/contour/tracer.h"

enum { CORNER_NODES = 4 };

static bool is_negative(const zs_square *square, unsigned k) {
    return square->negative >> k % 4 & 1;
}

static bool side_is_on_box(const zs_tracer *t, const zs_square *square, unsigned k) {
    const int across = k & 1 ? 0 : 1;
    return zs_corner_is_high(k, across) ? zs_square_is_last(t, square, across) : square->at[across] == 0;
}

/* The axis along which a square's side belongs to a later cell, as a mask. */
static unsigned side_owner(const zs_tracer *t, const zs_square *square, unsigned k) {
    return (k == 1 || k == 2) && !side_is_on_box(t, square, k) ? k : 0;
}

static uint8_t own_nodes(const zs_tracer *t, const zs_square *square) {
    unsigned nodes = 0;
    for (unsigned k = 0; k < 4; k++) {
        if (is_negative(square, k) != is_negative(square, k + 1) && !side_owner(t, square, k))
            nodes |= 1u << k;
        if (!t->open && is_negative(square, k) && !zs_corner_owner(t, square, k) &&
            (side_is_on_box(t, square, k) || side_is_on_box(t, square, (k + 3) % 4)))
            nodes |= 1u << (CORNER_NODES + k);
    }
    return (uint8_t)nodes;
}

static uint32_t node_in(const zs_tracer *t, uint32_t index, unsigned bit) {
    const zs_square *squares = t->squares.data;
    if (index == t->square_count || !(squares[index].nodes >> bit & 1)) return ZS_NO_VERTEX;
    return zs_child_index(squares[index].nodes, squares[index].first, bit);
}

static uint32_t side_node(const zs_tracer *t, uint32_t index, unsigned k) {
    const unsigned axes = side_owner(t, (const zs_square *)t->squares.data + index, k);
    return node_in(t, zs_square_after(t, index, axes), axes ? k ^ 2 : k);
}

static uint32_t corner_node(const zs_tracer *t, uint32_t index, unsigned k) {
    const unsigned axes = zs_corner_owner(t, (const zs_square *)t->squares.data + index, k);
    return node_in(t, zs_square_after(t, index, axes), CORNER_NODES + zs_corner_in_owner(k, axes));
}

static bool connect(const zs_tracer *t, uint32_t from, uint32_t to) {
    if (from == ZS_NO_VERTEX || to == ZS_NO_VERTEX) return false;
    ((zs_contour_node *)t->nodes.data)[from].next = to;
    return true;
}

/* Returns false if a node that the square needs does not exist. */
static bool connect_square(const zs_tracer *t, uint32_t index) {
    const zs_square *square = (const zs_square *)t->squares.data + index;
    bool complete = true;
    for (unsigned k = 0; k < 4; k++) {
        const bool from = is_negative(square, k), to = is_negative(square, k + 1);
        if (from && !to) {
            unsigned entering = k + 1;
            while (!is_negative(square, entering + 1)) entering++;
            complete &= connect(t, side_node(t, index, k), side_node(t, index, entering % 4));
        }
        if (!t->open && (from || to) && side_is_on_box(t, square, k))
            complete &= connect(t, from ? corner_node(t, index, k) : side_node(t, index, k),
                                to ? corner_node(t, index, (k + 1) % 4) : side_node(t, index, k));
    }
    return complete;
}

zs_status zs_tracer_march(zs_tracer *t) {
    zs_square *squares = t->squares.data;
    uint64_t count = 0;
    for (uint32_t i = 0; i < t->square_count; i++) {
        squares[i].first = (uint32_t)count;
        squares[i].nodes = own_nodes(t, &squares[i]);
        count += zs_popcount(squares[i].nodes);
    }
    if (count >= ZS_NO_VERTEX) return ZS_FAIL(ZS_LIMIT, "a contour holds fewer than 2^32 vertices");
    t->node_count = (uint32_t)count;
    ZS_TRY(zs_memory_take(t->host->backend, count, sizeof(zs_contour_node), &t->nodes));
    zs_contour_node *nodes = t->nodes.data;
    for (uint32_t i = 0; i < t->node_count; i++) nodes[i] = (zs_contour_node){.next = ZS_NO_VERTEX};
    bool complete = true;
    for (uint32_t i = 0; i < t->square_count; i++) complete &= connect_square(t, i);
    for (uint32_t i = 0; i < t->node_count && !t->open; i++) complete &= nodes[i].next != ZS_NO_VERTEX;
    if (complete) return ZS_OK;
    return ZS_FAIL(ZS_BAD_INPUT,
                   "the contour does not close, because f has both signs in a cell that its "
                   "enclosure proved to have one; a direct callback must enclose f over the whole cell");
}
