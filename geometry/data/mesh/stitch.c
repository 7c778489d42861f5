/* Closes the cracks between faces that were meant to meet. Only open sides, which are alone on their edges,
 * take part. Their ends are merged with others nearby, and they are split at the ends that lie beside them.
 */
#include "geometry/data/mesh/surface.h"

#include <math.h>

#include "base/hash_map.h"

/* The widest crack, as a share of the mesh's size, and the greatest shares of the sides' lengths by which a
 * vertex may move and a side may bend. Wider gaps are holes. */
#define WIDEST_CRACK 0x1p-8
#define MOST_MOVE 0.25
#define MOST_BEND 0.125

/* A side that would bend less than this does not pass a vertex by chance. */
#define STRAIGHT 0x1p-13

/* A round splits one side of a face, and puts a vertex into one side. */
enum { MOST_ROUNDS = 6 };

typedef struct split {
    uint32_t side, vertex;
    double along;
} split;

typedef struct stitcher {
    zs_surface *s;
    double width, bend; /* of the cracks in hand */

    double *shortest;  /* for each vertex, the length of its shortest open side, or 0 */
    uint32_t *targets; /* for each vertex, the one that takes its place */
    ZS_ARRAY(zs_bvh_item) items;
    zs_bvh tree;
    ZS_ARRAY(split) splits;
} stitcher;

static zs_status index_items(stitcher *t) {
    t->tree.count = 0;
    return t->items.count ? zs_bvh_build(&t->tree, t->items.items, t->items.count, 4) : ZS_OK;
}

/* Lists the open sides as items, and measures them. */
static zs_status list_open_sides(stitcher *t) {
    const zs_surface *s = t->s;
    t->items.count = 0;
    for (uint32_t vertex = 0; vertex < s->points.count; vertex++) t->shortest[vertex] = 0;
    for (uint32_t side = 0; side < 3 * s->faces.count; side++) {
        if (s->ring[side] != side) continue;
        const uint32_t ends[2] = {zs_side_start(s, side), zs_side_end(s, side)};
        const zs_vec points[2] = {s->points.items[ends[0]], s->points.items[ends[1]]};
        const double length = zs_vec_distance(points[0], points[1]);
        for (int i = 0; i < 2; i++)
            if (t->shortest[ends[i]] == 0 || length < t->shortest[ends[i]]) t->shortest[ends[i]] = length;
        ZS_TRY(ZS_PUSH(t->items, zs_item_around(points, 2, fmin(t->width, t->bend * length), side)));
    }
    return ZS_OK;
}

static double reach_of(const stitcher *t, uint32_t vertex) {
    return fmax(t->s->resolution, fmin(t->width, MOST_MOVE * t->shortest[vertex]));
}

/* Each vertex joins the first one within the reach of both that has not joined another. */
static zs_status merge_ends(stitcher *t) {
    zs_surface *s = t->s;
    const zs_vec *points = s->points.items;
    t->items.count = 0;
    for (uint32_t vertex = 0; vertex < s->points.count; vertex++)
        if (t->shortest[vertex] > 0) ZS_TRY(ZS_PUSH(t->items, zs_item_around(&points[vertex], 1, 0, vertex)));
    ZS_TRY(index_items(t));
    for (uint32_t vertex = 0; vertex < s->points.count; vertex++) {
        t->targets[vertex] = vertex;
        if (t->shortest[vertex] == 0) continue;
        ZS_TRY(zs_heartbeat());
        const zs_bvh_item around = zs_item_around(&points[vertex], 1, reach_of(t, vertex), 0);
        zs_bvh_search search;
        zs_bvh_search_start(&search, &t->tree, t->items.items, &around);
        for (const zs_bvh_item *item; (item = zs_bvh_search_next(&search));)
            if (item->name < t->targets[vertex] && t->targets[item->name] == item->name &&
                zs_vec_distance(points[vertex], points[item->name]) <=
                    fmin(reach_of(t, vertex), reach_of(t, item->name)))
                t->targets[vertex] = item->name;
    }
    for (zs_face *face = s->faces.items; face < s->faces.items + s->faces.count; face++)
        for (int i = 0; i < 3; i++) face->corners[i] = t->targets[face->corners[i]];
    return zs_surface_tidy(s);
}

/* Notes the nearest open side that the vertex lies beside, if there is one. */
static zs_status find_split(stitcher *t, uint32_t vertex) {
    const zs_surface *s = t->s;
    const zs_vec point = s->points.items[vertex];
    const zs_bvh_item around = zs_item_around(&point, 1, 0, 0);
    split best = {ZS_ABSENT, vertex, 0};
    double least = t->width;
    zs_bvh_search search;
    zs_bvh_search_start(&search, &t->tree, t->items.items, &around);
    for (const zs_bvh_item *item; (item = zs_bvh_search_next(&search));) {
        const uint32_t side = item->name, *corners = s->faces.items[side / 3].corners;
        if (corners[0] == vertex || corners[1] == vertex || corners[2] == vertex) continue;
        const zs_vec start = s->points.items[zs_side_start(s, side)];
        const zs_vec way = zs_vec_sub(s->points.items[zs_side_end(s, side)], start);
        const double along = zs_vec_dot(zs_vec_sub(point, start), way) / zs_vec_dot(way, way);
        const double gap = zs_vec_distance(point, zs_vec_step(start, along, way));
        if (!(gap < least && gap < 4 * t->bend * along * (1 - along) * zs_vec_length(way))) continue;
        best = (split){side, vertex, along};
        least = gap;
    }
    return best.side == ZS_ABSENT ? ZS_OK : ZS_PUSH(t->splits, best);
}

static int compare_splits(const void *first, const void *second) {
    const split *a = first, *b = second;
    if (a->side != b->side) return a->side < b->side ? -1 : 1;
    if (a->along != b->along) return a->along < b->along ? -1 : 1;
    return (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

/* A face becomes a fan from the corner opposite the side. */
static zs_status split_sides(stitcher *t) {
    zs_surface *s = t->s;
    ZS_TRY(index_items(t));
    for (uint32_t vertex = 0; vertex < s->points.count; vertex++) {
        ZS_TRY(zs_heartbeat_at(vertex));
        if (t->shortest[vertex] > 0) ZS_TRY(find_split(t, vertex));
    }
    if (!t->splits.count) return ZS_OK;
    qsort(t->splits.items, t->splits.count, sizeof(split), compare_splits);
    for (uint32_t i = 0, side = ZS_ABSENT; i < t->splits.count; i++) {
        const split *next = &t->splits.items[i];
        if (next->side / 3 == side / 3 && next->side != side) continue;
        side = next->side;
        zs_face part = s->faces.items[side / 3];
        part.corners[(side + 1) % 3] = s->faces.items[side / 3].corners[side % 3] = next->vertex;
        ZS_TRY(ZS_PUSH(s->faces, part));
    }
    return zs_surface_tidy(s);
}

static zs_status stitch_within(stitcher *t, double width, double bend) {
    t->width = width;
    t->bend = bend;
    ZS_TRY(list_open_sides(t));
    if (!t->items.count) return ZS_OK;
    ZS_TRY(merge_ends(t));
    for (int round = 0; round < MOST_ROUNDS; round++) {
        t->splits.count = 0;
        ZS_TRY(list_open_sides(t));
        ZS_TRY(split_sides(t));
        if (!t->splits.count) break;
    }
    return ZS_OK;
}

/* What fits to the resolution goes first, so that a wider search cannot take it apart. */
zs_status zs_surface_stitch(zs_surface *s) {
    stitcher t = {s, .shortest = calloc(s->points.count, sizeof(double)),
                  .targets = calloc(s->points.count, sizeof(uint32_t))};
    zs_status status =
        t.shortest && t.targets ? stitch_within(&t, 2 * s->resolution, STRAIGHT) : ZS_FAIL_MEMORY();
    if (status == ZS_OK && t.items.count) status = stitch_within(&t, WIDEST_CRACK * s->size, MOST_BEND);
    free(t.shortest);
    free(t.targets);
    free(t.items.items);
    free(t.tree.items);
    free(t.splits.items);
    return status;
}
