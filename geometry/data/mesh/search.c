/* Finds the faces near a triangle or a segment.
 *
 * The boxes of long, thin faces overlap each other, as in the cap of a finely divided cylinder, so the tree
 * alone would list most of them for each one. But such faces lie in the convex hull of two small boxes, one
 * at each of their ends, and a plane can part that hull from what is sought. */
#include "geometry/data/mesh/surface.h"

/* In resolutions. No face that is further from another than this has a cut in it: see expose.c. */
#define CLEARANCE 4

typedef struct box {
    zs_vec lo, hi;
} box;

typedef struct zs_hull {
    box ends[2];
    bool is_slender; /* It is much tighter than the tree's box. */
} hull;

static box joined(box a, box b) {
    for (int k = 0; k < 3; k++) {
        a.lo.at[k] = zs_lesser(a.lo.at[k], b.lo.at[k]);
        a.hi.at[k] = zs_greater(a.hi.at[k], b.hi.at[k]);
    }
    return a;
}

static double size_of(box b) {
    return zs_vec_size(zs_vec_sub(b.hi, b.lo));
}

/* The corner that is opposite the shortest side. */
static int tip_of(const zs_vec corners[3]) {
    double sizes[3];
    for (int i = 0; i < 3; i++)
        sizes[i] = zs_vec_size(zs_vec_sub(corners[(i + 1) % 3], corners[(i + 2) % 3]));
    const int shorter = sizes[1] < sizes[0];
    return sizes[2] < sizes[shorter] ? 2 : shorter;
}

static hull hull_of_face(const zs_surface *s, uint32_t face) {
    const zs_vec corners[3] = {zs_corner(s, face, 0), zs_corner(s, face, 1), zs_corner(s, face, 2)};
    const int tip = tip_of(corners);
    const zs_vec a = corners[(tip + 1) % 3], b = corners[(tip + 2) % 3];
    return (hull){.ends = {{corners[tip], corners[tip]}, joined((box){a, a}, (box){b, b})}};
}

/* Pairs the ends in the way that keeps them smaller. */
static hull merged(hull a, hull b) {
    const hull straight = {.ends = {joined(a.ends[0], b.ends[0]), joined(a.ends[1], b.ends[1])}},
               crossed = {.ends = {joined(a.ends[0], b.ends[1]), joined(a.ends[1], b.ends[0])}};
    return size_of(straight.ends[0]) + size_of(straight.ends[1]) <=
                   size_of(crossed.ends[0]) + size_of(crossed.ends[1])
               ? straight
               : crossed;
}

static bool is_used(const zs_bvh_node *node, uint32_t lane) {
    return node->count[lane] || node->first[lane];
}

/* The hulls of the child's own children must be there. */
static hull hull_of_child(const zs_surface *s, const zs_bvh_node *node, uint32_t lane) {
    const uint32_t first = node->first[lane], count = node->count[lane];
    const hull *children = count ? NULL : &s->hulls[(size_t)first * ZS_BVH_WIDTH];
    hull whole = count ? hull_of_face(s, s->items[first].name) : *children;
    for (uint32_t i = 1; i < count; i++) whole = merged(whole, hull_of_face(s, s->items[first + i].name));
    for (uint32_t i = 1; children && i < ZS_BVH_WIDTH && is_used(&s->tree.items[first], i); i++)
        whole = merged(whole, children[i]);
    whole.is_slender =
        2 * (size_of(whole.ends[0]) + size_of(whole.ends[1])) < size_of(joined(whole.ends[0], whole.ends[1]));
    return whole;
}

zs_status zs_surface_index(zs_surface *s) {
    if (!(s->items = calloc(s->faces.count, sizeof *s->items))) return ZS_FAIL_MEMORY();
    for (uint32_t face = 0; face < s->faces.count; face++) {
        const zs_vec corners[3] = {zs_corner(s, face, 0), zs_corner(s, face, 1), zs_corner(s, face, 2)};
        s->items[face] = zs_item_around(corners, 3, s->resolution, face);
    }
    ZS_TRY(zs_bvh_build(&s->tree, s->items, s->faces.count, ZS_LANES));
    if (!(s->hulls = calloc(s->tree.count, ZS_BVH_WIDTH * sizeof *s->hulls))) return ZS_FAIL_MEMORY();
    for (uint32_t child = s->tree.count * ZS_BVH_WIDTH; child-- > 0;) {
        const zs_bvh_node *node = &s->tree.items[child / ZS_BVH_WIDTH];
        if (is_used(node, child % ZS_BVH_WIDTH))
            s->hulls[child] = hull_of_child(s, node, child % ZS_BVH_WIDTH);
        ZS_TRY(zs_heartbeat_at(child));
    }
    return ZS_OK;
}

typedef struct search {
    const zs_surface *s;
    const zs_vec *corners;
    zs_bvh_item box;
    zs_vec normal, way; /* The normal is 0 for a segment. The way is along the length. */
    zs_face_visitor *visit;
    void *context;
} search;

/* How far the box lies beyond the point, in that direction. */
static double lead_of(box b, zs_vec point, zs_vec axis) {
    double lead = 0;
    for (int k = 0; k < 3; k++) lead += axis.at[k] * ((axis.at[k] < 0 ? b.hi : b.lo).at[k] - point.at[k]);
    return lead;
}

/* Whether the hull is clear of all corners, along an axis or against it. The axis need not be accurate, since
 * a gap along any axis is a gap. Rounding is far below the clearance. */
static bool is_parted(const search *q, const hull *h, zs_vec axis) {
    const double gap = CLEARANCE * q->s->resolution * zs_vec_size(axis);
    for (int way = 0; way < 2; way++, axis = zs_vec_scale(-1, axis)) {
        double least = INFINITY;
        for (int i = 0; i < 6; i++)
            least = zs_lesser(least, lead_of(h->ends[i / 3], q->corners[i % 3], axis));
        if (least > gap) return true;
    }
    return false;
}

/* Faces that share a corner with the triangle, and have their other corners beyond one of its sides there,
 * meet it only at that corner. */
static bool is_beyond_side(const search *q, const hull *h, int side) {
    const zs_vec from = q->corners[side], to = q->corners[(side + 1) % 3];
    const zs_vec outwards = zs_vec_cross(zs_vec_sub(to, from), q->normal);
    const double gap = CLEARANCE * q->s->resolution * zs_vec_size(outwards);
    int beyond = 0, shared = 0;
    for (const box *end = h->ends; end < h->ends + 2; end++) {
        beyond += lead_of(*end, from, outwards) > gap;
        shared += size_of(*end) == 0 &&
                  (zs_vec_size(zs_vec_sub(end->lo, from)) == 0 || zs_vec_size(zs_vec_sub(end->lo, to)) == 0);
    }
    return beyond && beyond + shared == 2;
}

static bool is_clear(const search *q, const hull *h) {
    const bool is_triangle = zs_vec_size(q->normal) > 0;
    for (int side = 0; side < 3 && is_triangle; side++)
        if (is_beyond_side(q, h, side)) return true;
    const zs_vec length = zs_vec_sub(zs_vec_step(h->ends[1].lo, 1, h->ends[1].hi),
                                     zs_vec_step(h->ends[0].lo, 1, h->ends[0].hi));
    return is_parted(q, h, zs_vec_cross(length, q->way)) || (is_triangle && is_parted(q, h, q->normal));
}

static zs_status search_node(const search *q, uint32_t index) {
    const zs_bvh_node *node = &q->s->tree.items[index];
    for (uint32_t lane = 0; lane < ZS_BVH_WIDTH; lane++) {
        const zs_bvh_item child = zs_item_of_child(node, lane);
        const hull *h = &q->s->hulls[(size_t)index * ZS_BVH_WIDTH + lane];
        if (!zs_bvh_items_meet(&child, &q->box) || (h->is_slender && is_clear(q, h))) continue;
        if (!node->count[lane]) ZS_TRY(search_node(q, node->first[lane]));
        for (uint32_t i = node->first[lane]; i < node->first[lane] + node->count[lane]; i++)
            if (zs_bvh_items_meet(&q->s->items[i], &q->box))
                ZS_TRY(q->visit(q->context, q->s->items[i].name));
    }
    return ZS_OK;
}

zs_status zs_surface_search(const zs_surface *s, const zs_vec *corners, zs_vec normal, zs_face_visitor *visit,
                            void *context) {
    const int tip = tip_of(corners);
    const search q = {s,
                      corners,
                      zs_item_around(corners, 3, zs_vec_size(normal) > 0 ? s->resolution : 0, 0),
                      normal,
                      zs_vec_sub(corners[tip], corners[(tip + 1) % 3]),
                      visit,
                      context};
    return search_node(&q, 0);
}
