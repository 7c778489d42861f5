#include "geometry/data/bvh.h"

#include <math.h>

typedef struct run {
    uint32_t first, count;
} run;

static float middle(const zs_bvh_item *item, int axis) {
    return 0.5f * item->lo[axis] + 0.5f * item->hi[axis];
}

static int widest_axis(const zs_bvh_item *items, uint32_t count) {
    float lo[3] = {INFINITY, INFINITY, INFINITY}, hi[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++) {
            const float at = middle(&items[i], k);
            lo[k] = at < lo[k] ? at : lo[k];
            hi[k] = at > hi[k] ? at : hi[k];
        }
    const int wider = hi[1] - lo[1] > hi[0] - lo[0];
    return hi[2] - lo[2] > hi[wider] - lo[wider] ? 2 : wider;
}

/* Hoare's selection: afterwards no item before that place lies further along the axis than one from it on. */
static void partition(zs_bvh_item *items, int64_t count, int64_t place, int axis) {
    uint64_t random = (uint64_t)count;
    for (int64_t left = 0, right = count - 1; left < right;) {
        random = random * 6364136223846793005u + 1442695040888963407u;
        const float pivot = middle(&items[left + (int64_t)(random >> 33) % (right - left + 1)], axis);
        int64_t i = left, j = right;
        while (i <= j) {
            while (middle(&items[i], axis) < pivot) i++;
            while (middle(&items[j], axis) > pivot) j--;
            if (i > j) break;
            const zs_bvh_item swapped = items[i];
            items[i++] = items[j];
            items[j--] = swapped;
        }
        if (j < place) left = i;
        if (place < i) right = j;
    }
}

/* Cuts a run into children of at most `capacity` items, all full but the last, and returns their number. */
static uint32_t divide(zs_bvh_item *items, run whole, uint64_t capacity, run *children) {
    const uint64_t count = (whole.count + capacity - 1) / capacity;
    *children = whole;
    if (count == 1) return 1;
    const uint32_t place = (uint32_t)(count / 2 * capacity);
    partition(items + whole.first, whole.count, place, widest_axis(items + whole.first, whole.count));
    children += divide(items, (run){whole.first, place}, capacity, children);
    divide(items, (run){whole.first + place, whole.count - place}, capacity, children);
    return (uint32_t)count;
}

static void extend(zs_bvh_node *node, uint32_t child, int axis, float lo, float hi) {
    if (lo < node->lo[axis][child]) node->lo[axis][child] = lo;
    if (hi > node->hi[axis][child]) node->hi[axis][child] = hi;
}

static zs_status build(zs_bvh *tree, zs_bvh_item *items, run whole, uint32_t leaf_size) {
    zs_bvh_node node = {0};
    for (int k = 0; k < 3; k++)
        for (int c = 0; c < ZS_BVH_WIDTH; c++) {
            node.lo[k][c] = INFINITY;
            node.hi[k][c] = -INFINITY;
        }
    const uint32_t own = tree->count;
    ZS_TRY(ZS_PUSH(*tree, node));
    uint64_t capacity = leaf_size;
    while (capacity * ZS_BVH_WIDTH < whole.count) capacity *= ZS_BVH_WIDTH;
    run children[ZS_BVH_WIDTH];
    const uint32_t count = divide(items, whole, capacity, children);
    for (uint32_t c = 0; c < count; c++) {
        const bool is_leaf = children[c].count <= leaf_size;
        node.first[c] = is_leaf ? children[c].first : tree->count;
        node.count[c] = is_leaf ? children[c].count : 0;
        if (!is_leaf) ZS_TRY(build(tree, items, children[c], leaf_size));
        for (int k = 0; k < 3; k++) {
            for (uint32_t i = node.first[c]; i < node.first[c] + node.count[c]; i++)
                extend(&node, c, k, items[i].lo[k], items[i].hi[k]);
            for (int i = 0; i < ZS_BVH_WIDTH && !is_leaf; i++)
                extend(&node, c, k, tree->items[node.first[c]].lo[k][i], tree->items[node.first[c]].hi[k][i]);
        }
    }
    tree->items[own] = node;
    return ZS_OK;
}

zs_status zs_bvh_build(zs_bvh *tree, zs_bvh_item *items, uint32_t count, uint32_t leaf_size) {
    return build(tree, items, (run){0, count}, leaf_size);
}

void zs_bvh_search_start(zs_bvh_search *search, const zs_bvh *tree, const zs_bvh_item *items,
                         const zs_bvh_item *box) {
    search->nodes = tree->items;
    search->items = search->next = search->end = items;
    search->box = *box;
    search->waiting = tree->count > 0;
    search->firsts[0] = search->counts[0] = 0;
}

static void open_node(zs_bvh_search *search, const zs_bvh_node *node) {
    const zs_bvh_item box = search->box;
    uint32_t meets[ZS_BVH_WIDTH], waiting = search->waiting;
    for (int c = 0; c < ZS_BVH_WIDTH; c++)
        meets[c] = (node->lo[0][c] <= box.hi[0]) & (node->lo[1][c] <= box.hi[1]) &
                   (node->lo[2][c] <= box.hi[2]) & (box.lo[0] <= node->hi[0][c]) &
                   (box.lo[1] <= node->hi[1][c]) & (box.lo[2] <= node->hi[2][c]);
    for (int c = 0; c < ZS_BVH_WIDTH; c++) {
        search->firsts[waiting] = node->first[c];
        search->counts[waiting] = node->count[c];
        waiting += meets[c];
    }
    search->waiting = waiting;
}

const zs_bvh_item *zs_bvh_search_next(zs_bvh_search *search) {
    for (;;) {
        for (const zs_bvh_item *item = search->next; item < search->end; item++)
            if (zs_bvh_items_meet(item, &search->box)) {
                search->next = item + 1;
                return item;
            }
        search->next = search->end;
        if (!search->waiting) return NULL;
        const uint32_t first = search->firsts[--search->waiting], count = search->counts[search->waiting];
        if (count) {
            search->next = search->items + first;
            search->end = search->next + count;
        } else {
            open_node(search, &search->nodes[first]);
        }
    }
}
